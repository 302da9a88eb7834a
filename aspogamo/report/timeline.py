"""What was tracked when, reduced to about as many columns as a screen shows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run

MOST_COLUMNS = 360
STATUSES = ("tracked", "other", "lost")
TICK_STEPS_S = (1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600)
MOST_TICKS = 10
PLAYER_COUNT = 22


@dataclass(frozen=True)
class Timeline:
    """Each lane is a share from 0 to 1 in every column. The camera's lanes are stacked, so they add up in order."""

    start_s: float
    end_s: float
    camera: dict[str, np.ndarray]  # by status; empty without a video
    players_seen: np.ndarray
    ball_seen: np.ndarray
    period_starts_s: dict[int, float]
    ticks: list[tuple[float, float]]  # where on the running clock, and the time to print

    def percent(self, clock_s: float) -> float:
        return round(100 * (clock_s - self.start_s) / (self.end_s - self.start_s), 3)


def build_timeline(run: Run, positions: Positions) -> Timeline:
    camera_s, statuses = run.camera["time_s"].to_numpy(float), run.camera["status"]
    times_s = np.r_[camera_s, positions.clock_s]
    start_s, end_s = times_s.min(), max(times_s.max(), times_s.min() + positions.step_s)
    # A column is wider than a step, or some would hold no sample and look like breaks.
    count = int(np.clip((end_s - start_s) / (1.25 * positions.step_s), 1, MOST_COLUMNS))
    edges_s = np.linspace(start_s, end_s, count + 1)

    def lane(at_s: np.ndarray, values: np.ndarray) -> np.ndarray:
        sums, counts = (np.histogram(at_s, edges_s, weights=each)[0] for each in (values.astype(float), None))
        return sums / np.maximum(counts, 1)

    camera = {status: lane(camera_s, statuses.isin(STATUSES[: i + 1]).to_numpy()) for i, status in enumerate(STATUSES)}
    return Timeline(
        start_s,
        end_s,
        camera if len(camera_s) else {},
        lane(positions.clock_s, positions.visible[:, :BALL].sum(axis=1) / PLAYER_COUNT),
        lane(positions.clock_s, positions.visible[:, BALL]),
        {period: positions.clock_s[np.argmax(positions.periods == period)] for period in positions.home_attacks},
        _ticks(positions, start_s, end_s),
    )


def _ticks(positions: Positions, start_s: float, end_s: float) -> list[tuple[float, float]]:
    step_s = next((step for step in TICK_STEPS_S if (end_s - start_s) / step <= MOST_TICKS), TICK_STEPS_S[-1])
    leads_s, firsts = np.unique((positions.clock_s - positions.times_s).round(3), return_index=True)
    bounds_s = pairwise([start_s, *positions.clock_s[firsts[1:]], end_s])  # between restarts of the input's clock
    return [
        (time_s + lead_s, time_s)
        for lead_s, (from_s, to_s) in zip(leads_s, bounds_s, strict=True)
        for time_s in np.arange(np.ceil((from_s - lead_s) / step_s) * step_s, to_s - lead_s, step_s)
    ]
