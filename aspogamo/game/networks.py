"""Who passes to whom."""

from typing import NamedTuple

import pandas as pd

from aspogamo.errors import InputError
from aspogamo.game.event import KICKS, LIKELY
from aspogamo.run.run import Run
from interpolation.course import TEAMS


class PassNetwork(NamedTuple):
    players: pd.DataFrame  # player, x, y, passes, received: the mean place of both, attacking to the right
    links: pd.DataFrame  # player, to_player, passes: the commonest first


def attacking_right(run: Run, events: pd.DataFrame) -> pd.DataFrame:
    """Rows of `run.events`, each turned so that its own team attacks to the right."""
    turns = events["period"].map(run.match.home_attacks) * (2 * (events["team"] == "home") - 1)
    return events.assign(**{name: events[name] * turns for name in ("x", "y", "end_x", "end_y")})


def pass_network(run: Run, team: str, period: int | None = None, least_confidence: float = LIKELY) -> PassNetwork:
    """From one team's complete passes, restarts included."""
    if team not in TEAMS:
        raise InputError(f"There is no team {team!r}: choose home or away")
    events = run.events
    is_wanted = (events["team"] == team) & ((events["period"] == period) | (period is None))
    is_complete = events["type"].isin(KICKS) & (events["outcome"] == "complete")
    passes = attacking_right(run, events[is_wanted & is_complete & (events["confidence"] >= least_confidence)])
    passes = passes.astype({"player": str, "to_player": str})
    made = passes[["player", "x", "y"]].assign(passes=1, received=0)
    taken = passes[["to_player", "end_x", "end_y"]].set_axis(["player", "x", "y"], axis=1).assign(passes=0, received=1)
    totals = {"x": "mean", "y": "mean", "passes": "sum", "received": "sum"}
    players = pd.concat([made, taken]).groupby("player").agg(totals).reset_index()
    return PassNetwork(players, passes.value_counts(["player", "to_player"]).rename("passes").reset_index())
