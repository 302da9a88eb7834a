"""Digits and words as masks. Kit makers draw their own digits, so typefaces are invented as well as loaded."""

import string
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

GLYPH_PX = 48
TYPEFACES, WORDS = 1200, 500

# The ways to write each digit: strokes, parted by commas, through points on a grid 4 wide and 8 tall.
SKELETONS = (
    ("20 40 48 08 00 20",),
    ("20 28", "11 20 28", "02 20 28", "00 20 28", "11 20 28,08 48"),
    ("02 00 40 43 07 08,08 48", "02 00 40 44 04 08,08 48", "01 00 40 43 08,08 48", "00 40 43 05 08,08 48"),
    ("02 00 40 44 24,14 44 48 08 06", "00 40,40 13,13 43 48 08 06", "00 40,40 23,23 44 48 08 07",
     "00 40 44 14,14 44 48 08", "01 00 40 44 24,24 44 48 08 07"),
    ("38 30,30 06,06 46", "20 06,06 46,33 38", "00 05 45,30 38", "38 30,30 05,05 45"),
    ("40 00,00 04,03 43 48 08 06", "40 00,00 03,03 43 48 08", "40 10,10 04,04 13 43 48 08 07"),
    ("42 40 00 08 48 43 03", "30 04 08 48 43 13", "40 00 08 48 44 04", "30 00 08 48 43 03"),
    ("00 40,40 18", "02 00,00 40,40 18", "00 40,40 41 25 28", "00 40,40 28"),
    ("24 04 00 40 44 24,24 04 08 48 44 24", "24 03 00 40 43 24,24 05 08 48 45 24"),
    ("06 08 48 40 00 05 45", "18 44 40 00 05 35", "08 48 40 00 04 44", "18 48 40 00 05 45"),
)  # fmt: skip


class Lettering:
    def __init__(self, fonts_folder: Path, random: Generator) -> None:
        fonts = [cv2.FontFace(str(path)) for path in sorted(fonts_folder.glob("*.ttf"))]
        loaded = [[_printed(digit, font) for digit in string.digits] for font in fonts]
        self.typefaces = [
            _restyled(loaded[random.integers(len(loaded))], random) if random.random() < 0.55 else _invented(random)
            for _ in range(TYPEFACES)
        ]
        letters = [list(string.ascii_uppercase), list(string.ascii_letters)]
        self.words = [
            _printed("".join(random.choice(letters[index % 2], random.integers(3, 10))), fonts[index % len(fonts)])
            for index in range(WORDS)
        ]
        self.emblems = [_printed(letter, font) for letter in "ACEFHKMNRTUVWXY&@#*+" for font in fonts]


def _printed(text: str, font: cv2.FontFace) -> np.ndarray:
    canvas = np.zeros((3 * GLYPH_PX, 2 * GLYPH_PX * (len(text) + 1), 3), np.uint8)
    cv2.putText(canvas, text, (GLYPH_PX // 2, 2 * GLYPH_PX), (255, 255, 255), font, 3 * GLYPH_PX // 2)
    return _trimmed(canvas[..., 0].copy())


def _trimmed(mask: np.ndarray) -> np.ndarray:
    left, top, width, height = cv2.boundingRect(mask)
    size = (max(round(width * GLYPH_PX / height), 1), GLYPH_PX)
    return cv2.resize(mask[top : top + height, left : left + width], size, interpolation=cv2.INTER_AREA)


def _restyled(glyphs: list[np.ndarray], random: Generator) -> list[np.ndarray]:
    """A font at the width of shirt digits, with the weight of their strokes."""
    stretch = random.uniform(0.44, 0.64) * GLYPH_PX / glyphs[8].shape[1]
    glyphs = [np.pad(cv2.resize(glyph, None, fx=stretch, fy=1), 4) for glyph in glyphs]
    stroke_px = 2 * np.percentile(cv2.distanceTransform((glyphs[0] > 127).astype(np.uint8), cv2.DIST_L2, 3), 99) - 1
    change_px = int(np.clip(round(random.uniform(4.5, 10.5) - stroke_px), -3, 3))
    kernel = np.ones((abs(change_px) + 1,) * 2, np.uint8)
    return [_trimmed(cv2.dilate(each, kernel) if change_px > 0 else cv2.erode(each, kernel)) for each in glyphs]


def _invented(random: Generator) -> list[np.ndarray]:
    """Strokes of one weight, with square, bevelled or round corners; some have a line down their middle."""
    stroke_px, corner_px, is_round = random.integers(7, 19), random.uniform(2, 24), random.random() < 0.6
    cell_px = np.array([random.uniform(42, 60) - stroke_px, 96 - stroke_px]) / (4, 8)
    has_inline = stroke_px > 13 and random.random() < 0.3
    glyphs = []
    for ways in SKELETONS:
        strokes = []
        for stroke in ways[random.integers(len(ways))].split(","):
            points = np.array([[int(digit) for digit in point] for point in stroke.split()]) * cell_px + 16
            points = _cut_corners(points, corner_px)
            strokes.append(np.rint(_cut_corners(points, corner_px / 3) if is_round else points).astype(np.int32))
        canvas = cv2.polylines(np.zeros((128, 96), np.uint8), strokes, False, (255,), int(stroke_px))
        glyphs.append(_trimmed(cv2.polylines(canvas, strokes, False, (60,), 2) if has_inline else canvas))
    return glyphs


def _cut_corners(points: np.ndarray, reach_px: float) -> np.ndarray:
    steps = np.diff(points, axis=0)
    cuts = steps * np.minimum(reach_px / (np.linalg.norm(steps, axis=1, keepdims=True) + 1e-6), 0.5)
    corners = np.stack([points[1:-1] - cuts[:-1], points[1:-1] + cuts[1:]], axis=1).reshape(-1, 2)
    return np.vstack([points[0], corners, points[-1]])
