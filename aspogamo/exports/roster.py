"""What other formats demand of every player, and of the periods, whether or not the user has supplied it."""

from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd

from aspogamo.errors import InputError
from aspogamo.football.match import PERIOD_STARTS_S, Match
from aspogamo.football.players import team_and_ordinal
from aspogamo.run.positions import BALL, Positions

FIRST_IDS = {"home": 1000, "away": 2000, "official": 3000}  # so that `away_7` is 2007
PERIOD_COUNT = 4  # two halves and extra time


def integer_id(player: str) -> int:
    """A tracked person's identity, for formats that take only numbers."""
    team, ordinal = team_and_ordinal(player)
    return FIRST_IDS[team] + ordinal


def roster(positions: Positions) -> pd.DataFrame:
    """`positions.players` with a name and a shirt number for everyone, and with `is_starter` and `id`.

    The unnamed go by their identity. They wear its number, or the lowest free one where a named teammate has that.
    Namesakes are told apart by their identities. `id` is the identity, unless that is a user's own label with
    characters that other tools' parsers stop at.
    """
    players = positions.players
    numbers = players["number"].copy()
    for _, team in players.groupby("team"):
        for row in team.index[team["number"].isna()]:
            worn = {0, *numbers[team.index].dropna()}
            wanted = team_and_ordinal(team["player"][row])[1]
            numbers.loc[row] = wanted if wanted not in worn else next(n for n in count(1) if n not in worn)
    names = players["name"].where(players["name"] != "", players["player"])
    names = names.mask(names.duplicated(keep=False), names + " (" + players["player"] + ")")
    is_plain = players["player"].str.fullmatch("[A-Za-z0-9_]+")
    ids = players["player"].where(is_plain, [f"player{row}" for row in players.index])
    return players.assign(id=ids, name=names, number=numbers.astype(int), is_starter=positions.present[0, :BALL])


def period_rows(positions: Positions) -> dict[int, tuple[int, int]]:
    """The first and last row of each period."""
    numbers, firsts, counts = np.unique(positions.periods, return_index=True, return_counts=True)
    if numbers[0] < 1 or numbers[-1] > PERIOD_COUNT:
        raise InputError(f"This format has periods 1 to {PERIOD_COUNT}, and the run has {numbers[0]} to {numbers[-1]}")
    return dict(zip(numbers.tolist(), zip(firsts.tolist(), (firsts + counts - 1).tolist(), strict=True), strict=True))


def period_seconds(match: Match, periods: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """Since each period's kick-off by the match clock; in a period with no clock, since its first position."""
    seconds, clock_s = np.zeros(len(times_s)), match.clock_s(times_s)
    for period in match.periods:
        rows = periods == period.number
        leads_s = pd.Series(clock_s[rows] - PERIOD_STARTS_S.get(period.number, np.nan) - times_s[rows])
        seconds[rows] = times_s[rows] + leads_s.ffill().bfill().fillna(-period.start_s)
    return seconds.clip(0).round(3)


def home_starts_rightwards(positions: Positions) -> bool:
    """Whether home attacks to the right in the first half, which the run itself may not hold."""
    period, direction = next(iter(positions.home_attacks.items()))
    return (direction > 0) == (period % 2 == 1)


def changing_ends(positions: Positions) -> Positions:
    """With any period turned round in which the teams have not changed ends, since kloppy assumes that they do."""
    assumed = np.where((positions.periods % 2 == 1) == home_starts_rightwards(positions), 1, -1)
    turns = (assumed * positions.attacks("home")).astype(np.int8)
    return replace(positions, places_m=positions.places_m * turns[:, None, None])
