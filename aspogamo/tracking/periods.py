"""Which end each team defends, and when they change ends.

Defenders keep goal-side of attackers, and the offside rule leaves a defender as the last outfield player. So the team
that stands further left, on average and at both extremes, defends the left goal.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from aspogamo.tracking.switching import best_states

LEFT, RIGHT = -1, 1
FEWEST_IN_VIEW = 2  # of each team, for a frame to vote
FULL_VOTE_M = 3.0  # a lead of this much counts in full
LONGEST_VOTE_S = 0.5  # a frame speaks for the time since the one before, up to this
# What a change of ends must gain, in seconds of unanimous votes. Misleading spells of play gain less.
CHANGE_COST_S = {"after a break": 15.0, "at a cut": 25.0, "within a shot": 60.0}
SHORTEST_BREAK_S = 60.0


class Period(NamedTuple):
    number: int
    first_frame: int
    last_frame: int
    home_defends: int  # LEFT or RIGHT


def find_periods(people: pd.DataFrame, starts: Sequence[int] | None = None) -> list[Period]:
    """Periods from rows of frame, time_s, shot, x, is_home and is_away. `starts` are kick-off frames, if known."""
    clock = people.groupby("frame")[["time_s", "shot"]].first()
    frames, gaps_s = clock.index.to_numpy(), np.diff(clock.time_s, prepend=clock.time_s.to_numpy()[:1])
    votes = side_votes(people).reindex(frames, fill_value=0).to_numpy() * np.minimum(gaps_s, LONGEST_VOTE_S)
    if starts is None:
        costs = np.where(clock.shot.diff() != 0, CHANGE_COST_S["at a cut"], CHANGE_COST_S["within a shot"])
        costs[gaps_s > SHORTEST_BREAK_S] = CHANGE_COST_S["after a break"]
        sides = best_states(np.stack([-votes, votes], axis=1) / 2, costs)
        starts = frames[np.diff(sides, prepend=-1) != 0].tolist()
    starts = sorted(starts)
    bounds = np.searchsorted(frames, [*starts, np.inf])
    return [
        Period(number, start, int(frames[stop - 1]), RIGHT if votes[first:stop].sum() > 0 else LEFT)
        for number, (start, first, stop) in enumerate(zip(starts, bounds, bounds[1:], strict=False), start=1)
        if stop > first
    ]


def side_votes(people: pd.DataFrame) -> pd.Series:
    """For each frame that shows both teams, from -1 (home defends the left) to 1 (the right)."""
    home, away = (
        people.x[people[team]].groupby(people.frame).agg(["mean", "min", "max", "size"])
        for team in ("is_home", "is_away")
    )
    home, away = (team[team["size"] >= FEWEST_IN_VIEW].drop(columns="size") for team in (home, away))
    return ((home - away).dropna() / FULL_VOTE_M).clip(-1, 1).mean(axis=1)
