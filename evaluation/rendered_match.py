#!/usr/bin/env python3
"""Render a broadcast from real paths, track it, and compare the result with the truth for all 22 players.

From the checkout: python -m evaluation.rendered_match TRACKING.parquet EVENTS.csv FOLDER
The table needs time_s, team, player, role, x and y for everyone, and the events need rows of type `stoppage` with
time_s and end_time_s. The video is kept in FOLDER and used again.
"""

import argparse
import hashlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.files import whole_file
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.track import track
from aspogamo.run.run import Run
from aspogamo.video.writer import Encoding, write_video
from evaluation.rendering.broadcast import Broadcast, Shot
from evaluation.rendering.cameras import Operator
from evaluation.rendering.judging import JUDGED_STEP, identity_share, paired_players
from evaluation.rendering.look import Look
from evaluation.rendering.passage import Passage
from evaluation.rendering.recorded import recorded_play

HALF_TIME_S = 20.0
SIZE_PX, RATE_HZ, QUALITY_CRF = (1920, 1080), 25 / 3, 25  # only the frames that a 25 fps broadcast has analysed
LOOK = Look(blur_px=0.8)
SHORTEST_CUTAWAY_S, SHORTEST_WITH_REPLAY_S, LONGEST_CUTAWAY_S = 4.0, 9.0, 30.0
REPLAY_S = 5.0
SENT_OFF_ROW, SUBSTITUTED_ROW, SUBSTITUTE_NUMBER = 10, 16, 44  # away's last outfield player, and one of home's


def edit_match(table: pd.DataFrame, events: pd.DataFrame, half_s: float) -> Broadcast:
    """Two halves, the second turned round. A player is sent off in the first, and one is replaced in the second."""
    random = np.random.default_rng(0)
    numbers = np.r_[1, random.permutation(38)[:10] + 2, 1, random.permutation(38)[:10] + 2, 0, 0, 0]
    rows = [table[table["time_s"].between(start_s, start_s + half_s)] for start_s in (0, half_s)]
    rows[1] = rows[1].assign(x=-rows[1]["x"], y=-rows[1]["y"])
    first, second = (replace(recorded_play(half, Pitch()), numbers=numbers) for half in rows)
    changed = replace(second, numbers=np.where(np.arange(len(numbers)) == SUBSTITUTED_ROW, SUBSTITUTE_NUMBER, numbers))
    stoppages_s = events.loc[events["type"] == "stoppage", ["time_s", "end_time_s"]].to_numpy(float)
    shots = _half(1, first, first.without(SENT_OFF_ROW), stoppages_s, half_s)
    shots.append(Shot(shots[-1].operator, half_s, HALF_TIME_S, "card"))
    shots += _half(2, second.without(SENT_OFF_ROW), changed.without(SENT_OFF_ROW), stoppages_s - half_s, half_s)
    return Broadcast(shots, RATE_HZ, look=LOOK)


def _half(period: int, before: Passage, after: Passage, stoppages_s: np.ndarray, half_s: float) -> list[Shot]:
    """Each long stoppage is a cutaway. The people change during the one nearest to the middle of the half."""
    cutaways_s = np.add(stoppages_s, (2, -2)).round()
    cutaways_s[:, 1] = np.minimum(cutaways_s[:, 1], cutaways_s[:, 0] + LONGEST_CUTAWAY_S)
    is_long = cutaways_s[:, 1] - cutaways_s[:, 0] >= SHORTEST_CUTAWAY_S
    cutaways_s = cutaways_s[is_long & (cutaways_s[:, 0] > 2 * REPLAY_S) & (cutaways_s[:, 1] < half_s - REPLAY_S)]
    change = np.abs(cutaways_s[:, 0] - half_s / 2).argmin()
    shot, live_s, shots = partial(Shot, Operator(before, SIZE_PX), period=period), 0.0, []
    for index, (start_s, end_s) in enumerate(cutaways_s.tolist()):
        shots.append(shot(live_s, start_s - live_s))
        if end_s - start_s >= SHORTEST_WITH_REPLAY_S:
            shots.append(shot(start_s, 2, "close_up"))
            shots.append(shot(start_s + 2, REPLAY_S, "main", start_s - REPLAY_S, 0.5, "wipe", score=False))
            shots.append(shot(start_s + 2 + REPLAY_S, end_s - start_s - 2 - REPLAY_S, "close_up", entry="wipe"))
        else:
            shots.append(shot(start_s, end_s - start_s, "close_up"))
        shot, live_s = partial(Shot, Operator(after, SIZE_PX), period=period) if index == change else shot, end_s
    return [*shots, shot(live_s, half_s - live_s)]


def numbered_truth(broadcast: Broadcast) -> pd.DataFrame:
    """The truth, with each player named by his team and his shirt number."""
    truth, shots = broadcast.truth(), broadcast.camera_truth()["shot"].to_numpy()
    frames = truth["frame"].unique()
    numbers = np.concatenate([np.r_[broadcast.shots[shots[frame]].operator.play.numbers, 0] for frame in frames])
    return truth.assign(number=numbers, player=truth["team"] + " " + numbers.astype(str))


def changes(truth: pd.DataFrame, run: Run) -> list[str]:
    """When the sending-off and the substitution were, and when the run has them."""
    spans_s = truth[truth["number"] > 0].groupby("player")["time_s"].agg(["min", "max"])
    offs_s, changes_s = (
        [round(each.time_s) for each in kind] for kind in (run.match.sendings_off, run.match.substitutions)
    )
    return [
        f"Sendings-off found at {offs_s} s; in truth {spans_s['max'].min():.0f}",
        f"Substitutions found at {changes_s} s; in truth {spans_s['min'].max():.0f}",
    ]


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
    truth, shown = numbered_truth(broadcast), broadcast.camera_truth()
    is_live, is_replay = (shown["view"] == "main") & (shown["replay"] == 0), shown["replay"] == 1
    is_tracked = (run.camera["status"] == "tracked").to_numpy()
    pairs = paired_players(truth, run.tracking)
    seen = pairs[pairs["visible"] == 1]
    has_number = seen["named"].map(run.match.numbers) == seen["number"]
    judged = truth["team"].isin(["home", "away"]) & (truth["frame"] % JUDGED_STEP == 0)
    balls = [table[table["team"] == "ball"].set_index("frame")[["x", "y"]] for table in (truth, run.tracking)]
    ball_errors_m = np.hypot(*(balls[0] - balls[1]).dropna().to_numpy().T)
    periods = [table.groupby("period")["frame"].agg(["min", "max"]).to_numpy() for table in (run.tracking, truth)]
    lines = [
        player_errors(pairs, is_live).round(2).to_string(),
        f"True positions that have an estimate: {len(pairs) / judged.sum():.1%}",
        f"Players in view under one name all match: {identity_share(seen):.1%}",
        f"Players in view with their own shirt number: {has_number.mean():.1%}",
        *changes(truth, run),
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
    parser.add_argument("events", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", type=float, default=300.0, metavar="SECONDS")
    arguments = parser.parse_args()
    broadcast = edit_match(pd.read_parquet(arguments.tracking), pd.read_csv(arguments.events), arguments.half)

    key = hashlib.sha256(arguments.tracking.read_bytes()).hexdigest()[:8]
    video = arguments.folder / f"match_{key}_{arguments.half:g}.mp4"
    if not video.exists():
        arguments.folder.mkdir(parents=True, exist_ok=True)
        with whole_file(video) as unfinished:
            write_video(unfinished, broadcast.frames(), broadcast.rate_hz, Encoding(QUALITY_CRF))
    run = track(video, video.with_suffix(""))
    print(f"Rendered footage, tracked into {run.folder}\n{report(broadcast, run)}")


if __name__ == "__main__":
    main()
