"""Pressures: an opponent closes down the player on the ball."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import ndtr

from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.control import Spell
from aspogamo.game.event import Event, place_of
from aspogamo.game.scene import NOBODY, Scene, lengths, rows_in

RADIUS_M = 4.0
CLOSING_M_S = 2.0  # the presser's own speed towards the player
APPROACH_S = 0.5  # he may start while the pass is on its way
SHORTEST_S = 0.3
WON_WITHIN_S = 5.0


def pressures(
    scene: Scene, ball: BallMotion, spells: Sequence[Spell], teams: np.ndarray, in_play: np.ndarray
) -> Iterator[Event]:
    """At most one for each opponent in each spell. Both players must be in view."""
    for spell in spells:
        team, rows = scene.teams[spell.player], slice(spell.first - rows_in(APPROACH_S), spell.last + 1)
        if teams[spell.last] != team:
            continue
        towards_m = scene.places_m[rows, spell.player, None] - scene.places_m[rows]
        distances_m = lengths(towards_m)
        is_near = (distances_m <= RADIUS_M) & scene.seen[rows] & scene.seen[rows, spell.player, None]
        is_closing = is_near & ((scene.velocities_m_s[rows] * towards_m).sum(axis=2) >= CLOSING_M_S * distances_m)
        is_presser = (is_closing.sum(axis=0) >= rows_in(SHORTEST_S)) & (scene.teams[:-1] != team)
        for presser in np.flatnonzero(is_presser).tolist():
            first = rows.start + int(is_closing[:, presser].argmax())
            last = rows.start + int(np.flatnonzero(is_near[:, presser])[-1])
            sigma_m = lengths(scene.sigmas_m[first, [presser, spell.player]])
            is_within = ndtr((RADIUS_M - np.nanmin(distances_m[:, presser])) / max(sigma_m, 0.1))
            after = slice(last, last + rows_in(WON_WITHIN_S))
            outcome = _outcome(team, teams[after], in_play[after])
            confidence = float(is_within * ball.trust[rows].mean() * spell.sureness)
            start_m, end_m = (place_of(scene.places_m[row, presser]) for row in (first, last))
            yield Event("pressure", first, last, 1 - team, presser, start_m, confidence, spell.player, end_m, outcome)


def _outcome(pressed_team: int, teams: np.ndarray, in_play: np.ndarray) -> str:
    """By whatever happens first."""
    for team, is_live in zip(teams, in_play, strict=True):
        if not is_live:
            return "stoppage"
        if team != pressed_team:
            return "" if team == NOBODY else "won"
    return "kept"
