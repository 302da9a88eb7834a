"""The fitted description of how outfield players, or keepers, move. Each field has an entry for x and one for y."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from interpolation import parameters
from interpolation.best.motion import SoloMotion
from interpolation.best.smoother import JointMotion, Sharing


@dataclass(frozen=True)
class Model:
    weights: tuple[np.ndarray, ...]  # of the expected position
    joint: tuple[JointMotion, ...]  # everyone about their expected positions
    solo: tuple[SoloMotion, ...]  # one player about his, once his team's shift is known


@cache
def load_model(name: str) -> Model:
    stored = parameters.load(name)
    return Model(
        weights=tuple(np.array(weights) for weights in stored["weights"]),
        joint=tuple(
            JointMotion(**axis | {part: Sharing(**axis[part]) for part in ("slow", "fast")}) for axis in stored["joint"]
        ),
        solo=tuple(SoloMotion(**axis) for axis in stored["solo"]),
    )
