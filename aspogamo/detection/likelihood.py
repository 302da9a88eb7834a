"""The likelihood map of one band, fused from all the cues, and its modes (ASPOGAMO, section 4.2)."""

from dataclasses import dataclass

import cv2
import numpy as np

from aspogamo.colour.grass import Grass
from aspogamo.detection.bands import Band
from aspogamo.detection.cues.blobs import find_blobs, shape_likelihoods, trunk_fills
from aspogamo.detection.cues.network import CELL_PX, centre_maps, centre_maps_near
from aspogamo.detection.cues.sizes import Sizes
from aspogamo.detection.cues.templates import Templates
from aspogamo.detection.modes import LEAST_LOG_ODDS, Modes

FAINTEST_LOGIT = -2.2  # below this the network has no say, and only a thick blob can make a person
SOLID_FILL, WATCHED_FILL = 0.6 * 255, 0.45 * 255  # of a trunk: by a thick blob, and by one worth showing the network
FULL_MATCH = 1.5  # the template match of a player in plain view
UNKNOWN_KIT = 0.25  # template likelihood of someone whose kit was never learned
CUE_FLOOR = 0.15  # no one cue can veto the others: each fails somewhere, as blobs do in front of the boards
PREDICTION_SPREAD = 0.15  # heights around a predicted centre
SIZE_SPREAD = 0.2  # of the log of a box's height over the expected one
USUAL_ASPECT = 0.42  # width over height


@dataclass(frozen=True)
class Weights:
    """Of each cue's log likelihood in the log odds of a person. A weight of zero leaves a cue out."""

    network: float = 2.4
    templates: float = 0.6
    compactness: float = 0.4
    height: float = 0.3
    size: float = 0.5
    prediction: float = 1.0
    echo: float = 1.5
    bias: float = 3.0


@dataclass(frozen=True)
class Cues:
    """What is known before looking at a picture."""

    grass: Grass
    templates: Templates | None
    sizes: Sizes
    predicted_boxes: np.ndarray
    watched_px: np.ndarray | None  # (n, 2); the network looks only there and at blobs; None for everywhere
    weights: Weights


def find_modes(band: Band, hull: np.ndarray, cues: Cues) -> Modes:
    """The local maxima of a band's map.

    The paper multiplies its template, compactness and height maps and raises the product near the tracker's
    predictions. Here the product also takes in the network's map: log odds = sum of weight * log likelihood.
    """
    blobs = find_blobs(cues.grass.mask(band.bgr), hull)
    middle_row = band.to_picture(np.array(band.bgr.shape[1::-1]) / 2)[1:]
    usual_height_px = float(cues.sizes.at_centre(middle_row)[0] * band.scale[1])
    fills = trunk_fills(blobs, usual_height_px, CELL_PX)
    if cues.watched_px is None:
        maps = centre_maps(band.bgr)
    else:
        watched = np.concatenate([band.from_picture(cues.watched_px), CELL_PX * _cells(fills > WATCHED_FILL)])
        maps = centre_maps_near(band.bgr, watched, usual_height_px)
    logits = maps.logits
    active = (logits > FAINTEST_LOGIT) | (fills > SOLID_FILL)
    columns, rows = _cells(active).T
    if not len(rows):
        return Modes(np.empty((0, 4)), np.empty(0), np.empty((0, 2)))

    cell_centres = (np.c_[columns, rows] + 0.5) * CELL_PX
    centres = band.to_picture(cell_centres)
    heights = cues.sizes.at_centre(centres[:, 1])
    sizes = heights[:, None] * (USUAL_ASPECT, 1)
    boxes = np.hstack([centres - sizes / 2, sizes])
    by_network = (logits[rows, columns] > FAINTEST_LOGIT) & (cues.weights.network > 0)
    boxes[by_network] = band.boxes_to_picture(maps.boxes(rows[by_network], columns[by_network]))
    regions = cv2.connectedComponents(active.view(np.uint8))[1][rows, columns]
    weights = cues.weights
    log_odds = (
        weights.bias
        + weights.network * np.maximum(logits[rows, columns], FAINTEST_LOGIT)
        + _colour_and_shape(band, blobs, np.c_[cell_centres, heights * band.scale[1]], regions, cues)
        - weights.size * np.log1p((np.log(boxes[:, 2:].max(axis=1) / heights) / SIZE_SPREAD) ** 2)
        + weights.prediction * _nearness(centres, cues.predicted_boxes)
    )

    fused = np.zeros(active.shape, np.float32)
    fused[rows, columns] = log_odds - LEAST_LOG_ODDS
    peaks = (fused == cv2.dilate(fused, np.ones((3, 3), np.uint8)))[rows, columns] & (fused[rows, columns] > 0)
    peaks &= band.answers_for(centres[:, 1])
    variances = _spreads(fused, rows[peaks], columns[peaks]) * (CELL_PX / band.scale) ** 2
    return Modes(boxes[peaks], log_odds[peaks], variances)


def _cells(is_set: np.ndarray) -> np.ndarray:
    """Their (n, 2) columns and rows."""
    return np.stack(np.divmod(np.flatnonzero(is_set), is_set.shape[1])[::-1], axis=1)


def _colour_and_shape(band: Band, blobs: np.ndarray, places: np.ndarray, regions: np.ndarray, cues: Cues) -> np.ndarray:
    """The log of the weighted product of the paper's three maps."""
    compactness, height = shape_likelihoods(blobs, places)
    colour = compactness
    if cues.templates is not None:
        colour = np.clip(cues.templates.match(band.bgr, places, regions).max(axis=1) / FULL_MATCH, UNKNOWN_KIT, 1)
    weights = np.array([cues.weights.templates, cues.weights.compactness, cues.weights.height])
    return weights @ np.log(CUE_FLOOR + (1 - CUE_FLOOR) * np.array([colour, compactness, height]))


def _nearness(centres: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """1 at the centre of a box, falling to 0 away from them all."""
    across, down = ((centres[:, [axis]] - boxes[:, axis] - boxes[:, axis + 2] / 2) / boxes[:, 3] for axis in (0, 1))
    return np.exp(-0.5 * (across**2 + down**2).min(axis=1, initial=1) / PREDICTION_SPREAD**2)


def _spreads(fused: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The variance across and down, in cells, of the likelihood in the 7 x 7 cells around each mode."""
    steps = np.arange(-3, 4)
    around = fused[
        (rows[:, None] + steps).clip(0, fused.shape[0] - 1)[:, :, None],
        (columns[:, None] + steps).clip(0, fused.shape[1] - 1)[:, None, :],
    ]
    likelihoods = np.expm1(np.clip(around, 0, fused[rows, columns][:, None, None]))
    moments = np.c_[likelihoods.sum(axis=1) @ steps**2, likelihoods.sum(axis=2) @ steps**2]
    return moments / likelihoods.sum(axis=(1, 2))[:, None]
