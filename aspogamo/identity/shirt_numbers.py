"""What the readings of shirts say of each track's number."""

import numpy as np
import pandas as pd

from aspogamo.football.shirts import SHOWN, TAUGHT_SHARES, TENS, UNITS, Shown, unpacked
from aspogamo.tracking.table import READING_COLUMNS

MISREAD = 0.03  # the chance that a reading has nothing to do with this shirt, however sure it is
ALIKE_S = 1.0  # readings this close in time see the same folds from the same side
ALIKE_SHARE = 0.3  # of what one such reading says, the share that another only repeats
OVERLAPPED_WEIGHT = 0.5


def number_readings(tracks: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the rows with a reading, and (n, 100) log likelihood ratios of each number against no reading.

    The ratios are tempered, so that those of one person's rows can be summed.
    """
    if READING_COLUMNS[0] not in tracks:  # a run from before numbers were read
        return np.empty(0, int), np.empty((0, 100), np.float32)
    readings = tracks[READING_COLUMNS].to_numpy()
    rows = np.flatnonzero(readings.any(axis=1))
    ratios = (1 - MISREAD) * _posteriors(unpacked(readings[rows])) / TAUGHT_SHARES.astype(np.float32) + MISREAD
    log_ratios = np.log(ratios)
    strengths = np.clip(log_ratios.max(axis=1, initial=0) / 3, 0, 1)
    clock_s = tracks.time_s.to_numpy()[rows] + 1e6 * tracks.track.to_numpy()[rows]
    totals = np.r_[0, np.cumsum(strengths)]
    others = totals[np.searchsorted(clock_s, clock_s + ALIKE_S)] - totals[np.searchsorted(clock_s, clock_s - ALIKE_S)]
    weights = np.where(tracks.overlapped.to_numpy()[rows], OVERLAPPED_WEIGHT, 1) / (
        1 + ALIKE_SHARE * (others - strengths)
    )
    return rows, log_ratios * weights[:, None].astype(np.float32)


def _posteriors(chances: np.ndarray) -> np.ndarray:
    """(n, 100) chances of each number, among numbers as common as those that the reader was taught."""
    shown, tens, units = chances[:, SHOWN, None, None], chances[:, TENS, None], chances[:, None, UNITS]
    taught = TAUGHT_SHARES.reshape(10, 10).astype(np.float32)
    is_single = np.arange(10)[:, None] == 0
    taught_tens = np.where(is_single, 0, taught) / taught[1:].sum(axis=0)
    posteriors = (
        shown[:, Shown.NOTHING] * taught
        + shown[:, Shown.ONLY_DIGIT] * is_single * units
        + shown[:, Shown.BOTH_DIGITS] * tens * units
        + shown[:, Shown.TENS] * tens / 10
        + shown[:, Shown.UNITS] * taught_tens * units
    )
    return posteriors.reshape(-1, 100)
