#!/usr/bin/env python3
"""Render one play from two stands, track each video, fuse the runs, and compare all three with the truth.

From the checkout: python -m evaluation.compare_cameras DIR
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import aspogamo
from aspogamo.run.run import Run
from aspogamo.video.writer import write_video
from evaluation.rendering.broadcast import Broadcast, Shot
from evaluation.rendering.cameras import MAIN_POSITION_M, Operator
from evaluation.rendering.invented import invent_play
from evaluation.rendering.passage import Passage, at_time

START_S, LENGTH_S = 3.0, 10.0
# Each camera's place, and how long before the compared time its video starts.
CAMERAS = {"main": (MAIN_POSITION_M, 0.0), "reverse": ((-20.0, 62.0, 16.0), 1.32)}


def track_view(folder: Path, name: str, play: Passage, size_px: tuple[int, int]) -> Run:
    position_m, lead_s = CAMERAS[name]
    video = folder / f"{name}.mp4"
    if not video.exists():
        broadcast = Broadcast([Shot(Operator(play, size_px, position_m), START_S - lead_s, LENGTH_S + lead_s)])
        write_video(video, broadcast.frames(), broadcast.rate_hz)
    return aspogamo.track(video, folder / name)


def errors(run: Run, camera: str, play: Passage) -> pd.DataFrame:
    """For each frame and true player, the error and `visible` of the row matched by least total distance."""
    (_, camera_y, _), lead_s = CAMERAS[camera]
    players = run.tracking[(run.tracking["team"] != "ball") & (run.tracking["time_s"] >= lead_s)]
    rows = []
    for _, now in players.groupby("frame"):
        time_s = round(now["time_s"].iloc[0] - lead_s, 2)
        truth_m = at_time(play.positions_m, START_S + time_s)[play.teams != "official"]
        distances_m = cdist(truth_m, -np.sign(camera_y) * now[["x", "y"]])
        for person, row in zip(*linear_sum_assignment(distances_m), strict=True):
            rows.append((time_s, person, distances_m[person, row], bool(now["visible"].iloc[row])))
    return pd.DataFrame(rows, columns=["time_s", "person", "error_m", "visible"]).set_index(["time_s", "person"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the videos and the runs")
    parser.add_argument("--width", type=int, default=960, help="of the videos, in pixels")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    play, size_px = invent_play(START_S + LENGTH_S + 1), (arguments.width, arguments.width * 9 // 16)
    runs = {name: track_view(arguments.folder, name, play, size_px) for name in CAMERAS}
    fused = aspogamo.fuse_runs([run.folder for run in runs.values()], arguments.folder / "fused")
    print(*fused.warnings, f"The true offset is {-CAMERAS['reverse'][1]} s", sep="\n")

    tables = {name: errors(run, name, play) for name, run in runs.items()} | {"fused": errors(fused, "main", play)}
    both_see = (tables["main"]["visible"] & tables["reverse"]["visible"]).loc[lambda seen: seen].index
    figures = {
        name: {
            "seen_percent": 100 * table["visible"].mean(),
            "both_see_m": table["error_m"].reindex(both_see).mean(),
            "all_22_m": table["error_m"].mean(),
        }
        for name, table in tables.items()
    }
    print(pd.DataFrame(figures).T.round(2))


if __name__ == "__main__":
    main()
