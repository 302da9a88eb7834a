"""Events on the picture: an arrow on the grass for each kick, and a caption."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.drawing.legend import BLACK, Bgr, Legend, draw_tag
from aspogamo.drawing.overlay import text_size_px
from aspogamo.game.event import KICKS, LIKELY
from aspogamo.game.wording import event_words, player_words
from aspogamo.run.run import Run

LINGER_S = 1.0
ARROW_POINTS = 24  # the lens bends it, and part of it may lie outside the picture
BARBS_RAD = np.array([-0.5, 0.5])
CAPTION_SCALE = 1.5  # of the labels on the players


def caption_of(run: Run, kind: str, event: Mapping[Any, Any]) -> str:
    """For a row of `run.events`, or a highlight."""
    players = [player_words(run.match, event[name]) for name in ("player", "to_player") if event[name]]
    doubt = "inferred" if event["inferred"] else "unsure" if event["confidence"] < LIKELY else ""
    parts = f"{run.team_names[event['team']]} {event_words(kind)}", " > ".join(players), event_words(event["outcome"])
    return ", ".join(filter(None, [*parts, doubt]))


def draw_caption(bgr: np.ndarray, text: str, colour: Bgr, line: int = 0) -> None:
    """At the foot of the picture; further lines go above it."""
    size_px = round(CAPTION_SCALE * text_size_px(bgr))
    draw_tag(bgr, text, (bgr.shape[1] / 2, bgr.shape[0] - size_px * (1 + 1.5 * line)), size_px, colour)


class EventMarks:
    def __init__(self, run: Run, legend: Legend) -> None:
        events = run.events[run.events["type"].isin([*KICKS, "turnover"])].iloc[::-1]
        self._run, self._legend, self._events = run, legend, events.to_dict("records")
        self._starts_s, self._stops_s = events["time_s"].to_numpy(), events["end_time_s"].to_numpy() + LINGER_S

    def draw(self, bgr: np.ndarray, camera: Camera | None, time_s: float) -> None:
        """The kicks and turnovers that are under way, or have only just ended."""
        for line, index in enumerate(np.flatnonzero((self._starts_s <= time_s) & (time_s <= self._stops_s))):
            event = self._events[index]
            colour = self._legend.colour(event["team"])
            draw_caption(bgr, caption_of(self._run, event["type"], event), colour, line)
            if camera is not None and np.isfinite(event["end_x"]):
                points_m = np.linspace((event["x"], event["y"]), (event["end_x"], event["end_y"]), ARROW_POINTS)
                _draw_arrow(bgr, camera.scaled_to((bgr.shape[1], bgr.shape[0])), points_m, colour)


def _draw_arrow(bgr: np.ndarray, camera: Camera, points_m: np.ndarray, colour: Bgr) -> None:
    is_seen = camera.sees(points_m)
    if is_seen.sum() < 2:
        return
    pixels = camera.project(points_m[is_seen]) @ (1, 1j)
    barbs = pixels[-1] - text_size_px(bgr) * np.exp(1j * (np.angle(pixels[-1] - pixels[-2]) + BARBS_RAD))
    strokes = [pixels, np.insert(barbs, 1, pixels[-1])] if is_seen[-1] else [pixels]
    lines = [np.c_[stroke.real, stroke.imag].round().astype(np.int32) for stroke in strokes]
    for ink, thickness in ((BLACK, 4), (colour, 2)):
        cv2.polylines(bgr, lines, False, ink, thickness, cv2.LINE_AA)
