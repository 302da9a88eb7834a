"""Player position forecasting (equations 1 and 2): an ARMAX model on a one-second grid, with the ball as input.

    x[k] = c + sum_i ar[i] x[k - 1 - i] + sum_j ball[j] b[k - j] + e[k] + sum_i ma[i] e[k - 1 - i]

The model is linear, so x is the path that the ball alone would drive plus an ARMA remainder, and the forecast of the
remainder is a weighted sum of its last few values. Up to one step ahead the forecast is the last position itself.
Each team is modelled as attacking to the right.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.signal import lfilter

from interpolation import parameters
from interpolation.match import resample

STEP_S = 1.0
HISTORY_STEPS = 8  # older positions have no weight to speak of
HORIZON_STEPS = 600  # by then the forecast has forgotten the player's past


@dataclass(frozen=True)
class Armax:
    """The model along one axis."""

    constant: float
    ar: list[float]
    ball: list[float]
    ma: list[float]
    noise_m2: float
    one_step_m2: float  # the paper's s squared

    def driven_by(self, ball: np.ndarray) -> np.ndarray:
        """The path with no noise, as if the ball had always been where it starts."""
        rest = (self.constant + sum(self.ball) * ball[0]) / (1 - sum(self.ar))
        return rest + lfilter(self.ball, self._ar_polynomial, ball - ball[0])

    def history_weights(self) -> np.ndarray:
        """(horizons, history, oldest first): the forecast of the remainder, by running its past errors on."""
        history = np.eye(HISTORY_STEPS)
        errors = lfilter(self._ar_polynomial, [1, *self.ma], np.pad(history, ((HISTORY_STEPS, 0), (0, 0)), "edge"), 0)
        future = lfilter([1, *self.ma], self._ar_polynomial, np.pad(errors, ((0, HORIZON_STEPS), (0, 0))), 0)
        return future[-HORIZON_STEPS - 1 :]

    def variances(self) -> np.ndarray:
        """Of the forecast at each horizon from 0."""
        response = lfilter([1, *self.ma], self._ar_polynomial, np.eye(1, HORIZON_STEPS)[0])
        return np.r_[0, self.one_step_m2, self.noise_m2 * np.cumsum(response**2)[1:]]

    @property
    def _ar_polynomial(self) -> np.ndarray:
        return np.r_[1, -np.array(self.ar)]


@dataclass(frozen=True)
class Model:
    axes: tuple[Armax, ...]

    @cached_property
    def weights(self) -> np.ndarray:
        return np.stack([axis.history_weights() for axis in self.axes], axis=-1)

    @cached_property
    def _variances(self) -> np.ndarray:
        return np.mean([axis.variances() for axis in self.axes], axis=0)

    def variance(self, ahead_s: np.ndarray) -> np.ndarray:
        """Sigma squared of equation 1: the same along both axes."""
        return np.interp(ahead_s / STEP_S, np.arange(HORIZON_STEPS + 1), self._variances)


@cache
def load_model(role: str) -> Model:
    return Model(tuple(Armax(**axis) for axis in parameters.load("armax")[role]))


class Forecaster:
    """Forecasts for one team's outfield players, or its keeper, over one stretch."""

    def __init__(self, model: Model, grid_s: np.ndarray, ball: np.ndarray, attack: float) -> None:
        self.model, self._grid_s = model, grid_s
        driven = [axis.driven_by(values) for axis, values in zip(model.axes, attack * ball.T, strict=True)]
        self._driven = attack * np.array(driven).T

    def mean(self, past_s: np.ndarray, past_xy: np.ndarray, times_s: np.ndarray) -> np.ndarray:
        """Mu of equation 1, at times after the last of a trajectory's points."""
        history_s = past_s[-1] - STEP_S * np.arange(HISTORY_STEPS)[::-1]
        remainder = resample(past_xy, past_s, history_s) - resample(self._driven, self._grid_s, history_s)
        horizons = min(int(np.ceil((times_s[-1] - past_s[-1]) / STEP_S)), HORIZON_STEPS) + 1
        future = (self.model.weights[:horizons] * remainder).sum(axis=1)
        future_s = past_s[-1] + STEP_S * np.arange(horizons)
        future[:2] = past_xy[-1] - resample(self._driven, self._grid_s, future_s[:2])  # the one-step rule
        return resample(future, future_s, times_s) + resample(self._driven, self._grid_s, times_s)
