"""Both commands as a user meets them."""

import signal
import sys

import numpy as np
import pytest

import aspogamo
from aspogamo.drawing.pitch_lines import LINE_BGR
from aspogamo.errors import InputError
from aspogamo.football.pitch import Pitch
from aspogamo.gui.diagram import Diagram
from aspogamo.gui.widgets import Stage
from aspogamo.pipeline.calibration import Calibration


def on_screen(pixel, size_px):
    stage = Stage(size_px)
    return np.multiply(pixel, stage.scale) + stage.rect[:2]


def test_a_view_from_behind_a_goal_is_calibrated_with_four_clicks_on_it(open_window, behind_goal, tmp_path):
    window = open_window("calibrate", behind_goal.path, "-o", tmp_path / "calibration.json")
    window.expect("No camera was found")
    window.press("Right", "frame 1:")
    window.press("t", "behind the left goal")
    for pixel, landmark in zip(behind_goal.pixels, behind_goal.landmarks, strict=True):
        window.click(on_screen(pixel + 3, behind_goal.camera.size_px), "on the diagram")
        window.click(Diagram(Pitch(), 1).landmarks[landmark], "Paired|Fitted to 4")
    window.press("Escape", "Click a point")
    u, v = on_screen(behind_goal.camera.project(np.array([(0.0, 20.0)]))[0], behind_goal.camera.size_px).astype(int)
    halfway_line = window.screenshot()[v - 2 : v + 3, u].astype(int)
    assert np.abs(halfway_line - LINE_BGR).max(axis=1).min() < 110, "the fit is drawn where the line is"
    window.press("l", "Drag over the lines")
    window.drag(*on_screen(behind_goal.pixels[:2], behind_goal.camera.size_px), "Learned the lines")
    window.close("unsaved")
    window.press("Escape", "Learned")
    window.process.send_signal(signal.SIGINT)
    window.expect("unsaved")
    assert "Saved" in window.end_with("s")
    saved = Calibration.load(tmp_path / "calibration.json")
    assert behind_goal.error_px(saved.rig.pins[1]) < 1 and saved.lines is not None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_user_is_told_in_one_line(sample_video, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(InputError, match=r"^There is no display.*$"):
        aspogamo.calibrate(sample_video, tmp_path / "calibration.json")
