"""Rendered broadcasts, small and at the rate of the pixel pass. Frames are numbered as at 25 a second."""

from dataclasses import astuple, replace
from functools import cache
from itertools import pairwise

import cv2
import numpy as np
import pytest

from aspogamo.broadcast.continuity import Moment
from aspogamo.broadcast.digits import UNREAD
from aspogamo.broadcast.edits import Edits
from aspogamo.broadcast.footage import Footage
from aspogamo.broadcast.measures import measure_pictures
from aspogamo.broadcast.shots import is_cut, likeness_of, signature
from aspogamo.broadcast.timeline import build_timeline
from aspogamo.broadcast.witnesses import Witnesses
from aspogamo.football.match import Reason
from aspogamo.football.people import People
from aspogamo.football.pitch import Pitch
from aspogamo.scratch import ScratchArray
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video
from aspogamo.video.writer import write_video
from evaluation.rendering.broadcast import Broadcast, Shot
from evaluation.rendering.cameras import Operator, aimed_camera
from evaluation.rendering.frame import render
from evaluation.rendering.invented import invent_play
from evaluation.rendering.look import Kit, Look

STEP, SIZE = 3, (240, 136)
OPERATOR = Operator(invent_play(90), SIZE)


def shot(start_s, length_s, view="main", **more):
    return Shot(OPERATOR, start_s, length_s, view, **more)


@cache
def analysed(*shots):
    broadcast = Broadcast(shots, 25 / STEP)
    signatures = np.array([signature(Picture.from_bgr(bgr)) for bgr in broadcast.frames()])
    truth = broadcast.camera_truth()
    elapsed_s = truth["time_s"] - np.cumsum([0, *(each.length_s for each in shots)])[truth["shot"]]
    shown = [(shots[number], time_s) for number, time_s in zip(truth["shot"], elapsed_s, strict=True)]
    return signatures, np.where(truth["view"] == "main", 0, -1), shown


def seen_in(shot, elapsed_s):
    """The true players in view, and the colours that they wear."""
    camera, play, time_s = shot.camera(elapsed_s), shot.operator.play, shot.shown_s(elapsed_s)
    points_m = play.scene(time_s).positions_m
    is_seen = camera.sees(np.c_[points_m, np.zeros(len(points_m))]) & (play.roles == "player")
    velocities_m_s = (play.scene(time_s + 0.04).positions_m - points_m) / 0.04
    moment = Moment(
        play.teams[is_seen] == "away", points_m[is_seen], velocities_m_s[is_seen], camera.view_polygon(Pitch())
    )
    kits = [(shot.look or Look()).kit(team, "player") for team in play.teams[is_seen]]
    bgr = np.float32([(kit.shirt, kit.shirt, kit.shorts, kit.socks) for kit in kits]) / 255
    looks = cv2.cvtColor(bgr, cv2.COLOR_BGR2Lab).reshape(len(kits), -1)
    return moment, replace(People.nobody(), scores=np.ones(len(kits)), appearance=looks)


def timeline_of(signatures, mounts, shown=None, has_clock=False, restarts=(), **options):
    """Without `shown`, each row's shot and time in it, there are only the pictures to go by."""
    frames, nobody = STEP * np.arange(len(mounts)), Moment(*np.empty((4, 0)))
    clock_s = [
        int(each.clock_s(time_s)) if each.score and each.view != "card" else UNREAD for each, time_s in shown or ()
    ]
    witnesses = Witnesses(
        shown_s=np.array(clock_s) if has_clock else np.full(len(frames), UNREAD),
        side_votes=np.zeros(len(frames)),
        has_people=(mounts >= 0) & bool(shown),
        people=lambda row: seen_in(*shown[row])[1],
        moment=lambda row: seen_in(*shown[row])[0] if shown else nobody,
    )
    measures = measure_pictures(signatures, frames / 25, [1, *map(likeness_of, signatures, signatures[1:])])
    footage = Footage(frames, frames / 25, ScratchArray(signatures), mounts, measures)
    return build_timeline(Edits.find(footage, restarts), witnesses, **options)


def jumps(timeline):
    return [stretch.start for stretch in timeline.stretches[1:]]


def assert_spans(found, expected_s, tolerance_s=0.15):
    edges_s = [edge / 25 for span in found for edge in (span.start, span.stop)]
    assert edges_s == pytest.approx(np.ravel(expected_s).tolist(), abs=tolerance_s)


LIVE = shot(0, 12)
CUTAWAY = (LIVE, shot(12, 2.4, "close_up"), shot(14.4, 6))


def test_a_quick_pan_and_a_flash_are_not_cuts_and_another_moment_is():
    def seen(x, time_s, brighter=0):
        bgr = render(aimed_camera((x, 0), size_px=SIZE), Pitch(), OPERATOR.play.scene(time_s))
        return signature(Picture.from_bgr(np.minimum(bgr.astype(int) + brighter, 255).astype(np.uint8)))

    pan = [seen(-20 + 5 * step, 0.12 * step) for step in range(9)]  # a picture's width each second
    assert not any(is_cut(*pair) for pair in pairwise(pan))
    assert not is_cut(seen(0, 1), seen(0, 1.12, brighter=80))
    assert is_cut(seen(0, 1), seen(30, 20))


def test_a_cutaway_is_its_own_shot_and_is_bridged():
    timeline = timeline_of(*analysed(*CUTAWAY))
    assert timeline.shots(np.array([0, 297, 301, 357, 361, 500])).tolist() == [0, 0, 1, 1, 2, 2]
    assert_spans(timeline.stretches, [(0, 20.4)])
    assert (timeline.not_live, jumps(timeline), timeline.left_out[Reason.BREAK], timeline.warnings) == ([], [], [], [])


def test_a_white_frame_does_not_end_the_shot():
    signatures, mounts = (each.copy() for each in analysed(*CUTAWAY)[:2])
    signatures[[30, 60]], mounts[[30, 60]] = 255, -1
    timeline = timeline_of(signatures, mounts)
    assert (len(timeline.shot_starts), jumps(timeline), timeline.left_out[Reason.REPLAY]) == (3, [], [])


def test_frames_that_cannot_be_decoded_are_reported():
    signatures, mounts = (each.copy() for each in analysed(*CUTAWAY)[:2])
    for damaged in (np.s_[25:30], np.s_[50:55], np.s_[65:80]):
        signatures[damaged], mounts[damaged] = 0, -1
    assert timeline_of(signatures, mounts).left_out[Reason.REPLAY] == []
    assert timeline_of(signatures, mounts).warnings == [
        "About 3.0 s of the video could not be decoded, the first at 0:03."
    ]


def test_a_cut_from_the_main_camera_to_itself_is_a_jump_but_not_to_another_camera():
    signatures, mounts, _ = analysed(shot(0, 6), shot(40, 6))
    assert_spans(timeline_of(signatures, mounts).stretches, [(0, 6), (6, 12)])
    assert jumps(timeline_of(signatures, mounts)) == [pytest.approx(150, abs=2)]
    assert jumps(timeline_of(signatures, (np.arange(len(mounts)) >= 50).astype(int))) == []


def test_a_cut_between_like_views_that_the_pixel_pass_misses_is_found():
    signatures, mounts, _ = analysed(shot(6.64, 1.2), shot(16.8, 1.2))
    assert not is_cut(signatures[9], signatures[10])
    assert jumps(timeline_of(signatures, mounts)) == [29]


def test_a_dissolve_is_not_tracked_and_is_not_interpolated_across():
    timeline = timeline_of(*analysed(shot(0, 3), shot(40, 3, entry="dissolve")))
    assert_spans(timeline.not_live, [(2.7, 3.3)], 0.25)
    assert len(timeline.stretches) == len(timeline.shot_starts) == 2


def test_in_a_highlights_reel_even_a_cutaway_is_not_bridged():
    timeline = timeline_of(*analysed(shot(0, 3), shot(40, 3), shot(20, 3), shot(23, 1.2, "close_up"), shot(60, 3)))
    assert_spans(timeline.stretches, [(0, 3), (3, 6), (6, 9), (10.2, 13.2)])
    assert "highlights" in timeline.warnings[0]


# Each has one cue alone. What is replayed from 34 s was never shown, as when it happened during a close-up.
REPLAYS = {
    "seen before": shot(12, 4.8, replay_from_s=3.04),
    "seen before, slowed": shot(12, 4.8, replay_from_s=3.04, speed=0.4),
    "no score graphic": shot(12, 4.8, replay_from_s=34, score=False),
    "wipes": shot(12, 4.8, replay_from_s=34, entry="wipe"),
    "freeze-frame": shot(12, 4.8, replay_from_s=34, speed=0),
}


@pytest.mark.parametrize("cue", REPLAYS)
def test_a_replay_from_the_main_camera_is_not_live(cue):
    signatures, mounts, shown = analysed(LIVE, REPLAYS[cue], shot(16.8, 4.8, entry=REPLAYS[cue].entry))
    timeline = timeline_of(signatures, mounts, shown)
    assert_spans(timeline.left_out[Reason.REPLAY], [(12, 16.8)], 0.5)
    assert timeline.is_live(np.array([0, 285, 300, 418, 435])).tolist() == [True, True, False, False, True]
    assert_spans(timeline.stretches, [(0, 21.6)])
    assert timeline_of(signatures, mounts, find_replays=False).left_out[Reason.REPLAY] == []


def test_a_wipe_counts_even_where_the_view_is_the_same_on_both_sides():
    shots = shot(12, 3), shot(15, 3, replay_from_s=46, entry="wipe"), shot(18, 3, entry="wipe")
    assert_spans(timeline_of(*analysed(*shots)).left_out[Reason.REPLAY], [(3, 6)], 0.5)


def test_a_camera_that_holds_on_through_a_dissolve_is_not_believed():
    signatures, mounts, _ = analysed(shot(0, 3), shot(3, 3, "behind_goal", entry="dissolve"))
    timeline = timeline_of(signatures, np.where(np.arange(len(mounts)) < 29, 0, -1))
    assert not timeline.is_live(np.arange(72, 85)).any()
    assert jumps(timeline) == []


def test_live_play_between_two_replays_stays_live():
    replay = shot(3, 2.4, "behind_goal", replay_from_s=0, entry="wipe")
    shots = shot(0, 3), replay, shot(5.4, 3, entry="wipe"), replace(replay, start_s=8.4), shot(10.8, 3, entry="wipe")
    assert_spans(timeline_of(*analysed(*shots)).left_out[Reason.REPLAY], [(3, 5.4), (8.4, 10.8)], 0.5)


def test_wipes_between_the_moments_of_a_reel_are_jumps_and_not_replays():
    timeline = timeline_of(*analysed(shot(0, 3), *(shot(start_s, 3, entry="wipe") for start_s in (20, 40, 60))))
    assert (timeline.left_out[Reason.REPLAY], len(jumps(timeline))) == ([], 3)


def test_a_video_with_no_graphic_or_with_repeated_frames_stays_live():
    assert timeline_of(*analysed(*(replace(each, score=False) for each in CUTAWAY))).not_live == []
    signatures, mounts, _ = analysed(*CUTAWAY)
    stuttering = np.arange(len(mounts)) // 2 * 2
    assert timeline_of(signatures[stuttering], mounts[stuttering]).not_live == []


@pytest.mark.parametrize(("live_copies", "second_copies"), [(1, 2), (1, 1), (2, 2), (2, 4)])
def test_a_shot_is_slow_motion_if_it_repeats_more_frames_than_the_video_does(tmp_path, live_copies, second_copies):
    def frames(start_s, copies):
        return np.repeat(
            list(Broadcast([Shot(replace(OPERATOR, size_px=(480, 270)), start_s, 2.4 / copies)]).frames()),
            copies,
            axis=0,
        )

    write_video(tmp_path / "a.mp4", [*frames(2, live_copies), *frames(45, second_copies)], 25)
    video = Video(tmp_path / "a.mp4")
    signatures = np.array([signature(picture) for picture in video.pictures(range(0, 120, STEP))])
    timeline = timeline_of(signatures, np.zeros(40, int), read=video.pictures)
    assert_spans(timeline.left_out[Reason.REPLAY], [(2.4, 4.8)] * (second_copies > live_copies))


def test_half_time_and_long_cutaways_are_breaks():
    signatures, mounts, _ = analysed(shot(0, 3), shot(3, 0.12, "card"), shot(3, 0.12, "close_up"), shot(40, 3))
    for row, length_s, is_break in [(25, 24, True), (25, 6, True), (26, 24, False), (26, 72, True)]:
        rows = np.r_[:25, np.full(round(length_s / 0.12), row), 27:52]
        timeline = timeline_of(signatures[rows], mounts[rows])
        assert_spans(timeline.left_out[Reason.BREAK], [(3, 3 + length_s)] * is_break)
        assert (len(jumps(timeline)), len(timeline.stretches)) == (is_break, 1 + is_break)


@pytest.mark.parametrize("change", [{"score": False}, {"squeezed": True}])
def test_play_that_carries_on_stays_live_without_its_graphic(change):
    timeline = timeline_of(
        *analysed(LIVE, shot(12, 1.2, "close_up"), shot(13.2, 3.6, **change), shot(16.8, 1.2, "close_up"), shot(18, 3))
    )
    assert timeline.not_live == []
    assert_spans(timeline.stretches, [(0, 21)])


@pytest.mark.parametrize("has_clock", [False, True])
@pytest.mark.parametrize(("resumed_s", "is_jump"), [(14.4, False), (12, True), (40, True)])
def test_a_cutaway_that_hides_a_jump_gets_no_rows(has_clock, resumed_s, is_jump):
    timeline = timeline_of(*analysed(shot(9, 3), CUTAWAY[1], shot(resumed_s, 3)), has_clock)
    assert_spans(timeline.stretches, [(0, 3), (5.4, 8.4)] if is_jump else [(0, 8.4)])
    assert_spans(timeline.left_out[Reason.JUMP], [(3, 5.4)] * is_jump)


def test_a_paused_picture_is_left_out_and_the_play_round_it_is_not():
    signatures, mounts, _ = analysed(*CUTAWAY)
    rows = np.r_[:50, np.full(25, 49), 50:100]
    timeline = timeline_of(signatures[rows], mounts[rows])
    assert_spans(timeline.left_out[Reason.PAUSE], [(6, 9)])
    assert_spans(timeline.stretches, [(0, 6), (9, 15)])


def test_another_match_is_left_out_and_a_change_of_light_is_not():
    yellow = Look(home=Kit(*[(40, 220, 240)] * 3), away=Kit(*[(30, 30, 30)] * 3))
    timeline = timeline_of(
        *analysed(shot(38, 2.4, look=yellow), shot(0, 3.6), shot(40.6, 2.4, look=yellow), shot(20, 3.6))
    )
    assert_spans(timeline.left_out[Reason.OTHER_MATCH], [(0, 2.4), (6, 8.4)])
    assert_spans(timeline.stretches, [(2.4, 6), (8.4, 12)])
    dusk = Look(
        **{
            team: Kit(*(tuple(0.8 * np.array(part)) for part in astuple(getattr(Look(), team))))
            for team in ("home", "away")
        }
    )
    assert timeline_of(*analysed(shot(0, 3.6), shot(60, 2.4, look=dusk))).not_live == []


@pytest.mark.parametrize(("from_s", "has_clock"), [(5, False), (60, True)])
def test_highlights_are_known_much_later_by_their_pictures_or_their_clock(from_s, has_clock):
    highlight = shot(0, 3.6, replay_from_s=from_s, old_clock=True)
    signatures, mounts, shown = analysed(replace(LIVE, clock_lead_s=600), shot(0, 0.12, "card"), highlight)
    rows = np.r_[:100, np.full(5000, 100), 101:131]
    timeline = timeline_of(signatures[rows], mounts[rows], [shown[row] for row in rows], has_clock)
    assert_spans(timeline.left_out[Reason.HIGHLIGHTS], [(612, 615.6)])
    assert_spans(timeline.stretches, [(0, 12)])


@pytest.mark.parametrize("mount", [0, 1])
def test_a_view_from_across_the_pitch_is_left_out_and_bridged(mount):
    across = Shot(Operator(OPERATOR.play.turned(), SIZE), 12, 2.4)  # as any camera fit must take it
    signatures, _, shown = analysed(LIVE, across, CUTAWAY[2])
    timeline = timeline_of(signatures, np.repeat([0, mount, 0], [100, 20, 50]), shown)
    assert_spans(timeline.left_out[Reason.REVERSE_ANGLE], [(12, 14.4)])
    assert_spans(timeline.stretches, [(0, 20.4)])


def test_a_new_file_starts_a_new_shot_and_stretch():
    signatures, mounts, _ = analysed(*CUTAWAY)
    timeline = timeline_of(signatures, mounts, restarts=np.array([0, 100]))
    assert (jumps(timeline), timeline.shot_starts[1]) == ([100], 100)


@pytest.mark.parametrize("rows", [1, 2, 30])
@pytest.mark.parametrize("mount", [0, -1])
def test_very_short_videos_and_those_with_no_camera(rows, mount):
    timeline = timeline_of(analysed(*CUTAWAY)[0][:rows], np.full(rows, mount))
    assert (len(timeline.stretches), len(timeline.left_out[Reason.BREAK])) == (mount == 0, mount != 0)


def test_the_end_of_a_live_shot_is_kept_before_a_break_though_its_camera_was_lost():
    signatures, mounts, _ = analysed(LIVE, shot(12, 20, "card"), shot(40, 6))
    times_s = np.arange(len(mounts)) * STEP / 25
    is_lost = (abs(times_s - 11.4) < 0.7) | (abs(times_s - 32.4) < 0.7)
    assert_spans(timeline_of(signatures, np.where(is_lost, -1, mounts)).stretches, [(0, 12), (32, 38)])
