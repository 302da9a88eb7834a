"""The survey and the pixel pass, each piece computed once and then read from disk.

A file's name is a digest of all that its content depends on, the code included, so no stale one is ever read.
"""

import hashlib
import zipfile
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from aspogamo.files import file_errors
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.analysis import Analyses
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.chunks import Chunk
from aspogamo.pipeline.pixels import analyse_chunk
from aspogamo.pipeline.progress import OnProgress
from aspogamo.pipeline.survey import survey
from aspogamo.pipeline.workers import Workers
from aspogamo.video.reader import Video

PACKAGE = Path(__file__).parent.parent
SOURCES = ("video", "broadcast", "football", "camera", "colour", "detection", "ball", "tracking", "pipeline")
SOURCE_SUFFIXES = (".py", ".json", ".onnx")


@dataclass(frozen=True)
class Cache:
    folder: Path
    video: Video

    def calibration(
        self, frames: range, given: Calibration | None, pitch: Pitch | None, on_progress: OnProgress
    ) -> Calibration:
        path = self._path("survey", ".json", frames, given and given.text(), pitch)
        if not path.exists():
            survey(self.video, frames, given, pitch, partial(on_progress, "Surveying")).save(path)
        return Calibration.load(path)  # always from the file, so that a resumed run starts from the very same numbers

    def analyses(
        self, calibration: Calibration, chunks: list[Chunk], workers: Workers, on_progress: OnProgress
    ) -> Analyses:
        text = calibration.text()
        paths = [self._path("chunk", ".npz", text, chunk) for chunk in chunks]
        missing = [(chunk, path) for chunk, path in zip(chunks, paths, strict=True) if not zipfile.is_zipfile(path)]
        done: list[int] = []

        def keep(index: int, analyses: Analyses) -> None:
            analyses.save(missing[index][1])
            done.append(index)
            on_progress("Tracking", len(done) / len(missing))

        on_progress("Tracking", 0)
        workers.run([partial(_analyse, self.video, calibration, chunk) for chunk, _ in missing], keep)
        return Analyses.load(*paths)

    def _path(self, kind: str, suffix: str, *inputs: object) -> Path:
        with file_errors("write to", self.folder):
            self.folder.mkdir(exist_ok=True)
        key = repr((_code_digest(), self.video.content_key, *inputs))
        return self.folder / f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:20]}{suffix}"


@cache
def _code_digest() -> str:
    paths = sorted(path for name in SOURCES for path in (PACKAGE / name).rglob("*") if path.suffix in SOURCE_SUFFIXES)
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _analyse(video: Video, calibration: Calibration, chunk: Chunk) -> Analyses:
    return Analyses.of(analyse_chunk(video, calibration, chunk.frames)[chunk.lead_in :])
