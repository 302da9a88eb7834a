"""Giving every tracklet a squad and a slot in it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from aspogamo.football.match import Match
from aspogamo.identity.beam_search import ACROSS_A_SPLIT, LONGEST_OVERLAP_S, fill_slots
from aspogamo.identity.constraints import Constraints, Label
from aspogamo.identity.periods import LEFT
from aspogamo.identity.roles import Kind, kind_scores, squad_scores
from aspogamo.identity.squads import NOBODY, SQUADS, slots_by_player
from aspogamo.identity.tracklets import Tracklets
from aspogamo.identity.traits import Traits
from aspogamo.identity.travel import fitted_travel

STRAY_DENSITY = -9.0  # log, per square metre: a track that is nobody's could start anywhere on the pitch
STRAY_COST_PER_VIEW = 1.0  # so that of eleven outfield players at once, the least seen is the one left out
SECOND_CHOICE_MARGIN = (
    4.0  # log ratio: a tracklet with no room in its squad tries another that is no less likely than this
)
SHORTEST_WORTH_CUTTING_S = 1.5  # a shorter surplus tracklet is left out whole
LOYALTY = 1.0  # log ratio for keeping the slot that the user saw, so that a correction changes only what it must
FORBIDDEN = -1e6  # finite, so that contradictory corrections still have a best answer


class Closure(NamedTuple):
    """A slot that nobody holds from a sending-off on."""

    time_s: float
    squad: int
    slot: int


class Assignment:
    """For each tracklet: `squads` (an index of SQUADS, or NOBODY), `slots` (-1 for none) and its link's `chances`."""

    def __init__(self, tracklets: Tracklets, match: Match) -> None:
        self.tracklets = tracklets
        kinds = kind_scores(tracklets, match.pitch)
        likeliest = kinds.argmax(axis=1)
        kick_offs_s = [period.start_s for period in match.periods]
        begun = np.searchsorted(kick_offs_s, tracklets.column("time_s", tracklets.last), "right")
        self._home_ends = np.array([LEFT, *(-period.home_attacks for period in match.periods)])[begun]

        self.squad_scores = squad_scores(kinds, tracklets.mean(tracklets.column(["x", "y"])), self._home_ends)
        self.squad_scores[begun == 0, :NOBODY] = -np.inf
        self.squads, self.slots = self.squad_scores.argmax(axis=1), np.full(len(tracklets), -1)
        self.chances, self.is_pinned = np.ones(len(tracklets)), np.zeros(len(tracklets), bool)
        self._traits = Traits(tracklets, likeliest <= Kind.AWAY, [*match.breaks_s, *kick_offs_s], fitted_travel())
        self._open_slots = np.tile([squad.size for squad in SQUADS], (len(tracklets), 1))  # when each tracklet starts
        # Log ratios by tracklet, squad and slot; the last slot leaves the tracklet out.
        self._priors = np.zeros((len(tracklets), len(SQUADS), max(squad.size for squad in SQUADS) + 1))
        self._priors[..., -1] = STRAY_DENSITY - STRAY_COST_PER_VIEW * tracklets.views[:, None]

    def solve(self) -> None:
        for squad in range(len(SQUADS)):
            self._offer_second_choices(self._surplus(squad))
        self.slots = np.full(len(self.tracklets), -1)
        for squad in range(len(SQUADS)):
            self._assign(squad)

    def crowding_cuts(self) -> list[int]:
        """The table's rows at which long surplus tracklets run out of room or find it, so only the clash is lost."""
        tracklets, cuts = self.tracklets, []
        frames, is_long = tracklets.column("frame"), tracklets.durations_s > SHORTEST_WORTH_CUTTING_S
        for squad, (*_, size) in enumerate(SQUADS):
            is_surplus = np.isin(np.arange(len(tracklets)), self._surplus(squad))
            assigned = frames[((self.squads == squad) & ~is_surplus)[tracklets.of_row]]
            at = np.flatnonzero((is_surplus & is_long)[tracklets.of_row])
            is_full = np.bincount(assigned, minlength=frames.max(initial=0) + 1)[frames[at]] >= size
            cuts += tracklets.rows[at[1:][np.diff(is_full) & (np.diff(tracklets.of_row[at]) == 0)]].tolist()
        return cuts

    def start_from(self, other: Self) -> None:
        """Lean towards the result for the same tracks, cut into the same tracklets or fewer."""
        starts = self.tracklets.rows[self.tracklets.first]
        wholes = np.searchsorted(other.tracklets.rows[other.tracklets.first], starts, "right") - 1
        squads, slots = other.squads[wholes], other.slots[wholes]
        assigned = np.flatnonzero((slots >= 0) & ~self.tracklets.follows_split)
        self._priors[assigned, squads[assigned], slots[assigned]] += LOYALTY
        self.squads = self.squad_scores.argmax(axis=1)

    def obey(self, constraints: Constraints, match: Match, closures: Sequence[Closure]) -> None:
        starts_s, slots = self.tracklets.column("time_s", self.tracklets.first), slots_by_player(match)
        for time_s, squad, slot in closures:
            self._priors[starts_s >= time_s, squad, slot] = FORBIDDEN
            self._open_slots[starts_s >= time_s, squad] -= 1
        labels: dict[int | None, Label] = {}
        for label in reversed(constraints.labels):
            labels.setdefault(self.tracklets.find(label.sighting), label)
        deleted = {self.tracklets.find(sighting) for sighting in constraints.deletions}
        for tracklet, label in labels.items():
            if tracklet is not None and tracklet not in deleted:
                self._label(tracklet, label, slots.get((label.team or "", label.player or 0)))
        for tracklet in deleted:
            if tracklet is not None:
                self._confine(tracklet, NOBODY)

    def _confine(self, tracklet: int, squad: int) -> None:
        self.squad_scores[tracklet], self.squads[tracklet] = np.where(np.arange(NOBODY + 1) == squad, 0, -np.inf), squad

    def _label(self, tracklet: int, label: Label, squad_slot: tuple[int, int] | None) -> None:
        """Labels come latest first, so one whose slot is already taken at that time fixes only the squad."""
        fits = [label.team in (None, squad.team) and label.role in (None, squad.role) for squad in SQUADS]
        allowed = [squad_slot[0]] if squad_slot else np.flatnonzero(fits).tolist()
        if not allowed:
            return
        self._confine(tracklet, max(allowed, key=lambda squad: self.squad_scores[tracklet, squad]))
        self._priors[tracklet, :, -1] = FORBIDDEN / 2
        if squad_slot and self._priors[tracklet, *squad_slot] > FORBIDDEN / 2:
            self._pin(tracklet, *squad_slot)

    def _pin(self, tracklet: int, squad: int, slot: int) -> None:
        starts_s, ends_s = self._traits.times_s.T
        overlaps_s = np.where(starts_s < starts_s[tracklet], ends_s - starts_s[tracklet], ends_s[tracklet] - starts_s)
        self._priors[overlaps_s > LONGEST_OVERLAP_S, squad, slot] = FORBIDDEN
        if self.tracklets.follows_split[tracklet]:
            self._priors[tracklet - 1, squad, slot] += ACROSS_A_SPLIT
        self._priors[tracklet, squad] = FORBIDDEN
        self._priors[tracklet, squad, slot], self.is_pinned[tracklet] = 0.0, True

    def _members(self, squad: int) -> np.ndarray:
        members = np.flatnonzero(self.squads == squad)
        return members[np.argsort(self._traits.times_s[members, 0], kind="stable")]

    def _surplus(self, squad: int) -> np.ndarray:
        """Wherever more tracklets run at once than the squad has slots, those that cost least to leave out.

        The search cannot be left to do this: it would have assigned a weak tracklet long before the slots run out.
        """
        members = self._members(squad)
        starts_s, ends_s = self._traits.times_s[members].T
        stops = np.searchsorted(starts_s, ends_s - LONGEST_OVERLAP_S)
        room = self._open_slots[members, squad].clip(0)  # at each tracklet's start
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

    def _assign(self, squad: int) -> None:
        self.squads[self._surplus(squad)] = NOBODY
        members = self._members(squad)
        if len(members):
            directions = self._home_ends[members] * (1 if SQUADS[squad].team == "away" else -1)
            priors = np.ascontiguousarray(self._priors[members, squad][:, [*range(SQUADS[squad].size), -1]])
            candidates = self._traits.candidates(members, directions, priors)
            self.slots[members], self.chances[members] = fill_slots(candidates, fitted_travel())
