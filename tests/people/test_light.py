"""Dusk, sun and shade."""

import json

import numpy as np

from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.colour.light import Light, in_even_light, learn_light
from aspogamo.detection.detector import PeopleDetector
from aspogamo.football.people import AWAY, HOME
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.survey import _in_lasting_order, find_kits
from aspogamo.video.reader import Video
from aspogamo.video.writer import Encoding, write_video

MATCH = ["white", "red"] * 7 + ["yellow"]
DAY, DUSK = np.ones(3), np.array([0.55, 0.42, 0.36])


def calibration_of(pictures):
    calibration = Calibration(pictures[0].size_px, Rig(), learn_grass([picture.bgr() for picture in pictures]))
    return calibration.grass, find_kits([(picture, None) for picture in pictures], calibration)


def share_right(drawn, picture, grass, kits):
    people = PeopleDetector(grass, kits).detect(picture, drawn.camera)
    if not len(people):
        return 0
    nearest, gaps = drawn.nearest(people)
    is_right = people.class_scores[nearest[:-1], [HOME, AWAY] * 7] > 0.8
    return np.mean(is_right & (gaps[:-1] < 0.2))


def test_the_colours_of_the_day_still_hold_at_dusk(scene, tmp_path):
    scenes = [scene(MATCH, light=light, seed=n) for n, light in enumerate(np.linspace(DAY, DUSK, 14))]
    scenes = scenes[:1] * 4 + scenes + scenes[-1:] * 4
    write_video(tmp_path / "dusk.mp4", (drawn.picture.bgr() for drawn in scenes), 0.1, Encoding(preset="ultrafast"))
    video = Video(tmp_path / "dusk.mp4")
    light = learn_light([picture.bgr(480) for picture in video.pictures()], range(len(scenes)), video.frame_rate_hz)
    even = in_even_light(video, Light.from_dict(json.loads(json.dumps(light.to_dict()))))
    shares = [share_right(scenes[-1], each.picture(21), *calibration_of([each.picture(0)])) for each in (video, even)]
    assert shares[0] < 0.5
    assert shares[1] == 1


def test_a_pan_into_the_sun_is_no_change_of_light(scene):
    shade, sun = (scene([], light=(gain,) * 3).picture.bgr(480) for gain in (1, 1.6))
    assert learn_light([sun if n % 10 in (4, 5, 6) else shade for n in range(30)], range(0, 30_000, 1000), 25) is None
    assert learn_light([shade] * 6 + [sun] * 6, range(0, 300, 25), 25) is None


def test_players_keep_their_team_in_a_light_that_the_kits_were_not_learned_in(scene):
    _, kits = calibration_of([scene(MATCH, light=(0.5,) * 3).picture])
    grass = learn_grass([scene([], light=(gain,) * 3).picture.bgr() for gain in [0.5] * 8 + [1]])
    drawn = scene(MATCH, seed=1)
    assert share_right(drawn, drawn.picture, grass, kits) == 1


def test_every_part_of_a_video_has_the_same_home_team(scene, tmp_path):
    """The two kits are about as light, and each half shows one of them brighter."""
    scenes = [scene(["red", "navy"] * 7, seed=n).picture.bgr().copy() for n in range(4)]
    for bgr in scenes[2:]:
        is_navy = (np.abs(bgr - np.array([75, 35, 25])).max(axis=2) < 25)[..., None]
        np.copyto(bgr, np.uint8([200, 110, 70]), where=is_navy)
    write_video(tmp_path / "a.mp4", scenes, 1, Encoding(preset="ultrafast"))
    video = Video(tmp_path / "a.mp4")
    parts = [calibration_of(list(video.pictures(frames)))[1] for frames in ([0, 1], [2, 3])]
    assert len({np.argmax(kits.display_bgr["home"]) for kits in parts}) == 2
    assert len({np.argmax(_in_lasting_order(kits, video).display_bgr["home"]) for kits in parts}) == 1
