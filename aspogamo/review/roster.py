"""Linked tracks, as the edits ask about them: who is in a frame, and where else a track or a player is seen."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from aspogamo.football.players import player_id
from aspogamo.review.corrections import Anchor, Claim
from aspogamo.run.tables import BOX

LEFT_OUT = -1  # the track and the player of someone whom the linking took for no part of the match
UNPLACED = 0  # the player of a track that has only a team until it is linked again
PLACE, KEY = ["x", "y", *BOX], ["source_track", "frame"]
TRACK_PLACES = ["frame", "track", *PLACE, "overlapped", "at_edge"]  # all that a review shows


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
        return Claim(self.anchor, other.team, other.role, other.player or None)


class Roster:
    def __init__(self, tracks: pd.DataFrame, rows: pd.DataFrame, links: pd.DataFrame) -> None:
        """From all the tracks, and the rows and links that the linking made of them."""
        self.tracks, self.rows, self.links = tracks, rows, links

    def between(self, first_frame: int, last_frame: int) -> pd.DataFrame:
        """Everyone's rows, with the fields of `Seen`. Those left out come last."""
        frames, all_frames = self.rows["frame"].to_numpy(), self.tracks["frame"].to_numpy()
        start, stop = frames.searchsorted(np.array([first_frame, last_frame + 1], frames.dtype))
        linked = self.rows.iloc[start:stop][list(Seen._fields)].astype({"team": object, "role": object})
        others = self.tracks.loc[(all_frames >= first_frame) & (all_frames <= last_frame), ["frame", "track", *PLACE]]
        others = others.rename(columns={"track": "source_track"})
        is_linked = pd.MultiIndex.from_frame(others[KEY]).isin(pd.MultiIndex.from_frame(linked[KEY]))
        others = others[~is_linked].assign(track=LEFT_OUT, team=None, role=None, player=LEFT_OUT)
        return pd.concat([linked, others], ignore_index=True)

    def people_at(self, frame: int) -> list[Seen]:
        return _sightings(self.between(frame, frame))

    def find(self, source_track: int, frame: int) -> Seen | None:
        return next((seen for seen in self.people_at(frame) if seen.source_track == source_track), None)

    def frames_of(self, source_track: int) -> np.ndarray:
        return self.tracks["frame"].to_numpy()[self.tracks["track"].to_numpy() == source_track]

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

    def likeness(self, team: str, player: int, apart_from: range = range(0)) -> pd.DataFrame:
        """A player's rows of `links` that lie outside some frames, those that best stand for him first."""
        tracks = self.tracks_of(team, player)
        tracks = tracks[(tracks["last_frame"] < apart_from.start) | (tracks["first_frame"] >= apart_from.stop)]
        surely_his = (tracks["last_frame"] - tracks["first_frame"] + 1) * (1 - tracks["doubt"])
        return tracks.iloc[np.lexsort((-surely_his, ~tracks["confirmed"]))]


def _sightings(rows: pd.DataFrame) -> list[Seen]:
    return list(map(Seen, *(rows[column].tolist() for column in Seen._fields)))
