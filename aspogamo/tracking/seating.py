"""Giving every piece of track a squad and a slot in it."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd

from aspogamo.camera.pitch import Pitch
from aspogamo.tracking.constraints import Constraints, Label
from aspogamo.tracking.periods import LEFT, find_periods
from aspogamo.tracking.pieces import Pieces
from aspogamo.tracking.slots import ACROSS_A_SPLIT, LONGEST_OVERLAP_S, fill_slots
from aspogamo.tracking.squads import NOBODY, SQUADS, LineUp
from aspogamo.tracking.teams import Kind, kind_scores, squad_scores
from aspogamo.tracking.traits import Traits
from aspogamo.tracking.travel import fitted_travel

STRAY_DENSITY = -9.0  # log, per square metre: a track that is nobody's could start anywhere on the pitch
STRAY_COST_PER_VIEW = 1.0  # so that of eleven outfield players at once, the least seen is the one left out
SECOND_CHOICE_MARGIN = (
    4.0  # log ratio: a piece with no room in its squad tries another that is no less likely than this
)
SHORTEST_WORTH_CUTTING_S = 1.5  # a shorter surplus piece is left out whole
LOYALTY = 1.0  # log ratio for keeping the slot that the user saw, so that a correction changes only what it must
FORBIDDEN = -1e6  # finite, so that contradictory corrections still have a best answer


class Seating:
    """For each piece: `squads` (an index of SQUADS, or NOBODY), `slots` (-1 for none) and its link's `chances`."""

    def __init__(self, pieces: Pieces, pitch: Pitch, jumps: Sequence[int], period_starts: Sequence[int] | None) -> None:
        self.pieces = pieces
        kinds = kind_scores(pieces, pitch)
        likeliest = kinds.argmax(axis=1)
        people = pd.DataFrame({name: pieces.column(name) for name in ("frame", "time_s", "shot", "x", "y")})
        people["is_home"], people["is_away"] = (likeliest[pieces.of_row] == kind for kind in (Kind.HOME, Kind.AWAY))
        self.periods = find_periods(people, period_starts)
        kick_offs = [period.first_frame for period in self.periods]
        begun = np.searchsorted(kick_offs, pieces.column("frame", pieces.last), "right")
        self._home_ends = np.array([LEFT, *(period.home_defends for period in self.periods)])[begun]

        self.squad_scores = squad_scores(kinds, pieces.mean(pieces.column(["x", "y"])), self._home_ends)
        self.squad_scores[begun == 0, :NOBODY] = -np.inf
        self.squads, self.slots = self.squad_scores.argmax(axis=1), np.full(len(pieces), -1)
        self.chances, self.is_pinned = np.ones(len(pieces)), np.zeros(len(pieces), bool)
        self._traits = Traits(pieces, likeliest <= Kind.AWAY, [*jumps, *kick_offs], fitted_travel())
        self._open_slots = np.tile([squad.size for squad in SQUADS], (len(pieces), 1))  # when each piece starts
        # Log ratios by piece, squad and slot; the last slot leaves the piece out.
        self._priors = np.zeros((len(pieces), len(SQUADS), max(squad.size for squad in SQUADS) + 1))
        self._priors[..., -1] = STRAY_DENSITY - STRAY_COST_PER_VIEW * pieces.sum(pieces.column("score"))[:, None]

    def solve(self) -> None:
        for squad in range(len(SQUADS)):
            self._offer_second_choices(self._surplus(squad))
        self.slots = np.full(len(self.pieces), -1)
        for squad in range(len(SQUADS)):
            self._seat(squad)

    def crowding_cuts(self) -> list[int]:
        """The table's rows at which long surplus pieces run out of room or find it, so that only the clash is lost."""
        pieces, cuts = self.pieces, []
        frames, is_long = pieces.column("frame"), pieces.durations_s > SHORTEST_WORTH_CUTTING_S
        for squad, (*_, size) in enumerate(SQUADS):
            is_surplus = np.isin(np.arange(len(pieces)), self._surplus(squad))
            seated = frames[((self.squads == squad) & ~is_surplus)[pieces.of_row]]
            at = np.flatnonzero((is_surplus & is_long)[pieces.of_row])
            is_full = np.bincount(seated, minlength=frames.max(initial=0) + 1)[frames[at]] >= size
            cuts += pieces.rows[at[1:][np.diff(is_full) & (np.diff(pieces.of_row[at]) == 0)]].tolist()
        return cuts

    def start_from(self, other: Self) -> None:
        """Lean towards the result for the same tracks, cut into the same pieces or fewer."""
        starts = self.pieces.rows[self.pieces.first]
        wholes = np.searchsorted(other.pieces.rows[other.pieces.first], starts, "right") - 1
        squads, slots = other.squads[wholes], other.slots[wholes]
        seated = np.flatnonzero((slots >= 0) & ~self.pieces.follows_split)
        self._priors[seated, squads[seated], slots[seated]] += LOYALTY
        self.squads = self.squad_scores.argmax(axis=1)

    def obey(self, constraints: Constraints, line_up: LineUp) -> None:
        first_frames = self.pieces.column("frame", self.pieces.first)
        for change in line_up.changes:
            if change.successor is None:
                is_later = first_frames >= change.frame
                self._priors[is_later, change.squad, change.slot] = FORBIDDEN
                self._open_slots[is_later, change.squad] -= 1
        labels: dict[int | None, Label] = {}
        for label in reversed(constraints.labels):
            labels.setdefault(self.pieces.find(label.sighting), label)
        deleted = {self.pieces.find(sighting) for sighting in constraints.deletions}
        for piece, label in labels.items():
            if piece is not None and piece not in deleted:
                self._label(piece, label, line_up.seats.get((label.team or "", label.player or 0)))
        for piece in deleted:
            if piece is not None:
                self._confine(piece, NOBODY)

    def _confine(self, piece: int, squad: int) -> None:
        self.squad_scores[piece], self.squads[piece] = np.where(np.arange(NOBODY + 1) == squad, 0, -np.inf), squad

    def _label(self, piece: int, label: Label, seat: tuple[int, int] | None) -> None:
        """Labels come latest first, so one whose slot is already taken at that time fixes only the squad."""
        fits = [label.team in (None, squad.team) and label.role in (None, squad.role) for squad in SQUADS]
        allowed = [seat[0]] if seat else np.flatnonzero(fits).tolist()
        if not allowed:
            return
        self._confine(piece, max(allowed, key=lambda squad: self.squad_scores[piece, squad]))
        self._priors[piece, :, -1] = FORBIDDEN / 2
        if seat and self._priors[piece, *seat] > FORBIDDEN / 2:
            self._pin(piece, *seat)

    def _pin(self, piece: int, squad: int, slot: int) -> None:
        starts_s, ends_s = self._traits.times_s.T
        overlaps_s = np.where(starts_s < starts_s[piece], ends_s - starts_s[piece], ends_s[piece] - starts_s)
        self._priors[overlaps_s > LONGEST_OVERLAP_S, squad, slot] = FORBIDDEN
        if self.pieces.follows_split[piece]:
            self._priors[piece - 1, squad, slot] += ACROSS_A_SPLIT
        self._priors[piece, squad] = FORBIDDEN
        self._priors[piece, squad, slot], self.is_pinned[piece] = 0.0, True

    def _members(self, squad: int) -> np.ndarray:
        members = np.flatnonzero(self.squads == squad)
        return members[np.argsort(self._traits.times_s[members, 0], kind="stable")]

    def _surplus(self, squad: int) -> np.ndarray:
        """Wherever more pieces run at once than the squad has slots, those that cost least to leave out.

        The search cannot be left to do this: it would have seated a weak piece long before the slots run out.
        """
        members = self._members(squad)
        starts_s, ends_s = self._traits.times_s[members].T
        stops = np.searchsorted(starts_s, ends_s - LONGEST_OVERLAP_S)
        room = self._open_slots[members, squad].clip(0)  # at each piece's start
        is_surplus = np.zeros(len(members), bool)
        for rank in np.argsort(self._priors[members, squad, -1], kind="stable").tolist():
            during = room[rank : max(stops[rank], rank + 1)]
            is_surplus[rank] = not during.all()
            during -= not is_surplus[rank]
        return members[is_surplus]

    def _offer_second_choices(self, surplus: np.ndarray) -> None:
        """An eleventh outfield player or a second referee is probably someone else in a similar kit."""
        scores = self.squad_scores[surplus]
        floors = scores.max(axis=1) - SECOND_CHOICE_MARGIN
        scores[np.arange(len(surplus)), self.squads[surplus]] = -np.inf
        has_choice = scores.max(axis=1) > floors
        self.squads[surplus[has_choice]] = scores.argmax(axis=1)[has_choice]

    def _seat(self, squad: int) -> None:
        self.squads[self._surplus(squad)] = NOBODY
        members = self._members(squad)
        if len(members):
            directions = self._home_ends[members] * (1 if SQUADS[squad].team == "away" else -1)
            priors = np.ascontiguousarray(self._priors[members, squad][:, [*range(SQUADS[squad].size), -1]])
            candidates = self._traits.candidates(members, directions, priors)
            self.slots[members], self.chances[members] = fill_slots(candidates, fitted_travel())
