"""A run's tables are read only as they were written: a spreadsheet cuts long ones short, and rounds numbers."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from aspogamo.errors import InputError
from aspogamo.run.folder import Folder, digest
from aspogamo.run.tables import read_table, read_windows

SPREADSHEET_ROWS = 2**20 - 1  # all that Excel and Calc keep below a header


def read_unchanged(path: Path, written_digest: str | None, in_windows: bool = False) -> Iterator[pd.DataFrame]:
    """The table, or its windows. Version 0.1 kept its digests only in the ledger, which a folder may lose."""
    folder = Folder(path.parent)
    if written_digest:
        is_changed = digest(path) != written_digest
    else:
        is_changed = folder.has_ledger and not folder.may_write(path.name)
    if not is_changed:
        row_count = 0
        for window in read_windows(path) if in_windows else [read_table(path)]:
            row_count += len(window)
            yield window
        if written_digest or folder.has_ledger or row_count != SPREADSHEET_ROWS:
            return
    raise InputError(
        f"{path} was changed or cut short after aspogamo wrote it, perhaps by a spreadsheet: "
        "put the original back, or move it away and repeat the command that made it"
    )
