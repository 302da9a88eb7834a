"""Which team has the ball, the carries and the turnovers.

A team keeps it until an opponent plays it, or keeps it at his feet. A tackle or a block alone changes nothing.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np

from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.control import Spell
from aspogamo.game.event import RESTARTS, SHOT_OUTCOMES, Event, place_of
from aspogamo.game.scene import NOBODY, Scene, lengths, rows_in
from aspogamo.game.signals import last_true, spans

FIRST = attrgetter("first")
SETTLED_S = 4.0  # on the ball for this long, a team has it, whatever it then does
SHORTEST_CARRY_S, SHORTEST_CARRY_M = 0.8, 3.0
SURE_KICK = 0.8  # so it has after one kick of this confidence; kicks and time on the ball add up
RETURNED = 0.7  # the worth of a kick that goes straight back to the other team, and may be a mere block
LONGEST_LOST_S = 4.0  # from the nearest sighting of a ball in play: beyond that, nobody knows
FIRST_TOUCH_S = 3.0  # a stretch that opens with the ball on its way goes to whoever gets it this soon


def _with_kicks(spells: Sequence[Spell], kicks: Sequence[Event]) -> list[tuple[Spell, Event | None]]:
    by_row = {kick.row: kick for kick in kicks if kick.player != NOBODY}
    return [(spell, by_row.get(spell.last)) for spell in spells]


def controlled_spells(scene: Scene, spells: Sequence[Spell], kicks: Sequence[Event]) -> list[Spell]:
    """The spells that give their team the ball: those of each run of team-mates in which it is played, or kept."""
    controlled: list[Spell] = []
    for _, run in groupby(
        _with_kicks(spells, kicks), lambda each: (scene.teams[each[0].player], scene.stretches[each[0].first])
    ):
        own, endings = zip(*run, strict=True)
        weights = [kick.confidence * (RETURNED if kick.outcome == "intercepted" else 1) for kick in endings if kick]
        held_s = sum(spell.seconds * spell.sureness for spell in own)
        if sum(weights) / SURE_KICK + held_s / SETTLED_S >= 1:
            controlled += own
    return controlled


def possession(
    scene: Scene, ball: BallMotion, spells: Sequence[Spell], kicks: Sequence[Event], in_play: np.ndarray
) -> np.ndarray:
    """The team of each row, or NOBODY. A dead ball is with the team that restarts."""
    teams, is_told = np.full(len(scene), NOBODY), scene.is_blank.copy()
    for spell in controlled_spells(scene, spells, kicks):
        teams[spell.first], is_told[spell.first] = scene.teams[spell.player], True
    restart_teams = {kick.row: kick.team for kick in kicks if kick.type in RESTARTS}
    for first, end in spans(~in_play):
        teams[first:end], is_told[first:end] = restart_teams.get(end, NOBODY), True
    for row, team in restart_teams.items():
        teams[row], is_told[row] = team, True
    teams = teams[last_true(is_told)]
    for first, end in spans((teams == NOBODY) & in_play & ~scene.is_blank):
        if end - first <= rows_in(FIRST_TOUCH_S) and in_play[end]:
            teams[first:end] = teams[end]
    return np.where((in_play & (ball.unseen_s > LONGEST_LOST_S)) | scene.is_blank, NOBODY, teams)


def carries(scene: Scene, ball: BallMotion, spells: Sequence[Spell], teams: np.ndarray) -> Iterator[Event]:
    """Each spell in which a player of the team in possession takes the ball some way."""
    for spell in spells:
        team, (start_m, end_m) = int(scene.teams[spell.player]), ball.places_m[[spell.first, spell.last]]
        is_carried = spell.seconds >= SHORTEST_CARRY_S and lengths(end_m - start_m) >= SHORTEST_CARRY_M
        if is_carried and teams[spell.last] == team:
            confidence = float(ball.trust[spell.first : spell.last + 1].mean() * spell.sureness)
            yield Event(
                "carry",
                spell.first,
                spell.last,
                team,
                spell.player,
                place_of(start_m),
                confidence,
                end_place_m=place_of(end_m),
            )


def turnovers(
    scene: Scene,
    ball: BallMotion,
    spells: Sequence[Spell],
    kicks: Sequence[Event],
    teams: np.ndarray,
    in_play: np.ndarray,
) -> Iterator[Event]:
    """Each time that the ball changes teams in open play, other than by a shot. Its team is the one that lost it."""
    endings = dict(_with_kicks(spells, kicks))
    for had, won in pairwise(controlled_spells(scene, spells, kicks)):
        team, between = int(scene.teams[had.player]), slice(had.last, won.first)
        touches = spells[bisect_left(spells, had.first, key=FIRST) : bisect_left(spells, won.first, key=FIRST)]
        lost = [spell for spell in touches if scene.teams[spell.player] == team][-1]
        kick, next_kick = endings[lost], endings[won]
        is_open = in_play[between].all() and (teams[between] == team).all()
        if scene.teams[won.player] == team or not is_open or (kick and kick.outcome in SHOT_OUTCOMES):
            continue
        outcome = "interception" if kick and kick.outcome == "intercepted" else "tackle"
        trust = ball.trust[lost.last : won.first + 1]
        confidence = float(trust.mean()) * min(each.confidence if each else SURE_KICK for each in (kick, next_kick))
        place_m, is_inferred = place_of(ball.places_m[won.first]), bool(trust.min() < 0.5)
        yield Event(
            *("turnover", won.first, won.first, team, lost.player, place_m, confidence, won.player),
            outcome=outcome,
            is_inferred=is_inferred,
        )
