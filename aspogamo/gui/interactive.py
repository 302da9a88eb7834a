"""The calibration window as a step of its own, and in turn with tracking."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from aspogamo.errors import InputError
from aspogamo.football.pitch import Pitch
from aspogamo.gui.calibrate import calibrate as open_window
from aspogamo.gui.losses import lost_frames
from aspogamo.pipeline.progress import OnProgress, quietly
from aspogamo.pipeline.track import PathLike, name_among, paths_of, track, track_many
from aspogamo.run.run import Run
from aspogamo.settings import load_settings

CALIBRATION_ENDING = "_calibration.json"


def calibrate(
    video: PathLike | Sequence[PathLike],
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
    was_saved = open_window(paths_of(video), destination, start, size_m and Pitch(*size_m), frames_to_check, surveying)
    return destination if was_saved else None


def track_interactively(
    video: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    calibration: PathLike | None = None,
    clicks: PathLike | None = None,
    config: PathLike | None = None,
    on_progress: OnProgress = quietly,
    **options: Any,
) -> Run:
    """`track`, with the calibration window first, and again where the camera is lost until the user saves no more.

    The window saves to `clicks`, by default NAME_calibration.json.
    """
    own = Path(clicks or _own_calibration(video))
    window = partial(calibrate, video, own, pitch=load_settings(config, **options).pitch, on_progress=on_progress)
    window(calibration=calibration)
    while True:
        calibration = own if own.exists() else calibration
        run = track(video, output, calibration=calibration, config=config, on_progress=on_progress, **options)
        lost = lost_frames(run.camera)
        if not lost or not window(calibration=calibration, frames_to_check=lost):
            return run


def track_many_interactively(
    videos: Sequence[PathLike], output: PathLike | None = None, **options: Any
) -> Iterator[tuple[Path, Run | Exception]]:
    """`track_many`, with the calibration window for each video in turn."""

    def track_one(path: Path, folder: Path, **given: Any) -> Run:
        clicks = f"{name_among(path, paths_of(videos))}{CALIBRATION_ENDING}"
        return track_interactively(path, folder, clicks=clicks, **given)

    return track_many(videos, output, track_one=track_one, **options)


def _own_calibration(video: PathLike | Sequence[PathLike]) -> Path:
    """Several files count their frames together, so their clicks are kept apart from those of the first alone."""
    first, *more = paths_of(video)
    return Path(first.stem + (f"_to_{more[-1].stem}" if more else "") + CALIBRATION_ENDING)
