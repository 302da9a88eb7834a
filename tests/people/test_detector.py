from dataclasses import replace

import cv2
import numpy as np
import pytest

from aspogamo.colour.grass import learn_grass
from aspogamo.colour.kits import learn_kits
from aspogamo.detection.cues.sizes import Sizes
from aspogamo.detection.detector import PeopleDetector
from aspogamo.detection.likelihood import Weights
from aspogamo.football.people import AWAY, GOALKEEPER, HOME, OFFICIAL
from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture

MATCH = ["white", "red"] * 7 + ["yellow"]


def learned_from(picture):
    grass = learn_grass([picture.bgr()])
    return PeopleDetector(grass, learn_kits([(picture, PeopleDetector(grass).detect(picture))], grass))


def sure(people):
    return people[people.scores >= 0.5]


@pytest.fixture(scope="module")
def detector(scene):
    return learned_from(scene(MATCH).picture)


@pytest.mark.parametrize("with_camera", [True, False])
def test_everyone_is_found_once_and_within_their_covariance(scene, detector, with_camera):
    drawn = scene(MATCH, seed=1)
    people = sure(detector.detect(drawn.picture, drawn.camera if with_camera else None))
    nearest, gaps = drawn.nearest(people)
    errors = people.feet_px[nearest] - drawn.feet_px
    assert len(people) == len(MATCH)
    assert gaps.max() < 0.15
    assert (errors**2 / people.covariances[nearest].diagonal(axis1=1, axis2=2)).max() < 9


def test_the_papers_cues_find_people_without_the_network(scene, detector):
    drawn = scene(MATCH, seed=2)
    paper = replace(detector, weights=Weights(network=0, size=0, templates=3, compactness=3, height=2, echo=4))
    people = sure(paper.detect(drawn.picture, drawn.camera))
    assert (drawn.nearest(people)[1] < 0.25).sum() >= len(MATCH) - 1
    assert len(people) <= len(MATCH) + 1


@pytest.mark.parametrize(
    ("lighter", "darker", "shade"),
    [("white", "navy", 1), ("white", "green", 1), ("striped", "navy", 1), ("white", "red", 0.5)],
)
def test_kits_are_learned_from_one_picture_with_the_lighter_shirt_at_home(scene, lighter, darker, shade):
    kits = [lighter, darker] * 7 + ["yellow"]
    detector = learned_from(scene(kits, shade=shade).picture)
    drawn = scene(kits, shade=shade, seed=3)
    people = sure(detector.detect(drawn.picture, drawn.camera))
    classes = people.class_scores[drawn.nearest(people)[0]].argmax(axis=1)
    assert classes[:-1].tolist() == [HOME, AWAY] * 7
    assert classes[-1] in (OFFICIAL, GOALKEEPER)
    assert not detector.kits.alike


def test_one_kit_on_both_teams_is_reported(scene):
    assert learned_from(scene(["red"] * 14).picture).kits.alike


def test_too_few_people_give_no_kits(scene):
    assert learned_from(scene(["red", "white"]).picture).kits is None


def test_a_kit_never_seen_is_in_neither_team(scene, detector):
    drawn = scene(["violet"])
    (scores,) = sure(detector.detect(drawn.picture, drawn.camera)).class_scores
    assert scores[[HOME, AWAY]].sum() < 0.2


def test_overlapping_opponents_are_two_people_in_their_own_kits(scene, detector):
    drawn = scene(["white", "red"], [(5, 0), (5.45, 1.0)])
    people = sure(detector.detect(drawn.picture, drawn.camera))
    assert len(people) == 2
    assert people.class_scores[drawn.nearest(people)[0]].argmax(axis=1).tolist() == [HOME, AWAY]


def test_a_prediction_raises_a_score_but_makes_nobody_from_grass(scene, detector):
    drawn = scene(["red"], [(5, 0)])
    alone = detector.detect(drawn.picture, drawn.camera)[:1]
    predicted = np.vstack([alone.boxes, alone.boxes + np.array([150, 0, 0, 0])])
    helped = sure(detector.detect(drawn.picture, drawn.camera, None, predicted))
    assert len(helped) == 1
    assert helped.scores[0] > alone.scores[0]


def test_people_far_beyond_the_lines_or_in_graphics_are_left_out(scene, detector):
    drawn = scene(["red"] * 3, [(-8, 0), (8, 0), (4, 30)])
    graphics = np.zeros((27, 48), bool)
    graphics[:, :20] = True
    assert len(sure(detector.detect(drawn.picture, drawn.camera))) == 3
    people = replace(detector, graphics_mask=graphics).detect(drawn.picture, drawn.camera, Pitch(100, 46))
    assert (drawn.nearest(people)[1] < 0.2).tolist() == [False, True, False]


def test_kits_follow_a_change_of_light(scene, detector):
    following = replace(detector)
    drawn = scene(MATCH, seed=4)
    for step, red in enumerate(np.linspace(1, 0.72, 24)):
        picture = Picture.from_bgr(cv2.multiply(drawn.picture.bgr(), (1, 1, red, 0)), step, 10.0 * step)
        following.grass = following.grass.refined(picture.bgr()).refined(picture.bgr())
        followed = sure(following.detect(picture, drawn.camera))
    unfollowed = sure(replace(detector, grass=following.grass).detect(picture, drawn.camera))
    assert (followed.class_scores[:, HOME] > 0.9).sum() == 7
    assert (unfollowed.class_scores[:, HOME] > 0.9).sum() < 4


def test_people_twelve_pixels_tall_are_found(scene):
    drawn = scene(MATCH, seed=5)
    small = Picture.from_bgr(cv2.resize(drawn.picture.bgr(), (320, 180), interpolation=cv2.INTER_AREA))
    people = sure(learned_from(small).detect(small))
    assert people.boxes[:, 3].min() < 13
    assert (drawn.nearest(replace(people, boxes=people.boxes * 3))[1] < 0.3).all()


@pytest.mark.parametrize("shape", [(540, 960), (16, 16), (400, 20), (6, 900)])
@pytest.mark.parametrize("colour", [(0, 0, 0), (55, 125, 85)])
def test_an_empty_picture_of_any_shape_holds_nobody(detector, shape, colour):
    assert len(detector.detect(Picture.from_bgr(np.full((*shape, 3), colour, np.uint8)))) == 0


def test_sizes_from_boxes_ignore_a_false_one():
    feet = np.linspace(200, 900, 12)
    heights = 0.12 * feet + 20
    heights[2] *= 3
    sizes = Sizes.from_boxes(np.c_[feet, feet - heights, heights / 2, heights])
    assert sizes.at_feet(feet) == pytest.approx(0.12 * feet + 20, rel=0.08)


@pytest.mark.parametrize(("kit", "team", "turns"), [("white", HOME, 1), ("red", AWAY, -1)])
def test_someone_who_has_fallen_is_found_where_the_tracker_misses_him(scene, detector, kit, team, turns):
    drawn = scene([kit], [(6, 0)])
    (u, v), height = drawn.feet_px[0].astype(int), drawn.camera.person_height_px(drawn.feet_px)[0]
    half, bgr = round(0.6 * height), scene([]).picture.bgr().copy()
    middle = v - round(height / 2)
    standing = drawn.picture.bgr()[middle - half : middle + half, u - half : u + half]
    bgr[v - half : v + half, u - half : u + half] = np.rot90(standing, turns)
    predicted = np.array([[u - 0.2 * height, v - height, 0.4 * height, height]])
    people = sure(detector.detect(Picture.from_bgr(bgr), drawn.camera, Pitch(), predicted))
    assert people.class_scores.argmax(axis=1).tolist() == [team]
    assert np.linalg.norm(people.feet_px - (u, v)) < 0.35 * height


def test_watched_places_and_blobs_give_the_people_that_the_whole_picture_does(scene, detector):
    drawn = scene(MATCH, seed=1)
    everywhere = sure(detector.detect(drawn.picture, drawn.camera))
    centres_px = everywhere.boxes[:, :2] + everywhere.boxes[:, 2:] / 2
    for watched_px in (centres_px + 5, np.array([(-900.0, 50), (np.nan, np.nan)])):
        people = sure(detector.detect(drawn.picture, drawn.camera, watched_px=watched_px))
        assert len(people) == len(everywhere)
        assert drawn.nearest(people)[1].max() < 0.15
