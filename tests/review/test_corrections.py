import json

import numpy as np
import pandas as pd
import pytest

from aspogamo.errors import InputError
from aspogamo.identity.constraints import Label, TrackAtFrame
from aspogamo.review.corrections import FILE_NAME, Anchor, Claim, Correction, Corrections, Leaving, Name

RED, BLUE = (30, 30, 200), (200, 80, 20)


def panning_tracks(ids, frames):
    """People 60 px apart and 50 px tall, whom a quick pan moves by 15 px a frame."""
    rows = [(frame, track, 60 * place + 15 * frame, 100, 20, 50) for place, track in enumerate(ids) for frame in frames]
    return pd.DataFrame(rows, columns=["frame", "track", "left", "top", "width", "height"])


def anchor_on(place, frame):
    return Anchor(frame, 60 * place + 15 * frame + 10, 125)


@pytest.mark.parametrize("seed", range(5))
def test_a_correction_finds_its_person_when_tracks_are_renumbered_and_other_frames_analysed(seed):
    random = np.random.default_rng(seed)
    ids, place, frame = random.permutation(8).tolist(), int(random.integers(8)), int(random.integers(10, 40))
    tracks = panning_tracks(ids, range(int(random.integers(3)), 60, int(random.integers(2, 8))))
    corrections = Corrections().then(Correction("", claims=(Claim(anchor_on(place, frame), "home", None, 7),)))
    _, constraints, warnings = corrections.applied_to(tracks, 60)
    assert constraints.labels == (Label(TrackAtFrame(ids[place], frame), "home", None, 7),)
    assert not warnings


def test_a_correction_that_has_lost_one_of_its_people_is_left_out_whole_and_reported():
    swap = Correction("swap them", splits=(anchor_on(0, 9), anchor_on(5, 9)))
    corrections = Corrections((swap, Correction("delete", deletions=(anchor_on(1, 9),))))
    _, constraints, warnings = corrections.applied_to(panning_tracks([4, 6], range(0, 30, 3)), 30)
    assert (constraints.splits, constraints.deletions) == ((), (TrackAtFrame(6, 9),))
    assert len(warnings) == 1 and "Correction 1 (swap them)" in warnings[0]


def test_a_substitute_keeps_the_name_when_an_earlier_substitution_is_marked_afterwards():
    corrections = Corrections(
        (
            Correction("", leaving=Leaving("home", 5, 9000, True)),
            Correction("", name=Name("home", 12, "Late")),
            Correction("", leaving=Leaving("home", 12, 9500, False)),
            Correction("", leaving=Leaving("home", 6, 4000, True)),
            Correction("", name=Name("home", 12, "Early")),
        )
    )
    assert {player: given.name for (_, player), given in corrections.names.items()} == {12: "Early", 13: "Late"}
    assert Leaving("home", 13, 9500, False) in corrections.departures


def test_the_file_gives_back_what_was_saved(tmp_path):
    named = Correction(
        "name", claims=(Claim(anchor_on(1, 3), "away", "player", 4),), name=Name("away", 4, "Modrić", 10)
    )
    corrections = Corrections((named, Correction("replay", replay=(0, 40))))
    corrections.save(tmp_path)
    loaded = Corrections.load(tmp_path)
    assert loaded == corrections
    assert loaded.in_replay(np.array([0, 40, 41])).tolist() == [True, True, False]


def test_corrections_stay_with_the_shirts_when_home_and_away_are_exchanged(tmp_path):
    named = Correction("", claims=(Claim(anchor_on(1, 3), "home", None, 4),), name=Name("home", 4, "Red player"))
    Corrections.load(tmp_path, {"home": RED, "away": BLUE}).then(named).save(tmp_path)
    assert list(Corrections.load(tmp_path, {"home": (40, 25, 190), "away": BLUE}).names) == [("home", 4)]
    exchanged = Corrections.load(tmp_path, {"home": BLUE, "away": RED})
    assert (list(exchanged.names), exchanged.steps[0].claims[0].team) == ([("away", 4)], "away")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 99}, "format 99"),
        ({"steps": [{"summary": "", "replays": [1, 2]}]}, "steps.0.replays"),
        ({"steps": [{"summary": "", "replay": "soon"}]}, "steps.0.replay"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_in_one_line(tmp_path, change, cause):
    Corrections().save(tmp_path)
    path = tmp_path / FILE_NAME
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=cause) as refusal:
        Corrections.load(tmp_path)
    assert "\n" not in str(refusal.value)
