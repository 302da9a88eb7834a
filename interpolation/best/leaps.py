"""Sightings under one name that no one person could have made, as when a link joins two players.

The link is broken there: the path keeps to the sightings on both sides, and jumps between them. Nothing says which side
is wrong, so the radius nearby reaches the other. The team model, which allows no jumps, is spared those sightings.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from interpolation.best.detail import draw_path
from interpolation.match import Path, Sightings, resample

SPRINT_M_S = 10.0
CROSSING_M_S = 6.0  # a smooth path peaks at half as much again
SLACK_M = 3.0  # for the sightings' own errors
MARGIN_STEPS = 4  # of the team model, on each side of a run


def without_slips(seen: Sightings) -> Sightings:
    """Less any single row that leaps away from a path which goes on without it."""
    order = np.argsort(seen.slot, kind="stable")
    leaps, bridges = _leaps(seen[order], 1), ~_leaps(seen[order], 2)
    return seen[~np.isin(np.arange(len(seen)), order[1:-1][leaps[:-1] & leaps[1:] & bridges])]


def is_near_a_leap(seen: Sightings) -> np.ndarray:
    """The sightings on both sides of each leap, until the way across can be run."""
    order = np.argsort(seen.slot, kind="stable")
    slot, time_s, xy = seen.slot[order], seen.time_s[order], seen.xy[order]
    is_near = np.zeros(len(seen), bool)
    for leap in np.flatnonzero(_leaps(seen[order], 1)).tolist():
        first, stop = np.searchsorted(slot, (slot[leap], slot[leap] + 1))
        before, after = leap, leap + 1
        while first <= before and after < stop:
            if np.hypot(*(xy[after] - xy[before])) <= CROSSING_M_S * (time_s[after] - time_s[before]):
                break
            before, after = before - 1, after + 1
        is_near[order[before + 1 : after]] = True
    return is_near


def draw_broken_path(
    steps_s: np.ndarray, xy: np.ndarray, variance: np.ndarray, seen: Sightings, noise_m: np.ndarray, times_s: np.ndarray
) -> Path:
    """As `draw_path`, but for each run of sightings between leaps on its own."""
    is_near = is_near_a_leap(seen)
    if not is_near.any():
        return draw_path(steps_s, xy, variance, seen, noise_m, times_s)
    offsets_m = (seen.xy - resample(xy, steps_s, seen.time_s)) * is_near[:, None]
    parts = []
    for run, own_s in _runs(seen, times_s):
        first, last = np.searchsorted(steps_s, np.sort(np.r_[own_s, seen.time_s[run]])[[0, -1]])
        near = slice(max(first - MARGIN_STEPS, 0), last + MARGIN_STEPS)
        moved = xy[near] + resample(offsets_m[run], seen.time_s[run], steps_s[near])
        part = draw_path(steps_s[near], moved, variance[near], seen[run], noise_m[run], own_s)
        reach_m = 2 * np.interp(own_s, seen.time_s[run], np.hypot(*offsets_m[run].T))
        parts.append((part.xy, part.velocity, part.error_m + reach_m))
    position, velocity, error_m = map(np.concatenate, zip(*parts, strict=True))
    return Path(position, velocity, error_m, seen)


def _runs(seen: Sightings, times_s: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """The rows of each, and the times that are nearest to it."""
    starts = 1 + np.flatnonzero(_leaps(seen, 1))
    shares = np.split(times_s, np.searchsorted(times_s, (seen.time_s[starts - 1] + seen.time_s[starts]) / 2))
    return zip((slice(*ends) for ends in pairwise([0, *starts, len(seen)])), shares, strict=True)


def _leaps(seen: Sightings, lag: int) -> np.ndarray:
    """Whether each row is out of reach of its player's row so many later. Rows are in order of slot."""
    steps_m, seconds = np.hypot(*(seen.xy[lag:] - seen.xy[:-lag]).T), seen.time_s[lag:] - seen.time_s[:-lag]
    return (seen.slot[lag:] == seen.slot[:-lag]) & (steps_m > SLACK_M + SPRINT_M_S * seconds)
