"""What one shot says about the ball, as arrays that no longer depend on where the camera points."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from aspogamo.ball.candidates import BALL_DIAMETER_M, BallCandidates
from aspogamo.camera.model import PERSON_HEIGHT_M, Camera
from aspogamo.football.people import People, Score
from aspogamo.rows import Rows

BALL_RADIUS_M = BALL_DIAMETER_M / 2
ARM_REACH_M = 0.55  # from the middle of a body to a ball that it holds
LOWEST_HOLD_M, HIGHEST_HOLD_M = 0.55, 1.3 * PERSON_HEIGHT_M  # from the knee to a throw-in

Scan = tuple[int, float, int, Camera, People, BallCandidates]  # with the frame, its time and its shot in front


@dataclass(frozen=True, eq=False)
class ShotCandidates(Rows):
    """One row a candidate, in order of time."""

    scan: np.ndarray  # its row in the shot's analysed frames
    time_s: np.ndarray
    score: np.ndarray
    motion: np.ndarray  # from 0 to 1; NaN where unknown
    place: np.ndarray  # (n, 2) from the picture's centre, in picture widths
    origin_m: np.ndarray  # (n, 3) the camera's centre, which shifts as it zooms
    ray: np.ndarray  # (n, 3) the unit direction from there
    range_m: np.ndarray  # to a ball on the ground there, or over the pitch where the ray meets no such ground
    person: np.ndarray  # the nearest, as a row of that frame's `people_m`
    person_distance_m: np.ndarray  # to that person's body, across the line of sight
    held_height_m: np.ndarray  # if that person holds it; NaN where nobody can

    def at_height(self, heights_m: np.ndarray | float = BALL_RADIUS_M) -> np.ndarray:
        """The (n, 2) places where the rays pass a height; NaN for those that rise."""
        descent = np.where(self.ray[:, 2] < 0, -self.ray[:, 2], np.nan)
        return self.origin_m[:, :2] + self.ray[:, :2] * ((self.origin_m[:, 2] - heights_m) / descent)[:, None]


@dataclass(frozen=True, eq=False)
class Shot:
    size_px: tuple[int, int]
    camera_m: np.ndarray  # (3,) where the camera stands, on average
    frames: np.ndarray  # (m,) those analysed
    times_s: np.ndarray  # (m,)
    aims_m: np.ndarray  # (m, 2) the ground in the middle of the picture
    people_m: list[np.ndarray]  # (k, 2) for each analysed frame
    people_places: list[np.ndarray]  # (k, 2) their feet from the picture's centre, in picture widths
    sightings: ShotCandidates


def gather_shot(scans: Iterable[Scan]) -> Shot:
    columns: dict[str, list] = defaultdict(list)
    for scan, (frame, time_s, _, camera, people, balls) in enumerate(scans):
        ground = camera.to_ground(np.concatenate([camera.centre_px[None], people.feet_px]))
        is_person = (people.scores >= Score.PLAUSIBLE) & np.isfinite(ground[1:, 0])
        rays = camera.rays(balls.centres.astype(float))
        nearest, distances_m, heights_m = _nearest_bodies(balls, people.feet_px[is_person])
        row = {
            "frames": frame,
            "times_s": time_s,
            "camera_m": camera.position_m,
            "aims_m": ground[0],
            "people_m": ground[1:][is_person],
            "people_places": (people.feet_px[is_person] - camera.centre_px) / camera.size_px[0],
            "scan": np.full(len(balls), scan),
            "time_s": np.full(len(balls), time_s),
            "score": balls.scores,
            "motion": balls.motions,
            "place": (balls.centres - camera.centre_px) / camera.size_px[0],
            "origin_m": np.full((len(balls), 3), camera.position_m),
            "ray": rays / np.linalg.norm(rays, axis=1, keepdims=True),
            "range_m": camera.focal_px * BALL_DIAMETER_M / balls.diameters,
            "person": nearest,
            "person_distance_m": distances_m,
            "held_height_m": heights_m,
        }
        for name, value in row.items():
            columns[name].append(value)
    return Shot(
        camera.size_px,
        np.median(columns["camera_m"], axis=0),
        np.array(columns["frames"]),
        np.array(columns["times_s"]),
        np.array(columns["aims_m"]),
        columns["people_m"],
        columns["people_places"],
        ShotCandidates(*(np.concatenate(columns[column.name]) for column in fields(ShotCandidates))),
    )


def _nearest_bodies(balls: BallCandidates, feet_px: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each candidate's nearest person, its distance from their upright axis, and its height if they can hold it."""
    if not len(feet_px) or not len(balls):
        return np.full(len(balls), -1), np.full(len(balls), np.inf), np.full(len(balls), np.nan)
    offsets_m = (feet_px - balls.centres[:, None]) * (BALL_DIAMETER_M / balls.diameters)[:, None, None]
    across, up = offsets_m[..., 0], offsets_m[..., 1]
    distances_m = np.hypot(across, up - up.clip(0, HIGHEST_HOLD_M))
    nearest = np.arange(len(balls)), distances_m.argmin(axis=1)
    within_reach = (distances_m[nearest] <= ARM_REACH_M) & (up[nearest] >= LOWEST_HOLD_M)
    return nearest[1], distances_m[nearest], np.where(within_reach, up[nearest], np.nan)
