"""The parts that both windows draw: picture, magnifier, header, timeline, message, keys and menus."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil
from typing import Self

import cv2
import numpy as np

from aspogamo.drawing.legend import Bgr, clock_text
from aspogamo.gui import canvas as look
from aspogamo.gui.canvas import Canvas, Point, Rect
from aspogamo.gui.session import Menu, Session
from aspogamo.video.picture import Picture

ZOOM = 3
MAGNIFIER_PX = 132
MAGNIFICATION = {1: 4, ZOOM: 2}  # by zoom: more would show only blur
MAGNIFIER_GAP_PX = 22  # from the cursor, so that what is pointed at stays in sight
KEY_ROWS = 4
MENU_ROW_PX, MENU_COLUMN_PX, MENU_MARGIN_PX = 26, 270, 14
MENU_ROWS, MENU_COLUMNS = 15, 4  # two squads of 26; typing finds the rest


@dataclass(frozen=True)
class Stage:
    """Where a picture lies in the window, enlarged by `zoom` about a pixel."""

    size_px: tuple[int, int]
    zoom: int = 1
    centre_px: Point = (0, 0)

    @classmethod
    def of(cls, session: Session) -> Self:
        size_px, centre_px = session.playhead.video.size_px, session.zoom_centre_px
        return cls(size_px, ZOOM, centre_px) if centre_px else cls(size_px)

    @property
    def rect(self) -> Rect:
        return look.STAGE.fitting(self.size_px)

    @property
    def scale(self) -> float:
        return self.zoom * self.rect.width / self.size_px[0]

    @property
    def corner(self) -> np.ndarray:
        """Of the part that is shown, in the enlarged picture."""
        shown = np.array([self.rect.width, self.rect.height])
        return np.clip(np.multiply(self.centre_px, self.scale) - shown / 2, 0, shown * (self.zoom - 1)).astype(int)

    def to_picture(self, point: Point) -> np.ndarray:
        return (self.rect.inside(point) + self.corner) / self.scale

    def layer(self, picture: Picture) -> np.ndarray:
        """A copy of the whole picture at this scale, to draw on and then `show`."""
        return picture.bgr(self.zoom * self.rect.width).copy()

    def show(self, canvas: Canvas, layer: np.ndarray) -> None:
        left, top = self.corner
        canvas.fill(look.STAGE, look.PANEL)
        canvas.paste(self.rect, layer[top : top + self.rect.height, left : left + self.rect.width])


def _draw_magnifier(canvas: Canvas, stage: Stage, picture: Picture) -> None:
    """The picture around the cursor, enlarged from its full size."""
    side_px = MAGNIFIER_PX / (MAGNIFICATION[stage.zoom] * stage.scale)
    box = np.r_[stage.to_picture(canvas.cursor) - side_px / 2, side_px, side_px]
    patch = picture.bgr_patches(box[None], (MAGNIFIER_PX, MAGNIFIER_PX))[0]
    middle = MAGNIFIER_PX // 2
    for across, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        near, far = ((middle + across * reach, middle + down * reach) for reach in (5, 16))
        cv2.line(patch, near, far, look.BACKGROUND, 2)
    u, v = map(round, canvas.cursor)
    reach = MAGNIFIER_GAP_PX + MAGNIFIER_PX
    left = u + MAGNIFIER_GAP_PX if u + reach < look.STAGE.right else u - reach
    top = v - reach if v - reach > look.STAGE.top else v + MAGNIFIER_GAP_PX
    lens = Rect(left, top, MAGNIFIER_PX, MAGNIFIER_PX)
    canvas.paste(lens, patch)
    canvas.outline(lens, look.INK)


def draw_frame(canvas: Canvas, session: Session, status: str, marks: Iterable[tuple[int, int, Bgr]]) -> None:
    """All that surrounds a window's own panels. `marks` colour the timeline from a first to a last frame."""
    playhead = session.playhead
    position = f"{clock_text(playhead.time_s)}   frame {playhead.frame} of {playhead.video.frame_count}"
    canvas.text(look.HEADER._replace(width=look.STAGE.width - 240), session.name, weight=look.BOLD)
    canvas.text(look.HEADER._replace(width=look.STAGE.width), position, look.FAINT_INK, align=1)
    canvas.text(look.HEADER, status, look.FAINT_INK, align=1)
    _draw_timeline(canvas, session, marks)
    canvas.text(look.MESSAGE, session.message, look.WARNING if session.is_warning else look.INK, look.BOLD)
    commands = [*session.moves(), *session.commands()]
    for index, command in enumerate(commands):
        cell = look.KEYS.cell(index, ceil(len(commands) / KEY_ROWS), KEY_ROWS, gap_px=2)
        canvas.button(cell, command.key, command.label, command.action, command.is_on)
    stage = Stage.of(session)
    if session.menu:
        _draw_menu(canvas, session.menu)
    elif stage.rect.holds(canvas.cursor):
        session.pointed_px = tuple(stage.to_picture(canvas.cursor))
        _draw_magnifier(canvas, stage, playhead.picture)


def _draw_timeline(canvas: Canvas, session: Session, marks: Iterable[tuple[int, int, Bgr]]) -> None:
    bar, playhead = look.TIMELINE, session.playhead
    px_per_frame = (bar.width - 3) / playhead.video.frame_count

    def span(first: int, last: int) -> Rect:
        left, right = round(first * px_per_frame), round((last + 1) * px_per_frame)
        return bar._replace(left=bar.left + left, width=max(right - left, 2))

    def seek(point: Point) -> None:
        playhead.seek((point[0] - bar.left) / px_per_frame)

    canvas.fill(bar, look.PANEL)
    for first, last, colour in marks:
        canvas.fill(span(first, last), colour)
    canvas.fill(Rect(span(playhead.frame, playhead.frame).left, bar.top - 3, 3, bar.height + 6), look.INK)
    canvas.on_click(bar, seek, seek)


def _draw_menu(canvas: Canvas, menu: Menu) -> None:
    """Over the dimmed window, a click on which drops the menu."""
    canvas.bgr //= 2
    canvas.on_click(Rect(0, 0, *look.SIZE_PX), lambda _: None)
    choices = menu.choices[: MENU_ROWS * MENU_COLUMNS]
    columns = min(max(ceil(len(menu.choices) / MENU_ROWS), 1), MENU_COLUMNS)
    rows = min(ceil(len(menu.choices) / columns), MENU_ROWS)
    width, height = max(columns, 2) * MENU_COLUMN_PX, (rows + 2) * MENU_ROW_PX
    inner = Rect((look.SIZE_PX[0] - width) // 2, (look.STAGE.bottom + look.STAGE.top - height) // 2, width, height)
    panel = Rect(*np.add(inner, np.array([-1, -1, 2, 2]) * MENU_MARGIN_PX).tolist())
    canvas.fill(panel, look.BACKGROUND)
    canvas.outline(panel, look.RAISED)
    title, foot = (inner.cell(row, 1, rows + 2) for row in (0, rows + 1))
    canvas.text(title, menu.title, weight=look.BOLD)
    canvas.text(foot, "Esc goes back", look.FAINT_INK, align=1)
    grid = Rect(inner.left, title.bottom, width, rows * MENU_ROW_PX)
    for index, choice in enumerate(choices[: rows * columns]):
        canvas.button(grid.cell(index, columns, rows, gap_px=2), choice.key, choice.label, choice.action, choice.is_on)
