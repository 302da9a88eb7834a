"""Fit the projected pitch model to the lines in a picture, by an iterated extended Kalman filter (ASPOGAMO 3.1)."""

from dataclasses import dataclass

import numpy as np

from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import SHORTEST_REACH_PX, Matches, search_lines

HUBER_SIGMAS = 1.345  # Huber's constant: 95% efficient on Gaussian noise
ITERATIONS = 2  # of relinearising and reweighting, on one set of matches
REACH_SHRINK = 0.5  # from one search to the next
LAST_REACH_PX = 4.5  # a search this short finds no other line than the right one
# Neighbouring matches share their errors (a bent line, an uneven pitch), so this many count as one.
MATCHES_PER_INDEPENDENT_ERROR = 6.0


@dataclass(frozen=True)
class Belief:
    """A state whose first entries are Gaussian; the rest are held."""

    state: np.ndarray
    covariance: np.ndarray


@dataclass(frozen=True)
class LineFit:
    posterior: Belief
    matches: Matches  # of the last search


def huber_weights(standard_residuals: np.ndarray) -> np.ndarray:
    return HUBER_SIGMAS / np.maximum(np.abs(standard_residuals), HUBER_SIGMAS)


def normal_equations(matches: Matches, state: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """H'WH and H'Wr for the first `count` entries of the state, with W the Huber weights over the variances."""
    residuals_px, jacobian = matches.residuals_px(state), matches.jacobian(state, count)
    residuals_px[np.isnan(residuals_px)] = 0  # behind the camera
    weights = huber_weights(residuals_px / matches.sigmas_px) / matches.sigmas_px**2 / MATCHES_PER_INDEPENDENT_ERROR
    weighted = jacobian.T * weights
    return weighted @ jacobian, weighted @ residuals_px


def update(prior: Belief, matches: Matches, start: np.ndarray) -> Belief:
    """The iterated update, in information form.

    From x = start, repeat x += (P^-1 + H'WH)^-1 (H'Wr - P^-1 (x - x0)), where r holds the distances from the model to
    the matches along their normals and H their derivatives, both at the current x.
    """
    count, state = len(prior.covariance), start.copy()
    prior_information = np.linalg.inv(prior.covariance)
    for _ in range(ITERATIONS):
        information, pull = normal_equations(matches, state, count)
        covariance = np.linalg.inv(prior_information + information)
        state[:count] += covariance @ (pull - prior_information @ (state - prior.state)[:count])
    return Belief(state, covariance)


def fit_lines(view: LineImage, prior: Belief, reach_px: float, start: np.ndarray | None = None) -> LineFit:
    """Search and update in turn. Search lines are sized by the prior, within a reach that shrinks to shed outliers."""
    belief = prior if start is None else Belief(start, prior.covariance)
    while True:
        matches, reach_px = search_lines(view, belief.state, prior.covariance, reach_px)
        belief = update(prior, matches.found(), belief.state)
        if reach_px < LAST_REACH_PX:
            return LineFit(belief, matches)
        reach_px = max(reach_px * REACH_SHRINK, SHORTEST_REACH_PX)
