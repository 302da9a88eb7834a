"""Run independent jobs on this machine's cores, or on a Dask cluster."""

import importlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, Protocol

import loky
import psutil
from threadpoolctl import threadpool_limits

from aspogamo.errors import AspogamoError, InputError
from aspogamo.pipeline import ONE_THREAD

NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}  # bytes; loky takes the libraries that a job loads for a leak
ORPHAN_CHECK_S = 0.5
CLUSTER_PATIENCE_S = 15  # for the scheduler to answer, and then for its first worker

Job = Callable[[], Any]  # picklable, such as a functools.partial
OnResult = Callable[[int, Any], None]


class Workers(Protocol):
    def run(self, jobs: Sequence[Job], on_result: OnResult) -> None:
        """Do every job. Each result is handed over with its job's index as soon as it is ready, one at a time."""


class Cores:
    """This process and some helpers. The helpers never import the user's script, so it needs no `__main__` guard."""

    def __init__(self, helpers: Sequence[loky.ProcessPoolExecutor]) -> None:
        self._helpers = helpers

    @classmethod
    @contextmanager
    def started(cls, count: int, preload: str) -> Iterator["Cores"]:
        """The helpers import the `preload` module at once, while this process gets on with other work."""
        helpers = [
            loky.ProcessPoolExecutor(
                1, initializer=_follow_parent, initargs=(os.getpid(),), env=ONE_THREAD | NO_RESTARTS
            )
            for _ in range(count - 1)
        ]
        try:
            for helper in helpers:
                helper.submit(_preload, preload)
            with one_thread():
                yield cls(helpers)
        finally:
            for helper in helpers:
                helper.shutdown(kill_workers=True)

    def run(self, jobs: Sequence[Job], on_result: OnResult) -> None:
        waiting, turn, stop = iter(enumerate(jobs)), threading.Lock(), threading.Event()

        def next_job() -> tuple[int, Job] | None:
            with turn:
                return None if stop.is_set() else next(waiting, None)

        def drain(do: Callable[[Job], Any], taken: tuple[int, Job] | None = None) -> None:
            try:
                while taken := taken or next_job():
                    result = do(taken[1])
                    with turn:
                        on_result(taken[0], result)
                    taken = None
            finally:
                stop.set()

        first = next_job()  # a lone job is not worth sending away
        feeders = ThreadPoolExecutor(max(len(self._helpers), 1))
        fed = [feeders.submit(drain, _through(helper)) for helper in self._helpers]
        feeders.shutdown(wait=False)  # Ctrl-C must not wait for the helpers
        drain(lambda job: job(), first)
        for feeder in fed:
            feeder.result()


class Cluster:
    """The workers of a Dask scheduler, which gives a dead worker's jobs to another."""

    def __init__(self, client: Any) -> None:
        self._client = client

    @classmethod
    @contextmanager
    def connected(cls, address: str) -> Iterator["Cluster"]:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("A scheduler needs Dask: install aspogamo with its dask extra") from error
        try:
            client = Client(address, timeout=CLUSTER_PATIENCE_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        with client:
            try:
                client.wait_for_workers(1, timeout=CLUSTER_PATIENCE_S)
            except TimeoutError as error:
                raise InputError(f"The Dask scheduler at {address} has no workers") from error
            yield cls(client)

    def run(self, jobs: Sequence[Job], on_result: OnResult) -> None:
        from distributed import KilledWorker, as_completed
        from distributed.client import FutureCancelledError

        indices = {self._client.submit(_on_one_thread, job, pure=False): index for index, job in enumerate(jobs)}
        try:
            for future in as_completed(indices, loop=self._client.loop):
                on_result(indices.pop(future), future.result())
        except (KilledWorker, FutureCancelledError) as error:
            raise AspogamoError("The Dask cluster dropped a job. The same command resumes.") from error


def core_count(wanted: int) -> int:
    """The cores that this process may use, unless a number is wanted."""
    return wanted or loky.cpu_count()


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


def _on_one_thread(job: Job) -> Any:
    with one_thread():
        return job()


def _through(helper: loky.ProcessPoolExecutor) -> Callable[[Job], Any]:
    def do(job: Job) -> Any:
        try:
            return helper.submit(_on_one_thread, job).result()
        except BrokenExecutor as error:
            raise AspogamoError("A worker died, perhaps short of memory. The same command resumes.") from error

    return do


def _preload(module: str) -> None:
    importlib.import_module(module)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(ORPHAN_CHECK_S)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
