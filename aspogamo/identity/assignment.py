"""Giving every tracklet a squad that has room for it, and the slot that the user named."""

from collections.abc import Mapping
from typing import Self

import numpy as np

from aspogamo.football.match import Match
from aspogamo.identity.constraints import Constraints, Label
from aspogamo.identity.periods import LEFT
from aspogamo.identity.roles import kind_scores, squad_scores
from aspogamo.identity.squads import NOBODY, SQUADS, TEAMS
from aspogamo.identity.tracklets import Tracklets
from interpolation.linking.travel import LONGEST_OVERLAP_S

SECOND_CHOICE_MARGIN = 4.0  # log ratio: a tracklet with no room in its squad tries another no less likely than this
SHORTEST_WORTH_CUTTING_S = 1.5  # a shorter surplus tracklet is left out whole
NO_SLOT = -1


class Assignment:
    """For each tracklet: `squads` (an index of SQUADS, or NOBODY), and the slot that it is `pinned` to."""

    def __init__(self, tracklets: Tracklets, match: Match, whole: Self | None = None) -> None:
        """`whole` is for the same tracks in fewer pieces. A piece keeps its squad, unless the user split it off."""
        self.tracklets = tracklets
        self.times_s = tracklets.column("time_s", np.c_[tracklets.first, tracklets.last])
        if whole is None or tracklets.follows_split.any():
            self.squad_scores = self._squad_scores(match)
        else:
            self.squad_scores = np.empty((len(tracklets), NOBODY + 1))
        if whole is not None:
            starts, whole_starts = (each.rows[each.first] for each in (tracklets, whole.tracklets))
            is_kept = ~(tracklets.follows_split | np.roll(tracklets.follows_split, -1))
            self.squad_scores[is_kept] = whole.squad_scores[np.searchsorted(whole_starts, starts[is_kept], "right") - 1]
        self.squads = self.squad_scores.argmax(axis=1)
        self.pinned, self.is_wanted = np.full(len(tracklets), NO_SLOT), np.zeros(len(tracklets), bool)
        self._open_slots = np.tile([squad.size for squad in SQUADS], (len(tracklets), 1))  # when each tracklet starts
        for off in match.sendings_off:
            self._open_slots[self.times_s[:, 0] >= off.time_s, TEAMS.index(off.team)] -= 1

    def make_room(self) -> None:
        for squad in range(len(SQUADS)):
            self._offer_second_choices(self._surplus(squad))
        for squad in range(len(SQUADS)):
            self.squads[self._surplus(squad)] = NOBODY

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

    def obey(self, constraints: Constraints, slots: Mapping[tuple[str, int], tuple[int, int]]) -> None:
        """`slots` are the squad and the slot of each team and ordinal."""
        deleted = {self.tracklets.find(sighting) for sighting in constraints.deletions}
        for tracklet, label in self.tracklets.labelled(constraints.labels).items():
            if tracklet not in deleted:
                self._label(tracklet, label, slots.get((label.team or "", label.player or 0)))
        for gone in deleted:
            if gone is not None:
                self._confine(gone, NOBODY)

    def _squad_scores(self, match: Match) -> np.ndarray:
        tracklets = self.tracklets
        kinds = kind_scores(tracklets, match.pitch)
        begun = np.searchsorted([period.start_s for period in match.periods], self.times_s[:, 1], "right")
        home_ends = np.array([LEFT, *(-period.home_attacks for period in match.periods)])[begun]
        scores = squad_scores(kinds, tracklets.mean(["x", "y"]), home_ends)
        scores[begun == 0, :NOBODY] = -np.inf
        return scores

    def _confine(self, tracklet: int, squad: int) -> None:
        self.squad_scores[tracklet], self.squads[tracklet] = np.where(np.arange(NOBODY + 1) == squad, 0, -np.inf), squad

    def _label(self, tracklet: int, label: Label, squad_slot: tuple[int, int] | None) -> None:
        """Labels come latest first, so one whose slot is already taken at that time fixes only the squad."""
        fits = [label.team in (None, squad.team) and label.role in (None, squad.role) for squad in SQUADS]
        allowed = [squad_slot[0]] if squad_slot else np.flatnonzero(fits).tolist()
        if not allowed:
            return
        self._confine(tracklet, max(allowed, key=lambda squad: self.squad_scores[tracklet, squad]))
        self.is_wanted[tracklet] = True
        if squad_slot:
            starts_s, ends_s = self.times_s[(self.squads == squad_slot[0]) & (self.pinned == squad_slot[1])].T
            start_s, end_s = self.times_s[tracklet]
            if not (np.where(starts_s < start_s, ends_s - start_s, end_s - starts_s) > LONGEST_OVERLAP_S).any():
                self.pinned[tracklet] = squad_slot[1]

    def _surplus(self, squad: int) -> np.ndarray:
        """Wherever more tracklets run at once than the squad has slots, those seen least. The user's come first."""
        members = np.flatnonzero(self.squads == squad)
        members = members[np.argsort(self.times_s[members, 0], kind="stable")]
        starts_s, ends_s = self.times_s[members].T
        stops = np.searchsorted(starts_s, ends_s - LONGEST_OVERLAP_S)
        room = self._open_slots[members, squad].clip(0)  # at each tracklet's start
        is_surplus = np.zeros(len(members), bool)
        claims = -self.tracklets.views[members], ~self.is_wanted[members], self.pinned[members] == NO_SLOT
        for rank in np.lexsort(claims).tolist():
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
