"""The slack in a mount: how far, and how fast, a real camera strays from the one that its mount gives.

A pitch has a camber, a lens is no pinhole, and a mount fitted at some pans is a little wrong at others. So roll,
place, lens and principal point may each stray slowly from the mount's values. A camera's *setting* is its pose
followed by these seven strays. They take a random step each frame, and each frame pulls them weakly back to zero.
A step comes with the pan, tilt and zoom that undo most of it, so that it warps the picture without shaking it.
"""

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.aiming import probe_points
from aspogamo.camera.line_image import is_crop
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount

SIZE = projection.FISHEYE  # the kind of lens does not stray
STRAYS = slice(projection.ROLL, SIZE)
ROLL_SLACK_RAD = np.radians(0.25)
PLACE_SLACK_M = (0.5, 1.0, 0.3)
BEND_SLACK = 0.006
FULL_SLACK_HEIGHT_M = 9.0  # a lower camera is near the pitch, and its place is known as much better
OFFSET_SLACK_PX = 10.0
CROP_SLACK_HEIGHTS = 0.25
MEMORY_S = 3.6  # over which a stray fades


def parameters_of(mount: Mount, settings: np.ndarray, width_px: int) -> np.ndarray:
    """The camera's parameters, in a view's pixels, for one setting or for (n, 10)."""
    parameters = mount.parameters(settings[..., projection.POSE], width_px)
    parameters[..., STRAYS] += settings[..., STRAYS]
    return parameters


def setting_of(mount: Mount, parameters: np.ndarray, width_px: int) -> np.ndarray:
    setting = parameters[:SIZE].copy()
    setting[STRAYS] -= mount.parameters(setting[projection.POSE], width_px)[STRAYS]
    return setting


def equivalent_pose(camera: Camera) -> np.ndarray:
    """The (3, 10) map from a small change of the parameters to the change of pose that moves the ground most alike."""
    jacobian = projection.jacobian(camera.parameters, probe_points(camera), SIZE).reshape(-1, SIZE)
    return np.linalg.lstsq(jacobian[:, projection.POSE], jacobian)[0]


def slack_covariance(camera: Camera) -> np.ndarray:
    """The (10, 10) covariance of the strays in the long run, each with the pose that undoes it."""
    directions = np.vstack([-equivalent_pose(camera)[:, STRAYS], np.eye(SIZE - projection.ROLL)])
    return directions * _variances(camera) @ directions.T


def step_covariance(camera: Camera, step_s: float) -> np.ndarray:
    return slack_covariance(camera) * 2 / (MEMORY_S / step_s)


def stray_information(camera: Camera) -> np.ndarray:
    """Of the strays in the long run; nothing is said of the pose."""
    return np.diag(np.concatenate([np.zeros(3), 1 / _variances(camera)]))


def pull_information(camera: Camera, step_s: float) -> np.ndarray:
    """Of one frame's pull on the strays."""
    return stray_information(camera) / (2 * MEMORY_S / step_s)


def _variances(camera: Camera) -> np.ndarray:
    width_px, height_px = camera.size_px
    place_slack_m = np.multiply(PLACE_SLACK_M, np.clip(camera.position_m[2] / FULL_SLACK_HEIGHT_M, 0.1, 1))
    k1_slack = BEND_SLACK * (2 * camera.focal_px / width_px) ** 2
    across_px = CROP_SLACK_HEIGHTS * height_px if is_crop(camera.size_px) else OFFSET_SLACK_PX
    return np.array([ROLL_SLACK_RAD, *place_slack_m, k1_slack, across_px, OFFSET_SLACK_PX]) ** 2
