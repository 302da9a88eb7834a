"""Events and players in words, for captions and labels."""

from aspogamo.football.match import Match

HYPHENATED = ("throw_in", "kick_off")


def event_words(name: str) -> str:
    """A type, an outcome or a zone."""
    return name.replace("_", "-" if name in HYPHENATED else " ")


def player_words(match: Match, player: str) -> str:
    """The shirt number and the name, as far as they are known; else the identity."""
    return f"{match.numbers.get(player, '')} {match.names.get(player, '')}".strip() or player
