"""A video by the method of Penn et al., which is handed positions alone and assigns them itself."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from aspogamo.football.match import Match
from aspogamo.pipeline.results import estimate_paths
from aspogamo.run.folder import Folder
from aspogamo.run.spool import Windowed, whole
from aspogamo.settings import Settings
from interpolation.handovers import as_starters, with_substitutes

MOST_VOTERS = 20_000  # sightings
SAME_PLACE_M = 1.5


def estimate_unnamed_paths(
    folder: Folder,
    observations: pd.DataFrame,
    views: pd.DataFrame,
    settings: Settings,
    match: Match,
    times: pd.DataFrame,
) -> tuple[Windowed, Match]:
    """Each path is then called after the player whom it mostly follows."""
    cards = tuple(replace(off, player=None, new_keeper=None) for off in match.sendings_off)
    positions = observations.drop(columns=["player", "track", "number", "name_confidence"])
    paths, _ = estimate_paths(
        folder, positions, views, settings, replace(match, sendings_off=cards, substitutions=()), times
    )
    tracking = whole(paths)
    names = _followed(tracking, as_starters(observations, match)[0], times)
    tracking["player"] = tracking["player"].cat.rename_categories(names)
    return with_substitutes(tracking, match), match


def _followed(tracking: pd.DataFrame, observations: pd.DataFrame, times: pd.DataFrame) -> dict[str, str]:
    """A renaming of each team's outfield paths among themselves."""
    seen = observations[observations["role"] == "player"].astype({"player": str, "team": str})
    seen = seen[:: len(seen) // MOST_VOTERS + 1][["time_s", "team", "player", "x", "y"]]
    seen = pd.merge_asof(seen, times[["time_s", "frame"]], on="time_s", direction="nearest")
    paths = tracking[tracking["role"] == "player"]
    pairs = seen.merge(paths[paths["frame"].isin(seen["frame"])], on=["frame", "team"], suffixes=("_seen", ""))
    near = pairs[np.hypot(pairs["x"] - pairs["x_seen"], pairs["y"] - pairs["y_seen"]) < SAME_PLACE_M]
    names: dict[str, str] = {}
    for _, own in paths.groupby("team", observed=True)["player"]:
        players = pd.Index(own.unique().astype(str))
        votes = pd.crosstab(near["player"].astype(str), near["player_seen"]).reindex(players, fill_value=0)
        order = linear_sum_assignment(votes.reindex(columns=players, fill_value=0), maximize=True)[1]
        names |= dict(zip(players, players[order], strict=True))
    return names
