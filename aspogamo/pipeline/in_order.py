"""Jobs over a long run of analysed frames, whose results are taken up in order and then let go."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from aspogamo.pipeline.workers import Job, Workers

JOB_FRAMES = 1000  # analysed ones, at most: a job's memory follows this, and its margins' share of the work falls


def divided(start: int, stop: int) -> list[slice]:
    """Into the fewest equal jobs."""
    count = -((start - stop) // JOB_FRAMES)
    return [slice(*ends) for ends in pairwise(np.linspace(start, stop, count + 1).round().astype(int).tolist())]


def with_margins(rows: slice, times_s: np.ndarray, reach_s: float) -> slice:
    """With those within reach on either side, and the next beyond them."""
    first, last = np.searchsorted(times_s, [times_s[rows.start] - reach_s, times_s[rows.stop - 1] + reach_s]).tolist()
    return slice(max(first - 1, 0), min(last + 1, len(times_s)))


def run_in_order(
    jobs: Sequence[Job], workers: Workers, take: Callable[[Any], None], on_share: Callable[[float], None]
) -> None:
    early: dict[int, Any] = {}
    taken = 0

    def keep(index: int, result: Any) -> None:
        nonlocal taken
        early[index] = result
        while taken in early:
            take(early.pop(taken))
            taken += 1
        on_share((taken + len(early)) / len(jobs))

    on_share(0)
    workers.run(jobs, keep)
