"""Names typed into `players.csv` are used, and stay on their people."""

import numpy as np
import pandas as pd
import pytest

import aspogamo
from aspogamo.errors import InputError
from aspogamo.review.corrections import Corrections

NAME, NUMBER = "Søren, Jr.", 77


def type_name(folder, player):
    """As a spreadsheet saves it in much of Europe, with a column of the user's own."""
    table = pd.read_csv(folder / "players.csv").assign(foot="left")
    table = table.astype({"name": object})
    table.loc[table["player"] == player, ["name", "number"]] = NAME, NUMBER
    table[::-1].to_csv(folder / "players.csv", sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")


def place_m(run, time_s):
    (player,) = run.players.query("name == @NAME and number == @NUMBER")["player"]
    rows = run.tracking[run.tracking["player"] == player]
    return np.array([np.interp(time_s, rows["time_s"], rows[axis]) for axis in "xy"])


def most_seen(run):
    seen = run.tracking[(run.tracking["visible"] == 1) & (run.tracking["team"] == "away")]
    counts = seen["player"].astype(str).value_counts()
    return counts.drop(run.players["player"][run.players["name"] != ""], errors="ignore").idxmax()


def test_they_are_exported_and_become_anchored_corrections(released):
    type_name(released, most_seen(aspogamo.Run(released)))
    typed, before_m = (released / "players.csv").read_bytes(), place_m(aspogamo.Run(released), 6)
    (path,) = aspogamo.export(released, "parquet")
    assert {NAME, "Ana Müller"} <= set(pd.read_parquet(path)["name"])
    for kind in ("epts", "cdf", "statsbomb"):
        texts = "".join(path.read_text("utf-8") for path in aspogamo.export(released, kind, end_s=1))
        assert "ren, Jr." in texts, kind
    steps = len(Corrections.load(released).steps)
    for _ in range(2):
        aspogamo.apply_corrections(released)
        assert np.hypot(*(place_m(aspogamo.Run(released), 6) - before_m)) < 0.5
    (step,) = Corrections.load(released).steps[steps:]
    assert step.claims and (released / "players_typed_1.csv").read_bytes() == typed


def test_they_stay_on_their_person_in_a_new_pixel_pass(released, sample_video):
    type_name(released, most_seen(aspogamo.Run(released)))
    before_m = place_m(aspogamo.Run(released), 6)
    run = aspogamo.track(sample_video, released, home_colour="sky blue", workers=1)
    assert np.hypot(*(place_m(run, 6) - before_m)) < 0.5


def test_a_player_who_was_never_seen_keeps_his_name(released):
    run = aspogamo.Run(released)
    unseen = min(set(run.players["player"]) - set(run.detections["player"]))
    type_name(released, unseen)
    assert aspogamo.apply_corrections(released).match.names[unseen] == NAME


def test_they_follow_the_person_when_observations_are_numbered_anew(released, tmp_path):
    observed, source = pd.read_csv(released / "observations.csv").query("time_s < 3"), tmp_path / "o.csv"
    observed.to_csv(source, index=False)
    player = most_seen(run := aspogamo.interpolate(source, tmp_path / "out"))
    type_name(run.folder, player)
    before_m = place_m(aspogamo.Run(run.folder), 1)
    other = "away_2" if player != "away_2" else "away_3"
    observed.replace({player: other, other: player}).to_csv(source, index=False)
    for _ in range(2):
        aspogamo.interpolate(source, run.folder)
        assert np.hypot(*(place_m(aspogamo.Run(run.folder), 1) - before_m)) < 0.5


@pytest.mark.parametrize(
    ("row", "cause"),
    [("home_99,home,player,X,", "home_99"), ("home_4,home,player,X,", "another row"), ("x,,,X,1.5", "whole shirt")],
)
def test_a_row_that_makes_no_sense_is_refused(released, row, cause):
    with (released / "players.csv").open("a") as file:
        file.write(row)
    with pytest.raises(InputError, match=cause):
        aspogamo.Run(released)
