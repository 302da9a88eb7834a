"""Where the director changes the picture: cuts and dissolves."""

from itertools import pairwise

import cv2
import numpy as np
from scipy.ndimage import maximum_filter, median_filter

from aspogamo.broadcast.footage import Footage, runs_of
from aspogamo.broadcast.shots import CUT_LIKENESS, band_of, colour_of, detail_of, likeness

NEIGHBOURS = np.array([1, 1, 0, 1, 1], bool)  # the steps that one is compared with
# A cut between two moments of one view moves only the players, and passes for one shot in the pixel pass. It still
# changes the picture this many times more than the steps beside it do, which no step within a shot of the clips does.
SPIKE_RATIO = 2.3
SPIKE_MARGIN = 0.05  # for the flicker of compression under a still camera
CLOSE_UP_SPIKE = 0.2  # quick action changes a close-up as much as a cut does, but step after step
SAME_SHOT_LIKENESS = 0.62  # across a flash
LONGEST_FLASH_S = 0.25

DISSOLVE_REACHES_S = (0.25, 0.5)  # half the length of a quick and of a slow dissolve
# Half and half, two unrelated pictures keep half of their mean detail energy. Motion and sampling hide some of the dip.
DISSOLVE_ENERGY = 0.75
DISSOLVE_STRAYING = 0.4  # how far the middle picture may lie from the mean of the two ends, over their distance
ENERGY_BLOCKS = (3, 2)  # the dip must show in most of them: a caption that fades dims only one or two


def find_cuts(footage: Footage) -> np.ndarray:
    """Whether each row follows a hard cut."""
    changes = 1 - np.array([1.0, *(likeness(*pair) for pair in pairwise(map(detail_of, footage.signatures)))])
    is_large = changes > 1 - CUT_LIKENESS
    is_spike = changes > SPIKE_RATIO * maximum_filter(changes, footprint=NEIGHBOURS, mode="mirror") + SPIKE_MARGIN
    stands_out = changes > median_filter(changes, footprint=NEIGHBOURS, mode="mirror") + CLOSE_UP_SPIKE
    beside_camera = footage.has_camera | np.roll(footage.has_camera, 1)
    cuts = np.where(beside_camera, is_large | is_spike, is_large & stands_out)
    for row in np.flatnonzero(cuts).tolist():
        for after in range(row + 1, min(row + 1 + footage.rows_in(LONGEST_FLASH_S), len(footage))):
            if cuts[row] and cuts[after] and _likeness(footage, row - 1, after) > SAME_SHOT_LIKENESS:
                cuts[row : after + 1] = False  # a flash, or a frame that could not be decoded
    return cuts


def find_dissolves(footage: Footage, cuts: np.ndarray) -> list[range]:
    """Rows that mix two shots: halfway between them in colour, with less detail than either, and no cut nearby."""
    energies = np.array([_block_energies(signature) for signature in footage.signatures])
    colours, cuts_so_far = colour_of(footage.signatures), np.cumsum(cuts)
    mixed = np.zeros(len(footage), bool)
    for reach_s in DISSOLVE_REACHES_S:
        before, after = footage.rows_after(-reach_s), footage.rows_after(reach_s)
        dipping = np.median(2 * energies / (energies[before] + energies[after]), axis=1) < DISSOLVE_ENERGY
        for row in np.flatnonzero(dipping & (cuts_so_far[before] == cuts_so_far[after])):
            first, middle, last = colours[[before[row], row, after[row]]].astype(float)
            between = np.linalg.norm(middle - (first + last) / 2) < DISSOLVE_STRAYING * np.linalg.norm(last - first)
            if between and not mixed[row] and _likeness(footage, before[row], after[row]) < CUT_LIKENESS:
                mixed[before[row] + 1 : after[row]] = True
    return runs_of(mixed)


def _block_energies(signature: np.ndarray) -> np.ndarray:
    return cv2.resize(np.square(band_of(signature)), ENERGY_BLOCKS, interpolation=cv2.INTER_AREA).ravel() + 1e-3


def _likeness(footage: Footage, first_row: int, second_row: int) -> float:
    return likeness(detail_of(footage.signatures[first_row]), detail_of(footage.signatures[second_row]))
