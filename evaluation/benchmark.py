#!/usr/bin/env python3
"""Time every command and public function, with peak memory, beside ffmpeg decoding the same file.

Each case is a process of its own, so start-up counts. The footage is rendered afresh from a seed that nothing was
tuned on, unless --video gives real footage. Needs ffmpeg, the kloppy extra, and Linux or macOS.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from aspogamo.exports.formats import ExportFormat

ROOT = Path(__file__).resolve().parent.parent
SEED = 2024
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
AS_BROADCAST = ["-an", "-c:v", "libx264", "-preset", "fast", "-g", "50", "-pix_fmt", "yuv420p"]
ASPOGAMO = [sys.executable, "-m", "aspogamo.cli"]
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
GROWTH = 10  # the long video is this many times the medium one
OVERLAY_S = 10  # the overlay's time is that of its encoder, so a part of the video shows it


@dataclass(frozen=True)
class Size:
    clip_s: float
    medium_s: float


SIZES = {"tiny": Size(1, 1), "small": Size(10, 20), "large": Size(10, 120), "match": Size(10, 540)}

# Prints how long each pass took, from the moments at which the next one first reports.
TRACK_BY_PASS = """
import json, sys, time
import aspogamo
starts = {"survey": time.perf_counter()}
passes = {"Surveying": "survey", "Tracking": "pixels"}
note = lambda stage, share: starts.setdefault(passes.get(stage, "numbers"), time.perf_counter())
aspogamo.track(sys.argv[1], sys.argv[2], replays=False, on_progress=note)
moments = [*starts.values(), time.perf_counter()]
print(json.dumps({name: end - start for name, start, end in zip(starts, moments, moments[1:])}))
"""
CORRECT = """
from aspogamo.review.corrections import Correction, Corrections, Name
Corrections().then(Correction("name", name=Name("home", 2, "Someone"))).save(run.folder)
aspogamo.apply_corrections(run.folder)
"""
FUNCTIONS = {
    "Run.tracking": "run.tracking",
    "report_html": "from aspogamo.report.page import report_html; report_html(run)",
    "motion_models().sample": "run.motion_models().sample(50)",
    "to_kloppy at 5 Hz": "run.to_kloppy(5)",
    "apply_corrections": CORRECT,
}


@dataclass(frozen=True)
class Case:
    name: str
    command: list[object]
    video: Path | None = None  # for ffmpeg to decode


@dataclass(frozen=True)
class Timing:
    wall_s: float
    cpu_s: float
    peak_mb: float  # of the largest process
    output: str


def timed(command: list[object]) -> Timing:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=errors, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{errors.read()}")
        return Timing(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MB, output.read())


def render(path: Path, length_s: float, crowded: bool) -> None:
    """Open play at 1080p, or the same players drawn into one penalty area."""
    sys.path.insert(0, str(ROOT))
    from aspogamo.video.writer import write_video
    from evaluation.rendering.broadcast import Broadcast, Shot
    from evaluation.rendering.cameras import Operator
    from evaluation.rendering.invented import invent_play

    play = invent_play(length_s + 1, seed=SEED)
    if crowded:
        squeeze, centre_m = 0.25, np.array([42.0, 0.0, 0.0])
        positions_m = np.where(
            (play.roles == "player")[:, None], squeeze * play.positions_m + centre_m[:2], play.positions_m
        )
        play = replace(play, positions_m=positions_m, ball_m=squeeze * play.ball_m + centre_m)
    write_video(path, Broadcast([Shot(Operator(play, (1920, 1080)), 0, length_s)]).frames(), 25)


class Footage:
    """The inputs, each made on first use."""

    def __init__(self, folder: Path, size: Size, video: Path | None, corner: Path | None) -> None:
        self.folder, self.size, self._given = folder, size, {"play": video, "corner": corner}

    def source(self, name: str) -> Path:
        path = self._given[name] or self.folder / f"{name}.mp4"
        if not path.exists():  # in a child, whose memory would otherwise count towards every later case
            code = f"from benchmark import *; render(Path({str(path)!r}), {self.size.clip_s}, {name == 'corner'})"
            subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parent, check=True)
        return path

    def clip(self, height: int, rate_hz: int = 25, source: str = "play") -> Path:
        graph = f"scale=-2:{height},framerate={rate_hz}"
        encoding = ["-t", self.size.clip_s, "-vf", graph, "-b:v", f"{6 * height / 1080:.1f}M", *AS_BROADCAST]
        return self._made(f"{source}_{height}p{rate_hz}.mp4", "-i", self.source(source), *encoding)

    def looped(self, length_s: float) -> Path:
        """The 1080p clip forwards and backwards, so that the play never jumps."""
        there_and_back = ["-filter_complex", "split[a][b];[b]reverse[r];[a][r]concat", "-b:v", "6M", *AS_BROADCAST]
        loop = self._made("loop.mp4", "-i", self.clip(1080), *there_and_back)
        return self._made(f"{length_s:g}s.mp4", "-stream_loop", -1, "-i", loop, "-t", length_s, "-c", "copy")

    def stills(self, count: int) -> list[Path]:
        moments_s = np.linspace(0, self.size.clip_s, count, endpoint=False)
        return [self._made(f"{at:.2f}.jpg", "-ss", at, "-i", self.clip(1080), "-frames:v", 1) for at in moments_s]

    def _made(self, name: str, *arguments: object) -> Path:
        if not (self.folder / name).exists():
            subprocess.run([*FFMPEG, *map(str, arguments), self.folder / name], check=True)
        return self.folder / name


def clip_cases(footage: Footage, runs: Path) -> Iterator[Case]:
    yield Case("--help", [*ASPOGAMO, "--help"])
    clips = {"720p": (720, 25, "play"), "1080p": (1080, 25, "play"), "1080p at 50 Hz": (1080, 50, "play")}
    clips |= {"4K": (2160, 25, "play"), "1080p corner": (1080, 25, "corner")}
    for name, form in clips.items():
        video = footage.clip(*form)
        yield Case(f"track {footage.size.clip_s:g} s, {name}", [*ASPOGAMO, "track", video, "-o", runs / name], video)
    for count in (1, GROWTH):
        yield Case(f"stills, {count}", [*ASPOGAMO, "stills", *footage.stills(count), "-o", runs / f"stills {count}"])


def length_cases(video: Path, run: Path) -> Iterator[Case]:
    """Tracking a video, and all that is done with its run afterwards."""
    yield Case("track", [sys.executable, "-c", TRACK_BY_PASS, video, run], video)
    yield Case("track again, cached", [*ASPOGAMO, "track", video, "--no-replays", "-o", run])
    for method in ("best", "paper"):
        inputs = [run / "observations.csv", "--views", run / "views.csv", "--method", method]
        yield Case(f"interpolate, {method}", [*ASPOGAMO, "interpolate", *inputs, "-o", f"{run} {method}"])
    for kind in ExportFormat:
        part = ["--end", OVERLAY_S] if kind == ExportFormat.VIDEO else []
        yield Case(" ".join(map(str, ["export", kind, *part])), [*ASPOGAMO, "export", run, "--format", kind, *part])
    twin = f"{run} twin"
    subprocess.run(["cp", "-R", run, twin], check=True)
    yield Case("fuse", [*ASPOGAMO, "fuse", run, twin, "--offset", 0, "-o", f"{run} fused"])
    for name, code in FUNCTIONS.items():
        yield Case(name, [sys.executable, "-c", f"import aspogamo; run = aspogamo.Run({str(run)!r})\n{code}"])


def measure(case: Case, suffix: str = "") -> Timing:
    """Run a case, and print its row."""
    timing, against = timed(case.command), "|"
    if case.video is not None:
        decoding_s = timed([*FFMPEG, "-i", case.video, "-f", "null", "-"]).wall_s
        against = f"{decoding_s:.1f} | {timing.wall_s / decoding_s:.1f}"
    print(
        f"| {case.name}{suffix} | {timing.wall_s:.2f} | {timing.cpu_s:.1f} | {timing.peak_mb:.0f} | {against} |",
        flush=True,
    )
    return timing


def benchmark(footage: Footage, runs: Path, parts: list[str]) -> None:
    timed([*ASPOGAMO, "track", footage.clip(720), "-o", runs / "compiled"])  # the first run ever compiles
    print("| Case | Wall s | CPU s | Peak MB | ffmpeg s | x ffmpeg |\n|---|---|---|---|---|---|")
    if "clips" in parts:
        for case in clip_cases(footage, runs):
            measure(case)
    if "lengths" in parts:
        passes_s = []
        for length_s in (footage.size.medium_s, GROWTH * footage.size.medium_s):
            cases = length_cases(footage.looped(length_s), runs / f"{length_s:g}s")
            timings = [measure(case, f", {length_s:g} s") for case in cases]
            passes_s.append(json.loads(timings[0].output))
        print(f"\n| Pass | Wall s | At {GROWTH} times the length | Ratio |\n|---|---|---|---|")
        for name, medium_s in passes_s[0].items():
            print(f"| {name} | {medium_s:.1f} | {passes_s[1][name]:.1f} | {passes_s[1][name] / medium_s:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    lengths = ", ".join(f"{name} {GROWTH * size.medium_s:g} s" for name, size in SIZES.items())
    parser.add_argument("--size", choices=SIZES, default="small", help=f"the longest video: {lengths}")
    parser.add_argument("--only", choices=["clips", "lengths"], help="the short clips, or the two longer videos")
    parser.add_argument("--video", type=Path, help="ten seconds or more of the main camera, in place of rendered play")
    parser.add_argument("--corner", type=Path, help="the same for the crowded corner")
    arguments = parser.parse_args()
    video, corner = (path and path.resolve(strict=True) for path in (arguments.video, arguments.corner))
    with tempfile.TemporaryDirectory() as scratch:
        footage = Footage(Path(scratch), SIZES[arguments.size], video, corner)
        benchmark(footage, Path(scratch) / "runs", [arguments.only] if arguments.only else ["clips", "lengths"])


if __name__ == "__main__":
    main()
