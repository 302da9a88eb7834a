"""Another process on this machine, which does jobs for this one and ends with it."""

import importlib
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import partial
from logging.handlers import QueueHandler
from multiprocessing import Pipe
from types import SimpleNamespace
from typing import Any

import loky
import psutil

from aspogamo.errors import AspogamoError
from aspogamo.pipeline import ONE_THREAD, collect_garbage_seldom
from aspogamo.pipeline.process import on_one_thread

NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}  # bytes; loky takes the libraries that a job loads for a leak
ORPHAN_CHECK_S = 0.5

OnShare = Callable[[float], None]
Awaited = Callable[[OnShare], Any]  # waits for a job, tells how far it is, and returns its result

package_log = logging.getLogger("aspogamo")


_to_parent: Callable[[logging.LogRecord | float], None]  # in a helper: sends a log record, or the share of a job done


class Helper:
    """It never imports the user's script, so that needs no `__main__` guard."""

    def __init__(self) -> None:
        self._news, self._sender = Pipe(duplex=False)
        self._executor = loky.ProcessPoolExecutor(
            1, initializer=_begin, initargs=(os.getpid(), self._sender), env=ONE_THREAD | NO_RESTARTS
        )

    def preload(self, module: str) -> None:
        with suppress(BrokenExecutor):  # the next job tells of it
            self._executor.submit(_preload, module)

    def do(self, job: Callable[[], Any]) -> Any:
        with _deaths_explained():
            return self._executor.submit(on_one_thread, job).result()

    def start(self, job: Callable[[OnShare], Any]) -> Awaited:
        """The job's log is passed on while it is awaited."""
        with _deaths_explained():
            future = self._executor.submit(_reporting, job, package_log.getEffectiveLevel())
        future.add_done_callback(self._end_news)

        def awaited(on_share: OnShare) -> Any:
            for news in iter(self._news.recv, None):
                if isinstance(news, logging.LogRecord):
                    logging.getLogger(news.name).handle(news)
                else:
                    on_share(news)
            with _deaths_explained():
                return future.result()

        return awaited

    def stop(self) -> None:
        self._news.close()  # first, so that nothing waits for room in it
        self._executor.shutdown(kill_workers=True)
        self._sender.close()

    def _end_news(self, _: object) -> None:
        with suppress(OSError):
            self._sender.send(None)


@contextmanager
def _deaths_explained() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise AspogamoError("A worker died, perhaps short of memory. The same command resumes.") from error


def _preload(module: str) -> None:
    from aspogamo.compiling import warm_up

    importlib.import_module(module)
    warm_up()


def _reporting(job: Callable[[OnShare], Any], log_level: int) -> Any:
    handler = QueueHandler(SimpleNamespace(put_nowait=_to_parent))
    package_log.setLevel(log_level)
    package_log.addHandler(handler)
    try:
        return on_one_thread(partial(job, _to_parent))
    finally:
        package_log.removeHandler(handler)


def _begin(parent: int, sender: Any) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(ORPHAN_CHECK_S)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    collect_garbage_seldom()
    global _to_parent
    _to_parent = sender.send
