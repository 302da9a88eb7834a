"""Giving every piece of track a squad and a slot in it, over several rounds."""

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
STRAY_COST_PER_VIEW = 0.5  # so that of eleven outfield players at once, the least seen is the one left out
SECOND_CHOICE_MARGIN = (
    4.0  # log ratio: a piece with no room in its squad tries another that is no less likely than this
)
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
        # Log ratios by piece, squad and slot; the last slot leaves the piece out.
        self._priors = np.zeros((len(pieces), len(SQUADS), max(squad.size for squad in SQUADS) + 1))
        self._priors[..., -1] = STRAY_DENSITY - STRAY_COST_PER_VIEW * pieces.sum(pieces.column("score"))[:, None]

    def solve(self, rounds: int) -> None:
        for round_number in range(rounds):
            if round_number:
                self._move_the_crowded_out()
            for squad in range(len(SQUADS)):
                self._seat(squad)

    def start_from(self, other: Self) -> None:
        """Take the result for the same tracks, cut into the same pieces or fewer."""
        starts = self.pieces.rows[self.pieces.first]
        wholes = np.searchsorted(other.pieces.rows[other.pieces.first], starts, "right") - 1
        is_cut = np.bincount(wholes)[wholes] > 1
        self.squads = np.where(is_cut, self.squads, other.squads[wholes])
        self.slots = np.where(self.squads == other.squads[wholes], other.slots[wholes], -1)
        seated = np.flatnonzero((self.slots >= 0) & ~self.pieces.follows_split)
        self._priors[seated, self.squads[seated], self.slots[seated]] += LOYALTY

    def obey(self, constraints: Constraints, line_up: LineUp) -> None:
        first_frames = self.pieces.column("frame", self.pieces.first)
        for change in line_up.changes:
            if change.successor is None:
                self._priors[first_frames >= change.frame, change.squad, change.slot] = FORBIDDEN
        labels = {self.pieces.find(label.sighting): label for label in constraints.labels}
        deleted = {self.pieces.find(sighting) for sighting in constraints.deletions}
        for piece in deleted - {None}:
            self.squad_scores[piece, :NOBODY] = -np.inf
            self.squads[piece], self.slots[piece] = NOBODY, -1
        for label in reversed(constraints.labels):
            piece = self.pieces.find(label.sighting)
            if piece is not None and piece not in deleted and labels[piece] is label:
                self._label(piece, label, line_up.seats.get((label.team or "", label.player or 0)))

    def _label(self, piece: int, label: Label, seat: tuple[int, int] | None) -> None:
        """Labels come latest first, so one whose slot is already taken at that time fixes only the squad."""
        fits = [label.team in (None, squad.team) and label.role in (None, squad.role) for squad in SQUADS]
        allowed = [seat[0]] if seat else np.flatnonzero(fits)
        if not len(allowed):
            return
        squad = max(allowed, key=lambda index: self.squad_scores[piece, index])
        self.squad_scores[piece] = np.where(np.arange(NOBODY + 1) == squad, 0, -np.inf)
        self.squads[piece], self.slots[piece] = squad, self.slots[piece] if self.squads[piece] == squad else -1
        self._priors[piece, squad, -1] = FORBIDDEN / 2
        if seat and self._priors[piece, squad, seat[1]] > FORBIDDEN / 2:
            self._pin(piece, *seat)

    def _pin(self, piece: int, squad: int, slot: int) -> None:
        starts_s, ends_s = self._traits.times_s.T
        overlaps_s = np.where(starts_s < starts_s[piece], ends_s - starts_s[piece], ends_s[piece] - starts_s)
        clashes = overlaps_s > LONGEST_OVERLAP_S
        self._priors[clashes, squad, slot] = FORBIDDEN
        self.slots[clashes & (self.squads == squad) & (self.slots == slot)] = -1
        if self.pieces.follows_split[piece]:
            self._priors[piece - 1, squad, slot] += ACROSS_A_SPLIT
        self._priors[piece, squad] = FORBIDDEN
        self._priors[piece, squad, slot], self.slots[piece], self.is_pinned[piece] = 0.0, slot, True

    def _seat(self, squad: int) -> None:
        members = np.flatnonzero(self.squads == squad)
        if not len(members):
            return
        members = members[np.argsort(self._traits.times_s[members, 0], kind="stable")]
        directions = self._home_ends[members] * (1 if SQUADS[squad].team == "away" else -1)
        priors = np.ascontiguousarray(self._priors[members, squad][:, [*range(SQUADS[squad].size), -1]])
        priors[_surplus(self._traits.times_s[members], priors), :-1] = FORBIDDEN
        candidates = self._traits.candidates(members, directions, priors)
        self.slots[members], self.chances[members] = fill_slots(candidates, fitted_travel(), self.slots[members])

    def _move_the_crowded_out(self) -> None:
        """An eleventh outfield player or a second referee is probably someone else in a similar kit."""
        left_out = np.flatnonzero((self.slots < 0) & (self.squads != NOBODY))
        scores = self.squad_scores[left_out]
        floors = scores.max(axis=1) - SECOND_CHOICE_MARGIN
        scores[np.arange(len(left_out)), self.squads[left_out]] = -np.inf
        has_choice = scores.max(axis=1) > floors
        self.squads[left_out[has_choice]] = scores.argmax(axis=1)[has_choice]


def _surplus(times_s: np.ndarray, priors: np.ndarray) -> list[int]:
    """Wherever more pieces run at once than there are slots, those that cost least to leave out.

    The search cannot be left to do this: it would have seated a weak piece long before the slots run out.
    """
    stops = np.searchsorted(times_s[:, 0], times_s[:, 1] - LONGEST_OVERLAP_S)
    room, surplus = np.full(len(times_s), priors.shape[1] - 1), []  # at each piece's start
    for piece in np.argsort(priors[:, -1], kind="stable").tolist():
        during = room[piece : max(stops[piece], piece + 1)]
        if during.all():
            during -= 1
        else:
            surplus.append(piece)
    return surplus
