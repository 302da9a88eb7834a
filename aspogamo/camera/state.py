"""The vector that line fitting estimates: a camera's parameters, then the pitch's length, width and crown.

The crown is how much higher the middle is laid than the sides, for drainage. The product's pitch is flat; the crown is
freed only while the size is measured, since 15 cm of it passes for over a metre of width.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch
from aspogamo.rows import Rows

LENGTH, WIDTH, CROWN, STATE_SIZE = range(projection.PARAMETER_COUNT, projection.PARAMETER_COUNT + 4)
STANDARD_SHAPE_M = np.array([Pitch().length_m, Pitch().width_m, 0.0])


def state_of(camera: Camera, pitch: Pitch) -> np.ndarray:
    return np.array([*camera.parameters, pitch.length_m, pitch.width_m, 0.0])


def camera_of(state: np.ndarray, size_px: tuple[int, int]) -> Camera:
    return Camera.from_parameters(state[:LENGTH], size_px)


def near_side_up(camera: Camera, pitch: Pitch) -> Camera:
    """A pitch looks the same turned by half a turn. Cameras stand on the near side, or else at the left end."""
    x, y, z = camera.position_m
    if (y if abs(y) - pitch.width_m / 2 > min(abs(x) - pitch.length_m / 2, 0) else x) <= 0:
        return camera
    return replace(camera, pan_rad=camera.pan_rad % (2 * np.pi) - np.pi, position_m=(-x, -y, z))


def pitch_of(state: np.ndarray) -> Pitch:
    return Pitch(*state[LENGTH:CROWN].tolist())


@dataclass(frozen=True, eq=False)
class ModelPoints(Rows):
    """Points of the pitch model, which move with the pitch's size."""

    standard_m: np.ndarray  # (n, 3) on the standard pitch
    stretch: np.ndarray  # (n, 3) metres of x, y and z per metre of length, width and crown

    @classmethod
    def fixed(cls, ground_m: np.ndarray) -> "ModelPoints":
        return cls(np.c_[ground_m, np.zeros(len(ground_m))], np.zeros((len(ground_m), 3)))

    @classmethod
    def landmarks(cls, names: Sequence[str]) -> "ModelPoints":
        standard, larger = (
            np.array([(*pitch.landmarks[name], 0.0) for name in names]).reshape(-1, 3)
            for pitch in (Pitch(), Pitch(*(STANDARD_SHAPE_M[:2] + 1)))
        )
        return cls(standard, larger - standard)

    def on(self, pitch: Pitch) -> np.ndarray:
        return self.standard_m + self.stretch * ((pitch.length_m, pitch.width_m, 0.0) - STANDARD_SHAPE_M)

    def at(self, state: np.ndarray) -> np.ndarray:
        return self.standard_m + self.stretch * (state[LENGTH:] - STANDARD_SHAPE_M)

    def project(self, state: np.ndarray) -> np.ndarray:
        """Pixels from the picture's centre."""
        return projection.project(state, self.at(state))

    def jacobian(self, state: np.ndarray, count: int) -> np.ndarray:
        """The (n, 2, count) derivatives of `project` by the first `count` entries of the state."""
        by_camera = projection.jacobian(state, self.at(state), min(count, LENGTH))
        if count <= LENGTH:
            return by_camera
        by_size = -by_camera[:, :, projection.X : projection.K1] * self.stretch[:, None]
        return np.concatenate([by_camera, by_size], axis=2)[:, :, :count]


@cache
def marking_points() -> tuple[ModelPoints, np.ndarray]:
    """The vertices of all markings, in order, and the number of the marking that each belongs to."""
    lines = list(Pitch().markings.values())
    standard = np.concatenate(lines)
    stretch = np.concatenate(list(Pitch(*(STANDARD_SHAPE_M[:2] + 1)).markings.values())) - standard
    numbers = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    x, y = (standard / STANDARD_SHAPE_M[:2] * 2).T
    crown = (1 - y**2) * (1 - x**6)  # a barrel roof that falls away near the goals
    return ModelPoints(np.c_[standard, np.zeros(len(standard))], np.c_[stretch, crown]), numbers
