"""MOTChallenge's text format: the box of each person seen."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from aspogamo.exports.roster import integer_id
from aspogamo.run.run import Run
from aspogamo.run.tables import BOX, DECIMALS


def people_seen(run: Run) -> Iterator[pd.DataFrame]:
    """Windows of the detections but the ball's, each with an integer `id`. The benchmarks reject an id that repeats in
    a frame."""
    for rows in run.windows("detections"):
        people = rows[rows["team"] != "ball"]
        ids = people["player"].astype("category").cat.remove_unused_categories().map(integer_id).astype(int)
        yield people.assign(id=ids).drop_duplicates(["frame", "id"])


def write_mot(run: Run, path: Path) -> None:
    """Frames and pixels count from 1. The last three columns stay -1: TrackEval reads the first of them as a class."""
    options = csv.WriteOptions(include_header=False)
    with path.open("wb") as file:
        for people in people_seen(run):
            rows = people[["frame", "id", *BOX]]
            rows[["frame", "left", "top"]] += 1
            rows = rows.assign(confidence=1, x=-1, y=-1, z=-1).round(DECIMALS)
            csv.write_csv(pa.Table.from_pandas(rows, preserve_index=False), file, options)
