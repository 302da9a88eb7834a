"""Fit one mount, and the pitch's size, to many pictures at once.

One picture barely tells distance from zoom; pictures at different pans do. The unknowns are the mount's ten numbers
and the pitch's three, which all pictures share, and each picture's setting (see `play`). Gauss-Newton runs on the same
robust line residuals as the filter, with the settings eliminated picture by picture (the Schur complement).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspogamo.camera import slack
from aspogamo.camera.fit.first_fit import BEND_SIGMA, POSE_SIGMAS, ROLL_SIGMA_RAD, USUAL_BEND
from aspogamo.camera.iekf import normal_equations
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import Matches, search_lines
from aspogamo.camera.mount import Mount
from aspogamo.camera.projection import LOG_FOCAL
from aspogamo.camera.state import STANDARD_SHAPE_M, STATE_SIZE
from aspogamo.football.pitch import Pitch

MOUNT_SIZE, SHARED_SIZE = 10, 13
POSITION_SIGMAS_M = (15.0, 20.0, 8.0)
LEAN_SIGMA_RAD = np.radians(0.7)
BEND_SLOPE_SIGMA = 0.04
OFFSET_SIGMA_WIDTHS = 0.01
MOUNT_SIGMAS = np.r_[
    POSITION_SIGMAS_M, ROLL_SIGMA_RAD, [LEAN_SIGMA_RAD] * 2, BEND_SIGMA, BEND_SLOPE_SIGMA, [OFFSET_SIGMA_WIDTHS] * 2
]
FREE_SIGMAS_M = np.array([4.0, 3.0, 0.15])  # of the length, the width and the crown
HELD_SIGMAS_M = np.full(3, 1e-4)
# Most pitches are 105 x 68, and a lens can mimic most of a metre. Another size must beat both. The crown is never kept.
LEAST_SIZE_CHANGE_M, LEAST_SIZE_CHANGE_SIGMAS = (1.2, 0.8, np.inf), 3.5
ITERATIONS = 3
REACHES_PX = (5.0, 3.0)  # of the searches that follow the first fit
NUDGE = 1e-6


@dataclass(frozen=True)
class FittedPicture:
    """A picture whose camera is roughly known, with the lines matched so far."""

    view: LineImage
    pose: np.ndarray
    matches: Matches


@dataclass(frozen=True)
class MountFit:
    mount: Mount
    pitch: Pitch
    settings: np.ndarray


def fit_mount(fitted_pictures: Sequence[FittedPicture], mount: Mount, pitch: Pitch | None) -> MountFit:
    """Refine a rough mount. With no pitch given, each side of it is standard unless the lines clearly say otherwise."""
    shape_m = STANDARD_SHAPE_M if pitch is None else np.array([pitch.length_m, pitch.width_m, 0.0])
    shared, settings = (
        np.r_[mount.vector, shape_m],
        np.array([np.r_[fitted_picture.pose, np.zeros(slack.SIZE - 3)] for fitted_picture in fitted_pictures]),
    )
    prior = np.r_[Mount(mount.position_m, bend=(USUAL_BEND, 0.0)).vector, shape_m]
    shape_sigmas_m = FREE_SIGMAS_M if pitch is None else HELD_SIGMAS_M
    matches = [fitted_picture.matches.found() for fitted_picture in fitted_pictures]
    for reach_px in REACHES_PX:
        shared, settings, _ = _adjust(matches, shared, settings, prior, shape_sigmas_m)
        matches = [
            search_lines(fitted_picture.view, state, np.diag(POSE_SIGMAS**2), reach_px)[0].found()
            for fitted_picture, state in zip(
                fitted_pictures, _states(np.r_[shared, np.zeros(slack.SIZE)], settings), strict=True
            )
        ]
    if pitch is None:
        prior[MOUNT_SIZE:] = _proven_shape_m(matches, shared, settings, prior)
    shared, settings, _ = _adjust(matches, shared, settings, prior, HELD_SIGMAS_M)
    return MountFit(Mount.from_vector(shared[:MOUNT_SIZE]), Pitch(*prior[MOUNT_SIZE:-1].tolist()), settings)


def _proven_shape_m(
    matches: Sequence[Matches], shared: np.ndarray, settings: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """The standard shape, but for each side that two halves of the pictures both find clearly longer, or shorter."""
    if len(matches) < 2:
        return STANDARD_SHAPE_M
    halves = [_adjust(matches[half::2], shared, settings[half::2], prior, FREE_SIGMAS_M) for half in (0, 1)]
    changes_m = np.array([half[0][MOUNT_SIZE:] for half in halves]) - STANDARD_SHAPE_M
    sigmas_m = np.array([half[2][MOUNT_SIZE:] for half in halves])
    least_m = np.maximum(LEAST_SIZE_CHANGE_M, LEAST_SIZE_CHANGE_SIGMAS * sigmas_m)
    proven = (changes_m > least_m).all(axis=0) | (changes_m < -least_m).all(axis=0)
    return STANDARD_SHAPE_M + proven * np.average(changes_m, axis=0, weights=sigmas_m**-2).round(1)


def _states(unknowns: np.ndarray, settings: np.ndarray) -> np.ndarray:
    """Every picture's state, for the shared unknowns followed by a change to all the settings."""
    cameras = slack.parameters_of(Mount.from_vector(unknowns[:MOUNT_SIZE]), settings + unknowns[SHARED_SIZE:])
    return np.c_[cameras, np.tile(unknowns[MOUNT_SIZE:SHARED_SIZE], (len(settings), 1))]


def _adjust(
    matches: Sequence[Matches], shared: np.ndarray, settings: np.ndarray, prior: np.ndarray, shape_sigmas_m: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shared unknowns, the settings, and the shared unknowns' standard deviations."""
    prior_information = np.diag(np.r_[MOUNT_SIGMAS, shape_sigmas_m] ** -2)
    stray_information = np.array([slack.stray_information(focal) for focal in np.exp(settings[:, LOG_FOCAL])])
    own_information = stray_information + np.diag(np.r_[POSE_SIGMAS**-2, np.zeros(slack.SIZE - 3)])
    common, own = np.s_[:SHARED_SIZE], np.s_[SHARED_SIZE:]
    for _ in range(ITERATIONS):
        unknowns = np.r_[shared, np.zeros(slack.SIZE)]
        states = _states(unknowns, settings)
        nudged = [_states(unknowns + nudge, settings) for nudge in NUDGE * np.eye(len(unknowns))]
        chain = (np.stack(nudged, axis=1) - states[:, None]) / NUDGE  # picture, unknown, entry of the state
        equations = [normal_equations(*pair, STATE_SIZE) for pair in zip(matches, states, strict=True)]
        information = chain @ np.array([pair[0] for pair in equations]) @ chain.transpose(0, 2, 1)
        pulls = chain @ np.array([pair[1] for pair in equations])[:, :, None]
        pulls[:, own] -= stray_information @ settings[:, :, None]
        own_covariances = np.linalg.inv(information[:, own, own] + own_information)
        gains = information[:, common, own] @ own_covariances
        reduced = (information[:, common, common] - gains @ information[:, own, common]).sum(axis=0)
        pull = (pulls[:, common] - gains @ pulls[:, own]).sum(axis=0)[:, 0] - prior_information @ (shared - prior)
        covariance = np.linalg.inv(reduced + prior_information)
        step = covariance @ pull
        own_steps = own_covariances @ (pulls[:, own] - information[:, own, common] @ step[:, None])
        shared, settings = shared + step, settings + own_steps[:, :, 0]
    return shared, settings, np.sqrt(np.diag(covariance))
