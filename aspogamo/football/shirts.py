"""What one look at a shirt says of its number."""

from enum import IntEnum

import numpy as np


class Shown(IntEnum):
    """How much of a number is in sight."""

    NOTHING = 0
    ONLY_DIGIT = 1  # all of a number below ten
    BOTH_DIGITS = 2
    TENS = 3  # the other digit is round the side, or behind something
    UNITS = 4


# A reading is three distributions side by side: what is shown, the tens digit and the units digit.
SHOWN, TENS, UNITS = slice(0, 5), slice(5, 15), slice(15, 25)
READING_SIZE = UNITS.stop
STEPS_PER_NAT = 16  # each chance is stored in a byte, as its negative logarithm; all zeros is no reading

# How often the reader met each number while it learned. A reading's chances include this.
TAUGHT_SHARES = np.repeat([0.26, 0.19, 0.17, 0.1, 0.06, 0.04, 0.04, 0.05, 0.04, 0.05], 10) / 10


def packed(log_chances: np.ndarray) -> np.ndarray:
    return np.minimum(np.rint(-log_chances * STEPS_PER_NAT), 255).astype(np.uint8)


def unpacked(readings: np.ndarray) -> np.ndarray:
    """The chances, which sum to 1 in each of a reading's three parts."""
    chances = np.exp(readings / np.float32(-STEPS_PER_NAT))
    return np.hstack([chances[:, part] / chances[:, part].sum(axis=1, keepdims=True) for part in (SHOWN, TENS, UNITS)])
