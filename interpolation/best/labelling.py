"""Give a slot to the sightings between the steps, which the relinking did not look at."""

import numpy as np

from interpolation.best.beliefs import kernel
from interpolation.best.grid import Grid
from interpolation.best.hungarian import assign
from interpolation.match import NOBODY, Group, resample

SLACK_M2 = 1.0  # how far a sighting strays from the straight line between two steps, squared
GATE = 25.0  # squared standard deviations beyond which a sighting is nobody's


def label_sightings(grid: Grid, group: Group, rows: np.ndarray, xy: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The slot of every sighting: as `rows` has it in the steps' frames, and by the nearest path in the others."""
    seen = group.sightings
    slots = np.full(len(seen), NOBODY)
    for team in (0, 1):
        own = np.flatnonzero(group.teams == team)
        between = np.flatnonzero((seen.team == team) & ~np.isin(seen.time_s, grid.frames_s))
        frames_s, starts = np.unique(seen.time_s[between], return_index=True)
        paths = np.stack([resample(np.c_[xy[:, slot], variance[:, slot]], grid.times_s, frames_s) for slot in own], 1)
        slots[between] = np.r_[own, NOBODY][_match_frames(seen.xy[between], np.r_[starts, len(between)], paths)]
    slots[rows[rows != NOBODY]] = np.nonzero(rows != NOBODY)[1]
    return slots


@kernel
def _match_frames(xy: np.ndarray, starts: np.ndarray, paths: np.ndarray) -> np.ndarray:
    """`paths` is (frames, players, x y and variance), and frame k's sightings are xy[starts[k]:starts[k + 1]]."""
    players = paths.shape[1]
    result = np.full(len(xy), NOBODY)
    for frame in range(len(paths)):
        first, count = starts[frame], starts[frame + 1] - starts[frame]
        costs = np.zeros((players, max(players, count)))
        for player in range(players):
            x, y, variance = paths[frame, player, 0], paths[frame, player, 1], paths[frame, player, 2] + SLACK_M2
            for column in range(count):
                squared = ((xy[first + column, 0] - x) ** 2 + (xy[first + column, 1] - y) ** 2) / variance
                costs[player, column] = min(squared + 2 * np.log(variance) - GATE, 0.0)
        for player, column in enumerate(assign(costs, players, costs.shape[1])):
            if costs[player, column] < 0:
                result[first + column] = player
    return result
