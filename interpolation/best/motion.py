"""How players stray from where they are expected: a slow drift plus a damped swing, along each axis.

    slow' = -slow / drift_s + noise,        fast'' = -fast / swing_s^2 - fast' / coast_s + noise

Both are stationary. With F = exp(A dt) and the stationary covariance P, a step's noise is Q = P - F P F'.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import expm

STEP_S = 1.0  # the grid on which teams are solved; finer detail is added to each path afterwards


@dataclass(frozen=True)
class Motion:
    drift_s: float
    swing_s: float
    coast_s: float

    def transition(self) -> np.ndarray:
        rates = [[-1 / self.drift_s, 0, 0], [0, 0, 1], [0, -(self.swing_s**-2), -1 / self.coast_s]]
        return expm(STEP_S * np.array(rates))

    def variances(self, slow_m2: float, fast_m2: float) -> np.ndarray:
        return np.array([slow_m2, fast_m2, fast_m2 / self.swing_s**2])

    def noise(self, slow_m2: float, fast_m2: float) -> np.ndarray:
        transition, stationary = self.transition(), np.diag(self.variances(slow_m2, fast_m2))
        return stationary - transition @ stationary @ transition.T


@dataclass(frozen=True)
class SoloMotion(Motion):
    """One player, once the movement of his team is taken out."""

    slow_m2: float
    fast_m2: float


class Chain(NamedTuple):
    """A `SoloMotion` for each axis, as arrays for compiled code."""

    transition: np.ndarray
    noise: np.ndarray
    prior_variances: np.ndarray


def chain_of(axes: tuple[SoloMotion, ...]) -> Chain:
    return Chain(
        np.array([motion.transition() for motion in axes]),
        np.array([motion.noise(motion.slow_m2, motion.fast_m2) for motion in axes]),
        np.array([motion.variances(motion.slow_m2, motion.fast_m2) for motion in axes]),
    )
