"""FIFA's EPTS format as Metrica Sports writes it: XML metadata, and a line of text a frame."""

from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.drawing.templates import render
from aspogamo.exports.roster import changing_ends, home_starts_rightwards, period_rows, roster
from aspogamo.run.positions import Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

PERIOD_NAMES = ("first_half", "second_half", "first_extra_half", "second_extra_half")
CHANNELS = {"x": "%.5f", "y": "%.5f", "s": "%.2f", "v": "%.0f", "e": "%.2f"}  # place, speed, visible, error
BATCH_ROWS = 5000  # bounds the memory that Python's floats take


def write_epts(run: Run, metadata_path: Path, tracking_path: Path) -> None:
    """Readers take the time from the frame number and a whole frame rate, so the positions are resampled to one."""
    positions = Positions.of(run)
    rate_hz = max(round(1 / positions.step_s), 1)
    positions = changing_ends(positions.at_rate(rate_hz))
    metadata = render(
        "exports/epts.xml",
        run=run,
        rate_hz=rate_hz,
        periods=_period_frames(positions),
        home_starts_rightwards=home_starts_rightwards(positions),
        players=roster(positions).to_dict("records"),
        channels=CHANNELS,
        frames=positions.frames,
    )
    metadata_path.write_text(metadata, encoding="utf-8", errors="replace")
    one = ",".join(CHANNELS.values())
    line = f"%d:{';'.join([one] * len(positions.players))}:{one},%.2f:%d:%d\n"
    play = positions.play(run)
    owners = pd.Index(["", *TEAMS]).get_indexer(pd.Index(play["possession"].astype(str)))
    of_ball = np.c_[positions.ball_heights_m, play["in_play"], owners]
    with tracking_path.open("w", newline="\n") as file:
        for start in range(0, len(positions), BATCH_ROWS):
            batch = slice(start, start + BATCH_ROWS)
            rows = np.c_[_numbers(positions, run, batch), of_ball[batch]].tolist()
            file.write("".join(line % tuple(row) for row in rows).replace("nan", "NaN"))


def _period_frames(positions: Positions) -> dict[str, tuple[int, int]]:
    """Readers count periods from the first, so one that the run lacks is listed as lying before every frame."""
    rows = period_rows(positions)
    frames = {number: (positions.frames[first], positions.frames[last]) for number, (first, last) in rows.items()}
    return {name: frames.get(number, (-1, -1)) for number, name in enumerate(PERIOD_NAMES[: max(rows)], 1)}


def _numbers(positions: Positions, run: Run, rows: slice) -> np.ndarray:
    """The frame, then each channel of each player and the ball. x and y run from 0 to 1, from the far left corner."""
    places = positions.places_m[rows] / (run.pitch.length_m, -run.pitch.width_m) + 0.5
    channels = np.dstack([places, positions.speeds_m_s[rows], positions.visible[rows], positions.errors_m[rows]])
    return np.c_[positions.frames[rows], channels.reshape(len(channels), -1)]
