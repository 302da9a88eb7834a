"""Running a case in a process of its own, and printing its row.

The benchmark's own process stays small: a child's peak memory counts from what its parent held.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from aspogamo.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
PYTHON, ASPOGAMO = [sys.executable, "-c"], [sys.executable, "-m", "aspogamo.cli"]
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Case:
    name: str
    command: Sequence[object]
    video: Path | None = None  # that it reads or, by the time that it ends, has written
    is_against_decoding: bool = True


@dataclass(frozen=True)
class Timing:
    started_s: float  # as `time.time` gives it
    wall_s: float
    cpu_s: float
    peak_mb: float  # of the largest process
    output: str = ""


def timed(command: Sequence[object]) -> Timing:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started_s = time.time()
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=errors, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s, process.returncode = time.time() - started_s, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode == InputError.exit_code:
            raise InputError(errors.read().splitlines()[-1])
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read()}")
        cpu_s = usage.ru_utime + usage.ru_stime
        return Timing(started_s, wall_s, cpu_s, usage.ru_maxrss / MAXRSS_PER_MB, output.read())


def measure(case: Case) -> Timing | None:
    """Run a case, and print its row. None if the product refuses it, as it does clips of a run with no events."""
    try:
        timing = timed(case.command)
    except InputError as error:
        print_row(case.name, error, *[""] * 4)
        return None
    real_time = f"{length_s(case.video) / timing.wall_s:.1f}" if case.video else ""
    decodings = f"{timing.wall_s / _decoding_s(case.video):.2f}" if case.video and case.is_against_decoding else ""
    print_timing(case.name, timing, real_time, decodings)
    return timing


def length_s(video: Path) -> float:
    probe = ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0"]
    return float(subprocess.check_output([*probe, video]))


@cache
def _decoding_s(video: Path) -> float:
    return timed([*FFMPEG, "-i", video, "-an", "-f", "null", "-"]).wall_s


def print_heading(heading: str) -> None:
    print_header(heading, "Wall s", "CPU s", "Peak MB", "Speed, times real time", "Time, times bare decoding")


def print_timing(name: str, timing: Timing, real_time: str = "", decodings: str = "") -> None:
    print_row(name, f"{timing.wall_s:.2f}", f"{timing.cpu_s:.1f}", f"{timing.peak_mb:.0f}", real_time, decodings)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
