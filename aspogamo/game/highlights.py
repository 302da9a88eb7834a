"""The passages that a coach asks to see: a span of the video for each possession, event, high press and touch."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aspogamo.errors import InputError
from aspogamo.game.event import LIKELY, RESTARTS, SHOT_OUTCOMES
from aspogamo.game.networks import attacking_right
from aspogamo.game.zones import ZONES, third_of
from aspogamo.run.positions import squads
from aspogamo.run.run import Run
from interpolation.course import TEAMS

# The seconds shown before and after each kind.
MARGINS_S = {
    "possession": (2, 2),
    "goal": (12, 5),
    "shot": (6, 3),
    **dict.fromkeys(RESTARTS, (3, 6)),
    "turnover": (5, 5),
    "high_press": (4, 5),
    "pressure": (3, 3),
    "pass": (3, 2),
    "carry": (2, 2),
    "touch": (2, 2),
}
COLUMNS = ["kind", "period", "time_s", "end_time_s", "team", "player", "to_player", "outcome", "zone", "confidence"]
ONE_PRESS_S = 4.0  # pressures closer together than this are one press
SHORTEST_POSSESSION_S = 2.0
LONGEST_STEP_S = 1.5  # between two rows of one possession


@dataclass(frozen=True)
class Choice:
    """Which highlights are wanted. `player` is an identity, such as `home_7`, or a name."""

    kinds: Collection[str]
    team: str | None = None
    player: str | None = None
    least_confidence: float = LIKELY


def highlights(run: Run, choice: Choice) -> pd.DataFrame:
    """`COLUMNS`, `inferred`, and the `start_s` and `stop_s` of the span to show, in order of time."""
    if unknown := [kind for kind in choice.kinds if kind not in MARGINS_S]:
        raise InputError(f"There is no event {unknown[0]!r}: choose from {', '.join(MARGINS_S)}")
    events = attacking_right(run, run.events[run.events["confidence"] >= choice.least_confidence])
    events = events.astype({"team": str, "player": str}).assign(kind=events["type"])
    events["zone"] = np.where(events["x"].isna(), "", np.array(ZONES)[third_of(events["x"].to_numpy(), run.pitch)])
    at_goal = events[events["outcome"].isin(SHOT_OUTCOMES) | (events["type"] == "penalty")]
    parts = [
        events,
        at_goal[at_goal["type"] != "shot"].assign(kind="shot"),
        at_goal[at_goal["outcome"] == "goal"].assign(kind="goal"),
        _high_presses(events),
        *_spells(run),
    ]
    table = pd.concat([part.reindex(columns=[*COLUMNS, "inferred"]) for part in parts], ignore_index=True)
    is_chosen = table["kind"].isin(list(choice.kinds))
    if choice.team is not None:
        is_chosen &= table["team"] == _team(run, choice.team)
    if choice.player is not None:
        is_chosen &= table["player"].isin(_players(run, choice.player))
    table = table[is_chosen].astype(dict.fromkeys(["player", "to_player", "outcome", "zone"], "str"))
    table = table.fillna(dict.fromkeys(["player", "to_player", "outcome", "zone"], "") | {"inferred": 0})
    before_s, after_s = np.reshape([MARGINS_S[kind] for kind in table["kind"]], (-1, 2)).T
    table = table.assign(start_s=(table["time_s"] - before_s).clip(lower=0), stop_s=table["end_time_s"] + after_s)
    return table.sort_values(["period", "time_s"], kind="stable", ignore_index=True)


def _team(run: Run, wanted: str) -> str:
    for team in TEAMS:
        if wanted.casefold() in (team, run.team_names[team].casefold()):
            return team
    raise InputError(f"There is no team {wanted!r}: choose home or away")


def _players(run: Run, wanted: str) -> list[str]:
    players = squads(run)
    is_wanted = (players[["player", "name"]].map(str.casefold) == wanted.casefold()).any(axis=1)
    if not (wanted and is_wanted.any()):
        raise InputError(f"There is no player {wanted!r}: give a `player` or a `name` from players.csv")
    return players.loc[is_wanted, "player"].tolist()


def _high_presses(events: pd.DataFrame) -> pd.DataFrame:
    """Runs of one team's pressures in the third of the pitch that it attacks."""
    high = events[(events["type"] == "pressure") & (events["zone"] == ZONES[-1])]
    is_new = (high["time_s"] - high["end_time_s"].shift() > ONE_PRESS_S) | _changes(high[["period", "team"]])
    presses = high.groupby(is_new.cumsum())
    lasts = {"end_time_s": presses["end_time_s"].max(), "outcome": presses["outcome"].last()}
    return presses.first().assign(kind="high_press", confidence=presses["confidence"].max(), **lasts)


def _spells(run: Run) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each team's possessions, and each player's touches."""
    play = run.play[run.play["in_play"] == 1]
    is_cut = (play["time_s"].diff() > LONGEST_STEP_S) | (play.index.to_series().diff() > 1)

    def runs(column: str) -> pd.DataFrame:
        groups = play.groupby((is_cut | _changes(play[["period", column]])).cumsum())
        table = groups[["period", "time_s", column]].first().assign(end_time_s=groups["time_s"].last())
        return table[table[column] != ""].astype({column: str})

    possessions = runs("possession").rename(columns={"possession": "team"}).assign(kind="possession")
    touches = runs("holder").rename(columns={"holder": "player"}).assign(kind="touch")
    teams = squads(run).set_index("player")["team"]
    is_long = possessions["end_time_s"] - possessions["time_s"] >= SHORTEST_POSSESSION_S
    return possessions[is_long], touches.assign(team=touches["player"].map(teams))


def _changes(table: pd.DataFrame) -> pd.Series:
    return (table != table.shift()).any(axis=1)
