"""The pitch from above, with one frame's players. Seen players are filled dots; estimated ones are rings."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import pandas as pd

from aspogamo.drawing.legend import BLACK, WHITE, Bgr, Legend, against_grass, draw_text, ink_on
from aspogamo.drawing.pitch_lines import SUBPIXEL_BITS
from aspogamo.football.pitch import Pitch

MARGIN_M = 4.0  # room for throw-ins and corners
GOAL_DEPTH_M = 1.5
GRASS_BGR: Bgr = (70, 104, 44)
IN_VIEW_BGR: Bgr = (92, 138, 62)
LINE_BGR: Bgr = (196, 214, 186)
PLAYER_RADIUS_M, SMALLEST_RADIUS_PX = 1.6, 7  # larger than life, so that a number fits
BALL_RADIUS_M = 0.8
KEEPER_BAND = 1.25  # of a dot's radius
ERROR_OPACITY = 0.08  # of one even shade for all the circles, so that they never pile up


@dataclass(frozen=True)
class TopView:
    """A diagram as the main camera sees the pitch: x to the right, the far touchline at the top."""

    pitch: Pitch
    width_px: int = 640

    @property
    def px_per_m(self) -> float:
        return self.width_px / (self.pitch.length_m + 2 * MARGIN_M)

    @property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, round((self.pitch.width_m + 2 * MARGIN_M) * self.px_per_m)

    def to_pixels(self, points_m: np.ndarray) -> np.ndarray:
        return np.asarray(points_m) * (self.px_per_m, -self.px_per_m) + np.array(self.size_px) / 2

    def to_metres(self, pixels: np.ndarray) -> np.ndarray:
        return (np.asarray(pixels) - np.array(self.size_px) / 2) / (self.px_per_m, -self.px_per_m)

    def blank(self, view: np.ndarray | None = None) -> np.ndarray:
        """A new picture of the empty pitch, lighter inside `view`, the polygon of ground that the camera shows."""
        bgr = self._grass.copy()
        if view is not None and len(view):
            cv2.fillPoly(bgr, [self._fixed_point(view)], IN_VIEW_BGR, cv2.LINE_AA, SUBPIXEL_BITS)
        cv2.polylines(bgr, self._markings, False, LINE_BGR, 1, cv2.LINE_AA, SUBPIXEL_BITS)
        return bgr

    def draw(self, tracking: pd.DataFrame, legend: Legend, view: np.ndarray | None = None) -> np.ndarray:
        """A new picture of one frame's rows of `tracking.csv`, each inside its circle of `error_m`."""
        bgr = self.blank(view)
        columns = (tracking[name].tolist() for name in ("team", "role", "player", "visible", "x", "y", "error_m"))
        rows = sorted(zip(*columns, strict=True), key=lambda row: (row[0] == "ball", row[3]))  # the last lies on top
        tinted = bgr.copy()
        for *_, x, y, error_m in rows:
            self._circle(tinted, (x, y), error_m, WHITE, cv2.FILLED)
        cv2.addWeighted(tinted, ERROR_OPACITY, bgr, 1 - ERROR_OPACITY, 0, dst=bgr)
        for team, role, player, visible, x, y, _ in rows:
            if role == "goalkeeper":  # his own colour, in a band of his team's
                self._circle(bgr, (x, y), KEEPER_BAND * self._dot_radius_m, against_grass(legend.colour(team)), 1)
            if team == "ball":
                self._draw_ball(bgr, (x, y), visible)
            else:
                badge = "" if team == "official" else legend.badge(player)
                self._draw_player(bgr, (x, y), visible, legend.colour(team, role), badge)
        return bgr

    def _draw_ball(self, bgr: np.ndarray, place_m: tuple[float, float], visible: bool) -> None:
        if visible:
            self._circle(bgr, place_m, BALL_RADIUS_M, WHITE, cv2.FILLED)
        self._circle(bgr, place_m, BALL_RADIUS_M, BLACK if visible else WHITE, 1)

    def _draw_player(
        self, bgr: np.ndarray, place_m: tuple[float, float], visible: bool, colour: Bgr, badge: str
    ) -> None:
        if visible:
            self._circle(bgr, place_m, self._dot_radius_m, colour, cv2.FILLED)
            self._circle(bgr, place_m, self._dot_radius_m, ink_on(colour), 1)
        else:
            self._circle(bgr, place_m, self._dot_radius_m, GRASS_BGR, cv2.FILLED)
            self._circle(bgr, place_m, self._dot_radius_m, against_grass(colour), 1)
        text_px = round((1.2 if len(badge) < 3 else 0.9) * self._dot_radius_m * self.px_per_m)
        draw_text(bgr, badge, tuple(self.to_pixels(np.array(place_m))), text_px, colour if visible else GRASS_BGR)

    def _circle(
        self, bgr: np.ndarray, centre_m: tuple[float, float], radius_m: float, colour: Bgr, thickness: int
    ) -> None:
        centre = self._fixed_point(np.array(centre_m)).tolist()
        radius = round(radius_m * self.px_per_m * 2**SUBPIXEL_BITS)
        cv2.circle(bgr, centre, radius, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def _fixed_point(self, points_m: np.ndarray) -> np.ndarray:
        return ((self.to_pixels(points_m) - 0.5) * 2**SUBPIXEL_BITS).astype(np.int32)  # OpenCV counts pixel centres

    @property
    def _dot_radius_m(self) -> float:
        return max(PLAYER_RADIUS_M, SMALLEST_RADIUS_PX / self.px_per_m)

    @cached_property
    def _grass(self) -> np.ndarray:
        return np.full((*self.size_px[::-1], 3), GRASS_BGR, np.uint8)

    @cached_property
    def _markings(self) -> list[np.ndarray]:
        return [self._fixed_point(vertices) for vertices in diagram_lines(self.pitch)]


def diagram_lines(pitch: Pitch) -> list[np.ndarray]:
    """The markings, and each goal's net from above, as (n, 2) vertices."""
    nets = [goal[:, :2] + np.sign(goal[:, 2:] * goal[:, :1]) * (GOAL_DEPTH_M, 0) for goal in pitch.goals.values()]
    return [*pitch.markings.values(), *nets]
