"""Colours as people name them, and which of two shirts a named colour means."""

from bisect import bisect
from collections.abc import Mapping
from colorsys import rgb_to_hsv

import numpy as np
import webcolors

from aspogamo.colour.outfits import to_lab
from aspogamo.errors import InputError
from interpolation.course import TEAMS

Bgr = tuple[int, int, int]

HUES = {18: "red", 41: "orange", 72: "yellow", 165: "green", 255: "blue", 310: "purple", 360: "red"}  # up to a degree
# CIELAB chromas that are only a cast: of the light, on dark and on white cloth, and of grass that is blurred into it.
DARK_CAST, WHITE_CAST, GRASS_CAST = 12.0, 19.0, 24.0
BLACK_L, WHITE_L = 45.0, 66.0
# A hue's other word, below or above a lightness. Every word is a CSS colour, so that it can be typed back.
DARK = {"red": (30.0, "maroon"), "orange": (48.0, "red"), "blue": (30.0, "navy"), "green": (35.0, "dark green")}
LIGHT = {"red": (68.0, "pink"), "blue": (58.0, "sky blue"), "green": (72.0, "light green"), "purple": (60.0, "pink")}
FULL_CHROMA = 35.0  # a named colour is purer than any shirt in a video, so more than this counts for no more
LIGHTNESS_WEIGHT = 0.7
CLEARLY_NEARER, FARTHEST = 0.8, 45.0  # of the other distance; in CIELAB


def colour_word(bgr: Bgr) -> str:
    lightness, *tint = to_lab(np.array(bgr)).tolist()
    hue_deg = 360 * rgb_to_hsv(*bgr[::-1])[0]
    word = list(HUES.values())[bisect(list(HUES), hue_deg)]
    cast = GRASS_CAST if word in ("green", "yellow") else WHITE_CAST if lightness > WHITE_L else DARK_CAST
    if np.hypot(*tint) < cast:
        return "black" if lightness < BLACK_L else "grey" if lightness < WHITE_L else "white"
    if word in DARK and lightness < DARK[word][0]:
        return DARK[word][1]
    return LIGHT[word][1] if word in LIGHT and lightness > LIGHT[word][0] else word


def kits_in_words(kit_colours: Mapping[str, Bgr]) -> dict[str, str]:
    """A word for the shirts of each team whose kit is known; their codes, where one word fits both."""
    words = {team: colour_word(kit_colours[team]) for team in TEAMS if team in kit_colours}
    return words if len(set(words.values())) == len(words) else {team: colour_code(kit_colours[team]) for team in TEAMS}


def colour_code(bgr: Bgr) -> str:
    return webcolors.rgb_to_hex(bgr[::-1])


def nearer_team(colour: str, kit_colours: Mapping[str, Bgr]) -> tuple[str, bool]:
    """The team whose shirts are nearer a colour such as 'red' or '#c8102e', and whether that is clear."""
    named = parse_colour(colour)
    for team, word in kits_in_words(kit_colours).items():
        if parse_colour(word) == named:
            return team, True
    lab = to_lab(np.array([named, *(kit_colours[team] for team in TEAMS)])) * (LIGHTNESS_WEIGHT, 1, 1)
    lab[:, 1:] *= FULL_CHROMA / np.maximum(np.hypot(lab[:, 1:2], lab[:, 2:]), FULL_CHROMA)
    distances = np.linalg.norm(lab[1:] - lab[0], axis=1)
    return TEAMS[distances.argmin()], bool(distances.min() < min(CLEARLY_NEARER * distances.max(), FARTHEST))


def parse_colour(text: str) -> Bgr:
    """The BGR of a CSS colour name or a hexadecimal code."""
    word = "".join(text.split())
    try:
        red, green, blue = webcolors.hex_to_rgb(word) if word.startswith("#") else webcolors.name_to_rgb(word)
    except ValueError:
        raise InputError(
            f"{text!r} is not a colour: give a name such as red or sky blue, or a code such as #c8102e."
        ) from None
    return blue, green, red
