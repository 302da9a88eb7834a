"""Turn and zoom a mounted camera so that given points land on given pixels."""

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount

STEPS = 3  # Gauss-Newton; the problem is nearly linear once the camera faces the points
SETTLED = 1e-3  # radians, or share of the focal length; after so small a step the next is a thousandth of it
PROBES = np.array(
    [(0.5, 0.65), (0.15, 0.45), (0.85, 0.45), (0.2, 0.9), (0.8, 0.9)]
)  # shares of a picture, mostly grass
FARTHEST_PROBE_M = 200.0


def aim(
    mount: Mount, pose: np.ndarray, points_m: np.ndarray, pixels: np.ndarray, size_px: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The least-squares pose, from a rough one, for (n, 3) points; and J'J, its information at one pixel of noise."""
    targets = pixels - np.array(size_px) / 2
    for _ in range(STEPS):
        parameters = mount.parameters(pose, size_px[0])
        jacobian = projection.jacobian(parameters, points_m, 3).reshape(-1, 3)
        misses = (targets - projection.project(parameters, points_m)).ravel()
        misses[np.isnan(misses)] = 0
        change = np.clip(np.linalg.lstsq(jacobian, misses)[0], -1, 1)
        pose = pose + change
        if np.abs(change).max() < SETTLED:
            break
    return pose, jacobian.T @ jacobian


def pose_facing(mount: Mount, point_m: np.ndarray, focal_px: float) -> np.ndarray:
    x, y, z = point_m - mount.position_m
    return np.array([np.arctan2(x, y), np.arctan2(-z, np.hypot(x, y)), np.log(focal_px)])


def probe_points(camera: Camera) -> np.ndarray:
    """A few (n, 3) points spread over the ground in view; a ray that would run further ends in the air."""
    rays = camera.rays(PROBES * camera.size_px)
    height_m = camera.position_m[2]
    return camera.position_m + rays * (height_m / np.maximum(-rays[:, 2:], height_m / FARTHEST_PROBE_M))


def pose_like(mount: Mount, camera: Camera) -> np.ndarray:
    """The pose in which a mount sees nearly the same ground as a camera that stands a little apart from it."""
    return aim(mount, camera.pose, probe_points(camera), PROBES * camera.size_px, camera.size_px)[0]


def gap_px(one: Camera, other: Camera) -> float:
    """How far apart two cameras put the same ground, at worst."""
    gaps_px = np.hypot(*(other.project(probe_points(one)) - PROBES * one.size_px).T)
    return float(np.nan_to_num(gaps_px, nan=np.inf).max())
