"""A video's story, from the analysed frames: its shots, what is left out and why, its stretches of play, its clock."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aspogamo.broadcast import replays
from aspogamo.broadcast.clock import Clock
from aspogamo.broadcast.edits import Edits
from aspogamo.broadcast.footage import Footage, runs_of
from aspogamo.broadcast.gaps import LONGEST_CUTAWAY_S, LONGEST_MARGIN_S, LONGEST_STUDIO_S, Gaps
from aspogamo.broadcast.left_out import CODES, KEPT
from aspogamo.broadcast.slow_motion import Read
from aspogamo.broadcast.views import Views
from aspogamo.broadcast.witnesses import Witnesses
from aspogamo.football.match import Reason
from aspogamo.video.index import clock as clock_text

BARRIERS = [CODES[reason] for reason in (Reason.OTHER_MATCH, Reason.HIGHLIGHTS, Reason.PAUSE)]
NOT_LIVE = [CODES[reason] for reason in (Reason.OTHER_MATCH, Reason.HIGHLIGHTS, Reason.REPLAY, Reason.REVERSE_ANGLE)]


@dataclass(frozen=True, eq=False)
class Timeline:
    """All in frames of the video. One between two analysed frames goes with the nearer, and is live if both are."""

    shot_starts: np.ndarray
    not_live: list[range]  # wipes, dissolves, and views of another time, side or match
    left_out: dict[Reason, list[range]]
    stretches: list[range]  # unbroken play, its cutaways included
    clock: Clock
    warnings: list[str]

    def shots(self, frames: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.shot_starts[1:], frames, side="right")

    def is_live(self, frames: np.ndarray) -> np.ndarray:
        edges = [edge for part in self.not_live for edge in (part.start, part.stop)]
        return np.searchsorted(edges, frames, side="right") % 2 == 0


def build_timeline(edits: Edits, witnesses: Witnesses, find_replays: bool = True, read: Read | None = None) -> Timeline:
    """`read` is the video's `pictures`; without it, slow motion by repeated frames is known only if it is very slow."""
    footage, views = edits.footage, Views(edits.footage, edits, witnesses)
    clock = Clock.read(footage.times_s, witnesses.shown_s, edits.is_new_picture, views.is_view)
    codes = _judge_views(views, clock, find_replays, read)
    clock = clock.without(np.isin(codes, BARRIERS) | ((codes != KEPT) & views.is_view), views.is_view)
    is_live_view = views.is_view & (codes == KEPT)
    stretches, breaks, is_reel = Gaps(views, clock, is_live_view, np.isin(codes, BARRIERS)).divide()
    not_live = runs_of(np.isin(codes, NOT_LIVE) | edits.in_transition)

    is_outside = ~views.flags(stretches)
    in_show = views.flags([rows for rows in runs_of(is_outside) if footage.length_s(rows) > LONGEST_STUDIO_S])
    codes[in_show & (codes == CODES[Reason.REPLAY])] = CODES[Reason.HIGHLIGHTS]
    codes[(in_show | views.flags(breaks)) & is_outside & (codes == KEPT)] = CODES[Reason.BREAK]
    codes[is_outside & (codes == KEPT) & ~edits.in_transition] = CODES[Reason.JUMP]

    def in_frames(parts: Sequence[range]) -> list[range]:
        return [range(edits.first_frames[part.start], edits.first_frames[part.stop]) for part in parts]

    return Timeline(
        shot_starts=edits.first_frames[[shot.start for shot in edits.shots]],
        not_live=[edits.widest(part) for part in not_live],
        left_out={reason: in_frames(runs_of(codes == code)) for reason, code in CODES.items()},
        stretches=in_frames(stretches),
        clock=clock,
        warnings=_warnings(footage, is_reel),
    )


def _judge_views(views: Views, clock: Clock, find_replays: bool, read: Read | None) -> np.ndarray:
    """The code of each row that is left out for what it shows. The first reason that is found holds."""
    codes = np.full(len(views.footage), KEPT)

    def leave_out(reason: Reason, flags: np.ndarray) -> None:
        codes[flags & (codes == KEPT)] = CODES[reason]

    leave_out(Reason.OTHER_MATCH, views.other_matches(clock))
    leave_out(Reason.REVERSE_ANGLE, views.reverse_angles(codes == KEPT))
    if find_replays:
        leave_out(Reason.REPLAY, replays.find_replays(views, codes == KEPT, read))
        clock = clock.without(codes != KEPT, views.is_view)
        earlier = clock.runs_out_of_order(views.edits.restarts)
        shown_again = [shot for shot in views.rows if (runs := clock.runs_in(shot)) and runs <= earlier]
        leave_out(Reason.HIGHLIGHTS, views.flags(shown_again))
        leave_out(Reason.REPLAY, views.out_of_place(codes == KEPT, clock))
    is_playing = views.is_view & (codes == KEPT) & ~views.edits.is_still
    for still in runs_of(views.edits.is_still & (codes != CODES[Reason.OTHER_MATCH])):
        sides = [(still.start - 1, still.start), (still.stop, still.stop)]
        if any(0 <= row < len(codes) and is_playing[row] and not views.edits.is_new_picture[at] for row, at in sides):
            codes[still] = CODES[Reason.PAUSE]
    leave_out(Reason.PAUSE, views.edits.is_still & views.is_view & is_playing.any())
    return codes


def ends_s(stretches: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """The (n, 2) first and last times of the stretches, from each frame's stretch and time."""
    firsts = np.flatnonzero(np.diff(stretches, prepend=-2))
    return np.c_[times_s[firsts], times_s[np.r_[firsts[1:], len(times_s)] - 1]][stretches[firsts] >= 0]


def stretches_without(
    is_replay: np.ndarray, stretches: np.ndarray, is_live_view: np.ndarray, times_s: np.ndarray
) -> np.ndarray:
    """Each frame's stretch of play, -1 for none, once further frames are known to be a replay."""
    stretches = stretches.copy()
    for gap in runs_of(~is_live_view & (stretches >= 0)):
        is_inner = gap.start > 0 and gap.stop < len(stretches) and stretches[gap.start - 1] == stretches[gap.stop] >= 0
        longest_s = LONGEST_CUTAWAY_S if is_inner else LONGEST_MARGIN_S
        if is_replay[gap].any() and times_s[gap.stop - 1] - times_s[gap.start] > longest_s:
            stretches[gap] = -1
            stretches[gap.stop :] += stretches[gap.stop :] >= 0
    return stretches


def stretches_with(is_live: np.ndarray, stretches: np.ndarray, is_live_view: np.ndarray) -> np.ndarray:
    """Each frame's stretch of play, once further frames are known to be live.

    Views become a stretch of their own. A cutaway that fills the gap between two stretches joins them.
    """
    starts, inside = np.diff(stretches, prepend=-1) != 0, stretches >= 0
    for run in runs_of(is_live & ~inside):
        is_inner = run.start > 0 and run.stop < len(inside) and inside[run.start - 1] and inside[run.stop]
        is_cutaway = is_inner and not is_live_view[run].any()
        if is_cutaway or is_live_view[run].any():
            inside[run], starts[run.start], starts[run.stop : run.stop + 1] = True, not is_cutaway, not is_cutaway
    return np.where(inside, np.cumsum(starts & inside) - 1, -1)


def _warnings(footage: Footage, is_reel: bool) -> list[str]:
    warnings = []
    if unreadable := runs_of(~footage.measures["is_readable"]):
        length_s, first_s = sum(map(footage.length_s, unreadable)), footage.times_s[unreadable[0].start]
        warnings.append(
            f"About {length_s:.1f} s of the video could not be decoded, the first at {clock_text(first_s)}."
        )
    if is_reel:
        warnings.append("This looks like a highlights reel, so nothing is estimated across its cuts.")
    return warnings
