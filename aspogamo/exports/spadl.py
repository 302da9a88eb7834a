"""SPADL, socceraction's table of actions on the ball: 105 x 68 m from the near left corner, home attacking right."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aspogamo.exports.roster import period_seconds
from aspogamo.football import pitch as laws
from aspogamo.game.event import SHOT_OUTCOMES
from aspogamo.game.networks import attacking_right
from aspogamo.run.run import Run
from aspogamo.run.tables import write_table
from interpolation.course import TEAMS

PITCH_M = np.array([105.0, 68.0])
TYPE_IDS = {
    **{"pass": 0, "cross": 1, "throw_in": 2, "freekick_crossed": 3, "freekick_short": 4, "corner_crossed": 5},
    **{"corner_short": 6, "tackle": 9, "interception": 10, "shot": 11, "shot_penalty": 12, "shot_freekick": 13},
    **{"dribble": 21, "goalkick": 22},
}
RENAMED = {"carry": "dribble", "goal_kick": "goalkick", "kick_off": "pass", "penalty": "shot_penalty"}
BODY_PART_IDS, RESULT_IDS = {"foot": 0, "other": 2}, {"fail": 0, "success": 1}
SHORTEST_CROSS_M = 12.0


def write_spadl(run: Run, path: Path, least_confidence: float) -> None:
    """`original_event_id` is the row of `events.csv`, counted from 0."""
    events = run.events[(run.events["confidence"] >= least_confidence) & (run.events["type"] != "pressure")]
    events = attacking_right(run, events.dropna(subset=["x", "y"])).astype({"team": str, "player": str})
    kinds = pd.Series([_kind(run.pitch, event) for event in events.to_dict("records")], events.index, "str")
    is_won, is_home = events["type"] == "turnover", events["team"] == "home"
    teams = events["team"].mask(is_won, events["team"].map(dict(zip(TEAMS, TEAMS[::-1], strict=True))))
    scale = np.where(is_home, 1, -1)[:, None] * PITCH_M / (run.pitch.length_m, run.pitch.width_m)
    starts, ends = (
        pd.DataFrame(events[names].to_numpy(float) * scale + PITCH_M / 2, events.index).clip(0, PITCH_M, axis=1)
        for names in (["x", "y"], ["end_x", "end_y"])
    )
    ends = ends.fillna(starts.groupby(events["period"]).shift(-1)[~is_won]).fillna(starts).round(2)
    is_kept = events["outcome"].eq("") & teams.eq(teams.shift(-1))  # the format cannot say "unknown"
    is_success = (events["outcome"] == "complete") | is_kept | is_won | (kinds == "dribble")
    is_success = is_success.mask(kinds.str.startswith("shot"), events["outcome"] == "goal")
    results, body_parts = (
        is_success.map({True: "success", False: "fail"}),
        kinds.eq("throw_in").map({True: "other", False: "foot"}),
    )
    actions = {
        "game_id": run.name,
        "original_event_id": events.index,
        "action_id": np.arange(len(events)),
        "period_id": events["period"],
        "time_seconds": period_seconds(run.match, events["period"].to_numpy(), events["time_s"].to_numpy()),
        "team_id": teams,
        "player_id": events["player"].mask(is_won, events["to_player"]).replace("", "unknown"),
        **{"start_x": starts[0].round(2), "start_y": starts[1].round(2), "end_x": ends[0], "end_y": ends[1]},
        **{"bodypart_id": body_parts.map(BODY_PART_IDS), "bodypart_name": body_parts},
        **{"type_id": kinds.map(TYPE_IDS), "type_name": kinds},
        **{"result_id": results.map(RESULT_IDS), "result_name": results},
    }
    write_table(pd.DataFrame(actions, events.index), path)


def _kind(pitch: laws.Pitch, event: dict[Any, Any]) -> str:
    """For an event whose team attacks to the right."""
    box_x, box_y = pitch.length_m / 2 - laws.PENALTY_AREA_DEPTH_M, laws.PENALTY_AREA_HALF_WIDTH_M
    is_long = np.hypot(event["end_x"] - event["x"], event["end_y"] - event["y"]) >= SHORTEST_CROSS_M
    is_crossed = is_long and event["end_x"] >= box_x and abs(event["end_y"]) <= box_y
    match event["type"]:
        case "turnover":
            return str(event["outcome"] or "tackle")
        case "pass":
            return "cross" if is_crossed and abs(event["y"]) > box_y and event["x"] > pitch.length_m / 6 else "pass"
        case "corner":
            return "corner_crossed" if is_crossed or np.isnan(event["end_x"]) else "corner_short"
        case "free_kick" if event["outcome"] in SHOT_OUTCOMES:
            return "shot_freekick"
        case "free_kick":
            return "freekick_crossed" if is_crossed else "freekick_short"
        case kind:
            return RENAMED.get(kind, kind)
