"""The calibration window as a step of its own, and in turn with tracking."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from aspogamo.errors import InputError
from aspogamo.football.pitch import Pitch
from aspogamo.gui.calibrate import calibrate as open_window
from aspogamo.pipeline.progress import OnProgress, quietly
from aspogamo.pipeline.track import PathLike, track
from aspogamo.run.run import Run
from aspogamo.settings import load_settings

SHORTEST_LOSS_S = 1.0  # a briefer one is bridged well enough, and not worth the user's clicks


def calibrate(
    video: PathLike,
    output: PathLike | None = None,
    *,
    calibration: PathLike | None = None,
    pitch: str | tuple[float, float] | None = None,
    frames_to_check: Sequence[int] = (),
    on_progress: OnProgress = quietly,
) -> Path | None:
    """Open the window on `calibration`, else on `output` if that exists, else on the automatic fit.

    Returns the file saved, by default NAME_calibration.json, or None if the user saved nothing.
    """
    destination = _own_calibration(video) if output is None else Path(output)
    start = None if calibration is None else Path(calibration)
    if destination.exists():
        if start is not None and start.resolve() != destination.resolve():
            raise InputError(f"{destination} exists: move it, or leave out --calibration to go on with it")
        start = destination
    if not destination.parent.is_dir():
        raise InputError(f"Cannot write {destination}: its folder does not exist")
    size_m = load_settings(pitch=pitch).pitch
    surveying = partial(on_progress, "Surveying")
    was_saved = open_window(Path(video), destination, start, size_m and Pitch(*size_m), frames_to_check, surveying)
    return destination if was_saved else None


def track_interactively(
    video: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    calibration: PathLike | None = None,
    config: PathLike | None = None,
    on_progress: OnProgress = quietly,
    **options: Any,
) -> Run:
    """`track`, with the calibration window first, and again where the camera is lost until the user saves no more."""
    first, *more = [video] if isinstance(video, PathLike) else video
    if more:
        raise InputError("The window shows one file: calibrate the first half, and give that with --calibration")
    window = partial(calibrate, first, pitch=load_settings(config, **options).pitch, on_progress=on_progress)
    own = _own_calibration(first)
    window(calibration=calibration)
    while True:
        calibration = own if own.exists() else calibration
        run = track(first, output, calibration=calibration, config=config, on_progress=on_progress, **options)
        lost = lost_frames(run.camera)
        if not lost or not window(calibration=calibration, frames_to_check=lost):
            return run


def lost_frames(cameras: pd.DataFrame) -> list[int]:
    """The middle frame of each stretch in which the camera was lost."""
    is_lost = cameras["status"] == "lost"
    stretches = cameras[is_lost].groupby((~is_lost).cumsum()[is_lost])
    lengths_s = stretches["time_s"].max() - stretches["time_s"].min()
    return stretches["frame"].median()[lengths_s >= SHORTEST_LOSS_S].astype(int).tolist()


def _own_calibration(video: PathLike) -> Path:
    return Path(f"{Path(video).stem}_calibration.json")
