"""A camera refined on a picture's lines, and whether it can be believed."""

from dataclasses import dataclass

import numpy as np

from aspogamo.camera.checks import (
    IS_CURVE,
    ON_LINE_PX,
    Support,
    is_life_sized,
    markings_under_ridges,
    model_support,
    ridges_in_run_off,
)
from aspogamo.camera.iekf import Belief, LineFit, fit_lines
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import NO_MARKING, SPACING_PX
from aspogamo.camera.state import camera_of

FIRST_REACH_PX = 24.0
UNSEEN_LINE_COST = 0.5  # of a model line that the picture lacks, against the gain from one that it shows

LEAST_MODEL_FOUND = 0.6
LEAST_RIDGES_EXPLAINED = 0.65
LEAST_RIDGES_EXPLAINED_AMONG_OTHERS, PLAIN_SHARE, PLAIN_MARKINGS = 0.3, 0.8, 5
LEAST_OTHERS_PX, OTHERS_LENIENCE = 200.0, 0.7
# Of a curve's search lines, to find it; more if it is too small or faint to have ridges of its own.
LEAST_CURVE_MATCHES, TRACED_CURVE_SHARE, FAINT_CURVE_SHARE, LEAST_CURVE_PX = 9, 0.6, 0.75, 60.0
LEAST_FOUND_PX = 500.0
LEAST_MARKINGS_MOUNTED, LEAST_MARKINGS_FREE = 3, 4  # some camera fits any fewer
BEYOND_DOUBT_SHARE, BEYOND_DOUBT_MARKINGS = 0.85, 4  # of the model found and of the ridges explained
RIVAL_SCORE = 0.92  # a different fit that scores this share of the best makes the picture ambiguous
DIFFERENT_M = 3.0


@dataclass(frozen=True)
class Candidate:
    fit: LineFit
    support: Support
    traced_px: np.ndarray  # the ridges that lie along each marking
    ridges_px: float  # on the pitch

    @property
    def state(self) -> np.ndarray:
        return self.fit.posterior.state

    @property
    def explained_px(self) -> float:
        return float(self.traced_px.sum())

    @property
    def is_across_picture(self) -> bool:
        """One long line fits any camera, and outweighs all others. So the rest must bear the fit out without it."""
        longest_px = self.traced_px.max()
        least_px = max(LEAST_OTHERS_PX, self.least_explained_share * OTHERS_LENIENCE * (self.ridges_px - longest_px))
        return bool(self.explained_px - longest_px >= least_px)

    @property
    def fixes_a_free_camera(self) -> bool:
        return self.support.markings >= LEAST_MARKINGS_FREE and self.is_across_picture

    @property
    def shows_a_curve(self) -> bool:
        """Kerbs, fences and other sports have straight lines at right angles too."""
        matches = self.fit.matches
        is_found = np.abs(matches.residuals_px(self.state)) < ON_LINE_PX
        searched, found = (
            np.bincount(rows, minlength=len(IS_CURVE)) for rows in (matches.markings, matches.markings[is_found])
        )
        least_share = np.where(self.traced_px >= LEAST_CURVE_PX, TRACED_CURVE_SHARE, FAINT_CURVE_SHARE)
        return bool((IS_CURVE & (found >= np.maximum(least_share * searched, LEAST_CURVE_MATCHES))).any())

    @property
    def least_explained_share(self) -> float:
        """Where football's lines are plainly all there, the others may be another sport's."""
        is_plain = self.support.share >= PLAIN_SHARE and self.support.markings >= PLAIN_MARKINGS and self.shows_a_curve
        return LEAST_RIDGES_EXPLAINED_AMONG_OTHERS if is_plain else LEAST_RIDGES_EXPLAINED

    @property
    def is_beyond_doubt(self) -> bool:
        shares = self.support.share, self.explained_px / max(self.ridges_px, 1)
        enough = self.support.markings >= BEYOND_DOUBT_MARKINGS and self.support.found_px >= 2 * LEAST_FOUND_PX
        return enough and min(shares) >= BEYOND_DOUBT_SHARE

    @property
    def score(self) -> float:
        unseen_px = (self.support.searched - self.support.found) * SPACING_PX
        return (self.explained_px + self.support.found_px) / 2 - UNSEEN_LINE_COST * unseen_px


def refine(
    view: LineImage, prior: Belief, reach_px: float = FIRST_REACH_PX, start: np.ndarray | None = None
) -> Candidate:
    fit = fit_lines(view, prior, reach_px, start)
    state, weights_px = fit.posterior.state, view.ridges.weights_px
    markings = markings_under_ridges(view, state)
    explained = markings != NO_MARKING
    traced_px = np.bincount(markings[explained], weights_px[explained], len(IS_CURVE))
    on_pitch = explained | ~ridges_in_run_off(view, state)
    return Candidate(fit, model_support(fit.matches, state), traced_px, weights_px[on_pitch].sum())


def is_convincing(view: LineImage, candidate: Candidate) -> bool:
    """The lines explain the model in view, the model explains the lines found, and people come out life-sized."""
    support = candidate.support
    return (
        support.share >= LEAST_MODEL_FOUND
        and support.found_px >= LEAST_FOUND_PX
        and support.markings >= LEAST_MARKINGS_MOUNTED
        and candidate.explained_px >= candidate.least_explained_share * candidate.ridges_px
        and is_life_sized(view, candidate.state)
    )


def sure_one(view: LineImage, candidates: list[Candidate]) -> Candidate | None:
    ranked = sorted((one for one in candidates if is_convincing(view, one)), key=lambda one: -one.score)
    if not ranked:
        return None
    best = ranked[0]
    rivals = [one for one in ranked[1:] if one.score > RIVAL_SCORE * best.score]
    return None if any(ground_gap_m(view, best, rival) > DIFFERENT_M for rival in rivals) else best


def ground_gap_m(view: LineImage, one: Candidate, other: Candidate) -> float:
    places = [camera_of(each.state, view.size_px).to_ground(view.ridges.centres_px) for each in (one, other)]
    return float(np.median(np.nan_to_num(np.hypot(*(places[0] - places[1]).T), nan=np.inf)))
