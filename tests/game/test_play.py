"""Play and events, against the script of conftest.py."""

import numpy as np
import pandas as pd
import pytest

import aspogamo
from aspogamo.game.event import KICKS, LIKELY
from aspogamo.game.signals import best_path, window_mean
from aspogamo.run.tables import GAME_COLUMNS
from interpolation.course import Period

SCRIPT = [
    (2, "pass", "home", "home_4", "home_6", "complete"),
    (5, "pass", "home", "home_6", "away_11", "intercepted"),
    (9, "pass", "away", "away_11", "away_8", "complete"),
    (13, "pass", "away", "away_8", "", "out"),
    (24, "throw_in", "home", "home_9", "home_6", "complete"),
    (27, "pass", "home", "home_6", "home_10", "complete"),
    (32.2, "shot", "home", "home_10", "", "goal"),
    (56, "kick_off", "away", "", "", ""),
    (59.5, "pass", "away", "away_7", "away_9", "complete"),
    (64, "pass", "away", "away_9", "home_5", "intercepted"),
    (65.8, "pass", "home", "home_5", "", "out"),
    (86, "corner", "away", "away_9", "away_10", "complete"),
    (89.5, "pass", "away", "away_10", "away_6", "complete"),
    (93, "pass", "away", "away_6", "away_7", "complete"),
]
WHAT = ["type", "team", "player", "to_player", "outcome"]


def kicks_of(run):
    return run.events[run.events["type"].isin(KICKS)]


def play_at(run, time_s):
    return tuple(run.play.loc[(run.play["time_s"] - time_s).abs().idxmin(), ["in_play", "possession", "holder"]])


@pytest.mark.parametrize(("rate_hz", "seed"), [(10, 0), (10, 1), (25, 2), (5, 3)])
def test_every_kick_is_found_and_no_other(make_run, rate_hz, seed):
    kicks = kicks_of(make_run(rate_hz=rate_hz, seed=seed))
    assert list(kicks[WHAT].itertuples(index=False)) == [row[1:] for row in SCRIPT]
    seen = (kicks["inferred"] == 0).to_numpy()
    assert kicks["type"][~seen].tolist() == ["kick_off"]
    lags_s = np.abs(kicks["time_s"] - [row[0] for row in SCRIPT])
    assert lags_s[seen].max() <= 0.31 and lags_s.max() <= 1.5
    assert kicks.loc[~seen, ["x", "y"]].to_numpy().tolist() == [[0, 0]]


def test_play_has_a_row_for_each_time_and_tells_who_has_the_ball(run):
    assert run.play["time_s"].tolist() == run.tracking["time_s"].unique().tolist()
    assert [play_at(run, time_s) for time_s in (1, 2.7, 8, 20, 26, 45)] == [
        *[(1, "home", "home_4"), (1, "home", ""), (1, "away", "away_11")],
        *[(0, "home", ""), (1, "home", "home_6"), (0, "away", "")],
    ]
    assert (run.play["in_play"] == 0).sum() / 10 == pytest.approx(10 + 23 + 19.5, abs=1.5)


def test_turnovers_carries_and_pressures(run):
    events = dict(list(run.events.groupby("type")))
    assert events["turnover"][WHAT[1:]].to_numpy().tolist() == [
        ["home", "home_6", "away_11", "interception"],
        ["away", "away_9", "home_5", "interception"],
    ]
    (run_on_goal,) = events["carry"].query("player == 'home_10'").itertuples()
    assert (run_on_goal.end_time_s, run_on_goal.end_x) == pytest.approx((32.2, 38.3), abs=0.3)
    assert ["home", "home_8", "away_9", "won"] in events["pressure"][WHAT[1:]].to_numpy().tolist()
    assert "won" not in events["pressure"].query("to_player == 'home_10'")["outcome"].tolist()  # he scored


def test_a_touch_while_the_ball_is_lost_is_inferred(make_run):
    kicks = kicks_of(make_run(ball_lost=[(3, 5.4)])).head(2)
    assert list(kicks[WHAT].itertuples(index=False)) == [row[1:] for row in SCRIPT[:2]]


def test_a_ball_that_is_never_seen_makes_no_kick_and_no_possession(run, make_run):
    tracking = run.tracking.copy()
    tracking.loc[tracking["team"] == "ball", ["visible", "error_m"]] = 0, 30  # its guess still goes from foot to foot
    blind = make_run(tracking)
    assert (blind.events["inferred"] == 1).all() and (blind.events["confidence"] < LIKELY).all()
    assert set(blind.play.query("in_play == 1")["possession"]) == set(blind.play["holder"]) == {""}


def test_a_leap_to_something_else_is_no_sure_pass(run, make_run):
    tracking = run.tracking.copy()
    during = tracking["time_s"].between(7, 8)
    sock = tracking.loc[during & (tracking["player"] == "away_2"), ["x", "y"]].to_numpy()
    tracking.loc[during & (tracking["team"] == "ball"), ["x", "y"]] = sock
    events = make_run(tracking).events
    assert not (events[["player", "to_player"]].eq("away_2").any(axis=1) & (events["confidence"] >= LIKELY)).any()


def test_a_ball_overhead_is_not_touched(run, make_run):
    tracking = run.tracking.copy()
    tracking.loc[(tracking["team"] == "ball") & tracking["time_s"].between(2.6, 5.8), "z"] = 6
    assert "home_6" not in make_run(tracking).events.query("time_s < 10")["player"].tolist()


def test_no_pass_crosses_a_jump_in_time(make_run):
    first = kicks_of(make_run(match={"breaks_s": (2.85,)})).iloc[0]
    assert (first["player"], first["to_player"], first["outcome"]) == ("home_4", "", "") and np.isnan(first["end_x"])


def test_a_goal_and_its_kick_off_are_known_across_a_replay_that_has_no_rows(run, make_run):
    cut = make_run(run.tracking[~run.tracking["time_s"].between(36, 56.8)], {"breaks_s": (45.0,)})
    assert kicks_of(cut)[["type", "team", "outcome"]].to_numpy().tolist() == [[*row[1:3], row[5]] for row in SCRIPT]


def test_the_other_end_and_a_clock_that_restarts_give_the_same_events(run, make_run):
    second = run.tracking.assign(period=2, x=-run.tracking["x"], y=-run.tracking["y"])
    both = make_run(pd.concat([run.tracking, second]), {"periods": (Period(1, 0, 100, 1), Period(2, 0, 100, -1))})
    first_half, second_half = (rows for _, rows in kicks_of(both).groupby("period"))
    assert first_half[["time_s", *WHAT]].to_numpy().tolist() == second_half[["time_s", *WHAT]].to_numpy().tolist()
    np.testing.assert_allclose(first_half["x"], -second_half["x"], atol=0.01)
    assert len(both.play) == 2000


@pytest.mark.parametrize("last_s", [0, 0.1, 0.5])
def test_a_mere_moment_has_whole_tables(run, make_run, last_s):
    brief = make_run(run.tracking[run.tracking["time_s"] <= last_s])
    assert (len(brief.play), len(brief.events), len(brief.running)) == (round(10 * last_s) + 1, 0, 22)
    assert all(list(brief.table(name)) == columns for name, columns in GAME_COLUMNS.items())
    assert aspogamo.pass_network(brief, "home").links.empty and not aspogamo.corner_set_ups(brief)


def test_interpolate_writes_the_tables_and_they_read_back(run, tmp_path):
    seen = run.tracking.query("visible == 1 and time_s < 31")
    seen[["period", "time_s", "team", "role", "player", "x", "y"]].to_csv(tmp_path / "seen.csv", index=False)
    made = aspogamo.interpolate(tmp_path / "seen.csv", tmp_path / "out", fast_km_h=9)
    opened = aspogamo.Run(tmp_path / "out")
    assert list(kicks_of(opened)[WHAT].itertuples(index=False)) == [row[1:] for row in SCRIPT[:6]]
    for name in GAME_COLUMNS:
        written, computed = opened.table(name), made.table(name)
        assert (tmp_path / "out" / f"{name}.csv").exists()
        pd.testing.assert_frame_equal(written.astype(object), computed.astype(object), check_exact=False, atol=0.006)
    assert opened.running.set_index("player")["fast_m"]["away_2"] == pytest.approx(3 * 21, rel=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_path_beats_every_other(seed):
    random = np.random.default_rng(seed)
    scores, transitions = random.normal(size=(6, 3)).astype(np.float32), random.normal(size=(3, 3))
    paths = np.indices([3] * 7).reshape(7, -1).T  # the first state comes before the first row
    totals = scores[range(6), paths[:, 1:]].sum(axis=1) + transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    assert best_path(scores, transitions).tolist() == paths[totals.argmax(), 1:].tolist()


@pytest.mark.parametrize(("from_s", "to_s"), [(-0.5, 0.5), (-0.3, 0), (0, 0.3), (-0.4, 0)])
def test_a_window_covers_just_its_span(from_s, to_s):
    values = np.r_[np.random.default_rng(0).normal(size=15), np.nan, 1, 2, 3, 4, 5]
    wanted = np.nanmean(values[14 + round(10 * from_s) : 15 + round(10 * to_s)])
    assert window_mean(values, from_s, to_s)[14] == pytest.approx(wanted)
