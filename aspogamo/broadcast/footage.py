"""The analysed frames of a video, as the search for edits and replays sees them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from aspogamo.timing import steps_in, usual_step_s
from interpolation.parts import in_parts

if TYPE_CHECKING:
    from aspogamo.scratch import Array  # it loads pandas, which the survey and the pixel pass do without

NO_MOUNT = -1
PICTURES_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Footage:
    """A row for each analysed frame."""

    frames: np.ndarray
    times_s: np.ndarray
    signatures: "Array"
    mounts: np.ndarray  # which calibrated camera took it, or NO_MOUNT
    measures: np.ndarray  # see `measures.py`

    def __len__(self) -> int:
        return len(self.times_s)

    @cached_property
    def has_camera(self) -> np.ndarray:
        return self.mounts != NO_MOUNT

    def rows_in(self, duration_s: float) -> int:
        return steps_in(duration_s, self._step_s)

    @cached_property
    def _step_s(self) -> float:
        return usual_step_s(self.times_s)

    def of_each(self, find: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """What a function of many signatures says of all of them."""
        return np.concatenate([find(self.signatures[part]) for part in in_parts(len(self), PICTURES_AT_ONCE)])

    def length_s(self, rows: range) -> float:
        """Up to the next row, or to the last if there is no next."""
        return float(self.times_s[min(rows.stop, len(self) - 1)] - self.times_s[rows.start])


def rows_after(times_s: np.ndarray, offset_s: float) -> np.ndarray:
    """For each row, the row nearest to a time later (or, if negative, earlier)."""
    return np.interp(times_s + offset_s, times_s, np.arange(len(times_s))).round().astype(int)


def runs_of(flags: np.ndarray) -> list[range]:
    """Each unbroken run of True."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def spread(items: Sequence | np.ndarray, most: int) -> list:
    """At most so many of the items, evenly from the first to the last."""
    return [items[place] for place in np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]
