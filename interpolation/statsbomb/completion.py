"""The 360 frames again, with the players who were out of view added."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from interpolation.inputs import even_times
from interpolation.statsbomb.reading import Frame, Match
from interpolation.statsbomb.units import to_units

OTHER_KIND_UNITS = 1e3  # cost of taking a seen player for one of another team or role: only when none is left
DECIMALS = 3


def output_times(match: Match, rate_hz: float) -> pd.DataFrame:
    """The times of `tracking.csv`, and those of the 360 frames, which are numbered from -1 downwards."""
    events = [match.events.by_id[frame.event_id] for frame in match.frames]
    of_frames = pd.DataFrame([(event.period, event.time_s) for event in events], columns=["period", "time_s"])
    return pd.concat([even_times(match.observations, rate_hz), of_frames.assign(frame=-1 - of_frames.index)])


def complete_frames(match: Match, tracking: pd.DataFrame) -> list[dict[str, Any]]:
    """Each usable frame with every player on the pitch. `tracking` is at the `output_times`."""
    players = tracking[(tracking.frame < 0) & (tracking.team != "ball")]
    rows_of = players.groupby("frame").indices
    xy, teams = players[["x", "y"]].to_numpy(float), players.team.to_numpy(str)
    is_keeper, error_m = (players.role == "goalkeeper").to_numpy(), players.error_m.to_numpy(float)
    completed = []
    for number, frame in enumerate(match.frames):
        event, rows = match.events.by_id[frame.event_id], rows_of[-1 - number]
        locations = to_units(xy[rows] * match.events.attack(event), match.pitch_size_m)
        everyone = _everyone(frame, locations, teams[rows] == match.events.team(event), is_keeper[rows], error_m[rows])
        area = frame.area.ravel().tolist()
        completed.append({"event_uuid": frame.event_id, "visible_area": area, "freeze_frame": everyone})
    return completed


def _everyone(
    frame: Frame, locations: np.ndarray, is_teammate: np.ndarray, is_keeper: np.ndarray, error_m: np.ndarray
) -> list[dict[str, Any]]:
    """The frame's own players where they were seen, then the estimates that none of them accounts for."""
    other_kind = (frame.is_teammate[:, None] != is_teammate) | (frame.is_keeper[:, None] != is_keeper)
    seen, estimates = linear_sum_assignment(cdist(frame.locations, locations) + OTHER_KIND_UNITS * other_kind)
    fits = ~other_kind[seen, estimates]
    visible = [
        frame.players[row]
        | {"teammate": bool(frame.is_teammate[row]), "location": frame.locations[row].tolist(), "visible": True}
        for row in seen[fits]
    ]
    return visible + [
        {
            "teammate": bool(is_teammate[row]),
            "actor": False,
            "keeper": bool(is_keeper[row]),
            "location": locations[row].round(DECIMALS).tolist(),
            "visible": False,
            "error_m": round(float(error_m[row]), DECIMALS),
        }
        for row in np.setdiff1d(np.arange(len(locations)), estimates[fits])
    ]
