"""Where the director changes the picture: cuts, dissolves and wipes; and where it stands still."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.ndimage import maximum_filter, median_filter

from aspogamo.broadcast.footage import Footage, rows_after, runs_of
from aspogamo.broadcast.measures import FROZEN_LEVELS, are_copies
from aspogamo.broadcast.shots import CUT_LIKENESS, colour_of, likeness_of
from aspogamo.broadcast.wipes import find_wipes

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

FADING_S = 0.5  # a view that lasts no longer beside a dissolve or a wipe is part of it
LONG_LOSS_S = 1.0  # a shot also ends where the camera is lost for this long: some edit may have gone unnoticed
SHORTEST_STILL_S = 1.0  # a stutter is briefer


@dataclass(frozen=True, eq=False)
class Edits:
    """In rows of the footage."""

    footage: Footage
    is_new_picture: np.ndarray  # after a cut, or in the middle of a transition
    in_transition: np.ndarray
    wipes: list[range]
    restarts: list[int]  # play does not run on into these
    first_frames: np.ndarray  # where each row's frames begin, and lastly where the last row's end

    @classmethod
    def find(cls, footage: Footage, restart_frames: Sequence[int] | np.ndarray = ()) -> Self:
        frames = footage.frames
        restart_frames = [frame for frame in restart_frames if frames[0] < frame <= frames[-1]]
        restarts = np.searchsorted(frames, restart_frames).tolist()
        edits, wipes = find_cuts(footage), find_wipes(footage)
        in_transition = _transition_rows(footage, [*wipes, *find_dissolves(footage, edits)])
        for transition in runs_of(in_transition):
            edits[transition.start : transition.stop + 1] = False
            edits[transition[len(transition) // 2]] = True
        edits[restarts] = True
        last_step = frames[-1] - frames[-2] if len(frames) > 1 else 1
        first_frames = np.r_[frames[0], (frames[:-1] + frames[1:]) // 2 + 1, frames[-1] + last_step]
        first_frames[restarts] = restart_frames
        return cls(footage, edits, in_transition, wipes, restarts, first_frames)

    @cached_property
    def is_still(self) -> np.ndarray:
        """Whether each row is part of a picture that is held."""
        measures, is_still = self.footage.measures, np.zeros(len(self.footage), bool)
        for run in runs_of(measures["is_repeat"] & measures["is_readable"]):
            if self.footage.length_s(run) >= SHORTEST_STILL_S:
                first, last = self.footage.signatures[[run.start, run[-1]]]
                is_still[run] = are_copies(first, last, 2 * FROZEN_LEVELS)
            is_still[run.start - 1] |= is_still[run.start] and (run.start == 1 or self.is_new_picture[run.start - 1])
        return is_still

    @cached_property
    def shots(self) -> list[range]:
        """From edit to edit, divided again at held pictures and at long losses of the camera."""
        is_start = self.is_new_picture | np.diff(self.is_still, prepend=False)
        starts = {0, len(self.footage), *np.flatnonzero(is_start).tolist()}
        for first, stop in pairwise(sorted(starts)):
            for loss in runs_of(~self.footage.has_camera[first:stop]):
                if self.footage.length_s(range(first + loss.start, first + loss.stop)) >= LONG_LOSS_S:
                    starts |= {first + loss.start, first + loss.stop}
        return [range(*ends) for ends in pairwise(sorted(starts))]

    @property
    def shot_numbers(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.shots)), [len(shot) for shot in self.shots])

    def widest(self, rows: range) -> range:
        """Every frame that may belong with the rows: all those short of the analysed frames on either side."""
        frames = self.footage.frames
        start = frames[rows.start - 1] + 1 if rows.start else frames[0]
        return range(start, frames[rows.stop] if rows.stop < len(frames) else self.first_frames[-1])


def find_cuts(footage: Footage) -> np.ndarray:
    """Whether each row follows a hard cut."""
    changes = 1 - footage.measures["likeness"]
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
    energies, cuts_so_far = footage.measures["energies"], np.cumsum(cuts)
    mixed = np.zeros(len(footage), bool)
    for reach_s in DISSOLVE_REACHES_S:
        before, after = rows_after(footage.times_s, -reach_s), rows_after(footage.times_s, reach_s)
        dipping = np.median(2 * energies / (energies[before] + energies[after]), axis=1) < DISSOLVE_ENERGY
        for row in np.flatnonzero(dipping & (cuts_so_far[before] == cuts_so_far[after])):
            first, middle, last = colour_of(footage.signatures[[before[row], row, after[row]]]).astype(float)
            between = np.linalg.norm(middle - (first + last) / 2) < DISSOLVE_STRAYING * np.linalg.norm(last - first)
            if between and not mixed[row] and _likeness(footage, before[row], after[row]) < CUT_LIKENESS:
                mixed[before[row] + 1 : after[row]] = True
    return runs_of(mixed)


def _transition_rows(footage: Footage, transitions: Sequence[range]) -> np.ndarray:
    """With the moments beside each in which a camera held on to the lines as they faded."""
    flags = np.zeros(len(footage), bool)
    for transition in transitions:
        flags[transition] = True
    for view in runs_of(footage.has_camera & ~flags):
        if footage.length_s(view) < FADING_S and flags[max(view.start - 1, 0) : view.stop + 1].any():
            flags[view] = True
    return flags


def _likeness(footage: Footage, first_row: int, second_row: int) -> float:
    return likeness_of(footage.signatures[first_row], footage.signatures[second_row])
