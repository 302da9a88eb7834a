"""Blobs that may be people, and how well a person fits into them (ASPOGAMO, section 4.2)."""

import cv2
import numpy as np

from aspogamo.compiling import compiled

CORE_SHAPE = (0.2, 0.5)  # width and height, in heights, of the trunk that a blob must fill
BODY_SHAPE = (0.11, -0.33, 0.17)  # half width, top and bottom of shirt and shorts together
CONTOUR_HALF_WIDTH = 0.16  # heights to each side within which a head or a foot is looked for
CONTOUR_SPREAD = 0.1  # heights by which a contour may miss the crown or the soles
CONTOUR_REACH = 0.9  # heights up or down; a blob that goes on further has no contour there


def find_blobs(grass_mask: np.ndarray, hull: np.ndarray) -> np.ndarray:
    """1 on what is not grass within the field's hull, with thin lines and specks removed."""
    blobs = ((grass_mask == 0) & (hull > 0)).view(np.uint8)
    return cv2.morphologyEx(blobs, cv2.MORPH_OPEN, np.ones((3, 1), np.uint8))


def trunk_fills(blobs: np.ndarray, height_px: float, cell_px: int) -> np.ndarray:
    """By cell of the likelihood map, how much of a trunk there the blobs fill, from 0 to 255."""
    cells = cv2.resize(blobs * np.uint8(255), None, fx=1 / cell_px, fy=1 / cell_px)
    size = [2 * round(share * height_px / cell_px / 2 - 0.4) + 1 for share in CORE_SHAPE]
    return cv2.blur(cells, size)


def shape_likelihoods(blobs: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The compactness and the height likelihood, from 0 to 1, at (n, 3) places: centre u, v and height.

    Compactness is the share of shirt and shorts that blobs cover. The height likelihood is high where either the
    blob's upper contour or its lower one lies half a height away, so it survives feet that are cut off.
    """
    compactness, contours = np.empty(len(places)), np.empty((len(places), 2))
    _measure(cv2.integral(blobs), places, compactness, contours)
    return compactness, np.exp(-0.5 * ((contours - 0.5) / CONTOUR_SPREAD) ** 2).max(axis=1)


@compiled()
def _measure(sums: np.ndarray, places: np.ndarray, compactness: np.ndarray, contours: np.ndarray) -> None:
    for place in range(len(places)):
        u, v, height = places[place, 0], places[place, 1], places[place, 2]
        half_width, top, bottom = BODY_SHAPE[0] * height, BODY_SHAPE[1] * height, BODY_SHAPE[2] * height
        compactness[place] = _covered(sums, u - half_width, v + top, u + half_width, v + bottom)
        half_width = CONTOUR_HALF_WIDTH * height
        for side in range(2):
            steps, direction = 0, 2 * side - 1
            while steps < CONTOUR_REACH * height:
                row = v + direction * steps  # two rows at a time, to step over a bare knee
                if _covered(sums, u - half_width, row + 2 * side - 2, u + half_width, row + 2 * side) == 0:
                    break
                steps += 1
            contours[place, side] = steps / height


@compiled()
def _covered(sums: np.ndarray, left: float, top: float, right: float, bottom: float) -> float:
    """The share of a rectangle that is blob, from the blobs' integral image."""
    rows, columns = sums.shape[0] - 1, sums.shape[1] - 1
    u0, u1 = min(max(int(left + 0.5), 0), columns), min(max(int(right + 0.5), 0), columns)
    v0, v1 = min(max(int(top + 0.5), 0), rows), min(max(int(bottom + 0.5), 0), rows)
    return (sums[v1, u1] - sums[v0, u1] - sums[v1, u0] + sums[v0, u0]) / max((u1 - u0) * (v1 - v0), 1)
