"""From observations to the tracking table: every player and the ball at every output time."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd

from interpolation.ball import ball_path
from interpolation.course import Course, SendingOff
from interpolation.errors import InputError
from interpolation.handovers import as_starters, comings_and_goings, substitutions_in, with_substitutes
from interpolation.inputs import even_times, in_order, tidy_observations, tidy_views
from interpolation.lost_ball import with_lost_ball
from interpolation.match import STANDARD_PITCH_M
from interpolation.mistakes import doubts_in, with_mistakes
from interpolation.output import TrackingTable
from interpolation.stretches import has_names, periods_in, split_match
from interpolation.windows import Windows, joined

METHODS = ("best", "paper")  # each is a subpackage, imported only when it is asked for
DEFAULT_RATE_HZ = 10.0
WINDOW_S = 480.0  # longer windows take more memory, and shorter ones more time


def interpolate(
    observations: pd.DataFrame,
    views: pd.DataFrame | None = None,
    *,
    method: str = "best",
    rate_hz: float = DEFAULT_RATE_HZ,
    times: pd.DataFrame | None = None,
    pitch_size_m: tuple[float, float] = STANDARD_PITCH_M,
    sendings_off: Sequence[SendingOff] = (),
    breaks_s: Sequence[float] = (),
) -> pd.DataFrame:
    """Continuous tracking data from sightings of some of the players, with the columns of `tracking.csv`.

    `observations` has period, time_s, team, role, x and y, and optionally track, sigma_m, number, player,
    name_confidence and visible.
    `views` has period, time_s, x and y: the corners of the ground in view. Rows are given at `times` (period, frame,
    time_s), or else at every multiple of 1 / `rate_hz` from each period's first observation to its last. Nothing is
    carried across a change of period or one of `breaks_s`.
    """
    course = Course(breaks_s=tuple(breaks_s), sendings_off=tuple(sendings_off))
    return solve(observations, views, course, method=method, rate_hz=rate_hz, times=times, pitch_size_m=pitch_size_m)[0]


def solve(
    observations: pd.DataFrame,
    views: pd.DataFrame | None,
    course: Course,
    *,
    method: str = "best",
    rate_hz: float = DEFAULT_RATE_HZ,
    times: pd.DataFrame | None = None,
    pitch_size_m: tuple[float, float] = STANDARD_PITCH_M,
) -> tuple[pd.DataFrame, Course]:
    """As `interpolate`, given what is known of the match's course. Returns that too, with what it lacked filled in."""
    windows: list[pd.DataFrame] = []
    course = solve_into(
        windows, observations, views, course, method=method, rate_hz=rate_hz, times=times, pitch_size_m=pitch_size_m
    )
    return joined(windows), course


def solve_into(
    windows: Windows,
    observations: pd.DataFrame,
    views: pd.DataFrame | None,
    course: Course,
    *,
    method: str = "best",
    rate_hz: float = DEFAULT_RATE_HZ,
    times: pd.DataFrame | None = None,
    pitch_size_m: tuple[float, float] = STANDARD_PITCH_M,
) -> Course:
    """As `solve`, but the rows are appended to `windows`, some thousands of whole times at once."""
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose {' or '.join(METHODS)}")
    find_paths = import_module(f"interpolation.{method}.method").find_paths
    observations = tidy_observations(observations)
    times = even_times(observations, rate_hz) if times is None else times
    times = in_order(times, "output times", ("period", "frame", "time_s"))
    if times.empty:
        raise InputError("no output time lies between the first observation and the last; raise the rate")

    course = replace(course, periods=course.periods or periods_in(observations))
    views = tidy_views(views)
    if method == "best" and not has_names(observations):  # the paper has an assignment of its own
        from interpolation.linking.naming import name_players  # slow to import

        observations, course = name_players(observations, views, course, pitch_size_m)
    observations, of_starters = as_starters(observations, course)
    table, doubts, changes = TrackingTable(observations), doubts_in(observations), []
    window_s = WINDOW_S if method == "best" else np.inf  # the paper's assignment runs through a whole stretch
    for part in split_match(observations, views, times, pitch_size_m, of_starters, window_s):
        times_s = part.times.time_s.to_numpy(float)
        stretch = with_lost_ball(part.stretch)
        for rows in table.rows(part, find_paths(stretch, times_s), ball_path(stretch, times_s)):
            windows.append(with_substitutes(with_mistakes(rows, doubts), course))
            if not course.handovers:
                changes.append(comings_and_goings(rows))
    return course if course.handovers else replace(course, substitutions=substitutions_in(joined(changes)))
