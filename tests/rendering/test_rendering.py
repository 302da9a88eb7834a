"""Other tests take the renderer's truth on trust, so it is checked against the pixels."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aspogamo.football.pitch import LINE_WIDTH_M, Pitch
from aspogamo.video.reader import Video
from evaluation.render_sample import sample_broadcast
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.figures import Scene
from evaluation.rendering.frame import render, true_boxes
from evaluation.rendering.invented import invent_play
from evaluation.rendering.judging import identity_share, paired_players
from evaluation.rendering.look import Look
from evaluation.rendering.passage import RATE_HZ
from evaluation.rendering.recorded import recorded_play

SAMPLES = Path(__file__).parents[2] / "sample_videos"


@pytest.mark.parametrize("k1", [0.0, -0.3])
def test_a_line_lies_where_the_camera_projects_it_and_has_its_width(k1):
    camera, look = aimed_camera((12, -10), k1=k1), Look(line_opacity=1, blur_px=0)
    painted, bare = (render(camera, Pitch(), look=each)[..., 0] for each in (look, replace(look, line_opacity=0)))
    line = camera.project(np.c_[np.zeros(100), np.linspace(-28, -12, 100)])
    for row in (420, 470, 520):
        true_u = np.interp(row + 0.5, line[::-1, 1], line[::-1, 0])
        columns = np.arange(-10, 10) + round(true_u)
        paint = (painted[row, columns] - bare[row, columns].astype(float)) / (240 - bare[row, columns])
        left, right = camera.to_ground(np.array([[true_u - 0.5, row], [true_u + 0.5, row]]))
        assert paint @ (columns + 0.5) / paint.sum() == pytest.approx(true_u, abs=0.1)
        assert paint.sum() * (right - left)[0] == pytest.approx(LINE_WIDTH_M, rel=0.1)


def test_a_person_fills_their_true_box_and_stands_on_their_position():
    camera, look = aimed_camera(), Look(shadow_opacity=0, blur_px=0)
    scene = Scene(np.array(["home"]), np.array(["player"]), np.array([[5.0, -15.0]]), *np.zeros((3, 1)))
    rows, columns = np.nonzero((render(camera, Pitch(), scene, look) != render(camera, Pitch(), look=look)).any(axis=2))
    left, top, width, height = true_boxes(camera, scene)[0]
    drawn = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert drawn == pytest.approx((left, top, left + width, top + height), abs=1.2)
    feet = camera.project(scene.positions_m)
    assert (left + width / 2, top + height) == pytest.approx(feet[0], abs=3)
    assert height == pytest.approx(camera.person_height_px(feet)[0], rel=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_invented_play_is_within_human_limits(seed):
    play = invent_play(30, seed=seed)
    assert np.linalg.norm(np.diff(play.positions_m, axis=0), axis=-1).max() * RATE_HZ < 8
    assert np.linalg.norm(np.diff(play.ball_m, axis=0), axis=-1).max() * RATE_HZ < 35
    assert Pitch().distance_outside_m(play.positions_m).max() < 2


def test_the_bundled_sample_and_its_truth_are_what_the_script_renders():
    broadcast, video = sample_broadcast(), Video(SAMPLES / "sample.mp4")
    assert video.times_s == pytest.approx(broadcast.times_s)
    assert np.abs(video.picture(0).bgr().astype(int) - next(broadcast.frames())).mean() < 4
    stored = pd.read_csv(SAMPLES / "sample_truth.csv")
    assert stored[["x", "y"]].to_numpy() == pytest.approx(broadcast.truth()[["x", "y"]].to_numpy(), abs=0.011)


def test_judging_finds_a_known_error_whichever_kit_is_called_home():
    truth = sample_broadcast().truth()
    swapped = truth["team"].replace({"home": "away", "away": "home"})
    renamed = truth["player"].mask((truth["frame"] >= 200) & (truth["player"] == "home_2"), "home_12")
    pairs = paired_players(truth, truth.assign(team=swapped, player=renamed, x=truth["x"] + 0.1, error_m=1.0))
    assert pairs["distance_m"].to_numpy() == pytest.approx(np.full(22 * 60, 0.1))
    assert identity_share(pairs) == pytest.approx(1 - 1 / 22 / 3)


def test_a_tracking_table_is_played_back_as_recorded():
    truth = sample_broadcast().truth().query("frame < 50 and frame % 5 == 0")
    scene = recorded_play(truth, Pitch()).scene(1.0)
    for team in ("home", "away"):
        expected = truth[(truth["frame"] == 25) & (truth["team"] == team)]
        assert np.sort(scene.positions_m[scene.teams == team, 0]) == pytest.approx(np.sort(expected["x"]))


def test_a_number_shows_from_behind_and_not_from_in_front():
    def ink_px(heading_rad, number):
        place, one = np.zeros((1, 2)), np.ones(1)
        scene = Scene(
            np.array(["home"]), np.array(["player"]), place, heading_rad * one, 0 * one, one, None, np.array([number])
        )
        camera = aimed_camera((0, 0, 1.2), 1, size_px=(100, 100))
        return (render(camera, Pitch(), scene)[40:60, 40:60, 0] > 150).sum()

    assert ink_px(np.pi / 2, 8) > ink_px(np.pi / 2, 1) > 10 and ink_px(-np.pi / 2, 8) == 0
