"""The back end on a user's files: `observations.csv`, or StatsBomb 360 with its events."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from interpolation.course import Course, SendingOff
from interpolation.errors import InputError
from interpolation.inputs import read_observations, read_views, tidy_observations, tidy_views
from interpolation.match import STANDARD_PITCH_M
from interpolation.plausibility import check_views
from interpolation.statsbomb.completion import complete_frames, output_times
from interpolation.statsbomb.reading import read_match
from interpolation.tracking import DEFAULT_RATE_HZ, solve, solve_into
from interpolation.windows import Windows, joined


@dataclass(frozen=True)
class Result:
    windows: Windows  # of the tracking table
    course: Course
    documents: dict[str, Any] = field(default_factory=dict)  # JSON values, by file name
    notes: list[str] = field(default_factory=list)  # for the user to read

    @cached_property
    def tracking(self) -> pd.DataFrame:
        return joined(self.windows)


def interpolate_file(
    path: Path,
    *,
    views: Path | None = None,
    events: Path | None = None,
    method: str = "best",
    rate_hz: float = DEFAULT_RATE_HZ,
    pitch_size_m: tuple[float, float] = STANDARD_PITCH_M,
    sendings_off: Sequence[SendingOff] = (),
    into: Windows | None = None,
) -> Result:
    """As `interpolate`, from files. A path that ends in .json is StatsBomb 360, and needs its `events`.

    The rows are kept in a list, unless they are to go `into` something else.
    """
    windows: Windows = [] if into is None else into
    if path.suffix.lower() != ".json":
        if events is not None:
            raise InputError(f"an events file goes with a StatsBomb 360 .json file, which {path} is not")
        observations = read_observations(path, pitch_size_m)
        _check_sendings_off(sendings_off, observations)
        outlines = None
        if views is not None:
            outlines = tidy_views(read_views(views))
            check_views(outlines, tidy_observations(observations), views)
        from interpolation.linking.naming import numbers_worn  # slow to import

        course = Course(sendings_off=tuple(sendings_off), numbers=numbers_worn(observations))
        course = solve_into(
            windows, observations, outlines, course, method=method, rate_hz=rate_hz, pitch_size_m=pitch_size_m
        )
        return Result(windows, course)

    if events is None or views is not None:
        raise InputError(f"{path} is taken as StatsBomb 360, which needs its events file and holds its own views")
    match = read_match(path, events, pitch_size_m)
    _check_sendings_off(sendings_off, match.observations)
    times = output_times(match, rate_hz)
    course = Course(sendings_off=(*match.sendings_off, *sendings_off))
    tracking, course = solve(
        match.observations, match.views, course, method=method, times=times, pitch_size_m=pitch_size_m
    )
    documents = {
        "three_sixty.json": complete_frames(match, tracking),
        "three_sixty_disagreements.json": match.disagreements,
    }
    windows.append(tracking[tracking.frame >= 0].reset_index(drop=True))
    return Result(windows, course, documents, match.notes)


def _check_sendings_off(sendings_off: Sequence[SendingOff], observations: pd.DataFrame) -> None:
    for off in sendings_off:
        time_s = observations.time_s[observations.period == off.period]
        if off.period >= observations.period.min() and not (off.time_s <= time_s).any():
            raise InputError(f"the sending-off at {off.time_s:g} s comes after all that is seen of period {off.period}")
