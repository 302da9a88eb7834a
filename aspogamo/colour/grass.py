"""The field: its colours, learned unaided or from painted pixels, its mask and its hull (ASPOGAMO, section 4.2)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Self

import cv2
import numpy as np

from aspogamo.colour.mixture import COLOUR_COUNT, MAX_FIT_PIXELS, ColourClass, code_colours, colour_codes
from aspogamo.compiling import compiled

COMPONENTS = 6  # mown stripes, in sun, in shade and between them
BRIGHTNESS_SPREAD = 0.04  # worn patches and the lens's darker corners
SURE_DISTANCE = 2.5  # Mahalanobis; nearer than this is grass by itself
LIKELY_DISTANCE = 4.0  # nearer than this is grass where it touches sure grass
SURE, LIKELY = 255, 1
REFINE_RATE = 0.3  # share of a change of light that one picture is trusted for

SAMPLE_WIDTH_PX = 320  # noise is averaged away at this size, and crowds still look rough
MAX_ROUGHNESS = 0.16  # range of brightness over 3 x 3 pixels, as a share of the brightness
HUE_RANGE_DEG = (42, 165)  # from straw in the sun to the blue-green of shade
MIN_SATURATION = 0.1  # lower only in the thickest smoke
MIN_BRIGHTNESS = 25
MIN_PATCH_SHARE = 0.01  # of a picture: smaller smooth green patches are boards, seats or shirts
MIN_GREENNESS_SHARE = 0.35  # of the largest patch's green less blue: greyer patches are empty stands
MIN_FIELD_SHARE = 0.12  # a picture with less grass is no view of a pitch
RARE_COLOUR_POWER = 0.6  # under 1, so that a small sunlit corner earns a component

HULL_WIDTH_PX = 240
MIN_PIECE_SHARE = 0.08  # of the largest piece of field: smaller ones are green things in the stands


@dataclass(frozen=True, eq=False)
class Grass:
    colours: ColourClass

    @classmethod
    def from_pixels(cls, pixels: np.ndarray) -> Self:
        """Learn from (n, 3) BGR pixels of grass, such as those that a user painted."""
        counts = np.bincount(colour_codes(np.asarray(pixels, np.uint8)), minlength=COLOUR_COUNT) ** RARE_COLOUR_POWER
        codes = np.random.default_rng(0).choice(COLOUR_COUNT, MAX_FIT_PIXELS, p=counts / counts.sum())
        return cls(ColourClass.learn(code_colours()[codes], COMPONENTS, BRIGHTNESS_SPREAD))

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(ColourClass.from_dict(stored))

    def to_dict(self) -> dict[str, Any]:
        return self.colours.to_dict()

    def mask(self, bgr: np.ndarray) -> np.ndarray:
        """255 on grass, by a hysteresis threshold on the Mahalanobis distance. Lines and people are 0."""
        return _hysteresis(colour_codes(bgr), self._level_table)

    def refined(self, bgr: np.ndarray) -> Self:
        """The same grass, moved towards its look in this picture. Unchanged if the picture shows little of it."""
        step = max(1, bgr.shape[1] // 64)
        pixels = bgr[::step, ::step].reshape(-1, 3)
        on_grass = self._level_table[colour_codes(pixels)] > 0
        return type(self)(self.colours.refined(pixels, REFINE_RATE)) if on_grass.mean() > MIN_FIELD_SHARE else self

    @cached_property
    def _level_table(self) -> np.ndarray:
        """By colour code: SURE, LIKELY or 0."""
        distances = self.colours.distance_table
        return np.select([distances < SURE_DISTANCE, distances < LIKELY_DISTANCE], [SURE, LIKELY]).astype(np.uint8)


def learn_grass(pictures: Iterable[np.ndarray]) -> Grass | None:
    """The colours of the large, smooth, greenish areas of BGR pictures; None if no picture is largely such."""
    samples = [pixels for pixels in map(smooth_green_pixels, pictures) if len(pixels)]
    return Grass.from_pixels(np.concatenate(samples)) if samples else None


def field_hull(mask: np.ndarray) -> np.ndarray:
    """255 inside the convex hull of the field: the grass with its lines and whoever stands on it."""
    height, width = mask.shape
    small = _shrunk(mask, HULL_WIDTH_PX)
    solid = cv2.morphologyEx((small > 160).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    joined = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = np.zeros_like(mask)
    if outlines:
        areas = np.array([cv2.contourArea(outline) for outline in outlines])
        pieces = list(compress(outlines, areas >= MIN_PIECE_SHARE * areas.max()))
        scale = np.array([width - 1, height - 1]) / np.maximum(np.array(small.shape[::-1]) - 1, 1)
        cv2.fillConvexPoly(hull, np.rint(cv2.convexHull(np.concatenate(pieces)) * scale).astype(np.int32), 255)
    return hull


@compiled()
def _hysteresis(codes: np.ndarray, level_table: np.ndarray) -> np.ndarray:
    """Sure grass spreads through likely grass, in one sweep down the picture and one back up."""
    height, width = codes.shape
    mask = np.zeros((height + 2, width + 2), np.uint8)
    for v in range(height):
        for u in range(width):
            level = level_table[codes[v, u]]
            if level == LIKELY and (mask[v, u + 1] == SURE or mask[v + 1, u] == SURE):
                level = SURE
            mask[v + 1, u + 1] = level
    for v in range(height, 0, -1):
        for u in range(width, 0, -1):
            if mask[v, u] == LIKELY:
                mask[v, u] = max(mask[v + 1, u], mask[v, u + 1])
    return mask[1:-1, 1:-1].copy()


def _shrunk(image: np.ndarray, width_px: int) -> np.ndarray:
    height_px = max(1, round(image.shape[0] * width_px / image.shape[1]))
    return cv2.resize(image, (width_px, height_px), interpolation=cv2.INTER_AREA)


def smooth_green_pixels(bgr: np.ndarray) -> np.ndarray:
    small = _shrunk(bgr, SAMPLE_WIDTH_PX)
    hue, saturation, brightness = cv2.split(cv2.cvtColor(small, cv2.COLOR_BGR2HSV))
    green = (hue >= HUE_RANGE_DEG[0] / 2) & (hue <= HUE_RANGE_DEG[1] / 2)
    green &= (saturation > 255 * MIN_SATURATION) & (brightness > MIN_BRIGHTNESS)
    square = np.ones((3, 3), np.uint8)
    smooth = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, square) < MAX_ROUGHNESS * brightness
    candidates = cv2.morphologyEx((green & smooth).astype(np.uint8), cv2.MORPH_OPEN, square)
    _, patches = cv2.connectedComponents(candidates, connectivity=4)
    areas = np.bincount(patches.ravel(), candidates.ravel())
    greenness = np.bincount(patches.ravel(), (small[..., 1] - small[..., 0].astype(float)).ravel()) / (areas + 1)
    kept = (areas > MIN_PATCH_SHARE * candidates.size) & (greenness > MIN_GREENNESS_SHARE * greenness[areas.argmax()])
    field = kept[patches]
    return small[field & (field.mean() > MIN_FIELD_SHARE)]
