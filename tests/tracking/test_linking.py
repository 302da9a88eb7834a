import numpy as np
import pandas as pd
import pytest

from aspogamo.football.match import Match
from aspogamo.football.people import AWAY, GOALKEEPER, HOME, OFFICIAL, People
from aspogamo.football.pitch import Pitch
from aspogamo.identity.constraints import Constraints, Label, TrackAtFrame
from aspogamo.identity.filling import fill_frames
from aspogamo.identity.linking import NO_CONSTRAINTS, link_tracks
from aspogamo.identity.periods import LEFT, RIGHT, find_periods
from aspogamo.identity.still import label_still
from aspogamo.tracking.boxes import BOX_COLUMNS
from aspogamo.tracking.table import KIT_COLUMNS, PORTRAIT_COLUMNS
from aspogamo.tracking.tracks import track_people
from interpolation import SendingOff, Substitution

PITCH = Pitch()
FORMATION = [(-20, y) for y in (-24, -8, 8, 24)] + [(-6, y) for y in (-24, -8, 8, 24)] + [(17, -8), (17, 8)]


def both_teams(start_s, end_s, shot=0, ends=1, shift=(0, 0)):
    """Twenty tracks, home first. With `ends` 1, home defends the left."""
    places = [
        (kit, np.multiply(place, ends * side) + shift) for kit, side in [(HOME, 1), (AWAY, -1)] for place in FORMATION
    ]
    return [(kit, start_s, end_s, place, place + 1, shot) for kit, place in places]


def link(tracks, constraints=NO_CONSTRAINTS, kick_offs_s=None, **known):
    return link_tracks(tracks, Match(tuple(find_periods(tracks, PITCH, kick_offs_s)), **known), constraints)


def who(linked):
    """Each source track's last (team, role, player)."""
    return {row.source_track: (row.team, row.role, row.player) for row in linked.links.itertuples()}


def test_players_return_as_themselves_after_a_cut_a_jump_and_the_change_of_ends(scene):
    spells = both_teams(0, 40), both_teams(50, 90, 1, shift=(15, 5)), both_teams(90.2, 130, 2, shift=(-20, 0))
    tracks = scene.tracks(*spells[0], *spells[1], *spells[2], *both_teams(1000, 1060, 3, ends=-1))
    linked = link(tracks, breaks_s=(90.1,))
    people = who(linked)
    assert len(set(people.values())) == 20
    assert all(people[track] == people[track % 20] for track in range(80))
    assert [(period.number, period.home_attacks) for period in linked.match.periods] == [(1, RIGHT), (2, LEFT)]
    assert linked.rows.period.tolist() == (1 + (linked.rows.time_s > 500)).tolist()


def test_a_short_misleading_spell_is_no_change_of_ends(scene):
    tracks = scene.tracks(*both_teams(0, 60), *both_teams(61, 75, 1, ends=-1), *both_teams(76, 140, 2))
    assert len(link(tracks).match.periods) == 1


def test_stated_kick_offs_set_the_periods_and_drop_the_warm_up(scene):
    tracks = scene.tracks(*both_teams(0, 10), *both_teams(20, 25, 1, ends=-1))
    linked = link(tracks, kick_offs_s=[4, 18])
    assert [(period.start_s, period.home_attacks) for period in linked.match.periods] == [(4, RIGHT), (18, LEFT)]
    assert linked.rows.frame.min() == 102


def test_keepers_officials_takers_and_bystanders_are_told_apart_by_place(scene):
    others = [
        (GOALKEEPER, (-48, 0), (-45, 2), ("home", "goalkeeper", 1)),
        (OFFICIAL, (49, 1), (47, -2), ("away", "goalkeeper", 1)),  # in a kit like the referee's
        (OFFICIAL, (0, 0), (10, 5), ("official", "referee", 1)),
        (OFFICIAL, (20, -34.6), (30, -34.5), ("official", "referee", 2)),
        (OFFICIAL, (-20, 34.6), (-25, 34.4), ("official", "referee", 3)),
        (HOME, (54, 35.5), (52.8, 34.2), ("home", "player")),  # takes a corner
        (AWAY, (5, -35), (6, -34.3), ("away", "player")),  # takes a throw-in
        (HOME, (-10, -37.5), (-14, -37.5), None),  # warms up
        (OFFICIAL, (56, 15), (56, 15), None),  # a steward
    ]
    players = both_teams(0, 10)[1:-1]
    people = who(link(scene.tracks(*[(kit, 0, 10, a, b) for kit, a, b, _ in others], *players)))
    for track, (*_, expected) in enumerate(others):
        assert people[track][: len(expected)] == expected if expected else track not in people


def test_someone_on_the_touchline_is_no_player_if_only_roughly_in_the_kit(scene):
    coach, thrower = (HOME, 0, 4, (0, -35), (1, -35), 0, 15), (HOME, 0, 4, (9, -35), (10, -35), 0, 1)
    people = who(link(scene.tracks(coach, thrower, *both_teams(0, 4)[2:])))
    assert [people.get(track, [None])[0] == "home" for track in (0, 1)] == [False, True]


def test_a_keeper_whose_kit_passes_for_the_opponents_is_found_by_place_and_look(scene):
    tracks = scene.tracks((AWAY, 0, 10, (-49, 0), (-46, 2), 0, 15), *both_teams(0, 10)[:-2])
    assert who(link(tracks))[0] == ("home", "goalkeeper", 1)


def test_of_eleven_outfield_players_the_least_seen_is_left_out(scene):
    people = who(link(scene.tracks((HOME, 0, 2, (30, 0), (31, 0)), *both_teams(0, 10))))
    assert sorted(people) == list(range(1, 21))


def test_a_brief_double_costs_a_full_team_only_the_clash(scene):
    halves = (HOME, 0, 11.5, FORMATION[0], FORMATION[0]), (HOME, 10, 20, FORMATION[0], FORMATION[0])
    rows = link(scene.tracks(*halves, *both_teams(0, 20)[1:])).rows
    assert set(rows.groupby("frame").size()) == {20}
    assert rows.query("source_track < 2").player.nunique() == 1


def test_a_logo_that_keeps_its_place_on_the_screen_is_nobody(scene):
    tracks = scene.tracks((HOME, 0, 10, (0, 0), (20, 0)), (HOME, 0, 10, (0, 10), (20, 10)))
    tracks.loc[tracks.track == 0, "left"] = 1700
    assert list(who(link(tracks))) == [1]


def test_faint_tracks_are_phantoms_unless_their_whole_team_is_faint(scene):
    tracks = scene.tracks((HOME, 0, 10, (52.4, 33.9), (52.4, 33.9)), *both_teams(0, 10)[1:])
    tracks.loc[tracks.track == 0, "score"] = np.float32(0.7)
    assert sorted(who(link(tracks))) == list(range(1, 20))
    tracks.loc[tracks.track < 10, "score"] *= 0.7
    assert sorted(who(link(tracks))) == list(range(1, 20))


def test_a_track_whose_kit_changes_is_split_but_not_while_overlapped_or_passing_through_shade(scene):
    tracks = scene.tracks(*[(HOME, 0, 12, (0, y), (20, y)) for y in (0, 10, 20)])
    changed = ((tracks.track == 0) & (tracks.time_s > 6)) | ((tracks.track > 0) & tracks.time_s.between(4, 6))
    tracks.loc[changed, KIT_COLUMNS] = np.float32([0.02, 0.94, 0.02, 0.02])
    tracks["overlapped"] = changed & (tracks.track == 1)
    links = link(tracks).links
    assert sorted(zip(links.source_track, links.team, links.first_frame, strict=True)) == [
        (0, "away", 153),
        (0, "home", 0),
        (1, "home", 0),
        (2, "home", 0),
    ]


def test_looks_decide_between_neighbours_and_the_doubt_shows_when_nothing_does(scene):
    def linked_with(look):
        walks = [(0, 5, 1, 0), (0, 5, -1, look), (12, 17, 1, look), (12, 17, -1, 0)]
        neighbours = [(HOME, start, end, (-20, y), (-20, y), int(start > 0), look) for start, end, y, look in walks]
        teams = [walk for spell in (both_teams(0, 5), both_teams(12, 17, 1)) for walk in [spell[0], *spell[3:]]]
        tracks = scene.tracks(*neighbours, *teams)
        return link(tracks.assign(**dict.fromkeys(PORTRAIT_COLUMNS, 50 + tracks.look_0)))

    distinct, alike = linked_with(look=15), linked_with(look=0)
    assert (who(distinct)[2], who(distinct)[3]) == (who(distinct)[1], who(distinct)[0])
    assert distinct.links.query("source_track == 2").doubt.item() < 0.1
    assert alike.links.query("source_track == 2").doubt.item() > 0.3


@pytest.fixture
def match(scene):
    return scene.tracks(*both_teams(0, 10), *both_teams(12, 22, 1), *both_teams(24, 34, 2))


def test_a_label_moves_its_track_and_leaves_the_other_numbers_alone(match):
    before = who(link(match))
    labels = Label(TrackAtFrame(1, 0), *before[1]), Label(TrackAtFrame(0, 0), *before[0])
    linked = link(match, Constraints(labels=(*labels, Label(TrackAtFrame(20, 400), *before[1]))))
    after = who(linked)
    assert after[20] == before[1] != after[21]
    assert linked.links.query("source_track == 20").doubt.item() < 1e-6
    assert all(after[track] == before[track] for track in before if track % 20 > 5)


def test_the_first_label_of_an_ordinal_says_which_player_it_means(match):
    before = who(link(match))
    after = who(link(match, Constraints(labels=(Label(TrackAtFrame(20, 400), *before[9]),))))
    assert [after[track] for track in (0, 20, 40, 9, 29, 49)] == [before[9]] * 3 + [before[0]] * 3


def test_the_later_of_two_clashing_labels_wins(match):
    labels = tuple(Label(TrackAtFrame(track, 0), "home", None, 7) for track in (0, 9))
    people = who(link(match, Constraints(labels=labels)))
    assert people[9] == ("home", "player", 7) != people[0]


def test_a_swap_is_two_splits_and_labels(match):
    before, cuts = who(link(match)), (TrackAtFrame(0, 120), TrackAtFrame(9, 120))
    pins = [(TrackAtFrame(0, 0), 0), (TrackAtFrame(9, 0), 9), (cuts[0], 9), (cuts[1], 0)]
    labels = tuple(Label(sighting, *before[track]) for sighting, track in pins)
    rows = link(match, Constraints(splits=cuts, labels=labels)).rows.query("source_track == 0")
    assert rows.player.tolist() == np.where(rows.frame < 120, before[0][2], before[9][2]).tolist()


def test_a_split_parts_a_track_unless_labels_rejoin_it(scene):
    tracks, splits = scene.tracks((HOME, 0, 10, (0, 0), (10, 0))), (TrackAtFrame(0, 120), TrackAtFrame(0, 0))
    assert link(tracks, Constraints(splits)).rows.player.nunique() == 2
    labels = tuple(Label(TrackAtFrame(0, frame), "home", "player", 5) for frame in (0, 200))
    assert link(tracks, Constraints(splits, labels=labels)).rows.player.tolist() == [5] * len(tracks)


def test_deletions_and_changes_of_team_or_role_are_obeyed(scene):
    tracks = scene.tracks((HOME, 0, 5, (0, -38), (1, -38)), *both_teams(0, 5)[1:-1])
    labels = (
        Label(TrackAtFrame(0, 0), team="away"),
        Label(TrackAtFrame(2, 0), role="referee"),
        Label(TrackAtFrame(99, 0), "home"),
    )
    people = who(link(tracks, Constraints(deletions=(TrackAtFrame(1, 0),), labels=labels)))
    assert (people[0][:2], people[2][:2], 1 in people) == (("away", "player"), ("official", "referee"), False)


def test_a_substitute_takes_a_new_number_and_a_sending_off_leaves_nine(match):
    before = who(link(match))
    change = Substitution("home", 1, 11.2, f"home_{before[0][2]}", "home_12")
    linked = link(match, substitutions=(change,), sendings_off=(SendingOff("away", 1, 11.2, f"away_{before[10][2]}"),))
    assert [who(linked)[track][2] for track in (0, 20, 40)] == [before[0][2], 12, 12]
    away = linked.rows.query("team == 'away' and frame >= 280")
    assert away.player.nunique() == 9
    assert before[10][2] not in set(away.player)


def test_no_tracks_link_and_fill_to_nothing(scene):
    linked = link(track_people([], PITCH), Constraints(deletions=(TrackAtFrame(0, 0),)))
    camera = scene.camera()
    filled = fill_frames(linked.rows, np.arange(1), scene.times_s, camera.parameters[None], np.zeros(1), camera.size_px)
    assert (linked.links.empty, linked.match.periods, filled.empty) == (True, (), True)


def test_filled_boxes_follow_a_jerky_camera_across_a_gap_but_not_a_cut(scene):
    frames, random = np.arange(100), np.random.default_rng(0)
    cameras = [scene.camera(pan_rad) for pan_rad in random.normal(0, 0.02, 100)]
    truth = np.vstack([scene.people(cameras[frame], (frame / 10, 0), [HOME]).boxes for frame in frames])
    tracks = scene.tracks((HOME, 0, 1.2, (0, 0), (3, 0)), (HOME, 2.4, 3.6, (6, 0), (9, 0)))
    tracks[BOX_COLUMNS] = truth[tracks.frame]
    parameters = np.array([camera.parameters for camera in cameras])
    parameters[10] = np.nan
    rows = link(tracks).rows
    filled = fill_frames(rows, frames, scene.times_s, parameters, frames > 91, cameras[0].size_px)
    assert filled.frame.tolist() == [frame for frame in range(92) if frame != 10]
    assert filled[BOX_COLUMNS].to_numpy() == pytest.approx(truth[filled.frame], abs=5)
    assert filled.set_index("frame").detected[[20, 45]].tolist() == [True, False]


def test_of_eleven_in_one_kit_in_a_still_the_odd_one_leaves_the_team(scene):
    people = scene.people(scene.camera(), [(x, 0) for x in range(11)], [HOME] * 11)
    people.appearance[4] += 10
    assert label_still(people, scene.camera(), PITCH).query("team != 'home'").x.tolist() == pytest.approx([4])


@pytest.mark.parametrize("has_camera", [True, False])
def test_a_still_gives_the_keeper_to_the_team_that_defends_that_end(scene, has_camera):
    camera = scene.camera(pan_rad=-0.5, focal_px=2000.0)
    points = [(-50, 0), (-40, -5), (-40, 5), (-33, 0), (-35, 8), (-28, -4), (-25, 3), (-30, 12), (-30, -12)]
    kits = [GOALKEEPER, AWAY, AWAY, AWAY, HOME, HOME, HOME, OFFICIAL, HOME]
    people = scene.people(camera, points, kits, [0.9] * 8 + [0.2])
    table = label_still(people, camera if has_camera else None, PITCH)
    assert table.team.tolist() == ["away"] * 4 + ["home"] * 3 + ["official"]
    assert table.role.tolist() == ["goalkeeper"] + ["player"] * 6 + ["referee"]
    assert pd.notna(table.x).all() == has_camera
    assert label_still(People.nobody(), camera if has_camera else None, PITCH).empty


@pytest.mark.parametrize("seed", range(8))
def test_whatever_the_tracks_and_corrections_no_team_has_twelve_and_nobody_is_in_two_places(scene, seed):
    random = np.random.default_rng(seed)
    starts, places = random.uniform(0, 12, 70), random.uniform((-56, -37), (56, 37), (70, 2))
    kits, ends = random.choice(4, 70, p=[0.5, 0.3, 0.1, 0.1]), starts + random.uniform(0.2, 10, 70)
    tracks = scene.tracks(*zip(kits, starts, ends, places, places + random.normal(0, 3, (70, 2)), strict=True))
    sightings = [TrackAtFrame(*pair) for pair in random.integers(0, (75, 500), (24, 2)).tolist()]
    labels = tuple(Label(sighting, "home", None, int(random.integers(1, 14))) for sighting in sightings[:14])
    changes = Substitution("home", 1, 4, "home_3", "home_12"), Substitution("away", 1, 6, "away_1", "away_12")
    constraints = Constraints(tuple(sightings[10:20]), tuple(sightings[20:]), labels)
    linked = link(tracks, constraints, substitutions=changes, sendings_off=(SendingOff("home", 1, 8, "home_12"),))
    camera, frames = scene.camera(focal_px=500.0), np.arange(600)
    parameters = np.tile(camera.parameters, (600, 1))
    for rows in linked.rows, fill_frames(linked.rows, frames, scene.times_s, parameters, 0 * frames, camera.size_px):
        assert not rows.duplicated(["frame", "team", "player"]).any()
        assert 8 <= rows.groupby(["frame", "team"], observed=True).size().max() <= 11
    assert linked.links.doubt.between(0, 1).all()


def test_a_sending_off_with_no_name_closes_the_slot_of_whoever_is_gone_and_loses_no_sighting(scene):
    later = [person for index, person in enumerate(both_teams(50, 90, 1)) if index != 4]
    tracks = scene.tracks(*both_teams(0, 40), *later)
    linked = link(tracks, sendings_off=(SendingOff("home", 1, 45),))
    assert linked.match.sendings_off[0].player == f"home_{who(linked)[4][2]}"
    assert len(linked.rows) == len(tracks)
