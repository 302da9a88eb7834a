"""What can be trusted in a run, in plain words. These are the run's own signs of trouble, not a test against truth."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from aspogamo.report.moments import track_seconds
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run

GOOD, FAIR, POOR = range(3)
WORDS = ("Good", "Use with care", "Do not rely on it")
# For each sign, the values from which it is fair, and poor.
LOST_SHARES = (0.05, 0.25)  # of the views of the pitch
UNTRACKED_SHARES = (0.5, 0.75)  # of the time with positions
HIDDEN_COUNTS = (13, 17)  # of 22
MISSED_SHARES = (0.15, 0.35)  # of the players who are placed in view
DOUBTED_SHARES = (0.1, 0.3)  # of the time that players are seen
BALL_UNSEEN_SHARES = (0.35, 0.65)


@dataclass(frozen=True)
class Finding:
    subject: str
    level: int
    text: str

    @property
    def shown(self) -> dict[str, Any]:
        return asdict(self) | {"word": WORDS[self.level]}


def findings_on_trust(run: Run, positions: Positions, in_view: np.ndarray, unseen: np.ndarray) -> list[Finding]:
    """`in_view` says who is placed well inside the picture at each time, and `unseen` which of those are not seen."""
    has_players = positions.visible[:, :BALL].sum(axis=1) > 0
    return [
        *_camera(run, has_players),
        _positions(positions, has_players, unseen.sum() / max(in_view.sum(), 1)),
        _identities(run),
        _ball(positions, has_players),
    ]


def verdict(findings: Sequence[Finding]) -> dict[str, Any]:
    level = max(finding.level for finding in findings)
    subjects = " and ".join(finding.subject.lower() for finding in findings if finding.level == level)
    subjects = subjects.replace(" and ", ", ", subjects.count(" and ") - 1)
    titles = "No signs of trouble", f"Take care with {subjects}", f"Do not rely on {subjects}"
    return {"level": level, "title": titles[level]}


def _camera(run: Run, has_players: np.ndarray) -> Iterator[Finding]:
    if run.statuses.empty:
        return
    tracked, lost = ((run.statuses["status"] == status).mean() for status in ("tracked", "lost"))
    lost_share = lost / max(tracked + lost, 1e-9)
    level = max(_level(lost_share, LOST_SHARES), _level(1 - has_players.mean(), UNTRACKED_SHARES))
    text = f"{tracked:.0%} of the video was measured."
    if lost_share >= 0.005:
        text += f" The camera was lost in {lost_share:.0%} of the views of the pitch."
    if 1 - tracked - lost >= 0.005:
        text += f" {1 - tracked - lost:.0%} is close-ups, replays or breaks."
    yield Finding("Coverage", level, text + (" Much of the play is estimated." if level else ""))


def _positions(positions: Positions, has_players: np.ndarray, missed_share: float) -> Finding:
    present, seen, errors_m = (each[:, :BALL] for each in (positions.present, positions.visible, positions.errors_m))
    if not seen.any():
        return Finding("Positions", POOR, "No player was seen, so every position is a guess.")
    count, hidden = seen[has_players].sum(axis=1).mean(), present & ~seen
    text = f"{count:.0f} players are seen at a time, to within {np.median(errors_m[seen]):.1f} m."
    if hidden.any():
        text += f" The others are estimated, to within {np.median(errors_m[hidden]):.0f} m."
    if missed := _level(missed_share, MISSED_SHARES):
        text += f" {missed_share:.0%} of those who should be in the picture were not found there."
    return Finding("Positions", max(missed, _level(hidden[has_players].sum(axis=1).mean(), HIDDEN_COUNTS)), text)


def _identities(run: Run) -> Finding:
    seconds = track_seconds(run)
    if not seconds.any():
        return Finding("Identities", FAIR, "They could not be checked, so neither can a single player's figures.")
    share = float(np.average(run.doubts["doubt"], weights=seconds))
    level, named = _level(share, DOUBTED_SHARES), len({*run.match.names, *run.match.numbers})
    text = f"A player in view may be taken for someone else {share:.0%} of the time."
    text += " Team figures suffer little; a single player's passes and running do." if level else ""
    return Finding("Identities", level, f"{text} {named} of {len(run.players)} have a name or a number.")


def _ball(positions: Positions, has_players: np.ndarray) -> Finding:
    share = positions.visible[has_players, BALL].mean() if has_players.any() else 0.0
    level = _level(1 - share, BALL_UNSEEN_SHARES)
    advice = "Expect some to be missed or wrong.", "Many will be missed or wrong.", "They are mostly guesses."
    text = f"The ball is seen {share:.0%} of the time that players are. Events and possession follow from it. "
    return Finding("Events", level, text + advice[level])


def _level(value: float, limits: tuple[float, float]) -> int:
    return int(np.searchsorted(limits, value, "right"))
