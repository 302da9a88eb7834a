"""The report's figures and its choice of moments, against the known paths of the small run."""

import json
from dataclasses import replace

import numpy as np
import pytest

from aspogamo.report.contents import contents_of
from aspogamo.report.page import contents_in, report_html
from aspogamo.run.positions import Positions
from aspogamo.run.run import Run


@pytest.fixture(scope="module")
def contents(run):
    return contents_of(run)


def moments(contents):
    return [(moment["kind"], moment["frame"], moment["player"]) for moment in contents["moments"]]


def grades(contents):
    return {finding["subject"]: finding["word"] for finding in contents["trust"]}


def test_no_top_speed_is_below_the_mean(run, altered):
    tracking = run.tracking.copy()
    is_his = tracking["player"] == "home_9"  # seen only while he stands, for the first two seconds
    tracking.loc[is_his & (tracking["frame"] < 20), ["x", "vx"]] = -1.0, 0.0
    tracking.loc[is_his & (tracking["frame"] >= 15), "visible"] = 0
    rows = {row["player"]: row for row in contents_of(altered(tracking=tracking))["by_period"][0]["running"]}
    assert rows["home_9"]["top_speed_m_s"] is None
    assert rows["home_8"]["top_speed_m_s"] == pytest.approx(4, abs=0.2)


def test_a_doubt_is_shown_where_its_player_is_seen_and_with_his_picture(run, contents):
    camera, *identities = [moment for moment in contents["moments"] if moment["kind"] in ("Camera", "Identity")]
    assert (camera["frame"], camera["advice"]) == (40, "Set the camera here in the calibration window.")
    assert ["90%" in moment["text"] for moment in identities] == [True, False], "his first track is listed too"
    for moment in identities:
        (row,) = run.tracking.query(f"player == 'home_7' and frame == {moment['frame']}").itertuples()
        assert row.visible and moment["pictures"][0].startswith("data:image/jpeg")


def test_a_track_of_a_few_frames_is_no_question(run, altered):
    brief = altered(tracking=run.tracking, doubts=run.doubts, detections=run.detections.query("frame < 5"))
    assert "Identity" not in [kind for kind, *_ in moments(contents_of(brief))]


def test_impossible_speeds_and_long_misses_are_worth_checking(run, altered):
    tracking = run.tracking.copy()
    tracking.loc[(tracking["player"] == "away_5") & (tracking["frame"] == 30), "vx"] = 14.0
    tracking.loc[tracking["player"].isin(["home_8", "ball"]) & (tracking["frame"] >= 100), "visible"] = 0
    for views in (run.views, run.views[::-1]):  # corners either way round
        found = moments(contents_of(altered(tracking=tracking, views=views)))
        assert found == [("Speed", 30, "away_5"), ("Unseen", 100, "home_8"), ("Ball", 100, "")]


def test_a_poor_run_says_what_not_to_rely_on(run, contents, altered):
    assert grades(contents)["Events"] == "Good"
    tracking = run.tracking.assign(visible=run.tracking["visible"].where(run.tracking["team"] == "home", 0))
    camera = run.camera.assign(status=np.where(run.camera["frame"] < 100, "lost", "tracked"))
    poor = contents_of(altered(tracking=tracking, camera=camera, views=run.views))
    assert poor["verdict"] == {"level": 2, "title": "Do not rely on coverage, positions and events"}


def test_a_moved_video_costs_only_the_pictures(run, contents):
    moved = contents_of(Run(run.folder, replace(run.facts, videos=["moved.mp4"])))
    assert (len(contents["samples"]), moved["samples"]) == (6, [])
    assert moved["playback"] == contents["playback"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", ["frame == 0", "frame < 3", "team != 'ball'", "visible == 0", "team != 'away'"])
def test_a_sparse_run_still_gets_a_page_that_a_browser_can_read(run, altered, rows, tmp_path):
    (tmp_path / "report.html").write_text(report_html(altered(tracking=run.tracking.query(rows))), encoding="utf-8")
    contents = json.loads(contents_in(tmp_path / "report.html"), parse_constant=pytest.fail)
    assert "home_2" in [player["id"] for player in contents["players"]]
    assert "nan" not in json.dumps(contents["trust"])


def test_resampling_follows_the_paths_and_never_bridges_a_break(run):
    positions = Positions.of(run).at_rate(25)
    first_half = positions.periods == 1
    np.testing.assert_allclose(positions.places_m[first_half, 7, 0], -14 + 4 * positions.times_s[first_half], atol=0.1)
    assert not ((positions.times_s > 5.95) & (positions.times_s < 8.95)).any()
    assert (positions.present.sum(axis=1) == 23).all()  # through the substitution too
