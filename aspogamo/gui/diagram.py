"""The small pitch on which the user picks landmarks. It can be turned to match a view from behind a goal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aspogamo.drawing.top_view import TopView
from aspogamo.football.pitch import Pitch
from aspogamo.gui.canvas import SIDE, Point, Rect

LYING, STANDING = SIDE._replace(height=256), SIDE._replace(height=SIDE.height - 24)


@dataclass(frozen=True)
class Diagram:
    pitch: Pitch
    quarter_turns: int = 0  # anticlockwise: 1 puts the left goal at the bottom

    @cached_property
    def rect(self) -> Rect:
        size_px = TopView(self.pitch).size_px
        return STANDING.fitting(size_px[::-1]) if self.quarter_turns else LYING.fitting(size_px)

    @cached_property
    def landmarks(self) -> dict[str, np.ndarray]:
        """Where each lies in the window."""
        centre = complex(self.rect.left + self.rect.width / 2, self.rect.top + self.rect.height / 2)
        turn = self._top_view.px_per_m * 1j**self.quarter_turns
        places = {name: centre + (turn * complex(*place)).conjugate() for name, place in self.pitch.landmarks.items()}
        return {name: np.array([place.real, place.imag]) for name, place in places.items()}

    def landmark_near(self, point: Point) -> str:
        return min(self.landmarks, key=lambda name: np.hypot(*(self.landmarks[name] - point)))

    def picture(self, view: np.ndarray | None) -> np.ndarray:
        """Lighter inside `view`, the ground that the camera shows."""
        return np.rot90(self._top_view.blank(view), self.quarter_turns)

    @property
    def _top_view(self) -> TopView:
        return TopView(self.pitch, self.rect.height if self.quarter_turns else self.rect.width)
