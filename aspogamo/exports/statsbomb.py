"""StatsBomb's events, with a 360 frame of all the players for each, and the line-ups."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

import numpy as np

from aspogamo.exports.roster import FIRST_IDS, period_rows, period_seconds, roster
from aspogamo.football.match import PERIOD_STARTS_S
from aspogamo.game.event import RESTARTS, SHOT_OUTCOMES, SHOTS
from aspogamo.game.scene import RATE_HZ
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS
from interpolation.statsbomb.units import to_units

DECIMALS = 2
IDS = {
    **{"Ball Recovery": 2, "Dispossessed": 3, "Interception": 10, "Shot": 16, "Pressure": 17, "Half Start": 18},
    **{"Pass": 30, "Half End": 34, "Starting XI": 35, "Ball Receipt*": 42, "Carry": 43},
    **{"Corner": 61, "Free Kick": 62, "Goal Kick": 63, "Kick Off": 65, "Throw-in": 67, "Open Play": 87, "Penalty": 88},
    **{"Won": 4, "Incomplete": 9, "Out": 75, "Unknown": 77},
    **{"Blocked": 96, "Goal": 97, "Off T": 98, "Saved": 100, "Wayward": 101},
    **{"Regular Play": 1, "From Corner": 2, "From Free Kick": 3, "From Throw In": 4, "Other": 5},
    **{"From Goal Kick": 7, "From Kick Off": 9},
}
SET_PIECES = {  # the kick's type, and the pattern of the play that follows
    "corner": ("Corner", "From Corner"),
    "free_kick": ("Free Kick", "From Free Kick"),
    "goal_kick": ("Goal Kick", "From Goal Kick"),
    "kick_off": ("Kick Off", "From Kick Off"),
    "throw_in": ("Throw-in", "From Throw In"),
    "penalty": ("Penalty", "Other"),
}
PASS_OUTCOMES = {"intercepted": "Incomplete", "out": "Out", "": "Unknown"}
SHOT_NAMES = {"goal": "Goal", "saved": "Saved", "blocked": "Blocked", "off_target": "Off T"}
# Readers demand a formation, and a position for every starter. Only the keeper's is known; the rest is filler.
FORMATION = 442
POSITIONS = {"goalkeeper": {"id": 1, "name": "Goalkeeper"}, "player": {"id": 14, "name": "Center Midfield"}}

Document = dict[Any, Any]


def write_statsbomb(run: Run, *paths: Path, least_confidence: float) -> None:
    """The paths are those of the frames, the events and the line-ups, as many times over as they are wanted."""
    match, events = _Match(run), run.events[run.events["confidence"] >= least_confidence]
    for team in TEAMS:
        match.add("Starting XI", team, 0, seconds=0, tactics=match.tactics(team))
    for period, (first, last) in match.period_rows.items():
        for team in TEAMS:
            match.add("Half Start", team, first, seconds=0)
        start = len(match.events)
        for event in events[events["period"] == period].to_dict("records"):
            match.add_play(event)
        match.events[start:] = sorted(match.events[start:], key=lambda event: event["video_time_s"])
        for team in TEAMS:
            match.add("Half End", team, last)
    numbered = [event | {"index": index} for index, event in enumerate(match.events, 1)]
    for index, document in enumerate((match.frames, numbered, [match.line_up(team) for team in TEAMS])):
        text = json.dumps(document)
        for path in paths[index::3]:
            path.write_text(text)


class _Match:
    """Collects the events and their frames. As in real data, each is turned so that its team attacks to the right."""

    def __init__(self, run: Run) -> None:
        self._run, self._positions = run, Positions.of(run, RATE_HZ)
        positions = self._positions
        self._views_m = positions.views_m(run.views)
        self._attacks = {team: positions.attacks(team) for team in TEAMS}
        self._owners = positions.play(run)["possession"].tolist()
        self._seconds = period_seconds(run.match, positions.periods, positions.times_s)
        players = roster(positions)
        ids = players["team"].map(FIRST_IDS) + players.groupby("team").cumcount() + 1
        self._players = {player["player"]: player for player in players.assign(id=ids).to_dict("records")}
        self._possession, self._owner, self._pattern = 1, TEAMS[0], "Regular Play"
        self.period_rows = period_rows(positions)
        self.events: list[Document] = []
        self.frames: list[Document] = []

    def add(self, kind: str, team: str, row: int, seconds: float | None = None, **details: Any) -> Document:
        period, seconds = int(self._positions.periods[row]), self._seconds[row] if seconds is None else seconds
        minute, second = divmod(int(PERIOD_STARTS_S[period] + seconds), 60)
        event = {
            "id": str(uuid5(NAMESPACE_OID, f"{len(self.events)} {self._run.name!a}")),
            "period": period,
            "timestamp": datetime.fromtimestamp(seconds, UTC).time().isoformat("milliseconds"),
            "minute": minute,
            "second": second,
            "type": _term(kind),
            "possession": self._possession,
            "possession_team": self._side(self._owner),
            "play_pattern": _term(self._pattern),
            "team": self._side(team),
            "video_time_s": float(self._positions.times_s[row]),
        } | details
        self.events.append(event)
        return event

    def add_play(self, event: Document) -> None:
        """One row of `events.csv`, as one or two of StatsBomb's events."""
        kind, team, receiver = event["type"], event["team"], self._players.get(event["to_player"])
        row, end_row = (self._row(event["period"], event[name]) for name in ("time_s", "end_time_s"))
        start_m, end_m = (
            self._or_ball(event["x"], event["y"], row),
            self._or_ball(event["end_x"], event["end_y"], end_row),
        )
        if kind in RESTARTS or self._owners[row] not in ("", self._owner):
            self._possession, self._owner = self._possession + 1, team if kind in RESTARTS else self._owners[row]
            self._pattern = SET_PIECES[kind][1] if kind in RESTARTS else "Regular Play"
        duration = round(event["end_time_s"] - event["time_s"], 3)
        details: Document = {"end_location": self._location(end_m, team, row)}

        def act(name: str, team: str, player: str, row: int, place_m: np.ndarray, **more: Any) -> Document:
            more |= {"location": self._location(place_m, team, row), "confidence": round(event["confidence"], DECIMALS)}
            more |= {"off_camera": True} if event["inferred"] else {}
            more |= {"player": _person(self._players[player])} if player in self._players else {}
            added = self.add(name, team, row, **more)
            if player in self._players:  # kloppy fails on a frame that has no actor
                self._add_frame(added["id"], team, player, row)
            return added

        own = team, event["player"], row, start_m
        if kind == "turnover":
            won = TEAMS[team == TEAMS[0]], event["to_player"], row, start_m
            if event["outcome"] == "interception":
                act("Interception", *won, interception={"outcome": _term("Won")})
            else:
                act("Dispossessed", *own)
                act("Ball Recovery", *won)
        elif kind == "pressure":
            act("Pressure", *own, duration=duration)
        elif kind == "carry":
            act("Carry", *own, duration=duration, carry=details)
        elif kind in SHOTS or event["outcome"] in SHOT_OUTCOMES:
            details["type"] = _term(SET_PIECES[kind][0] if kind in ("penalty", "free_kick", "corner") else "Open Play")
            details["outcome"] = _term(SHOT_NAMES.get(event["outcome"], "Wayward"))
            act("Shot", *own, duration=duration, shot=details | {"outcome_known": event["outcome"] in SHOT_NAMES})
        else:
            along, across = np.subtract(details["end_location"], self._location(start_m, team, row))
            details |= {
                "length": round(np.hypot(along, across), DECIMALS),
                "angle": round(np.arctan2(across, along), 3),
            }
            details |= {"type": _term(SET_PIECES[kind][0])} if kind in RESTARTS else {}
            if event["outcome"] != "complete" or not receiver:
                details["outcome"] = _term(PASS_OUTCOMES.get(event["outcome"], "Unknown"))
                act("Pass", *own, duration=duration)["pass"] = details
                return
            kick = act("Pass", *own, duration=duration)
            kick["pass"] = details | {"recipient": _person(receiver)}
            receipt = act("Ball Receipt*", team, event["to_player"], end_row, end_m, related_events=[kick["id"]])
            kick["related_events"] = [receipt["id"]]

    def tactics(self, team: str) -> Document:
        starters = [
            {"player": _person(player), "position": POSITIONS[player["role"]], "jersey_number": player["number"]}
            for player in self._players.values()
            if player["team"] == team and player["is_starter"]
        ]
        return {"formation": FORMATION, "lineup": starters}

    def line_up(self, team: str) -> Document:
        squad = [
            {"player_id": player["id"], "player_name": player["name"], "jersey_number": player["number"]}
            for player in self._players.values()
            if player["team"] == team
        ]
        return {"team_id": FIRST_IDS[team], "team_name": self._run.team_names[team], "lineup": squad}

    def _add_frame(self, event_id: str, team: str, actor: str, row: int) -> None:
        positions = self._positions
        locations = self._to_units(self._attacks[team][row] * positions.places_m[row])
        freeze_frame = [
            {
                "teammate": player["team"] == team,
                "actor": player["player"] == actor,
                "keeper": player["role"] == "goalkeeper",
                "location": locations[column],
                "visible": bool(positions.visible[row, column]),
                "error_m": round(float(positions.errors_m[row, column]), DECIMALS),
            }
            for column, player in enumerate(self._players.values())
            if positions.present[row, column]
        ]
        area = self._visible_area(self._attacks[team][row] * self._views_m[row])
        self.frames.append({"event_uuid": event_id, "visible_area": area, "freeze_frame": freeze_frame})

    def _row(self, period: int, time_s: float) -> int:
        first, last = self.period_rows[period]
        later = self._positions.times_s[first:last].searchsorted(time_s - self._positions.step_s / 2)
        return first + int(later)

    def _or_ball(self, x: float, y: float, row: int) -> np.ndarray:
        """Readers demand a place, so one that is unknown is the ball's estimate."""
        return np.array([x, y]) if np.isfinite(x) else np.nan_to_num(self._positions.places_m[row, BALL])

    def _location(self, place_m: np.ndarray, team: str, row: int) -> list[float]:
        return self._to_units(self._attacks[team][row] * place_m[None])[0]

    def _side(self, team: str) -> Document:
        return {"id": FIRST_IDS[team], "name": self._run.team_names[team]}

    def _visible_area(self, view_m: np.ndarray) -> list[float]:
        """x and y of each corner in turn, with the first again at the end; empty where the view is unknown."""
        corners = list(dict.fromkeys(map(tuple, self._to_units(view_m[np.isfinite(view_m[:, 0])]))))
        return [value for corner in corners + corners[:1] for value in corner]

    def _to_units(self, points_m: np.ndarray) -> list[list[float]]:
        return to_units(points_m, (self._run.pitch.length_m, self._run.pitch.width_m)).round(DECIMALS).tolist()


def _term(name: str) -> Document:
    return {"id": IDS[name], "name": name}


def _person(player: Document) -> Document:
    return {"id": player["id"], "name": player["name"]}
