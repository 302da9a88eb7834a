"""Finding the people in a picture, and telling their kits (ASPOGAMO, section 4)."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.camera.pitch import Pitch
from aspogamo.colour.grass import Grass, field_hull
from aspogamo.colour.kits import SURE_SCORE, Kits
from aspogamo.colour.outfits import Outfits, to_lab
from aspogamo.detection.likelihood import LEAST_SCORE, Cues, Weights, find_modes
from aspogamo.detection.network import centre_maps
from aspogamo.detection.people import AWAY, CLASSES, GOALKEEPER, HOME, OFFICIAL, People
from aspogamo.detection.sizes import Sizes
from aspogamo.detection.templates import Templates
from aspogamo.detection.views import View, plan_views
from aspogamo.video.picture import Picture

VIDEO_PIXELS = 300_000  # looked at in a frame: about 4 ms in the network
STILL_PIXELS = 1_200_000  # enough for the far side of a wide view at the size that the network likes
HULL_SOURCE_WIDTH_PX = 480
GLANCE_WIDTHS_PX = (720, 1280, 320)  # to find the people's size: a usual view, a very wide one, a close one
GLANCE_LOGIT = -0.3  # the network is seldom wrong above this
GLANCE_PEOPLE = 3  # enough to fix their size
FIELD_SPREAD = 0.15  # heights by which feet may miss the field's hull
PITCH_MARGIN_M = 3.0  # throw-ins and corners are taken within this of the lines
PITCH_SPREAD_M = 1.5
SAME_PERSON_REACH = (0.12, 0.3)  # heights across and down within which two modes are one person
FOOT_SIGMA = 0.04  # heights: the error of a box's lower edge on a clear player
SOLID_SCORE = 0.5  # weaker detections are not taken to hide anyone
INDEPENDENT_PIXELS = 3.0  # a template's pixels err together, and count as this many
TEAM_PRIOR, OTHER_PRIOR, UNKNOWN_PRIOR = 0.45, 0.03, 0.04  # of each team's kit, each other kit, and one never learned
ROLE_DOUBT = 0.25  # that a kit taken for a keeper's is the officials', or the other way round
REFINE_INTERVAL_S = 10.0  # light changes slowly, and new tables take as long as three pictures
SURE_TEAM = 0.95


@dataclass(eq=False)
class PeopleDetector:
    """Give it a video's pictures in order, and it follows the light on the kits."""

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
    ) -> People:
        """Everyone on the field, surest first, down to faint detections that only a tracker can use."""
        hull = field_hull(self.grass.mask(picture.bgr(HULL_SOURCE_WIDTH_PX)))
        _, top, _, height = cv2.boundingRect(hull)
        feet_rows_px = np.array([top, top + height]) * picture.size_px[1] / len(hull)
        if not height:
            return People.nobody()
        sizes = Sizes.from_camera(camera, *feet_rows_px) if camera else _glance(picture, hull, feet_rows_px)
        if sizes is None:
            return People.nobody()
        predicted_boxes = np.empty((0, 4)) if predicted_boxes is None else predicted_boxes
        cues = Cues(self.grass, self._templates, sizes, predicted_boxes, self.weights)
        views = plan_views(picture, sizes, feet_rows_px, self.max_pixels)
        modes = np.vstack([find_modes(view, view.resampled(hull, picture.size_px), cues) for view in views])
        modes[:, 4] *= _on_field(modes[:, :4], hull, picture) * self._off_graphics(modes[:, :4], picture)
        if camera and pitch:
            modes[:, 4] *= _on_pitch(modes[:, :4], camera, pitch)
        modes = _strongest(modes[modes[:, 4] >= LEAST_SCORE])
        return self._described(picture, modes) if len(modes) else People.nobody()

    def _off_graphics(self, boxes: np.ndarray, picture: Picture) -> np.ndarray:
        if self.graphics_mask is None:
            return np.ones(len(boxes))
        return _looked_up(self.graphics_mask, boxes[:, :2] + boxes[:, 2:] / 2, picture) == 0

    def _described(self, picture: Picture, modes: np.ndarray) -> People:
        boxes, scores = modes[:, :4], modes[:, 4]
        variances = modes[:, 5:] + (FOOT_SIGMA * boxes[:, 3:]) ** 2 / scores[:, None]
        outfits = Outfits.of(picture, boxes, self.grass, scores >= SOLID_SCORE)
        class_scores = np.full((len(boxes), len(CLASSES)), 1 / len(CLASSES))
        if self._templates is not None:
            class_scores = _class_scores(self._templates, outfits)
            self._follow_light(picture.time_s, outfits, class_scores * (scores >= SURE_SCORE)[:, None])
        appearance = to_lab(outfits.mean_colours()).reshape(len(boxes), -1)
        return People(boxes, variances[:, :, None] * np.eye(2), scores, class_scores, appearance)

    def _follow_light(self, time_s: float, outfits: Outfits, class_scores: np.ndarray) -> None:
        """Now and then, refine the teams' kits on their surest wearers: always from the learned kits, so none drifts."""
        if self._refined_at_s is None:
            self._refined_at_s = time_s
        wearers = class_scores[:, [HOME, AWAY]].T > SURE_TEAM
        if self.kits and abs(time_s - self._refined_at_s) >= REFINE_INTERVAL_S and wearers.any(axis=1).all():
            teams = [kit.refined(outfits[rows]) for kit, rows in zip(self.kits.each, wearers, strict=False)]
            self._templates = Templates.of(replace(self.kits, each=(*teams, *self.kits.each[2:])), self.grass)
            self._refined_at_s = time_s


def _glance(picture: Picture, hull: np.ndarray, feet_rows_px: np.ndarray) -> Sizes | None:
    """The people's sizes from the network alone, at the first scale that shows a few of them."""
    best = np.empty((0, 4))
    for width_px in GLANCE_WIDTHS_PX:
        rows_px = feet_rows_px - (picture.size_px[1] / 10, 0)
        view = View.of(picture, width_px / max(picture.size_px), rows_px, (-np.inf, np.inf))
        maps = centre_maps(view.bgr)
        logits = maps.logits
        peaks = (logits > GLANCE_LOGIT) & (logits == cv2.dilate(logits, np.ones((5, 5), np.uint8)))
        boxes = view.boxes_to_picture(maps.boxes(*np.nonzero(peaks)))
        best = max(best, boxes[_on_field(boxes, hull, picture) > 0.5], key=len)
        if len(best) >= GLANCE_PEOPLE:
            break
    return Sizes.from_boxes(best) if len(best) else None


def _looked_up(image: np.ndarray, points_px: np.ndarray, picture: Picture) -> np.ndarray:
    """The values at the picture's pixels of an image of the whole picture at any size."""
    size = np.array(image.shape[::-1])
    columns, rows = np.clip(points_px * size / picture.size_px, 0, size - 1).astype(int).T
    return image[rows, columns]


def _on_field(boxes: np.ndarray, hull: np.ndarray, picture: Picture) -> np.ndarray:
    """1 for feet within the field's hull, falling to 0 for those behind the boards."""
    outline = cv2.findContours(hull, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_TC89_L1)[0][0]
    scale = hull.shape[1] / picture.size_px[0]
    feet = np.minimum(boxes[:, :2] + boxes[:, 2:] * (0.5, 1), picture.size_px) * scale
    outside = np.array([max(-cv2.pointPolygonTest(outline, point, True) - 1, 0) for point in feet.tolist()])
    return np.exp(-0.5 * (outside / (FIELD_SPREAD * boxes[:, 3] * scale)) ** 2)


def _on_pitch(boxes: np.ndarray, camera: Camera, pitch: Pitch) -> np.ndarray:
    outside_m = pitch.distance_outside_m(camera.to_ground(boxes[:, :2] + boxes[:, 2:] * (0.5, 1)))
    return np.nan_to_num(np.exp(-0.5 * (np.maximum(outside_m - PITCH_MARGIN_M, 0) / PITCH_SPREAD_M) ** 2))


def _strongest(modes: np.ndarray) -> np.ndarray:
    """Of modes that overlap too much, only the stronger; strongest first."""
    modes = modes[np.argsort(-modes[:, 4], kind="stable")]
    centres = modes[:, :2] + modes[:, 2:4] / 2
    offsets = (centres[:, None] - centres) / modes[:, 3, None, None] / SAME_PERSON_REACH
    same = np.triu((offsets**2).sum(axis=2) < 1, 1)
    kept = np.ones(len(modes), bool)
    for index in np.flatnonzero(same.any(axis=1)):
        if kept[index]:
            kept &= ~same[index]
    return modes[kept]


def _class_scores(templates: Templates, outfits: Outfits) -> np.ndarray:
    """P(class) from P(kit) ~ prior * exp(n * match), where a kit that was never learned matches with 0."""
    wearers = np.array([kit.wearer for kit in templates.kits.each])
    priors = np.where(wearers <= AWAY, TEAM_PRIOR, OTHER_PRIOR)
    chances = (priors * np.exp(INDEPENDENT_PIXELS * templates.match_outfits(outfits))) @ np.eye(len(CLASSES))[wearers]
    others = [OFFICIAL, GOALKEEPER]
    chances[:, others] = (
        (1 - ROLE_DOUBT) * chances[:, others] + ROLE_DOUBT * chances[:, others[::-1]] + UNKNOWN_PRIOR / 2
    )
    return chances / chances.sum(axis=1, keepdims=True)
