"""A long table is worked through a part at a time, so that the working arrays stay small however long the match."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

PART_ROWS = 20_000
WIDE_ROWS = 1_000  # in a part, where a row holds a hundred numbers


class ByRow(Protocol):
    """An array, or something that gives rows of one when they are asked for."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Any, /) -> np.ndarray: ...


class Picked:
    """Some rows of a `ByRow`, not yet read."""

    def __init__(self, source: ByRow, rows: np.ndarray) -> None:
        self._source, self._rows = source, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, rows: Any) -> np.ndarray:
        return self._source[self._rows[rows]]


def in_parts(count: int, size: int | None = None) -> list[slice]:
    """So many rows, a part at a time. There is always one."""
    size = size or PART_ROWS
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def runs_in_parts(starts: np.ndarray, count: int, size: int | None = None) -> list[slice]:
    """The same, without dividing any of the runs of rows that begin at `starts`."""
    cuts = starts[np.unique(starts // (size or PART_ROWS), return_index=True)[1]][1:]
    return [slice(*ends) for ends in pairwise([0, *cuts[cuts < count].tolist(), count])]


def groups_in_parts(labels: np.ndarray) -> Iterator[np.ndarray]:
    """The indices of each part, which has all the rows of some labels. Labels count from 0, and come in order."""
    starts = np.r_[0, np.cumsum(np.bincount(labels))]
    for part in runs_in_parts(starts, len(labels)):
        first, stop = np.searchsorted(starts, [part.start, part.stop]).tolist()
        yield np.flatnonzero((labels >= first) & (labels < stop))


def sums_by(labels: np.ndarray, count: int, values: ByRow, weights: np.ndarray | None = None) -> np.ndarray:
    """(count, any): the sum of the (rows, any) values that have each label."""
    sums = np.zeros((count, values[:0].shape[1]))
    for part in in_parts(len(labels), WIDE_ROWS):
        order = np.argsort(labels[part], kind="stable")
        present, starts = np.unique(labels[part][order], return_index=True)
        own = values[part] if weights is None else values[part] * weights[part, None]
        sums[present] += np.add.reduceat(own[order], starts, dtype=float)
    return sums
