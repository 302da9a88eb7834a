"""The colour and the label that stand for each person in drawings."""

from collections.abc import Mapping
from colorsys import hsv_to_rgb, rgb_to_hsv
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import cv2
import numpy as np

from aspogamo.drawing.glyphs import drawable
from aspogamo.football.players import team_and_ordinal
from aspogamo.run.run import Run
from interpolation.course import TEAMS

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
KEEPER_COLOURS: list[Bgr] = [(40, 200, 250), (200, 90, 230), (230, 210, 60)]
ALIKE = 45.0  # in CIELAB: small dots that differ less are confused
LEAST_TINT = 8.0  # in CIELAB: a white or black shirt takes on less from the light
LIGHT_LUMA = 140  # of 255: dark text reads better above it, white text below
# A kit measured in a video is duller than it looks: white comes out grey, and red brown. Its saturation and value
# are raised towards VIVID, by no more than a gain that leaves black kits black and white ones white.
VIVID, MOST_GAIN = 0.85, 1.45
FAINT = 0.3  # a colour with less saturation or value is white or black, and its tint comes from the grass
WHITE_SATURATION, WHITE_VALUE = 0.15, 0.6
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
        if colours.keys() >= set(TEAMS):
            colours |= dict(zip(TEAMS, _told_apart(*(run.kit_colours[team] for team in TEAMS)), strict=True))
        return cls(colours, run.match.names, run.match.numbers)

    def colour(self, team: str, role: str = "player") -> Bgr:
        """A keeper whose own kit is unknown gets a colour that neither team has."""
        if role == "goalkeeper" and f"{team}_{role}" not in self.colours:
            teams = [self.colour(each) for each in TEAMS]
            return max(KEEPER_COLOURS, key=lambda colour: min(_difference(colour, other) for other in teams))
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


@lru_cache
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


@lru_cache(256)
def text_width_px(text: str, size_px: int) -> int:
    return cv2.getTextSize((0, 0), drawable(text), (0, 0), FONT, size_px, FONT_WEIGHT)[2]


def _vivid(colour: Bgr) -> Bgr:
    hue, saturation, value = rgb_to_hsv(*np.divide(colour[::-1], 255))
    if min(saturation, value) > FAINT:
        saturation = max(saturation, min(MOST_GAIN * saturation, VIVID))
    elif saturation < WHITE_SATURATION and value > WHITE_VALUE:
        return WHITE
    value = max(value, min(MOST_GAIN * value, VIVID))
    return _whole(255 * np.array(hsv_to_rgb(hue, saturation, value))[::-1])


def _told_apart(home: Bgr, away: Bgr) -> tuple[Bgr, Bgr]:
    """Stripes and small pictures wash a kit out. If the two look alike, the more tinted one gets its tint in full, and
    the other becomes white or black."""
    vivid = _vivid(home), _vivid(away)
    if _difference(*vivid) >= ALIKE:
        return vivid
    (home_light, *home_tint), (away_light, *away_tint) = _lab(home), _lab(away)
    tints = np.hypot(*home_tint), np.hypot(*away_tint)
    if max(tints) < LEAST_TINT:
        return (WHITE, BLACK) if home_light >= away_light else (BLACK, WHITE)
    is_home_tinted = tints[0] > tints[1]
    hue, _, value = rgb_to_hsv(*np.divide((home if is_home_tinted else away)[::-1], 255))
    tinted = _whole(255 * np.array(hsv_to_rgb(hue, VIVID, max(value, VIVID)))[::-1])
    plain = WHITE if (away_light if is_home_tinted else home_light) >= 50 else BLACK
    return (tinted, plain) if is_home_tinted else (plain, tinted)


def _lab(colour: Bgr) -> np.ndarray:
    return cv2.cvtColor(np.array([[colour]], np.float32) / 255, cv2.COLOR_BGR2Lab)[0, 0]


@lru_cache
def _difference(colour: Bgr, other: Bgr) -> float:
    return float(np.linalg.norm(_lab(colour) - _lab(other)))


def _luma(colour: Bgr) -> float:
    blue, green, red = colour
    return 0.114 * blue + 0.587 * green + 0.299 * red


def _whole(colour: np.ndarray) -> Bgr:
    blue, green, red = colour.round().astype(int).tolist()
    return blue, green, red
