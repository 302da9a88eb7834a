"""The limits of a human body."""

from dataclasses import replace

import numpy as np
import pytest

from interpolation.best.limits import humanly
from interpolation.match import Path


@pytest.mark.parametrize("seed", range(4))
def test_a_jolt_is_smoothed_away_and_the_rest_of_the_run_is_untouched(seed):
    random, times_s = np.random.default_rng(seed), np.arange(500) / 25
    true = np.c_[5 * times_s, 3 * np.sin(times_s)]
    jolted = true + (times_s > 10)[:, None] * random.uniform(0.5, 1.5, 2)
    path = humanly(Path(jolted, np.gradient(jolted, times_s, axis=0), np.full(500, 0.3), None), times_s)
    assert np.hypot(*np.diff(path.xy, 2, axis=0).T).max() * 25**2 < 10 and np.hypot(*path.velocity.T).max() < 11
    assert (path.xy[:100] == jolted[:100]).all() and (path.error_m >= np.hypot(*(path.xy - jolted).T)).all()
    calm = replace(path, xy=true)
    assert humanly(calm, times_s) is calm


def test_a_time_that_is_asked_for_twice_gets_one_answer():
    times_s = np.repeat(np.arange(50) / 10, 2)
    xy = np.c_[times_s, times_s > 2]
    path = humanly(Path(xy, 0 * xy, np.ones(100), None), times_s)
    assert np.isfinite(path.velocity).all() and (path.xy[::2] == path.xy[1::2]).all() and (path.xy != xy).any()
