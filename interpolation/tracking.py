"""From observations to the tracking table: every player and the ball at every output time."""

from collections.abc import Sequence
from importlib import import_module

import pandas as pd

from interpolation.ball import ball_path
from interpolation.errors import InputError
from interpolation.inputs import even_times, in_order, tidy_observations, tidy_views
from interpolation.match import STANDARD_PITCH_M, SendingOff
from interpolation.output import TrackingTable
from interpolation.stretches import split_match

METHODS = ("best", "paper")  # each is a subpackage, imported only when it is asked for
DEFAULT_RATE_HZ = 10.0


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

    `observations` has period, time_s, team, role, x and y, and optionally track, sigma_m, player and visible.
    `views` has period, time_s, x and y: the corners of the ground in view. Rows are given at `times` (period, frame,
    time_s), or else at every multiple of 1 / `rate_hz` from each period's first observation to its last. Nothing is
    carried across a change of period or one of `breaks_s`.
    """
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose {' or '.join(METHODS)}")
    find_paths = import_module(f"interpolation.{method}.method").find_paths
    observations = tidy_observations(observations)
    times = even_times(observations, rate_hz) if times is None else times
    times = in_order(times, "output times", ("period", "frame", "time_s"))
    if times.empty:
        raise InputError("no output time lies between the first observation and the last; raise the rate")

    table = TrackingTable(observations)
    for part in split_match(observations, tidy_views(views), times, pitch_size_m, sendings_off, breaks_s):
        times_s = part.times.time_s.to_numpy(float)
        table.add(part, find_paths(part.stretch, times_s), ball_path(part.stretch, times_s))
    return table.finish()
