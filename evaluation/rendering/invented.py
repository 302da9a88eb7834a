"""Play of our own making: two formations follow the ball, defenders close it down, and runners cross their markers."""

import numpy as np

from aspogamo.football.pitch import Pitch
from evaluation.rendering.passage import RATE_HZ, Passage, smoothed

# About the team's centre, attacking towards +x; the keeper is placed apart.
HOME_SHAPE_M = [(-15, -21), (-18, -7), (-18, 7), (-15, 21), (-6, 0), (0, -11), (1, 10), (12, -20), (15, 1), (12, 19)]
AWAY_SHAPE_M = [(-13, -17), (-15, -6), (-15, 6), (-13, 17), (-3, -18), (-4, -5), (-4, 6), (-3, 18), (9, -5), (10, 6)]
FOLLOWING = (0.6, 0.3)  # how far a team's centre goes with the ball, along and across the pitch
WANDER_M, WANDER_S = 4.0, 2.2
TOP_SPEED_M_S, TOP_ACCELERATION_M_S2 = 7.0, 4.0
ARRIVAL_S, REACTION_S = 1.3, 0.5
ELBOW_ROOM_M = 1.2
TOUCH_S = (0.9, 2.0)  # how long the ball is carried before the next pass
PASS_SPEED_M_S = 13.0
LOFTED_BEYOND_M = 20.0
GRAVITY_M_S2 = 9.81
HOME_OUTFIELD, AWAY_OUTFIELD = slice(1, 11), slice(12, 22)
TEAMS = np.repeat(["home", "away", "official"], [11, 11, 3])
ROLES = np.array((["goalkeeper"] + ["player"] * 10) * 2 + ["referee"] * 3)
STANDARD_PITCH = Pitch()


def invent_play(length_s: float, pitch: Pitch = STANDARD_PITCH, seed: int = 0, kick_off_s: float = 0.0) -> Passage:
    """The home side keeps the ball and works it towards +x, then back, and so on. Until any kick-off, all stand."""
    random = np.random.default_rng(seed)
    count = round(length_s * RATE_HZ) + 1
    wander = smoothed(random.standard_normal((count + 400, 22, 2)), WANDER_S)[200:-200]
    wander *= WANDER_M * np.sqrt(2 * np.sqrt(np.pi) * WANDER_S * RATE_HZ)  # what the smoothing took away
    wander[:, [0, 11]] *= 0.15
    positions, holders = np.empty((count, 22, 2)), np.empty(count, int)
    place, velocity = _stations(np.zeros(2), pitch) + wander[0], np.zeros((22, 2))
    holder, release, passes = 5, round(RATE_HZ * (kick_off_s or 1)), []
    if kick_off_s:
        for team, way in ((HOME_OUTFIELD, -1), (AWAY_OUTFIELD, 1)):
            place[team, 0] = way * (1 + 0.7 * (way * place[team, 0] - (way * place[team, 0]).min()))
        place[holder] = (-0.5, 0)
    for sample in range(count):
        if sample == release:
            receiver = _receiver(place, holder, sample / RATE_HZ, random)
            arrival = sample + round(RATE_HZ * (0.3 + np.linalg.norm(place[receiver] - place[holder]) / PASS_SPEED_M_S))
            passes.append((sample, arrival))
            holder, release = receiver, arrival + round(RATE_HZ * random.uniform(*TOUCH_S))
        positions[sample], holders[sample] = place, holder
        if sample >= kick_off_s * RATE_HZ:
            velocity = _steered(place, velocity, _aims(place, holder, wander[sample], pitch))
        place = place + velocity / RATE_HZ
    ball = _ball_path(positions, holders, passes)
    return Passage(TEAMS, ROLES, np.concatenate([positions, officials_following(ball, pitch)], axis=1), ball)


def officials_following(ball_m: np.ndarray, pitch: Pitch) -> np.ndarray:
    """(samples, 3, 2): the referee near the play, and an assistant on each touchline, each in one half."""
    x, y = smoothed(ball_m[:, :2], 2.5).T
    touchline = np.full(len(x), pitch.width_m / 2 + 0.8)
    referee = np.c_[0.8 * x - 5, 0.4 * y + 7]
    far, near = np.c_[np.minimum(0.6 * x - 16, 0), touchline], np.c_[np.maximum(0.6 * x + 16, 0), -touchline]
    return np.stack([referee, far, near], axis=1)


def _stations(ball_m: np.ndarray, pitch: Pitch) -> np.ndarray:
    scale = np.array([pitch.length_m / STANDARD_PITCH.length_m, pitch.width_m / STANDARD_PITCH.width_m])
    keeper = np.array([[4.5 - pitch.length_m / 2, 0]])
    centre = FOLLOWING * ball_m
    home, away = centre + scale * HOME_SHAPE_M, centre - scale * AWAY_SHAPE_M + (4, 0)
    return np.concatenate([keeper + 0.08 * ball_m, home, 0.08 * ball_m - keeper, away])


def _aims(place: np.ndarray, holder: int, wander: np.ndarray, pitch: Pitch) -> np.ndarray:
    aims = _stations(place[holder], pitch) + wander
    aims[holder] = place[holder] + (4.5, -0.05 * place[holder, 1])
    nearest = AWAY_OUTFIELD.start + np.linalg.norm(place[AWAY_OUTFIELD] - place[holder], axis=1).argmin()
    aims[nearest] = place[holder] + (4.0, 0)
    corner = pitch.outline(-2.0).max(axis=0)
    return aims.clip(-corner, corner)


def _steered(place: np.ndarray, velocity: np.ndarray, aims: np.ndarray) -> np.ndarray:
    apart = place[:, None] - place
    distances = np.linalg.norm(apart, axis=-1, keepdims=True)
    pushed = (apart / (distances + 1e-6) * np.maximum(ELBOW_ROOM_M - distances, 0)).sum(axis=1)
    wanted = _capped((aims - place) / ARRIVAL_S + TOP_SPEED_M_S * pushed, TOP_SPEED_M_S)
    return velocity + _capped((wanted - velocity) / REACTION_S, TOP_ACCELERATION_M_S2) / RATE_HZ


def _capped(vectors: np.ndarray, longest: float) -> np.ndarray:
    return vectors * longest / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), longest)


def _receiver(place: np.ndarray, holder: int, time_s: float, random: np.random.Generator) -> int:
    """A team-mate a fair pass away, by preference in the direction that the play is drifting."""
    offsets = place[HOME_OUTFIELD] - place[holder]
    distances = np.linalg.norm(offsets, axis=1)
    appeal = np.cos(time_s / 9) * offsets[:, 0] / 8 - ((distances - 17) / 7) ** 2 + random.gumbel(size=len(offsets))
    return HOME_OUTFIELD.start + int(np.where(distances > 0, appeal, -np.inf).argmax())


def _ball_path(positions: np.ndarray, holders: np.ndarray, passes: list[tuple[int, int]]) -> np.ndarray:
    """At the holder's feet, and straight from one holder to the next: rolling, or on a parabola."""
    ahead = positions + _capped(np.gradient(positions, axis=0) * RATE_HZ / 4, 0.7)
    ball = np.c_[ahead[np.arange(len(holders)), holders], np.zeros(len(holders))]
    for release, arrival in passes:
        start, end = ball[release - 1].copy(), ball[min(arrival, len(ball) - 1)].copy()
        share = np.linspace(0, 1, arrival - release + 2)[1:-1][: len(ball) - release]
        lofted = np.linalg.norm(end - start) > LOFTED_BEYOND_M
        ball[release:arrival] = start + (share if lofted else share * (1.3 - 0.3 * share))[:, None] * (end - start)
        ball[release:arrival, 2] = (
            lofted * GRAVITY_M_S2 / 2 * ((arrival - release) / RATE_HZ) ** 2 * share * (1 - share)
        )
    return ball
