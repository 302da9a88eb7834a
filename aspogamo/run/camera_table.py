"""Cameras as the rows of `camera.csv`."""

import numpy as np
import pandas as pd

from aspogamo.camera import projection
from aspogamo.run.tables import COLUMNS, HOMOGRAPHY


def camera_table(frames: pd.DataFrame, parameters: np.ndarray, homographies: np.ndarray) -> pd.DataFrame:
    """`frames` holds frame, time_s, shot, status and the pitch's size. Only tracked frames get a camera."""
    angles = np.degrees(parameters[:, [projection.PAN, projection.TILT, projection.ROLL]])
    lens = np.c_[np.exp(parameters[:, projection.LOG_FOCAL]), parameters[:, projection.K1]]
    position = parameters[:, projection.X : projection.K1]
    homographies = homographies.reshape(-1, 9)
    numbers = np.c_[angles, lens, position, homographies / np.abs(homographies[:, -1:])].astype(np.float32)
    numbers[(frames["status"] != "tracked").to_numpy()] = np.nan
    names = ["pan_deg", "tilt_deg", "roll_deg", "focal_px", "k1", "x", "y", "z", *HOMOGRAPHY]
    return frames.assign(**dict(zip(names, numbers.T, strict=True)))[COLUMNS["camera"]]
