"""Passes and shots: what becomes of the ball when a player lets it go."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from aspogamo.football.pitch import GOAL_HALF_WIDTH_M
from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.control import Spell
from aspogamo.game.event import NOWHERE, Event, place_of
from aspogamo.game.fitted import Features, fitted, log_odds
from aspogamo.game.scene import NOBODY, Scene, lengths, rows_in
from aspogamo.game.signals import next_true

LEAST_CHANCE = 0.4  # a release less likely than this to be a kick is a tackle, a block, a bad touch or noise
LONGEST_FLIGHT_S = 6.0
LEAST_TRUST = 0.03  # a ball that is less sure than this on its way may have been played meanwhile
SURE_TOUCH = 0.7  # the trust in the ball that it takes to name who got it
CHALLENGE_M = 1.5
SEEN_WITHIN_S = 0.6  # a kick further than this from any sighting of the ball is inferred
VANISHED_S = 2.2  # so is one whose ball is lost this soon: it was hardly seen to leave
SHORTEST_KICK_M = 2.0
OUT_WITHIN_M = 1.5  # of the line, for a ball that then goes dead
SHOT_RANGE_M, SHOT_SPEED_M_S, CLOSE_SHOT_M, CLOSE_SHOT_SPEED_M_S = 35.0, 15.0, 16.0, 8.0
SHOT_WIDE_M = 4.0  # how far outside a post a shot may be heading
CLEARLY_WIDE_M = 1.0
NARROWEST_SHOT_RAD = np.radians(15)  # to the goal line; from a tighter angle it is a cross
BLOCK_WITHIN_M = 8.0
SHOT_DOUBT = 0.8  # a through ball to the keeper, or a low cross, looks much the same


def releases(scene: Scene, ball: BallMotion, spells: Sequence[Spell]) -> Iterator[tuple[Event, Features]]:
    """The end of each spell as if it were a pass, with the evidence that it is one."""
    stretch_ends = next_true(scene.is_blank) - 1
    for earlier, spell, later in zip([None, *spells[:-1]], spells, [*spells[1:], None], strict=False):
        row = _moment_of_release(ball, spell)
        end = min(row + rows_in(LONGEST_FLIGHT_S), int(stretch_ends[row]), later.first if later else len(scene))
        is_lost = ball.trust[row : end + 1] < LEAST_TRUST
        receiver = later if later and later.first == end else None
        if is_lost.any() and not receiver:
            end = row + int(np.flatnonzero(np.r_[True, scene.ball_seen[row + 1 : row + is_lost.argmax()]])[-1])
        if receiver and receiver.player == spell.player:
            continue
        team, to_player = int(scene.teams[spell.player]), receiver.player if receiver else NOBODY
        travel_m = lengths(ball.places_m[end] - ball.places_m[row])
        if not travel_m >= SHORTEST_KICK_M:
            continue
        is_received, was_passed_to = scene.teams[to_player] == team, earlier and scene.teams[earlier.player] == team
        features = {
            "travel": np.log(np.minimum(travel_m, 15)),
            "speed": np.minimum(lengths(ball.after_m_s[row]), 12),
            "turn": np.minimum(ball.turns_m_s[row], 8),
            "held": np.log(min(spell.seconds, 2)),
            "touched": np.log(np.clip(spell.evidence, 1, 20)),
            "touched_next": np.log(np.clip(receiver.evidence if receiver else 5, 1, 20)),
            "to_team_mate": is_received,
            "to_nobody": receiver is None,
            "from_team_mate": bool(was_passed_to),
            "challenged": _is_challenged(scene, ball, team, row),
            "unseen": min(ball.unseen_s[row], 1.5),
            "trust": ball.trust[row : end + 1].min(),
        }
        if receiver and (is_lost.any() or ball.trust[receiver.first : receiver.last + 1].max() < SURE_TOUCH):
            receiver, to_player = None, NOBODY
        outcome = "" if not receiver else "complete" if is_received else "intercepted"
        start_m, end_m = place_of(ball.places_m[row]), place_of(ball.places_m[end]) if receiver else NOWHERE
        is_inferred = bool(ball.unseen_s[row] > SEEN_WITHIN_S or is_lost[: rows_in(VANISHED_S)].any())
        yield Event("pass", row, end, team, spell.player, start_m, 1, to_player, end_m, outcome, is_inferred), features


def find_kicks(scene: Scene, ball: BallMotion, spells: Sequence[Spell]) -> list[Event]:
    """Every release that is likely a kick, dead ball or not, as a pass."""
    kicks = []
    for kick, features in releases(scene, ball, spells):
        chance = float(expit(log_odds(fitted()["kick"], features)))
        if chance >= LEAST_CHANCE:
            was_seen = scene.ball_seen[kick.row : kick.end_row + 1].mean()
            doubt = 0.5 if kick.is_inferred or ball.is_leap[kick.row : kick.end_row + 1].any() else 1
            kicks.append(replace(kick, confidence=chance * doubt * min(0.5 + was_seen, 1)))
    return kicks


def ended_by_stoppage(scene: Scene, ball: BallMotion, kick: Event, dead_row: int) -> Event:
    """A kick whose ball was still on its way when play stopped."""
    is_out = ball.trust[dead_row] > 0.5 and scene.pitch.distance_outside_m(ball.places_m[dead_row]) > -OUT_WITHIN_M
    end_m, outcome = (place_of(ball.places_m[dead_row]), "out") if is_out else (NOWHERE, "")
    return replace(kick, end_row=dead_row, to_player=NOBODY, end_place_m=end_m, outcome=outcome)


def as_shot(scene: Scene, ball: BallMotion, kick: Event, is_goal: bool) -> Event:
    """The kick with a shot's type and outcome, if it is one. A restart keeps its type."""
    attack = scene.attacks(kick.team, kick.row)
    start_m, end_m = attack * ball.places_m[[kick.row, kick.end_row]]
    to_goal_m, course_m = (scene.pitch.length_m / 2, 0) - start_m, end_m - start_m
    range_m = float(lengths(to_goal_m))
    if not (is_goal or kick.type == "penalty"):
        if kick.type not in ("pass", "free_kick") or kick.outcome == "complete" or not course_m[0] > 0:
            return kick
        speed_m_s = lengths(ball.after_m_s[kick.row : min(kick.row + rows_in(0.3), kick.end_row) + 1]).max()
        is_hard = speed_m_s >= (CLOSE_SHOT_SPEED_M_S if range_m < CLOSE_SHOT_M else SHOT_SPEED_M_S)
        wide_m = abs(start_m[1] + course_m[1] * to_goal_m[0] / course_m[0]) - GOAL_HALF_WIDTH_M
        is_facing = to_goal_m[0] > range_m * np.sin(NARROWEST_SHOT_RAD)
        if not (range_m <= SHOT_RANGE_M and is_hard and is_facing and wide_m <= SHOT_WIDE_M):
            return kick
        is_cut_out = kick.outcome == "intercepted" and not scene.is_keeper[kick.to_player]
        if (is_cut_out and lengths(course_m) > BLOCK_WITHIN_M) or (
            not kick.outcome and lengths(course_m) < range_m / 2
        ):
            return kick
    if is_goal:
        outcome = "goal"
    elif kick.outcome == "intercepted":
        outcome = "saved" if scene.is_keeper[kick.to_player] else "blocked"
    else:
        outcome = "off_target" if kick.outcome == "out" and abs(end_m[1]) > GOAL_HALF_WIDTH_M + CLEARLY_WIDE_M else ""
    kind = "shot" if kick.type == "pass" else kick.type
    return replace(kick, type=kind, outcome=outcome, confidence=kick.confidence * (1 if is_goal else SHOT_DOUBT))


def _is_challenged(scene: Scene, ball: BallMotion, team: int, row: int) -> float:
    """From 1 with an opponent at the ball, to 0 with none near."""
    distances_m = lengths(scene.places_m[row, scene.teams[:-1] != team] - ball.places_m[row])
    return float(np.exp(-((np.fmin.reduce(distances_m, initial=np.inf) / CHALLENGE_M) ** 2)))


def _moment_of_release(ball: BallMotion, spell: Spell) -> int:
    """Where the ball turns most in the spell's last moments."""
    first = max(spell.first, spell.last - rows_in(0.5))
    return first + int(ball.turns_m_s[first : spell.last + 1].argmax())
