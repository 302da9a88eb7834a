"""What the pixel pass found, frame by frame, and its form in the cache."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from aspogamo.ball.candidates import BallCandidates
from aspogamo.files import whole_file
from aspogamo.football.people import People

Found = TypeVar("Found", People, BallCandidates)


@dataclass(frozen=True, eq=False)
class Analysis:
    """One analysed frame, in its own pixels."""

    frame: int
    time_s: float
    signature: np.ndarray
    camera: Any  # one CAMERA_RECORD
    people: People
    balls: BallCandidates


class Analyses:
    """Many analysed frames as a few long arrays, so that a whole match stays small."""

    def __init__(self, columns: dict[str, np.ndarray]) -> None:
        self._columns = columns
        self.frames, self.times_s = columns["frame"], columns["time_s"]
        self.signatures, self.cameras = columns["signature"], columns["camera"]
        self._starts = {name: np.r_[0, np.cumsum(columns[f"{name}.count"])] for name in ("people", "balls")}

    @classmethod
    def of(cls, analyses: Sequence[Analysis]) -> Self:
        names = ("frame", "time_s", "signature", "camera")
        columns = {name: np.stack([getattr(analysis, name) for analysis in analyses]) for name in names}
        columns |= _pack("people", [analysis.people for analysis in analyses])
        columns |= _pack("balls", [analysis.balls for analysis in analyses])
        return cls(columns)

    @classmethod
    def load(cls, *paths: Path) -> Self:
        """The frames of one or more files, in the order given."""
        parts = []
        for path in paths:
            with np.load(path) as stored:
                parts.append(dict(stored))
        return cls({name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])})

    def save(self, path: Path) -> None:
        with whole_file(path) as partial:
            np.savez(partial, allow_pickle=False, **self._columns)

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Analysis]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Analysis:
        return Analysis(
            int(self.frames[index]),
            float(self.times_s[index]),
            self.signatures[index],
            self.cameras[index],
            self.people(index),
            self.balls(index),
        )

    def between(self, start: int, stop: int) -> Self:
        """The analysed frames with these indices, sharing this one's memory."""
        columns = {}
        for name, column in self._columns.items():
            kind, _, part = name.partition(".")
            first, last = self._starts[kind][[start, stop]] if part not in ("", "count") else (start, stop)
            columns[name] = column[first:last]
        return type(self)(columns)

    def people(self, index: int) -> People:
        return self._unpack("people", People, index)

    def balls(self, index: int) -> BallCandidates:
        return self._unpack("balls", BallCandidates, index)

    def _unpack(self, name: str, kind: type[Found], index: int) -> Found:
        start, stop = self._starts[name][index : index + 2]
        return kind(*(self._columns[f"{name}.{field.name}"][start:stop].astype(float) for field in fields(kind)))


def _pack(name: str, found: Sequence[Found]) -> dict[str, np.ndarray]:
    columns = {f"{name}.count": np.array([len(one.scores) for one in found])}
    for field in fields(found[0]):
        columns[f"{name}.{field.name}"] = np.concatenate([getattr(one, field.name) for one in found], dtype=np.float32)
    return columns
