"""Which frames the pixel pass analyses, and how they are dealt into independent chunks.

The plan depends on the video and the settings alone, so the result cannot depend on the number of workers.
"""

import logging
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aspogamo.errors import InputError
from aspogamo.video.reader import Video

LONGEST_CHUNK_S = 60.0  # of video. A kill loses one chunk a worker; shorter ones spend more on lead-ins.
USUAL_CHUNK_S = 30.0  # of a shorter video, and of the end of a long one, so that the cores finish together
ENDING_S = 240.0
SHORTEST_CHUNK_S = 3.0  # below this, the lead-in and the seek cost what a second core saves
LEAST_MOVED_STRIDE = 3  # frames; at a shorter one, two would often move to the same
LEAD_IN_S = 0.5  # for the camera to lock and the tracker to start predicting
KEY_FRAME_REACH = 0.1  # a boundary moves by up to this share of a chunk, to start decoding at a key frame

log = logging.getLogger(__name__)


class Chunk(NamedTuple):
    frames: list[int]  # to analyse
    lead_in: int  # how many of them only warm the filters up, and belong to the chunk before


def frames_between(video: Video, start_s: float | None, end_s: float | None) -> range:
    first = int(np.searchsorted(video.times_s, start_s or 0))
    stop = video.frame_count if end_s is None else int(np.searchsorted(video.times_s, end_s))
    if first >= stop:
        length_s = video.times_s[-1] + 1 / video.frame_rate_hz
        raise InputError(f"{video.path} has no frame between the start and the end given: it lasts {length_s:.1f} s")
    return range(first, stop)


def analysed_frames(video: Video, frames: range, rate_hz: float) -> np.ndarray:
    """The first frame, the last, and between them every so many, or as near in time as a variable rate allows.

    One that would be decoded for this alone gives way to a neighbour that is decoded anyway.
    """
    frame_s, stride = 1 / video.frame_rate_hz, max(round(video.frame_rate_hz / rate_hz), 1)
    times_s = video.times_s[frames.start : frames.stop]
    steps = np.floor((times_s - times_s[0] + frame_s / 2) / (stride * frame_s))
    chosen = np.unique(steps, return_index=True)[1]
    if stride >= LEAST_MOVED_STRIDE:
        options = (chosen[:, None] + (0, -1, 1)).clip(0, len(frames) - 1)
        chosen = options[np.arange(len(options)), video.is_reference[frames.start + options].argmax(axis=1)]
    return frames.start + np.union1d(chosen, [0, len(frames) - 1])


def plan_chunks(video: Video, frames: range, rate_hz: float, pinned: Iterable[int] = ()) -> list[Chunk]:
    """`pinned` frames, whose camera the user set, are analysed too."""
    analysed = np.union1d(analysed_frames(video, frames, rate_hz), np.array([at for at in pinned if at in frames], int))
    times_s = video.times_s[analysed]
    duration_s = times_s[-1] - times_s[0]
    # An even count keeps two cores busy to the end.
    early_s = 2 * LONGEST_CHUNK_S * max((duration_s - ENDING_S) // (2 * LONGEST_CHUNK_S), 0)
    late_s = duration_s - early_s
    count = 1 if late_s < 2 * SHORTEST_CHUNK_S else 2 * int(np.ceil(late_s / (2 * USUAL_CHUNK_S)))
    late_starts_s = early_s + np.arange(count) * (late_s - LEAD_IN_S) / count
    starts_s = times_s[0] + np.r_[np.arange(0, early_s, LONGEST_CHUNK_S), late_starts_s][1:]
    starts_s = _nearby(video.times_s[video.key_frames], starts_s, KEY_FRAME_REACH * late_s / count)
    boundaries = np.unique([0, *np.searchsorted(times_s, starts_s + LEAD_IN_S), len(analysed)]).tolist()
    chunks = []
    for first, stop in pairwise(boundaries):
        warm = int(np.searchsorted(times_s, times_s[first] - LEAD_IN_S))
        chunks.append(Chunk(analysed[warm:stop].tolist(), first - warm))
    log.info("Analysing %d of %d frames, in %d chunks", len(analysed), len(frames), len(chunks))
    return chunks


def _nearby(marks: np.ndarray, values: np.ndarray, reach: float) -> np.ndarray:
    """Each value, or the mark nearest to it if that is within reach."""
    nearest = np.array([marks[np.abs(marks - value).argmin()] for value in values])
    return np.where(np.abs(nearest - values) <= reach, nearest, values)
