"""The look that both windows share: one fixed layout, and a canvas that remembers what can be clicked."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from aspogamo.drawing.glyphs import drawable
from aspogamo.drawing.legend import FONT, Bgr
from aspogamo.gui.session import Action

Point = tuple[float, float]
PointAction = Callable[[Point], object]

BACKGROUND: Bgr = (36, 31, 28)
PANEL: Bgr = (56, 50, 45)
RAISED: Bgr = (88, 79, 72)
INK: Bgr = (240, 238, 236)
FAINT_INK: Bgr = (176, 168, 160)
ACCENT: Bgr = (255, 190, 90)
GOOD: Bgr = (120, 205, 110)
WARNING: Bgr = (70, 175, 255)
TEXT_PX = 13
REGULAR, BOLD = 400, 600


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def inside(self, point: Point) -> np.ndarray:
        """The middle of a pixel of the window, counted from this rectangle's corner."""
        return np.array(point) - (self.left, self.top) + 0.5

    def fitting(self, size_px: tuple[int, int]) -> "Rect":
        """The largest rectangle of that shape, centred in this one."""
        scale = min(self.width / size_px[0], self.height / size_px[1])
        width, height = max(round(size_px[0] * scale), 1), max(round(size_px[1] * scale), 1)
        return Rect(self.left + (self.width - width) // 2, self.top + (self.height - height) // 2, width, height)

    def cell(self, index: int, columns: int, rows: int, gap_px: int = 0) -> "Rect":
        """One cell of a grid that fills column by column."""
        column, row = divmod(index, rows)
        across, down = (self.width + gap_px) // columns, (self.height + gap_px) // rows
        return Rect(self.left + column * across, self.top + row * down, across - gap_px, down - gap_px)


SIZE_PX = (1280, 680)  # with a title bar and a task bar, it fits a screen of 1366 x 768
HEADER = Rect(12, 4, 1256, 28)
STAGE = Rect(12, 34, 864, 486)
SIDE = Rect(888, 34, 380, 486)
TIMELINE = Rect(12, 528, 1256, 16)
MESSAGE = Rect(12, 550, 1256, 26)
KEYS = Rect(12, 580, 1256, 94)


class Target(NamedTuple):
    rect: Rect
    click: PointAction
    drag: PointAction | None  # told of each move after the click, while the button is held
    release: Action | None


class Canvas:
    """One drawing of a window. Whatever is drawn as clickable is so until the next drawing."""

    def __init__(self, cursor: Point) -> None:
        self.cursor = cursor
        self.bgr = np.empty((*SIZE_PX[::-1], 3), np.uint8)
        self.fill(Rect(0, 0, *SIZE_PX), BACKGROUND)
        self._targets: list[Target] = []

    def on_click(
        self, rect: Rect, click: PointAction, drag: PointAction | None = None, release: Action | None = None
    ) -> None:
        """Later targets lie on top."""
        self._targets.append(Target(rect, click, drag, release))

    def target_at(self, point: Point) -> Target | None:
        return next((target for target in reversed(self._targets) if target.rect.holds(point)), None)

    def region(self, rect: Rect) -> np.ndarray:
        return self.bgr[rect.top : rect.bottom, rect.left : rect.right]

    def fill(self, rect: Rect, colour: Bgr) -> None:
        cv2.rectangle(self.bgr, rect, colour, cv2.FILLED)

    def outline(self, rect: Rect, colour: Bgr) -> None:
        cv2.rectangle(self.bgr, rect, colour, 1)

    def paste(self, rect: Rect, bgr: np.ndarray) -> None:
        self.region(rect)[:] = cv2.resize(bgr, (rect.width, rect.height), interpolation=cv2.INTER_LINEAR)

    def text(self, rect: Rect, text: str, colour: Bgr = INK, weight: int = REGULAR, align: float = 0.0) -> None:
        """One line, cut to fit. `align` runs from 0, at the left, to 1, at the right."""
        text = drawable(text)
        while len(text) > 1 and text_width_px(text, weight) > rect.width:
            text = text[:-2] + "…"
        left = rect.left + round(align * (rect.width - text_width_px(text, weight)))
        baseline = rect.top + round(rect.height / 2 + 0.38 * TEXT_PX)
        cv2.putText(self.bgr, text, (left, baseline), colour, FONT, TEXT_PX, weight)

    def button(self, rect: Rect, key: str, label: str, action: Action, is_on: bool = False) -> None:
        """A label behind a key cap. A click does what the key does."""
        if is_on or rect.holds(self.cursor):
            self.fill(rect, PANEL)
        cap = Rect(rect.left, rect.top + 1, max(text_width_px(key, BOLD) + 10, 22) if key else 0, rect.height - 2)
        if key:
            self.fill(cap, ACCENT if is_on else RAISED)
            self.text(cap, key, BACKGROUND if is_on else INK, BOLD, align=0.5)
        self.text(
            Rect(cap.right + 7, rect.top, rect.width - cap.width - 7, rect.height), label, ACCENT if is_on else INK
        )
        self.on_click(rect, lambda _: action())


def text_width_px(text: str, weight: int) -> int:
    return cv2.getTextSize((0, 0), text, (0, 0), FONT, TEXT_PX, weight)[2] if text else 0
