"""Gaussian beliefs about one player along one axis, compiled for the passes over a whole match.

The state is (slow offset, fast offset, velocity), and the position is `scale` x slow + fast. A belief is a 3 x 4
array: [covariance | mean] in moment form, or [precision | precision x mean] in information form.

The motion is stationary, so it looks the same backwards with the velocity reversed. One filter therefore serves both
directions, and p(state | past, future) = p(state | past) p(state | future) / p(state).
"""

import numpy as np

from interpolation.compiling import compiled

kernel = compiled(error_model="numpy")


@kernel
def start(belief: np.ndarray, prior_variances: np.ndarray) -> None:
    for row in range(3):
        for column in range(4):
            belief[row, column] = prior_variances[row] if row == column else 0.0


@kernel
def place(belief: np.ndarray, slow: float, variance: float) -> None:
    """Narrow the slow offset of a belief that has just been started."""
    belief[0, 0], belief[0, 3] = variance, slow


@kernel
def predict(belief: np.ndarray, transition: np.ndarray, noise: np.ndarray) -> None:
    """m = F m and P = F P F' + Q, where F keeps the slow offset apart from the other two."""
    for column in range(4):
        fast, velocity = belief[1, column], belief[2, column]
        belief[0, column] *= transition[0, 0]
        belief[1, column] = transition[1, 1] * fast + transition[1, 2] * velocity
        belief[2, column] = transition[2, 1] * fast + transition[2, 2] * velocity
    for row in range(3):
        fast, velocity = belief[row, 1], belief[row, 2]
        belief[row, 0] = transition[0, 0] * belief[row, 0] + noise[row, 0]
        belief[row, 1] = transition[1, 1] * fast + transition[1, 2] * velocity + noise[row, 1]
        belief[row, 2] = transition[2, 1] * fast + transition[2, 2] * velocity + noise[row, 2]


@kernel
def position(belief: np.ndarray, scale: float) -> tuple[float, float]:
    """The mean and variance of the position."""
    return scale * belief[0, 3] + belief[1, 3], scale * (scale * belief[0, 0] + 2 * belief[0, 1]) + belief[1, 1]


@kernel
def observe(belief: np.ndarray, scale: float, value: float, noise: float) -> None:
    """The Kalman update for a measurement of the position."""
    mean, variance = position(belief, scale)
    cross = (
        scale * belief[0, 0] + belief[0, 1],
        scale * belief[1, 0] + belief[1, 1],
        scale * belief[2, 0] + belief[2, 1],
    )
    for row in range(3):
        gain = cross[row] / (variance + noise)
        belief[row, 3] += gain * (value - mean)
        for column in range(3):
            belief[row, column] -= gain * cross[column]


@kernel
def switch_form(source: np.ndarray, target: np.ndarray) -> float:
    """Moment form to information form, or back. Returns the determinant of the source's matrix."""
    a, b, c, d, e, f = source[0, 0], source[0, 1], source[0, 2], source[1, 1], source[1, 2], source[2, 2]
    u, v, w = source[0, 3], source[1, 3], source[2, 3]
    determinant = a * (d * f - e * e) + b * (c * e - b * f) + c * (b * e - c * d)
    inverse = 1 / determinant
    target[0, 0] = (d * f - e * e) * inverse
    target[1, 1] = (a * f - c * c) * inverse
    target[2, 2] = (a * d - b * b) * inverse
    target[0, 1] = target[1, 0] = (c * e - b * f) * inverse
    target[0, 2] = target[2, 0] = (b * e - c * d) * inverse
    target[1, 2] = target[2, 1] = (b * c - a * e) * inverse
    for row in range(3):
        target[row, 3] = target[row, 0] * u + target[row, 1] * v + target[row, 2] * w
    return determinant


@kernel
def to_message(information: np.ndarray, prior_variances: np.ndarray, message: np.ndarray) -> None:
    """What a belief tells a filter running the other way: the prior taken out and the velocity reversed."""
    for row in range(3):
        for column in range(4):
            message[row, column] = information[row, column] * (-1.0 if (row == 2) != (column == 2) else 1.0)
        message[row, row] -= 1 / prior_variances[row]


@kernel
def combine(information: np.ndarray, message: np.ndarray, result: np.ndarray) -> tuple[float, float]:
    """The moments given past and future. With J and h their summed information, also returns det J and h' J^-1 h."""
    for row in range(3):
        for column in range(4):
            result[row, column] = information[row, column] + message[row, column]
    u, v, w = result[0, 3], result[1, 3], result[2, 3]
    determinant = switch_form(result, result)
    return determinant, u * result[0, 3] + v * result[1, 3] + w * result[2, 3]
