"""From a video to its run folder: survey, pixels, tracks.

Loading the libraries is much of a short video's time. So a helper starts before any is loaded, and surveys while this
process loads those of the later passes.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aspogamo.pipeline import SURVEY_MODULE
from aspogamo.pipeline.progress import OnProgress, quietly
from aspogamo.pipeline.workers import Cores, core_count
from aspogamo.settings import load_settings

if TYPE_CHECKING:
    from aspogamo.run.run import Run

PathLike = Path | str


def track(
    video: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    calibration: PathLike | None = None,
    config: PathLike | None = None,
    on_progress: OnProgress = quietly,
    **options: Any,
) -> "Run":
    """Track one match, given as a file or as a list: one file a period, or the chapters of one `joined` recording.

    The results go to `output`, or to NAME_tracking, and a second call resumes the first. `options` are the settings of
    `configs/default.toml`, and beat those of `config`, a TOML file or a preset.
    """
    settings = load_settings(config, **options)
    with Cores.started(core_count(settings.workers), SURVEY_MODULE) as cores:
        from aspogamo.football.pitch import Pitch
        from aspogamo.pipeline.chunks import frames_between
        from aspogamo.pipeline.surveying import Surveying
        from aspogamo.run.folder import Folder, folder_for
        from aspogamo.video.reader import Video

        footage = Video(*paths_of(video), joined=settings.joined, true_fps=settings.true_fps)
        settings = settings.in_true_seconds(footage.speed)
        frames = frames_between(footage, settings.start, settings.end)
        folder = Folder(folder_for(footage.path, output))
        given_file = None if calibration is None else Path(calibration)
        pitch = settings.pitch and Pitch(*settings.pitch)
        surveying = Surveying.started(footage, frames, given_file, pitch, folder.private / "cache", cores)

        from aspogamo.pipeline.passes import run_passes

        return run_passes(surveying, folder.path, settings, cores, on_progress)


def track_many(
    videos: Sequence[PathLike],
    output: PathLike | None = None,
    *,
    calibration: PathLike | None = None,
    config: PathLike | None = None,
    on_progress: OnProgress = quietly,
    track_one: Callable[..., "Run"] = track,
    **options: Any,
) -> "Iterator[tuple[Path, Run | Exception]]":
    """Track each video into its own NAME_tracking under `output`. A failure is yielded in place of its run."""
    load_settings(config, **options)  # a bad setting is no fault of any one video
    paths = [Path(video) for video in videos]
    for path in paths:
        try:
            folder = Path(output or ".") / f"{name_among(path, paths)}_tracking"
            run = track_one(path, folder, calibration=calibration, config=config, on_progress=on_progress, **options)
            yield path, run
        except Exception as error:
            yield path, error


def name_among(path: Path, paths: Sequence[Path]) -> str:
    """A video's stem, with more where another shares it, as round1/match.mp4 and round2/match.mp4 do."""
    is_shared = sum(other.stem == path.stem for other in paths) > 1
    return f"{path.absolute().parent.name}_{path.stem}_{path.suffix[1:]}" if is_shared else path.stem


def paths_of(video: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(video)] if isinstance(video, PathLike) else [Path(each) for each in video]
