"""One answer from several hypotheses about who is who.

Averaging a player over hypotheses that disagree about his identity would put him between two real players. So the
hidden players are treated as a set: draw whole teams from each hypothesis, match each draw to the answer by least
total distance, and move each point to the geometric median of its matches (Weiszfeld's step). The spread of those
matches is the point's uncertainty, doubts about identity included.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from interpolation.best.beliefs import kernel
from interpolation.best.estimate import Estimate
from interpolation.best.hungarian import assign
from interpolation.best.motion import STEP_S
from interpolation.match import NOBODY

DRAWS_PER_HYPOTHESIS = 8
ROUNDS = 3
SOFTENING_M = 2.0  # matches nearer than this weigh the same, which steadies the median of so few draws
STEADYING_S = 1.0  # matches change abruptly from step to step, and players do not


def agree(hypotheses: Sequence[Estimate], teams: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Positions in the last hypothesis' slots, and their variances along one axis."""
    last = hypotheses[-1]
    xy, variance = last.xy.copy(), last.variance.mean(axis=-1)
    for own in (teams == 0, teams == 1):
        means = np.stack([each.xy[:, own] for each in hypotheses], axis=1)
        spreads = np.sqrt(np.stack([each.variance[:, own] for each in hypotheses], axis=1))
        hidden = np.stack([each.rows[:, own] == NOBODY for each in hypotheses], axis=1)
        draws = np.random.default_rng(0).normal(size=(len(hypotheses), DRAWS_PER_HYPOTHESIS // 2, *means.shape[2:]))
        draws = np.concatenate([draws, -draws], axis=1) / np.sqrt((draws**2).mean(axis=(0, 1)))
        moves, matched_m2 = _median_set(*map(np.ascontiguousarray, (means, spreads, hidden, draws)))
        moves, matched_m2 = (gaussian_filter1d(each, STEADYING_S / STEP_S, axis=0) for each in (moves, matched_m2))
        xy[:, own] += moves * hidden[:, -1, :, None]
        variance[:, own] = np.where(hidden[:, -1], matched_m2, variance[:, own])
    return xy, variance


@kernel
def _median_set(
    means: np.ndarray, spreads: np.ndarray, hidden: np.ndarray, draws: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How far to move each hidden player of the last hypothesis, and half his matches' mean squared distance."""
    steps, count, players = hidden.shape
    moves, matched_m2 = np.zeros((steps, players, 2)), np.zeros((steps, players))
    team, costs, sums = np.empty((players, 2)), np.empty((players, players)), np.empty((players, 4))
    for step in range(steps):
        slots = np.flatnonzero(hidden[step, -1])
        points = np.empty((len(slots), 2))
        for row, slot in enumerate(slots):
            for axis in range(2):  # starting from the step before keeps each point with its own player
                points[row, axis] = means[step, -1, slot, axis] + moves[step - 1, slot, axis]
        for _ in range(ROUNDS):
            sums[:] = 0.0
            for which in range(count):
                use_all = hidden[step, which].sum() < len(slots)
                for draw in draws[which]:
                    size = 0
                    for player in range(players):
                        for axis in range(2):
                            team[size, axis] = means[step, which, player, axis]
                            team[size, axis] += spreads[step, which, player, axis] * draw[player, axis]
                        size += use_all or hidden[step, which, player]
                    _add_matches(points, team[:size], costs, sums)
            for row in range(len(slots)):
                for axis in range(2):
                    points[row, axis] = sums[row, axis] / sums[row, 2]
        for row, slot in enumerate(slots):
            matched_m2[step, slot] = sums[row, 3] / (2 * count * draws.shape[1])
            for axis in range(2):
                moves[step, slot, axis] = points[row, axis] - means[step, -1, slot, axis]
    return moves, matched_m2


@kernel
def _add_matches(points: np.ndarray, team: np.ndarray, costs: np.ndarray, sums: np.ndarray) -> None:
    """Match one drawn team to the points, and add to each point's weighted x and y, weight and squared distance."""
    for row in range(len(points)):
        for column in range(len(team)):
            costs[row, column] = math.sqrt(
                (points[row, 0] - team[column, 0]) ** 2 + (points[row, 1] - team[column, 1]) ** 2
            )
    for row, column in enumerate(assign(costs, len(points), len(team))):
        weight = 1 / max(costs[row, column], SOFTENING_M)
        sums[row, 0] += weight * team[column, 0]
        sums[row, 1] += weight * team[column, 1]
        sums[row, 2] += weight
        sums[row, 3] += costs[row, column] ** 2
