"""What may be the ball in one picture. Which candidate is the ball is decided later, along a path."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.detection.ball_spots import find_spots
from aspogamo.detection.people import People
from aspogamo.video.picture import Picture

MOST_CANDIDATES = 6


@dataclass(frozen=True, eq=False)
class BallCandidates:
    """One row a candidate, best first, in the picture's pixels."""

    centres: np.ndarray  # (n, 2)
    diameters: np.ndarray  # (n,) of a ball on the ground there
    scores: np.ndarray  # (n,) the probability, from this picture alone, that this is a ball

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 2)), np.empty(0), np.empty(0))

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def boxes(self) -> np.ndarray:
        """(n, 4) left, top, width, height."""
        return np.c_[self.centres - self.diameters[:, None] / 2, self.diameters, self.diameters]


def find_ball_candidates(
    picture: Picture, camera: Camera | None, people: People, grass_mask: np.ndarray, graphics_mask: np.ndarray | None
) -> BallCandidates:
    grey = picture.grey(960)
    scale = picture.size_px[0] / 960
    centres, contrasts = find_spots(grey, np.full(len(grey), 5.0))
    best = np.argsort(-contrasts)[:MOST_CANDIDATES]
    return BallCandidates(centres[best] * scale, np.full(len(best), 5 * scale), contrasts[best] / 255)
