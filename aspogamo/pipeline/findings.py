"""What the track pass knows before any correction: cameras, shots, tracks and the ball. Kept in the run's folder."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from aspogamo.broadcast.left_out import CODES, KEPT, codes_of, parts_of
from aspogamo.broadcast.timeline import ends_s, stretches_with, stretches_without
from aspogamo.camera.projection import PARAMETER_COUNT
from aspogamo.errors import InputError
from aspogamo.files import whole_file
from aspogamo.football.match import Match, Reason
from aspogamo.identity.linking import Linked, Unaided
from aspogamo.identity.periods import clock_of_periods, find_periods
from aspogamo.pipeline.telling import named, told, with_stated_ends, with_stated_play
from aspogamo.review.corrections import Corrections
from aspogamo.run.facts import Facts
from aspogamo.run.folder import Folder
from aspogamo.run.migration import nested_match
from aspogamo.scratch import Array, ScratchArray, ScratchTable, Table
from aspogamo.settings import Settings
from interpolation.parts import PART_ROWS, in_parts

FILE_NAME, VERSION = "findings.zip", 2  # a JSON header and Parquet tables, in one file so that they change together
FILE_NAME_1 = "findings.npz"
TABLES = ("tracks", "ball", "views")
ARRAYS = (
    *("times_s", "stored_per_square", "frames", "shots", "status"),
    *("parameters", "homographies", "stretches", "period_starts"),
)


@dataclass(frozen=True, eq=False)
class Findings:
    facts: Facts
    settings: Settings
    times_s: np.ndarray  # of every frame of the video
    stored_per_square: np.ndarray  # scales a box to the video's own pixels

    frames: np.ndarray  # those between the start and the end; the next five have a row for each
    shots: np.ndarray
    status: np.ndarray
    parameters: np.ndarray
    homographies: Array
    stretches: np.ndarray  # the number of each frame's unbroken stretch of play; -1 outside them

    period_starts: np.ndarray  # frames; empty unless the user said
    tracks: Table  # these three also cover the views that are left out, which a correction may bring back
    ball: pd.DataFrame
    views: pd.DataFrame  # frame, x, y, for the analysed frames

    def without_replays(self, corrections: Corrections) -> Self:
        """Live play alone, as if what the user marked as a replay or as live had been found so."""
        match, is_live = self.facts.match, corrections.is_live(self.frames)
        codes = codes_of(match.left_out, self.frames)
        is_restored = is_live & (codes != KEPT) & np.isfinite(self.parameters[:, 0])
        is_replay = corrections.in_replay(self.frames) & (self.status != "other")
        status = np.where(is_replay, "other", np.where(is_restored, "tracked", self.status))
        stretches = stretches_with(is_live, self.stretches, status == "tracked")
        stretches = stretches_without(is_replay, stretches, status == "tracked", self.times_s[self.frames])
        codes[is_replay], codes[is_live & (stretches >= 0)] = CODES[Reason.REPLAY], KEPT
        facts = replace(self.facts, match=replace(match, left_out=parts_of(codes, self.frames, self.times_s)))
        kept = {name: (status == "tracked")[getattr(self, name)["frame"] - self.frames[0]] for name in TABLES}
        tables = {name: getattr(self, name)[rows] for name, rows in kept.items() if not rows.all()}
        return replace(self, facts=facts, status=status, stretches=stretches, **tables)

    def link(self, corrections: Corrections, again: bool = False) -> tuple[Linked, list[str]]:
        """Give the tracks their identities. Also returns a warning for each correction that could not be applied.

        If they will be linked `again`, most of the work is kept in memory for then.
        """
        live = self.without_replays(corrections)
        corrections, constraints, warnings = corrections.applied_to(live.tracks, len(self.times_s))
        is_marked = corrections.is_live(self.frames)
        key = np.c_[live.status == "tracked", is_marked].tobytes(), live.stretches.tobytes()
        if key not in self._unaided:
            match, views = live._match(is_marked), live.views.assign(time_s=self.times_s[live.views["frame"]])
            self._unaided.clear()
            self._unaided[key] = match, Unaided(live.tracks, match, views)
        match, unaided = self._unaided[key] if again else self._unaided.pop(key)
        linked = unaided.corrected(told(match, self.settings, corrections, self.times_s), constraints)
        return replace(linked, match=named(linked, corrections)), warnings

    @cached_property
    def _unaided(self) -> dict[tuple[bytes, bytes], tuple[Match, Unaided]]:
        """The latest, by what was live. Only a correction of that needs it found again."""
        return {}

    def _match(self, is_marked_live: np.ndarray) -> Match:
        """With the periods and the breaks that the video shows, and the clock within those periods."""
        match, frames_s = self.facts.match, self.times_s[self.frames]
        starts_s, stretches_s = self.times_s[self.period_starts].tolist(), ends_s(self.stretches, frames_s)
        kick_offs_s = starts_s if self.settings.kick_offs else []
        files_s = [] if self.settings.kick_offs else starts_s
        periods = find_periods(self.tracks, match.pitch, kick_offs_s, files_s, stretches_s, match.clock)
        periods = with_stated_ends(periods, self.settings)
        periods = with_stated_play(periods, frames_s[is_marked_live & (self.stretches >= 0)])
        starts = self.frames[1:][(np.diff(self.stretches) != 0) & (self.stretches[1:] >= 0)]
        breaks_s = tuple(((self.times_s[starts - 1] + self.times_s[starts]) / 2).tolist())
        match = replace(match, periods=tuple(periods), breaks_s=breaks_s, clock=clock_of_periods(match.clock, periods))
        codes = codes_of(match.left_out, self.frames)
        codes[(codes == KEPT) & (self.stretches >= 0) & (match.period_at(frames_s) == 0)] = CODES[Reason.NO_PERIOD]
        return replace(match, left_out=parts_of(codes, self.frames, self.times_s))

    def save(self, folder: Folder) -> None:
        with findings_draft(folder) as draft:
            self.write(draft)

    def write(self, path: Path) -> None:
        shapes = {name: getattr(self, name)[:].shape for name in ARRAYS}
        header = {"version": VERSION, "facts": asdict(self.facts), "settings": self.settings.model_dump()}
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("header.json", json.dumps(header | {"shapes": shapes}))
            for name in (*TABLES, *ARRAYS):
                held = getattr(self, name)
                with archive.open(f"{name}.parquet", "w", force_zip64=True) as file:
                    _write_table(held if name in TABLES else pd.DataFrame({name: held[:].ravel()}, copy=False), file)

    @classmethod
    def load(cls, folder: Path) -> Self:
        private = Folder(folder).private
        if zipfile.is_zipfile(private / FILE_NAME):
            header, parts = _read(private / FILE_NAME)
        elif zipfile.is_zipfile(private / FILE_NAME_1):
            header, parts = _read_version_1(private / FILE_NAME_1)
        else:
            raise InputError(f"{folder} holds no tracks to correct: run `aspogamo track` on the video")
        if header["version"] > VERSION:
            raise InputError(f"{folder} was written by a later version of aspogamo: upgrade, or track it again")
        lacking = PARAMETER_COUNT - parts["parameters"].shape[1]  # earlier cameras had no fisheye term
        parts["parameters"] = np.pad(parts["parameters"], ((0, 0), (0, lacking)))
        parts["homographies"] = ScratchArray(parts["homographies"])
        return cls(Facts.from_dict(header["facts"]), Settings(**header["settings"]), **parts)


@contextmanager
def findings_draft(folder: Folder) -> Iterator[Path]:
    """What is written there becomes the folder's findings if the block succeeds."""
    with whole_file(folder.private / FILE_NAME) as draft:
        yield draft
    (folder.private / FILE_NAME_1).unlink(missing_ok=True)


def _write_table(table: Table, file: IO[bytes]) -> None:
    write_parquet((table[rows][list(table.columns)] for rows in in_parts(len(table))), file)


def write_parquet(parts: Iterable[pd.DataFrame], file: IO[bytes]) -> None:
    """A row group for each part."""
    groups = (pa.Table.from_pandas(part, preserve_index=False, nthreads=1) for part in parts)
    first = next(groups)
    labels = [column.name for column in first.schema if pa.types.is_dictionary(column.type)]
    with pq.ParquetWriter(file, first.schema, use_dictionary=labels) as writer:
        for group in chain([first], groups):
            writer.write_table(group)


def _read_tracks(file: IO[bytes]) -> ScratchTable:
    stored = pq.ParquetFile(file, pre_buffer=False)
    tracks = ScratchTable.like(stored.schema_arrow.empty_table().to_pandas())
    for group in range(stored.num_row_groups):  # a reader of them all keeps what it has read
        for part in stored.iter_batches(PART_ROWS, [group], use_threads=False):
            tracks.append(part.to_pandas(use_threads=False))
    return tracks


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    def table(name: str) -> pd.DataFrame:
        stored = pq.ParquetFile(archive.open(f"{name}.parquet"), pre_buffer=False)
        return stored.read(use_threads=False).to_pandas(use_threads=False)

    with zipfile.ZipFile(path) as archive:
        header = json.loads(archive.read("header.json"))
        parts: dict[str, Any] = {name: table(name) for name in ("ball", "views")}
        parts["tracks"] = _read_tracks(archive.open("tracks.parquet"))
        for name, shape in header["shapes"].items():
            parts[name] = table(name)[name].to_numpy(copy=True).reshape(shape)
    codes, statuses = pd.factorize(parts["status"])
    parts["status"] = statuses[codes]  # three strings, and not one for each frame
    pa.default_memory_pool().release_unused()
    return header, parts


def _read_version_1(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    with np.load(path) as stored:
        header, parts = json.loads(stored["header"].item()), {name: stored[name] for name in ARRAYS}
        for name in TABLES:
            keys = [key for key in stored if key.startswith(f"{name}.")]
            parts[name] = pd.DataFrame({key.partition(".")[2]: stored[key] for key in keys}, copy=False)
    return header | {"facts": nested_match(header["facts"])}, parts
