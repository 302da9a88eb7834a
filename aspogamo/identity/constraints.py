"""What the user has said about tracks and players. Linking honours all of it."""

from dataclasses import dataclass
from typing import NamedTuple


class TrackAtFrame(NamedTuple):
    """A track of `track_people` at a frame. After splits, it stands for its tracklet nearest that frame."""

    track: int
    frame: int


class Label(NamedTuple):
    """Whose track this is; None leaves a part to the linking. A player needs a team, and the later label wins."""

    sighting: TrackAtFrame
    team: str | None = None  # home, away or official
    role: str | None = None  # player, goalkeeper or referee
    player: int | None = None  # 1 keeps goal, 2 to 11 start outfield, substitutes count on from 12


@dataclass(frozen=True)
class Constraints:
    splits: tuple[TrackAtFrame, ...] = ()  # someone else from this frame on
    deletions: tuple[TrackAtFrame, ...] = ()  # nobody who plays or officiates
    labels: tuple[Label, ...] = ()
