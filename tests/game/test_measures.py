"""Running, shape, networks and corners, against the script of conftest.py."""

import numpy as np
import pandas as pd
import pytest

import aspogamo
from aspogamo.errors import InputError
from aspogamo.run.motion_model import HARDEST_M_S2, TOP_SPEED_M_S
from interpolation.course import Period

LIVE_S = 47.5


def with_path(tracking, player, x, y=0):
    tracking = tracking.copy()
    rows = tracking["player"] == player
    tracking.loc[rows, "x"], tracking.loc[rows, "y"] = x(tracking.loc[rows, "time_s"]), y
    return tracking


def test_distance_and_its_bands_add_up_and_the_range_holds_the_truth(run):
    jogger = run.running.set_index("player").loc["away_2"]  # 3 m/s in play, and still otherwise
    assert (jogger["seconds"], jogger["seen_share"]) == pytest.approx((100, 0.79), abs=0.01)
    assert jogger["seen_distance_m"] == pytest.approx(3 * LIVE_S, rel=0.05)
    assert jogger["distance_m_low"] <= 3 * LIVE_S <= jogger["distance_m_high"]
    assert jogger["distance_m"] == pytest.approx(jogger[["walk_m", "jog_m", "run_m", "fast_m"]].sum(), abs=0.3)
    assert jogger["top_speed_m_s"] == pytest.approx(3, abs=0.15)
    assert jogger["fast_m"] < 1 and np.isnan(jogger["distance_m_per_90"])


def test_sprints_follow_the_users_thresholds(run, make_run):
    times_s = np.arange(1000) / 10
    speeds_m_s = np.interp(times_s, [2, 4, 6, 8, 90, 91.6, 93.6, 95.2], [0, 8, 8, 0, 0, -6.5, -6.5, 0])
    sprinter = make_run(with_path(run.tracking, "away_2", lambda _: np.cumsum(speeds_m_s) / 10))
    usual = sprinter.running.set_index("player").loc["away_2"]
    assert (usual["sprints"], usual["accelerations"], usual["top_speed_m_s"]) == pytest.approx((1, 2, 8), abs=0.2)
    assert usual["sprint_m"] < usual["fast_m"] - 14
    lower = aspogamo.game_tables(sprinter, sprint_km_h=22)["running"].set_index("player").loc["away_2"]
    assert lower["sprints"] == 2 and lower["fast_m"] == usual["fast_m"]
    with pytest.raises(InputError, match=r"sprint_km_h \(18\) must be above fast_km_h \(20\)"):
        aspogamo.game_tables(run, sprint_km_h=18)


def test_a_path_that_leaps_is_no_sprint(run, make_run):
    swapped = make_run(with_path(run.tracking, "away_2", lambda t: np.interp(t, [5, 5.6], [0, 20])))
    row = swapped.running.set_index("player").loc["away_2"]
    assert row["seen_sprints"] == 0 and row["top_speed_m_s"] < 1
    people = swapped.motion_models().sample(10).query("team != 'ball'")
    assert people["speed_m_s"].max() == pytest.approx(TOP_SPEED_M_S)
    assert people["acceleration_m_s2"].max() == pytest.approx(HARDEST_M_S2)


def test_time_off_camera_counts_though_the_estimate_stands_still(run, make_run):
    tracking = with_path(run.tracking, "away_2", lambda t: 30.0)
    tracking.loc[tracking["player"] == "away_2", ["visible", "error_m"]] = 0, 12
    row = make_run(tracking).running.set_index("player").loc["away_2"]
    assert row["seen_distance_m"] == 0 and np.isnan(row["top_speed_m_s"])
    assert row["distance_m_low"] < row["distance_m"] < row["distance_m_high"] and 70 < row["distance_m"] < 220


def test_totals_add_the_periods_and_give_a_rate(run, make_run):
    periods = tuple(Period(number, 0, 100, 1) for number in (1, 2, 3, 4))
    long = make_run(pd.concat([run.tracking.assign(period=each.number) for each in periods]), {"periods": periods})
    total, part = (table.set_index("player").loc["away_2"] for table in (aspogamo.running_totals(long), run.running))
    assert total["distance_m"] == pytest.approx(4 * part["distance_m"], rel=0.01)
    assert total["distance_m_per_90"] == pytest.approx(54 * part["distance_m"], rel=0.01)
    assert total["distance_m_high"] - total["distance_m"] < 4 * (part["distance_m_high"] - part["distance_m"])


def shape_of(run, team, phase):
    return aspogamo.team_shapes(run).set_index(["team", "phase", "zone"]).loc[team, phase, "all"]


def test_shape_is_measured_by_phase_from_the_teams_own_goal(run, make_run):
    opening = run.tracking[run.tracking["time_s"] < 13]
    outfield = opening.query("team == 'away' and role == 'player' and time_s > 6.3 and frame % 10 == 0").groupby(
        "frame"
    )
    shape = shape_of(make_run(opening), "away", "in_possession")
    assert shape["seconds"] == 6
    assert shape["line_height_m"] == pytest.approx(52.5 - outfield["x"].max().mean(), abs=0.01)
    assert shape["width_m"] == pytest.approx(outfield["y"].agg(np.ptp).mean(), abs=0.01)
    assert shape["line_height_error_m"] < 1


def test_a_player_who_was_never_seen_widens_the_error_and_sets_no_depth(run, make_run):
    opening = run.tracking[run.tracking["time_s"] < 13]
    guessed = with_path(opening, "away_10", lambda t: 50.0)
    guessed.loc[guessed["player"] == "away_10", ["visible", "error_m"]] = 0, 20
    sure, unsure = (shape_of(make_run(tracking), "away", "out_of_possession") for tracking in (opening, guessed))
    assert unsure["line_height_m"] == pytest.approx(sure["line_height_m"]) and unsure["players_known"] == 9
    assert unsure["line_height_error_m"] > 10
    assert "away_10" not in aspogamo.mean_places(make_run(guessed))["player"].tolist()


def test_a_pass_network_has_complete_passes_towards_the_right(run):
    players, links = aspogamo.pass_network(run, "away")
    assert set(links.itertuples(index=False)) == {
        (f"away_{a}", f"away_{b}", 1) for a, b in [(11, 8), (7, 9), (9, 10), (10, 6), (6, 7)]
    }
    winger = players.set_index("player").loc["away_9"]
    assert (winger["passes"], winger["received"]) == (1, 1) and winger["x"] > 30 and winger["y"] > 25


def test_a_corners_set_up_counts_who_is_in_the_box(run):
    (corner,) = aspogamo.corner_set_ups(run)
    assert (corner.side, corner.is_seen, corner.led_to_shot, corner.event["x"] > 50) == ("left", True, False, True)
    in_box = corner.players[corner.players["zone"].isin(["goal_area", "penalty_area"])]
    assert (in_box["team"] == "away").sum() == 4
    assert corner.players.set_index("player")["zone"][["away_9", "away_2"]].tolist() == ["short", "back"]
