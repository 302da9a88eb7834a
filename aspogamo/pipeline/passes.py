"""The passes over one match, from a survey that is under way to the run's files."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from aspogamo.colour.words import parse_colour
from aspogamo.compiling import warm_up
from aspogamo.errors import InputError
from aspogamo.pipeline.cache import Cache
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.chunks import plan_chunks
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.finishing import saved_last, write_results
from aspogamo.pipeline.following import gather
from aspogamo.pipeline.pixels import analyse_chunk
from aspogamo.pipeline.process import release_freed_memory
from aspogamo.pipeline.progress import OnProgress
from aspogamo.pipeline.results import result_files
from aspogamo.pipeline.seen import what_was_seen
from aspogamo.pipeline.sides import with_sides
from aspogamo.pipeline.surveying import Surveying
from aspogamo.pipeline.teams import read_squads
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.pipeline.unused_clicks import click_warnings
from aspogamo.pipeline.workers import Cluster, Cores
from aspogamo.review.corrections import Corrections
from aspogamo.run.folder import CALIBRATION_FILE, Folder
from aspogamo.run.run import Run
from aspogamo.run.source import check_covers
from aspogamo.settings import Settings
from aspogamo.threads import one_thread
from aspogamo.video.reader import Video


def run_passes(surveying: Surveying, output: Path, settings: Settings, cores: Cores, on_progress: OnProgress) -> Run:
    footage, given_file = surveying.video, surveying.given_file
    if settings.home_colour:
        parse_colour(settings.home_colour)
    squads = read_squads(settings)
    _check_times(footage, settings)
    with Folder.locked(output) as folder:
        folder.check_source(footage.content_key)
        adopt_typed_names(folder)
        folder.check(result_files())
        check_covers(folder, surveying.frames)
        Corrections.load(folder.path)  # a damaged file is better found now than in an hour
        cache = Cache(surveying.path.parent, footage)
        surveyed, findings = _analyse(surveying, cache, cores, settings, on_progress)
        findings = with_sides(findings, *squads)
        tracked_frames = findings.frames[findings.status == "tracked"]
        findings.facts.warnings.extend(click_warnings(surveying.given, footage.content_key, tracked_frames))
        release_freed_memory()
        folder.record_source(footage.content_key)
        was_given = given_file and given_file.resolve() == (folder.path / CALIBRATION_FILE).resolve()
        if folder.may_write(CALIBRATION_FILE) and not was_given:
            folder.write_text(CALIBRATION_FILE, surveyed.text())
        on_progress("Estimating players off camera", 0)
        adopt_typed_names(folder)  # any typed in the meantime
        with saved_last(folder, findings) as keep_linking:
            seen = what_was_seen(folder, findings, keep_linking)
            del findings  # what follows has their memory
            run = write_results(folder, seen, footage)
        cache.prune(surveying.path)
        return run


def _analyse(
    surveying: Surveying, cache: Cache, cores: Cores, settings: Settings, on_progress: OnProgress
) -> tuple[Calibration, Findings]:
    video, frames, given = surveying.video, surveying.frames, surveying.given
    chunks = plan_chunks(video, frames, settings.analysis_rate_hz, given.rig.pins if given else ())
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster.connected(settings.scheduler)) if settings.scheduler else None
        stack.enter_context(one_thread())
        stack.callback(cores.stop)  # what follows has their memory
        cores.grow(len(chunks), analyse_chunk.__module__)
        on_progress("Surveying", 0)
        warm_up()
        calibration = surveying.calibration(partial(on_progress, "Surveying"))
        release_freed_memory()
        analyses = cache.analyses(calibration, chunks, cluster or cores, on_progress)
        return calibration, gather(video, calibration, analyses, frames, settings, cores, on_progress)


def _check_times(video: Video, settings: Settings) -> None:
    length_s = float(video.times_s[-1])
    for time_s in [*settings.kick_offs, *settings.period_ends, *(time_s for _, _, time_s in settings.sendings_off)]:
        if time_s > length_s:
            raise InputError(
                f"{video.path} ends at {length_s:.1f} s, before the kick-off, end or sending-off at {time_s:g} s"
            )
