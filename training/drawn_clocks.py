"""Strips of score graphics, drawn in many fonts and then shrunk, blurred and compressed as a broadcast's are."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from aspogamo.broadcast.digits import DIGIT_HEIGHTS_PX, STRIP_SIZE_PX

DIGIT_PX, CANVAS_PX = 24, (480, 64)  # drawn at this height, on a canvas of this size
BASELINE_PX = (CANVAS_PX[1] + DIGIT_PX) // 2
DIGITS, LETTERS = "0123456789", "ACDEFGHKLMNPRTUVWXY"  # none that is a digit's twin
SEPARATORS = ":::::::."
SMALLEST_DIGIT_PX = 5.5  # in the broadcast; 224p has such


class Font:
    """Each character's ink, from 0 to 1, as high as the canvas and as wide as its advance."""

    def __init__(self, path: Path) -> None:
        _, top, _, bottom = ImageFont.truetype(path, 100).getbbox("8")
        font = ImageFont.truetype(path, 100 * DIGIT_PX / (bottom - top))
        self.inks = {}
        for character in DIGITS + LETTERS + ":.+-()":
            image = Image.new("L", (max(round(font.getlength(character)), 3), CANVAS_PX[1]))
            ImageDraw.Draw(image).text((0, BASELINE_PX), character, 255, font, "ls")
            self.inks[character] = np.asarray(image, np.float32) / 255
        self.digit_width_px = max(self.inks[digit].shape[1] for digit in DIGITS)

    def write(self, text: str, spacing_px: int, is_tabular: bool, colon_rise_px: int) -> list[np.ndarray]:
        inks = []
        for character in text:
            ink = np.roll(self.inks[character], -colon_rise_px * (character == ":"), axis=0)
            room = spacing_px + (self.digit_width_px - ink.shape[1]) * (is_tabular and character in DIGITS)
            inks.append(cv2.copyMakeBorder(ink, 0, 0, room // 2, room - room // 2, cv2.BORDER_CONSTANT))
        return inks


def draw_strip(fonts: Sequence[Font], random: np.random.Generator) -> tuple[np.ndarray, str]:
    """A strip, and the numbers in it, each led by ^."""
    font = fonts[int(random.integers(len(fonts)))]
    canvas, end_px, characters = _graphic(font, random)
    width, height = STRIP_SIZE_PX
    scale_v = random.uniform(*DIGIT_HEIGHTS_PX) / DIGIT_PX
    scale_u = min(scale_v * DIGIT_PX * random.uniform(0.52, 1.0), 12.5) / font.digit_width_px
    shift_u = width - random.uniform(3, 24) - scale_u * end_px
    shift_v = (height - scale_v * CANVAS_PX[1]) / 2 + random.uniform(-1, 1) * min(3, (height - scale_v * DIGIT_PX) / 2)
    slant = random.uniform(0, 0.22) * scale_v * (random.random() < 0.12)
    to_strip = np.array([[scale_u, -slant, shift_u + slant * CANVAS_PX[1] / 2], [0, scale_v, shift_v]])
    fineness = np.exp(random.uniform(*np.log([SMALLEST_DIGIT_PX, 28]))) / (scale_v * DIGIT_PX)
    size = round(width * fineness), round(height * fineness)
    to_broadcast = to_strip * np.divide(size, STRIP_SIZE_PX)[:, None]
    blur_u, blur_v = random.uniform(0.25, 0.5) / np.diag(to_broadcast)
    canvas = cv2.GaussianBlur(canvas, (0, 0), blur_u, sigmaY=blur_v)
    broadcast = cv2.warpAffine(canvas, to_broadcast, size, borderMode=cv2.BORDER_REPLICATE)
    broadcast = (broadcast + random.uniform(0, 5) * random.standard_normal(broadcast.shape)).clip(0, 255)
    _, packed = cv2.imencode(
        ".jpg", broadcast.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(50, 98))]
    )
    strip = cv2.resize(np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)), STRIP_SIZE_PX)
    return strip, _label([(each, u) for each, u in characters if 1 < scale_u * u + shift_u < width - 1])


def _graphic(font: Font, random: np.random.Generator) -> tuple[np.ndarray, int, list[tuple[str, float]]]:
    """Three panels on a scene; where the middle one's text ends; and each character with its middle's column."""
    coarse = random.normal(random.uniform(30, 200), random.uniform(0, 60), random.integers((2, 4), (20, 120)))
    canvas: np.ndarray = cv2.resize(coarse.astype(np.float32), CANVAS_PX)
    style = int(random.integers(0, 4)), random.random() < 0.75, int(random.integers(0, 5))
    texts = [_neighbour(random), _time(random) if random.random() < 0.9 else _neighbour(random), _neighbour(random)]
    words = [font.write(text, *style) for text in texts]
    widths, gaps = (
        [sum(ink.shape[1] for ink in word) for word in words],
        font.digit_width_px * random.uniform(0.6, 3, 2),
    )
    end_px = 2 * CANVAS_PX[0] // 3
    lefts = [end_px - widths[1] - round(gaps[0]) - widths[0], end_px - widths[1], end_px + round(gaps[1])]
    edges = [lefts[0] - 12, lefts[1] - round(gaps[0] * random.uniform(0.2, 0.8))]
    edges += [end_px + round(gaps[1] * random.uniform(0.2, 0.8)), lefts[2] + widths[2] + 12]
    top, bottom = BASELINE_PX - DIGIT_PX - random.integers(3, 20), BASELINE_PX + random.integers(3, 20)
    characters, (paper, ink_grey) = [], _paper_and_ink(random)
    for place, (text, word, left) in enumerate(zip(texts, words, lefts, strict=True)):
        if (place != 1 and random.random() < 0.25) or left < 12 or edges[place + 1] > CANVAS_PX[0]:
            continue
        if random.random() < 0.6:
            paper, ink_grey = _paper_and_ink(random)
        panel = canvas[top:bottom, edges[place] : edges[place + 1]]
        panel += random.uniform(0.75, 1.2, 2).clip(max=1).min() * (paper - panel)
        panel += np.linspace(-1, 1, len(panel), dtype=np.float32)[:, None] * random.normal(0, 10)
        if random.random() < 0.15:
            panel[:, :2] = ink_grey
        inked = canvas[:, left : left + widths[place]]
        inked += np.hstack(word) ** np.float32(np.exp(random.uniform(-0.7, 0.7))) * (ink_grey - inked)
        advances = np.array([ink.shape[1] for ink in word])
        characters += [*zip(text, left + advances.cumsum() - advances / 2, strict=True), (" ", left + widths[place])]
    return canvas, end_px, characters


def _paper_and_ink(random: np.random.Generator) -> tuple[float, float]:
    dark = random.uniform(0, 130)
    light = random.uniform(dark + 90, 255)
    return (dark, light) if random.random() < 0.5 else (light, dark)


def _time(random: np.random.Generator) -> str:
    minutes = random.integers(100) if random.random() < 0.9 else random.integers(100, 130)
    lead = "+" * (random.random() < 0.05)
    if random.random() < 0.08:
        return f"{lead}{minutes % 10}:{random.integers(60):02d}"
    return f"{lead}{minutes:02d}{random.choice(list(SEPARATORS))}{random.integers(60):02d}"


def _neighbour(random: np.random.Generator) -> str:
    """A team, a score, or a half."""
    name, (first, second) = "".join(random.choice(list(LETTERS), 3)), random.integers(10, size=2)
    return [name, name, f"{first}-{second}", f"{first}", f"{first}T", f"+{first}", "()"][random.integers(7)]


def _label(characters: list[tuple[str, float]]) -> str:
    label, previous = "", " "
    for character, _ in characters:
        character = character.replace(".", ":")
        if character in DIGITS + ":":
            label += "^" * (previous not in DIGITS + ":") + character
        previous = character
    return label
