"""The whole product on the rendered sample, against its truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import aspogamo
from aspogamo.run.tables import COLUMNS


@pytest.fixture(scope="module")
def matched(sample_run, sample_video):
    """Each true player in every fifth frame, beside the row of the same team that is matched to it."""
    truth = pd.read_csv(sample_video.with_name("sample_truth.csv")).query("team != 'official' and frame % 5 == 0")
    found, pairs = sample_run.tracking.groupby(["frame", "team"]), []
    for key, true in truth.groupby(["frame", "team"]):
        given = found.get_group(key)
        distances = cdist(true[["x", "y"]], given[["x", "y"]])
        rows, columns = linear_sum_assignment(distances)
        beside = {"player_found": given["player"].to_numpy()[columns], "error_m": given["error_m"].to_numpy()[columns]}
        pairs.append(true.iloc[rows].assign(off_m=distances[rows, columns], **beside))
    return pd.concat(pairs)


def test_the_files_have_their_columns(sample_run):
    for name, columns in COLUMNS.items():
        assert pd.read_csv(sample_run.folder / f"{name}.csv").columns.tolist() == columns


def test_every_frame_has_two_full_teams_and_a_ball(sample_run):
    tracking = sample_run.tracking
    counts = tracking.groupby(["frame", "team", "role"]).size().unstack(["team", "role"])
    assert counts.index.tolist() == list(range(300))
    assert counts.drop_duplicates().iloc[0].to_dict() == {
        **{(team, "player"): 10 for team in ("home", "away")},
        **{(team, "goalkeeper"): 1 for team in ("home", "away")},
        ("ball", "ball"): 1,
    }
    assert len(counts.drop_duplicates()) == 1
    assert not tracking.duplicated(["frame", "player"]).any()
    assert not tracking.drop(columns="z").isna().any(axis=None)
    assert tracking["z"][tracking["team"] != "ball"].isna().all() and 0 < tracking["z"].median() < 0.5


def test_the_camera_is_tracked_except_in_the_close_up(sample_run, sample_video):
    truth, cameras = pd.read_csv(sample_video.with_name("sample_camera.csv")), sample_run.camera
    is_tracked, is_main = cameras["status"] == "tracked", truth["view"] == "main"
    assert not is_tracked[~is_main].any()
    assert is_tracked[is_main].mean() > 0.95
    assert (cameras["pan_deg"] - truth["pan_deg"]).abs().max() < 0.2
    assert not sample_run.tracking.query("162 <= frame <= 187")["visible"].any()


def test_a_stored_camera_puts_players_in_their_boxes(sample_run):
    people = sample_run.detections.query("frame == 100 and team != 'ball'")
    feet_px = np.c_[people["left"] + people["width"] / 2, people["top"] + people["height"]]
    assert np.abs(sample_run.camera_at(100).project(people[["x", "y"]].to_numpy()) - feet_px).max() < 6
    assert sample_run.camera_at(175) is None


def test_players_in_view_are_placed_and_keep_their_identities(matched):
    in_view = matched.query("visible == 1 and team != 'ball'")
    assert in_view["off_m"].median() < 0.3
    assert (in_view["off_m"] < 1).mean() > 0.93
    usual = in_view.groupby("player")["player_found"].transform(lambda found: found.mode()[0])
    assert (in_view["player_found"] == usual).mean() > 0.85


def test_the_ball_is_followed(matched):
    assert matched.query("visible == 1 and team == 'ball'")["off_m"].median() < 1


def test_error_radii_hold_the_truth(matched):
    assert (matched["off_m"] <= matched["error_m"]).mean() > 0.85
    assert matched.query("visible == 1")["error_m"].median() < 1.5


def test_other_options_reuse_the_pixel_pass(sample_video, sample_folder, sample_run):
    cached = {path: path.stat().st_mtime_ns for path in (sample_folder / ".aspogamo" / "cache").iterdir()}
    options = {"rate_hz": 10, "kick_offs": [1], "sendings_off": ["home,6"], "home_name": "Blues", "workers": 1}
    run = aspogamo.track(sample_video, sample_folder, home_colour="sky blue", **options)
    assert cached == {path: path.stat().st_mtime_ns for path in (sample_folder / ".aspogamo" / "cache").iterdir()}

    assert run.tracking["time_s"].unique() == pytest.approx(np.arange(10, 120) / 10)
    assert (run.tracking["frame"] - 25 * run.tracking["time_s"]).abs().max() < 0.51
    home = run.tracking.query("team == 'home'").groupby("time_s").size()
    assert set(home[:5.9]) == {11}
    assert set(home[6.1:]) == {10}
    assert (run.team_names["home"], run.kit_colours["home"]) == ("Blues", sample_run.kit_colours["away"])
    blues, were_away = (
        aspogamo.Run(sample_folder).detections.query("team == 'home'"),
        sample_run.detections.query("team == 'away'"),
    )
    assert len(blues.merge(were_away, on=["frame", "x", "y"])) > 0.9 * len(blues)


def test_one_file_a_half_cut_by_start_and_end(sample_video, sample_run, tmp_path):
    calibration = sample_run.folder / "calibration.json"
    run = aspogamo.track([sample_video] * 2, tmp_path, calibration=calibration, start=10, end=14, replays=False)
    assert run.camera["frame"].tolist() == list(range(250, 350))
    periods = run.tracking.groupby("period")["time_s"].agg(["min", "max"])
    assert periods.to_numpy() == pytest.approx(np.array([[10, 11.96], [12, 13.96]]))


def test_applying_no_corrections_changes_no_position(sample_folder, sample_run):
    (sample_folder / "tracking.csv").unlink()
    aspogamo.apply_corrections(sample_folder)
    assert (sample_folder / "tracking.csv").read_bytes() == (sample_run.folder / "tracking.csv").read_bytes()


def test_a_lower_analysis_rate_sees_the_same_players(sample_video, sample_run, sample_folder):
    slow = aspogamo.track(sample_video, sample_folder, home_colour="red", workers=1, analysis_rate_hz=5)
    usual, found = (
        run.tracking.query("visible == 1 and team != 'ball' and frame % 5 == 0") for run in (sample_run, slow)
    )
    pairs = usual.reset_index().merge(found, on=["frame", "team"])
    gaps_m = np.hypot(pairs.x_x - pairs.x_y, pairs.y_x - pairs.y_y).groupby(pairs["index"]).min()
    assert len(found) == pytest.approx(len(usual), rel=0.05)
    assert (gaps_m < 0.5).sum() > 0.9 * len(usual)
