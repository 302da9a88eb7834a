"""The table of tracks: a row per track and analysed frame, sorted by track and then frame."""

import numpy as np

from aspogamo.football.people import APPEARANCE_SIZE, CLASSES, PORTRAIT_SIZE
from aspogamo.football.shirts import READING_SIZE
from aspogamo.tracking.boxes import BOX_COLUMNS

KIT_COLUMNS = [f"p_{name}" for name in CLASSES]
LOOK_COLUMNS = [f"look_{index}" for index in range(APPEARANCE_SIZE)]
READING_COLUMNS = [f"reading_{index}" for index in range(READING_SIZE)]
PORTRAIT_COLUMNS = [f"portrait_{index}" for index in range(PORTRAIT_SIZE)]
TRACK_COLUMNS = {
    "frame": np.int32,
    "time_s": np.float64,
    "shot": np.int32,
    "track": np.int32,
    "detection": np.int32,  # the row in the people of that frame, or of the one beside a glance; -1 where bridged
    **dict.fromkeys(["x", "y", "vx", "vy", "sigma_m", *BOX_COLUMNS, "score"], np.float32),
    "overlapped": np.bool_,
    "at_edge": np.bool_,
    **dict.fromkeys([*KIT_COLUMNS, *LOOK_COLUMNS], np.float32),
    **dict.fromkeys([*READING_COLUMNS, *PORTRAIT_COLUMNS], np.uint8),  # zeros where the track is bridged
}


def first_rows(labels: np.ndarray) -> np.ndarray:
    """Where each run of equal labels starts."""
    return np.flatnonzero(np.diff(labels, prepend=labels[:1] - 1))
