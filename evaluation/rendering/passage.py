"""The paths of everyone and the ball through a passage of play, and the scene at any instant of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.ndimage import gaussian_filter1d

from evaluation.rendering.figures import Scene

RATE_HZ = 25.0
STEADYING_S = 0.2  # bodies turn and change pace no quicker than this
WATCHING_M_S = 0.8  # slower than this, people face the ball more than the way they go
WALKING_STRIDES_HZ, STRIDES_PER_M = 0.85, 0.13  # a stride is a step with each foot


@dataclass(frozen=True, eq=False)
class Passage:
    """Sampled at RATE_HZ from time 0."""

    teams: np.ndarray  # for each person: home, away or official
    roles: np.ndarray
    positions_m: np.ndarray  # (samples, people, 2)
    ball_m: np.ndarray  # (samples, 3)
    numbers: np.ndarray | None = None  # on the shirts, 0 for none

    def scene(self, time_s: float) -> Scene:
        headings, speeds, gait = (at_time(values, time_s) for values in self._movement)
        positions, ball = at_time(self.positions_m, time_s), at_time(self.ball_m, time_s)
        return Scene(self.teams, self.roles, positions, headings, speeds, gait, ball, self.numbers)

    def without(self, row: int) -> Self:
        """As after a sending-off."""
        kept = np.arange(len(self.teams)) != row
        numbers = None if self.numbers is None else self.numbers[kept]
        return type(self)(self.teams[kept], self.roles[kept], self.positions_m[:, kept], self.ball_m, numbers)

    def turned(self) -> Self:
        """With the ends changed."""
        return replace(self, positions_m=-self.positions_m, ball_m=self.ball_m * (-1, -1, 1))

    @cached_property
    def _movement(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Headings, speeds and the phases of the gait, each (samples, people)."""
        velocities = np.gradient(smoothed(self.positions_m, STEADYING_S), 1 / RATE_HZ, axis=0)
        speeds = np.linalg.norm(velocities, axis=-1)
        to_ball = self.ball_m[:, None, :2] - self.positions_m
        facing = velocities + WATCHING_M_S * to_ball / (np.linalg.norm(to_ball, axis=-1, keepdims=True) + 1)
        headings = smoothed(np.unwrap(np.arctan2(facing[..., 1], facing[..., 0]), axis=0), STEADYING_S)
        strides = np.cumsum(WALKING_STRIDES_HZ + STRIDES_PER_M * speeds, axis=0) / RATE_HZ
        return headings, speeds, 2 * np.pi * strides + np.arange(len(self.teams))


def smoothed(samples: np.ndarray, sigma_s: float) -> np.ndarray:
    return gaussian_filter1d(samples, sigma_s * RATE_HZ, axis=0, mode="nearest")


def at_time(samples: np.ndarray, time_s: float) -> np.ndarray:
    """Between two samples, linearly; beyond the ends, held."""
    place = float(np.clip(time_s * RATE_HZ, 0, len(samples) - 1))
    before = min(int(place), len(samples) - 2)
    return samples[before] + (place - before) * (samples[before + 1] - samples[before])
