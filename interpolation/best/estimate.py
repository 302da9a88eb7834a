"""Everyone's position at each step, given who each sighting is."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from interpolation.best.absence import add_absences, miss_chances
from interpolation.best.grid import MISS, Grid
from interpolation.best.model import Model
from interpolation.best.motion import STEP_S, chain_of
from interpolation.best.shape import centre_and_scale, closest_formation
from interpolation.best.smoother import AxisFilter, layout_of
from interpolation.match import NOBODY, Group

PLACE_WINDOW_S = 240.0  # a usual place is learned from the sightings this far each way
FORMATION_WEIGHT_S = 10.0  # the stock formation counts for as much as this long in view
PLACE_ROUNDS = 2
MAX_SURPRISE = 25.0  # five standard deviations: one absurd sighting is not to widen every radius
USUAL_RETURNS = 40  # the model's own variances count for this many returns
MARGINS_M = (3.0, 1.0)  # outfield players away from the ball keep this far from goal lines and touchlines
OFFSIDE_SLACK_M = 2.0


@dataclass(frozen=True)
class Estimate:
    """Arrays are (steps, slots, 2) unless they say otherwise."""

    rows: np.ndarray  # (steps, slots): the sighting used, or NOBODY
    xy: np.ndarray
    variance: np.ndarray
    offsets_m: np.ndarray  # usual places about the team's centre, along the pitch's axes
    expected: np.ndarray  # from the usual places and the play alone
    sites: np.ndarray  # (steps, slots, 2, value and noise): sightings, and the stand-ins for absences
    rough: np.ndarray  # the positions that decided who moves with whom
    surprise: float  # mean squared standard error of the forecasts of players coming into view

    def team_shift(self, teams: np.ndarray, offsets_m: np.ndarray) -> np.ndarray:
        """How far each team has moved and stretched from what was expected, for players at these offsets."""
        shift = np.zeros_like(offsets_m)
        for own in () if are_keepers(teams) else (teams == 0, teams == 1):
            centre, scale = centre_and_scale((self.xy - self.expected)[:, own], self.offsets_m[:, own])
            shift[:, own] = centre[:, None] + scale[:, None] * offsets_m[:, own]
        return shift


def estimate(grid: Grid, group: Group, model: Model, rows: np.ndarray, before: Estimate | None) -> Estimate:
    """One round: usual places, then absences, then the joint smoother. `before` may have had other assignments."""
    observed, noise_m2 = grid.measurements(group.sightings, rows)
    seen, attack = rows != NOBODY, grid.play.attack[group.teams, None]

    def expect(places_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        expected = grid.play.expected(model.weights, group.teams, places_m)
        if before is None:
            return expected, expected
        return expected, expected + before.team_shift(group.teams, places_m * attack)

    places_m = np.zeros_like(observed)
    if not are_keepers(group.teams):
        places_m = stock_m = _stock_places(grid, group, model, observed, before)
        for _ in range(PLACE_ROUNDS):
            places_m = _usual_places(places_m + (observed - expect(places_m)[1]) * attack, stock_m, group.teams)
    expected, shifted = expect(places_m)

    sites = np.stack([observed, np.stack([noise_m2, noise_m2], axis=-1)], axis=-1)
    rough = add_absences(
        sites,
        seen,
        shifted,
        miss_chances(seen, MISS),
        grid.edges,
        hiding_bounds(grid, group, before)[group.teams],
        chain_of(model.solo),
    )
    layout = layout_of(group.teams, places_m * attack, rough, grid.play.ball)
    xy, variance, surprises = np.empty((3, *expected.shape))
    for axis, motion in enumerate(model.joint):
        smoother = AxisFilter(motion, layout, axis, sites[..., axis, 1])
        xy[..., axis], variance[..., axis] = smoother.smooth(sites[..., axis, 0] - expected[..., axis])
        surprises[..., axis] = smoother.innovations(sites[..., axis, 0] - expected[..., axis]) ** 2 / smoother.variances
        del smoother  # its gains are the largest array of all
    return Estimate(
        rows, xy + expected, variance, places_m * attack, expected, sites, rough, _on_return(surprises, seen)
    )


def _on_return(surprises: np.ndarray, seen: np.ndarray) -> float:
    """How much harder to forecast this match is than the model thinks, judged by those who come back into view."""
    returning = np.minimum(surprises[2:][seen[2:] & ~seen[1:-1] & ~seen[:-2]], MAX_SURPRISE)
    return float((returning.sum() + USUAL_RETURNS) / (returning.size + USUAL_RETURNS))


def hiding_bounds(grid: Grid, group: Group, before: Estimate | None) -> np.ndarray:
    """(teams, steps, axis, least and greatest): on the pitch and, once the defenders have been placed, onside."""
    reach_m = grid.half_pitch_m - np.multiply(MARGINS_M, not are_keepers(group.teams))
    bounds = np.tile(np.c_[-reach_m, reach_m], (2, len(grid.times_s), 1, 1))
    if before is not None and not are_keepers(group.teams):
        for team, attack in enumerate(grid.play.attack):
            last_defender_m = (attack * before.xy[:, group.teams != team, 0]).max(axis=1)
            line_m = np.maximum(last_defender_m, attack * grid.play.ball[:, 0]) + OFFSIDE_SLACK_M
            bounds[team, :, 0, int(attack > 0)] = attack * np.clip(line_m, OFFSIDE_SLACK_M, reach_m[0])
    return bounds


def are_keepers(teams: np.ndarray) -> bool:
    return len(teams) == len(np.unique(teams))


def _stock_places(grid: Grid, group: Group, model: Model, observed: np.ndarray, before: Estimate | None) -> np.ndarray:
    """The place in the stock formation that suits each player; those never seen fill the places left over."""
    stock_xy = grid.play.stock_positions(model.weights)
    if before is not None:
        observed = observed - before.team_shift(group.teams, np.zeros_like(observed))
    places_m = [closest_formation(observed[:, group.teams == team], stock_xy[team]) for team in (0, 1)]
    return np.tile(np.concatenate(places_m), (len(observed), 1, 1))


def _usual_places(measured_m: np.ndarray, stock_m: np.ndarray, teams: np.ndarray) -> np.ndarray:
    """A moving mean of the places measured (NaN when unseen), drawn towards the stock places and centred."""
    size = 2 * int(PLACE_WINDOW_S / STEP_S / 2) + 1

    def window_sum(values: np.ndarray) -> np.ndarray:
        padded = np.pad(values, ((size // 2, size // 2), (0, 0), (0, 0)))
        once = uniform_filter1d(padded, size, axis=0, mode="constant")
        return size * uniform_filter1d(once, size, axis=0, mode="constant")[size // 2 : -(size // 2)]

    seen_s = window_sum(np.isfinite(measured_m[..., :1]) * STEP_S)
    places_m = stock_m + window_sum(np.nan_to_num(measured_m - stock_m) * STEP_S) / (seen_s + FORMATION_WEIGHT_S)
    for own in (teams == 0, teams == 1):
        places_m[:, own] -= places_m[:, own].mean(axis=1, keepdims=True)
    return places_m
