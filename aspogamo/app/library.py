"""The user's list of matches: a small file each, which points at videos and results that stay where they are."""

import csv
import hashlib
import os
import threading
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from aspogamo.errors import InputError
from aspogamo.files import file_errors, read_document, whole_file, write_document
from aspogamo.football.line_up import Entry

KIND, VERSION = "library entry", 1
KEY_LENGTH = 12


@dataclass(frozen=True)
class Listing:
    folder: str  # of the results
    videos: list[str] = field(default_factory=list)  # empty for results that were made elsewhere
    options: dict[str, Any] = field(default_factory=dict)  # of `track`
    line_up: list[Entry] = field(default_factory=list)
    added_s: float = field(default_factory=time.time)
    is_queued: bool = False  # to be tracked, when the app is open
    failure: str = ""  # why the last tracking ended
    needs_camera: bool = False  # that was for want of a view that could be calibrated
    is_behind: bool = False  # its results lack the last corrections
    answered: list[str] = field(default_factory=list)  # the questions that are asked once
    plain_video: str = ""  # the stamp of the video, if it was found to be the run's and fit for a browser as it is


LISTING = TypeAdapter(Listing)


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder, self._turn = folder, threading.RLock()  # Windows cannot replace a file that is being read
        with file_errors("write to", folder):
            (folder / "matches").mkdir(parents=True, exist_ok=True)

    def __contains__(self, key: str) -> bool:
        return key.isalnum() and self._path(key).exists()

    def __getitem__(self, key: str) -> Listing:
        with self._turn:
            return read_document(self._path(key), KIND, VERSION, LISTING.validate_python)

    def listed(self) -> list[str]:
        return [path.stem for path in (self.folder / "matches").glob("*.json") if path.stem.isalnum()]

    def add(self, listing: Listing) -> str:
        key = key_of(Path(listing.folder))
        self._write(key, listing)
        return key

    def add_results(self, folder: Path) -> str:
        if not (folder / "run.json").is_file():
            raise InputError(f"{folder} holds no finished run")
        return key if (key := key_of(folder)) in self else self.add(Listing(str(folder.resolve())))

    def change(self, key: str, **changes: Any) -> None:
        with self._turn:
            if key in self:
                self._write(key, replace(self[key], **changes))

    def remove(self, key: str) -> None:
        with self._turn:
            self._path(key).unlink()
            self._path(key).with_suffix(".csv").unlink(missing_ok=True)

    def line_up_file(self, key: str) -> str:
        """The line-up as `track` takes it. Empty if it has no shirt numbers, since only those can be read."""
        entries, path = self[key].line_up, self._path(key).with_suffix(".csv")
        if all(entry.number is None for entry in entries):
            return ""
        with self._turn, whole_file(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([Entry._fields, *entries])
        return str(path.absolute())

    def _write(self, key: str, listing: Listing) -> None:
        with self._turn:
            write_document(self._path(key), KIND, VERSION, asdict(listing))

    def _path(self, key: str) -> Path:
        return self.folder / "matches" / f"{key}.json"


def key_of(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:KEY_LENGTH]
