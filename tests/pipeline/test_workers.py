import logging
import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from aspogamo.errors import AspogamoError, InputError
from aspogamo.pipeline.workers import Cores


def results_of(workers, jobs):
    results = {}
    workers.run(jobs, results.__setitem__)
    return [results[index] for index in range(len(jobs))]


def test_every_job_is_done_and_the_helper_takes_some():
    def square(number):
        time.sleep(0.05)
        return number**2, os.getpid()

    with Cores.started(2, "json") as cores:
        squares, processes = zip(*results_of(cores, [partial(square, number) for number in range(6)]), strict=True)
    assert squares == (0, 1, 4, 9, 16, 25)
    assert len(set(processes)) == 2


def test_a_helper_that_fails_or_dies_stops_the_run_with_one_line():
    def refuse():
        raise InputError("cannot read the video")

    wait = partial(time.sleep, 0.3)
    with Cores.started(2, "json") as cores:
        with pytest.raises(InputError, match="cannot read the video"):
            results_of(cores, [wait, refuse])
        with pytest.raises(AspogamoError, match="A worker died"):
            results_of(cores, [wait, partial(os._exit, 1)])


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "import functools, time\n"
        "from aspogamo.pipeline.workers import Cores\n"
        "print('started')\n"
        "with Cores.started(2, 'json') as cores:\n"
        "    cores.run([functools.partial(time.sleep, 0.2)] * 2, lambda index, result: print('done'))\n"
    )
    finished = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=120)
    assert (finished.stdout.split(), finished.stderr) == (["started", "done", "done"], "")


@pytest.mark.parametrize("count", [1, 2])
def test_a_job_set_aside_tells_its_progress_and_its_log(count, caplog):
    def job(on_share):
        on_share(0.5)
        logging.getLogger("aspogamo.job").info("Found %d cameras", 2)
        return os.getpid()

    shares = []
    with caplog.at_level(logging.INFO, "aspogamo"), Cores.started(count, "json") as cores:
        process = cores.aside(job)(shares.append)
    assert (shares, caplog.messages, process == os.getpid()) == ([0.5], ["Found 2 cameras"], count == 1)


def test_a_job_set_aside_may_die_or_never_be_awaited():
    with Cores.started(2, "json") as cores, pytest.raises(AspogamoError, match="A worker died"):
        cores.aside(lambda on_share: os._exit(1))(print)
    with Cores.started(2, "json") as cores:
        helper = cores.aside(lambda on_share: os.getpid())(print)
        cores.aside(lambda on_share: [on_share(share) for share in range(10**9)])
        time.sleep(0.2)
    assert not psutil.pid_exists(helper)
