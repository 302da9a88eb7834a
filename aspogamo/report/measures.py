"""The report's figures: how much was seen, how far and fast each player ran, and each team's shape."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from aspogamo.run.positions import BALL, Positions
from aspogamo.run.run import Run
from interpolation.course import TEAMS

HIGH_SPEED_M_S = 5.5  # 19.8 km/h, where football's fitness reports usually start high-speed running
TOP_SPEED_HELD_S = 1.0  # a peak shorter than this is more likely the detector's noise than a sprint


def summary(run: Run, positions: Positions) -> dict[str, float | None]:
    """The headline figures. One is None where nothing lies behind it."""
    present, seen, errors_m = (each[:, :BALL] for each in (positions.present, positions.visible, positions.errors_m))
    return {
        "duration_s": positions.durations_s.sum(),
        "tracked_share": (run.camera["status"] == "tracked").mean() if len(run.camera) else None,
        "players_seen": seen.sum(axis=1).mean(),
        "ball_share": positions.visible[:, BALL].mean(),
        "seen_error_m": _median(errors_m[seen]),
        "estimated_error_m": _median(errors_m[present & ~seen]),
    }


def player_measures(positions: Positions) -> pd.DataFrame:
    """A row for each player. Distance is speed summed over time; the speeds count only what was seen."""
    present, seen = positions.present[:, :BALL], positions.visible[:, :BALL]
    speeds = np.nan_to_num(positions.speeds_m_s[:, :BALL])
    seconds = positions.durations_s
    seen_s, seen_m = seconds @ seen, seconds @ (speeds * seen)
    seen_speeds = pd.DataFrame(np.where(seen & positions.runs_on[:, None], speeds, np.nan))
    held_speeds = seen_speeds.rolling(max(round(TOP_SPEED_HELD_S / positions.step_s), 1)).mean()
    measured = positions.players.assign(
        column=positions.players.index,
        played_s=seconds @ present,
        seen_share=seen_s / np.maximum(seconds @ present, positions.step_s),
        distance_m=seconds @ speeds,
        seen_distance_m=seen_m,
        high_speed_m=seconds @ (speeds * (seen & (speeds > HIGH_SPEED_M_S))),
        mean_speed_m_s=seen_m / np.where(seen_s > 0, seen_s, np.nan),
        top_speed_m_s=held_speeds.max().to_numpy(),
    )
    return measured.astype(object).where(measured.notna(), None)


@dataclass(frozen=True)
class Shape:
    """One team in one period, turned to attack to the right. Sizes are means over time, of the outfield players."""

    team: str
    period: int
    players: list[dict[Any, Any]]  # those longest on the pitch, with their mean x and y
    length_m: float
    width_m: float
    back_line_m: float  # from its own goal line to the deepest outfield player


def team_shapes(positions: Positions, pitch_length_m: float) -> list[Shape]:
    shapes = []
    for period in positions.home_attacks:
        for team in TEAMS:
            outfield = positions.columns_of(team, "player")
            rows = (positions.periods == period) & positions.present[:, outfield].any(axis=1)
            if not rows.any():
                continue
            places = positions.places_m[rows] * positions.attacks(team)[rows, None, None]
            least, most = np.nanmin(places[:, outfield], axis=1), np.nanmax(places[:, outfield], axis=1)
            length_m, width_m = (most - least).mean(axis=0)
            regulars = _regulars(positions.present[rows], positions.columns_of(team))
            x, y = np.nanmean(places[:, regulars], axis=0).T
            players = positions.players.iloc[regulars].assign(x=x, y=y).to_dict("records")
            shapes.append(Shape(team, period, players, length_m, width_m, least[:, 0].mean() + pitch_length_m / 2))
    return shapes


def _regulars(present: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The players longest on the pitch, as many as were ever on it together."""
    squad = present[:, columns]
    return columns[np.argsort(-squad.sum(axis=0), kind="stable")[: squad.sum(axis=1).max()]]


def _median(values: np.ndarray) -> float | None:
    return float(np.median(values)) if len(values) else None
