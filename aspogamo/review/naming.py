"""No name or number is given twice, or across the teams, unnoticed."""

from collections.abc import Sequence

from aspogamo.errors import Refusal
from aspogamo.football.line_up import Entry
from aspogamo.football.match import Match
from aspogamo.football.players import team_and_ordinal
from aspogamo.review.corrections import OTHER_TEAM


class Doubt(Refusal):
    """An edit that is more often a slip than meant. It is made if the user insists."""


def check_number(match: Match, entry: Entry, player: str) -> None:
    """Refuse a team-mate's number. `entry` is what `player` is to be called."""
    for other, number in match.numbers.items():
        if number == entry.number and other != player and team_and_ordinal(other)[0] == entry.team:
            wearer = match.names.get(other, "Another player")
            raise Refusal(
                f"{wearer} already wears {number} for {match.team_names[entry.team]}. "
                "Choose that player if this is the same person, or change that number first."
            )


def check_name(match: Match, entry: Entry, player: str, line_up: Sequence[Entry]) -> None:
    """Question a name that someone else has, here or in the other team's line-up. Two players can share one."""
    name = entry.name.casefold()
    for other, used in match.names.items():
        if name and used.casefold() == name and other != player:
            raise Doubt(f"{match.team_names[team_and_ordinal(other)[0]]} already have a player called {used}.")
    if {listed.team for listed in line_up if listed.name.casefold() == name} == {OTHER_TEAM[entry.team]}:
        raise Doubt(f"The line-up has {entry.name} playing for {match.team_names[OTHER_TEAM[entry.team]]}.")
