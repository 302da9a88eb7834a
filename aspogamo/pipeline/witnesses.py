"""The analyses and the tracks, as the evidence that the timeline asks for."""

import numpy as np
import pandas as pd

from aspogamo.broadcast.continuity import Moment
from aspogamo.broadcast.witnesses import Witnesses
from aspogamo.football.pitch import Pitch
from aspogamo.identity.periods import VOTE_EVERY_S, side_votes, voters
from aspogamo.pipeline.chunk_files import ChunkFiles
from aspogamo.pipeline.overview import Overview
from aspogamo.scratch import Table

SURE_KIT = 0.5  # a track's mean chance of wearing a team's kit


def players_of(tracks: Table) -> pd.DataFrame:
    """The rows of the tracks in either team's kit, in order of frame."""
    owners = tracks["track"].to_numpy()
    is_home, is_away = (
        (np.bincount(owners, tracks[kit]) > SURE_KIT * np.bincount(owners))[owners] for kit in ("p_home", "p_away")
    )
    rows = np.flatnonzero(is_home | is_away)
    rows = rows[np.argsort(tracks["frame"].to_numpy()[rows], kind="stable")]
    columns = {name: tracks[name].to_numpy()[rows] for name in ("frame", "time_s", "x", "y", "vx", "vy")}
    return pd.DataFrame(columns | {"is_home": is_home[rows], "is_away": is_away[rows]}, copy=False)


def witnesses_of(
    files: ChunkFiles, overview: Overview, players: pd.DataFrame, views: pd.DataFrame, pitch: Pitch
) -> Witnesses:
    frames = overview.footage.frames

    def moment(row: int) -> Moment:
        ends = (frames[row] + np.arange(2)).astype(players["frame"].to_numpy().dtype)
        its, view = (table.iloc[slice(*np.searchsorted(table["frame"], ends))] for table in (players, views))
        points_m, velocities_m_s = its[["x", "y"]].to_numpy(float), its[["vx", "vy"]].to_numpy(float)
        return Moment(its["is_away"].to_numpy(int), points_m, velocities_m_s, view[["x", "y"]].to_numpy(float))

    votes = side_votes(voters(players), pitch).reindex(frames, fill_value=0).to_numpy() * VOTE_EVERY_S
    return Witnesses(overview.shown_s, votes, overview.has_people, files.reader("people"), moment)
