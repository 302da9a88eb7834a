#!/usr/bin/env python3
"""Link the visible stretches of a tracking file without their identities, and compare the result with them.

FILE is Parquet with period, time_s, team, player, role, x and y, at 10 Hz, holding the players that a broadcast shows.
There are no numbers or looks here, so only motion, usual place and absence can tell who is who.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from aspogamo.football.match import Match
from aspogamo.football.people import CLASSES
from aspogamo.football.pitch import Pitch
from aspogamo.identity.constraints import Constraints, Label, TrackAtFrame
from aspogamo.identity.linking import NO_CONSTRAINTS, Unaided, link_tracks
from aspogamo.identity.periods import find_periods
from aspogamo.tracking.table import KIT_COLUMNS, TRACK_COLUMNS

RATE_HZ = 10
PERIOD_S = 3600
CUT_S = 1.0  # a longer gap in the file is taken for a cut
NOISE_M, NOISE_M_S = 0.3, 1.0
WINDOWS_S = {"30 s": 30, "5 minutes": 300, "the match": np.inf}
DOUBT_BANDS = [-1, 0.01, 0.1, 0.3, 1]


def load_tracks(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    """A table of tracks, one for each unbroken sighting, and each track's true player."""
    rows = pd.read_parquet(path).query("team in ['home', 'away']")
    rows["frame"] = ((rows.time_s + PERIOD_S * (rows.period - 1)) * RATE_HZ).round().astype(int)
    frames = np.unique(rows.frame)
    rows = rows.sort_values(["player", "frame"], ignore_index=True)
    rows["track"] = ((rows.player != rows.player.shift()) | (rows.frame.diff() != 1)).cumsum()
    rows["shot"] = np.cumsum(np.diff(frames, prepend=0) > CUT_S * RATE_HZ)[np.searchsorted(frames, rows.frame)]
    steps, random = rows.groupby("track")[["x", "y"]], np.random.default_rng(0)
    velocities = steps.diff().fillna(-steps.diff(-1)).fillna(0) * RATE_HZ
    rows[["vx", "vy"]] = velocities + random.normal(0, NOISE_M_S, velocities.shape)
    rows[["x", "y"]] += random.normal(0, NOISE_M, velocities.shape)
    kits = rows.team.astype(str).where(rows.role == "player", "goalkeeper")
    rows[KIT_COLUMNS] = kits.to_numpy()[:, None] == np.array(CLASSES)
    rows = rows.assign(time_s=rows.frame / RATE_HZ, sigma_m=NOISE_M, score=1, at_edge=True)
    truth = rows.groupby("track").player.first().astype(str)
    return rows.reindex(columns=list(TRACK_COLUMNS), fill_value=0).astype(TRACK_COLUMNS), truth


def is_kept(rows: pd.DataFrame) -> pd.Series:
    """Whether each row has the right player, under the best one-to-one naming of these rows."""
    counts = rows.groupby(["truth", "found"]).size().unstack(fill_value=0)
    truths, found = linear_sum_assignment(counts, maximize=True)
    return rows.truth.map(dict(zip(counts.index[truths], counts.columns[found], strict=True))) == rows.found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    tracks, truth = load_tracks(parser.parse_args().file)
    match = Match(periods=tuple(find_periods(tracks, Pitch())))
    link_tracks(tracks[:1000], match)  # compiles
    started = time.process_time()
    unaided = Unaided(tracks, match)
    linked = unaided.corrected(match, NO_CONSTRAINTS)
    print(f"{len(truth)} tracks, {len(tracks)} rows, {time.process_time() - started:.1f} s of CPU")
    print(
        f"{len(linked.rows) / len(tracks):.1%} of rows kept; {linked.match.substitutions + linked.match.sendings_off}"
    )
    first, started = linked.rows.iloc[0], time.process_time()
    label = Label(TrackAtFrame(first.source_track, first.frame), first.team, first.role, first.player)
    again = unaided.corrected(match, Constraints(labels=(label,))).links.merge(linked.links, on="track")
    moved = (again.player_x != again.player_y).mean()
    print(
        f"confirming one track takes {time.process_time() - started:.1f} s of CPU, and moves {moved:.1%} of the others"
    )

    named = pd.Series(pd.factorize(truth)[0], truth.index)[~truth.str.startswith("track")]
    rows = linked.rows.assign(truth=linked.rows.source_track.map(named)).dropna(subset="truth")
    rows["found"] = 100 * rows.team.cat.codes.astype(int) + rows.player
    for name, window_s in WINDOWS_S.items():
        windows = rows[["truth", "found"]].groupby(rows.time_s // window_s)
        print(f"identity kept over {name}: {pd.concat([is_kept(window) for _, window in windows]).mean():.1%}")
    links = linked.links.assign(truth=linked.links.source_track.map(named))
    links["earlier"] = links.previous_track.map(links.set_index("track").truth)
    links = links.assign(wrong=links.truth != links.earlier).dropna()
    print(links.groupby(pd.cut(links.doubt, DOUBT_BANDS), observed=True).wrong.agg(["size", "mean"]).round(2))


if __name__ == "__main__":
    main()
