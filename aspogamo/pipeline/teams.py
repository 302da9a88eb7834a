"""What a line-up tells: which kit is which team, what the teams are called, and who wears each number."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from aspogamo.errors import InputError
from aspogamo.football.line_up import Entry
from aspogamo.football.match import Match
from aspogamo.football.players import team_and_ordinal
from aspogamo.identity.shirt_numbers import number_readings
from aspogamo.review.line_up import read_line_up
from aspogamo.scratch import Table
from aspogamo.settings import Settings
from interpolation.course import TEAMS
from interpolation.linking.shirts import number_shares
from interpolation.parts import sums_by

TRACK_LIMIT = 3.0  # log ratio: no one track decides
SURE = 4.0


def read_squads(settings: Settings) -> tuple[list[Entry], dict[str, str]]:
    """The line-up with its teams as `home` and `away`, and their names. Unless it says, the first team is home."""
    names = settings.team_names
    if not settings.line_up:
        return [], names
    entries = read_line_up(Path(settings.line_up), names)
    clubs = {entry.team.casefold(): entry.team for entry in entries if entry.team not in ("", *TEAMS)}
    free = [team for team in TEAMS if all(entry.team != team for entry in entries)]
    if len(clubs) > len(free):
        listed = ", ".join(dict.fromkeys(entry.team for entry in entries if entry.team))
        raise InputError(f"{settings.line_up} lists more than two teams: {listed}")
    if all(entry.number is None for entry in entries):
        raise InputError(f"{settings.line_up} has no shirt numbers, by which alone a video's players can be named")
    sides = dict(zip(clubs, free, strict=False))
    named = {side: clubs[club] for club, side in sides.items() if names[side].lower() == side}
    return [entry._replace(team=sides.get(entry.team.casefold(), entry.team)) for entry in entries], names | named


def kits_by_numbers(tracks: Table, entries: Sequence[Entry]) -> str | None:
    """Whether the line-up's home team wears the `home` kit or the `away` one, if the shirts that were read tell."""
    log_odds = _as_listed(tracks, entries) if any(entry.team for entry in entries) else 0
    return "home" if log_odds >= SURE else "away" if log_odds <= -SURE else None


def with_listed_names(match: Match) -> Match:
    """For those who have a number and no name yet."""
    names = {}
    for player, number in match.numbers.items():
        team = team_and_ordinal(player)[0]
        wearers = [entry.name for entry in match.line_up if entry.number == number and entry.team in (team, "")]
        if len(wearers) == 1:
            names[player] = wearers[0]
    return replace(match, names=names | match.names)


def _as_listed(tracks: Table, entries: Sequence[Entry]) -> float:
    """The log odds that the home kit is the home team's. A team that is not listed may wear any number."""
    rows, log_ratios = number_readings(tracks)
    read, owners, counts = np.unique(tracks["track"].to_numpy()[rows], return_inverse=True, return_counts=True)
    totals = sums_by(owners, len(read), log_ratios)
    leads = np.bincount(owners, (tracks["p_home"] - tracks["p_away"]).to_numpy()[rows]) / counts
    fits = []
    for team in TEAMS:
        listed = {entry.number for entry in entries if entry.team == team}
        fits.append(logsumexp(totals + np.log(number_shares(listed)), axis=1))
    return float(leads @ (fits[0] - fits[1]).clip(-TRACK_LIMIT, TRACK_LIMIT))
