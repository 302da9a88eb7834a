"""StatsBomb 360 frames, one a second, with the events and line-ups without which no tool reads them.

A video gives no events. Each frame hangs on a neutral "Camera On" event, by the player nearest to the ball.
"""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

import numpy as np

from aspogamo.exports.roster import FIRST_IDS, period_rows, roster
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS
from interpolation.statsbomb.units import to_units

RATE_HZ = 1.0  # about as often as real 360 frames come
DECIMALS = 2
EVENT_TYPES = {"Camera On": 5, "Half Start": 18, "Half End": 34, "Starting XI": 35}
PERIOD_STARTS_S = {1: 0, 2: 45 * 60, 3: 90 * 60, 4: 105 * 60}
# Readers demand a formation, and a position for every starter. Only the keeper's is known; the rest is filler.
FORMATION = 442
POSITIONS = {"goalkeeper": {"id": 1, "name": "Goalkeeper"}, "player": {"id": 14, "name": "Center Midfield"}}

Document = dict[str, Any]


def write_statsbomb(run: Run, frames_path: Path, events_path: Path, line_ups_path: Path) -> None:
    match = _Match(run)
    for team in TEAMS:
        match.add_event("Starting XI", team, 0, tactics=match.tactics(team))
    for first, last in match.period_rows.values():
        for team in TEAMS:
            match.add_event("Half Start", team, first)
        for row in range(first, last + 1):
            match.add_frame(row)
        for team in TEAMS:
            match.add_event("Half End", team, last)
    frames_path.write_text(json.dumps(match.frames))
    events_path.write_text(json.dumps(match.events))
    line_ups_path.write_text(json.dumps([match.line_up(team) for team in TEAMS]))


class _Match:
    """Collects the events and their frames, in order."""

    def __init__(self, run: Run) -> None:
        self._run, self._positions = run, Positions.of(run, RATE_HZ)
        self._views_m = self._positions.views_m(run.views)
        self._attacks = {team: self._positions.attacks(team) for team in TEAMS}
        players = roster(self._positions)
        ids = players["team"].map(FIRST_IDS) + players.groupby("team").cumcount() + 1
        self._players = players.assign(id=ids).to_dict("records")
        self.period_rows = period_rows(self._positions)
        self.events: list[Document] = []
        self.frames: list[Document] = []

    def add_event(self, kind: str, team: str, row: int, **details: Any) -> Document:
        period, index = int(self._positions.periods[row]), len(self.events) + 1
        time_s = round(self._positions.times_s[row] - self._positions.times_s[self.period_rows[period][0]], 3)
        minute, second = divmod(int(PERIOD_STARTS_S[period] + time_s), 60)
        side = {"id": FIRST_IDS[team], "name": self._run.team_names[team]}
        event = {
            "id": str(uuid5(NAMESPACE_OID, f"{index} {self._run.name!a}")),
            "index": index,
            "period": period,
            "timestamp": datetime.fromtimestamp(time_s, UTC).time().isoformat("milliseconds"),
            "minute": minute,
            "second": second,
            "type": {"id": EVENT_TYPES[kind], "name": kind},
            "possession": 1,
            "possession_team": side,
            "play_pattern": {"id": 1, "name": "Regular Play"},
            "team": side,
            "video_time_s": float(self._positions.times_s[row]),
        }
        self.events.append(event | details)
        return event

    def add_frame(self, row: int) -> None:
        """As in real data, the pitch is turned so that the event's team attacks to the right."""
        positions = self._positions
        columns, places_m = np.flatnonzero(positions.present[row, :BALL]), positions.places_m[row]
        if not (len(columns) and positions.present[row, BALL]):
            return
        actor = self._players[columns[np.linalg.norm(places_m[columns] - places_m[BALL], axis=1).argmin()]]
        team = actor["team"]
        locations = self._to_units(self._attacks[team][row] * places_m)
        event = self.add_event("Camera On", team, row, player=_person(actor), location=locations[BALL])
        freeze_frame = [
            {
                "teammate": self._players[column]["team"] == team,
                "actor": self._players[column] is actor,
                "keeper": self._players[column]["role"] == "goalkeeper",
                "location": locations[column],
                "visible": bool(positions.visible[row, column]),
                "error_m": round(float(positions.errors_m[row, column]), DECIMALS),
            }
            for column in columns
        ]
        area = self._visible_area(self._attacks[team][row] * self._views_m[row])
        self.frames.append({"event_uuid": event["id"], "visible_area": area, "freeze_frame": freeze_frame})

    def tactics(self, team: str) -> Document:
        starters = [
            {"player": _person(player), "position": POSITIONS[player["role"]], "jersey_number": player["number"]}
            for player in self._players
            if player["team"] == team and player["is_starter"]
        ]
        return {"formation": FORMATION, "lineup": starters}

    def line_up(self, team: str) -> Document:
        squad = [
            {"player_id": player["id"], "player_name": player["name"], "jersey_number": player["number"]}
            for player in self._players
            if player["team"] == team
        ]
        return {"team_id": FIRST_IDS[team], "team_name": self._run.team_names[team], "lineup": squad}

    def _visible_area(self, view_m: np.ndarray) -> list[float]:
        """x and y of each corner in turn, with the first again at the end; empty where the view is unknown."""
        corners = list(dict.fromkeys(map(tuple, self._to_units(view_m[np.isfinite(view_m[:, 0])]))))
        return [value for corner in corners + corners[:1] for value in corner]

    def _to_units(self, points_m: np.ndarray) -> list[list[float]]:
        return to_units(points_m, (self._run.pitch.length_m, self._run.pitch.width_m)).round(DECIMALS).tolist()


def _person(player: dict[Any, Any]) -> Document:
    return {"id": player["id"], "name": player["name"]}
