#!/usr/bin/env python3
"""Render a short broadcast from real paths, track it, and compare the result with the truth for all 22 players.

From the checkout: python -m evaluation.rendered_match TRACKING.parquet FOLDER
The table needs period, time_s, team, player, role, x and y for everyone, and a minute of each period. The video is
kept in FOLDER and used again; the tracking starts afresh each time.
"""

import argparse
import hashlib
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.files import whole_file
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.track import track
from aspogamo.run.run import Run
from aspogamo.video.writer import write_video
from evaluation.rendering.broadcast import Broadcast, Shot
from evaluation.rendering.cameras import Operator
from evaluation.rendering.judging import JUDGED_STEP, identity_share, paired_players
from evaluation.rendering.recorded import recorded_play

HALF_TIME_S = 20.0


def edit_match(first: Operator, second: Operator) -> Broadcast:
    """A minute of each half. One replay has every sign of one; the other has no wipe, and keeps its score graphic."""
    before, after = partial(Shot, first), partial(Shot, second, period=2)
    return Broadcast(
        [
            before(0, 20),
            before(20, 3, "close_up"),
            before(23, 13),
            before(36, 4, replay_from_s=30, speed=0.5, entry="wipe", score=False),
            before(40, 3, "behind_goal", replay_from_s=30, entry="dissolve", score=False),
            before(43, 17, entry="wipe"),
            before(60, HALF_TIME_S, "card"),
            after(0, 24),
            after(24, 2, "close_up"),
            after(26, 5, replay_from_s=17.02),
            after(31, 14),
            after(45, 3, "close_up", entry="dissolve"),
            after(48, 12),
        ]
    )


def player_errors(pairs: pd.DataFrame, is_live: pd.Series) -> pd.DataFrame:
    """`is_live` tells, by frame, whether the main camera shows live play."""
    on_air, seen = is_live[pairs["frame"]].to_numpy(), pairs["visible"].to_numpy() == 1
    groups = {"in view": seen, "out of view": on_air & ~seen, "during cutaways": ~on_air, "all 22": seen | ~seen}
    rows = {
        name: {
            "share_%": 100 * chosen.mean(),
            "mean_m": pairs["distance_m"][chosen].mean(),
            "median_m": pairs["distance_m"][chosen].median(),
            "within_error_m_%": 100 * (pairs["distance_m"] <= pairs["error_m"])[chosen].mean(),
            "mean_error_m": pairs["error_m"][chosen].mean(),
        }
        for name, chosen in groups.items()
    }
    return pd.DataFrame(rows).T


def report(broadcast: Broadcast, run: Run) -> str:
    truth, shown = broadcast.truth(), broadcast.camera_truth()
    is_live, is_replay = (shown["view"] == "main") & (shown["replay"] == 0), shown["replay"] == 1
    is_tracked = (run.camera["status"] == "tracked").to_numpy()
    pairs = paired_players(truth, run.tracking)
    judged = truth["team"].isin(["home", "away"]) & (truth["frame"] % JUDGED_STEP == 0)
    balls = [table[table["team"] == "ball"].set_index("frame")[["x", "y"]] for table in (truth, run.tracking)]
    ball_errors_m = np.hypot(*(balls[0] - balls[1]).dropna().to_numpy().T)
    periods = [table.groupby("period")["frame"].agg(["min", "max"]).to_numpy() for table in (run.tracking, truth)]
    lines = [
        player_errors(pairs, is_live).round(2).to_string(),
        f"True positions that have an estimate: {len(pairs) / judged.sum():.1%}",
        f"Players in view under one name all match: {identity_share(pairs[pairs['visible'] == 1]):.1%}",
        f"Ball: median error {np.median(ball_errors_m):.2f} m, mean {ball_errors_m.mean():.2f} m",
        f"Periods, first and last frame: {periods[0].tolist()}; in truth {periods[1].tolist()}",
        f"Live main-camera frames tracked: {is_tracked[is_live].sum()} of {is_live.sum()}",
        f"Replay frames taken as live: {is_tracked[is_replay].sum()} of {is_replay.sum()}",
        f"Other frames tracked: {is_tracked[~is_live & ~is_replay].sum()} of {(~is_live & ~is_replay).sum()}",
    ]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tracking", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    table = pd.read_parquet(arguments.tracking)
    broadcast = edit_match(*(Operator(recorded_play(table[table["period"] == half], Pitch())) for half in (1, 2)))

    video = arguments.folder / f"match_{hashlib.sha256(arguments.tracking.read_bytes()).hexdigest()[:8]}.mp4"
    if not video.exists():
        arguments.folder.mkdir(parents=True, exist_ok=True)
        with whole_file(video) as unfinished:
            write_video(unfinished, broadcast.frames(), broadcast.rate_hz)
    run = track(video, tempfile.mkdtemp(prefix="run_", dir=arguments.folder))
    print(f"Rendered footage, tracked into {run.folder}\n{report(broadcast, run)}")


if __name__ == "__main__":
    main()
