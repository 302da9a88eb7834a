"""Where the ball is while players are seen and it is not.

It is at one of the players, or on a course that its sightings suggest. A small network weighs these places by what the
players do: who had it last and who has it next, who is closed down, where the others run. The estimate is their
weighted mean, and the network also gives a radius that holds the truth nine times in ten. `training/fit_lost_ball.py`
fits it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from interpolation import parameters
from interpolation.crowd import Crowd
from interpolation.match import NOBODY, RADIUS_PER_SIGMA, Sightings, Stretch, resample
from interpolation.timing import since_and_until

SHORTEST_GAP_S, SHORTEST_GAP_FRAMES = 0.55, 1.5  # a shorter one is left to a straight line
BESIDE_SIGHTING_S = 0.07
FORGOTTEN_S, FAR_M = 60.0, 60.0  # a sighting further away than this says as little as none
VELOCITY_SPAN_S = 0.3
COASTING_S = 1.5  # a ball that is left alone goes as far as it would in this time at its last speed
ATTENTION_M = (6.0, 20.0)  # players run towards a ball this near
COURSES = 4  # the straight line, coasting on, coasting back, and the middle of the players
DOUBT_M, DOUBT_S = 6.5, 3.0  # seconds from any sighting, the network can be sure of the wrong player
BATCH_FRAMES = 500


@dataclass(frozen=True, eq=False)
class Options:
    """For each of n frames, the k places where the ball may be."""

    times_s: np.ndarray  # (n,)
    places_m: np.ndarray  # (n, k, 2)
    is_real: np.ndarray  # (n, k) false for padding
    features: np.ndarray  # (n, k, features)


def with_lost_ball(stretch: Stretch) -> Stretch:
    """With estimates among the ball's sightings, wherever it is missing for a while."""
    weights = {name: np.array(values, np.float32) for name, values in parameters.load("lost_ball").items()}
    parts = [(options.times_s, *weigh(options, weights)) for options in options_in(stretch)]
    if not parts:
        return stretch
    times_s, xy, radii_m = map(np.concatenate, zip(*parts, strict=True))
    seen = stretch.ball
    away_s = np.minimum(*since_and_until(seen.time_s, times_s))
    sigmas_m = np.hypot(radii_m, -DOUBT_M * np.expm1(-away_s / DOUBT_S)) / RADIUS_PER_SIGMA
    if len(seen):  # the network takes the sightings as good
        sigmas_m = np.fmax(sigmas_m, np.interp(times_s, seen.time_s, seen.sigma_m))
    nobody = np.full(len(xy), NOBODY)
    guesses = Sightings(times_s, xy, sigmas_m, np.zeros(len(xy), bool), team=nobody, track=nobody, slot=nobody)
    rows = Sightings(
        *(np.concatenate([getattr(each, field.name) for each in (seen, guesses)]) for field in fields(seen))
    )
    order = np.argsort(rows.time_s)
    heights_m = np.r_[stretch.ball_heights_m, np.full(len(xy), np.nan)]
    return replace(stretch, ball=rows[order], ball_heights_m=heights_m[order])


def weigh(options: Options, weights: dict[str, Any], arrays: Any = np) -> tuple[Any, Any]:
    """The (n, 2) estimates and their radii. `arrays` is NumPy, or PyTorch when the weights are being fitted."""
    is_real = options.is_real[..., None]
    first = (options.features @ weights["first"]).clip(0) * is_real
    context = first.sum(1) / is_real.sum(1)
    second = (first @ weights["second"] + (context @ weights["context"])[:, None]).clip(0)
    shares = arrays.exp((second @ weights["choice"]).clip(-30, 30)) * is_real
    shares = shares / shares.sum(1)[:, None]
    xy = (shares * options.places_m).sum(1)
    spread_m = (shares[..., 0] * arrays.sqrt(((options.places_m - xy[:, None]) ** 2).sum(2) + 1)).sum(1)
    return xy, spread_m * arrays.exp((shares * second).sum(1) @ weights["radius"])[:, 0]


def options_in(stretch: Stretch) -> Iterator[Options]:
    """The frames in which the ball is lost, a batch at a time."""
    if not len(stretch.outfield.sightings) + len(stretch.keepers.sightings):
        return
    crowd = Crowd.of(stretch)
    since_s, until_s = since_and_until(stretch.ball.time_s, crowd.times_s)
    shortest_s = max(SHORTEST_GAP_S, SHORTEST_GAP_FRAMES * crowd.step_s)
    is_lost = (since_s + until_s > shortest_s) & (np.minimum(since_s, until_s) > BESIDE_SIGHTING_S)
    lost = np.flatnonzero(is_lost)
    if not len(lost):
        return
    ends = [_End.of(stretch, crowd, is_lost, way) for way in (1, -1)]
    line_m = resample(stretch.ball.xy, stretch.ball.time_s, crowd.times_s) if len(stretch.ball) else crowd.middles_m
    for frames in np.split(lost, range(BATCH_FRAMES, len(lost), BATCH_FRAMES)):
        yield _options(crowd, frames, line_m[frames], ends, stretch.half_pitch_m)


@dataclass(frozen=True, eq=False)
class _End:
    """For each frame, the sighting before it; or, with time running backwards, the one after."""

    away_s: np.ndarray
    places_m: np.ndarray
    velocities: np.ndarray  # away from the sighting, into the gap
    players_m: np.ndarray  # how far each player was from the ball then

    @classmethod
    def of(cls, stretch: Stretch, crowd: Crowd, is_lost: np.ndarray, way: int) -> Self:
        seen = stretch.ball
        away_s = since_and_until(seen.time_s, crowd.times_s)[way < 0].clip(max=FORGOTTEN_S)
        places_m, earlier_m = crowd.middles_m, crowd.middles_m
        if len(seen):
            then_s, is_known = crowd.times_s - way * away_s, away_s[:, None] < FORGOTTEN_S
            places_m = np.where(is_known, resample(seen.xy, seen.time_s, then_s), places_m)
            earlier_m = np.where(is_known, resample(seen.xy, seen.time_s, then_s - way * VELOCITY_SPAN_S), earlier_m)
        is_fresh = ~is_lost | (away_s < 2 * crowd.step_s)
        distances_m = np.where(is_fresh[:, None], _lengths(crowd.places_m - places_m[:, None]), FAR_M)
        players_m = crowd.carried(distances_m, is_fresh, way)
        return cls(away_s, places_m, (places_m - earlier_m) / VELOCITY_SPAN_S, players_m)

    def coasted_m(self, frames: np.ndarray) -> np.ndarray:
        reach_s = -COASTING_S * np.expm1(-self.away_s[frames, None] / COASTING_S)
        return self.places_m[frames] + self.velocities[frames] * reach_s


def _options(crowd: Crowd, frames: np.ndarray, line_m: np.ndarray, ends: list[_End], half_m: np.ndarray) -> Options:
    def padded(of_players: np.ndarray, value: float = 0) -> np.ndarray:
        return np.pad(of_players[frames], [(0, 0), (COURSES, 0)], constant_values=value)

    courses_m = np.stack([line_m, *(end.coasted_m(frames).clip(-half_m, half_m) for end in ends)], axis=1)
    places_m = np.concatenate([courses_m, crowd.middles_m[frames, None], crowd.places_m[frames]], axis=1)
    places_m, attack, is_real = places_m.astype(np.float32), padded(crowd.attack), padded(crowd.attack, 1) != 0
    from_middle, drift = places_m - crowd.middles_m[frames, None], crowd.drifts[frames, None]
    features = [
        *np.eye(COURSES + 1)[:, np.arange(places_m.shape[1]).clip(max=COURSES)],
        padded(crowd.is_keeper),
        is_real.sum(axis=1, keepdims=True) / 10 - 2,
        *(_log(_lengths(places_m - places_m[:, course, None])) for course in range(COURSES)),
        *np.moveaxis(np.abs(from_middle) / 15 - 1, -1, 0),
        *np.moveaxis(2 * np.abs(places_m) / half_m - 1, -1, 0),
        places_m[..., 0] * attack / half_m[0],
        from_middle[..., 0] * attack / 15,
        from_middle[..., 0] * places_m[:, COURSES - 1, None, 0] / half_m[0] / 15,
        from_middle[..., 1] * places_m[:, COURSES - 1, None, 1] / half_m[1] / 5,
        *np.moveaxis(np.tanh(from_middle * drift / 20), -1, 0),
        _lengths(drift) / 2,
        padded(_lengths(crowd.velocities)) / 3,
        *_attention(places_m, attack, crowd, frames),
    ]
    for end in ends:
        away_s, velocity = end.away_s[frames, None], end.velocities[frames, None]
        steps_m = places_m - end.places_m[frames, None]
        features += [
            np.log(away_s) / 2,
            np.exp(-away_s),
            _log(_lengths(steps_m)),
            _log(_lengths(velocity)),
            _log(padded(end.players_m, FAR_M)),
            (steps_m * velocity).sum(axis=-1) / ((_lengths(steps_m) + 1) * (_lengths(velocity) + 1)),
        ]
    table = np.stack(np.broadcast_arrays(*features, 1.0), axis=-1, dtype=np.float32)
    return Options(crowd.times_s[frames], places_m, is_real, table)


def _attention(places_m: np.ndarray, attack: np.ndarray, crowd: Crowd, frames: np.ndarray) -> Iterator[np.ndarray]:
    """How near each place the other players are, and how they run and turn towards it."""
    x, y = (places_m[:, :, None, axis] - crowd.places_m[frames, None, :, axis] for axis in (0, 1))
    distances_m, others = np.hypot(x, y), crowd.attack[frames, None]
    distances_m[(others == 0) | (distances_m == 0)] = 10 * FAR_M
    yield _log(distances_m.min(axis=2))
    yield _log(np.where(others != attack[..., None], distances_m, FAR_M).min(axis=2))
    for reach_m in ATTENTION_M:
        nearness = np.exp(-distances_m / reach_m)
        total = nearness.sum(axis=2)
        yield np.log(total + 0.3)
        for moves in (crowd.velocities[frames, None], crowd.accelerations[frames, None]):
            towards = (moves[..., 0] * x + moves[..., 1] * y) / (distances_m + 1)
            yield (towards * nearness).sum(axis=2) / (total + 0.3)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _log(lengths: np.ndarray) -> np.ndarray:
    return np.log(lengths.clip(max=FAR_M) + 0.5) - 2
