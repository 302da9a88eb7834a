"""The calibration window's actions on rendered video, with no window."""

import numpy as np
import pytest

from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.football.pitch import Pitch
from aspogamo.gui.calibrator import Calibrator
from aspogamo.gui.diagram import Diagram
from aspogamo.gui.draft import KIT_BRUSHES, Draft
from aspogamo.gui.playhead import Playhead
from aspogamo.pipeline.calibration import Calibration
from aspogamo.video.reader import Video

PITCH = Pitch()


@pytest.fixture
def calibrator(behind_goal, tmp_path):
    video = Video(behind_goal.path)
    opened = Calibrator(video, Draft(Rig(), learn_grass([video.picture(0).bgr()])), tmp_path / "calibration.json")
    opened.finish_work()
    return opened


def press(calibrator, *keys):
    for key in keys:
        calibrator.press(key)
        calibrator.finish_work()


def pair(calibrator, pixels, landmarks):
    for pixel, landmark in zip(pixels, landmarks, strict=True):
        calibrator.click_picture(pixel, 1.0)
        calibrator.click_landmark(landmark)
        calibrator.finish_work()


def paint(calibrator, start, end):
    calibrator.click_picture(np.array(start, float), 1.0)
    calibrator.drag(np.array(end, float))
    calibrator.release()
    calibrator.finish_work()


@pytest.mark.parametrize("seed", range(3))
def test_four_rough_pairs_snap_to_the_lines_from_behind_a_goal(calibrator, behind_goal, seed):
    pair(calibrator, behind_goal.pixels + np.random.default_rng(seed).uniform(-4, 4, (4, 2)), behind_goal.landmarks)
    assert behind_goal.error_px(calibrator.camera) < 1


def test_mirrored_pairs_give_no_camera_and_nothing_is_saved(calibrator, behind_goal):
    pair(calibrator, behind_goal.pixels[[1, 0, 3, 2]], behind_goal.landmarks)
    assert calibrator.camera is None and "No camera fits" in calibrator.message
    press(calibrator, "s")
    assert calibrator.is_warning and not calibrator.destination.exists()


def test_undo_and_clearing_take_the_camera_and_its_mount_away(calibrator, behind_goal):
    pair(calibrator, behind_goal.pixels, behind_goal.landmarks)
    press(calibrator, "x")
    assert (calibrator.pairs, calibrator.draft.rig) == ((), Rig())
    press(calibrator, "u")
    assert len(calibrator.draft.rig.mounts) == 1
    press(calibrator, "u")
    assert (len(calibrator.pairs), calibrator.draft.rig) == (3, Rig())


def test_quitting_asks_about_unsaved_work_and_stays_if_saving_fails(calibrator, behind_goal):
    pair(calibrator, behind_goal.pixels, behind_goal.landmarks)
    press(calibrator, "q", "Esc")
    calibrator.destination.mkdir()
    press(calibrator, "q", "s")
    assert "Cannot write" in calibrator.message and not calibrator.is_over
    calibrator.destination.rmdir()
    press(calibrator, "q", "s")
    assert calibrator.is_over
    assert behind_goal.error_px(*Calibration.load(calibrator.destination).rig.pins.values()) < 1


def test_with_no_grass_found_painting_some_makes_calibration_possible(behind_goal, tmp_path):
    calibrator = Calibrator(Video(behind_goal.path), Draft(Rig()), tmp_path / "calibration.json")
    calibrator.finish_work()
    paint(calibrator, *behind_goal.camera.project(np.array([(-30.0, -15.0), (-12.0, 20.0)])))
    press(calibrator, "p")
    pair(calibrator, behind_goal.pixels, behind_goal.landmarks)
    assert behind_goal.error_px(calibrator.camera) < 1


def test_a_stroke_along_a_line_learns_the_line_and_not_the_grass(calibrator, behind_goal):
    press(calibrator, "l")
    paint(calibrator, *behind_goal.pixels[:2])
    lines, grass = calibrator.draft.lines, calibrator.draft.grass.colours
    assert (lines.weights @ lines.means > grass.weights @ grass.means + 40).all()


def test_kits_are_learned_once_both_teams_are_painted(calibrator):
    bgr = calibrator.playhead.picture.bgr()
    bgr[:20, :20], bgr[:20, 20:40] = (20, 20, 220), (220, 120, 20)
    home, away = (brush for brush in KIT_BRUSHES[:6] if brush.part == "shirt")
    calibrator.take(home)
    paint(calibrator, (10, 5), (10, 15))
    assert calibrator.draft.kits is None and calibrator.is_warning
    calibrator.take(away)
    paint(calibrator, (30, 5), (30, 15))
    assert calibrator.draft.kits.display_bgr == {"home": (20, 20, 220), "away": (220, 120, 20)}


@pytest.mark.parametrize(
    ("quarter_turns", "corner"), [(0, "left near corner"), (1, "left far corner"), (-1, "right near corner")]
)
def test_the_diagram_turns_without_mirroring(quarter_turns, corner):
    diagram = Diagram(PITCH, quarter_turns)
    assert diagram.landmark_near((diagram.rect.left, diagram.rect.bottom)) == corner
    view = np.array(PITCH.landmarks[corner]) + np.array([(-9, -9), (9, -9), (9, 9), (-9, 9)])
    assert (diagram.picture(view)[-3, 2] > diagram.picture(None)[-3, 2]).all()


def test_the_playhead_shows_the_right_picture_however_it_got_there(sample_video):
    video = Video(sample_video)
    playhead = Playhead(video, np.arange(0, 90, 3))
    truth = {picture.frame: picture.grey(80) for picture in video.pictures(playhead.stops)}
    for steps in np.random.default_rng(0).choice([-25, -1, -1, 1, 1, 25], 20):
        playhead.step(int(steps))
        assert np.array_equal(playhead.picture.grey(80), truth[playhead.frame])


def test_pairs_that_set_no_camera_are_not_saved_in_silence(calibrator, behind_goal):
    pair(calibrator, behind_goal.pixels, behind_goal.landmarks)
    calibrator.playhead.seek(1 - calibrator.playhead.frame)
    pair(calibrator, behind_goal.pixels[:1], behind_goal.landmarks[:1])
    press(calibrator, "s")
    assert "would go unused" in calibrator.message and not calibrator.destination.exists()
    press(calibrator, "x", "s")
    assert calibrator.destination.exists()


def test_a_wrong_pair_is_named_and_the_fit_kept(calibrator, behind_goal):
    pair(calibrator, behind_goal.pixels, behind_goal.landmarks)
    pair(calibrator, behind_goal.camera.project(np.array([(-9.15, 0.0)])), ["centre spot"])
    assert calibrator.is_warning and "Pair 5, the centre spot, is wrong" in calibrator.message
    assert behind_goal.error_px(calibrator.camera) < 1
