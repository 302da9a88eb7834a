"""Cameras that follow the play, as an operator would."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aspogamo.camera.model import Camera
from evaluation.rendering.passage import Passage, at_time, smoothed

MAIN_POSITION_M = (1.5, -68.0, 19.0)
PITCH_SIDE_POSITION_M = (-12.0, -37.0, 1.9)
BEHIND_GOAL_POSITION_M = (72.0, 4.0, 11.0)
HD_PX = (1280, 720)
PANNING_S, ZOOMING_S = 1.1, 2.0  # how gently the operator follows
MAIN_VIEW_M = 44.0  # across the picture, at the point aimed at
CLOSE_VIEW_M = 5.0


def aimed_camera(
    target_m: tuple[float, ...] | np.ndarray = (0.0, 0.0),
    view_m: float = MAIN_VIEW_M,
    position_m: tuple[float, float, float] = MAIN_POSITION_M,
    size_px: tuple[int, int] = HD_PX,
    k1: float = 0.0,
) -> Camera:
    """The camera that has a point (x, y and, if not on the ground, z) in its centre, and `view_m` across there."""
    x, y, z = np.append(target_m, 0.0)[:3] - position_m
    focal_px = size_px[0] * np.linalg.norm([x, y, z]) / view_m
    pan_rad, tilt_rad = np.arctan2(x, y), np.arctan2(-z, np.hypot(x, y))
    return Camera(float(pan_rad), float(tilt_rad), float(focal_px), position_m, size_px, k1=k1)


@dataclass(frozen=True, eq=False)
class Operator:
    """Gives each camera of the ground for any instant of a play."""

    play: Passage
    size_px: tuple[int, int] = HD_PX
    position_m: tuple[float, float, float] = MAIN_POSITION_M
    k1: float = -0.05

    def main(self, time_s: float) -> Camera:
        """On the ball, held towards the middle of the pitch, and wider when the ball travels far."""
        x, y, view_m = at_time(self._framing, time_s)
        return aimed_camera((0.85 * x, 0.6 * y), view_m, self.position_m, self.size_px, self.k1)

    def behind_goal(self, time_s: float) -> Camera:
        return aimed_camera(at_time(self._framing, time_s)[:2], MAIN_VIEW_M / 2, BEHIND_GOAL_POSITION_M, self.size_px)

    def close_up(self, time_s: float, person: int) -> Camera:
        target_m = (*at_time(self._steadied_positions, time_s)[person], 1.0)
        return aimed_camera(target_m, CLOSE_VIEW_M, PITCH_SIDE_POSITION_M, self.size_px)

    @cached_property
    def _framing(self) -> np.ndarray:
        aims = smoothed(self.play.ball_m[:, :2], PANNING_S)
        straying_m = smoothed(np.linalg.norm(self.play.ball_m[:, :2] - aims, axis=1), ZOOMING_S)
        return np.c_[aims, MAIN_VIEW_M + 2.5 * straying_m - 4]

    @cached_property
    def _steadied_positions(self) -> np.ndarray:
        return smoothed(self.play.positions_m, PANNING_S / 3)
