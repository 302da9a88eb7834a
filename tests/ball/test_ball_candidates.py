"""The detector on rendered pictures, which it was not fitted on."""

from dataclasses import replace

import numpy as np
import pytest

from aspogamo.ball.candidates import MOST_CANDIDATES, BallFinder
from aspogamo.football.people import People
from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture
from evaluation.rendering.cameras import Operator
from evaluation.rendering.frame import render, true_boxes
from evaluation.rendering.invented import invent_play

PLAY = invent_play(10, seed=1)


def view(time_s, size_px=(1280, 720)):
    camera, scene = Operator(PLAY, size_px).main(time_s), PLAY.scene(time_s)
    boxes = true_boxes(camera, scene)[camera.sees(scene.positions_m)]
    ball_px = camera.project(np.array([scene.ball_m]) + np.array([0, 0, 0.11]))[0]
    return Picture.from_bgr(render(camera, Pitch(), scene)), camera, replace(People.nobody(), boxes=boxes), ball_px


@pytest.mark.parametrize(("size_px", "has_camera"), [((1280, 720), True), ((1920, 1080), False)])
def test_the_ball_is_usually_the_best_candidate(size_px, has_camera):
    hits = []
    for time_s in np.arange(0.5, 10):
        picture, camera, people, ball_px = view(time_s, size_px)
        found = BallFinder().find(picture, camera if has_camera else None, people)
        assert len(found) <= MOST_CANDIDATES and (np.diff(found.scores) <= 0).all()
        hits.append(len(found) > 0 and np.hypot(*(found.centres[0] - ball_px)) < found.diameters[0])
    assert sum(hits) >= 7


def test_nothing_is_found_under_graphics():
    picture, camera, people, _ = view(2.5)
    mask = np.zeros((36, 64), bool)
    assert len(BallFinder(mask).find(picture, camera, people))
    assert not len(BallFinder(~mask).find(picture, camera, people))


@pytest.mark.parametrize("shape", [(720, 1280, 3), (16, 16, 3), (640, 36, 3)])
def test_a_blank_picture_has_no_candidates(shape):
    assert not len(BallFinder().find(Picture.from_bgr(np.full(shape, 90, np.uint8)), None, People.nobody()))


def test_motion_is_measured_against_the_ground_and_not_the_picture():
    operator = Operator(PLAY)
    times_s = np.arange(1, 9, 0.5)
    travels_m = [np.hypot(*np.subtract(PLAY.scene(at + 0.12).ball_m, PLAY.scene(at).ball_m)[:2]) for at in times_s]
    time_s = times_s[np.argmax(travels_m)]
    scene, camera = PLAY.scene(time_s + 0.12), operator.main(time_s)
    panned = replace(camera, pan_rad=camera.pan_rad + 0.01)
    picture = Picture.from_bgr(render(panned, Pitch(), scene))
    ball_px = panned.project(np.array([scene.ball_m]) + np.array([0, 0, 0.11]))[0]

    def motion_since(earlier):
        finder = BallFinder()
        first = finder.find(Picture.from_bgr(render(camera, Pitch(), earlier)), camera, People.nobody())
        found = finder.find(picture, panned, People.nobody())
        assert np.isnan(first.motions).all()
        return found.motions[np.hypot(*(found.centres - ball_px).T) < found.diameters][0]

    assert motion_since(scene) < 0.2 and motion_since(PLAY.scene(time_s)) > 0.7


def test_glances_between_full_searches_find_the_ball_where_it_is():
    hits = []
    for start_s in np.arange(0.5, 9):
        finder = BallFinder()
        for time_s in (start_s, start_s + 0.12):
            finder.find(*view(time_s)[:3])
        picture, camera, _, ball_px = view(start_s + 0.24)
        found = finder.glance(picture, camera, is_calm=True)
        hits.append(np.hypot(*(found.centres[0] - ball_px)) < found.diameters[0] / 2)
    assert np.mean(hits) > 0.7
