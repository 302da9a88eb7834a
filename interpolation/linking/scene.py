"""The whole match on one clock, with where the play is and what the camera shows at each second."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from interpolation.course import TEAMS, Course
from interpolation.match import resample
from interpolation.views import Views, edges_around

BREAK_S = 45.0  # stands for a break of any length: where a player was before it says next to nothing
PERIOD_SPAN_S = 1e5  # more than any period lasts
PLAY_SMOOTHING_S = 2.0  # players follow the play slowly, and the people in view change
SAME_VIEW_S = 0.5
PITCH_MARGIN_M = 1.0  # the last metre inside a line is no place to hide


class Scene(NamedTuple):
    """As one team meets it, attacking to the right throughout. Step n is at n seconds on the clock."""

    play: np.ndarray  # (steps, 2): the middle of the outfield players in view
    edges: np.ndarray  # (steps, edges, 3), as `Views.edges_at` gives them
    bounds: np.ndarray  # (axis, least and greatest): where a player can hide
    on_air: np.ndarray  # (steps,)


class Stage:
    """Lays a match's stretches end to end, and turns the pitch round for each team and period."""

    def __init__(
        self, people: pd.DataFrame, views: pd.DataFrame, course: Course, pitch_size_m: tuple[float, float]
    ) -> None:
        """Both tables have period, time_s, x and y, in order of time. `people` has is_outfield too, and some rows."""
        moments, counts, sums = _moments(people)
        self._origins_s = moments.groupby("period").time_s.min().to_dict()
        elapsed_s = self._elapsed_s(moments.period.to_numpy(), moments.time_s.to_numpy())
        stretches = np.c_[moments.period, course.stretch_at(moments.time_s.to_numpy())]
        firsts = np.r_[0, 1 + np.flatnonzero(np.diff(stretches, axis=0).any(axis=1))]
        spans_s = np.c_[elapsed_s[firsts], elapsed_s[np.r_[firsts[1:], len(moments)] - 1]] + (-1, 1)
        spans_s[1:, 0] = np.maximum(spans_s[1:, 0], (spans_s[1:, 0] + spans_s[:-1, 1]) / 2)
        spans_s[:-1, 1] = np.minimum(spans_s[:-1, 1], spans_s[1:, 0])
        lengths_s = np.ceil(spans_s[:, 1] - spans_s[:, 0] + BREAK_S)
        offsets_s = 1 + np.cumsum(lengths_s) - lengths_s - elapsed_s[firsts]
        self._knots_s = spans_s.ravel(), (spans_s + offsets_s[:, None]).ravel()

        steps_s = np.arange(np.ceil(self._knots_s[1][-1]) + 2)
        stretch = self.stretch_at(steps_s)
        self._home_attacks = np.array([course.home_attacks.get(period, 1) for period in stretches[firsts, 0]])[stretch]
        steps = np.rint(self.clock_s(moments)).astype(int)
        counts, *sums = (np.bincount(steps, values, len(steps_s)) for values in (counts, *sums))
        self._on_air = counts > 0
        middles = np.transpose(sums)[self._on_air] / counts[self._on_air, None]
        self._play = gaussian_filter1d(resample(middles, steps_s[self._on_air], steps_s), PLAY_SMOOTHING_S, axis=0)
        if len(views):
            outlines = Views(self.clock_s(views), views[["x", "y"]].to_numpy(float))
            self._edges = outlines[self._is_within(views)].edges_at(steps_s, SAME_VIEW_S)
        else:
            outfield = people[_is_counted(people)]
            self._edges = edges_around(
                self.clock_s(outfield), outfield[["x", "y"]].to_numpy(float), steps_s, SAME_VIEW_S
            )
        self._reach_m = np.array(pitch_size_m, float) / 2 - PITCH_MARGIN_M

    def clock_s(self, rows: pd.DataFrame) -> np.ndarray:
        return np.interp(self._elapsed_s(rows.period.to_numpy(), rows.time_s.to_numpy(float)), *self._knots_s)

    def stretch_at(self, clock_s: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._knots_s[1][2::2] - BREAK_S / 2, clock_s)

    def clock_at(self, period: int, time_s: float) -> float:
        return float(self.clock_s(pd.DataFrame({"period": [period], "time_s": [time_s]}))[0])

    def moment(self, clock_s: float) -> tuple[int, float]:
        """The period and the time. A moment within a break is put at the start of the play after it."""
        knot = int(np.searchsorted(self._knots_s[1], clock_s))
        is_in_break = knot % 2 == 0 and knot < len(self._knots_s[0])
        elapsed_s = self._knots_s[0][knot] if is_in_break else np.interp(clock_s, *self._knots_s[::-1])
        period = round(elapsed_s / PERIOD_SPAN_S)
        return period, round(float(elapsed_s - period * PERIOD_SPAN_S + self._origins_s[period]), 3)

    def scene(self, team: str) -> Scene:
        attack = self._attack(team)
        edges = self._edges.copy()
        edges[..., :2] *= attack[:, None, None]
        return Scene(self._play * attack[:, None], edges, np.c_[-self._reach_m, self._reach_m], self._on_air)

    def own_xy(self, team: str, rows: pd.DataFrame) -> np.ndarray:
        attacks = self._attack(team)[np.rint(self.clock_s(rows)).astype(int), None]
        return np.multiply(rows[["x", "y"]].to_numpy(float), attacks, order="C")

    def _attack(self, team: str) -> np.ndarray:
        return self._home_attacks * (1.0 if team == TEAMS[0] else -1.0)

    def _elapsed_s(self, periods: np.ndarray, times_s: np.ndarray) -> np.ndarray:
        origins_s = pd.Series(self._origins_s).reindex(periods, fill_value=0).to_numpy(float)
        return periods * PERIOD_SPAN_S + (times_s - origins_s).clip(-PERIOD_SPAN_S / 2, PERIOD_SPAN_S / 2)

    def _is_within(self, rows: pd.DataFrame) -> np.ndarray:
        elapsed_s = self._elapsed_s(rows.period.to_numpy(), rows.time_s.to_numpy(float))
        return np.searchsorted(self._knots_s[0], elapsed_s) % 2 == 1


def _is_counted(people: pd.DataFrame) -> np.ndarray:
    return people.is_outfield.to_numpy(bool) | (not people.is_outfield.any())


def _moments(people: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, list[np.ndarray]]:
    """The period and the time of each frame; how many outfield players it shows; and the sums of their x and y."""
    periods, times_s, is_counted = people.period.to_numpy(), people.time_s.to_numpy(), _is_counted(people)
    starts = np.flatnonzero(np.r_[True, (periods[1:] != periods[:-1]) | (times_s[1:] != times_s[:-1])])
    sums = [np.add.reduceat(np.where(is_counted, people[axis], 0), starts, dtype=float) for axis in "xy"]
    return people[["period", "time_s"]].iloc[starts], np.add.reduceat(is_counted, starts, dtype=np.int32), sums
