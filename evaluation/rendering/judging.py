"""Compare the product's tables with a rendered broadcast's truth."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

OTHER_TEAM = {"home": "away", "away": "home"}
JUDGED_STEP = 5  # frames; neighbours tell nothing new


def paired_players(truth: pd.DataFrame, tracking: pd.DataFrame) -> pd.DataFrame:
    """Each true player beside an estimate of the same team, by least total distance in each frame.

    The product cannot know which kit is at home, so the teams are taken whichever way round fits better.
    """
    truth, tracking = (table[table["team"].isin(OTHER_TEAM)].astype({"team": str}) for table in (truth, tracking))
    truth = truth[truth["frame"] % JUDGED_STEP == 0]
    both_ways = [_pairs(truth, tracking), _pairs(truth, tracking.assign(team=tracking["team"].map(OTHER_TEAM)))]
    return min(both_ways, key=lambda pairs: pairs["distance_m"].mean())


def identity_share(pairs: pd.DataFrame) -> float:
    """The share of pairs that agree with the best one-to-one naming of the product's players."""
    counts = pd.crosstab(pairs["player"], pairs["named"]).to_numpy()
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(pairs))


def _pairs(truth: pd.DataFrame, tracking: pd.DataFrame) -> pd.DataFrame:
    estimates = tracking.groupby(["frame", "team"]).indices
    true_m, estimated_m = truth[["x", "y"]].to_numpy(), tracking[["x", "y"]].to_numpy()
    true_rows, estimated_rows = [], []
    for key, rows in truth.groupby(["frame", "team"]).indices.items():
        if key in estimates:
            chosen, partners = linear_sum_assignment(cdist(true_m[rows], estimated_m[estimates[key]]))
            true_rows += rows[chosen].tolist()
            estimated_rows += estimates[key][partners].tolist()
    return truth.iloc[true_rows].assign(
        distance_m=np.linalg.norm(true_m[true_rows] - estimated_m[estimated_rows], axis=1),
        error_m=tracking["error_m"].to_numpy()[estimated_rows],
        named=tracking["player"].to_numpy()[estimated_rows],
    )
