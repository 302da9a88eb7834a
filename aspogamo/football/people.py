"""The people found in one picture."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from aspogamo.football.shirts import READING_SIZE
from aspogamo.rows import Rows

CLASSES = ("home", "away", "official", "goalkeeper")
HOME, AWAY, OFFICIAL, GOALKEEPER = range(len(CLASSES))
APPEARANCE_SIZE = 12  # CIELAB (L 0 to 100) of head, shirt, shorts and socks
PORTRAIT_SIZE = 70  # see `detection/portraits.py`


class Score:
    """The levels of a detection's score. Every detector keeps to them, and the stages use no others."""

    LOWEST = 0.02  # no detector is surer than this that nobody is there
    NEUTRAL = 0.35  # a track of weaker detections is a mark or a shadow, however long it lasts
    PLAUSIBLE = 0.4  # a weaker detection may be the ball
    LIKELY = 0.5  # a person with no track to back it; weaker ones hide nobody and no line
    SURE = 0.7  # fit to learn colours from
    CLEAR = 0.95  # whole and in the open, so that the box gives a true height
    HIGHEST = 0.98  # no detector is surer than this


@dataclass(frozen=True, eq=False)
class People(Rows):
    """One row a person, in the picture's pixels."""

    boxes: np.ndarray  # (n, 4) left, top, width, height; the bottom edge's middle is where the person stands
    covariances: np.ndarray  # (n, 2, 2) of that point
    scores: np.ndarray  # (n,) the probability that this is a person
    class_scores: np.ndarray  # (n, len(CLASSES)) probabilities; flat where no kits are known
    appearance: np.ndarray  # (n, APPEARANCE_SIZE)
    # Bytes that tell team-mates apart. Left out, they are zeros: nobody has looked closely.
    shirt_readings: np.ndarray = field(default_factory=lambda: np.empty(0))  # (n, READING_SIZE)
    portraits: np.ndarray = field(default_factory=lambda: np.empty(0))  # (n, PORTRAIT_SIZE)

    def __post_init__(self) -> None:
        for name, size in (("shirt_readings", READING_SIZE), ("portraits", PORTRAIT_SIZE)):
            if not getattr(self, name).size:
                object.__setattr__(self, name, np.zeros((len(self.boxes), size), np.uint8))

    @classmethod
    def nobody(cls) -> Self:
        return cls(*(np.empty((0, *shape)) for shape in [(4,), (2, 2), (), (len(CLASSES),), (APPEARANCE_SIZE,)]))

    @classmethod
    def expected_in(cls, boxes: np.ndarray) -> Self:
        """People who were not looked for, and of whom only the places are known."""
        scores, count = np.full(len(boxes), Score.LIKELY), len(boxes)
        class_scores = np.full((count, len(CLASSES)), 1 / len(CLASSES))
        return cls(boxes, np.zeros((count, 2, 2)), scores, class_scores, np.zeros((count, APPEARANCE_SIZE)))

    @property
    def feet_px(self) -> np.ndarray:
        return self.boxes[:, :2] + self.boxes[:, 2:] * (0.5, 1.0)
