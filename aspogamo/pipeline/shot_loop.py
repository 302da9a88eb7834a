"""ASPOGAMO's loop (section 2.2) within one shot, and how much work each picture gets.

People move slowly beside the ball, so pictures take turns. A look finds the people, the lines and the ball. A glance
follows the camera by the flow and finds the ball alone.
"""

import math
from dataclasses import replace

import numpy as np

from aspogamo.camera.follow.follower import CameraFollower
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import Camera
from aspogamo.football.people import People, Score
from aspogamo.pipeline.analysis import Analysis
from aspogamo.pipeline.vision import Vision
from aspogamo.tracking.mht import Tracker
from aspogamo.video.picture import Picture

LONGEST_STEP_S = 0.15  # between analysed frames, as a rule; at a lower rate there are no glances
LATEST_GLANCE_S = 0.21  # after the look before it
CROWD = 10  # people who cover one another; with so many, every picture gets a look
EXPECTED_EXISTENCE = 0.1  # of those whom a glance takes to be there
SWEEP_EVERY_S = 1.9  # between such looks, people are sought only where they may be, or stand out from the grass
# In shares of the picture: places along its sides, which a pan or a zoom may just have brought into view.
_DEPTHS = np.arange(0.004, 0.1, 0.02)
SIDES = np.dstack(np.meshgrid(np.r_[_DEPTHS, 1 - _DEPTHS], np.linspace(0.01, 0.99, 50))).reshape(-1, 2)


class ShotLoop:
    """From the picture in which the camera was found, in one direction of time."""

    def __init__(self, vision: Vision, follower: CameraFollower, direction: int, step_s: float) -> None:
        self.follower, self._vision, self._direction = follower, vision, direction
        # For its predictions; decisions wait for the track pass.
        self._tracker = Tracker(vision.rig.pitch, hypotheses=1, step_s=step_s)
        self._balls = vision.ball_finder()
        self._is_sparse = step_s > LONGEST_STEP_S
        self._looked_with: Camera | None = None
        self._glance_until_s = self._sweep_at_s = -math.inf

    def step(
        self, picture: Picture, blank: Analysis, view: LineImage | None = None, may_glance: bool = True
    ) -> Analysis | None:
        """Fill in a picture's analysis; None if the camera is lost. The first picture comes with its view."""
        clock_s, is_pinned = self._direction * picture.time_s, picture.frame in self._vision.rig.pins
        may_glance &= clock_s < self._glance_until_s and self.follower.may_coast and not is_pinned
        view = view or self._vision.view(picture, for_flow_alone=may_glance)
        self.follower.predict(view)
        camera = self.follower.camera.scaled_to(picture.size_px)
        if may_glance and (record := self.follower.coast()) is not None:
            people = People.expected_in(self._tracker.predicted_boxes(clock_s, camera, EXPECTED_EXISTENCE))
            view.hide_people(people)
            balls = self._balls.glance(picture, camera, self._tracker.is_calm())
            return replace(blank, camera=record, people=people, balls=balls, is_glance=True)
        if may_glance:
            self.follower.look_again(view := self._vision.view(picture))
        predicted_boxes = self._tracker.predicted_boxes(clock_s, camera)
        people = self._vision.find_people(picture, view, camera, predicted_boxes, self._watched_px(clock_s, camera))
        if (record := self.follower.correct(is_pinned)) is None:
            return None
        self._looked_with = camera = self.follower.camera.scaled_to(picture.size_px)
        seen = self._tracker.step(clock_s, camera, people)
        is_crowded = (seen.is_overlapped & (seen.people.scores > Score.NEUTRAL)).sum() >= CROWD
        self._glance_until_s = -math.inf if is_crowded or self._is_sparse else clock_s + LATEST_GLANCE_S
        people = self._vision.look_closely(picture, people)
        balls = self._balls.find(picture, camera, people)
        return replace(blank, camera=record, people=people, balls=balls, is_glance=False)

    def _watched_px(self, clock_s: float, camera: Camera) -> np.ndarray | None:
        """Where people may be centred; None when it is time to look everywhere."""
        if self._looked_with is None or clock_s >= self._sweep_at_s:
            self._sweep_at_s = clock_s + SWEEP_EVERY_S
            return None
        sides_px = SIDES * camera.size_px
        was_seen = np.abs(camera.to_view_of(self._looked_with, sides_px) - camera.centre_px) < camera.centre_px
        return np.concatenate([self._tracker.possible_centres(clock_s, camera), sides_px[~was_seen[:, 0]]])
