"""The game's part of the report: possession, events, shape, corners and running, for the match and for each period."""

import json
from dataclasses import asdict
from typing import Any

import pandas as pd

from aspogamo.game.corners import corner_set_ups
from aspogamo.game.event import KICKS, LIKELY, SHOT_OUTCOMES, SHOTS
from aspogamo.game.running import running_totals
from aspogamo.game.shape import Shapes
from aspogamo.run.positions import Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

WHOLE = 0  # in place of a period's number


def game_contents(run: Run, positions: Positions) -> dict[str, Any]:
    periods, shapes = list(positions.home_attacks), Shapes(run)
    parts = {WHOLE: None} | {period: period for period in periods if len(periods) > 1}
    corners = [
        {"period": int(corner.event["period"]), "team": corner.event["team"], "time_s": corner.event["time_s"]}
        | {name: getattr(corner, name) for name in ("side", "is_seen", "led_to_shot")}
        | {"kick": records(corner.event.to_frame().T)[0], "players": records(corner.players)}
        for corner in corner_set_ups(run)
        if corner.event["confidence"] >= LIKELY
    ]
    return {
        "events": records(run.events),
        "event_words": {"kicks": KICKS, "shots": SHOTS, "shot_outcomes": SHOT_OUTCOMES, "likely": LIKELY},
        "speed_bands": asdict(run.facts.speed_bands),
        "corners": corners,
        "by_period": {number: _of_period(run, positions, shapes, period) for number, period in parts.items()},
    }


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """With None for what is unknown."""
    return json.loads(table.to_json(orient="records", double_precision=3))


def _of_period(run: Run, positions: Positions, shapes: Shapes, period: int | None) -> dict[str, Any]:
    play, is_counted = positions.play(run), (positions.periods == period) | (period is None)
    in_play_s = positions.durations_s * (is_counted & (play["in_play"] == 1).to_numpy())
    running = running_totals(run) if period is None else run.running[run.running["period"] == period]
    return {
        "in_play_s": float(in_play_s.sum()),
        "possession_s": {team: float(in_play_s[(play["possession"] == team).to_numpy()].sum()) for team in TEAMS},
        "shapes": records(shapes.of_teams(period)),
        "places": records(shapes.mean_places(period)),
        "running": records(_with_credible_top_speeds(running)),
    }


def _with_credible_top_speeds(running: pd.DataFrame) -> pd.DataFrame:
    """A player who was hardly seen may have been seen only at his slowest."""
    top_m_s = running["top_speed_m_s"]
    return running.assign(top_speed_m_s=top_m_s.where(top_m_s >= running["distance_m"] / running["seconds"]))
