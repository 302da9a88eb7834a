"""The ball's path, from candidates made out of a known course."""

import numpy as np
import pytest

from aspogamo.ball.candidates import BallCandidates
from aspogamo.ball.path import COLUMNS, track_ball
from aspogamo.camera.follow.path import CameraPath
from aspogamo.football.people import People
from aspogamo.football.pitch import Pitch
from evaluation.rendering.cameras import aimed_camera

TIMES_S = np.arange(250) / 25
FRAMES = np.arange(len(TIMES_S))
CAMERAS = [aimed_camera((-10 + 2 * time_s, 0), 60) for time_s in TIMES_S]
GROUND_M = 0.11


def course(*legs):
    """The ball in each frame, through (time, x, y, whether it flies on from there)."""
    times_s, x, y, flies = np.array(legs, float).T
    leg = (np.searchsorted(times_s, TIMES_S, "right") - 1).clip(max=len(legs) - 2)
    z = GROUND_M + flies[leg] * 9.81 / 2 * (TIMES_S - times_s[leg]) * (times_s[leg + 1] - TIMES_S)
    return np.c_[np.interp(TIMES_S, times_s, x), np.interp(TIMES_S, times_s, y), z]


ROLLING = course((0, -20, -5, 0), (3, -2, 8, 0), (6, 12, -6, 0), (10, 20, 10, 0))
LOFTED = course((0, -20, -5, 0), (3, -12, -10, 1), (5.4, 14, 6, 0), (10, 24, 10, 0))


def people_at(camera, places_m):
    feet = camera.project(np.reshape(places_m, (-1, 2)).astype(float))
    heights = camera.person_height_px(feet)[:, None]
    unused = np.zeros((len(feet), 0))
    return People(np.c_[feet - heights * (0.2, 1), heights * (0.4, 1)], unused, np.ones(len(feet)), unused, unused)


def track(ball_m, hidden_s=(0, 0), others=lambda frame: [], people=lambda frame: [], score=0.9, seed=0):
    """`others` gives further (pixel, score) candidates for a frame."""
    random, scans = np.random.default_rng(seed), []
    for frame in FRAMES[::3]:
        camera, found = CAMERAS[frame], list(others(frame))
        if not hidden_s[0] <= TIMES_S[frame] < hidden_s[1]:
            found.append((camera.project(ball_m[frame, None])[0] + random.normal(0, 0.7, 2), score))
        centres = np.reshape([pixel for pixel, _ in found], (-1, 2))
        diameters = camera.person_height_px(centres) * 0.22 / 1.8
        balls = BallCandidates(centres, diameters, np.array([score for _, score in found]), np.full(len(found), np.nan))
        scans.append((frame, TIMES_S[frame], 0, camera, people_at(camera, people(frame)), balls))
    return track_ball(scans, camera_path(), TIMES_S, Pitch())


def camera_path():
    parameters = np.array([camera.parameters for camera in CAMERAS])
    status, covariances = np.full(len(FRAMES), "tracked"), np.zeros((len(FRAMES), 3, 3))
    return CameraPath(FRAMES, status, 0 * FRAMES, parameters, covariances, CAMERAS[0].size_px)


def errors_m(table, ball_m):
    return np.hypot(*(table[["x", "y"]].to_numpy() - ball_m[table["frame"], :2]).T)


def mark(x, y, score):
    return lambda frame: [(CAMERAS[frame].project(np.array([[x, y, GROUND_M]]))[0], score)]


def test_skipped_frames_get_a_box_on_the_ball():
    table = track(ROLLING)
    pixels = np.array([camera.project(point[None])[0] for camera, point in zip(CAMERAS, ROLLING, strict=True)])
    centres = table[["left", "top"]].to_numpy() + table[["width", "height"]].to_numpy() / 2
    assert table["frame"].tolist() == FRAMES.tolist() and table["visible"].all()
    assert np.abs(centres - pixels).max() < 4
    assert errors_m(table, ROLLING).max() < 0.6 and table["z"].max() < 0.3


@pytest.mark.parametrize("seed", range(3))
def test_a_flying_ball_is_not_put_where_its_pixel_meets_the_ground(seed):
    table = track(LOFTED, seed=seed)
    top = LOFTED[:, 2].argmax()
    behind = CAMERAS[top].to_ground(CAMERAS[top].project(LOFTED[top, None]))[0]
    assert np.hypot(*(behind - LOFTED[top, :2])) > 25
    assert errors_m(table, LOFTED).max() < 4
    assert table["z"].max() == pytest.approx(LOFTED[top, 2], abs=1)


def test_a_flight_lost_against_the_stands_is_bridged_and_marked():
    table = track(LOFTED, hidden_s=(3.6, 4.9))
    lost = table[table["time_s"].between(3.6, 4.8)]
    assert not lost["visible"].any() and lost["left"].isna().all()
    assert errors_m(lost, LOFTED).max() < 4 and lost["z"].min() > 3


@pytest.mark.parametrize(
    "decoy",
    [mark(0, 0, 0.95), mark(5, 37, 0.99), mark(3, 20, 0.95), lambda frame: [(np.array([500.0, 420.0]), 0.95)]],
    ids=["centre spot", "spare ball", "litter", "graphic"],
)
def test_a_better_looking_decoy_is_not_followed_even_while_the_ball_is_hidden(decoy):
    table = track(ROLLING, hidden_s=(6, 8.5), others=decoy, score=0.8)
    assert errors_m(table[table["visible"]], ROLLING).max() < 1
    assert table["visible"].sum() > 0.7 * len(FRAMES)


def test_a_towel_behind_the_keeper_does_not_outrank_a_ball_that_is_seen_for_a_while():
    attack = course((0, 20, -12, 0), (5, 28, -10, 0), (10, 34, 4, 0))
    table = track(attack, hidden_s=(0, 7), others=mark(53.5, 2, 0.99), people=lambda frame: [(51, 1)], score=0.5)
    assert table["time_s"].min() > 6.9 and len(table) > 70 and errors_m(table, attack).max() < 1


def test_a_sock_does_not_take_over_from_a_lost_ball():
    runner = course((0, -12, 0, 0), (3, -2, 8, 0), (10, 6, 22, 0))

    def sock(frame):
        return [(CAMERAS[frame].project(runner[frame, None])[0], 0.1)]

    table = track(ROLLING, hidden_s=(3, 99), others=sock, people=lambda frame: [runner[frame, :2]])
    assert 2.8 < table["time_s"].max() < 3.7


def test_a_pass_that_is_under_way_when_the_shot_starts_is_followed():
    passed = course((0, -25, 5, 0), (1.5, 5, 0, 0), (10, 5, 0, 0))
    table = track(passed, hidden_s=(1.5, 99), score=0.4)
    assert table["visible"].sum() > 33 and errors_m(table, passed).max() < 1


def test_a_hard_clearance_does_not_start_by_rolling_backwards():
    cleared, velocity = course((0, -30, -2, 0), (10, -30, -2, 0)), np.array([24.0, -6.0, 15.0])
    for frame in FRAMES[50:]:
        cleared[frame] = cleared[frame - 1] + velocity / 25
        velocity -= (0.013 * np.linalg.norm(velocity) * velocity + (0, 0, 9.81)) / 25
        if cleared[frame, 2] < GROUND_M:
            cleared[frame, 2], velocity = GROUND_M, velocity * (0.3, 0.3, 0)
    table = track(cleared, people=lambda frame: [(-31.5, -2)])
    assert errors_m(table, cleared).max() < 3 and table["z"].max() == pytest.approx(cleared[:, 2].max(), abs=1)


def test_a_ball_waiting_for_its_taker_is_seen():
    waiting = course((0, 0, 0, 0), (6, 0, 0, 0), (10, 20, 10, 0))
    assert track(waiting, people=lambda frame: [(1.5, 1)])["visible"].sum() == len(FRAMES)


def test_a_ball_that_is_lost_has_no_rows():
    dribble = course((0, -20, 0, 0), (2, -8, 0, 0), (5, -4, 12, 0), (8, 4, 0, 0), (10, 18, 0, 0))
    table = track(dribble, hidden_s=(2, 8))
    assert not table["time_s"].between(2.1, 7.9).any() and len(table) > 90


def test_a_ball_in_a_keepers_hands_is_placed_at_the_keeper():
    carried = course((0, -44, 5, 0), (7, -37, 9, 0), (10, -22, 6, 0))
    carried[:, 2] += np.interp(TIMES_S, (7, 7.3), (1.0, 0.0))
    table = track(carried, people=lambda frame: [carried[min(frame, 175), :2] - (0.3, 0)], score=0.95)
    assert table["visible"].sum() == len(FRAMES) and errors_m(table, carried)[:170].max() < 1


def test_a_ball_behind_a_player_in_midfield_stays_on_the_ground():
    waiting = course((0, 0, 4, 0), (4, 0, 4, 0), (10, 20, 10, 0))
    table = track(waiting, people=lambda frame: [(0.1, 0)])
    assert table["visible"].sum() == len(FRAMES) and errors_m(table, waiting).max() < 1


def test_faint_boots_alone_are_no_ball():
    def boots(frame):
        return [(CAMERAS[frame].project(ROLLING[frame // 3, None])[0], 0.02)]

    assert track(ROLLING, hidden_s=(0, 99), others=boots).empty


def test_no_scans_give_an_empty_table():
    table = track_ball([], camera_path(), TIMES_S, Pitch())
    assert table.empty and list(table.columns) == COLUMNS
