"""The test of Penn et al.: hide players in full tracking data, estimate them, and measure the error."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from interpolation.match import STANDARD_PITCH_M, resample
from interpolation.statsbomb.units import PITCH_UNITS
from interpolation.timing import since_and_until

VIEW_RADIUS_UNITS = 30.0  # the paper measures on a pitch of 120 x 80
VIEW_CORNERS = 48


def hide_players(
    truth: pd.DataFrame, pitch_size_m: tuple[float, float] = STANDARD_PITCH_M
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Observations and views of everyone near the ball, at each time in `truth`. The rows keep their index."""
    radii_m = VIEW_RADIUS_UNITS * np.divide(pitch_size_m, PITCH_UNITS)
    angles = np.linspace(0, 2 * np.pi, VIEW_CORNERS, endpoint=False)
    outline = radii_m * np.c_[np.cos(angles), np.sin(angles)]
    observations, views = [], []
    for period, rows in truth.groupby("period"):
        ball, times_s = rows[rows.team == "ball"].sort_values("time_s"), np.unique(rows.time_s)
        centres = resample(ball[["x", "y"]].to_numpy(), ball.time_s.to_numpy(), times_s)
        offsets = rows[["x", "y"]].to_numpy() - centres[np.searchsorted(times_s, rows.time_s)]
        observations.append(rows[np.linalg.norm(offsets / radii_m, axis=1) <= 1])
        x, y = (centres[:, None] + outline).reshape(-1, 2).T
        views.append(pd.DataFrame({"period": period, "time_s": times_s.repeat(VIEW_CORNERS), "x": x, "y": y}))
    return pd.concat(observations), pd.concat(views, ignore_index=True)


def match_estimates(
    truth: pd.DataFrame, tracking: pd.DataFrame, pitch_size_m: tuple[float, float] = STANDARD_PITCH_M
) -> pd.DataFrame:
    """The true outfield players, each matched to an estimate of his team by least total distance.

    Adds the estimate's position and `error_m`, the distance to it in metres and in the paper's units, and
    `unseen_s`: the time between that estimate and the nearest sighting on its path.
    """
    keys, to_units = ["period", "time_s", "team"], PITCH_UNITS / pitch_size_m
    truth, estimates = truth[truth.role == "player"], tracking[tracking.role == "player"]
    estimates = estimates.assign(unseen_s=_unseen_s(estimates))
    true_xy, estimated_xy = truth[["x", "y"]].to_numpy(float), estimates[["x", "y"]].to_numpy(float)
    candidates = estimates.groupby(keys, observed=True).indices
    partner = np.full(len(truth), -1)
    for key, rows in truth.groupby(keys, observed=True).indices.items():
        others = candidates.get(key, rows[:0])
        found, chosen = linear_sum_assignment(cdist(true_xy[rows] * to_units, estimated_xy[others] * to_units))
        partner[rows[found]] = others[chosen]
    matched, partner = truth[partner >= 0], partner[partner >= 0]
    offsets = estimated_xy[partner] - matched[["x", "y"]].to_numpy(float)
    return matched.assign(
        estimate_x=estimated_xy[partner, 0],
        estimate_y=estimated_xy[partner, 1],
        error_m=estimates.error_m.to_numpy()[partner],
        unseen_s=estimates.unseen_s.to_numpy()[partner],
        distance_m=np.linalg.norm(offsets, axis=1),
        distance_units=np.linalg.norm(offsets * to_units, axis=1),
    )


def _unseen_s(estimates: pd.DataFrame) -> np.ndarray:
    time_s, visible = estimates.time_s.to_numpy(), estimates.visible.to_numpy(bool)
    unseen_s = np.empty(len(estimates))
    for rows in estimates.groupby(["period", "team", "player"], observed=True).indices.values():
        unseen_s[rows] = np.minimum(*since_and_until(time_s[rows][visible[rows]], time_s[rows]))
    return unseen_s
