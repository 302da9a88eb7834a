"""The vector that line fitting estimates: a camera's ten parameters, then the pitch's length and width."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.model import Camera
from aspogamo.camera.pitch import Pitch

LENGTH, WIDTH = projection.PARAMETER_COUNT, projection.PARAMETER_COUNT + 1
STATE_SIZE = WIDTH + 1
STANDARD_SIZE_M = np.array([Pitch().length_m, Pitch().width_m])


def state_of(camera: Camera, pitch: Pitch) -> np.ndarray:
    return np.array([*camera.parameters, pitch.length_m, pitch.width_m])


def camera_of(state: np.ndarray, size_px: tuple[int, int]) -> Camera:
    return Camera.from_parameters(state[:LENGTH], size_px)


def pitch_of(state: np.ndarray) -> Pitch:
    return Pitch(*state[LENGTH:].tolist())


@dataclass(frozen=True)
class ModelPoints:
    """Points of the pitch model, which move with the pitch's size."""

    standard_m: np.ndarray  # (n, 3) on the standard pitch
    stretch: np.ndarray  # (n, 2) metres of x per metre of length, and of y per metre of width

    def __getitem__(self, rows: np.ndarray) -> "ModelPoints":
        return ModelPoints(self.standard_m[rows], self.stretch[rows])

    def at(self, state: np.ndarray) -> np.ndarray:
        points = self.standard_m.copy()
        points[:, :2] += self.stretch * (state[LENGTH:] - STANDARD_SIZE_M)
        return points

    def project(self, state: np.ndarray) -> np.ndarray:
        """Pixels from the picture's centre."""
        return projection.project(state, self.at(state))

    def jacobian(self, state: np.ndarray, count: int) -> np.ndarray:
        """The (n, 2, count) derivatives of `project` by the first `count` entries of the state."""
        by_camera = projection.jacobian(state, self.at(state), min(count, LENGTH))
        if count <= LENGTH:
            return by_camera
        by_size = -by_camera[:, :, projection.X : projection.Z] * self.stretch[:, None]
        return np.concatenate([by_camera, by_size], axis=2)


@cache
def marking_points() -> tuple[ModelPoints, np.ndarray]:
    """The vertices of all markings, in order, and the number of the marking that each belongs to."""
    lines = list(Pitch().markings.values())
    standard = np.concatenate(lines)
    stretch = np.concatenate(list(Pitch(*(STANDARD_SIZE_M + 1)).markings.values())) - standard
    numbers = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return ModelPoints(np.c_[standard, np.zeros(len(standard))], stretch), numbers
