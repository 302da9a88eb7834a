"""Real windows on an X server of the tests' own, worked with real clicks and keys."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import aspogamo

SAMPLE = Path(__file__).parents[2] / "sample_videos" / "sample.mp4"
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
            time.sleep(0.1)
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


@pytest.fixture(scope="session")
def sample():
    return SAMPLE


@pytest.fixture(scope="session")
def tracked_sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracked") / "run"
    aspogamo.track(SAMPLE, folder, end=4, workers=1)
    return folder


@pytest.fixture
def run_folder(tracked_sample, tmp_path):
    """The first four seconds of the sample, tracked, in a folder of this test's own."""
    return Path(shutil.copytree(tracked_sample, tmp_path / "run"))
