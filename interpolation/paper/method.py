"""Assign the sightings to trajectories, then join each trajectory's points by equations 6 and 7.

Where the paper is silent, the forecast and its variance fill in: after the last sighting, and for `error_m`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from interpolation.match import RADIUS_PER_SIGMA, Group, Path, Sightings, Stretch, resample
from interpolation.paper.assignment import START_DOUBT_S, assign_trajectories, defensive_line
from interpolation.paper.forecast import STEP_S, Forecaster, load_model
from interpolation.timing import since_and_until

ALPHA = 0.5  # the share of the visible players' velocity that a hidden player is given
KEEPER_DEPTH_SHARE = 0.85  # of the way from the centre to the goal: a keeper's start when he is not in view
INTEGRATION_STEP_S = 0.1
VELOCITY_SPAN_S = 0.2  # velocities are differences over this long


@dataclass(frozen=True)
class Trajectory:
    sightings: Sightings
    times_s: np.ndarray  # those of the sightings, after a guessed start if the first frame did not show the player
    xy: np.ndarray
    forecaster: Forecaster


def find_paths(stretch: Stretch, times_s: np.ndarray) -> Iterator[Path]:
    """A path for each outfield slot, then for each keeper."""
    outfield = [each for team in (0, 1) for each in _trajectories(stretch, stretch.outfield, team, "outfield")]
    keepers = [each for team in (0, 1) for each in _trajectories(stretch, stretch.keepers, team, "keepers")]
    drift = _weighted_drift(outfield, stretch.grid_s(STEP_S))
    for trajectory in outfield + keepers:
        before, now, after = (_positions(trajectory, drift, times_s + way * VELOCITY_SPAN_S / 2) for way in (-1, 0, 1))
        yield Path(now, (after - before) / VELOCITY_SPAN_S, _error_m(trajectory, times_s), trajectory.sightings)


def _trajectories(stretch: Stretch, group: Group, team: int, role: str) -> Iterator[Trajectory]:
    grid_s, attack = stretch.grid_s(STEP_S), stretch.attack[team]
    forecaster = Forecaster(load_model(role), grid_s, stretch.ball_at(grid_s), attack)
    slots, seen = np.flatnonzero(group.teams == team), group.sightings[group.sightings.team == team]
    first = seen[seen.time_s <= stretch.start_s][: len(slots)]
    shown = first.slot - slots[0] if group.identified else np.arange(len(first))
    guessed = ~np.isin(np.arange(len(slots)), shown)
    start_xy = np.empty((len(slots), 2))
    start_xy[shown] = first.xy
    if role == "keepers":
        start_xy[guessed] = -attack * KEEPER_DEPTH_SHARE * stretch.half_pitch_m[0], 0
    else:
        start_xy[guessed] = defensive_line(first.xy, guessed.sum(), attack, stretch.half_pitch_m)
    if not group.identified:
        found = assign_trajectories(seen, stretch.start_s, start_xy, guessed, forecaster)
        seen = replace(seen, slot=np.where(found < 0, found, found + slots[0]))
    for slot, start in zip(slots, start_xy, strict=True):
        own = seen[seen.slot == slot]
        lead = slice(int(stretch.start_s not in own.time_s[:1]))
        yield Trajectory(own, np.r_[[stretch.start_s][lead], own.time_s], np.r_[start[None][lead], own.xy], forecaster)


def _weighted_drift(outfield: list[Trajectory], grid_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Times t, and w(start, t) of equation 6: alpha times the integral of the average known velocity."""
    known = np.array([np.add(*since_and_until(each.sightings.time_s, grid_s)) <= STEP_S for each in outfield])
    both_ends = (known[:, :-1] & known[:, 1:])[..., None]
    moves = np.diff([resample(each.xy, each.times_s, grid_s) for each in outfield], axis=1)
    velocities = (moves * both_ends).sum(axis=0) / np.maximum(both_ends.sum(axis=0), 1) / STEP_S
    fine_s = np.arange(grid_s[0], grid_s[-1] + INTEGRATION_STEP_S, INTEGRATION_STEP_S)
    between = resample(velocities, grid_s[:-1] + STEP_S / 2, fine_s - INTEGRATION_STEP_S / 2)
    return fine_s, ALPHA * INTEGRATION_STEP_S * np.cumsum(between, axis=0)


def _positions(trajectory: Trajectory, drift: tuple[np.ndarray, np.ndarray], times_s: np.ndarray) -> np.ndarray:
    """Equation 7, written as a linear interpolation of the position less the drift; then the forecast."""
    at_points, at_times = (resample(drift[1], drift[0], when_s) for when_s in (trajectory.times_s, times_s))
    xy = at_times + resample(trajectory.xy - at_points, trajectory.times_s, times_s)
    later = times_s > trajectory.times_s[-1]
    if later.any():
        xy[later] = trajectory.forecaster.mean(trajectory.times_s, trajectory.xy, times_s[later])
    return xy


def _error_m(trajectory: Trajectory, times_s: np.ndarray) -> np.ndarray:
    """From the variances of a forecast from the sighting before and one back from the sighting after, combined."""
    seen, variance = trajectory.sightings, trajectory.forecaster.model.variance
    since_s, until_s = since_and_until(seen.time_s, times_s)
    since_s = np.minimum(since_s, times_s - trajectory.times_s[0] + START_DOUBT_S)
    forward, backward = variance(since_s), variance(until_s)
    total_m2 = np.where(np.isinf(until_s), forward, forward * backward / np.maximum(forward + backward, 1e-9))
    if len(seen):
        total_m2 += np.interp(times_s, seen.time_s, np.nan_to_num(seen.sigma_m) ** 2)
    return RADIUS_PER_SIGMA * np.sqrt(total_m2)
