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


def dribble(seconds=10):
    """A dribbler runs round three sides of a square with a marker on his heels. The ball is at his feet."""
    times_s = np.arange(0, seconds + 0.01, 0.1)
    path = np.c_[np.interp(times_s, (0, 2, 4, 6, 8, 10), (-14, -6, -6, 2, 2, 10)), np.zeros(len(times_s))]
    path[:, 1] = np.interp(times_s, (2, 4, 6, 8), (0, 9, 9, 0))
    others = [("home", (-15, -12)), ("away", (12, -10)), ("home", (14, 15)), ("away", (-12, 18)), ("away", (20, 2))]
    paths = [("ball", path + 0.3), ("home", path), ("away", path + np.array([2, -1]))]
    paths += [(team, 0.2 * path + place) for team, place in others]
    rows = [
        pd.DataFrame(dict(period=1, time_s=times_s, team=team, role="ball" if team == "ball" else "player", x=x, y=y))
        for team, (x, y) in ((team, xy.T) for team, xy in paths)
    ]
    return pd.concat(rows, ignore_index=True), path + 0.3


def ball_rows(seen, true):
    ball = interpolation.interpolate(seen, method="paper").query("team == 'ball'")
    return ball.assign(off_m=np.hypot(*(ball[["x", "y"]].to_numpy() - true).T))


def test_a_lost_ball_stays_with_the_player_who_had_it_and_has_it_next():
    seen, true = dribble()
    ball = ball_rows(seen[(seen.team != "ball") | ~seen.time_s.between(3, 5)], true)
    lost = ball[ball.time_s.between(3.05, 4.95)]
    assert not lost.visible.any() and lost.z.isna().all()
    assert lost.off_m.mean() < 1.1  # a straight line is 1.8 m off
    assert (lost.off_m <= lost.error_m).mean() >= 0.9


def test_a_ball_that_is_never_seen_says_so():
    seen, true = dribble()
    ball = ball_rows(seen[seen.team != "ball"], true)
    assert not ball.visible.any() and ball.error_m.min() > 5
    assert (ball.off_m <= ball.error_m).mean() >= 0.9
