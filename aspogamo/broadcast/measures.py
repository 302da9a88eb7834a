"""The few numbers that the search for edits needs of every analysed frame, so that it need not hold the pictures."""

from itertools import pairwise

import cv2
import numpy as np

from aspogamo.broadcast.graphics import middle_of
from aspogamo.broadcast.shots import band_of, green_share, grey_of
from aspogamo.broadcast.wipes import REACH_S, novelties

ENERGY_BLOCKS = (3, 2)  # a dissolve's dip must show in most of them: a caption that fades dims only one or two
FROZEN_LEVELS = 2  # no thumbnail pixel changes by more between two copies of a frame
CLOCK_PIXELS = 8
MEASURING_REACH_S = REACH_S  # the measures of a picture depend on those this near, and on the next beyond them

MEASURES = np.dtype(
    [
        ("likeness", float),  # to the picture before
        ("is_repeat", bool),  # a copy of that one
        ("is_readable", bool),
        ("green_share", float),
        ("novelty", np.float32),
        ("energies", np.float32, ENERGY_BLOCKS[0] * ENERGY_BLOCKS[1]),  # of its detail
    ]
)


def measure_pictures(signatures: np.ndarray, times_s: np.ndarray, likenesses: np.ndarray) -> np.ndarray:
    measures = np.zeros(len(signatures), MEASURES)
    measures["likeness"] = likenesses
    measures["is_repeat"] = [False, *(are_copies(*pair) for pair in pairwise(signatures))]
    measures["is_readable"], measures["green_share"] = signatures[:, 0] > 0, green_share(signatures)
    measures["novelty"] = novelties(signatures, times_s)
    measures["energies"] = [_block_energies(signature) for signature in signatures]
    return measures


def are_copies(first: np.ndarray, second: np.ndarray, levels: int = FROZEN_LEVELS) -> bool:
    """But for a clock that ticks on."""
    if cv2.norm(first, second, cv2.NORM_L1) > levels * len(first):
        return False
    is_changed = grey_of(cv2.absdiff(first, second).ravel()) > levels
    return bool(is_changed.sum() <= CLOCK_PIXELS and not is_changed[middle_of(is_changed.shape)[0]].any())


def _block_energies(signature: np.ndarray) -> np.ndarray:
    return cv2.resize(np.square(band_of(signature)), ENERGY_BLOCKS, interpolation=cv2.INTER_AREA).ravel() + 1e-3
