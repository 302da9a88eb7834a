"""Rough cameras from a few points and their pixels, with the lens unknown."""

import cv2
import numpy as np

from aspogamo.camera.fit.grids import FISHEYES, LONGEST_FISHEYE_IN_WIDTHS
from aspogamo.camera.model import OVERHEAD_RAD, Camera

LEAST_SPREAD_M = 0.5  # off their best straight line: points in a row leave the camera free to swing round it
FOCALS_IN_WIDTHS = np.geomspace(0.14, 12, 24)
MOST_ROLL_RAD = np.radians(25)  # from overhead, a roll is no more than a turn


def resections(pixels: np.ndarray, points_m: np.ndarray, size_px: tuple[int, int]) -> list[Camera]:
    """For each of a range of lenses, the upright cameras above the ground that best fit (n, 3) points on it."""
    if np.linalg.svd(points_m - points_m.mean(axis=0))[1][1] < LEAST_SPREAD_M or np.ptp(pixels, axis=0).min() < 1:
        return []
    cameras = []
    for focal in FOCALS_IN_WIDTHS:
        for fisheye in FISHEYES if focal < LONGEST_FISHEYE_IN_WIDTHS else FISHEYES[:1]:
            lens = Camera(0.0, 0.0, focal * size_px[0], (0.0, 0.0, 0.0), size_px, fisheye=fisheye)
            right, ahead, up = lens.rays(pixels).T
            if (ahead <= 0).any():
                continue
            ideal = np.c_[right, -up] / ahead[:, None]
            turns, shifts = cv2.solvePnPGeneric(points_m, ideal, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)[1:3]
            for turn, shift in zip(turns, shifts, strict=True):
                rows = cv2.Rodrigues(turn)[0]
                x, y, z = (-rows.T @ shift).ravel().tolist()
                pan, tilt, roll = np.arctan2(*rows[2, :2]), np.arcsin(-rows[2, 2]), np.arctan2(rows[0, 2], -rows[1, 2])
                if z > 0 and (abs(roll) < MOST_ROLL_RAD or tilt > OVERHEAD_RAD):
                    cameras.append(Camera(pan, tilt, lens.focal_px, (x, y, z), size_px, roll, fisheye=fisheye))
    return cameras
