"""Which end each team defends, and when they change ends.

Four signs show that a team defends the right: it stands further right on the whole, its players keep to the right of
those they mark, it outnumbers the other when play is near the right goal, and the other takes the corners there. The
first three weights are rounded from a logistic regression on SkillCorner's open data.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from aspogamo.football.pitch import Pitch
from aspogamo.identity.roles import Kind, kind_scores
from aspogamo.identity.switching import best_states
from aspogamo.identity.tracklets import Tracklets
from aspogamo.tracking.table import first_rows
from interpolation.course import Period

LEFT, RIGHT = -1, 1
LEAD_WEIGHT, FULL_LEAD_M = 2.5, 3.0  # each sign's log odds, and the size at which it counts in full
MARKING_WEIGHT, FULL_MARKING_M = 3.0, 1.5
NUMBERS_WEIGHT, FULL_NUMBERS, DEEP_M = 4.0, 2, 30.0
CORNER_WEIGHT, TAKER_M, GOALMOUTH_M = 3.0, 3.5, 15.0  # a taker stands this near the flag, and play this near the goal
MARKING_M = 6.0  # opponents closer than this are marking each other
VOTE_EVERY_S = 0.5  # the signs change slowly
# What a change of ends must gain, in seconds of unanimous votes. Misleading spells of play gain less.
CHANGE_COST_S = {"after a break": 20.0, "at a cut": 30.0, "within a shot": 60.0}
SHORTEST_BREAK_S = 60.0


def find_periods(tracks: pd.DataFrame, pitch: Pitch, starts_s: Sequence[float] | None = None) -> list[Period]:
    """The periods of a table of tracks. `starts_s` are the kick-offs, if known."""
    tracklets = Tracklets(tracks)
    kinds = kind_scores(tracklets, pitch).argmax(axis=1)[tracklets.of_row]
    people = pd.DataFrame({name: tracklets.column(name) for name in ("frame", "time_s", "shot", "x", "y")})
    people["is_home"], people["is_away"] = kinds == Kind.HOME, kinds == Kind.AWAY
    clock = people.groupby("frame")[["time_s", "shot"]].first()
    frames, gaps_s = clock.index.to_numpy(), np.diff(clock.time_s, prepend=clock.time_s.to_numpy()[:1])
    voters = people[people.frame.isin(frames[first_rows(clock.time_s.to_numpy() // VOTE_EVERY_S)])]
    votes = side_votes(voters, pitch).reindex(frames, fill_value=0).to_numpy() * VOTE_EVERY_S
    times_s = clock.time_s.to_numpy()
    if starts_s is None:
        costs = np.where(clock.shot.diff() != 0, CHANGE_COST_S["at a cut"], CHANGE_COST_S["within a shot"])
        costs[gaps_s > SHORTEST_BREAK_S] = CHANGE_COST_S["after a break"]
        sides = best_states(np.stack([-votes, votes], axis=1) / 2, costs)
        starts_s = times_s[np.diff(sides, prepend=-1) != 0].tolist()
    starts_s = sorted(starts_s)
    bounds = np.searchsorted(times_s, [*starts_s, np.inf])
    return [
        Period(number, start_s, float(times_s[stop - 1]), LEFT if votes[first:stop].sum() > 0 else RIGHT)
        for number, (start_s, first, stop) in enumerate(zip(starts_s, bounds, bounds[1:], strict=False), start=1)
        if stop > first
    ]


def side_votes(people: pd.DataFrame, pitch: Pitch) -> pd.Series:
    """For each frame that shows both teams, from -1 (home defends the left) to 1 (the right)."""
    home, away = people[people.is_home], people[people.is_away]
    teams = home.groupby("frame").x.agg(["mean", "size"]), away.groupby("frame").x.agg(["mean", "size"])
    lead, play_x = (teams[0] - teams[1]).dropna(), ((teams[0] + teams[1]) / 2).dropna()["mean"]
    log_odds = (
        LEAD_WEIGHT * (lead["mean"] / FULL_LEAD_M).clip(-1, 1)
        + MARKING_WEIGHT * _marking(home, away).reindex(lead.index, fill_value=0)
        + NUMBERS_WEIGHT * (lead["size"] / FULL_NUMBERS).clip(-1, 1) * (play_x / DEEP_M).clip(-1, 1)
        + CORNER_WEIGHT * (_corners(away, pitch) - _corners(home, pitch)).reindex(lead.index)
    )
    return np.tanh(log_odds / 2)


def _corners(team: pd.DataFrame, pitch: Pitch) -> pd.Series:
    """For each frame, the end at which a team is taking a corner, or 0."""
    short_m, play_x = pitch.length_m / 2 - team.x.abs(), team.groupby("frame").x.transform("median")
    is_taker = (np.hypot(short_m, pitch.width_m / 2 - team.y.abs()) < TAKER_M) & ((team.x - play_x).abs() < GOALMOUTH_M)
    return np.sign((np.sign(team.x) * is_taker).groupby(team.frame).sum())


def _marking(home: pd.DataFrame, away: pd.DataFrame) -> pd.Series:
    """For each frame, how far home players stand to the right of the opponents close to them, from -1 to 1."""
    trees = (KDTree(np.c_[team.x, team.y, 2 * MARKING_M * team.frame]) for team in (home, away))
    pairs = KDTree.sparse_distance_matrix(*trees, MARKING_M, output_type="ndarray")
    leads = (home.x.to_numpy()[pairs["i"]] - away.x.to_numpy()[pairs["j"]]) / FULL_MARKING_M
    by_frame = pd.Series(leads.clip(-1, 1)).groupby(home.frame.to_numpy()[pairs["i"]])
    return by_frame.sum() / (by_frame.size() + 1)
