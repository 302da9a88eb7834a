"""What lies between the live views: a cutaway to bridge, a jump in match time, or a break."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aspogamo.broadcast.clock import Clock
from aspogamo.broadcast.continuity import Link
from aspogamo.broadcast.shots import is_cut
from aspogamo.broadcast.views import Views

DIRECT_EDIT_S = 1.0  # two main views with less than this between them, transitions apart, follow each other directly
LONGEST_CUTAWAY_S = 60.0  # estimates bridge no more
LONGEST_STUDIO_S = 15.0  # nor more than this of pictures without a pitch, such as adverts
LONGEST_MARGIN_S = 10.0  # nor more than this before the first live view, or after the last
LONGEST_LOSS_S = 3.0  # nor more than this of a shot beside a break
GRASSY_PICTURE, GRASSY_CUTAWAY = 0.15, 0.1  # shares: of green in a picture of the match, of those in a cutaway
REEL_FEWEST_JUMPS, REEL_JUMP_EVERY_S = 2, 180.0  # what marks a highlights reel


class Division(NamedTuple):
    """Ranges of rows."""

    stretches: list[range]
    breaks: list[range]
    is_reel: bool


@dataclass(frozen=True, eq=False)
class Gaps:
    views: Views
    clock: Clock
    is_live_view: np.ndarray
    is_barrier: np.ndarray  # rows that no estimate may cross

    def divide(self) -> Division:
        """A reel's cutaways may all hide jumps, so only those that are known not to are bridged."""
        footage, edits = self.views.footage, self.views.edits
        if not len(rows := np.flatnonzero(self.is_live_view)):
            return Division([], [range(len(footage))], False)
        interrupted = (np.diff(rows) > 1) | edits.is_new_picture[rows[1:]]
        gaps = [range(rows[place] + 1, rows[place + 1]) for place in np.flatnonzero(interrupted)]
        links = {gap.start: self._link(gap) for gap in gaps if edits.is_new_picture[gap.start : gap.stop + 1].any()}
        cuts = sum(links.get(gap.start) == Link.JUMPS and self._is_direct(gap) for gap in gaps)
        is_reel = cuts >= max(REEL_FEWEST_JUMPS, footage.length_s(range(len(footage))) / REEL_JUMP_EVERY_S)
        breaks = [gap for gap in gaps if self._is_break(range(*self._between_shots(gap)), links.get(gap.start))]
        parted = {start for start, link in links.items() if link == Link.JUMPS or (is_reel and link != Link.RUNS_ON)}
        parted |= {gap.start for gap in gaps if any(gap.start <= row <= gap.stop for row in edits.restarts)}
        parted |= {gap.start for gap in gaps if self.is_barrier[gap].any()} | {gap.start for gap in breaks}

        first, stop = self._margin(rows[0], -1), self._margin(rows[-1], 1) + 1
        edges = [first, *(edge for gap in gaps if gap.start in parted for edge in self._between_shots(gap)), stop]
        stretches = [range(*ends) for ends in zip(edges[::2], edges[1::2], strict=True)]
        return Division(stretches, list(filter(None, [range(first), *breaks, range(stop, len(footage))])), is_reel)

    def _is_grassy(self, rows: range | np.ndarray) -> np.ndarray:
        return self.views.footage.measures["green_share"][rows] > GRASSY_PICTURE

    def _link(self, gap: range) -> Link:
        """Players who carry on are believed before a clock, which may have been stopped or set right."""
        before, after = gap.start - 1, gap.stop
        by_players, by_clock = self.views.link(before, after), self.clock.runs_on(before, after)
        if by_players == Link.RUNS_ON:
            return Link.RUNS_ON
        if self._is_direct(gap):
            return Link.JUMPS
        if by_clock is not None:
            return Link.RUNS_ON if by_clock else Link.JUMPS
        return Link.UNKNOWN if by_players == Link.UNKNOWN else Link.JUMPS

    def _is_direct(self, gap: range) -> bool:
        """Live, a director never cuts from a camera to itself."""
        footage, in_transition = self.views.footage, self.views.edits.in_transition[gap]
        if gap and not in_transition.any() and not is_cut(*footage.signatures[[gap.start - 1, gap.stop]]):
            return False  # the same shot goes on after damage, or after something crossed the lens
        is_brief = footage.length_s(gap) * (1 - (in_transition.mean() if gap else 0)) < DIRECT_EDIT_S
        return bool(is_brief and footage.mounts[gap.start - 1] == footage.mounts[gap.stop])

    def _is_break(self, gap: range, link: Link | None) -> bool:
        length_s = self.views.footage.length_s(gap)
        if not gap or length_s > LONGEST_CUTAWAY_S:
            return bool(gap)
        is_studio = self._is_grassy(gap).mean() < GRASSY_CUTAWAY
        is_card = self.views.edits.is_still[gap].mean() > 0.5 and link != Link.RUNS_ON
        return bool(is_studio and (length_s > LONGEST_STUDIO_S or is_card))

    def _between_shots(self, gap: range) -> tuple[int, int]:
        """A gap's start and stop, less the last or first moments of a live shot, in which only the camera was lost."""
        edits, rows = self.views.edits, np.arange(gap.start, gap.stop)
        cuts = np.flatnonzero(edits.is_new_picture[gap.start : gap.stop + 1])
        if not len(cuts):
            return gap.start, gap.stop
        is_play = self._is_grassy(rows) & ~self.is_barrier[rows] & ~edits.in_transition[rows]
        before, after = (
            len(part)
            * bool(
                part
                and is_play[part].all()
                and self.views.footage.length_s(gap[part.start : part.stop]) <= LONGEST_LOSS_S
            )
            for part in (range(cuts[0]), range(cuts[-1], len(gap)))
        )
        return (gap.start + before, gap.stop - after) if before + after < len(gap) else (gap.start, gap.stop)

    def _margin(self, view: int, way: int) -> int:
        """The furthest row beyond the first or last view that surely shows the same play: by its shot, or its clock."""
        footage, shots = self.views.footage, np.cumsum(self.views.edits.is_new_picture)
        rows = np.arange(view, len(footage)) if way > 0 else np.arange(view, -1, -1)
        is_same = shots[rows] == shots[view]
        if len(self.clock):
            is_same |= way * (footage.times_s[rows] - self.clock.times_s[-1 if way > 0 else 0]) < 1.1 / self.clock.rate
        furthest = rows[np.logical_and.accumulate(is_same & ~self.is_barrier[rows])][-1]
        return int(furthest if abs(footage.times_s[furthest] - footage.times_s[view]) <= LONGEST_MARGIN_S else view)
