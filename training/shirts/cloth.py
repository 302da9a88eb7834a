"""A shirt laid flat, from the middle of the chest round the back to the chest again.

The numbers here are the ranges of the random variation, in pixels of a person HEIGHT_PX tall.
"""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from training.shirts.lettering import GLYPH_PX, Lettering

HEIGHT_PX = 167
GIRTH_PX, LENGTH_PX = 104, 56
BACK_U = GIRTH_PX // 2
GREY_SHARES = np.array([0.114, 0.587, 0.299])


@dataclass(frozen=True)
class Cloth:
    bgr: np.ndarray
    digit_spans: list[tuple[float, float]]  # each digit's first and last column
    number_v: float
    digit_height_px: float


def printed_cloth(number: int, kit: np.ndarray, lettering: Lettering, random: Random) -> Cloth:
    ink = _ink(kit[0], random)
    bgr = _patterned(kit, ink, random)
    bgr = np.roll(_with_chest(bgr, ink, lettering, random), BACK_U, axis=1)
    height_px, top = random.randint(17, 24), random.randint(12, 18)
    mask, spans = _number_mask(number, lettering, random)
    width_px = max(round(mask.shape[1] * height_px / GLYPH_PX * random.uniform(0.82, 1.1)), 2)
    if random.random() < 0.88:  # stripes mostly leave a plain panel for the number, or the whole back
        half_px, bottom = random.randint(15, 26), top + height_px + random.choice([1, 3, LENGTH_PX])
        cv2.rectangle(bgr, (BACK_U - half_px, top - 9), (BACK_U + half_px, bottom), kit[0].tolist(), -1)
    mask = cv2.resize(mask, (width_px, height_px), interpolation=cv2.INTER_AREA)
    if random.random() < 0.2:
        outline = cv2.dilate(np.pad(mask, 1), np.ones((3, 3), np.uint8))
        _stamp(bgr, outline, BACK_U, top - 1, (ink + kit[0]) / 2 if random.random() < 0.5 else 255 - ink)
    left = _stamp(bgr, mask, BACK_U, top, ink)
    if random.random() < 0.85:
        size = (random.randint(10, 28), random.randint(3, 6))
        _print(bgr, random.choice(lettering.words), size, BACK_U, top - size[1] - random.randint(1, 4), ink)
    if random.random() < 0.45:
        size, below = (random.randint(12, 28), random.randint(4, 8)), top + height_px + random.randint(2, 5)
        _print(bgr, random.choice(lettering.words), size, BACK_U, below, ink)
    return Cloth(bgr, [(left + a * width_px, left + b * width_px) for a, b in spans], top + height_px / 2, height_px)


def _ink(shirt: np.ndarray, random: Random) -> np.ndarray:
    """White, black or any colour that stands out from the shirt."""
    while True:
        kind = random.random()
        if kind < 0.68:
            ink = np.full(3, random.uniform(200, 255) if kind < 0.38 else random.uniform(10, 70))
        else:
            ink = np.array([random.uniform(10, 255) for _ in range(3)])
        if abs((ink - shirt) @ GREY_SHARES) > 45:
            return ink


def _patterned(kit: np.ndarray, ink: np.ndarray, random: Random) -> np.ndarray:
    """Plain, striped or hooped."""
    bgr = np.empty((LENGTH_PX, GIRTH_PX, 3), np.uint8)
    cv2.rectangle(bgr, (0, 0), (GIRTH_PX, LENGTH_PX), kit[0].tolist(), -1)
    kind, band_px = random.random(), random.randint(3, 8)
    other = (ink if random.random() < 0.5 else kit[0] + (kit[3] - kit[0]) * random.uniform(0.2, 1)).tolist()
    for start in range(random.randrange(band_px), GIRTH_PX, 2 * band_px):
        if kind < 0.25:
            cv2.rectangle(bgr, (start, 0), (start + band_px - 1, LENGTH_PX), other, -1)
        elif kind < 0.33:
            cv2.rectangle(bgr, (0, start), (GIRTH_PX, start + band_px - 1), other, -1)
    if random.random() < 0.3:  # seams
        for u in (GIRTH_PX // 4, 3 * GIRTH_PX // 4):
            cv2.line(bgr, (u, random.randint(0, 20)), (u, LENGTH_PX), other, random.randint(1, 4))
    if random.random() < 0.25:  # a yoke
        cv2.rectangle(bgr, (0, 0), (GIRTH_PX, random.randint(1, 7)), other, -1)
    return bgr


def _with_chest(bgr: np.ndarray, ink: np.ndarray, lettering: Lettering, random: Random) -> np.ndarray:
    """A sponsor, a crest and a maker's mark, round the middle column; on some shirts, over bars or a sash."""
    if random.random() < 0.25:
        count, gap_px, bar_px = random.randint(1, 4), random.randint(7, 12), random.randint(2, 5)
        top, bottom, slant = random.randint(0, 14), random.randint(30, 70), random.choice([0, 0, 0, -14, 14])
        for u in range(BACK_U - gap_px * (count - 1) // 2, BACK_U + gap_px * count // 2, gap_px):
            cv2.line(bgr, (u - slant, top), (u + slant, bottom), ink.tolist(), bar_px)
    for side in (-9, 9):
        size = (random.randint(3, 7), random.randint(3, 8))
        _print(bgr, random.choice(lettering.emblems), size, BACK_U + side, random.randint(8, 12), ink)
    top = random.randint(17, 23)
    if random.random() < 0.25:
        size = (random.randint(8, 20), random.randint(8, 17))
        _print(bgr, random.choice(lettering.emblems), size, BACK_U, top, ink)
        if random.random() < 0.4:
            cv2.circle(
                bgr, (BACK_U, top + size[1] // 2), random.randint(6, 10), ink.tolist(), random.choice([-1, 1, 2])
            )
    else:
        for _ in range(random.randint(0, 2)):
            size = (random.randint(14, 30), random.randint(4, 10))
            _print(bgr, random.choice(lettering.words), size, BACK_U, top, ink)
            top += size[1] + 1
    return bgr


def _number_mask(number: int, lettering: Lettering, random: Random) -> tuple[np.ndarray, list[tuple[float, float]]]:
    """Also returns where each digit starts and ends, as shares of the width."""
    typeface = random.choice(lettering.typefaces)
    if number < 10:
        return typeface[number], [(0, 1)]
    tens, units = typeface[number // 10], typeface[number % 10]
    mask = np.hstack([tens, np.zeros((GLYPH_PX, random.randint(2, 9)), np.uint8), units])
    return mask, [(0, tens.shape[1] / mask.shape[1]), (1 - units.shape[1] / mask.shape[1], 1)]


def _print(bgr: np.ndarray, mask: np.ndarray, size: tuple[int, int], u: int, top: int, ink: np.ndarray) -> None:
    twice = cv2.resize(mask, (2 * size[0], 2 * size[1]))
    _stamp(bgr, cv2.resize(twice, size), u, top, ink)


def _stamp(bgr: np.ndarray, mask: np.ndarray, middle_u: int, top: int, ink: np.ndarray) -> int:
    """Returns the first column."""
    left = middle_u - mask.shape[1] // 2
    region = bgr[top : top + mask.shape[0], left : left + mask.shape[1]]
    region[:] = region + (ink / 255 - region / 255) * mask[..., None]
    return left
