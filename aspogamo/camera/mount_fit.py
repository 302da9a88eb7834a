"""Fit one mount, and the pitch's size, to many pictures at once.

One picture barely tells distance from zoom; pictures at different pans do. The unknowns are the mount's ten numbers
and the pitch's three, which all pictures share, and each picture's pose. Gauss-Newton runs on the same robust line
residuals as the filter, with the poses eliminated picture by picture (the Schur complement).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspogamo.camera.first_fit import BEND_SIGMA, POSE_SIGMAS, ROLL_SIGMA_RAD
from aspogamo.camera.iekf import normal_equations
from aspogamo.camera.line_search import Matches, search_lines
from aspogamo.camera.mount import Mount
from aspogamo.camera.pitch import Pitch
from aspogamo.camera.state import STANDARD_SHAPE_M, STATE_SIZE
from aspogamo.camera.view import WIDTH_PX, View

MOUNT_SIZE, SHARED_SIZE = 10, 13
POSITION_SIGMAS_M = (15.0, 20.0, 8.0)
LEAN_SIGMA_RAD = np.radians(0.7)
OFFSET_SIGMA_WIDTHS = 0.01
MOUNT_SIGMAS = np.r_[
    POSITION_SIGMAS_M, ROLL_SIGMA_RAD, [LEAN_SIGMA_RAD] * 2, [BEND_SIGMA] * 2, [OFFSET_SIGMA_WIDTHS] * 2
]
FREE_SIGMAS_M = np.array([4.0, 3.0, 0.15])  # of the length, the width and the crown
HELD_SIGMAS_M = np.full(3, 1e-4)
# Most pitches are 105 x 68, and a lens can mimic most of a metre. Another size must beat both. The crown is never kept.
LEAST_SIZE_CHANGE_M, LEAST_SIZE_CHANGE_SIGMAS = (1.2, 0.8, np.inf), 5.0
ITERATIONS = 4
REACHES_PX = (5.0, 3.0)  # of the searches that follow the first fit
NUDGE = 1e-6


@dataclass(frozen=True)
class Sighting:
    """A picture whose camera is roughly known, with the lines matched so far."""

    view: View
    pose: np.ndarray
    matches: Matches


@dataclass(frozen=True)
class MountFit:
    mount: Mount
    pitch: Pitch
    poses: np.ndarray


def fit_mount(sightings: Sequence[Sighting], mount: Mount, pitch: Pitch | None) -> MountFit:
    """Refine a rough mount. With no pitch given, each side of it is standard unless the lines clearly say otherwise."""
    shape_m = STANDARD_SHAPE_M if pitch is None else np.array([pitch.length_m, pitch.width_m, 0.0])
    shared, poses = np.r_[mount.vector, shape_m], np.array([sighting.pose for sighting in sightings])
    prior = np.r_[Mount(mount.position_m).vector, shape_m]
    shape_sigmas_m = FREE_SIGMAS_M if pitch is None else HELD_SIGMAS_M
    matches = [sighting.matches.found() for sighting in sightings]
    for reach_px in REACHES_PX:
        shared, poses, _ = _adjust(matches, shared, poses, prior, shape_sigmas_m)
        matches = [
            search_lines(sighting.view, state, np.diag(POSE_SIGMAS**2), reach_px).found()
            for sighting, state in zip(sightings, _states(np.r_[shared, np.zeros(3)], poses), strict=True)
        ]
    shared, poses, sigmas = _adjust(matches, shared, poses, prior, shape_sigmas_m)
    if pitch is None:
        least_change_m = np.maximum(LEAST_SIZE_CHANGE_M, LEAST_SIZE_CHANGE_SIGMAS * sigmas[MOUNT_SIZE:])
        differs = np.abs(shared[MOUNT_SIZE:] - shape_m) > least_change_m
        prior[MOUNT_SIZE:] = np.where(differs, shared[MOUNT_SIZE:].round(1), shape_m)
        shared, poses, _ = _adjust(matches, shared, poses, prior, HELD_SIGMAS_M)
    return MountFit(Mount.from_vector(shared[:MOUNT_SIZE]), Pitch(*prior[MOUNT_SIZE:-1].tolist()), poses)


def _states(unknowns: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """Every picture's state, for the shared unknowns followed by a change to all the poses."""
    cameras = Mount.from_vector(unknowns[:MOUNT_SIZE]).parameters(poses + unknowns[SHARED_SIZE:], WIDTH_PX)
    return np.c_[cameras, np.tile(unknowns[MOUNT_SIZE:SHARED_SIZE], (len(poses), 1))]


def _adjust(
    matches: Sequence[Matches], shared: np.ndarray, poses: np.ndarray, prior: np.ndarray, shape_sigmas_m: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shared unknowns, the poses, and the shared unknowns' standard deviations."""
    prior_information = np.diag(np.r_[MOUNT_SIGMAS, shape_sigmas_m] ** -2)
    common, own = np.s_[:SHARED_SIZE], np.s_[SHARED_SIZE:]
    for _ in range(ITERATIONS):
        unknowns = np.r_[shared, np.zeros(3)]
        states = _states(unknowns, poses)
        nudged = [_states(unknowns + nudge, poses) for nudge in NUDGE * np.eye(len(unknowns))]
        chain = (np.stack(nudged, axis=1) - states[:, None]) / NUDGE  # picture, unknown, entry of the state
        equations = [normal_equations(*pair, STATE_SIZE) for pair in zip(matches, states, strict=True)]
        information = chain @ np.array([pair[0] for pair in equations]) @ chain.transpose(0, 2, 1)
        pulls = chain @ np.array([pair[1] for pair in equations])[:, :, None]
        pose_covariances = np.linalg.inv(information[:, own, own] + np.diag(POSE_SIGMAS**-2))
        gains = information[:, common, own] @ pose_covariances
        reduced = (information[:, common, common] - gains @ information[:, own, common]).sum(axis=0)
        pull = (pulls[:, common] - gains @ pulls[:, own]).sum(axis=0)[:, 0] - prior_information @ (shared - prior)
        covariance = np.linalg.inv(reduced + prior_information)
        step = covariance @ pull
        shared = shared + step
        poses = poses + (pose_covariances @ (pulls[:, own] - information[:, own, common] @ step[:, None]))[:, :, 0]
    return shared, poses, np.sqrt(np.diag(covariance))
