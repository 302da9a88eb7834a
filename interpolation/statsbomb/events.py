"""What the events file gives a 360 frame: its time, its team and the ball. It also tells who leaves for good."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from scipy.ndimage import median_filter

from interpolation.course import TEAMS, SendingOff
from interpolation.errors import InputError
from interpolation.tables import read_text

Record = TypeVar("Record")

SHOOT_OUT_PERIOD = 5
# The location of these events, and of these kinds of "Goal Keeper" event, is a player's and not the ball's.
OFF_THE_BALL = ("Pressure", "Bad Behaviour", "Player On", "Player Off", "Substitution", "Injury Stoppage", "Offside")
KEEPER_OFF_THE_BALL = ("Shot Faced", "Goal Conceded", "Penalty Conceded")
DISMISSALS = ("Red Card", "Second Yellow")
CLOCK_NEIGHBOURS = 5  # events whose median time shows up a wrong timestamp among them
CLOCK_SLACK_S = 2.0  # events may be listed this far out of order


@dataclass(frozen=True)
class Event:
    id: str
    index: int
    period: int
    time_s: float  # from the start of the period; NaN if the timestamp is out of order
    team: str  # its name
    kind: str
    location: np.ndarray | None  # in units, with the team attacking to the right
    is_at_ball: bool  # whether the location is the ball's
    player: int | None
    replacement: int | None  # who comes on, in a substitution
    is_dismissal: bool
    line_up: list[int]  # of a starting eleven


class Events:
    """A match's events before any shoot-out. The first team listed is home, and attacks to the right throughout."""

    def __init__(self, path: Path) -> None:
        events = sorted(read_records(path, "event", _event), key=lambda event: event.index)
        self.teams = list(dict.fromkeys(event.team for event in events))
        if len(self.teams) != len(TEAMS):
            raise InputError(f"{path} has events of {len(self.teams)} teams, not of two")
        self.by_id = {event.id: event for event in _with_checked_times(events)}

    def team(self, event: Event) -> str:
        return TEAMS[self.teams.index(event.team)]

    def attack(self, event: Event) -> int:
        return 1 if event.team == self.teams[0] else -1

    def timed(self) -> list[Event]:
        return [event for event in self.by_id.values() if np.isfinite(event.time_s) and event.period < SHOOT_OUT_PERIOD]

    def sendings_off(self) -> list[SendingOff]:
        """Red cards, but for those shown to someone on the bench; and players who go off, never to be replaced."""
        last_events = {event.player: event for event in self.by_id.values() if event.kind != "Bad Behaviour"}
        off_pitch: set[int | None] = set()
        playing: set[int | None] = set()
        has_line_ups, found = any(event.line_up for event in self.by_id.values()), []
        for event in self.timed():
            playing.update(event.line_up)
            if event.replacement is not None:
                playing.add(event.replacement)
                off_pitch.add(event.player)
            # A return, a substitution or a touch of the ball would be a later event of his.
            leaves = event.is_dismissal or (event.kind == "Player Off" and last_events[event.player] is event)
            if leaves and event.player not in off_pitch and (event.player in playing or not has_line_ups):
                found.append(SendingOff(self.team(event), event.period, event.time_s))
                off_pitch.add(event.player)
        return found


def read_records(path: Path, what: str, build: Callable[[Any], Record]) -> list[Record]:
    """Each item of a file's JSON list, through `build`."""
    try:
        items = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}, column {error.colno}: broken JSON ({error.msg})") from error
    if not isinstance(items, list) or not items:
        raise InputError(f"{path} is not a list of StatsBomb {what}s")
    records = []
    for number, item in enumerate(items, start=1):
        try:
            records.append(build(item))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(f"{path}: item {number} is not a StatsBomb {what}: {cause}") from error
    return records


def _event(item: dict[str, Any]) -> Event:
    hours, minutes, seconds = map(float, item["timestamp"].split(":"))
    cards = [item.get(kind, {}).get("card", {}).get("name") for kind in ("foul_committed", "bad_behaviour")]
    return Event(
        id=str(item["id"]),
        index=int(item["index"]),
        period=int(item["period"]),
        time_s=round(3600 * hours + 60 * minutes + seconds, 3),
        team=item["team"]["name"],
        kind=item["type"]["name"],
        location=np.array(item["location"][:2], float).reshape(2) if item.get("location") else None,
        is_at_ball=_is_at_ball(item),
        player=item.get("player", {}).get("id"),
        replacement=item.get("substitution", {}).get("replacement", {}).get("id"),
        is_dismissal=any(card in DISMISSALS for card in cards),
        line_up=[member["player"]["id"] for member in item.get("tactics", {}).get("lineup", [])],
    )


def _is_at_ball(item: dict[str, Any]) -> bool:
    """An incomplete "Ball Receipt" is where a pass was meant to go."""
    return not (
        item["type"]["name"] in OFF_THE_BALL
        or item.get("goalkeeper", {}).get("type", {}).get("name") in KEEPER_OFF_THE_BALL
        or item.get("ball_receipt", {}).get("outcome", {}).get("name") == "Incomplete"
    )


def _with_checked_times(events: list[Event]) -> list[Event]:
    """Blank each time that does not lie between those of the events listed around it."""
    checked = []
    for period in dict.fromkeys(event.period for event in events):
        own = [event for event in events if event.period == period]
        times_s = np.array([event.time_s for event in own])
        steady_s = np.r_[-np.inf, median_filter(times_s, CLOCK_NEIGHBOURS, mode="nearest"), np.inf]
        fits = (times_s >= steady_s[:-2] - CLOCK_SLACK_S) & (times_s <= steady_s[2:] + CLOCK_SLACK_S)
        checked += [event if ok else replace(event, time_s=np.nan) for event, ok in zip(own, fits, strict=True)]
    return checked
