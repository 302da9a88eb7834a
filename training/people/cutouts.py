"""People cut out of labelled pictures, and dressed in other kits."""

from collections.abc import Iterator

import cv2
import numpy as np

CUTOUT_HEIGHT_PX = 56  # the tallest that a person is pasted
MIN_SOURCE_HEIGHT_PX = 46  # smaller people are too blurred to cut cleanly
MARGIN_PX = 5
MAX_BORDER_CLUTTER = 0.03  # share of the margin that may differ from the grass
CLEAR_AND_SOLID_DISTANCES = (4.0, 15.0)  # from the grass, in CIELAB, between which a pixel turns opaque
BLEED = 0.25  # share of a bright kit's contrast that compression smears onto the grass beside it
FILL_RANGE = (0.25, 0.65)  # share of its box that a well-cut person covers
KIT_BANDS = ((0.15, 0.49), (0.49, 0.68), (0.76, 0.93))  # shirt, shorts, socks, in heights below the crown


def cut_out_people(bgr: np.ndarray, boxes: np.ndarray) -> Iterator[np.ndarray]:
    """Each person who stands alone on plain grass, as float BGRA the size of the box, with alpha from 0 to 1."""
    inner = np.s_[MARGIN_PX:-MARGIN_PX, MARGIN_PX:-MARGIN_PX]
    for left, top, width, height in np.rint(boxes).astype(int):
        if height < MIN_SOURCE_HEIGHT_PX or min(left, top) < MARGIN_PX:
            continue
        patch = bgr[top - MARGIN_PX : top + height + MARGIN_PX, left - MARGIN_PX : left + width + MARGIN_PX]
        lab = cv2.cvtColor(patch.astype(np.float32) / 255, cv2.COLOR_BGR2Lab)
        border = np.ones(patch.shape[:2], bool)
        border[inner] = False
        distance = np.linalg.norm(lab - np.median(lab[border], axis=0), axis=2)
        nearby = cv2.dilate(distance, np.ones((5, 5), np.uint8))
        alpha = np.interp(distance - BLEED * nearby, CLEAR_AND_SOLID_DISTANCES, (0, 1)).astype(np.float32)
        if (alpha[border] > 0.5).mean() < MAX_BORDER_CLUTTER and FILL_RANGE[0] < alpha[inner].mean() < FILL_RANGE[1]:
            size = (round(width * CUTOUT_HEIGHT_PX / height), CUTOUT_HEIGHT_PX)
            yield cv2.resize(np.dstack([patch, alpha])[inner], size, interpolation=cv2.INTER_AREA)


def kit_colour(random: np.random.Generator) -> np.ndarray:
    """White, near black, green or any colour, about as often as teams wear them."""
    kind = random.random()
    if kind < 0.27:
        return random.uniform(185, 250) + random.uniform(-12, 12, 3)
    if kind < 0.5:
        return random.uniform(15, 50) + random.uniform(0, 1, 3) * (45, 15, 20)
    if kind < 0.63:
        return random.uniform(0.5, 1.2) * random.uniform((30, 130, 20), (110, 190, 110))
    return 15 + 235 * random.beta(0.7, 0.7, 3)


def random_kit(random: np.random.Generator) -> np.ndarray:
    """(4, 3) colours: shirt, shorts, socks and the shirt's stripes."""
    shirt = kit_colour(random)
    return np.array([shirt, *(shirt if random.random() < same else kit_colour(random) for same in (0.5, 0.6, 0.7))])


def dressed(cutout: np.ndarray, kit: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The person in another kit, keeping the folds and shading of their own."""
    person = cutout.copy()
    for part, (top, bottom) in enumerate(KIT_BANDS):
        band = person[round(top * len(person)) : round(bottom * len(person))]
        brightness = band[..., :3].sum(axis=2) + 200
        shading = brightness * (band[..., 3].sum() + 1e-3) / ((brightness * band[..., 3]).sum() + 1)
        cloth = np.full(band[..., :3].shape, kit[part], np.float32)
        if part == 0:
            stripes = cloth if random.random() < 0.25 else cloth.swapaxes(0, 1)
            stripes[np.arange(len(stripes)) // random.integers(2, 5) % 2 == 0] = kit[3]
        # Arms, at the sides, and blended edges keep some of their own colour.
        body = cv2.blur(band[..., 3], (5, 1), borderType=cv2.BORDER_CONSTANT)[..., None] * 1.5
        band[..., :3] += np.minimum(body, 0.95) * (cloth * np.clip(shading, 0.6, 1.25)[..., None] - band[..., :3])
    return person
