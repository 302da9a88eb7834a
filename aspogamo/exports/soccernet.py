"""Predictions for SoccerNet's game state reconstruction task: each person seen, on the pitch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aspogamo.camera.model import PERSON_HEIGHT_M
from aspogamo.exports.mot import people_seen
from aspogamo.run.positions import Positions
from aspogamo.run.run import Run

DIRECTION_RATE_HZ = 1.0  # plenty to tell which way the teams play
# Millions of these are written, and filling in text is several times quicker than building objects for `json`.
PREDICTION = (
    '{"image_id":"%06d","track_id":%d,"supercategory":"object","category_id":1,"confidence":1.0,"attributes":%s,'
    '"bbox_pitch":{"x_bottom_left":%.2f,"y_bottom_left":%.2f,"x_bottom_middle":%.2f,"y_bottom_middle":%.2f,'
    '"x_bottom_right":%.2f,"y_bottom_right":%.2f}}'
)


def write_soccernet(run: Run, path: Path) -> None:
    """`image_id` is the frame, from 0, which the official scorer turns into the id of that image in its clip."""
    positions = Positions.of(run, DIRECTION_RATE_HZ)
    rows = (row for people in people_seen(run) for row in _values(run, positions, people.dropna(subset=["x", "y"])))
    with path.open("w", newline="\n") as file:
        file.write('{"predictions":[')
        file.writelines((",\n" if index else "\n") + PREDICTION % row for index, row in enumerate(rows))
        file.write("\n]}\n")


def _values(run: Run, positions: Positions, people: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """For each row, what `PREDICTION` takes."""
    x, y = people["x"].to_numpy(), -people["y"].to_numpy()  # their y grows towards the near touchline
    half_width_m = PERSON_HEIGHT_M * (people["width"] / people["height"].clip(lower=1)).to_numpy() / 2
    places = x - half_width_m, y, x, y, x + half_width_m, y
    return zip(people["frame"], people["id"], _attributes(run, positions, people), *places, strict=True)


def _attributes(run: Run, positions: Positions, people: pd.DataFrame) -> np.ndarray:
    """Each row's role, side and shirt number, as JSON. The side is the goal that the team defends."""
    rows = (positions.frames.searchsorted(people["frame"], side="right") - 1).clip(0)
    texts = np.empty(len(people), object)
    keys = ["player", "team", "role", "home_attacks"]
    groups: dict[Any, Any] = people.assign(home_attacks=positions.attacks("home")[rows]).groupby(keys).indices
    for (player, team, role, home_attacks), members in groups.items():
        side = None if team == "official" else "left" if (team == "home") == (home_attacks > 0) else "right"
        number = run.match.numbers.get(player)
        texts[members] = json.dumps({"role": role, "team": side, "jersey": None if number is None else str(number)})
    return texts
