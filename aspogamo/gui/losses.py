"""Where a run lost its camera, for the calibration window to mark."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from aspogamo.errors import InputError
from aspogamo.run.run import Run

SHORTEST_LOSS_S = 1.0  # a briefer one is bridged well enough, and not worth the user's clicks


def lost_frames(cameras: pd.DataFrame) -> list[int]:
    """The middle frame of each stretch in which the camera was lost."""
    is_lost = cameras["status"] == "lost"
    stretches = cameras[is_lost].groupby((~is_lost).cumsum()[is_lost])
    lengths_s = stretches["time_s"].max() - stretches["time_s"].min()
    return stretches["frame"].median()[lengths_s >= SHORTEST_LOSS_S].astype(int).tolist()


def lost_in_run(folders: Iterable[Path], video_key: str) -> list[int]:
    """Those of the first of the folders that holds a run of this video."""
    for folder in folders:
        with suppress(InputError):
            if (run := Run(folder)).facts.video_key == video_key:
                return lost_frames(run.camera)
    return []
