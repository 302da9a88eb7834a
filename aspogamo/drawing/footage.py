"""A run's results drawn over its own video: single frames for the report, and the overlay MP4."""

from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from aspogamo.drawing.events import draw_events
from aspogamo.drawing.legend import BLACK, Legend, clock_text, draw_tag, draw_text
from aspogamo.drawing.overlay import draw_overlay
from aspogamo.drawing.top_view import TopView
from aspogamo.run.run import Run
from aspogamo.run.tables import BOX
from aspogamo.video.picture import Picture
from aspogamo.video.writer import write_video
from interpolation.course import TEAMS

PICTURE_WIDTH_PX = 1280
PANEL_WIDTH_PX = 640  # beside the picture, so that it hides no play; together they fill a 1080p screen
LINE_HEIGHT_PX = 36
TEXT_PX = 18
STATUS_TEXT = {"tracked": "Tracked", "other": "Not the live main camera", "lost": "Camera lost"}
KEY_TEXT = "Dot: seen.  Ring: estimated.  Shade: the truth, nine times in ten."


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
    bgr, frame = picture.bgr(width_px).copy(), picture.frame
    detections, tracking = detections_at(run, frame), rows_at(run.tracking, frame)
    draw_overlay(bgr, picture.size_px, run.camera_at(frame), run.pitch, detections, tracking, Legend.of(run))
    return bgr


def write_overlay_video(run: Run, path: Path, on_progress: Callable[[float], None]) -> None:
    write_video(path, _video_frames(run, on_progress), run.frame_rate_hz)


def _video_frames(run: Run, on_progress: Callable[[float], None]) -> Iterator[np.ndarray]:
    top_view = TopView(run.pitch, PANEL_WIDTH_PX)
    pictures = run.video.pictures(run.camera["frame"].tolist())
    for done, (picture, status) in enumerate(zip(pictures, run.camera["status"], strict=True), 1):
        parts = overlay_frame(run, picture), _panel(run, picture, status, top_view)
        draw_events(parts[0], run, run.camera_at(picture.frame), picture.time_s, Legend.of(run))
        height_px = max(len(part) for part in parts)
        yield np.hstack([_padded(part, height_px) for part in parts])
        on_progress(done / len(run.camera))


def _panel(run: Run, picture: Picture, status: str, top_view: TopView) -> np.ndarray:
    """The top view, under the teams' names and the time, and over a key."""
    legend, camera, margin_px = Legend.of(run), run.camera_at(picture.frame), 2 * LINE_HEIGHT_PX
    view = camera.view_polygon(run.pitch) if camera else None
    panel = _padded(
        top_view.draw(rows_at(run.tracking, picture.frame), legend, view), top_view.size_px[1] + 2 * margin_px
    )
    middle_px = PANEL_WIDTH_PX / 2
    caption = f"{clock_text(picture.time_s)}    frame {picture.frame}    {STATUS_TEXT[status]}"
    draw_text(panel, caption, (middle_px, LINE_HEIGHT_PX / 2), TEXT_PX, BLACK)
    for team, centre_px in zip(TEAMS, (middle_px / 2, 3 * middle_px / 2), strict=True):
        draw_tag(panel, run.team_names[team], (centre_px, margin_px - TEXT_PX / 2), TEXT_PX, legend.colour(team))
    for play in rows_at(run.play, picture.frame).to_dict("records"):
        owner = f"{run.team_names[play['possession']]} in possession" if play["possession"] else "Possession unknown"
        draw_text(panel, owner if play["in_play"] else "Dead ball", (middle_px, len(panel) - TEXT_PX), TEXT_PX, BLACK)
    draw_text(panel, KEY_TEXT, (middle_px, len(panel) - 1.5 * LINE_HEIGHT_PX), TEXT_PX - 3, BLACK)
    return panel


def _padded(bgr: np.ndarray, height_px: int) -> np.ndarray:
    above = (height_px - len(bgr)) // 2
    return cv2.copyMakeBorder(bgr, above, height_px - len(bgr) - above, 0, 0, cv2.BORDER_CONSTANT, value=BLACK)
