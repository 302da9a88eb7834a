"""Periods of a whole recording, from true tracks: kick-offs, shows between, and clocks of each kind."""

import numpy as np
import pandas as pd
import pytest

from aspogamo.football.match import PERIOD_ENDS_S, PERIOD_STARTS_S, ClockSpan, Match
from aspogamo.football.pitch import Pitch
from aspogamo.identity.periods import clock_of_periods, find_periods, side_votes, voters
from aspogamo.pipeline.telling import with_stated_ends, with_stated_play
from aspogamo.pipeline.witnesses import players_of
from aspogamo.settings import load_settings
from aspogamo.tracking.table import TRACK_COLUMNS
from evaluation.rendering.invented import invent_play
from interpolation.course import Period

WAIT_S, STEP = 8.0, 5
PLAY = invent_play(60, kick_off_s=WAIT_S)
OUTFIELD = np.flatnonzero(PLAY.roles == "player")


def shown(*parts):
    """Tracks and stretches. Each part is the video's time, the play's first and last, and the way that home attacks."""
    tables = []
    for shot, (start_s, first_s, last_s, way) in enumerate(parts):
        samples = np.arange(round(25 * first_s), round(25 * last_s), STEP)
        for person in OUTFIELD:
            points_m, frames = way * PLAY.positions_m[samples, person], round(25 * start_s) + samples - samples[0]
            table = pd.DataFrame(np.zeros(len(samples), list(TRACK_COLUMNS.items())))
            table[["x", "y", "vx", "vy"]] = np.c_[points_m, np.gradient(points_m, STEP / 25, axis=0)]
            table[f"p_{PLAY.teams[person]}"] = 1.0
            tables.append(table.assign(frame=frames, time_s=frames / 25, shot=shot, track=len(tables), score=0.9))
    stretches_s = np.array([(start_s, start_s + last_s - first_s - 0.2) for start_s, first_s, last_s, _ in parts])
    return pd.concat(tables, ignore_index=True), stretches_s


def recording(ways):
    """A warm-up at the wrong ends; each period's first and last seconds; and something shown after each."""
    parts, periods_s, start_s = [(0, 0, WAIT_S - 1, -ways[0])], [], 600.0
    for number, way in enumerate(ways, start=1):
        end_s = start_s + WAIT_S + PERIOD_ENDS_S[number] - PERIOD_STARTS_S[number] + 60
        parts += [(start_s, 0, 30, way), (end_s - 25, 35, 60, way), (end_s + 200, 20, 26, way)]
        periods_s.append((start_s + WAIT_S, end_s))
        start_s = end_s + 400
    return *shown(*parts), np.array(periods_s)


@pytest.mark.parametrize("ways", [(1, -1), (1, -1, -1, 1), (-1, 1, -1, 1)])
@pytest.mark.parametrize("counts", ["on", "from 0", "not"])
def test_each_period_runs_from_its_kick_off_to_its_whistle(ways, counts):
    tracks, stretches_s, periods_s = recording(ways)
    starts_s = [PERIOD_STARTS_S[number] * (counts == "on") for number in range(1, len(ways) + 1)]
    clock = [
        ClockSpan(*ends_s, start_s) for ends_s, start_s in zip(periods_s, starts_s, strict=True) if counts != "not"
    ]
    periods = find_periods(tracks, Pitch(), stretches_s=stretches_s, clock=clock)
    assert [(period.number, period.home_attacks) for period in periods] == list(enumerate(ways, start=1))
    assert np.array([(period.start_s, period.end_s) for period in periods]) == pytest.approx(periods_s, abs=1)
    if clock:
        found_s = Match(clock=clock_of_periods(clock, periods)).clock_s(periods_s[:, 0] + 10)
        assert found_s.tolist() == [start_s + 10 for start_s in PERIOD_STARTS_S.values()][: len(ways)]


@pytest.mark.parametrize(("minute", "number"), [(20, 1), (67, 2), (92, 2), (110, 4)])
def test_a_clip_has_the_period_of_its_clock(minute, number):
    tracks, stretches_s = shown((0, 20, 40, 1))
    periods = find_periods(tracks, Pitch(), stretches_s=stretches_s, clock=[ClockSpan(0, 19.8, 60 * minute)])
    assert periods == [Period(number, 0, 19.8, 1)]


def test_the_kick_off_after_a_goal_begins_no_period():
    tracks, stretches_s = shown((0, 0, 30, 1), (110, 0, 30, 1))
    (period,) = find_periods(tracks, Pitch(), stretches_s=stretches_s)
    assert (period.start_s, period.end_s) == pytest.approx((WAIT_S, 139.8), abs=1)


def test_people_in_no_known_kit_still_make_a_period_and_no_witness():
    tracks = shown((0, 20, 24, 1))[0].assign(p_home=0.25, p_away=0.25, p_official=0.25, p_goalkeeper=0.25)
    assert [(period.start_s, period.end_s) for period in find_periods(tracks, Pitch())] == [(0, 3.8)]
    assert side_votes(voters(players_of(tracks)), Pitch()).empty


def test_the_user_has_the_last_word_on_where_a_period_ends():
    periods = with_stated_ends([Period(1, 0, 100, 1), Period(2, 200, 300, -1)], load_settings(period_ends=["1:20"]))
    assert [period.end_s for period in periods] == [80, 300]
    assert with_stated_play(periods, np.array([90.0, 190.0])) == [Period(1, 0, 90, 1), Period(2, 190, 300, -1)]
