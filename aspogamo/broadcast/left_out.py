"""What is left out of a video: as a code for each frame or row, and as the parts that a `Match` lists."""

from collections.abc import Iterable

import numpy as np

from aspogamo.broadcast.footage import runs_of
from aspogamo.football.match import LeftOut, Reason

KEPT = 0
CODES = {reason: code for code, reason in enumerate(Reason, start=1)}


def codes_of(parts: Iterable[LeftOut], frames: np.ndarray) -> np.ndarray:
    codes = np.full(len(frames), KEPT, np.int8)
    for part in parts:
        codes[slice(*np.searchsorted(frames, [part.first_frame, part.last_frame + 1]))] = CODES[part.reason]
    return codes


def parts_of(codes: np.ndarray, frames: np.ndarray, times_s: np.ndarray) -> tuple[LeftOut, ...]:
    """`times_s` are those of all the video's frames."""
    ends = [(reason, frames[[run[0], run[-1]]]) for reason, code in CODES.items() for run in runs_of(codes == code)]
    parts = (LeftOut(reason, *pair.tolist(), *times_s[pair].tolist()) for reason, pair in ends)
    return tuple(sorted(parts, key=lambda part: part.first_frame))
