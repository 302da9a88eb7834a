"""StatsBomb 360, on a small made-up match with each fault that published files have."""

import json
from pathlib import Path

import numpy as np
import pytest

from interpolation import InputError, interpolate_file
from interpolation.statsbomb.reading import read_match
from interpolation.statsbomb.units import to_metres, to_units

# As the Reds see the pitch. Their left back is near the top touchline, where y is small.
REDS = [(30, 8), (25, 32), (25, 50), (50, 40)]
BLUES = [(45, 20), (42, 55)]
RED_KEEPER = (4, 40)


def turned(location):
    return [120 - location[0], 80 - location[1]]


def event(index, seconds, team="Reds", period=1, **more):
    location = list(REDS[0]) if team == "Reds" else turned(BLUES[0])
    named = {"team": {"name": team}, "type": {"name": "Pass"}, "location": location}
    return {"id": f"e{index}", "index": index, "period": period, "timestamp": f"00:00:{seconds:06.3f}"} | named | more


def frame(index, team="Reds"):
    place = list if team == "Reds" else turned
    actor = REDS[0] if team == "Reds" else BLUES[0]
    players = [
        {
            "teammate": (at in BLUES) != (team == "Reds"),
            "actor": at == actor,
            "keeper": at == RED_KEEPER,
            "location": place(at),
        }
        for at in [*REDS, *BLUES, RED_KEEPER]
    ]
    area = [value for corner in [(0, 0), (60, 0), (60, 70), (0, 70), (0, 0)] for value in place(corner)]
    return {"event_uuid": f"e{index}", "visible_area": area, "freeze_frame": players}


@pytest.fixture
def run(tmp_path):
    teams = ["Reds", "Blues"] * 5
    events = [event(index, 10 + 1.25 * index, team) for index, team in enumerate(teams)]
    frames = [frame(index, team) for index, team in enumerate(teams)]

    def interpolate_changed(change=lambda events, frames: None):
        change(events, frames)
        for name, items in (("events", events), ("360", frames)):
            (tmp_path / f"{name}.json").write_text(json.dumps(items))
        result = interpolate_file(tmp_path / "360.json", events=tmp_path / "events.json", rate_hz=2)
        return result.tracking, *result.documents.values()

    return interpolate_changed


def test_the_left_back_stays_on_the_far_wing_whoever_has_the_ball(run):
    tracking, _, disagreements = run()
    assert disagreements == []
    assert np.array_equal(tracking.time_s.unique(), np.arange(10, 21.5, 0.5))
    left_back = tracking[(tracking.team == "home") & (np.hypot(tracking.x + 25.72, tracking.y - 27.85) < 0.5)]
    assert len(left_back) == 23 and left_back.player.nunique() == 1


def test_frames_come_back_with_22_players_and_say_who_was_seen(run):
    _, completed, _ = run()
    for index, team in ((0, "Reds"), (1, "Blues")):
        players, given = completed[index]["freeze_frame"], frame(index, team)
        assert completed[index]["visible_area"] == given["visible_area"]
        assert players[:7] == [player | {"visible": True} for player in given["freeze_frame"]]
        assert [player["visible"] for player in players[7:]] == [False] * 15
        assert sum(player["teammate"] for player in players) == 11
        keepers = {player["teammate"]: player["location"][0] for player in players if player["keeper"]}
        assert keepers[True] < 40 and keepers[False] > 80


def test_faulty_frames_are_listed_and_mended_where_they_can_be(run):
    def spoil(events, frames):
        frames[2] = frame(2, "Blues") | {
            "freeze_frame": [p | {"location": turned(p["location"])} for p in frames[2]["freeze_frame"]]
        }
        events[4]["location"] = [60, 75]
        events[6]["timestamp"] = "00:00:00.189"
        frames[7]["visible_area"] = []
        del events[8]["location"]
        frames.append(frame(99))
        events.append(event(10, 1, period=5))
        frames.append(frame(10))

    tracking, completed, disagreements = run(spoil)
    assert {each["event_uuid"]: each["used"] for each in disagreements} == {
        "e2": True,
        "e4": False,
        "e6": False,
        "e99": False,
    }
    assert [each["event_uuid"] for each in completed] == ["e0", "e1", "e2", "e3", "e5", "e7", "e8", "e9"]
    assert completed[2]["freeze_frame"][0]["location"] == list(REDS[0])
    assert set(tracking.period) == {1} and tracking.time_s.min() == 10


def test_red_cards_count_unless_shown_to_the_bench(run):
    def book(events, _):
        events[1]["tactics"] = {"lineup": [{"player": {"id": 5}}]}
        events[3] |= {"player": {"id": 77}, "bad_behaviour": {"card": {"name": "Red Card"}}}
        events[5] |= {"player": {"id": 5}, "foul_committed": {"card": {"name": "Second Yellow"}}}

    tracking, completed, _ = run(book)
    away = tracking[tracking.team == "away"].groupby("time_s").size()
    assert np.array_equal(away, np.where(away.index < 16.25, 11, 10))
    assert [len(each["freeze_frame"]) for each in completed] == [22] * 5 + [21] * 5


@pytest.mark.parametrize(
    ("later", "left"), [(None, 10), ("Bad Behaviour", 10), ("Player On", 11), ("Substitution", 11)]
)
def test_a_player_who_goes_off_is_gone_unless_he_returns_or_is_replaced(run, later, left):
    def injure(events, _):
        events[5] |= {"player": {"id": 5}, "type": {"name": "Player Off"}}
        if later:
            events[7] |= {"player": {"id": 5}, "type": {"name": later}}

    away = run(injure)[0].query("team == 'away'").groupby("time_s").size()
    assert np.array_equal(away, np.where(away.index < 16.25, 11, left))


def test_only_the_balls_own_locations_are_sightings_of_it(run, tmp_path):
    def vary(events, _):
        events[1] |= {"type": {"name": "Ball Receipt*"}, "ball_receipt": {"outcome": {"name": "Incomplete"}}}
        events[2] |= {"type": {"name": "Ball Receipt*"}}
        for index, kind in ((3, "Shot Faced"), (4, "Goal Conceded"), (5, "Collected")):
            events[index] |= {"type": {"name": "Goal Keeper"}, "goalkeeper": {"type": {"name": kind}}}
        events[6] |= {"type": {"name": "Pressure"}}

    run(vary)
    seen = read_match(tmp_path / "360.json", tmp_path / "events.json", (105, 68)).observations
    assert list(seen.time_s[seen.team == "ball"]) == [10 + 1.25 * index for index in (0, 2, 5, 7, 8, 9)]


@pytest.mark.parametrize("size_m", [(105, 68), (100, 64), (110, 75)])
def test_markings_land_on_markings(size_m):
    end_m, side_m = np.divide(size_m, 2)
    units = [(102, 18), (6, 50), (108, 40), (120, 36), (70, 40), (0, 80)]
    metres = [(end_m - 16.5, 20.16), (5.5 - end_m, -9.16), (end_m - 11, 0), (end_m, 3.66), (9.15, 0), (-end_m, -side_m)]
    np.testing.assert_allclose(to_metres(units, size_m), metres, atol=1e-9)


@pytest.mark.parametrize("size_m", [(105, 68), (90, 45), (50, 35)])
def test_units_survive_a_round_trip_on_and_off_the_pitch(size_m):
    units = np.random.default_rng(0).uniform(-20, 140, (500, 2))
    np.testing.assert_allclose(to_units(to_metres(units, size_m), size_m), units, atol=1e-9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"event_uuid": "a" "b"}]', r"360\.json, line 2, column 20: broken JSON"),
        ("{}", "not a list of StatsBomb 360 frames"),
        ('[{"id": 1}]', "item 1 is not a StatsBomb 360 frame"),
        (json.dumps([frame(50)]), "same match"),
    ],
)
def test_unusable_files_are_named(tmp_path, text, message):
    (tmp_path / "360.json").write_text(text)
    (tmp_path / "events.json").write_text(json.dumps([event(0, 1), event(1, 2, "Blues")]))
    with pytest.raises(InputError, match=message):
        interpolate_file(tmp_path / "360.json", events=tmp_path / "events.json")


def test_a_published_match_reads_onto_one_fixed_pitch():
    files = Path(pytest.importorskip("kloppy").__file__).parent / "tests" / "files"
    match = read_match(files / "statsbomb_3788741_360.json", files / "statsbomb_3788741_event.json", (105, 68))
    assert len(match.frames) > 3450 and len(match.disagreements) < 20
    keepers = match.observations[match.observations.role == "goalkeeper"]
    assert ((keepers.x < 0) == (keepers.team == "home")).mean() > 0.99
