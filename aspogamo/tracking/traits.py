"""What tells team-mates apart: where each piece of track starts and ends, its place in the team, and its look."""

from collections.abc import Sequence

import numpy as np

from aspogamo.tracking.pieces import Pieces
from aspogamo.tracking.slots import PLAY, POSITION, VARIANCE, VELOCITY, Candidates
from aspogamo.tracking.table import LOOK_COLUMNS
from aspogamo.tracking.travel import Travel, play_centres

JUMP_S = 1e4  # added to the clock at a jump in time: longer than any gap over which a position says anything
INDEPENDENT_PLACES = 2.0  # a long piece tells as much of the usual place as this many unrelated moments
PLACE_MEMORY_S = 4.0  # a piece this long tells half as much
LOOK_MEMORY_VIEWS = 8.0  # likewise for the look, in clear views
LOOK_FLOOR = 1.5  # CIELAB units: what changes between two appearances, even if nothing does within one
LEAST_LOOK_VARIANCE = 0.01  # in units of the noise; for a colour that does not tell people apart


class Traits:
    """Measured once for all pieces, in pitch coordinates."""

    def __init__(self, pieces: Pieces, is_outfield: np.ndarray, jumps: Sequence[int], travel: Travel) -> None:
        self._travel, self._durations_s = travel, pieces.durations_s
        ends = np.stack([pieces.first, pieces.last], axis=1)
        clock_s = pieces.column("time_s") + JUMP_S * np.searchsorted(sorted(jumps), pieces.column("frame"), "right")
        points = pieces.column(["x", "y"])
        centres = play_centres(clock_s, np.where(is_outfield[pieces.of_row, None], points, np.nan))
        play = np.where(np.isnan(centres), points, centres) * travel.following.astype(np.float32)
        self.times_s = clock_s[ends]
        self._states = np.empty((len(pieces), 2, 4, 2))
        self._states[:, :, POSITION], self._states[:, :, VELOCITY] = points[ends], pieces.column(["vx", "vy"], ends)
        self._states[:, :, PLAY], self._states[:, :, VARIANCE] = play[ends], pieces.column(["sigma_m"], ends) ** 2
        self._inner_shots = _inner_shots(pieces, ends)
        self._places = pieces.mean(points - play)
        self._views = pieces.sum(pieces.colour_weights)
        self._looks, self._look_drifts = _looks(pieces)
        self._follows_split = pieces.follows_split

    def candidates(self, members: np.ndarray, directions: np.ndarray, priors: np.ndarray) -> Candidates:
        """One squad's pieces, in order of their starts. A direction of -1 turns the pitch round."""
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

        The video teaches both: the noise is how far a look drifts along a piece, and people account for the rest.
        """
        looks, views = self._looks[members], self._views[members]
        noise = np.average(self._look_drifts[members] ** 2, axis=0, weights=views) / 2 + LOOK_FLOOR**2
        looks = (looks - np.average(looks, axis=0, weights=views)) / np.sqrt(noise)
        variances = np.maximum(np.average(looks**2, axis=0, weights=views) - 1, LEAST_LOOK_VARIANCE)
        return looks, np.broadcast_to((views / (views + LOOK_MEMORY_VIEWS))[:, None], looks.shape), variances


def _inner_shots(pieces: Pieces, ends: np.ndarray) -> np.ndarray:
    shots, frames = pieces.column("shot", ends), pieces.column("frame", ends)
    _, numbers = np.unique(shots[:, 0], return_inverse=True)
    opening, closing = np.full(len(pieces), np.inf), np.zeros(len(pieces))
    np.minimum.at(opening, numbers, frames[:, 0])
    np.maximum.at(closing, numbers, frames[:, 1])
    is_inner = ~pieces.column("at_edge", ends) & (frames != np.c_[opening[numbers], closing[numbers]])
    return np.where(is_inner, shots, -1).astype(np.int64)


def _looks(pieces: Pieces) -> tuple[np.ndarray, np.ndarray]:
    """Each piece's mean look, and the difference between those of its halves."""
    looks, weights = pieces.column(LOOK_COLUMNS), pieces.colour_weights
    rows = np.arange(len(weights))
    middles = ((pieces.first + pieces.last) / 2)[pieces.of_row]
    early, late = pieces.mean(looks, weights * (rows <= middles)), pieces.mean(looks, weights * (rows >= middles))
    return pieces.mean(looks, weights), late - early
