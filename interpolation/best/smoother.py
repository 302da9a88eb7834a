"""One Kalman smoother for all players along one axis, so that those in view move those who are not.

Every player has the motion of `motion`, and their noises are correlated: Q(t) = Q_slow (x) K_slow(t) + Q_fast (x)
K_fast(t). Each K sums movement shared by everyone, by a team, by its stretching, and by neighbours. Measurements are
taken one at a time, and the backward pass is the disturbance smoother (Durbin and Koopman, Time Series Analysis by
State Space Methods, sections 4.5 and 6.4), which inverts no matrix.
"""

from dataclasses import dataclass

import numpy as np

from interpolation.best.beliefs import kernel
from interpolation.best.motion import Motion

STRETCH_UNIT_M = 10.0  # the stretching variances are those of a player this far from his team's centre


@dataclass(frozen=True)
class Sharing:
    """Variances in square metres, by who shares the movement."""

    everyone: float
    team: float
    stretch: float  # of a team about its centre
    neighbours: float  # of either team, fading with distance
    alone: float


@dataclass(frozen=True)
class JointMotion(Motion):
    slow: Sharing
    fast: Sharing
    neighbourhood_m: float
    calming_m: float  # the fast movement falls by a factor e for each such distance from the ball


@dataclass(frozen=True)
class Layout:
    """Roughly where everyone is, which decides who moves with whom."""

    same_team: np.ndarray  # (players, players)
    offsets_m: np.ndarray  # (steps, players, 2): usual places about the team's centre, along the pitch's axes
    squared_distances: np.ndarray  # (steps, players, players)
    ball_distances_m: np.ndarray  # (steps, players)


def layout_of(teams: np.ndarray, offsets_m: np.ndarray, xy: np.ndarray, ball: np.ndarray) -> Layout:
    x, y = np.moveaxis(xy, -1, 0).astype(np.float32)
    squared = (x[:, :, None] - x[:, None]) ** 2 + (y[:, :, None] - y[:, None]) ** 2
    ball_distances_m = np.linalg.norm(xy - ball[:, None], axis=-1).astype(np.float32)
    return Layout((teams[:, None] == teams).astype(np.float32), offsets_m.astype(np.float32), squared, ball_distances_m)


class AxisFilter:
    """The filter's gains along one axis. They depend on the measurements' noise, not on their values."""

    def __init__(self, motion: JointMotion, layout: Layout, axis: int, noise_m2: np.ndarray) -> None:
        self._transition, self._noise_m2 = motion.transition(), np.ascontiguousarray(noise_m2)
        step_noise, prior = motion.noise(1, 1), np.diag(motion.variances(1, 1))
        slow, fast = _correlations(motion, layout, axis)
        self._gains, self.variances = _find_gains(self._transition, prior, step_noise, slow, fast, self._noise_m2)

    def innovations(self, values: np.ndarray) -> np.ndarray:
        """Each of the (steps, players) values, less its prediction from all those before."""
        return _innovate(self._transition, self._gains, np.ascontiguousarray(values))

    def smooth(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and variance of each position given every measurement: y - R u and R - R D R."""
        transposed = np.ascontiguousarray(self._transition.T)
        errors, precisions = _look_back(transposed, self._gains, self.variances, self.innovations(values))
        return values - self._noise_m2 * errors, self._noise_m2 * (1 - self._noise_m2 * precisions)


def _correlations(motion: JointMotion, layout: Layout, axis: int) -> tuple[np.ndarray, np.ndarray]:
    leverage = layout.offsets_m[..., axis] / STRETCH_UNIT_M
    stretch = leverage[:, :, None] * leverage[:, None] * layout.same_team
    neighbours = np.exp(layout.squared_distances * (-0.5 / motion.neighbourhood_m**2))
    alone = np.eye(len(layout.same_team), dtype=np.float32)
    slow, fast = (
        share.stretch * stretch
        + share.neighbours * neighbours
        + (share.everyone + share.team * layout.same_team + share.alone * alone)
        for share in (motion.slow, motion.fast)
    )
    liveliness = np.exp(layout.ball_distances_m / -motion.calming_m)
    return slow, fast * liveliness[:, :, None] * liveliness[:, None]


@kernel
def _carry(transition: np.ndarray, state: np.ndarray) -> None:
    """Apply the transition to a state: every slow offset, then every fast offset, then every velocity."""
    players = len(state) // 3
    slow, fast, velocity = state[:players], state[players : 2 * players], state[2 * players :]
    decay, a, b, c, d = transition[0, 0], transition[1, 1], transition[1, 2], transition[2, 1], transition[2, 2]
    for player in range(players):
        slow[player] *= decay
        fast[player], velocity[player] = (
            a * fast[player] + b * velocity[player],
            c * fast[player] + d * velocity[player],
        )


@kernel
def _carry_matrix(transition: np.ndarray, matrix: np.ndarray) -> None:
    """F M F' for a symmetric M, as F (F M)'."""
    for row in range(len(matrix)):
        _carry(transition, matrix[row])
    for row in range(len(matrix)):
        for column in range(row):
            matrix[row, column], matrix[column, row] = matrix[column, row], matrix[row, column]
    for row in range(len(matrix)):
        _carry(transition, matrix[row])


@kernel
def _find_gains(
    transition: np.ndarray,
    prior: np.ndarray,
    noise: np.ndarray,
    slow: np.ndarray,
    fast: np.ndarray,
    noise_m2: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    steps, players = noise_m2.shape
    size = 3 * players
    covariance, gains, variances = np.zeros((size, size)), np.empty((steps, players, size)), np.empty((steps, players))
    for step in range(steps):
        _carry_matrix(transition, covariance)
        for first, second in ((0, 0), (1, 1), (1, 2), (2, 1), (2, 2)):
            amount, shared = (noise if step else prior)[first, second], (fast if first else slow)[step]
            for player in range(players):
                block_row = covariance[first * players + player, second * players :]
                for other in range(players):
                    block_row[other] += amount * shared[player, other]
        for player in range(players):
            gain = gains[step, player]
            for row in range(size):
                gain[row] = covariance[player, row] + covariance[players + player, row]
            variance = variances[step, player] = gain[player] + gain[players + player] + noise_m2[step, player]
            for row in range(size):
                gain[row] /= variance
            for row in range(size):
                cross = gain[row] * variance
                for column in range(size):
                    covariance[row, column] -= cross * gain[column]
    return gains, variances


@kernel
def _innovate(transition: np.ndarray, gains: np.ndarray, values: np.ndarray) -> np.ndarray:
    steps, players, size = gains.shape
    state, innovations = np.zeros(size), np.empty((steps, players))
    for step in range(steps):
        _carry(transition, state)
        for player in range(players):
            innovation = innovations[step, player] = values[step, player] - state[player] - state[players + player]
            for row in range(size):
                state[row] += gains[step, player, row] * innovation
    return innovations


@kernel
def _look_back(
    transposed: np.ndarray, gains: np.ndarray, variances: np.ndarray, innovations: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each measurement, u = v / S - K' r and D = 1 / S + K' N K; r += H' u and N += H' D H - H' K' N - N K H."""
    steps, players, size = gains.shape
    r, n, pull = np.zeros(size), np.zeros((size, size)), np.empty(size)
    errors, precisions = np.empty((steps, players)), np.empty((steps, players))
    for step in range(steps - 1, -1, -1):
        for player in range(players - 1, -1, -1):
            gain, precision = gains[step, player], 1 / variances[step, player]
            error = innovations[step, player] * precision
            for row in range(size):
                total = 0.0
                for column in range(size):
                    total += n[row, column] * gain[column]
                pull[row] = total
                error -= gain[row] * r[row]
                precision += gain[row] * total
            errors[step, player], precisions[step, player] = error, precision
            for measured in (player, players + player):
                r[measured] += error
                n[measured, player] += precision
                n[measured, players + player] += precision
                for row in range(size):
                    n[measured, row] -= pull[row]
                    n[row, measured] -= pull[row]
        _carry(transposed, r)
        _carry_matrix(transposed, n)
    return errors, precisions
