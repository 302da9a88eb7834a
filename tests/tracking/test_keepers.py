"""Who keeps goal, in the spells where colour or place alone would mislead."""

import numpy as np
import pandas as pd

from aspogamo.football.match import Match
from aspogamo.football.people import AWAY, GOALKEEPER, HOME, OFFICIAL
from aspogamo.football.pitch import Pitch
from aspogamo.identity.keepers import best_of_others
from aspogamo.identity.periods import side_votes
from aspogamo.identity.roles import Kind, kind_scores
from aspogamo.identity.tracklets import Tracklets
from aspogamo.pipeline.sides import with_keepers_kits


def standing(kit, point, look=0):
    return kit, 0, 5, point, np.add(point, 1), 0, look


def kinds_beside_play(scene, middle_x, *others):
    play = [standing(n % 2, (middle_x + n % 5, 3 * n - 14)) for n in range(10)]
    return kind_scores(Tracklets(scene.tracks(*play, *others)), Pitch()).argmax(axis=1)[len(play) :].tolist()


def test_a_keeper_far_off_his_line_is_no_referee(scene):
    assert kinds_beside_play(scene, -5, standing(OFFICIAL, (-32, -7)), standing(OFFICIAL, (0, 4))) == [
        Kind.KEEPER,
        Kind.REFEREE,
    ]


def test_an_attacker_in_the_goalmouth_is_no_keeper_while_the_keeper_is_there(scene):
    assert kinds_beside_play(scene, 36, standing(GOALKEEPER, (49, 1)), standing(AWAY, (50, -2), look=9)) == [
        Kind.KEEPER,
        Kind.AWAY,
    ]


def test_the_last_defender_is_no_keeper(scene):
    assert kinds_beside_play(scene, 25, standing(HOME, (42, 0))) == [Kind.HOME]


def test_whoever_takes_a_corner_attacks_that_end():
    crowd = [(46, y, is_home) for y in (-4, 0, 4) for is_home in (True, False)]
    for home_takes_it in (True, False):
        people = pd.DataFrame(
            [*crowd, (53, 34, home_takes_it), (48, 20, not home_takes_it)], columns=["x", "y", "is_home"]
        )
        vote = side_votes(people.assign(frame=0, is_away=~people["is_home"]), Pitch()).item()
        assert (vote < 0) == home_takes_it


def test_the_best_of_the_others_agrees_with_a_plain_search():
    random = np.random.default_rng(0)
    values, groups = random.integers(0, 5, 60).astype(float), random.integers(0, 25, 60)
    others = (groups[:, None] == groups) & ~np.eye(60, dtype=bool)
    assert best_of_others(values, groups).tolist() == np.where(others, values, -np.inf).max(axis=1).tolist()


def test_each_keeper_has_the_colour_of_his_own_shirt(scene):
    red, blue = (53, 80, 67), (32, 79, -108)  # CIELAB
    tracks = scene.tracks(*(standing(GOALKEEPER, (x, 0), np.tile(lab, 4)) for x, lab in ((-50, red), (50, blue))))
    rows = tracks[["frame"]].assign(source_track=tracks["track"], role="goalkeeper", detected=True)
    match = with_keepers_kits(Match(), rows.assign(team=np.where(tracks["x"] < 0, "home", "away")), tracks)
    assert np.allclose(match.kit_colours["home_goalkeeper"], (0, 0, 255), atol=5)
    assert np.allclose(match.kit_colours["away_goalkeeper"], (255, 0, 0), atol=5)
