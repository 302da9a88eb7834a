"""The likelihood of a link: where a player turns up after a time unseen, and that he was not seen meanwhile.

Along each axis he strays from his expected position by a sum of Matern-3/2 processes, with the covariance

    C(t) = sum a (1 + t / T) exp(-t / T),

which with its derivatives gives the position and velocity at one end of a gap from those at the other. The errors are
Student's t. `training/fit_travel.py` fits the variances a.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from interpolation import parameters
from interpolation.best.beliefs import kernel
from interpolation.best.hiding import way_out

TIME_SCALES_S = (2.0, 5.0, 15.0)  # the T
FOREVER_S = 1e3
TAIL_DEGREES = 6.0
LONGEST_OVERLAP_S = 0.5  # a new track can start on someone just before the old one lets go
OVERLAP_COST = 3.0
SPRINT_M_S, TURN_M_S2, REACH_SLACK_M = 9.5, 7.0, 3.0
OUT_OF_REACH = -35.0  # a log density, and the least of any: a jump in time that was missed must not cost long tracks
UNSEEN_WEIGHT = 0.3  # of each second's evidence, since one second's is much like the next
MISS = 0.01  # the chance that a player in view goes unseen for a second
BRIDGE_S = 12  # further than this from both ends of a gap, a player is taken to be about his expected position
HALF_FORGOTTEN_S = 3.6
COAST_S = 1.5  # for how long his last velocity carries him


class Travel(NamedTuple):
    """What links are scored by. Steps are the seconds of the clock."""

    times_s: np.ndarray  # (tracklets, start and end)
    states: np.ndarray  # (tracklets, start and end, 6)
    variances_m2: np.ndarray  # (slots, axis, time scales)
    expected: np.ndarray  # (steps, slots, 2)
    unseen: np.ndarray  # (steps + 1, slots): the summed log chances of being unseen about those positions
    closing_steps: np.ndarray  # (slots,): from which each is empty
    edges: np.ndarray
    bounds: np.ndarray


@cache
def fitted_variances_m2() -> np.ndarray:
    """(axis, time scales), of the average player."""
    return np.array(parameters.load("travel")["variances_m2"], float)


@kernel
def motion_score(
    times_s: np.ndarray, states: np.ndarray, variances: np.ndarray, expected: np.ndarray, last: int, new: int, slot: int
) -> float:
    """The log density of tracklet `new`'s start, in a slot whose latest tracklet is `last`, or -1."""
    start_s, end_s = times_s[new, 0], times_s[max(last, 0), 1]
    gap_s = start_s - end_s if last >= 0 else FOREVER_S
    if gap_s <= 0 and (gap_s < -LONGEST_OVERLAP_S or times_s[new, 1] <= end_s):
        return -np.inf
    if last >= 0 and not can_reach(states, last, new, gap_s):
        return OUT_OF_REACH
    squared, determinant = 0.0, 1.0
    for axis in range(2):
        there, speed_there = _strayed(states, expected, new, 0, slot, axis, start_s)
        here, speed_here = _strayed(states, expected, max(last, 0), 1, slot, axis, end_s)
        spread = speeds = covariance = cross = speed_covariance = 0.0
        for part, scale_s in enumerate(TIME_SCALES_S):
            variance, ratio = variances[slot, axis, part], abs(gap_s) / scale_s
            faded = variance * math.exp(-min(ratio, 30.0))
            spread, speeds = spread + variance, speeds + variance / scale_s**2
            covariance, cross = covariance + faded * (1 + ratio), cross + faded * gap_s / scale_s**2
            speed_covariance += faded * (1 - ratio) / scale_s**2
        a, b, c, d = covariance / spread, cross / speeds, -cross / spread, speed_covariance / speeds
        known, speed_known = spread - states[last, 1, 4], max(speeds - states[last, 1, 5], 0.0)
        p = spread - a * a * known - b * b * speed_known + states[new, 0, 4]
        q = -a * c * known - b * d * speed_known
        r = speeds - c * c * known - d * d * speed_known + states[new, 0, 5]
        off, speed_off = there - a * here - b * speed_here, speed_there - c * here - d * speed_here
        squared += (r * off * off - 2 * q * off * speed_off + p * speed_off * speed_off) / (p * r - q * q)
        determinant *= p * r - q * q
    score = -(TAIL_DEGREES / 2 + 2) * math.log1p(squared / TAIL_DEGREES) - math.log(determinant) / 2
    return max(score - 2 * math.log(2 * math.pi) - OVERLAP_COST * (gap_s <= 0), OUT_OF_REACH)


@kernel
def can_reach(states: np.ndarray, last: int, new: int, gap_s: float) -> bool:
    """Whether anyone could run from one tracklet's end to another's start, turning as their velocities demand."""
    x, y = states[new, 0, 0] - states[last, 1, 0], states[new, 0, 1] - states[last, 1, 1]
    if x * x + y * y > (REACH_SLACK_M + SPRINT_M_S * abs(gap_s)) ** 2:
        return False
    x -= gap_s * (states[new, 0, 2] + states[last, 1, 2]) / 2
    y -= gap_s * (states[new, 0, 3] + states[last, 1, 3]) / 2
    unknown_m = abs(gap_s) * math.sqrt(states[new, 0, 5] + states[last, 1, 5])
    return x * x + y * y <= (REACH_SLACK_M + unknown_m + TURN_M_S2 * gap_s**2 / 4) ** 2


@kernel
def _strayed(
    states: np.ndarray, expected: np.ndarray, tracklet: int, end: int, slot: int, axis: int, time_s: float
) -> tuple[float, float]:
    """Position and velocity, less those expected."""
    step = int(time_s)
    slope = expected[step + 1, slot, axis] - expected[step, slot, axis]
    place = expected[step, slot, axis] + (time_s - step) * slope
    return states[tracklet, end, axis] - place, states[tracklet, end, 2 + axis] - slope


@kernel
def unseen_score(travel: Travel, last: int, new: int, slot: int) -> float:
    """The log chance that a slot's player is not seen between two tracklets. -1 stands for the match's start or end."""
    times_s, states, variances, expected, unseen, closing_steps, edges, bounds = travel
    from_s, to_s = times_s[last, 1] if last >= 0 else -FOREVER_S, times_s[new, 0] if new >= 0 else 1e9
    step, stop = max(int(from_s + 1.3), 0), min(int(to_s + 0.7), closing_steps[slot])
    if step >= stop:
        return 0.0
    left_x, left_vx = _strayed(states, expected, last, 1, slot, 0, times_s[last, 1])
    left_y, left_vy = _strayed(states, expected, last, 1, slot, 1, times_s[last, 1])
    back_x, back_vx = _strayed(states, expected, new, 0, slot, 0, times_s[new, 0])
    back_y, back_vy = _strayed(states, expected, new, 0, slot, 1, times_s[new, 0])
    across, total = _correlation(to_s - from_s), 0.0
    spread_x = variances[slot, 0, 0] + variances[slot, 0, 1] + variances[slot, 0, 2]
    spread_y = variances[slot, 1, 0] + variances[slot, 1, 1] + variances[slot, 1, 2]
    while step < stop:
        since_s, until_s = step - from_s, to_s - step
        if min(since_s, until_s) > BRIDGE_S:
            end = min(max(int(to_s - BRIDGE_S), step + 1), stop)
            total += unseen[end, slot] - unseen[step, slot]
            step = end
            continue
        stride = min(1 + int(min(since_s, until_s) / 3), stop - step)
        before, after = _correlation(since_s), _correlation(until_s)
        past = (before - across * after) / (1 - across * across)
        future = (after - across * before) / (1 - across * across)
        coast = min(since_s, COAST_S) * before * until_s / (since_s + until_s)
        run_up = min(until_s, COAST_S) * after * since_s / (since_s + until_s)
        x = expected[step, slot, 0] + past * left_x + future * back_x + coast * left_vx - run_up * back_vx
        y = expected[step, slot, 1] + past * left_y + future * back_y + coast * left_vy - run_up * back_vy
        share = max(1 - past * before - future * after, 0.02)
        spreads_m2 = share * spread_x, share * spread_y
        total += stride * UNSEEN_WEIGHT * math.log(_hiding(edges[step], bounds, x, y, spreads_m2)[0])
        step += stride
    return total


@kernel
def _correlation(lag_s: float) -> float:
    """Of positions, roughly: the same for every player and both axes."""
    return 1 / math.sqrt(1 + (lag_s / HALF_FORGOTTEN_S) ** 2)


@kernel
def _hiding(
    edges: np.ndarray, bounds: np.ndarray, x: float, y: float, spreads_m2: tuple[float, float]
) -> tuple[float, int, float, float]:
    """The chance of being unseen; the edge to hide behind, how far outside it the mean is, and the spread across it."""
    edge, distance_m = way_out(edges, bounds, x, y)
    spread_m = math.sqrt(edges[edge, 0] ** 2 * spreads_m2[0] + edges[edge, 1] ** 2 * spreads_m2[1]) + 1e-9
    outside = 1 / (1 + math.exp(min(-1.7 * distance_m / spread_m, 50.0)))  # the normal's, with heavier tails
    return MISS + (1 - MISS) * outside, edge, distance_m, spread_m


@kernel
def absences(expected: np.ndarray, spreads_m2: np.ndarray, edges: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """(steps, slots, 4) for players who are unseen: the chance of that, how far it moves them along x and y, and
    the share of their variance that it takes away.
    """
    result = np.zeros((len(expected), expected.shape[1], 4))
    for step in range(len(expected)):
        for slot in range(expected.shape[1]):
            x, y = expected[step, slot, 0], expected[step, slot, 1]
            chance, edge, _, spread_m = _hiding(edges[step], bounds, x, y, (spreads_m2[slot, 0], spreads_m2[slot, 1]))
            outside = (chance - MISS) / (1 - MISS)
            push = 1.7 * outside * (1 - outside) / chance
            result[step, slot, 0], result[step, slot, 3] = chance, push / 2
            for axis in range(2):
                result[step, slot, 1 + axis] = push * spreads_m2[slot, axis] * edges[step, edge, axis] / spread_m
    return result
