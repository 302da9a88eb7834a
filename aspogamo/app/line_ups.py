"""A line-up as the user types or pastes it: a player a line, with any shirt number first or last."""

import re

from aspogamo.app.actions import Request
from aspogamo.errors import InputError
from aspogamo.football.line_up import Entry
from interpolation.course import TEAMS


class TypedLineUp(Request):
    home: str = ""
    away: str = ""

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for team in TEAMS:
            for line in filter(str.strip, getattr(self, team).splitlines()):
                entry = _entry(line, team)
                if entry.number is not None and any(other[1:] == entry[1:] for other in entries):
                    raise InputError(f"The number {entry.number} is given twice in the {team} team's line-up")
                entries.append(entry)
        return entries


def _entry(line: str, team: str) -> Entry:
    words = " ".join(line.split())
    if numbered := re.fullmatch(r"#?(\d{1,3})[ .,;:)-]+(.+)", words):
        return Entry(numbered[2], int(numbered[1]), team)
    if numbered := re.fullmatch(r"(.+?)[ ,;:(#-]+(\d{1,3})\)?", words):
        return Entry(numbered[1], int(numbered[2]), team)
    if words.isdecimal():
        raise InputError(f"The number {words} has no name in the {team} team's line-up")
    return Entry(words, None, team)
