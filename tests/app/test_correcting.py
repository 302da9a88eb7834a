"""Each correction on the tracked sample: as it shows at once, once it is linked, and in the results."""

from math import dist

import pytest

import aspogamo
from aspogamo.app import marks
from aspogamo.app.actions import ACTION, correction_for
from aspogamo.app.linked import CODE, link_and_save
from aspogamo.app.review import Review
from aspogamo.drawing.legend import hex_colour
from aspogamo.errors import Refusal
from aspogamo.football.line_up import Entry
from aspogamo.pipeline.restating import restate
from aspogamo.review.corrections import FILE_NAME, Corrections
from aspogamo.review.naming import Doubt

LINE_UP = [Entry("Martin Ødegaard", 88, "home"), Entry("Thomas Müller", 99, "away")]
FRAME, RATE_HZ = 60, 25


class Analyst:
    def __init__(self, folder):
        self.folder, self.review = folder, Review(folder)
        self.link()

    @property
    def roster(self):
        return self.review.current().roster

    def link(self):
        link_and_save(self.folder, CODE)

    def do(self, action, seen=None, **more):
        request = {"action": action, **({"pick": pick(seen)} if seen else {}), **more}
        self.review.add(correction_for(ACTION.validate_python(request), self.review, LINE_UP))

    def undo(self):
        self.review.undo(len(self.review.corrections.steps))

    def players(self, frame=FRAME, team="home"):
        """The outfield players in an analysed frame near this one, the longest tracks first."""
        people = self.roster.people_at(self.roster.rows["frame"][self.roster.rows["frame"] >= frame].min())
        players = [seen for seen in people if (seen.team, seen.role) == (team, "player")]
        return sorted(players, key=lambda seen: -len(self.roster.path(seen)))

    def now(self, *sightings):
        return [self.roster.find(seen.source_track, seen.frame).identity for seen in sightings]

    def at_once_and_linked(self):
        yield
        self.link()
        assert self.review.is_linked
        yield


def pick(seen):
    return {"track": seen.source_track, "time_s": seen.frame / RATE_HZ}


@pytest.fixture
def analyst(sample_folder):
    return Analyst(sample_folder)


def test_players_who_never_met_swap_along_their_whole_tracks_and_undo_puts_them_back(analyst):
    one, *rest = analyst.players()
    other = max(rest, key=lambda seen: dist((seen.x, seen.y), (one.x, one.y)))
    paths = analyst.roster.path(one)[::10], analyst.roster.path(other)[::10]
    analyst.do("swap", one, other=pick(other))
    for _ in analyst.at_once_and_linked():
        assert [set(analyst.now(*path)) for path in paths] == [{other.identity}, {one.identity}]
    analyst.undo()
    assert [set(analyst.now(*path)) for path in paths] == [{one.identity}, {other.identity}]


def test_players_who_met_swap_from_their_closest_approach(analyst):
    rows = analyst.roster.rows.query("role == 'player'")
    pairs = rows.merge(rows, on="frame").query("track_x < track_y and 20 < frame < 130")
    met = pairs.loc[pairs.eval("(x_x - x_y) ** 2 + (y_x - y_y) ** 2").idxmin()]
    paths = [analyst.roster.path_of(track) for track in (met.track_x, met.track_y)]
    one, other = (next(seen for seen in path if seen.frame > met.frame) for path in paths)
    analyst.do("swap", one, other=pick(other))
    around = [seen for seen in paths[0] if abs(seen.frame - met.frame) < 10]
    for _ in analyst.at_once_and_linked():
        assert analyst.now(*around) == [one.identity if seen.frame < met.frame else other.identity for seen in around]


def test_a_split_parts_a_track_and_a_merge_joins_it_again(analyst):
    seen, other, *_ = analyst.players()
    first, *_, last = analyst.roster.path(seen)
    with pytest.raises(Refusal, match="same time"):
        analyst.do("merge", seen, other=pick(other))
    assert not (analyst.folder / FILE_NAME).exists()
    analyst.do("split", seen)
    for _ in analyst.at_once_and_linked():
        assert analyst.now(first) == [seen.identity] != analyst.now(last)
    analyst.do("merge", last, other=pick(first))
    for _ in analyst.at_once_and_linked():
        assert analyst.now(first, last) == [seen.identity] * 2


def test_a_track_given_to_a_player_takes_him_from_whoever_had_him(analyst):
    one, other, *_ = analyst.players()
    analyst.do("assign", one, team="home", player=other.player)
    for _ in analyst.at_once_and_linked():
        assert analyst.now(one) == [other.identity] != analyst.now(other)
        assert analyst.roster.tracks_of("home", other.player)["confirmed"].any()


def test_a_deleted_track_is_left_out_until_it_is_given_a_team(analyst):
    seen = analyst.players()[0]
    path = analyst.roster.path(seen)[::10]
    analyst.do("delete", seen)
    for _ in analyst.at_once_and_linked():
        assert set(analyst.now(*path)) == {""}
    analyst.do("recast", seen, team="away", role="player")
    for _ in analyst.at_once_and_linked():
        assert {identity.partition("_")[0] for identity in analyst.now(*path)} == {"away"}


def test_no_name_or_number_is_given_twice_or_across_the_teams_unnoticed(analyst):
    one, other, *_ = analyst.players()
    analyst.do("name", subject=pick(one), team="home", name="Silva", number=77)
    with pytest.raises(Refusal, match="Silva already wears 77"):
        analyst.do("name", subject=other.player, team="home", name="Costa", number=77, insist=True)
    for team, name in (("home", "silva"), ("away", "Silva"), ("home", "Thomas Müller")):
        with pytest.raises(Doubt):
            analyst.do("name", subject=other.player, team=team, name=name)
    analyst.do("name", subject=other.player, team="away", name="Silva", number=77, insist=True)
    for _ in analyst.at_once_and_linked():
        assert analyst.review.current().match.names == {one.identity: "Silva", f"away_{other.player}": "Silva"}


def test_departures_a_replay_and_a_name_for_someone_never_seen_reach_the_results(analyst):
    sent_off, replaced, *_ = analyst.players()
    players = marks.overview(analyst.review, analyst.review.current())["players"]
    unseen = next(player for player in players if not player["likeness"])
    analyst.do("name", subject=unseen["ordinal"], team=unseen["team"], name="손흥민", number=70)
    analyst.do("send_off", sent_off, time_s=FRAME / RATE_HZ)
    analyst.do("substitute", replaced, time_s=FRAME / RATE_HZ)
    analyst.do("replay", from_s=4.6, to_s=3.6)
    shown = marks.window(analyst.review, analyst.review.current(), 0)["tracks"]
    assert shown and not [time_s for track in shown for time_s in track["times_s"] if 3.6 < time_s < 4.6]
    run = aspogamo.apply_corrections(analyst.folder)
    first, last = (set(run.tracking.query(f"team == 'home' and frame == {frame}")["player"]) for frame in (0, 299))
    assert (len(first), len(last)) == (11, 10)
    assert first - last >= {sent_off.identity, replaced.identity} and "home_12" in last - first
    assert run.camera["status"][[80, 100, 125]].tolist() == ["tracked", "other", "tracked"]
    assert run.match.names == {unseen["id"]: "손흥민"}
    analyst.do("live", from_s=3.6, to_s=4.6)
    assert aspogamo.apply_corrections(analyst.folder).camera["status"][100] == "tracked"


def test_events_are_added_changed_and_removed_and_follow_their_shirts(analyst, sample_run):
    kicker, taker = analyst.players()[0], analyst.players(team="away")[0]
    deed = {"type": "pass", "team": "home", "player": kicker.player, "to_team": "away", "to_player": taker.player}
    found = sample_run.events.iloc[0]
    analyst.do("mend", time_s=found["time_s"], was=found["type"])
    analyst.do("mend", time_s=kicker.frame / RATE_HZ, becomes=deed | {"type": "corner"})
    analyst.do("mend", time_s=kicker.frame / RATE_HZ, was="corner", becomes=deed | {"type": "shot", "outcome": "saved"})
    restate(analyst.folder, {"home_name": "Whites", "home_colour": hex_colour(sample_run.kit_colours["away"])})
    run = aspogamo.Run(analyst.folder)
    (told,) = run.events.query("type in ('shot', 'corner') and confidence == 1").itertuples()
    assert (told.team, told.player, told.to_player) == ("away", f"away_{kicker.player}", f"home_{taker.player}")
    assert told.outcome == "saved" and dist((told.x, told.y), (kicker.x, kicker.y)) < 1
    assert run.events.query(f"type == '{found['type']}' and abs(time_s - {found['time_s']}) < 0.2").empty
    assert (run.team_names["home"], run.kit_colours["home"]) == ("Whites", sample_run.kit_colours["away"])


def test_a_second_window_sees_the_first_ones_corrections_and_cannot_undo_them_unseen(analyst):
    one, other, *_ = analyst.players()
    second = Analyst(analyst.folder)
    analyst.do("delete", one)
    second.do("delete", other)
    assert second.now(one, other) == ["", ""]
    with pytest.raises(Refusal, match="another window"):
        analyst.review.undo(1)
    assert len(Corrections.load(analyst.folder).steps) == 2


def test_corrections_survive_a_pixel_pass_on_other_frames_with_home_and_away_exchanged(analyst, sample_video):
    seen = analyst.players()[0]
    analyst.do("name", subject=pick(seen), team="home", name="Martin Ødegaard")
    for table in analyst.folder.glob("*.csv"):  # a part may not replace the results of the whole
        table.unlink()
    run = aspogamo.track(sample_video, analyst.folder, start=1.4, end=3.4, home_colour="sky blue", workers=1)
    (player,) = run.match.names
    (found,) = run.detections.query(f"frame == {seen.frame} and player == '{player}'").itertuples()
    assert found.team == "away" and dist((found.x, found.y), (seen.x, seen.y)) < 1
