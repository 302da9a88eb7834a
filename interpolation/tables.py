"""Read a CSV file as people and spreadsheets save it.

The separator, letter case, column order, spaces, empty rows and titles above the header do not matter.
Rows are indexed by their line in the file, so that any later check can name the line at fault.
"""

import csv
import io
import re
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from interpolation.errors import InputError

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 50  # a header further down than this is no header
EMPTY_WORDS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")  # what tools write for a missing number
EITHER_MARK = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"  # 1.234 or 1,234: a fraction or a thousand


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f'{path} is not UTF-8 text; in a spreadsheet, save it as "CSV UTF-8"') from error


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), numbers: Collection[str] = ()
) -> pd.DataFrame:
    """The wanted columns that the file has: `numbers` as floats (NaN if empty), the rest as stripped text.

    Column names are given in lower case, with underscores for spaces.
    """
    text = read_text(path)
    header_line, separator, names = _find_header(text, required, path)
    wanted = [name for name in (*required, *optional) if name in names]
    for name in wanted:
        if names.count(name) > 1:
            raise InputError(f"{path}, line {header_line}: there are two columns named {name}")
    cells = _read_cells(text, header_line, separator, len(names), path)
    table = pd.DataFrame({name: cells[names.index(name)].str.strip() for name in wanted})
    repeats_header = table[required[0]].str.lower() == required[0]
    table = table[(table != "").any(axis=1) & ~repeats_header]
    numeric = [name for name in wanted if name in numbers]
    decimal_marks = _decimal_marks(table[numeric])
    return table.assign(**{name: _to_numbers(table[name], decimal_marks, path) for name in numeric})


def column_names(path: Path, required: Sequence[str]) -> list[str]:
    """Every column of the file, as `read_table` names it. One with no heading is named by its place: column_3."""
    return _find_header(read_text(path), required, path)[2]


def refuse_rows(bad: pd.Series, values: pd.Series, problem: str, path: Path) -> None:
    """Raise for the first bad row of a table from `read_table`, quoting its value."""
    if bad.any():
        line, value = next(iter(values[bad].items()))
        shown = "empty" if pd.isna(value) or value == "" else repr(value) if isinstance(value, str) else f"{value:g}"
        raise InputError(f"{path}, line {line}: {values.name} is {shown}; {problem}")


def _find_header(text: str, required: Sequence[str], path: Path) -> tuple[int, str, list[str]]:
    """The first line that names every required column: its number, its separator and its names."""
    fewest_missing = list(required)
    for number, line in enumerate(islice(io.StringIO(text), MAX_TITLE_LINES), start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
            names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) or f"column_{n}" for n, cell in enumerate(cells, 1)]
            missing = [name for name in required if name not in names]
            if not missing:
                return number, separator, names
            fewest_missing = min(fewest_missing, missing, key=len)
    raise InputError(f"{path} has no column {', '.join(fewest_missing)}; its header must name {', '.join(required)}")


def _read_cells(text: str, header_line: int, separator: str, width: int, path: Path) -> pd.DataFrame:
    body = text.split("\n", header_line)[header_line:]
    # A first row of spare columns sets the width, so that a cell too many is seen and never shifts the others.
    spare_row = separator * (2 * width) + "\n"
    try:
        cells = pd.read_csv(
            io.StringIO("".join(["\n" * (header_line - 1), spare_row, *body])),
            sep=separator,
            names=range(2 * width + 1),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise InputError(f"{path} is not a table: {str(error).split('error:')[-1].strip()}") from error
    cells.index += 1
    if '"' in text:  # a quoted cell may run over several lines
        breaks = cells.apply(lambda column: column.str.count("\n")).sum(axis=1)
        cells.index += (breaks.cumsum() - breaks).to_numpy(int)
    cells = cells[~cells[0].str.startswith("#") | (cells[1] != "")]
    too_wide = (cells.iloc[:, width:] != "").any(axis=1)
    if too_wide.any():
        raise InputError(f"{path}, line {too_wide.idxmax()}: more cells than the header has; is there a stray comma?")
    return cells


def _decimal_marks(cells: pd.DataFrame) -> set[str]:
    """Which of point and comma the file is sure to use before a fraction."""
    if not any(cells[name].str.contains(",", regex=False).any() for name in cells):
        return {"."}
    values = pd.concat([cells[name] for name in cells])
    telling = values[~values.str.fullmatch(EITHER_MARK)]
    return {mark for mark in ".," if telling.str.contains(rf"\{mark}\d+$").any()}


def _to_numbers(cells: pd.Series, decimal_marks: set[str], path: Path) -> pd.Series:
    text = cells.str.replace("\N{MINUS SIGN}", "-").str.replace("[ '\N{NO-BREAK SPACE}\u202f]", "", regex=True)
    if len(decimal_marks) == 1:
        (thousands_mark,) = {".", ","} - decimal_marks
        grouped = text.str.fullmatch(rf"[+-]?\d{{1,3}}(\{thousands_mark}\d{{3}})+([.,]\d*)?")
        text = text.mask(grouped, text.str.replace(thousands_mark, "", regex=False))
    else:
        unclear = text.str.fullmatch(EITHER_MARK) & text.str.contains(",", regex=False)
        refuse_rows(unclear, cells, "write it with a decimal point and no thousands mark", path)
    numbers = pd.to_numeric(text.str.replace(",", ".", regex=False), errors="coerce").astype(float)
    refuse_rows(~text.str.lower().isin(EMPTY_WORDS) & ~np.isfinite(numbers), cells, "expected a number", path)
    return numbers
