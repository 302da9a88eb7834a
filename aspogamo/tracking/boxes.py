"""Boxes between sightings. A box is carried relative to a person standing at its place, so it follows the camera."""

from itertools import pairwise

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.model import PERSON_HEIGHT_M, overhead_size_px

BOX_COLUMNS = ["left", "top", "width", "height"]


def silhouettes(
    points: np.ndarray, cameras: np.ndarray, parameters: np.ndarray, size_px: tuple[int, int]
) -> np.ndarray:
    """The (n, 3) foot pixel and height of someone at each point, seen with the row `cameras` of `parameters`."""
    order = np.argsort(cameras, kind="stable")
    used, starts = np.unique(cameras[order], return_index=True)
    ends, pixels = np.zeros((2 * len(points), 3)), np.empty((2 * len(points), 2))
    ends[:, :2], ends[1::2, 2] = points[order].repeat(2, axis=0), PERSON_HEIGHT_M
    for camera, (start, stop) in zip(used.tolist(), pairwise([*(2 * starts).tolist(), len(ends)]), strict=True):
        pixels[start:stop] = projection.project(parameters[camera], ends[start:stop])
    result = np.empty((len(points), 3), np.float32)
    result[order] = np.c_[pixels[::2], pixels[::2, 1] - pixels[1::2, 1]]
    result[:, 2] = np.maximum(result[:, 2], overhead_size_px(parameters[cameras], points))
    result[:, :2] += np.array(size_px) / 2
    return result


def to_postures(boxes: np.ndarray, standing: np.ndarray) -> np.ndarray:
    """Boxes from the feet of their silhouettes, in units of their heights."""
    return np.hstack([boxes[:, :2] - standing[:, :2], boxes[:, 2:]]) / standing[:, 2:]


def to_boxes(postures: np.ndarray, standing: np.ndarray) -> np.ndarray:
    boxes = postures * standing[:, 2:]
    boxes[:, :2] += standing[:, :2]
    return boxes


def clearance_px(boxes: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """From each box's centre to the nearest edge of the picture; negative outside it."""
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    return np.minimum(centres, np.array(size_px, centres.dtype) - centres).min(axis=1)


def runs(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The ranges start, start + 1, ... of the given lengths, end to end."""
    return np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
