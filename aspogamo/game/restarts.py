"""How play begins again after a stoppage, whether or not the broadcast showed it.

Each kind of restart, for each team, is weighed by Bayes' rule: by how common it is, where play stopped, where the ball
came back from, how the players stood, who touched it last, and who had it first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from aspogamo.football import pitch as laws
from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.control import Spell
from aspogamo.game.event import NOWHERE, RESTARTS, Event, place_of
from aspogamo.game.scene import NOBODY, RATE_HZ, Scene, lengths, rows_in

SHARES = {"throw_in": 0.42, "free_kick": 0.27, "goal_kick": 0.17, "corner": 0.1, "kick_off": 0.037, "penalty": 0.003}
SEARCH_S = (3.0, 2.5)  # for the kick, before and after the stoppage seems to end
LATENESS_S = 1.5  # the scale of its distance from that end
SPOT_SIGMA_M, STOP_SIGMA_M, UNSEEN_BALL_M_S = 2.0, 2.5, 7.0
CREEP_M = 8.0  # how far from where play stopped a throw-in or a free kick is taken
ASTRAY = 0.03  # the chance that a place says nothing
TAKER_RIGHT, NEAREST_RIGHT, NEXT_HOLDER_RIGHT, LAST_TOUCH_RIGHT = 0.93, 0.88, 0.72, 0.75
NEAR_SPOT_M = 5.0
NEXT_HOLDER_S = 8.0
CROWDED_BOX = 8  # players within CROWD_M of the goal
CROWD_M = 20.0
STANDING_ODDS = 12.0  # for a kind of restart whose formation the players hold, and against one whose they do not
INFERRED_DOUBT = 0.7

Zone = tuple[float, float, float, float]  # the least and most x, then y, for a team that attacks to the right


@dataclass(frozen=True)
class Clue:
    """A place, for a team that attacks to the right."""

    point_m: np.ndarray
    sigma_m: float

    def turned(self, attack: int) -> "Clue":
        return Clue(attack * self.point_m, self.sigma_m)

    def nearest(self, zones: Sequence[Zone]) -> np.ndarray:
        points_m = np.array([self.point_m.clip(zone[::2], zone[1::2]) for zone in zones])
        return points_m[lengths(points_m - self.point_m).argmin()]

    def likelihood(self, zones: Sequence[Zone], anywhere: Zone) -> float:
        """Of a place drawn from the zones, over that of one drawn from anywhere."""
        ratios = [self._density(zone) / self._density(anywhere) for zone in zones]
        return ASTRAY + (1 - ASTRAY) * float(np.mean(ratios))

    def _density(self, zone: Zone) -> float:
        surprise = (lengths(self.nearest([zone]) - self.point_m) / self.sigma_m) ** 2
        edge_m = np.sqrt(2 * np.pi) * self.sigma_m
        return float((1 + surprise / 6) ** -4 / ((zone[1] - zone[0] + edge_m) * (zone[3] - zone[2] + edge_m)))


def find_restart(
    scene: Scene, ball: BallMotion, spells: Sequence[Spell], kicks: Sequence[Event], stoppage: tuple[int, int]
) -> Event | None:
    """None where the recording ends, or jumps, before the ball is back in play."""
    start, end = stoppage
    is_cut = scene.is_blank & ~scene.is_gap
    if end == len(scene) or is_cut[end] or is_cut[end - 1]:
        return None
    start += int(np.flatnonzero(np.r_[True, is_cut[start:end]])[-1])
    stop = _ball_near(scene, ball, start, -1) if start == stoppage[0] and not is_cut[start - 1] else None
    last_team = next((scene.teams[each.player] for each in spells[::-1] if each.first <= start), NOBODY)
    last_team = last_team if stop else NOBODY
    row = end + int(scene.is_blank[end:].argmin())
    first_spell = next(
        (each for each in spells if each.last >= row and each.first <= row + rows_in(NEXT_HOLDER_S)), None
    )
    next_team = scene.teams[first_spell.player] if first_spell else NOBODY
    unseen = Event("", row, row, int(next_team), NOBODY, NOWHERE, INFERRED_DOUBT, is_inferred=True)
    unseen_weights = _weights(scene, unseen, stop, _ball_near(scene, ball, row, 1), last_team)
    earliest = max(end - rows_in(SEARCH_S[0]), start + rows_in(1))
    choices = []
    for kick in kicks:
        if earliest <= kick.row <= end + rows_in(SEARCH_S[1]) and scene.on_air[kick.row - rows_in(0.3)]:
            weights = _weights(scene, kick, stop, Clue(np.array(kick.place_m), SPOT_SIGMA_M), last_team)
            choices.append((kick, weights, np.exp(-abs(kick.row - end) / rows_in(LATENESS_S))))
    was_on_air = (
        scene.on_air[end - rows_in(1.5) : end].mean() * scene.ball_seen[end - rows_in(1) : end + rows_in(1)].mean()
    )
    choices.append((unseen, unseen_weights, 1 - 0.95 * was_on_air**0.25))
    kick, weights, _ = max(choices, key=lambda choice: choice[2] * sum(weight for weight, _ in choice[1].values()))
    kind, team = max(weights, key=lambda key: weights[key][0])
    weight, spot_m = weights[kind, team]
    chance = weight / sum(weight for weight, _ in weights.values())
    if team != kick.team or kick is unseen:
        return replace(unseen, type=kind, team=team, place_m=place_of(spot_m), confidence=chance * INFERRED_DOUBT)
    return replace(kick, type=kind, confidence=chance * (1 + kick.confidence) / 2)


def _ball_near(scene: Scene, ball: BallMotion, row: int, way: int) -> Clue | None:
    """Where the ball was at a row, by the nearest sighting in one direction of time."""
    rows = (row + way * np.arange(-rows_in(0.5), rows_in(5))).clip(0, len(scene) - 1)
    rows = rows[scene.ball_seen[rows]]
    if not len(rows):
        return None
    nearest = rows[np.abs(rows - row).argmin()]
    return Clue(ball.places_m[nearest], STOP_SIGMA_M + UNSEEN_BALL_M_S * abs(nearest - row) / RATE_HZ)


def _weights(
    scene: Scene, kick: Event, stop: Clue | None, spot: Clue | None, last_team: int
) -> dict[tuple[str, int], tuple[float, np.ndarray]]:
    """For each kind and team, the unscaled chance and the place."""
    x, y = scene.pitch.length_m / 2, scene.pitch.width_m / 2
    anywhere, weights = (-x, x, -y, y), {}
    if spot and kick.player == NOBODY:  # the moment of an unseen restart is itself unsure
        spot = Clue(spot.point_m, spot.sigma_m + UNSEEN_BALL_M_S * (not scene.on_air[kick.row - rows_in(0.5)]))
    for kind, team in product(RESTARTS, (0, 1)):
        attack = scene.attacks(team, kick.row)
        own_stop, own_spot = (clue and clue.turned(attack) for clue in (stop, spot))
        stops, spots = _zones(kind, x, y, own_stop)
        weight = SHARES[kind] * _standing_odds(scene, kind, team, kick.row)
        weight *= own_stop.likelihood(stops, anywhere) if own_stop else 1
        weight *= own_spot.likelihood(spots, anywhere) if own_spot else 1
        weight *= _agreement(team, kick.team, NEXT_HOLDER_RIGHT if kick.player == NOBODY else TAKER_RIGHT)
        weight *= _agreement(1 - team, last_team, 0.5 if kind in ("free_kick", "penalty") else LAST_TOUCH_RIGHT)
        clue = min(filter(None, (own_spot, own_stop)), key=lambda clue: clue.sigma_m, default=None)
        spot_m = attack * clue.nearest(spots) if clue else np.array(NOWHERE)
        if kick.player == NOBODY and kind in ("throw_in", "free_kick", "corner"):
            weight *= _agreement(team, _team_at(scene, kick.row, spot_m, kind == "throw_in"), NEAREST_RIGHT)
        weights[kind, team] = weight, spot_m
    return weights


def _team_at(scene: Scene, row: int, spot_m: np.ndarray, is_throw: bool) -> int:
    """Of the player who is clearly nearest to the spot. A thrower is known by the line, more than by his place on it."""
    row += int(scene.on_air[row : row + rows_in(2)].argmax())
    distances_m = lengths((scene.places_m[row] - spot_m) * (0.25 if is_throw else 1, 1))
    distances_m[~scene.seen[row]] = np.inf
    home_m, away_m = (distances_m[scene.teams[:-1] == team].min(initial=1e3) for team in (0, 1))
    return int(away_m < home_m) if min(home_m, away_m) < NEAR_SPOT_M and abs(home_m - away_m) > 1 else NOBODY


def _agreement(team: int, hinted: int, trust: float) -> float:
    return 0.5 if hinted == NOBODY else trust if team == hinted else 1 - trust


def _zones(kind: str, x: float, y: float, stop: Clue | None) -> tuple[list[Zone], list[Zone]]:
    """Where play stops before a restart of this kind, and where it is taken. x and y are the pitch's corner."""
    box_x, box_y = x - laws.PENALTY_AREA_DEPTH_M, laws.PENALTY_AREA_HALF_WIDTH_M
    area_x, area_y = laws.GOAL_AREA_DEPTH_M - x, laws.GOAL_AREA_HALF_WIDTH_M
    spot_x, post_y = x - laws.PENALTY_SPOT_DISTANCE_M, laws.GOAL_HALF_WIDTH_M
    touchlines: list[Zone] = [(-x, x, y, y), (-x, x, -y, -y)]
    anywhere: list[Zone] = [(-x, x, -y, y)]
    throws, free_kicks = touchlines, anywhere
    if stop:
        (left, low), (right, high) = (
            (stop.point_m + way * (CREEP_M + stop.sigma_m)).clip((-x, -y), (x, y)) for way in (-1, 1)
        )
        side = np.copysign(y, stop.point_m[1])
        throws, free_kicks = [(left, right, side, side)], [(left, right, low, high), *anywhere]
    zones: dict[str, tuple[list[Zone], list[Zone]]] = {
        "throw_in": (touchlines, throws),
        "goal_kick": ([(-x, -x, -y, y)], [(-x, area_x, -area_y, area_y)]),
        "corner": ([(x, x, -y, y)], [(x, x, y, y), (x, x, -y, -y)]),
        "free_kick": (anywhere, free_kicks),
        "kick_off": ([(-x, -x, -post_y, post_y)], [(0, 0, 0, 0)]),
        "penalty": ([(box_x, x, -box_y, box_y)], [(spot_x, spot_x, 0, 0)]),
    }
    return zones[kind]


def _standing_odds(scene: Scene, kind: str, team: int, row: int) -> float:
    """What the players in view say of a kind of restart. Throw-ins and free kicks have no one formation."""
    if kind in ("throw_in", "free_kick"):
        return 1.0
    row += int(scene.on_air[row : row + rows_in(2)].argmax())
    places_m = scene.attacks(team, row) * scene.places_m[row, scene.seen[row]]
    if kind == "goal_kick":
        is_crowded = (lengths(places_m + (scene.pitch.length_m / 2, 0)) < CROWD_M).sum() > CROWDED_BOX + 2
        return 1 / STANDING_ODDS if is_crowded else 1.0
    if len(places_m) < CROWDED_BOX:
        return 1.0 if not scene.on_air[row] else 1 / 2
    from_goal_m = lengths(places_m - (scene.pitch.length_m / 2, 0))
    if kind == "kick_off":
        own_half_x = np.where(scene.teams[:-1][scene.seen[row]] == team, -1, 1) * places_m[:, 0]
        holds = (own_half_x > -2).mean() >= 0.85
    elif kind == "corner":
        holds = (from_goal_m < CROWD_M).sum() >= CROWDED_BOX
    else:
        holds = (from_goal_m < laws.PENALTY_AREA_DEPTH_M - 2).sum() <= 2 and (from_goal_m < 25).sum() >= CROWDED_BOX
    return STANDING_ODDS if holds else 1 / STANDING_ODDS
