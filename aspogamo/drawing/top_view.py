"""The pitch from above, with one frame's players. Seen players are filled dots; estimated ones are rings."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from aspogamo.drawing.frame_rows import Columns
from aspogamo.drawing.legend import BLACK, WHITE, Bgr, Legend, against_grass, draw_text, ink_on
from aspogamo.drawing.pitch_lines import SUBPIXEL_BITS, fixed_point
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

    @cached_property
    def px_per_m(self) -> float:
        return self.width_px / (self.pitch.length_m + 2 * MARGIN_M)

    @cached_property
    def size_px(self) -> tuple[int, int]:
        return self.width_px, round((self.pitch.width_m + 2 * MARGIN_M) * self.px_per_m)

    def to_pixels(self, points_m: np.ndarray) -> np.ndarray:
        return np.asarray(points_m) * (self.px_per_m, -self.px_per_m) + np.array(self.size_px) / 2

    def to_metres(self, pixels: np.ndarray) -> np.ndarray:
        return (np.asarray(pixels) - np.array(self.size_px) / 2) / (self.px_per_m, -self.px_per_m)

    def blank(self, view: np.ndarray | None = None) -> np.ndarray:
        """A new picture of the empty pitch, lighter inside `view`, the polygon of ground that the camera shows."""
        bgr = self._out_of_view.copy()
        if view is not None and len(view):
            is_in_view = np.zeros(bgr.shape[:2], np.uint8)
            cv2.fillConvexPoly(is_in_view, fixed_point(self.to_pixels(view)), (1,), shift=SUBPIXEL_BITS)
            cv2.copyTo(self._in_view, is_in_view, bgr)
        return bgr

    def draw(self, tracking: Columns, legend: Legend, view: np.ndarray | None = None) -> np.ndarray:
        """A new picture of one frame's rows of `tracking.csv`, each inside its circle of `error_m`."""
        bgr = self.blank(view)
        centres = fixed_point(self.to_pixels(np.column_stack([tracking["x"], tracking["y"]]))).tolist()
        columns = (tracking[name].tolist() for name in ("team", "role", "player", "visible", "error_m"))
        rows = sorted(zip(*columns, centres, strict=True), key=lambda row: (row[0] == "ball", row[3]))  # last on top
        tinted = bgr.copy()
        for *_, error_m, centre in rows:  # whole pixels are far quicker, and do not show in so faint a shade
            whole = [each >> SUBPIXEL_BITS for each in centre]
            cv2.circle(tinted, whole, round(error_m * self.px_per_m), WHITE, cv2.FILLED)
        cv2.addWeighted(tinted, ERROR_OPACITY, bgr, 1 - ERROR_OPACITY, 0, dst=bgr)
        for team, role, player, visible, _, centre in rows:
            if role == "goalkeeper":  # his own colour, in a band of his team's
                self._circle(bgr, centre, KEEPER_BAND * self._dot_radius_m, against_grass(legend.colour(team)), 1)
            if team == "ball":
                self._draw_ball(bgr, centre, visible)
            else:
                badge = "" if team == "official" else legend.badge(player)
                self._draw_player(bgr, centre, visible, legend.colour(team, role), badge)
        return bgr

    def _draw_ball(self, bgr: np.ndarray, centre: list[int], visible: bool) -> None:
        if visible:
            self._circle(bgr, centre, BALL_RADIUS_M, WHITE, cv2.FILLED)
        self._circle(bgr, centre, BALL_RADIUS_M, BLACK if visible else WHITE, 1)

    def _draw_player(self, bgr: np.ndarray, centre: list[int], visible: bool, colour: Bgr, badge: str) -> None:
        fill, rim = (colour, ink_on(colour)) if visible else (GRASS_BGR, against_grass(colour))
        self._circle(bgr, centre, self._dot_radius_m, fill, cv2.FILLED)
        self._circle(bgr, centre, self._dot_radius_m, rim, 1)
        text_px = round((1.2 if len(badge) < 3 else 0.9) * self._dot_radius_m * self.px_per_m)
        u, v = (each / 2**SUBPIXEL_BITS + 0.5 for each in centre)
        draw_text(bgr, badge, (u, v), text_px, fill)

    def _circle(self, bgr: np.ndarray, centre: list[int], radius_m: float, colour: Bgr, thickness: int) -> None:
        """`centre` is a `fixed_point`."""
        radius = round(radius_m * self.px_per_m * 2**SUBPIXEL_BITS)
        cv2.circle(bgr, centre, radius, colour, thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    @cached_property
    def _dot_radius_m(self) -> float:
        return max(PLAYER_RADIUS_M, SMALLEST_RADIUS_PX / self.px_per_m)

    @cached_property
    def _out_of_view(self) -> np.ndarray:
        return self._marked(GRASS_BGR)

    @cached_property
    def _in_view(self) -> np.ndarray:
        return self._marked(IN_VIEW_BGR)

    def _marked(self, grass: Bgr) -> np.ndarray:
        bgr = np.full((*self.size_px[::-1], 3), grass, np.uint8)
        lines = [fixed_point(self.to_pixels(vertices)) for vertices in diagram_lines(self.pitch)]
        return cv2.polylines(bgr, lines, False, LINE_BGR, 1, cv2.LINE_AA, SUBPIXEL_BITS)


def diagram_lines(pitch: Pitch) -> list[np.ndarray]:
    """The markings, and each goal's net from above, as (n, 2) vertices."""
    nets = [goal[:, :2] + np.sign(goal[:, 2:] * goal[:, :1]) * (GOAL_DEPTH_M, 0) for goal in pitch.goals.values()]
    return [*pitch.markings.values(), *nets]
