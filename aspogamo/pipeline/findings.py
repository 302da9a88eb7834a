"""What the track pass knows before any correction: cameras, shots, tracks and the ball. Kept in the run's folder."""

import json
import zipfile
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from aspogamo.errors import InputError
from aspogamo.files import whole_file
from aspogamo.identity.linking import Linked, link_tracks
from aspogamo.identity.periods import Period
from aspogamo.review.corrections import Corrections
from aspogamo.run.folder import Folder
from aspogamo.run.run import Facts
from aspogamo.settings import Settings

FILE_NAME, VERSION = "findings.npz", 1
TABLES = ("tracks", "ball", "views")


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
    homographies: np.ndarray
    stretches: np.ndarray  # the number of each frame's unbroken stretch of play; -1 outside them

    jumps: np.ndarray  # frames at which match time jumps
    period_starts: np.ndarray  # frames; empty unless the user said
    tracks: pd.DataFrame
    ball: pd.DataFrame
    views: pd.DataFrame  # frame, x, y, for the analysed frames

    def link(self, corrections: Corrections) -> tuple[Linked, list[str]]:
        """Give the tracks their identities. Also returns a warning for each correction that could not be applied."""
        constraints, warnings = corrections.constraints(self.tracks)
        in_replay = corrections.in_replay(self.tracks["frame"].to_numpy())
        tracks = self.tracks[~in_replay] if in_replay.any() else self.tracks
        period_starts = self.period_starts.tolist() or None
        linked = link_tracks(tracks, self.facts.pitch, constraints, self.jumps.tolist(), period_starts)
        return replace(linked, periods=self._widened(linked.periods)), warnings

    def _widened(self, periods: list[Period]) -> list[Period]:
        """Periods found from the frames with people, each run out to the ends of its stretches of play."""
        widened: list[Period] = []
        next_starts = [period.first_frame for period in periods[1:]] + [len(self.times_s)]
        for period, next_start in zip(periods, next_starts, strict=False):
            spanned = self.stretches[(self.frames >= period.first_frame) & (self.frames <= period.last_frame)]
            frames = self.frames[np.isin(self.stretches, spanned[spanned >= 0]) & (self.frames < next_start)]
            frames = frames[frames > (widened[-1].last_frame if widened else -1)]
            first = period.first_frame if len(self.period_starts) else frames.min(initial=period.first_frame)
            last = frames.max(initial=period.last_frame)
            widened.append(period._replace(first_frame=int(first), last_frame=int(last)))
        return widened

    def save(self, folder: Folder) -> None:
        header = {"version": VERSION, "facts": asdict(self.facts), "settings": self.settings.model_dump()}
        arrays = {field.name: getattr(self, field.name) for field in fields(self) if field.type is np.ndarray}
        arrays |= {f"{name}.{column}": values for name in TABLES for column, values in getattr(self, name).items()}
        with whole_file(folder.private / FILE_NAME) as partial:
            np.savez(partial, allow_pickle=False, header=json.dumps(header), **arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = Folder(folder).private / FILE_NAME
        if not zipfile.is_zipfile(path):
            raise InputError(f"{folder} holds no tracks to correct: run `aspogamo track` on the video")
        with np.load(path) as stored:
            arrays = dict(stored)
        header = json.loads(arrays.pop("header").item())
        if header["version"] != VERSION:
            raise InputError(f"{folder} was written by another version of aspogamo: run `aspogamo track` again")
        for name in TABLES:
            keys = [key for key in arrays if key.startswith(f"{name}.")]
            arrays[name] = pd.DataFrame({key.partition(".")[2]: arrays.pop(key) for key in keys}, copy=False)
        return cls(Facts.from_dict(header["facts"]), Settings(**header["settings"]), **arrays)
