"""The camera's equations, compiled. Pixels here count from the picture's centre.

With R from pan, tilt and roll, a point P seen from C has (a, b, c) = R (P - C). Its undistorted pixel is
q = f (a, b) / c + o, for a principal point at o, and the lens moves it to q (1 + k1 |q / f|^2).

A wide lens puts a ray at the angle t from its axis not f tan(t) from the principal point but f tan(w t) / w, where
w^2 = 1 - fisheye. So `fisheye` is 0 for a pinhole, 3/4 for a stereographic lens and 1 for an equidistant one.
"""

import numpy as np

from aspogamo.compiling import compiled

PAN, TILT, LOG_FOCAL, ROLL, X, Y, Z, K1, OFFSET_U, OFFSET_V, FISHEYE, PARAMETER_COUNT = range(12)
POSE, OFFSET = slice(PAN, ROLL), slice(OFFSET_U, FISHEYE)
NEAREST_DEPTH_M = 0.1
WIDEST_RAY_RAD = 2.0  # from the axis; no lens sees further behind itself
TINY = 1e-9
# The radial polynomial folds back where k1 r^2 = -1/3. Beyond this limit, far outside any picture, it is held.
STRONGEST_BEND = 0.25
UNDISTORT_STEPS = 8
DIFFERENCE_STEP = 1e-6


@compiled()
def rotation(parameters: np.ndarray) -> np.ndarray:
    """Rows are the picture's right, its down and the optical axis, in pitch coordinates."""
    sin_pan, cos_pan = np.sin(parameters[PAN]), np.cos(parameters[PAN])
    sin_tilt, cos_tilt = np.sin(parameters[TILT]), np.cos(parameters[TILT])
    sin_roll, cos_roll = np.sin(parameters[ROLL]), np.cos(parameters[ROLL])
    right = (cos_pan, -sin_pan, 0.0)
    down = (-sin_pan * sin_tilt, -cos_pan * sin_tilt, -cos_tilt)
    ahead = (sin_pan * cos_tilt, cos_pan * cos_tilt, -sin_tilt)
    rows = np.empty((3, 3))
    for axis in range(3):
        rows[0, axis] = cos_roll * right[axis] - sin_roll * down[axis]
        rows[1, axis] = sin_roll * right[axis] + cos_roll * down[axis]
        rows[2, axis] = ahead[axis]
    return rows


@compiled()
def _lens_stretch(k1: float, a: float, b: float) -> float:
    return 1 + min(max(k1 * (a * a + b * b), -STRONGEST_BEND), STRONGEST_BEND)


@compiled()
def _fisheye_depth(fisheye: float, off_axis: float, depth: float) -> float:
    """The depth at which a pinhole would show a point where this lens does."""
    angle, w = np.arctan2(off_axis + TINY, depth), np.sqrt(abs(1 - fisheye)) + TINY
    if angle > WIDEST_RAY_RAD or (fisheye < 1 and w * angle > np.pi / 2):
        return 0.0
    return (off_axis + TINY) * w / (np.tan(w * angle) if fisheye < 1 else np.tanh(w * angle))


@compiled()
def _true_depth(fisheye: float, off_axis: float) -> float:
    """The inverse of `_fisheye_depth`, where that is 1."""
    radius, w = off_axis + TINY, np.sqrt(abs(1 - fisheye)) + TINY
    angle = (np.arctan(w * radius) if fisheye < 1 else np.arctanh(min(w * radius, 1 - TINY))) / w
    return radius / np.tan(min(angle, WIDEST_RAY_RAD))


@compiled()
def project(parameters: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The (n, 2) pixels of (n, 3) points; NaN behind the camera."""
    r, focal = rotation(parameters), np.exp(parameters[LOG_FOCAL])
    pixels = np.full((len(points), 2), np.nan)
    for i in range(len(points)):
        x, y, z = points[i, 0] - parameters[X], points[i, 1] - parameters[Y], points[i, 2] - parameters[Z]
        a, b = r[0, 0] * x + r[0, 1] * y + r[0, 2] * z, r[1, 0] * x + r[1, 1] * y + r[1, 2] * z
        depth = r[2, 0] * x + r[2, 1] * y + r[2, 2] * z
        if parameters[FISHEYE] != 0:
            depth = _fisheye_depth(parameters[FISHEYE], np.sqrt(a * a + b * b), depth)
        if depth > NEAREST_DEPTH_M:
            a, b = a / depth + parameters[OFFSET_U] / focal, b / depth + parameters[OFFSET_V] / focal
            scale = focal * _lens_stretch(parameters[K1], a, b)
            pixels[i, 0], pixels[i, 1] = a * scale, b * scale
    return pixels


@compiled()
def rays(parameters: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """The (n, 3) directions that `project` maps to the pixels. A pinhole's have a depth of 1."""
    r, focal = rotation(parameters), np.exp(parameters[LOG_FOCAL])
    directions = np.empty((len(pixels), 3))
    for i in range(len(pixels)):
        seen_a, seen_b = pixels[i, 0] / focal, pixels[i, 1] / focal
        a, b = seen_a, seen_b
        for _ in range(UNDISTORT_STEPS):
            shrink, before = 1 / _lens_stretch(parameters[K1], a, b), abs(a) + abs(b)
            a, b = seen_a * shrink, seen_b * shrink
            if abs(abs(a) + abs(b) - before) < TINY:
                break
        a, b = a - parameters[OFFSET_U] / focal, b - parameters[OFFSET_V] / focal
        depth = 1.0 if parameters[FISHEYE] == 0 else _true_depth(parameters[FISHEYE], np.sqrt(a * a + b * b))
        for axis in range(3):
            directions[i, axis] = r[0, axis] * a + r[1, axis] * b + r[2, axis] * depth
    return directions


@compiled()
def jacobian(parameters: np.ndarray, points: np.ndarray, count: int) -> np.ndarray:
    """The (n, 2, count) derivatives of `project` by its first `count` parameters; 0 behind the camera."""
    pixels = project(parameters, points)
    derivatives = np.empty((len(points), 2, count))
    for column in range(count):
        nudged = parameters.copy()
        nudged[column] += DIFFERENCE_STEP
        moved = project(nudged, points)
        for i in range(len(points)):
            for axis in range(2):
                change = moved[i, axis] - pixels[i, axis]
                derivatives[i, axis, column] = 0.0 if np.isnan(change) else change / DIFFERENCE_STEP
    return derivatives


@compiled()
def homographies(cameras: np.ndarray, centre_px: np.ndarray) -> np.ndarray:
    """For rows of parameters, the (n, 3, 3) maps from the pitch to undistorted pixels, from the picture's corner."""
    maps = np.empty((len(cameras), 3, 3))
    for i, parameters in enumerate(cameras):
        rows = rotation(parameters)
        for row in range(3):
            rows[row, 2] = -rows[row, 0] * parameters[X] - rows[row, 1] * parameters[Y] - rows[row, 2] * parameters[Z]
        for column in range(3):
            maps[i, 2, column] = rows[2, column]
            for row in range(2):
                principal = centre_px[row] + parameters[OFFSET_U + row]
                maps[i, row, column] = np.exp(parameters[LOG_FOCAL]) * rows[row, column] + principal * rows[2, column]
    return maps
