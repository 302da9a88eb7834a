"""Each export is read back by the tool that it is meant for."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from kloppy import metrica
from kloppy.domain import Orientation, PositionType

from aspogamo.errors import InputError
from aspogamo.exports.export import export, to_kloppy
from aspogamo.exports.formats import ExportFormat
from aspogamo.football.match import ClockSpan
from aspogamo.run.run import Run
from aspogamo.run.spool import Spool
from aspogamo.video.reader import Video


def read_epts(run, folder):
    metadata, tracking = export(run, "epts", folder)
    with metadata.open("rb") as meta_data, tracking.open("rb") as raw_data:
        return metrica.load_tracking_epts(meta_data=meta_data, raw_data=raw_data)


def path_of(run, player):
    return run.tracking[run.tracking["player"] == player]


@pytest.mark.parametrize("through", ["epts", "memory"])
def test_kloppy_gets_the_same_match(run, tmp_path, through):
    dataset = read_epts(run, tmp_path) if through == "epts" else to_kloppy(run)
    table = dataset.transform(to_coordinate_system="secondspectrum").to_df()  # metres from the centre spot, y up

    for player in ("home_7", "away_4", "ball"):
        np.testing.assert_allclose(table[[f"{player}_x", f"{player}_y"]], path_of(run, player)[["x", "y"]], atol=0.02)
    assert table["home_4_visible"].astype(int).tolist() == path_of(run, "home_4")["visible"].tolist()
    assert set(table["home_4_error_m"]) == {0.5, 6.0}
    assert set(table["home_7_s"]) == {3.5}
    assert table.groupby("period_id")["timestamp"].max().dt.total_seconds().to_dict() == pytest.approx({1: 5.9, 2: 5.9})
    assert table.loc[table["away_12_x"].notna(), "frame_id"].tolist() == list(range(120, 150))
    home, away = dataset.metadata.teams
    assert (home.name, away.name) == ("Atlético <i>", "Brøndby & Co")
    assert home.get_player_by_jersey_number(8).name == "Ødegaard"
    assert away.get_player_by_jersey_number(23).name == run.match.names["away_3"]
    assert len({player.jersey_no for player in home.players}) == 11
    assert home.get_player_by_id("home_1").starting_position == PositionType.Goalkeeper
    assert dataset.metadata.orientation == Orientation.HOME_AWAY


@pytest.mark.parametrize("through", ["epts", "memory"])
def test_kloppy_knows_the_direction_of_teams_that_never_change_ends(run, altered, tmp_path, through):
    tracking = run.tracking.copy()
    tracking.loc[tracking["period"] == 2, ["x", "y"]] *= -1  # as from StatsBomb's data
    dataset = (
        read_epts(altered(tracking=tracking), tmp_path) if through == "epts" else altered(tracking=tracking).to_kloppy()
    )
    table = dataset.transform(to_orientation="STATIC_HOME_AWAY", to_coordinate_system="secondspectrum").to_df()
    assert (table["home_1_x"] < -38).all()


def test_kloppy_can_be_given_fewer_frames(run):
    dataset = to_kloppy(run, rate_hz=2)
    assert dataset.metadata.frame_rate == 2
    assert [frame.frame_id for frame in dataset.frames[:3]] == [0, 5, 10]


def test_epts_keeps_time_at_a_rate_that_kloppy_would_truncate(run, altered, tmp_path):
    first_half = run.tracking[run.tracking["period"] == 1]
    slower = altered(tracking=first_half.assign(time_s=first_half["frame"] / 9.6))
    table = read_epts(slower, tmp_path).to_df()
    x_m = (table["home_8_x"] - 0.5) * run.pitch.length_m
    np.testing.assert_allclose(x_m, -14 + 4 * 0.96 * table["timestamp"].dt.total_seconds(), atol=0.02)


def test_epts_of_a_second_half_alone_keeps_its_period_and_direction(run, tmp_path, altered):
    dataset = read_epts(altered(tracking=run.tracking[run.tracking["period"] == 2]), tmp_path)
    assert {frame.period.id for frame in dataset.frames} == {2}
    assert dataset.metadata.orientation == Orientation.HOME_AWAY


def test_epts_takes_a_users_own_labels_and_a_clock_that_restarts(run, altered, tmp_path):
    tracking = run.tracking.assign(
        player=run.tracking["player"].astype(str).str.replace("home_|away_", "n°-", regex=True),
        time_s=run.tracking["time_s"] - 9 * (run.tracking["period"] - 1),
    )
    dataset = read_epts(altered(tracking=tracking), tmp_path)
    assert [frame.period.id for frame in dataset.frames] == [1] * 60 + [2] * 60
    assert len({data.coordinates for data in dataset.frames[-1].players_data.values() if data.speed > 0}) == 22


def test_cdf_passes_its_validator_with_home_attacking_right(run, altered, tmp_path):
    import cdf

    tracking = run.tracking[run.tracking["frame"] % 10 == 0].copy()
    tracking.loc[tracking["player"] == "ball", "y"] = 50  # in the stands, beyond what the schema allows
    metadata, lines = export(altered(tracking=tracking), "cdf", tmp_path)
    cdf.MetaSchemaValidator().validate_schema(sample=str(metadata), mode="strict")
    cdf.TrackingSchemaValidator().validate_schema(sample=str(lines), mode="strict", limit=None)

    frames = [json.loads(line) for line in lines.read_text().splitlines()]
    assert [frame["period"] for frame in frames] == ["first_half"] * 6 + ["second_half"] * 6
    for frame in (frames[0], frames[6]):
        players = {player["id"]: player for player in frame["teams"]["home"]["players"]}
        assert players["home_1"] == {"id": "home_1", "x": -42, "y": -22, "vel": 0.5, "is_visible": False}
        assert players["home_9"]["is_visible"]
    assert frames[6]["timestamp"] == "1970-01-01T00:00:09.000Z"
    assert [period["left_team_id"] for period in json.loads(metadata.read_text())["match"]["periods"]] == [
        "home",
        "away",
    ]


def hota(dataset, tracker, sequence, kind):
    from trackeval.metrics import HOTA

    data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data(tracker, sequence), kind)
    return HOTA().eval_sequence(data)["HOTA"].mean()


def test_trackeval_scores_the_mot_export_as_perfect(run, tmp_path):
    from trackeval.datasets import MotChallenge2DBox

    people = run.detections[run.detections["team"] != "ball"]
    truth = [(p.frame + 1, p.track + 1, p.left + 1, p.top + 1, p.width, p.height, 1, 1, 1) for p in people.itertuples()]
    (tmp_path / "truth/clip/gt").mkdir(parents=True)
    np.savetxt(tmp_path / "truth/clip/gt/gt.txt", truth, fmt="%g", delimiter=",")
    (path,) = export(run, "mot", tmp_path / "trackers/ours/data/clip.txt")

    folders = {"GT_FOLDER": str(tmp_path / "truth"), "TRACKERS_FOLDER": str(tmp_path / "trackers")}
    dataset = MotChallenge2DBox(folders | {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {"clip": 150}})
    assert hota(dataset, "ours", "clip", "pedestrian") == pytest.approx(1)
    assert {"1007", "2012", "3001"} <= {line.split(",")[1] for line in path.read_text().splitlines()}


def test_soccernets_scorer_takes_the_game_state_as_perfect(run, tmp_path):
    from trackeval.datasets import SoccerNetGS

    def annotation(person):
        sides = {"home": "left", "away": "right"} if person.frame < 90 else {"home": "right", "away": "left"}
        jersey = {"home_7": "8", "away_3": "23"}.get(person.player)
        place = {
            f"{a}_bottom_{b}": v for a, v in (("x", person.x), ("y", -person.y)) for b in ("left", "middle", "right")
        }
        return {
            "image_id": f"2021{person.frame + 1:06d}",
            "track_id": person.track,
            "supercategory": "object",
            "category_id": 1,
            "attributes": {"role": person.role, "team": sides.get(person.team), "jersey": jersey},
            "bbox_pitch": place,
        }

    labelled = dict.fromkeys(["has_labeled_pitch", "has_labeled_camera", "has_labeled_person"], True)
    images = [labelled | {"image_id": f"2021{frame:06d}"} for frame in range(1, 151)]
    truth = {"categories": [], "images": images, "annotations": list(map(annotation, run.detections.itertuples()))}
    (tmp_path / "truth/SNGS-021").mkdir(parents=True)
    (tmp_path / "truth/SNGS-021/Labels-GameState.json").write_text(json.dumps(truth))
    export(run, "soccernet", tmp_path / "trackers/ours/data/SNGS-021.json")

    folders = {"GT_FOLDER": str(tmp_path / "truth"), "TRACKERS_FOLDER": str(tmp_path / "trackers")}
    dataset = SoccerNetGS(folders | {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {"SNGS-021": 150}})
    assert hota(dataset, "ours", "SNGS-021", "person") == pytest.approx(1)


def test_parquet_holds_the_table_with_names(run, tmp_path):
    (path,) = export(run, "parquet", tmp_path)
    table = pd.read_parquet(path)
    pd.testing.assert_frame_equal(table[["frame", "x", "error_m"]], run.tracking[["frame", "x", "error_m"]])
    assert table["visible"].tolist() == (run.tracking["visible"] == 1).tolist()
    assert set(table.loc[table["name"] == "Ødegaard", "player"]) == {"home_7"}


def test_parquet_and_kloppy_are_on_the_match_clock_where_it_is_known(run, tmp_path):
    first, second = run.match.periods
    match = replace(run.match, clock=(ClockSpan(second.start_s, second.end_s, 50 * 60),))
    run = Run(run.folder, replace(run.facts, match=match), {name: run.table(name) for name in run.facts.tables})
    clock_s = pd.read_parquet(export(run, "parquet", tmp_path)[0]).groupby("period")["clock_s"].min()
    assert np.isnan(clock_s[first.number]) and clock_s[second.number] == 50 * 60
    assert run.to_kloppy().to_df().groupby("period_id")["timestamp"].min().dt.total_seconds().tolist() == [0, 5 * 60]


def test_the_overlay_video_shows_the_chosen_part(run, tmp_path):
    shares = []
    (path,) = export(run, "video", tmp_path, start_s=3.7, end_s=4.2, on_progress=lambda _, share: shares.append(share))
    video = Video(path)
    assert (video.frame_count, video.size_px, shares[-1]) == (6, (1920, 720), 1)
    tracked, lost = (picture.bgr().astype(int) for picture in video.pictures([0, 5]))
    is_red = [(bgr[..., 2] > 180) & (bgr[..., :2].max(axis=2) < 80) for bgr in (tracked, lost)]
    assert is_red[0][:, :1280].sum() > 500 and is_red[0][180:, 1280:].sum() > 500  # boxes, and dots in the top view
    assert is_red[1][:, :1280].sum() == 0


@pytest.mark.parametrize("format", [each for each in ExportFormat if each not in ("video", "clips")])
def test_a_second_export_replaces_nothing(run, tmp_path, format):
    first = export(run.folder, format, tmp_path, end_s=1)
    first[-1].write_text("my edits")
    second = export(run.folder, format, tmp_path, end_s=1)
    assert first[-1].read_text() == "my edits"
    assert sorted(tmp_path.rglob("*.*")) == sorted(first + second)


@pytest.mark.parametrize("format", ["mot", "soccernet", "parquet", "epts", "video"])
def test_a_part_is_the_same_from_tables_that_come_in_windows(run, tmp_path, format):
    def in_windows(table):
        return Spool(tmp_path, (rows for _, rows in table.groupby(table["frame"] // 4)))

    tables = {name: run.table(name) for name in [*run.facts.tables, "play", "events"]}
    windowed = tables | {name: in_windows(tables[name]) for name in ("tracking", "detections", "camera", "play")}
    whole, parts = (
        export(Run(run.folder, run.facts, each), format, tmp_path, start_s=1, end_s=2)[-1]
        for each in (tables, windowed)
    )
    if format == "parquet":
        pd.testing.assert_frame_equal(pd.read_parquet(whole), pd.read_parquet(parts), check_categorical=False)
    else:
        assert whole.read_bytes() == parts.read_bytes()


def test_a_failed_export_leaves_nothing_behind(run, altered, tmp_path):
    with pytest.raises(InputError, match="periods 1 to 4"):
        export(altered(tracking=run.tracking.assign(period=run.tracking["period"] + 4)), "epts", tmp_path)
    assert not list(tmp_path.iterdir())


def test_bad_requests_name_their_cause(run, altered):
    with pytest.raises(InputError, match="no format 'xml'"):
        export(run, "xml")
    with pytest.raises(InputError, match=r"no positions from 6\.5 s to 8 s"):
        export(run, "cdf", start_s=6.5, end_s=8)
    with pytest.raises(InputError, match="one video's pictures"):
        export(altered(tracking=run.tracking), "mot")
    with pytest.raises(InputError, match="Cannot write"):
        export(run, "epts", Path(__file__) / "below a file")
