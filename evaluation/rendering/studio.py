"""What the broadcaster adds: the score graphic, the logo that wipes to and from a replay, and the half-time card."""

import cv2
import numpy as np

from aspogamo.video.index import clock
from evaluation.rendering.look import Colour

NAVY, GOLD, WHITE = (70, 30, 15), (40, 185, 240), (245, 245, 245)
LAYOUT_WIDTH_PX = 1280  # the sizes below are for a picture this wide


def draw_score(bgr: np.ndarray, match_time_s: float) -> None:
    _panel(bgr, (60, 36, 92, 34), clock(match_time_s), WHITE, NAVY)
    _panel(bgr, (152, 36, 232, 34), "RED  1 - 0  SKY", NAVY, WHITE)


def draw_wipe(bgr: np.ndarray, progress: float) -> None:
    """A badge crosses the picture as `progress` goes from 0 to 1, and hides all of it half way."""
    height, width = bgr.shape[:2]
    radius = 0.65 * width
    centre = np.array([width / 2 + (2 * progress - 1) ** 3 * (width / 2 + radius), height / 2])
    for share, colour in ((1.0, NAVY), (0.5, GOLD), (0.44, NAVY)):
        cv2.circle(bgr, centre.astype(int).tolist(), round(share * radius), colour, cv2.FILLED, cv2.LINE_AA)
    points = np.exp(1j * (np.arange(10) * np.pi / 5 + progress)) * np.tile((0.4, 0.17), 5) * radius
    cv2.fillPoly(bgr, [(centre + np.c_[points.real, points.imag]).astype(np.int32)], WHITE, cv2.LINE_AA)


def half_time_card(size_px: tuple[int, int]) -> np.ndarray:
    bgr = np.full((size_px[1], size_px[0], 3), NAVY, np.uint8)
    _panel(bgr, (340, 280, 600, 130), "HALF TIME", GOLD, NAVY)
    return bgr


def _panel(bgr: np.ndarray, box: tuple[int, int, int, int], text: str, paper: Colour, ink: Colour) -> None:
    left, top, width, height = (round(length * bgr.shape[1] / LAYOUT_WIDTH_PX) for length in box)
    bgr[top : top + height, left : left + width] = paper
    scale = height / 42
    (text_width, text_height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, scale, 1)
    origin = (left + (width - text_width) // 2, top + (height + text_height) // 2 - height // 12)
    cv2.putText(bgr, text, origin, cv2.FONT_HERSHEY_DUPLEX, scale, ink, 1, cv2.LINE_AA)
