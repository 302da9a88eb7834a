"""The game in other tools' formats, each read back by its tool where that can be installed beside us."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from kloppy import metrica, sportscode, statsbomb
from kloppy.domain import BallState, PassResult, SetPieceQualifier, SetPieceType, ShotResult

import aspogamo
from aspogamo.camera.model import Camera
from aspogamo.commands.export import export as export_command
from aspogamo.drawing.events import EventMarks
from aspogamo.drawing.legend import Legend
from aspogamo.errors import InputError
from aspogamo.football.match import ClockSpan
from aspogamo.run.facts import FACTS_FILE
from aspogamo.run.tables import write_table
from aspogamo.video.reader import Video
from aspogamo.video.writer import write_video
from interpolation.course import Period


def codes_of(run, folder, **choice):
    (path,) = aspogamo.export(run, "sportscode", folder, **choice)
    return sportscode.load(str(path)).codes


def test_sportscode_has_a_row_for_each_kind_on_the_videos_clock(run, tmp_path):
    codes = codes_of(run, tmp_path)
    spans_s = {code.code: (code.timestamp.total_seconds(), code.end_timestamp.total_seconds()) for code in codes}
    assert spans_s["Atlético <i> shot"] == pytest.approx((32.2 - 6, 33 + 3), abs=0.3)
    assert spans_s["Atlético <i> 8 Ødegaard"] == pytest.approx((29 - 2, 32.2 + 2), abs=0.3)
    kinds = ["possession", "kick-off", "corner", "turnover"]
    assert {*(f"Brøndby & Co {kind}" for kind in kinds), "Atlético <i> throw-in", "Atlético <i> goal"} <= set(spans_s)
    labels = {code.code: code.labels for code in codes}
    assert labels["Brøndby & Co kick-off"]["Evidence"] == "inferred"
    assert (labels["Atlético <i> shot"]["Outcome"], labels["Atlético <i> shot"]["Zone"]) == ("goal", "final third")
    rows = ElementTree.parse(next(tmp_path.iterdir())).findall("ROWS/row")
    assert sorted(row.findtext("code") for row in rows) == sorted(spans_s)


def test_sportscode_keeps_a_second_half_in_place_and_follows_a_slowed_file(run, make_run, tmp_path):
    late = run.tracking.assign(period=2, time_s=run.tracking["time_s"] + 3000)
    late = make_run(late, {"periods": (Period(2, 3000, 3100, 1),)})
    late.facts = replace(late.facts, video_speed=0.5)
    (corner,) = codes_of(late, tmp_path, events="corner")
    assert corner.timestamp.total_seconds() == pytest.approx(2 * (3086 - 3), abs=0.5)


def test_a_high_press_is_a_run_of_pressures_in_the_final_third(run, tmp_path):
    row = run.events.query("type == 'pressure'").iloc[0].to_dict() | {"team": "away", "confidence": 0.9}
    pressures = [(10, -30, "kept"), (12, -35, "won"), (40, 0, "kept"), (60, -40, "kept")]
    rows = [row | {"time_s": at, "end_time_s": at + 1, "x": x, "outcome": outcome} for at, x, outcome in pressures]
    pressed = aspogamo.Run(run.folder, run.facts, {"tracking": run.tracking, "events": pd.DataFrame(rows)})
    codes = codes_of(pressed, tmp_path, events="High press")
    assert [(code.timestamp.seconds, code.end_timestamp.seconds, code.labels["Outcome"]) for code in codes] == [
        (6, 18, "won"),
        (56, 66, "kept"),
    ]


def test_spadl_has_home_attacking_right_and_the_match_clock(run, make_run, tmp_path):
    turned = run.tracking.assign(period=2, x=-run.tracking["x"], y=-run.tracking["y"])
    match = {"periods": (Period(2, 0, 100, -1),), "clock": (ClockSpan(0, 100, 50 * 60),)}
    actions = pd.read_csv(aspogamo.export(make_run(turned, match), "spadl", tmp_path)[0])
    kinds = actions.drop_duplicates("type_name").set_index("type_name")
    assert kinds["type_id"].to_dict() == {
        **{"dribble": 21, "pass": 0, "interception": 10, "throw_in": 2, "shot": 11, "corner_crossed": 5}
    }
    shot = kinds.loc["shot"]
    assert shot[["time_seconds", "start_x", "start_y", "end_x"]].tolist() == pytest.approx(
        [332.2, 90.8, 36.3, 105], abs=0.4
    )
    assert (shot["player_id"], shot["result_name"], shot["period_id"]) == ("home_10", "success", 2)
    assert kinds.loc["corner_crossed", ["start_x", "start_y"]].tolist() == pytest.approx([0.8, 0.8], abs=0.4)
    assert kinds.loc["interception", ["team_id", "player_id"]].tolist() == ["away", "away_11"]
    assert actions.notna().all(axis=None)


def test_kloppy_reads_statsbombs_events_each_in_its_teams_direction(run, tmp_path):
    frames, events, line_ups, *_ = aspogamo.export(run, "statsbomb", tmp_path)
    dataset = statsbomb.load(events, line_ups, three_sixty_data=frames, coordinates="statsbomb")
    (shot,), passes = dataset.find_all("shot"), dataset.find_all("pass")
    assert (shot.player.name, shot.result, shot.timestamp.seconds) == ("Ødegaard", ShotResult.GOAL, 32)
    assert [each.result for each in passes[:4]] == [
        PassResult[name] for name in ("COMPLETE", "INCOMPLETE", "COMPLETE", "OUT")
    ]
    assert passes[0].receiver_player.name == "Silva (home_6)"
    restarts = {each.get_qualifier_value(SetPieceQualifier): each for each in passes}
    corner = restarts[SetPieceType.CORNER_KICK]
    assert (corner.coordinates.x, corner.coordinates.y) == pytest.approx((119, 1), abs=1)
    assert corner.ball_owning_team.name == "Brøndby & Co" and restarts[SetPieceType.KICK_OFF].raw_event["off_camera"]
    places = corner.freeze_frame.players_coordinates
    assert len(places) == 22 and sum(place.x > 102 and 18 < place.y < 62 for place in places.values()) >= 10
    assert restarts[SetPieceType.KICK_OFF].freeze_frame is None


def test_mplsoccer_reads_the_open_data_layout(run, tmp_path):
    from mplsoccer import Sblocal

    *_, frames, events, line_ups = aspogamo.export(run, "statsbomb", tmp_path)
    table = Sblocal().event(events)[0]
    assert table["type_name"].value_counts()[["Pass", "Ball Receipt", "Shot", "Interception"]].tolist() == [13, 8, 1, 2]
    assert table["index"].is_monotonic_increasing and table["possession"].is_monotonic_increasing
    assert set(table.query("play_pattern_name == 'From Throw In' and type_name == 'Shot'")["outcome_name"]) == {"Goal"}
    assert len(Sblocal().lineup(line_ups)) == 22
    assert set(Sblocal().frame(frames)[0].groupby("id").size()) == {22}


def test_kloppy_gets_the_balls_state_owner_and_height(run):
    dataset = run.to_kloppy(rate_hz=1)
    told = [(frame.ball_state, frame.ball_owning_team.team_id, frame.other_data["holder"]) for frame in dataset.frames]
    assert (told[8], told[20]) == ((BallState.ALIVE, "away", "away_11"), (BallState.DEAD, "home", ""))
    assert dataset.frames[0].ball_coordinates.z == 0.11
    assert len({player.name for team in dataset.metadata.teams for player in team.players}) == 22


def test_epts_and_cdf_carry_them_too_and_a_part_keeps_what_the_whole_knew(run, tmp_path):
    metadata, rows = aspogamo.export(run, "epts", tmp_path, start_s=13, end_s=15)
    lines = rows.read_text().splitlines()
    assert (lines[0].split(",")[-1], lines[-1].split(",")[-1]) == ("0.11:1:2", "0.11:0:1")
    assert metrica.load_tracking_epts(meta_data=str(metadata), raw_data=str(rows)).frames[0].ball_coordinates.z == 0.11
    _, rows = aspogamo.export(run, "cdf", tmp_path, start_s=13, end_s=15)
    balls = [json.loads(line)["ball"] for line in rows.read_text().splitlines()]
    assert [(ball["z"], ball["status"], ball["poss_team_id"]) for ball in balls[::20]] == [
        (0.11, True, "away"),
        (0.11, False, "home"),
    ]


@pytest.mark.parametrize("focal_px", [300.0, 900.0])  # the second shows only a part of most passes
def test_the_overlay_draws_each_kick_while_it_is_under_way(run, focal_px):
    camera, drawn = Camera(0.0, 0.29, focal_px, (0.0, -60.0, 18.0), (640, 360)), {}
    for time_s in [1, *run.events["time_s"], 5.5]:
        drawn[time_s] = np.zeros((360, 640, 3), np.uint8)
        EventMarks(run, Legend()).draw(drawn[time_s], camera, time_s)
    u, v = camera.project(np.array([[-8.2, 12.3]]))[0].round().astype(int)  # halfway from home_6 to away_11
    assert not drawn[1].any() and drawn[5.5][v - 2 : v + 3, u, 2].max() > 150 and drawn[5.5][330:].any()


@pytest.fixture(scope="module")
def filmed(run, tmp_path_factory):
    """A folder with no game tables, as version 0.1 left it. Each second of its video has a grey of its own."""
    folder = tmp_path_factory.mktemp("filmed")
    write_video(folder / "v.mp4", (np.full((90, 160, 3), 20 + frame // 10 * 2, np.uint8) for frame in range(1000)), 10)
    write_table(run.tracking, folder / "tracking.csv")
    (folder / "events.csv").write_text("the user's own")
    (folder / FACTS_FILE).write_text(replace(run.facts, videos=[str(folder / "v.mp4")]).text(), encoding="utf-8")
    return folder


def seconds_shown(path):
    """Each coding darkens a flat grey by about a level."""
    seconds = [round((picture.bgr()[:20].mean() + 2 - 20) / 2) for picture in Video(path).pictures()]
    return seconds[0], seconds[-1], len(seconds) / 10


def test_clips_are_the_chosen_events_and_nothing_else(filmed, tmp_path):
    (usual,) = aspogamo.export(filmed, "clips", tmp_path)
    assert seconds_shown(usual) == pytest.approx((26, 93, 9.8 + 10.7), abs=1)
    arguments = [str(filmed), "--format", "clips", "--player", "ødegaard", "-o", str(tmp_path / "his.mp4")]
    assert CliRunner().invoke(export_command, arguments).exit_code == 0
    assert seconds_shown(tmp_path / "his.mp4") == pytest.approx((27, 34, 7.3), abs=1)


@pytest.mark.parametrize(
    ("format", "choice", "cause"),
    [
        ("clips", {"events": "penalty"}, "has no penalty"),
        ("clips", {"events": "shot", "team": "away"}, "has no shot by away"),
        ("clips", {"events": "shots"}, "no event 'shots'"),
        ("sportscode", {"player": "Nobody"}, "no player 'Nobody'"),
        ("sportscode", {"team": "reds"}, "no team 'reds'"),
        ("spadl", {"team": "home"}, "only for sportscode and clips"),
        ("spadl", {"least_confidence": 50}, "from 0 to 1"),
    ],
)
def test_a_bad_choice_names_its_cause(run, filmed, tmp_path, format, choice, cause):
    known = {name: run.table(name) for name in ("tracking", "play", "events")}
    with pytest.raises(InputError, match=cause):
        aspogamo.export(aspogamo.Run(filmed, aspogamo.Run(filmed).facts, known), format, tmp_path, **choice)
    assert not list(tmp_path.iterdir())
