"""What a folder's results were made from, so that no other input replaces them."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from aspogamo.errors import InputError
from aspogamo.files import read_document, write_document
from aspogamo.run.folder import Folder, digest
from aspogamo.run.spool import Windowed, whole
from aspogamo.run.tables import read_table, read_windows
from interpolation.windows import joined

FILE_NAME, KIND, VERSION = "inputs.json", "inputs", 1
SAME_REACH = 2.0  # metres or degrees: two runs of one input differ by less


@dataclass(frozen=True)
class InputFile:
    """Known again by its content if it was moved, and by its place if it was edited."""

    path: str
    path_from_results: str
    digest: str

    def is_same(self, other: "InputFile") -> bool:
        return (
            self.path == other.path or self.path_from_results == other.path_from_results or self.digest == other.digest
        )


class Source:
    """The files that a command reads. Making one refuses a folder whose results need a file that is not among them."""

    def __init__(self, folder: Folder, kind: str, paths: Sequence[Path]) -> None:
        folder.check_source(kind)
        self._folder, self._kind, self._record = folder, kind, folder.private / FILE_NAME
        self._paths = paths
        if self._record.exists():
            earlier = read_document(self._record, KIND, VERSION, lambda kept: [InputFile(**f) for f in kept["files"]])
            for file in earlier:
                if not any(map(file.is_same, self._files)):
                    raise InputError(
                        f"{folder.path} holds the results of another input, {file.path}: choose another folder"
                    )

    @cached_property
    def _files(self) -> list[InputFile]:
        return [_input_file(path.resolve(), self._folder.path.resolve()) for path in self._paths]

    def record(self, name: str, table: Windowed) -> None:
        """Take the folder for new results, of which `table` is the `tracking` or the `camera`.

        Version 0.1 kept no record of its input, so there the new results must resemble the old.
        """
        path = self._folder.path / f"{name}.csv"
        if (
            not self._record.exists()
            and path.exists()
            and not _resembles(read_table(path), whole(table), SUMMARIES[name])
        ):
            raise InputError(f"{self._folder.path} holds the results of another input: choose another folder")
        self._folder.record_source(self._kind)
        write_document(self._record, KIND, VERSION, {"files": [asdict(file) for file in self._files]})


def check_covers(folder: Folder, frames: range) -> None:
    """Refuse a part of a video that leaves out frames whose results the folder holds."""
    paths = [path for name in ("camera.csv", "tracking.csv") if (path := folder.path / name).exists()]
    if not paths:
        return
    earlier = joined(rows[["frame", "time_s"]].drop_duplicates() for rows in read_windows(paths[0]))
    if not earlier["frame"].between(frames[0], frames[-1]).all():
        first_s, last_s = earlier["time_s"].agg(["min", "max"])
        raise InputError(
            f"{folder.path} holds the results from {first_s:.1f} s to {last_s:.1f} s of this video: "
            "choose another folder, or a part that covers that one"
        )


def _input_file(path: Path, results: Path) -> InputFile:
    from_results = os.path.relpath(path, results) if path.drive == results.drive else str(path)
    return InputFile(str(path), from_results, digest(path))


def _centres_m(tracking: pd.DataFrame) -> pd.DataFrame:
    """The middle of those in view, each second."""
    seen = tracking[tracking["visible"] == 1]
    return seen.groupby([seen["period"].astype(int), seen["time_s"].astype(int)])[["x", "y"]].mean()


def _aims_deg(camera: pd.DataFrame) -> pd.DataFrame:
    return camera.set_index("frame")[["pan_deg", "tilt_deg"]].dropna()


SUMMARIES = {"tracking": _centres_m, "camera": _aims_deg}


def _resembles(old: pd.DataFrame, new: pd.DataFrame, summarise: Callable[[pd.DataFrame], pd.DataFrame]) -> bool:
    before = summarise(old)
    is_near = ((summarise(new).reindex(before.index) - before).abs() < SAME_REACH).all(axis=1)
    return bool(is_near.sum() >= len(before) / 2)
