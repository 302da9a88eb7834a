"""Whether a user's tables can be a match in metres and seconds. Each row may look right while the whole cannot be."""

from pathlib import Path

import numpy as np
import pandas as pd

from interpolation.course import TEAMS
from interpolation.errors import InputError
from interpolation.tables import refuse_rows
from interpolation.timing import nearest
from interpolation.views import Views

METRES = "positions are metres from the centre spot, with x along the pitch"
MAX_OFF_PITCH_M = 25.0  # a player further out is a slip of the keyboard, or has another origin or unit
MAX_REACH_M = 300.0  # no ball, and no view's nearest corner, is further from the centre spot
OUTSIDE_M = 5.0  # this far beyond the pitch or the view, a player is clearly outside it,
MAX_OUTSIDE_SHARE = 0.25  # and no more of the sightings may be
UNIT_SQUARE_M = 2.0  # positions from 0 or -1 to 1 stay within this, even off the pitch
CROWD = 4  # so many players never keep to that square,
LONGEST_WAIT_S = 300.0  # and nobody does for so long, nor does the ball
SPARSE_S, STILL_M = 15.0, 2.0  # play moves further than this between sightings so far apart
FEWEST_INSTANTS = 10  # that can show a wrong unit of time
SAME_CLOCK_S = 1.0  # a view this near in time shows the same scene
VIEWS_TESTED = 500  # in each period


def check_positions(table: pd.DataFrame, pitch_size_m: tuple[float, float], path: Path) -> None:
    """Refuse observations in other units, from another origin, or with x and y swapped."""
    players, ball = table[table.team.isin(TEAMS)], table[table.team == "ball"]
    for name, size_m in zip("xy", pitch_size_m, strict=True):
        beyond_m, ball_beyond_m = players[name].abs() - size_m / 2, ball[name].abs() - size_m / 2
        refuse_rows(beyond_m > MAX_OFF_PITCH_M, players[name], METRES, path)
        if (outside := beyond_m > OUTSIDE_M).mean() > MAX_OUTSIDE_SHARE:
            refuse_rows(outside, players[name], f"{outside.mean():.0%} of players are off the pitch; {METRES}", path)
        lost = ball_beyond_m > MAX_OFF_PITCH_M
        refuse_rows(lost if lost.mean() > 0.5 else ball[name].abs() > MAX_REACH_M, ball[name], f"ball {METRES}", path)
    is_crowd = players.drop_duplicates(["period", "time_s", "x", "y"]).value_counts(["period", "time_s"]).max() >= CROWD
    for who, rows, is_telling in (("the players keep", players, is_crowd), ("the ball keeps", ball, False)):
        is_long = rows.time_s.max() - rows.time_s.min() > LONGEST_WAIT_S and rows.time_s.nunique() >= FEWEST_INSTANTS
        if (is_telling or is_long) and (rows[["x", "y"]].abs() <= UNIT_SQUARE_M).all(axis=None):
            raise InputError(f"{path}: {who} within {UNIT_SQUARE_M:g} of the origin; {METRES}, not shares of the pitch")
    keepers = players[players.role == "goalkeeper"]
    across = (keepers.y.abs() > keepers.x.abs() + OUTSIDE_M).groupby(keepers.team).mean()
    if (across > 0.5).sum() == len(TEAMS):
        raise InputError(f"{path}: both keepers stand at the sides, as if x and y were swapped; {METRES}")


def check_times(table: pd.DataFrame, path: Path) -> None:
    """Refuse milliseconds, in which play seems to stand still."""
    middles = table[table.team.isin(TEAMS)].groupby(["period", "time_s"], as_index=False)[["x", "y"]].mean()
    steps = middles.groupby("period").diff().dropna()
    if len(steps) < FEWEST_INSTANTS:
        return
    if (interval_s := steps.time_s.median()) > SPARSE_S and np.median(np.hypot(steps.x, steps.y)) < STILL_M:
        raise InputError(f"{path}: time_s goes up by {interval_s:g} while the players barely move; it must be seconds")


def check_views(views: pd.DataFrame, observations: pd.DataFrame, path: Path) -> None:
    """Refuse views on another clock or in other units. Both tables are in order of time."""
    if views.empty:
        return
    if views[["x", "y"]].abs().max(axis=1).groupby([views.period, views.time_s]).min().median() > MAX_REACH_M:
        raise InputError(f"{path}: the views lie far from the pitch; {METRES}")
    if not views.period.isin(observations.period).any():
        raise InputError(f"{path} has none of the observations' periods; the two files must share one clock")
    seen = observations[observations.team.isin(TEAMS) & observations.visible]
    for period in np.intersect1d(views.period, seen.period):
        own, players = views[views.period == period], seen[seen.period == period]
        views_s, seen_s = np.unique(own.time_s), np.unique(players.time_s)
        # Either file may hold just a part of the other's time.
        if max(_share_within(views_s, seen_s), _share_within(seen_s, views_s)) < 0.5:
            raise InputError(
                f"{path}: period {period:g} runs from {views_s[0]:g} to {views_s[-1]:g} s, and in the observations from"
                f" {seen_s[0]:g} to {seen_s[-1]:g} s; the two files must share one clock"
            )
        paired_s = seen_s[nearest(views_s, seen_s, SAME_CLOCK_S) >= 0]
        players = players[players.time_s.isin(paired_s[:: len(paired_s) // VIEWS_TESTED + 1])]
        if len(players) and (share := _share_outside(players, own)) > MAX_OUTSIDE_SHARE:
            raise InputError(
                f"{path}: in period {period:g}, {share:.0%} of the players seen are outside the view;"
                f" the two files must share one clock, and {METRES}"
            )


def _share_within(times_s: np.ndarray, others_s: np.ndarray) -> float:
    return float(np.mean((times_s >= others_s[0] - SAME_CLOCK_S) & (times_s <= others_s[-1] + SAME_CLOCK_S)))


def _share_outside(players: pd.DataFrame, views: pd.DataFrame) -> float:
    outlines = Views(views.time_s.to_numpy(float), views[["x", "y"]].to_numpy(float))
    edges = outlines.edges_at(players.time_s.to_numpy(float), SAME_CLOCK_S)
    beyond_m = np.einsum("pek,pk->pe", edges, np.c_[players.x, players.y, -np.ones(len(players))]).max(axis=1)
    return float(np.mean(beyond_m > OUTSIDE_M))
