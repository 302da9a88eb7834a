"""A run's rows frame by frame, as plain arrays: at a few dozen rows, pandas takes longer than the drawing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aspogamo.camera.model import Camera
from aspogamo.run.camera_table import camera_of_row
from aspogamo.run.run import Run
from aspogamo.run.tables import BOX

Columns = dict[str, np.ndarray]
BATCH_FRAMES = 250  # converted at a time


@dataclass(frozen=True)
class FrameRows:
    status: str
    camera: Camera | None
    boxes: np.ndarray  # of `detections`, in the pixels of the upright picture
    detections: Columns
    tracking: Columns


def frame_rows(run: Run, frames: Sequence[int]) -> Iterator[FrameRows]:
    """For ascending frames of `run.camera`."""
    tables = (by_frame(run.windows(name), frames) for name in ("camera", "detections", "tracking"))
    for cameras, detections, tracking in zip(*tables, strict=True):
        row = {name: column[0] for name, column in cameras.items()}
        camera = camera_of_row(row, run.size_px) if row["status"] == "tracked" else None
        boxes = run.video.from_stored_boxes(np.column_stack([detections[name] for name in BOX]))
        yield FrameRows(row["status"], camera, boxes, detections, tracking)


def by_frame(windows: Iterable[pd.DataFrame], frames: Sequence[int]) -> Iterator[Columns]:
    """The rows of each of the ascending frames, from the windows of a table that is sorted by frame."""
    later = np.array(frames, int)
    for window in windows:
        count = later.searchsorted(window["frame"].iloc[-1], "right") if len(window) else 0
        yield from _in_window(window, later[:count])
        later = later[count:]
    yield from _in_window(window, later)


def _in_window(window: pd.DataFrame, frames: np.ndarray) -> Iterator[Columns]:
    sorted_frames = window["frame"].to_numpy(int)
    for start in range(0, len(frames), BATCH_FRAMES):
        wanted = frames[start : start + BATCH_FRAMES]
        firsts, ends = sorted_frames.searchsorted(wanted), sorted_frames.searchsorted(wanted, "right")
        batch = {str(name): column.to_numpy() for name, column in window.iloc[firsts[0] : ends[-1]].items()}
        for first, end in zip(firsts - firsts[0], ends - firsts[0], strict=True):
            yield {name: column[first:end] for name, column in batch.items()}
