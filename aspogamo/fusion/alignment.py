"""How one camera's run lies against another's: its clock, its side of the pitch and its names for the teams.

With random Fourier features f(t) = sum over players of exp(i w . x) (Rahimi and Recht 2007), the product of two
moments' features counts the players who stand in the same places, so one FFT tries every offset. Turning the pitch
round conjugates the features. The best few offsets are then judged, and refined, on the positions themselves.
"""

from dataclasses import dataclass
from functools import partial
from operator import attrgetter

import cv2
import numpy as np
import pandas as pd
from scipy import fft
from scipy.spatial import KDTree

from aspogamo.tracking.boxes import runs

LONGEST_GAP_S = 0.5  # between two rows of a track that are joined by a line
SAME_TIME_S = 0.001  # the files hold milliseconds
SEARCH_STEP_S = 0.4
FEATURE_COUNT = 96
FEATURE_REACH_M = 2.0  # wide enough for the cameras' errors, and for half a search step of running
TRIED_PEAKS = 4  # for each side of the pitch
CHECKED_MOMENTS = 300
REFINING_STEPS_S = (0.1, 0.02)
SAME_PLACE_M, NEIGHBOURHOOD_M = 1.2, 5.0
# Of the players with someone of the other run in their neighbourhood, chance puts a tenth in the same place.
LEAST_AGREEMENT = 0.4
FEWEST_ROWS = 30
VAGUEST_M = 1.2  # a low camera places far players too poorly to tell who is where
LEAST_SHARED_GROUND = 0.1  # of the smaller of two cameras' grounds, for their players to be compared
DOUBTING_NEIGHBOURS = 30  # counted as disagreeing, so that a handful of lucky pairs proves nothing


@dataclass(frozen=True)
class Alignment:
    offset_s: float  # the time on the first run's clock at which this one's reads 0
    is_turned: bool  # its camera stands on the other side
    is_swapped: bool  # its home team is the first run's away team
    agreement: float  # from 0 to 1: how nearly neighbours in the two runs stand in the same place

    @property
    def is_convincing(self) -> bool:
        return self.agreement >= LEAST_AGREEMENT


def align(first: pd.DataFrame, other: pd.DataFrame, offset_s: float | None = None) -> Alignment:
    """The best alignment of two tables of observations; at a given offset, only the side and the teams are sought."""
    first, other = _placed_players(first), _placed_players(other)
    if min(len(first), len(other)) < FEWEST_ROWS:
        return Alignment(0.0, False, False, 0.0)
    compare = partial(_compare, first, other, _ground_of(first))
    guesses = _likely_offsets(first, other) if offset_s is None else [(offset_s, False), (offset_s, True)]
    best = max((compare(*guess) for guess in guesses), key=attrgetter("agreement"))
    for step_s in REFINING_STEPS_S if offset_s is None else ():
        offsets_s = best.offset_s + step_s * np.arange(-4, 5)
        best = max((compare(offset, best.is_turned) for offset in offsets_s), key=attrgetter("agreement"))
    return best


def turn_that_parts(first: pd.DataFrame, other: pd.DataFrame) -> bool | None:
    """Whether the other run must be turned to lie beside the first, as a camera on each half does. None if the turn
    makes no such difference."""
    first, other = (table[table["team"] != "ball"] for table in (first, other))
    if min(len(first), len(other)) < FEWEST_ROWS:
        return None
    ours, theirs = _ground_of(first), _ground_of(other)
    least_m2 = LEAST_SHARED_GROUND * min(cv2.contourArea(ours), cv2.contourArea(theirs))
    shared_m2 = [cv2.intersectConvexConvex(ours, sign * theirs)[0] for sign in (1, -1)]
    return bool(shared_m2[1] < shared_m2[0]) if min(shared_m2) < least_m2 < max(shared_m2) else None


def _placed_players(observations: pd.DataFrame) -> pd.DataFrame:
    players = observations[observations["team"] != "ball"]
    return players[players["sigma_m"] <= max(VAGUEST_M, players["sigma_m"].median())].sort_values(["track", "time_s"])


def _ground_of(players: pd.DataFrame) -> np.ndarray:
    """The corners, anticlockwise, of the ground on which a run saw people."""
    return cv2.convexHull(players[["x", "y"]].to_numpy(np.float32).copy()).reshape(-1, 2)


def _is_inside(points: np.ndarray, corners: np.ndarray) -> np.ndarray:
    sides, offsets = np.roll(corners, -1, axis=0) - corners, points[:, None] - corners
    return (sides[:, 0] * offsets[..., 1] >= sides[:, 1] * offsets[..., 0]).all(axis=1)


def resample(tracks: pd.DataFrame, times_s: np.ndarray) -> pd.DataFrame:
    """Rows, sorted by track and time, moved along their tracks to the given times. `step` says to which."""
    seen_s, points = tracks["time_s"].to_numpy(), tracks[["x", "y"]].to_numpy()
    continues = (np.diff(tracks["track"], append=np.inf) == 0) & (np.diff(seen_s, append=np.inf) <= LONGEST_GAP_S)
    starts = np.searchsorted(times_s, seen_s - SAME_TIME_S)
    stops = np.where(continues, np.roll(starts, -1), np.searchsorted(times_s, seen_s + SAME_TIME_S))
    before, steps = np.repeat(np.arange(len(tracks)), stops - starts), runs(starts, stops - starts)
    after = before + continues[before]
    share = (times_s[steps] - seen_s[before]) / np.maximum(seen_s[after] - seen_s[before], SAME_TIME_S)
    x, y = (points[before] + share[:, None] * (points[after] - points[before])).T
    return tracks.take(before).assign(step=steps, time_s=times_s[steps], x=x, y=y).reset_index(drop=True)


def _likely_offsets(first: pd.DataFrame, other: pd.DataFrame) -> list[tuple[float, bool]]:
    (first_features, first_s), (other_features, other_s) = _features(first), _features(other)
    size = fft.next_fast_len(len(first_features) + len(other_features))
    spectrum, guesses = fft.fft(first_features, size, axis=0), []
    for is_turned in (False, True):
        other_spectrum = fft.fft(other_features.conj() if is_turned else other_features, size, axis=0)
        likeness = fft.ifft((spectrum * other_spectrum.conj()).sum(axis=1)).real
        peaks = np.flatnonzero((likeness >= np.roll(likeness, 1)) & (likeness >= np.roll(likeness, -1)))
        for peak in peaks[np.argsort(-likeness[peaks])[:TRIED_PEAKS]]:
            lag = peak if peak < len(first_features) else peak - size
            guesses.append((first_s - other_s + lag * SEARCH_STEP_S, is_turned))
    return guesses


def _features(players: pd.DataFrame) -> tuple[np.ndarray, float]:
    """A row of features for each search step, less what stays the same all along; and the time of the first."""
    times_s = np.arange(players["time_s"].min(), players["time_s"].max() + SEARCH_STEP_S, SEARCH_STEP_S)
    rows = resample(players[["track", "time_s", "x", "y"]], times_s)
    steps, points = rows["step"].to_numpy(), rows[["x", "y"]].to_numpy(np.float32)
    features = np.empty((len(times_s), FEATURE_COUNT), np.complex64)
    for column, wave in enumerate(np.random.default_rng(0).normal(0, 1 / FEATURE_REACH_M, (FEATURE_COUNT, 2))):
        phases = points @ wave.astype(np.float32)
        cosines, sines = (np.bincount(steps, turn(phases), len(times_s)) for turn in (np.cos, np.sin))
        features[:, column] = cosines + 1j * sines
    return features - features.mean(axis=0), times_s[0]


def _compare(
    first: pd.DataFrame, other: pd.DataFrame, ground_m: np.ndarray, offset_s: float, is_turned: bool
) -> Alignment:
    """Pair each player of the other run on the first's ground with the nearest, at moments of their common time."""
    start_s = max(first["time_s"].min(), other["time_s"].min() + offset_s)
    stop_s = min(first["time_s"].max(), other["time_s"].max() + offset_s)
    spacing_s = max(SEARCH_STEP_S / 2, (stop_s - start_s) // CHECKED_MOMENTS)
    times_s = spacing_s * np.arange(np.ceil(start_s / spacing_s), stop_s / spacing_s)
    ours, theirs = resample(first, times_s), resample(other, times_s - offset_s)
    theirs = theirs[_is_inside(theirs[["x", "y"]].to_numpy() * (-1 if is_turned else 1), ground_m)]
    tree = KDTree(np.c_[ours[["x", "y"]], 2 * NEIGHBOURHOOD_M * ours["step"]])
    places = np.c_[theirs[["x", "y"]] * (-1 if is_turned else 1), 2 * NEIGHBOURHOOD_M * theirs["step"]]
    distances_m, nearest = tree.query(places, distance_upper_bound=NEIGHBOURHOOD_M)
    is_pair, neighbours = distances_m < SAME_PLACE_M, np.isfinite(distances_m).sum()
    differs = ours["team"].to_numpy(str)[nearest[is_pair]] != theirs["team"].to_numpy(str)[is_pair]
    agreement = np.exp(-((distances_m / SAME_PLACE_M) ** 2)).sum() / (neighbours + DOUBTING_NEIGHBOURS)
    return Alignment(float(offset_s), is_turned, bool(2 * differs.sum() > len(differs)), float(agreement))
