"""One picture's people, put on the ground for the tracker."""

from dataclasses import dataclass

import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.football.people import People, Score
from aspogamo.football.pitch import Pitch
from aspogamo.tracking.boxes import clearance_px

FURTHEST_OUTSIDE_M = 5.0  # the run-up to a corner or a long throw
GAIT_SIGMAS = np.array([0.03, 0.025])  # in heights, across and up: strides move a box about the body's path
OVERLAPPED_SHARE = 0.25  # with more of a box covered, its colours may be the other person's
ENTRY_HEIGHTS_S = 5.0  # heights a second at which a runner or a pan brings someone into the picture


@dataclass(frozen=True, eq=False)
class Measurements:
    people: People
    rows: np.ndarray  # (n,) of the detector's people
    points: np.ndarray  # (n, 2) metres
    noise: np.ndarray  # (n, 2, 2) their covariances
    sight_axes: np.ndarray  # (n, 2, 2) from a step on the ground to the metres it seems to go across and up the picture
    is_overlapped: np.ndarray
    is_at_edge: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)


def measure(people: People, camera: Camera, pitch: Pitch, step_s: float) -> Measurements:
    points = camera.to_ground(people.feet_px)
    rows = np.flatnonzero(pitch.distance_outside_m(points) < FURTHEST_OUTSIDE_M)
    people, points = people[rows], points[rows]
    gait = np.eye(2) * (people.boxes[:, 3, None, None] * GAIT_SIGMAS) ** 2
    noise = camera.ground_covariance(people.feet_px, people.covariances + gait)
    is_at_edge = clearance_px(people.boxes, camera.size_px) < ENTRY_HEIGHTS_S * step_s * people.boxes[:, 3]
    return Measurements(people, rows, points, noise, _sight_axes(points, camera), overlapped(people), is_at_edge)


def overlapped(people: People) -> np.ndarray:
    """Whose box shares much of its area with someone else's."""
    starts, ends = people.boxes[:, :2], people.boxes[:, :2] + people.boxes[:, 2:]
    sides = np.maximum(np.minimum(ends[:, None], ends) - np.maximum(starts[:, None], starts), 0)
    shared = sides[..., 0] * sides[..., 1] * (people.scores > Score.LIKELY)
    np.fill_diagonal(shared, 0)
    return shared.sum(axis=1) > OVERLAPPED_SHARE * people.boxes[:, 2] * people.boxes[:, 3]


def _sight_axes(points: np.ndarray, camera: Camera) -> np.ndarray:
    sight = points - camera.position_m[:2]
    distances = np.hypot(sight[:, :1], sight[:, 1:])
    across, up = sight[:, ::-1] * (1, -1) / distances, sight * camera.position_m[2] / distances**2
    return np.stack([across, up], axis=1)
