"""Everyone's position at each step, given who each sighting is."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from interpolation.best.absence import add_absences, miss_chances
from interpolation.best.grid import MISS, Grid
from interpolation.best.model import Model
from interpolation.best.motion import STEP_S, chain_of
from interpolation.best.shape import FORMATION_M, centre_and_scale, closest_formation
from interpolation.best.smoother import AxisFilter, Layout, layout_of
from interpolation.match import NOBODY, OUTFIELD_PLAYERS, Group

PLACE_WINDOW_S = 240.0  # a usual place is learned from the sightings this far each way
FORMATION_WEIGHT_S = 10.0  # the stock formation counts for as much as this long in view
PLACE_ROUNDS = 2


@dataclass(frozen=True)
class Estimate:
    """Arrays are (steps, slots, 2) unless they say otherwise."""

    rows: np.ndarray  # (steps, slots): the sighting used, or NOBODY
    xy: np.ndarray
    variance: np.ndarray
    places_m: np.ndarray  # usual places, in each team's own frame
    expected: np.ndarray  # from the usual places and the play alone
    sites: np.ndarray  # (steps, slots, 2, value and noise): sightings, and the stand-ins for absences
    layout: Layout

    def team_shift(self, teams: np.ndarray, offsets_m: np.ndarray) -> np.ndarray:
        """How far each team has moved and stretched from what was expected, for players at these offsets."""
        shift = np.empty_like(offsets_m)
        for own in (teams == 0, teams == 1):
            centre, scale = centre_and_scale((self.xy - self.expected)[:, own], self.layout.offsets_m[:, own])
            shift[:, own] = centre[:, None] + scale[:, None] * offsets_m[:, own]
        return shift


def estimate(grid: Grid, group: Group, model: Model, rows: np.ndarray, before: Estimate | None) -> Estimate:
    """One round: usual places, then absences, then the joint smoother. `before` may have had other assignments."""
    observed, noise_m2 = grid.measurements(group.sightings, rows)
    seen, attack = rows != NOBODY, grid.play.attack[group.teams, None]

    def expect(places_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        expected = grid.play.expected(model.weights, group.teams, places_m)
        if before is None or _is_keepers(group):
            return expected, expected
        return expected, expected + before.team_shift(group.teams, places_m * attack)

    places_m = np.zeros_like(observed)
    if not _is_keepers(group):
        places_m = stock_m = _stock_places(grid, group, model, observed, before)
        for _ in range(PLACE_ROUNDS):
            places_m = _usual_places(places_m + (observed - expect(places_m)[1]) * attack, stock_m, group.teams)
    expected, shifted = expect(places_m)

    sites = np.stack([observed, np.stack([noise_m2, noise_m2], axis=-1)], axis=-1)
    rough = add_absences(
        sites, seen, shifted, miss_chances(seen, MISS), grid.edges, grid.half_pitch_m, chain_of(model.solo)
    )
    layout = layout_of(group.teams, places_m * attack, rough, grid.play.ball)
    xy, variance = np.empty_like(expected), np.empty_like(expected)
    for axis, motion in enumerate(model.joint):
        smoother = AxisFilter(motion, layout, axis, sites[..., axis, 1])
        xy[..., axis], variance[..., axis] = smoother.smooth(sites[..., axis, 0] - expected[..., axis])
    return Estimate(rows, xy + expected, variance, places_m, expected, sites, layout)


def _is_keepers(group: Group) -> bool:
    return len(group.teams) == len(np.unique(group.teams))


def _stock_places(grid: Grid, group: Group, model: Model, observed: np.ndarray, before: Estimate | None) -> np.ndarray:
    """The place in the stock formation that suits each player; those never seen fill the places left over."""
    teams = np.repeat([0, 1], OUTFIELD_PLAYERS)
    formations_m = np.tile(FORMATION_M, (len(observed), 2, 1))
    formation_xy = grid.play.expected(model.weights, teams, formations_m)
    if before is not None:
        observed = observed - before.team_shift(group.teams, np.zeros_like(observed))
    places_m = [closest_formation(observed[:, group.teams == team], formation_xy[:, teams == team]) for team in (0, 1)]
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
