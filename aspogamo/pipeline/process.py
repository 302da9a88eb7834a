"""How a process keeps to its share of the machine."""

import ctypes
import platform
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits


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


def on_one_thread(job: Callable[[], Any]) -> Any:
    with one_thread():
        return job()


def release_freed_memory() -> None:
    """glibc keeps the room of one pass's many small arrays, and cannot use it for the next one's large ones."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
