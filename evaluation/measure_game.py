#!/usr/bin/env python3
"""Check a run's running ranges, shape errors and confidences against the true paths that it was simulated from.

PATHS and EVENTS are as for training/fit_game.py. Each RUN is at 10 Hz, on their clock.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

import aspogamo
from aspogamo.game.event import KICKS
from aspogamo.game.running import KM_H, SHORTEST_SPRINT_S, TOTALS
from aspogamo.game.scene import RATE_HZ, lengths, rows_in
from aspogamo.game.shape import ERRORS, MEASURES
from aspogamo.game.signals import spans
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from training.broadcast_of_paths import Truth

CONFIDENCE_BANDS = [0, 0.3, 0.5, 0.7, 0.9, 1]


def true_columns(truth: Truth, positions: Positions) -> np.ndarray:
    """For each of the run's players, the true one whom he is nearest to over the whole time."""
    apart_m = lengths(positions.places_m[::10, :BALL, None] - truth.places_m[positions.frames[::10], None])
    return linear_sum_assignment(np.nanmean(apart_m, axis=0))[1]


def running(truth: Truth, run: Run, columns: np.ndarray) -> pd.DataFrame:
    bands, rows = run.facts.speed_bands, []
    for stated, speeds_m_s in zip(run.running.to_dict("records"), truth.speeds_m_s.T[columns], strict=True):
        above_m = [
            speeds_m_s[speeds_m_s > edge * KM_H].sum() / RATE_HZ for edge in (0, bands.fast_km_h, bands.sprint_km_h)
        ]
        sprints = (np.diff(spans(speeds_m_s > bands.sprint_km_h * KM_H)) >= rows_in(SHORTEST_SPRINT_S)).sum()
        for name, true in zip(TOTALS, [*above_m, sprints], strict=True):
            rows.append((name, true, stated[name], stated[f"{name}_low"], stated[f"{name}_high"]))
        rows.append(("top_speed_m_s", speeds_m_s.max(), stated["top_speed_m_s"], np.nan, np.nan))
    return pd.DataFrame(rows, columns=["figure", "true", "stated", "low", "high"])


def shapes(truth: Truth, run: Run, columns: np.ndarray) -> pd.DataFrame:
    """The truth is the same measure of the true paths, in the run's own phases."""
    players = (
        run.tracking["player"].astype(str).map(dict(zip(Positions.of(run, 1).players["player"], columns, strict=True)))
    )
    exact, is_player = run.tracking.assign(visible=1, error_m=0.0), players.notna()
    exact.loc[is_player, ["x", "y"]] = truth.places_m[exact["frame"][is_player], players[is_player].astype(int)]
    true_run = Run(run.folder, run.facts, {"tracking": exact, "play": run.play})
    stated, true = (aspogamo.team_shapes(each).set_index(["team", "phase", "zone"]) for each in (run, true_run))
    return pd.concat(
        pd.DataFrame({"figure": name, "true": true[name], "stated": stated[name]}).assign(
            low=stated[name] - stated[error], high=stated[name] + stated[error]
        )
        for name, error in zip(MEASURES, ERRORS, strict=True)
    )


def kicks(truth: Truth, run: Run, columns: np.ndarray) -> pd.DataFrame:
    found = run.events[run.events["type"].isin(KICKS) & (run.events["player"] != "")]
    names = dict(zip(Positions.of(run, 1).players["player"], truth.players["player"].iloc[columns], strict=True))
    return found.assign(right=truth.are_kicks(found["time_s"].to_numpy(), found["player"].map(names).to_numpy()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, metavar="PATHS")
    parser.add_argument("events", type=Path, metavar="EVENTS")
    parser.add_argument("runs", type=Run, nargs="+", metavar="RUN")
    options = parser.parse_args()
    truth = Truth.load(options.paths, options.events)
    cases = [(truth, run, true_columns(truth, Positions.of(run))) for run in options.runs]
    table = pd.concat([measure(*case) for measure in (running, shapes) for case in cases], ignore_index=True)
    table = table.assign(
        off=(table["stated"] - table["true"]).abs(),
        reach=(table["high"] - table["low"]) / 2,
        covered=table["true"].between(table["low"], table["high"]).where(table["low"].notna()).astype(float),
    )
    print(table.groupby("figure", sort=False)[["true", "stated", "off", "reach", "covered"]].mean().round(2))
    found = pd.concat([kicks(*case) for case in cases])
    print(found.groupby(pd.cut(found["confidence"], CONFIDENCE_BANDS))["right"].agg(["size", "mean"]).round(2))


if __name__ == "__main__":
    main()
