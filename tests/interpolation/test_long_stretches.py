"""A long stretch is solved in windows that overlap."""

import numpy as np
import pandas as pd
import pytest

from interpolation import Course, Substitution, solve


@pytest.fixture
def short_windows(monkeypatch):
    def shorten():
        monkeypatch.setattr("interpolation.tracking.WINDOW_S", 25.0)
        monkeypatch.setattr("interpolation.stretches.MARGIN_S", 25.0)
        monkeypatch.setattr("interpolation.output.BATCH_TIMES", 100)

    return shorten


def test_windows_are_as_near_the_truth_as_one_solution_and_leave_no_seam(match, short_windows):
    def solved():
        rows = solve(*match.broadcast(rate_hz=2, named=True), Course())[0]
        return rows[rows.role == "player"].astype({"player": str})

    def mean_error_m(rows):
        pairs = rows[rows.visible == 0].round({"time_s": 1}).merge(match.truth.round(1), on=["time_s", "player"])
        return np.hypot(pairs.x_x - pairs.x_y, pairs.y_x - pairs.y_y).mean()

    whole = solved()
    short_windows()
    windowed = solved()
    assert windowed[["frame", "player", "visible"]].equals(whole[["frame", "player", "visible"]])
    assert not np.allclose(windowed.x, whole.x)
    assert mean_error_m(windowed) < 1.15 * mean_error_m(whole)
    for _, path in windowed.groupby("player"):
        assert np.gradient(path.x, path.time_s)[1:-1] == pytest.approx(path.vx[1:-1], abs=0.4)


@pytest.mark.parametrize("time_s", [39.9, 40.0, 65.0])
def test_names_and_substitutions_hold_across_windows(match, short_windows, time_s):
    short_windows()
    seen = match.truth[(match.truth.player != "away_5") & ((match.truth.player != "home_4") | (match.truth.time_s < 5))]
    seen = seen.assign(player=seen.player.mask((seen.player == "home_9") & (seen.time_s >= time_s), "home_14"))
    tracking, course = solve(seen, None, Course())
    assert course.substitutions == (Substitution("home", 1, time_s, "home_9", "home_14"),)
    assert set(tracking.player) == {*match.truth.player, "home_14"}
    assert (tracking.groupby("frame").player.nunique() == 23).all()


def test_a_window_with_no_sighting_or_no_output_time_is_bridged(match, short_windows):
    short_windows()
    seen = match.truth[~match.truth.time_s.between(5, 115)]
    times_s = np.r_[np.arange(0, 20), np.arange(50, 121)].astype(float)
    for wanted_s in (times_s, times_s[(times_s < 20) | (times_s > 100)]):
        times = pd.DataFrame({"period": 1, "frame": wanted_s.astype(int), "time_s": wanted_s})
        tracking, _ = solve(seen, None, Course(), times=times)
        assert tracking.time_s.tolist() == wanted_s.repeat(23).tolist()
        assert np.isfinite(tracking[["x", "y", "vx", "vy", "error_m"]]).all(axis=None)
