#!/usr/bin/env python3
"""Fit how players stray from where the linker expects them, and write `interpolation/parameters/travel.json`.

FILE is Parquet with period, time_s, team, player, role, x and y, at 10 Hz, holding everyone. The shipped variances are
from 20 minutes of Köln v Bayern (Deutsche Fußball Liga; Bassek, Rein, Weber and Memmert 2025, CC BY 4.0).
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from interpolation import parameters
from interpolation.course import TEAMS, Course
from interpolation.evaluation import hide_players
from interpolation.inputs import tidy_observations, tidy_views
from interpolation.linking.chain import Chain, Clues
from interpolation.linking.evidence import Evidence
from interpolation.linking.scene import Stage
from interpolation.linking.spells import Spells
from interpolation.linking.travel import TIME_SCALES_S
from interpolation.match import OUTFIELD_PLAYERS, STANDARD_PITCH_M, resample
from interpolation.stretches import periods_in

RATE_HZ = 10
LAGS_S = np.array([0.3, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 100, 200])


def strayed_m(path: Path) -> Iterator[np.ndarray]:
    """For each outfield player near the ball, (ticks, 2) of his position less that expected; NaN where he is not."""
    observations, views = hide_players(pd.read_parquet(path))
    rows = tidy_observations(observations).query("role == 'player'")
    stage = Stage(rows.assign(is_outfield=True), tidy_views(views), Course(periods_in(rows)), STANDARD_PITCH_M)
    for team in TEAMS:
        own = rows[rows.team == team]
        clock_s, xy, players = stage.clock_s(own), stage.own_xy(team, own), pd.factorize(own.player)[0]
        clues = Clues(stage.scene(team), Evidence(clock_s, xy, np.zeros(len(own)), players), OUTFIELD_PLAYERS)
        chain = Chain(clues, Spells(OUTFIELD_PLAYERS), seed=0)
        chain.restart(players[clues.tracklets.first_rows], chain.spells)
        steps_s = np.arange(len(chain.places.expected))
        for slot in range(OUTFIELD_PLAYERS):
            ticks, seen_s = np.full((len(steps_s) * RATE_HZ, 2), np.nan), clock_s[players == slot]
            expected = resample(chain.places.expected[:, slot], steps_s, seen_s)
            ticks[np.rint(seen_s * RATE_HZ).astype(int)] = xy[players == slot] - expected
            yield ticks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    paths = np.array(list(strayed_m(parser.parse_args().file)))
    lags = np.rint(LAGS_S * RATE_HZ).astype(int)
    variogram_m2 = np.array([np.nanmean((paths[:, lag:] - paths[:, :-lag]) ** 2, axis=(0, 1)) / 2 for lag in lags])
    ratios = LAGS_S[:, None] / TIME_SCALES_S
    shapes = 1 - (1 + ratios) * np.exp(-ratios)
    variances_m2 = [nnls(shapes / along[:, None], np.ones(len(lags)))[0] for along in variogram_m2.T]
    parameters.save("travel", {"variances_m2": variances_m2})


if __name__ == "__main__":
    main()
