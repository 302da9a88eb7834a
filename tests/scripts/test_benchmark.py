"""The benchmark's arithmetic. Its timings are not tested."""

import json

import pytest

from evaluation.benchmark.stages import predicted_s, serial_share, stages_s
from evaluation.benchmark.timing import Timing


def test_two_timings_give_the_serial_share_and_the_time_on_more_cores():
    one_s, two_s = 20 + 80, 20 + 80 / 2
    assert serial_share(one_s, two_s) == pytest.approx(0.2)
    assert predicted_s(one_s, two_s, 8) == pytest.approx(20 + 80 / 8)
    assert [serial_share(10, 11), serial_share(10, 4)] == [1, 0]


def test_the_stages_share_out_the_whole_time():
    timing = Timing(1000, 30, 50, 500, json.dumps({"Surveying": 1002, "Tracking": 1007}))
    assert stages_s(timing) == {"Starting and surveying": 7, "Tracking": 23, "All": 30}
