"""Check a camera against its picture."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from aspogamo.camera.line_search import SPACING_PX, Matches
from aspogamo.camera.state import camera_of, marking_points
from aspogamo.camera.view import View

ON_LINE_PX = 1.5  # a match this near the model supports it
ON_MARKING_PX = 3.0  # a ridge this near the model is explained by it
SAME_DIRECTION = np.cos(np.radians(12))
LEAST_MATCHES_A_MARKING = 4
FEWEST_PEOPLE = 3  # to judge their height by


@dataclass(frozen=True)
class Support:
    """How far the picture bears out the model in view."""

    searched: int
    found: int
    markings: int  # that were found along some length

    @property
    def share(self) -> float:
        return self.found / max(self.searched, 1)

    @property
    def found_px(self) -> float:
        return self.found * SPACING_PX


def model_support(matches: Matches, state: np.ndarray) -> Support:
    on_line = np.abs(matches.residuals_px(state)) < ON_LINE_PX
    markings = (np.bincount(matches.markings[on_line]) >= LEAST_MATCHES_A_MARKING).sum()
    return Support(len(matches), int(on_line.sum()), int(markings))


def ridges_explained(view: View, state: np.ndarray) -> np.ndarray:
    """Which of the picture's ridges lie along a marking."""
    vertices, markings = marking_points()
    centre_px = np.array(view.size_px) / 2
    pixels = vertices.project(state)
    starts, steps = pixels[:-1], np.diff(pixels, axis=0)
    kept = (np.diff(markings) == 0) & (np.abs(starts + steps / 2) < 1.1 * centre_px).all(axis=1)
    if not kept.any():
        return np.zeros(len(view.ridges), bool)
    starts, steps, centres = starts[kept], steps[kept], view.ridges.centres_px - centre_px
    nearest = KDTree(starts + steps / 2).query(centres)[1]
    offsets, steps = centres - starts[nearest], steps[nearest]
    lengths = np.hypot(*steps.T)
    along = np.clip(np.einsum("ni,ni->n", offsets, steps) / lengths**2, 0, 1)
    parallel = np.abs(np.einsum("ni,ni->n", view.ridges.directions, steps)) > SAME_DIRECTION * lengths
    return parallel & (np.hypot(*(offsets - along[:, None] * steps).T) < ON_MARKING_PX)


def people_height_ratio(view: View, state: np.ndarray) -> float | None:
    """The people's usual height over what the camera expects; None if too few are seen."""
    if len(view.boxes) < FEWEST_PEOPLE:
        return None
    expected_px = camera_of(state, view.size_px).person_height_px(view.boxes[:, :2] + view.boxes[:, 2:] * (0.5, 1))
    return float(np.median(np.nan_to_num(view.boxes[:, 3] / expected_px)))
