"""Modes of the likelihood map, and what overlapping ones say about each other."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aspogamo.football.people import AWAY, HOME
from aspogamo.rows import Rows

LEAST_LOG_ODDS = -2.0  # a score of 0.12; weaker modes are of no use even to a tracker
SAME_PERSON_REACH = (0.1, 0.22)  # heights across and down within which two modes are one person
LYING_ASPECT = 1.3  # width over height
ECHO_REACH = (0.25, 0.45)  # heights across and down over which a person raises the map around them


@dataclass(frozen=True, eq=False)
class Modes(Rows):
    """Candidate people, in the picture's pixels."""

    boxes: np.ndarray  # (n, 4)
    log_odds: np.ndarray  # (n,)
    variances: np.ndarray  # (n, 2) of the map around each, across and down

    @property
    def scores(self) -> np.ndarray:
        return (1 + np.tanh(self.log_odds / 2)) / 2

    @property
    def order(self) -> np.ndarray:
        """The rows that are worth keeping, strongest first."""
        return np.argsort(-self.log_odds, kind="stable")[: (self.log_odds > LEAST_LOG_ODDS).sum()]

    @property
    def are_lying(self) -> np.ndarray:
        return self.boxes[:, 2] > LYING_ASPECT * self.boxes[:, 3]

    def with_lying(self, lying: Self) -> Self:
        """These and those, who take the place of any weaker mode on their bodies."""
        offsets = np.abs(self._centres[:, None] - lying._centres)
        is_part = (offsets < lying.boxes[:, 2:] / 2).all(axis=2) & (self.log_odds[:, None] < lying.log_odds)
        return self.joined([self[~is_part.any(axis=1)], lying])

    def weighed(self, log_likelihoods: np.ndarray) -> Self:
        return replace(self, log_odds=self.log_odds + log_likelihoods)

    def strongest(self) -> Self:
        """The modes in order; of two that overlap too much, only the stronger."""
        modes = self[self.order]
        same = np.triu(modes._squared_gaps(SAME_PERSON_REACH) < 1, 1)
        kept = np.ones(len(same), bool)
        for index in np.flatnonzero(same.any(axis=1)):
            if kept[index]:
                kept &= ~same[index]
        return modes[kept]

    def echoes(self, class_scores: np.ndarray) -> np.ndarray:
        """From 0 to 1, how well a stronger neighbour explains each mode: close by, and not in the other team's kit."""
        opposed = np.outer(class_scores[:, HOME], class_scores[:, AWAY])
        explains = np.exp(-0.5 * self._squared_gaps(ECHO_REACH)) * (1 - opposed - opposed.T) * self.scores[:, None]
        return np.where(self.log_odds[:, None] > self.log_odds, explains, 0).max(axis=0)

    @property
    def _centres(self) -> np.ndarray:
        return self.boxes[:, :2] + self.boxes[:, 2:] / 2

    def _squared_gaps(self, reach: tuple[float, float]) -> np.ndarray:
        """[i, j]: from centre i to centre j, in units of a reach in i's heights."""
        centres = self._centres
        return (((centres[:, None] - centres) / self.boxes[:, 3, None, None] / reach) ** 2).sum(axis=2)
