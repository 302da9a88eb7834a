"""Shirt numbers in a video: substitutions that they show, the user's word on those, and the line-up."""

import numpy as np
import pytest

from aspogamo.errors import InputError
from aspogamo.football.match import Match
from aspogamo.football.people import AWAY, HOME
from aspogamo.identity.constraints import Constraints, Label, TrackAtFrame
from aspogamo.identity.linking import NO_CONSTRAINTS, Unaided
from aspogamo.pipeline.teams import kits_by_numbers, read_squads, with_listed_names
from aspogamo.settings import load_settings
from interpolation import Period, Substitution

PLACES = [(x, y) for x in (-20, 0) for y in (-24, -12, 0, 12, 24)]
SHOTS, SHOT_S = 8, 20


@pytest.fixture
def tracks(scene, monkeypatch):
    """Everyone in each shot. Home wears 1 to 10, but 6 gives way to 14 at half-way; away wears 21 to 30."""
    walks, shirts = [], []
    for shot in range(SHOTS):
        home = [14 if number == 6 and shot >= SHOTS / 2 else number for number in range(1, 11)]
        for kit, side, numbers in ((HOME, 1, home), (AWAY, -1, range(21, 31))):
            places = np.multiply(PLACES, side)
            walks += [(kit, shot * SHOT_S, shot * SHOT_S + 10, place, place + 1, shot) for place in places]
            shirts += numbers

    def readings(table):
        rows = np.flatnonzero(table.groupby("track").cumcount().isin([5, 25]))
        return rows, np.where(np.arange(100) == np.array(shirts)[table.track.to_numpy()[rows], None], 4.0, -3.0)

    for module in ("aspogamo.identity.answer", "aspogamo.pipeline.teams"):
        monkeypatch.setattr(f"{module}.number_readings", readings)
    return scene.tracks(*walks)


def test_a_substitution_is_found_and_counts_once_when_marked_too(tracks):
    periods = (Period(1, 0, SHOTS * SHOT_S, 1),)
    unaided = Unaided(tracks, Match(periods))
    linked = unaided.corrected(Match(periods), NO_CONSTRAINTS)
    (found,), numbers = linked.match.substitutions, linked.match.numbers
    assert (numbers[found.player], numbers[found.substitute], found.substitute) == (6, 14, "home_31")
    assert 70 < found.time_s < 80 and sorted(numbers.values()) == [*range(1, 11), 14, *range(21, 31)]

    same = Substitution("home", 1, 72.0, found.player, "home_12")
    again = unaided.corrected(Match(periods, substitutions=(same,)), NO_CONSTRAINTS)
    assert again.match.substitutions == (same,) and again.match.numbers["home_12"] == 14

    four = next(player for player, number in numbers.items() if number == 4)
    other = Substitution("home", 1, 35.0, four, "home_12")
    assert unaided.corrected(Match(periods, substitutions=(other,)), NO_CONSTRAINTS).match.substitutions == (
        other,
        found,
    )

    first = linked.links.iloc[0]
    label = Label(TrackAtFrame(first.source_track, first.first_frame), first.team, first.role, first.player)
    confirmed = unaided.corrected(Match(periods), Constraints(labels=(label,))).links
    assert confirmed.confirmed.sum() == 1 and confirmed.player.equals(linked.links.player)


def squads(tmp_path, text):
    (path := tmp_path / "line_up.csv").write_text(text)
    return read_squads(load_settings(line_up=path))


@pytest.mark.parametrize("is_crossed", [False, True])
def test_a_line_up_tells_the_kits_apart_and_names_teams_and_players(tracks, tmp_path, is_crossed):
    clubs = ["Reds,4,Ana\nReds,5,Bo\nReds,6,Cy\n", "Blues,27,Di\nBlues,28,Ed\nBlues,29,Flo\n"][
        :: -1 if is_crossed else 1
    ]
    entries, names = squads(tmp_path, "team,number,name\n" + "".join(clubs))
    reds = "away" if is_crossed else "home"
    assert names[reds] == "Reds" and kits_by_numbers(tracks, entries) == reds
    numbers = {f"{reds}_2": 5, f"{reds}_3": 27}
    assert with_listed_names(Match(line_up=tuple(entries), numbers=numbers)).names == {f"{reds}_2": "Bo"}


def test_a_line_up_that_could_be_either_way_round_tells_nothing(tracks, tmp_path):
    entries, _ = squads(tmp_path, "team,number,name\nReds,4,Ana\nBlues,4,Di\n")
    assert kits_by_numbers(tracks, entries) is None


@pytest.mark.parametrize(
    "text", ["team,number,name\nA,1,Al\nB,1,Bo\nC,1,Cy\n", "team,name\nA,Al\n", "colour,size\nred,4\n"]
)
def test_a_line_up_that_cannot_be_used_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"line_up\.csv"):
        squads(tmp_path, text)
