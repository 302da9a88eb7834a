"""What the commands print: a progress bar, and a few closing lines."""

import sys
from typing import TYPE_CHECKING, Self

from tqdm import tqdm

if TYPE_CHECKING:
    from aspogamo.football.match import Match
    from aspogamo.run.run import Run

BAR = "{desc} {percentage:3.0f}%|{bar:30}| {elapsed} so far, {remaining} left"
UNMEASURED = "{desc}"  # a stage that has not yet said how far it is
PERIOD_NAMES = {1: "First half", 2: "Second half", 3: "Extra time, first half", 4: "Extra time, second half"}
LISTED_PARTS = 3  # of those left out for one reason
LOG_INTERVAL_S = 5.0  # where the output is a log and not a terminal, brief stages print nothing and long ones little


class ProgressBar:
    """An `OnProgress` that shows one bar for each stage, and clears it afterwards."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: tqdm | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def __call__(self, stage: str, share: float) -> None:
        if self._bar is None or stage != self._stage:
            self.clear()
            wait_s = 0 if sys.stderr.isatty() else LOG_INTERVAL_S
            self._stage = stage
            self._bar = tqdm(
                desc=stage,
                total=1,
                bar_format=UNMEASURED,
                leave=False,
                smoothing=0,
                miniters=0,
                mininterval=wait_s,
                delay=wait_s,
            )
        self._bar.bar_format = BAR if share else UNMEASURED
        self._bar.update(min(share, 1) - self._bar.n)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def summary(run: "Run") -> str:
    import numpy as np

    from aspogamo.colour.words import kits_in_words

    lines = []
    if len(run.statuses):
        shares = run.statuses["status"].value_counts(normalize=True)
        tracked, other, lost = (shares.get(status, 0) for status in ("tracked", "other", "lost"))
        length = tqdm.format_interval(len(run.statuses) / run.frame_rate_hz)
        lines.append(f"Tracked {tracked:.0%} of {length} of video; {other:.0%} shows other views, {lost:.0%} was lost.")
    if words := kits_in_words(run.kit_colours):
        lines.append(" and ".join(f"{run.team_names[team]} play in {word}" for team, word in words.items()) + ".")
    counts = np.zeros((2, 2))  # for the players and the ball, the rows unseen and seen
    for rows in run.windows("tracking"):
        counts += np.bincount(2 * (rows["team"] == "ball") + (rows["visible"] == 1), minlength=4).reshape(2, 2)
    players, ball = counts[:, 1] / counts.sum(axis=1).clip(1)
    lines.append(f"Players were seen {players:.0%} of the time and the ball {ball:.0%}; the rest is estimated.")
    lines += [*_periods(run.match), *_left_out(run.match)] if len(run.statuses) else []
    lines += [f"Note: {warning}" for warning in run.warnings]
    lines.append(f"Results are in {run.folder}: positions in tracking.csv, and report.html to check them.")
    return "\n".join(lines)


def _periods(match: "Match") -> list[str]:
    lines = []
    for period in match.periods:
        spans = [span for span in match.clock if period.start_s <= span.start_s <= period.end_s]
        clock_s = [spans[0].clock_at_start_s, spans[-1].clock_at_end_s] if spans else []
        clock = " to ".join("{}:{:02d}".format(*divmod(int(time_s), 60)) for time_s in clock_s)
        name = PERIOD_NAMES.get(period.number, f"Period {period.number}")
        name = name if spans or len(match.periods) > 1 else "One period"
        clock = clock and f", {clock} on the match clock"
        lines.append(
            f"{name}: {_between(period.start_s, period.end_s)} of the video{clock}; "
            f"{match.team_names['home']} attack to the {'right' if period.home_attacks > 0 else 'left'}."
        )
    return lines


def _left_out(match: "Match") -> list[str]:
    lines = []
    for reason in dict.fromkeys(part.reason for part in match.left_out):
        parts = [part for part in match.left_out if part.reason == reason]
        length = tqdm.format_interval(max(round(sum(part.end_s - part.start_s for part in parts)), 1))
        places = ", ".join(_between(part.start_s, part.end_s) for part in parts[:LISTED_PARTS])
        more = f" and {len(parts) - LISTED_PARTS} more" if len(parts) > LISTED_PARTS else ""
        lines.append(f"Left out, {length}: {reason} ({places}{more}).")
    return lines


def _between(start_s: float, end_s: float) -> str:
    return f"{tqdm.format_interval(round(start_s))} to {tqdm.format_interval(round(end_s))}"
