"""How tall people look in each row of a picture."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aspogamo.camera.model import Camera

USUAL_SLOPE = 0.09  # a person's height over the camera's: 1.8 m seen from 20 m up
SLOPE_RANGE = (0.02, 0.25)  # cameras from 7 m up to the roof
USUAL_SLOPE_WEIGHT = 2.0  # in people who stand three heights above or below the others
FIT_SPREAD = 0.15  # of log heights about the line; stooping players and false finds lie beyond
MIN_HEIGHT_PX = 6.0  # towards the horizon the line would reach zero


@dataclass(frozen=True)
class Sizes:
    """height = slope * (row of the feet) + intercept, which is exact for a level pinhole over flat ground."""

    slope: float
    intercept_px: float

    @classmethod
    def from_camera(cls, camera: Camera, top_px: float, bottom_px: float) -> Self | None:
        """The line through a range of rows; None if they show no ground."""
        rows = np.linspace(top_px, bottom_px, 5)
        heights = camera.person_height_px(np.c_[np.full(len(rows), camera.centre_px[0]), rows])
        seen = heights > 0
        return cls(*np.polyfit(rows[seen], heights[seen], 1).tolist()) if seen.sum() > 1 else None

    @classmethod
    def from_boxes(cls, boxes: np.ndarray) -> Self:
        """A reweighted least-squares fit to one or more people's boxes, drawn towards the usual slope."""
        feet, heights = boxes[:, 1] + boxes[:, 3], boxes[:, 3]
        sizes = cls(USUAL_SLOPE, float(np.median(heights - USUAL_SLOPE * feet)))
        prior = USUAL_SLOPE_WEIGHT * (3 * np.median(heights)) ** 2
        for _ in range(3):
            weights = 1 / (1 + (np.log(heights / sizes.at_feet(feet)) / FIT_SPREAD) ** 2)
            row, height = np.average(feet, weights=weights), np.average(heights, weights=weights)
            slope = (weights @ ((feet - row) * (heights - height)) + prior * USUAL_SLOPE) / (
                weights @ (feet - row) ** 2 + prior
            )
            slope = float(np.clip(slope, *SLOPE_RANGE))
            sizes = cls(slope, float(height - slope * row))
        return sizes

    def at_feet(self, rows_px: np.ndarray) -> np.ndarray:
        return np.maximum(self.slope * rows_px + self.intercept_px, MIN_HEIGHT_PX)

    def at_centre(self, rows_px: np.ndarray) -> np.ndarray:
        """The height of a person whose middle is in each row."""
        return self.at_feet(rows_px) / (1 - self.slope / 2)
