"""A run on one even clock, which is how the rest of this folder reads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from aspogamo.football.pitch import Pitch
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS
from interpolation.match import RADIUS_PER_SIGMA

if TYPE_CHECKING:
    from aspogamo.run.motion_model import Curve

RATE_HZ = 10
NOBODY = -1  # in place of a player's column, or of a team
SHORTEST_BLANK_S, LONGEST_BLANK_S = 3.0, 30.0  # the first is wider than any window that must not cross a break
FEWEST_ON_AIR = 3  # players seen


def rows_in(seconds: float) -> int:
    return round(seconds * RATE_HZ)


@dataclass(frozen=True, eq=False)
class Scene:
    """Rows are tenths of a second and columns are `players`. Whoever is not on the pitch is NaN.

    Blank rows stand before, between and after the stretches, so that a whole match is read as one array.
    """

    pitch: Pitch
    players: pd.DataFrame
    periods: np.ndarray  # 0 in blank rows
    times_s: np.ndarray
    home_attacks: np.ndarray
    is_gap: np.ndarray  # the blank rows that stand for video time within a period, such as a long replay
    places_m: np.ndarray  # (rows, players, 2)
    velocities_m_s: np.ndarray  # from the motion models
    sigmas_m: np.ndarray
    seen: np.ndarray
    ball_m: np.ndarray  # (rows, 2)
    ball_heights_m: np.ndarray
    ball_sigmas_m: np.ndarray
    ball_seen: np.ndarray

    @classmethod
    def of(cls, run: Run) -> Self:
        curves, positions = run.motion_models().curves, Positions.of(run, RATE_HZ).at_rate(RATE_HZ)
        times_s = positions.times_s
        steps_s, is_same_period = np.diff(times_s), np.diff(positions.periods) == 0
        runs_on = is_same_period & (steps_s < 1.5 / RATE_HZ) & (np.diff(run.match.stretch_at(times_s)) == 0)
        blanks_s = np.where(runs_on, 0, (steps_s * is_same_period).clip(SHORTEST_BLANK_S, LONGEST_BLANK_S))
        rows = np.cumsum(np.r_[rows_in(SHORTEST_BLANK_S), 1 + np.rint(blanks_s * RATE_HZ).astype(int)])
        count = rows[-1] + 1 + rows_in(SHORTEST_BLANK_S)

        def spread(values: np.ndarray, blank: float = np.nan) -> np.ndarray:
            grid = np.full((count, *values.shape[1:]), blank, values.dtype)
            grid[rows] = values
            return grid

        periods = spread(positions.periods, 0)
        is_gap = np.r_[False, blanks_s > SHORTEST_BLANK_S, False][rows.searchsorted(np.arange(count))] & (periods == 0)
        places_m, seen = spread(positions.places_m), spread(positions.visible, False)
        sigmas_m = spread(positions.errors_m)
        sigmas_m /= np.float32(RADIUS_PER_SIGMA)
        times_s, attacks, heights_m = (
            spread(times_s),
            spread(positions.attacks("home"), 0),
            spread(positions.ball_heights_m),
        )
        players, columns = positions.players, [positions.column_of(curve.team, curve.player) for curve in curves]
        del positions  # as large as the scene
        return cls(
            *(run.pitch, players, periods, times_s, attacks, is_gap, places_m[:, :BALL]),
            _velocities_m_s(zip(curves, columns, strict=True), periods, times_s, places_m[:, :BALL]),
            *(sigmas_m[:, :BALL], seen[:, :BALL]),
            *(places_m[:, BALL].astype(float), heights_m, sigmas_m[:, BALL], seen[:, BALL]),
        )

    def __len__(self) -> int:
        return len(self.times_s)

    @cached_property
    def is_blank(self) -> np.ndarray:
        return self.periods == 0

    @cached_property
    def is_cut(self) -> np.ndarray:
        """The blank rows that stand for no known time: a jump, a change of period, or either end."""
        return self.is_blank & ~self.is_gap

    @cached_property
    def stretches(self) -> np.ndarray:
        """A number that two rows share if no blank row lies between them."""
        return np.cumsum(self.is_blank)

    @cached_property
    def on_air(self) -> np.ndarray:
        return self.seen.sum(axis=1) >= FEWEST_ON_AIR

    @cached_property
    def speeds_m_s(self) -> np.ndarray:
        return lengths(self.velocities_m_s)

    @cached_property
    def teams(self) -> np.ndarray:
        """Each column's team, as an index of `TEAMS`. Indexed by `NOBODY`, it gives `NOBODY`."""
        return np.array([*map(TEAMS.index, self.players["team"]), NOBODY])

    @cached_property
    def is_keeper(self) -> np.ndarray:
        """Indexed as `teams` is."""
        return np.append(self.players["role"] == "goalkeeper", False)

    def attacks(self, team: int, row: int) -> int:
        """1 if the team attacks to the right, else -1."""
        return int(self.home_attacks[row]) * (1 if team == 0 else -1)

    def rows_at(self, periods: np.ndarray, times_s: np.ndarray) -> np.ndarray:
        """The nearest row to each moment, never a blank one."""
        rows = np.zeros(len(times_s), int)
        for period in np.unique(periods):
            if len(own := np.flatnonzero(self.periods == period)):
                middles_s = (self.times_s[own[1:]] + self.times_s[own[:-1]]) / 2
                rows[periods == period] = own[middles_s.searchsorted(times_s[periods == period])]
        return rows


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _velocities_m_s(
    curves: Iterable[tuple["Curve", int | None]], periods: np.ndarray, times_s: np.ndarray, places_m: np.ndarray
) -> np.ndarray:
    """Each curve comes with its column."""
    velocities_m_s = places_m * 0
    period_rows = {
        period: np.flatnonzero((periods == period) & ~np.isnan(times_s)) for period in np.unique(periods).tolist()
    }
    for curve, column in curves:
        if column is not None and curve.period in period_rows:
            rows = period_rows[curve.period]
            rows = rows[slice(*times_s[rows].searchsorted(curve.span_s))]
            velocities_m_s[rows, column] += curve.velocities_m_s(times_s[rows])
    return velocities_m_s
