"""Where players cannot be: behind the boards, far beyond the lines, or in the score graphics."""

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch

FIELD_SPREAD = 0.12  # heights by which feet may miss the field's hull
OUTSIDE_LOG_ODDS = -1.2  # beyond the lines, flags, posts and lettering are commoner than players
LINE_SLACK_M = 1.0  # over which that sets in
PITCH_MARGIN_M = 2.5  # throw-ins and corners are taken within this of the lines
PITCH_SPREAD_M = 1.0
PROBES = (12, 40)  # pixels across and down that are tried for being on the pitch


def field_rows(hull: np.ndarray, size_px: tuple[int, int], camera: Camera | None, pitch: Pitch | None) -> np.ndarray:
    """The first and last row of the picture in which a player's feet can be; the same row twice if there is none."""
    _, top, _, height = cv2.boundingRect(hull)
    rows_px = np.array([top, top + height]) * size_px[1] / len(hull)
    if camera is None or pitch is None:
        return rows_px
    us, vs = np.meshgrid(np.linspace(0, size_px[0], PROBES[0]), np.linspace(rows_px[0], rows_px[1], PROBES[1]))
    near = pitch.distance_outside_m(camera.to_ground(np.c_[us.ravel(), vs.ravel()])) < PITCH_MARGIN_M + PITCH_SPREAD_M
    (steps,) = np.nonzero(near.reshape(vs.shape).any(axis=1))
    return vs[np.clip([steps[0] - 1, steps[-1] + 1], 0, len(vs) - 1), 0] if len(steps) else np.zeros(2)


def on_field(boxes: np.ndarray, hull: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """Log likelihoods: 0 for feet within the field's hull, falling for those behind the boards."""
    outline = cv2.findContours(hull, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_TC89_L1)[0][0]
    scale = hull.shape[1] / size_px[0]
    feet = np.minimum(box_feet(boxes), size_px) * scale
    outside = np.array([max(-cv2.pointPolygonTest(outline, point, True) - 1, 0) for point in feet.tolist()])
    return -0.5 * (outside / (FIELD_SPREAD * boxes[:, 3] * scale)) ** 2


def on_pitch(boxes: np.ndarray, camera: Camera, pitch: Pitch) -> np.ndarray:
    """Log likelihoods: 0 within the lines, lower on and just beyond them, and falling fast further out."""
    outside_m = np.nan_to_num(pitch.distance_outside_m(camera.to_ground(box_feet(boxes))), nan=np.inf)
    far_out = np.maximum(outside_m - PITCH_MARGIN_M, 0) / PITCH_SPREAD_M
    return OUTSIDE_LOG_ODDS * np.clip(0.5 + outside_m / LINE_SLACK_M, 0, 1) - 0.5 * far_out**2


def in_graphics(boxes: np.ndarray, graphics_mask: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """Which boxes have their centre on a burned-in graphic."""
    size = np.array(graphics_mask.shape[::-1])
    columns, rows = np.clip((boxes[:, :2] + boxes[:, 2:] / 2) * size / size_px, 0, size - 1).astype(int).T
    return graphics_mask[rows, columns] > 0


def box_feet(boxes: np.ndarray) -> np.ndarray:
    return boxes[:, :2] + boxes[:, 2:] * (0.5, 1)
