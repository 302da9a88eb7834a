import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pandas as pd
import pytest

from aspogamo.cli import main
from aspogamo.gui import interactive
from aspogamo.video.reader import Video
from aspogamo.video.writer import write_video


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its exit code, its output and the lines of its errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        exit_code = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        errors = [line.rpartition("\r")[2] for line in printed.err.split("\n")]  # a slow machine shows progress
        return exit_code, printed.out, [line for line in errors if line.strip()]

    return run


@pytest.fixture
def no_football(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (9, 16, 1), np.uint8).repeat(3, axis=2)
    write_video(tmp_path / "studio.mp4", [cv2.resize(noise, (640, 360))] * 25, 25)
    return tmp_path / "studio.mp4"


def test_help_loads_nothing_heavy():
    script = "import sys; from aspogamo.cli import main; main(['--help']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"track", "calibrate", "interpolate", "stills", "review", "export", "fuse"} <= set(words)
    assert not {"numpy", "pandas", "cv2", "pydantic"} & set(words)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("track missing.mp4", "missing.mp4 does not exist"),
        ("track empty.mp4", "empty.mp4 is empty"),
        ("track notes.txt", "not a video"),
        ("track match.mp4 --rate fast", "rate_hz"),
        ("track match.mp4 --speed 3", "--speed"),
        ("track match.mp4 --start 5:00", "lasts 12.0 s"),
        ("track match.mp4 --kick-off 45:00", "before the kick-off"),
        ("track match.mp4 --home-colour reddish", "not a colour"),
        ("track match.mp4 --calibration notes.txt", "not an aspogamo calibration"),
        ("track match.mp4 --config notes.txt", "not a TOML file"),
        ("track match.mp4 -o notes.txt/results", "Cannot write to notes.txt/results"),
        ("track match.mp4 empty.mp4 --method magic", "method"),
        ("calibrate match.mp4 -o notes.txt --calibration other.json", "notes.txt exists"),
        ("interpolate missing.csv", "missing.csv"),
        ("stills notes.txt -o .", "not a picture"),
        ("export . --format parquet", "no finished run"),
        ("export . --format pdf", "'pdf' is not one of"),
    ],
)
def test_bad_input_gets_one_line_and_exit_code_2(command, tmp_path, sample_video, arguments, cause):
    shutil.copy(sample_video, "match.mp4")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("Not a video at all.")
    exit_code, _, errors = command(*arguments.split())
    assert (exit_code, len(errors)) == (2, 1)
    assert cause in errors[0]
    assert (tmp_path / "notes.txt").read_text() == "Not a video at all."


def test_a_video_of_something_else_gets_exit_code_3_and_no_positions(command, no_football, tmp_path):
    exit_code, _, errors = command("track", no_football)
    assert (exit_code, len(errors)) == (3, 1)
    assert not any(tmp_path.rglob("*.csv"))


def test_edited_results_and_those_of_another_video_are_kept(command, sample_video, sample_folder, no_football):
    exit_code, _, errors = command("track", no_football, "-o", sample_folder)
    assert exit_code == 2
    assert "results of another input" in errors[0]

    (sample_folder / "players.csv").write_text("my own notes")
    exit_code, _, errors = command("track", sample_video, "-o", sample_folder)
    assert exit_code == 2
    assert "players.csv was edited" in errors[0]
    assert (sample_folder / "players.csv").read_text() == "my own notes"


def test_a_bad_file_does_not_stop_a_season(command, sample_video, sample_folder, no_football):
    (sample_folder / "tracking.csv").unlink()
    exit_code, output, errors = command("track", "missing.mp4", no_football, sample_video, "--workers", 1)
    assert (exit_code, len(errors)) == (2, 2)
    assert "1 of 3 videos" in output
    assert len(pd.read_csv(sample_folder / "tracking.csv")) == 300 * 23


def test_a_run_s_own_observations_can_be_interpolated(command, sample_run, tmp_path):
    observations, views = (sample_run.folder / name for name in ("observations.csv", "views.csv"))
    assert command("interpolate", observations, "--views", views, "--rate", 25)[0] == 0
    again = pd.read_csv(tmp_path / "observations_tracking" / "tracking.csv")
    both = again.merge(sample_run.tracking.query("visible == 1"), on=["frame", "player"])
    assert len(both) == sample_run.tracking["visible"].sum()
    assert np.hypot(both["x_x"] - both["x_y"], both["y_x"] - both["y_y"]).median() < 0.05


def test_results_may_go_beside_the_user_s_own_tables(command, sample_run, tmp_path):
    for name in ("observations", "views"):
        sample_run.table(name).to_csv(f"{name}.csv", sep=";", index=False)
    typed = (tmp_path / "views.csv").read_bytes()
    assert command("interpolate", "observations.csv", "--views", "views.csv", "-o", ".")[0] == 0
    assert len(pd.read_csv("tracking.csv")) == 120 * 23
    assert (tmp_path / "views.csv").read_bytes() == typed


def test_stills_are_numbered_as_given(command, sample_video, sample_run, tmp_path):
    cv2.imwrite("blank.png", np.zeros((360, 640, 3), np.uint8))
    cv2.imwrite("play.png", Video(sample_video).picture(60).bgr())
    assert command("stills", "blank.png", "play.png", "-o", "found")[0] == 0
    cameras, detections = (pd.read_csv(tmp_path / "found" / name) for name in ("camera.csv", "detections.csv"))
    assert cameras["status"].tolist() == ["other", "tracked"]
    assert cameras["pan_deg"][1] == pytest.approx(sample_run.camera["pan_deg"][60], abs=2)
    assert set(detections["frame"]) == {1}
    assert len(detections) == pytest.approx((sample_run.detections["frame"] == 60).sum(), abs=3)


@pytest.mark.parametrize(
    ("options", "windows"),
    [
        (["--halves"], [(2, "match_to_match_calibration.json")]),
        (["--joined"], [(2, "match_to_match_calibration.json")]),
        ([], [(1, "a_match_mp4_calibration.json"), (1, "b_match_mp4_calibration.json")]),
    ],
)
def test_interactive_tracking_takes_several_files(command, monkeypatch, options, windows):
    opened = []
    monkeypatch.setattr(interactive, "open_window", lambda videos, saved, *_: opened.append((len(videos), saved.name)))
    *_, errors = command("track", "a/match.mp4", "b/match.mp4", "--interactive", *options)
    assert opened == windows
    assert len(errors) == len(windows) and all("match.mp4 does not exist" in error for error in errors)


def test_interactive_tracking_offers_each_long_loss_until_nothing_more_is_saved(monkeypatch, tmp_path):
    status = np.repeat(["tracked", "lost", "tracked", "lost", "other", "lost"], [10, 5, 10, 51, 10, 41])
    cameras = pd.DataFrame({"frame": range(len(status)), "time_s": np.arange(len(status)) / 25, "status": status})
    steps, saves = [], iter([False, True, False])

    def open_window(video, destination, start, pitch, frames_to_check, on_progress):
        steps.append(("window", start, list(frames_to_check)))
        if saves_now := next(saves):
            destination.touch()
        return saves_now

    def track(video, output, calibration, **options):
        steps.append(("track", calibration))
        return SimpleNamespace(camera=cameras)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(interactive, "open_window", open_window)
    monkeypatch.setattr(interactive, "track", track)
    interactive.track_interactively("match.mp4")
    own, lost = Path("match_calibration.json"), [50, 106]
    assert steps == [
        ("window", None, []),
        ("track", None),
        ("window", None, lost),
        ("track", own),
        ("window", own, lost),
    ]
