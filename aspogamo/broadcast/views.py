"""The shots of the calibrated cameras, and why any of them is not live play of this match."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from aspogamo.broadcast.clock import Clock
from aspogamo.broadcast.continuity import Link, link
from aspogamo.broadcast.edits import Edits
from aspogamo.broadcast.footage import NO_MOUNT, Footage, spread
from aspogamo.broadcast.other_matches import WideView, find_other_matches, looks_of
from aspogamo.broadcast.witnesses import Witnesses

LOOKED_AT_ROWS = 12  # of a shot
LONGEST_REVERSE_S = 60.0  # of a shot that the main mount seems to have taken
SIDE_REACH_S = 120.0  # the main camera's votes within this of a view say which ends the teams defend
LINK_VOTES_S = 10.0  # what players who carry on across an edit are worth, in seconds of unanimous votes
REVERSE_VOTES_S = 3.0


@dataclass(frozen=True, eq=False)
class Views:
    footage: Footage
    edits: Edits
    witnesses: Witnesses
    _links: dict[tuple[int, int], Link] = field(default_factory=dict)

    @cached_property
    def is_view(self) -> np.ndarray:
        return self.footage.has_camera & ~self.edits.in_transition

    @cached_property
    def rows(self) -> dict[range, np.ndarray]:
        """The rows with a camera, of each shot that has any."""
        rows = {shot: shot.start + np.flatnonzero(self.is_view[shot]) for shot in self.edits.shots}
        return {shot: its for shot, its in rows.items() if len(its)}

    def link(self, before: int, after: int) -> Link:
        """What the players say of the time between two rows with a camera."""
        if (before, after) not in self._links:
            gap_s = self.footage.times_s[after] - self.footage.times_s[before]
            self._links[before, after] = link(self.witnesses.moment(before), self.witnesses.moment(after), gap_s)
        return self._links[before, after]

    def other_matches(self, clock: Clock) -> np.ndarray:
        """Whether each row shows one. Views of play that no mount fits are judged too."""
        people = {shot: shot.start + np.flatnonzero(self.witnesses.has_people[shot]) for shot in self.edits.shots}
        shots = [shot for shot, rows in people.items() if len(rows)]
        views = [
            WideView(
                looks_of(map(self.witnesses.people, spread(self.rows.get(shot, people[shot]), LOOKED_AT_ROWS))),
                self.footage.length_s(shot),
                self._mount(shot) if shot in self.rows else NO_MOUNT,
            )
            for shot in shots
        ]
        numbers, by_run = {shot: number for number, shot in enumerate(shots)}, dict[int, int]()
        joined = [
            (numbers[shot], by_run.setdefault(run, numbers[shot])) for shot in shots for run in clock.runs_in(shot)
        ]
        joined += [
            (numbers[one], numbers[other])
            for one, other, found in self.in_turn(np.ones(len(self.footage), bool))
            if found == Link.RUNS_ON and one in numbers and other in numbers
        ]
        return self.flags([shots[number] for number in np.flatnonzero(find_other_matches(views, joined))])

    def reverse_angles(self, is_live: np.ndarray) -> np.ndarray:
        """Whether each row was taken from across the pitch, which looks like the near side with the ends exchanged."""
        shots = [shot for shot, rows in self.rows.items() if is_live[rows[0]]]
        if not shots:
            return self.flags([])
        main = np.bincount(self.footage.mounts[self.is_view & is_live]).argmax()
        main_votes = self.witnesses.side_votes * (is_live & (self.footage.mounts == main))
        agreement_s, turned = np.zeros(self.footage.mounts.max() + 1), []
        for shot in (shot for shot in shots if self._mount(shot) != main):
            near = main_votes[np.abs(self.footage.times_s - self.footage.times_s[shot.start]) < SIDE_REACH_S]
            agreement_s[self._mount(shot)] += self.witnesses.side_votes[shot].sum() * np.tanh(near.sum() / LINK_VOTES_S)
        for *pair, found in self.in_turn(is_live):
            others = [shot for shot in pair if self._mount(shot) != main]
            if len(others) == 1 and found in (Link.RUNS_ON, Link.TURNED):
                agreement_s[self._mount(others[0])] += LINK_VOTES_S if found == Link.RUNS_ON else -LINK_VOTES_S
            elif not others and found == Link.TURNED:
                turned.append(pair)
        reverse = [shot for shot in shots if agreement_s[self._mount(shot)] < -REVERSE_VOTES_S]
        return self.flags(reverse + [shot for shot in _odd_ones(turned) if self._is_brief(shot)])

    def out_of_place(self, is_live: np.ndarray, clock: Clock) -> np.ndarray:
        """The rows of views whose players carry on from neither neighbour's, though the clock says that play ran on."""
        return self.flags(
            [
                shot
                for (before, shot, into), (_, after, out_of) in pairwise(self.in_turn(is_live))
                if into == out_of == Link.JUMPS
                and self._is_brief(shot)
                and clock.runs_on(self.rows[before][-1], self.rows[after][0])
            ]
        )

    def in_turn(self, is_live: np.ndarray) -> Iterator[tuple[range, range, Link]]:
        """Each live view, the next, and their link."""
        for one, other in pairwise(shot for shot, rows in self.rows.items() if is_live[rows[0]]):
            yield one, other, self.link(self.rows[one][-1], self.rows[other][0])

    def flags(self, shots: list[range]) -> np.ndarray:
        flags = np.zeros(len(self.footage), bool)
        for shot in shots:
            flags[shot] = True
        return flags

    def _mount(self, shot: range) -> int:
        return int(np.bincount(self.footage.mounts[self.rows[shot]]).argmax())

    def _is_brief(self, shot: range) -> bool:
        return self.footage.length_s(shot) <= LONGEST_REVERSE_S


def _odd_ones(pairs: list[list[range]]) -> list[range]:
    """In each chain of shots, every one turned against the last, the alternate ones that are on air for less."""
    chains: list[list[range]] = []
    for one, other in pairs:
        if chains and chains[-1][-1] == one:
            chains[-1].append(other)
        else:
            chains.append([one, other])
    return [shot for chain in chains for shot in min(chain[1::2], chain[::2], key=lambda shots: sum(map(len, shots)))]
