"""Cut a match into stretches that can each be solved alone: at periods, jumps in time and sendings-off."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from interpolation.course import TEAMS, Course, Period, SendingOff
from interpolation.errors import InputError
from interpolation.match import NOBODY, OUTFIELD_PLAYERS, Group, Sightings, Stretch
from interpolation.names import Spell, assign_slots
from interpolation.views import Views

KEEPER_WEIGHT = 5.0  # in telling the ends, one sighting of a keeper counts for this many frames of outfield players
NAMED_SHARE = 0.5  # identities are taken as given when more than this share of the outfield rows has one
RIVAL_COLUMNS = [f"rival_{index}" for index in range(8)]  # each row's slot in other answers to who is who


@dataclass(frozen=True)
class Part:
    """A stretch with its place in the match."""

    stretch: Stretch
    times: pd.DataFrame  # of its output rows
    sent_off: list[SendingOff]  # so far
    spells: list[list[Spell]]  # the given names of each slot, outfield players and then keepers
    follows_on: bool  # whether play runs on from the part before


def split_match(
    observations: pd.DataFrame,
    views: pd.DataFrame,
    times: pd.DataFrame,
    pitch_size_m: tuple[float, float],
    course: Course,
) -> Iterator[Part]:
    """The parts that hold output times, in order. Each table is sorted by period and time."""
    is_named = has_names(observations)
    half_pitch_m = np.array(pitch_size_m, float) / 2
    sendings_off, breaks_s = course.sendings_off, course.breaks_s
    for period in times.period.unique():
        tables = [table[table.period == period] for table in (observations, views, times)]
        attack = course.home_attacks.get(period, 1) * np.array([1.0, -1.0])
        cuts_s = sorted({*breaks_s, *(off.time_s for off in sendings_off if off.period == period)})
        for from_s, to_s in pairwise([-np.inf, *cuts_s, np.inf]):
            seen, view, wanted = (table.iloc[slice(*table.time_s.searchsorted([from_s, to_s]))] for table in tables)
            if wanted.empty:
                continue
            gone = [off for off in sendings_off if (off.period, off.time_s) <= (period, from_s)]
            seen = seen[~_is_sent_off(seen, gone)]
            outfield, spells = _group(seen[seen.role == "player"], _outfield_counts(gone), is_named)
            keepers, keeper_spells = _keepers(seen[seen.role == "goalkeeper"], attack, is_named)
            all_s = np.r_[seen.time_s, wanted.time_s]
            balls = seen[seen.team == "ball"].drop_duplicates("time_s")
            ball, heights_m = _sightings(balls), balls.z.to_numpy(float)
            outlines = Views(view.time_s.to_numpy(float), view[["x", "y"]].to_numpy(float))
            stretch = Stretch(
                all_s.min(), all_s.max(), outfield, keepers, ball, outlines, attack, half_pitch_m, heights_m
            )
            follows_on = from_s in cuts_s and from_s not in breaks_s
            yield Part(stretch, wanted, gone, spells + keeper_spells, follows_on)


def has_names(observations: pd.DataFrame) -> bool:
    is_named = observations.player[observations.role == "player"].notna()
    return bool(is_named.mean() > NAMED_SHARE)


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


def _group(seen: pd.DataFrame, counts: Sequence[int], is_named: bool) -> tuple[Group, list[list[Spell]]]:
    sightings, teams = _sightings(seen), np.repeat(np.arange(len(TEAMS)), counts)
    if not is_named:
        return Group(teams, sightings, identified=False), [[] for _ in teams]
    spells: list[list[Spell]] = []
    for index, count in enumerate(counts):
        rows = np.flatnonzero(sightings.team == index)
        slots_of_rows, team_spells = assign_slots(seen.iloc[rows], count)
        sightings.slot[rows] = np.where(slots_of_rows == NOBODY, NOBODY, slots_of_rows + len(spells))
        spells += team_spells
    rivals = tuple(
        _with_slots(sightings, _rival_slots(seen[name], sightings.team, teams)) for name in seen.filter(RIVAL_COLUMNS)
    )
    return Group(teams, _with_slots(sightings, sightings.slot), identified=True, rivals=rivals), spells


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


def _keepers(seen: pd.DataFrame, attack: np.ndarray, is_named: bool) -> tuple[Group, list[list[Spell]]]:
    """A team has one keeper, so nothing needs assigning. Of two in a frame, he is the one nearer to his goal."""
    advance_m = seen.x * np.where(seen.team == TEAMS[0], *attack)
    seen = seen.assign(advance_m=advance_m).sort_values(["time_s", "advance_m"]).drop_duplicates(["time_s", "team"])
    sightings = _sightings(seen)
    sightings.slot[:] = sightings.team
    spells = [assign_slots(seen[seen.team == team], 1)[1][0] if is_named else [] for team in TEAMS]
    return Group(np.arange(len(TEAMS)), sightings, identified=True), spells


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
