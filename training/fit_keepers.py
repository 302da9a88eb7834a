"""Fit the weights of aspogamo/identity/keepers.py, and print them.

FILE is Parquet with period, time_s, team, role, x and y, holding the players that a broadcast shows on a pitch of
105 x 68 m. The shipped weights are from SkillCorner's open data, match 2417 (MIT licence).
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from aspogamo.football.pitch import Pitch
from aspogamo.identity.keepers import place_signs

NOISE_M = 0.5  # of our positions
MISSED_SHARE = 0.15  # of the people in a crowded goalmouth
OUTFIELD_PER_KEEPER = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="FILE")
    rows = (
        pd.read_parquet(parser.parse_args().file).query("team != 'ball'").sample(frac=1 - MISSED_SHARE, random_state=0)
    )
    points = rows[["x", "y"]].to_numpy() + np.random.default_rng(0).normal(0, NOISE_M, (len(rows), 2))
    frames = rows.groupby(["period", "time_s"]).ngroup().to_numpy()
    signs = place_signs(points, frames, np.ones(len(rows), bool), Pitch())
    is_keeper = (rows["role"] == "goalkeeper").to_numpy()
    weights = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(signs, is_keeper).coef_[0]
    is_called = signs @ weights > 0
    print(f"By place alone: recall {is_called[is_keeper].mean():.1%}, precision {is_keeper[is_called].mean():.1%}")
    weights[0] += np.log(OUTFIELD_PER_KEEPER)  # from odds to a likelihood ratio
    print(np.round(weights, 2))


if __name__ == "__main__":
    main()
