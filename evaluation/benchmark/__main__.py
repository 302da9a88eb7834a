"""Time the commands, the Python functions and the app, with peak memory, beside ffmpeg decoding the same file.

Each case is a process of its own, so start-up counts. The footage is rendered afresh from a seed that nothing was
tuned on, unless real footage is given. Needs ffmpeg, the dev extra, Chromium for the app, and Linux or macOS.

parts:
  clips    track clips from 720p to 4K, at 25 and 50 Hz, in chapters and as a season; stills
  lengths  track a video, and one ten times as long
  50hz     track the longer one at 50 frames a second
  workers  track with 1 and with 2 workers: the serial share, and what it predicts for 8 cores
  results  all that follows tracking: interpolate, teams, each export, fuse, and the Python functions
  overlay  the overlay video and the clips, against real time
  app      track, open, correct and export in the app

The last three work on copies of --run, or else on the runs of lengths and 50hz.
"""

import argparse
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.benchmark import cases
from evaluation.benchmark.app import time_app
from evaluation.benchmark.footage import GROWTH, SIZES, Footage
from evaluation.benchmark.stages import print_growth, print_speed_up, stages_s, tracking_case
from evaluation.benchmark.timing import ASPOGAMO, ROOT, Case, measure, print_heading, timed

ON_VIDEOS, ON_RUNS = ["clips", "lengths", "50hz", "workers"], ["results", "overlay", "app"]


def track_videos(footage: Footage, runs: Path, parts: list[str], whole: Path | None) -> Iterator[Path]:
    """Yields the runs of the long videos."""
    timed([*ASPOGAMO, "track", ROOT / "sample_videos/sample.mp4", "-o", runs / "sample"])  # the first run ever compiles
    short_s, long_s = footage.size.medium_s, GROWTH * footage.size.medium_s
    if "clips" in parts:
        measure_all("Clips", cases.clip_cases(footage, runs))
    if "lengths" in parts:
        videos = [footage.looped(short_s), whole or footage.looped(long_s)]
        print_heading("Lengths")
        print_growth(*(stages_s(measure(tracking_case(video, runs / video.stem))) for video in videos))
        yield from (runs / video.stem for video in videos)
    if "50hz" in parts:
        video = footage.looped(long_s, 50)
        measure_all("At 50 frames a second", [tracking_case(video, runs / video.stem)])
        yield runs / video.stem
    if "workers" in parts:
        video = whole or footage.looped(long_s)
        print_heading("Workers")
        print_speed_up(*(stages_s(measure(tracking_case(video, runs / f"{count} workers", count))) for count in (1, 2)))


def use_run(original: Path, scratch: Path, parts: list[str]) -> None:
    run = Path(shutil.copytree(original, scratch / original.name))
    if "results" in parts:
        measure_all(f"Results of {run.name}", cases.result_cases(run))
    if "overlay" in parts:
        measure_all(f"Videos of {run.name}", cases.video_cases(run))
    if "app" in parts:
        print_heading(f"The app on {run.name}")
        time_app(run, ROOT / "sample_videos/sample.mp4")
    shutil.rmtree(scratch)


def measure_all(heading: str, some: Iterable[Case]) -> None:
    print_heading(heading)
    for case in some:
        measure(case)


def existing(path: str) -> Path:
    if not Path(path).exists():
        raise argparse.ArgumentTypeError(f"{path} does not exist")
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    lengths = ", ".join(f"{name} {GROWTH * size.medium_s:g} s" for name, size in SIZES.items())
    parser.add_argument("--only", nargs="+", choices=ON_VIDEOS + ON_RUNS, metavar="PART", help="see above")
    parser.add_argument("--size", choices=SIZES, default="small", help=f"the longest video: {lengths}")
    parser.add_argument("--video", type=existing, help="ten seconds or more of a main camera, for the rendered play")
    parser.add_argument("--corner", type=existing, help="the same, for the rendered corner")
    parser.add_argument("--whole", type=existing, help="the long video of lengths and workers, taken as it is")
    parser.add_argument("--run", type=existing, help="a finished run; without --only, nothing else is timed")
    arguments = parser.parse_args()
    parts = arguments.only or (ON_RUNS if arguments.run else ON_VIDEOS + ON_RUNS)
    uses_runs = bool(set(parts) & set(ON_RUNS))
    if uses_runs and not (arguments.run or {"lengths", "50hz"} & set(parts)):
        parser.error("results, overlay and app need --run, or the part lengths or 50hz")
    with TemporaryDirectory() as name:
        scratch, runs = Path(name), []
        if set(parts) & set(ON_VIDEOS):
            footage = Footage(scratch, SIZES[arguments.size], arguments.video, arguments.corner)
            runs = list(track_videos(footage, scratch / "runs", parts, arguments.whole))
        if uses_runs:
            for run in [arguments.run] if arguments.run else runs:
                use_run(run, scratch / "copy", parts)


if __name__ == "__main__":
    main()
