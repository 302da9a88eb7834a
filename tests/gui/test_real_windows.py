"""Both commands as a user meets them."""

import signal
import sys

import numpy as np
import pytest

import aspogamo
from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.drawing.pitch_lines import LINE_BGR
from aspogamo.errors import InputError
from aspogamo.football.pitch import Pitch
from aspogamo.gui.diagram import Diagram
from aspogamo.gui.widgets import Stage
from aspogamo.pipeline.calibration import Calibration
from aspogamo.video.reader import Video
from aspogamo.video.writer import write_video
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.frame import render
from evaluation.rendering.invented import invent_play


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


def test_what_is_saved_in_the_window_is_then_tracked(open_window, tmp_path, monkeypatch):
    """The window opens on a calibration with no camera, so that the run rests on the clicks."""
    camera, play = aimed_camera((-20, 1), 75, (-85, 2, 32), (960, 540)), invent_play(1.0)
    write_video(tmp_path / "end.mp4", (render(camera, Pitch(), play.scene(n / 25)) for n in range(24)), 25)
    monkeypatch.chdir(tmp_path)
    grass, key = learn_grass([render(camera, Pitch())]), Video(tmp_path / "end.mp4").content_key
    Calibration(camera.size_px, Rig(), grass, video_key=key).save(tmp_path / "end_calibration.json")
    window = open_window("track", "end.mp4", "--interactive", "--workers", 1)
    window.expect("No camera was found")
    window.press("t", "behind the left goal")
    for landmark in (f"{end} penalty area, {side} corner" for end in ("left", "right") for side in ("far", "near")):
        pixel = camera.project(np.array([Pitch().landmarks[landmark]]))[0]
        window.click(on_screen(pixel, camera.size_px), "on the diagram")
        window.click(Diagram(Pitch(), 1).landmarks[landmark], "Paired|Fitted to 4")
    window.press("s", "Saved")
    window.end_with("q")
    run, points_m = aspogamo.Run("end_tracking"), np.array([(-30.0, 10.0), (10.0, -20.0)])
    assert set(run.camera["status"]) == {"tracked"}
    assert run.camera_at(20).to_ground(camera.project(points_m)) == pytest.approx(points_m, abs=0.3)
