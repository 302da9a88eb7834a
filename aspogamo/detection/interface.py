"""All that the other stages know of the people detector."""

from typing import Protocol

import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.colour.grass import Grass
from aspogamo.colour.kits import Kits
from aspogamo.detection.detector import VIDEO_PIXELS, PeopleDetector
from aspogamo.football.people import People
from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture


class Detector(Protocol):
    """Its scores must mean what the levels of `football.people.Score` say: no stage has a threshold of its own."""

    grass: Grass  # replaced as the light changes

    def detect(
        self,
        picture: Picture,
        camera: Camera | None = None,
        pitch: Pitch | None = None,
        predicted_boxes: np.ndarray | None = None,
        watched_px: np.ndarray | None = None,
        grass_mask: np.ndarray | None = None,
    ) -> People:
        """Everyone on the field, surest first, down to faint detections that only a tracker can use.

        Given `watched_px`, it may overlook anyone centred elsewhere who does not stand out. `grass_mask`, of any size,
        saves making one.
        """


def new_detector(
    grass: Grass, kits: Kits | None, graphics_mask: np.ndarray | None, max_pixels: int = VIDEO_PIXELS
) -> Detector:
    """The detector that the pipeline uses, for one video's pictures in order."""
    return PeopleDetector(grass, kits, graphics_mask, max_pixels)
