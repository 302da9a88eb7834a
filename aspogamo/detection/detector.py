"""Finding the people in a picture, and telling their kits (ASPOGAMO, section 4)."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.colour.grass import Grass, field_hull
from aspogamo.colour.kits import Kits
from aspogamo.colour.outfits import Outfits, to_lab
from aspogamo.detection.bands import Band, plan_bands
from aspogamo.detection.cues.network import centre_maps
from aspogamo.detection.cues.sizes import Sizes
from aspogamo.detection.cues.surroundings import field_rows, in_graphics, on_field, on_pitch
from aspogamo.detection.cues.templates import Templates
from aspogamo.detection.likelihood import Cues, Weights, find_modes
from aspogamo.detection.lying import find_lying
from aspogamo.detection.modes import Modes
from aspogamo.football.people import AWAY, CLASSES, HOME, People, Score
from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture

VIDEO_PIXELS = 250_000  # looked at in a frame: about 3 ms in the network
STILL_PIXELS = 1_200_000  # enough for the far side of a wide view at the size that the network likes
HULL_SOURCE_WIDTH_PX = 480
GLANCE_WIDTHS_PX = (720, 1280, 320)  # to find the people's size: a usual view, a very wide one, a close one
GLANCE_LOGIT = -0.3  # the network is seldom wrong above this
GLANCE_PEOPLE = 3  # enough to fix their size
FOOT_SIGMA = 0.04  # heights: the error of a box's lower edge on a clear player
REFINE_INTERVAL_S = 10.0  # light changes slowly, and new tables take as long as a picture
SURE_TEAM = 0.9  # only players as sure as this refine their team's kit


@dataclass(eq=False)
class PeopleDetector:
    """The paper's `Detector`. Give it a video's pictures in order, and it follows the light on the kits."""

    grass: Grass
    kits: Kits | None = None
    graphics_mask: np.ndarray | None = None
    max_pixels: int = VIDEO_PIXELS
    weights: Weights = field(default_factory=Weights)
    _templates: Templates | None = field(init=False, default=None)
    _refined_at_s: float | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        if self.kits is not None:
            self._templates = Templates.of(self.kits, self.grass)

    def detect(
        self,
        picture: Picture,
        camera: Camera | None = None,
        pitch: Pitch | None = None,
        predicted_boxes: np.ndarray | None = None,
        watched_px: np.ndarray | None = None,
        grass_mask: np.ndarray | None = None,
    ) -> People:
        grass_mask = self.grass.mask(picture.bgr(HULL_SOURCE_WIDTH_PX)) if grass_mask is None else grass_mask
        hull = field_hull(grass_mask)
        feet_rows_px = field_rows(hull, picture.size_px, camera, pitch)
        if feet_rows_px[0] == feet_rows_px[1]:
            return People.nobody()
        sizes = Sizes.from_camera(camera, *feet_rows_px) if camera else _glance(picture, hull, feet_rows_px)
        if sizes is None:
            return People.nobody()
        predicted_boxes = np.empty((0, 4)) if predicted_boxes is None else predicted_boxes
        cues = Cues(self.grass, self._templates, sizes, predicted_boxes, watched_px, self.weights)
        bands = plan_bands(picture, sizes, feet_rows_px, self.max_pixels)
        modes = Modes.joined([find_modes(band, band.resampled(hull, picture.size_px), cues) for band in bands])
        modes = modes.weighed(on_field(modes.boxes, hull, picture.size_px))
        modes = modes.with_lying(find_lying(picture, (grass_mask == 0) & (hull > 0), sizes, modes, predicted_boxes))
        if camera and pitch:
            modes = modes.weighed(on_pitch(modes.boxes, camera, pitch))
        if self.graphics_mask is not None:
            modes = modes[~in_graphics(modes.boxes, self.graphics_mask, picture.size_px)]
        modes = modes.strongest()
        return self._described(picture, modes) if len(modes.boxes) else People.nobody()

    def _described(self, picture: Picture, modes: Modes) -> People:
        """The people at the modes, with their kits and looks."""
        outfits = Outfits.of(picture, modes.boxes, self.grass, modes.scores >= Score.LIKELY)
        class_scores = np.full((len(modes.boxes), len(CLASSES)), 1 / len(CLASSES))
        if self._templates is not None:
            class_scores = self._templates.classify(outfits)
            if (lying := modes.are_lying).any():
                ways = [Outfits.of_lying(picture, modes.boxes[lying], self.grass, turn_deg) for turn_deg in (-90, 90)]
                class_scores[lying] = self._templates.classify(*ways)
            self._follow_light(picture.time_s, outfits, class_scores * (~lying & (modes.scores >= Score.SURE))[:, None])
        modes = modes.weighed(-self.weights.echo * modes.echoes(class_scores))
        variances = modes.variances + (FOOT_SIGMA * modes.boxes[:, 3:]) ** 2 / modes.scores[:, None]
        appearance = to_lab(outfits.mean_colours()).reshape(len(modes.boxes), -1)
        people = People(modes.boxes, variances[:, :, None] * np.eye(2), modes.scores, class_scores, appearance)
        return people[modes.order]

    def _follow_light(self, time_s: float, outfits: Outfits, class_scores: np.ndarray) -> None:
        """Now and then, refine the teams' kits on their surest wearers."""
        if self._refined_at_s is None:
            self._refined_at_s = time_s
        wearers = class_scores[:, [HOME, AWAY]].T > SURE_TEAM
        if self.kits and abs(time_s - self._refined_at_s) >= REFINE_INTERVAL_S and wearers.any(axis=1).all():
            teams = [kit.refined(outfits[rows]) for kit, rows in zip(self.kits.each, wearers, strict=False)]
            self.kits = Kits((*teams, *self.kits.each[2:]))
            self._templates, self._refined_at_s = Templates.of(self.kits, self.grass), time_s


def _glance(picture: Picture, hull: np.ndarray, feet_rows_px: np.ndarray) -> Sizes | None:
    """The people's sizes from the network alone, at the first scale that shows a few of them."""
    best = np.empty((0, 4))
    for width_px in GLANCE_WIDTHS_PX:
        rows_px = feet_rows_px - (picture.size_px[1] / 10, 0)
        band = Band.of(picture, width_px / max(picture.size_px), rows_px, (-np.inf, np.inf))
        maps = centre_maps(band.bgr)
        logits = maps.logits
        peaks = (logits > GLANCE_LOGIT) & (logits == cv2.dilate(logits, np.ones((5, 5), np.uint8)))
        boxes = band.boxes_to_picture(maps.boxes(*np.nonzero(peaks)))
        best = max(best, boxes[on_field(boxes, hull, picture.size_px) > GLANCE_LOGIT], key=len)
        if len(best) >= GLANCE_PEOPLE:
            break
    return Sizes.from_boxes(best) if len(best) else None
