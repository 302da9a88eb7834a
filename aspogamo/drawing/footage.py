"""A run's results drawn over its own video: single frames for the report, and the overlay MP4."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.drawing import panel
from aspogamo.drawing.events import EventMarks
from aspogamo.drawing.frame_rows import by_frame, frame_rows
from aspogamo.drawing.legend import BLACK, Legend
from aspogamo.drawing.overlay import draw_overlay
from aspogamo.run.run import Run
from aspogamo.run.tables import BOX
from aspogamo.threads import one_thread
from aspogamo.video.ahead import read_ahead
from aspogamo.video.picture import Picture
from aspogamo.video.writer import QUICK, write_video

PICTURE_WIDTH_PX = 1280  # with the panel beside it, so that it hides no play, it fills a 1080p screen


def rows_at(table: pd.DataFrame, frame: int) -> pd.DataFrame:
    """One frame's rows of a table that is sorted by frame."""
    frames = table["frame"].to_numpy()
    first, end = frames.searchsorted(np.array([frame, frame + 1], frames.dtype))
    return table.iloc[first:end]


def detections_at(run: Run, frame: int) -> pd.DataFrame:
    """One frame's detections, with their boxes in the pixels of the upright picture."""
    detections = rows_at(run.detections, frame)
    boxes = run.video.from_stored_boxes(detections[BOX].to_numpy(float))
    return detections.assign(**dict(zip(BOX, boxes.T, strict=True)))


def overlay_frame(run: Run, picture: Picture, width_px: int = PICTURE_WIDTH_PX) -> np.ndarray:
    """A new BGR copy of one of `run.video`'s pictures, with that frame's results drawn on it."""
    bgr = picture.bgr(width_px).copy()
    draw_overlay(bgr, picture.size_px, run.pitch, next(frame_rows(run, [picture.frame])), Legend.of(run))
    return bgr


@one_thread()
def write_overlay_video(run: Run, path: Path, on_progress: Callable[[float], None]) -> None:
    write_video(path, _video_frames(run, on_progress), run.frame_rate_hz, QUICK)


def _video_frames(run: Run, on_progress: Callable[[float], None]) -> Iterator[np.ndarray]:
    """One array, drawn over for each frame."""
    legend, frames = Legend.of(run), run.statuses["frame"].tolist()
    side, events = panel.Panel(run, legend), EventMarks(run, legend)
    pictures = read_ahead(run.video, frames, PICTURE_WIDTH_PX)
    screen = None
    for done, ((picture, bgr), rows, play) in enumerate(
        zip(pictures, frame_rows(run, frames), by_frame(run.windows("play"), frames), strict=True), 1
    ):
        draw_overlay(bgr, picture.size_px, run.pitch, rows, legend)
        events.draw(bgr, rows.camera, picture.time_s)
        if screen is None:
            screen = np.full((max(len(bgr), side.height_px), PICTURE_WIDTH_PX + panel.WIDTH_PX, 3), BLACK, np.uint8)
        for part, left_px in ((bgr, 0), (side.draw(picture, rows, play), PICTURE_WIDTH_PX)):
            top_px = (len(screen) - len(part)) // 2
            screen[top_px : top_px + len(part), left_px : left_px + part.shape[1]] = part
        yield screen
        on_progress(done / len(frames))
