"""The OpenCV window: it shows a session's drawings, and hands the session the keys and clicks."""

import ctypes
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import cv2

from aspogamo.errors import InputError
from aspogamo.gui.canvas import SIZE_PX, Canvas, Point, Target
from aspogamo.gui.session import Action, Session

WINDOW = "aspogamo"
POLL_MS = 10
PAUSE_S = 0.25  # longer than the gap between a held key's repeats
PROBE = "import cv2; cv2.namedWindow('probe'); cv2.waitKey(1)"
KEY_CODES = {  # on X11, Windows and macOS
    "Left": (0xFF51, 0x250000, 0xF702),
    "Up": (0xFF52, 0x260000, 0xF700),
    "Right": (0xFF53, 0x270000, 0xF703),
    "Down": (0xFF54, 0x280000, 0xF701),
    "PgUp": (0xFF55, 0x210000, 0xF72C),
    "PgDn": (0xFF56, 0x220000, 0xF72D),
    "Enter": (10, 13),
    "Backspace": (8, 127),
    "Tab": (9,),
    "Esc": (27,),
    "Space": (32,),
}
KEY_NAMES = {code: chr(code).lower() for code in range(33, 127)}
KEY_NAMES |= {code: name for name, codes in KEY_CODES.items() for code in codes}


def require_display() -> None:
    """With no display OpenCV aborts the process, past any `except`, so a child process tries first."""
    if subprocess.run([sys.executable, "-P", "-c", PROBE], capture_output=True, check=False).returncode:
        raise InputError("There is no display to open a window on: use a desktop, or `ssh -X`")


class Window:
    def __init__(self, session: Session, draw: Callable[[Canvas], None]) -> None:
        self._session, self._draw = session, draw
        self._canvas = Canvas((-1, -1))
        self._cursor: Point = (-1, -1)
        self._held: Target | None = None  # what the button was last pressed on
        self._events: deque[Action] = deque()

    def run(self) -> None:
        """Until the session ends. Closing the window, or Ctrl-C, asks the session to quit, as its own key does."""
        session = self._session
        _prefer_the_systems_x11_bridge()
        self._open()
        earlier_handler = signal.signal(signal.SIGINT, lambda *_: self._events.append(self._interrupt))
        try:
            while not session.is_over:
                self._show()
                self._wait_for_change()
        finally:
            signal.signal(signal.SIGINT, earlier_handler)
            cv2.destroyAllWindows()

    def _open(self) -> None:
        cv2.namedWindow(WINDOW, cv2.WINDOW_NORMAL | cv2.WINDOW_GUI_NORMAL)
        cv2.resizeWindow(WINDOW, *SIZE_PX)
        cv2.setMouseCallback(WINDOW, self._on_mouse)

    def _show(self) -> None:
        self._canvas = Canvas(self._cursor)
        self._draw(self._canvas)
        cv2.imshow(WINDOW, self._canvas.bgr)
        session = self._session
        said = session.menu.title if session.menu else session.message
        cv2.setWindowTitle(WINDOW, f"{session.name}, frame {session.playhead.frame}: {said}")  # for screen readers

    def _wait_for_change(self) -> None:
        session, since = self._session, time.monotonic()
        polled, has_settled = since, False
        while True:
            self._poll()
            now = time.monotonic()
            if session.slow_work:
                return session.finish_work()
            if self._events:
                self._events.popleft()()
                while self._events and self._held and self._held.drag and not session.slow_work:
                    self._events.popleft()()  # a drag reports more moves than can be drawn
                return None
            if session.playhead.play(now - polled) or self._cursor != self._canvas.cursor:
                return None
            polled = now
            if not (has_settled or session.menu or session.playhead.is_playing) and now - since > PAUSE_S:
                has_settled = True
                session.settle()
                if session.slow_work:
                    return None

    def _poll(self) -> None:
        if key := KEY_NAMES.get(cv2.waitKeyEx(POLL_MS)):
            self._events.append(partial(self._session.press, key))
        if not _is_open():
            self._open()  # again, for the session may have something to ask
            self._events.append(partial(self._session.do, self._session.quit))

    def _interrupt(self) -> None:
        """A first Ctrl-C quits with care; a second leaves at once."""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self._session.do(self._session.quit)

    def _on_mouse(self, event: int, u: int, v: int, flags: int, _: object) -> None:
        self._cursor = (u, v)
        if event in (cv2.EVENT_LBUTTONDOWN, cv2.EVENT_LBUTTONDBLCLK):
            self._events.append(partial(self._click, (u, v)))
        elif event == cv2.EVENT_MOUSEMOVE and flags & cv2.EVENT_FLAG_LBUTTON:
            self._events.append(partial(self._drag, (u, v)))
        elif event == cv2.EVENT_LBUTTONUP:
            self._events.append(self._release)

    def _click(self, point: Point) -> None:
        self._held = self._canvas.target_at(point)
        if self._held:
            self._session.do(partial(self._held.click, point))

    def _drag(self, point: Point) -> None:
        if self._held and self._held.drag:
            self._session.do(partial(self._held.drag, point))

    def _release(self) -> None:
        held, self._held = self._held, None
        if held and held.release:
            self._session.do(held.release)


def _prefer_the_systems_x11_bridge() -> None:
    """opencv-python bundles an old libX11-xcb, whose private structures no longer match a current libX11's.

    Xlib then goes on taking events that were meant for Qt, and about one window in twenty stays black.
    """
    with suppress(OSError):  # not an X11 system
        ctypes.CDLL("libX11-xcb.so.1", ctypes.RTLD_GLOBAL)


def _is_open() -> bool:
    if sys.platform == "darwin":  # its windows have no close button, and a minimised one counts as not visible
        return True
    try:
        return cv2.getWindowProperty(WINDOW, cv2.WND_PROP_VISIBLE) >= 1
    except cv2.error:  # Qt's answer once its last window has gone
        return False
