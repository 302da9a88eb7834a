"""Poles, fisheyes, end stands and drones: unaided, by clicks, and through a run's files."""

import json
from dataclasses import astuple, replace

import cv2
import numpy as np
import pandas as pd
import pytest

from aspogamo.camera.fit.by_hand import camera_from_clicks
from aspogamo.camera.fit.first_fit import find_on_rig
from aspogamo.camera.fit.pitch_size import MARKINGS, decided_pitch
from aspogamo.camera.follow.background import Background
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount, Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.unused_clicks import click_warnings
from aspogamo.run.camera_table import camera_of_row, camera_table
from aspogamo.run.tables import read_table, write_table
from aspogamo.video.picture import Picture
from evaluation.measure_cameras import Ground
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.frame import render
from evaluation.rendering.look import Look

SIZE_PX = (960, 540)
FISHEYE = Camera(-0.6, 0.15, 600.0, (1.0, -43.0, 7.0), SIZE_PX, -0.08, fisheye=1.1)
DRONE = Camera(0.02, np.radians(89), 640.0, (1.0, -1.0, 90.0), SIZE_PX, 0.01)
LEVEL_POLE = Camera(0.5, 0.0, 520.0, (0.0, -39.0, 5.0), SIZE_PX, principal_offset_px=(12.0, -150.0))


def view_of(camera, pitch=None, look=None):
    picture = Picture.from_bgr(render(camera, pitch or Pitch(), None, look or Look()))
    return LineImage.of(picture, learn_grass([picture.bgr()]))


@pytest.mark.parametrize("fisheye", [-0.3, 0.4, 0.75, 1.0, 1.25])
def test_a_fisheye_follows_its_formula_and_is_undone(fisheye):
    camera = Camera(0.0, 0.0, 300.0, (0.0, 0.0, 5.0), SIZE_PX, fisheye=fisheye)
    angles = np.radians([0, 20, 60, 100] if fisheye > 0.7 else [0, 20, 60])
    directions = np.c_[np.sin(angles), np.cos(angles), np.zeros(len(angles))]
    pixels, w = camera.project(camera.position_m + 9 * directions), np.sqrt(complex(1 - fisheye)) + 1e-9
    assert pixels[:, 0] - 480 == pytest.approx(300 * (np.tan(w * angles) / w).real, abs=1e-3)
    rays = camera.rays(pixels)
    assert rays / np.linalg.norm(rays, axis=1, keepdims=True) == pytest.approx(directions, abs=1e-5)


@pytest.mark.parametrize("camera", [FISHEYE, DRONE, LEVEL_POLE], ids=["fisheye", "drone", "level"])
def test_every_lens_comes_back_from_camera_csv(camera, tmp_path):
    frames = pd.DataFrame([{"frame": 0, "time_s": 0.0, "shot": 0, "status": "tracked"}])
    frames = frames.assign(pitch_length_m=105.0, pitch_width_m=68.0)
    write_table(camera_table(frames, camera.parameters[None], camera.homography[None]), tmp_path / "camera.csv")
    read = camera_of_row(read_table(tmp_path / "camera.csv").iloc[0], SIZE_PX)
    points_m = np.array([(0.0, -20.0), (-10.0, 0.0), (5.0, 20.0)])
    assert read.to_ground(camera.project(points_m)) == pytest.approx(points_m, abs=0.05)


@pytest.mark.parametrize(("kind", "seed", "size_within_m"), [("fixed_half", 0, 2.0), ("behind_goal", 1, 1.3)])
def test_the_camera_and_the_pitch_are_found_unaided(kind, seed, size_within_m):
    """A view of one half measures the length to a metre, and so cannot tell 103 m from the standard 105."""
    ground = Ground.drawn(kind, seed, count=2)
    rig, errors_m = ground.surveyed()
    assert len(errors_m) == 2 and max(errors_m) < 1
    assert astuple(rig.pitch) == pytest.approx(astuple(ground.pitch), abs=size_within_m)
    assert rig.serves_every_shot(0)


def test_a_camera_at_an_end_serves_every_shot_only_if_none_is_at_the_side():
    end, side = Mount((-80, 0, 20)), Mount((0, -37, 4))
    assert [Rig(mounts=(end, end)).serves_every_shot(number) for number in (0, 1)] == [True, False]
    assert [Rig(mounts=(end, side)).serves_every_shot(number) for number in (0, 1)] == [False, True]


@pytest.mark.parametrize(
    ("camera", "pitch"), [(FISHEYE, Pitch(100, 64)), (DRONE, Pitch())], ids=["fisheye on a small pitch", "drone"]
)
def test_right_clicks_set_any_camera_and_a_wrong_one_is_named(ground_error_m, camera, pitch):
    names = ["halfway line, near end", "halfway line, far end", "left near corner", "left penalty area, far corner"]
    names += ["centre spot", "left penalty area, near corner"]
    clicks = camera.project(np.array([pitch.landmarks[name] for name in names]))
    clicks += np.random.default_rng(0).normal(0, 1, clicks.shape)
    view = view_of(camera, pitch)
    for count in (4, 5, 6):
        fit = camera_from_clicks(view, Rig(), clicks[:count], names[:count], size_known=False)
        assert fit.is_on_lines and fit.wrong is None and ground_error_m(camera, fit.camera, pitch) < 0.6
    clicks[3] += (-30, 40)
    fit = camera_from_clicks(view, Rig(), clicks, names, size_known=False)
    assert fit.wrong == 3 and ground_error_m(camera, fit.camera, pitch) < 0.6


def test_one_view_from_a_pole_serves_another(ground_error_m):
    left, right = (Camera(pan, 0.2, focal, (1.0, -39.0, 5.0), SIZE_PX) for pan, focal in [(-0.6, 520.0), (0.5, 640.0)])
    assert ground_error_m(right, find_on_rig(view_of(right), Rig().with_pin(0, left))[1]) < 0.5


def test_a_width_is_believed_from_the_near_touchline_and_not_from_the_far_one():
    def decided(width_m, line):
        sizes_m = np.array([(105.3, width_m), (104.8, width_m)])
        return decided_pitch(Pitch(), sizes_m, np.full((2, 2), 0.1), np.full(99, MARKINGS.index(line)))

    assert decided(66, "near touchline") == Pitch(105, 66)
    assert decided(66, "far touchline") == Pitch()
    assert decided(63, "far touchline") == Pitch(105, 63)


def test_the_background_tells_a_still_camera_under_a_cloud_from_one_that_moved():
    camera = aimed_camera((30, 5), size_px=SIZE_PX)
    view = view_of(camera, look=Look(noise=2))
    background = Background.of(view)
    assert background.is_shown_by(replace(view, coarse_grey=cv2.convertScaleAbs(view.coarse_grey, alpha=0.8)))
    for change in ({"pan_rad": camera.pan_rad + 1 / camera.focal_px}, {"focal_px": camera.focal_px * 1.01}):
        assert not background.is_shown_by(view_of(replace(camera, **change), look=Look(noise=2)))


def test_clicks_saved_in_format_1_open_as_they_were(tmp_path):
    pin = aimed_camera((30, 5), size_px=SIZE_PX, k1=0.1)
    rig = Rig(mounts=(Mount(pin.position_m),), pins={7: pin})
    stored = json.loads(Calibration(SIZE_PX, rig, learn_grass([render(pin, Pitch())])).text()) | {"version": 1}
    for later in ("fisheye", "known_view"):
        del stored["rig"]["mounts"][0][later]
    del stored["rig"]["pins"][0]["parameters"][10:]
    (tmp_path / "old.json").write_text(json.dumps(stored))
    opened = Calibration.load(tmp_path / "old.json")
    assert opened.rig.mounts == rig.mounts and opened.rig.pins[7].parameters == pytest.approx(pin.parameters)

    assert click_warnings(opened, opened.video_key, np.arange(10)) == []
    assert "frame 7" in click_warnings(opened, opened.video_key, np.arange(5))[0]
    assert "another video" in click_warnings(opened, "other", np.arange(10))[0]
