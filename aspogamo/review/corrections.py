"""What the user corrected in the track editor, and the file that keeps it.

A correction points at people by frame and place in the picture, never by track number. It therefore still finds them
after the pixel pass has been run again and has numbered its tracks anew.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from aspogamo.files import read_document, write_document
from aspogamo.identity.constraints import Constraints, Departure, Label, TrackAtFrame

FILE_NAME = "corrections.json"
KIND, VERSION = "corrections", 1
FIRST_SUBSTITUTE = 12
OTHER_TEAM = {"home": "away", "away": "home"}
ANCHOR_REACH_FRAMES = 8  # another run may analyse other frames: at 60 a second, every seventh
ANCHOR_REACH_HEIGHTS = 0.5  # a box whose centre lies further off is someone else's

Team = Literal["home", "away", "official"]
Role = Literal["player", "goalkeeper", "referee"]


@dataclass(frozen=True)
class Anchor:
    """The middle of someone's box in one frame."""

    frame: int
    u_px: float
    v_px: float


@dataclass(frozen=True)
class Claim:
    """Whose track passes through an anchor. None leaves that part to the linking."""

    anchor: Anchor
    team: Team | None = None
    role: Role | None = None
    player: int | None = None


@dataclass(frozen=True)
class Name:
    team: Team
    player: int
    name: str
    number: int | None = None  # on the shirt


@dataclass(frozen=True)
class Leaving:
    """A substitution or a sending-off."""

    team: Team
    player: int
    frame: int
    substituted: bool


@dataclass(frozen=True)
class Correction:
    """One action in the editor, and so one step of undo. Players have the numbers that the editor then showed."""

    summary: str
    splits: tuple[Anchor, ...] = ()
    deletions: tuple[Anchor, ...] = ()
    claims: tuple[Claim, ...] = ()
    restorations: tuple[Anchor, ...] = ()  # each cancels its track's nearest deletion, if there is one
    name: Name | None = None
    leaving: Leaving | None = None
    replay: tuple[int, int] | None = None  # first and last frame


@dataclass(frozen=True)
class Corrections:
    """In the order made. Where two disagree, the later one holds."""

    steps: tuple[Correction, ...] = ()
    shirts_bgr: tuple[tuple[int, int, int], ...] = ()  # home's and away's when they were made, if the run knew them

    @classmethod
    def load(cls, folder: Path, kit_colours: Mapping[str, tuple[int, int, int]] | None = None) -> Self:
        """Those of a run's folder, if any. They stay with the shirts if the run now calls the other team home."""
        shirts_bgr = tuple(kit_colours[team] for team in OTHER_TEAM if kit_colours and team in kit_colours)
        if not (folder / FILE_NAME).exists():
            return cls((), shirts_bgr)
        from pydantic import TypeAdapter  # slow to import, and most runs have no corrections

        stored = read_document(folder / FILE_NAME, KIND, VERSION, TypeAdapter(cls).validate_python)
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

    @property
    def replays(self) -> list[tuple[int, int]]:
        return [step.replay for step in self.steps if step.replay]

    def in_replay(self, frames: np.ndarray) -> np.ndarray:
        """Which frames the user marked as a replay."""
        marked = np.zeros(len(frames), bool)
        for first, last in self.replays:
            marked |= (frames >= first) & (frames <= last)
        return marked

    @property
    def names(self) -> dict[tuple[str, int], Name]:
        """By team and player, as the linking numbers them."""
        named = ((index, step.name) for index, step in enumerate(self.steps) if step.name)
        return {(name.team, self._renumbered(name.team, name.player, index)): name for index, name in named}

    @property
    def departures(self) -> tuple[Departure, ...]:
        left = ((index, step.leaving) for index, step in enumerate(self.steps) if step.leaving)
        return tuple(
            Departure(gone.team, self._renumbered(gone.team, gone.player, index), gone.frame, gone.substituted)
            for index, gone in left
        )

    def constraints(self, tracks: pd.DataFrame) -> tuple[Constraints, list[str]]:
        """The corrections in terms of these tracks, and a warning for each that no longer finds its people."""
        splits, labels, warnings = [], [], []
        deletions: list[TrackAtFrame] = []
        found = _find_anchors(tracks, {anchor for step in self.steps for anchor in _anchors(step)})
        for index, step in enumerate(self.steps):
            if not found.keys() >= set(_anchors(step)):
                warnings.append(f"Correction {index + 1} ({step.summary}) finds no track where it was made.")
                continue
            splits += [found[anchor] for anchor in step.splits]
            deletions += [found[anchor] for anchor in step.deletions]
            for anchor in step.restorations:
                deletions = _without_nearest(deletions, found[anchor])
            for claim in step.claims:
                player = claim.player and self._renumbered(claim.team, claim.player, index)
                labels.append(Label(found[claim.anchor], claim.team, claim.role, player))
        return Constraints(tuple(splits), tuple(deletions), tuple(labels), departures=self.departures), warnings

    def _renumbered(self, team: str | None, player: int, index: int) -> int:
        """Substitutes count in order of frame, so marking an earlier substitution moves those of earlier steps up."""
        substitutions = sorted(
            (step.leaving.frame, made)
            for made, step in enumerate(self.steps)
            if step.leaving and step.leaving.substituted and step.leaving.team == team
        )
        known = [rank for rank, (_, made) in enumerate(substitutions) if made <= index]
        return dict(enumerate((FIRST_SUBSTITUTE + rank for rank in known), FIRST_SUBSTITUTE)).get(player, player)


def _with_teams_exchanged(step: Correction) -> Correction:
    def exchanged(part: Any) -> Any:
        return part and replace(part, team=OTHER_TEAM.get(part.team, part.team))

    claims = tuple(map(exchanged, step.claims))
    return replace(step, claims=claims, name=exchanged(step.name), leaving=exchanged(step.leaving))


def _without_nearest(sightings: list[TrackAtFrame], near: TrackAtFrame) -> list[TrackAtFrame]:
    on_track = (sighting for sighting in sightings if sighting.track == near.track)
    nearest = min(on_track, key=lambda sighting: abs(sighting.frame - near.frame), default=None)
    return [sighting for sighting in sightings if sighting != nearest]


def _anchors(step: Correction) -> list[Anchor]:
    return [*step.splits, *step.deletions, *step.restorations, *(claim.anchor for claim in step.claims)]


def _find_anchors(tracks: pd.DataFrame, anchors: set[Anchor]) -> dict[Anchor, TrackAtFrame]:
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
