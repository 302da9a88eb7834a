"""The one record of a match. Each stage adds what it learns, and hands it on."""

from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Self

import numpy as np

from aspogamo.football.line_up import Entry
from aspogamo.football.pitch import Pitch
from interpolation.course import Course

PERIOD_STARTS_S = {1: 0, 2: 45 * 60, 3: 90 * 60, 4: 105 * 60}  # on the match clock
PERIOD_ENDS_S = {1: 45 * 60, 2: 90 * 60, 3: 105 * 60, 4: 120 * 60}  # before added time


@dataclass(frozen=True)
class ClockSpan:
    """A part of the video over which the match clock runs with `time_s`."""

    start_s: float
    end_s: float
    clock_at_start_s: float

    @property
    def clock_at_end_s(self) -> float:
        return self.clock_at_start_s + self.end_s - self.start_s


class Reason(StrEnum):
    """Why a part of a video is not taken as play. Only the first two may be bridged with estimates."""

    REPLAY = "replay"
    REVERSE_ANGLE = "reverse angle"
    HIGHLIGHTS = "highlights"
    OTHER_MATCH = "another match"
    PAUSE = "paused picture"
    JUMP = "cutaway over a jump in time"
    BREAK = "studio, adverts or other views"
    NO_PERIOD = "outside the periods"


@dataclass(frozen=True)
class LeftOut:
    """A part of a video that gave no sightings. `Correction.live` with its two frames brings it back."""

    reason: Reason
    first_frame: int
    last_frame: int
    start_s: float
    end_s: float  # of its last frame


@dataclass(frozen=True)
class Match(Course):
    """The back end's `Course` (periods and ends, breaks, sendings-off, substitutions, numbers), and who plays where."""

    pitch: Pitch = field(default_factory=Pitch)
    team_names: dict[str, str] = field(default_factory=lambda: {"home": "Home", "away": "Away"})
    kit_colours: dict[str, tuple[int, int, int]] = field(default_factory=dict)  # BGR
    names: dict[str, str] = field(default_factory=dict)  # by `player`
    line_up: tuple[Entry, ...] = ()  # as the user gave it, with the teams as `home` and `away`
    clock: tuple[ClockSpan, ...] = ()
    left_out: tuple[LeftOut, ...] = ()  # in order

    def following(self, course: Course) -> Self:
        """With what the back end made of the match's course."""
        return replace(self, **{part.name: getattr(course, part.name) for part in fields(Course)})

    def period_at(self, times_s: np.ndarray) -> np.ndarray:
        """The period of each time of a video; 0 before, between and after them."""
        numbers = np.zeros(len(times_s), np.int8)
        for period in self.periods:
            numbers[(times_s >= period.start_s) & (times_s <= period.end_s)] = period.number
        return numbers

    def last_period_begun(self, time_s: float) -> int:
        """The period of an incident in a video. One at half-time goes with the first half."""
        begun = [period for period in self.periods if period.start_s <= time_s] or self.periods[:1]
        return begun[-1].number if begun else 1

    def clock_s(self, times_s: np.ndarray) -> np.ndarray:
        """The match clock at each time of a video, on which the second half starts at 45:00. NaN where unknown."""
        clock_s = np.full(len(times_s), np.nan)
        for span in self.clock:
            within = (times_s >= span.start_s) & (times_s <= span.end_s)
            clock_s[within] = span.clock_at_start_s + times_s[within] - span.start_s
        return clock_s
