"""The periods: when each starts and ends, and which end each team defends.

A period starts where the user says, where the clock begins one, or where the teams change ends. What comes before its
kick-off is no part of it, nor is what is shown after its time is up and the broadcast has gone to the studio.

Four signs show that a team defends the right: it stands further right on the whole, its players keep to the right of
those they mark, it outnumbers the other when play is near the right goal, and the other takes the corners there. The
first three weights are rounded from a logistic regression on SkillCorner's open data.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from aspogamo.football.match import PERIOD_ENDS_S, PERIOD_STARTS_S, ClockSpan
from aspogamo.football.pitch import Pitch
from aspogamo.identity.kick_offs import KickOff, find_kick_offs, sides_kept
from aspogamo.identity.roles import Kind, kind_scores
from aspogamo.identity.switching import best_states
from aspogamo.identity.tracklets import Tracklets
from aspogamo.scratch import Table
from aspogamo.tracking.table import first_rows
from interpolation.course import Period
from interpolation.parts import groups_in_parts

LEFT, RIGHT = -1, 1
LEAD_WEIGHT, FULL_LEAD_M = 2.5, 3.0  # each sign's log odds, and the size at which it counts in full
MARKING_WEIGHT, FULL_MARKING_M = 3.0, 1.5
NUMBERS_WEIGHT, FULL_NUMBERS, DEEP_M = 4.0, 2, 30.0
CORNER_WEIGHT, TAKER_M, GOALMOUTH_M = 3.0, 3.5, 15.0  # a taker stands this near the flag, and play this near the goal
MARKING_M = 6.0  # opponents closer than this are marking each other
VOTE_EVERY_S = 0.5  # the signs change slowly
# What a change of ends must gain, in seconds of unanimous votes. Misleading spells of play gain less.
CHANGE_COST_S = {"where the clock jumps": 8.0, "after a break": 20.0, "at a cut": 30.0, "within a shot": 60.0}
KICK_OFF_VOTES_S = 40.0
SHORTEST_BREAK_S, SHORTEST_SHOW_S = 15.0, 120.0  # without play; no celebration or injury is as long as the second
LONGEST_INSERT_S = 300.0  # of views before a kick-off or after the whistle; more is play
WAITING_SHARE = 0.8  # of a stretch in which the teams keep to their halves: it is the warm-up
SHORTEST_WAIT_S = 1.5  # a kick-off is timed no better than this, so a briefer wait for it is kept
OPENING_S = 20.0  # a clock that is first seen within this of a period's start begins it
CLOCK_SLACK_S = 2.0
LONGEST_ADDED_S = 12 * 60


def find_periods(
    tracks: Table,
    pitch: Pitch,
    kick_offs_s: Sequence[float] | None = None,
    files_s: Sequence[float] = (),
    stretches_s: np.ndarray | None = None,
    clock: Sequence[ClockSpan] = (),
) -> list[Period]:
    """The periods of a table of tracks.

    `files_s` are the starts of files that each hold one period. `stretches_s` are the first and last times of the
    stretches of play. `clock` is as the video shows it, and so may start at 0 in each period.
    """
    frames, voting = _frames_and_voters(Tracklets(tracks), pitch)
    if frames.empty:
        return []
    if stretches_s is None:
        runs = np.split(times_s := frames.time_s.to_numpy(), np.flatnonzero(np.diff(times_s) > SHORTEST_SHOW_S / 2) + 1)
        stretches_s = np.array([(run[0], run[-1]) for run in runs])
    play = _Play(frames, voting, pitch, stretches_s, clock)
    if kick_offs_s:
        parts = [(number, play.stated(*ends)) for number, ends in enumerate(pairwise([*kick_offs_s, np.inf]), start=1)]
    else:
        bounds_s = [*(files_s or play.find_starts_s()), np.inf]
        found = [part for ends in pairwise(bounds_s) if (part := play.trimmed(*ends))]
        parts = list(enumerate(found, start=1 if files_s else play.first_number(found)))
    played = [(number, play.until_the_whistle(number, *part)) for number, part in parts if part]
    return [Period(number, *part, play.home_attacks(*part)) for number, part in played]


def clock_of_periods(clock: Sequence[ClockSpan], periods: Sequence[Period]) -> tuple[ClockSpan, ...]:
    """The clock within the periods. One that starts again at 0 is made to run on from 45:00, 90:00 or 105:00."""
    spans = []
    for period in periods:
        own = [span for span in clock if span.end_s > period.start_s and span.start_s < period.end_s]
        lacking_s = PERIOD_STARTS_S.get(period.number, 0) - LONGEST_INSERT_S - (own[0].clock_at_start_s if own else 0)
        shift_s = min(start_s for start_s in PERIOD_STARTS_S.values() if start_s >= lacking_s)
        for span in own:
            start_s, end_s = max(span.start_s, period.start_s), min(span.end_s, period.end_s)
            spans.append(ClockSpan(start_s, end_s, round(span.clock_at_start_s + start_s - span.start_s + shift_s, 3)))
    return tuple(spans)


def voters(people: pd.DataFrame) -> pd.DataFrame:
    """The rows of a frame now and then."""
    return people[_is_voting(people["frame"].to_numpy(), people["time_s"].to_numpy())]


def _is_voting(frames: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    rows, votes = _row_of_each(frames), np.zeros(frames.max(initial=0) + 1, bool)
    votes[frames[rows[first_rows(times_s[rows] // VOTE_EVERY_S)]]] = True
    return votes[frames]


def _row_of_each(frames: np.ndarray) -> np.ndarray:
    """One for each frame that has any, in order of frame."""
    rows = np.full(frames.max(initial=0) + 1, -1, np.int32)
    rows[frames] = np.arange(len(frames), dtype=np.int32)
    return rows[rows >= 0]


def _frames_and_voters(tracklets: Tracklets, pitch: Pitch) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The time and the shot of each frame that shows anyone; and the people in those that vote."""
    kinds, all_frames = kind_scores(tracklets, pitch).argmax(axis=1), tracklets.column("frame")
    rows = _row_of_each(all_frames)
    frames = pd.DataFrame({name: tracklets.column(name, rows) for name in ("time_s", "shot")}, all_frames[rows])
    at = np.flatnonzero(_is_voting(all_frames, tracklets.column("time_s")))
    people = {name: tracklets.column(name, at) for name in ("frame", "time_s", "x", "y")}
    people["speed_m_s"] = np.hypot(tracklets.column("vx", at), tracklets.column("vy", at))
    people["is_home"], people["is_away"] = ((kinds == kind)[tracklets.of_row[at]] for kind in (Kind.HOME, Kind.AWAY))
    return frames, pd.DataFrame(people, copy=False)


@dataclass(frozen=True, eq=False)
class _Play:
    frames: pd.DataFrame  # time_s and shot, by frame
    voters: pd.DataFrame
    pitch: Pitch
    stretches_s: np.ndarray
    clock: Sequence[ClockSpan]

    def find_starts_s(self) -> list[float]:
        """A time at or before the start of each period."""
        costs = np.where(self.frames.shot.diff() != 0, CHANGE_COST_S["at a cut"], CHANGE_COST_S["within a shot"])
        after_breaks_s = self.stretches_s[self._breaks_s > SHORTEST_BREAK_S, 0]
        costs[self._rows(after_breaks_s)] = CHANGE_COST_S["after a break"]
        for earlier, span in pairwise(self.clock):
            if _opened(span) is not None and not _runs_on(earlier, span):
                costs[self._rows([span.start_s])] = CHANGE_COST_S["where the clock jumps"]
        for span in self.clock:
            costs[(self._times_s > span.start_s + 1) & (self._times_s <= span.end_s)] = np.inf
        openings_s = [span.start_s for span in self._openings]
        costs[self._rows(openings_s)] = 0
        sides = best_states(np.stack([-self._votes, self._votes], axis=1) / 2, costs)
        changes = np.setdiff1d(np.flatnonzero(np.diff(sides)) + 1, self._rows(openings_s))
        starts_s = sorted([-np.inf, *openings_s, *map(self._start_of_shown_play_s, changes)])
        starts_s = [start_s for start_s, stop_s in pairwise([*starts_s, np.inf]) if self.trimmed(start_s, stop_s)]
        if len(starts_s) == 3 and not self.clock:  # extra time has two halves, and the first may keep the ends
            restarts_s = [time_s for time_s in after_breaks_s if starts_s[1] < time_s < starts_s[2]]
            restarts_s = [time_s for time_s in restarts_s if self._opening_kick_off(time_s, starts_s[2])]
            half_s = self.stretches_s[-1, 1] - starts_s[2]
            starts_s += sorted(restarts_s, key=lambda time_s: abs(starts_s[2] - time_s - half_s))[:1]
        return sorted(starts_s)

    def stated(self, kick_off_s: float, stop_s: float) -> tuple[float, float] | None:
        its_s = self._stretches_between(kick_off_s, stop_s)
        return (kick_off_s, float(its_s[-1, 1])) if len(its_s) else None

    def trimmed(self, start_s: float, stop_s: float) -> tuple[float, float] | None:
        """The play between two times, from its kick-off. None if there is only what is shown before one."""
        its_s = self._stretches_between(start_s, stop_s)
        is_play = np.array([not self._is_warm_up(*ends_s) for ends_s in its_s], bool)
        its_s = its_s[is_play] if is_play.any() or np.isfinite([start_s, stop_s]).any() else its_s
        if not len(its_s):
            return None
        first_s, last_s, own = its_s[0, 0], its_s[-1, 1], self._clock_between(its_s[0, 0], its_s[-1, 1])
        leads_to_a_clock = any(span.start_s == stop_s for span in self._openings)
        if leads_to_a_clock and not own and np.ptp(its_s, axis=1).sum() < LONGEST_INSERT_S:
            return None
        if own and own[0].start_s < first_s + LONGEST_INSERT_S and _opened(own[0]) is not None:
            return float(max(first_s, own[0].start_s)), float(last_s)
        after_shows_s = its_s[1:, 0][its_s[1:, 0] - its_s[:-1, 1] > SHORTEST_SHOW_S]
        for time_s in (first_s, *after_shows_s):
            is_early = np.ptp(its_s[its_s[:, 0] < time_s], axis=1).sum() < LONGEST_INSERT_S
            kick_off = is_early and self._opening_kick_off(time_s, last_s)
            if kick_off and not self._clock_between(first_s, kick_off.time_s):
                return float(kick_off.time_s if kick_off.time_s > first_s + SHORTEST_WAIT_S else first_s), float(last_s)
        return float(first_s), float(last_s)

    def until_the_whistle(self, number: int, start_s: float, end_s: float) -> tuple[float, float]:
        """Without the little that is shown after the period's time is up and a break has come."""
        its_s, own = self._stretches_between(start_s, end_s), self._clock_between(start_s, end_s)
        length_s = PERIOD_ENDS_S.get(number, np.inf) - PERIOD_STARTS_S.get(number, 0)
        as_played = clock_of_periods(own, [Period(number, start_s, end_s, RIGHT)])
        if as_played and as_played[-1].clock_at_end_s >= PERIOD_ENDS_S.get(number, np.inf) - CLOCK_SLACK_S:
            up_s, break_s = own[-1].end_s, SHORTEST_BREAK_S
        else:
            up_s, break_s = max([start_s + length_s, *(span.end_s for span in own)]), SHORTEST_SHOW_S
        for row, (stretch_end_s, next_s) in enumerate(zip(its_s[:-1, 1], its_s[1:, 0], strict=True)):
            is_over = stretch_end_s >= up_s - CLOCK_SLACK_S and next_s - stretch_end_s > break_s
            if is_over and np.ptp(its_s[row + 1 :], axis=1).sum() < LONGEST_INSERT_S:
                return start_s, float(stretch_end_s)
        return start_s, end_s

    def first_number(self, parts: Sequence[tuple[float, float]]) -> int:
        """That of the first period shown, counted back from the clock of the last."""
        own = self._clock_between(*parts[-1]) if parts else []
        if not own:
            return 1
        is_first_shown = len(parts) == 1  # then 92:00 is added time far more often than extra time
        clock_s = own[0].clock_at_start_s + CLOCK_SLACK_S
        clock_s -= LONGEST_ADDED_S * (
            is_first_shown and PERIOD_ENDS_S[2] <= clock_s < PERIOD_ENDS_S[2] + LONGEST_ADDED_S
        )
        return max(sum(clock_s >= start_s for start_s in PERIOD_STARTS_S.values()) - len(parts) + 1, 1)

    def home_attacks(self, start_s: float, end_s: float) -> int:
        within = (self._times_s >= start_s - VOTE_EVERY_S) & (self._times_s <= end_s)
        return LEFT if self._votes[within].sum() > 0 else RIGHT

    @cached_property
    def _times_s(self) -> np.ndarray:
        return self.frames.time_s.to_numpy()

    @cached_property
    def _breaks_s(self) -> np.ndarray:
        """The length of the one before each stretch."""
        return self.stretches_s[:, 0] - np.r_[-np.inf, self.stretches_s[:-1, 1]]

    @cached_property
    def _sides(self) -> pd.DataFrame:
        return pd.concat(map(sides_kept, _by_frames(self.voters)))

    @cached_property
    def _kick_offs(self) -> list[KickOff]:
        return find_kick_offs(self._sides, np.searchsorted(self.stretches_s[:, 0], self._sides.time_s, side="right"))

    @cached_property
    def _votes(self) -> np.ndarray:
        """For each frame, in seconds. Teams may warm up at either end, so they have no say until they kick off."""
        votes = side_votes(self.voters, self.pitch).reindex(self.frames.index, fill_value=0).to_numpy() * VOTE_EVERY_S
        is_waiting = self._sides.side.reindex(self.frames.index, fill_value=0).to_numpy() != 0
        votes = np.where(is_waiting, 0.01, 1) * votes
        for time_s, side in self._kick_offs:
            votes[self._rows([time_s + 1])] += KICK_OFF_VOTES_S * side
        return votes

    @cached_property
    def _openings(self) -> list[ClockSpan]:
        """The spans at which the clock surely begins a period: it is first seen, goes back, or comes after a break."""
        openings = [span for span in self.clock[:1] if _opened(span) is not None]
        for earlier, span in pairwise(self.clock):
            goes_back = span.clock_at_start_s < earlier.clock_at_end_s - CLOCK_SLACK_S
            follows_break = span.start_s - earlier.end_s > SHORTEST_BREAK_S and not _runs_on(earlier, span)
            is_same_opening = span.clock_at_start_s >= earlier.clock_at_start_s and _opened(earlier) == _opened(span)
            is_same_opening &= not goes_back
            if _opened(span) is not None and (goes_back or follows_break) and not is_same_opening:
                openings.append(span)
        return openings

    def _rows(self, times_s: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.searchsorted(self._times_s, times_s).clip(max=len(self._times_s) - 1)

    def _start_of_shown_play_s(self, row: int) -> float:
        """A frame's time, or that of its stretch if it is the first in it with people."""
        start_s = self.stretches_s[max(np.searchsorted(self.stretches_s[:, 0], self._times_s[row], "right") - 1, 0), 0]
        return float(start_s if start_s > self._times_s[row - 1] else self._times_s[row])

    def _stretches_between(self, start_s: float, stop_s: float) -> np.ndarray:
        """Their parts that lie between the times and show people."""
        its_s = np.c_[np.maximum(self.stretches_s[:, 0], start_s), self.stretches_s[:, 1]]
        before_stop_s = self._times_s[self._times_s < stop_s].max(initial=-np.inf)
        its_s[its_s[:, 1] > stop_s, 1] = before_stop_s
        return its_s[np.searchsorted(self._times_s, its_s[:, 1], "right") > np.searchsorted(self._times_s, its_s[:, 0])]

    def _clock_between(self, start_s: float, end_s: float) -> list[ClockSpan]:
        return [span for span in self.clock if span.end_s > start_s and span.start_s < end_s]

    def _waiting_share(self, start_s: float, end_s: float) -> float:
        sides = self._sides.side[self._sides.time_s.between(start_s, end_s)]
        return float((sides != 0).mean()) if len(sides) else 0.0

    def _is_warm_up(self, start_s: float, end_s: float) -> bool:
        has_kick_off = any(start_s <= kick_off.time_s <= end_s for kick_off in self._kick_offs)
        is_running = has_kick_off or self._clock_between(start_s, end_s)
        return not is_running and self._waiting_share(start_s, end_s) >= WAITING_SHARE

    def _opening_kick_off(self, start_s: float, end_s: float) -> KickOff | None:
        """The first kick-off after a time, if the teams do little but wait for it."""
        kick_off = next((each for each in self._kick_offs if start_s <= each.time_s < end_s), None)
        return kick_off if kick_off and self._waiting_share(start_s, kick_off.time_s) >= 1 / 2 else None


def _opened(span: ClockSpan) -> int | None:
    """The start of a period on the clock, if the span begins about there."""
    starts_s = PERIOD_STARTS_S.values()
    return next((each for each in starts_s if -CLOCK_SLACK_S < span.clock_at_start_s - each < OPENING_S), None)


def _runs_on(earlier: ClockSpan, span: ClockSpan) -> bool:
    return abs(span.clock_at_start_s - earlier.clock_at_end_s - (span.start_s - earlier.end_s)) < CLOCK_SLACK_S


def side_votes(people: pd.DataFrame, pitch: Pitch) -> pd.Series:
    """For each frame that shows both teams, from -1 (home defends the left) to 1 (the right)."""
    return pd.concat([_side_votes(part, pitch) for part in _by_frames(people)])


def _by_frames(people: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (people.iloc[rows] for rows in groups_in_parts(people["frame"].to_numpy()))


def _side_votes(people: pd.DataFrame, pitch: Pitch) -> pd.Series:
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
