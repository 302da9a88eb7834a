"""The slots that a match has for people, and the ordinals that go with them."""

from typing import NamedTuple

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
