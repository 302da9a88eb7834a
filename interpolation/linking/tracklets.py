"""Tracks cut wherever they may have changed person: at jumps, gaps, meetings with team-mates and changes of number."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from interpolation.best.detail import UNKNOWN_JITTER_M, jitter_m
from interpolation.linking.evidence import Evidence
from interpolation.linking.following import LONGEST_STEP_S, follow, make_tracks
from interpolation.match import NOBODY, Sightings
from interpolation.parts import WIDE_ROWS, ByRow, groups_in_parts, runs_in_parts
from interpolation.timing import usual_step_s

MEETING_M, MEETING_M_S = 1.5, 2.5  # team-mates this near can be confused; the longer between frames, the further
MEETING_WINDOW_S = 3.0  # two who stay together are cut this often
SPARSE_STEP_S = 0.5  # with frames further apart, it is not known which step of a meeting is the doubtful one
LASTING_ERROR_SHARE = 0.5  # of a sighting's stated error: what differs between two tracks of one person
OTHER_NUMBER = 6.0  # log ratio that two numbers along a tracklet must gain over one, for it to be cut between them
# Log odds that a track is still the same person across each kind of cut.
ACROSS_A_MEETING, ACROSS_A_JUMP, ACROSS_A_GAP, ACROSS_A_NUMBER = 2.0, 0.5, 5.0, 3.0


class Tracklets:
    """Runs of rows that are each one person, numbered in order of their starts."""

    def __init__(self, evidence: Evidence, may_cut: bool = True) -> None:
        track = _with_made_tracks(evidence)
        order = np.lexsort((evidence.clock_s, track)).astype(np.int32)
        in_order = slice(None) if (np.diff(order) > 0).all() else order  # a tracker's rows need no copy
        track, clock_s, xy = track[in_order], evidence.clock_s[in_order], np.ascontiguousarray(evidence.xy[in_order])
        noise_m2 = _jitter_m(clock_s, xy, evidence.sigma_m[in_order], track) ** 2
        is_new, is_gap = np.diff(track, prepend=-1) != 0, np.diff(clock_s, prepend=0) > LONGEST_STEP_S
        restarts, parts = is_new | is_gap, runs_in_parts(np.flatnonzero(is_new), len(order))
        for part in parts:
            follow(clock_s[part], xy[part], noise_m2[part], restarts[part], True)  # for the jumps that it marks

        bonds = np.where(is_gap, ACROSS_A_GAP, np.where(restarts, ACROSS_A_JUMP, np.float32(np.nan)))
        bonds[_meetings(clock_s, xy, track, restarts)] = ACROSS_A_MEETING
        readings = evidence.readings.among(order)
        bonds[_number_changes(*readings, np.cumsum(is_new | np.isfinite(bonds)))] = ACROSS_A_NUMBER
        is_first = is_new | (np.isfinite(bonds) & may_cut)
        first = np.flatnonzero(is_first)
        by_start = np.argsort(clock_s[first], kind="stable")
        rank = np.argsort(by_start).astype(np.int32)
        first, last = first[by_start], np.r_[first[1:], len(order)][by_start] - 1
        ends = [_end_states(clock_s[part], xy[part], noise_m2[part], restarts[part], is_first[part]) for part in parts]

        self.of_row = np.empty(len(order), np.int32)
        self.of_row[order] = rank[np.cumsum(is_first) - 1]
        self.first_rows = order[first]
        self.times_s = np.c_[clock_s[first], clock_s[last]]
        # (tracklets, start and end, 6): x, y, vx, vy, and the variances of position and velocity
        self.states = np.ascontiguousarray(np.concatenate(ends)[by_start])
        self.states[..., 4] += np.nan_to_num(LASTING_ERROR_SHARE * evidence.sigma_m[order[np.c_[first, last]]]) ** 2
        is_given = ~is_new[first] & (evidence.track[self.first_rows] != NOBODY)
        self.follows = np.where(is_given, self.of_row[order[first - 1]], NOBODY).astype(int)  # what it was cut from
        self.bonds = np.where(is_given, bonds[first], 0.0).astype(float)
        self.step_s = _step_within_runs_s(clock_s, is_new)

        # A sample is a tracklet's row nearest to a step. They are in order of tracklet, and each has at least one.
        nearest = np.concatenate([part.start + _nearest_to_steps(clock_s[part], is_first[part]) for part in parts])
        nearest = nearest[np.argsort(self.of_row[order[nearest]], kind="stable")]
        self.sample_owners, self.sample_xy = self.of_row[order[nearest]], xy[nearest]
        self.sample_steps = np.rint(clock_s[nearest]).astype(int)

    def __len__(self) -> int:
        return len(self.times_s)

    @property
    def durations_s(self) -> np.ndarray:
        return self.times_s[:, 1] - self.times_s[:, 0] + self.step_s

    def sum(self, values: np.ndarray) -> np.ndarray:
        """For each tracklet, of a value for each row."""
        return np.bincount(self.of_row, values, len(self))


def _end_states(
    clock_s: np.ndarray, xy: np.ndarray, noise_m2: np.ndarray, restarts: np.ndarray, is_first: np.ndarray
) -> np.ndarray:
    """Of the tracklets in some whole tracks. A start is known from the rows after it, and an end from those before."""
    forward = follow(clock_s, xy, noise_m2, restarts, False)
    backward = follow(-clock_s[::-1], xy[::-1].copy(), noise_m2[::-1].copy(), np.roll(restarts[::-1], 1), False)
    starts = backward[::-1][is_first] * (1, 1, -1, -1, 1, 1, 1)
    return np.stack([starts, forward[np.roll(is_first, -1)]], axis=1)[..., [0, 1, 2, 3, 4, 6]]


def _nearest_to_steps(clock_s: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    steps = np.rint(clock_s)
    keys = np.cumsum(is_first | (np.diff(steps, prepend=-1) != 0))
    nearest = np.lexsort((np.abs(clock_s - steps), keys))
    return nearest[np.diff(keys[nearest], prepend=-1) != 0]


def _with_made_tracks(evidence: Evidence) -> np.ndarray:
    """A row that shares its track and its time with another has no track either."""
    order, is_repeated = np.lexsort((evidence.clock_s, evidence.track)), np.zeros(len(evidence.track), bool)
    is_repeated[order[1:]] = (np.diff(evidence.track[order]) == 0) & (np.diff(evidence.clock_s[order]) == 0)
    loose = np.flatnonzero((evidence.track == NOBODY) | is_repeated)
    if not len(loose):
        return evidence.track
    loose = loose[np.argsort(evidence.clock_s[loose], kind="stable")]
    clock_s, xy, noise_m = evidence.clock_s[loose], evidence.xy[loose], np.full(len(loose), UNKNOWN_JITTER_M)
    rough = make_tracks(clock_s, xy, noise_m**2)
    noise_m = _jitter_m(clock_s, xy, evidence.sigma_m[loose], rough)
    track = evidence.track.astype(np.int64)
    track[loose] = track.max() + 1 + make_tracks(clock_s, xy, noise_m**2)
    return track


def _jitter_m(clock_s: np.ndarray, xy: np.ndarray, sigma_m: np.ndarray, track: np.ndarray) -> np.ndarray:
    return jitter_m(Sightings(clock_s, xy, sigma_m, visible=track, team=track, track=track, slot=track))


def _step_within_runs_s(clock_s: np.ndarray, is_new: np.ndarray) -> float:
    """The usual one, and at most a second. Sparse input may have no run of two rows."""
    return min(usual_step_s(np.diff(clock_s, prepend=0)[~is_new], 1.0), 1.0)


def _meetings(clock_s: np.ndarray, xy: np.ndarray, track: np.ndarray, restarts: np.ndarray) -> np.ndarray:
    """The rows that start anew because two tracks came close. Both are cut at one time, so that they can cross."""
    step_s = _step_within_runs_s(clock_s, restarts)
    reach_m = MEETING_M + MEETING_M_S * step_s
    found = []
    for rows in groups_in_parts(clock_s.astype(np.int32)):
        tree = KDTree(np.c_[xy[rows], clock_s[rows] * 2 * reach_m / step_s])
        found.append(rows[tree.query_pairs(reach_m, output_type="ndarray")])
    pairs = np.concatenate(found)
    pairs = pairs[track[pairs[:, 0]] != track[pairs[:, 1]]]
    is_last = np.r_[restarts[1:], True]
    if step_s > SPARSE_STEP_S:
        cuts = np.r_[pairs, pairs + 1].ravel()
    else:
        runs, apart_m = np.cumsum(restarts)[pairs], np.hypot(*(xy[pairs[:, 0]] - xy[pairs[:, 1]]).T)
        keys = [*runs.T, clock_s[pairs[:, 0]] // MEETING_WINDOW_S]
        closest = pairs[pd.Series(apart_m).groupby(keys).idxmin().to_numpy(int)]
        cuts = (closest + is_last[closest].any(axis=1, keepdims=True)).ravel()
    return cuts[~np.r_[restarts, True][cuts]]


def _number_changes(rows: np.ndarray, log_ratios: ByRow, pieces: np.ndarray) -> list[int]:
    """For each piece whose readings are of one number and then of another, the row halfway between them."""
    order, cuts = np.argsort(rows, kind="stable"), []
    rows = rows[order]
    for part in runs_in_parts(np.flatnonzero(np.diff(pieces[rows], prepend=-1)), len(rows), WIDE_ROWS):
        own, ratios = rows[part], log_ratios[order[part]]
        for first, stop in pairwise(np.flatnonzero(np.diff(pieces[own], prepend=-1, append=-1)).tolist()):
            sums = np.cumsum(ratios[first:stop], axis=0, dtype=float)
            gains = sums[:-1].max(axis=1) + (sums[-1] - sums[:-1]).max(axis=1) - sums[-1].max()
            if gains.max(initial=0) > OTHER_NUMBER:
                at = first + int(gains.argmax())
                cuts += [(own[at] + own[at + 1] + 1) // 2] * int(own[at] < own[at + 1])
    return cuts
