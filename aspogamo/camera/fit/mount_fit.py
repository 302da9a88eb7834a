"""Fit one mount, and the pitch's size, to many pictures at once.

One picture barely tells distance from zoom; pictures at different pans do. The unknowns are the mount's numbers
and the pitch's three, which all pictures share, and each picture's setting (see `slack`). Gauss-Newton runs on the same
robust line residuals as the filter, with the settings eliminated picture by picture (the Schur complement).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from aspogamo.camera import slack
from aspogamo.camera.fit import priors
from aspogamo.camera.fit.pitch_size import decided_pitch
from aspogamo.camera.fit.priors import POSE_SIGMAS
from aspogamo.camera.iekf import normal_equations
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import Matches, search_lines
from aspogamo.camera.mount import FISHEYE_DECIMALS, Mount
from aspogamo.camera.projection import PAN, POSE
from aspogamo.camera.state import STANDARD_SHAPE_M, STATE_SIZE, camera_of
from aspogamo.football.pitch import Pitch

MOUNT_SIZE, SHARED_SIZE = 11, 14
SIZE = slice(MOUNT_SIZE, MOUNT_SIZE + 2)  # the length and the width; the crown is never kept
POSITION_SIGMAS_M = (15.0, 20.0, 8.0)
LEAN_SIGMA_RAD = np.radians(0.7)
BEND_SLOPE_SIGMA = 0.04
OFFSET_SIGMA_WIDTHS = 0.01
WIDE_LEAN_SIGMA_RAD = np.radians(2.0)  # a pole is seldom levelled
FREE_SIGMAS_M = np.array([4.0, 3.0, 0.15])  # of the length, the width and the crown
HELD_SIGMAS_M = np.full(3, 1e-4)
ITERATIONS = 3
REACHES_PX = (5.0, 3.0)  # of the searches that follow the first fit
NUDGE = 1e-6


@dataclass(frozen=True)
class FittedPicture:
    """A picture whose camera is roughly known, with the lines matched so far."""

    view: LineImage
    pose: np.ndarray
    matches: Matches

    @property
    def setting(self) -> np.ndarray:
        return np.r_[self.pose, np.zeros(slack.SIZE - 3)]


@dataclass(frozen=True)
class MountFit:
    mount: Mount
    pitch: Pitch
    settings: np.ndarray


def fit_mount(pictures: Sequence[FittedPicture], mount: Mount, pitch: Pitch | None) -> MountFit:
    """Refine a rough mount. With no pitch given, each side of it is standard unless the lines clearly say otherwise."""
    size_px = pictures[0].view.size_px
    shape_m = STANDARD_SHAPE_M if pitch is None else np.array([pitch.length_m, pitch.width_m, 0.0])
    shared, settings = np.r_[mount.vector, shape_m], np.array([picture.setting for picture in pictures])
    expected, sigmas = _mount_prior(mount)
    prior, held = np.r_[expected.vector, shape_m], np.r_[sigmas, HELD_SIGMAS_M]
    free = np.r_[sigmas, FREE_SIGMAS_M] if pitch is None else held
    matches = [picture.matches.found() for picture in pictures]
    for reach_px in REACHES_PX:
        shared, settings, _ = _adjust(matches, shared, settings, prior, free, size_px)
        states = _states(np.r_[shared, np.zeros(slack.SIZE)], settings, size_px)
        matches = [
            search_lines(picture.view, state, np.diag(POSE_SIGMAS**2), reach_px)[0].found()
            for picture, state in zip(pictures, states, strict=True)
        ]
    pitch = pitch or _measured_pitch(matches, shared, settings, prior, free, size_px, mount.is_usual)
    prior[SIZE] = pitch.length_m, pitch.width_m
    shared, settings, _ = _adjust(matches, shared, settings, prior, held, size_px)
    fitted = Mount.from_vector(shared[:MOUNT_SIZE])
    fitted = replace(fitted, fisheye=round(fitted.fisheye, FISHEYE_DECIMALS))
    known = None if mount.is_usual else fitted.camera(settings[0, POSE], size_px)
    return MountFit(fitted.showing(known), pitch, settings)


def _mount_prior(mount: Mount) -> tuple[Mount, np.ndarray]:
    """The mount to expect where this one stands, and the standard deviations of its numbers."""
    if mount.is_usual:
        expected = Mount(mount.position_m, bend=(priors.USUAL_BEND, 0.0))
        roll, lean, bend, offset = priors.ROLL_SIGMA_RAD, LEAN_SIGMA_RAD, priors.BEND_SIGMA, OFFSET_SIGMA_WIDTHS
    else:
        expected = Mount(mount.position_m, mount.roll_rad, fisheye=mount.fisheye)
        roll, lean = priors.WIDE_ROLL_SIGMA_RAD, WIDE_LEAN_SIGMA_RAD
        bend, offset = priors.WIDE_BEND_SIGMA, priors.WIDE_OFFSET_SIGMA_WIDTHS
    fisheye = priors.FISHEYE_SIGMA if mount.fisheye else priors.HELD
    return expected, np.r_[POSITION_SIGMAS_M, roll, lean, lean, bend, BEND_SLOPE_SIGMA, offset, offset, fisheye]


def _measured_pitch(
    matches: Sequence[Matches],
    shared: np.ndarray,
    settings: np.ndarray,
    prior: np.ndarray,
    sigmas: np.ndarray,
    size_px: tuple[int, int],
    is_broadcast: bool,
) -> Pitch:
    """A stadium's pitch is nearly always standard, and like views share the errors of the model. So there it is
    measured twice, in the views to the left and in those to the right, and each side must be spanned by lines."""
    if len(matches) < 2:
        return Pitch()
    halves = [
        _adjust([matches[n] for n in half], shared, settings[half], prior, sigmas, size_px)
        for half in np.array_split(np.argsort(settings[:, PAN]), 2 if is_broadcast else 1)
    ]
    sizes_m, sigmas_m = (np.array([half[part][SIZE] for half in halves]) for part in (0, 2))
    markings = np.concatenate([each.markings for each in matches]) if is_broadcast else None
    return decided_pitch(Pitch(), sizes_m, sigmas_m, markings)


def _states(unknowns: np.ndarray, settings: np.ndarray, size_px: tuple[int, int]) -> np.ndarray:
    """Every picture's state, for the shared unknowns followed by a change to all the settings."""
    mount = Mount.from_vector(unknowns[:MOUNT_SIZE])
    cameras = slack.parameters_of(mount, settings + unknowns[SHARED_SIZE:], size_px[0])
    return np.c_[cameras, np.tile(unknowns[MOUNT_SIZE:SHARED_SIZE], (len(settings), 1))]


def _adjust(
    matches: Sequence[Matches],
    shared: np.ndarray,
    settings: np.ndarray,
    prior: np.ndarray,
    sigmas: np.ndarray,
    size_px: tuple[int, int],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shared unknowns, the settings, and the shared unknowns' standard deviations."""
    prior_information = np.diag(sigmas**-2)
    unknowns = np.r_[shared, np.zeros(slack.SIZE)]
    states = _states(unknowns, settings, size_px)
    stray_information = np.array([slack.stray_information(camera_of(state, size_px)) for state in states])
    own_information = stray_information + np.diag(np.r_[POSE_SIGMAS**-2, np.zeros(slack.SIZE - 3)])
    common, own = np.s_[:SHARED_SIZE], np.s_[SHARED_SIZE:]
    # By picture, unknown and entry of the state. The steps are too small to change it.
    nudged = [_states(unknowns + nudge, settings, size_px) for nudge in NUDGE * np.eye(len(unknowns))]
    chain = (np.stack(nudged, axis=1) - states[:, None]) / NUDGE
    for _ in range(ITERATIONS):
        states = _states(np.r_[shared, np.zeros(slack.SIZE)], settings, size_px)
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
