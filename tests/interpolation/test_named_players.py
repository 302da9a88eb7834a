"""Input as the video front end gives it: frequent, noisy, with names, and wanted at the video's own frames."""

import numpy as np
import pandas as pd
import pytest

from interpolation import SendingOff, interpolate

KEYS = ["time_s", "player"]


def frames(first_s, last_s):
    numbers = np.arange(first_s * 25, last_s * 25 + 1)
    return pd.DataFrame({"period": 1, "frame": numbers, "time_s": numbers / 25})


def clip(match, first_s, last_s):
    observations, views = match.broadcast(rate_hz=10, named=True, noise_m=0.15)
    return [table[table.time_s.between(first_s, last_s)] for table in (observations.assign(sigma_m=0.4), views)]


def distances(tracking, rows):
    both = tracking.astype({"player": str}).merge(rows, on=KEYS, suffixes=("", "_given"))
    return both.assign(distance=np.hypot(both.x - both.x_given, both.y - both.y_given))


@pytest.mark.parametrize("method", ["best", "paper"])
def test_seen_players_keep_their_names_and_places(match, method):
    observations, views = clip(match, 20, 30)
    tracking = interpolate(observations, views, method=method, times=frames(19, 31))
    assert np.array_equal(tracking.frame, np.arange(475, 776).repeat(23))
    assert set(tracking.player) == set(match.truth.player)
    seen = distances(tracking, observations)
    assert seen.visible.all() and seen.distance.quantile(0.99) < 0.5
    assert seen.error_m.median() == pytest.approx(2.146 * 0.4, rel=0.15)
    assert not tracking.visible[tracking.time_s > 30.1].any()


@pytest.mark.parametrize("first_s", range(0, 120, 20))
def test_players_never_seen_in_a_short_clip_stand_apart_and_out_of_view(match, first_s):
    observations, views = clip(match, first_s, first_s + 4)
    tracking = interpolate(observations, views, times=frames(first_s, first_s + 4))
    ball = tracking[tracking.team == "ball"].set_index("frame")
    unseen = tracking[~tracking.player.isin(observations.player)]
    from_ball = unseen[["x", "y"]].to_numpy() - ball.loc[unseen.frame, ["x", "y"]].to_numpy()
    assert np.linalg.norm(from_ball, axis=1).min() > 24  # the view reaches about 26 m
    for _, team in unseen[unseen.frame == unseen.frame.min()].groupby("team", observed=True):
        assert len(team[["x", "y"]].round().drop_duplicates()) == len(team)


def test_a_player_missed_for_two_seconds_stays_in_place(match):
    observations, views = clip(match, 20, 30)
    ball = observations[observations.team == "ball"].set_index("time_s").loc[25]
    then = observations[(observations.time_s == 25) & (observations.role == "player")]
    name = then.player[np.hypot(then.x - ball.x, then.y - ball.y).idxmin()]
    missed = (observations.player == name) & observations.time_s.between(24, 26)
    bridged = distances(interpolate(observations[~missed], views), observations[missed])
    assert bridged.distance.max() < 1.2
    assert not bridged.visible.any()


def test_rows_that_are_the_front_ends_estimates_are_not_visible(match):
    observations, views = clip(match, 20, 24)
    guessed = (observations.team == "ball") & observations.time_s.between(21, 22)
    for marked in (observations.assign(visible=1 - guessed), observations.assign(sigma_m=0.4 + 5 * guessed)):
        ball = interpolate(marked, views).query("team == 'ball'")
        assert np.array_equal(ball.visible == 0, ball.time_s.between(21, 22))


def test_substitutes_late_starters_and_a_named_sending_off(match):
    rows = match.truth[match.truth.time_s <= 12]
    rows = rows[(rows.player != "home_11") | (rows.time_s > 9)]
    rows = rows.assign(player=rows.player.mask((rows.player == "home_5") & (rows.time_s > 7), "home_12"))
    tracking = interpolate(rows, rate_hz=1, sendings_off=[SendingOff("home", 1, 4, "home_4")])
    spans = tracking[tracking.team == "home"].groupby("player", observed=True).time_s.agg(["min", "max"])
    assert len(spans) == 12
    assert spans.loc[["home_4", "home_5", "home_12", "home_11"]].to_numpy().tolist() == [
        [0, 3],
        [0, 7],
        [8, 12],
        [0, 12],
    ]


def test_track_ids_decide_what_motion_cannot():
    """Two players meet and turn back. Without their tracks, they would seem to have passed each other."""
    time_s = np.arange(11.0)
    pair = [pd.DataFrame({"time_s": time_s, "x": side * 2 * np.abs(time_s - 5), "track": side + 2}) for side in (-1, 1)]
    rows = pd.concat(pair).assign(period=1, team="home", role="player", y=0.0)
    for given, crosses in ((rows, False), (rows.drop(columns="track"), True)):
        paths = interpolate(given, rate_hz=1).query("visible == 1").groupby("player", observed=True).x
        assert ((paths.first() * paths.last() < 0) == crosses).all()
