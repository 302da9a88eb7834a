"""The places that a match has for people, and the numbers that go with them."""

from collections.abc import Iterable
from typing import NamedTuple

from aspogamo.identity.constraints import Departure

TEAMS = ("home", "away", "official")
ROLES = ("player", "goalkeeper", "referee")
FIRST_SUBSTITUTE = 12


class Squad(NamedTuple):
    """People who could be taken for one another. Slot 0 starts with `first_number`."""

    team: str
    role: str
    first_number: int
    size: int


SQUADS = (
    Squad("home", "player", 2, 10),
    Squad("away", "player", 2, 10),
    Squad("home", "goalkeeper", 1, 1),
    Squad("away", "goalkeeper", 1, 1),
    Squad("official", "referee", 1, 1),
    Squad("official", "referee", 2, 1),
    Squad("official", "referee", 3, 1),
)
HOME_OUTFIELD, AWAY_OUTFIELD, HOME_KEEPER, AWAY_KEEPER, REFEREE, NEAR_ASSISTANT, FAR_ASSISTANT = range(len(SQUADS))
NOBODY = len(SQUADS)


class Change(NamedTuple):
    frame: int
    squad: int
    slot: int
    successor: int | None  # the substitute's number; None after a sending-off


class LineUp:
    """Which slot each number plays in, and when slots change hands."""

    def __init__(self, departures: Iterable[Departure]) -> None:
        self.slots_by_player = {
            (squad.team, squad.first_number + slot): (index, slot)
            for index, squad in enumerate(SQUADS)
            for slot in range(squad.size)
        }
        self.changes: list[Change] = []
        next_numbers = dict.fromkeys(TEAMS, FIRST_SUBSTITUTE)
        for team, player, frame, substituted in sorted(departures, key=lambda departure: departure.frame):
            if (squad_slot := self.slots_by_player.get((team, player))) is None:
                continue  # a substitute whose own entry has been undone
            self.changes.append(Change(frame, *squad_slot, next_numbers[team] if substituted else None))
            if substituted:
                self.slots_by_player[team, next_numbers[team]] = squad_slot
                next_numbers[team] += 1
