"""The CSV files of a run: their columns, and how they are written and read."""

import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from aspogamo.errors import InputError
from aspogamo.files import file_errors
from aspogamo.run.folder import DIGEST
from aspogamo.run.spool import Windowed, windows_of

HOMOGRAPHY = [f"h{row}{column}" for row in "123" for column in "123"]
BOX = ["left", "top", "width", "height"]
COLUMNS = {
    "tracking": [
        *("period", "frame", "time_s", "team", "player", "role"),
        *("x", "y", "vx", "vy", "visible", "error_m", "z"),
    ],
    "camera": [
        *("frame", "time_s", "shot", "status", "pan_deg", "tilt_deg", "roll_deg", "focal_px", "k1", "x", "y", "z"),
        *("pitch_length_m", "pitch_width_m", *HOMOGRAPHY, "fisheye"),
    ],
    "detections": ["frame", "track", "team", "player", "role", *BOX, "x", "y"],
    "observations": [
        *("period", "time_s", "team", "role", "x", "y", "track", "sigma_m", "player", "visible", "z"),
        *("number", "name_confidence"),
    ],
    "views": ["period", "time_s", "x", "y"],
    "doubts": ["frame", "time_s", "player", "track", "doubt"],
}
LATER_COLUMNS = ("z", "number", "name_confidence")  # version 0.1 did not write these
GAME_COLUMNS = {  # of the tables that follow from `tracking`
    "play": ["period", "frame", "time_s", "clock_s", "in_play", "possession", "holder", "confidence"],
    "events": [
        *("period", "time_s", "end_time_s", "type", "team", "player", "to_player"),
        *("x", "y", "end_x", "end_y", "outcome", "confidence", "inferred"),
    ],
    "running": [
        *("player", "team", "period", "seconds", "seen_share", "distance_m", "fast_m", "sprint_m", "sprints"),
        *("top_speed_m_s", "walk_m", "jog_m", "run_m", "accelerations", "decelerations"),
        *(
            form.format(total)
            for total in ("distance_m", "fast_m", "sprint_m", "sprints")
            for form in ("{}_low", "{}_high", "{}_per_90", "seen_{}")
        ),
    ],
}
TEAMS = pd.CategoricalDtype(["home", "away", "official", "ball"])
ROLES = pd.CategoricalDtype(["player", "goalkeeper", "referee", "ball"])
BALL_TRACK = -1
LABELS = ("team", "player", "role", "status", "possession", "holder")
WORDS = ("type", "to_player", "outcome")
# Centimetres, milliseconds and tenths of a pixel are finer than anything measured. Other numbers keep every digit.
DECIMALS = (
    dict.fromkeys(["x", "y", "z", "vx", "vy", "error_m", "sigma_m", "pitch_length_m", "pitch_width_m", "focal_px"], 2)
    | dict.fromkeys([*BOX, *(name for name in GAME_COLUMNS["running"] if name.endswith("_per_90"))], 1)
    | dict.fromkeys(["pan_deg", "tilt_deg", "roll_deg", "k1", "fisheye"], 4)
    | dict.fromkeys(["time_s", "end_time_s", "clock_s", "doubt"], 3)
    | dict.fromkeys(["end_x", "end_y", "confidence", "name_confidence", "top_speed_m_s"], 2)
    | {"number": 0}
)
FORMULA_START = re.compile(r"'*(\s*[=+\-@]|[\t\r])")  # with any apostrophes before it, so that a guard can be undone
NEEDS_QUOTES = re.compile(r'[,"\r\n]')
BATCH_ROWS = 25_000  # bounds the memory that writing takes
WINDOW_ROWS = 60_000  # and that reading takes, where a table is not wanted whole
BLOCK_BYTES = 2**20  # of a file, parsed at once


def guarded(text: str) -> str:
    """With a leading apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if FORMULA_START.match(text) else text


def unguarded(text: str) -> str:
    return text.removeprefix("'") if FORMULA_START.match(text) else text


def write_table(table: Windowed, path: Path) -> str:
    """Write plain CSV, with NaN as an empty cell, and return the file's `digest`."""
    digest = hashlib.new(DIGEST)
    with path.open("wb") as file:
        for index, window in enumerate(windows_of(table)):
            for text in _csv_parts(window, with_header=index == 0):
                file.write(text)
                digest.update(text)
    return digest.hexdigest()


def _csv_parts(table: pd.DataFrame, with_header: bool) -> Iterator[bytes]:
    """Text is `guarded`, and is quoted only if some of it must be."""
    is_plain = not any(NEEDS_QUOTES.search(text) for texts in _texts(table).values() for text in texts)
    options = csv.WriteOptions(include_header=False, quoting_style="none" if is_plain else "needed")
    table = _with_texts(table, guarded)
    if with_header:
        yield (",".join(table.columns) + "\n").encode()
    for start in range(0, len(table), BATCH_ROWS):
        batch, text = table.iloc[start : start + BATCH_ROWS].round(DECIMALS), pa.BufferOutputStream()
        csv.write_csv(pa.Table.from_pandas(batch, preserve_index=False, nthreads=1), text, options)
        yield text.getvalue()


def players_text(players: pd.DataFrame) -> str:
    return _with_texts(players, guarded).to_csv(index=False)


def read_table(path: Path) -> pd.DataFrame:
    """Read back a CSV that `write_table` wrote; labels become categories."""
    with _opened(path) as arguments:
        return _as_frame(csv.read_csv(*arguments), path)


def read_windows(path: Path) -> Iterator[pd.DataFrame]:
    """As `read_table`, some whole frames or times at once."""
    with _opened(path) as arguments, csv.open_csv(*arguments) as reader:
        key, waiting = "frame" if "frame" in reader.schema.names else "time_s", reader.schema.empty_table()
        for batch in reader:
            waiting = pa.concat_tables([waiting, pa.Table.from_batches([batch])])
            if len(waiting) > WINDOW_ROWS and len(starts := np.flatnonzero(np.diff(waiting[key])) + 1):
                yield _as_frame(waiting.slice(0, starts[-1]), path)
                waiting = waiting.slice(starts[-1])
        yield _as_frame(waiting, path)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, ...]]:
    """The arguments of Arrow's readers."""
    types = dict.fromkeys(LABELS, pa.dictionary(pa.int32(), pa.string()))
    types |= dict.fromkeys(WORDS, pa.string())
    types |= dict.fromkeys([*DECIMALS, *HOMOGRAPHY], pa.float64())
    try:
        with file_errors("read", path), path.open("rb") as file:
            layout = csv.ReadOptions(block_size=BLOCK_BYTES), csv.ParseOptions(newlines_in_values=True)
            yield file, *layout, csv.ConvertOptions(column_types=types)
    except pa.ArrowInvalid as error:
        raise InputError(f"{path} is not as aspogamo wrote it: {str(error).splitlines()[0]}") from error


def _as_frame(table: pa.Table, path: Path) -> pd.DataFrame:
    for name in LATER_COLUMNS:
        if name in COLUMNS.get(path.stem, []) and path.stem != "camera" and name not in table.column_names:
            table = table.append_column(name, pa.nulls(len(table), pa.float64()))
    if path.stem == "camera" and "fisheye" not in table.column_names:  # and knew only pinholes
        table = table.append_column("fisheye", pa.repeat(0.0, len(table)))
    if missing := [name for name in (COLUMNS | GAME_COLUMNS).get(path.stem, []) if name not in table.column_names]:
        raise InputError(f"{path} is not as aspogamo wrote it: it has no column {missing[0]}")
    return _with_texts(table.to_pandas(self_destruct=True, split_blocks=True), unguarded)


def _texts(table: pd.DataFrame) -> dict[str, list[str]]:
    """The distinct texts in each column that is not numbers."""
    names = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    return {str(name): [text for text in table[name].unique() if isinstance(text, str)] for name in names}


def _with_texts(table: pd.DataFrame, change: Callable[[str], str]) -> pd.DataFrame:
    for name, texts in _texts(table).items():
        if changes := {text: change(text) for text in texts if change(text) != text}:
            labels = table[name].astype("category").cat.remove_unused_categories()
            table = table.assign(**{name: labels.cat.rename_categories(changes)})
    return table
