"""Both methods against known truth, and on the faults that real input has."""

import numpy as np
import pandas as pd
import pytest

from interpolation import InputError, SendingOff, interpolate
from interpolation.evaluation import match_estimates

both_methods = pytest.mark.parametrize("method", ["best", "paper"])


def hidden_errors(match, tracking):
    errors = match_estimates(match.truth[match.truth.time_s % 1 == 0], tracking)
    return errors[match.is_hidden(errors)]


def squad_sizes(tracking):
    return tracking.groupby(["period", "time_s", "team"], observed=True).player.nunique().unstack()


def speeds(tracking):
    steps = tracking[tracking.team != "ball"].groupby(["period", "player"], observed=True)[["x", "y", "time_s"]].diff()
    return np.hypot(steps.x, steps.y) / steps.time_s


@pytest.fixture(scope="module")
def clean(match):
    return interpolate(*match.broadcast())


def test_best_beats_the_paper_and_its_radii_hold_the_truth(match, clean):
    best, paper = hidden_errors(match, clean), hidden_errors(match, interpolate(*match.broadcast(), method="paper"))
    assert best.distance_m.mean() < 4.5
    assert best.distance_m.mean() < 0.8 * paper.distance_m.mean() < 8
    assert (best.distance_m <= best.error_m).mean() > 0.85
    assert best.error_m.mean() < 11


def test_the_table_has_everyone_at_every_multiple_of_the_rate(clean):
    assert ",".join(clean) == "period,frame,time_s,team,player,role,x,y,vx,vy,visible,error_m,z"
    assert np.array_equal(clean.time_s.unique(), np.arange(1201) / 10)
    assert np.array_equal(clean.frame.unique(), np.arange(1201))
    assert (squad_sizes(clean) == [11, 11, 1]).all(axis=None)
    assert set(clean.player[clean.role == "goalkeeper"]) == {"home_1", "away_1"}
    assert np.isfinite(clean[["x", "y", "vx", "vy", "error_m"]]).all(axis=None)


def test_paths_are_humanly_possible_and_velocities_are_their_slope(clean):
    assert speeds(clean).max() < 11
    x, vx = (clean[clean.team != "ball"].pivot(index="time_s", columns="player", values=name) for name in ("x", "vx"))
    assert np.abs(np.gradient(x, 0.1, axis=0) - vx)[1:-1].max(axis=None) < 0.3


def test_the_result_is_repeatable_and_ignores_the_order_of_the_views(match, clean):
    observations, views = match.broadcast()
    again = interpolate(observations, views[::-1])
    assert np.abs(again[["x", "y"]] - clean[["x", "y"]]).max(axis=None) < 0.01


def test_frequent_noisy_sightings_are_smoothed_and_their_radii_are_honest(match):
    errors = match_estimates(match.truth, interpolate(*match.broadcast(rate_hz=5, noise_m=0.4)))
    seen = errors[~match.is_hidden(errors)]
    assert seen.distance_m.median() < 0.3  # the sightings themselves are 0.47 m off
    assert 0.85 < (seen.distance_m <= seen.error_m).mean() < 0.99


@both_methods
def test_periods_are_apart_and_a_team_keeps_its_names_at_the_other_end(match, method):
    first = match.broadcast()
    second = [table.assign(period=2, x=-table.x, y=-table.y) for table in first]
    tracking = interpolate(*map(pd.concat, zip(first, second, strict=True)), method=method, rate_hz=1)
    assert tracking.frame.is_monotonic_increasing
    one, two = (half.set_index(["time_s", "player"])[["x", "y"]] for _, half in tracking.groupby("period"))
    assert np.linalg.norm(one + two, axis=1).mean() < 1
    assert one.xs("home_1", level="player").x.max() < -25


@both_methods
def test_nothing_is_carried_across_a_break(match, method):
    observations, views = match.broadcast(named=True)
    changed = observations.assign(y=observations.y + 9 * (observations.time_s >= 60))
    plain, moved = (interpolate(rows, views, method=method, breaks_s=[60]) for rows in (observations, changed))
    pd.testing.assert_frame_equal(plain[plain.time_s < 60], moved[moved.time_s < 60])


@both_methods
def test_minutes_with_nobody_in_view_are_bridged_with_wide_radii(match, method):
    tables = [table.assign(time_s=table.time_s + 300 * (table.time_s > 60)) for table in match.broadcast()]
    tracking = interpolate(*tables, method=method, rate_hz=1)
    middle = tracking[(tracking.time_s == 200) & (tracking.role == "player")]
    assert len(middle) == 20 and not middle.visible.any()
    assert middle.error_m.min() > 12
    assert (middle[["x", "y"]].abs() <= [52.5, 34]).all(axis=None)


@pytest.mark.parametrize("lacking", ["ball", "views"])
def test_the_ball_or_the_views_may_be_missing(match, lacking):
    observations, views = match.broadcast()
    given = (observations[observations.team != "ball"], views) if lacking == "ball" else (observations,)
    tracking = interpolate(*given, rate_hz=1)
    assert hidden_errors(match, tracking).distance_m.mean() < 6
    assert tracking.visible[tracking.team == "ball"].all() == (lacking != "ball")


def test_extra_and_mislabelled_players_do_not_drag_anyone_about(match):
    observations, views = match.broadcast()
    players = observations[observations.role == "player"]
    wrong = players.sample(15, random_state=0).index
    observations.loc[wrong, "team"] = observations.team[wrong].map({"home": "away", "away": "home"})
    crowd = pd.concat([players[players.time_s == 30].assign(y=lambda rows, k=k: rows.y + k) for k in (2, 4, 6)])
    tracking = interpolate(pd.concat([observations, crowd]), views)
    assert (squad_sizes(tracking) == [11, 11, 1]).all(axis=None)
    assert hidden_errors(match, tracking).distance_m.mean() < 5
    assert speeds(tracking).max() < 12


@both_methods
def test_a_sending_off_leaves_ten_for_the_rest_of_the_match(match, method):
    observations, views = match.broadcast(named=True)
    observations = observations[(observations.player != "away_7") | (observations.time_s < 50)].drop(columns="player")
    observations = pd.concat([observations, observations[observations.time_s.between(60, 70)].assign(period=2)])
    tracking = interpolate(observations, views, method=method, rate_hz=1, sendings_off=[SendingOff("away", 1, 50)])
    sizes = squad_sizes(tracking)
    assert sizes.away.tolist() == [11] * 50 + [10] * 82
    assert (sizes.home == 11).all() and tracking.player.nunique() == 23


@both_methods
@pytest.mark.parametrize("rows", [1, 2])
def test_a_single_player_is_enough(method, rows):
    one = pd.DataFrame({"period": 1, "time_s": [3.0, 3.5], "team": "away", "role": "player", "x": 5.0, "y": -7.0})
    tracking = interpolate(one[:rows], method=method)
    assert (squad_sizes(tracking) == [11, 11, 1]).all(axis=None)
    assert np.allclose(tracking[tracking.visible == 1][["x", "y"]].iloc[0], (5, -7), atol=0.1)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda rows: rows, {"method": "magic"}, "no method 'magic'"),
        (lambda rows: rows, {"rate_hz": 0}, "rate must be above 0"),
        (lambda rows: rows.drop(columns="role"), {}, "no column role"),
        (lambda rows: rows[rows.team == "ball"], {}, "no player"),
        (lambda rows: rows.assign(time_s=rows.time_s * 1000), {}, "must be seconds"),
    ],
)
def test_unusable_input_is_refused(match, change, options, message):
    with pytest.raises(InputError, match=message):
        interpolate(change(match.broadcast()[0]), **options)


def test_a_name_that_leaps_to_another_player_keeps_its_sightings_with_a_wide_radius(match):
    rows = match.truth[(match.truth.time_s <= 30) & (match.truth.time_s * 10 % 2 == 0)].copy()
    late = rows.time_s >= 15
    rows.loc[late, "player"] = rows.player[late].replace({"home_2": "home_5", "home_5": "home_2"})
    tracking = interpolate(rows)
    assert (speeds(tracking) > 12).sum() == 2
    both = rows[rows.player == "home_2"].merge(tracking, on=["time_s", "player"], suffixes=("_given", ""))
    off_m = np.hypot(both.x - both.x_given, both.y - both.y_given)
    assert off_m.max() < 0.3 and both.visible.all()
    assert both.error_m[both.time_s.between(14.5, 15.5)].min() > 15 > 1 > both.error_m[both.time_s < 5].max()
