"""The user's line-up file: a CSV with a `name` column and, if they like, `number` and `team`."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from aspogamo.errors import InputError, back_end_errors
from aspogamo.football.line_up import Entry
from aspogamo.run.names import LARGEST_NUMBER
from interpolation.tables import column_names, read_table, refuse_rows

# Headings in lower case, without spaces or full stops.
NUMBER_HEADING = "(player)?(#|no|nr|n°|nº|№|num|number|nummer|n[uú]m[eé]ro|shirt|jersey)"
SHIRT_HEADING = f"(shirt|jersey|squad|kit|uniform|back|rug|rücken|trikot){NUMBER_HEADING}|dorsal"
OTHER_COUNTS = "(^|_)(age|height|weight|caps|goals|assists|apps|appearances|games|matches|minutes|rating|cards)(_|$)"


@back_end_errors()
def read_line_up(path: Path, team_names: Mapping[str, str]) -> list[Entry]:
    """`team_names` are the run's, by `home` and `away`: the file may call the teams by either."""
    headings = _number_columns(path)
    table = read_table(path, ["name"], ["team", *headings], numbers=headings)
    if table.empty:
        raise InputError(f"{path} lists no players")
    refuse_rows(table["name"] == "", table["name"], "every player needs a name", path)
    numbers = pd.Series(None, table.index, float)
    for heading in headings:
        given = table[heading]
        is_odd = given.notna() & ~given.isin(range(LARGEST_NUMBER + 1))
        refuse_rows(is_odd, given, "expected a whole shirt number", path)
        numbers = numbers.fillna(given).rename(heading)
        differs = given.notna() & (given != numbers)
        refuse_rows(differs, given, f"column {headings[0]} differs; head the right one `shirt number`", path)
    sides = {_tidy(name).casefold(): side for side, club in team_names.items() for name in (club, side)}
    clubs = table["team"].map(_tidy) if "team" in table else pd.Series("", table.index)
    teams = clubs.map(lambda club: sides.get(club.casefold(), club))
    worn_before = numbers.groupby([teams.str.casefold(), numbers]).cumcount()
    # Players with no team may be of either.
    refuse_rows(worn_before > (teams == ""), numbers, "that number is given twice in a team", path)
    return [
        Entry(_tidy(name), None if pd.isna(number) else int(number), team)
        for name, number, team in zip(table["name"], numbers, teams, strict=True)
    ]


def _number_columns(path: Path) -> list[str]:
    """Those headed as the shirt's, or else just as a number. With neither, no column may look like shirt numbers."""
    names = column_names(path, ["name"])
    for pattern in (SHIRT_HEADING, NUMBER_HEADING):
        if headings := [name for name in names if re.fullmatch(pattern, re.sub("[_.:]", "", name))]:
            return headings
    others = [name for name in names if name not in ("name", "team") and not re.search(OTHER_COUNTS, name)]
    table = read_table(path, ["name"], [name for name in others if names.count(name) == 1])
    for name, cells in table.drop(columns="name").items():
        if 2 * cells.str.fullmatch(r"#?\d{1,3}([.,]0*)?").sum() > (cells != "").sum():
            raise InputError(f"{path}: {name} may hold the shirt numbers; head that column `number`, or remove it")
    return []


def _tidy(text: str) -> str:
    """One space between words, and each accent joined to its letter."""
    return unicodedata.normalize("NFKC", " ".join(text.split()))
