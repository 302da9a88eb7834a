"""How a process keeps to its share of the machine."""

import ctypes
import platform
from collections.abc import Callable
from typing import Any

from aspogamo.threads import one_thread


def on_one_thread(job: Callable[[], Any]) -> Any:
    """What it frees is given back, or a process would grow with every job."""
    try:
        with one_thread():
            return job()
    finally:
        release_freed_memory()


def release_freed_memory() -> None:
    """glibc keeps the room of one pass's many small arrays, and cannot use it for the next one's large ones."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
