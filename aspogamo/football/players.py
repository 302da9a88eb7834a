"""The `player` of the tables, such as `home_7`. Its ordinal is no shirt number: 1 keeps goal, 2 to 11 do not."""

from interpolation import course

KEEPER, FIRST_SUBSTITUTE = course.KEEPER_NUMBER, course.FIRST_SUBSTITUTE
FIRST_FOUND_SUBSTITUTE = 31  # in a video, those whom the user did not mark count from here


def player_id(team: str, ordinal: int) -> str:
    return f"{team}_{ordinal}"


def team_and_ordinal(player: str) -> tuple[str, int]:
    """The inverse of `player_id`. A label of the user's that ends in no number has the ordinal 0."""
    team, _, ending = player.rpartition("_")
    return team, int(ending) if ending.isdecimal() else 0
