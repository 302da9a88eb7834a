"""A second look for those who lie or dive. Every cue expects people upright, so flat blobs are stood up for them.

Lettering passes that test too, so it is made only where the tracker misses someone.
"""

import cv2
import numpy as np

from aspogamo.colour.outfits import turned_patches
from aspogamo.detection.bands import WANTED_HEIGHT_PX
from aspogamo.detection.cues.network import CELL_PX, centre_maps
from aspogamo.detection.cues.sizes import Sizes
from aspogamo.detection.cues.surroundings import box_feet
from aspogamo.detection.modes import Modes
from aspogamo.football.people import Score
from aspogamo.video.picture import Picture

FOUND_REACH, FALL_REACH = 0.3, 0.8  # heights from predicted feet: to someone standing, and to someone fallen
TRUNK_SHAPE, TRUNK_FILL = (0.4, 0.17), 0.7  # width and height, in heights, that a blob must mostly fill
LONGEST_BLOB = 1.1  # heights; a longer one is a line, a board or a shadow
MOST_BLOBS = 2  # in one picture: the largest
SHADOW_REACH = 1.5  # heights from someone's feet, within which a dark green blob is his shadow
SHADOW_GREENNESS, SHADOW_LEVEL = 1.08, 110  # its green is this many times its red and its blue, and below this level
TURNS_DEG = (0, -90, -55, 55, 90)
LEAST_GAIN = 0.6  # logits by which a turn must beat none; someone who crouches is still on his feet
PATCH_PX = 56
CENTRE_REACH = 0.25  # heights from the blob's middle to the person's
LOG_ODDS, PER_LOGIT = 1.0, 2.4
LENGTH, THICKNESS = 0.9, 0.3  # of a lying person, in heights
SIGMA = 0.1  # heights, of where he is


def find_lying(picture: Picture, blobs: np.ndarray, sizes: Sizes, upright: Modes, predicted_boxes: np.ndarray) -> Modes:
    """`blobs` is 1 on what is not grass within the field, at any size."""
    standing = upright.boxes[upright.scores >= Score.SURE]
    missed = predicted_boxes[_to_nearest_feet(box_feet(predicted_boxes), standing) > FOUND_REACH]
    if not len(missed):
        return upright[:0]
    centres = _flat_blobs(picture, blobs, sizes, standing)
    centres = centres[_to_nearest_feet(centres, missed) < FALL_REACH][:MOST_BLOBS]
    if not len(centres):
        return upright[:0]
    heights = sizes.at_feet(centres[:, 1])
    turns = np.tile(TURNS_DEG, len(centres))
    places = np.c_[centres, heights].repeat(len(TURNS_DEG), axis=0)
    patches = turned_patches(picture, places, turns, (PATCH_PX, PATCH_PX), WANTED_HEIGHT_PX)
    cells, reach = PATCH_PX // CELL_PX, round(CENTRE_REACH * WANTED_HEIGHT_PX / CELL_PX)
    middle = slice(cells // 2 - reach, cells // 2 + reach)
    logits = centre_maps(np.concatenate(patches)).logits.reshape(len(centres), len(TURNS_DEG), cells, cells)
    logits = logits[..., middle, middle].max(axis=(2, 3))
    is_lying = logits.max(axis=1) > logits[:, 0] + LEAST_GAIN
    tilts = np.radians(90 - np.abs(TURNS_DEG))[logits.argmax(axis=1)]
    extents = heights[:, None] * np.c_[LENGTH * np.cos(tilts), THICKNESS * np.cos(tilts) + LENGTH / 2 * np.sin(tilts)]
    variances = np.tile((SIGMA * heights[:, None]) ** 2, 2)
    return Modes(np.c_[centres - extents / 2, extents], LOG_ODDS + PER_LOGIT * logits.max(axis=1), variances)[is_lying]


def _flat_blobs(picture: Picture, blobs: np.ndarray, sizes: Sizes, standing: np.ndarray) -> np.ndarray:
    """The middles, in the picture, of blobs that could hold a lying trunk and are nobody upright, largest first."""
    scale, blobs = blobs.shape[1] / picture.size_px[0], blobs * np.uint8(255)
    for left, top, width, height in np.rint(standing * scale).astype(int).tolist():
        cv2.rectangle(blobs, (left, top), (left + width, top + height), 0, cv2.FILLED)
    usual_px = scale * sizes.at_feet(np.array([picture.size_px[1] / 2]))[0]
    trunks = cv2.blur(blobs, [max(round(share * usual_px), 2) for share in TRUNK_SHAPE]) > 255 * TRUNK_FILL
    outlines, _ = cv2.findContours(trunks.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = np.array([cv2.boundingRect(outline) for outline in outlines]).reshape(-1, 4) / scale
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    heights = sizes.at_feet(centres[:, 1])
    is_beside = _to_nearest_feet(centres, standing) < SHADOW_REACH
    columns, rows = (centres * scale).astype(int).T
    blue, green, red = picture.bgr(blobs.shape[1])[rows, columns].T
    is_shadow = is_beside & (green > SHADOW_GREENNESS * np.maximum(blue, red)) & (green < SHADOW_LEVEL)
    is_flat = (boxes[:, 2] < LONGEST_BLOB * heights) & (boxes[:, 3] < heights / 2) & (boxes[:, 2] >= boxes[:, 3])
    order = np.argsort(-boxes[:, 2:].prod(axis=1) / heights**2)
    return centres[order[(is_flat & ~is_shadow)[order]]]


def _to_nearest_feet(points: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """In the heights of the boxes."""
    return (np.linalg.norm(points[:, None] - box_feet(boxes), axis=2) / boxes[:, 3]).min(axis=1, initial=np.inf)
