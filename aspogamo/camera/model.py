"""One picture's camera: between pitch metres and pixels."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from aspogamo.camera import projection
from aspogamo.football.pitch import Pitch

PERSON_HEIGHT_M = 1.8
PERSON_SPAN_M = 0.9  # of a player in mid-stride, seen from above
OVERHEAD_RAD = np.radians(70)  # a camera that is tilted further looks down from above
VIEW_MARGIN_M = 10.0  # nobody plays further than this beyond the lines
FISHEYE_BORDER_STEPS = 4  # along each side of the picture, which is a curve on the ground


def overhead_size_px(parameters: np.ndarray, ground_m: np.ndarray) -> np.ndarray:
    """The least that a person at each place measures in the picture, however steeply the camera looks down.

    There is one camera, or one for each place.
    """
    along_ground_m = np.hypot(*(ground_m - parameters[..., projection.X : projection.Z]).T)
    ranges_m = np.hypot(along_ground_m, parameters[..., projection.Z])
    return PERSON_SPAN_M * np.exp(parameters[..., projection.LOG_FOCAL]) / ranges_m


@dataclass(frozen=True, eq=False)
class Camera:
    """A pinhole, or a fisheye (see `projection`), with one radial term.

    Pan is 0 along +y and grows to the right; tilt grows downwards from level; roll turns the picture clockwise.
    Pixels are square and count from the picture's top left corner. `k1` is OpenCV's radial term, about the picture's
    centre, in units of the focal length. A point behind the camera, or a pixel above the horizon, maps to NaN.
    """

    pan_rad: float
    tilt_rad: float
    focal_px: float
    position_m: tuple[float, float, float]
    size_px: tuple[int, int]  # width, height
    roll_rad: float = 0.0
    k1: float = 0.0
    principal_offset_px: tuple[float, float] = (0.0, 0.0)  # from the picture's centre
    fisheye: float = 0.0
    covariance: np.ndarray = field(default_factory=lambda: np.zeros((3, 3)))  # of `pose`

    @classmethod
    def from_parameters(cls, parameters: np.ndarray, size_px: tuple[int, int]) -> Self:
        pan, tilt, log_focal, roll, x, y, z, k1, offset_u, offset_v, fisheye = parameters.tolist()
        return cls(pan, tilt, float(np.exp(log_focal)), (x, y, z), size_px, roll, k1, (offset_u, offset_v), fisheye)

    @cached_property
    def parameters(self) -> np.ndarray:
        """In the order of `projection`."""
        lens = self.k1, *self.principal_offset_px, self.fisheye
        return np.array([*self.pose, self.roll_rad, *self.position_m, *lens], float)

    @property
    def pose(self) -> np.ndarray:
        """What changes from frame to frame: pan, tilt and the logarithm of the focal length."""
        return np.array([self.pan_rad, self.tilt_rad, np.log(self.focal_px)])

    @cached_property
    def centre_px(self) -> np.ndarray:
        return np.array(self.size_px) / 2

    @cached_property
    def homography(self) -> np.ndarray:
        """From the pitch to undistorted pixels."""
        return projection.homographies(self.parameters[None], self.centre_px)[0]

    def scaled_to(self, size_px: tuple[int, int]) -> Self:
        """The same view, in a picture resized to `size_px`."""
        scale = size_px[0] / self.size_px[0]
        offset_px = (self.principal_offset_px[0] * scale, self.principal_offset_px[1] * scale)
        return replace(self, size_px=size_px, focal_px=self.focal_px * scale, principal_offset_px=offset_px)

    def project(self, points_m: np.ndarray, height_m: float = 0.0) -> np.ndarray:
        """The pixels of (n, 3) points, or of (n, 2) points at a height above the ground."""
        points = np.full((len(points_m), 3), float(height_m))
        points[:, : points_m.shape[1]] = points_m
        return projection.project(self.parameters, points) + self.centre_px

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        """The (n, 3) directions, not of unit length, in which the camera sees the pixels."""
        return projection.rays(self.parameters, np.ascontiguousarray(pixels - self.centre_px))

    def to_view_of(self, other: Self, pixels: np.ndarray) -> np.ndarray:
        """Where another camera on the same mount sees what this one sees at the pixels."""
        return other.project(self.position_m + self.rays(pixels) * np.linalg.norm(self.position_m))

    def to_ground(self, pixels: np.ndarray, height_m: float = 0.0) -> np.ndarray:
        """The (n, 2) places where the pixels' rays pass a height above the ground."""
        rays = self.rays(pixels)
        descent = np.where(rays[:, 2] < 0, -rays[:, 2], np.nan)
        return self.position_m[:2] + rays[:, :2] * ((self.position_m[2] - height_m) / descent)[:, None]

    def sees(self, points_m: np.ndarray, margin_px: float = 0.0) -> np.ndarray:
        """Which points fall in the picture, at least a margin from its edge."""
        return (np.abs(self.project(points_m) - self.centre_px) <= self.centre_px - margin_px).all(axis=1)

    def person_height_px(self, feet_px: np.ndarray) -> np.ndarray:
        """How tall a person standing at each pixel looks."""
        ground = self.to_ground(feet_px)
        upright_px = feet_px[:, 1] - self.project(ground, PERSON_HEIGHT_M)[:, 1]
        return np.maximum(upright_px, overhead_size_px(self.parameters, ground))

    def ground_covariance(self, pixels: np.ndarray, pixel_covariance: np.ndarray, height_m: float = 0.0) -> np.ndarray:
        """The (n, 2, 2) covariances of `to_ground`, from those of the pixels and of the camera itself."""
        ground = self.to_ground(pixels, height_m)
        points = np.c_[ground, np.full(len(ground), height_m)]
        jacobian = projection.jacobian(self.parameters, points, projection.Z)
        by_pose = jacobian[:, :, projection.POSE]
        in_pixels = pixel_covariance + by_pose @ self.covariance @ by_pose.transpose(0, 2, 1)
        # Moving the camera by d moves a pixel as moving its point by -d does.
        by_place = np.where(np.isnan(ground)[:, :, None], np.nan, jacobian[:, :, projection.X : projection.Z])
        metres_per_pixel = np.linalg.inv(by_place)
        return metres_per_pixel @ in_pixels @ metres_per_pixel.transpose(0, 2, 1)

    def view_polygon(self, pitch: Pitch) -> np.ndarray:
        """The corners, anticlockwise, of the ground in view on and around the pitch; none if it sees no such ground."""
        width, height = self.size_px
        border = np.array([(0, height), (width, height), (width, 0), (0, 0)], float)
        steps = FISHEYE_BORDER_STEPS if self.fisheye else 1
        rays = self.rays(np.linspace(border, np.roll(border, 1, axis=0), steps, endpoint=False).reshape(-1, 2))
        # A corner above the horizon is lowered to meet the ground well beyond the pitch.
        far_m = 2 * (pitch.length_m + float(np.linalg.norm(self.position_m)))
        descent = np.maximum(-rays[:, 2], np.hypot(*rays[:, :2].T) * self.position_m[2] / far_m)
        corners = self.position_m[:2] + rays[:, :2] * (self.position_m[2] / descent)[:, None]
        area, shared = cv2.intersectConvexConvex(
            cv2.convexHull(corners.astype(np.float32)), pitch.outline(VIEW_MARGIN_M).astype(np.float32)
        )
        if area <= 0:
            return np.empty((0, 2))
        return cv2.convexHull(shared, clockwise=False).reshape(-1, 2).astype(float)
