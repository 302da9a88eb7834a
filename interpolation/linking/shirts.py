"""Which number each spell's player wears, and so how well each tracklet's readings suit him."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import logsumexp, softmax

from interpolation.linking.evidence import NUMBERS, Evidence, Readings
from interpolation.linking.tracklets import Tracklets
from interpolation.match import NOBODY, OUTFIELD_PLAYERS
from interpolation.parts import WIDE_ROWS, in_parts, sums_by

MISREAD = 1 / 6  # of the numbers in a table of observations
ONE_DIGIT = 1 / 3  # of those, the share that are one digit of the right number
READING_S = 1.0  # one track's readings within this time count as one
BURST_S = 5.0  # a shirt that is read again this much later has turned, so the same misreading is unlikely
ALL_WRONG = 1e-4  # the chance that a tracklet's readings say nothing of its player
HIGH_NUMBER, HIGH_SHARE = 40, 0.2  # numbers from here on are this much as common
SURE = 0.9  # the chance from which a number is given
ELEVEN = OUTFIELD_PLAYERS + 1
NOT_IN_LINE_UP = 1e-3  # as common as one that is in it


def table_readings(numbers: np.ndarray, clock_s: np.ndarray, track: np.ndarray) -> Readings:
    """From a column that holds single readings, and NaN."""
    rows = np.flatnonzero((numbers >= 0) & (numbers < NUMBERS))
    chances = (1 - MISREAD) * np.eye(NUMBERS) + MISREAD * (1 - ONE_DIGIT) * _usual_shares()[:, None]
    for worn in range(NUMBERS):
        for digit in str(worn):
            chances[int(digit), worn] += MISREAD * ONE_DIGIT / len(str(worn))
    log_ratios = np.log(chances / (chances @ _usual_shares())[:, None])[numbers[rows].astype(int)]
    keys = np.c_[np.where(track[rows] == NOBODY, -1 - numbers[rows], track[rows]), clock_s[rows] // READING_S]
    _, groups, counts = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    return Readings(rows, log_ratios / counts[groups, None])


def _usual_shares() -> np.ndarray:
    shares = np.where((np.arange(NUMBERS) < HIGH_NUMBER) & (np.arange(NUMBERS) > 0), 1, HIGH_SHARE)
    return shares / shares.sum()


def number_shares(listed: Collection[int | None]) -> np.ndarray:
    """How common each number is in a team. If its line-up is short of eleven, the rest may wear any."""
    is_listed = np.array([number in listed for number in range(NUMBERS)])
    others = _usual_shares() * ~is_listed
    shares = (
        is_listed
        + NOT_IN_LINE_UP * is_listed.any()
        + max(ELEVEN - is_listed.sum(), 0) * others / max(others.sum(), NOT_IN_LINE_UP)
    )
    return shares / shares.sum()


class Shirts:
    """The readings of one team. Only the tracklets in `read` have any."""

    def __init__(self, evidence: Evidence, tracklets: Tracklets) -> None:
        self.log_prior = np.log(number_shares(evidence.squad_numbers))
        self.read, owners = np.unique(tracklets.of_row[evidence.readings.rows], return_inverse=True)
        self._ratios = self._bounded(sums_by(owners, len(self.read), evidence.readings.log_ratios))
        self.log_ratios = np.log(self._ratios)  # (read, NUMBERS), against a number that is not known
        rows, self._readings = evidence.readings
        self._burst_keys = np.c_[evidence.clock_s[rows] // BURST_S, tracklets.of_row[rows]].astype(np.int32)

    @cached_property
    def bursts(self) -> tuple[np.ndarray, np.ndarray]:
        """In order of time, each few seconds of a tracklet's readings: the tracklet, and their log ratios."""
        keys, of_row = np.unique(self._burst_keys, axis=0, return_inverse=True)
        ratios = self._bounded(sums_by(of_row, len(keys), self._readings))
        return keys[:, 1].astype(int), np.log(ratios, out=ratios).astype(np.float32)

    def _bounded(self, sums: np.ndarray) -> np.ndarray:
        """In place."""
        for part in in_parts(len(sums), WIDE_ROWS):
            sums[part] = np.exp(sums[part] - logsumexp(sums[part] + self.log_prior, axis=1, keepdims=True)) + ALL_WRONG
        return sums

    def fits(self, spells: np.ndarray, count: int, known: dict[int, int]) -> np.ndarray:
        """(read, count): log ratios for each spell. `spells` are the read tracklets'; none vouches for itself."""
        beliefs = self._beliefs(spells, count, known)
        fits = np.log(self._ratios @ softmax(beliefs, axis=1).T)
        for part in in_parts(len(spells), WIDE_ROWS):
            held = part.start + np.flatnonzero(spells[part] != NOBODY)
            without = softmax(beliefs[spells[held]] - self.log_ratios[held], axis=1)
            fits[held, spells[held]] = np.log((without * self._ratios[held]).sum(axis=1))
        return fits

    def chances(self, spells: np.ndarray, count: int, known: dict[int, int]) -> np.ndarray:
        """(count, NUMBERS)"""
        return softmax(self._beliefs(spells, count, known), axis=1)

    def _beliefs(self, spells: np.ndarray, count: int, known: dict[int, int]) -> np.ndarray:
        """Log odds of each spell's numbers."""
        totals = (spells == np.arange(count)[:, None]) @ self.log_ratios + self.log_prior
        for spell, number in known.items():
            totals[spell, number] = totals[spell].max() - 2 * np.log(ALL_WRONG)
        return _shared_out(totals)


def worn_chances(log_ratios: np.ndarray) -> np.ndarray:
    """Of each team-mate's number, from the summed log ratios of his readings."""
    return softmax(_shared_out(log_ratios + np.log(_usual_shares())), axis=1)


def sure_numbers(chances: np.ndarray) -> dict[int, int]:
    return {player: int(own.argmax()) for player, own in enumerate(chances) if own.max() >= SURE}


def _shared_out(log_odds: np.ndarray) -> np.ndarray:
    """No two team-mates share a number, so taking another's costs what he would lose by giving it up."""
    owners, worn = linear_sum_assignment(log_odds, maximize=True)
    unworn = np.logaddexp.reduce(np.delete(log_odds[owners], worn, axis=1), axis=1)
    losses = np.logaddexp(log_odds[owners, worn] - unworn, 0).clip(max=1e6)
    log_odds[:, worn] -= losses * (np.arange(len(log_odds))[:, None] != owners)
    return log_odds
