"""A survey that is under way, or in the cache. Starting one loads none of its code."""

import logging
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from aspogamo.files import file_errors, whole_file
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline import SURVEY_MODULE
from aspogamo.pipeline.fingerprint import result_digest
from aspogamo.pipeline.helper import Awaited, OnShare
from aspogamo.pipeline.sampling import picture_count, read_pictures, spread_frames
from aspogamo.pipeline.workers import Cores
from aspogamo.threads import Threads
from aspogamo.video.reader import Video

if TYPE_CHECKING:
    from aspogamo.pipeline.calibration import Calibration

SURVEY_FILE = "survey-{}.json"
FEW_PICTURES = 12  # are read here, while the helper is still loading
MOST_THREADS = 4  # each takes memory, and more would only wait for Python's lock

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Surveying:
    video: Video
    frames: range
    given: "Calibration | None"
    given_file: Path | None
    path: Path  # of the result, in the cache
    _awaited: Awaited | None

    @classmethod
    def started(
        cls, video: Video, frames: range, given_file: Path | None, pitch: Pitch | None, cache: Path, cores: Cores
    ) -> Self:
        """Nothing is written yet, so the run's folder need not be held."""
        given = _load(given_file) if given_file else None
        path = cache / SURVEY_FILE.format(result_digest(SURVEY_MODULE, video, frames, given and given.text(), pitch))
        with file_errors("write to", cache):
            is_cached = path.exists()
        log.info("The survey is %s the cache", "in" if is_cached else "not in")
        awaited = None
        if not is_cached:
            threads, count = Threads(min(cores.count, MOST_THREADS)), picture_count(video, frames)
            read = read_pictures(video, spread_frames(video, frames, count), threads) if count <= FEW_PICTURES else None
            awaited = cores.aside(partial(_survey_text, video, frames, given, pitch, threads=threads, read=read))
        return cls(video, frames, given, given_file, path, awaited)

    def calibration(self, on_share: OnShare) -> "Calibration":
        """Always from the file, so that a resumed run starts from the very same numbers."""
        if self._awaited:
            with file_errors("write to", self.path.parent):
                self.path.parent.mkdir(exist_ok=True)
            text = self._awaited(on_share)
            with whole_file(self.path) as unfinished:
                unfinished.write_text(text, encoding="utf-8")
        return _load(self.path)


def _load(path: Path) -> "Calibration":
    from aspogamo.pipeline.calibration import Calibration

    return Calibration.load(path)


def _survey_text(*arguments: Any, **options: Any) -> str:
    from aspogamo.pipeline.survey import survey

    return survey(*arguments, **options).text()
