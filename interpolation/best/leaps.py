"""Sightings under one name that no one person could have made, as when a link joins two players.

Nothing says which side is wrong. So sightings are set aside on both, until the way across can be run, and the radius
there is widened to reach them.
"""

from dataclasses import replace

import numpy as np

from interpolation.match import Path, Sightings, resample

SPRINT_M_S = 10.0
CROSSING_M_S = 6.0  # a smooth path peaks at half as much again
SLACK_M = 3.0  # for the sightings' own errors


def without_leaps(seen: Sightings) -> tuple[Sightings, Sightings]:
    """The sightings to keep and those to set aside, given their slots."""
    order = np.argsort(seen.slot, kind="stable")
    slot, time_s, xy = seen.slot[order], seen.time_s[order], seen.xy[order]
    is_leap = (np.diff(slot) == 0) & (np.hypot(*np.diff(xy, axis=0).T) > SLACK_M + SPRINT_M_S * np.diff(time_s))
    kept = np.ones(len(seen), bool)
    for leap in np.flatnonzero(is_leap).tolist():
        first, stop = np.searchsorted(slot, (slot[leap], slot[leap] + 1))
        before, after = leap, leap + 1
        while first <= before and after < stop:
            if np.hypot(*(xy[after] - xy[before])) <= CROSSING_M_S * (time_s[after] - time_s[before]):
                break
            before, after = before - 1, after + 1
        kept[order[before + 1 : after]] = False
    return seen[kept], seen[~kept]


def reaching(path: Path, set_aside: Sightings, times_s: np.ndarray) -> Path:
    """The path, with a radius that holds the sightings that were set aside."""
    if not len(set_aside) or not len(times_s):
        return path
    gaps_m = np.hypot(*(set_aside.xy - resample(path.xy, times_s, set_aside.time_s)).T)
    known_s = np.concatenate([set_aside.time_s, path.sightings.time_s])
    order = np.argsort(known_s)
    reach_m = np.interp(times_s, known_s[order], np.pad(gaps_m, (0, len(path.sightings)))[order])
    return replace(path, error_m=path.error_m + reach_m)
