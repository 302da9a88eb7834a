"""The editor's actions on the tracked sample, with no window."""

from math import dist

import pytest

import aspogamo
from aspogamo.football.line_up import Entry
from aspogamo.gui.editor import Editor
from aspogamo.pipeline.findings import Findings
from aspogamo.review import edits
from aspogamo.review.corrections import FILE_NAME, Corrections
from aspogamo.run.run import Run

LINE_UP = [Entry("Martin Ødegaard", 8, "home"), Entry("İlkay Gündoğan", 6, "home"), Entry("Thomas Müller", 9, "away")]
CUT = 160  # the sample's close-up starts here


def open_editor(folder):
    editor = Editor(Run(folder), Findings.load(folder), LINE_UP)
    editor.playhead.seek(60)
    return editor


@pytest.fixture
def editor(sample_folder):
    return open_editor(sample_folder)


def press(editor, *keys):
    for key in keys:
        editor.press(key)
        editor.finish_work()


def pick(editor, seen):
    editor.do(lambda: editor.pick(seen))
    editor.finish_work()


def home_players(editor):
    """Outfield players in the current frame, the longest tracks first."""
    people = editor.roster.people_at(editor.playhead.frame)
    players = [seen for seen in people if (seen.team, seen.role) == ("home", "player")]
    return sorted(players, key=lambda seen: -len(editor.roster.path(seen)))


def now(editor, path):
    """Who the rows of a track have become."""
    return [editor.roster.find(seen.source_track, seen.frame).identity for seen in path]


def test_a_name_typed_without_its_accents_reaches_the_results(editor):
    seen = home_players(editor)[0]
    pick(editor, seen)
    press(editor, "n")
    assert [choice.label for choice in editor.menu.shown] == [
        "8 Martin Ødegaard",
        "6 İlkay Gündoğan",
        "9 Thomas Müller (away)",
    ]
    press(editor, *"gundog", "Enter", "q")
    players = Run(editor.run.folder).players.set_index("player")
    assert editor.is_over
    assert players.loc[seen.identity, ["name", "number"]].tolist() == ["İlkay Gündoğan", 6]


def test_a_name_can_be_typed_in_full_and_changed(editor):
    seen = home_players(editor)[0]
    pick(editor, seen)
    press(editor, "n", *"ode", "Enter", "n", *"23", "Space", *"ann", "Space", *"leex", "Backspace", "Enter")
    assert editor.legend.names == {seen.identity: "Martin Ødegaard"}, "Enter takes no name that the line-up lacks"
    press(editor, "Tab")
    assert (editor.legend.names, editor.legend.numbers) == ({seen.identity: "Ann Lee"}, {seen.identity: 23})


def test_a_name_in_use_takes_a_later_track_to_its_player(editor):
    first = home_players(editor)[0]
    pick(editor, first)
    press(editor, "n", *"ode", "Enter")
    editor.playhead.seek(250)
    later = next(seen for seen in home_players(editor) if seen.player != first.player)
    pick(editor, later)
    press(editor, "n", *"ode", "Enter")
    assert now(editor, [first, later]) == [first.identity] * 2


def test_players_who_never_met_swap_along_their_whole_tracks_and_undo_puts_them_back(editor):
    one, *rest = home_players(editor)
    other = max(rest, key=lambda seen: dist((seen.x, seen.y), (one.x, one.y)))
    paths = editor.roster.path(one)[::10], editor.roster.path(other)[::10]
    pick(editor, one)
    press(editor, "w")
    pick(editor, other)
    assert [set(now(editor, path)) for path in paths] == [{other.identity}, {one.identity}]
    press(editor, "u")
    assert [set(now(editor, path)) for path in paths] == [{one.identity}, {other.identity}]


def test_players_who_met_swap_from_their_closest_approach(editor):
    rows = editor.roster.rows.query("role == 'player'")
    pairs = rows.merge(rows, on="frame").query("track_x < track_y and 20 < frame < 130")
    met = pairs.loc[pairs.eval("(x_x - x_y) ** 2 + (y_x - y_y) ** 2").idxmin()]
    paths = [editor.roster.path_of(track) for track in (met.track_x, met.track_y)]
    one, other = (next(seen for seen in path if seen.frame > met.frame) for path in paths)
    editor.correct(edits.swap(editor.roster, one, other))
    editor.finish_work()
    around = [seen for seen in paths[0] if abs(seen.frame - met.frame) < 10]
    assert now(editor, around) == [one.identity if seen.frame < met.frame else other.identity for seen in around]


def test_a_split_parts_a_track_and_a_merge_joins_it_again(editor):
    seen = home_players(editor)[0]
    first, *_, last = editor.roster.path(seen)
    pick(editor, seen)
    press(editor, "c")
    assert now(editor, [first]) == [seen.identity] != now(editor, [last])
    press(editor, "m")
    pick(editor, editor.roster.find(first.source_track, first.frame))
    assert now(editor, [first, last]) == [seen.identity] * 2


def test_two_people_on_the_pitch_at_once_cannot_be_merged(editor):
    one, other, *_ = home_players(editor)
    pick(editor, one)
    press(editor, "m")
    pick(editor, other)
    assert editor.is_warning and "same time" in editor.message
    assert not (editor.run.folder / FILE_NAME).exists()


def test_a_team_change_spreads_along_the_track(editor):
    seen = home_players(editor)[0]
    path = editor.roster.path(seen)[::10]
    pick(editor, seen)
    press(editor, "t", "2")
    assert {identity.partition("_")[0] for identity in now(editor, path)} == {"away"}


def test_a_deleted_track_is_left_out_until_it_is_given_a_team(editor):
    seen = home_players(editor)[0]
    path = editor.roster.path(seen)[::10]
    pick(editor, seen)
    press(editor, "x")
    assert set(now(editor, path)) == {""}
    press(editor, "t", "1")
    assert {identity.partition("_")[0] for identity in now(editor, path)} == {"home"}


def test_a_sending_off_a_substitution_and_a_replay_change_the_results(editor):
    sent_off, replaced, *_ = home_players(editor)
    for seen, key in ((sent_off, "o"), (replaced, "b")):
        pick(editor, seen)
        press(editor, key)
    editor.playhead.seek(90)
    press(editor, "r", "Up", "r", "s")
    run = Run(editor.run.folder)
    first, last = (set(run.tracking.query(f"team == 'home' and frame == {frame}")["player"]) for frame in (0, 290))
    assert (len(first), len(last)) == (11, 10)
    assert first - last >= {sent_off.identity, replaced.identity} and "home_12" in last - first
    assert run.camera["status"][[80, 100, 125]].tolist() == ["tracked", "other", "tracked"]
    assert not (run.detections["frame"] == 100).any()


def test_doubtful_links_come_in_order_and_one_that_is_confirmed_is_no_longer_doubted(editor):
    links = editor.roster.links
    less, most = links.query("team != 'official' and previous_track >= 0").index[:2]
    links["doubt"] = 0.0
    links.loc[[less, most], "doubt"] = 0.3, 0.8
    for link in (most, less):
        press(editor, "d")
        assert (editor.selected.track, editor.playhead.frame) == (links["track"][link], links["first_frame"][link])
    doubted = editor.selected
    press(editor, "y")
    assert (editor.selected.identity, editor.roster.doubt(editor.selected)) == (doubted.identity, pytest.approx(0))
    assert [claim.player for claim in editor.corrections.steps[0].claims] == [doubted.player] * 2


def test_corrections_outlive_an_editor_that_is_killed(editor):
    pick(editor, home_players(editor)[0])
    press(editor, "x")
    reopened = open_editor(editor.run.folder)
    assert (reopened.corrections, reopened.is_applied) == (editor.corrections, False)
    press(reopened, "u")
    assert Corrections.load(editor.run.folder).steps == ()


def test_a_second_editor_does_not_overwrite_the_first_ones_corrections(editor):
    second = open_editor(editor.run.folder)
    for each, key in ((editor, "x"), (second, "c")):
        pick(each, home_players(each)[0])
        press(each, key)
    assert "changed elsewhere" in second.message
    assert Corrections.load(editor.run.folder).steps == editor.corrections.steps


def test_corrections_survive_a_pixel_pass_on_other_frames_with_home_and_away_exchanged(editor, sample_video):
    seen = home_players(editor)[0]
    pick(editor, seen)
    press(editor, "n", *"ode", "Enter")
    for table in editor.run.folder.glob("*.csv"):  # a part may not replace the results of the whole
        table.unlink()
    run = aspogamo.track(sample_video, editor.run.folder, start=1.4, end=3.4, home_colour="sky blue", workers=1)
    (player,) = run.match.names
    (found,) = run.detections.query(f"frame == {seen.frame} and player == '{player}'").itertuples()
    assert found.team == "away" and dist((found.x, found.y), (seen.x, seen.y)) < 1


def test_results_that_the_user_edited_are_kept_and_quitting_says_so(editor):
    pick(editor, home_players(editor)[0])
    (editor.run.folder / "detections.csv").write_text("mine")
    press(editor, "x", "q")
    assert "detections.csv" in editor.message and not editor.is_over
    press(editor, "q")
    assert editor.is_over and (editor.run.folder / "detections.csv").read_text() == "mine"


def test_no_key_fails_whatever_is_selected(editor):
    editor.playhead.seek(CUT + 15)
    for command in editor.commands():
        if command.key not in "sq":
            press(editor, command.key, "Esc", "Esc")
    assert editor.corrections.steps == ()
