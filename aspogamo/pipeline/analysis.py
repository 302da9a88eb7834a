"""What the pixel pass found, frame by frame, and its form in the cache: Parquet, with a row for each frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from aspogamo.ball.candidates import BallCandidates
from aspogamo.broadcast.digits import UNREAD
from aspogamo.files import whole_file
from aspogamo.football.people import People
from aspogamo.pipeline.arrow import structured, to_arrow, to_numpy
from aspogamo.rows import Rows


@dataclass(frozen=True, eq=False)
class Analysis:
    """One analysed frame, in its own pixels.

    A field added here, or to one of its `Rows`, is stored with no more ado. It is a number or an array of one shape;
    what comes in varying numbers, or only in some frames, is `Rows`.
    """

    frame: int
    time_s: float
    signature: np.ndarray
    camera: Any  # one CAMERA_RECORD
    people: People
    balls: BallCandidates
    likeness: float = 1.0  # of the signature to that of the analysed frame before
    clock_s: int = UNREAD  # as the burned-in clock shows it
    is_glance: bool = False  # for the camera and the ball alone: `people` are where the tracker expected them


class Analyses:
    """Many analysed frames as one long array for each field."""

    row_type: ClassVar[type] = Analysis

    def __init__(self, columns: dict[str, np.ndarray], counts: dict[str, np.ndarray]) -> None:
        """`counts` says, for each field of `Rows`, how many of its column's rows belong to each frame."""
        self.columns, self.counts = columns, counts
        self.frames, self.times_s = columns["frame"], columns["time_s"]
        self._starts = {name: np.r_[0, np.cumsum(each)] for name, each in counts.items()}
        self._types: dict[str, Any] = {field.name: field.type for field in fields(self.row_type)}

    @classmethod
    def of(cls, analyses: Sequence[Analysis]) -> Self:
        columns, counts = {}, {}
        for name in (field.name for field in fields(cls.row_type)):
            values = [getattr(analysis, name) for analysis in analyses]
            if isinstance(values[0], Rows):
                rows = values[0].joined(values)
                columns[name] = structured({f.name: _with_floats(getattr(rows, f.name), "f4") for f in fields(rows)})
                counts[name] = np.array([len(value) for value in values])
            else:
                columns[name] = np.stack(values)
        return cls(columns, counts)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """Each column's parts are let go as soon as it is whole, if the caller holds none of them."""
        columns, counts = zip(*((dict(part.columns), dict(part.counts)) for part in parts), strict=True)
        return cls(_concatenated(columns), _concatenated(counts))

    @classmethod
    def load(cls, path: Path, names: Sequence[str] | None = None) -> Self:
        """With every field, or with the frames, their times and the fields named."""
        with path.open("rb") as file:
            wanted = None if names is None else ["frame", "time_s", *names]
            table = pq.ParquetFile(file).read(wanted, use_threads=False)
        columns, counts = {}, {}
        for name in table.column_names:
            column = table[name].combine_chunks()
            if pa.types.is_list(column.type):
                column, counts[name] = column.flatten(), to_numpy(column.value_lengths())
            columns[name] = to_numpy(column)
        return cls(columns, counts)

    def save(self, path: Path) -> None:
        columns = {name: to_arrow(values) for name, values in self.columns.items()}
        columns |= {name: pa.ListArray.from_arrays(starts, columns[name]) for name, starts in self._starts.items()}
        with whole_file(path) as partial, partial.open("wb") as file:
            pq.write_table(pa.table(columns), file, use_dictionary=False, write_statistics=False)

    @property
    def signatures(self) -> np.ndarray:
        return self.columns["signature"]

    @property
    def cameras(self) -> np.ndarray:
        return self.columns["camera"]

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Analysis]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Analysis:
        return self.row_type(**{name: self.field(name, index) for name in self.columns})

    def between(self, start: int, stop: int) -> Self:
        """The analysed frames with these indices, sharing this one's memory."""
        columns = {name: column[self._span(name, start, stop)] for name, column in self.columns.items()}
        return type(self)(columns, {name: counts[start:stop] for name, counts in self.counts.items()})

    def people(self, index: int) -> People:
        return self.field("people", index)

    def balls(self, index: int) -> BallCandidates:
        return self.field("balls", index)

    def field(self, name: str, index: int) -> Any:
        """One field of one frame's `Analysis`."""
        rows, kind = self.columns[name][self._span(name, index, index + 1)], self._types[name]
        if name in self.counts:
            return kind(**{field.name: _with_floats(rows[field.name], "f8") for field in fields(kind)})
        return rows.item() if kind in (int, float, bool) else rows[0]

    def _span(self, name: str, start: int, stop: int) -> slice:
        return slice(*self._starts[name][[start, stop]]) if name in self._starts else slice(start, stop)


def _with_floats(values: np.ndarray, dtype: str) -> np.ndarray:
    return values.astype(dtype if values.dtype.kind == "f" else values.dtype)


def _concatenated(parts: Sequence[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
