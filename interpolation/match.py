"""What the methods take and give: the sightings of one stretch of play in, a path for each player out."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from interpolation.views import Views

OUTFIELD_PLAYERS = 10
STANDARD_PITCH_M = (105.0, 68.0)
NOBODY = -1  # in place of a slot, a track or a row
RADIUS_PER_SIGMA = 2.146  # a circle of this many standard deviations holds 90% of a round Gaussian


@dataclass(frozen=True)
class Sightings:
    """One row for each time that someone was seen, in order of time."""

    time_s: np.ndarray
    xy: np.ndarray
    sigma_m: np.ndarray  # along each axis; NaN where the input does not say
    visible: np.ndarray  # false for a row that is the input's own estimate
    team: np.ndarray  # index into TEAMS
    track: np.ndarray  # rows that share one are probably the same person
    slot: np.ndarray  # which member of the group this is; NOBODY until that is known

    def __len__(self) -> int:
        return len(self.time_s)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True)
class Group:
    """Both teams' outfield players, or both keepers. Each member has a slot; the home team's come first."""

    teams: np.ndarray  # of each slot
    sightings: Sightings
    identified: bool  # whether the sightings' slots are given
    rivals: tuple[Sightings, ...] = ()  # other answers to who is who, where the players are only a set


@dataclass(frozen=True)
class Stretch:
    """Play with no break in it and no change in the number of players."""

    start_s: float
    end_s: float
    outfield: Group
    keepers: Group
    ball: Sightings
    views: Views
    attack: np.ndarray  # for each team, 1 if it attacks to the right and -1 if to the left
    half_pitch_m: np.ndarray
    ball_heights_m: np.ndarray  # for each of the ball's sightings; NaN where the input does not say
    origin_s: float  # of the first outfield sighting; the windows of one stretch share it

    def grid_s(self, step_s: float) -> np.ndarray:
        """Evenly spaced times that cover the stretch, a whole number of steps from its origin."""
        first, last = np.floor((self.start_s - self.origin_s) / step_s), np.ceil((self.end_s - self.origin_s) / step_s)
        return self.origin_s + step_s * np.arange(first, max(last, first + 1) + 1)

    def ball_at(self, times_s: np.ndarray) -> np.ndarray:
        """Where play is: the ball, or with no ball at all the middle of the players in view."""
        seen = self.ball if len(self.ball) else self.outfield.sightings
        if not len(seen):
            return np.zeros((len(times_s), 2))
        frames_s, starts, counts = np.unique(seen.time_s, return_index=True, return_counts=True)
        middles = np.add.reduceat(seen.xy, starts) / counts[:, None]
        return np.clip(resample(middles, frames_s, times_s), -self.half_pitch_m, self.half_pitch_m)


@dataclass(frozen=True)
class Path:
    """One player, or the ball, at the output times."""

    xy: np.ndarray
    velocity: np.ndarray
    error_m: np.ndarray
    sightings: Sightings  # those that the path was drawn through
    z: np.ndarray | float = np.nan  # the ball's height, where it is known


def resample(xy: np.ndarray, from_s: np.ndarray, to_s: np.ndarray) -> np.ndarray:
    """Points joined by straight lines, and held before the first and after the last."""
    return np.stack([np.interp(to_s, from_s, values) for values in xy.T], axis=-1)
