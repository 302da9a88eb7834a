"""Where a player turns up after a time unseen. `training/fit_travel.py` fits the table, on SkillCorner's open data.

Along each axis, with the team attacking towards +x, a player who left at x with velocity v returns with velocity v' at

    x' = x + k1 v + k2 v' + k3 (c' - c) + k4 (usual place + c' - x) + noise

where c is how far the play has shifted everyone. The k and the noise, which is Student's t, depend on the time unseen.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pandas as pd

TAIL_DEGREES = 5.0
PLAY_SMOOTHING = "3s"  # players follow the play slowly, and the people in view change


class Travel(NamedTuple):
    gaps_s: np.ndarray  # (n,) ascending; the last stands for any longer gap, and for a jump in time
    table: np.ndarray  # (n, 2, 5) for x and y: k1 to k4 and the noise's scale in metres
    following: np.ndarray  # (2,) the share of the play's shift that a player makes
    usual_sigma_m: np.ndarray  # (2,) of usual places about the team's
    roaming_sigma_m: np.ndarray  # (2,) of a player about the usual place


@cache
def fitted_travel() -> Travel:
    fitted = json.loads(files(__package__).joinpath("travel.json").read_text(encoding="utf-8"))
    return Travel(*(np.array(fitted[name]) for name in Travel._fields))


def play_centres(times_s: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each row, the middle of everyone in view around that time. NaN points are left out."""
    moments, of_row = np.unique(times_s, return_inverse=True)
    centres = pd.DataFrame(points).groupby(of_row).mean().set_index(pd.to_timedelta(moments, unit="s"))
    return centres.rolling(PLAY_SMOOTHING, center=True).mean().to_numpy(np.float32)[of_row]
