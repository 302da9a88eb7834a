"""Several likely answers to who is who, found by alternating relinking with the joint smoother."""

from dataclasses import replace

import numpy as np

from interpolation.best.estimate import Estimate, estimate
from interpolation.best.grid import MISS, Grid
from interpolation.best.model import Model
from interpolation.best.motion import Chain, chain_of
from interpolation.best.relinking import Scene, no_tails, sweep
from interpolation.best.shape import FORMATION_M, centre_and_scale
from interpolation.match import NOBODY, OUTFIELD_PLAYERS, Group

SETTLING_ROUNDS = 2  # thrown away, while the teams' centres and scales are still poor
HYPOTHESES = 6  # more cost time in proportion
SWEEPS_PER_ROUND = 6
LUCK = 0.7  # scale of the Gumbel noise: a swap meets four draws where an exact sampler's has two
LUCK_TABLES = 1009  # the noise repeats after this many steps
PLACE_DRIFT_S = 600.0  # players change places over about this long
FORGETFUL_DRIFT_S = 60.0  # each round starts like this, so that a wrong link is not held fast by those around it
SPARE_SIGHTINGS = 4  # beyond a full team in one frame; any more are ignored


def draw_hypotheses(grid: Grid, group: Group, model: Model) -> list[Estimate]:
    random = np.random.default_rng(0)
    teams = [_TeamLinker(grid, group, team, random) for team in (0, 1)]
    formations_m = np.tile(FORMATION_M, (len(grid.times_s), 2, 1))
    slot_teams = np.repeat([0, 1], OUTFIELD_PLAYERS)
    xy = grid.play.expected(model.weights, slot_teams, formations_m)
    offsets_m = formations_m * grid.play.attack[slot_teams, None]
    chains = [
        _linking_chain(model, drift_s)
        for drift_s in np.geomspace(FORGETFUL_DRIFT_S, PLACE_DRIFT_S, SWEEPS_PER_ROUND // 2).repeat(2)
    ]
    found: list[Estimate] = []
    for _ in range(SETTLING_ROUNDS + HYPOTHESES):
        shapes = [centre_and_scale(xy[:, slot_teams == team], offsets_m[:, slot_teams == team]) for team in (0, 1)]
        rows = np.hstack([team.relink(*shape, chains) for team, shape in zip(teams, shapes, strict=True)])
        found.append(estimate(grid, group, model, rows, found[-1] if found else None))
        xy, offsets_m, slot_teams = found[-1].xy, found[-1].layout.offsets_m, group.teams
    return found[SETTLING_ROUNDS:]


def _linking_chain(model: Model, drift_s: float) -> Chain:
    """The slow state becomes the usual place itself, which could be anywhere in the formation."""
    axes = zip(model.solo, FORMATION_M.var(axis=0), strict=True)
    return chain_of(tuple(replace(solo, drift_s=drift_s, slow_m2=solo.slow_m2 + spread_m2) for solo, spread_m2 in axes))


class _TeamLinker:
    def __init__(self, grid: Grid, group: Group, team: int, random: np.random.Generator) -> None:
        self._players, self._random = int((group.teams == team).sum()), random
        self._rows = grid.rows_of_frames(group.sightings, team, self._players + SPARE_SIGHTINGS)
        xy, noise_m2 = grid.measurements(group.sightings, self._rows)
        tracks = np.r_[group.sightings.track, NOBODY][self._rows]
        counts = (self._rows != NOBODY).sum(axis=1)
        self._scene = Scene(
            counts, np.nan_to_num(xy), np.nan_to_num(noise_m2), tracks, grid.edges, grid.half_pitch_m, MISS
        )
        self._tails = no_tails(len(xy), self._players)
        self._order = np.arange(len(xy))

    def relink(self, centre: np.ndarray, scale: np.ndarray, chains: list[Chain]) -> np.ndarray:
        """Sweep once with each chain; returns the (steps, players) rows that the last sweep chose."""
        for chain in chains:
            luck = self._random.gumbel(0, LUCK, (min(len(centre), LUCK_TABLES), self._players, self._players))
            chosen = sweep(self._scene, centre, scale, chain, self._tails, self._order, luck)
            self._order = self._order[::-1].copy()
        return np.where(chosen == NOBODY, NOBODY, np.take_along_axis(self._rows, chosen, axis=1))
