"""Constant-velocity Kalman filters on the ground, many at once.

A state is (x, y, vx, vy), driven by white noise in acceleration. filterpy's filters take one state at a time, so the
equations are applied here to stacks of them, and the tests compare the two.
"""

import numpy as np

ACCELERATION_DENSITY = 3.0  # m^2/s^3: a player's velocity changes by some 1.7 m/s in a second
START_SPEED_SIGMA_M_S = 3.0  # of someone just seen: most walk or jog, few sprint

# Each entry of F and Q is its value at one second times a power of the time step.
_UNIT_TRANSITION = np.kron([[1, 1], [0, 1]], np.eye(2))
_TRANSITION_POWERS = np.kron([[0, 1], [0, 0]], np.ones((2, 2)))
_UNIT_NOISE = ACCELERATION_DENSITY * np.kron([[1 / 3, 1 / 2], [1 / 2, 1]], np.eye(2))
_NOISE_POWERS = np.kron([[3, 2], [2, 1]], np.ones((2, 2)))

Gaussians = tuple[np.ndarray, np.ndarray]  # (n, 4) means and (n, 4, 4) covariances


def motion(step_s: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """F and Q for one time step, or a stack of each for an array of them."""
    step = np.asarray(step_s)[..., None, None]
    return _UNIT_TRANSITION * step**_TRANSITION_POWERS, _UNIT_NOISE * step**_NOISE_POWERS


def start(points: np.ndarray, noise: np.ndarray) -> Gaussians:
    means, covariances = np.zeros((len(points), 4)), np.zeros((len(points), 4, 4))
    means[:, :2], covariances[:, :2, :2] = points, noise
    covariances[:, 2, 2] = covariances[:, 3, 3] = START_SPEED_SIGMA_M_S**2
    return means, covariances


def predict(means: np.ndarray, covariances: np.ndarray, step_s: float | np.ndarray) -> Gaussians:
    """x = F x and P = F P F' + Q."""
    transition, noise = motion(step_s)
    return (transition @ means[..., None])[..., 0], transition @ covariances @ transition.swapaxes(-1, -2) + noise


def update(means: np.ndarray, covariances: np.ndarray, points: np.ndarray, noise: np.ndarray) -> Gaussians:
    """K = P H' (H P H' + R)^-1, x = x + K (z - H x) and P = P - K H P, where H picks the position."""
    gains = covariances[:, :, :2] @ np.linalg.inv(covariances[:, :2, :2] + noise)
    return means + (gains @ (points - means[:, :2])[..., None])[..., 0], covariances - gains @ covariances[:, :2]


def smooth(first_rows: np.ndarray, times_s: np.ndarray, points: np.ndarray, noise: np.ndarray) -> Gaussians:
    """Rauch, Tung and Striebel's smoother, on tracks laid end to end. A NaN point, never a track's first, is unseen.

    Going back, C = P F' (P-)^-1, x = x + C (x+ - x-) and P = P + C (P+ - P-) C', where - marks the next row's
    prediction and + its smoothed value. All tracks take their k-th step together.
    """
    lengths = np.diff(first_rows, append=len(times_s))
    steps = [first_rows[lengths > k] + k for k in range(1, lengths.max(initial=0))]
    steps_s, is_seen = np.diff(times_s, prepend=0.0), np.isfinite(points[:, 0])
    means, covariances = start(points, noise)
    for rows in steps:
        means[rows], covariances[rows] = predict(means[rows - 1], covariances[rows - 1], steps_s[rows])
        seen = rows[is_seen[rows]]
        means[seen], covariances[seen] = update(means[seen], covariances[seen], points[seen], noise[seen])
    for rows in reversed(steps):
        mean, covariance = means[rows - 1], covariances[rows - 1]
        expected, spread = predict(mean, covariance, steps_s[rows])
        gains = np.linalg.solve(spread, motion(steps_s[rows])[0] @ covariance).swapaxes(1, 2)
        means[rows - 1] = mean + (gains @ (means[rows] - expected)[..., None])[..., 0]
        covariances[rows - 1] = covariance + gains @ (covariances[rows] - spread) @ gains.swapaxes(1, 2)
    return means, covariances
