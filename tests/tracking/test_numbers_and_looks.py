from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from aspogamo.football.people import HOME, PORTRAIT_SIZE
from aspogamo.football.pitch import Pitch
from aspogamo.football.shirts import Shown, packed
from aspogamo.identity.looks import look_vectors
from aspogamo.identity.shirt_numbers import clear_numbers, number_readings
from aspogamo.tracking.table import LOOK_COLUMNS, PORTRAIT_COLUMNS, READING_COLUMNS
from aspogamo.tracking.tracks import track_people


def reading(number, shown=Shown.BOTH_DIGITS, sureness=0.95):
    parts = [(5, shown), (10, number // 10), (10, number % 10)]
    return packed(np.log(np.hstack([sureness * np.eye(size)[one] + (1 - sureness) / size for size, one in parts])))


def standing(scene, count, seconds=20):
    return scene.tracks(*((HOME, 0, seconds, (5 * each, 0), (5 * each, 0)) for each in range(count)))


def with_readings(tracks, readings):
    values = np.zeros((len(tracks), len(READING_COLUMNS)), np.uint8)
    values[list(readings)] = list(readings.values())
    tracks[READING_COLUMNS] = values
    return tracks


def summed(tracks, track=0):
    rows, log_ratios = number_readings(tracks)
    return log_ratios[:][tracks.track.to_numpy()[rows] == track].sum(axis=0)


def test_readings_and_portraits_reach_their_own_rows_and_no_bridged_one(scene):
    paths = np.tile([(0.0, 0.0), (8.0, 0.0)], (20, 1, 1))
    paths[10:12, 0] = np.nan
    scans = []
    for *scan, people in scene.scans(paths, [HOME, HOME]):
        worn = [17, 23][-len(people) :]
        marks = np.repeat(np.uint8(worn)[:, None], PORTRAIT_SIZE, axis=1)
        scans.append((*scan, replace(people, shirt_readings=np.array([reading(n) for n in worn]), portraits=marks)))
    tracks = track_people(scans, Pitch())
    rows, log_ratios = number_readings(tracks)
    worn = np.where(tracks.x < 4, 17, 23)
    assert (tracks.detection < 0).sum() == 2
    assert rows.tolist() == np.flatnonzero(tracks.detection >= 0).tolist()
    assert (log_ratios[:].argmax(axis=1) == worn[rows]).all()
    assert (tracks[PORTRAIT_COLUMNS[-1]] == worn * (tracks.detection >= 0)).all()


def test_readings_far_apart_in_time_say_more_than_as_many_in_a_row(scene):
    together, apart = (
        summed(with_readings(standing(scene, 1), dict.fromkeys(range(0, 8 * step, step), reading(17))))
        for step in (1, 20)
    )
    assert together.argmax() == apart.argmax() == 17
    assert 1.3 * together[17] < apart[17]


def test_two_halves_make_a_number_and_one_half_makes_none(scene):
    tens, units = reading(20, Shown.TENS), reading(3, Shown.UNITS)
    half = softmax(summed(with_readings(standing(scene, 1), dict.fromkeys(range(0, 160, 20), tens))))
    assert half[2] + half[20:30].sum() > 0.99
    assert half.max() < 0.15
    whole = summed(with_readings(standing(scene, 1), {row: (tens, units)[row // 20 % 2] for row in range(0, 160, 20)}))
    assert softmax(whole)[23] > 0.9


def test_one_picture_gives_a_number_only_if_it_shows_all_of_it_clearly(scene):
    readings = {
        0: reading(17),
        1: reading(7, Shown.ONLY_DIGIT),
        2: reading(7, Shown.UNITS),
        3: reading(17, sureness=0.7),
    }
    np.testing.assert_equal(clear_numbers(with_readings(standing(scene, 1), readings))[:5], [17, 7, *[np.nan] * 3])


def test_a_number_that_is_read_on_the_whole_team_gives_way_to_a_players_own(scene):
    tracks = standing(scene, 10)
    stripes = dict.fromkeys(np.flatnonzero(tracks.frame % 60 == 0).tolist(), reading(11))
    own = dict.fromkeys(range(10, 160, 20), reading(17))
    assert len(own) < len(stripes) / 10
    assert summed(with_readings(tracks, stripes | own)).argmax() == 17


def portrayed(scene, dusk=0.0, seed=0):
    """Eight team-mates, seen in 20 shots. Three features are their own; others are pose, which is far louder."""
    random = np.random.default_rng(seed)
    walks = [(HOME, 30 * shot, 30 * shot + 12, (0, 0), (1, 1), shot) for shot in range(20) for _ in range(8)]
    tracks = scene.tracks(*walks)
    own = np.zeros((8, PORTRAIT_SIZE))
    own[:, :3] = 12 * (np.arange(8)[:, None] >> np.arange(3) & 1)
    poses = random.normal(size=(len(walks), 600, 4))[tracks.track, tracks.time_s.astype(int)]
    noise = poses @ random.normal(0, 6, (4, PORTRAIT_SIZE)) + random.normal(0, 6, (len(tracks), PORTRAIT_SIZE))
    light = dusk * tracks.time_s.to_numpy()[:, None] / 600
    tracks[PORTRAIT_COLUMNS] = (140 + own[tracks.track % 8] + noise - light).clip(1, 255).astype(np.uint8)
    return tracks


@pytest.mark.parametrize("dusk", [0, 20])
def test_a_match_teaches_the_looks_that_find_a_player_again(scene, dusk):
    tracks = portrayed(scene, dusk)
    vectors, weights = look_vectors(tracks)
    means = vectors[:].reshape(20, 8, -1, vectors[0].size).mean(axis=2)
    distances = np.linalg.norm(means[3, :, None] - means[15], axis=2)
    assert distances.argmin(axis=1).tolist() == list(range(8))
    assert np.linalg.norm(means[3] - means[15], axis=1).max() < 3
    assert weights.sum() == pytest.approx(0.95 * 160 * 12, rel=0.02)


def test_looks_are_scaled_to_a_second_of_sight(scene):
    tracks = portrayed(scene)
    seconds = pd.DataFrame(look_vectors(tracks)[0][:]).groupby([tracks.track, tracks.time_s.astype(int)])
    means = seconds.mean()[seconds.size() > 4]
    assert means.groupby(level=0).var().to_numpy().mean() == pytest.approx(1, abs=0.25)


def test_tracks_from_before_numbers_were_read_have_looks_from_their_colours(scene):
    tracks = portrayed(scene)
    tracks[LOOK_COLUMNS] = tracks[PORTRAIT_COLUMNS[: len(LOOK_COLUMNS)]].to_numpy(np.float32)
    tracks = tracks.drop(columns=[*READING_COLUMNS, *PORTRAIT_COLUMNS])
    rows, log_ratios = number_readings(tracks)
    assert (len(rows), log_ratios[:].shape) == (0, (0, 100))
    vectors, _ = look_vectors(tracks)
    means = vectors[:].reshape(20, 8, -1, vectors[0].size).mean(axis=2)
    assert np.linalg.norm(means[0, :, None] - means[1], axis=2).argmin(axis=1).tolist() == list(range(8))


@pytest.mark.parametrize("rows", [0, 1, 30, 400])
def test_too_little_footage_gives_no_evidence(scene, rows):
    tracks = standing(scene, 3).iloc[:rows]
    vectors, weights = look_vectors(tracks)
    assert len(vectors) == len(weights) == rows
    assert not vectors[:].any()
    assert not len(number_readings(tracks)[0])
