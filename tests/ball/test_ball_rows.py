"""The ball's rows in the back end."""

import numpy as np
import pandas as pd
import pytest

import interpolation
from interpolation.inputs import read_observations


def observations(ball):
    """A player of each team for four seconds, and the ball's rows of time_s, x, y and z."""
    rows = [(step / 5, team, "player", x, 0.0, 0.9) for step in range(21) for team, x in (("home", -5), ("away", 5))]
    rows += [(time_s, "ball", "ball", *place) for time_s, *place in ball]
    return pd.DataFrame(rows, columns=["time_s", "team", "role", "x", "y", "z"]).assign(period=1)


def test_the_height_is_given_between_close_sightings_and_for_the_ball_alone():
    seen = observations([(0.0, 0, 0, 1.0), (0.2, 1, 0, 2.0), (3.0, 9, 0, 0.11), (3.2, 9, 0, np.nan)])
    tracking = interpolation.interpolate(seen, method="paper")
    heights = tracking[tracking.team == "ball"].set_index("frame").z.dropna()
    assert heights.to_dict() == pytest.approx({0: 1.0, 1: 1.5, 2: 2.0, 30: 0.11})
    assert tracking.z[tracking.team != "ball"].isna().all()


def test_a_height_in_centimetres_is_refused(tmp_path):
    observations([(0.0, 0, 0, 11), (0.2, 1, 0, 180)]).to_csv(tmp_path / "observations.csv", index=False)
    with pytest.raises(interpolation.InputError, match="line 45: z is 180; expected the ball's height in metres"):
        read_observations(tmp_path / "observations.csv")
