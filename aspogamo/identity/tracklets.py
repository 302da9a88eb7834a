"""Tracks cut into tracklets that each follow one person, and what is known of each tracklet."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d

from aspogamo.football.people import AWAY, HOME
from aspogamo.identity.constraints import Label, TrackAtFrame
from aspogamo.identity.switching import best_states
from aspogamo.timing import steps_in, usual_step_s
from aspogamo.tracking.table import KIT_COLUMNS, first_rows

OVERLAPPED_WEIGHT = 0.15  # colours under another's box decide only for a track that is never seen alone
KIT_FLOOR = 0.05  # no single view rules a kit out
KIT_CHANGE_COST = 7.0  # log ratio: three clear views of another kit, or twice that if the first then returns
CLEAR_KIT_CHANGE_COST = 60.0  # far from any overlap or gap, a change of light is likelier than a change of person
SLIP_S = 1.0  # from an overlap or a gap
VIEW_S = 0.12  # so much sight counts as one view, however many frames were analysed in it


class Tracklets:
    """Tracklets are numbered in the order of the table's rows, and start and end on a detection.

    A track is cut where its kit changes, at the user's `splits`, and before the table's rows `cuts`.
    """

    def __init__(self, tracks: pd.DataFrame, cuts: Sequence[int] = (), splits: Iterable[TrackAtFrame] = ()) -> None:
        self._tracks = tracks
        is_first = np.zeros(len(tracks), bool)
        is_first[first_rows(tracks.track.to_numpy())] = True
        is_first[_kit_changes(tracks, is_first)] = True
        split_rows = [row for split in splits if (row := self._first_row_from(split)) is not None]
        is_first[[*cuts, *split_rows]] = True
        self.rows, self.of_row = _trimmed(np.cumsum(is_first), tracks.detection.to_numpy() >= 0)
        self.first = first_rows(self.of_row)
        self.last = self.first + np.diff(self.first, append=len(self.rows)) - 1
        self.follows_split = np.isin(np.arange(len(self)), np.searchsorted(self.rows[self.first], split_rows))

    def __len__(self) -> int:
        return len(self.first)

    def column(self, name: str | list[str], at: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The table's values for the tracklets' rows, or for those `at` some places such as `first`."""
        return self._tracks[name].to_numpy()[self.rows[at]]

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.first, dtype=float)

    def mean(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """Of (rows, k) values, for each tracklet."""
        weights = (np.ones(len(values), np.float32) if weights is None else weights)[:, None]
        return self.sum(values * weights) / self.sum(weights)

    def spread(self, points: np.ndarray) -> np.ndarray:
        """The root mean square distance of each tracklet's points from their mean."""
        return np.sqrt(self.mean((points - self.mean(points)[self.of_row]) ** 2).sum(axis=1))

    @cached_property
    def colour_weights(self) -> np.ndarray:
        return _colour_weights(self._tracks)[self.rows]

    @cached_property
    def views(self) -> np.ndarray:
        """Of each tracklet, overlapped ones included."""
        return self.sum(_views(self._tracks)[self.rows])

    @cached_property
    def durations_s(self) -> np.ndarray:
        return self.column("time_s", self.last) - self.column("time_s", self.first)

    def find(self, sighting: TrackAtFrame) -> int | None:
        """The tracklet of a track that is nearest a frame; None if there is no such track."""
        candidates = np.flatnonzero(self.column("track", self.first) == sighting.track)
        starts, ends = (self.column("frame", at[candidates]) for at in (self.first, self.last))
        distances = np.maximum(starts - sighting.frame, sighting.frame - ends)
        return int(candidates[distances.argmin()]) if len(candidates) else None

    def labelled(self, labels: Sequence[Label]) -> dict[int, Label]:
        """The latest label of each tracklet that has any, latest first."""
        latest: dict[int, Label] = {}
        for label in reversed(labels):
            if (tracklet := self.find(label.sighting)) is not None:
                latest.setdefault(tracklet, label)
        return latest

    def _first_row_from(self, split: TrackAtFrame) -> int | None:
        rows = np.flatnonzero(self._tracks.track.to_numpy() == split.track)
        index = np.searchsorted(self._tracks.frame.to_numpy()[rows], split.frame)
        return int(rows[index]) if 0 < index < len(rows) else None


def _views(tracks: pd.DataFrame) -> np.ndarray:
    """How many views each row is worth."""
    return tracks.score.to_numpy() * (usual_step_s(tracks.time_s.to_numpy()) / VIEW_S)


def _colour_weights(tracks: pd.DataFrame) -> np.ndarray:
    return _views(tracks) * np.where(tracks.overlapped, np.float32(OVERLAPPED_WEIGHT), np.float32(1))


def _kit_changes(tracks: pd.DataFrame, is_first: np.ndarray) -> np.ndarray:
    """The rows at which a track passes between the home kit, the away kit and any other."""
    teams = tracks[KIT_COLUMNS].to_numpy(float)[:, [HOME, AWAY]]
    chances = np.c_[teams, (1 - teams.sum(axis=1)) / 2]  # so that flat scores favour none
    evidence = np.ascontiguousarray(np.log(KIT_FLOOR + chances) * _colour_weights(tracks)[:, None])
    slip_rows = steps_in(SLIP_S, usual_step_s(tracks.time_s.to_numpy()))
    could_slip = maximum_filter1d(tracks.overlapped | (tracks.detection < 0), 2 * slip_rows + 1)
    costs = np.where(could_slip, KIT_CHANGE_COST, CLEAR_KIT_CHANGE_COST) * ~is_first
    return first_rows(best_states(evidence, costs))


def _trimmed(labels: np.ndarray, is_detected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows from each tracklet's first detection to its last, and their tracklets, numbered from 0."""
    latest = np.maximum.accumulate(np.where(is_detected, labels, 0))
    coming = np.minimum.accumulate(np.where(is_detected, labels, len(labels) + 1)[::-1])[::-1]
    rows = np.flatnonzero((latest == labels) & (coming == labels))
    return rows, np.unique(labels[rows], return_inverse=True)[1]
