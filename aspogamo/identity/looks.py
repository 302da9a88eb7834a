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
from aspogamo.timing import usual_step_s
from aspogamo.tracking.table import KIT_COLUMNS, LOOK_COLUMNS, PORTRAIT_COLUMNS, first_rows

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


def look_vectors(tracks: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """An (n_rows, d) embedding, the most telling dimension first, and each row's weight: its seconds of clear sight.

    Weighted means over a second of one person scatter with unit variance in each dimension; longer ones a little less.
    """
    features = tracks[PORTRAIT_COLUMNS if PORTRAIT_COLUMNS[0] in tracks else LOOK_COLUMNS].to_numpy()
    weights = _clear_seconds(tracks) * features.any(axis=1)
    spells = _Spells(tracks, features, weights)
    (changes, owners), differences = spells.changes(), spells.differences()
    if len(np.unique(owners)) < FOLDS or not len(differences):
        return np.zeros((len(tracks), 1), np.float32), weights
    axes = (_discriminants(changes, differences) / _held_out_noise(changes, owners, differences)).astype(np.float32)
    vectors = np.vstack([part @ axes for part in np.array_split(features, len(features) // 50_000 + 1)])
    return vectors - _usual_looks(tracks, vectors, weights), weights


def _clear_seconds(tracks: pd.DataFrame) -> np.ndarray:
    is_whole = ~(tracks.overlapped | tracks.at_edge).to_numpy()
    step_s = usual_step_s(tracks.time_s.to_numpy())
    return (step_s * tracks.score.to_numpy() * np.where(is_whole, 1, OVERLAPPED_WEIGHT)).astype(np.float32)


def _usual_looks(tracks: pd.DataFrame, vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, the mean look of its track's kit at about that time: dusk changes everyone alike."""
    kits = tracks[KIT_COLUMNS].groupby(tracks.track).transform("sum").to_numpy().argmax(axis=1)
    seconds = tracks.time_s.to_numpy().astype(int)
    sums = np.zeros((len(KIT_COLUMNS), seconds.max() + 1, vectors.shape[1] + 1), np.float32)
    np.add.at(sums, (kits, seconds), np.c_[vectors * weights[:, None], weights])
    sums = gaussian_filter1d(sums, LIGHT_S, axis=1, mode="constant")
    return (sums[..., :-1] / (sums[..., -1:] + 1e-9))[kits, seconds]


class _Spells:
    """The mean portrait of each outfield track in each spell of the clock."""

    def __init__(self, tracks: pd.DataFrame, features: np.ndarray, weights: np.ndarray) -> None:
        ticks = (tracks.time_s.to_numpy() // SPELL_S).astype(np.int64)
        keys = tracks.track.to_numpy().astype(np.int64) << 32 | ticks
        starts = first_rows(keys)
        sums = csr_array((weights, np.arange(len(keys)), np.r_[starts, len(keys)]), shape=(len(starts), len(keys)))
        seconds, kits = sums.sum(axis=1), (sums @ tracks[KIT_COLUMNS].to_numpy()).argmax(axis=1)
        kept = np.flatnonzero((seconds >= LEAST_SPELL_S) & np.isin(kits, (HOME, AWAY)))
        self.means = np.column_stack([sums[kept] @ column for column in features.T]) / seconds[kept, None]
        self._keys, self._ticks, self._kits = keys[starts[kept]], ticks[starts[kept]], kits[kept]

    def changes(self) -> tuple[np.ndarray, np.ndarray]:
        """Between spells of one track; and that track."""
        pairs = [np.intersect1d(self._keys + lag, self._keys, return_indices=True)[1:] for lag in LAG_SPELLS]
        earlier, later = np.hstack(pairs)
        is_one_kit = self._kits[earlier] == self._kits[later]
        return (self.means[later] - self.means[earlier])[is_one_kit], self._keys[later][is_one_kit] >> 32

    def differences(self) -> np.ndarray:
        """Between each spell and those of team-mates at the same time, scaled as the difference of two people."""
        together = pd.DataFrame(self.means).groupby([self._ticks, self._kits])
        counts = together[0].transform("size").to_numpy()
        offsets, counts = (self.means - together.transform("mean").to_numpy())[counts > 1], counts[counts > 1]
        return offsets * np.sqrt(2 * counts / (counts - 1))[:, None]


def _discriminants(changes: np.ndarray, differences: np.ndarray) -> np.ndarray:
    """The axes along which people differ most for their noise, scaled to unit noise."""
    noise = changes.T @ changes / (2 * len(changes)) + NOISE_FLOOR * np.eye(changes.shape[1])
    spells = len(changes) / len(LAG_SPELLS)
    belief = (1 - SHRINKAGE) * spells / (spells + SHRINKAGE_SPELLS)
    noise = belief * noise + (1 - belief) * np.diag(np.diag(noise))
    return eigh(differences.T @ differences / (2 * len(differences)), noise)[1][:, ::-1][:, :DIMENSIONS]


def _held_out_noise(changes: np.ndarray, owners: np.ndarray, differences: np.ndarray) -> np.ndarray:
    """The true noise along each axis: it seems otherwise to the tracks that chose the axes."""
    folds = np.unique(owners, return_inverse=True)[1] % FOLDS
    along = [changes[folds == fold] @ _discriminants(changes[folds != fold], differences) for fold in range(FOLDS)]
    return np.sqrt(np.maximum(np.mean(np.vstack(along) ** 2, axis=0) / 2, LEAST_NOISE))
