"""One row of `events.csv`, while it still points into a scene."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aspogamo.game.scene import NOBODY, Scene
from aspogamo.run.tables import GAME_COLUMNS
from interpolation.course import TEAMS

RESTARTS = ("throw_in", "goal_kick", "corner", "free_kick", "kick_off", "penalty")
KICKS = ("pass", "shot", *RESTARTS)
SHOTS = ("shot", "penalty")
SHOT_OUTCOMES = ("goal", "saved", "blocked", "off_target")
LIKELY = 0.5  # the confidence from which an event goes into summaries and clips
NOWHERE = (np.nan, np.nan)

Place = tuple[float, float]


@dataclass(frozen=True)
class Event:
    type: str
    row: int
    end_row: int
    team: int
    player: int
    place_m: Place
    confidence: float
    to_player: int = NOBODY
    end_place_m: Place = NOWHERE
    outcome: str = ""
    is_inferred: bool = False


def place_of(point_m: np.ndarray) -> Place:
    return float(point_m[0]), float(point_m[1])


def events_table(scene: Scene, events: Iterable[Event]) -> pd.DataFrame:
    players = [*scene.players["player"], ""]
    rows = [
        (
            *(scene.periods[event.row], scene.times_s[event.row], scene.times_s[event.end_row], event.type),
            *(TEAMS[event.team], players[event.player], players[event.to_player], *event.place_m, *event.end_place_m),
            *(event.outcome, event.confidence, event.is_inferred),
        )
        for event in sorted(events, key=lambda event: (event.row, event.type != "turnover", event.type in KICKS))
    ]
    table = pd.DataFrame(rows, columns=GAME_COLUMNS["events"])
    types = dict.fromkeys(table, "float64") | dict.fromkeys(["type", "team", "player", "to_player", "outcome"], "str")
    return table.astype(types | dict.fromkeys(["period", "inferred"], "int64"))
