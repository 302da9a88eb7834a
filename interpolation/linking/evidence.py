"""What the linker is given about one team's outfield players, or its keepers."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from interpolation.parts import ByRow, Picked

NUMBERS = 100  # shirts run from 0 to 99


class Readings(NamedTuple):
    """Shirts that were read. Summing the log ratios over one person's rows gives the evidence for each number."""

    rows: np.ndarray = np.zeros(0, int)
    log_ratios: ByRow = np.zeros((0, NUMBERS))

    def among(self, rows: np.ndarray) -> "Readings":
        """Those of some distinct rows, numbered by their places there."""
        places = np.full(max(rows.max(initial=0), self.rows.max(initial=0)) + 1, -1, np.int32)
        places[rows] = np.arange(len(rows))
        kept = np.flatnonzero(places[self.rows] >= 0)
        return Readings(places[self.rows[kept]], Picked(self.log_ratios, kept))


class Looks(NamedTuple):
    """For each row. The weighted means of one person's tracks have unit variance."""

    vectors: ByRow
    weights: np.ndarray  # seconds of clear sight


@dataclass(frozen=True)
class Evidence:
    """A row for each sighting, in any order, on the clock and in the frame of the team's `Scene`."""

    clock_s: np.ndarray
    xy: np.ndarray
    sigma_m: np.ndarray  # NaN where the input does not say
    track: np.ndarray  # NOBODY where the input has none
    readings: Readings = field(default_factory=Readings)
    looks: Looks | None = None
    worth: np.ndarray | None = None  # from 0 to 1: how surely each row is a person of this team
    squad_numbers: tuple[int, ...] = ()  # from a line-up


class Change(NamedTuple):
    """From this moment a slot is somebody else's, or with `closes` nobody's."""

    clock_s: float
    slot: int  # NOBODY for a sending-off of which only the time is known
    closes: bool = False


@dataclass(frozen=True)
class Orders:
    """What the user has said after seeing a first answer. Arrays have a value for each row. No track is cut."""

    shown: np.ndarray  # the slot in that answer, which is kept unless there is cause
    pinned: np.ndarray  # the slot that the user gave, or NOBODY
    is_wanted: np.ndarray  # must have some slot
    follows: np.ndarray  # the track that this one was cut from, or NOBODY
    is_parted: np.ndarray  # the user says that it is not that one's person
