"""Curves against the rows that they were fitted to."""

import numpy as np
import pandas as pd
import pytest

from aspogamo.errors import InputError
from aspogamo.run.motion_model import MotionModels


def table(times_s, paths, visible=1):
    parts = [
        pd.DataFrame({"time_s": times_s, "player": f"home_{number}", "x": path[:, 0], "y": path[:, 1]})
        for number, path in enumerate(paths, 2)
    ]
    parts = [part.assign(period=1, team="home", role="player", visible=visible) for part in parts]
    return pd.concat(parts).sort_values("time_s", kind="stable", ignore_index=True)


def circle(times_s):
    return 10 * np.c_[np.cos(times_s / 2), np.sin(times_s / 2)]


@pytest.mark.parametrize("rows", [1, 2, 3, 4, 5, 9, 500])
@pytest.mark.parametrize("tolerance_m", [0.01, 0.05, 0.5])
def test_every_row_of_a_rough_path_is_within_the_tolerance(rows, tolerance_m, tmp_path):
    random = np.random.default_rng(rows)
    times_s = np.cumsum(random.integers(1, 4, rows)) / 25
    tracking = table(times_s, [np.cumsum(random.standard_t(2, (rows, 2)) / 10, axis=0)], random.integers(0, 2, rows))
    (tmp_path / "curves.npz").write_bytes(MotionModels.fit(tracking, tolerance_m).to_bytes())
    sampled = MotionModels.load(tmp_path / "curves.npz").sample(25).merge(tracking, on="time_s", suffixes=("", "_true"))
    assert len(sampled) == rows
    assert np.hypot(sampled["x"] - sampled["x_true"], sampled["y"] - sampled["y_true"]).max() <= tolerance_m
    assert sampled["visible"].tolist() == sampled["visible_true"].tolist()


def test_a_smooth_path_is_compact_and_gives_any_rate_with_velocities():
    times_s = np.arange(1501) / 25
    models = MotionModels.fit(table(times_s, [circle(times_s)]))
    sampled = models.sample(60)
    assert len(models.curves[0].coefficients_mm) < 50 and len(sampled) == 3601
    assert np.abs(sampled[["x", "y"]] - circle(sampled["time_s"])).max(axis=None) < 0.05
    assert np.abs(np.hypot(sampled["vx"], sampled["vy"]) - 5).max() < 0.25


def test_nothing_is_invented_in_a_gap_or_across_a_jump_in_time():
    times_s = np.r_[0:100, 200:400] / 25
    moved = 20.0 * (times_s >= 12)[:, None]
    sampled = MotionModels.fit(table(times_s, [circle(times_s) + moved]), breaks_s=[11.98]).sample(100)
    assert not sampled["time_s"].between(3.97, 7.99).any() and not sampled["time_s"].between(11.97, 11.99).any()
    assert np.hypot(sampled["vx"], sampled["vy"]).max() < 6


def test_a_damaged_file_and_a_bad_rate_are_named(tmp_path):
    models = MotionModels.fit(table(np.arange(9.0), [circle(np.arange(9.0))]))
    (tmp_path / "cut.npz").write_bytes(models.to_bytes()[:200])
    with pytest.raises(InputError, match="not a whole file"):
        MotionModels.load(tmp_path / "cut.npz")
    with pytest.raises(InputError, match="Cannot read"):
        MotionModels.load(tmp_path / "absent.npz")
    with pytest.raises(InputError, match="rate"):
        models.sample(0)
