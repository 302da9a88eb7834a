"""Parquet: the whole tracking table, typed, with the players' names and the match clock."""

import json
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from aspogamo.run.run import Run

METADATA_KEY = "aspogamo"


def write_parquet(run: Run, path: Path) -> None:
    players = run.tracking["player"].astype("category").cat
    names = [run.match.names.get(player) for player in players.categories]
    numbers = [run.match.numbers.get(player) for player in players.categories]
    codes = players.codes.to_numpy()
    table = pa.Table.from_pandas(run.tracking.astype({"visible": bool}), preserve_index=False)
    table = table.append_column("name", pa.array(names, pa.string()).take(codes))
    table = table.append_column("number", pa.array(numbers, pa.int16()).take(codes))
    clock_s = run.match.clock_s(run.tracking["time_s"].to_numpy()).round(3)
    table = table.append_column("clock_s", pa.array(clock_s, from_pandas=True))
    facts = {"name": run.name, "pitch": asdict(run.pitch), "team_names": run.team_names}
    with path.open("wb") as file:
        parquet.write_table(table.replace_schema_metadata({METADATA_KEY: json.dumps(facts)}), file, compression="zstd")
