"""The pixel pass over one chunk: each shot's loop, and the search for a camera where there is none."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from aspogamo.ball.candidates import BallCandidates
from aspogamo.broadcast.clock_reader import ClockReader
from aspogamo.broadcast.shots import CUT_LIKENESS, likeness_of, signature
from aspogamo.camera import slack
from aspogamo.camera.aiming import gap_px
from aspogamo.camera.fit.first_fit import find_on_rig
from aspogamo.camera.follow.follower import CameraFollower
from aspogamo.camera.follow.record import Verdict, new_record, turn_link_round
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import Camera
from aspogamo.colour.light import in_even_light
from aspogamo.football.people import People
from aspogamo.pipeline.analysis import Analyses, Analysis
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.shot_loop import ShotLoop
from aspogamo.pipeline.vision import Vision
from aspogamo.timing import steps_in, usual_step_s
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

SEARCH_EVERY_S = 0.5  # while there is no camera; the frames between are recovered by going back
CLOSE_UP_SEARCH_EVERY_S = 1.5  # in a shot that has twice shown no play; a cut brings a search at once
BACKWARD_BATCH = 16  # pictures decoded at a time to go back over
SAME_CAMERA_PX = 6.0
LONG_LOST_S = 1.0  # worth analysing a chunk again for
PIN_REACH_S = 90.0  # longer than a broadcast holds one shot


Handovers = dict[int, tuple[int, list[float]]]  # by frame, the mount and the setting that another chunk has confirmed


def analyse_chunk(
    video: Video, calibration: Calibration, frames: Sequence[int], handovers: Handovers | None = None
) -> Analyses:
    """One analysis for each of the frames. It depends on the arguments alone, and on no pin of another frame."""
    video, step_s = in_even_light(video, calibration.light), usual_step_s(video.times_s[list(frames)])
    return Analyses.of(_Chunk(video, calibration, step_s, handovers or {}).analyse(frames))


def handovers_to(chunk: Analyses, neighbours: Sequence[Analyses]) -> Handovers:
    """The cameras that its neighbours have for a chunk's first and last frames, where it was lost for a while."""
    found = {}
    for end in (0, -1):
        is_near = np.abs(chunk.times_s - chunk.times_s[end]) < LONG_LOST_S
        if (chunk.cameras["verdict"][is_near] == Verdict.LOST).all():
            for other in neighbours:
                is_sure = (other.frames == chunk.frames[end]) & (other.cameras["verdict"] >= Verdict.CONFIRMED)
                for record in other.cameras[is_sure]:
                    found[int(chunk.frames[end])] = int(record["mount"]), record["setting"].tolist()
    return found


def frames_to_pins(analyses: Analyses, pins: Sequence[int], frame_rate_hz: float) -> list[int]:
    """A chunk's frames, and those that lead from each end that has no camera to a nearby one that the user set."""
    first, last, reach = analyses[0], analyses[len(analyses) - 1], PIN_REACH_S * frame_rate_hz
    step = max((last.frame - first.frame) // max(len(analyses) - 1, 1), 1)
    earlier = [pin for pin in pins if 0 < first.frame - pin < reach and first.camera["verdict"] <= Verdict.LOST]
    later = [pin for pin in pins if 0 < pin - last.frame < reach and last.camera["verdict"] <= Verdict.LOST]
    before = range(max(earlier, default=first.frame), first.frame, step)
    return [*before, *analyses.frames.tolist(), *range(min(later, default=last.frame), last.frame, -step)[::-1]]


class _Chunk:
    """Hands each picture to the shot being followed, or searches it for a camera."""

    def __init__(self, video: Video, calibration: Calibration, step_s: float, handovers: Handovers) -> None:
        self._video, self._vision, self._step_s, self._handovers = video, Vision(calibration), step_s, handovers
        self._analyses: list[Analysis] = []
        self._shot: ShotLoop | None = None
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
        analysis = self._shot.step(picture, blank, may_glance=may_glance)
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
        if (found := self._start(picture.frame, view)) is None:
            return None
        shot = ShotLoop(self._vision, CameraFollower(rig, *found, view, self._step_s), direction=1, step_s=self._step_s)
        if analysis := shot.step(picture, blank, view):
            self._shot, self._verdict = shot, Verdict.LOST
            self._go_back(ShotLoop(self._vision, deepcopy(shot.follower), direction=-1, step_s=self._step_s), analysis)
        return analysis

    def _start(self, frame: int, view: LineImage) -> tuple[int, Camera] | None:
        """The number of a mount, and a camera on it: the user's, another chunk's, or one that fits the lines."""
        rig = self._vision.rig
        if pin := rig.pins.get(frame):
            return rig.mount_of(pin) or 0, pin.scaled_to(view.size_px)
        if frame in self._handovers:
            number, setting = self._handovers[frame]
            parameters = slack.parameters_of(rig.mounts[number], np.array(setting), view.size_px[0])
            return number, Camera.from_parameters(parameters, view.size_px)
        return find_on_rig(view, rig)

    def _go_back(self, shot: ShotLoop, later: Analysis) -> None:
        """Follow the camera backwards over the frames of this shot that had none."""
        indices = range(len(self._analyses))[::-1][: self._unsure]
        frames = [self._analyses[index].frame for index in indices]
        for index, picture in zip(indices, self._pictures_backwards(frames), strict=True):
            earlier = shot.step(picture, self._analyses[index])
            if earlier is None:
                return
            turn_link_round(later.camera, earlier.camera)
            self._analyses[index] = later = earlier

    def _pictures_backwards(self, frames: list[int]) -> Iterator[Picture]:
        for start in range(0, len(frames), BACKWARD_BATCH):
            yield from reversed(list(self._video.pictures(frames[start : start + BACKWARD_BATCH][::-1])))
