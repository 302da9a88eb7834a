"""The people found in one picture."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aspogamo.rows import Rows

CLASSES = ("home", "away", "official", "goalkeeper")
HOME, AWAY, OFFICIAL, GOALKEEPER = range(len(CLASSES))
APPEARANCE_SIZE = 12  # CIELAB (L 0 to 100) of head, shirt, shorts and socks


@dataclass(frozen=True, eq=False)
class People(Rows):
    """One row a person, in the picture's pixels."""

    boxes: np.ndarray  # (n, 4) left, top, width, height; the bottom edge's middle is where the person stands
    covariances: np.ndarray  # (n, 2, 2) of that point
    scores: np.ndarray  # (n,) the probability that this is a person
    class_scores: np.ndarray  # (n, len(CLASSES)) probabilities; flat where no kits are known
    appearance: np.ndarray  # (n, APPEARANCE_SIZE)

    @classmethod
    def nobody(cls) -> Self:
        return cls(*(np.empty((0, *shape)) for shape in [(4,), (2, 2), (), (len(CLASSES),), (APPEARANCE_SIZE,)]))

    @property
    def feet_px(self) -> np.ndarray:
        return self.boxes[:, :2] + self.boxes[:, 2:] * (0.5, 1.0)
