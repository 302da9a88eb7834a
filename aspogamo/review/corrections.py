"""What the user corrected, and the file that keeps it.

A correction points at people by frame and place in the picture, never by track number. It therefore still finds them
after the pixel pass has been run again and has numbered its tracks anew.
"""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from aspogamo.files import read_document, write_document
from aspogamo.football.match import Match
from aspogamo.football.players import FIRST_FOUND_SUBSTITUTE, FIRST_SUBSTITUTE, KEEPER, player_id
from aspogamo.identity.constraints import Constraints, Label, TrackAtFrame
from aspogamo.scratch import Table
from interpolation.course import SendingOff, Substitution

FILE_NAME = "corrections.json"
KIND, VERSION = "corrections", 2
MIGRATIONS = {1: lambda content: content}  # format 2 only adds kinds of step: `live` and `mend`
OTHER_TEAM = {"home": "away", "away": "home"}
ANCHOR_REACH_FRAMES = 8  # another run may analyse other frames: at 60 a second, every seventh
ANCHOR_REACH_HEIGHTS = 0.5  # a box whose centre lies further off is someone else's

Team = Literal["home", "away", "official"]
Role = Literal["player", "goalkeeper", "referee"]
EventType = Literal[
    "pass",
    "shot",
    "throw_in",
    "goal_kick",
    "corner",
    "free_kick",
    "kick_off",
    "penalty",
    "turnover",
    "pressure",
    "carry",
]
Outcome = Literal[
    "",
    "complete",
    "intercepted",
    "out",
    "goal",
    "saved",
    "blocked",
    "off_target",
    "interception",
    "tackle",
    "won",
    "kept",
]


class _Strict:
    """A key in the file that is no field is a slip, and is refused."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}


@dataclass(frozen=True)
class Anchor(_Strict):
    """The middle of someone's box in one frame."""

    frame: int
    u_px: float
    v_px: float


@dataclass(frozen=True)
class Claim(_Strict):
    """Whose track passes through an anchor. None leaves that part to the linking."""

    anchor: Anchor
    team: Team | None = None
    role: Role | None = None
    player: int | None = None


@dataclass(frozen=True)
class Name(_Strict):
    team: Team
    player: int
    name: str
    number: int | None = None  # on the shirt


@dataclass(frozen=True)
class Leaving(_Strict):
    """A substitution or a sending-off."""

    team: Team
    player: int
    frame: int
    substituted: bool


@dataclass(frozen=True)
class Deed(_Strict):
    """An event as the user tells it."""

    type: EventType
    team: Literal["home", "away"]
    player: int | None = None
    to_team: Literal["home", "away"] | None = None
    to_player: int | None = None
    outcome: Outcome = ""

    @property
    def columns(self) -> dict[str, str]:
        """As `events.csv` has them."""
        player = player_id(self.team, self.player) if self.player else ""
        to_player = player_id(self.to_team, self.to_player) if self.to_team and self.to_player else ""
        return {"type": self.type, "team": self.team, "player": player, "to_player": to_player, "outcome": self.outcome}


@dataclass(frozen=True)
class Mend(_Strict):
    """The event of type `was` at a frame `becomes` another. With no `was` it is new; with no `becomes` it goes."""

    frame: int
    was: str | None = None
    becomes: Deed | None = None


@dataclass(frozen=True)
class Correction(_Strict):
    """One action of the user's, and so one step of undo. Players have the ordinals that they had then."""

    summary: str
    splits: tuple[Anchor, ...] = ()
    deletions: tuple[Anchor, ...] = ()
    claims: tuple[Claim, ...] = ()
    restorations: tuple[Anchor, ...] = ()  # each cancels its track's nearest deletion, if there is one
    name: Name | None = None
    leaving: Leaving | None = None
    replay: tuple[int, int] | None = None  # first and last frame
    live: tuple[int, int] | None = None  # likewise, of play that was wrongly left out
    mend: Mend | None = None


@dataclass(frozen=True)
class Corrections(_Strict):
    """In the order made. Where two disagree, the later one holds."""

    steps: tuple[Correction, ...] = ()
    shirts_bgr: tuple[tuple[int, int, int], ...] = ()  # home's and away's when they were made, if the run knew them
    lost: frozenset[int] = frozenset()  # the steps that find nobody in the tracks at hand; never stored

    @classmethod
    def load(cls, folder: Path, kit_colours: Mapping[str, tuple[int, int, int]] | None = None) -> Self:
        """Those of a run's folder, if any. They stay with the shirts if the run now calls the other team home."""
        shirts_bgr = tuple(kit_colours[team] for team in OTHER_TEAM if kit_colours and team in kit_colours)
        if not (folder / FILE_NAME).exists():
            return cls((), shirts_bgr)
        from pydantic import TypeAdapter  # slow to import, and most runs have no corrections

        stored = read_document(folder / FILE_NAME, KIND, VERSION, TypeAdapter(cls).validate_python, MIGRATIONS)
        if len(shirts_bgr) == len(stored.shirts_bgr) == len(OTHER_TEAM):
            same, crossed = (np.linalg.norm(np.subtract(stored.shirts_bgr, shirts_bgr[::way])) for way in (1, -1))
            if crossed < same:
                return cls(tuple(map(_with_teams_exchanged, stored.steps)), shirts_bgr)
        return replace(stored, shirts_bgr=shirts_bgr or stored.shirts_bgr)

    def save(self, folder: Path) -> None:
        steps = [
            {part: value for part, value in asdict(step).items() if value not in (None, ())} for step in self.steps
        ]
        write_document(folder / FILE_NAME, KIND, VERSION, {"shirts_bgr": self.shirts_bgr, "steps": steps})

    def then(self, correction: Correction) -> Self:
        return replace(self, steps=(*self.steps, correction))

    def in_replay(self, frames: np.ndarray | pd.Series) -> np.ndarray:
        """Which frames the user marked as a replay."""
        return self._liveness(frames) < 0

    def is_live(self, frames: np.ndarray | pd.Series) -> np.ndarray:
        """Which frames the user marked as live play."""
        return self._liveness(frames) > 0

    def _liveness(self, frames: np.ndarray | pd.Series) -> np.ndarray:
        marks = np.zeros(len(frames), np.int8)
        for step in self.steps:
            for part, mark in ((step.replay, -1), (step.live, 1)):
                if part:
                    marks[np.asarray((frames >= part[0]) & (frames <= part[1]))] = mark
        return marks

    @property
    def names(self) -> dict[tuple[str, int], Name]:
        """By team and player, as the linking numbers them."""
        named = ((index, step.name) for index, step in self._found_steps if step.name)
        return {(name.team, self._renumbered(name.team, name.player, index)): name for index, name in named}

    @property
    def mends(self) -> list[tuple[int, Mend]]:
        """By the step's index, with the players as the linking numbers them."""

        def renumbered(deed: Deed, index: int) -> Deed:
            player = deed.player and self._renumbered(deed.team, deed.player, index)
            to_player = deed.to_player and self._renumbered(deed.to_team, deed.to_player, index)
            return replace(deed, player=player, to_player=to_player)

        made = ((index, step.mend) for index, step in self._found_steps if step.mend)
        return [
            (index, replace(mend, becomes=mend.becomes and renumbered(mend.becomes, index))) for index, mend in made
        ]

    @property
    def departures(self) -> list[Leaving]:
        """In order of frame, with the players as the linking numbers them."""
        left = ((index, step.leaving) for index, step in self._found_steps if step.leaving)
        renumbered = (replace(gone, player=self._renumbered(gone.team, gone.player, index)) for index, gone in left)
        return sorted(renumbered, key=lambda gone: gone.frame)

    def with_departures(self, match: Match, times_s: np.ndarray) -> Match:
        """With the substitutions and sendings-off that were marked. `times_s` are those of the video's frames."""
        sendings_off, substitutions = list(match.sendings_off), list(match.substitutions)
        on_pitch = {(team, player) for team in OTHER_TEAM for player in range(KEEPER, FIRST_SUBSTITUTE)}
        left = sorted((step.leaving.frame, made, step.leaving) for made, step in self._found_steps if step.leaving)
        for frame, made, gone in left:
            player, time_s = self._renumbered(gone.team, gone.player, made), float(times_s[frame])
            # A substitute whose own entry has been undone cannot leave.
            if (gone.team, player) not in on_pitch and player < FIRST_FOUND_SUBSTITUTE:
                continue
            on_pitch.discard((gone.team, player))
            incident = gone.team, match.last_period_begun(time_s), time_s, player_id(gone.team, player)
            entries = self._entries(gone.team)
            if made not in entries:
                sendings_off.append(SendingOff(*incident))
                continue
            on_pitch.add((gone.team, ordinal := FIRST_SUBSTITUTE + entries.index(made)))
            if gone.substituted:
                substitutions.append(Substitution(*incident, player_id(gone.team, ordinal)))
            else:
                sendings_off.append(SendingOff(*incident, player_id(gone.team, ordinal)))
        return replace(match, sendings_off=tuple(sendings_off), substitutions=tuple(substitutions))

    def with_names(self, match: Match, confirmed_players: Collection[str], seen_players: Collection[str]) -> Match:
        """A name needs a track that the user gave to its player. Without one, the ordinal could be anybody's.

        One that was given to a player who has no track holds for as long as he has none.
        """
        unanchored = {step.name for step in self.steps if not step.claims}
        given = {
            player: name
            for key, name in self.names.items()
            if (player := player_id(*key)) in confirmed_players or (name in unanchored and player not in seen_players)
        }
        names = {player: name.name for player, name in given.items() if name.name}
        numbers = {player: name.number for player, name in given.items() if name.number is not None}
        return replace(match, names=match.names | names, numbers=match.numbers | numbers)

    def applied_to(self, tracks: Table, frame_count: int) -> tuple[Self, Constraints, list[str]]:
        """These with the steps that find nobody set aside, the rest in terms of the tracks, and warnings."""
        splits, labels, warnings, lost = [], [], [], set()
        deletions: list[TrackAtFrame] = []
        found = _find_anchors(tracks, {anchor for step in self.steps for anchor in _anchors(step)})
        for index, step in enumerate(self.steps):
            is_outside = step.leaving is not None and not 0 <= step.leaving.frame < frame_count
            if is_outside or not found.keys() >= set(_anchors(step)):
                cause = "lies outside the video" if is_outside else "finds no track where it was made"
                warnings.append(f"Correction {index + 1} ({step.summary}) {cause}.")
                lost.add(index)
                continue
            splits += [found[anchor] for anchor in step.splits]
            deletions += [found[anchor] for anchor in step.deletions]
            for anchor in step.restorations:
                deletions = _without_nearest(deletions, found[anchor])
            for claim in step.claims:
                player = claim.player and self._renumbered(claim.team, claim.player, index)
                labels.append(Label(found[claim.anchor], claim.team, claim.role, player))
        constraints = Constraints(tuple(splits), tuple(deletions), tuple(labels))
        return replace(self, lost=frozenset(lost)), constraints, warnings

    @property
    def _found_steps(self) -> list[tuple[int, Correction]]:
        return [(index, step) for index, step in enumerate(self.steps) if index not in self.lost]

    def _entries(self, team: str | None) -> list[int]:
        """The steps that bring someone on, in the order of their ordinals: substitutes by frame, then new keepers."""
        left = [(made, step.leaving) for made, step in enumerate(self.steps) if step.leaving]
        left = sorted(((made, gone) for made, gone in left if gone.team == team), key=lambda each: each[1].frame)
        substitutes = [made for made, gone in left if gone.substituted]
        return substitutes + [made for made, gone in left if not gone.substituted and self._keeps_goal(made, gone)]

    def _keeps_goal(self, made: int, gone: Leaving) -> bool:
        return gone.player == KEEPER or any(claim.role == "goalkeeper" for claim in self.steps[made].claims)

    def _renumbered(self, team: str | None, player: int, index: int) -> int:
        """Substitutes count in order of frame, so marking an earlier substitution moves those of earlier steps up."""
        known = [rank for rank, made in enumerate(self._entries(team)) if made <= index]
        return dict(enumerate((FIRST_SUBSTITUTE + rank for rank in known), FIRST_SUBSTITUTE)).get(player, player)


def _with_teams_exchanged(step: Correction) -> Correction:
    def exchanged(part: Any) -> Any:
        return part and replace(part, team=OTHER_TEAM.get(part.team, part.team))

    claims = tuple(map(exchanged, step.claims))
    mend, deed = step.mend, step.mend and exchanged(step.mend.becomes)
    if mend and deed:
        mend = replace(mend, becomes=replace(deed, to_team=OTHER_TEAM.get(deed.to_team)))
    return replace(step, claims=claims, name=exchanged(step.name), leaving=exchanged(step.leaving), mend=mend)


def _without_nearest(sightings: list[TrackAtFrame], near: TrackAtFrame) -> list[TrackAtFrame]:
    on_track = (sighting for sighting in sightings if sighting.track == near.track)
    nearest = min(on_track, key=lambda sighting: abs(sighting.frame - near.frame), default=None)
    return [sighting for sighting in sightings if sighting != nearest]


def _anchors(step: Correction) -> list[Anchor]:
    return [*step.splits, *step.deletions, *step.restorations, *(claim.anchor for claim in step.claims)]


def _find_anchors(tracks: Table, anchors: set[Anchor]) -> dict[Anchor, TrackAtFrame]:
    """For each anchor, the track whose box, interpolated to the anchor's frame, is centred nearest to it."""
    if not anchors:
        return {}
    order = np.argsort(tracks["frame"].to_numpy(), kind="stable")
    frames, ids = tracks["frame"].to_numpy()[order], tracks["track"].to_numpy()[order]
    boxes = tracks[["left", "top", "width", "height"]].to_numpy()[order]
    found = {}
    for anchor in anchors:
        start, stop = np.searchsorted(frames, anchor.frame + np.array([-ANCHOR_REACH_FRAMES, ANCHOR_REACH_FRAMES + 1]))
        misses = []
        for track in np.unique(ids[start:stop]).tolist():
            rows = start + np.flatnonzero(ids[start:stop] == track)
            left, top, width, height = (np.interp(anchor.frame, frames[rows], column) for column in boxes[rows].T)
            off = np.hypot(left + width / 2 - anchor.u_px, top + height / 2 - anchor.v_px) / height
            if off <= ANCHOR_REACH_HEIGHTS:
                misses.append((not frames[rows[0]] <= anchor.frame <= frames[rows[-1]], off, track))
        if misses:
            found[anchor] = TrackAtFrame(min(misses)[2], anchor.frame)
    return found
