"""Following the people and the ball through the shots, a piece of the video at a time.

Short shots go together into one piece. A long one is divided, and each of its pieces is followed with a margin on
either side. A track goes on over the seam in whichever track of the next piece has its last detection.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from aspogamo.ball.path import track_ball
from aspogamo.broadcast.footage import Footage
from aspogamo.camera.follow.path import CameraPath
from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline import in_order
from aspogamo.pipeline.chunk_files import ChunkFiles
from aspogamo.pipeline.in_order import divided, run_in_order, with_margins
from aspogamo.pipeline.workers import Workers
from aspogamo.scratch import ScratchTable
from aspogamo.timing import usual_step_s
from aspogamo.tracking.boxes import BOX_COLUMNS
from aspogamo.tracking.table import first_rows
from aspogamo.tracking.tracks import track_people

MARGIN_S = 5.0  # longer than a person goes unseen within a track and is then decided on, and than a ball flies
BALL_TYPES = {"frame": np.int32} | dict.fromkeys(["x", "y", "z", "sigma_m", *BOX_COLUMNS], np.float32)
DETECTION = ["frame", "detection"]


class Followed(NamedTuple):
    tracks: pd.DataFrame
    lead_in: pd.DataFrame  # frame, detection and track, in the margin before the piece
    ends: pd.DataFrame  # the same, of each track's last detection
    ball: pd.DataFrame
    views: pd.DataFrame


def follow_in_pieces(
    files: ChunkFiles,
    footage: Footage,
    shots: np.ndarray,
    cameras: CameraPath,
    times_s: np.ndarray,
    pitch: Pitch,
    workers: Workers,
    on_share: Callable[[float], None],
) -> tuple[ScratchTable, pd.DataFrame, pd.DataFrame]:
    """The tracks, the ball and the views. `shots` has a row for each analysed frame: -1 where it is of no use."""
    jobs, first_frames = [], np.r_[footage.frames, footage.frames[-1] + 1].tolist()
    for own, rows in _pieces(shots, footage.times_s):
        seen_with = cameras.between(first_frames[rows.start], first_frames[rows.stop - 1])
        frames = range(first_frames[own.start], first_frames[own.stop])
        jobs.append(partial(_follow, files, rows, shots[rows], frames, seen_with, times_s, pitch))
    joiner = _Joiner()
    run_in_order(jobs, workers, joiner.add, on_share)
    return joiner.joined()


def _pieces(shots: np.ndarray, times_s: np.ndarray) -> Iterator[tuple[slice, slice]]:
    """Each one's own rows, and those with its margins."""
    usable = np.flatnonzero(shots >= 0)
    firsts = first_rows(shots[usable])
    groups: list[slice] = []
    for start, stop in zip(usable[firsts].tolist(), (usable[np.roll(firsts, -1) - 1] + 1).tolist(), strict=True):
        if groups and stop - groups[-1].start <= in_order.JOB_FRAMES:
            start = groups.pop().start
        groups.append(slice(start, stop))
    for group in groups:
        for own in divided(group.start, group.stop):
            wide = with_margins(own, times_s, MARGIN_S)
            yield own, slice(max(wide.start, group.start), min(wide.stop, group.stop))


def _follow(
    files: ChunkFiles,
    rows: slice,
    shots: np.ndarray,
    own_frames: range,
    cameras: CameraPath,
    times_s: np.ndarray,
    pitch: Pitch,
) -> Followed:
    analyses = files.read(rows, "people", "balls", "is_glance")
    scans = {
        row: (frame, float(times_s[frame]), shot, camera)
        for row, (frame, shot) in enumerate(zip(analyses.frames.tolist(), shots.tolist(), strict=True))
        if shot >= 0 and (camera := cameras.camera(frame))
    }
    with_people = {row: (*scan, analyses.people(row)) for row, scan in scans.items()}
    is_glance = analyses.columns["is_glance"]
    found = ((*scan[:-1], None if is_glance[row] else scan[-1]) for row, scan in with_people.items())
    tracks = track_people(found, pitch, step_s=usual_step_s(analyses.times_s))
    ball = track_ball(((*scan, analyses.balls(row)) for row, scan in with_people.items()), cameras, times_s, pitch)
    views = _views({frame: camera for frame, _, _, camera in scans.values() if frame in own_frames}, pitch)
    tracks = tracks[tracks["frame"] < own_frames.stop]
    is_detected = (tracks["detection"] >= 0) & tracks["frame"].isin(analyses.frames[~is_glance])
    detected = tracks.loc[is_detected, [*DETECTION, "track"]]
    tracks = tracks[(tracks["frame"] >= own_frames.start) & tracks["track"].isin(detected["track"])]
    lead_in, ends = detected[detected["frame"] < own_frames.start], detected.drop_duplicates("track", keep="last")
    ball = ball[ball["frame"].between(own_frames.start, own_frames.stop - 1)]
    return Followed(tracks, lead_in, ends, ball.astype(BALL_TYPES), views)


def _views(cameras: dict[int, Camera], pitch: Pitch) -> pd.DataFrame:
    polygons = [camera.view_polygon(pitch) for camera in cameras.values()]
    x, y = np.concatenate([np.empty((0, 2)), *polygons], dtype=np.float32).T
    frames = np.repeat(np.array(list(cameras), np.int32), [len(polygon) for polygon in polygons])
    return pd.DataFrame({"frame": frames, "x": x, "y": y})


class _Joiner:
    """Takes the pieces in order, and numbers the tracks on from one to the next."""

    def __init__(self) -> None:
        self._tracks: ScratchTable | None = None
        self._balls: list[pd.DataFrame] = []
        self._views: list[pd.DataFrame] = []
        self._count = 0
        self._ends = pd.DataFrame(columns=[*DETECTION, "track"], dtype=np.int32)  # of the latest piece's tracks

    def add(self, piece: Followed) -> None:
        numbers = self._numbers(piece)
        tracks = piece.tracks.assign(track=numbers[piece.tracks["track"]].to_numpy())
        ends = piece.ends[piece.ends["track"].isin(numbers.index)]
        self._ends = ends.assign(track=numbers[ends["track"]].to_numpy())
        if self._tracks is None:
            self._tracks = ScratchTable.like(tracks)
        self._tracks.append(tracks)
        self._balls.append(piece.ball)
        self._views.append(piece.views)

    def joined(self) -> tuple[ScratchTable, pd.DataFrame, pd.DataFrame]:
        assert self._tracks is not None
        tracks = self._tracks
        if not (owners := tracks["track"]).is_monotonic_increasing:
            tracks = tracks.take(np.argsort(owners.to_numpy(), kind="stable"))
        return tracks, pd.concat(self._balls, ignore_index=True), pd.concat(self._views, ignore_index=True)

    def _numbers(self, piece: Followed) -> pd.Series:
        """In the whole video, of each of the piece's tracks."""
        own = np.unique(piece.tracks["track"])
        shared = piece.lead_in.merge(self._ends, on=DETECTION, suffixes=("", "_before")).sort_values("frame")
        before = shared.drop_duplicates("track", keep="last").set_index("track")["track_before"]
        numbers = before.reindex(own, fill_value=-1).to_numpy(np.int32, copy=True)
        new = np.flatnonzero(numbers < 0)
        numbers[new] = self._count + np.arange(len(new))
        self._count += len(new)
        return pd.Series(numbers, own)
