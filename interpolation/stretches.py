"""Cut a match into stretches that can each be solved alone: at periods, jumps in time and sendings-off.

A long stretch is solved in windows that overlap, so that the memory needed does not follow its length.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from interpolation.course import TEAMS, Course, Period, SendingOff
from interpolation.errors import InputError
from interpolation.match import NOBODY, OUTFIELD_PLAYERS, Group, Sightings, Stretch
from interpolation.names import Slots, Spell, assign_slots
from interpolation.views import Views
from interpolation.windows import between

KEEPER_WEIGHT = 5.0  # in telling the ends, one sighting of a keeper counts for this many frames of outfield players
NAMED_SHARE = 0.5  # identities are taken as given when more than this share of the outfield rows has one
RIVAL_COLUMNS = [f"rival_{index}" for index in range(8)]  # each row's slot in other answers to who is who
MARGIN_S = 180.0  # a window is also given the sightings this far beyond each end
FADE_S = 20.0  # for so long two windows share their output times, and the paths pass from one to the other


@dataclass(frozen=True)
class Part:
    """A stretch, or a window of one, with its place in the match."""

    stretch: Stretch
    times: pd.DataFrame  # of its output rows
    sent_off: list[SendingOff]  # so far
    spells: list[list[Spell]]  # the given names of each slot, outfield players and then keepers
    follows_on: bool  # whether play runs on from the part before
    is_first: bool  # of its stretch's windows
    shared: int  # how many of its last times the next window has too


def split_match(
    observations: pd.DataFrame,
    views: pd.DataFrame,
    times: pd.DataFrame,
    pitch_size_m: tuple[float, float],
    course: Course,
    window_s: float = np.inf,
) -> Iterator[Part]:
    """The parts that hold output times, in order. Each table is sorted by period and time."""
    is_named = has_names(observations)
    half_pitch_m = np.array(pitch_size_m, float) / 2
    sendings_off, breaks_s = course.sendings_off, course.breaks_s
    for period in times.period.unique():
        tables = [between(table, "period", period, period + 1) for table in (observations, views, times)]
        attack = course.home_attacks.get(period, 1) * np.array([1.0, -1.0])
        cuts_s = sorted({*breaks_s, *(off.time_s for off in sendings_off if off.period == period)})
        for from_s, to_s in pairwise([-np.inf, *cuts_s, np.inf]):
            seen, view, wanted = (between(table, "time_s", from_s, to_s) for table in tables)
            if wanted.empty:
                continue
            gone = [off for off in sendings_off if (off.period, off.time_s) <= (period, from_s)]
            slots = _slots(seen, gone, attack, is_named)
            spells = [held for each in slots.values() for held in each.spells]
            follows_on, is_first = from_s in cuts_s and from_s not in breaks_s, True
            outfield_s = seen.time_s[(seen.role == "player") & ~_is_sent_off(seen, gone)].iloc[:1].tolist()
            origin_s = min(outfield_s or [*seen.time_s.iloc[:1], wanted.time_s.iloc[0]])
            for start_s, stop_s in pairwise(_seams_s(wanted.time_s, window_s)):
                own = between(wanted, "time_s", start_s - FADE_S / 2, stop_s + FADE_S / 2)
                if own.empty:
                    continue
                near, outlines = (
                    between(each, "time_s", start_s - MARGIN_S, stop_s + MARGIN_S) for each in (seen, view)
                )
                near = near[~_is_sent_off(near, gone)]
                stretch = _stretch(near, outlines, own, slots, is_named, attack, half_pitch_m, origin_s)
                shared = int((own.time_s >= stop_s - FADE_S / 2).sum())
                yield Part(stretch, own, gone, spells, follows_on, is_first, shared)
                is_first = False


def _seams_s(times_s: pd.Series, window_s: float) -> list[float]:
    """Between windows of equal length. One that is cut in two must be longer than the margins that this costs."""
    first_s, last_s = times_s.iloc[[0, -1]]
    count = max(int(np.ceil((last_s - first_s - 2 * MARGIN_S) / window_s)), 1)
    return [-np.inf, *np.linspace(first_s, last_s, count + 1)[1:-1], np.inf]


def _slots(
    seen: pd.DataFrame, gone: Sequence[SendingOff], attack: np.ndarray, is_named: bool
) -> dict[tuple[str, str], Slots]:
    """By role and team, for a whole stretch: outfield players and then keepers."""
    named = seen.iloc[: len(seen) * is_named][["time_s", "team", "role", "player", "x", "y"]]
    is_on = ~_is_sent_off(named, gone)
    is_outfield = is_on & (named.role == "player")
    keepers = _one_keeper(named[is_on & (named.role == "goalkeeper")], attack)
    return {
        ("player", team): assign_slots(named[is_outfield & (named.team == team)], count)
        for team, count in zip(TEAMS, _outfield_counts(gone), strict=True)
    } | {("goalkeeper", team): assign_slots(keepers[keepers.team == team], 1) for team in TEAMS}


def _stretch(
    seen: pd.DataFrame,
    views: pd.DataFrame,
    times: pd.DataFrame,
    slots: dict[tuple[str, str], Slots],
    is_named: bool,
    attack: np.ndarray,
    half_pitch_m: np.ndarray,
    origin_s: float,
) -> Stretch:
    outfield = _group(seen[seen.role == "player"], [slots["player", team] for team in TEAMS], is_named)
    keepers = _sightings(_one_keeper(seen[seen.role == "goalkeeper"], attack))
    keepers.slot[:] = keepers.team
    balls = seen[seen.team == "ball"].drop_duplicates("time_s")
    all_s = np.r_[seen.time_s, times.time_s]
    return Stretch(
        start_s=all_s.min(),
        end_s=all_s.max(),
        outfield=outfield,
        keepers=Group(np.arange(len(TEAMS)), keepers, identified=True),
        ball=_sightings(balls),
        views=Views(views.time_s.to_numpy(float), views[["x", "y"]].to_numpy(float)),
        attack=attack,
        half_pitch_m=half_pitch_m,
        ball_heights_m=balls.z.to_numpy(float),
        origin_s=origin_s,
    )


def has_names(observations: pd.DataFrame) -> bool:
    is_outfield = (observations.role == "player").to_numpy()
    return bool((observations.player.notna().to_numpy() & is_outfield).sum() > NAMED_SHARE * is_outfield.sum())


def periods_in(observations: pd.DataFrame) -> tuple[Period, ...]:
    """The periods and the ends of an input that does not state them."""
    players = observations[["period", "time_s", "team", "role", "x"]]
    return tuple(
        Period(int(seen.period.iloc[0]), float(seen.time_s.min()), float(seen.time_s.max()), _home_attacks(seen))
        for _, seen in players.groupby("period")
    )


def _home_attacks(seen: pd.DataFrame) -> int:
    """A team defends the end that its keeper stands in, and that its last defender is nearer than any opponent."""
    towards_home_goal = np.where(seen.team == "home", 1, -1) * np.sign(seen.x)
    votes = KEEPER_WEIGHT * towards_home_goal[seen.role == "goalkeeper"].sum()
    home, away = (seen[(seen.team == team) & (seen.role == "player")].groupby("time_s").x for team in TEAMS)
    votes += sum(np.sign(home.agg(measure) - away.agg(measure)).sum() for measure in ("min", "mean", "max")) / 3
    return -1 if votes > 0 else 1


def _outfield_counts(gone: Sequence[SendingOff]) -> list[int]:
    counts = [OUTFIELD_PLAYERS - sum(off.team == team for off in gone) for team in TEAMS]
    if min(counts) < 1:
        raise InputError("the sendings-off leave a team with no outfield player")
    return counts


def _is_sent_off(seen: pd.DataFrame, gone: Sequence[SendingOff]) -> np.ndarray:
    rows = [(seen.team == off.team) & (seen.player == off.player) for off in gone if off.player is not None]
    return np.reshape(rows, (len(rows), len(seen))).sum(axis=0) > 0


def _group(seen: pd.DataFrame, slots: Sequence[Slots], is_named: bool) -> Group:
    sightings, teams = _sightings(seen), np.repeat(np.arange(len(TEAMS)), [len(own.spells) for own in slots])
    if not is_named:
        return Group(teams, sightings, identified=False)
    for team, own in enumerate(slots):
        rows = np.flatnonzero(sightings.team == team)
        within_team = seen.player.iloc[rows].map(own.of_name).astype(float)
        sightings.slot[rows] = (within_team + teams.searchsorted(team)).fillna(NOBODY).to_numpy(int)
    rivals = tuple(
        _with_slots(sightings, _rival_slots(seen[name], sightings.team, teams)) for name in seen.filter(RIVAL_COLUMNS)
    )
    return Group(teams, _with_slots(sightings, sightings.slot), identified=True, rivals=rivals)


def _rival_slots(given: pd.Series, teams_of_rows: np.ndarray, teams: np.ndarray) -> np.ndarray:
    """In any order: a rival answer counts as a set."""
    slots = np.full(len(given), NOBODY)
    for team in range(len(TEAMS)):
        rows, own = np.flatnonzero((teams_of_rows == team) & (given != NOBODY)), np.flatnonzero(teams == team)
        slots[rows] = np.r_[own, NOBODY][pd.factorize(given.iloc[rows])[0].clip(max=len(own))]
    return slots


def _with_slots(sightings: Sightings, slots: np.ndarray) -> Sightings:
    repeated = pd.DataFrame({"time_s": sightings.time_s, "slot": slots}).duplicated().to_numpy()
    return replace(sightings, slot=slots)[(slots != NOBODY) & ~repeated]


def _one_keeper(seen: pd.DataFrame, attack: np.ndarray) -> pd.DataFrame:
    """A team has one keeper, so nothing needs assigning. Of two in a frame, he is the one nearer to his goal."""
    advance_m = seen.x * np.where(seen.team == TEAMS[0], *attack)
    return seen.assign(advance_m=advance_m).sort_values(["time_s", "advance_m"]).drop_duplicates(["time_s", "team"])


def _sightings(seen: pd.DataFrame) -> Sightings:
    return Sightings(
        time_s=seen.time_s.to_numpy(float),
        xy=np.ascontiguousarray(seen[["x", "y"]], float),
        sigma_m=seen.sigma_m.to_numpy(float),
        visible=seen.visible.to_numpy(bool),
        team=(seen.team == TEAMS[1]).to_numpy(np.int8),
        track=pd.factorize(seen.track)[0],
        slot=np.full(len(seen), NOBODY),
    )
