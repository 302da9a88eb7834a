"""Real processes, really killed."""

import random
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest

PATIENCE_S = 300  # only reached if something hangs


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def tracking(video, folder, *more, **options):
    arguments = ["track", video, "-o", folder, "--home-colour", "red", *more]
    return running("aspogamo.cli", *arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def finished_files(folder):
    return sum(len(list(folder.rglob(pattern))) for pattern in ("lock", "survey-*", "chunk-*"))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_run_stopped_three_times_ends_as_one_left_alone(sample_video, sample_run, tmp_path):
    """One stop in each pass, at a random moment. The run left alone had one worker, and this one has two."""
    moments = random.Random(0)
    for files, stop in [(1, signal.SIGKILL), (2, signal.SIGINT), (4, signal.SIGKILL)]:  # lock, survey, two chunks
        with tracking(sample_video, tmp_path, "--workers", 2) as process:
            wait_until(lambda files=files: finished_files(tmp_path) >= files or process.poll() is not None)
            time.sleep(moments.uniform(0.05, 0.3))
            helpers = psutil.Process(process.pid).children()
            process.send_signal(stop)
            message = process.stderr.read()
            assert process.wait() == (130 if stop == signal.SIGINT else -stop), message
            assert "Traceback" not in message
            wait_until(lambda helpers=helpers: all(map(has_ended, helpers)))
    cached = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("chunk-*")}

    with tracking(sample_video, tmp_path, "--workers", 2) as process:
        assert process.wait() == 0
    assert cached == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("chunk-*")}
    assert not any(tmp_path.rglob("*partial*"))
    for name in ("tracking.csv", "camera.csv", "detections.csv"):
        assert (tmp_path / name).read_bytes() == (sample_run.folder / name).read_bytes()


def test_a_disk_that_fills_leaves_every_result_as_it_was(sample_video, sample_folder):
    before = {path: path.read_bytes() for path in sample_folder.iterdir() if path.is_file()}
    limit = len(before[sample_folder / "tracking.csv"]) - 10_000  # smaller files can still be written

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    with tracking(
        sample_video, sample_folder, "--workers", 1, "--home-name", "Reds", preexec_fn=limit_file_size
    ) as run:
        assert run.stderr.read().splitlines()[-1].endswith("File too large")
        assert run.wait() == 2
    assert before == {path: path.read_bytes() for path in sample_folder.iterdir() if path.is_file()}


def test_a_dask_cluster_gives_the_same_result_though_a_worker_is_killed(sample_video, sample_run, sample_folder):
    distributed = pytest.importorskip("distributed")
    for path in [sample_folder / "tracking.csv", *sample_folder.rglob("chunk-*")]:
        path.unlink()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, quiet = f"tcp://127.0.0.1:{port}", {"stderr": subprocess.DEVNULL, "cwd": sample_folder}
    on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    with ExitStack() as stack:
        stack.enter_context(running("dask", "scheduler", "--port", port, *on_loopback, **quiet))
        worker = ["dask", "worker", address, "--nthreads", 1, "--no-nanny", *on_loopback]
        workers = {name: stack.enter_context(running(*worker, "--name", name, **quiet)) for name in ("one", "two")}
        client = stack.enter_context(distributed.Client(address, timeout=PATIENCE_S, set_as_default=False))
        client.wait_for_workers(2, timeout=PATIENCE_S)
        process = stack.enter_context(tracking(sample_video, sample_folder, "--scheduler", address, "--workers", 1))
        wait_until(lambda: any(client.processing().values()) or process.poll() is not None)
        assert process.poll() is None, process.stderr.read()
        busy = next(worker for worker, jobs in client.processing().items() if jobs)
        workers[client.scheduler_info()["workers"][busy]["name"]].kill()
        assert process.wait() == 0, process.stderr.read()
        assert len(client.nthreads()) == 1
    assert (sample_folder / "tracking.csv").read_bytes() == (sample_run.folder / "tracking.csv").read_bytes()
