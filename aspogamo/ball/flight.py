"""How high the ball is: a ball in the air does not lie where its pixel meets the ground.

The sightings are cut into pieces, each a roll or a flight. With linear drag k, and s(t) = (1 - exp(-k t)) / k,

    p(t) = p0 + v0 s(t) + a t^2 / 2 + w u(t) - (0, 0, g (t - s(t)) / k)

in flight, where a is a small, level swerve and w a surge that soon dies away; a roll has no vertical motion. A sighting
says that p(t) lies on its ray, which is linear in (p0, v0, a, w), so each piece is a least-squares fit. Gravity sets
the scale of a flight, and its ends are near the ground. Dynamic programming finds the cuts with the least sum of
misfits and prices (Bellman 1961).
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from aspogamo.ball.shot import BALL_RADIUS_M, ShotCandidates
from aspogamo.football.pitch import PENALTY_AREA_DEPTH_M, PENALTY_AREA_HALF_WIDTH_M, Pitch
from aspogamo.timing import steps_in, usual_step_s

GRAVITY_M_S2 = 9.81
DRAG_PER_S = 0.3  # of the air at 15 m/s, and about that of grass
RAY_NOISE_M = 0.1  # across the line of sight: detector, camera and swerve
LONGEST_PIECE_S = 4.0  # a goal kick
LEAST_FLIGHT_SIGHTINGS = 4  # three fit any flight
ROLL_PRICE, FLIGHT_PRICE = 6.0, 9.0  # a flight has more freedom; lowering its price finds lower hops, and false ones
WORST_MISFIT = 60.0  # a piece that fits this badly is better cut, so it is not grown further
SPEED_SPREAD_M_S = 15.0
PLACE_SPREAD_M = 40.0
SWERVE_M_S2 = 2.5  # spin, wind and the error of the drag
SURGE_M_S, SURGE_S = 5.0, 0.6  # drag grows with the square of the speed, so a hard kick loses this much more at first
UNKNOWNS = 11
TURN_M_S = 6.0  # between a flight and the roll beside it, averaged over the time between their sightings
CLIMB_M_S, LONGEST_CLIMB_S = 2.0, 1.5  # how high a flight may be at its ends, by the time unseen beyond them
CONTACT_HEIGHT_M = 0.25
BOUNCING_HEIGHT_M = 1.2  # a flight that is last seen below this is where the next one starts
RUN_OFF_M, BEYOND_RUN_OFF_COST = 4.0, 4.0  # a ball that seems to roll beyond the boards is in the air
FASTEST_ROLL_M_S, TOO_FAST_COST = 32.0, 15.0  # and so is one that seems to roll faster than anyone can kick it
HOLD_S, HOLD_SHARE = 0.85, 0.7  # in front of a body for most of a second, it is held and not just passing
HANDLING_MARGIN_M = 2.0  # around the places where hands may be used, for the error of a held ball's position
UNNOTICED_HEIGHT_M = 0.2  # hops too low to tell from rolling
CAMERA_ERROR_M = 0.25


@dataclass(frozen=True, eq=False)
class Course:
    """One row a sighting of the ball."""

    times_s: np.ndarray
    points_m: np.ndarray  # (n, 3)
    sigmas_m: np.ndarray  # on the ground, along each axis
    pieces: np.ndarray  # the number of its roll or flight
    is_flying: np.ndarray


def fit_course(seen: ShotCandidates, pitch: Pitch) -> Course:
    if not len(seen):
        return Course(np.empty(0), np.empty((0, 3)), np.empty(0), np.empty(0, int), np.empty(0, bool))
    floors_m = _floors_m(seen, pitch)
    rolls, flights = _Arcs(seen, floors_m, is_flying=False), _Arcs(seen, floors_m, is_flying=True)
    is_beyond = ~(pitch.distance_outside_m(seen.at_height(floors_m)) < RUN_OFF_M)
    is_too_fast = _is_too_fast_to_roll(seen, floors_m)
    floor_costs = np.r_[0, np.cumsum(BEYOND_RUN_OFF_COST * is_beyond + TOO_FAST_COST * is_too_fast)]
    roll_costs, flight_costs = rolls.misfits() + ROLL_PRICE, flights.misfits() + FLIGHT_PRICE
    ends = np.minimum(np.arange(len(seen))[:, None] + np.arange(1, roll_costs.shape[1] + 1), len(seen))
    roll_costs += floor_costs[ends] - floor_costs[:-1, None]
    flight_costs[:, : LEAST_FLIGHT_SIGHTINGS - 1] = np.inf

    starts, lengths = _cheapest_cuts(np.minimum(roll_costs, flight_costs))
    is_flight = flight_costs[starts, lengths - 1] < roll_costs[starts, lengths - 1]
    points_m, sigmas_m = rolls.on_the_floor(pitch)
    sigmas_m[is_too_fast] = sigmas_m[is_too_fast].clip(RUN_OFF_M)
    pieces = np.repeat(np.arange(len(starts)), lengths)
    for start, length in zip(starts[is_flight], lengths[is_flight], strict=True):
        rows = np.arange(start, start + length)
        beside = np.array([row for row in (start - 1, start + length) if 0 <= row < len(seen)], int)
        has_landed = (beside < start) & (points_m[beside, 2] < BOUNCING_HEIGHT_M)
        beside = beside[(has_landed | ~is_flight[pieces[beside]]) & (sigmas_m[beside] < RUN_OFF_M)]
        points_m[rows], sigmas_m[rows] = flights.in_the_air(rows, beside, points_m[beside])
    return Course(seen.time_s, points_m, np.hypot(sigmas_m, CAMERA_ERROR_M), pieces, is_flight[pieces])


def between(
    start_m: np.ndarray, end_m: np.ndarray, share: np.ndarray, span_s: np.ndarray, is_flying: np.ndarray
) -> np.ndarray:
    """Where balls are after a share of their time between two (n, 3) points: on an arc if they fly, else on a line."""
    way = np.divide(_reach_s(share * span_s), _reach_s(span_s), out=share.copy(), where=is_flying & (span_s > 0))
    points_m = start_m + (end_m - start_m) * way[:, None]
    points_m[:, 2] += is_flying * (way * _fall_m(span_s) - _fall_m(share * span_s))
    return points_m


def _floors_m(seen: ShotCandidates, pitch: Pitch) -> np.ndarray:
    """The ball's height if it does not fly: on the ground, or in the hands of a keeper or a thrower."""
    places_m = seen.at_height(seen.held_height_m)
    to_goal_line_m, to_touchline_m = (pitch.outline()[2] - np.abs(places_m) - HANDLING_MARGIN_M).T
    in_area = (to_goal_line_m < PENALTY_AREA_DEPTH_M) & (
        np.abs(places_m[:, 1]) < PENALTY_AREA_HALF_WIDTH_M + HANDLING_MARGIN_M
    )
    can_hold = in_area | (to_touchline_m < 0)
    sightings = steps_in(HOLD_S, usual_step_s(seen.time_s))
    is_held = can_hold & (uniform_filter1d(can_hold.astype(float), sightings) > HOLD_SHARE)
    return np.where(is_held, seen.held_height_m, BALL_RADIUS_M)


def _is_too_fast_to_roll(seen: ShotCandidates, floors_m: np.ndarray) -> np.ndarray:
    """Of two sightings too far apart on the floor, the one that seems further from the camera is above it."""
    places_m = seen.at_height(floors_m)
    is_leap = np.linalg.norm(np.diff(places_m, axis=0), axis=1) > FASTEST_ROLL_M_S * np.diff(seen.time_s)
    recedes = np.diff(np.linalg.norm(places_m - seen.origin_m[:, :2], axis=1)) > 0
    return np.r_[False, is_leap & recedes] | np.r_[is_leap & ~recedes, False]


def _reach_s(elapsed_s: np.ndarray) -> np.ndarray:
    return -np.expm1(-DRAG_PER_S * elapsed_s) / DRAG_PER_S


def _surge_s(elapsed_s: np.ndarray) -> np.ndarray:
    return -np.expm1(-elapsed_s / SURGE_S) * SURGE_S


def _fall_m(elapsed_s: np.ndarray) -> np.ndarray:
    return GRAVITY_M_S2 * (elapsed_s - _reach_s(elapsed_s)) / DRAG_PER_S


def _cheapest_cuts(costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and lengths of the pieces, given the cost of each [start, length - 1]."""
    count, longest = costs.shape
    to_go, lengths = np.zeros(count + longest), np.zeros(count, int)
    for start in reversed(range(count)):
        options = costs[start] + to_go[start + 1 : start + 1 + longest]
        lengths[start] = options.argmin() + 1
        to_go[start] = options[lengths[start] - 1]
    starts = [0]
    while starts[-1] + lengths[starts[-1]] < count:
        starts.append(starts[-1] + lengths[starts[-1]])
    return np.array(starts), lengths[starts]


class _Arcs:
    """Fits of one kind of motion. Each equation is a row r with r . (p0, v0, a, w, 1) = 0, give or take 1."""

    def __init__(self, seen: ShotCandidates, floors_m: np.ndarray, is_flying: bool) -> None:
        self.seen, self.times_s, self.floors_m, self.is_flying = seen, seen.time_s, floors_m, is_flying
        level = np.cross(seen.ray, (0, 0, 1))
        level /= np.linalg.norm(level, axis=1, keepdims=True)
        self.normals = np.stack([level, np.cross(level, seen.ray)], axis=1) / RAY_NOISE_M
        unseen_s = np.diff(seen.time_s, prepend=-np.inf, append=np.inf).clip(max=LONGEST_CLIMB_S)
        self.end_heights_m = CONTACT_HEIGHT_M + CLIMB_M_S * unseen_s  # before each sighting, and after the last

    def misfits(self) -> np.ndarray:
        """Half the sum of squares of each piece [start, length - 1]; all pieces grow together, a sighting at a time."""
        count = len(self.times_s)
        longest = (np.searchsorted(self.times_s, self.times_s + LONGEST_PIECE_S, "right") - np.arange(count)).max()
        misfits = np.full((count, longest), np.inf)
        starts = np.arange(count)
        sums = self._start_sums(starts)
        for step in range(longest):
            sums += _squared(self._ray_rows(starts, starts + step))
            misfits[starts, step] = _misfit(sums + self._end_sums(starts, starts + step))
            following = np.minimum(starts + step + 1, count - 1)
            grows = (following > starts + step) & (self.times_s[following] - self.times_s[starts] <= LONGEST_PIECE_S)
            grows &= _misfit(sums) < WORST_MISFIT
            starts, sums = starts[grows], sums[grows]
        return misfits

    def on_the_floor(self, pitch: Pitch) -> tuple[np.ndarray, np.ndarray]:
        """Points and sigmas if the ball rolls or is held. A ray that misses the pitch is cut short, and says little."""
        origins_m, rays, ground = self.seen.origin_m, self.seen.ray, self.seen.at_height(self.floors_m)
        reach_m = np.linalg.norm(np.c_[ground, self.floors_m] - origins_m, axis=1)
        is_near = pitch.distance_outside_m(ground) < RUN_OFF_M
        boards_m = np.where(rays[:, :2] > 0, 1, -1) * pitch.outline(RUN_OFF_M)[2]
        with np.errstate(divide="ignore"):
            to_boards_m = np.abs((boards_m - origins_m[:, :2]) / rays[:, :2]).min(axis=1)
        points_m = origins_m + rays * np.fmin(reach_m, to_boards_m)[:, None]
        return points_m, np.where(
            is_near, UNNOTICED_HEIGHT_M * reach_m / origins_m[:, 2] / np.sqrt(2), PLACE_SPREAD_M / 3
        )

    def in_the_air(self, rows: np.ndarray, beside: np.ndarray, beside_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Points and sigmas of one flight, tied to the sightings on the floor just before and after it."""
        starts = np.full(len(rows), rows[0])
        ties = self._positions(starts[: len(beside)], beside)[:, :2]
        ties[:, :, -1] -= beside_m[:, :2]
        slack_m = CAMERA_ERROR_M + TURN_M_S * np.abs(self.times_s[beside] - self.times_s[beside.clip(*rows[[0, -1]])])
        sums = self._start_sums(starts[:1]) + self._end_sums(starts[:1], rows[-1:])
        sums += _squared(ties / slack_m[:, None, None]).sum(axis=0)
        sums += _squared(self._ray_rows(starts, rows)).sum(axis=0)
        origins_m, rays = self.seen.origin_m[rows], self.seen.ray[rows]
        along = (rays[:, None] @ self._positions(starts, rows))[:, 0]
        reach_m = along @ _solve(sums)[0] - (rays * origins_m).sum(axis=1)
        variances = (along[:, :-1] @ np.linalg.inv(sums[0, :-1, :-1]) * along[:, :-1]).sum(axis=1)
        return origins_m + rays * reach_m[:, None], np.sqrt(variances)

    def _positions(self, starts: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The (n, 3, UNKNOWNS + 1) matrices that take (p0, v0, a, w, 1) to p(t)."""
        elapsed_s = self.times_s[rows] - self.times_s[starts]
        moving = np.diag([1.0, 1.0, self.is_flying])
        matrices = np.zeros((len(rows), 3, UNKNOWNS + 1))
        matrices[:, :, :3], matrices[:, :, 3:6] = moving, moving * _reach_s(elapsed_s)[:, None, None]
        matrices[:, :2, 6:8] = np.eye(2) * (elapsed_s**2 / 2)[:, None, None]
        matrices[:, :, 8:11] = np.eye(3) * self.is_flying * _surge_s(elapsed_s)[:, None, None]
        matrices[:, 2, -1] = -_fall_m(elapsed_s) if self.is_flying else self.floors_m[rows]
        return matrices

    def _ray_rows(self, starts: np.ndarray, rows: np.ndarray) -> np.ndarray:
        from_camera = self._positions(starts, rows)
        from_camera[:, :, -1] -= self.seen.origin_m[rows]
        return self.normals[rows] @ from_camera

    def _start_sums(self, starts: np.ndarray) -> np.ndarray:
        spreads = np.repeat([PLACE_SPREAD_M, SPEED_SPREAD_M_S, SWERVE_M_S2, SURGE_M_S, np.inf], [3, 3, 2, 3, 1])
        return np.diag(spreads**-2) + self._contact_sums(starts, starts, self.end_heights_m[starts])

    def _end_sums(self, starts: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self._contact_sums(starts, rows, self.end_heights_m[rows + 1])

    def _contact_sums(self, starts: np.ndarray, rows: np.ndarray, heights_m: np.ndarray) -> np.ndarray:
        """A flight's end is at a height, give or take as much again."""
        if not self.is_flying:
            return np.zeros((len(rows), UNKNOWNS + 1, UNKNOWNS + 1))
        return _squared(self._positions(starts, rows)[:, 2:] / heights_m[:, None, None] - np.eye(UNKNOWNS + 1)[-1])


def _squared(rows: np.ndarray) -> np.ndarray:
    return rows.transpose(0, 2, 1) @ rows


def _solve(sums: np.ndarray) -> np.ndarray:
    """The vectors (p0, v0, a, w, 1) with the least squares."""
    return np.c_[np.linalg.solve(sums[:, :-1, :-1], -sums[:, :-1, -1:])[..., 0], np.ones(len(sums))]


def _misfit(sums: np.ndarray) -> np.ndarray:
    return (sums[:, -1] * _solve(sums)).sum(axis=1) / 2
