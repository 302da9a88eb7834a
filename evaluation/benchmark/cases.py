"""The commands and the Python functions that are timed."""

import csv
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from aspogamo.exports.formats import ExportFormat
from evaluation.benchmark.footage import GROWTH, Footage
from evaluation.benchmark.timing import ASPOGAMO, PYTHON, Case

CLIPS = {
    "720p": (720, 25, "play"),
    "1080p": (1080, 25, "play"),
    "1080p at 50 Hz": (1080, 50, "play"),
    "4K": (2160, 25, "play"),
    "1080p corner": (1080, 25, "corner"),
}
VIDEO_FORMATS = {ExportFormat.VIDEO: [], ExportFormat.CLIPS: ["--events", "possession,touch", "--confidence", "0"]}
VIDEO_PART_S = 60  # their time follows the length, so a part shows it
CORRECT = """
from aspogamo.review.corrections import Correction, Corrections, Name
Corrections().then(Correction("name", name=Name("home", 2, "Someone"))).save(run.folder)
aspogamo.apply_corrections(run.folder)
"""
FUNCTIONS = {
    "Run.tracking": "run.tracking",
    "report_html": "from aspogamo.report.page import report_html; report_html(run)",
    "motion_models().sample at 50 Hz": "run.motion_models().sample(50)",
    "to_kloppy at 5 Hz": "run.to_kloppy(5)",
    "game_tables": "aspogamo.game_tables(run, fast_km_h=19.8)",
    "running_totals and pass_network": "aspogamo.running_totals(run); aspogamo.pass_network(run, 'home')",
    "team_shapes and mean_places": "aspogamo.team_shapes(run); aspogamo.mean_places(run)",
    "corner_set_ups": "aspogamo.corner_set_ups(run)",
    "apply_corrections": CORRECT,
}


def clip_cases(footage: Footage, runs: Path) -> Iterator[Case]:
    yield Case("--help", [*ASPOGAMO, "--help"])
    track = [*ASPOGAMO, "track"]
    for name, form in CLIPS.items():
        video = footage.clip(*form)
        yield Case(f"track {footage.size.clip_s:g} s, {name}", [*track, video, "-o", runs / name], video)
    yield Case("track again, cached", [*track, footage.clip(1080), "-o", runs / "1080p"])
    pair = [footage.clip(1080), footage.clip(1080, 25, "corner")]
    yield Case("track two chapters", [*track, *pair, "--joined", "-o", runs / "joined"])
    yield Case("track a season of two", [*track, *pair, "-o", runs / "season"])
    for count in (1, GROWTH):
        yield Case(f"stills, {count}", [*ASPOGAMO, "stills", *footage.stills(count), "-o", runs / f"stills {count}"])


def result_cases(run: Path) -> Iterator[Case]:
    """They change the run, and write beside it."""
    for method in ("best", "paper"):
        inputs = [run / "observations.csv", "--views", run / "views.csv", "--method", method]
        yield Case(f"interpolate, {method}", [*ASPOGAMO, "interpolate", *inputs, "-o", f"{run} {method}"])
    for kind in ExportFormat:
        if kind not in VIDEO_FORMATS:
            yield Case(f"export {kind}", [*ASPOGAMO, "export", run, "--format", kind])
    twin = shutil.copytree(run, f"{run} twin", ignore=shutil.ignore_patterns("exports", "cache"))
    yield Case("fuse", [*ASPOGAMO, "fuse", run, twin, "--offset", 0, "-o", f"{run} fused"])
    for name, code in FUNCTIONS.items():
        yield Case(name, [*PYTHON, f"import aspogamo; run = aspogamo.Run({str(run)!r})\n{code}"])
    home = json.loads((run / "run.json").read_bytes())["match"]["kit_colours"].get("home", [0, 0, 0])
    colour = "#{2:02x}{1:02x}{0:02x}".format(*home)
    yield Case("teams", [*ASPOGAMO, "teams", run, "--home-colour", colour, "--home-name", "United"])


def video_cases(run: Path) -> Iterator[Case]:
    with (run / "tracking.csv").open(newline="") as file:
        start_s = float(next(csv.DictReader(file))["time_s"])
    for kind, choice in VIDEO_FORMATS.items():
        video = run.with_name(f"{kind}.mp4")
        options = ["--format", kind, "--start", start_s, "--end", start_s + VIDEO_PART_S, *choice, "-o", video]
        yield Case(f"export {kind}", [*ASPOGAMO, "export", run, *options], video, is_against_decoding=False)
