"""Tracks cut into tracklets that each follow one person, and what is known of each tracklet."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d

from aspogamo.football.people import AWAY, HOME
from aspogamo.identity.constraints import Label, TrackAtFrame
from aspogamo.identity.switching import best_states
from aspogamo.scratch import Table
from aspogamo.timing import steps_in, usual_step_s
from aspogamo.tracking.table import KIT_COLUMNS, first_rows
from interpolation.parts import runs_in_parts

OVERLAPPED_WEIGHT = 0.15  # colours under another's box decide only for a track that is never seen alone
KIT_FLOOR = 0.05  # no single view rules a kit out
KIT_CHANGE_COST = 7.0  # log ratio: three clear views of another kit, or twice that if the first then returns
CLEAR_KIT_CHANGE_COST = 60.0  # far from any overlap or gap, a change of light is likelier than a change of person
SLIP_S = 1.0  # from an overlap or a gap
VIEW_S = 0.12  # so much sight counts as one view, however many frames were analysed in it

Values = list[str] | Callable[[slice], np.ndarray]  # columns, or the (rows, k) values at some places


class Tracklets:
    """Tracklets are numbered in the order of the table's rows, and start and end on a detection.

    A track is cut where its kit changes, at the user's `splits`, and before the table's rows `cuts`.
    """

    def __init__(self, tracks: Table, cuts: Sequence[int] = (), splits: Iterable[TrackAtFrame] = ()) -> None:
        self._tracks, self._step_s = tracks, usual_step_s(tracks["time_s"].to_numpy())
        is_first = np.zeros(len(tracks), bool)
        is_first[first_rows(tracks["track"].to_numpy())] = True
        is_first[self._kit_changes(is_first)] = True
        split_rows = [row for split in splits if (row := self._first_row_from(split)) is not None]
        is_first[[*cuts, *split_rows]] = True
        self.rows, self.of_row = _trimmed(is_first, tracks["detection"].to_numpy() >= 0)
        self.first = first_rows(self.of_row)
        self.last = self.first + np.diff(self.first, append=len(self.rows)) - 1
        self.follows_split = np.isin(np.arange(len(self)), np.searchsorted(self.rows[self.first], split_rows))

    def __len__(self) -> int:
        return len(self.first)

    def column(self, name: str | list[str], at: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The table's values for the tracklets' rows, or for those `at` some places such as `first`."""
        rows = self.rows[at]
        first, stop = (int(rows.min()), int(rows.max()) + 1) if rows.size else (0, 0)
        return self._tracks[first:stop][name].to_numpy()[rows - first]

    @cached_property
    def parts(self) -> list[slice]:
        """Of the places, each with whole tracklets."""
        return runs_in_parts(self.first, len(self.rows))

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.first, dtype=float)

    def mean(self, values: Values, weights: np.ndarray | None = None) -> np.ndarray:
        """(tracklets, k)"""
        means = []
        for at in self.parts:
            own = self.column(values, at) if isinstance(values, list) else values(at)
            shares = np.ones((len(own), 1), np.float32) if weights is None else weights[at, None]
            starts = first_rows(self.of_row[at])
            means.append(np.divide(*(np.add.reduceat(each, starts, dtype=float) for each in (own * shares, shares))))
        return np.concatenate(means)

    def spread(self, points: Callable[[slice], np.ndarray]) -> np.ndarray:
        """The root mean square distance of each tracklet's points from their mean."""
        middles = self.mean(points)
        return np.sqrt(self.mean(lambda at: (points(at) - middles[self.of_row[at]]) ** 2).sum(axis=1))

    def colour_weights(self) -> np.ndarray:
        return self._colour_weights(self._tracks)[self.rows]

    @cached_property
    def views(self) -> np.ndarray:
        """Of each tracklet, overlapped ones included."""
        return self.sum(self._views(self._tracks)[self.rows])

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
        rows = np.flatnonzero(self._tracks["track"].to_numpy() == split.track)
        index = np.searchsorted(self._tracks["frame"].to_numpy()[rows], split.frame)
        return int(rows[index]) if 0 < index < len(rows) else None

    def _views(self, tracks: Table) -> np.ndarray:
        """How many views each row is worth."""
        return tracks["score"].to_numpy() * (self._step_s / VIEW_S)

    def _colour_weights(self, tracks: Table) -> np.ndarray:
        return self._views(tracks) * np.where(tracks["overlapped"], np.float32(OVERLAPPED_WEIGHT), np.float32(1))

    def _kit_changes(self, is_first: np.ndarray) -> np.ndarray:
        """The rows at which a track passes between the home kit, the away kit and any other."""
        tracks, changes = self._tracks, []
        is_hidden = tracks["overlapped"].to_numpy() | (tracks["detection"].to_numpy() < 0)
        could_slip = maximum_filter1d(is_hidden, 2 * steps_in(SLIP_S, self._step_s) + 1)
        for part in track_parts(tracks):
            teams = tracks[part][KIT_COLUMNS].to_numpy(float)[:, [HOME, AWAY]]
            chances = np.c_[teams, (1 - teams.sum(axis=1)) / 2]  # so that flat scores favour none
            evidence = np.ascontiguousarray(np.log(KIT_FLOOR + chances) * self._colour_weights(tracks[part])[:, None])
            costs = np.where(could_slip[part], KIT_CHANGE_COST, CLEAR_KIT_CHANGE_COST) * ~is_first[part]
            changes.append(part.start + first_rows(best_states(evidence, costs)))
        return np.concatenate(changes)


def track_parts(tracks: Table) -> list[slice]:
    """The table's rows, some whole tracks at a time."""
    return runs_in_parts(first_rows(tracks["track"].to_numpy()), len(tracks))


def _trimmed(is_first: np.ndarray, is_detected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows from each tracklet's first detection to its last, and their tracklets, numbered from 0."""
    labels = np.cumsum(is_first, dtype=np.int32)
    is_kept = np.maximum.accumulate(np.where(is_detected, labels, 0)) == labels
    is_kept &= np.minimum.accumulate(np.where(is_detected, labels, len(labels) + 1)[::-1])[::-1] == labels
    is_new = np.diff(labels[is_kept], prepend=np.int32(0)) > 0
    return np.flatnonzero(is_kept).astype(np.int32), np.cumsum(is_new, dtype=np.int32) - 1
