"""What the user says of a match reaches every stage, once."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import aspogamo
from aspogamo.broadcast.timeline import stretches_without
from aspogamo.football.match import LeftOut, Reason
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.finishing import finish
from aspogamo.pipeline.telling import told
from aspogamo.review.corrections import Anchor, Claim, Correction, Corrections, Leaving, Name
from aspogamo.run.folder import Folder
from aspogamo.settings import load_settings
from interpolation import Course, SendingOff, Substitution, solve

CUTAWAY_FRAME = 175


def claim(run, frame, team="home"):
    """Of an outfield player who is in view at that frame."""
    box = run.detections.query("frame == @frame and team == @team and role == 'player'").iloc[0]
    anchor = Anchor(frame, box["left"] + box["width"] / 2, box["top"] + box["height"] / 2)
    return Claim(anchor, team, "player", int(box["player"].split("_")[1]))


def corrected(folder, *steps, **settings):
    Corrections(steps).save(folder)
    findings = Findings.load(folder)
    return finish(Folder(folder), replace(findings, settings=findings.settings.model_copy(update=settings)))


def outfield_counts(run, team):
    return run.tracking.query("team == @team and role == 'player'").groupby("frame").size()


def test_one_card_given_by_flag_and_in_the_editor_leaves_nine(sample_run, sample_folder):
    his = claim(sample_run, 30)
    card = Correction("", claims=(his,), leaving=Leaving("home", his.player, CUTAWAY_FRAME, False))
    run = corrected(sample_folder, card, sendings_off=(("home", None, 6.5),))
    assert outfield_counts(run, "home").loc[[CUTAWAY_FRAME - 1, CUTAWAY_FRAME, 299]].tolist() == [10, 9, 9]
    assert aspogamo.Run(sample_folder).match.sendings_off == (SendingOff("home", 1, 7.0, f"home_{his.player}"),)


def test_a_substitute_comes_on_when_marked_even_if_he_is_never_seen(sample_run, sample_folder):
    run = corrected(sample_folder, Correction("", leaving=Leaving("home", 1, 100, True)))
    keepers = run.tracking.query("team == 'home' and role == 'goalkeeper'").groupby("player", observed=True).frame
    assert keepers.agg(["min", "max"]).to_dict("index") == {
        "home_1": {"min": 0, "max": 99},
        "home_12": {"min": 100, "max": 299},
    }


def test_a_keeper_who_is_sent_off_is_replaced_by_one_who_is_measured():
    times_s = np.arange(20.0)
    keeper = pd.DataFrame({"time_s": times_s, "x": -50.0, "y": times_s / 4, "role": "goalkeeper", "team": "home"})
    keeper["player"] = np.where(times_s < 10, "home_1", "home_12")
    others = [
        pd.DataFrame({"time_s": times_s, "x": x, "y": 0.0, "role": "player", "team": team, "player": f"{team}_2"})
        for team, x in (("home", -10.0), ("away", 10.0))
    ]
    course = Course(sendings_off=(SendingOff("home", 1, 9.5, "home_1", "home_12"),))
    tracking, _ = solve(pd.concat([keeper, *others]).assign(period=1), None, course, rate_hz=1)
    last = tracking.query("time_s == 19 and team == 'home'").set_index("player")
    assert len(last) == 10 and "home_1" not in last.index
    assert last.loc["home_12", "visible"] == 1 and abs(last.loc["home_12", "y"] - 4.75) < 0.3


def test_a_keepers_card_brings_a_new_keeper_on_without_renumbering_substitutes(sample_folder):
    card, change = Leaving("home", 1, 50, False), Leaving("home", 5, 100, True)
    run = corrected(sample_folder, Correction("", leaving=card), Correction("", leaving=change))
    assert run.match.sendings_off == (SendingOff("home", 1, 2.0, "home_1", "home_13"),)
    assert run.match.substitutions == (Substitution("home", 1, 4.0, "home_5", "home_12"),)
    assert run.tracking.query("frame == 299 and team == 'home' and role == 'goalkeeper'").player.tolist() == ["home_13"]


def test_corrections_that_find_nobody_change_nothing_and_are_reported(sample_run, sample_folder):
    in_the_stands = Claim(Anchor(30, 5, 5), "home", "player", 4)
    named = Correction("name", claims=(in_the_stands,), name=Name("home", 4, "Nobody", 9))
    run = corrected(sample_folder, named, Correction("card", leaving=Leaving("home", 3, 10**6, False)))
    assert not run.match.names and not run.match.sendings_off and set(outfield_counts(run, "home")) == {10}
    assert "finds no track" in run.warnings[-2] and "outside the video" in run.warnings[-1]


def test_a_name_goes_with_the_only_track_that_held_it(sample_run, sample_folder):
    his = claim(sample_run, 30)
    named = Correction("", claims=(his,), name=Name("home", his.player, "Ana", 9))
    assert corrected(sample_folder, named).match.names == {f"home_{his.player}": "Ana"}
    assert not corrected(sample_folder, named, Correction("", deletions=(his.anchor,))).match.names


@pytest.mark.parametrize(
    ("replay_s", "expected"), [((20, 70), [0, 0, 0]), ((20, 90), [0, -1, 1]), ((0, 30), [-1, -1, 1])]
)
def test_a_marked_replay_is_bridged_only_as_far_as_one_that_was_found(replay_s, expected):
    times_s = np.arange(100.0)
    is_replay = (times_s >= replay_s[0]) & (times_s < replay_s[1])
    assert stretches_without(is_replay, np.zeros(100, int), ~is_replay, times_s)[[10, 25, 95]].tolist() == expected


def test_the_match_is_saved_with_its_ends_and_its_clock(sample_run):
    match = sample_run.match
    assert match.home_attacks == {1: 1} and match.clock_s(np.array([5.0])) == pytest.approx([6.0], abs=0.1)


def test_a_stated_kick_off_starts_the_clock_where_none_is_shown(sample_run):
    settings = load_settings(kick_offs=[0])
    match = told(replace(sample_run.match, clock=()), settings, Corrections(), np.arange(300) / 25)
    assert match.clock_s(np.array([5.0])).tolist() == [5.0]


def test_what_was_left_out_comes_back_when_marked_live_and_the_later_mark_holds(sample_run, sample_folder):
    findings = Findings.load(sample_folder)
    is_out, part = (findings.frames >= 60) & (findings.frames < 100), LeftOut(Reason.OTHER_MATCH, 60, 99, 2.4, 3.96)
    replace(
        findings,
        facts=replace(findings.facts, match=replace(findings.facts.match, left_out=(part,))),
        status=np.where(is_out, "other", findings.status),
        stretches=np.where(is_out, -1, findings.frames >= 100),
    ).save(Folder(sample_folder))
    run = corrected(sample_folder)
    assert aspogamo.Run(sample_folder).match.left_out == (part,) and 80 not in set(run.tracking["frame"])
    run = corrected(sample_folder, Correction("", replay=(60, 99)), Correction("", live=(60, 99)))
    assert not run.match.left_out and run.tracking.query("frame == 80")["visible"].sum() > 10
    run = corrected(sample_folder, Correction("", live=(60, 99)), Correction("", replay=(70, 89)))
    assert run.match.left_out == (LeftOut(Reason.OTHER_MATCH, 70, 89, 2.8, 3.56),)
    assert run.tracking.query("frame == 80")["visible"].sum() == 0
