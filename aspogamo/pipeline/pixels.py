"""The pixel pass over one chunk: ASPOGAMO's loop (section 2.2), and the search for a camera where there is none."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from aspogamo.camera.aiming import gap_px
from aspogamo.camera.first_fit import find_on_rig
from aspogamo.camera.follower import CameraFollower
from aspogamo.camera.record import Verdict, new_record, turn_link_round
from aspogamo.camera.view import View
from aspogamo.detection.ball import BallCandidates
from aspogamo.detection.people import People
from aspogamo.pipeline.analysis import Analysis
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.looking import KEPT_WIDTH_PX, Eyes
from aspogamo.tracking.mht import Tracker
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video
from aspogamo.video.shots import is_cut, signature

SEARCH_EVERY = 4  # analysed frames without a camera; those between are recovered by going back
MOST_WAITING = 100  # pictures kept to go back over: 12 s, at 3 MB each
SAME_CAMERA_PX = 6.0


def analyse_chunk(video: Video, calibration: Calibration, frames: Sequence[int]) -> list[Analysis]:
    """One analysis for each of the frames. The result depends on nothing but the arguments."""
    chunk = _Chunk(calibration)
    for picture in video.pictures(frames):
        chunk.add(picture)
    return chunk.analyses


class _Shot:
    """The paper's loop, from the picture in which the camera was found, in one direction of time."""

    def __init__(self, eyes: Eyes, follower: CameraFollower, direction: int) -> None:
        self.follower, self._eyes, self._direction = follower, eyes, direction
        self._tracker = Tracker(
            eyes.rig.pitch, hypotheses=1
        )  # for its predictions; decisions wait for the numbers pass

    def step(self, picture: Picture, view: View, blank: Analysis) -> Analysis | None:
        """Fill in a picture's analysis; None if the camera is lost."""
        clock_s = self._direction * picture.time_s
        self.follower.predict(view)
        predicted = self.follower.camera.scaled_to(picture.size_px)
        people = self._eyes.find_people(picture, view, predicted, self._tracker.predicted_boxes(clock_s, predicted))
        record = self.follower.correct(pinned=picture.frame in self._eyes.rig.pins)
        if record is None:
            return None
        camera = self.follower.camera.scaled_to(picture.size_px)
        self._tracker.step(clock_s, camera, people)
        return replace(blank, camera=record, people=people, balls=self._eyes.find_balls(picture, camera, people))


class _Chunk:
    """Hands each picture to the shot being followed, or searches it for a camera."""

    def __init__(self, calibration: Calibration) -> None:
        self.analyses: list[Analysis] = []
        self._eyes = Eyes(calibration)
        self._shot: _Shot | None = None
        self._waiting: deque[Picture] = deque(maxlen=MOST_WAITING)  # this shot's latest pictures without a sure camera
        self._unfollowed, self._verdict = 0, Verdict.OTHER

    def add(self, picture: Picture) -> None:
        nothing = new_record(Verdict.OTHER), People.nobody(), BallCandidates.none()
        blank = Analysis(picture.frame, picture.time_s, signature(picture), *nothing)
        if self.analyses and is_cut(self.analyses[-1].signature, blank.signature):
            self._shot, self._unfollowed = None, 0
            self._waiting.clear()
        self.analyses.append(self._follow(picture, blank) or self._search(picture, blank))

    def _follow(self, picture: Picture, blank: Analysis) -> Analysis | None:
        if self._shot is None:
            return None
        analysis = self._shot.step(picture, self._eyes.view(picture), blank)
        if analysis is None or self._is_overruled(picture, self._shot.follower):
            self._shot = None
            return None
        if analysis.camera["verdict"] == Verdict.CONFIRMED:
            self._eyes.follow_light(picture)
        if analysis.camera["verdict"] == Verdict.CONTRADICTED:  # perhaps a new shot, dissolved into
            self._waiting.append(picture.kept(KEPT_WIDTH_PX))
        else:
            self._waiting.clear()
        return analysis

    def _is_overruled(self, picture: Picture, follower: CameraFollower) -> bool:
        """Whether the user has set another camera for this picture."""
        pin = self._eyes.rig.pins.get(picture.frame)
        return pin is not None and gap_px(follower.camera, pin.scaled_to(follower.camera.size_px)) > SAME_CAMERA_PX

    def _search(self, picture: Picture, blank: Analysis) -> Analysis:
        is_due = self._unfollowed % SEARCH_EVERY == 0 or picture.frame in self._eyes.rig.pins
        if is_due and (analysis := self._lock(picture, blank)):
            self._unfollowed = 0
            return analysis
        self._unfollowed += 1
        self._waiting.append(picture.kept(KEPT_WIDTH_PX))
        return replace(blank, camera=new_record(self._verdict))

    def _lock(self, picture: Picture, blank: Analysis) -> Analysis | None:
        rig, view = self._eyes.rig, self._eyes.view(picture)
        if pin := rig.pins.get(picture.frame):
            found = rig.mount_of(pin) or 0, pin.scaled_to(view.size_px)
        else:
            if view.could_be_wide:
                self._eyes.find_people(picture, view)
            self._verdict = Verdict.LOST if view.is_wide else Verdict.OTHER
            if not (found := find_on_rig(view, rig)):
                return None
        shot = _Shot(self._eyes, CameraFollower(rig, *found, view), direction=1)
        if analysis := shot.step(picture, view, blank):
            self._shot = shot
            self._go_back(_Shot(self._eyes, CameraFollower(rig, *found, view), direction=-1), analysis)
        return analysis

    def _go_back(self, shot: _Shot, later: Analysis) -> None:
        """Follow the camera backwards over the pictures that waited for it."""
        for back, picture in enumerate(reversed(self._waiting), start=1):
            earlier = shot.step(picture, self._eyes.view(picture), self.analyses[-back])
            if earlier is None:
                break
            turn_link_round(later.camera, earlier.camera)
            self.analyses[-back] = later = earlier
        self._waiting.clear()
