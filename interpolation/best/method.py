"""The steps of the method, in order."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from interpolation.best.consensus import agree
from interpolation.best.correction import corrected
from interpolation.best.detail import jitter_m
from interpolation.best.estimate import Estimate, estimate
from interpolation.best.grid import Grid
from interpolation.best.leaps import draw_broken_path, is_near_a_leap, without_slips
from interpolation.best.model import Model, load_model
from interpolation.best.motion import STEP_S
from interpolation.match import NOBODY, Group, Path, Stretch
from interpolation.timing import since_and_until

IDENTIFIED_ROUNDS = 3  # each takes the teams' shifts from the one before
# Real errors have heavier tails than a Gaussian. These factors on the variance make the radius hold nine in ten.
IDENTIFIED_WIDENING = 1.8
ANONYMOUS_WIDENING = 1.7
BLIND_WIDENING = 2.5  # more, times the share of steps with nobody in view: identities get lost in those
CUTAWAY_M_S = 0.5  # with nobody in view the ball is unknown too, and doubt grows by this much each second
MAX_CUTAWAY_M = 12.0
MAX_SPEED_M_S = 8.0  # a hidden player is never thought to be running faster
SLOWING_ROUNDS = 50


def find_paths(stretch: Stretch, times_s: np.ndarray) -> Iterator[Path]:
    """A path for each outfield slot, then for each keeper."""
    grid = Grid(stretch)
    yield from _paths_of(stretch, grid, stretch.outfield, load_model("outfield"), times_s)
    yield from _paths_of(stretch, grid, stretch.keepers, load_model("keepers"), times_s)


def estimate_identified(grid: Grid, group: Group, model: Model) -> Estimate:
    rows = grid.rows_of_slots(group)
    found = estimate(grid, group, model, rows, None)
    for _ in range(IDENTIFIED_ROUNDS - 1):
        found = estimate(grid, group, model, rows, found)
    return found


def _paths_of(stretch: Stretch, grid: Grid, group: Group, model: Model, times_s: np.ndarray) -> Iterator[Path]:
    seen = without_slips(group.sightings)
    found = estimate_identified(grid, replace(group, sightings=seen[~is_near_a_leap(seen)]), model)
    best = corrected(grid, group, found)
    xy, variance = best.xy, found.variance.mean(axis=-1) * IDENTIFIED_WIDENING
    if group.rivals:
        rivals = (replace(group, sightings=rival) for rival in group.rivals)
        hypotheses = [estimate(grid, rival, model, grid.rows_of_slots(rival), found) for rival in rivals]
        xy, variance = agree([*(corrected(grid, group, each) for each in hypotheses), best], group.teams)
        blind_share = 1 - np.isin(grid.frames_s, seen.time_s).mean()
        variance = variance * (ANONYMOUS_WIDENING + BLIND_WIDENING * blind_share)
    variance = variance * found.surprise + _cutaway_m2(stretch, grid.times_s)[:, None]
    xy = _within_human_limits(xy, found.rows == NOBODY, grid.half_pitch_m)
    noise_m = jitter_m(seen)
    for slot in range(len(group.teams)):
        own = seen.slot == slot
        yield draw_broken_path(grid.times_s, xy[:, slot], variance[:, slot], seen[own], noise_m[own], times_s)


def _cutaway_m2(stretch: Stretch, steps_s: np.ndarray) -> np.ndarray:
    """The model takes the ball's path as known. With nobody in view it is a guess, and so is all that follows it."""
    unseen_s = np.minimum(*since_and_until(stretch.outfield.sightings.time_s, steps_s))
    return np.minimum(CUTAWAY_M_S * unseen_s, MAX_CUTAWAY_M) ** 2


def _within_human_limits(xy: np.ndarray, hidden: np.ndarray, half_pitch_m: np.ndarray) -> np.ndarray:
    """Keep hidden players on the pitch, and spread any step that is too long over the hidden steps around it."""
    xy = np.where(hidden[..., None], np.clip(xy, -half_pitch_m, half_pitch_m), xy)
    for _ in range(SLOWING_ROUNDS):
        steps = np.diff(xy, axis=0)
        lengths_m = np.linalg.norm(steps, axis=-1, keepdims=True)
        excess = steps * (1 - MAX_SPEED_M_S * STEP_S / np.maximum(lengths_m, MAX_SPEED_M_S * STEP_S)) / 2
        xy[:-1] += excess * hidden[:-1, :, None]
        xy[1:] -= excess * hidden[1:, :, None]
    return xy
