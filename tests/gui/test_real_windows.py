"""Both commands as a user meets them."""

import signal
import sys

import numpy as np
import pytest

import aspogamo
from aspogamo.drawing.pitch_lines import LINE_BGR
from aspogamo.errors import InputError
from aspogamo.football.pitch import Pitch
from aspogamo.gui.canvas import KEYS, TIMELINE
from aspogamo.gui.diagram import Diagram
from aspogamo.gui.widgets import Stage
from aspogamo.pipeline.calibration import Calibration
from aspogamo.run.tables import BOX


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


def test_a_player_is_clicked_named_and_found_in_the_results(open_window, sample_folder, sample_run, tmp_path):
    line_up = tmp_path / "line_up.csv"
    line_up.write_text("number,name\n8,Martin Ødegaard\n10,Luka Modrić\n", encoding="utf-8")
    window = open_window("review", sample_folder, "--line-up", line_up)
    window.expect("Click a player")
    frame = window.click((TIMELINE.left + 300, TIMELINE.top + 5), r"frame 7\d:").split("frame ")[1].split(":")[0]
    players = sample_run.detections.query(f"frame == {frame} and team == 'home'")
    nearest = players.loc[players["top"].idxmax()]
    left, top, width, height = nearest[BOX]
    window.click(on_screen((left + width / 2, top + height / 2), sample_run.size_px), f"Selected {nearest.player}")
    window.press("x", "Done: delete")
    window.press("u", "Undone")
    window.press("n", "Who is home")
    window.press("l", r"\? l")
    window.press("Return", "Done: name a track Luka")
    window.click((KEYS.left + 5, KEYS.top + 5), f"frame (?!{frame})")  # the listed key that steps back
    window.end_with("q")
    assert aspogamo.Run(sample_folder).match.names == {nearest.player: "Luka Modrić"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_user_is_told_in_one_line(sample_video, tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(InputError, match=r"^There is no display.*$"):
        aspogamo.calibrate(sample_video, tmp_path / "calibration.json")
