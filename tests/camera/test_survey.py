"""Mounts, pitch sizes and lenses, found unaided in rendered pictures."""

from dataclasses import replace

import numpy as np
import pytest

from aspogamo.camera.fit.by_hand import camera_from_clicks, find_camera
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.mount import Mount, Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.errors import NoPitchError
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.survey import survey, worth_searching
from aspogamo.threads import Threads
from aspogamo.video.picture import Picture
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.look import Look

AIMS_M = [(-38, 0), (-22, 8), (0, 4), (24, 5), (36, -4), (40, 10), (-20, -8), (18, -10)]
SIZE_PX = (960, 540)


def cameras_on(mount, size_px=SIZE_PX, aims_m=AIMS_M):
    poses = [aimed_camera(aim, 44 + 3 * n, mount.position_m, size_px).pose for n, aim in enumerate(aims_m)]
    return [mount.camera(pose, size_px) for pose in poses]


def surveyed(video, given=None, pitch=None):
    return survey(video, video.frames, given, pitch, lambda share: None)


@pytest.mark.parametrize(
    ("mount", "pitch", "size_px", "look"),
    [
        (Mount((0, -68, 18), bend=(0.03, 0.02)), Pitch(), SIZE_PX, Look()),
        (Mount((2, -48, 8.5), bend=(-0.02, 0)), Pitch(), SIZE_PX, Look(noise=5)),
        (Mount((-1, -100, 30), lean_rad=(0.01, -0.008)), Pitch(), SIZE_PX, Look(blur_px=1.0)),
        (Mount((33, -75, 24), principal_offset_widths=(0.01, -0.01)), Pitch(), (640, 360), Look()),
        (Mount((0, -60, 15), bend=(0.02, 0)), Pitch(100, 64), SIZE_PX, Look(noise=3)),
        (Mount((-8, -70, 20)), Pitch(110, 72), SIZE_PX, Look(line_opacity=0.5)),
    ],
    ids=["usual", "low", "far", "off centre at 360p", "small pitch", "large pitch"],
)
def test_the_mount_and_the_pitch_are_found(film, ground_error_m, mount, pitch, size_px, look):
    cameras = cameras_on(mount, size_px)
    video = film(cameras, pitch, look)
    calibration = surveyed(video)
    rig = calibration.rig
    assert (rig.pitch.length_m, rig.pitch.width_m) == pytest.approx((pitch.length_m, pitch.width_m), abs=0.6)
    assert [found.position_m for found in rig.mounts] == [pytest.approx(mount.position_m, abs=1.5)]
    for frame in (0, 2, 4):
        assert ground_error_m(cameras[frame], find_camera(video.picture(frame), calibration.grass, rig), pitch) < 0.35


def test_a_given_pitch_size_is_kept(film):
    assert surveyed(film(cameras_on(Mount((0, -68, 18)))[:3]), pitch=Pitch(104, 67.5)).rig.pitch == Pitch(104, 67.5)


def test_a_second_live_camera_is_found_and_a_rare_one_is_not(film):
    main, second, rare = Mount((0, -68, 18)), Mount((-30, -55, 12)), Mount((36, -50, 10))
    cameras = cameras_on(main)[:6] + cameras_on(second)[:4] + cameras_on(rare)[4:5]
    places = [mount.position_m for mount in surveyed(film(cameras)).rig.mounts]
    assert places == [pytest.approx(main.position_m, abs=1.5), pytest.approx(second.position_m, abs=1.5)]


def test_close_views_are_refused_as_such(film):
    video = film([aimed_camera(aim, 7, size_px=SIZE_PX) for aim in [(30, 0), (0, 3), (-30, 8)]])
    with pytest.raises(NoPitchError, match=r"close views.* of the 3 pictures.*wide view from a raised camera"):
        surveyed(video)


def test_last_weeks_calibration_lends_its_mount_but_not_its_colours(film):
    mount = Mount((4, -64, 16))
    last_week = surveyed(film(cameras_on(mount)[:4]))
    last_week = replace(last_week, rig=last_week.rig.with_pin(1, cameras_on(mount)[1]))
    today = film(cameras_on(mount)[3:6], look=Look(grass_bgr=(40, 90, 50)))
    calibration = surveyed(today, last_week)
    assert calibration.rig.mounts[0].position_m == pytest.approx(mount.position_m, abs=1.5)
    assert calibration.rig.pins == {}
    assert calibration.grass.mask(today.picture(0).bgr())[300:].mean() > 200


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("place_m", [(5, -60, 14), (85, 3, 16)], ids=["side", "behind the goal"])
def test_four_rough_clicks_snap_to_the_lines(film, ground_error_m, place_m, seed):
    truth = aimed_camera((38, 0), 62, place_m, SIZE_PX)
    picture = film([truth]).picture(0)
    names = ["penalty area, far corner", "penalty area, near corner", "goal area, far corner", "goal area, near corner"]
    names = [f"right {name}" for name in names]
    clicks = truth.project(np.array([Pitch().landmarks[name] for name in names]))
    clicks += np.random.default_rng(seed).normal(0, 1.5, (4, 2))
    view = LineImage.of(picture, learn_grass([picture.bgr()]))
    assert camera_from_clicks(view, Rig(), clicks[:3], names[:3]) is None
    assert ground_error_m(truth, camera_from_clicks(view, Rig(), clicks, names).camera) < 0.4
    on_mount = camera_from_clicks(view, Rig(mounts=(Mount(place_m),)), clicks[:2], names[:2])
    assert ground_error_m(truth, on_mount.camera) < 0.2
    assert camera_from_clicks(view, Rig(), clicks[[0, 2, 1, 3]], names) is None


def test_a_brief_wide_view_among_close_ups_is_found(film):
    close, wide = aimed_camera((20, -8), 6, (0, -68, 18), SIZE_PX), cameras_on(Mount((0, -68, 18)))[0]
    video = film([close, wide])
    picture = video.picture
    video.frames, video.pictures = (
        range(60),
        lambda wanted: (replace(picture(int(n in (5, 6))), frame=n) for n in wanted),
    )
    assert surveyed(video).rig.mounts[0].position_m == pytest.approx((0, -68, 18), abs=2)


def test_the_survey_is_the_same_on_any_number_of_threads(film):
    video = film(cameras_on(Mount((0, -68, 18))))
    assert survey(video, video.frames, None, None, lambda share: None, Threads(3)).text() == surveyed(video).text()


def test_a_long_video_is_surveyed_on_small_pictures_and_its_kits_on_whole_ones(film):
    mount = Mount((0, -68, 18))
    video = film(cameras_on(mount, (1280, 720))[1:4], rate_hz=0.25)
    picture, kits = video.picture, surveyed(video).kits
    video.pictures = lambda wanted: (replace(picture(n % 3), frame=n) for n in wanted)
    video.frames, video.key_frames, video.frame_count = range(42), range(42), 42
    calibration = surveyed(video)
    assert calibration.rig.mounts[0].position_m == pytest.approx(mount.position_m, abs=1.5)
    assert calibration.kits.display_bgr["home"] == pytest.approx(kits.display_bgr["home"], abs=12)


def test_studios_and_a_card_that_stands_take_no_places_from_play(film):
    video = film(cameras_on(Mount((0, -68, 18)))[:3])
    play = [video.picture(frame) for frame in range(3)]
    random, shape = np.random.default_rng(0), play[0].bgr().shape
    studios = [Picture.from_bgr(np.full(shape, (random.integers(90, 255), 40, 60), np.uint8)) for _ in range(5)]
    card = Picture.from_bgr(play[0].bgr()[::-1])
    pictures = [play[0], *studios, play[1], *[card] * 5, play[2]]
    assert worth_searching(pictures, learn_grass([play[0].bgr()])) == [*play[:2], card, play[2]]
