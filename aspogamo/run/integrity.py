"""A run's tables are read only as they were written: a spreadsheet cuts long ones short, and rounds numbers."""

from pathlib import Path

import pandas as pd

from aspogamo.errors import InputError
from aspogamo.run.folder import Folder, digest
from aspogamo.run.tables import read_table

SPREADSHEET_ROWS = 2**20 - 1  # all that Excel and Calc keep below a header


def read_unchanged(path: Path, written_digest: str | None) -> pd.DataFrame:
    """Version 0.1 kept its digests only in the ledger, which a folder may lose in the mail."""
    folder = Folder(path.parent)
    if written_digest:
        is_changed = digest(path) != written_digest
    else:
        is_changed = folder.has_ledger and not folder.may_write(path.name)
    if not is_changed:
        table = read_table(path)
        if written_digest or folder.has_ledger or len(table) != SPREADSHEET_ROWS:
            return table
    raise InputError(
        f"{path} was changed or cut short after aspogamo wrote it, perhaps by a spreadsheet: "
        "put the original back, or move it away and repeat the command that made it"
    )
