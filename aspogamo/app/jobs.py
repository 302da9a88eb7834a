"""Long work, in processes of its own: the pages stay quick, and closing them stops nothing."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import psutil

from aspogamo.pipeline import ONE_THREAD

# The part of a whole job that each stage spans. Other stages are brief.
STAGE_SPANS = {
    "Surveying": (0.0, 0.03),
    "Tracking": (0.03, 0.9),
    "Following players": (0.9, 0.95),
    "Estimating players off camera": (0.95, 1.0),
    "Drawing": (0.0, 1.0),
    "Cutting": (0.0, 1.0),
}
LEAST_TIMED_S, LEAST_TIMED_SPAN = 2.0, 0.5  # a rate from less time, or from a smaller part, says little of the whole


@dataclass(eq=False)
class Job:
    match: str
    task: str  # a function of `tasks`
    arguments: dict[str, Any]
    on_end: Callable[["Job"], None] = lambda job: None
    not_before_s: float = 0.0
    stage: str = ""
    share: float = 0.0
    ends_s: float | None = None  # as `time.monotonic` will then read
    result: Any = None
    failure: str = ""
    needs_camera: bool = False
    is_stopped: bool = False
    process: subprocess.Popen[str] | None = None
    _timed_from: tuple[float, float] | None = field(default=None, repr=False)

    def advance(self, stage: str, share: float, now_s: float) -> None:
        """The rate counts from a stage's first step, since work that was cached passes in no time."""
        if stage != self.stage:
            self.stage, self._timed_from = stage, None
        start, end = STAGE_SPANS.get(stage, (self.share, self.share))
        self.share = max(self.share, start + share * (end - start))
        if share and end - start >= LEAST_TIMED_SPAN:
            self._timed_from = self._timed_from or (now_s, self.share)
            since_s, gained = now_s - self._timed_from[0], self.share - self._timed_from[1]
            if since_s < LEAST_TIMED_S / 10:
                self._timed_from = self._timed_from[0], self.share
            elif since_s >= LEAST_TIMED_S and gained > 0:
                self.ends_s = now_s + (1 - self.share) * since_s / gained

    def progress(self) -> dict[str, Any]:
        now_s = time.monotonic()
        left_s = self.ends_s - now_s if self.ends_s and self.ends_s > now_s else None  # overdue is unknown
        return {"is_waiting": self.process is None, "stage": self.stage, "share": self.share, "left_s": left_s}


class Lane:
    """Does one job at a time, in order. Its process stays for `warm_s`, with all that it has loaded."""

    def __init__(self, warm_s: float = 0.0) -> None:
        self.jobs: list[Job] = []
        self._warm_s = warm_s
        self._process: subprocess.Popen[str] | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def add(self, job: Job, delay_s: float = 0.0) -> None:
        """The same job, if it is still waiting, is put off instead."""
        with self._changed:
            waiting = (each for each in self.jobs if each.process is None and not each.is_stopped)
            asked = job.match, job.task, job.arguments
            job = next((each for each in waiting if (each.match, each.task, each.arguments) == asked), job)
            job.not_before_s = time.monotonic() + delay_s
            if job not in self.jobs:
                self.jobs = [*self.jobs, job]
            self._changed.notify_all()

    def of(self, match: str, *tasks: str) -> list[Job]:
        return [job for job in self.jobs if job.match == match and (job.task in tasks or not tasks)]

    def stop(self, jobs: list[Job]) -> None:
        with self._changed:
            for job in jobs:
                job.is_stopped = True
                if job.process and job in self.jobs:
                    self._cool()
            self.jobs = [job for job in self.jobs if job not in jobs]

    def finish(self) -> None:
        """Do what is left now, wait for it, and end the process."""
        with self._changed:
            for job in self.jobs:
                job.not_before_s = 0.0
            self._changed.notify_all()
            while self.jobs:
                self._changed.wait(1)
            self._cool()

    def _next(self) -> Job:
        if not self._changed.wait_for(lambda: self.jobs, self._warm_s):
            self._cool()
        while not self.jobs or (wait_s := self.jobs[0].not_before_s - time.monotonic()) > 0:
            self._changed.wait(wait_s if self.jobs else None)
        return self.jobs[0]

    def _cool(self) -> None:
        if self._process:
            _kill(self._process)
        self._process = None

    def _work(self) -> None:
        while True:
            with self._changed:
                job = self._next()
                if not self._process or self._process.poll() is not None:
                    self._process = _start()
                job.process = process = self._process
            _follow(job, process)
            try:
                if not job.is_stopped:
                    job.on_end(job)
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)
            with self._changed:
                self.jobs = [each for each in self.jobs if each is not job]
                self._changed.notify_all()


def _start() -> subprocess.Popen[str]:
    command = [sys.executable, "-P", "-m", "aspogamo.app.tasks", str(os.getpid())]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | ONE_THREAD, encoding="utf-8")


def _follow(job: Job, process: subprocess.Popen[str]) -> None:
    assert process.stdin and process.stdout
    job.failure = "The work ended unexpectedly, perhaps for lack of memory"
    with suppress(OSError):
        print(json.dumps({"task": job.task, "arguments": job.arguments}), file=process.stdin, flush=True)
        for line in process.stdout:
            news = json.loads(line)
            if "stage" in news:
                job.advance(news["stage"], news["share"], time.monotonic())
            else:
                job.result, job.failure = news.get("result"), news.get("failure", "")
                job.needs_camera = news.get("needs_camera", False)
                break


def _kill(process: subprocess.Popen[str]) -> None:
    """With its helpers. Every file is written whole or not at all, so nothing is harmed."""
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
    process.kill()
    process.wait()
