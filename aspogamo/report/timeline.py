"""The lanes under the player: what the camera showed, how many players were seen, and who had the ball."""

from typing import Any

import numpy as np

from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

MOST_COLUMNS = 400
PLAYER_COUNT = 22


def build_timeline(run: Run, positions: Positions) -> dict[str, Any]:
    """Each lane is a share from 0 to 1 in every column."""
    camera_s, statuses = run.statuses["time_s"].to_numpy(float), run.statuses["status"]
    times_s = np.r_[camera_s, positions.clock_s]
    start_s, end_s = times_s.min(), max(times_s.max(), times_s.min() + positions.step_s)
    # A column is wider than a step, or some would hold no sample and look like breaks.
    count = int(np.clip((end_s - start_s) / (1.25 * positions.step_s), 1, MOST_COLUMNS))
    edges_s = np.linspace(start_s, end_s, count + 1)

    def lane(at_s: np.ndarray, values: Any) -> list[float]:
        sums, counts = (np.histogram(at_s, edges_s, weights=each)[0] for each in (np.asarray(values, float), None))
        return (sums / np.maximum(counts, 1)).round(2).tolist()

    play = positions.play(run)
    return {
        "start_s": float(start_s),
        "end_s": float(end_s),
        "lost": lane(camera_s, statuses == "lost"),
        "seen": lane(positions.clock_s, positions.visible[:, :BALL].sum(axis=1) / PLAYER_COUNT),
    } | {team: lane(positions.clock_s, (play["possession"] == team) & (play["in_play"] == 1)) for team in TEAMS}
