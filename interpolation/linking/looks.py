"""How well each tracklet's look suits each spell's player, as his other tracklets show him."""

import numpy as np

from interpolation.linking.evidence import Looks
from interpolation.linking.tracklets import Tracklets
from interpolation.match import NOBODY
from interpolation.parts import PART_ROWS, in_parts, sums_by

CLEAR_S = 1.0  # a tracklet in clear sight for this long tells half of what a long one does
LEAST_VARIANCE = 0.01  # between people, along a direction that does not tell them apart
WEIGHT = 0.5  # the directions are far from independent
LIMIT = 4.0  # log ratio either way: light changes looks more than a Gaussian allows


class Likeness:
    def __init__(self, looks: Looks, tracklets: Tracklets) -> None:
        weights = tracklets.sum(looks.weights)[:, None] + 1e-9
        means = sums_by(tracklets.of_row, len(tracklets), looks.vectors, looks.weights) / weights
        self._precisions = weights / (weights + CLEAR_S)
        self._means = means - np.average(means, axis=0, weights=self._precisions[:, 0])
        spreads = np.average(self._means**2, axis=0, weights=self._precisions[:, 0])
        self._between = np.maximum(spreads - 1 / np.average(self._precisions, weights=self._precisions), LEAST_VARIANCE)

    def fits(self, spells: np.ndarray, count: int) -> np.ndarray:
        """(tracklets, count): log ratios against a stranger."""
        members = (spells == np.arange(count)[:, None]).astype(float)
        precisions = members @ self._precisions + 1 / self._between
        pulls = members @ (self._precisions * self._means)
        parts = in_parts(count, PART_ROWS // len(spells) + 1)
        fits = np.vstack([self._log_density(precisions[part, None], pulls[part, None]) for part in parts]).T
        held = np.flatnonzero(spells != NOBODY)
        without = precisions[spells] - self._precisions, pulls[spells] - self._precisions * self._means
        with np.errstate(invalid="ignore", divide="ignore"):  # those left out are not used
            fits[held, spells[held]] = self._log_density(*without)[held]
        fits -= self._log_density(1 / self._between, np.zeros(1))[:, None]
        return LIMIT * np.tanh(WEIGHT * fits / LIMIT)

    def _log_density(self, precisions: np.ndarray, pulls: np.ndarray) -> np.ndarray:
        variances = 1 / precisions + 1 / self._precisions
        return -((self._means - pulls / precisions) ** 2 / variances + np.log(variances)).sum(axis=-1) / 2
