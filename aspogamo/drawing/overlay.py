"""Draw one frame's results over its picture: the lines, the people, their identities and the ball."""

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.drawing.frame_rows import Columns, FrameRows
from aspogamo.drawing.legend import BLACK, WHITE, Bgr, Legend, draw_tag
from aspogamo.drawing.pitch_lines import draw_pitch
from aspogamo.football.pitch import Pitch

TEXT_SHARE_OF_WIDTH = 1 / 96  # 13 px in a picture 1280 wide
SMALLEST_TEXT_PX = 9
RING_RADIUS_M, BALL_RING_RADIUS_M = 0.6, 0.35
RING = np.array([(np.cos(angle), np.sin(angle)) for angle in np.linspace(0, 2 * np.pi, 16, False)])


def draw_overlay(bgr: np.ndarray, size_px: tuple[int, int], pitch: Pitch, rows: FrameRows, legend: Legend) -> None:
    """Draw one frame's rows of `detections.csv` and `tracking.csv` into `bgr`, a copy of the picture at any width.

    Boxes are in pixels of `size_px`. Someone seen gets a box; someone estimated gets a dashed ring on the grass.
    """
    if rows.camera is not None:
        draw_pitch(bgr, rows.camera, pitch)
        _draw_estimates(bgr, rows.camera.scaled_to((bgr.shape[1], bgr.shape[0])), rows.tracking, legend)
    boxes = rows.boxes * np.tile(np.divide(bgr.shape[1::-1], size_px), 2)
    people = (rows.detections[name].tolist() for name in ("team", "role", "player"))
    for box, team, role, player in zip(boxes, *people, strict=True):
        if team == "ball":
            _draw_ball(bgr, box)
        else:
            label = legend.label(player) if team != "official" and isinstance(player, str) else ""
            _draw_person(bgr, box, legend.colour(team, role), label, legend.colour(team))


def text_size_px(bgr: np.ndarray) -> int:
    return max(round(bgr.shape[1] * TEXT_SHARE_OF_WIDTH), SMALLEST_TEXT_PX)


def _draw_person(bgr: np.ndarray, box: np.ndarray, colour: Bgr, label: str, team_colour: Bgr) -> None:
    """A keeper's box has his own colour, and his label his team's."""
    left, top, width, height = box.round().astype(int).tolist()
    for margin in range(2):  # a line of one pixel loses its colour in a video or a JPEG
        outline = left - margin, top - margin, width + 2 * margin, height + 2 * margin
        cv2.rectangle(bgr, outline, colour)
    if label:
        draw_tag(bgr, label, (left + width / 2, top - 1), text_size_px(bgr), team_colour)


def _draw_ball(bgr: np.ndarray, box: np.ndarray) -> None:
    centre = (box[:2] + box[2:] / 2).round().astype(int).tolist()
    radius = round(box[2] / 2 + text_size_px(bgr) / 2)  # clear of the ball, so that it can still be seen
    cv2.circle(bgr, centre, radius + 1, BLACK, 2, cv2.LINE_AA)
    cv2.circle(bgr, centre, radius, WHITE, 2, cv2.LINE_AA)


def _draw_estimates(bgr: np.ndarray, camera: Camera, tracking: Columns, legend: Legend) -> None:
    places = np.c_[tracking["x"], tracking["y"]].astype(float)
    teams, roles = tracking["team"].tolist(), tracking["role"].tolist()
    for row in np.flatnonzero((tracking["visible"] == 0) & camera.sees(places)):
        ring = RING * (BALL_RING_RADIUS_M if teams[row] == "ball" else RING_RADIUS_M)
        dashes = camera.project(places[row] + ring).reshape(-1, 2, 2).round().astype(np.int32)
        cv2.polylines(bgr, list(dashes), False, legend.colour(teams[row], roles[row]), 2, cv2.LINE_AA)
