"""Parquet: the whole tracking table, typed, with the players' names and the match clock."""

import json
from dataclasses import asdict
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from aspogamo.run.run import Run

METADATA_KEY = "aspogamo"
LABEL = pa.dictionary(pa.int32(), pa.string())  # the same in every window, however many labels it has


def write_parquet(run: Run, path: Path) -> None:
    facts = {"name": run.name, "pitch": asdict(run.pitch), "team_names": run.team_names}
    tables = (_with_names(run, rows) for rows in run.windows("tracking"))
    first = next(tables)
    fields = (field.with_type(LABEL) if pa.types.is_dictionary(field.type) else field for field in first.schema)
    schema = pa.schema(fields, {METADATA_KEY: json.dumps(facts)})
    with path.open("wb") as file, parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(schema))


def _with_names(run: Run, rows: pd.DataFrame) -> pa.Table:
    players = rows["player"].astype("category").cat
    names = [run.match.names.get(player) for player in players.categories]
    numbers = [run.match.numbers.get(player) for player in players.categories]
    codes = players.codes.to_numpy()
    table = pa.Table.from_pandas(rows.astype({"visible": bool}), preserve_index=False)
    table = table.append_column("name", pa.array(names, pa.string()).take(codes))
    table = table.append_column("number", pa.array(numbers, pa.int16()).take(codes))
    clock_s = run.match.clock_s(rows["time_s"].to_numpy()).round(3)
    return table.append_column("clock_s", pa.array(clock_s, from_pandas=True))
