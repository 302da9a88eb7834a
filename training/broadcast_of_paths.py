"""What a front end would hand over, had it watched a broadcast of a match whose true paths are known."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d
from scipy.optimize import linear_sum_assignment
from scipy.signal import lfilter, savgol_filter

import interpolation
from aspogamo.football.match import Match
from aspogamo.game.event import KICKS
from aspogamo.game.scene import RATE_HZ, lengths, rows_in
from aspogamo.run.facts import Facts
from aspogamo.run.run import Run

HALF_VIEW_M = ((13.0, -24.0), (24.0, 34.0))  # x and y of the near and the far right corner, from the camera's aim
AIM_LIMITS_M = np.array([38.0, 12.0])
PLAYER_NOISE_M, BALL_NOISE_M = 0.22, 0.3
LABEL_SLACK_S = 2.5  # a provider's kick can be this far from its moment
FETCH_M_S, ROLL_S = 3.0, 0.7


@dataclass(frozen=True, eq=False)
class Truth:
    """One period with everyone in it, at 10 Hz from time 0."""

    players: pd.DataFrame  # player, team, role
    places_m: np.ndarray  # (rows, players, 2)
    ball_m: np.ndarray
    events: pd.DataFrame  # time_s, end_time_s, type, team, player; a `stoppage` is a spell of dead ball

    @classmethod
    def load(cls, paths: Path, events: Path) -> Self:
        rows = pd.read_parquet(paths).sort_values(["player", "time_s"])
        people = rows[rows["team"] != "ball"]
        players = people.drop_duplicates("player")[["player", "team", "role"]].reset_index(drop=True)
        places_m = people[["x", "y"]].to_numpy(float).reshape(len(players), -1, 2).swapaxes(0, 1)
        return cls(players, places_m, rows.loc[rows["team"] == "ball", ["x", "y"]].to_numpy(float), pd.read_csv(events))

    @property
    def stoppages(self) -> np.ndarray:
        bounds_s = self.events.loc[self.events["type"] == "stoppage", ["time_s", "end_time_s"]].to_numpy()
        return np.rint(bounds_s * RATE_HZ).astype(int)

    @property
    def speeds_m_s(self) -> np.ndarray:
        return lengths(savgol_filter(self.places_m, rows_in(1) + 1, 2, deriv=1, delta=1 / RATE_HZ, axis=0))

    def are_kicks(self, times_s: np.ndarray, players: np.ndarray) -> np.ndarray:
        """Which of these are among the provider's kicks, one to one."""
        true = self.events[self.events["type"].isin(KICKS)]
        lags_s = np.abs(times_s[:, None] - true["time_s"].to_numpy())
        lags_s[(players[:, None] != true["player"].to_numpy()) | (lags_s > LABEL_SLACK_S)] = 10 * LABEL_SLACK_S
        found, wanted = linear_sum_assignment(lags_s)
        return np.isin(np.arange(len(times_s)), found[lags_s[found, wanted] <= LABEL_SLACK_S])

    @property
    def in_play(self) -> np.ndarray:
        in_play = np.ones(len(self.ball_m), bool)
        for first, end in self.stoppages:
            in_play[first:end] = False
        return in_play


def broadcast_run(truth: Truth, seed: int) -> Run:
    """The back end's result, with everyone named, for a camera that follows the ball and is often cut away from."""
    random, times_s = np.random.default_rng(seed), np.arange(len(truth.ball_m)) / RATE_HZ
    ball_m, on_air = _with_dead_balls(truth, random), _on_air(truth, random)
    aims_m = uniform_filter1d(ball_m + _drift(ball_m.shape, 3, random), rows_in(2), axis=0).clip(
        -AIM_LIMITS_M, AIM_LIMITS_M
    )
    (near_x, near_y), (far_x, far_y) = HALF_VIEW_M
    along_m, across_m = np.moveaxis(truth.places_m - aims_m[:, None], 2, 0)
    in_view = np.abs(along_m) < np.interp(across_m, (near_y, far_y), (near_x, far_x), 0, 0)
    rows, columns = np.nonzero(in_view & on_air[:, None])
    x, y = (truth.places_m + _drift(truth.places_m.shape, PLAYER_NOISE_M, random))[rows, columns].T
    people = truth.players.iloc[columns].assign(time_s=times_s[rows], x=x, y=y, sigma_m=PLAYER_NOISE_M)
    is_lost = _spells(len(times_s), 3.0, (0.2, 1.2), random) | _spells(len(times_s), 60, (1, 5), random)
    is_lost |= ~truth.in_play & _spells(len(times_s), 5, (1, 10), random)
    x, y = (ball_m + _drift(ball_m.shape, BALL_NOISE_M, random)).T
    ball = pd.DataFrame({"time_s": times_s, "team": "ball", "role": "ball", "x": x, "y": y, "sigma_m": BALL_NOISE_M})
    observations = pd.concat([people, ball[on_air & ~is_lost]]).sort_values("time_s", kind="stable", ignore_index=True)
    corners_m = aims_m[on_air, None] + [(-near_x, near_y), (near_x, near_y), (far_x, far_y), (-far_x, far_y)]
    views = pd.DataFrame(corners_m.reshape(-1, 2), columns=["x", "y"]).assign(time_s=times_s[on_air].repeat(4))
    tracking, course = interpolation.solve(
        observations.assign(period=1), views.assign(period=1), interpolation.Course()
    )
    return Run(Path(), Facts("broadcast", RATE_HZ, Match().following(course)), {"tracking": tracking})


def _drift(shape: tuple[int, ...], sigma_m: float, random: np.random.Generator) -> np.ndarray:
    kept = 0.88
    return lfilter([np.sqrt(1 - kept**2)], [1, -kept], random.normal(0, sigma_m, shape), axis=0)


def _spells(count: int, every_s: float, lengths_s: tuple[float, float], random: np.random.Generator) -> np.ndarray:
    flags = np.zeros(count, bool)
    for first in np.flatnonzero(random.random(count) < 1 / rows_in(every_s)):
        flags[first : first + rows_in(random.uniform(*lengths_s))] = True
    return flags


def _on_air(truth: Truth, random: np.random.Generator) -> np.ndarray:
    on_air = ~_spells(len(truth.ball_m), 70, (1, 6), random)
    for first, end in truth.stoppages:
        if end - first > rows_in(6) and random.random() < 0.6:
            on_air[first + rows_in(random.uniform(0.5, 4)) : end + rows_in(random.uniform(-6, 2))] = False
    on_air[[0, -1]] = True
    return on_air


def _with_dead_balls(truth: Truth, random: np.random.Generator) -> np.ndarray:
    """Providers freeze a dead ball. A real one mostly rolls on, and is then brought to where play restarts."""
    ball_m = truth.ball_m.copy()
    for first, end in truth.stoppages:
        if random.random() < 0.25 or end + rows_in(0.5) >= len(ball_m):
            continue
        velocity_m_s = (ball_m[first] - ball_m[first - rows_in(0.5)]) / 0.5
        spot_m, pace_m_s = ball_m[end + rows_in(0.3)], FETCH_M_S * random.uniform(0.5, 2.5)
        rolled_s = ROLL_S * -np.expm1(-np.arange(end - first) / rows_in(ROLL_S))
        rolling_m = ball_m[first] + random.uniform(0.2, 1) * np.outer(rolled_s, velocity_m_s)
        fetching = min(rows_in(lengths(spot_m - rolling_m[-1]) / pace_m_s) + 1, (end - first) // 2)
        placed = end - first - random.integers(1, (end - first) // 3 + 2)
        shares = np.interp(np.arange(end - first), (placed - fetching, placed), (0, 1))[:, None]
        ball_m[first:end] = (1 - shares) * rolling_m + shares * spot_m
        ball_m[end : end + rows_in(0.3)] = spot_m
    return ball_m
