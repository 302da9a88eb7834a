"""The pixel pass over one chunk: ASPOGAMO's loop (section 2.2), and the search for a camera where there is none."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from aspogamo.ball.candidates import BallCandidates
from aspogamo.broadcast.clock_reader import ClockReader
from aspogamo.broadcast.shots import CUT_LIKENESS, likeness_of, signature
from aspogamo.camera.aiming import gap_px
from aspogamo.camera.fit.first_fit import find_on_rig
from aspogamo.camera.follow.follower import CameraFollower
from aspogamo.camera.follow.record import Verdict, new_record, turn_link_round
from aspogamo.camera.line_image import LineImage
from aspogamo.colour.light import in_even_light
from aspogamo.football.people import People
from aspogamo.pipeline.analysis import Analyses, Analysis
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.vision import Vision
from aspogamo.timing import steps_in, usual_step_s
from aspogamo.tracking.mht import Tracker
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

SEARCH_EVERY_S = 0.5  # while there is no camera; the frames between are recovered by going back
CLOSE_UP_SEARCH_EVERY_S = 1.5  # in a shot that has twice shown no play; a cut brings a search at once
BACKWARD_BATCH = 16  # pictures decoded at a time to go back over
SWEEP_EVERY_S = 0.9  # between these, people are sought only where they may be, or stand out from the grass
WATCHED_EXISTENCE = 0.02  # one plausible detection earns this
# People move slowly beside the ball, so every other picture may be a glance, which is searched for the ball alone.
LATEST_GLANCE_S = 0.19  # after the look before it; so a low analysis rate has none
CROWDED_CONTACTS = 6  # with so many, there are no glances
EXPECTED_EXISTENCE = 0.1
SAME_CAMERA_PX = 6.0
PIN_REACH_S = 90.0  # longer than a broadcast holds one shot


def analyse_chunk(video: Video, calibration: Calibration, frames: Sequence[int]) -> Analyses:
    """One analysis for each of the frames. It depends on the arguments alone, and on no pin of another frame."""
    video = in_even_light(video, calibration.light)
    return Analyses.of(_Chunk(video, calibration, usual_step_s(video.times_s[list(frames)])).analyse(frames))


def frames_to_pins(analyses: Analyses, pins: Sequence[int], frame_rate_hz: float) -> list[int]:
    """A chunk's frames, and those that lead from each end that has no camera to a nearby one that the user set."""
    first, last, reach = analyses[0], analyses[len(analyses) - 1], PIN_REACH_S * frame_rate_hz
    step = max((last.frame - first.frame) // max(len(analyses) - 1, 1), 1)
    earlier = [pin for pin in pins if 0 < first.frame - pin < reach and first.camera["verdict"] <= Verdict.LOST]
    later = [pin for pin in pins if 0 < pin - last.frame < reach and last.camera["verdict"] <= Verdict.LOST]
    before = range(max(earlier, default=first.frame), first.frame, step)
    return [*before, *analyses.frames.tolist(), *range(min(later, default=last.frame), last.frame, -step)[::-1]]


class _Shot:
    """The paper's loop, from the picture in which the camera was found, in one direction of time."""

    def __init__(self, vision: Vision, follower: CameraFollower, direction: int, step_s: float) -> None:
        self.follower, self._vision, self._direction = follower, vision, direction
        # For its predictions; decisions wait for the track pass.
        self._tracker = Tracker(vision.rig.pitch, hypotheses=1, step_s=step_s)
        self._balls = vision.ball_finder()
        self._looked_s = self._swept_s = -math.inf  # when people were last sought, and last sought everywhere
        self._next_may_glance = False

    def step(self, picture: Picture, view: LineImage, blank: Analysis, may_glance: bool = True) -> Analysis | None:
        """Fill in a picture's analysis; None if the camera is lost."""
        clock_s, is_pinned = self._direction * picture.time_s, picture.frame in self._vision.rig.pins
        self.follower.predict(view)
        may_glance &= self._next_may_glance and not is_pinned and clock_s - self._looked_s < LATEST_GLANCE_S
        if may_glance and (record := self.follower.coast()) is not None:
            camera, self._next_may_glance = self.follower.camera.scaled_to(picture.size_px), False
            people = People.expected_in(self._tracker.predicted_boxes(clock_s, camera, EXPECTED_EXISTENCE))
            view.hide_people(people)
            balls = self._balls.glance(picture, camera, self._tracker.is_calm())
            return replace(blank, camera=record, people=people, balls=balls, is_glance=True)
        people = self._find_people(picture, view, clock_s)
        if (record := self.follower.correct(is_pinned)) is None:
            return None
        camera = self.follower.camera.scaled_to(picture.size_px)
        self._tracker.step(clock_s, camera, people)
        self._looked_s, self._next_may_glance = clock_s, self._tracker.contacts() < CROWDED_CONTACTS
        people = self._vision.look_closely(picture, people)
        balls = self._balls.find(picture, camera, people)
        return replace(blank, camera=record, people=people, balls=balls, is_glance=False)

    def _find_people(self, picture: Picture, view: LineImage, clock_s: float) -> People:
        camera, watched = self.follower.camera.scaled_to(picture.size_px), None
        if clock_s - self._swept_s < SWEEP_EVERY_S:
            watched = self._tracker.predicted_boxes(clock_s, camera, WATCHED_EXISTENCE)
        else:
            self._swept_s = clock_s
        return self._vision.find_people(picture, view, camera, self._tracker.predicted_boxes(clock_s, camera), watched)


class _Chunk:
    """Hands each picture to the shot being followed, or searches it for a camera."""

    def __init__(self, video: Video, calibration: Calibration, step_s: float) -> None:
        self._video, self._vision, self._step_s = video, Vision(calibration), step_s
        self._analyses: list[Analysis] = []
        self._shot: _Shot | None = None
        self._unsure = 0  # how many of the latest analyses, all of this shot, have no sure camera
        self._until_search = 0
        self._verdict = Verdict.OTHER  # of frames with no camera; LOST once this shot has looked like a view of play

    def analyse(self, frames: Sequence[int]) -> list[Analysis]:
        clock = ClockReader()
        for picture in self._video.pictures(frames):
            clock.add(picture)
            nothing = new_record(Verdict.OTHER), People.nobody(), BallCandidates.none()
            blank = Analysis(picture.frame, picture.time_s, signature(picture), *nothing)
            if self._analyses:
                blank = replace(blank, likeness=likeness_of(self._analyses[-1].signature, blank.signature))
            if blank.likeness < CUT_LIKENESS:
                self._shot, self._unsure, self._until_search, self._verdict = None, 0, 0, Verdict.OTHER
            is_last = picture.frame == frames[-1]
            analysis = self._follow(picture, blank, not is_last) or self._search(picture, blank, is_last)
            self._unsure = self._unsure + 1 if analysis.camera["verdict"] <= Verdict.CONTRADICTED else 0
            self._analyses.append(analysis)
        return [replace(each, clock_s=shown_s) for each, shown_s in zip(self._analyses, clock.shown_s(), strict=True)]

    def _follow(self, picture: Picture, blank: Analysis, may_glance: bool) -> Analysis | None:
        if self._shot is None:
            return None
        analysis = self._shot.step(picture, self._vision.view(picture), blank, may_glance)
        if analysis is None or self._is_overruled(picture, self._shot.follower):
            self._shot = None
            return None
        if analysis.camera["verdict"] == Verdict.CONFIRMED:
            self._vision.follow_light(picture)
        return analysis

    def _is_overruled(self, picture: Picture, follower: CameraFollower) -> bool:
        """Whether the user has set another camera for this picture."""
        pin = self._vision.rig.pins.get(picture.frame)
        return pin is not None and gap_px(follower.camera, pin.scaled_to(follower.camera.size_px)) > SAME_CAMERA_PX

    def _search(self, picture: Picture, blank: Analysis, is_last: bool) -> Analysis:
        if self._until_search == 0 or is_last or picture.frame in self._vision.rig.pins:
            view = self._vision.view(picture)
            people = self._vision.find_people(picture, view) if view.shows_field else blank.people
            if view.is_wide:  # its people tell whose match it is, even if no camera fits
                self._verdict, blank = Verdict.LOST, replace(blank, people=people)
            if analysis := self._lock(picture, view, blank):
                self._until_search = 0
                return analysis
            is_close_up = self._verdict == Verdict.OTHER and self._unsure * self._step_s > SEARCH_EVERY_S / 2
            self._until_search = steps_in(CLOSE_UP_SEARCH_EVERY_S if is_close_up else SEARCH_EVERY_S, self._step_s)
        self._until_search -= 1
        return replace(blank, camera=new_record(self._verdict))

    def _lock(self, picture: Picture, view: LineImage, blank: Analysis) -> Analysis | None:
        rig = self._vision.rig
        pin = rig.pins.get(picture.frame)
        found = (rig.mount_of(pin) or 0, pin.scaled_to(view.size_px)) if pin else find_on_rig(view, rig)
        if found is None:
            return None
        shot = _Shot(self._vision, CameraFollower(rig, *found, view, self._step_s), direction=1, step_s=self._step_s)
        if analysis := shot.step(picture, view, blank):
            self._shot, self._verdict = shot, Verdict.LOST
            self._go_back(_Shot(self._vision, deepcopy(shot.follower), direction=-1, step_s=self._step_s), analysis)
        return analysis

    def _go_back(self, shot: _Shot, later: Analysis) -> None:
        """Follow the camera backwards over the frames of this shot that had none."""
        indices = range(len(self._analyses))[::-1][: self._unsure]
        frames = [self._analyses[index].frame for index in indices]
        for index, picture in zip(indices, self._pictures_backwards(frames), strict=True):
            earlier = shot.step(picture, self._vision.view(picture), self._analyses[index])
            if earlier is None:
                return
            turn_link_round(later.camera, earlier.camera)
            self._analyses[index] = later = earlier

    def _pictures_backwards(self, frames: list[int]) -> Iterator[Picture]:
        for start in range(0, len(frames), BACKWARD_BATCH):
            yield from reversed(list(self._video.pictures(frames[start : start + BACKWARD_BATCH][::-1])))
