"""The parts of a picture where people can be, rescaled so that they are as tall as the cues like them."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from aspogamo.detection.cues.network import SIZE_STEP_PX
from aspogamo.detection.cues.sizes import Sizes
from aspogamo.video.picture import Picture

WANTED_HEIGHT_PX = 37.0  # smaller is quicker, but merges the people in a crowd
MAX_HEIGHT_RATIO = 2.1  # between the nearest and the farthest person of one band
MAX_BANDS = 2
MAX_PERSPECTIVE = 5.0  # nearest over farthest height; more means that the field's hull has strayed into the stands
SHARED_WIDTHS_PX = (480, 640, 960, 1280)  # conversions that are cheap, or that other stages make anyway
MAX_ENLARGEMENT = 1.2  # of such a conversion, before a larger one is used
SEAM_PX = 3.0  # of a band; two bands may disagree by this much on where a centre is
OVERLAP = 0.65  # heights shown above and below the rows of a band's centres


@dataclass(frozen=True, eq=False)
class Band:
    """A full-width band of a picture. Picture pixel = band pixel / scale + (0, top_px)."""

    bgr: np.ndarray
    scale: np.ndarray  # across and down; they differ by rounding
    top_px: float
    centre_rows_px: tuple[float, float]  # of the picture

    @classmethod
    def of(cls, picture: Picture, scale: float, rows_px: np.ndarray, centre_rows_px: tuple[float, float]) -> Self:
        width_px = picture.size_px[0]
        large_enough = [width for width in SHARED_WIDTHS_PX if width * MAX_ENLARGEMENT >= scale * width_px]
        source = picture.bgr(min([*large_enough, width_px]))
        shrink = source.shape[1] / width_px
        top = int(np.clip(rows_px[0] * shrink, 0, len(source) - 1))
        band = source[top : max(int(np.ceil(rows_px[1] * shrink)), top + 1)]
        size = np.array(band.shape[1::-1])
        wanted = np.maximum(np.rint(size * scale / shrink / SIZE_STEP_PX), 1).astype(int) * SIZE_STEP_PX
        return cls(cv2.resize(band, wanted.tolist()), wanted / size * shrink, top / shrink, centre_rows_px)

    def answers_for(self, rows_px: np.ndarray) -> np.ndarray:
        """Whether people centred in these rows of the picture are this band's; at a seam they are both bands'."""
        slack_px = SEAM_PX / self.scale[1]
        return (self.centre_rows_px[0] - slack_px < rows_px) & (rows_px < self.centre_rows_px[1] + slack_px)

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return points / self.scale + (0, self.top_px)

    def from_picture(self, points: np.ndarray) -> np.ndarray:
        return (points - (0, self.top_px)) * self.scale

    def boxes_to_picture(self, boxes: np.ndarray) -> np.ndarray:
        return np.c_[self.to_picture(boxes[:, :2]), boxes[:, 2:] / self.scale]

    def resampled(self, mask: np.ndarray, picture_size_px: tuple[int, int]) -> np.ndarray:
        """A mask of the whole picture, at any size, in this band's pixels."""
        to_mask = np.array(mask.shape[::-1]) / picture_size_px
        transform = np.c_[np.diag(to_mask / self.scale), to_mask * (0, self.top_px) - 0.5]
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(mask, transform, self.bgr.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def plan_bands(picture: Picture, sizes: Sizes, feet_rows_px: np.ndarray, max_pixels: float) -> list[Band]:
    """Views of everyone whose feet lie between two rows: one, or a far and a near one under a strong perspective."""
    far_px, near_px = sizes.at_feet(feet_rows_px)
    far_px = max(far_px, near_px / MAX_PERSPECTIVE)
    count = int(np.clip(np.ceil(np.log(near_px / far_px) / np.log(MAX_HEIGHT_RATIO)), 1, MAX_BANDS))
    heights = np.geomspace(far_px, near_px, count + 1)
    feet = np.r_[feet_rows_px[0], np.interp(heights[1:-1], sizes.at_feet(feet_rows_px), feet_rows_px), feet_rows_px[1]]
    centres = feet - heights / 2
    rows = np.c_[(centres - OVERLAP * heights)[:-1], (centres + OVERLAP * heights)[1:]].clip(0, picture.size_px[1])
    scales = WANTED_HEIGHT_PX / np.sqrt(heights[:-1] * heights[1:])
    pixels = scales**2 @ (rows[:, 1] - rows[:, 0]) * picture.size_px[0]
    scales *= np.sqrt(max_pixels / max(pixels, max_pixels))
    limits = [-np.inf, *centres[1:-1], np.inf]
    return [Band.of(picture, scales[i], rows[i], (limits[i], limits[i + 1])) for i in range(count)]
