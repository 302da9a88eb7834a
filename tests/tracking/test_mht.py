from itertools import product

import numpy as np
import pytest
from filterpy.kalman import KalmanFilter, rts_smoother

from aspogamo.football.people import AWAY, HOME, People
from aspogamo.football.pitch import Pitch
from aspogamo.tracking import kalman
from aspogamo.tracking.mht import Tracker
from aspogamo.tracking.ranking import ranked_assignments
from aspogamo.tracking.table import TRACK_COLUMNS
from aspogamo.tracking.tracks import track_people

PITCH = Pitch()


def walk(*corners, scans):
    """A path through evenly timed corners."""
    knots = np.linspace(0, scans - 1, len(corners))
    return np.stack([np.interp(np.arange(scans), knots, axis) for axis in np.transpose(corners)], axis=1)


def crowd(seed, people=14, scans=80):
    """People milling about in a few square metres each, as at a corner."""
    random, phases = np.random.default_rng(seed), np.arange(scans)[:, None, None] * 0.12
    homes, shape = random.uniform((-5, -5), (5, 5), (people, 2)), (3, 1, people, 2)
    return homes + np.sin(random.uniform(0.3, 1.4, shape) * phases + random.uniform(0, 7, shape)).sum(axis=0)


def share_on_own_track(tracks, paths):
    """Of each person's scans, the share that their best track follows within a metre."""
    is_near = np.linalg.norm(paths[tracks.frame // 3] - tracks[["x", "y"]].to_numpy()[:, None], axis=2) < 1
    return np.array([is_near[tracks.track == track].sum(axis=0) for track in set(tracks.track)]).max(axis=0) / len(
        paths
    )


@pytest.mark.parametrize("seed", range(25))
def test_assignments_come_in_the_order_of_an_exhaustive_search(seed):
    random = np.random.default_rng(seed)
    detections, tracks = random.integers(0, 5, 2)
    gains = np.where(random.random((detections, tracks)) < 0.7, random.normal(1, 2, (detections, tracks)), -np.inf)
    parents, scores = random.random((3, tracks)) < 0.8, random.normal(0, 1, 3)
    totals = []
    for parent, score in zip(parents, scores, strict=True):
        for choice in product([None, *np.flatnonzero(parent)], repeat=detections):
            pairs = [(row, track) for row, track in enumerate(choice) if track is not None]
            if len({track for _, track in pairs}) == len(pairs):
                totals.append(score + sum(gains[pair] for pair in pairs))
    expected = [total for total in sorted(totals, reverse=True) if total >= max(totals) - 5][:20]
    assert [score for score, _, _ in ranked_assignments(gains, parents, scores, 20, 5.0)] == pytest.approx(expected)


def test_the_smoother_agrees_with_filterpy_at_irregular_times():
    random = np.random.default_rng(0)
    times_s, points = np.cumsum(random.uniform(0.04, 0.3, 20)), random.normal(0, 1, (20, 2))
    noise = np.tile([[0.1, 0.05], [0.05, 0.3]], (20, 1, 1))
    points[[9, 10, 15]] = np.nan
    means, covariances = kalman.smooth(np.array([0, 6]), times_s, points, noise)

    reference = KalmanFilter(4, 2)
    (reference.x,), (reference.P,) = kalman.start(points[6:7], noise[6:7])
    reference.H, reference.R = np.eye(2, 4), noise[0]
    transitions, noises = kalman.motion(np.diff(times_s[6:]))
    filtered = [(reference.x.copy(), reference.P.copy())]
    for point, transition, process_noise in zip(points[7:], transitions, noises, strict=True):
        reference.predict(F=transition, Q=process_noise)
        reference.update(None if np.isnan(point[0]) else point)
        filtered.append((reference.x.copy(), reference.P.copy()))
    states, spreads = map(np.array, zip(*filtered, strict=True))
    expected = rts_smoother(states, spreads, [*transitions, None], [*noises, None])
    assert means[6:] == pytest.approx(expected[0])
    assert covariances[6:] == pytest.approx(expected[1])


def test_misses_are_bridged_and_false_alarms_dropped(scene):
    paths = np.stack([walk((x, -10), (x + 4, 10), scans=60) for x in range(-15, 15, 5)], axis=1)
    tracks = track_people(scene.scans(paths, [HOME, AWAY] * 3, miss_chance=0.15, false_per_scan=3), PITCH)
    assert tracks.track.nunique() == 6
    assert share_on_own_track(tracks, paths).min() > 0.9
    bridged = tracks[tracks.detection < 0]
    feet = np.c_[bridged.left + bridged.width / 2, bridged.top + bridged.height]
    assert len(bridged) > 30
    assert np.abs(feet - scene.camera().project(bridged[["x", "y"]].to_numpy())).max() < 10


def test_someone_hidden_in_anothers_blob_keeps_a_track_and_moves_with_the_blob(scene):
    front = walk((0, 0), (0, 0), (0, 0), (2.5, 0), (2.5, 0), (2.5, 0), scans=46)
    behind = front + walk((-3, 1), (-2, 1), (0, 1), (0, 1), (2, 1), (3, 1), scans=46)
    paths = np.stack([front, behind], axis=1)
    tracks = track_people(scene.scans(paths, [HOME, AWAY]), PITCH)
    assert (tracks.detection < 0).sum() >= 10
    assert share_on_own_track(tracks, paths).tolist() == [1, 1]


def test_kits_decide_who_turned_back_when_opponents_meet(scene):
    paths = np.stack([walk((-5, 0), (0, 0), (-5, 0), scans=41), walk((5, 0.5), (0, 0.5), (5, 0.5), scans=41)], axis=1)
    assert share_on_own_track(track_people(scene.scans(paths, [HOME, AWAY]), PITCH), paths).min() == 1


def test_many_hypotheses_follow_a_crowd_better_than_one(scene):
    def followed(hypotheses, seed):
        scans = scene.scans(crowd(seed), [HOME, AWAY] * 7, seed, miss_chance=0.1, false_per_scan=1)
        return share_on_own_track(track_people(scans, PITCH, hypotheses), crowd(seed)).mean()

    one, many = (np.mean([followed(hypotheses, seed) for seed in range(4)]) for hypotheses in (1, 24))
    assert many > max(one + 0.02, 0.85)


def test_every_detection_gets_one_track_and_no_track_gets_two_in_a_scan(scene):
    tracker = Tracker(PITCH)
    scans = scene.scans(crowd(0, people=22), [HOME] * 22, miss_chance=0.2, false_per_scan=5)
    counts = [len(tracker.step(time_s, camera, people)) for _, time_s, _, camera, people in scans]
    assert tracker.tags().min() >= 0
    assert [len(set(tags)) for tags in np.split(tracker.tags(), np.cumsum(counts)[:-1])] == counts


def test_predicted_boxes_follow_the_runner_and_the_camera(scene):
    tracker, camera = Tracker(PITCH, hypotheses=1), scene.camera()
    assert tracker.predicted_boxes(0.0, camera).shape == (0, 4)
    for time_s in np.arange(10) * 0.12:
        tracker.step(time_s, camera, scene.people(camera, (5 * time_s, 0), [HOME]))
    panned = scene.camera(pan_rad=0.05)
    assert tracker.predicted_boxes(1.4, panned) == pytest.approx(scene.people(panned, (7, 0), [HOME]).boxes, abs=3)


def test_a_cut_ends_every_track(scene):
    scans = [(*scan[:2], scan[0] // 30, *scan[3:]) for scan in scene.scans(np.zeros((20, 1, 2)), [HOME])]
    assert track_people(scans, PITCH).groupby("track").shot.unique().map(list).tolist() == [[0], [1]]


@pytest.mark.parametrize("count", [0, 1, 5])
def test_an_empty_pitch_gives_an_empty_table(scene, count):
    tracks = track_people([(frame, frame / 25, 0, scene.camera(), People.nobody()) for frame in range(count)], PITCH)
    assert tracks.empty
    assert tracks.dtypes.to_dict() == TRACK_COLUMNS


@pytest.mark.parametrize("step_s", [0.04, 0.12, 0.2])
def test_a_glimpse_is_no_track_and_a_second_is_one_at_any_rate(scene, step_s):
    camera, scans = scene.camera(), []
    for scan, time_s in enumerate(np.arange(0, 3, step_s)):
        points = [(0, 0), *[(8, 5)] * int(time_s < 0.11), *[(-8, 5)] * int(1 < time_s < 2)]
        scans.append((scan, time_s, 0, camera, scene.people(camera, points, [HOME] * len(points))))
    tracks = track_people(scans, PITCH, step_s=step_s)
    assert sorted(tracks.groupby("track").x.mean().round()) == [-8, 0]


def test_scans_in_which_nobody_was_sought_get_their_rows_from_the_others(scene):
    paths = np.stack([walk((x, -10), (x + 4, 10), scans=61) for x in range(-15, 15, 5)], axis=1)
    scans = [scan if index % 2 else (*scan[:4], None) for index, scan in enumerate(scene.scans(paths, [HOME] * 6))]
    tracks = track_people(scans, PITCH)
    assert tracks.groupby("track").size().tolist() == [61] * 6
    assert (tracks.detection >= 0).all()
    assert share_on_own_track(tracks, paths).min() == 1
    assert track_people(scans[:1], PITCH).empty


def test_a_newborn_is_watched_as_far_as_he_can_run(scene):
    tracker, camera = Tracker(PITCH, hypotheses=1), scene.camera()
    tracker.step(0.0, camera, scene.people(camera, (0, 0), [HOME]))
    runner, beside = camera.project(np.array([(7 * 0.24, 0), (7 * 0.24 + 0.7, 0)]), 0.9)
    assert np.hypot(*(tracker.possible_centres(0.24, camera) - runner).T).min() < np.hypot(*(beside - runner))


@pytest.mark.parametrize(("speed_m_s", "is_calm"), [(1, True), (5, False)])
def test_walkers_are_calm_and_runners_are_not(scene, speed_m_s, is_calm):
    tracker, camera = Tracker(PITCH, hypotheses=1), scene.camera()
    for time_s in np.arange(10) * 0.12:
        tracker.step(time_s, camera, scene.people(camera, [(speed_m_s * time_s, y) for y in (-5, 0, 5)], [HOME] * 3))
    assert tracker.is_calm() == is_calm


def test_second_boxes_on_one_person_make_no_second_track(scene):
    camera, scans = scene.camera(), []
    for scan in range(60):
        places = [(0.3 * scan - 9, 0), (0.3 * scan - 9, 9), (0.3 * scan - 8.7, 9.1)][: 3 if 10 < scan < 50 else 2]
        people = scene.people(camera, places, [HOME] * len(places))
        people.scores[1:] = [0.95, 0.6][:: 1 if scan % 2 else -1] if len(places) == 3 else 0.95
        scans.append((3 * scan, 0.12 * scan, 0, camera, people))
    assert track_people(scans, PITCH).groupby("track").size().tolist() == [60, 60]
