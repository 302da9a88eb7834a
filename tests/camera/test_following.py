"""The camera through a shot, from the pixel pass and the smoother, against rendered truth."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from aspogamo.camera.edges import measure_margins, search_edges
from aspogamo.camera.follow.path import camera_path, smooth_records
from aspogamo.camera.follow.record import Verdict
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.mount import Mount, Rig
from aspogamo.camera.state import state_of
from aspogamo.colour.grass import learn_grass
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.analysis import Analyses
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.pixels import analyse_chunk, frames_to_pins, handovers_to
from aspogamo.timing import usual_step_s
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.frame import render
from evaluation.rendering.invented import invent_play
from evaluation.rendering.look import Look

PLACE_M, SIZE_PX = (0.0, -66.0, 17.0), (960, 540)
RIG = Rig(mounts=(Mount(PLACE_M),))


def pan(start, end, count, place_m=PLACE_M):
    """Cameras between two of (x, y, metres across)."""
    return [aimed_camera((x, y), view_m, place_m, SIZE_PX) for x, y, view_m in np.linspace(start, end, count)]


def analysed(video, calibration, frames):
    alone = analyse_chunk(video, calibration, frames)
    longer = frames_to_pins(alone, list(calibration.rig.pins), video.frame_rate_hz)
    start = longer.index(frames[0])
    return alone if longer == frames else analyse_chunk(video, calibration, longer).between(start, start + len(frames))


def followed(video, rig=RIG, every=1, chunks=1):
    grass = learn_grass([video.picture(frame).bgr() for frame in (0, video.frames[-1])])
    calibration, parts = Calibration(SIZE_PX, rig, grass), np.array_split(video.frames[::every], chunks)
    analyses = Analyses.joined(analysed(video, calibration, part.tolist()) for part in parts)
    smoothed = smooth_records(analyses.cameras, slice(0, len(analyses)), rig, SIZE_PX, usual_step_s(analyses.times_s))
    return camera_path(smoothed, analyses.frames, np.array(video.frames), rig, SIZE_PX)


def errors_m(ground_error_m, cameras, path):
    return np.array([ground_error_m(truth, path.camera(n)) for n, truth in enumerate(cameras) if path.camera(n)])


def test_a_pan_with_a_zoom_is_followed_in_skipped_frames_too(film, ground_error_m):
    cameras = pan((0, 0, 50), (14, 4, 40), 31)
    path = followed(film(cameras, look=Look(noise=3)), every=2)
    assert set(path.status) == {"tracked"}
    assert errors_m(ground_error_m, cameras, path).max() < 0.2


def test_a_still_point_does_not_shake(film):
    cameras = pan((28, 0, 45), (32, 1, 44), 16)
    path = followed(film(cameras, look=Look(noise=5)))
    spot = np.array([(30.0, 8.0)])
    places = np.array([path.camera(n).to_ground(truth.project(spot))[0] for n, truth in enumerate(cameras)])
    assert np.abs(np.diff(places, axis=0)).max() < 0.03


def test_a_start_with_no_lines_takes_its_camera_from_later_frames(film, ground_error_m):
    cameras = pan((19, -6, 13), (26, -2, 42), 24)
    path = followed(film(cameras, look=Look(mowing=0.07)))
    lines = np.concatenate(list(Pitch().markings.values()))
    assert not cameras[0].sees(lines).any()
    assert set(path.status) == {"tracked"}
    assert errors_m(ground_error_m, cameras, path).max() < 0.5


def test_other_cameras_are_not_tracked_and_play_resumes(film, ground_error_m):
    others = pan((30, 0, 30), (31, 0, 30), 6, (72, 4, 11)) + pan((0, 0, 6), (0.3, 0, 6), 6, (-12, -37, 2))
    cameras = pan((0, 0, 50), (2, 0, 50), 6) + others + pan((-34, 0, 45), (-36, 0, 45), 8)
    path = followed(film(cameras))
    assert (path.status == "tracked").tolist() == [True] * 6 + [False] * 12 + [True] * 8
    assert errors_m(ground_error_m, cameras, path).max() < 0.2


def test_a_dissolve_leaves_no_wrong_camera(film, ground_error_m):
    before, after = pan((30, 0, 45), (33, 0, 45), 24), pan((0, 0, 50), (-3, 0, 50), 24)

    def dissolve(frame, bgr):
        share = float(np.clip((frame - 6) / 4, 0, 1))
        return cv2.addWeighted(bgr, 1 - share, render(after[frame], Pitch()), share, 0)

    path = followed(film(before, retouch=dissolve))
    for frame in (*range(7), *range(10, 24)):
        assert ground_error_m((before if frame < 7 else after)[frame], path.camera(frame)) < 0.3


def test_blur_and_repeated_frames_are_bridged(film, ground_error_m):
    cameras = [pan((5, 0, 50), (22, 0, 50), 20)[n] for n in sorted([*range(20), 3, 4, 15])]
    path = followed(film(cameras, retouch=lambda n, bgr: cv2.blur(bgr, (25, 1)) if 9 <= n < 13 else bgr))
    assert set(path.status) == {"tracked"}
    assert errors_m(ground_error_m, cameras, path).max() < 0.4


def test_a_pin_serves_its_own_shot_from_behind_the_goal_and_no_other(film, ground_error_m):
    place_m = (85.0, 3.0, 16.0)
    cameras = pan((38, 0, 60), (36, 4, 55), 8, place_m) + pan((0, 0, 50), (1, 0, 50), 4)
    cameras += cameras[:6]
    path = followed(film(cameras), RIG.with_pin(5, cameras[5]))
    assert (path.status == "tracked").tolist() == [True] * 12 + [False] * 6
    assert errors_m(ground_error_m, cameras, path).max() < 0.3


def test_the_edge_of_the_grass_measures_a_wrong_tilt(film):
    cameras = pan((-20, 16, 45), (20, 16, 45), 4)
    video = film(cameras)
    grass = learn_grass([video.picture(0).bgr()])
    views = [LineImage.of(picture, grass) for picture in video.pictures(video.frames)]
    margins_m = measure_margins(list(zip(views, cameras, strict=True)), Pitch())
    raised = replace(cameras[1], tilt_rad=cameras[1].tilt_rad - 2 / cameras[1].focal_px)
    edges = search_edges(views[1], raised, Pitch(), "far touchline", margins_m["far touchline"])
    assert len(edges) > 10
    assert np.median(edges.residuals_px(state_of(raised, Pitch()))) == pytest.approx(-2, abs=0.8)


def test_a_pin_serves_other_chunks_where_the_lines_are_too_worn_to_search(film, ground_error_m):
    def wear(frame, bgr):
        """Paint is left in one stripe of three."""
        worn = render(cameras[frame], Pitch(), scene, Look(line_opacity=0.0))
        return np.where((np.arange(SIZE_PX[0]) // 40 % 3 == 0)[:, None], bgr, worn)

    cameras, scene = pan((0, 0, 50), (8, 2, 48), 30), invent_play(1.0).scene(0.5)
    video = film(cameras, retouch=wear)
    assert "tracked" not in followed(video).status
    path = followed(video, RIG.with_pin(14, cameras[14]), chunks=3)
    assert set(path.status) == {"tracked"}
    assert errors_m(ground_error_m, cameras, path).max() < 0.3


def test_a_still_camera_is_kept_by_its_background_when_the_lines_fade(film, ground_error_m):
    cameras, scene = pan((30, 8, 50), (30, 8, 50), 24), invent_play(1.0).scene(0.5)
    unmarked = render(cameras[0], Pitch(), scene, Look(line_opacity=0.0))
    path = followed(film(cameras, retouch=lambda frame, bgr: bgr if frame < 4 else unmarked))
    assert set(path.status) == {"tracked"}
    assert errors_m(ground_error_m, cameras, path).max() < 0.2


def test_a_chunk_that_is_lost_takes_the_camera_over_from_its_neighbour(film, ground_error_m, monkeypatch):
    cameras = pan((20, 0, 50), (30, 4, 44), 40)
    video = film(cameras, look=Look(noise=3))
    calibration = Calibration(SIZE_PX, RIG, learn_grass([video.picture(0).bgr()]))
    frames, middle = list(video.frames), analyse_chunk(video, calibration, range(14, 26))
    monkeypatch.setattr("aspogamo.pipeline.pixels.find_on_rig", lambda view, rig: None)
    for part in (frames[:18], frames[22:]):
        lost = analyse_chunk(video, calibration, part)
        lost.cameras["verdict"] = Verdict.LOST  # as it is with players in view
        taken_over = analyse_chunk(video, calibration, part, handovers_to(lost, [middle]))
        smoothed = smooth_records(taken_over.cameras, slice(0, len(part)), RIG, SIZE_PX, usual_step_s(lost.times_s))
        path = camera_path(smoothed, taken_over.frames, np.array(part), RIG, SIZE_PX)
        assert set(path.status) == {"tracked"}
        assert errors_m(ground_error_m, cameras, path).max() < 0.2
        assert not handovers_to(taken_over, [middle])
