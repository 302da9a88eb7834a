"""The vision stages, set up with one match's colours and graphics."""

from dataclasses import replace

import numpy as np

from aspogamo.ball.candidates import BallFinder
from aspogamo.camera.line_image import COARSE_WIDTH_PX, LineImage
from aspogamo.camera.model import OVERHEAD_RAD, Camera
from aspogamo.camera.projection import TILT
from aspogamo.detection.detector import VIDEO_PIXELS
from aspogamo.detection.interface import new_detector
from aspogamo.detection.portraits import portraits
from aspogamo.detection.shirts.reading import read_shirts
from aspogamo.football.people import People
from aspogamo.pipeline.calibration import Calibration
from aspogamo.tracking.measurements import overlapped
from aspogamo.video.picture import Picture

LIGHT_EVERY_S = 1.0
WHOLE_PITCH_PIXELS = 600_000  # a club's camera shows far more ground than a broadcast, with smaller people
OVERHEAD_PIXELS = 8_000_000  # from above, people are half the size, and little like those that the detector knows


class Vision:
    def __init__(self, calibration: Calibration, max_pixels: int = VIDEO_PIXELS) -> None:
        if calibration.rig.mounts and (view := calibration.rig.mounts[0].known_view):
            max_pixels = max(max_pixels, OVERHEAD_PIXELS if view[TILT] > OVERHEAD_RAD else WHOLE_PITCH_PIXELS)
        self.rig, self._known = calibration.rig, calibration
        self._detector = new_detector(calibration.grass, calibration.kits, calibration.graphics_mask, max_pixels)
        self._light_followed_s = -np.inf

    def view(self, picture: Picture, for_flow_alone: bool = False) -> LineImage:
        grass = None if for_flow_alone else self._detector.grass
        return LineImage.of(picture, grass, self._known.graphics_mask, self._known.lines)

    def find_people(
        self,
        picture: Picture,
        view: LineImage,
        camera: Camera | None = None,
        predicted_boxes: np.ndarray | None = None,
        watched_px: np.ndarray | None = None,
    ) -> People:
        """The people in a picture, who are then hidden in its view."""
        pitch = self.rig.pitch if camera else None
        people = self._detector.detect(picture, camera, pitch, predicted_boxes, watched_px, view.on_grass)
        view.hide_people(people)
        return people

    def look_closely(self, picture: Picture, people: People) -> People:
        """The same people, with what tells team-mates apart."""
        found = portraits(picture, people, overlapped(people))
        return replace(people, shirt_readings=read_shirts(picture, people), portraits=found)

    def ball_finder(self) -> BallFinder:
        """A new one for each shot, since it remembers the picture before."""
        return BallFinder(self._known.graphics_mask)

    def follow_light(self, picture: Picture) -> None:
        """Now and then, move the grass's colours towards those of a picture that is known to show the pitch."""
        if picture.time_s - self._light_followed_s >= LIGHT_EVERY_S:
            self._light_followed_s = picture.time_s
            self._detector.grass = self._detector.grass.refined(picture.bgr(COARSE_WIDTH_PX))
