"""Cameras as the rows of `camera.csv`."""

from typing import Any

import numpy as np
import pandas as pd

from aspogamo.camera import projection
from aspogamo.camera.model import Camera
from aspogamo.run.tables import COLUMNS, HOMOGRAPHY


def camera_table(frames: pd.DataFrame, parameters: np.ndarray, homographies: np.ndarray) -> pd.DataFrame:
    """`frames` holds frame, time_s, shot, status and the pitch's size. Only tracked frames get a camera."""
    angles = np.degrees(parameters[:, [projection.PAN, projection.TILT, projection.ROLL]])
    lens = np.c_[np.exp(parameters[:, projection.LOG_FOCAL]), parameters[:, [projection.K1, projection.FISHEYE]]]
    position = parameters[:, projection.X : projection.K1]
    homographies = homographies.reshape(-1, 9)
    numbers = np.c_[angles, lens, position, homographies / np.abs(homographies[:, -1:])].astype(np.float32)
    numbers[(frames["status"] != "tracked").to_numpy()] = np.nan
    names = ["pan_deg", "tilt_deg", "roll_deg", "focal_px", "k1", "fisheye", "x", "y", "z", *HOMOGRAPHY]
    return frames.assign(**dict(zip(names, numbers.T, strict=True)))[COLUMNS["camera"]]


def camera_of_row(row: pd.Series | dict[str, Any], size_px: tuple[int, int]) -> Camera:
    pan, tilt, roll = np.radians([row["pan_deg"], row["tilt_deg"], row["roll_deg"]])
    x, y, z, k1, fisheye = (float(row[name]) for name in ("x", "y", "z", "k1", "fisheye"))
    parameters = np.array([pan, tilt, np.log(row["focal_px"]), roll, x, y, z, k1, 0, 0, fisheye])
    # The principal point is the pixel of the place, at infinity for a level camera, where the axis meets the ground.
    axis = projection.rotation(parameters)[2]
    homography = np.array([row[name] for name in HOMOGRAPHY], float).reshape(3, 3)
    principal = homography @ (np.array([x, y, 1]) * axis[2] - np.r_[axis[:2], 0] * z)
    parameters[projection.OFFSET] = principal[:2] / principal[2] - np.divide(size_px, 2)
    return Camera.from_parameters(parameters, size_px)
