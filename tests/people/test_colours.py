import json

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from aspogamo.colour.grass import Grass, field_hull, learn_grass
from aspogamo.colour.kits import Kits
from aspogamo.colour.mixture import ColourClass, code_colours, colour_codes
from aspogamo.colour.words import colour_word, kits_in_words, nearer_team, parse_colour
from aspogamo.errors import InputError

RED, WHITE, BLUE = (40, 35, 200), (235, 235, 235), (200, 80, 30)


def paint(colour):
    return np.random.default_rng(0).normal(colour, 4, (80, 3)).clip(0, 255).astype(np.uint8)


def test_a_colour_code_names_the_cell_that_holds_the_colour():
    colours = np.random.default_rng(0).integers(0, 256, (500, 3), np.uint8)
    assert (np.abs(code_colours()[colour_codes(colours)] - colours) <= (3.5, 1.5, 3.5)).all()


def test_tables_hold_the_mixtures_density_and_distance():
    covariance = np.array([[200, 120, 40], [120, 300, 90], [40, 90, 150.0]])
    means = np.array([[50, 120, 80], [20, 60, 40.0]])
    colours = ColourClass(np.array([0.7, 0.3]), means, np.array([covariance] * 2))
    codes = colour_codes(np.random.default_rng(0).normal(means[0], 15, (50, 3)).astype(np.uint8))
    points = code_colours()[codes]
    density = np.array([0.7, 0.3]) @ [multivariate_normal(mean, covariance).pdf(points) for mean in means]
    squares = [((points - mean) @ np.linalg.inv(covariance) * (points - mean)).sum(axis=1) for mean in means]
    assert colours.density_table[codes] == pytest.approx(density, rel=1e-2)
    assert colours.distance_table[codes] == pytest.approx(np.sqrt(np.min(squares, axis=0)), abs=1e-2)


@pytest.mark.parametrize("light", [(1, 1, 1), (0.8, 1.1, 1.5), (1.5, 1, 0.7)], ids=["green", "straw", "bluish"])
def test_grass_is_found_in_sun_and_shade_and_its_hull_holds_the_people(scene, light):
    drawn = scene(["white", "red"] * 4, shade=0.45, light=light)
    bgr = drawn.picture.bgr()
    mask = learn_grass([bgr]).mask(bgr)
    hull = field_hull(mask)
    u, v = (drawn.feet_px - np.outer(drawn.camera.person_height_px(drawn.feet_px), (0, 0.68))).astype(int).T
    assert (mask[200:, :400] > 0).mean() > 0.95
    assert (mask[200:, 560:] > 0).mean() > 0.95
    assert not mask[v, u].any()
    assert hull[v, u].all()
    assert not hull[:110].any()


def test_pictures_without_a_field_give_no_grass():
    crowd = np.random.default_rng(0).integers(0, 256, (180, 320, 3), np.uint8)
    assert learn_grass([crowd, np.zeros_like(crowd), np.full_like(crowd, 128)]) is None


def test_doubtful_colours_are_grass_only_where_they_touch_sure_grass():
    grass = Grass(ColourClass(np.ones(1), np.array([[52.0, 122, 84]]), 100 * np.eye(3)[None]))
    sure, doubtful = (52, 122, 84), (52, 154, 84)
    row = np.array([[doubtful, doubtful, sure, doubtful, WHITE, doubtful]], np.uint8)
    assert grass.mask(row).tolist() == [[255, 255, 255, 255, 0, 0]]


def test_refined_grass_follows_fading_light(scene):
    bgr = scene([]).picture.bgr(480)
    first = followed = learn_grass([bgr])
    for share in np.linspace(1, 0.6, 60):
        dusk = (bgr * np.float32([1, share, share])).astype(np.uint8)
        followed = followed.refined(dusk)
    assert (first.mask(dusk)[100:] > 0).mean() < 0.2
    assert (followed.mask(dusk)[100:] > 0).mean() > 0.95


def test_painted_kits_survive_a_file_and_home_can_be_named_by_colour():
    kits = Kits.from_pixels({"away": {"shirt": paint(WHITE)}, "home": {"shirt": paint(RED)[:1]}})
    kits = Kits.from_dict(json.loads(json.dumps(kits.to_dict())))
    assert not kits.alike
    assert kits.home_is_painted
    assert nearer_team("Dark Red", kits.display_bgr) == ("home", True)
    assert nearer_team("#fff", kits.display_bgr) == ("away", True)


def test_a_named_colour_finds_a_shirt_that_the_video_has_dulled():
    shirts = {"home": (236, 225, 216), "away": (70, 72, 57)}
    assert [nearer_team(colour, shirts) for colour in ("navy", "blue", "black")] == [("away", True)] * 3
    assert not nearer_team("green", {"home": RED, "away": BLUE})[1]


@pytest.mark.parametrize("word", ["white", "black", "grey", "red", "orange", "yellow", "green", "sky blue", "navy"])
def test_a_colour_is_called_by_its_name(word):
    assert colour_word(parse_colour(word)) == word


def test_the_words_for_any_two_kits_can_be_typed_back():
    for home, away in np.random.default_rng(0).integers(0, 256, (300, 2, 3)).tolist():
        shirts = {"home": tuple(home), "away": tuple(away)}
        assert [nearer_team(word, shirts) for word in kits_in_words(shirts).values()] == [
            ("home", True),
            ("away", True),
        ]


def test_painting_one_team_takes_the_other_from_the_learned_kits():
    learned = Kits.from_pixels({"home": {"shirt": paint(WHITE)}, "away": {"shirt": paint(BLUE)}})
    kits = Kits.from_pixels({"home": {"shirt": paint(BLUE)}}, learned)
    assert kits.display_bgr["away"] == pytest.approx(WHITE, abs=8)
    with pytest.raises(InputError, match="both teams"):
        Kits.from_pixels({"home": {"shirt": paint(BLUE)}})


@pytest.mark.parametrize("text", ["", "reddish", "#12", "#gggggg"])
def test_what_is_no_colour_is_refused_by_name(text):
    with pytest.raises(InputError, match=f"'{text}' is not a colour"):
        parse_colour(text)


def test_a_learned_mixture_explains_its_pixels_as_well_as_scikit_learns():
    random = np.random.default_rng(0)
    stripes = [((30, 30, 200), 6, 600), ((235, 235, 235), 12, 500), ((40, 45, 120), 20, 390), ((250, 10, 10), 1, 10)]
    pixels = np.concatenate([random.normal(mean, sigma, (count, 3)) for mean, sigma, count in stripes]).clip(0, 255)
    ours, theirs = ColourClass.learn(pixels, 4), GaussianMixture(4, reg_covar=9, random_state=0).fit(pixels)
    order, their_order = ours.weights.argsort(), theirs.weights_.argsort()
    assert ours.means[order] == pytest.approx(theirs.means_[their_order], abs=0.5)
    assert ours.covariances[order] == pytest.approx(theirs.covariances_[their_order], rel=0.05, abs=1)


def test_pixels_of_one_colour_are_learned():
    colours = ColourClass.learn(np.full((40, 3), 200), 4)
    assert colours.distance_table[colour_codes(np.uint8([[200] * 3, [160] * 3]))].round().tolist() == [2, 21]
