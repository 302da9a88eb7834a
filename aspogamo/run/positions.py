"""A run's long table as arrays over time and players, which is how the report and most exports need it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from aspogamo.errors import InputError
from aspogamo.football.match import Match
from aspogamo.football.players import team_and_ordinal
from aspogamo.run.run import Run
from interpolation.course import TEAMS

MEASURES = ("x", "y", "vx", "vy", "error_m", "visible", "z")
BALL = -1  # the last column
SHORTEST_GAP_S = 1.0  # dropped video frames leave shorter holes than this; a break leaves longer ones
VIEW_REACH_S = 0.25  # views are stored for the frames that were analysed, which lie closer together than this
PERIOD_SPACING_S = 1e6  # longer than any period, so that one number orders periods and times


@dataclass(frozen=True, eq=False)
class Positions:
    """Rows are times. Columns are the rows of `players`, then the ball. Whoever is not on the pitch is NaN."""

    match: Match
    players: pd.DataFrame  # player, team, role, name, number: home then away, each in the order of its identities
    periods: np.ndarray
    frames: np.ndarray
    times_s: np.ndarray
    places_m: np.ndarray  # (times, columns, 2)
    speeds_m_s: np.ndarray
    errors_m: np.ndarray
    visible: np.ndarray
    ball_heights_m: np.ndarray  # NaN where unknown

    @classmethod
    def of(cls, run: Run, most_rate_hz: float = np.inf) -> Self:
        """Every time of `run.tracking`, or every few of them, so as to come near a lower rate."""
        if run.times.empty:
            raise InputError(f"{run.folder} holds no positions")
        stride = max(round(1 / (_usual_step_s(run.times["time_s"].to_numpy()) * most_rate_hz)), 1)
        periods, frames, times_s = (run.times[name].to_numpy()[::stride].copy() for name in run.times)
        moments, labels, players = _moments(periods, frames), _in_order(run.players), squads(run)
        shape = len(moments), len(players) + 1
        places = np.full((*shape, 2), np.nan, np.float32)
        speeds, errors, heights = (np.full(size, np.nan, np.float32) for size in (shape, shape, shape[0]))
        visible = np.zeros(shape, bool)
        for table in run.windows("tracking"):
            own, columns = _moments(table["period"].to_numpy(), table["frame"].to_numpy()), _columns(table, labels)
            rows = moments.searchsorted(own).clip(max=len(moments) - 1)
            kept = np.flatnonzero((moments[rows] == own) & (columns >= 0))
            cells, is_ball = (rows[kept], columns[kept]), columns[kept] == len(players)
            x, y, vx, vy, error_m, seen, z = (table[name].to_numpy()[kept].astype(np.float32) for name in MEASURES)
            places[cells], speeds[cells], errors[cells], visible[cells] = (
                np.c_[x, y],
                np.hypot(vx, vy),
                error_m,
                seen == 1,
            )
            heights[cells[0][is_ball]] = z[is_ball]
        return cls(run.match, players, periods, frames, times_s, places, speeds, errors, visible, heights)

    def __len__(self) -> int:
        return len(self.times_s)

    @cached_property
    def present(self) -> np.ndarray:
        return np.isfinite(self.places_m[..., 0])

    @cached_property
    def step_s(self) -> float:
        return _usual_step_s(self.times_s)

    @cached_property
    def clock_s(self) -> np.ndarray:
        """The times, made to run on where the input's clock starts again with each period."""
        steps = np.diff(self.times_s, prepend=-np.inf)
        return self.times_s + np.cumsum(np.where(steps > 0, 0, self.step_s - steps))

    @cached_property
    def runs_on(self) -> np.ndarray:
        """Whether the next row follows each one with no break between them."""
        is_close = np.diff(self.times_s) < max(SHORTEST_GAP_S, 1.5 * self.step_s)
        return np.append(
            is_close & (np.diff(self.periods) == 0) & (np.diff(self.match.stretch_at(self.times_s)) == 0), False
        )

    @cached_property
    def durations_s(self) -> np.ndarray:
        """How much playing time each row stands for."""
        return np.where(self.runs_on, np.diff(self.times_s, append=0), self.step_s)

    @cached_property
    def home_attacks(self) -> dict[int, int]:
        """For each period that has rows: 1 if home attacks to the right, else -1."""
        return {period: self.match.home_attacks[period] for period in np.unique(self.periods).tolist()}

    def attacks(self, team: str) -> np.ndarray:
        """For each row, the sign that turns the pitch so that the team attacks to the right."""
        return pd.Series(self.periods).map(self.home_attacks).to_numpy(np.int8) * (1 if team == "home" else -1)

    def columns_of(self, team: str, role: str | None = None) -> np.ndarray:
        return np.flatnonzero((self.players["team"] == team) & ((self.players["role"] == role) | (role is None)))

    def column_of(self, team: str, player: str) -> int | None:
        """For a player as `tracking` labels him."""
        return self._columns_by_label.get((team, player), self._columns_by_label.get((team, f"{team}_{player}")))

    @cached_property
    def _columns_by_label(self) -> dict[tuple[str, str], int]:
        labels = zip(self.players["team"], self.players["player"], strict=True)
        return {label: column for column, label in enumerate(labels)}

    def at_rate(self, rate_hz: int) -> Self:
        """At each multiple of 1/rate on `clock_s`, linearly between rows. `frames` then counts those multiples."""
        ticks = np.arange(round(self.clock_s[0] * rate_hz), round(self.clock_s[-1] * rate_hz) + 1)
        where = np.interp(ticks / rate_hz, self.clock_s, np.arange(len(self)))
        before, nearest = where.astype(int), where.round().astype(int)
        is_joined = self.runs_on[before]
        kept = is_joined | (np.round(self.clock_s[nearest] * rate_hz) == ticks)
        copied = {field.name: getattr(self, field.name)[nearest[kept]] for field in fields(self)[2:]}
        start, end = (np.where(is_joined, row, nearest)[kept] for row in (before, before + 1))
        shares = (where - before)[kept, None]
        for places_m, nearest_m in zip(self.places_m.swapaxes(0, 1), copied["places_m"].swapaxes(0, 1), strict=True):
            blended = places_m[start] + shares * (places_m[end] - places_m[start])
            np.copyto(nearest_m, blended, where=np.isfinite(blended))
        times_s = ticks[kept] / rate_hz - (self.clock_s - self.times_s)[nearest[kept]]
        return replace(self, **copied | {"frames": ticks[kept], "times_s": times_s.round(3)})

    def play(self, run: Run) -> pd.DataFrame:
        """The row of `run.play` nearest to each time."""
        known = _moments(run.play["period"].to_numpy(), run.play["time_s"].to_numpy())
        nearest = np.interp(_moments(self.periods, self.times_s), known, np.arange(len(known))).round().astype(int)
        return run.play.iloc[nearest].reset_index(drop=True)

    def views_m(self, views: pd.DataFrame) -> np.ndarray:
        """The (times, corners, 2) ground in view, NaN where unknown. Shorter polygons repeat their last corner."""
        if views.empty:
            return np.full((len(self), 0, 2), np.nan)
        moments = _moments(views["period"].to_numpy(), views["time_s"].to_numpy())
        order = np.argsort(moments, kind="stable")
        known, firsts, counts = np.unique(moments[order], return_index=True, return_counts=True)
        wanted = _moments(self.periods, self.times_s)
        nearest = np.interp(wanted, known, np.arange(len(known))).round().astype(int)
        corners = firsts[nearest, None] + np.minimum(np.arange(counts.max()), counts[nearest, None] - 1)
        polygons = views[["x", "y"]].to_numpy(float)[order[corners]]
        polygons[np.abs(known[nearest] - wanted) > max(VIEW_REACH_S, _usual_step_s(known) / 2)] = np.nan
        return polygons


def squads(run: Run) -> pd.DataFrame:
    """Both teams' rows of `run.players`, in order, each with a `player` of its own."""
    players = _in_order(run.players)
    if players["player"].duplicated().any():  # a user's own labels, such as shirt numbers, may be in both teams
        players["player"] = players["team"] + "_" + players["player"]
    return players


def _in_order(players: pd.DataFrame) -> pd.DataFrame:
    players = players[players["team"].isin(TEAMS)]
    order = np.lexsort((players["player"].map(lambda player: team_and_ordinal(player)[1]), players["team"] != "home"))
    return players.iloc[order].reset_index(drop=True)


def _columns(table: pd.DataFrame, players: pd.DataFrame) -> np.ndarray:
    """The column of each row of the table; -1 for an official."""
    teams, labels = (table[name].astype("category").cat for name in ("team", "player"))
    known = pd.MultiIndex.from_arrays([[*players[name], "ball"] for name in ("team", "player")])
    lookup = known.get_indexer(pd.MultiIndex.from_product([teams.categories, labels.categories]))
    return lookup.reshape(len(teams.categories), -1)[teams.codes, labels.codes]


def _moments(periods: np.ndarray, within_period: np.ndarray) -> np.ndarray:
    return periods * PERIOD_SPACING_S + within_period.astype(float)


def _usual_step_s(times_s: np.ndarray) -> float:
    """The mean of the steps near the median one: stored times are rounded, and some steps cross a break."""
    steps = np.diff(times_s)
    steps = steps[steps > 0]
    return float(steps[steps < 1.5 * np.median(steps)].mean()) if len(steps) else 1.0
