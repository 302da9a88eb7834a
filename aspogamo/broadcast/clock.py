"""The match clock, from what was read of it in each analysed frame.

Only ticks count: two readings in a row, a second apart. A run is the ticks over which the clock keeps step with the
video, so a new run means a jump in time.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from aspogamo.broadcast.digits import UNREAD
from aspogamo.football.match import PERIOD_ENDS_S, PERIOD_STARTS_S, ClockSpan

LONGEST_TICK_S = 0.7  # between the readings on either side of a tick
SAME_RUN_S, DRIFT = 0.9, 0.002  # how far two ticks of a run may disagree, and what each second between them adds
FEWEST_TIMED_TICKS = 3
OPENING_S = 120.0  # a run that starts within this of a period's start may be its kick-off
SHORTEST_HALF_RUN_S = 180.0  # no highlight runs this long
IN_ORDER_SHARE = 0.72  # of the ticks; with less the video is a compilation, and has no order
SPAN_DRIFT_S = 0.35
COUNTDOWN_UNIT_S, COUNTDOWN_START_S = 300, 20  # a period lasts a multiple of the first, and is seen within the second


@dataclass(frozen=True, eq=False)
class Clock:
    """A row for each tick."""

    rows: np.ndarray  # the analysed frame that follows it
    times_s: np.ndarray
    clock_s: np.ndarray  # counting up
    rate: float = 1.0  # clock seconds in a second of the video
    drift: float = DRIFT

    @classmethod
    def read(cls, times_s: np.ndarray, shown_s: np.ndarray, edits: np.ndarray, is_view: np.ndarray) -> Self:
        """Each argument has a row for each analysed frame. `is_view` marks those of a calibrated camera."""
        read = np.flatnonzero(shown_s != UNREAD)
        steps = np.diff(shown_s[read]) * (np.diff(times_s[read]) < LONGEST_TICK_S)
        direction = -1 if steps[(np.abs(steps) == 1) & is_view[read[1:]]].sum() < 0 else 1
        before, rows = read[:-1][steps == direction], read[1:][steps == direction]
        clock = cls(rows, (times_s[before] + times_s[rows]) / 2, direction * shown_s[rows])
        clock = clock._timed(is_view[rows], times_s[rows] - times_s[before])._seen_in(is_view)._mended(edits)
        return clock._counted_up() if direction < 0 else clock

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def runs(self) -> np.ndarray:
        """The number of each tick's run."""
        is_new = np.abs(np.diff(self._offsets_s)) > SAME_RUN_S + self.drift * np.diff(self.times_s)
        return np.r_[0, np.cumsum(is_new)][: len(self)]

    def runs_in(self, rows: range) -> set[int]:
        return set(self.runs[slice(*np.searchsorted(self.rows, [rows.start + 1, rows.stop]))].tolist())

    def runs_on(self, before: int, after: int) -> bool | None:
        """Whether it keeps step from one row to a later one. None unless it is seen both before and after."""
        last, first = np.searchsorted(self.rows, [before, after], side="right") - (1, 0)
        return bool(self.runs[last] == self.runs[first]) if last >= 0 and first < len(self) else None

    def without(self, is_left_out: np.ndarray, is_view: np.ndarray) -> Self:
        return self._only(~is_left_out[self.rows])._seen_in(is_view & ~is_left_out)

    def runs_out_of_order(self, restarts: list[int]) -> set[int]:
        """Those that are not in the longest sequence in which the clock goes back only to begin a period or a file."""
        if not len(self):
            return set()
        firsts, lasts = np.array([(run[0], run[-1]) for run in self._ticks_by_run]).T
        starts_s, ends_s, files = (
            self.clock_s[firsts],
            self.clock_s[lasts],
            np.searchsorted(restarts, self.rows[firsts]),
        )
        may_open = np.isfinite([_period_start_s(start_s, COUNTDOWN_START_S) for start_s in starts_s])
        may_open |= ends_s - starts_s > SHORTEST_HALF_RUN_S
        totals, previous = lasts - firsts + 1, np.full(len(firsts), -1)
        for run in range(1, len(firsts)):
            may_follow = may_open[run] | (ends_s[:run] <= starts_s[run] + 2) | (files[:run] != files[run])
            if may_follow.any():
                previous[run] = (totals[:run] * may_follow).argmax()
                totals[run] += totals[previous[run]]
        if totals.max() < IN_ORDER_SHARE * len(self):
            return set()
        others, run = set(range(len(firsts))), int(totals.argmax())
        while run >= 0:
            others.remove(run)
            run = int(previous[run])
        return others

    def spans(self, stretches_s: np.ndarray) -> tuple[ClockSpan, ...]:
        """Each run, carried to the ends of its (n, 2) stretches of play, but not back beyond a kick-off."""
        spans: list[ClockSpan] = []
        for ticks in self._ticks_by_run:
            first_s, last_s = self.times_s[ticks[[0, -1]]]
            its_s = stretches_s[(stretches_s[:, 1] >= first_s) & (stretches_s[:, 0] <= last_s)]
            kick_off_s = first_s - (self.clock_s[ticks[0]] - _period_start_s(self.clock_s[ticks[0]])) / self.rate
            start_s = np.nanmax([its_s.min(initial=first_s), kick_off_s])
            if spans and spans[-1].end_s >= start_s:  # within one shot, the clock was stopped or set right
                start_s = max(start_s, first_s - 1 / self.rate, self.times_s[ticks[0] - 1])
                spans[-1] = replace(spans[-1], end_s=float(start_s))
            pieces = self._steady_pieces(ticks)
            edges_s = [start_s, *(self.times_s[piece[0]] for piece in pieces[1:]), its_s.max(initial=last_s)]
            for piece, (from_s, to_s) in zip(pieces, pairwise(edges_s), strict=True):
                clock_s = max(from_s + np.mean(self.clock_s[piece] - self.times_s[piece]), 0)
                spans.append(ClockSpan(round(float(from_s), 3), float(to_s), round(float(clock_s), 3)))
        return tuple(spans)

    @property
    def _offsets_s(self) -> np.ndarray:
        return self.clock_s - self.rate * self.times_s

    @cached_property
    def _ticks_by_run(self) -> list[np.ndarray]:
        return np.split(np.arange(len(self)), np.flatnonzero(np.diff(self.runs)) + 1) if len(self) else []

    def _only(self, is_kept: np.ndarray) -> Self:
        return replace(self, rows=self.rows[is_kept], times_s=self.times_s[is_kept], clock_s=self.clock_s[is_kept])

    def _seen_in(self, is_view: np.ndarray) -> Self:
        """Without lone ticks, and without runs that only other views show, since those could be any match's."""
        in_views, ticks = (np.bincount(self.runs, weights) for weights in (is_view[self.rows], None))
        return self._only(((in_views > 0) & (ticks > 1))[self.runs])

    def _timed(self, is_in_view: np.ndarray, unsure_s: np.ndarray) -> Self:
        """With its rate, where that is surely not the video's."""
        intervals_s, is_next = np.diff(self.times_s), (np.diff(self.clock_s) == 1) & is_in_view[1:]
        if is_next.sum() < FEWEST_TIMED_TICKS:
            return self
        is_next &= np.abs(intervals_s / np.median(intervals_s[is_next]) - 1) < 0.6
        chains, total_s = (np.diff(is_next, prepend=False) & is_next).sum(), intervals_s[is_next].sum()
        if not total_s:
            return self
        rate, error = is_next.sum() / total_s, np.median(unsure_s) * np.sqrt(chains) / total_s
        return replace(self, rate=float(rate), drift=DRIFT + rate * error) if abs(np.log(rate)) > 3 * error else self

    def _mended(self, edits: np.ndarray) -> Self:
        """Within a shot, a leap by whole tens of seconds is a misread digit, and the longer run is right.

        Anywhere, a leap by a period's end is a change to or from the counter of added time. The later time is right.
        """
        clock_s, shots = self.clock_s.copy(), np.cumsum(edits)[self.rows]
        whole = self._ticks_by_run[0] if len(self) else np.arange(0)
        for ticks in self._ticks_by_run[1:]:
            last, first = whole[-1], ticks[0]
            leap_s = clock_s[first] - clock_s[last] - self.rate * (self.times_s[first] - self.times_s[last])
            tens_s = 10 * round(leap_s / 10)
            is_added = abs(tens_s) in PERIOD_ENDS_S.values()
            if abs(leap_s - tens_s) > SAME_RUN_S or not (is_added or shots[last] == shots[first]):
                whole = ticks
                continue
            if tens_s < 0 if is_added else len(whole) >= len(ticks):
                clock_s[ticks] -= tens_s
            else:
                clock_s[whole] += tens_s
            whole = np.r_[whole, ticks]
        return replace(self, clock_s=clock_s)

    def _counted_up(self) -> Self:
        """From a countdown, of a half or of the match. A period whose start is seen tells its own length."""
        clock_s, left_s = self.clock_s.copy(), -self.clock_s
        length_s = PERIOD_ENDS_S[1 if left_s.max(initial=0) <= PERIOD_ENDS_S[1] else 2]
        for ticks in self._ticks_by_run:
            spent_s = -left_s[ticks[0]] % COUNTDOWN_UNIT_S
            if ticks[0] and left_s[ticks[0]] > left_s[ticks[0] - 1] and spent_s <= COUNTDOWN_START_S:
                length_s = left_s[ticks[0]] + spent_s
            clock_s[ticks] += length_s
        return replace(self, clock_s=clock_s)

    def _steady_pieces(self, ticks: np.ndarray) -> list[np.ndarray]:
        """A run, cut wherever the clock has drifted from the video's time."""
        offsets_s, starts = self.clock_s[ticks] - self.times_s[ticks], [0]
        for place, offset_s in enumerate(offsets_s.tolist()):
            if abs(offset_s - offsets_s[starts[-1]]) > SPAN_DRIFT_S:
                starts.append(place)
        return np.split(ticks, starts[1:])


def _period_start_s(clock_s: float, within_s: float = OPENING_S) -> float:
    """The start of a period that lies shortly before a time, or NaN."""
    return next((start_s for start_s in PERIOD_STARTS_S.values() if 0 <= clock_s - start_s <= within_s), np.nan)
