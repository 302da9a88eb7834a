"""The user's line-up file: a CSV with a `name` column and, if they like, `number` and `team`."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from aspogamo.errors import InputError
from interpolation.tables import read_table, refuse_rows

NUMBER_COLUMNS = ("number", "shirt_number", "jersey_number", "shirt", "no", "no.")
LARGEST_NUMBER = 999


class Entry(NamedTuple):
    name: str
    number: int | None = None
    team: str = ""  # `home` or `away` where that is known; otherwise as the file has it

    @property
    def label(self) -> str:
        return self.name if self.number is None else f"{self.number} {self.name}".strip()

    @classmethod
    def from_typed(cls, typed: str) -> "Entry":
        """From a name, after a shirt number or not."""
        first, _, rest = typed.strip().partition(" ")
        return cls(rest.strip().title(), int(first)) if first.isdigit() else cls(typed.strip().title())


def read_line_up(path: Path, team_names: Mapping[str, str]) -> list[Entry]:
    """`team_names` are the run's, by `home` and `away`: the file may call the teams by either."""
    table = read_table(path, ["name"], ["team", *NUMBER_COLUMNS], numbers=NUMBER_COLUMNS)
    if table.empty:
        raise InputError(f"{path} lists no players")
    refuse_rows(table["name"] == "", table["name"], "every player needs a name", path)
    numbers = next((table[name] for name in NUMBER_COLUMNS if name in table), pd.Series(None, table.index, float))
    is_odd = numbers.notna() & ~numbers.isin(range(LARGEST_NUMBER + 1))
    refuse_rows(is_odd, numbers, "expected a whole shirt number", path)
    sides = {_tidy(name).casefold(): side for side, club in team_names.items() for name in (club, side)}
    teams = map(_tidy, table["team"] if "team" in table else [""] * len(table))
    return [
        Entry(_tidy(name), None if pd.isna(number) else int(number), sides.get(team.casefold(), team))
        for name, number, team in zip(table["name"], numbers, teams, strict=True)
    ]


def _tidy(text: str) -> str:
    """One space between words, and each accent joined to its letter, as the font needs it."""
    return unicodedata.normalize("NFKC", " ".join(text.split()))
