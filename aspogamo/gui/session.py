"""What the calibration window does, with no window: commands on keys, menus, messages and slow work."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from aspogamo.errors import AspogamoError
from aspogamo.gui.playhead import Playhead

SKIP_S, LEAP_S = 1.0, 30.0

Action = Callable[[], object]


class Command(NamedTuple):
    key: str  # a letter, a digit or a name such as "Enter"
    label: str
    action: Action
    is_on: bool = False


@dataclass
class Menu:
    """A question that takes every key until it is answered, or dropped with Esc."""

    title: str
    choices: list[Command]


class Session(ABC):
    def __init__(self, name: str, playhead: Playhead) -> None:
        self.name, self.playhead = name, playhead
        self.message, self.is_warning = "", False
        self.menu: Menu | None = None
        self.slow_work: Action | None = None  # done once the message that announces it is on screen
        self.is_over = False
        self.pointed_px = playhead.video.size_px[0] / 2, playhead.video.size_px[1] / 2  # last under the cursor
        self.zoom_centre_px: tuple[float, float] | None = None

    @abstractmethod
    def commands(self) -> list[Command]:
        """Those listed at the foot of the window, beside `moves`."""

    @abstractmethod
    def quit(self) -> None:
        """End the session, losing no work unasked."""

    @abstractmethod
    def settle(self) -> None:
        """The user has paused: catch up on what is too slow to do at every step."""

    def moves(self) -> list[Command]:
        playhead = self.playhead
        return [
            Command("Left", "Step back", partial(playhead.step, -1)),
            Command("Right", "Step on", partial(playhead.step, 1)),
            Command("Down", f"{SKIP_S:g} s back", partial(playhead.skip, -SKIP_S)),
            Command("Up", f"{SKIP_S:g} s on", partial(playhead.skip, SKIP_S)),
            Command("PgDn", f"{LEAP_S:g} s back", partial(playhead.skip, -LEAP_S)),
            Command("PgUp", f"{LEAP_S:g} s on", partial(playhead.skip, LEAP_S)),
            Command("Space", "Play or pause", playhead.toggle_playing, playhead.is_playing),
            Command("z", "Zoom at the cursor", self._toggle_zoom, self.zoom_centre_px is not None),
        ]

    def press(self, key: str) -> None:
        commands = self.menu.choices if self.menu else [*self.moves(), *self.commands()]
        if command := next((command for command in commands if command.key == key), None):
            self.do(command.action)
        elif key == "Esc" and self.menu:
            self.menu = None

    def do(self, action: Action) -> None:
        """Any action answers the open menu. One that fails says why, and the session goes on."""
        self.menu = None
        try:
            action()
        except AspogamoError as error:
            self.warn(str(error))

    def do_slowly(self, announcement: str, action: Action) -> None:
        self.say(announcement)
        self.slow_work = action

    def finish_work(self) -> None:
        while work := self.slow_work:
            self.slow_work = None
            self.do(work)

    def say(self, message: str) -> None:
        self.message, self.is_warning = message, False

    def warn(self, message: str) -> None:
        self.message, self.is_warning = message, True

    def end(self) -> None:
        self.is_over = True

    def _toggle_zoom(self) -> None:
        self.zoom_centre_px = None if self.zoom_centre_px else self.pointed_px
