"""Match the edge of the grass, at the foot of the boards, as well as the lines (ASPOGAMO 3.2).

It is still there where the far touchline is too faint to find. Its distance from the lines differs from ground to
ground, so the survey measures it, and keeps it only for sides where it is straight.
"""

from collections.abc import Sequence

import numpy as np

from aspogamo.camera.line_image import COARSE_WIDTH_PX, FIELD, SURROUND, WIDTH_PX, LineImage
from aspogamo.camera.line_search import Matches
from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch

OUTWARDS = {"far touchline": (0, 1), "left goal line": (-1, 0), "right goal line": (1, 0)}
EVERY_VERTEX = 4  # two metres between search lines
WALK_M = np.arange(1.0, 10.0, 0.1)
SOLID_STEPS = 8  # of surround in a row: fewer are a bottle or a cable
LEAST_MEASUREMENTS = 40
GREATEST_SCATTER_M = 0.5  # median absolute deviation of a straight edge: about a pixel of the mask
REACH_M = 1.5
SIGMA_PX = 2.5  # the mask is coarse, and bright boards bleed into the grass


def measure_margins(seen: Sequence[tuple[LineImage, Camera]], pitch: Pitch) -> dict[str, float]:
    """Metres of grass beyond each boundary line that has a straight edge in view."""
    margins = {}
    for side in OUTWARDS:
        measured_m = np.concatenate([_grass_ends(view, camera, pitch, side)[1] for view, camera in seen])
        if len(measured_m) >= LEAST_MEASUREMENTS:
            margin_m = float(np.median(measured_m))
            if np.median(np.abs(measured_m - margin_m)) < GREATEST_SCATTER_M:
                margins[side] = round(margin_m, 2)
    return margins


def search_edges(view: LineImage, camera: Camera, pitch: Pitch, side: str, margin_m: float) -> Matches:
    starts, measured_m = _grass_ends(view, camera, pitch, side)
    near, outwards = np.abs(measured_m - margin_m) < REACH_M, np.array(OUTWARDS[side])
    edge, found = starts[near] + margin_m * outwards, starts[near] + measured_m[near, None] * outwards
    along_px = camera.project(edge + outwards[::-1]) - camera.project(edge)
    normals = along_px[:, ::-1] * (-1, 1) / np.hypot(*along_px.T)[:, None]
    return Matches.off_the_lines(edge, normals, camera.project(found) - camera.centre_px, SIGMA_PX)


def _grass_ends(view: LineImage, camera: Camera, pitch: Pitch, side: str) -> tuple[np.ndarray, np.ndarray]:
    """Points of a boundary line from which a walk outwards meets the surround in plain view, and how far it goes."""
    starts = pitch.markings[side][::EVERY_VERTEX]
    starts = starts[camera.sees(starts)]
    walks = starts[:, None] + WALK_M[:, None] * OUTWARDS[side]
    pixels = np.nan_to_num(camera.project(walks.reshape(-1, 2))).reshape(walks.shape) * COARSE_WIDTH_PX / WIDTH_PX
    columns, rows = np.clip(pixels, 0, np.array(view.regions.shape[::-1]) - 1).astype(int).transpose(2, 0, 1)
    regions = view.regions[rows, columns]
    ends = (regions != FIELD).argmax(axis=1)
    beyond = np.minimum(ends[:, None] + np.arange(SOLID_STEPS), len(WALK_M) - 1)
    met = (ends > 0) & (np.take_along_axis(regions, beyond, axis=1) == SURROUND).all(axis=1)
    return starts[met], WALK_M[ends[met]]
