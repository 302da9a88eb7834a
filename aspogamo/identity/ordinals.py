"""Keeping the ordinals that the user saw.

They are arbitrary, and a new pixel pass or a new release may deal them otherwise. So the first track that the user
gave to each ordinal says which player it means, and only later labels move tracks.
"""

from collections.abc import Sequence

import numpy as np

from aspogamo.identity.answer import Answer
from aspogamo.identity.assignment import NO_SLOT
from aspogamo.identity.changes import slots_by_player
from aspogamo.identity.constraints import Label
from aspogamo.identity.squads import SQUADS
from aspogamo.identity.tracklets import Tracklets


def renumbering(unaided: Answer, tracklets: Tracklets, labels: Sequence[Label]) -> np.ndarray:
    """(squads, slots + 1): the slot that each of the unaided answer's becomes. The last column keeps NO_SLOT."""
    size, starters = max(squad.size for squad in SQUADS), slots_by_player(())
    slots = np.tile([*range(size), NO_SLOT], (len(SQUADS), 1))
    meant: set[tuple[int, int]] = set()
    for label in labels:
        place, tracklet = starters.get((label.team or "", label.player or 0)), tracklets.find(label.sighting)
        if place is None or tracklet is None or place in meant:
            continue
        (squad, slot), row = place, tracklets.rows[tracklets.first[tracklet]]
        shown = int(slots[squad, unaided.slots[row]])
        if unaided.squads[row] == squad and shown != NO_SLOT and (squad, shown) not in meant:
            is_shown, is_given = slots[squad] == shown, slots[squad] == slot
            slots[squad, is_shown], slots[squad, is_given] = slot, shown
        meant.add(place)
    return slots
