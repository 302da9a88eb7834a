"""What people wear: each one resampled to an upright patch, in which the parts of a kit have fixed places."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from aspogamo.colour.grass import LIKELY_DISTANCE, SURE_DISTANCE, Grass
from aspogamo.colour.mixture import colour_codes
from aspogamo.rows import Rows
from aspogamo.video.picture import Picture

PARTS = ("shirt", "shorts", "socks")
# Half width, top and bottom of each part, in heights from the middle of a person's box.
PART_SHAPES = np.array([(0.11, -0.33, -0.06), (0.11, 0.02, 0.17), (0.17, 0.27, 0.42)])
HEAD_SHAPE = (0.07, -0.48, -0.37)
PATCH_WIDTH_PX, PATCH_HEIGHT_PX = 20, 36  # wide enough for a leaning shirt
BODY_HALF_WIDTH = 0.14  # in heights: what a person hides of those behind
GRASS_WEIGHT = 0.02  # above zero, so that a kit as green as the grass still has a colour

_ACROSS = (np.arange(PATCH_WIDTH_PX) + 0.5 - PATCH_WIDTH_PX / 2) / PATCH_HEIGHT_PX
_DOWN = (np.arange(PATCH_HEIGHT_PX) + 0.5) / PATCH_HEIGHT_PX - 0.5
_REGIONS = np.array(
    [
        np.outer((top < _DOWN) & (bottom > _DOWN), abs(_ACROSS) < half)
        for half, top, bottom in (HEAD_SHAPE, *PART_SHAPES)
    ]
)


@dataclass(frozen=True, eq=False)
class Outfits(Rows):
    patches: np.ndarray  # (n, PATCH_HEIGHT_PX, PATCH_WIDTH_PX, 3) BGR
    unlike_grass: np.ndarray  # by pixel, from GRASS_WEIGHT to 1
    visible: np.ndarray  # by pixel, False where someone nearer may stand in the way

    @classmethod
    def of(cls, picture: Picture, boxes: np.ndarray, grass: Grass, solid: np.ndarray) -> Self:
        """The outfits in one or more boxes. Only those marked `solid` hide the others."""
        centres, heights = boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 3:]
        sizes = heights * (PATCH_WIDTH_PX / PATCH_HEIGHT_PX, 1)
        patches = picture.bgr_patches(np.c_[centres - sizes / 2, sizes], (PATCH_WIDTH_PX, PATCH_HEIGHT_PX))
        distances = grass.colours.distance_table[colour_codes(patches.reshape(-1, 3))].reshape(patches.shape[:3])
        unlike_grass = np.clip((distances - SURE_DISTANCE) / LIKELY_DISTANCE, GRASS_WEIGHT, 1)
        return cls(patches, unlike_grass, ~_hidden(centres, heights, solid))

    @property
    def shirt_in_view(self) -> np.ndarray:
        """The share of each shirt that nobody hides."""
        return self.visible[:, _REGIONS[1]].mean(axis=1)

    def mean_colours(self) -> np.ndarray:
        """(n, 4, 3): the BGR colour of head, shirt, shorts and socks."""
        weights = (self.unlike_grass * np.maximum(self.visible, np.float32(GRASS_WEIGHT)))[..., None]
        weighted = np.concatenate([self.patches * weights, weights], axis=3).reshape(len(weights), -1, 4)
        sums = _REGIONS.reshape(len(_REGIONS), -1).astype(np.float32) @ weighted
        return sums[..., :3] / sums[..., 3:]

    def ground_brightness(self) -> np.ndarray:
        """How brightly lit the grass is beside each person's legs."""
        return np.median(self.patches[:, 2 * PATCH_HEIGHT_PX // 3 :, :, 1], axis=(1, 2)) + 1

    def pixels(self, part: int, count: int) -> np.ndarray:
        """BGR pixels drawn from one part of all the outfits, seldom where it looks like grass."""
        region = _REGIONS[part + 1]
        chances = (self.unlike_grass * (self.visible + GRASS_WEIGHT))[:, region].ravel().astype(float)
        drawn = np.random.default_rng(0).choice(len(chances), min(count, len(chances)), p=chances / chances.sum())
        return self.patches[:, region].reshape(-1, 3)[drawn]


def to_lab(bgr: np.ndarray) -> np.ndarray:
    """CIELAB, with L from 0 to 100, of BGR colours in the last axis."""
    return cv2.cvtColor((bgr / 255).astype(np.float32).reshape(1, -1, 3), cv2.COLOR_BGR2Lab).reshape(bgr.shape)


def _hidden(centres: np.ndarray, heights: np.ndarray, solid: np.ndarray) -> np.ndarray:
    """Each patch's pixels that lie within the body of someone whose feet are lower in the picture."""
    feet = centres[:, 1] + heights[:, 0] / 2
    in_front = (feet[None] > feet[:, None]) & solid
    across, down = centres[:, :1] + heights * _ACROSS, centres[:, 1:] + heights * _DOWN
    in_columns = np.abs(across[:, None] - centres[:, :1]) < BODY_HALF_WIDTH * heights
    in_rows = (np.abs(down[:, None] - centres[:, 1:]) < heights / 2) & in_front[..., None]
    return in_rows.transpose(0, 2, 1).astype(np.float32) @ in_columns.astype(np.float32) > 0
