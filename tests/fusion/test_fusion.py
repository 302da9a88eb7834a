"""Runs made from a known play, as cameras in different places would see it, and fused."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from aspogamo.errors import InputError
from aspogamo.football.match import Match
from aspogamo.fusion.alignment import align
from aspogamo.pipeline.fuse import fuse_runs
from aspogamo.run.facts import FACTS_FILE, Facts
from aspogamo.run.run import Run
from aspogamo.run.tables import COLUMNS, write_table
from evaluation.rendering.invented import invent_play
from evaluation.rendering.passage import at_time
from interpolation.stretches import periods_in

PLAY = invent_play(40, seed=2)
ALONG_M, ACROSS_M = 0.6, 0.25  # the noise, about the line of sight


def truth_at(time_s, play=PLAY):
    return at_time(play.positions_m, time_s)[play.teams != "official"]


def write_run(folder, camera_m, sees_x, start_s=0.0, length_s=20.0, is_swapped=False, play=PLAY, seed=0):
    """A run with its own clock, side and numbering, which sees only those between two values of x."""
    random, sign = np.random.default_rng(seed), -np.sign(camera_m[1])
    teams, roles = play.teams[play.teams != "official"], play.roles[play.teams != "official"]
    teams = np.where((teams == "home") != is_swapped, "home", "away")
    numbers = np.ones(len(teams), int)
    for team in ("home", "away"):
        numbers[(teams == team) & (roles == "player")] = random.permutation(10) + 2
    people = pd.DataFrame({"team": teams, "role": roles, "track": np.arange(len(teams)), "period": 1, "visible": 1})
    people["player"] = people["team"] + "_" + numbers.astype(str)
    times_s, rows = np.arange(round(25 * length_s)) / 25, []
    for time_s in times_s[::3]:
        places = truth_at(start_s + time_s, play)
        sight = (places - camera_m[:2]) @ (1, 1j)
        noise = sight / np.abs(sight) * (random.normal(size=(len(places), 2)) @ (ALONG_M, 1j * ACROSS_M))
        seen = people.assign(time_s=time_s, x=sign * (places[:, 0] + noise.real), y=sign * (places[:, 1] + noise.imag))
        rows.append(seen[(places[:, 0] > sees_x[0]) & (places[:, 0] < sees_x[1])])
    observations = pd.concat(rows).assign(sigma_m=np.hypot(ALONG_M, ACROSS_M) / np.sqrt(2))
    corners = sign * np.array([(sees_x[0], -40), (sees_x[1], -40), (sees_x[1], 40), (sees_x[0], 40)], float)
    views = pd.DataFrame(np.tile(corners, (len(rows), 1)), columns=["x", "y"])
    frames = pd.DataFrame({"frame": range(len(times_s)), "time_s": times_s, "period": 1})
    tables = {
        "observations": observations,
        "views": views.assign(period=1, time_s=np.repeat(times_s[::3], 4)),
        "camera": frames.assign(status="tracked", x=sign * camera_m[0], y=sign * camera_m[1], z=camera_m[2]),
        "tracking": frames.assign(team="ball", player="ball", role="ball"),
    }
    folder.mkdir()
    for name, table in tables.items():
        write_table(table.reindex(columns=COLUMNS[name], fill_value=0), folder / f"{name}.csv")
    kits = dict(zip(("home", "away")[:: -1 if is_swapped else 1], [(30, 30, 200), (230, 200, 150)], strict=True))
    (folder / FACTS_FILE).write_text(Facts(folder.name, 25.0, Match(periods_in(observations), kit_colours=kits)).text())
    return folder


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    main = write_run(root / "main", (0, -60, 18), (-60, 12), start_s=6)
    reverse = write_run(root / "reverse", (60, 45, 15), (-15, 60), start_s=2.37, length_s=30, is_swapped=True, seed=1)
    return main, reverse


@pytest.fixture(scope="module")
def fused(runs):
    return fuse_runs(runs, runs[0].parent / "fused")


def errors_m(observations):
    """From each row to the nearest true player."""
    moments = observations.groupby("time_s")[["x", "y"]]
    return pd.concat(pd.Series(cdist(rows, truth_at(6 + time_s)).min(axis=1), rows.index) for time_s, rows in moments)


def test_offset_side_and_teams_are_found(runs):
    alignment = align(*(Run(folder).observations for folder in runs))
    assert alignment.offset_s == pytest.approx(2.37 - 6, abs=0.04)
    assert alignment.is_turned and alignment.is_swapped and alignment.is_convincing


def test_two_cameras_place_a_player_better_than_one_and_say_so(runs, fused):
    alone, both = (rows[rows["x"].between(-13, 10)] for rows in (Run(runs[0]).observations, fused.observations))
    assert errors_m(both).mean() < 0.65 * errors_m(alone).mean()
    assert both["sigma_m"].mean() < 0.7 * alone["sigma_m"].mean()


def test_everyone_is_there_once_under_one_name_in_the_first_runs_teams(fused):
    rows = fused.observations
    assert rows.groupby("time_s").size().mean() > 21.7 and not rows.duplicated(["time_s", "player"]).any()
    moments = rows.groupby("time_s")[["x", "y"]]
    who = pd.concat(pd.Series(cdist(now, truth_at(6 + at_s)).argmin(axis=1), now.index) for at_s, now in moments)
    assert (who == who.groupby(rows["player"]).transform(lambda seen: seen.mode()[0])).mean() > 0.95
    assert (PLAY.teams[who[rows.index]] == rows["team"]).mean() > 0.97


def test_the_result_is_a_run_on_the_first_videos_frames(fused):
    reopened = Run(fused.folder)
    assert reopened.tracking["frame"].unique().tolist() == list(range(500))
    assert reopened.tracking.query("team != 'ball'")["visible"].mean() > 0.9
    assert "-3.6" in reopened.warnings[0] and "other side" in reopened.warnings[0]


def test_a_given_offset_is_used_and_a_wrong_one_refused(runs, tmp_path):
    assert "-3.63 s" in fuse_runs(runs, tmp_path / "right", [-3.63]).warnings[0]
    for offset_s in (3.63, 500):
        with pytest.raises(InputError, match="same players at an offset"):
            fuse_runs(runs, tmp_path / "wrong", [offset_s])


def test_another_play_is_refused(runs, tmp_path):
    other = write_run(tmp_path / "other", (0, -60, 18), (-60, 60), start_s=8, play=invent_play(30, seed=3))
    with pytest.raises(InputError, match="any offset"):
        fuse_runs([runs[0], other], tmp_path / "fused")


def test_bad_arguments_are_named_and_no_run_is_overwritten(runs, tmp_path):
    main, reverse = runs
    for folders, output, offsets_s, message in [
        ([main], tmp_path, None, "two or more"),
        ([main, main], tmp_path, None, "each of them once"),
        ([main, tmp_path], tmp_path, None, "no finished run"),
        (runs, tmp_path, [1, 2], "one offset"),
        (runs, tmp_path, [float("nan")], "one offset"),
        (runs, reverse, None, "another folder"),
    ]:
        with pytest.raises(InputError, match=message):
            fuse_runs(folders, output, offsets_s)


@pytest.mark.parametrize(("overlap_m", "offsets_s"), [(6, None), (0, [-3.63])])
def test_a_camera_on_each_half_gives_the_whole_match(tmp_path, overlap_m, offsets_s):
    left = write_run(tmp_path / "left", (0, -40, 6), (-60, overlap_m / 2), start_s=6, length_s=12)
    right = write_run(tmp_path / "right", (0, 40, 6), (-overlap_m / 2, 60), 2.37, 18, is_swapped=True, seed=1)
    fused = fuse_runs([left, right], tmp_path / "fused", offsets_s)
    assert "-3.6" in fused.warnings[0] and "other side, home and away exchanged" in fused.warnings[0]
    assert fused.observations.groupby("time_s").size().mean() > 21 and errors_m(fused.observations).mean() < 0.7
    assert fused.views.query("0 < time_s < 12").groupby("time_s")["x"].agg(np.ptp).min() == 120
