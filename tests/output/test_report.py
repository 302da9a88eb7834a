"""The report's figures and its choice of moments, against the known paths of the small run."""

from dataclasses import replace

import numpy as np
import pytest

from aspogamo.report.measures import player_measures, team_shapes
from aspogamo.report.moments import moments_to_check
from aspogamo.report.page import report_html
from aspogamo.run.positions import Positions
from aspogamo.run.run import Run


def moments(run):
    positions = Positions.of(run, 5)
    return moments_to_check(run, positions, positions.views_m(run.views))


def test_distance_and_speed_leave_out_the_break(run):
    players = player_measures(Positions.of(run, 5)).set_index("player")
    assert players.loc["home_8", ["played_s", "distance_m", "top_speed_m_s"]].tolist() == pytest.approx([12, 48, 4])
    assert players.loc["home_8", "seen_share"] == pytest.approx(11 / 12)  # the camera is lost for a second
    assert players.loc["away_12", "played_s"] == pytest.approx(3)
    assert players.loc["home_1", ["seen_share", "top_speed_m_s"]].tolist() == [0, None]


def test_a_single_fast_sample_is_no_top_speed(run, altered):
    tracking = run.tracking.copy()
    tracking.loc[(tracking["player"] == "home_8") & (tracking["frame"] == 10), "vx"] = 9.0
    player = player_measures(Positions.of(altered(tracking=tracking), 5)).set_index("player").loc["home_8"]
    assert (player["top_speed_m_s"], player["high_speed_m"]) == pytest.approx((5.0, 1.8))


def test_every_shape_attacks_to_the_right(run):
    shapes = team_shapes(Positions.of(run), run.pitch.length_m)
    assert [(shape.period, shape.team) for shape in shapes] == [(1, "home"), (1, "away"), (2, "home"), (2, "away")]
    for shape in shapes:
        assert (shape.length_m, shape.width_m, shape.back_line_m) == pytest.approx((49.275, 36, 14.95), abs=0.01)
        assert len(shape.players) == 11


def test_a_lost_camera_and_a_doubtful_link_are_worth_checking(run):
    found = [(moment.kind, moment.frame, moment.player) for moment in moments(run)]
    assert found == [("Camera", 40, ""), ("Identity", 20, "home_7")]


def test_impossible_speeds_and_long_misses_are_worth_checking(run, altered):
    tracking = run.tracking.copy()
    tracking.loc[(tracking["player"] == "away_5") & (tracking["frame"] == 30), "vx"] = 14.0
    tracking.loc[tracking["player"].isin(["home_8", "ball"]) & (tracking["frame"] >= 100), "visible"] = 0
    for views in (run.views, run.views[::-1]):  # corners either way round
        found = [(each.kind, each.frame, each.player) for each in moments(altered(tracking=tracking, views=views))]
        assert found == [("Speed", 30, "away_5"), ("Unseen", 100, "home_8"), ("Ball", 100, "")]


def test_a_moved_video_costs_only_the_pictures(run):
    moved = Run(run.folder, replace(run.facts, videos=["moved.mp4"]))
    assert "Sample frames" in report_html(run)
    assert "Sample frames" not in report_html(moved)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", ["frame == 0", "frame < 3", "team != 'ball'", "visible == 0", "team != 'away'"])
def test_a_sparse_run_still_gets_a_page_without_blanks(run, altered, rows):
    page = report_html(altered(tracking=run.tracking.query(rows)))
    body = page[page.index("<body>") : page.index("<script>")]
    assert "home_2" in body
    assert "nan" not in body and "None" not in body


def test_resampling_follows_the_paths_and_never_bridges_a_break(run):
    positions = Positions.of(run).at_rate(25)
    first_half = positions.periods == 1
    np.testing.assert_allclose(positions.places_m[first_half, 7, 0], -14 + 4 * positions.times_s[first_half], atol=0.1)
    assert not ((positions.times_s > 5.95) & (positions.times_s < 8.95)).any()
    assert (positions.present.sum(axis=1) == 23).all()  # through the substitution too
