"""Check a camera against its picture."""

from dataclasses import dataclass

import numpy as np

from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import NO_MARKING, SPACING_PX, Matches
from aspogamo.camera.ridge_match import nearest_markings
from aspogamo.camera.state import camera_of, marking_points, pitch_of
from aspogamo.football.pitch import Pitch

ON_LINE_PX = 1.5  # a match this near the model supports it
ON_MARKING_PX = 3.0  # a ridge this near the model is explained by it
LEAST_MATCHES_A_MARKING = 4
IS_CURVE = np.array([name.endswith(("circle", "penalty arc")) for name in Pitch().markings])
MARKING_WORTH = 1 + IS_CURVE
LEAST_SEARCHED = 20  # search lines, for the picture to say anything
CONFIRMING_SHARE = 0.5  # of them; worn paint and blur take their part of the rest
CONTRADICTING_SHARE = 0.3  # a wrong camera finds fewer, by chance
RUN_OFF_M = (0.7, 8.0)
LIFE_SIZE = (0.7, 1.4)  # people's height over the expected
FEWEST_PEOPLE = 3  # to judge their height by


@dataclass(frozen=True)
class Support:
    """How far the picture bears out the model in view."""

    searched: float  # search lines; one that found nothing counts for less where its line would be faint
    found: int
    markings: int  # that were found along some length; a curve fixes as much as two straight lines, and counts as two

    @property
    def share(self) -> float:
        return self.found / max(self.searched, 1)

    def says_anything(self, paint: float = 1.0) -> bool:
        """`paint` is the share of the lines that a right camera finds, relative to a well-marked pitch."""
        return self.searched * paint >= LEAST_SEARCHED

    def confirms(self, paint: float = 1.0) -> bool:
        return self.says_anything(paint) and self.share >= CONFIRMING_SHARE * paint

    def contradicts(self, paint: float = 1.0) -> bool:
        return self.says_anything(paint) and self.share < CONTRADICTING_SHARE * paint

    @property
    def found_px(self) -> float:
        return self.found * SPACING_PX


def model_support(matches: Matches, state: np.ndarray) -> Support:
    on_line = np.abs(matches.residuals_px(state)) < ON_LINE_PX
    counts = np.bincount(matches.markings[on_line], minlength=len(MARKING_WORTH))
    markings = MARKING_WORTH[counts >= LEAST_MATCHES_A_MARKING].sum()
    return Support(on_line.sum() + matches.visibilities[~on_line].sum(), int(on_line.sum()), int(markings))


def markings_under_ridges(view: LineImage, state: np.ndarray) -> np.ndarray:
    """The number of the marking that each of the picture's ridges lies along, or NO_MARKING."""
    rows = nearest_markings(view, state, ON_MARKING_PX)[0]
    return np.where(rows >= 0, marking_points()[1][rows], NO_MARKING)


def is_life_sized(view: LineImage, state: np.ndarray) -> bool:
    """Whether the people's usual height is what the camera expects; True if too few are seen to say."""
    if len(view.boxes) < FEWEST_PEOPLE:
        return True
    expected_px = camera_of(state, view.size_px).person_height_px(view.boxes[:, :2] + view.boxes[:, 2:] * (0.5, 1))
    return bool(LIFE_SIZE[0] < np.median(np.nan_to_num(view.boxes[:, 3] / expected_px)) < LIFE_SIZE[1])


def ridges_in_run_off(view: LineImage, state: np.ndarray) -> np.ndarray:
    """Which ridges lie just outside the pitch, where technical areas, kerbs and cables are no fault of the model."""
    outside_m = pitch_of(state).distance_outside_m(camera_of(state, view.size_px).to_ground(view.ridges.centres_px))
    return (outside_m > RUN_OFF_M[0]) & (outside_m < RUN_OFF_M[1])
