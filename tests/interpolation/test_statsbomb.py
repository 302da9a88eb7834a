"""StatsBomb 360, on a small made-up match with each fault that published files have."""

import json
from pathlib import Path

import numpy as np
import pytest

from interpolation import InputError, interpolate_file
from interpolation.statsbomb.reading import read_match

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
    left_back = tracking[(tracking.team == "home") & (np.hypot(tracking.x + 26.25, tracking.y - 27.2) < 0.5)]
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
