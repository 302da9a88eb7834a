"""Who holds each slot when. A spell is one player's time in a slot."""

from collections.abc import Iterable

import numpy as np

from interpolation.linking.evidence import Change
from interpolation.match import NOBODY


class Spells:
    """The starters' spells have the numbers of their slots. The substitutes' follow, in order of time."""

    def __init__(self, slots: int, changes: Iterable[Change] = ()) -> None:
        self.size, self.changes = slots, sorted(changes)
        entries = [change for change in self.changes if not change.closes]
        self.slots = np.array([*range(slots), *(change.slot for change in entries)])

    def __len__(self) -> int:
        return len(self.slots)

    def at(self, clock_s: np.ndarray) -> np.ndarray:
        """(times, slots): the spell in each slot, or NOBODY."""
        spells, spell = np.tile(np.arange(self.size), (len(clock_s), 1)), self.size
        for change in self.changes:
            spells[clock_s >= change.clock_s, change.slot] = NOBODY if change.closes else spell
            spell += not change.closes
        return spells
