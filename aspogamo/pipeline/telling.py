"""What the user has said of the match, in the settings and in the corrections, written into its record."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from aspogamo.football.match import PERIOD_STARTS_S, ClockSpan, Match
from aspogamo.football.players import team_and_ordinal
from aspogamo.identity.linking import Linked
from aspogamo.pipeline.teams import with_listed_names
from aspogamo.review.corrections import Corrections
from aspogamo.settings import Settings
from interpolation.course import Period, SendingOff

SAME_CARD_S = 300.0  # a card given in the settings and again in the app is put within this of itself


def told(match: Match, settings: Settings, corrections: Corrections, times_s: np.ndarray) -> Match:
    """`match` has its periods. `times_s` are those of the video's frames."""
    match = with_stated_sendings_off(corrections.with_departures(match, times_s), settings)
    if not settings.kick_offs or match.clock:
        return match
    known = [period for period in match.periods if period.number in PERIOD_STARTS_S]
    clock = tuple(ClockSpan(period.start_s, period.end_s, PERIOD_STARTS_S[period.number]) for period in known)
    return replace(match, clock=clock)


def named(linked: Linked, corrections: Corrections) -> Match:
    """With the user's names and numbers, then the numbers that were read, then the line-up's names for those."""
    confirmed = linked.confirmed_players
    confirmed |= {old for old, new in linked.renamed.items() if new in confirmed}
    given = corrections.with_names(replace(linked.match, numbers={}), confirmed, linked.seen_players)
    names = {linked.renamed.get(player, player): name for player, name in given.names.items()}
    numbers = {linked.renamed.get(player, player): number for player, number in given.numbers.items()}
    taken = {(team_and_ordinal(player)[0], number) for player, number in numbers.items()}
    read = {
        player: number
        for player, number in linked.match.numbers.items()
        if (team_and_ordinal(player)[0], number) not in taken
    }
    return with_listed_names(replace(given, names=names, numbers=read | numbers))


def with_stated_ends(periods: list[Period], settings: Settings) -> list[Period]:
    """Each end in the settings closes the period that is then being played."""
    return [
        replace(period, end_s=min([period.end_s, *(end_s for end_s in settings.period_ends if end_s > period.start_s)]))
        for period in periods
    ]


def with_stated_play(periods: list[Period], live_s: np.ndarray) -> list[Period]:
    """Each of the times that the user marked as live goes to the nearest period."""
    if not periods:
        return periods
    nearest = np.searchsorted([(period.end_s + later.start_s) / 2 for period, later in pairwise(periods)], live_s)
    times_s = (np.r_[period.start_s, period.end_s, live_s[nearest == place]] for place, period in enumerate(periods))
    return [
        replace(period, start_s=float(its_s.min()), end_s=float(its_s.max()))
        for period, its_s in zip(periods, times_s, strict=True)
    ]


def with_stated_sendings_off(match: Match, settings: Settings) -> Match:
    """Add those of the settings, but for any that the match already has."""
    stated = [
        SendingOff(team, period or match.last_period_begun(time_s), time_s)
        for team, period, time_s in settings.sendings_off
    ]
    for known in match.sendings_off:
        near = [off for off in stated if off.team == known.team and abs(off.time_s - known.time_s) <= SAME_CARD_S]
        if near:
            stated.remove(min(near, key=lambda off: abs(off.time_s - known.time_s)))
    return replace(match, sendings_off=tuple(sorted([*match.sendings_off, *stated], key=lambda off: off.time_s)))
