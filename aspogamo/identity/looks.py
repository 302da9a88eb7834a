"""Each player's look, learned on the match itself: one track is one person, and two tracks at once are two.

Linear discriminant analysis of the portraits. The noise is how much a person's mean portrait changes along his own
track; the signal is how much more it differs from those of team-mates who are in view at the same time.
"""

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array

from aspogamo.football.people import AWAY, HOME
from aspogamo.identity.tracklets import track_parts
from aspogamo.scratch import ScratchArray, Table
from aspogamo.timing import usual_step_s
from aspogamo.tracking.table import KIT_COLUMNS, LOOK_COLUMNS, PORTRAIT_COLUMNS, first_rows
from interpolation.parts import WIDE_ROWS, in_parts, sums_by

DIMENSIONS = 12
SPELL_S = 1.0  # tracks are averaged over spells this long
LEAST_SPELL_S = 0.3  # of clear sight
LAG_SPELLS = (3, 5, 9)  # between spells of one track that are compared: time enough to turn round
SHRINKAGE = 0.15  # of the noise's correlations, however much footage there is
SHRINKAGE_SPELLS = 60.0  # with this many, the correlations are believed half
OVERLAPPED_WEIGHT = 0.02
FOLDS = 3
LEAST_NOISE = 0.25  # of what an axis was fitted to have: a feature that never changes is not infinitely telling
LIGHT_S = 60.0  # the standard deviation of the time over which a whole team shows what the light is doing
NOISE_FLOOR = 1.0  # a variance, in the features' own units


def look_vectors(tracks: Table) -> tuple[ScratchArray, np.ndarray]:
    """An (n_rows, d) embedding, the most telling dimension first, and each row's weight: its seconds of clear sight.

    Weighted means over a second of one person scatter with unit variance in each dimension; longer ones a little less.
    """
    names, parts = PORTRAIT_COLUMNS if PORTRAIT_COLUMNS[0] in tracks else LOOK_COLUMNS, track_parts(tracks)
    weights, scatters = _clear_seconds(tracks), _Scatters(len(names), tracks["time_s"].to_numpy().max(initial=0))
    for part in parts:
        features = tracks[part][names].to_numpy()
        weights[part] *= features.any(axis=1)
        scatters.add(_Spells(tracks[part][["time_s", "track", *KIT_COLUMNS]], features, weights[part]))
    if (axes := scatters.axes()) is None:
        return ScratchArray(np.zeros((len(tracks), 1), np.float32)), weights
    vectors = ScratchArray.joined(tracks[part][names].to_numpy() @ axes for part in parts)
    moments, usual = _usual_looks(tracks, parts, vectors, weights)
    return ScratchArray.joined(vectors[part] - usual[moments[part]] for part in parts), weights


def _clear_seconds(tracks: Table) -> np.ndarray:
    is_whole = ~(tracks["overlapped"] | tracks["at_edge"]).to_numpy()
    step_s = usual_step_s(tracks["time_s"].to_numpy())
    return step_s * tracks["score"].to_numpy(np.float32) * np.where(is_whole, 1, np.float32(OVERLAPPED_WEIGHT))


def _usual_looks(
    tracks: Table, parts: list[slice], vectors: ScratchArray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean look of each kit about each second, after each row's place in that: dusk changes everyone alike."""
    moments = tracks["time_s"].to_numpy().astype(np.int32)
    seconds = int(moments.max()) + 1
    for part in parts:
        kits = tracks[part][KIT_COLUMNS].groupby(tracks[part]["track"]).transform("sum").to_numpy().argmax(axis=1)
        moments[part] += seconds * kits
    count = len(KIT_COLUMNS) * seconds
    sums = np.c_[sums_by(moments, count, vectors, weights), np.bincount(moments, weights, count)].astype(np.float32)
    sums = gaussian_filter1d(sums.reshape(len(KIT_COLUMNS), seconds, -1), LIGHT_S, axis=1, mode="constant")
    return moments, (sums[..., :-1] / (sums[..., -1:] + 1e-9)).reshape(count, -1)


class _Spells:
    """The mean portrait of each outfield track in each spell of the clock."""

    def __init__(self, tracks: pd.DataFrame, features: np.ndarray, weights: np.ndarray) -> None:
        ticks = (tracks.time_s.to_numpy() // SPELL_S).astype(np.int64)
        keys = tracks.track.to_numpy().astype(np.int64) << 32 | ticks
        starts = first_rows(keys)
        sums = csr_array((weights, np.arange(len(keys)), np.r_[starts, len(keys)]), shape=(len(starts), len(keys)))
        seconds, kits = sums.sum(axis=1), (sums @ tracks[KIT_COLUMNS].to_numpy()).argmax(axis=1)
        kept = np.flatnonzero((seconds >= LEAST_SPELL_S) & np.isin(kits, (HOME, AWAY)))
        self.means = sums[kept] @ features / seconds[kept, None]
        self._keys, self._kits = keys[starts[kept]], kits[kept]
        self.groups = 2 * ticks[starts[kept]] + (self._kits == AWAY)  # team-mates at one time

    def changes(self) -> tuple[np.ndarray, np.ndarray]:
        """Between spells of one track; and that track."""
        pairs = [np.intersect1d(self._keys + lag, self._keys, return_indices=True)[1:] for lag in LAG_SPELLS]
        earlier, later = np.hstack(pairs)
        is_one_kit = self._kits[earlier] == self._kits[later]
        return (self.means[later] - self.means[earlier])[is_one_kit], self._keys[later][is_one_kit] >> 32


class _Scatters:
    """How portraits differ along tracks, which are dealt into folds, and between team-mates."""

    def __init__(self, size: int, last_s: float) -> None:
        self._changes, self._counts, self._tracks = np.zeros((FOLDS, size, size)), np.zeros(FOLDS), 0
        self._means, self._groups = ScratchArray(np.empty((0, size), np.float32)), list[np.ndarray]()
        self._group_count = 2 * (int(last_s // SPELL_S) + 1)

    def add(self, spells: _Spells) -> None:
        changes, owners = spells.changes()
        tracks, owners = np.unique(owners, return_inverse=True)
        for fold in range(FOLDS):
            own = changes[(self._tracks + owners) % FOLDS == fold].astype(float)
            self._changes[fold] += own.T @ own
            self._counts[fold] += len(own)
        self._tracks += len(tracks)
        self._means.append(spells.means)
        self._groups.append(spells.groups)

    def axes(self) -> np.ndarray | None:
        """Scaled to the true noise along each, which seems otherwise to the tracks that chose the axes."""
        if self._tracks < FOLDS or (signal := self._between_team_mates()) is None:
            return None
        changes, count, squares = self._changes.sum(axis=0), self._counts.sum(), 0
        for own, own_count in zip(self._changes, self._counts, strict=True):
            axes = _discriminants(changes - own, count - own_count, signal)
            squares += (axes * (own @ axes)).sum(axis=0)
        noise = np.sqrt(np.maximum(squares / (2 * count), LEAST_NOISE))
        return (_discriminants(changes, count, signal) / noise).astype(np.float32)

    def _between_team_mates(self) -> np.ndarray | None:
        """The covariance of the spells about the mean of team-mates at the same time."""
        groups = np.concatenate(self._groups)
        sums, sizes, scatter = sums_by(groups, self._group_count, self._means), np.bincount(groups)[groups], 0
        if not (count := (sizes > 1).sum()):
            return None
        for part in in_parts(len(groups), WIDE_ROWS):
            size = sizes[part, None]
            offsets = (self._means[part] - sums[groups[part]] / size) * np.sqrt(size / np.maximum(size - 1, 1))
            scatter += offsets.T @ offsets
        return scatter / count


def _discriminants(changes: np.ndarray, count: float, signal: np.ndarray) -> np.ndarray:
    """The axes along which people differ most for their noise, scaled to unit noise. `changes` is a sum of squares."""
    noise, spells = changes / (2 * count) + NOISE_FLOOR * np.eye(len(changes)), count / len(LAG_SPELLS)
    belief = (1 - SHRINKAGE) * spells / (spells + SHRINKAGE_SPELLS)
    noise = belief * noise + (1 - belief) * np.diag(np.diag(noise))
    return eigh(signal, noise)[1][:, ::-1][:, :DIMENSIONS]
