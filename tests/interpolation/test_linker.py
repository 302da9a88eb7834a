"""Who is who, from tracks that end wherever a player leaves the view."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from interpolation import Course, InputError, interpolate_file, solve
from interpolation.linking.chain import Chain, Clues
from interpolation.linking.evidence import Evidence
from interpolation.linking.scene import Stage
from interpolation.linking.spells import Spells
from interpolation.linking.travel import motion_score, unseen_score
from interpolation.match import RADIUS_PER_SIGMA
from interpolation.mistakes import MISTAKEN_SIGMA_M, doubts_in, with_mistakes

SHIRTS = {
    f"{team}_{ordinal}": 3 * ordinal + odd for odd, team in enumerate(("home", "away")) for ordinal in range(1, 13)
}


def front_end(observations):
    """Tracks, and a reading in one row of twenty, one in six of them wrong. The names move to `truth`."""
    random, rows = np.random.default_rng(0), observations.sort_values(["player", "time_s"], ignore_index=True)
    rows["track"] = ((rows.player != rows.player.shift()) | (rows.time_s.diff() > 0.6)).cumsum()
    numbers = rows.player.map(SHIRTS).mask(random.random(len(rows)) < 1 / 6, random.integers(1, 60, len(rows)))
    return rows.assign(number=numbers.where(random.random(len(rows)) < 0.05)).rename(columns={"player": "truth"})


def numbers_given(rows, tracking, course):
    """For each sighting of an outfield player, the number of whoever is nearest to it."""
    pairs = rows[rows.role == "player"].merge(tracking, on=["time_s", "team"], suffixes=("", "_found"))
    pairs = pairs.loc[
        np.hypot(pairs.x - pairs.x_found, pairs.y - pairs.y_found).groupby([pairs.time_s, pairs.truth]).idxmin()
    ]
    return pairs.assign(given=pairs.player.astype(str).map(course.numbers))


@pytest.fixture(scope="module")
def long_broadcast(match):
    return type(match).play(seconds=420).broadcast(rate_hz=2, named=True, noise_m=0.1)


def test_a_new_number_is_a_substitute_ten_men_leave_no_ghost_and_a_long_absence_is_neither(long_broadcast):
    observations, views = long_broadcast
    observations = observations.assign(
        player=observations.player.mask((observations.player == "home_7") & (observations.time_s > 200), "home_12")
    )
    is_gone = (observations.player == "away_8") & (observations.time_s > 180)
    is_unseen = observations.player.isin(["home_3", "home_7", "home_12"]) & observations.time_s.between(190, 210)
    is_unseen |= (observations.player == "home_3") & observations.time_s.between(150, 300)
    rows = front_end(observations[~is_gone & ~is_unseen])
    tracking, course = solve(rows, views, Course(), rate_hz=2)

    (change,), (card,) = course.substitutions, course.sendings_off
    assert (course.numbers[change.player], course.numbers[change.substitute]) == (SHIRTS["home_7"], SHIRTS["home_12"])
    assert course.numbers[card.player] == SHIRTS["away_8"]
    assert abs(change.time_s - 200) < 30 and abs(card.time_s - 180) < 30
    assert tracking.query("time_s == 400").team.value_counts().to_dict() == {"home": 11, "away": 10, "ball": 1}
    seen = numbers_given(rows, tracking, course)
    assert (seen.given == seen.truth.map(SHIRTS)).mean() > 0.95


def test_tracks_that_changed_person_are_split_and_a_short_clip_has_no_changes(match):
    observations, views = match.broadcast(rate_hz=2, named=True, noise_m=0.1)
    rows = front_end(observations)
    now = rows[(rows.time_s == 60) & (rows.team == "home") & (rows.role == "player")].track[:2].tolist()
    rows.loc[rows.time_s >= 60, "track"] = rows.track.replace(dict(zip(now, now[::-1], strict=True)))
    tracking, course = solve(rows, views, Course(), rate_hz=2)
    seen = numbers_given(rows, tracking, course)
    assert seen[seen.track.isin(now)].groupby("truth").player.nunique().tolist() == [1, 1]
    assert not course.substitutions and not course.sendings_off
    assert (seen.given.dropna() == seen.truth.map(SHIRTS)[seen.given.notna()]).all() and seen.given.notna().mean() > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_dealing_agrees_with_trying_every_way(seed):
    random = np.random.default_rng(seed)
    clock_s = (np.sort(random.uniform(0, 25, 6))[:, None] + np.arange(4)).ravel()
    xy = random.normal(0, 6, (6, 2)).repeat(4, axis=0) + random.normal(0, 0.3, (24, 2))
    rows = pd.DataFrame({"period": 1, "time_s": clock_s, "x": xy[:, 0], "y": xy[:, 1], "is_outfield": True})
    stage = Stage(rows.sort_values("time_s"), rows[:0], Course(), (105, 68))
    evidence = Evidence(stage.clock_s(rows), xy, np.full(24, 0.3), np.arange(24) // 4)
    chain = Chain(Clues(stage.scene("home"), evidence, 2, may_cut=False), Spells(2), seed)
    fits, travel = chain.fits(), chain.travel()

    def score(slots):
        total = fits[np.arange(6), slots].sum()
        for slot in (0, 1):
            own = [-1, *np.flatnonzero(np.array(slots) == slot).tolist(), -1]
            total += sum(unseen_score(travel, own[at], own[at + 1], slot) for at in range(len(own) - 1))
            total += sum(motion_score(*travel[:4], own[at], own[at + 1], slot) for at in range(len(own) - 2))
        return total

    scores = [score(list(slots)) for slots in product((-1, 0, 1), repeat=6)]
    assert chain.log_likelihood(chain.spells) == pytest.approx(np.logaddexp.reduce(scores), abs=0.05)
    chain.deal(1e-3, at_once=True)
    assert score(chain.slots) == pytest.approx(max(scores))


@pytest.mark.parametrize("confidence", [1.0, 0.95, 0.8, 0.3])
def test_the_radius_holds_nine_in_ten_when_the_name_may_be_wrong(confidence):
    row = pd.DataFrame({"period": [1], "time_s": 0.0, "team": "home", "player": "home_2"})
    doubts = doubts_in(row.assign(name_confidence=confidence))
    radius_m = with_mistakes(row.assign(error_m=2 * RADIUS_PER_SIGMA), doubts).error_m[0]
    random = np.random.default_rng(0)
    errors_m = random.normal(0, 2, (2, 20_000))
    errors_m += random.normal(0, MISTAKEN_SIGMA_M, errors_m.shape) * (random.random(20_000) > confidence)
    assert (np.hypot(*errors_m) <= radius_m).mean() == pytest.approx(0.9, abs=0.01)


def test_named_players_get_their_numbers_and_a_number_must_be_whole(match, tmp_path):
    rows = match.truth[match.truth.time_s.isin(range(5))]
    rows = rows.assign(number=rows.player.map({"home_2": 9, "away_2": 9, "home_3": 23}))
    rows.to_csv(path := tmp_path / "observations.csv", index=False)
    assert interpolate_file(path).course.numbers == {"home_2": 9, "away_2": 9, "home_3": 23}
    rows.assign(number=rows.number / 2).to_csv(path, index=False)
    with pytest.raises(InputError, match="whole shirt number"):
        interpolate_file(path)
