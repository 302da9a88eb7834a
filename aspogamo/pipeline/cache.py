"""The pixel pass, each chunk computed once and then read from disk."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

import pyarrow.parquet as pq

from aspogamo.pipeline.analysis import Analyses
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.chunk_files import ChunkFiles
from aspogamo.pipeline.chunks import Chunk
from aspogamo.pipeline.fingerprint import result_digest
from aspogamo.pipeline.pixels import Handovers, analyse_chunk, frames_to_pins, handovers_to
from aspogamo.pipeline.progress import OnProgress, logged_stage
from aspogamo.pipeline.workers import Workers
from aspogamo.video.reader import Video

CHUNK_FILE = "chunk-{}.parquet"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cache:
    folder: Path
    video: Video
    _used: set[Path] = field(default_factory=set)

    @logged_stage("Pixel pass")
    def analyses(
        self, calibration: Calibration, chunks: list[Chunk], workers: Workers, on_progress: OnProgress
    ) -> ChunkFiles:
        """A chunk that starts or ends with no camera is analysed again, from a pin nearby or from its neighbour's."""
        frames, nothing = [chunk.frames for chunk in chunks], [Handovers()] * len(chunks)
        paths = self._analysed(calibration, frames, nothing, workers, partial(on_progress, "Tracking"))
        if pins := list(calibration.rig.pins):
            frames = [frames_to_pins(Analyses.load(path), pins, self.video.frame_rate_hz) for path in paths]
            on_share = partial(on_progress, "Tracking from the clicks")
            paths = self._analysed(calibration, frames, nothing, workers, on_share)
        if any(handovers := _handovers(paths)):
            on_share = partial(on_progress, "Tracking where the camera was lost")
            paths = self._analysed(calibration, frames, handovers, workers, on_share)
        own_rows = [
            range(analysed.index(chunk.frames[chunk.lead_in]), analysed.index(chunk.frames[-1]) + 1)
            for chunk, analysed in zip(chunks, frames, strict=True)
        ]
        return ChunkFiles(paths, own_rows)

    def prune(self, survey: Path) -> None:
        """Delete the surveys and chunks that this run had no use for."""
        stale = {*self.folder.glob("survey-*"), *self.folder.glob("chunk-*")} - {survey, *self._used}
        for path in stale:
            with suppress(OSError):  # the results are written, and the next run tries again
                path.unlink()
        log.info("Deleted %d old files from the cache", len(stale))

    def _analysed(
        self,
        calibration: Calibration,
        chunks: list[list[int]],
        handovers: list[Handovers],
        workers: Workers,
        on_share: Callable[[float], None],
    ) -> list[Path]:
        """The file of each chunk's frames, made if it is missing."""
        unpinned = replace(calibration, rig=replace(calibration.rig, pins={})).text()
        pins = calibration.rig.to_dict()["pins"]
        jobs = list(zip(chunks, handovers, strict=True))
        paths = [self._path(unpinned, job, [pin for pin in pins if pin["frame"] in job[0]]) for job in jobs]
        missing = [(job, path) for job, path in zip(jobs, paths, strict=True) if not _is_whole(path)]
        log.info("%d of %d chunks are in the cache", len(chunks) - len(missing), len(chunks))
        done: list[int] = []

        def keep(index: int, analyses: Analyses) -> None:
            analyses.save(missing[index][1])
            log.info("Analysed frames %d to %d", analyses.frames[0], analyses.frames[-1])
            done.append(index)
            on_share(len(done) / len(missing))

        on_share(0)
        workers.run([partial(analyse_chunk, self.video.rough(), calibration, *job) for job, _ in missing], keep)
        return paths

    def _path(self, *inputs: object) -> Path:
        path = self.folder / CHUNK_FILE.format(result_digest(analyse_chunk.__module__, self.video, *inputs))
        self._used.add(path)
        return path


def _handovers(paths: list[Path]) -> list[Handovers]:
    load = lru_cache(maxsize=3)(partial(Analyses.load, names=["camera"]))
    return [
        handovers_to(load(path), [load(other) for other in paths[max(number - 1, 0) : number + 2] if other != path])
        for number, path in enumerate(paths)
    ]


def _is_whole(path: Path) -> bool:
    with suppress(OSError, ValueError), path.open("rb") as file:
        return pq.read_metadata(file).num_rows > 0
    return False
