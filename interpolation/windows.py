"""A long table as a series of short ones, so that only one of them need be in memory."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Protocol

import pandas as pd
from pandas.api.types import union_categoricals


class Windows(Protocol):
    """A list, or anything else that gives back in order the tables that were put in."""

    def append(self, window: pd.DataFrame, /) -> None: ...

    def __iter__(self) -> Iterator[pd.DataFrame]: ...


def joined(windows: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One table. Labels stay categories, though a later window may have more of them."""
    first, *others = windows
    parts = [part for part in (first, *others) if len(part)] or [first]
    for name, dtype in first.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype) and any(part[name].dtype != dtype for part in parts):
            wider = union_categoricals([part[name].array[:0] for part in parts]).dtype
            parts = [part.assign(**{str(name): part[name].astype(wider)}) for part in parts]
    return pd.concat(parts, ignore_index=True)


def between(table: pd.DataFrame, column: str, start: float, stop: float) -> pd.DataFrame:
    """The rows from `start` up to but not including `stop`, of a table in order of that column. Nothing is copied."""
    return table.iloc[slice(*(bisect_left(table[column].to_numpy(), bound) for bound in (start, stop)))]
