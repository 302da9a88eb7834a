"""A player as a line-up lists him."""

from typing import NamedTuple


class Entry(NamedTuple):
    name: str
    number: int | None = None
    team: str = ""  # `home` or `away` where that is known; otherwise as the file has it
