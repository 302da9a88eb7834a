"""Where a keeper stands: behind everyone, in line with his goal, and further out the further off the play is."""

import numpy as np
import pandas as pd

from aspogamo.football.pitch import GOAL_HALF_WIDTH_M, Pitch

# Of `place_signs`, from a logistic regression on SkillCorner's open data: `python -m training.fit_keepers`.
WEIGHTS = np.array([4.88, -0.18, -6.41, -3.3, 2.09, -0.19], np.float32)
MOST_LEAD_M, MOST_LAG_M = 12.0, 4.0  # further behind the last man, or ahead of him, says no more
ALONE_PLAY_M = 20.0  # from the goal line: where play is taken to be when nobody else is in view
SURE_ODDS = 4.0  # the data has no referees, no phantoms and no camera errors


def keeper_odds(points: np.ndarray, frames: np.ndarray, in_play: np.ndarray, pitch: Pitch) -> np.ndarray:
    """The log likelihood ratio of each place, for a keeper against an outfield player.

    Rows with one of the `frames` were seen together, and each is compared with the others who are `in_play`.
    """
    return np.minimum(place_signs(points, frames, in_play, pitch) @ WEIGHTS, SURE_ODDS)


def place_signs(points: np.ndarray, frames: np.ndarray, in_play: np.ndarray, pitch: Pitch) -> np.ndarray:
    x, sides = points[:, 0], np.where(points[:, 0] < 0, -1, 1)
    frames = pd.factorize(frames)[0]
    counts, sums = (np.bincount(frames, weights)[frames] - weights for weights in (1.0 * in_play, x * in_play))
    play_m = np.where(counts > 0, pitch.length_m / 2 - sides * sums / np.maximum(counts, 1), ALONE_PLAY_M)
    last_man = np.where(sides > 0, *(best_of_others(np.where(in_play, way * x, -np.inf), frames) for way in (1, -1)))
    depth_m, lead_m = np.abs(pitch.length_m / 2 - np.abs(x)), np.where(counts > 0, np.abs(x) - last_man, 0)
    signs = [
        np.ones(len(x)),
        depth_m,
        np.minimum(depth_m / np.maximum(play_m, 1), 1),
        np.abs(points[:, 1]) / (depth_m + 2 * GOAL_HALF_WIDTH_M),
        np.log1p(lead_m.clip(0, MOST_LEAD_M)),
        (-lead_m).clip(0, MOST_LAG_M),
    ]
    return np.stack(signs, axis=1, dtype=np.float32)


def best_of_others(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each value, the largest other one of its group, or minus infinity. Groups are numbered from 0."""
    best, second = np.full((2, groups.max(initial=0) + 1), -np.inf)
    np.maximum.at(best, groups, values)
    is_best = values == best[groups]
    np.maximum.at(second, groups[~is_best], values[~is_best])
    is_sole = is_best & (np.bincount(groups, is_best)[groups] == 1)
    return np.where(is_sole, second[groups], best[groups])
