"""Real windows on an X server of the tests' own, worked with real clicks and keys."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from Xlib import X
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from aspogamo.football.pitch import Pitch
from aspogamo.gui.canvas import SIZE_PX
from aspogamo.video.writer import write_video
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.frame import render

PATIENCE_S = 180  # only a failing test waits this long; a first run compiles


class RealWindow:
    """An `aspogamo` command with its window. The title repeats the window's message, which shows when it is ready."""

    def __init__(self, display, *arguments):
        self.environment = os.environ | {"DISPLAY": display}
        command = [sys.executable, "-c", "from aspogamo.cli import main; main()", *map(str, arguments)]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def expect(self, pattern):
        deadline, title = time.monotonic() + PATIENCE_S, ""
        while time.monotonic() < deadline and self.process.poll() is None:
            self.id = self.xdotool("search", "--onlyvisible", "--name", ", frame ")
            title = self.id and self.xdotool("getwindowname", self.id)
            if re.search(pattern, title):
                return title
            time.sleep(0.2)
        raise AssertionError(f"the window says {title!r}, not {pattern!r}")

    def press(self, key, expect):
        self.xdotool("windowfocus", "--sync", self.id, "key", key)
        return self.expect(expect)

    def click(self, point, expect):
        self.xdotool(*self._move(point), "click", 1)
        return self.expect(expect)

    def drag(self, start, end, expect):
        self.xdotool(*self._move(start), "mousedown", 1, *self._move(end), "mouseup", 1)
        return self.expect(expect)

    def close(self, expect):
        """As the title bar's button does, on a desktop with a window manager."""
        display = Display(self.environment["DISPLAY"])
        window = display.create_resource_object("window", int(self.id))
        request = [display.intern_atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]
        window.send_event(
            ClientMessage(window=window, client_type=display.intern_atom("WM_PROTOCOLS"), data=(32, request))
        )
        display.sync()
        display.close()
        return self.expect(expect)

    def screenshot(self):
        """The window's BGR pixels, as the X server has them."""
        with closing(Display(self.environment["DISPLAY"])) as display:
            window = display.create_resource_object("window", int(self.id))
            image = window.get_image(0, 0, *SIZE_PX, X.ZPixmap, 0xFFFFFF)
        return np.frombuffer(image.data, np.uint8).reshape(*SIZE_PX[::-1], 4)[..., :3]

    def end_with(self, key):
        """What the command printed."""
        self.xdotool("windowfocus", "--sync", self.id, "key", key)
        printed = self.process.communicate(timeout=PATIENCE_S)[0]
        assert self.process.returncode == 0
        return printed

    def _move(self, point):
        return "mousemove", "--window", self.id, int(point[0]), int(point[1])


@pytest.fixture
def open_window():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp", "-noreset"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    display, windows = f":{server.stdout.readline().strip()}", []

    def start(*arguments):
        windows.append(RealWindow(display, *arguments))
        return windows[-1]

    yield start
    for process in [*(window.process for window in windows), server]:
        process.terminate()
        process.communicate()


class BehindGoal:
    """A still camera high behind the left goal, which the survey does not take for a side camera."""

    landmarks = tuple(f"{end} penalty area, {side} corner" for end in ("left", "right") for side in ("far", "near"))

    def __init__(self, path):
        self.path, self.camera = path, aimed_camera((-20, 1), 75, (-85, 2, 32), (960, 540), 0.0)
        self.pixels = self.camera.project(np.array([Pitch().landmarks[name] for name in self.landmarks]))
        write_video(path, [render(self.camera, Pitch())] * 2, 25)

    def error_px(self, camera):
        points_m = np.concatenate(list(Pitch().markings.values()))
        points_m = points_m[self.camera.sees(points_m)]
        return np.linalg.norm(camera.project(points_m) - self.camera.project(points_m), axis=1).mean()


@pytest.fixture(scope="session")
def behind_goal(tmp_path_factory):
    return BehindGoal(tmp_path_factory.mktemp("behind_goal") / "behind_goal.mp4")
