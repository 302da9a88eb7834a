"""The analyses and the tracks, as the evidence that the timeline asks for."""

import numpy as np
import pandas as pd

from aspogamo.broadcast.continuity import Moment
from aspogamo.broadcast.witnesses import Witnesses
from aspogamo.football.pitch import Pitch
from aspogamo.identity.periods import VOTE_EVERY_S, side_votes, voters
from aspogamo.pipeline.analysis import Analyses

SURE_KIT = 0.5  # a track's mean chance of wearing a team's kit


def players_of(tracks: pd.DataFrame) -> pd.DataFrame:
    """The rows of the tracks in either team's kit, in order of frame."""
    kits = tracks.groupby("track")[["p_home", "p_away"]].transform("mean") > SURE_KIT
    players = tracks[["frame", "time_s", "x", "y", "vx", "vy"]].assign(is_home=kits["p_home"], is_away=kits["p_away"])
    return players[kits.any(axis=1)].sort_values("frame", kind="stable")


def witnesses_of(analyses: Analyses, players: pd.DataFrame, views: pd.DataFrame, pitch: Pitch) -> Witnesses:
    def moment(row: int) -> Moment:
        ends = analyses.frames[row] + np.arange(2)
        its, view = (table.iloc[slice(*np.searchsorted(table["frame"], ends))] for table in (players, views))
        points_m, velocities_m_s = its[["x", "y"]].to_numpy(float), its[["vx", "vy"]].to_numpy(float)
        return Moment(its["is_away"].to_numpy(int), points_m, velocities_m_s, view[["x", "y"]].to_numpy(float))

    votes = side_votes(voters(players), pitch).reindex(analyses.frames, fill_value=0).to_numpy() * VOTE_EVERY_S
    return Witnesses(analyses.columns["clock_s"], votes, analyses.counts["people"] > 0, analyses.people, moment)
