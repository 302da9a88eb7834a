"""From a scene to its play and its events: the steps of this folder, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.control import Spell, find_spells
from aspogamo.game.event import Event
from aspogamo.game.kicks import as_shot, ended_by_stoppage, find_kicks
from aspogamo.game.possession import carries, possession, turnovers
from aspogamo.game.pressures import pressures
from aspogamo.game.restarts import find_restart
from aspogamo.game.scene import NOBODY, Scene, rows_in
from aspogamo.game.signals import next_true, window_mean
from aspogamo.game.stoppages import find_stoppages
from aspogamo.run.run import Run
from aspogamo.run.tables import GAME_COLUMNS
from interpolation.course import TEAMS

OUT_SEARCH_S = 2.5  # around the start of a stoppage, for the moment at which the ball crosses the line
ON_THE_LINE_M = 0.3
GOAL_KICKED_WITHIN_S = 3.0
GOAL_MOUTH_M = 6.0  # from the middle of the goal line, for a ball that is followed by a kick-off


@dataclass(frozen=True, eq=False)
class Play:
    """The arrays have a value for each row of the scene."""

    scene: Scene
    in_play: np.ndarray
    confidence: np.ndarray  # in `in_play`
    teams: np.ndarray
    holders: np.ndarray
    events: list[Event]

    @classmethod
    def of(cls, scene: Scene) -> Self:
        ball = BallMotion.of(scene)
        spells = find_spells(scene, ball)
        kicks = find_kicks(scene, ball, spells)
        stoppages, dead_chances = find_stoppages(scene, ball)
        in_play, restarts = np.ones(len(scene), bool), {}
        for start, end in stoppages.tolist():
            start = _moment_of_stopping(scene, ball, start, end)
            if restart := find_restart(scene, ball, spells, kicks, (start, end)):
                restarts[end := restart.row] = restart
            in_play[start:end] = False
        by_row = {kick.row: kick for kick in kicks if in_play[kick.row]} | restarts
        played = _with_outcomes(scene, ball, [by_row[row] for row in sorted(by_row) if in_play[row]], in_play)
        spells = _while_in_play(spells, played, in_play)
        teams, holders = possession(scene, ball, spells, played, in_play), np.full(len(scene), NOBODY)
        for spell in spells:
            holders[spell.first : spell.last + 1] = spell.player
        holders[ball.trust < 0.1] = NOBODY
        events = [
            *played,
            *carries(scene, ball, spells, teams),
            *turnovers(scene, ball, spells, played, teams, in_play),
            *pressures(scene, ball, spells, teams, in_play),
        ]
        return cls(
            scene,
            in_play,
            window_mean(np.where(in_play, 1 - dead_chances, dead_chances), -1, 1),
            teams,
            holders,
            events,
        )

    def table(self, run: Run) -> pd.DataFrame:
        """`play.csv`: a row for each time of the run's tracking."""
        times = run.times
        rows = self.scene.rows_at(times["period"].to_numpy(), times["time_s"].to_numpy())
        return times.assign(
            clock_s=run.match.clock_s(times["time_s"].to_numpy()),
            in_play=self.in_play[rows].astype(np.int8),
            possession=_labels(self.teams[rows], TEAMS),
            holder=_labels(self.holders[rows], self.scene.players["player"].tolist()),
            confidence=self.confidence[rows],
        )[GAME_COLUMNS["play"]]


def _labels(indices: np.ndarray, names: Sequence[str]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(indices + 1, pd.Index(["", *names]))


def _moment_of_stopping(scene: Scene, ball: BallMotion, start: int, end: int) -> int:
    """Where the ball is seen to leave the pitch, that is when play stops."""
    rows = np.arange(max(start - rows_in(OUT_SEARCH_S), 0), min(start + rows_in(OUT_SEARCH_S), end - rows_in(2)))
    is_out = (scene.pitch.distance_outside_m(ball.places_m[rows]) > -ON_THE_LINE_M) & (ball.trust[rows] > 0.5)
    return int(rows[is_out.argmax()]) if is_out.any() and not is_out[0] else start


def _while_in_play(spells: Sequence[Spell], kicks: Sequence[Event], in_play: np.ndarray) -> list[Spell]:
    """Each spell's first part in play, up to its kick."""
    is_over = ~in_play
    is_over[[kick.row + 1 for kick in kicks if kick.end_row > kick.row]] = True
    starts, stops = next_true(in_play), next_true(is_over)
    clipped = [replace(spell, first=int(starts[spell.first])) for spell in spells]
    clipped = [replace(spell, last=min(spell.last, int(stops[spell.first]) - 1)) for spell in clipped]
    return [spell for spell in clipped if spell.first <= spell.last]


def _with_outcomes(scene: Scene, ball: BallMotion, kicks: list[Event], in_play: np.ndarray) -> list[Event]:
    """Kicks cut short by a stoppage, and shots. A goal is known by the other team's kick-off that follows it."""
    stops, finished = next_true(~in_play), []
    for kick, following in zip(kicks, [*kicks[1:], None], strict=False):
        if kick.end_row == kick.row:  # a restart whose ball was not followed
            finished.append(kick)
            continue
        stop = int(stops[kick.row])
        if stop <= kick.end_row:
            kick = ended_by_stoppage(scene, ball, kick, stop)
        goal_m = scene.attacks(kick.team, kick.row) * scene.pitch.length_m / 2, 0
        is_goal = (
            following is not None
            and (following.type, following.team) == ("kick_off", 1 - kick.team)
            and scene.periods[following.row] == scene.periods[kick.row]
            and stop - kick.row <= rows_in(GOAL_KICKED_WITHIN_S)
            and np.hypot(*(ball.places_m[stop] - goal_m)) <= GOAL_MOUTH_M
        )
        finished.append(as_shot(scene, ball, kick, bool(is_goal)))
    return finished
