#!/usr/bin/env python3
"""Fit where players turn up after a time unseen, and write aspogamo/identity/travel.json.

FILE is Parquet with period, time_s, team, player, role, x and y, at 10 Hz, holding the players that a broadcast shows.
The shipped table is from SkillCorner's open data, match 2417 (MIT licence).
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.identity import travel

RATE_HZ = 10
GAPS_S = [0.5, 1, 2, 4, 8, 16, 32, 64, 128]
UNRELATED_GAP_S = 300
SHORT_SCALE_M = 0.3
VELOCITY_NOISE_M_S = 1.0  # of the ends of our tracks, which the file's smooth paths lack
FEWEST_ROWS = 3000  # fewer mark a fragment that the provider could not name
SCALE_STEPS = 20


def load_players(path: Path) -> pd.DataFrame:
    """Named outfield players, attacking towards +x, with their velocities and the centre of play."""
    rows = pd.read_parquet(path).query("role == 'player'").sort_values(["player", "period", "time_s"])
    rows["tick"] = ((rows.time_s + 1e4 * rows.period) * RATE_HZ).round().astype(int)
    rows[["cx", "cy"]] = travel.play_centres(rows.tick.to_numpy() / RATE_HZ, rows[["x", "y"]].to_numpy())
    lead = (rows.x - rows.cx).groupby([rows.team, rows.period], observed=True).transform("mean")
    rows[["x", "y", "cx", "cy"]] = rows[["x", "y", "cx", "cy"]].mul(-np.sign(lead), axis=0)
    rows = rows[rows.groupby("player", observed=True).x.transform("size") >= FEWEST_ROWS]
    noise = np.random.default_rng(0).normal(0, VELOCITY_NOISE_M_S, (len(rows), 2))
    rows[["vx", "vy"]] = (rows[["x", "y"]].shift(-2) - rows[["x", "y"]].shift(2)) * RATE_HZ / 4 + noise
    return rows[rows.tick.shift(-2) - rows.tick.shift(2) == 4].set_index(["player", "tick"])


def t_scale(errors: np.ndarray) -> float:
    """The maximum-likelihood scale of Student's t about 0."""
    variance, degrees = errors.var(), travel.TAIL_DEGREES
    for _ in range(SCALE_STEPS):
        variance = np.mean(errors**2 * (degrees + 1) / (degrees + errors**2 / variance))
    return float(np.sqrt(variance))


def fit_axis(rows: pd.DataFrame, axis: str) -> tuple[list[list[float]], float, float, float]:
    """The table's rows, how far players follow the play, and the spreads of and about their usual places."""
    centred = rows[[axis, f"c{axis}"]] - rows[[axis, f"c{axis}"]].groupby("player", observed=True).transform("mean")
    following = np.polyfit(centred[f"c{axis}"], centred[axis], 1)[0]
    now = pd.DataFrame({"at": rows[axis], "speed": rows[f"v{axis}"], "play": following * rows[f"c{axis}"]})
    usual = (now["at"] - now.play).groupby("player", observed=True).transform("mean")
    roaming = (now["at"] - now.play - usual).to_numpy()
    players, ticks = now.index.get_level_values("player"), now.index.get_level_values("tick")
    # Tracks that overlap for a moment, and tracks that meet, need no fitting.
    table = [[-0.5, -0.5, 0, 0, 2 * SHORT_SCALE_M], [0, 0, 0, 0, SHORT_SCALE_M]]
    for gap_s in GAPS_S:
        later = now.set_index([players, ticks - round(gap_s * RATE_HZ)])
        pairs = now.assign(usual=usual).join(later.add_suffix("_then"), how="inner")
        homeward = pairs.usual + pairs.play_then - pairs["at"]
        drivers = np.c_[pairs.speed, pairs.speed_then, pairs.play_then - pairs.play, homeward]
        steps = (pairs.at_then - pairs["at"]).to_numpy()
        weights = np.linalg.lstsq(drivers, steps)[0]
        table.append([*weights, t_scale(steps - drivers @ weights)])
    table.append([0, 0, 0, 1, t_scale(roaming)])
    return table, following, usual.std(), roaming.std()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    rows = load_players(parser.parse_args().file)
    tables, *by_axis = map(np.array, zip(fit_axis(rows, "x"), fit_axis(rows, "y"), strict=True))
    fitted = travel.Travel(np.array([-1, 0, *GAPS_S, UNRELATED_GAP_S]), tables.swapaxes(0, 1), *by_axis)
    lines = [
        f'"{name}": {json.dumps(values.astype(float).round(3).tolist())}' for name, values in fitted._asdict().items()
    ]
    Path(travel.__file__).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
