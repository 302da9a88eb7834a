"""The burned-in clock: drawn on a moving picture and read back, and the ticks that are made of the readings."""

import numpy as np
import pytest

from aspogamo.broadcast.clock import Clock
from aspogamo.broadcast.clock_reader import ClockReader
from aspogamo.broadcast.digits import UNREAD
from aspogamo.broadcast.speed import speed_warnings
from aspogamo.football.match import Match
from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture
from evaluation.rendering.cameras import aimed_camera
from evaluation.rendering.frame import render
from evaluation.rendering.studio import ScoreGraphic

STEP_S = 0.12


@pytest.fixture(scope="module")
def scene():
    return render(aimed_camera((20, 15), size_px=(960, 540)), Pitch())


def read(scene, graphic, period, clock_s, length_s=7.0):
    reader, times_s = ClockReader(), np.arange(0, length_s, STEP_S)
    for frame, time_s in enumerate(times_s):
        bgr = np.roll(scene, 7 * frame, axis=1)
        graphic.draw(bgr, period, clock_s + time_s)
        reader.add(Picture.from_bgr(bgr, frame, time_s))
    return times_s, np.array(reader.shown_s())


def clock_of(times_s, shown_s, cuts_s=()):
    edits = np.isin(np.arange(len(times_s)), np.searchsorted(times_s, cuts_s))
    return Clock.read(times_s, np.asarray(shown_s).astype(int), edits, np.ones(len(times_s), bool))


def on_the_clock(clock, times_s):
    return Match(clock=clock.spans(times_s[None, [0, -1]])).clock_s(times_s)


@pytest.mark.parametrize("seed", range(8))
def test_a_clock_of_any_size_and_colour_in_any_corner_is_read_to_the_second(scene, seed):
    random = np.random.default_rng(seed)
    colours = [tuple(random.integers(low, low + 70, 3).tolist()) for low in random.permutation([10, 180])]
    corner = int(random.integers(20, 800)), int(random.choice([20, 70, 620]))
    graphic = ScoreGraphic("on", corner, int(random.integers(26, 48)), *colours, int(random.integers(1, 3)))
    clock_s = random.uniform(0, 7190) if seed else 6355.5
    times_s, shown_s = read(scene, graphic, 1, clock_s)
    assert on_the_clock(clock_of(times_s, shown_s), times_s) == pytest.approx(clock_s + times_s, abs=0.15)


@pytest.mark.parametrize(
    ("counts", "period", "clock_s"), [("down", 1, 754.3), ("added apart", 1, 2696.3), ("added apart", 2, 5500.3)]
)
def test_a_countdown_and_a_counter_of_added_time_give_the_time_played(scene, counts, period, clock_s):
    times_s, shown_s = read(scene, ScoreGraphic(counts), period, clock_s, 12)
    assert on_the_clock(clock_of(times_s, shown_s), times_s) == pytest.approx(clock_s + times_s, abs=0.15)


def test_a_graphic_without_a_clock_gives_no_reading(scene):
    assert set(read(scene, ScoreGraphic("not"), 1, 100)[1]) == {UNREAD}


@pytest.mark.parametrize("seed", range(5))
def test_misread_digits_are_outvoted(seed):
    random, times_s = np.random.default_rng(seed), np.arange(0, 300, STEP_S)
    shown_s = (1000.4 + times_s).astype(int)
    shown_s += 300 * (shown_s // 60 == 18) + 20 * (shown_s // 10 == 122)
    slips = random.random(len(times_s))
    shown_s = np.select([slips < 0.05, slips < 0.2], [random.integers(6000, size=len(times_s)), UNREAD], shown_s)
    assert on_the_clock(clock_of(times_s, shown_s), times_s) == pytest.approx(1000.4 + times_s, abs=0.5)


def test_a_jump_at_a_cut_is_one_even_by_whole_minutes():
    times_s = np.arange(0, 30, STEP_S)
    clock = clock_of(times_s, 100 + times_s + 120 * (times_s >= 20), [10, 20])
    assert (clock.runs_on(80, 90), clock.runs_on(160, 170), clock.runs_on(245, 249)) == (True, False, None)


def test_the_clock_goes_back_only_to_begin_a_period():
    starts_s, times_s = np.array([2750, 900, 2700, 4000, 3000]), np.arange(0, 100, STEP_S)
    lengths_s = np.array([0, 30, 40, 70, 95])
    part = np.searchsorted(lengths_s, times_s, "right") - 1
    assert clock_of(times_s, starts_s[part] + times_s - lengths_s[part], lengths_s).runs_out_of_order([]) == {1, 4}


@pytest.mark.parametrize(("rate", "advice"), [(1, None), (1.001, None), (2, "12.5"), (0.5, "50"), (1.2, "20.8")])
def test_a_wrong_speed_is_noticed_from_the_clock(rate, advice):
    times_s = np.arange(0, 120, STEP_S)
    clock = clock_of(times_s, 600.3 + rate * times_s)
    assert [text.split()[-1] for text in speed_warnings(clock, np.ones(9), 120, 25)] == [f"{advice}."] * bool(advice)
    assert on_the_clock(clock, times_s[10:-10]) == pytest.approx(600.3 + rate * times_s[10:-10], abs=1.2)


@pytest.mark.parametrize(("factor", "finding"), [(1, None), (2, "twice"), (0.5, "half")])
def test_a_wrong_speed_is_noticed_from_the_players(factor, finding):
    speeds_m_s = factor * np.random.default_rng(0).gamma(2, 1.05, 5000)  # a mean of 2.1 m/s, as in a real match
    warnings = speed_warnings(clock_of(np.arange(9.0), np.full(9, UNREAD)), speeds_m_s, 600, 25)
    assert [finding in text for text in warnings] == [True] * bool(finding)
