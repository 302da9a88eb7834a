"""A substitute takes over a slot. The methods see one player in it, and the names are put back afterwards."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from interpolation.course import TEAMS, Course, Substitution


def as_starters(observations: pd.DataFrame, course: Course) -> tuple[pd.DataFrame, Course]:
    """With each substitute under the name of whoever started in his slot."""
    starters: dict[tuple[str, str | None], str] = {}
    for change in course.handovers:
        starters[change.team, change.substitute] = starters.get((change.team, change.player), change.player)
    if not starters:
        return observations, course
    players = _with_names(observations.player.astype("category"), starters.values())
    for (team, substitute), starter in starters.items():
        players = players.mask((observations.team == team) & (observations.player == substitute), starter)
    sendings_off = tuple(
        replace(off, player=None if off.new_keeper else starters.get((off.team, off.player), off.player))
        for off in course.sendings_off
    )
    return observations.assign(player=players), replace(course, sendings_off=sendings_off, substitutions=())


def with_substitutes(tracking: pd.DataFrame, course: Course) -> pd.DataFrame:
    players = _with_names(tracking.player, [change.substitute for change in course.handovers])
    for change in course.handovers:
        is_later = (tracking.period > change.period) | (
            (tracking.period == change.period) & (tracking.time_s >= change.time_s)
        )
        players = players.mask(
            is_later & (tracking.team == change.team) & (players == change.player), change.substitute
        )
    return tracking.assign(player=players)


def _with_names(players: pd.Series, names: Iterable[str]) -> pd.Series:
    return players.cat.add_categories([name for name in dict.fromkeys(names) if name not in players.cat.categories])


def comings_and_goings(tracking: pd.DataFrame) -> pd.DataFrame:
    """The few rows of one window of a tracking table that `substitutions_in` needs."""
    moments, people = _moments(tracking), tracking[["team", "role", "player"]]
    ends = moments[~(people.duplicated(keep="first") & people.duplicated(keep="last"))]
    return tracking[np.isin(moments, [ends, ends + 1])]


def _moments(tracking: pd.DataFrame) -> np.ndarray:
    return np.cumsum((np.diff(tracking.period, prepend=0) != 0) | (np.diff(tracking.time_s, prepend=0) != 0))


def substitutions_in(tracking: pd.DataFrame) -> tuple[Substitution, ...]:
    """Those that a tracking table shows: a player's first row comes straight after a team-mate's last."""
    periods, times_s, moments = tracking.period.to_numpy(), tracking.time_s.to_numpy(), _moments(tracking)
    rows = pd.Series(np.arange(len(tracking)), tracking.index)
    spells = rows.groupby([tracking.team, tracking.role, tracking.player], observed=True).agg(["min", "max"])
    leavers: dict[tuple[str, str, int], list[str]] = {}
    for (team, role, player), last in zip(spells.index.tolist(), spells["max"], strict=True):
        leavers.setdefault((team, role, moments[last] + 1), []).append(player)
    found = []
    for (team, role, player), first in sorted(
        zip(spells.index.tolist(), spells["min"], strict=True), key=lambda s: s[1]
    ):
        if team in TEAMS and (going := leavers.get((team, role, moments[first]))):
            found.append(Substitution(team, int(periods[first]), float(times_s[first]), going.pop(0), player))
    return tuple(found)
