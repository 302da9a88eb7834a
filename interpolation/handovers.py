"""A substitute takes over a slot. The methods see one player in it, and the names are put back afterwards."""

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
    players = observations.player.astype(object)
    for (team, substitute), starter in starters.items():
        players = players.mask((observations.team == team) & (observations.player == substitute), starter)
    sendings_off = tuple(
        replace(off, player=None if off.new_keeper else starters.get((off.team, off.player), off.player))
        for off in course.sendings_off
    )
    return observations.assign(player=players), replace(course, sendings_off=sendings_off, substitutions=())


def with_substitutes(tracking: pd.DataFrame, course: Course) -> pd.DataFrame:
    players = tracking.player
    for change in course.handovers:
        is_later = (tracking.period > change.period) | (
            (tracking.period == change.period) & (tracking.time_s >= change.time_s)
        )
        players = players.cat.set_categories(players.cat.categories.union([change.substitute], sort=False))
        players = players.mask(
            is_later & (tracking.team == change.team) & (players == change.player), change.substitute
        )
    return tracking.assign(player=players)


def substitutions_in(tracking: pd.DataFrame) -> tuple[Substitution, ...]:
    """Those that a tracking table shows: a player's first row comes straight after a team-mate's last."""
    periods, times_s = tracking.period.to_numpy(), tracking.time_s.to_numpy()
    moments = np.cumsum((np.diff(periods, prepend=0) != 0) | (np.diff(times_s, prepend=0) != 0))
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
