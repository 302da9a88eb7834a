"""Who has the ball: one best path through the states "at this player's feet" and "loose".

Being near is not enough, since a pass runs by many players. The ball must also turn there, or go along with him
(Vidal-Codina et al. 2022). Each change of state has a cost, so one noisy frame makes no touch.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.scene import NOBODY, RATE_HZ, Scene, lengths
from aspogamo.game.signals import best_path

REACH_M = 1.1  # the scale of the distance from a player to a ball that he plays
KEEPER_REACH_M = 1.4
HIGHEST_TOUCH_M = 3.0
FULL_TURN_M_S = 6.0  # a change of velocity that is surely a touch
FULL_TURN_SHARE = 1.0  # of the speed of a ball that flies on: its track bends by itself, the more so in the air
PASSING_BY_M_S = 6.0  # a ball this much faster than a player is not being run with
# Log odds, for one row, against a loose ball.
AT_FEET, FOR_TURN, AGAINST_PASSING_BY, FOR_DISTANCE, OUT_OF_REACH = 2.0, 2.5, 3.0, 2.5, -8.0
UNTRUSTED = -0.05  # a guessed ball slowly lets go
GAIN_COST, TACKLE_COST = 3.0, 6.5
LONGEST_DRIBBLE_S = 3.0  # between two touches of one spell


@dataclass(frozen=True)
class Spell:
    """One player's time on the ball, from his first touch to his last."""

    player: int
    first: int
    last: int
    evidence: float  # the log odds that he touched it at all

    @property
    def seconds(self) -> float:
        return (self.last - self.first + 1) / RATE_HZ

    @property
    def sureness(self) -> float:
        """From 0 to 1. The rows are far from independent, so their evidence counts for less."""
        return 1 - float(np.exp(-max(self.evidence, 0) / GAIN_COST / 2))


def find_spells(scene: Scene, ball: BallMotion) -> list[Spell]:
    count = len(scene.players)
    scores = np.zeros((len(scene), count + 1), np.float32)  # the last state is "loose"
    for player in range(count):
        scores[:, player] = _control_scores(scene, ball, player)
    transitions = np.full((count + 1, count + 1), -TACKLE_COST)
    transitions[NOBODY], transitions[:, NOBODY] = -GAIN_COST, 0
    np.fill_diagonal(transitions, 0)
    states = best_path(scores, transitions)
    spells: list[Spell] = []
    for first, end in pairwise([0, *(np.flatnonzero(np.diff(states)) + 1).tolist(), len(scene)]):
        if (player := int(states[first])) == count:
            continue
        evidence = float(scores[first:end, player].sum())
        if spells and _runs_on(scene, spells[-1], player, first):
            earlier = spells.pop()
            first, evidence = earlier.first, evidence + earlier.evidence
        spells.append(Spell(player, first, end - 1, evidence))
    return spells


def _runs_on(scene: Scene, spell: Spell, player: int, row: int) -> bool:
    is_soon = (row - spell.last) / RATE_HZ <= LONGEST_DRIBBLE_S
    return spell.player == player and is_soon and scene.stretches[row] == scene.stretches[spell.last]


def _control_scores(scene: Scene, ball: BallMotion, player: int) -> np.ndarray:
    reach_m2 = (KEEPER_REACH_M if scene.is_keeper[player] else REACH_M) ** 2
    spread_m2 = reach_m2 + scene.sigmas_m[:, player] ** 2 + np.minimum(scene.ball_sigmas_m, 1.0) ** 2
    distances_m = lengths(ball.places_m - scene.places_m[:, player])
    own_m_s = scene.velocities_m_s[:, player]
    passing_m_s = np.minimum(lengths(ball.before_m_s - own_m_s), lengths(ball.after_m_s - own_m_s))
    through_m_s = np.minimum(lengths(ball.before_m_s), lengths(ball.after_m_s))
    turn = np.minimum(ball.turns_m_s / np.maximum(FULL_TURN_M_S, FULL_TURN_SHARE * through_m_s), 1)
    scores = AT_FEET + FOR_TURN * turn - AGAINST_PASSING_BY * np.minimum(passing_m_s / PASSING_BY_M_S, 2) * (1 - turn)
    scores -= FOR_DISTANCE * np.log1p(distances_m**2 / (2 * spread_m2)) + np.log(spread_m2 / reach_m2)
    scores[scene.ball_heights_m > HIGHEST_TOUCH_M] = OUT_OF_REACH
    scores = ball.trust * np.maximum(scores, OUT_OF_REACH) + (1 - ball.trust) * UNTRUSTED
    return np.nan_to_num(scores, nan=-1e3)
