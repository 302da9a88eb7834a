"""What a correction says, shown at once. Linking the other tracks around it takes longer, and follows."""

import numpy as np
import pandas as pd

from aspogamo.identity.constraints import Label, TrackAtFrame
from aspogamo.review.corrections import Correction, Corrections
from aspogamo.review.roster import PLACE, UNPLACED, Roster


def previewed(roster: Roster, correction: Correction, frame_count: int) -> Roster:
    _, constraints, _ = Corrections((correction,)).applied_to(roster.tracks, frame_count)
    rows = roster.rows.copy()
    if correction.replay:
        rows = rows[~rows["frame"].between(*correction.replay)]
    for split in constraints.splits:
        is_later = _tracklet(rows, split) & (rows["frame"] >= split.frame)
        rows.loc[is_later, ["track", "player"]] = rows["track"].max() + 1, UNPLACED
    for deletion in constraints.deletions:
        rows = rows[~_tracklet(rows, deletion)]
    settled = []
    for label in constraints.labels:
        rows = _labelled(_restored(rows, roster, label.sighting), label)
        if label.player:
            settled += rows["track"][_tracklet(rows, label.sighting)][:1].tolist()
    return Roster(roster.tracks, rows, _links(rows, roster.links, settled))


def _tracklet(rows: pd.DataFrame, sighting: TrackAtFrame) -> np.ndarray:
    """Which rows are of the linked track that lies nearest to a sighting."""
    tracks, own = rows["track"].to_numpy(), np.flatnonzero(rows["source_track"].to_numpy() == sighting.track)
    if not len(own):
        return np.zeros(len(rows), bool)
    return tracks == tracks[own[np.abs(rows["frame"].to_numpy()[own] - sighting.frame).argmin()]]


def _restored(rows: pd.DataFrame, roster: Roster, sighting: TrackAtFrame) -> pd.DataFrame:
    """With the sighting's track, if it was left out."""
    linked_frames = rows["frame"][rows["source_track"] == sighting.track]
    if linked_frames.min() <= sighting.frame <= linked_frames.max():
        return rows
    own = roster.tracks[(roster.tracks["track"] == sighting.track) & ~roster.tracks["frame"].isin(linked_frames)]
    added = own[["frame", *PLACE]].assign(
        source_track=sighting.track, track=rows["track"].max() + 1, team="home", role="player", player=UNPLACED
    )
    return pd.concat([rows, added.astype(rows.dtypes[added.columns])]).sort_values("frame", kind="stable")


def _labelled(rows: pd.DataFrame, label: Label) -> pd.DataFrame:
    """Whoever else was taken for that player meanwhile is nobody in particular until the linking has run."""
    is_track = _tracklet(rows, label.sighting)
    frames = rows["frame"][is_track]
    is_rival = (rows["team"] == label.team) & (rows["player"] == label.player) & rows["frame"].isin(frames) & ~is_track
    rows.loc[rows["track"].isin(rows["track"][is_rival].unique()), "player"] = UNPLACED
    for column, value in (("team", label.team), ("role", label.role), ("player", label.player or UNPLACED)):
        if value is not None:
            rows.loc[is_track, column] = value
    return rows


def _links(rows: pd.DataFrame, earlier: pd.DataFrame, settled: list[int]) -> pd.DataFrame:
    groups = rows.groupby(["track", "source_track", "team", "role", "player"], observed=True)
    links = groups.agg(first_frame=("frame", "min"), last_frame=("frame", "max")).reset_index()
    doubts = links["track"].map(earlier.groupby("track")["doubt"].max()).fillna(0.0)
    confirmed = links["track"].isin([*settled, *earlier["track"][earlier["confirmed"]]])
    return links.assign(doubt=doubts.where(~confirmed, 0.0), confirmed=confirmed)
