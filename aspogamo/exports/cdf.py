"""The Common Data Format, schema 0.3.2: JSON metadata, and a line of JSON a frame."""

import json
import math
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from aspogamo.drawing.legend import Legend, hex_colour
from aspogamo.exports.roster import period_rows, roster
from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

SCHEMA_VERSION = "0.3.2"
PERIOD_NAMES = {1: "first_half", 2: "second_half", 3: "first_half_extratime", 4: "second_half_extratime"}
REACH_M = np.array([65.0, 42.5])  # the schema allows nothing further from the centre spot
UNKNOWN = {"id": "unknown"}
# Millions of these are written, and filling in text is several times quicker than building objects for `json`.
PLAYER = '{"id":"%s","x":%.2f,"y":%.2f,"vel":%.2f,"is_visible":%s}'
TEAM = '"%s":{"id":"%s","players":[%s]}'
LINE = '{"frame_id":%d,"timestamp":"%s","period":"%s","match":{"id":%s},"teams":{%s},"ball":%s}\n'


def write_cdf(run: Run, metadata_path: Path, tracking_path: Path) -> None:
    """As the format demands, each period is turned so that home attacks to the right."""
    positions = Positions.of(run)
    metadata_path.write_text(json.dumps(_metadata(run, positions), indent=1))
    ids, match_id = roster(positions)["id"].tolist(), json.dumps(run.name)
    columns = {team: positions.columns_of(team).tolist() for team in TEAMS}
    play, heights_m = positions.play(run), positions.ball_heights_m.astype(float).round(2).tolist()
    in_play, owners = play["in_play"].tolist(), play["possession"].tolist()
    with tracking_path.open("w", newline="\n") as file:
        for row, turn in enumerate(positions.attacks("home").tolist()):
            places = (turn * positions.places_m[row]).clip(-REACH_M, REACH_M).tolist()
            speeds, seen, present = (
                each[row].tolist() for each in (positions.speeds_m_s, positions.visible, positions.present)
            )
            teams = []
            for team in TEAMS:
                players = [
                    PLAYER % (ids[i], *places[i], speeds[i], "true" if seen[i] else "false")
                    for i in columns[team]
                    if present[i]
                ]
                teams.append(TEAM % (team, team, ",".join(players)))
            x, y = (round(value, 2) if present[BALL] else None for value in places[BALL])
            state = {"status": in_play[row] == 1} | ({"poss_team_id": owners[row]} if owners[row] else {})
            ball = json.dumps({"x": x, "y": y, "z": None if math.isnan(heights_m[row]) else heights_m[row]} | state)
            when = row, _timestamp(positions.clock_s[row]), PERIOD_NAMES[positions.periods[row]]
            file.write(LINE % (*when, match_id, ",".join(teams), ball))


def _timestamp(time_s: float) -> str:
    """The format wants a date, which a video does not give: the video starts with the year 1970."""
    return datetime.fromtimestamp(round(time_s, 3), UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _metadata(run: Run, positions: Positions) -> dict[str, Any]:
    source = {"name": "aspogamo", "version": version("aspogamo")}
    periods = [_period(positions, number, *rows) for number, rows in period_rows(positions).items()]
    return {
        "competition": UNKNOWN,
        "season": UNKNOWN,
        "venue": UNKNOWN | {"pitch_length": run.pitch.length_m, "pitch_width": run.pitch.width_m},
        "match": {"id": run.name, "kickoff_time": periods[0]["start_time"], "periods": periods, "whistles": []},
        "teams": {team: _team(run, positions, team) for team in TEAMS},
        "meta": {
            "tracking": source | {"fps": max(round(1 / positions.step_s), 1), "collection_timing": "post_match"},
            "meta": source,
            "cdf": {"version": SCHEMA_VERSION},
            **dict.fromkeys(["video", "event", "landmarks", "ball"]),
        },
    }


def _period(positions: Positions, number: int, first_row: int, last_row: int) -> dict[str, Any]:
    left, right = TEAMS[:: positions.home_attacks[number]]
    return {
        "period": PERIOD_NAMES[number],
        "play_direction": "left_right",
        "start_time": _timestamp(positions.clock_s[first_row]),
        "end_time": _timestamp(positions.clock_s[last_row]),
        "frame_id_start": first_row,
        "frame_id_end": last_row,
        "left_team_id": left,  # as played, before the turn
        "right_team_id": right,
    }


def _team(run: Run, positions: Positions, team: str) -> dict[str, Any]:
    players = [
        {"id": player["id"], "team_id": team, "jersey_number": player["number"], "is_starter": player["is_starter"]}
        | ({"last_name": player["name"]} if player["player"] in run.match.names else {})
        for player in roster(positions).to_dict("records")
        if player["team"] == team
    ]
    colour = hex_colour(Legend.of(run).colour(team))
    return {"id": team, "name": run.team_names[team], "jersey_colour": colour, "players": players}
