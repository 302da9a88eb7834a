"""What the readings of shirts say of each track's number.

A reading x is of the person's number n, or with chance e it is a misreading: of stripes, a sponsor or a team-mate.
Misreadings follow the spread j of all that was read on that kit, so a number that is read on everybody says little:

    p(x | n) = (1 - e) r(n) + e sum_m j(m) r(m),    where r(n) is the reader's chance of n over the share it was taught.
"""

import numpy as np
import pandas as pd

from aspogamo.football.shirts import SHOWN, TAUGHT_SHARES, TENS, UNITS, Shown, unpacked
from aspogamo.identity.tracklets import track_parts
from aspogamo.scratch import ScratchArray, Table
from aspogamo.tracking.table import KIT_COLUMNS, READING_COLUMNS
from interpolation.parts import WIDE_ROWS, in_parts, sums_by

MISREAD = 0.15
PRIOR_READINGS = 30.0  # a kit's spread of misreadings starts from so many of the taught numbers
LEAST_SURENESS = 0.25  # vaguer readings share their errors, and add up to false certainty
FALSE_DIGIT = 0.05  # how often the shadow of an arm beside a lone digit is taken for another
CLEAR = 0.6  # a number this likely in one picture is right nine times in ten
# Readings of one track repeat each other: within a second they see the same folds, and later still the same print.
REPEATS = ((1.0, 0.1), (30.0, 0.06))  # seconds apart, and the share of a reading that each such other one repeats
TRACK_GAP_S = 1e6  # puts all tracks on one clock, far apart

_TAUGHT = TAUGHT_SHARES.astype(np.float32)


def number_readings(tracks: Table) -> tuple[np.ndarray, ScratchArray]:
    """The positions of the rows with a reading, and (n, 100) log likelihood ratios of each number against no reading.

    The ratios are tempered, so that those of one person's rows can be summed.
    """
    chances, found = ScratchArray(np.empty((0, len(_TAUGHT)), np.float32)), []
    for part in track_parts(tracks):
        rows, own_chances, sureness = _legible(tracks[part])
        read = tracks[part][["track", "time_s", *KIT_COLUMNS]].iloc[rows]
        found.append((part.start + rows, _weights(read, sureness), read[KIT_COLUMNS].to_numpy().argmax(axis=1)))
        chances.append(own_chances)
    rows, weights, kits = map(np.concatenate, zip(*found, strict=True))
    spreads = sums_by(kits, len(KIT_COLUMNS), chances, weights) + PRIOR_READINGS * _TAUGHT
    spreads = (spreads / spreads.sum(axis=1, keepdims=True)).astype(np.float32)

    def log_ratios(part: slice) -> np.ndarray:
        ratios = chances[part] / _TAUGHT
        misreadings = MISREAD * (ratios * spreads[kits[part]]).sum(axis=1, keepdims=True)
        return weights[part, None] * np.log(((1 - MISREAD) * ratios + misreadings) / (1 - MISREAD + misreadings))

    return rows, ScratchArray.joined(map(log_ratios, in_parts(len(rows), WIDE_ROWS)))


def clear_numbers(tracks: Table) -> np.ndarray:
    """For each row, the whole number that its picture alone shows, or NaN."""
    numbers = np.full(len(tracks), np.nan, np.float32)
    for part in in_parts(len(tracks)):
        rows, chances, _ = _legible(tracks[part])
        numbers[part.start + rows] = np.where(chances.max(axis=1) >= CLEAR, chances.argmax(axis=1), np.nan)
    return numbers


def _legible(tracks: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows with a reading that is worth weighing, their chances of each number, and how sure they are."""
    are_read = READING_COLUMNS[0] in tracks  # older runs have none
    readings = tracks[READING_COLUMNS].to_numpy() if are_read else np.empty((0, len(READING_COLUMNS)), np.uint8)
    rows = np.flatnonzero(readings.any(axis=1))
    chances = unpacked(readings[rows])
    sureness = _sureness(chances)
    is_legible = sureness >= LEAST_SURENESS
    return rows[is_legible], _number_chances(chances[is_legible]), sureness[is_legible]


def _sureness(chances: np.ndarray) -> np.ndarray:
    """The chance of each reading's likeliest account: what is shown, and its digits."""
    shown, tens, units = chances[:, SHOWN].T, chances[:, TENS].max(axis=1), chances[:, UNITS].max(axis=1)
    digits = {Shown.ONLY_DIGIT: units, Shown.BOTH_DIGITS: tens * units, Shown.TENS: tens, Shown.UNITS: units}
    return np.max([shown[kind] * chance for kind, chance in digits.items()], axis=0)


def _weights(read: pd.DataFrame, sureness: np.ndarray) -> np.ndarray:
    """The share of each reading that counts."""
    clock_s = read.time_s.to_numpy() + TRACK_GAP_S * read.track.to_numpy()
    totals, repeats = np.r_[0, np.cumsum(sureness, dtype=float)], np.ones(len(read))
    for span_s, share in REPEATS:
        first, last = np.searchsorted(clock_s, [clock_s - span_s, clock_s + span_s])
        repeats += share * (totals[last] - totals[first] - sureness)
    return (sureness / repeats).astype(np.float32)


def _number_chances(chances: np.ndarray) -> np.ndarray:
    """(n, 100) chances of each number, among numbers as common as those that the reader was taught."""
    shown, tens, units = chances[:, SHOWN, None, None], chances[:, TENS, None], chances[:, None, UNITS]
    taught = _TAUGHT.reshape(10, 10)
    # The greater of the two, and not their sum: half of a number, on either side, says no more for 66 than for 16.
    halves = np.maximum(shown[:, Shown.TENS] * tens, shown[:, Shown.UNITS] * units) * (taught / taught[1:].sum(axis=0))
    numbers = halves + shown[:, Shown.BOTH_DIGITS] * tens * units
    numbers[:, 0] = 0
    lone = FALSE_DIGIT * (numbers.sum(axis=1) + numbers.sum(axis=2))
    numbers[:, 0] = lone + (shown[:, Shown.ONLY_DIGIT] * units)[:, 0]
    numbers = (numbers + shown[:, Shown.NOTHING] * taught).reshape(-1, 100)
    return numbers / numbers.sum(axis=1, keepdims=True)
