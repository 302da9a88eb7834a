"""A small learned correction to where the smoother puts hidden players.

The smoother is linear and Gaussian. A network of two layers, fitted by `training/fit_correction.py`, adds what that
misses: defenders hold a line, markers keep to their men, and nobody hurries while the ball is dead. It sees each
player in his team's own frame, and is made the same on both wings by averaging it with its mirror image.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from interpolation import parameters
from interpolation.best.estimate import Estimate, are_keepers
from interpolation.best.grid import Grid
from interpolation.best.motion import STEP_S
from interpolation.match import NOBODY, Group

UNIT_M, UNIT_M_S = 10.0, 3.0
BALL_LAGS_S = (-10, -3, 3, 10)
RECENT_S = (3.0, 12.0)
NEIGHBOURHOOD_M = 8.0
LONGEST_S = 60.0  # a sighting further off in time says no more
STEADYING_S = 0.8
BATCH_STEPS = 600


@dataclass(frozen=True)
class Situations:
    """What the network is told of each hidden player at each step."""

    vectors: np.ndarray  # (n, any, 2), whose y changes sign in a mirror
    scalars: np.ndarray  # (n, any)
    spread_m: np.ndarray  # (n,) the smoother's standard deviation, which is the unit of the correction

    def inputs(self, wing: int) -> np.ndarray:
        return np.c_[(self.vectors * np.array((1, wing), np.float32)).reshape(len(self.scalars), -1), self.scalars]


def corrected(grid: Grid, group: Group, found: Estimate) -> Estimate:
    """The last step of an estimate: it is not fed back into the smoother. Keepers are left as they are."""
    if are_keepers(group.teams):
        return found
    hidden, attack = found.rows == NOBODY, grid.play.attack[group.teams, None]
    moves = np.zeros_like(found.xy)
    if hidden.any():
        known = situations(grid, group, found)
        both_wings = (_network(known.inputs(wing)) * (1, wing) for wing in (1, -1))
        moves[hidden] = sum(both_wings) / 2 * known.spread_m[:, None]
    moves = gaussian_filter1d(moves, STEADYING_S / STEP_S, axis=0) * hidden[..., None]
    return replace(found, xy=found.xy + moves * attack)


def situations(grid: Grid, group: Group, found: Estimate) -> Situations:
    """In the order of `found.rows == NOBODY`."""
    seen, attack, play = found.rows != NOBODY, grid.play.attack[group.teams], grid.play
    xy, (step, slot) = found.xy.astype(np.float32), np.nonzero(~seen)
    here, velocity, ball = xy[step, slot], np.gradient(xy, STEP_S, axis=0), play.ball[step]
    vectors = [
        here / grid.half_pitch_m,
        ball / grid.half_pitch_m,
        (ball - here) / (2 * UNIT_M),
        (found.expected[step, slot] - here) / UNIT_M,
        found.offsets_m[step, slot] / UNIT_M,
        velocity[step, slot] / UNIT_M_S,
        *(
            (play.ball[np.clip(step + int(lag_s / STEP_S), 0, len(xy) - 1)] - ball) / (2 * UNIT_M)
            for lag_s in BALL_LAGS_S
        ),
        *_neighbours(xy, group.teams)[:, step, slot] / UNIT_M,
    ]
    scalars = [play.waiting[step], play.possession[step] * np.where(group.teams[slot], -1, 1)]
    for nearest, nearest_view in zip(
        _nearest_steps(seen), _nearest_steps(seen.any(axis=1, keepdims=True)), strict=True
    ):
        then = nearest[step, slot]
        away_s, blind_s = (np.abs(steps - step) * STEP_S for steps in (then, nearest_view[step, 0]))
        then, lately = then.clip(0, len(xy) - 1), np.exp(-away_s / LONGEST_S)[:, None]
        vectors += [(xy[then, slot] - here) / UNIT_M * lately, velocity[then, slot] / UNIT_M_S * lately**8]
        scalars += [*(np.exp(-away_s / recent_s) for recent_s in RECENT_S), np.tanh(blind_s / RECENT_S[0])]
    for team in (group.teams[slot], 1 - group.teams[slot]):
        members = [xy[:, group.teams == each] for each in (0, 1)]
        vectors.append((np.array([own.mean(axis=1) for own in members])[team, step] - here) / UNIT_M)
        deepest = np.array(
            [
                np.sort(own[..., 0] * way)[:, :3].mean(axis=1) * way
                for own, way in zip(members, play.attack, strict=True)
            ]
        )
        scalars.append(np.tanh((deepest[team, step] - here[:, 0]) * attack[slot] / UNIT_M))
    spreads_m = np.sqrt(found.variance[step, slot])
    scalars += [*spreads_m.T / UNIT_M]
    turned = np.stack(vectors, axis=1, dtype=np.float32) * attack[slot, None, None].astype(np.float32)
    return Situations(turned, np.stack(scalars, axis=1, dtype=np.float32), spreads_m.mean(axis=1))


def _nearest_steps(seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each step and column, the last step seen and the next; far off where there is none."""
    steps, far = np.arange(len(seen))[:, None], len(seen) + int(10 * LONGEST_S / STEP_S)
    last = np.maximum.accumulate(np.where(seen, steps, -far))
    return last, np.minimum.accumulate(np.where(seen, steps, 2 * far)[::-1])[::-1]


def _neighbours(xy: np.ndarray, teams: np.ndarray) -> np.ndarray:
    """(2, steps, slots, 2): the way to the team-mates nearby, and to the opponents."""
    is_mate, found = (teams[:, None] == teams).astype(np.float32), []
    for batch in np.split(xy, range(BATCH_STEPS, len(xy), BATCH_STEPS)):
        x, y = np.moveaxis(batch, -1, 0)
        closeness = np.exp(
            ((x[:, :, None] - x[:, None]) ** 2 + (y[:, :, None] - y[:, None]) ** 2) / (-2 * NEIGHBOURHOOD_M**2)
        )
        weights = np.array([closeness * is_mate, closeness * (1 - is_mate)])
        totals = weights.sum(axis=-1, keepdims=True)
        found.append((weights @ batch - totals * batch) / (totals + 0.1))
    return np.concatenate(found, axis=1)


def _network(inputs: np.ndarray) -> np.ndarray:
    *hidden_layers, (weights, bias) = _layers()
    for hidden_weights, hidden_bias in hidden_layers:
        inputs = np.maximum(inputs @ hidden_weights + hidden_bias, 0)
    return inputs @ weights + bias


@cache
def _layers() -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (np.array(layer["weights"], np.float32), np.array(layer["bias"], np.float32))
        for layer in parameters.load("correction")
    ]
