"""The ball from frame to frame: chosen along a path, and lifted off the ground where it flies."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from aspogamo.ball.choice import choose_sightings
from aspogamo.ball.flight import Course, between, fit_course
from aspogamo.ball.shot import BALL_RADIUS_M, Scan, gather_shot
from aspogamo.camera import projection
from aspogamo.football.pitch import Pitch
from aspogamo.timing import usual_step_s
from aspogamo.tracking.boxes import BOX_COLUMNS

if TYPE_CHECKING:
    from aspogamo.camera.follow.path import CameraPath

COLUMNS = ["frame", "time_s", "x", "y", "z", "visible", "sigma_m", *BOX_COLUMNS]
LONGEST_VISIBLE_GAP_S = 0.52  # between two sightings; over a longer gap the ball is reported as estimated
TOUCH_M = 2.0  # a ball that was kicked unseen and has gone further than this took no straight line
BESIDE_SIGHTING_S = 0.045  # the skipped frame on either side of a sighting
RESTING_M, LONGEST_RESTING_GAP_S = 0.5, 2.0  # a ball found again where it lay has been there meanwhile
LONGEST_FLIGHT_S = 4.0
OVERHEAD_M = 2.5  # above anyone's reach, so still in the air when it is lost from sight
ON_COURSE_STRAY_M_S = 1.5  # how the error grows with the time to the nearer sighting, within one roll or flight
STRAY_M_S = 7.0  # the same, where the ball may have been kicked meanwhile


def track_ball(scans: Iterable[Scan], cameras: "CameraPath", times_s: np.ndarray, pitch: Pitch) -> pd.DataFrame:
    """A row for each of the cameras' frames where the ball is seen or on a known course. `times_s` is by frame.

    `sigma_m` is along each axis. The box, in the picture's pixels, is NaN where the ball is not visible.
    """
    tables = []
    for _, scans_of_shot in groupby(scans, key=lambda scan: scan[2]):
        shot = gather_shot(scans_of_shot)
        rows = slice(*np.searchsorted(cameras.frames, (shot.frames[0], shot.frames[-1] + 1)))
        frames, parameters = cameras.frames[rows], cameras.parameters[rows]
        course = fit_course(choose_sightings(shot, pitch), pitch)
        points_m, sigmas_m, visible, is_known = _follow(course, times_s[frames], usual_step_s(shot.times_s))
        visible &= np.isfinite(parameters).all(axis=1)
        boxes = np.full((len(frames), 4), np.nan)
        boxes[visible] = _boxes(points_m[visible], parameters[visible], shot.size_px)
        columns = [frames, times_s[frames], *points_m.T, visible, sigmas_m, *boxes.T]
        tables.append(pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))[is_known])
    if not tables:
        return pd.DataFrame(np.empty((0, len(COLUMNS))), columns=COLUMNS).astype({"frame": int, "visible": bool})
    return pd.concat(tables, ignore_index=True)


def _follow(
    course: Course, clock_s: np.ndarray, step_s: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The ball's (n, 3) points and its sigmas at the given times; where it is visible; and where it is known at all."""
    sighted_s = course.times_s
    if not len(sighted_s):
        never = np.zeros(len(clock_s), bool)
        return np.zeros((len(clock_s), 3)), np.full(len(clock_s), np.inf), never, never
    before = (np.searchsorted(sighted_s, clock_s, "right") - 1).clip(0)
    after = np.searchsorted(sighted_s, clock_s).clip(max=len(sighted_s) - 1)
    is_inside = (clock_s >= sighted_s[0]) & (clock_s <= sighted_s[-1])
    span_s = sighted_s[after] - sighted_s[before]
    share = np.divide(clock_s - sighted_s[before], span_s, out=np.zeros(len(clock_s)), where=span_s > 0)

    is_one_piece = course.pieces[before] == course.pieces[after]
    is_overhead = np.maximum(course.points_m[before, 2], course.points_m[after, 2]) > OVERHEAD_M
    is_flying = (is_one_piece & course.is_flying[before]) | (is_overhead & (span_s <= LONGEST_FLIGHT_S))
    points_m = between(course.points_m[before], course.points_m[after], share, span_s, is_flying)

    away_s = np.where(is_inside, share * (1 - share) * span_s, np.abs(clock_s - sighted_s[before]))
    # Any two sightings fit a roll, so a gap in one needs another on either side.
    pieces = np.r_[-1, course.pieces, -2]
    is_on_course = is_inside & (is_flying | (pieces[before] == pieces[after + 2]))
    strays_m = np.where(is_on_course, ON_COURSE_STRAY_M_S, STRAY_M_S) * away_s
    sigmas_m = np.hypot(np.interp(clock_s, sighted_s, course.sigmas_m), strays_m)
    moved_m = np.linalg.norm(course.points_m[after] - course.points_m[before], axis=1)
    has_lain = moved_m < RESTING_M
    is_plain = is_on_course | (span_s < 1.5 * step_s) | (moved_m < TOUCH_M)
    visible = is_inside & is_plain & (span_s <= np.where(has_lain, LONGEST_RESTING_GAP_S, LONGEST_VISIBLE_GAP_S))
    visible |= away_s <= BESIDE_SIGHTING_S
    return points_m, sigmas_m, visible, visible | is_on_course


def _boxes(points_m: np.ndarray, parameters: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """Each point is seen with its own camera."""
    pixels = [projection.project(camera, point[None]) for camera, point in zip(parameters, points_m, strict=True)]
    ranges_m = np.linalg.norm(points_m - parameters[:, projection.X : projection.K1], axis=1)
    radii_px = (np.exp(parameters[:, projection.LOG_FOCAL]) * BALL_RADIUS_M / ranges_m)[:, None]
    return np.c_[np.reshape(pixels, (-1, 2)) + np.divide(size_px, 2) - radii_px, 2 * radii_px, 2 * radii_px]
