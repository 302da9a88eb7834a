"""How play begins again after a stoppage, whether or not the broadcast showed it.

Each kind of restart, for each team, is weighed by Bayes' rule: by how common it is, where and how long play
stopped, where the ball came back from, how the players stood, who touched it last, and who had it first.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from aspogamo.football import pitch as laws
from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.control import Spell
from aspogamo.game.event import NOWHERE, RESTARTS, Event, Place, place_of
from aspogamo.game.scene import NOBODY, RATE_HZ, Scene, lengths, rows_in

SHARES = {"throw_in": 0.42, "free_kick": 0.27, "goal_kick": 0.17, "corner": 0.1, "kick_off": 0.037, "penalty": 0.003}
# How long the ball is usually dead before each, and the spread of that time's logarithm.
WAITS_S = {"throw_in": 14, "free_kick": 26, "goal_kick": 24, "corner": 30, "kick_off": 60, "penalty": 100}
WAIT_SPREAD = 0.6
SEARCH_S = (3.0, 2.5)  # for the kick, before and after the stoppage seems to end
LATENESS_S = 1.5  # the scale of its distance from that end
SPOT_SIGMA_M, STOP_SIGMA_M, UNSEEN_BALL_M_S = 1.5, 2.2, 7.0
CREEP_M = 8.0  # how far from where play stopped a throw-in or a free kick is taken
ASTRAY = 0.03  # the chance that a place says nothing
TAKER_RIGHT, NEXT_HOLDER_RIGHT, LAST_TOUCH_RIGHT = 0.93, 0.72, 0.75
TAKER_SIGMA_M, NO_TAKER = 1.2, 0.1  # his distance from the spot; the weight of a restart with nobody there
TELLING_S = 8.0  # a touch further than this from the stoppage says nothing
MISSED = 0.25  # the chance that a restart in full view is not among the kicks
CROWDED_BOX = 8  # players within CROWD_M of the goal
CROWD_M = 20.0
RUNNING_M_S = 4.0  # at which a formation breaks up before the picture returns
STANDING_ODDS = 12.0  # for a kind of restart whose formation the players hold, and against one whose they do not
INFERRED_DOUBT = 0.9

Zone = tuple[float, float, float, float]  # the least and most x, then y, for a team that attacks to the right


@dataclass(frozen=True)
class Clue:
    """Where the ball was, more or less."""

    point_m: Place
    sigma_m: float

    def turned(self, attack: int) -> "Clue":
        return Clue((attack * self.point_m[0], attack * self.point_m[1]), self.sigma_m)

    def nearest(self, zones: Sequence[Zone]) -> Place:
        x, y = self.point_m
        points_m = [(min(max(x, left), right), min(max(y, low), high)) for left, right, low, high in zones]
        return min(points_m, key=lambda point_m: math.dist(point_m, self.point_m))

    def likelihood(self, zones: Sequence[Zone], anywhere: Zone) -> float:
        """Of a place drawn from the zones, over that of one drawn from anywhere."""
        return ASTRAY + (1 - ASTRAY) * sum(map(self._density, zones)) / len(zones) / self._density(anywhere)

    def _density(self, zone: Zone) -> float:
        surprise = (math.dist(self.nearest([zone]), self.point_m) / self.sigma_m) ** 2
        edge_m = math.sqrt(2 * math.pi) * self.sigma_m
        return (1 + surprise / 6) ** -4 / ((zone[1] - zone[0] + edge_m) * (zone[3] - zone[2] + edge_m))


def find_restart(
    scene: Scene, ball: BallMotion, spells: Sequence[Spell], kicks: Sequence[Event], stoppage: tuple[int, int]
) -> Event | None:
    """None where the recording ends, or jumps, before the ball is back in play."""
    start, end = stoppage
    if end == len(scene) or scene.is_cut[end - 1 : end + 1].any():
        return None
    stop, last_team, wait_s = None, NOBODY, np.nan
    if scene.is_cut[max(start - 1, 0) : end].any():
        start += int(np.flatnonzero(np.r_[True, scene.is_cut[start:end]])[-1])
    else:
        stop = _ball_near(scene, ball, start, -1)
        last_team = _team_on_ball(scene, spells, start, -1)
        wait_s = np.ptp(
            scene.times_s[[start - scene.is_blank[start::-1].argmin(), end + scene.is_blank[end:].argmin()]]
        )
    takings = list(_takings(scene, ball, spells, kicks, start, end))
    weights, restarts = {}, {}
    for (index, (kick, spot, prior)), kind, team in product(enumerate(takings), RESTARTS, (0, 1)):
        weight, restarts[index, kind, team] = _weight(scene, kind, team, kick, stop, spot)
        last_touch = 0.5 if kind in ("free_kick", "penalty") else LAST_TOUCH_RIGHT
        weight *= ASTRAY + np.exp(-(np.nan_to_num(np.log(wait_s / WAITS_S[kind]) / WAIT_SPREAD) ** 2) / 2)
        weights[index, kind, team] = prior * weight * _agreement(1 - team, last_team, last_touch)
    totals: Counter = Counter()
    for (_, kind, team), weight in weights.items():
        totals[kind, team] += weight
    (kind, team), total = totals.most_common(1)[0]
    index = max(range(len(takings)), key=lambda index: weights[index, kind, team])
    restart, chance = restarts[index, kind, team], total / totals.total()
    sureness = restart.confidence if restart.is_inferred else (1 + restart.confidence) / 2
    return replace(restart, type=kind, confidence=chance * sureness)


def _takings(
    scene: Scene, ball: BallMotion, spells: Sequence[Spell], kicks: Sequence[Event], start: int, end: int
) -> Iterator[tuple[Event, Clue | None, float]]:
    """Each way in which it may have been taken, by a kick that was found or not, with its place and its prior."""
    earliest, latest = max(end - rows_in(SEARCH_S[0]), start + 1), end + rows_in(SEARCH_S[1])
    for kick in kicks[bisect_left(kicks, earliest, key=lambda kick: kick.row) :]:
        if kick.row > latest:
            break
        spot = Clue(kick.place_m, SPOT_SIGMA_M)
        yield kick, spot, np.exp(-abs(kick.row - end) / rows_in(LATENESS_S)) * ball.trust[kick.row]
    back_on_air = end + int(scene.is_blank[end:].argmin())
    for row in range(back_on_air + rows_in(2), min(earliest, back_on_air) - 1, -rows_in(1)):
        if not scene.is_blank[row] and scene.stretches[row] <= scene.stretches[back_on_air]:
            unseen = Event("", row, row, _team_on_ball(scene, spells, row, 1), NOBODY, NOWHERE, 0)
            missable = 1 - (1 - MISSED) * scene.ball_seen[row - rows_in(0.5) : row + rows_in(0.5)].mean()
            prior = missable * np.exp(-abs(row - back_on_air) / rows_in(LATENESS_S)) / 3
            yield unseen, _ball_near(scene, ball, row, 1), prior


def _team_on_ball(scene: Scene, spells: Sequence[Spell], row: int, way: int) -> int:
    """Of the nearest spell in one direction of time."""
    index = bisect_left(spells, row + (way < 0), key=lambda spell: spell.last if way > 0 else spell.first) - (way < 0)
    if not 0 <= index < len(spells) or max(spells[index].first - row, row - spells[index].last) > rows_in(TELLING_S):
        return NOBODY
    return int(scene.teams[spells[index].player])


def _ball_near(scene: Scene, ball: BallMotion, row: int, way: int) -> Clue | None:
    """Where the ball was at a row, by the nearest sighting in one direction of time."""
    rows = (row + way * np.arange(-rows_in(0.5), rows_in(5))).clip(0, len(scene) - 1)
    rows = rows[scene.ball_seen[rows]]
    if not len(rows):
        return None
    nearest = rows[np.abs(rows - row).argmin()]
    return Clue(place_of(ball.places_m[nearest]), STOP_SIGMA_M + UNSEEN_BALL_M_S * abs(nearest - row) / RATE_HZ)


def _weight(
    scene: Scene, kind: str, team: int, kick: Event, stop: Clue | None, spot: Clue | None
) -> tuple[float, Event]:
    """The unscaled chance of one kind of restart for one team, and that restart."""
    x, y, attack = scene.pitch.length_m / 2, scene.pitch.width_m / 2, scene.attacks(team, kick.row)
    stop, spot = (clue and clue.turned(attack) for clue in (stop, spot))
    stops, spots = _zones(kind, x, y, stop)
    weight = SHARES[kind] * _standing_odds(scene, kind, team, kick.row)
    for clue, zones in ((stop, stops), (spot, spots)):
        weight *= clue.likelihood(zones, (-x, x, -y, y)) if clue else 1
    if kick.player != NOBODY and kick.team == team:
        return weight * TAKER_RIGHT, kick
    clue = min(filter(None, (spot, stop)), key=lambda clue: clue.sigma_m, default=None)
    taker, fit = _taker(scene, team, kick.row, spots, clue)
    if taker != NOBODY:
        spot_m = Clue(place_of(attack * scene.places_m[kick.row, taker]), 0).nearest(spots)
    else:
        spot_m = clue.nearest(spots) if clue else NOWHERE
    weight *= fit * (1 - TAKER_RIGHT if kick.player != NOBODY else _agreement(team, kick.team, NEXT_HOLDER_RIGHT))
    spot_m = place_of(attack * np.array(spot_m))
    return weight, Event(kind, kick.row, kick.row, team, taker, spot_m, INFERRED_DOUBT, is_inferred=True)


def _taker(scene: Scene, team: int, row: int, spots: Sequence[Zone], clue: Clue | None) -> tuple[int, float]:
    """Who stands where the restart is taken, if he is in view, and how well the team's players allow for it."""
    columns = np.flatnonzero(scene.teams == team)
    places_m, sigmas_m = scene.attacks(team, row) * scene.places_m[row, columns], scene.sigmas_m[row, columns]
    lows, highs = (np.array(spots)[:, None, side::2] for side in (0, 1))
    outside_m = lengths(places_m - places_m.clip(lows, highs)).min(axis=0)
    outside_m[scene.pitch.distance_outside_m(places_m) > 0] /= 3  # he may stand well back from the line
    spread_m = np.hypot(TAKER_SIGMA_M, sigmas_m)
    fits = np.exp(-((outside_m / spread_m) ** 2) / 2) * np.sqrt(TAKER_SIGMA_M / spread_m)
    if clue:
        fits *= np.exp(-((lengths(places_m - clue.point_m) / (clue.sigma_m + CREEP_M)) ** 2) / 2)
    if not (fits > 0).any():
        return NOBODY, 1.0
    best = int(np.nanargmax(fits))
    is_known = fits[best] > NO_TAKER and scene.seen[row, columns[best]]
    return int(columns[best]) if is_known else NOBODY, 2 * (NO_TAKER + float(fits[best]))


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
        (stop_x, stop_y), reach_m = stop.nearest(anywhere), CREEP_M + stop.sigma_m
        left, right = max(stop_x - reach_m, -x), min(stop_x + reach_m, x)
        low, high = max(stop_y - reach_m, -y), min(stop_y + reach_m, y)
        side = math.copysign(y, stop_y)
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
    late = int(scene.on_air[row : row + rows_in(3)].argmax())
    attack, row = scene.attacks(team, row), row + late
    places_m = attack * scene.places_m[row, scene.seen[row]]
    if kind == "goal_kick":
        is_crowded = (lengths(places_m - (-scene.pitch.length_m / 2, 0)) < CROWD_M).sum() > CROWDED_BOX + 2
        return 1 / STANDING_ODDS if is_crowded else 1.0
    if len(places_m) < CROWDED_BOX:
        return 1.0 if not scene.on_air[row] else 1 / 2
    from_goal_m = lengths(places_m - (scene.pitch.length_m / 2, 0))
    if kind == "kick_off":
        own_half_x = np.where(scene.teams[:-1][scene.seen[row]] == team, -1, 1) * places_m[:, 0]
        holds = (own_half_x > -2 - RUNNING_M_S * late / RATE_HZ).mean() >= 0.85
    elif kind == "corner":
        holds = (from_goal_m < CROWD_M).sum() >= CROWDED_BOX
    else:
        holds = (from_goal_m < laws.PENALTY_AREA_DEPTH_M - 2).sum() <= 2 and (from_goal_m < 25).sum() >= CROWDED_BOX
    return STANDING_ODDS if holds else 1 / STANDING_ODDS
