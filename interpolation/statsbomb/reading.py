"""From a 360 file and its events to observations on one fixed pitch, each frame checked against its event."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from interpolation.course import TEAMS, SendingOff
from interpolation.errors import InputError
from interpolation.inputs import OBSERVATION_COLUMNS, VIEW_COLUMNS
from interpolation.statsbomb.events import SHOOT_OUT_PERIOD, Event, Events, read_records
from interpolation.statsbomb.units import PITCH_UNITS, to_metres

MAX_DISAGREEMENT_UNITS = 15.0  # between an event and the nearest player; 99 frames in 100 are within 10
MAX_ACTOR_UNITS = 8.0  # an actor this near the event's mirror image shows that the frame is turned round


@dataclass(frozen=True)
class Frame:
    """Locations are in units, with the event's team attacking to the right."""

    event_id: str
    players: list[dict[str, Any]]  # as in the file
    locations: np.ndarray
    is_teammate: np.ndarray
    is_keeper: np.ndarray
    area: np.ndarray


@dataclass(frozen=True)
class Match:
    events: Events
    frames: list[Frame]  # those that agree with their events
    observations: pd.DataFrame
    views: pd.DataFrame
    sendings_off: list[SendingOff]
    disagreements: list[dict[str, Any]]
    notes: list[str]
    pitch_size_m: tuple[float, float]


def read_match(frames_path: Path, events_path: Path, pitch_size_m: tuple[float, float]) -> Match:
    given, events = read_records(frames_path, "360 frame", _frame), Events(events_path)
    frames, disagreements = [], []
    for frame in given:
        event = events.by_id.get(frame.event_id)
        checked, problem = _check(frame, event)
        if checked is not None:
            frames.append(checked)
        if problem:
            disagreements.append({"event_uuid": frame.event_id, "problem": problem, "used": checked is not None})
    if not frames:
        raise InputError(f"no frame of {frames_path} fits an event of {events_path}; are they of the same match?")
    observations, views = _tables(frames, events, pitch_size_m)
    sendings_off = events.sendings_off()
    counts = Counter(each["problem"] for each in disagreements)
    notes = [
        f"Home is {events.teams[0]}, attacking to the right in every period; away is {events.teams[1]}.",
        f"Used {len(frames)} of {len(given)} frames; {sum(not len(frame.area) for frame in frames)} lack a visible area"
        f" and {sum(events.by_id[frame.event_id].location is None for frame in frames)} an event location.",
        f"Events with no frame: {len(events.by_id.keys() - {frame.event_id for frame in given})}.",
        *(f"Frames where {problem}: {count}." for problem, count in counts.items()),
        *(
            f"Off for good: a player of the {off.team} team, {off.time_s:.0f} s into period {off.period}."
            for off in sendings_off
        ),
    ]
    return Match(events, frames, observations, views, sendings_off, disagreements, notes, pitch_size_m)


def _frame(item: dict[str, Any]) -> Frame:
    players = [player for player in item["freeze_frame"] or [] if player.get("visible", True)]
    return Frame(
        event_id=str(item["event_uuid"]),
        players=players,
        locations=np.array([player["location"][:2] for player in players], float).reshape(len(players), 2),
        is_teammate=np.array([player["teammate"] for player in players], bool),
        is_keeper=np.array([player["keeper"] for player in players], bool),
        area=np.array(item.get("visible_area") or [], float).reshape(-1, 2),
    )


def _check(frame: Frame, event: Event | None) -> tuple[Frame | None, str]:
    """The frame as it can be used, if at all, and what is wrong with it, if anything."""
    if event is None:
        return None, "the event is not in the events file"
    if event.period >= SHOOT_OUT_PERIOD:
        return None, ""
    if np.isnan(event.time_s):
        return None, "the event's time is out of order"
    if event.location is None or not frame.players:
        return frame, ""
    as_given, mirrored = (
        np.linalg.norm(frame.locations - place, axis=1) for place in (event.location, PITCH_UNITS - event.location)
    )
    is_actor = np.array([bool(player.get("actor")) for player in frame.players])
    is_far = as_given.min() > MAX_DISAGREEMENT_UNITS
    actor_is_mirrored = (is_actor & (mirrored < MAX_ACTOR_UNITS) & (as_given > MAX_DISAGREEMENT_UNITS)).any()
    if actor_is_mirrored or (is_far and mirrored.min() < MAX_ACTOR_UNITS):
        return _turned_round(frame), "the frame faces the other way to its event"
    return (None, "nobody is near the event") if is_far else (frame, "")


def _turned_round(frame: Frame) -> Frame:
    """Such a frame may have its teams swapped as well, which a keeper at the wrong end gives away."""
    locations = PITCH_UNITS - frame.locations
    in_own_half = locations[:, 0] < PITCH_UNITS[0] / 2
    is_swapped = frame.is_keeper.any() and (in_own_half != frame.is_teammate)[frame.is_keeper].all()
    return replace(
        frame, locations=locations, is_teammate=frame.is_teammate ^ is_swapped, area=PITCH_UNITS - frame.area
    )


def _tables(frames: list[Frame], events: Events, pitch_size_m: tuple[float, float]) -> tuple[pd.DataFrame, ...]:
    """Observations and views. Frames that share an instant repeat one picture, so only the first is taken."""
    rows, corners, instants = [], [], set()
    for frame in frames:
        event = events.by_id[frame.event_id]
        if (when := (event.period, event.time_s)) in instants:
            continue
        instants.add(when)
        is_away = frame.is_teammate == (events.team(event) == TEAMS[1])
        metres = to_metres(frame.locations, pitch_size_m) * events.attack(event)
        for away, keeper, xy in zip(is_away, frame.is_keeper, metres, strict=True):
            rows.append((*when, TEAMS[int(away)], "goalkeeper" if keeper else "player", *xy))
        corners += [(*when, *xy) for xy in to_metres(frame.area, pitch_size_m) * events.attack(event)]
    for event in events.timed():
        if event.location is not None and event.is_at_ball:
            ball = to_metres(event.location, pitch_size_m) * events.attack(event)
            rows.append((event.period, event.time_s, "ball", "ball", *ball))
    return pd.DataFrame(rows, columns=OBSERVATION_COLUMNS), pd.DataFrame(corners, columns=VIEW_COLUMNS, dtype=float)
