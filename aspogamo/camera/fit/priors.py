"""What is believed of a camera before its lines are matched."""

from dataclasses import replace

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.iekf import Belief
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount
from aspogamo.camera.slack import slack_covariance
from aspogamo.camera.state import state_of
from aspogamo.football.pitch import Pitch

POSE_SIGMAS = np.array([0.1, 0.05, 0.25])  # of a guess's pan, tilt and log focal
ROLL_SIGMA_RAD = np.radians(1.0)
POSITION_SIGMAS_M = np.array([8.0, 12.0, 4.0])
USUAL_BEND, BEND_SIGMA = 0.02, 0.02  # a broadcast zoom lens is a pincushion over most of its range
PITCH_SIGMAS_M = np.array([1.5, 1.0])
MOUNT_SLACK = 0.13  # of a known mount's distance: how far the guesses' coarse grid may misplace it
UNTRUSTED_SLACK = 5.0
HELD = 1e-5
# Of a camera of any kind. A picture that was cropped, or filmed off a screen, has its principal point off centre.
WIDE_ROLL_SIGMA_RAD = np.radians(3.0)
WIDE_BEND_SIGMA, FISHEYE_SIGMA, WIDE_OFFSET_SIGMA_WIDTHS = 0.03, 0.4, 0.03
WIDE_PITCH_SIGMAS_M = np.array([4.0, 3.0])


def stand_around(mount: Mount) -> np.ndarray:
    """Two corners of the box in which guesses at a mount's camera may stand."""
    slack_m = MOUNT_SLACK * np.array([np.linalg.norm(mount.position_m)] * 2 + [mount.position_m[2]])
    return np.array([-slack_m, slack_m]) + mount.position_m


def mounted_prior(camera: Camera, pitch: Pitch, trusted: bool = True) -> Belief:
    """What is believed of a roughly aimed camera on its mount. A mount still being fitted is not yet trusted."""
    covariance = slack_covariance(camera) * (1 if trusted else UNTRUSTED_SLACK**2)
    covariance[projection.POSE, projection.POSE] += np.diag(POSE_SIGMAS**2)
    return Belief(state_of(camera, pitch), covariance)


def free_prior(camera: Camera, pitch: Pitch, size_known: bool) -> Belief:
    """What is believed of a roughly known broadcast camera."""
    k1, k1_sigma = np.array([USUAL_BEND, BEND_SIGMA]) * (2 * camera.focal_px / camera.size_px[0]) ** 2
    sigmas = np.r_[POSE_SIGMAS, ROLL_SIGMA_RAD, POSITION_SIGMAS_M, k1_sigma]
    if not size_known:
        sigmas = np.r_[sigmas, HELD, HELD, HELD, PITCH_SIGMAS_M]  # one picture barely shows the principal point
    return Belief(state_of(replace(camera, k1=k1), pitch), np.diag(sigmas**2))


def wide_prior(camera: Camera, pitch: Pitch, size_known: bool) -> Belief:
    """What is believed of a roughly known camera of any kind. A pinhole stays one."""
    width_px = camera.size_px[0]
    k1_sigma = WIDE_BEND_SIGMA * (2 * camera.focal_px / width_px) ** 2
    lens = k1_sigma, *[WIDE_OFFSET_SIGMA_WIDTHS * width_px] * 2, FISHEYE_SIGMA if camera.fisheye else HELD
    sigmas = np.r_[POSE_SIGMAS, WIDE_ROLL_SIGMA_RAD, POSITION_SIGMAS_M, lens, [] if size_known else WIDE_PITCH_SIGMAS_M]
    return Belief(state_of(camera, pitch), np.diag(sigmas**2))
