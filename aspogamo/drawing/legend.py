"""The colour and the label that stand for each person in drawings."""

from collections.abc import Mapping
from colorsys import hsv_to_rgb, rgb_to_hsv
from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np

from aspogamo.drawing.glyphs import drawable
from aspogamo.football.players import team_and_ordinal
from aspogamo.run.run import Run

Bgr = tuple[int, int, int]

WHITE: Bgr = (255, 255, 255)
BLACK: Bgr = (20, 20, 20)
SELECTED_BGR: Bgr = (0, 235, 255)
# For kits that the run did not learn. Red and blue stay apart for colour-blind readers.
FALLBACK_COLOURS: dict[str, Bgr] = {
    "home": (60, 60, 220),
    "away": (230, 140, 40),
    "official": (40, 40, 40),
    "ball": WHITE,
}
LIGHT_LUMA = 140  # of 255: dark text reads better above it, white text below
# A kit measured in a video is duller than it looks: white comes out grey, and red brown. Its saturation and value
# are raised towards VIVID, by no more than a gain that leaves black kits black and white ones white.
VIVID, MOST_GAIN = 0.85, 1.45
FAINT = 0.3  # a colour with less saturation or value is white or black, and its tint comes from the grass
FONT = cv2.FontFace("sans")  # built into OpenCV, with accented letters
FONT_WEIGHT = 600


@dataclass(frozen=True)
class Legend:
    """`colours` is keyed by team, or by `home_goalkeeper` and `away_goalkeeper`; `names` and `numbers` by player."""

    colours: Mapping[str, Bgr] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, run: Run) -> Self:
        colours = {kit: _vivid(colour) for kit, colour in run.kit_colours.items()}
        return cls(colours, run.match.names, run.match.numbers)

    def colour(self, team: str, role: str = "player") -> Bgr:
        fallback = FALLBACK_COLOURS.get(team, FALLBACK_COLOURS["official"])
        return self.colours.get(f"{team}_{role}", self.colours.get(team, fallback))

    def badge(self, player: str) -> str:
        """What fits on a dot: the shirt number, else the end of the identity, as the 7 of `home_7`.

        Beside real shirt numbers, such an ending gets a question mark, so that it is not taken for one.
        """
        return str(self.numbers.get(player, f"{team_and_ordinal(player)[1] or player}" + ("?" if self.numbers else "")))

    def label(self, player: str) -> str:
        """The shirt number and the name, as far as they are known; else the badge."""
        return f"{self.numbers.get(player, '')} {self.names.get(player, '')}".strip() or self.badge(player)


def hex_colour(colour: Bgr) -> str:
    return "#{2:02X}{1:02X}{0:02X}".format(*colour)


def clock_text(time_s: float) -> str:
    """Minutes and seconds, as a match clock shows them."""
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes}:{seconds:02d}"


def ink_on(background: Bgr) -> Bgr:
    """Black or white, whichever reads on the background."""
    return BLACK if _luma(background) > LIGHT_LUMA else WHITE


def against_grass(colour: Bgr) -> Bgr:
    """The colour, mixed with just enough white for a thin ring of it to show on the top view."""
    luma = _luma(colour)
    whiteness = (LIGHT_LUMA - luma) / (255 - luma) if luma < LIGHT_LUMA else 0
    return _whole(np.add(colour, whiteness * np.subtract(WHITE, colour)))


def draw_text(bgr: np.ndarray, text: str, centre_px: tuple[float, float], size_px: int, background: Bgr) -> None:
    """Centre text on a point of a shape filled with `background`."""
    origin = round(centre_px[0] - text_width_px(text, size_px) / 2), round(centre_px[1] + 0.36 * size_px)
    cv2.putText(bgr, drawable(text), origin, ink_on(background), FONT, size_px, FONT_WEIGHT)


def draw_tag(bgr: np.ndarray, text: str, foot_px: tuple[float, float], size_px: int, colour: Bgr) -> None:
    """Draw text on a plate that stands on a point."""
    half_width, height = text_width_px(text, size_px) // 2 + size_px // 4, round(1.25 * size_px)
    u, v = round(foot_px[0]), round(foot_px[1])
    cv2.rectangle(bgr, (u - half_width, v - height), (u + half_width, v), colour, cv2.FILLED)
    draw_text(bgr, text, (u, v - height / 2), size_px, colour)


def text_width_px(text: str, size_px: int) -> int:
    return cv2.getTextSize((0, 0), drawable(text), (0, 0), FONT, size_px, FONT_WEIGHT)[2]


def _vivid(colour: Bgr) -> Bgr:
    hue, saturation, value = rgb_to_hsv(*np.divide(colour[::-1], 255))
    if min(saturation, value) > FAINT:
        saturation = max(saturation, min(MOST_GAIN * saturation, VIVID))
    value = max(value, min(MOST_GAIN * value, VIVID))
    return _whole(255 * np.array(hsv_to_rgb(hue, saturation, value))[::-1])


def _luma(colour: Bgr) -> float:
    blue, green, red = colour
    return 0.114 * blue + 0.587 * green + 0.299 * red


def _whole(colour: np.ndarray) -> Bgr:
    blue, green, red = colour.round().astype(int).tolist()
    return blue, green, red
