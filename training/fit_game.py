#!/usr/bin/env python3
"""Fit when the ball is dead, which releases are kicks, and how fast hidden players run: aspogamo/game/fitted.json.

PATHS is Parquet with time_s, team, player, role, x and y: one period, everyone and the ball, at 10 Hz from time 0.
EVENTS is a CSV of its kicks and stoppages. The shipped file is from 20 minutes of Köln v Bayern (Deutsche Fußball Liga;
Bassek, Rein, Weber and Memmert 2025, CC BY 4.0).
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from aspogamo.game import fitted
from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.control import find_spells
from aspogamo.game.kicks import releases
from aspogamo.game.running import LADDER_M_S, Efforts
from aspogamo.game.scene import RATE_HZ, Scene
from aspogamo.game.stoppages import dead_features
from training.broadcast_of_paths import Truth, broadcast_run

DEAD_FREEDOM = 0.003  # strong shrinkage: there are thousands of rows, and only a score of stoppages


def fit_game(truth: Truth, scenes: Sequence[Scene], within_s: tuple[float, float] = (0, np.inf)) -> dict[str, Any]:
    parts = zip(*((_dead(truth, scene), _kicks(truth, scene), _speeds(truth, scene)) for scene in scenes), strict=True)
    dead, kicks, speeds = (pd.concat(part).set_index("time_s").sort_index().loc[slice(*within_s)] for part in parts)
    return {
        "dead": _regress(dead, dead.pop("truth"), DEAD_FREEDOM),
        "kick": _regress(kicks, kicks.pop("truth"), 0.1),
        "speeds": [_regress(speeds.drop(columns="truth"), speeds["truth"] > speed, 1) for speed in LADDER_M_S],
    }


def _regress(features: pd.DataFrame, labels: pd.Series, freedom: float) -> dict[str, float]:
    features = features.astype(float)
    scales = features.std()
    model = LogisticRegression(C=freedom, solver="newton-cholesky").fit(features / scales, labels)
    return {"constant": round(model.intercept_[0], 4), **(model.coef_[0] / scales).round(4).to_dict()}


def _true_rows(scene: Scene, rows: np.ndarray) -> np.ndarray:
    return np.rint(np.nan_to_num(scene.times_s[rows]) * RATE_HZ).astype(int)


def _dead(truth: Truth, scene: Scene) -> pd.DataFrame:
    table = pd.DataFrame({**dead_features(scene, BallMotion.of(scene)), "time_s": scene.times_s})[~scene.is_blank]
    return table.assign(truth=~truth.in_play[_true_rows(scene, table.index.to_numpy())])


def _kicks(truth: Truth, scene: Scene) -> pd.DataFrame:
    ball = BallMotion.of(scene)
    kicks, features = zip(*releases(scene, ball, find_spells(scene, ball)), strict=True)
    rows, players = np.transpose([(kick.row, kick.player) for kick in kicks])
    is_kick = truth.are_kicks(scene.times_s[rows], scene.players["player"].to_numpy()[players])
    table = pd.DataFrame(features).assign(time_s=scene.times_s[rows], truth=is_kick)
    return table[truth.in_play[_true_rows(scene, rows)]]


def _speeds(truth: Truth, scene: Scene) -> pd.DataFrame:
    speeds_m_s = truth.speeds_m_s
    efforts, tables = Efforts(scene, truth.in_play[_true_rows(scene, np.arange(len(scene)))]), []
    for column, player in enumerate(scene.players["player"]):
        rows, features = efforts.unmeasured(column)
        if player in (names := truth.players["player"].tolist()):
            true_m_s = speeds_m_s[_true_rows(scene, rows), names.index(player)]
            tables.append(pd.DataFrame({**features, "time_s": scene.times_s[rows], "truth": true_m_s}))
    return pd.concat(tables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, metavar="PATHS")
    parser.add_argument("events", type=Path, metavar="EVENTS")
    parser.add_argument("--broadcasts", type=int, default=4, help="how many to simulate")
    parser.add_argument("--within", type=float, nargs=2, default=(0, np.inf), help="fit on these seconds only")
    options = parser.parse_args()
    truth = Truth.load(options.paths, options.events)
    scenes = [Scene.of(broadcast_run(truth, seed)) for seed in range(options.broadcasts)]
    text = json.dumps(fit_game(truth, scenes, tuple(options.within)), indent=1)
    Path(fitted.__file__).with_name(fitted.FILE_NAME).write_text(text + "\n")


if __name__ == "__main__":
    main()
