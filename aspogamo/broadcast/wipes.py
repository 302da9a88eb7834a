"""The broadcaster's logo, which sweeps across the picture before and after a replay.

No logo is known beforehand. A candidate brings colours that come and go within a second.
Candidates are wipes if they recur.
"""

import cv2
import numpy as np

from aspogamo.broadcast.footage import Footage, rows_after, runs_of
from aspogamo.broadcast.graphics import middle_of
from aspogamo.broadcast.shots import GREY_SIZE, colour_of, detail_of, green_share, grey_of, is_cut

REACH_S = 0.7  # a wipe is over within this time of its middle
COLOUR_LEVELS = 6  # a side, in the colour histograms
NOVELTY = 0.35  # the share of colours that are new; the quickest logos are caught covering half of the picture
TRACE = 0.25  # of the novelty at its middle: where a wipe begins and ends
MOST_GREEN = 0.5  # a greener candidate is a close-up swinging across the grass
FULL_NOVELTY = 0.6  # more than a flag or a head in front of the main camera covers
BLANK_CONTRAST = 8.0  # grey levels; flatter is a flash, or a frame that could not be decoded
# A long video catches its logo at the same instant again and again, which no close-up imitates.
SAME_INSTANT, ENOUGH_TWINS = 0.7, 6
# A short one catches it at different instants, which share only their new colours.
SAME_COLOURS = 0.4


def novelties(signatures: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """The share of each picture's colours that are seen neither shortly before nor shortly after it."""
    histograms = _histograms(signatures)
    return _surplus(histograms, *(histograms[rows_after(times_s, way * REACH_S)] for way in (-1, 1))).sum(axis=1)


def find_wipes(footage: Footage) -> list[range]:
    """The rows that each wipe covers."""
    before, after = rows_after(footage.times_s, -REACH_S), rows_after(footage.times_s, REACH_S)
    novelty = footage.measures["novelty"]
    candidates: dict[int, range] = {}
    for run in runs_of(novelty > NOVELTY):
        row = run.start + int(novelty[run].argmax())
        around = _histograms(footage.signatures[before[row] : after[row] + 1])
        traces = np.flatnonzero(_surplus(around, around[0], around[-1]).sum(axis=1) > TRACE * novelty[row])
        covered = range(before[row] + traces[0], before[row] + traces[-1] + 1)
        if before[row] > max(candidates, default=-1) and _could_be_logo(footage, row, covered, novelty[row]):
            candidates[row] = covered
    if len(candidates) < 2:
        return []
    rows = np.array(list(candidates))
    recurring = _has_twin(footage.signatures[rows])
    if recurring.sum() < ENOUGH_TWINS:
        new_colours = _surplus(*(_histograms(footage.signatures[each]) for each in (rows, before[rows], after[rows])))
        recurring = _commonest_colours(new_colours / novelty[rows, None])
    return [candidates[row] for row in rows[recurring]]


def _could_be_logo(footage: Footage, row: int, covered: range, novelty: float) -> bool:
    """Someone passing the lens leaves the same shot behind. So may a wipe, from a main view to a replay of it."""
    if green_share(footage.signatures[row]) > MOST_GREEN or grey_of(footage.signatures[row]).std() < BLANK_CONTRAST:
        return False
    sides = [covered.start - 1, covered.stop]
    return is_cut(*footage.signatures[sides]) or bool(novelty > FULL_NOVELTY and footage.has_camera[sides].any())


def _histograms(signatures: np.ndarray) -> np.ndarray:
    return np.array([_histogram(colours) for colours in colour_of(signatures)])


def _histogram(colours: np.ndarray) -> np.ndarray:
    """Shares of colours, each colour split between its eight nearest bins so that a slight change moves little."""
    levels = colours.astype(np.float32) * ((COLOUR_LEVELS - 1) / 255)
    blue, green, red = np.maximum(1 - np.abs(levels.T[..., None] - np.arange(COLOUR_LEVELS, dtype=np.float32)), 0)
    return ((blue[:, :, None] * green[:, None]).reshape(len(colours), -1).T @ red).ravel() / len(colours)


def _surplus(histograms: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return np.maximum(histograms - np.maximum(before, after), 0)


def _has_twin(signatures: np.ndarray) -> np.ndarray:
    middles = [detail_of(signature)[middle_of(GREY_SIZE[::-1])] for signature in signatures]
    details = np.array([cv2.normalize(middle, np.empty(0)).ravel() for middle in middles])
    return (details @ details.T > SAME_INSTANT).sum(axis=1) > 1


def _commonest_colours(histograms: np.ndarray) -> np.ndarray:
    """Which are like the one with the most look-alikes; none if no two are alike."""
    alike = np.array([np.minimum(histogram, histograms).sum(axis=1) > SAME_COLOURS for histogram in histograms])
    family = alike[alike.sum(axis=1).argmax()]
    return family & (family.sum() > 1)
