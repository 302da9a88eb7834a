"""From a video to its run folder: survey, pixels, numbers."""

import ctypes
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from aspogamo.colour.words import parse_colour
from aspogamo.errors import InputError
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.cache import Cache
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.chunks import frames_between, plan_chunks
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.finishing import finish_and_save
from aspogamo.pipeline.following import gather
from aspogamo.pipeline.progress import OnProgress, quietly
from aspogamo.pipeline.results import result_files
from aspogamo.pipeline.sides import with_sides
from aspogamo.pipeline.teams import read_squads
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.pipeline.unused_clicks import click_warnings
from aspogamo.pipeline.workers import Cluster, Cores, core_count
from aspogamo.review.corrections import Corrections
from aspogamo.run.folder import CALIBRATION_FILE, Folder, folder_for
from aspogamo.run.run import Run
from aspogamo.run.source import check_covers
from aspogamo.settings import Settings, load_settings
from aspogamo.video.reader import Video

PathLike = Path | str


def track(
    video: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    calibration: PathLike | None = None,
    config: PathLike | None = None,
    on_progress: OnProgress = quietly,
    **options: Any,
) -> Run:
    """Track one match, given as a file or as a list: one file a period, or the chapters of one `joined` recording.

    The results go to `output`, or to NAME_tracking, and a second call resumes the first. `options` are the settings of
    `configs/default.toml`, and beat those of `config`, a TOML file or a preset.
    """
    settings = load_settings(config, **options)
    if settings.home_colour:
        parse_colour(settings.home_colour)
    squads = read_squads(settings)
    given = None if calibration is None else Calibration.load(Path(calibration))
    footage = Video(*paths_of(video), joined=settings.joined, true_fps=settings.true_fps)
    settings = settings.in_true_seconds(footage.speed)
    frames = frames_between(footage, settings.start, settings.end)
    _check_times(footage, settings)
    with Folder.locked(folder_for(footage.path, output)) as folder:
        folder.check_source(footage.content_key)
        adopt_typed_names(folder)
        folder.check(result_files())
        check_covers(folder, frames)
        Corrections.load(folder.path)  # a damaged file is better found now than in an hour
        cache = Cache(folder.private / "cache", footage)
        surveyed, findings = _analyse(cache, footage, frames, given, settings, on_progress)
        findings = with_sides(findings, *squads)
        tracked_frames = findings.frames[findings.status == "tracked"]
        findings.facts.warnings.extend(click_warnings(given, footage.content_key, tracked_frames))
        _release_freed_memory()
        folder.record_source(footage.content_key)
        was_given = calibration and Path(calibration).resolve() == (folder.path / CALIBRATION_FILE).resolve()
        if folder.may_write(CALIBRATION_FILE) and not was_given:
            folder.write_text(CALIBRATION_FILE, surveyed.text())
        on_progress("Estimating players off camera", 0)
        adopt_typed_names(folder)  # any typed in the meantime
        run = finish_and_save(folder, findings, footage)
        cache.prune()
        return run


def track_many(
    videos: Sequence[PathLike],
    output: PathLike | None = None,
    *,
    calibration: PathLike | None = None,
    config: PathLike | None = None,
    on_progress: OnProgress = quietly,
    track_one: Callable[..., Run] = track,
    **options: Any,
) -> Iterator[tuple[Path, Run | Exception]]:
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


def _analyse(
    cache: Cache, video: Video, frames: range, given: Calibration | None, settings: Settings, on_progress: OnProgress
) -> tuple[Calibration, Findings]:
    chunks = plan_chunks(video, frames, settings.analysis_rate_hz, given.rig.pins if given else ())
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster.connected(settings.scheduler)) if settings.scheduler else None
        cores = stack.enter_context(Cores.started(min(core_count(settings.workers), len(chunks)), Cache.__module__))
        calibration = cache.calibration(frames, given, settings.pitch and Pitch(*settings.pitch), on_progress)
        _release_freed_memory()
        analyses = cache.analyses(calibration, chunks, cluster or cores, on_progress)
        return calibration, gather(video, calibration, analyses, frames, settings, cores, on_progress)


def _release_freed_memory() -> None:
    """glibc keeps the room of one pass's many small arrays, and cannot use it for the next one's large ones."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _check_times(video: Video, settings: Settings) -> None:
    length_s = float(video.times_s[-1])
    for time_s in [*settings.kick_offs, *settings.period_ends, *(time_s for _, _, time_s in settings.sendings_off)]:
        if time_s > length_s:
            raise InputError(
                f"{video.path} ends at {length_s:.1f} s, before the kick-off, end or sending-off at {time_s:g} s"
            )
