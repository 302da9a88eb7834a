"""One decoded frame, converted only as far as the stages ask."""

from dataclasses import dataclass, field, replace
from typing import Self

import cv2
import numpy as np

from aspogamo.video.hdr import ToneMap

# Shrinking by less than this, bilinear weights give a thin line the brightness that area weights do, far sooner.
BILINEAR_SHRINK_LIMIT = 1.5


@dataclass(eq=False)
class Picture:
    """An upright frame with square pixels. Coordinates everywhere refer to `size_px`, whatever size is worked on.

    It holds either one BGR array, or the decoder's Y, U and V planes with the 3 x 4 matrix that takes them to BGR.
    Each plane spans the whole picture, at any resolution. The arrays it returns are shared: copy before drawing.
    """

    frame: int
    time_s: float
    size_px: tuple[int, int]  # width, height
    _planes: tuple[np.ndarray, ...]
    _to_bgr: np.ndarray | None = None
    _tone_map: ToneMap | None = None  # follows the matrix, in HDR
    _gains: np.ndarray | None = None  # BGR
    readable: bool = True  # False for the black stand-in of a frame that is too damaged to decode
    _resized: dict[tuple[int, int, int], np.ndarray] = field(default_factory=dict)  # by plane, width and height
    _bgr: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)
    _grey: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)

    @classmethod
    def from_bgr(cls, bgr: np.ndarray, frame: int = 0, time_s: float = 0.0) -> Self:
        return cls(frame, time_s, _size_of(bgr), (np.ascontiguousarray(bgr),))

    def bgr(self, width_px: int | None = None) -> np.ndarray:
        """The colour picture at a width (default: its own)."""
        size = self.size_at(width_px)
        if size not in self._bgr:
            planes = [self._plane(index, size) for index in range(len(self._planes))]
            self._bgr[size] = self._to_colour(planes[0] if self._to_bgr is None else cv2.merge(planes))
        return self._bgr[size]

    def grey(self, width_px: int | None = None) -> np.ndarray:
        """The brightness, from 0 to 255, at a width (default: its own)."""
        size = self.size_at(width_px)
        if size not in self._grey:
            self._grey[size] = self._brightness(self._plane(0, size))
        return self._grey[size]

    def size_at(self, width_px: int | None) -> tuple[int, int]:
        width, height = self.size_px
        return self.size_px if width_px is None else (width_px, max(1, round(height * width_px / width)))

    def bgr_patches(self, boxes: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
        """(n, height, width, 3) views of boxes (left, top, width, height; fractions allowed), resampled to one size."""
        width, height = size_px
        if not len(boxes):
            return np.empty((0, height, width, 3), np.uint8)
        return self._to_colour(self._strip(boxes, size_px)).reshape(-1, height, width, 3)

    def kept(self, width_px: int | None = None) -> Self:
        """A copy to hold on to: the same coordinates, no conversions, and no detail beyond a width (default: all).

        From 1080p it takes 3.1 MB, or 0.8 MB at a width of 960.
        """
        planes = self._planes
        if width_px is not None and width_px < planes[0].shape[1]:
            widths = [round(width_px * plane.shape[1] / planes[0].shape[1]) for plane in planes]
            planes = tuple(self._plane(index, self.size_at(width)).copy() for index, width in enumerate(widths))
        return replace(self, _planes=planes, _resized={}, _bgr={}, _grey={})

    def relit(self, gains_bgr: np.ndarray) -> Self:
        """The same picture, in light that is so many times as strong."""
        return replace(self, _gains=gains_bgr, _bgr={}, _grey={})

    def _to_colour(self, pixels: np.ndarray) -> np.ndarray:
        if self._to_bgr is not None and self._gains is not None and not self._tone_map:
            return cv2.transform(pixels, self._gains[:, None] * self._to_bgr)  # both in one pass
        bgr = pixels if self._to_bgr is None else cv2.transform(pixels, self._to_bgr)
        bgr = self._tone_map.bgr(bgr) if self._tone_map else bgr
        return bgr if self._gains is None else cv2.transform(bgr, np.diag(self._gains))

    def _brightness(self, plane: np.ndarray) -> np.ndarray:
        light = 1.0 if self._gains is None else float(self._gains[1])
        if self._to_bgr is None:
            grey = cv2.cvtColor(plane, cv2.COLOR_BGR2GRAY)
        else:
            gain, offset = self._to_bgr[0, 0], self._to_bgr[0] @ (0, 128, 128, 1)
            if not self._tone_map:  # both in one pass
                gain, offset, light = light * gain, light * offset, 1.0
            grey = cv2.addWeighted(plane, float(gain), plane, 0.0, float(offset))
        grey = self._tone_map.grey(grey) if self._tone_map else grey
        return grey if light == 1 else cv2.convertScaleAbs(grey, alpha=light)

    def _plane(self, index: int, size: tuple[int, int]) -> np.ndarray:
        """A plane at a size, averaged down from the smallest of its halvings that is large enough."""
        source = self._halved(index, size[0])
        if _size_of(source) == size:
            return source
        if (index, *size) not in self._resized:
            gentle = source.shape[1] <= BILINEAR_SHRINK_LIMIT * size[0]
            how = cv2.INTER_LINEAR if gentle else cv2.INTER_AREA
            self._resized[index, *size] = cv2.resize(source, size, interpolation=how)
        return self._resized[index, *size]

    def _halved(self, index: int, least_width_px: float) -> np.ndarray:
        plane = self._planes[index]
        while plane.shape[1] >= 2 * least_width_px and min(plane.shape[:2]) >= 2:
            half = (plane.shape[1] // 2, plane.shape[0] // 2)
            if (index, *half) not in self._resized:
                # At a factor of two, bilinear weights are area weights, and they stay quick on odd sizes.
                self._resized[index, *half] = cv2.resize(plane, half, interpolation=cv2.INTER_LINEAR)
            plane = self._resized[index, *half]
        return plane

    def _strip(self, boxes: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        """The patches, one below the other, each from the smallest halving that is large enough."""
        from aspogamo.video.patches import resample  # Numba takes a while to load, and most commands need no patches

        patches = np.empty((len(boxes), size[1], size[0], 3), np.uint8)
        shares = np.ascontiguousarray(boxes, float) / (*self.size_px, *self.size_px)
        for channel in range(3):
            index = 0 if self._to_bgr is None else channel
            width_px = self._planes[index].shape[1]
            halvings = np.log2(np.fmax(width_px * shares[:, 2] / size[0], 1)).astype(int)
            for count in set(halvings.tolist()):
                plane = self._halved(index, width_px >> count)
                plane = plane[..., channel] if self._to_bgr is None else plane
                resample(plane, shares, np.flatnonzero(halvings == count), patches, channel)
        return patches.reshape(-1, size[0], 3)


def _size_of(image: np.ndarray) -> tuple[int, int]:
    return image.shape[1], image.shape[0]
