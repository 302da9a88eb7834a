"""A player as a line-up lists him."""

from typing import NamedTuple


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
