"""Names and shirt numbers that the user typed into `players.csv`."""

import re
import shutil
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import interpolation
from aspogamo.errors import InputError
from aspogamo.files import whole_file
from aspogamo.football.match import Match
from aspogamo.run.folder import Folder
from aspogamo.run.tables import unguarded
from interpolation.tables import read_table, refuse_rows

PLAYERS_FILE = "players.csv"
LARGEST_NUMBER = 999


class Naming(NamedTuple):
    name: str = ""
    number: int | None = None


def read_typed(folder: Path, match: Match) -> dict[str, Naming]:
    """The rows that differ from the run's own names and numbers, by `player`. An emptied cell takes one away."""
    path = folder / PLAYERS_FILE
    if not path.exists():
        return {}
    try:
        table = read_table(path, ["player", "name", "number"], numbers=["number"])
        is_odd = table["number"].notna() & ~table["number"].isin(range(LARGEST_NUMBER + 1))
        refuse_rows(is_odd, table["number"], "expected a whole shirt number", path)
        is_contradicted = table["player"].duplicated() & ~table.duplicated()
        refuse_rows(is_contradicted, table["player"], "it has another row already", path)
    except interpolation.InputError as error:
        raise InputError(f"{PLAYERS_FILE} was edited, and cannot be read: {error}") from error
    rows = {
        unguarded(player): Naming(_plain(unguarded(name)), None if pd.isna(number) else int(number))
        for player, name, number in zip(table["player"], table["name"], table["number"], strict=True)
    }
    return {
        player: naming
        for player, naming in rows.items()
        if naming != (_plain(match.names.get(player, "")), match.numbers.get(player))
    }


def check_players(folder: Path, typed: Collection[str], players: Collection[str]) -> None:
    if strangers := [player for player in typed if player not in players]:
        raise InputError(
            f"{folder / PLAYERS_FILE} names the player {strangers[0]!r}, and the run has none such: "
            "change only the columns name and number"
        )


def renamed(match: Match, namings: Mapping[str, Naming]) -> Match:
    names = match.names | {player: naming.name for player, naming in namings.items()}
    numbers = match.numbers | {player: naming.number for player, naming in namings.items()}
    return replace(
        match,
        names={player: name for player, name in names.items() if name},
        numbers={player: number for player, number in numbers.items() if number is not None},
    )


def release(folder: Folder) -> None:
    """Let an edited `players.csv` be replaced. A copy stays, since it may hold columns of the user's own."""
    if folder.may_write(PLAYERS_FILE):
        return
    copies = (folder.path / f"players_typed_{number}.csv" for number in count(1))
    with whole_file(next(copy for copy in copies if not copy.exists())) as partial:
        shutil.copyfile(folder.path / PLAYERS_FILE, partial)
    folder.claim(folder.path / PLAYERS_FILE)


def _plain(name: str) -> str:
    """Without control characters or spare spaces, and with each accent joined to its letter."""
    words = re.sub(r"[\x00-\x1f]", " ", name).split()
    return unicodedata.normalize("NFC", " ".join(words))
