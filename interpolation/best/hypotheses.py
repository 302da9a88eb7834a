"""Several likely answers to who is who, found by alternating relinking with the joint smoother."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from interpolation.best.estimate import Estimate, estimate, hiding_bounds
from interpolation.best.grid import MISS, Grid
from interpolation.best.model import Model
from interpolation.best.motion import Chain, chain_of
from interpolation.best.relinking import Scene, Shape, no_tails, sweep
from interpolation.best.shape import FORMATION_M, centre_and_scale
from interpolation.match import NOBODY, OUTFIELD_PLAYERS, Group

SETTLING_ROUNDS = 2  # thrown away, while the teams' centres and scales are still poor
HYPOTHESES = 8  # more steady the answer a little, and cost time in proportion
# How long a usual place lasts, for each sweep of a round. Forgetful sweeps free a wrong link from those around it.
PLACE_DRIFTS_S = (150.0, 3000.0, 150.0, 3000.0)
INERTIA = 0.7  # share of a team's centre and scale kept from earlier rounds, so that one mistake cannot confirm itself
PERTURBATION = 0.3  # scale of the Gumbel noise: more varies the hypotheses, but makes each of them worse
PERTURBATION_TABLES = 1009  # the noise repeats after this many steps
SPARE_SIGHTINGS = 4  # beyond a full team in one frame; any more are ignored


def draw_hypotheses(grid: Grid, group: Group, model: Model) -> list[Estimate]:
    """Each round links the sightings afresh, in the opposite direction to the round before."""
    random, steps = np.random.default_rng(0), np.arange(len(grid.times_s))
    chains = [_linking_chain(model, drift_s) for drift_s in PLACE_DRIFTS_S]
    candidates = [grid.rows_of_frames(group.sightings, team, OUTFIELD_PLAYERS + SPARE_SIGHTINGS) for team in (0, 1)]
    shapes, before, found = _stock_shapes(grid, model), None, []
    for turn in range(SETTLING_ROUNDS + HYPOTHESES):
        bounds, order, rows = hiding_bounds(grid, group, before), steps[::-1] if turn % 2 else steps, []
        for team, own in enumerate(candidates):
            scene = _scene(grid, group, own, bounds[team])
            chosen = _relink(scene, shapes[team], int((group.teams == team).sum()), chains, order, random)
            rows.append(np.where(chosen == NOBODY, NOBODY, np.take_along_axis(own, chosen, axis=1)))
        before = estimate(grid, group, model, np.hstack(rows), before)
        shapes = [_updated_shape(shapes[team], before, group.teams == team) for team in (0, 1)]
        found.append(before)
    return found[SETTLING_ROUNDS:]


def _relink(
    scene: Scene, shape: Shape, players: int, chains: list[Chain], order: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Sweep to and fro, once with each chain; returns what the last sweep chose."""
    tails = no_tails(len(order), players)
    for chain, way in zip(chains, cycle((1, -1))):
        perturbation = random.gumbel(0, PERTURBATION, (min(len(order), PERTURBATION_TABLES), players, players))
        chosen = sweep(scene, shape, chain, tails, order[::way].copy(), perturbation)
    return chosen


def _linking_chain(model: Model, drift_s: float) -> Chain:
    """The slow state becomes the usual place itself, which could be anywhere in the formation."""
    axes = zip(model.solo, FORMATION_M.var(axis=0), strict=True)
    return chain_of(tuple(replace(solo, drift_s=drift_s, slow_m2=spread_m2) for solo, spread_m2 in axes))


def _scene(grid: Grid, group: Group, rows: np.ndarray, bounds: np.ndarray) -> Scene:
    xy, noise_m2 = map(np.nan_to_num, grid.measurements(group.sightings, rows))
    tracks = np.r_[group.sightings.track, NOBODY][rows]
    return Scene((rows != NOBODY).sum(axis=1), xy, noise_m2, tracks, grid.edges, bounds, MISS)


def _stock_shapes(grid: Grid, model: Model) -> list[Shape]:
    """Before any assignment: the stock formation, where the play would have it."""
    offsets_m = [np.tile(FORMATION_M * attack, (len(grid.times_s), 1, 1)) for attack in grid.play.attack]
    expected = grid.play.stock_positions(model.weights)
    return [Shape(*centre_and_scale(expected[team], offsets_m[team]), offsets_m[team]) for team in (0, 1)]


def _updated_shape(shape: Shape, found: Estimate, own: np.ndarray) -> Shape:
    offsets_m = np.ascontiguousarray(found.offsets_m[:, own])
    centre, scale = centre_and_scale(found.xy[:, own], offsets_m)
    return Shape(centre + INERTIA * (shape.centre - centre), scale + INERTIA * (shape.scale - scale), offsets_m)
