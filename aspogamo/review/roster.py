"""Linked tracks, as the editor asks about them: who is in a frame, and where else a track or a player is seen."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from aspogamo.football.players import player_id
from aspogamo.review.corrections import Anchor, Claim
from aspogamo.run.tables import BOX

LEFT_OUT = -1  # the track and the player of someone whom the linking took for no part of the match


class Seen(NamedTuple):
    """One person in one frame."""

    frame: int
    track: int
    source_track: int  # before splits: unlike `track`, it outlasts a correction
    team: Any  # None for someone left out
    role: Any
    player: int
    x: float
    y: float
    left: float
    top: float
    width: float
    height: float

    @property
    def identity(self) -> str:
        return player_id(self.team, self.player) if self.team else ""

    @property
    def anchor(self) -> Anchor:
        return Anchor(self.frame, round(self.left + self.width / 2, 1), round(self.top + self.height / 2, 1))

    def claimed_as(self, other: "Seen") -> Claim:
        return Claim(self.anchor, other.team, other.role, other.player)


class Roster:
    def __init__(self, tracks: pd.DataFrame, rows: pd.DataFrame, links: pd.DataFrame) -> None:
        """From all the tracks, and the rows and links that the linking made of them."""
        self.rows, self.links = rows, links
        self._tracks = tracks

    def rows_at(self, frame: int) -> pd.DataFrame:
        return rows_at(self.rows, frame)

    def people_at(self, frame: int) -> list[Seen]:
        """Those left out come last."""
        linked = self.rows_at(frame)
        tracked = self._tracks.loc[self._tracks["frame"].to_numpy() == frame, ["frame", "track", "x", "y", *BOX]]
        others = tracked[~tracked["track"].isin(linked["source_track"])]
        others = others.assign(source_track=others["track"], track=LEFT_OUT, team=None, role=None, player=LEFT_OUT)
        return [*_sightings(linked), *_sightings(others)]

    def find(self, source_track: int, frame: int) -> Seen | None:
        return next((seen for seen in self.people_at(frame) if seen.source_track == source_track), None)

    def path(self, seen: Seen) -> list[Seen]:
        """The whole track, in order."""
        return [seen] if seen.track == LEFT_OUT else self.path_of(seen.track)

    def path_of(self, track: int) -> list[Seen]:
        return _sightings(self.rows[self.rows["track"].to_numpy() == track])

    def tracks_of(self, team: str, player: int) -> pd.DataFrame:
        """A player's rows of `links`, in order."""
        return self.links[(self.links["team"] == team) & (self.links["player"] == player)].sort_values("first_frame")

    def neighbours(self, seen: Seen) -> tuple[list[Seen], list[Seen]]:
        """The same player's track before this one, and the one after. Either may be empty."""
        tracks = self.tracks_of(seen.team, seen.player)
        others = tracks[tracks["track"] != seen.track]
        is_earlier = others["first_frame"] < seen.frame
        before, after = others["track"][is_earlier].tolist(), others["track"][~is_earlier].tolist()
        return self.path_of(before[-1]) if before else [], self.path_of(after[0]) if after else []

    def doubt(self, seen: Seen) -> float:
        return float(self.links.loc[self.links["track"] == seen.track, "doubt"].sum())

    def doubtful(self, least_doubt: float) -> pd.DataFrame:
        """Tracks that continue a player: the most doubtful first, and the longest of those about equally so."""
        links = self.links[self.links["previous_track"] >= 0]
        links = links[(links["doubt"] >= least_doubt) & (links["team"] != "official")]
        return links.iloc[np.lexsort((links["first_frame"] - links["last_frame"], -links["doubt"].round(1)))]


def rows_at(table: pd.DataFrame, frame: int) -> pd.DataFrame:
    """Of a table sorted by frame."""
    frames = table["frame"].to_numpy()
    start, stop = frames.searchsorted(np.array([frame, frame + 1], frames.dtype))
    return table.iloc[start:stop]


def _sightings(rows: pd.DataFrame) -> list[Seen]:
    return list(map(Seen, *(rows[column].tolist() for column in Seen._fields)))
