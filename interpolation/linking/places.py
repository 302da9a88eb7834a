"""Where each slot's player is expected at each second, learned from the match itself.

    expected = play + shift + (1 + stretch) x place

The shift and the stretch are the team's at that moment, and follow those in view. A player's place is a regression on
where the play is and where it is going, so a full-back who overlaps and one who stays are told apart. Each second
unseen counts too, as a push out of the view: otherwise everyone would be placed where the camera likes to look.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import linear_sum_assignment

from interpolation.best.shape import FORMATION_M
from interpolation.linking.scene import Scene
from interpolation.linking.spells import Spells
from interpolation.linking.tracklets import Tracklets
from interpolation.linking.travel import TAIL_DEGREES, absences, fitted_variances_m2
from interpolation.match import NOBODY
from interpolation.parts import WIDE_ROWS, in_parts

PLACE_SIGMA_M = (4.0, 6.0)  # of a usual place about its match in the stock formation
HABIT_SIGMA_M = 1.5  # of each further term of the regression
PLAY_UNIT_M, PLAY_UNIT_M_S, TREND_S = (22.0, 12.0), 1.2, 4.0
MEMORY_S = 16.0  # this long in view tells as much of a place as one unrelated moment
USUAL_SPREAD_S = 100.0  # the average player's spread counts for this long in view
SPREAD_POWERS = (0.7, 1.2, 1.2)  # players differ less in their quick movements than in their slow ones
TEAM_SMOOTHING_S = 2.5
SHIFT_SIGMA_M, STRETCH_SIGMA = 4.0, 0.3


class Places:
    def __init__(self, scene: Scene, tracklets: Tracklets, slots: int) -> None:
        self._scene, self._tracklets = scene, tracklets
        self._terms = _play_terms(scene.play)
        self._term_products = self._terms[:, None] * self._terms[..., None]
        self._stock_m = FORMATION_M[:slots] - FORMATION_M[:slots].mean(axis=0)
        self._sample_starts = np.searchsorted(tracklets.sample_owners, np.arange(len(tracklets)))
        self._shift_m, self._stretch = np.zeros((2, len(scene.play), 1, 2))
        self.forget()

    def forget(self) -> None:
        """Back to average players in the stock formation."""
        self.variances_m2 = np.tile(fitted_variances_m2(), (len(self._stock_m), 1, 1))
        self._spreads_m2 = self.variances_m2.sum(axis=-1)
        self._places_m = np.tile(self._stock_m, (len(self._terms), 1, 1))
        self._settle()

    def fits(self) -> np.ndarray:
        """(tracklets, slots): the log likelihood of each path given its start, less that in its best slot."""
        tracklets = self._tracklets
        parts = in_parts(len(tracklets.sample_xy), WIDE_ROWS)
        along = np.vstack([self._log_density(tracklets.sample_xy[at], tracklets.sample_steps[at]) for at in parts])
        counts = np.diff(self._sample_starts, append=len(along))
        shares = (tracklets.times_s[:, 1] - tracklets.times_s[:, 0]) / (MEMORY_S * counts)
        start, end = (
            self._log_density(tracklets.states[:, end, :2], np.rint(tracklets.times_s[:, end]).astype(int))
            for end in (0, 1)
        )
        fits = np.add.reduceat(along, self._sample_starts) * shares[:, None] + (end - start) / 2
        return fits - fits.max(axis=1, keepdims=True)

    @property
    def unseen_chances(self) -> np.ndarray:
        """(steps, slots), for players about their expected positions."""
        return self._absences[..., 0]

    def seen(self, slots: np.ndarray) -> np.ndarray:
        """(steps, slots)"""
        return np.isfinite(self.strayed_m(slots)[..., 0])

    def learn(self, slots: np.ndarray, spells: Spells, random: np.random.Generator | None) -> None:
        """One step towards the best fit to these slots. With `random`, the places are drawn from their posterior."""
        holders = spells.at(np.arange(len(self.expected)))
        targets_m, weights, is_seen = self._targets(slots)
        weights *= holders != NOBODY
        self._learn_spreads(targets_m - self.expected, weights * is_seen)
        offsets_m = targets_m - self._scene.play[:, None]
        self._shift_m, self._stretch = _team_shape(
            offsets_m - self._places_m, self._places_m, weights, self._spreads_m2
        )
        turns = np.abs(np.diff(is_seen.astype(int), axis=0, prepend=0, append=0))
        weights = weights * (1 / MEMORY_S + is_seen * (turns[1:] + turns[:-1]) / 4)
        self._learn_places(offsets_m - self._shift_m, weights, holders, spells, random)
        self._settle()

    def strayed_m(self, slots: np.ndarray) -> np.ndarray:
        """(steps, slots, 2): positions less those expected; NaN where unseen."""
        tracklets, strayed_m = self._tracklets, np.full(self.expected.shape, np.nan)
        kept = slots[tracklets.sample_owners] != NOBODY
        at = tracklets.sample_steps[kept], slots[tracklets.sample_owners[kept]]
        strayed_m[at] = tracklets.sample_xy[kept] - self.expected[at]
        return strayed_m

    def _settle(self) -> None:
        scene = self._scene
        expected = scene.play[:, None] + self._shift_m + (1 + self._stretch) * self._places_m
        self.expected = np.clip(expected, *scene.bounds.T)
        self._absences = absences(self.expected, self._spreads_m2, scene.edges, scene.bounds)

    def _log_density(self, xy: np.ndarray, steps: np.ndarray) -> np.ndarray:
        squared = self._squared(xy[:, None] - self.expected[steps])
        return -(TAIL_DEGREES / 2 + 1) * np.log1p(squared / TAIL_DEGREES) - np.log(self._spreads_m2).sum(axis=1) / 2

    def _squared(self, strayed_m: np.ndarray) -> np.ndarray:
        return strayed_m[..., 0] ** 2 / self._spreads_m2[:, 0] + strayed_m[..., 1] ** 2 / self._spreads_m2[:, 1]

    def _learn_spreads(self, strayed_m: np.ndarray, weights: np.ndarray) -> None:
        """A centre-back keeps his place, and a winger roams."""
        usual_m2 = fitted_variances_m2().sum(axis=-1)
        sums_m2 = np.einsum("ts,tsa->sa", weights, strayed_m**2) + USUAL_SPREAD_S * usual_m2
        ratios = sums_m2 / (weights.sum(axis=0)[:, None] + USUAL_SPREAD_S) / usual_m2
        self.variances_m2 = fitted_variances_m2() * ratios[..., None] ** np.array(SPREAD_POWERS)
        self._spreads_m2 = self.variances_m2.sum(axis=-1)

    def _targets(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each step and slot, a position to fit and its weight; and whether it is a sighting."""
        strayed_m = self.strayed_m(slots)
        is_seen = np.isfinite(strayed_m[..., 0])
        pushes_m, narrowing = self._absences[..., 1:3], self._absences[..., 3]
        strayed_m = np.where(is_seen[..., None], strayed_m, pushes_m / (narrowing[..., None] + 1e-9))
        robust = (TAIL_DEGREES + 2) / (TAIL_DEGREES + self._squared(strayed_m))
        return self.expected + strayed_m, np.where(is_seen, robust, narrowing / 2), is_seen

    def _learn_places(
        self,
        offsets_m: np.ndarray,
        weights: np.ndarray,
        holders: np.ndarray,
        spells: Spells,
        random: np.random.Generator | None,
    ) -> None:
        means_m = self._places_m.mean(axis=0)
        costs = ((means_m[:, None] - self._stock_m) / PLACE_SIGMA_M) ** 2
        stock_m = self._stock_m[linear_sum_assignment(costs.sum(axis=-1))[1]]
        scales, count = 1 + self._stretch, self._terms.shape[1]
        is_held = holders[:, spells.slots] == np.arange(len(spells))
        weights = (weights[:, spells.slots] * is_held)[..., None] * scales / self._spreads_m2[spells.slots]
        prior = np.full((2, count), HABIT_SIGMA_M**-2)
        prior[:, 0] = np.power(PLACE_SIGMA_M, -2)
        precisions = np.tensordot(weights * scales, self._term_products, (0, 0)) + prior[:, None] * np.eye(count)
        pulls = np.tensordot(weights * offsets_m[:, spells.slots], self._terms, (0, 0))
        pulls[..., 0] += prior[:, 0] * stock_m[spells.slots]
        if random:
            pulls += (np.linalg.cholesky(precisions) @ random.normal(size=(*pulls.shape, 1)))[..., 0]
        places_m = np.tensordot(self._terms, np.linalg.solve(precisions, pulls[..., None])[..., 0], (1, 2))
        self._places_m = places_m[
            np.arange(len(holders))[:, None], np.where(holders == NOBODY, range(spells.size), holders)
        ]


def _play_terms(play: np.ndarray) -> np.ndarray:
    x, y = (play / PLAY_UNIT_M).T
    trend = np.tanh(gaussian_filter1d(play[:, 0], TREND_S, order=1) / PLAY_UNIT_M_S)
    return np.c_[np.ones(len(play)), x, y, x**2 - 1, x * y, trend]


def _team_shape(
    strayed_m: np.ndarray, places_m: np.ndarray, weights: np.ndarray, spreads_m2: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """At each step and along each axis, the ridge fit of strayed = shift + stretch x place."""

    precisions = weights[..., None] / spreads_m2

    terms = np.ones_like(places_m), places_m, places_m**2, strayed_m, strayed_m * places_m
    sums = np.array([np.einsum("tsa,tsa->ta", precisions, term) for term in terms])
    p, q, r, u, v = gaussian_filter1d(sums, TEAM_SMOOTHING_S, axis=1)
    p, r = p + SHIFT_SIGMA_M**-2, r + STRETCH_SIGMA**-2
    return ((r * u - q * v) / (p * r - q * q))[:, None], ((p * v - q * u) / (p * r - q * q))[:, None]
