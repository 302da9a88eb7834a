"""Run independent jobs on this machine's cores, or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol

import loky

from aspogamo.errors import AspogamoError, InputError
from aspogamo.pipeline.helper import Awaited, Helper, OnShare
from aspogamo.pipeline.process import on_one_thread

CLUSTER_PATIENCE_S = 15  # for the scheduler to answer, and then for its first worker

Job = Callable[[], Any]  # picklable, such as a functools.partial
OnResult = Callable[[int, Any], None]


class Workers(Protocol):
    def run(self, jobs: Sequence[Job], on_result: OnResult) -> None:
        """Do every job. Each result is handed over with its job's index as soon as it is ready, one at a time."""


class Cores:
    """This process and some helpers."""

    def __init__(self, count: int) -> None:
        self.count = count  # of processes, at most
        self._helpers: list[Helper] = []

    @classmethod
    @contextmanager
    def started(cls, count: int, preload: str) -> Iterator["Cores"]:
        """With one helper, unless `count` is 1. See `grow`."""
        cores = cls(count)
        try:
            cores.grow(2, preload)
            yield cores
        finally:
            cores.stop()

    def grow(self, wanted: int, preload: str) -> None:
        """To so many processes. Each helper imports the `preload` module while this one gets on with other work."""
        while len(self._helpers) + 1 < min(wanted, self.count):
            self._helpers.append(Helper())
        for helper in self._helpers:
            helper.preload(preload)

    def stop(self) -> None:
        while self._helpers:
            self._helpers.pop().stop()

    def aside(self, job: Callable[[OnShare], Any]) -> Awaited:
        """Start a job on a helper. With none, it is done when it is awaited."""
        return self._helpers[0].start(job) if self._helpers else job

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
        fed = [feeders.submit(drain, helper.do) for helper in self._helpers]
        feeders.shutdown(wait=False)  # Ctrl-C must not wait for the helpers
        drain(on_one_thread, first)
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

        indices = {self._client.submit(on_one_thread, job, pure=False): index for index, job in enumerate(jobs)}
        try:
            for future in as_completed(indices, loop=self._client.loop):
                on_result(indices.pop(future), future.result())
        except (KilledWorker, FutureCancelledError) as error:
            raise AspogamoError("The Dask cluster dropped a job. The same command resumes.") from error


def core_count(wanted: int) -> int:
    """The cores that this process may use, unless a number is wanted."""
    return wanted or loky.cpu_count()
