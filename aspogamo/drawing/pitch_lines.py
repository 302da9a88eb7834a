"""Draw the pitch model over a picture."""

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch

LINE_BGR = (255, 0, 255)
SUBPIXEL_BITS = 4


def draw_pitch(bgr: np.ndarray, camera: Camera, pitch: Pitch, colour: tuple[int, int, int] = LINE_BGR) -> None:
    """Draw the markings and goals into `bgr`, which may be a resized copy of the camera's picture."""
    camera = camera.scaled_to((bgr.shape[1], bgr.shape[0]))
    for vertices in (*pitch.markings.values(), *pitch.goals.values()):
        pixels = camera.project(vertices)
        near = (np.abs(pixels - camera.centre_px) < 4 * camera.centre_px).all(axis=1)
        steps = np.stack([pixels[:-1], pixels[1:]], axis=1)[near[:-1] & near[1:]] - 0.5  # OpenCV counts pixel centres
        cv2.polylines(
            bgr, list((steps * 2**SUBPIXEL_BITS).astype(np.int32)), False, colour, 1, cv2.LINE_AA, SUBPIXEL_BITS
        )
