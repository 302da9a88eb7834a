"""A finished run, opened from its folder."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import aspogamo
from aspogamo.errors import InputError
from aspogamo.run.facts import FACTS_FILE, Facts
from aspogamo.run.integrity import read_unchanged
from aspogamo.run.names import check_players, read_typed, renamed
from aspogamo.run.spool import Pick, Windowed, whole, windows_of
from aspogamo.run.tables import COLUMNS, GAME_COLUMNS
from interpolation.windows import joined

if TYPE_CHECKING:
    from aspogamo.camera.model import Camera
    from aspogamo.run.motion_model import MotionModels
    from aspogamo.video.reader import Video

MOTION_MODELS_FILE = "motion_models.npz"
LONG_TABLE_BYTES = 10_000_000


class Run:
    """The results in a folder. Each table is read on first use, and has no rows if the run wrote no such file.

    `play`, `events` and `running` follow from the paths, so they are worked out where their files are lacking.
    """

    def __init__(
        self, folder: Path | str, facts: Facts | None = None, tables: Mapping[str, Windowed] | None = None
    ) -> None:
        """Open a folder. A run that has just been computed is given its facts and tables instead."""
        self.folder = Path(folder)
        if facts is None and not (self.folder / FACTS_FILE).is_file():
            raise InputError(f"{self.folder} holds no finished run: give the folder that `aspogamo track` wrote")
        self.facts = facts or Facts.load(self.folder)
        self.match = self.facts.match
        self.name, self.pitch, self.size_px = self.facts.name, self.match.pitch, self.facts.size_px
        self.frame_rate_hz, self.warnings = self.facts.frame_rate_hz, self.facts.warnings
        self.team_names, self.kit_colours = self.match.team_names, self.match.kit_colours
        self.video_path = Path(self.facts.videos[0]) if self.facts.videos else None
        self._tables: dict[str, Windowed] = dict(tables or {})
        self._motion_models: MotionModels | None = None
        self._has_own_paths = "tracking" in self._tables
        self.typed = {} if facts else read_typed(self.folder, self.match)
        if self.typed:
            check_players(self.folder, self.typed, set(self._outline["player"].unique()) - {"ball"})
            self.match = renamed(self.match, self.typed)
            self.facts = replace(self.facts, match=self.match)

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def table(self, name: str) -> pd.DataFrame:
        table = self._tables[name] = whole(self._held(name))
        return table

    def windows(self, name: str) -> Iterable[pd.DataFrame]:
        """A table in parts that each hold whole frames. Of a long one, only the part in hand is in memory."""
        path = self.folder / f"{name}.csv"
        is_filed = name in COLUMNS and name in self.facts.tables and name not in self._tables and path.exists()
        if is_filed and path.stat().st_size > LONG_TABLE_BYTES:
            return read_unchanged(path, self.facts.digests.get(name), in_windows=True)
        return windows_of(self._held(name))

    def pick(self, name: str, pick: Pick) -> pd.DataFrame:
        """What `pick` takes from each of a table's `windows`."""
        return joined(map(pick, self.windows(name)))

    def around(self, times_s: Iterable[float], reach_s: float) -> Iterator[pd.DataFrame]:
        """For each of the times, the rows of `tracking` within reach of it."""
        spans_s = [(time_s - reach_s, time_s + reach_s) for time_s in times_s]
        parts: list[list[pd.DataFrame]] = [[] for _ in spans_s]
        for window in self.windows("tracking") if spans_s else ():
            first_s, last_s = window["time_s"].min(), window["time_s"].max()
            for own, (from_s, to_s) in zip(parts, spans_s, strict=True):
                if not own or (from_s <= last_s and first_s <= to_s):
                    own.append(window[window["time_s"].between(from_s, to_s)])
        return map(joined, parts)

    def _held(self, name: str) -> Windowed:
        if name not in self._tables:
            path = self.folder / f"{name}.csv"
            is_absent = name != "tracking" and not (name in self.facts.tables and path.exists())
            if name in GAME_COLUMNS and (is_absent or self._has_own_paths):
                self._tables = aspogamo.game_tables(self) | self._tables
            elif is_absent:
                self._tables[name] = pd.DataFrame(columns=COLUMNS[name])
            else:
                (self._tables[name],) = read_unchanged(path, self.facts.digests.get(name))
        return self._tables[name]

    @property
    def tracking(self) -> pd.DataFrame:
        return self.table("tracking")

    @property
    def camera(self) -> pd.DataFrame:
        return self.table("camera")

    @property
    def detections(self) -> pd.DataFrame:
        return self.table("detections")

    @property
    def observations(self) -> pd.DataFrame:
        return self.table("observations")

    @property
    def views(self) -> pd.DataFrame:
        return self.table("views")

    @property
    def doubts(self) -> pd.DataFrame:
        """Where each track starts, and the chance that it is not the player that it was linked to."""
        return self.table("doubts")

    @property
    def play(self) -> pd.DataFrame:
        return self.table("play")

    @property
    def events(self) -> pd.DataFrame:
        return self.table("events")

    @property
    def running(self) -> pd.DataFrame:
        return self.table("running")

    @cached_property
    def _outline(self) -> pd.DataFrame:
        return self.pick("tracking", _first_rows)

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each `player` of `tracking`, with the name and shirt number that the user gave, if any."""
        rows = self._outline[["player", "team", "role"]].drop_duplicates(["team", "player"]).astype(str)
        rows = rows[rows["team"] != "ball"].reset_index(drop=True)
        names, numbers = rows["player"].map(self.match.names), rows["player"].map(self.match.numbers)
        return rows.assign(name=names.astype("str").fillna(""), number=numbers.astype("Int64"))

    @cached_property
    def times(self) -> pd.DataFrame:
        """The period, frame and time_s of each time of `tracking`, in order."""
        times = self._outline[["period", "frame", "time_s"]].drop_duplicates(["period", "frame"])
        return times.sort_values(["period", "frame"], ignore_index=True)

    @cached_property
    def statuses(self) -> pd.DataFrame:
        """The frame, time_s and status of each row of `camera`."""
        return self.pick("camera", lambda rows: rows[["frame", "time_s", "status"]].copy())

    @cached_property
    def track_lengths(self) -> pd.DataFrame:
        """For each player and track of `detections`, the number of its `frames`."""
        keys = ["player", "track"]
        counts = self.pick(
            "detections", lambda rows: rows.groupby(keys, observed=True).size().reset_index(name="frames")
        )
        return counts.groupby(keys, observed=True, as_index=False).sum()

    @cached_property
    def video(self) -> "Video":
        """The footage, with frames numbered as in the tables."""
        from aspogamo.run.footage import find_video

        if not self.facts.videos:
            raise InputError(f"{self.folder} was not made from a video")
        return find_video(self.folder, self.facts)

    def camera_at(self, frame: int) -> "Camera | None":
        """The camera of a tracked frame."""
        from aspogamo.run.camera_table import camera_of_row

        index = int(self.camera["frame"].searchsorted(frame))
        if index == len(self.camera):
            return None
        row = self.camera.iloc[index]
        if row["frame"] != frame or row["status"] != "tracked":
            return None
        return camera_of_row(row, self.size_px)

    def motion_models(self) -> "MotionModels":
        """Every path as a compact curve, from which any rate can be sampled."""
        from aspogamo.run.motion_model import MotionModels

        if self._motion_models is None:
            if self._has_own_paths or not (path := self.folder / MOTION_MODELS_FILE).exists():
                self._motion_models = MotionModels.fit(self._held("tracking"), breaks_s=self.match.breaks_s)
            else:
                self._motion_models = MotionModels.load(path)
        return self._motion_models

    def to_kloppy(self, rate_hz: float = np.inf) -> Any:
        """The run as a kloppy `TrackingDataset`, with at most `rate_hz` frames a second."""
        return aspogamo.to_kloppy(self, rate_hz)


def _first_rows(tracking: pd.DataFrame) -> pd.DataFrame:
    """Of each frame and of each player, without their measures."""
    is_new = (np.diff(tracking["frame"], prepend=-np.inf) != 0) | (np.diff(tracking["period"], prepend=-np.inf) != 0)
    is_first = is_new | ~tracking.duplicated(["team", "player"])
    return tracking.loc[is_first, ["period", "frame", "time_s", "team", "player", "role"]]
