"""What the pixel pass keeps of each analysed frame's camera, for smoothing in both directions later."""

from enum import IntEnum

import numpy as np

from aspogamo.camera.slack import SIZE


class Verdict(IntEnum):
    OTHER = 0  # no wide view of a pitch
    LOST = 1  # a wide view, with no camera
    CONTRADICTED = 2  # carried by the flow, while the lines that should be in view were not found
    SILENT = 3  # carried by the flow, with too few lines in view to check it
    CONFIRMED = 4  # by the lines
    PINNED = 5  # by the user


# Settings are those of `slack`, at the width of a `LineImage`.
CAMERA_RECORD = np.dtype(
    [
        ("verdict", np.int8),
        ("mount", np.int8),
        ("setting", float, SIZE),
        ("information", float, (SIZE, SIZE)),  # H'WH of this frame's lines alone, at that setting
        ("pull", float, SIZE),  # H'Wr
        ("joined", bool),  # to the analysed frame before, by the step below
        ("step", float, 3),  # of the pose
        ("step_covariance", float, (SIZE, SIZE)),
    ]
)
LINK_FIELDS = ("joined", "step", "step_covariance")


def new_record(verdict: Verdict) -> np.ndarray:
    record = np.zeros((), CAMERA_RECORD)
    record["verdict"] = verdict
    return record


def turn_link_round(later: np.ndarray, earlier: np.ndarray) -> None:
    """Give `later` the link that `earlier` got by following the camera backwards from it."""
    for name in LINK_FIELDS:
        later[name], earlier[name] = earlier[name], 0
    later["step"] *= -1
