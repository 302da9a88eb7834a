"""The slots that a match has for people, and the ordinals that go with them."""

from typing import NamedTuple

from aspogamo.football.match import Match
from aspogamo.football.players import team_and_ordinal

TEAMS = ("home", "away", "official")
ROLES = ("player", "goalkeeper", "referee")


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


def slots_by_player(match: Match) -> dict[tuple[str, int], tuple[int, int]]:
    """The squad and the slot of each team and ordinal, substitutes included."""
    slots = {
        (squad.team, squad.first_number + slot): (index, slot)
        for index, squad in enumerate(SQUADS)
        for slot in range(squad.size)
    }
    for change in match.handovers:
        slots[team_and_ordinal(change.substitute)] = slots[team_and_ordinal(change.player)]
    return slots
