"""A table too long to hold: its windows wait in a temporary file, and are read back one at a time."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aspogamo.scratch import ScratchFile
from interpolation.windows import joined


class Spool:
    """The windows' arrays are in the file, and the little else of them is in memory."""

    def __init__(self, folder: Path, windows: Iterable[pd.DataFrame] = ()) -> None:
        """It lies on the disk of `folder`, which need not exist yet: the system's temporary folder may be memory."""
        self.folder = next(place for place in (folder, *folder.absolute().parents) if place.is_dir())
        self._file = ScratchFile(self.folder)
        self._windows: list[tuple[bytes, list[tuple[int, int]]]] = []  # with the offset and size of each array
        for window in windows:
            self.append(window)

    def append(self, window: pd.DataFrame) -> None:
        buffers: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(window, protocol=5, buffer_callback=buffers.append)
        arrays = (np.frombuffer(buffer.raw(), np.uint8) for buffer in buffers)
        self._windows.append((outline, [(self._file.append(array), len(array)) for array in arrays]))

    def __len__(self) -> int:
        """The number of windows."""
        return len(self._windows)

    def __getitem__(self, index: int) -> pd.DataFrame:
        outline, places = self._windows[index]
        arrays = [np.empty(size, np.uint8) for _, size in places]
        for array, (offset, _) in zip(arrays, places, strict=True):
            self._file.read_into(array, offset)
        return pickle.loads(outline, buffers=arrays)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return (self[index] for index in range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the table whole."""
        return joined, (list(self),)


Windowed = pd.DataFrame | Spool
Pick = Callable[[pd.DataFrame], pd.DataFrame]


def windows_of(table: Windowed) -> Iterable[pd.DataFrame]:
    return [table] if isinstance(table, pd.DataFrame) else table


def whole(table: Windowed) -> pd.DataFrame:
    return table if isinstance(table, pd.DataFrame) else joined(table)
