"""How often shirts are read, by the players' height in the picture: count_readings.py RUN_FOLDER..."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.identity.shirt_numbers import clear_numbers
from aspogamo.pipeline.findings import Findings
from aspogamo.scratch import Table

HEIGHT_EDGES_PX = (0, 48, 60, 75, 90, 110, 140, np.inf)
LEAST_DETECTIONS = 6  # in a second that counts


def readings_by_height(tables: Iterable[Table]) -> pd.DataFrame:
    """Over the seconds in which tracks in a team's kit are detected."""
    seconds = pd.concat(map(_seconds, tables))
    bands = seconds.assign(has_one=seconds.readings > 0).groupby(pd.cut(seconds.height_px, HEIGHT_EDGES_PX))
    table = bands.agg(
        player_seconds=("readings", "size"), readings_per_s=("readings", "mean"), share_with_one=("has_one", "mean")
    )
    return pd.DataFrame(table)


def _seconds(stored: Table) -> pd.DataFrame:
    tracks = stored[list(stored.columns)]
    rows = tracks[["track", "height"]].assign(second=tracks.time_s // 1, number=clear_numbers(tracks))
    seconds = (
        rows[(tracks.detection >= 0) & (tracks.p_home + tracks.p_away > 0.5)]
        .groupby(["track", "second"])
        .agg(height_px=("height", "median"), detections=("height", "size"), readings=("number", "count"))
    )
    return seconds[seconds.detections >= LEAST_DETECTIONS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    print(readings_by_height(Findings.load(run).tracks for run in parser.parse_args().runs).round(2).to_string())


if __name__ == "__main__":
    main()
