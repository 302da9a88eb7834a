"""Where tracking's time goes: by stage, as the video grows and as workers are added."""

import json
import sys
from pathlib import Path

from evaluation.benchmark.timing import PYTHON, Case, Timing, print_header, print_row

MANY_CORES = 8
# Prints the moment at which each stage first reports.
TRACK = """
import json, sys, time
import aspogamo
starts_s = {}
note = lambda stage, share: starts_s.setdefault(stage, time.time())
aspogamo.track(sys.argv[1], sys.argv[2], replays=False, workers=int(sys.argv[3]), on_progress=note)
print(json.dumps(starts_s))
"""

Stages = dict[str, float]


def tracking_case(video: Path, run: Path, workers: int = 0) -> Case:
    """A video that repeats itself would be one long replay, so none are looked for."""
    name = f"track {video.name}" + (f", workers {workers}" if workers else "")
    return Case(name, [*PYTHON, TRACK, video, run, workers], video)


def stages_s(timing: Timing | None) -> Stages:
    """Each stage lasts until the next one reports. The survey runs while the program is still loading."""
    if timing is None:
        sys.exit("The video could not be tracked")
    starts_s = {"Starting and surveying": timing.started_s} | json.loads(timing.output)
    starts_s.pop("Surveying", None)
    ends_s = [*list(starts_s.values())[1:], timing.started_s + timing.wall_s]
    stages = {name: end_s - start_s for (name, start_s), end_s in zip(starts_s.items(), ends_s, strict=True)}
    return stages | {"All": timing.wall_s}


def serial_share(one_s: float, two_s: float) -> float:
    """Amdahl's law, T(n) = T(1) (s + (1 - s) / n), solved for s from the times with one worker and with two."""
    return min(max(2 * two_s / one_s - 1, 0), 1)


def predicted_s(one_s: float, two_s: float, cores: int) -> float:
    share = serial_share(one_s, two_s)
    return one_s * (share + (1 - share) / cores)


def print_growth(short: Stages, long: Stages) -> None:
    print_header("Stage", "The short video, s", "The long one, s")
    for name, long_s in long.items():
        print_row(name, f"{short.get(name, 0):.1f}", f"{long_s:.1f}")


def print_speed_up(one: Stages, two: Stages) -> None:
    print_header("Stage", "1 worker, s", "2 workers, s", "Serial share", f"{MANY_CORES} cores, predicted s")
    for name, one_s in one.items():
        two_s = two.get(name, 0)
        share, many_s = serial_share(one_s, two_s), predicted_s(one_s, two_s, MANY_CORES)
        print_row(name, f"{one_s:.1f}", f"{two_s:.1f}", f"{share:.0%}", f"{many_s:.1f}")
    print("\nThe prediction holds for a video with a few minutes of play for each core.")
