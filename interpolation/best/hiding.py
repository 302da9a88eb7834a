"""What it says about a player that he is not seen: he is outside the view but on the pitch, or else was missed.

A Gaussian with variances V is cut by a half-plane with outward normal n. For a mean d outside it, with spread s along
n and z = d / s, and a chance `miss` that the cut does not apply,

    P = miss + (1 - miss) Phi(z),    r = (1 - miss) phi(z) / P,    mean += r V n / s,    V -= r (r + z) (V n / s)^2.
"""

import math

import numpy as np

from interpolation.best.beliefs import kernel

MIN_SHRINK = 1e-3  # a cut never widens a belief, so that every message has a positive precision
SURE_Z = 4.0  # a cut this many standard deviations away changes nothing
OUT_OF_BOUNDS = 1e-3  # the chance that a player may leave his bounds: to fetch the ball, or walk back from offside


@kernel
def unseen(edges: np.ndarray, bounds: np.ndarray, miss: float, guess: np.ndarray, site: np.ndarray) -> float:
    """The chance that a player is not seen; `site` gets the measurement that has the same effect as that news.

    For each axis, `bounds` holds the least and the greatest place to hide, `guess` a mean and a variance, and `site`
    a value and a noise. The view is taken as the half-plane behind one edge.
    """
    edge, distance = way_out(edges, bounds, guess[0, 0], guess[1, 0])
    spread = math.sqrt(edges[edge, 0] ** 2 * guess[0, 1] + edges[edge, 1] ** 2 * guess[1, 1]) + 1e-9
    chance, push, narrowing = _cut(distance / spread, miss)
    for axis in range(2):
        reach = guess[axis, 1] * edges[edge, axis] / spread
        mean, variance = guess[axis, 0] + push * reach, guess[axis, 1] - max(narrowing, 0.0) * reach * reach
        above, below, deviation = mean - bounds[axis, 0], bounds[axis, 1] - mean, math.sqrt(variance)
        within, pull, squeeze = _cut(min(above, below) / deviation, OUT_OF_BOUNDS)
        mean += math.copysign(pull * deviation, below - above)
        chance *= within
        shrink = max(1 - variance * (1 - max(squeeze, 0.0)) / guess[axis, 1], MIN_SHRINK)
        site[axis, 0] = guess[axis, 0] + (mean - guess[axis, 0]) / shrink
        site[axis, 1] = guess[axis, 1] * (1 - shrink) / shrink
    return chance


@kernel
def _cut(z: float, miss: float) -> tuple[float, float, float]:
    """P, r and r (r + z)."""
    if z > SURE_Z:
        return 1.0, 0.0, 0.0
    z = max(z, -2 * SURE_Z)
    chance = miss + (1 - miss) * math.erfc(-z / math.sqrt(2)) / 2
    ratio = (1 - miss) * math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / chance
    return chance, ratio, ratio * (ratio + z)


@kernel
def way_out(edges: np.ndarray, bounds: np.ndarray, x: float, y: float) -> tuple[int, float]:
    """The edge that a point is furthest outside, or else its nearest way out in bounds; and how far outside it."""
    x_in, y_in = (
        min(max(x, bounds[0, 0] + 0.1), bounds[0, 1] - 0.1),
        min(max(y, bounds[1, 0] + 0.1), bounds[1, 1] - 0.1),
    )
    best, best_distance = -1, -1e3
    for edge in range(len(edges)):
        distance = edges[edge, 0] * x_in + edges[edge, 1] * y_in - edges[edge, 2]
        if distance > best_distance:
            exit_x, exit_y = x_in - distance * edges[edge, 0], y_in - distance * edges[edge, 1]
            if distance > 0 or (bounds[0, 0] < exit_x < bounds[0, 1] and bounds[1, 0] < exit_y < bounds[1, 1]):
                best, best_distance = edge, distance
    if best < 0:
        return 0, best_distance
    return best, edges[best, 0] * x + edges[best, 1] * y - edges[best, 2]
