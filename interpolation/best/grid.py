"""A stretch as the team model meets it: one frame a step."""

import numpy as np

from interpolation.best.motion import STEP_S
from interpolation.best.shape import BallContext
from interpolation.match import NOBODY, Group, Sightings, Stretch
from interpolation.timing import nearest
from interpolation.views import edges_around

USUAL_SIGMA_M = 0.25  # of a sighting that states none
USUAL_SPEED_M_S = 1.5  # along one axis: turns a sighting's distance in time from its step into noise
SAME_VIEW_S = 0.25  # a view this near to a frame is that frame's
MISS = 0.03  # the chance that a player in view goes unseen in one frame


class Grid:
    def __init__(self, stretch: Stretch) -> None:
        self.times_s = stretch.grid_s(STEP_S)
        self.play = BallContext(stretch, self.times_s)
        self.half_pitch_m = stretch.half_pitch_m
        seen = stretch.outfield.sightings
        frames_s = np.unique(seen.time_s)
        frame = nearest_to_steps(frames_s, self.times_s)
        self.frames_s = np.where(frame == NOBODY, self.times_s, np.r_[frames_s, 0][frame])
        if len(stretch.views.time_s):
            self.edges = stretch.views.edges_at(self.frames_s, SAME_VIEW_S)
        else:
            self.edges = edges_around(seen.time_s, seen.xy, self.frames_s, SAME_VIEW_S)

    def rows_of_slots(self, group: Group) -> np.ndarray:
        """(steps, slots): the row of each identified player's sighting nearest to each step, or NOBODY."""
        seen = group.sightings
        own_rows = (np.flatnonzero(seen.slot == slot) for slot in range(len(group.teams)))
        return np.stack([np.r_[own, NOBODY][nearest_to_steps(seen.time_s[own], self.times_s)] for own in own_rows], 1)

    def measurements(self, seen: Sightings, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The position and variance that each of the (steps, any) rows gives for its step; NaN for NOBODY."""
        time_s, sigma_m = (np.r_[values, np.nan][rows] for values in (seen.time_s, seen.sigma_m))
        lag_m = (time_s - self.times_s[:, None]) * USUAL_SPEED_M_S
        return np.r_[seen.xy, [(np.nan, np.nan)]][rows], np.fmax(sigma_m, USUAL_SIGMA_M) ** 2 + lag_m**2


def nearest_to_steps(known_s: np.ndarray, steps_s: np.ndarray) -> np.ndarray:
    """The index of the nearest known time within each step, or NOBODY. A time halfway between two serves one only."""
    return nearest(known_s, steps_s + 1e-6, STEP_S / 2)
