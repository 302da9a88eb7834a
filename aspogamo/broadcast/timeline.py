"""A video's story, from the analysed frames: its shots, replays, jumps in match time and breaks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from aspogamo.broadcast import replays
from aspogamo.broadcast.edits import find_cuts, find_dissolves
from aspogamo.broadcast.footage import Footage, runs_of
from aspogamo.broadcast.shots import green_share, is_cut
from aspogamo.broadcast.slow_motion import Read
from aspogamo.broadcast.wipes import find_wipes
from aspogamo.video.index import clock

LONG_LOSS_S = 1.0  # a shot also ends where the camera is lost for this long: some edit may have gone unnoticed
FADING_S = 0.5  # a view that lasts no longer beside a dissolve or a wipe is part of it
DIRECT_EDIT_S = 1.0  # two main views with less than this between them, transitions apart, follow each other directly
LONGEST_CUTAWAY_S = 60.0  # estimates bridge no more
LONGEST_STUDIO_S = 15.0  # nor more than this of pictures without a pitch, such as adverts
LONGEST_MARGIN_S = 10.0  # nor more than this before the first live view, or after the last
GRASSY_PICTURE, GRASSY_CUTAWAY = 0.15, 0.1  # shares: of green in a picture of the match, of those in a cutaway
REEL_FEWEST_JUMPS, REEL_JUMP_EVERY_S = 2, 180.0  # what marks a highlights reel


@dataclass(frozen=True, eq=False)
class Timeline:
    """All in frames of the video. One between two analysed frames goes with the nearer, and is live if both are."""

    shot_starts: np.ndarray
    not_live: list[range]  # replays, wipes and dissolves
    transitions: list[range]
    replays: list[range]
    jumps: list[int]  # match time does not run on into these frames
    stretches: list[range]  # unbroken play, its cutaways included
    breaks: list[range]  # half-time, studio and adverts
    warnings: list[str]

    def shots(self, frames: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.shot_starts[1:], frames, side="right")

    def is_live(self, frames: np.ndarray) -> np.ndarray:
        edges = [edge for part in self.not_live for edge in (part.start, part.stop)]
        return np.searchsorted(edges, frames, side="right") % 2 == 0


def build_timeline(
    frames: np.ndarray,
    times_s: np.ndarray,
    signatures: np.ndarray,
    mounts: np.ndarray,
    find_replays: bool = True,
    part_starts: Sequence[int] | np.ndarray = (),
    read: Read | None = None,
) -> Timeline:
    """The first four have a row for each analysed frame; `mounts` is -1 where there is no camera.

    `part_starts` are the first frames of the files that make up the video. `read` is its `pictures`; without it,
    slow motion by repeated frames is known only if it is very slow.
    """
    footage = Footage(frames, times_s, signatures, mounts)
    new_files = [row for row in np.searchsorted(frames, part_starts).tolist() if 0 < row < len(frames)]
    edits = find_cuts(footage)
    wipes = find_wipes(footage)
    in_transition = _transition_rows(footage, [*wipes, *find_dissolves(footage, edits)])
    for transition in runs_of(in_transition):
        edits[transition.start : transition.stop + 1] = False
        edits[transition[len(transition) // 2]] = True
    edits[new_files] = True
    shots = _shots(footage, edits)

    in_replay = replays.find_replays(footage, shots, wipes, read) if find_replays else np.zeros(len(footage), bool)
    gaps = _Gaps(footage, footage.has_camera & ~in_replay & ~in_transition, edits, in_transition)
    stretches, breaks, is_reel = gaps.divide(new_files)

    # Where each row's frames begin, and lastly where the last row's end.
    last_step = frames[-1] - frames[-2] if len(frames) > 1 else 1
    firsts = np.r_[frames[0], (frames[:-1] + frames[1:]) // 2 + 1, frames[-1] + last_step]
    firsts[new_files] = [start for start in part_starts if frames[0] < start <= frames[-1]]

    def in_frames(parts: Sequence[range]) -> list[range]:
        return [range(firsts[part.start], firsts[part.stop]) for part in parts]

    return Timeline(
        shot_starts=firsts[[shot.start for shot in shots]],
        not_live=[_widest(frames, firsts, part) for part in runs_of(in_replay | in_transition)],
        transitions=[_widest(frames, firsts, part) for part in runs_of(in_transition)],
        replays=in_frames(runs_of(in_replay)),
        jumps=[stretch.start for stretch in in_frames(stretches[1:])],
        stretches=in_frames(stretches),
        breaks=in_frames(breaks),
        warnings=_warnings(footage, in_replay, is_reel),
    )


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


def _widest(frames: np.ndarray, firsts: np.ndarray, rows: range) -> range:
    """Every frame that may belong with the rows: all those short of the analysed frames on either side."""
    start = frames[rows.start - 1] + 1 if rows.start else frames[0]
    return range(start, frames[rows.stop] if rows.stop < len(frames) else firsts[-1])


def _transition_rows(footage: Footage, transitions: Sequence[range]) -> np.ndarray:
    """With the moments beside each in which a camera held on to the lines as they faded."""
    flags = np.zeros(len(footage), bool)
    for transition in transitions:
        flags[transition] = True
    for view in runs_of(footage.has_camera & ~flags):
        if footage.length_s(view) < FADING_S and flags[max(view.start - 1, 0) : view.stop + 1].any():
            flags[view] = True
    return flags


def _shots(footage: Footage, edits: np.ndarray) -> list[range]:
    """Rows from edit to edit, divided again at long losses of the camera."""
    starts = {0, len(footage), *np.flatnonzero(edits).tolist()}
    for first, stop in pairwise(sorted(starts)):
        for loss in runs_of(~footage.has_camera[first:stop]):
            if footage.length_s(range(first + loss.start, first + loss.stop)) >= LONG_LOSS_S:
                starts |= {first + loss.start, first + loss.stop}
    return [range(*ends) for ends in pairwise(sorted(starts))]


@dataclass(frozen=True, eq=False)
class _Gaps:
    """What lies between the live main views: a cutaway to bridge, a jump in match time, or a break."""

    footage: Footage
    is_usable: np.ndarray
    edits: np.ndarray
    in_transition: np.ndarray

    def divide(self, new_files: list[int]) -> tuple[list[range], list[range], bool]:
        """The stretches, the breaks, and whether this is a highlights reel. A reel's cutaways may all hide jumps."""
        rows, everything = np.flatnonzero(self.is_usable), range(len(self.footage))
        if not len(rows):
            return [], [everything], False
        interrupted = (np.diff(rows) > 1) | self.edits[rows[1:]]
        gaps = [range(rows[place] + 1, rows[place + 1]) for place in np.flatnonzero(interrupted)]
        edited = {gap.start for gap in gaps if self.edits[gap.start : gap.stop + 1].any()}
        jumps = {gap.start for gap in gaps if gap.start in edited and self._is_direct(gap)}
        is_reel = len(jumps) >= max(REEL_FEWEST_JUMPS, self.footage.length_s(everything) / REEL_JUMP_EVERY_S)
        parted = {gap.start for gap in gaps if any(gap.start <= row <= gap.stop for row in new_files)}
        parted |= edited if is_reel else jumps

        margins = [range(rows[0]), range(rows[-1] + 1, len(self.footage))]
        opening, closing = ([m] if m and self.footage.length_s(m) > LONGEST_MARGIN_S else [] for m in margins)
        breaks = [gap for gap in gaps if self._is_break(gap)]
        parted |= {gap.start for gap in breaks}
        inner_edges = [edge for gap in gaps if gap.start in parted for edge in (gap.start, gap.stop)]
        edges = [rows[0] if opening else 0, *inner_edges, rows[-1] + 1 if closing else len(self.footage)]
        stretches = [range(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
        return stretches, [*opening, *breaks, *closing], is_reel

    def _is_direct(self, gap: range) -> bool:
        """Live, a director never cuts from a camera to itself."""
        if (
            gap
            and not self.in_transition[gap].any()
            and not is_cut(*self.footage.signatures[[gap.start - 1, gap.stop]])
        ):
            return False  # the same shot goes on after damage, or after something crossed the lens
        transition_share = self.in_transition[gap].mean() if gap else 0.0
        is_brief = self.footage.length_s(gap) * (1 - transition_share) < DIRECT_EDIT_S
        return bool(is_brief and self.footage.mounts[gap.start - 1] == self.footage.mounts[gap.stop])

    def _is_break(self, gap: range) -> bool:
        if self.footage.length_s(gap) <= LONGEST_STUDIO_S:
            return False
        is_grassy = green_share(self.footage.signatures[gap]) > GRASSY_PICTURE
        return bool(self.footage.length_s(gap) > LONGEST_CUTAWAY_S or is_grassy.mean() < GRASSY_CUTAWAY)


def _warnings(footage: Footage, in_replay: np.ndarray, is_reel: bool) -> list[str]:
    warnings = []
    if unreadable := runs_of(footage.signatures[:, 0] == 0):
        length_s, first_s = sum(map(footage.length_s, unreadable)), footage.times_s[unreadable[0].start]
        warnings.append(f"About {length_s:.1f} s of the video could not be decoded, the first at {clock(first_s)}.")
    if replayed := runs_of(in_replay & footage.has_camera):
        length_s, first_s = sum(map(footage.length_s, replayed)), footage.times_s[replayed[0].start]
        warnings.append(
            f"{length_s:.0f} s from the main camera were left out as replays, the first at {clock(first_s)}. "
            "If the video has none, use --no-replays."
        )
    if is_reel:
        warnings.append("This looks like a highlights reel, so nothing is estimated across its cuts.")
    return warnings
