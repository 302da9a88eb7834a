"""What the broadcaster adds: the score graphic, an advert, the logo that wipes to a replay, and the half-time card."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from aspogamo.football.match import PERIOD_ENDS_S, PERIOD_STARTS_S
from evaluation.rendering.look import Colour

NAVY, GOLD, WHITE = (70, 30, 15), (40, 185, 240), (245, 245, 245)
LAYOUT_WIDTH_PX = 1280  # the sizes below are for a picture this wide
SQUEEZE = 0.8  # of the picture, beside an advert


@dataclass(frozen=True)
class ScoreGraphic:
    # "from 0" starts again in each period. "added apart" stands at the period's end, and counts on beneath.
    counts: Literal["on", "from 0", "down", "added apart", "not"] = "on"
    corner_px: tuple[int, int] = (60, 36)
    height_px: int = 34
    paper: Colour = WHITE
    ink: Colour = NAVY
    minute_digits: int = 1

    def draw(self, bgr: np.ndarray, period: int, clock_s: float) -> None:
        """`clock_s` runs on from period to period."""
        (left, top), height, end_s = self.corner_px, self.height_px, PERIOD_ENDS_S[period]
        width, second = round(height * (2.7 + 0.6 * (clock_s >= 6000))), int(max(clock_s, PERIOD_STARTS_S[period]))
        shown_s = {
            "on": [second],
            "from 0": [second - PERIOD_STARTS_S[period]],
            "down": [max(end_s - second, 0)],
            "added apart": [second] if second <= end_s else [end_s, second - end_s],
            "not": [],
        }[self.counts]
        for row, (minutes, seconds) in enumerate(divmod(each, 60) for each in shown_s):
            text = f"{minutes:0{self.minute_digits}d}:{seconds:02d}"
            _panel(bgr, (left, top + row * height, width, height), text, self.paper, self.ink)
        _panel(bgr, (left + width, top, round(6.82 * height), height), "RED  1 - 0  SKY", self.ink, self.paper)


def squeezed(bgr: np.ndarray) -> np.ndarray:
    """In the top right corner, with an advert to its left and below."""
    advert, small = np.full_like(bgr, GOLD), cv2.resize(bgr, None, fx=SQUEEZE, fy=SQUEEZE, interpolation=cv2.INTER_AREA)
    _panel(advert, (300, 600, 800, 96), "DRINK MORE WATER", NAVY, WHITE)
    advert[: small.shape[0], -small.shape[1] :] = small
    return advert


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
