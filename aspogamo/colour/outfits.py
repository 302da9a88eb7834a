"""What people wear: each one resampled to an upright patch, in which the parts of a kit have fixed places."""

from dataclasses import dataclass, replace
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
# Powers of the change in the grass's brightness, and in its tint, that a kit may share, being half in its own shade.
LIGHT_SHARES = ((0.4, 0.3), (0.8, 0.6))
CHEST_SHAPE = (0.07, -0.36, -0.02)  # the part of a shirt that is free of arms and grass
CHEST_GRASS_WEIGHT, GREEN_SHIRT_SHARE = 0.4, 0.6  # a chest with more than this share of grass colours is itself green
CHEST_PIXELS = 1000
SHIRT_SPREAD = 15.0  # CIELAB, of one colour on a shirt
DOUBLE_WEIGHT_CHROMA = 30.0  # a shirt in red and white is called red
BLACK_LEVEL = 8.0  # added to both sides of a ratio of colours, since dark ones are noisy

_ACROSS = (np.arange(PATCH_WIDTH_PX) + 0.5 - PATCH_WIDTH_PX / 2) / PATCH_HEIGHT_PX
_DOWN = (np.arange(PATCH_HEIGHT_PX) + 0.5) / PATCH_HEIGHT_PX - 0.5


def _region(half_width: float, top: float, bottom: float) -> np.ndarray:
    return np.outer((top < _DOWN) & (bottom > _DOWN), abs(_ACROSS) < half_width)


_REGIONS = np.array([_region(*shape) for shape in (HEAD_SHAPE, *PART_SHAPES)])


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
        return cls._of_patches(patches, grass, ~_hidden(centres, heights, solid))

    @classmethod
    def of_lying(cls, picture: Picture, boxes: np.ndarray, grass: Grass, turn_deg: float) -> Self:
        """Those in one or more boxes that are wider than tall, stood up by a turn."""
        places, turns_deg = np.c_[boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2]], np.full(len(boxes), turn_deg)
        patches = turned_patches(picture, places, turns_deg, (PATCH_WIDTH_PX, PATCH_HEIGHT_PX), PATCH_HEIGHT_PX)
        return cls._of_patches(patches, grass, np.ones(patches.shape[:3], bool))

    @classmethod
    def _of_patches(cls, patches: np.ndarray, grass: Grass, visible: np.ndarray) -> Self:
        distances = grass.colours.distance_table[colour_codes(patches.reshape(-1, 3))].reshape(patches.shape[:3])
        unlike_grass = np.clip((distances - SURE_DISTANCE) / LIKELY_DISTANCE, GRASS_WEIGHT, 1)
        return cls(patches, unlike_grass, visible)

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

    def shirt_bgr(self) -> np.ndarray:
        """The commonest colour of these shirts. Numbers and sponsors would drag a mean."""
        chest = _region(*CHEST_SHAPE)
        is_green = 1 - self.unlike_grass[:, chest].mean() > GREEN_SHIRT_SHARE
        colours = self._drawn(chest, np.maximum(self.unlike_grass, 1 if is_green else CHEST_GRASS_WEIGHT), CHEST_PIXELS)
        lab = to_lab(colours)
        weights = 1 + np.hypot(lab[:, 1], lab[:, 2]) / DOUBLE_WEIGHT_CHROMA
        halves = (lab**2).sum(axis=1) / 2
        near = weights * np.exp((lab @ lab.T - halves - halves[:, None]) / SHIRT_SPREAD**2)
        return np.average(colours, axis=0, weights=near[near.sum(axis=1).argmax()])

    def ground_colours(self) -> np.ndarray:
        """(n, 3): the grass beside each person's legs, which shows the light that they stand in."""
        return np.median(self.patches[:, 2 * PATCH_HEIGHT_PX // 3 :: 2, ::2], axis=(1, 2))

    def in_other_lights(self, ground_bgr: np.ndarray) -> list[Self]:
        """As they might look where the ground has another colour: in the shade, for those who stand in the sun."""
        ratios = ((ground_bgr + BLACK_LEVEL) / (self.ground_colours() + BLACK_LEVEL))[:, None, None].astype(np.float32)
        brightness = ratios[..., 1:2]
        gains = (brightness**share * (ratios / brightness) ** tint_share for share, tint_share in LIGHT_SHARES)
        return [replace(self, patches=np.minimum(self.patches * gain, 255).astype(np.uint8)) for gain in gains]

    def pixels(self, part: int, count: int) -> np.ndarray:
        """BGR pixels drawn from one part of all the outfits, seldom where it looks like grass."""
        return self._drawn(_REGIONS[part + 1], self.unlike_grass, count)

    def _drawn(self, region: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
        chances = (weights * (self.visible + GRASS_WEIGHT))[:, region].ravel().astype(float)
        drawn = np.random.default_rng(0).choice(len(chances), min(count, len(chances)), p=chances / chances.sum())
        return self.patches[:, region].reshape(-1, 3)[drawn]


def turned_patches(
    picture: Picture, places: np.ndarray, turns_deg: np.ndarray, size_px: tuple[int, int], height_px: float
) -> np.ndarray:
    """Views of people at (n, 3) places (centre u, v and height), each turned anticlockwise and `height_px` tall."""
    side_px = int(np.hypot(*size_px)) + 1
    sides = places[:, 2:] * side_px / height_px
    squares = picture.bgr_patches(np.c_[places[:, :2] - sides / 2, sides, sides], (side_px, side_px))
    shift = np.c_[np.zeros((2, 2)), (np.array(size_px) - side_px) / 2]
    turnings = (cv2.getRotationMatrix2D(((side_px - 1) / 2,) * 2, turn, 1) + shift for turn in turns_deg.tolist())
    return np.array([cv2.warpAffine(*each, size_px) for each in zip(squares, turnings, strict=True)])


def to_lab(bgr: np.ndarray) -> np.ndarray:
    """CIELAB, with L from 0 to 100, of BGR colours in the last axis."""
    return cv2.cvtColor((bgr / 255).astype(np.float32).reshape(1, -1, 3), cv2.COLOR_BGR2Lab).reshape(bgr.shape)


def shirt_of_look(look: np.ndarray) -> np.ndarray:
    """The BGR of the shirt in the CIELAB of `Outfits.mean_colours`, flattened."""
    return 255 * cv2.cvtColor(look.astype(np.float32).reshape(1, -1, 3), cv2.COLOR_Lab2BGR)[0, 1]


def _hidden(centres: np.ndarray, heights: np.ndarray, solid: np.ndarray) -> np.ndarray:
    """Each patch's pixels that lie within the body of someone whose feet are lower in the picture."""
    feet = centres[:, 1] + heights[:, 0] / 2
    in_front = (feet[None] > feet[:, None]) & solid
    across, down = centres[:, :1] + heights * _ACROSS, centres[:, 1:] + heights * _DOWN
    in_columns = np.abs(across[:, None] - centres[:, :1]) < BODY_HALF_WIDTH * heights
    in_rows = (np.abs(down[:, None] - centres[:, 1:]) < heights / 2) & in_front[..., None]
    return in_rows.transpose(0, 2, 1).astype(np.float32) @ in_columns.astype(np.float32) > 0
