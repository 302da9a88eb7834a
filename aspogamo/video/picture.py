"""One decoded frame, converted only as far as the stages ask."""

from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np


@dataclass(eq=False)
class Picture:
    """An upright frame with square pixels. Coordinates everywhere refer to `size_px`, whatever size is worked on."""

    frame: int
    time_s: float
    _bgr: np.ndarray
    _resized: dict[int, np.ndarray] = field(default_factory=dict)

    @classmethod
    def from_bgr(cls, bgr: np.ndarray, frame: int = 0, time_s: float = 0.0) -> Self:
        return cls(frame, time_s, bgr)

    @property
    def size_px(self) -> tuple[int, int]:
        return self._bgr.shape[1], self._bgr.shape[0]

    def bgr(self, width_px: int | None = None) -> np.ndarray:
        """The colour picture at a width (default: its own). The array is shared: copy it before drawing."""
        width, height = self.size_px
        if width_px is None or width_px == width:
            return self._bgr
        if width_px not in self._resized:
            size = (width_px, round(height * width_px / width))
            how = cv2.INTER_AREA if width_px < width else cv2.INTER_LINEAR
            self._resized[width_px] = cv2.resize(self._bgr, size, interpolation=how)
        return self._resized[width_px]

    def grey(self, width_px: int | None = None) -> np.ndarray:
        """The brightness at a width (default: its own)."""
        return cv2.cvtColor(self.bgr(width_px), cv2.COLOR_BGR2GRAY)
