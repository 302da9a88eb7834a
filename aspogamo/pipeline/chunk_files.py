"""A whole video's analysed frames, left in the cache's files. Any process reads the rows and fields that it needs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from aspogamo.pipeline.analysis import Analyses


@dataclass(frozen=True, eq=False)
class ChunkFiles:
    """Rows count on from one file to the next."""

    paths: Sequence[Path]
    own_rows: Sequence[range]  # of each file; its others only warmed the filters up

    def __len__(self) -> int:
        return int(self._starts[-1])

    def each(self, *names: str) -> Iterator[Analyses]:
        return (self._load(number, names) for number in range(len(self.paths)))

    def read(self, rows: slice, *names: str) -> Analyses:
        first, last = self._file_of(rows.start), self._file_of(rows.stop - 1)
        joined = Analyses.joined(self._load(number, names) for number in range(first, last + 1))
        return joined.between(rows.start - self._starts[first], rows.stop - self._starts[first])

    def reader(self, name: str) -> Callable[[int], Any]:
        """A function that gives one field of a row. It is quick for rows in order."""
        load = lru_cache(maxsize=1)(self._load)

        def read(row: int) -> Any:
            number = self._file_of(row)
            return load(number, (name,)).field(name, row - self._starts[number])

        return read

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self.own_rows)])

    def _file_of(self, row: int) -> int:
        return int(np.searchsorted(self._starts, row, "right")) - 1

    def _load(self, number: int, names: Sequence[str]) -> Analyses:
        rows = self.own_rows[number]
        return Analyses.load(self.paths[number], names).between(rows.start, rows.stop)
