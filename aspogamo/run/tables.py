"""The CSV files of a run: their columns, and how they are written and read."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import csv

from aspogamo.errors import InputError
from aspogamo.files import file_errors

HOMOGRAPHY = [f"h{row}{column}" for row in "123" for column in "123"]
BOX = ["left", "top", "width", "height"]
COLUMNS = {
    "tracking": ["period", "frame", "time_s", "team", "player", "role", "x", "y", "vx", "vy", "visible", "error_m"],
    "camera": [
        *("frame", "time_s", "shot", "status", "pan_deg", "tilt_deg", "roll_deg", "focal_px", "k1", "x", "y", "z"),
        *("pitch_length_m", "pitch_width_m", *HOMOGRAPHY),
    ],
    "detections": ["frame", "track", "team", "player", "role", *BOX, "x", "y"],
    "observations": ["period", "time_s", "team", "role", "x", "y", "track", "sigma_m", "player", "visible"],
    "views": ["period", "time_s", "x", "y"],
    "doubts": ["frame", "time_s", "player", "track", "doubt"],
}
TEAMS = pd.CategoricalDtype(["home", "away", "official", "ball"])
ROLES = pd.CategoricalDtype(["player", "goalkeeper", "referee", "ball"])
BALL_TRACK = -1
LABELS = ("team", "player", "role", "status")
# Centimetres, milliseconds and tenths of a pixel are finer than anything measured. Other numbers keep every digit.
DECIMALS = (
    dict.fromkeys(["x", "y", "z", "vx", "vy", "error_m", "sigma_m", "pitch_length_m", "pitch_width_m", "focal_px"], 2)
    | dict.fromkeys(BOX, 1)
    | dict.fromkeys(["pan_deg", "tilt_deg", "roll_deg", "k1"], 4)
    | {"time_s": 3, "doubt": 3}
)
FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
BATCH_ROWS = 25_000  # bounds the memory that writing takes


def player_id(team: str, number: int) -> str:
    """The `player` of the tables. It is no shirt number: 1 keeps goal, and substitutes count on from 12."""
    return f"{team}_{number}"


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write plain CSV, with NaN as an empty cell. The text columns hold the product's own labels, never a comma."""
    options = csv.WriteOptions(include_header=False, quoting_style="none")
    with path.open("wb") as file:
        file.write((",".join(table.columns) + "\n").encode())
        for start in range(0, len(table), BATCH_ROWS):
            batch = table.iloc[start : start + BATCH_ROWS].round(DECIMALS)
            csv.write_csv(pa.Table.from_pandas(batch, preserve_index=False, nthreads=1), file, options)


def players_text(players: pd.DataFrame) -> str:
    """`players.csv`, the one table with the user's own words. A spreadsheet must not take a name for a formula."""
    return players.assign(name=players["name"].str.replace(FORMULA_START, r"'\1", regex=True)).to_csv(index=False)


def read_table(path: Path) -> pd.DataFrame:
    """Read back a CSV that `write_table` wrote; labels become categories."""
    types = dict.fromkeys(LABELS, pa.dictionary(pa.int32(), pa.string()))
    types |= dict.fromkeys([*DECIMALS, *HOMOGRAPHY], pa.float64())
    try:
        with file_errors("read", path), path.open("rb") as file:
            table = csv.read_csv(file, convert_options=csv.ConvertOptions(column_types=types))
    except pa.ArrowInvalid as error:
        raise InputError(f"{path} is not as aspogamo wrote it: {str(error).splitlines()[0]}") from error
    if missing := [name for name in COLUMNS.get(path.stem, []) if name not in table.column_names]:
        raise InputError(f"{path} is not as aspogamo wrote it: it has no column {missing[0]}")
    return table.to_pandas(self_destruct=True, split_blocks=True)
