"""Draw the pitch model over a picture."""

from functools import lru_cache

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch

LINE_BGR = (255, 0, 255)
SUBPIXEL_BITS = 4


def draw_pitch(bgr: np.ndarray, camera: Camera, pitch: Pitch, colour: tuple[int, int, int] = LINE_BGR) -> None:
    """Draw the markings and goals into `bgr`, which may be a resized copy of the camera's picture."""
    camera = camera.scaled_to((bgr.shape[1], bgr.shape[0]))
    pixels = camera.project(_vertices(pitch))
    starts, ends = (pixels[part] / camera.centre_px - 1 for part in (np.s_[:-1], np.s_[1:]))  # the picture is -1 to 1
    is_near = np.maximum(np.abs(starts), np.abs(ends)) < 4
    is_drawn = (is_near & (np.minimum(starts, ends) <= 1) & (np.maximum(starts, ends) >= -1)).all(axis=1)
    runs = np.flatnonzero(np.diff(is_drawn, prepend=False, append=False)).reshape(-1, 2)
    lines = [fixed_point(pixels[first : last + 1]) for first, last in runs]
    cv2.polylines(bgr, lines, False, colour, 1, cv2.LINE_AA, SUBPIXEL_BITS)


def fixed_point(pixels: np.ndarray) -> np.ndarray:
    """As OpenCV takes them: counted from the first pixel's centre, with `SUBPIXEL_BITS` after the point."""
    return ((pixels - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)


@lru_cache(1)
def _vertices(pitch: Pitch) -> np.ndarray:
    """The (n, 3) vertices of every marking and goal, with a row of NaN after each."""
    lines = [*(np.pad(line, ((0, 0), (0, 1))) for line in pitch.markings.values()), *pitch.goals.values()]
    return np.concatenate([np.pad(line, ((0, 1), (0, 0)), constant_values=np.nan) for line in lines])
