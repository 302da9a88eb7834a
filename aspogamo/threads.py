"""Threads, for work that is mostly done inside the decoder, OpenCV, a network or compiled code."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


@dataclass(frozen=True)
class Threads:
    count: int

    def map(self, function: Callable[..., Result], *arguments: Iterable[object]) -> Iterator[Result]:
        """As the built-in, so the results are in order. The calls must not depend on one another."""
        if self.count == 1:
            yield from map(function, *arguments)
        else:
            with ThreadPoolExecutor(self.count) as pool:
                yield from pool.map(function, *arguments)


UNTHREADED = Threads(1)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep OpenCV and BLAS from starting threads: the cores are taken, and threads would reorder sums."""
    import cv2

    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        cv2.setNumThreads(before)
