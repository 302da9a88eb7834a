"""Match a picture's ridges to the nearest markings: the line search the other way round.

Every long ridge is some line, but from a low camera half of the model's lines are too thin to see, and lie within a few
pixels of others. So a rough camera is pulled in from the ridges' side.
"""

import numpy as np

from aspogamo.camera.iekf import Belief, update
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import Matches
from aspogamo.camera.ridges import CELL_PX
from aspogamo.camera.state import ModelPoints, marking_points
from aspogamo.compiling import compiled

SAME_DIRECTION = np.cos(np.radians(12))
REACHES_PX = (40.0, 28.0, 20.0, 14.0, 10.0, 7.0, 5.0, 3.5)
REACH_SIGMAS = 8.0  # so that Huber's weights take hold well within the reach


def align(
    view: LineImage, prior: Belief, state: np.ndarray, reaches_px: tuple[float, ...], *more: Matches
) -> np.ndarray:
    """Iterated closest points from a state, within a shrinking reach. `more` are matches that hold throughout."""
    for reach_px in reaches_px:
        state = update(prior, Matches.joined([match_ridges(view, state, reach_px), *more]), state).state
    return state


def match_ridges(view: LineImage, state: np.ndarray, reach_px: float) -> Matches:
    """A match for each ridge that has a marking within reach."""
    vertices, markings = marking_points()
    rows, along, normals = nearest_markings(view, state, reach_px)
    ridges, along, normals, rows = view.ridges[rows >= 0], along[rows >= 0, None], normals[rows >= 0], rows[rows >= 0]
    start, end = vertices[rows], vertices[rows + 1]
    points = ModelPoints(start.standard_m + along * (end.standard_m - start.standard_m), start.stretch)
    sigmas_px = reach_px / REACH_SIGMAS * np.sqrt(CELL_PX / ridges.weights_px)
    found_px = ridges.centres_px - np.array(view.size_px) / 2
    return Matches(points, markings[rows], normals, found_px, sigmas_px, np.ones(len(rows)))


def nearest_markings(view: LineImage, state: np.ndarray, reach_px: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each ridge, the nearest step of a marking that runs its way: the row of the step's first vertex (-1 if none
    is within reach), the share of the step that lies before the ridge, and the step's normal."""
    vertices, markings = marking_points()
    pixels = vertices.project(state) + np.array(view.size_px) / 2
    return _nearest_steps(pixels, markings, view.ridges.centres_px, view.ridges.directions.copy(), reach_px)


@compiled()
def _nearest_steps(
    pixels: np.ndarray, markings: np.ndarray, centres: np.ndarray, directions: np.ndarray, reach_px: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, shares, normals = np.full(len(centres), -1), np.zeros(len(centres)), np.zeros((len(centres), 2))
    least = np.full(len(centres), reach_px**2)
    for row in range(len(pixels) - 1):
        du, dv = pixels[row + 1, 0] - pixels[row, 0], pixels[row + 1, 1] - pixels[row, 1]
        length = np.sqrt(du * du + dv * dv)
        if markings[row] != markings[row + 1] or not length > 0:
            continue
        for i in range(len(centres)):
            u, v = centres[i, 0] - pixels[row, 0], centres[i, 1] - pixels[row, 1]
            if abs(u) + abs(v) > 1.5 * (reach_px + length):
                continue
            share = min(max((u * du + v * dv) / length**2, 0.0), 1.0)
            distance = (u - share * du) ** 2 + (v - share * dv) ** 2
            if distance < least[i] and abs(directions[i, 0] * du + directions[i, 1] * dv) > SAME_DIRECTION * length:
                least[i], rows[i], shares[i] = distance, row, share
                normals[i, 0], normals[i, 1] = -dv / length, du / length
    return rows, shares, normals
