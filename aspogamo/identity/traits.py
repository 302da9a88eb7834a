"""What tells team-mates apart: where each tracklet starts and ends, its place in the team, and its look."""

from collections.abc import Sequence

import numpy as np

from aspogamo.identity.beam_search import PLAY, POSITION, VARIANCE, VELOCITY, Candidates
from aspogamo.identity.tracklets import Tracklets
from aspogamo.identity.travel import Travel, play_centres
from aspogamo.tracking.table import LOOK_COLUMNS

JUMP_S = 1e4  # added to the clock at a jump in time: longer than any gap over which a position says anything
INDEPENDENT_PLACES = 2.0  # a long tracklet tells as much of the usual place as this many unrelated moments
PLACE_MEMORY_S = 4.0  # a tracklet this long tells half as much
LOOK_MEMORY_VIEWS = 8.0  # likewise for the look, in clear views
LOOK_FLOOR = 1.5  # CIELAB units: what changes between two appearances, even if nothing does within one
LEAST_LOOK_VARIANCE = 0.01  # in units of the noise; for a colour that does not tell people apart


class Traits:
    """Measured once for all tracklets, in pitch coordinates."""

    def __init__(self, tracklets: Tracklets, is_outfield: np.ndarray, jumps_s: Sequence[float], travel: Travel) -> None:
        self._travel, self._durations_s = travel, tracklets.durations_s
        ends = np.stack([tracklets.first, tracklets.last], axis=1)
        clock_s = tracklets.column("time_s") + JUMP_S * np.searchsorted(
            sorted(jumps_s), tracklets.column("time_s"), "right"
        )
        points = tracklets.column(["x", "y"])
        centres = play_centres(clock_s, np.where(is_outfield[tracklets.of_row, None], points, np.nan))
        play = np.where(np.isnan(centres), points, centres) * travel.following.astype(np.float32)
        self.times_s = clock_s[ends]
        self._states = np.empty((len(tracklets), 2, 4, 2))
        self._states[:, :, POSITION], self._states[:, :, VELOCITY] = points[ends], tracklets.column(["vx", "vy"], ends)
        self._states[:, :, PLAY], self._states[:, :, VARIANCE] = play[ends], tracklets.column(["sigma_m"], ends) ** 2
        self._inner_shots = _inner_shots(tracklets, ends)
        self._places = tracklets.mean(points - play)
        self._views = tracklets.sum(tracklets.colour_weights)
        self._looks, self._look_drifts = _looks(tracklets)
        self._follows_split = tracklets.follows_split

    def candidates(self, members: np.ndarray, directions: np.ndarray, priors: np.ndarray) -> Candidates:
        """One squad's tracklets, in order of their starts. A direction of -1 turns the pitch round."""
        states = self._states[members]
        states[:, :, :VARIANCE] *= directions[:, None, None, None]
        durations_s = self._durations_s[members, None] + 1
        place_weights = INDEPENDENT_PLACES * durations_s / (durations_s + PLACE_MEMORY_S)
        places = self._places[members] * directions[:, None]
        team_place = np.average(places, axis=0, weights=durations_s[:, 0])
        states[:, :, PLAY] += team_place
        looks, look_precisions, look_variances = self._standard_looks(members)
        precisions = np.hstack([place_weights / self._travel.roaming_sigma_m**2, look_precisions])
        evidence = np.stack([precisions, precisions * np.hstack([places - team_place, looks])], axis=1)
        variances = np.concatenate([self._travel.usual_sigma_m**2, look_variances])
        ranks = np.full(len(self.times_s), -1)
        ranks[members] = np.arange(len(members))
        not_after = np.where(self._follows_split[members], ranks[members - 1], -1)
        return Candidates(
            self.times_s[members], states, self._inner_shots[members], evidence, variances, not_after, priors
        )

    def _standard_looks(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Looks in units of their noise, their precisions, and their variances between people.

        The video teaches both: the noise is how far a look drifts along a tracklet, and people account for the rest.
        """
        looks, views = self._looks[members], self._views[members]
        noise = np.average(self._look_drifts[members] ** 2, axis=0, weights=views) / 2 + LOOK_FLOOR**2
        looks = (looks - np.average(looks, axis=0, weights=views)) / np.sqrt(noise)
        variances = np.maximum(np.average(looks**2, axis=0, weights=views) - 1, LEAST_LOOK_VARIANCE)
        return looks, np.broadcast_to((views / (views + LOOK_MEMORY_VIEWS))[:, None], looks.shape), variances


def _inner_shots(tracklets: Tracklets, ends: np.ndarray) -> np.ndarray:
    shots, frames = tracklets.column("shot", ends), tracklets.column("frame", ends)
    _, numbers = np.unique(shots[:, 0], return_inverse=True)
    opening, closing = np.full(len(tracklets), np.inf), np.zeros(len(tracklets))
    np.minimum.at(opening, numbers, frames[:, 0])
    np.maximum.at(closing, numbers, frames[:, 1])
    is_inner = ~tracklets.column("at_edge", ends) & (frames != np.c_[opening[numbers], closing[numbers]])
    return np.where(is_inner, shots, -1).astype(np.int64)


def _looks(tracklets: Tracklets) -> tuple[np.ndarray, np.ndarray]:
    """Each tracklet's mean look, and the difference between those of its halves."""
    looks, weights = tracklets.column(LOOK_COLUMNS), tracklets.colour_weights
    rows = np.arange(len(weights))
    middles = ((tracklets.first + tracklets.last) / 2)[tracklets.of_row]
    early, late = tracklets.mean(looks, weights * (rows <= middles)), tracklets.mean(looks, weights * (rows >= middles))
    return tracklets.mean(looks, weights), late - early
