"""Where a player is expected, from his usual place in the team and from the ball.

In each team's own frame (attacking to the right, the pitch running from -1 to 1), the expected position is a
polynomial in the usual place whose coefficients follow the play: the ball now, its recent past, its near future, who
has it, and whether it lies waiting for a restart. The model is the same on both wings.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.optimize import linear_sum_assignment

from interpolation.best.motion import STEP_S
from interpolation.match import Stretch, resample

# Usual places about the team's centre, for players who are hardly seen: a 4-2-3-1, in metres.
FORMATION_M = np.array(
    [(-11, 7), (-11, -7), (-5, 19), (-5, -19), (-2, 6), (-2, -6), (8, 16), (8, -16), (7, 0), (13, 0)], float
)
PLACE_UNIT_M = 10.0
BALL_WINDOWS_S = (3, 9, 27)  # players answer the ball's mean position over these, before and after
STEADY_BALL_S = 2.5  # the team's shape changes no faster than this
POSSESSION_S = 3.0
POSSESSION_REACH_M = 3.0  # a team that is this much nearer to the ball has it
WAITING_S, WAITING_M = 3.0, 3.0  # a ball that keeps within so many metres for about so long each way is dead
CORNER_REACH, GOAL_KICK_REACH = 0.2, 0.2  # in half-pitches, from the flag and from the middle of the goal area


class BallContext:
    """The ball and possession at each step, as each team sees them."""

    def __init__(self, stretch: Stretch, times_s: np.ndarray) -> None:
        self.ball = stretch.ball_at(times_s)
        self.attack, self.half_pitch_m = stretch.attack, stretch.half_pitch_m
        possession = _home_possession(stretch, times_s)
        self.possession, self.waiting = possession, _waiting(self.ball)
        self.terms = [
            _play_terms(self.ball * attack / stretch.half_pitch_m, has_ball, self.waiting)
            for attack, has_ball in zip(stretch.attack, (possession, -possession), strict=True)
        ]

    def expected(self, weights: tuple[np.ndarray, ...], teams: np.ndarray, places_m: np.ndarray) -> np.ndarray:
        """(steps, players, 2) on the pitch, from the usual places in each team's own frame."""
        xy = np.empty_like(places_m)
        for team, attack in enumerate(self.attack):
            for axis, pairs in enumerate(self._factors(team, places_m[:, teams == team])):
                sizes = [len(place) * play.shape[1] for place, play in pairs]
                total = sum(
                    np.einsum("kti,tk->ti", place, play @ part.reshape(-1, len(place)))
                    for (place, play), part in zip(pairs, np.split(weights[axis], np.cumsum(sizes)[:-1]), strict=True)
                )
                xy[:, teams == team, axis] = total * attack * self.half_pitch_m[axis]
        return xy

    def stock_positions(self, weights: tuple[np.ndarray, ...]) -> list[np.ndarray]:
        """For each team, the (steps, places, 2) positions expected of the stock formation."""
        teams = np.repeat([0, 1], len(FORMATION_M))
        return np.split(self.expected(weights, teams, np.tile(FORMATION_M, (len(self.ball), 2, 1))), 2, axis=1)

    def regressors(self, axis: int, teams: np.ndarray, places_m: np.ndarray) -> np.ndarray:
        """(weights, steps, players), such that `expected` along the axis is their weighted sum."""
        by_team = []
        for team, attack in enumerate(self.attack):
            pairs = self._factors(team, places_m[:, teams == team])[axis]
            products = [term[:, None] * place for place, play in pairs for term in play.T]
            by_team.append(np.concatenate(products) * attack * self.half_pitch_m[axis])
        return np.concatenate(by_team, axis=-1)

    def _factors(self, team: int, places_m: np.ndarray) -> tuple[list[tuple[np.ndarray, np.ndarray]], ...]:
        """For each axis, pairs of terms of the place and of the play. Mirroring the wings must mirror y alone."""
        depth, side = np.moveaxis(places_m, -1, 0) / PLACE_UNIT_M
        even_place = np.array([np.ones_like(depth), depth, np.hypot(side, 0.5) - 1])
        odd_place = np.array([side, side * np.tanh(depth)])
        even_play, odd_play = self.terms[team]
        return [(even_place, even_play), (odd_place, odd_play)], [(odd_place, even_play), (even_place, odd_play)]


def _play_terms(ball: np.ndarray, has_ball: np.ndarray, waiting: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Terms that stay the same when the wings are mirrored, and terms that change sign."""
    steady = gaussian_filter1d(ball, STEADY_BALL_S / STEP_S, axis=0, mode="nearest")
    means = [gaussian_filter1d(ball, 1 / STEP_S, axis=0, mode="nearest")]
    for window_s in BALL_WINDOWS_S:
        size = 2 * int(window_s / STEP_S / 2) + 1
        one_sided = (uniform_filter1d(ball, size, 0, mode="nearest", origin=way * (size // 2)) for way in (1, -1))
        means += [gaussian_filter1d(mean, 1 / STEP_S, axis=0, mode="nearest") for mean in one_sided]
    leads = np.array(means) - steady
    x, y = steady.T
    even = [np.ones_like(x), x, x**2, x**3, y**2, has_ball, has_ball * x, *leads[..., 0]]
    odd = [y, y * x, y * x**2, y**3, has_ball * y, *leads[..., 1]]
    corner = np.exp(-((np.abs(x) - 1) ** 2 + (np.abs(y) - 1) ** 2) / (2 * CORNER_REACH**2))
    goal_kick = np.exp(-((np.abs(x) - 0.9) ** 2 + y**2 / 2) / (2 * GOAL_KICK_REACH**2))
    even += [waiting * term for term in (1, x, corner, corner * x, goal_kick, goal_kick * x)]
    odd += [waiting * y, waiting * corner * y]
    return np.transpose(even), np.transpose(odd)


def _waiting(ball: np.ndarray) -> np.ndarray:
    """From 1, where the ball lies still, to 0 in open play."""
    mean, mean_square = (gaussian_filter1d(ball**power, WAITING_S / STEP_S, axis=0, mode="nearest") for power in (1, 2))
    stillness = np.exp(-(mean_square - mean**2).sum(axis=1) / (2 * WAITING_M**2))
    return gaussian_filter1d(stillness, WAITING_S / STEP_S, mode="nearest")


def _home_possession(stretch: Stretch, times_s: np.ndarray) -> np.ndarray:
    """From 1, when the home team has been nearest to the ball, to -1; 0 where that is not known."""
    seen = stretch.outfield.sightings
    if not len(stretch.ball):
        return np.zeros(len(times_s))
    distances_m = np.linalg.norm(seen.xy - resample(stretch.ball.xy, stretch.ball.time_s, seen.time_s), axis=1)
    nearest_m = np.full((2, len(times_s)), 5 * POSSESSION_REACH_M)
    np.minimum.at(nearest_m, (seen.team, np.rint((seen.time_s - times_s[0]) / STEP_S).astype(int)), distances_m)
    lead = np.tanh((nearest_m[1] - nearest_m[0]) / POSSESSION_REACH_M)
    return gaussian_filter1d(lead, POSSESSION_S / STEP_S, mode="nearest")


def closest_formation(xy: np.ndarray, formation_xy: np.ndarray) -> np.ndarray:
    """A place in `FORMATION_M` for each of a team's players, from his positions (NaN if unseen) and each place's."""
    seen, known = ~np.isnan(xy[..., 0]), np.nan_to_num(xy)
    costs = seen.T @ (formation_xy**2).sum(axis=-1) - 2 * np.einsum("tia,tja->ij", known, formation_xy, optimize=True)
    return FORMATION_M[linear_sum_assignment(costs / np.maximum(seen.sum(axis=0), 1)[:, None])[1]]


def centre_and_scale(xy: np.ndarray, offsets_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """At each step, the least-squares fit of one team's xy = centre + scale x offset, along each axis."""
    mean_offset = offsets_m.mean(axis=1)
    spread = offsets_m - mean_offset[:, None]
    scale = (spread * xy).sum(axis=1) / ((spread**2).sum(axis=1) + PLACE_UNIT_M)
    return xy.mean(axis=1) - scale * mean_offset, scale
