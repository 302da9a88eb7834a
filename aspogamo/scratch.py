"""Arrays and tables that grow with the match. They lie in a temporary file, and are read a part at a time."""

import tempfile
import threading
import weakref
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, Self, overload

import numpy as np
import pandas as pd

from aspogamo.files import file_errors

IN_MEMORY_BYTES = 4_000_000  # a clip needs no file
READ_BYTES = 500_000  # scattered rows are read together with those between them, up to this much at once


class ScratchFile:
    """It has no name, so it goes when its last array does, or the process."""

    def __init__(self, folder: Path | None = None) -> None:
        """It lies in the system's temporary folder, unless it is given another."""
        self._folder, self._turn = folder or Path(tempfile.gettempdir()), threading.Lock()
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(self._folder))  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def append(self, values: np.ndarray) -> int:
        """Returns where they start."""
        with self._turn, file_errors("write a temporary file in", self._folder):
            offset = self._file.seek(0, 2)
            self._file.write(np.ascontiguousarray(values).reshape(-1).view(np.uint8).data)
            self._file.flush()
            return offset

    def read_into(self, values: np.ndarray, offset: int) -> None:
        with self._turn:
            self._file.seek(offset)
            self._file.readinto(values.reshape(-1).view(np.uint8).data)


class ScratchArray:
    """Indexed by a row, a slice, flags or an array of rows, it gives what an array would."""

    def __init__(self, first: np.ndarray, file: ScratchFile | None = None) -> None:
        self._file, self._none = file or ScratchFile(), first[:0].copy()
        self._offsets: list[int] = []
        self._starts = [0]  # the first row of each part that was appended, and lastly the count
        self.append(first)

    @classmethod
    def joined(cls, parts: Iterable[np.ndarray]) -> Self:
        parts = iter(parts)
        whole = cls(next(parts))
        for part in parts:
            whole.append(part)
        return whole

    def append(self, rows: np.ndarray) -> None:
        self._offsets.append(self._file.append(rows.astype(self._none.dtype, copy=False)))
        self._starts.append(len(self) + len(rows))

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, rows: Any) -> np.ndarray:
        if isinstance(rows, slice):
            wanted = range(len(self))[rows]
            return self._between(wanted.start, wanted.start + len(wanted)) if wanted.step == 1 else self[list(wanted)]
        if np.ndim(rows) == 0:
            row = range(len(self))[rows]
            return self._between(row, row + 1)[0]
        rows = np.flatnonzero(rows) if np.asarray(rows).dtype == bool else np.asarray(rows, int)
        if len(rows) and not -len(self) <= rows.min() <= rows.max() < len(self):
            raise IndexError(f"There are only {len(self)} rows")
        rows = np.where(rows < 0, rows + len(self), rows)
        values, order = self._room(len(rows)), np.argsort(rows, kind="stable")
        blocks = rows[order] // max(READ_BYTES // self._room(1).nbytes, 1)
        for first, stop in pairwise(np.flatnonzero(np.diff(blocks, prepend=-1, append=-1))):
            near = rows[order[first:stop]]
            values[order[first:stop]] = self[near[0] : near[-1] + 1][near - near[0]]
        return values

    def _room(self, count: int) -> np.ndarray:
        return np.empty((count, *self._none.shape[1:]), self._none.dtype)

    def _between(self, start: int, stop: int) -> np.ndarray:
        values, row = self._room(stop - start), start
        while row < stop:
            part = bisect_right(self._starts, row) - 1
            end, skipped_bytes = min(self._starts[part + 1], stop), (row - self._starts[part]) * values[:1].nbytes
            self._file.read_into(values[row - start : end - start], self._offsets[part] + skipped_bytes)
            row = end
        return values


class ScratchTable:
    """Indexed as a data frame is: names give columns in memory, while a slice or flags give such a table again."""

    def __init__(self, arrays: dict[str, ScratchArray], rows: range) -> None:
        self._arrays, self._rows = arrays, rows

    @classmethod
    def like(cls, table: pd.DataFrame) -> Self:
        """With its columns and no rows."""
        file = ScratchFile()
        return cls({name: ScratchArray(np.empty(0, dtype), file) for name, dtype in table.dtypes.items()}, range(0))  # type: ignore[misc, arg-type]

    def append(self, table: pd.DataFrame) -> None:
        for name, array in self._arrays.items():
            array.append(table[name].to_numpy())
        self._rows = range(len(self) + len(table))

    @property
    def columns(self) -> list[str]:
        return list(self._arrays)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    @overload
    def __getitem__(self, key: str) -> pd.Series: ...
    @overload
    def __getitem__(self, key: list[str]) -> pd.DataFrame: ...
    @overload
    def __getitem__(self, key: slice | np.ndarray) -> Self: ...
    def __getitem__(self, key: str | list[str] | slice | np.ndarray) -> pd.Series | pd.DataFrame | Self:
        if isinstance(key, str):
            return pd.Series(self._values(key), name=key, copy=False)
        if isinstance(key, list):
            return pd.DataFrame({name: self._values(name) for name in key}, copy=False)
        return type(self)(self._arrays, self._rows[key]) if isinstance(key, slice) else self.take(key)

    def take(self, rows: np.ndarray) -> Self:
        """A copy with these rows, in their order."""
        file = ScratchFile()
        arrays = {name: ScratchArray(self._values(name)[rows], file) for name in self._arrays}
        return type(self)(arrays, range(len(arrays[self.columns[0]])))

    def assign(self, **columns: pd.Series) -> Self:
        """Of a whole table, and not a slice of one."""
        arrays = {name: ScratchArray(column.to_numpy()) for name, column in columns.items()}
        return type(self)(self._arrays | arrays, self._rows)

    def _values(self, name: str) -> np.ndarray:
        return self._arrays[name][self._rows.start : self._rows.start + len(self)]


Table = pd.DataFrame | ScratchTable
Array = np.ndarray | ScratchArray
