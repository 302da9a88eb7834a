"""Names for a table of observations that has none."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from interpolation.course import (
    FIRST_OUTFIELD,
    FIRST_SUBSTITUTE,
    KEEPER_NUMBER,
    TEAMS,
    Course,
    SendingOff,
    Substitution,
)
from interpolation.linking.evidence import Change, Evidence
from interpolation.linking.linker import Links, link_alone, link_outfield
from interpolation.linking.scene import Stage
from interpolation.linking.shirts import sure_numbers, table_readings, worn_chances
from interpolation.linking.spells import Spells
from interpolation.match import NOBODY, OUTFIELD_PLAYERS
from interpolation.stretches import RIVAL_COLUMNS

TRACKED_SHARE = 0.5  # with fewer tracked rows than this and no numbers, the players are only a set


def name_players(
    observations: pd.DataFrame, views: pd.DataFrame, course: Course, pitch_size_m: tuple[float, float]
) -> tuple[pd.DataFrame, Course]:
    """With each row's `player`, who is the starter of his slot, and the course with its changes and numbers.

    Where the input tells people apart, rows get their `name_confidence`. Otherwise they get the slots of rival answers.
    """
    people = observations[observations.team != "ball"]
    stage = Stage(people.assign(is_outfield=people.role == "player"), views, course, pitch_size_m)
    players, confidence = np.full(len(observations), None), np.full(len(observations), np.nan)
    rivals = np.full((len(observations), len(RIVAL_COLUMNS)), NOBODY, np.int8)
    stated, course = course.sendings_off, replace(course, sendings_off=())
    for team in TEAMS:
        squads: dict[int, Links] = {}
        own = [off for off in stated if off.team == team]
        cards = [Change(stage.clock_at(off.period, off.time_s), _slot_of(off), closes=True) for off in own]
        for role, first in (("player", FIRST_OUTFIELD), ("goalkeeper", KEEPER_NUMBER)):
            rows = np.flatnonzero((observations.team == team) & (observations.role == role))
            if len(rows):
                evidence = _evidence(stage, team, observations.iloc[rows])
                links = squads[first] = (
                    link_alone(stage.scene(team), evidence)
                    if role == "goalkeeper"
                    else link_outfield(stage.scene(team), evidence, OUTFIELD_PLAYERS, cards)
                )
                names = np.array([*(f"{team}_{first + slot}" for slot in range(OUTFIELD_PLAYERS)), None])
                players[rows], confidence[rows] = names[links.slots][links.of_row], links.confidence[links.of_row]
                chosen = np.linspace(0, len(links.draws) - 1, len(RIVAL_COLUMNS)).astype(int)
                rivals[rows] = links.draws[chosen].T[links.of_row]
        course = _with_team(course, team, squads, stage, own)
    named = observations.assign(player=pd.Categorical(players))
    if people.track.notna().mean() >= TRACKED_SHARE or people.number.notna().any():
        return named.assign(name_confidence=confidence), course
    return named.assign(**dict(zip(RIVAL_COLUMNS, rivals.T, strict=True))), course


def numbers_worn(observations: pd.DataFrame) -> dict[str, int]:
    """Of players who have names already."""
    numbers: dict[str, int] = {}
    table = observations.reindex(columns=["time_s", "team", "player", "number"]).dropna()
    for _, rows in table.groupby("team", observed=True):
        players, names = pd.factorize(rows.player)
        read, log_ratios = table_readings(rows.number.to_numpy(float), rows.time_s.to_numpy(float), players)
        totals = (players[read] == np.arange(len(names))[:, None]) @ log_ratios[:]
        numbers |= {str(names[player]): number for player, number in sure_numbers(worn_chances(totals)).items()}
    return numbers


def _evidence(stage: Stage, team: str, rows: pd.DataFrame) -> Evidence:
    """A track's id may be used again after a break."""
    clock_s = stage.clock_s(rows)
    track = pd.factorize(rows.track)[0]
    track = np.where(track == NOBODY, NOBODY, track + (track.max() + 1) * stage.stretch_at(clock_s))
    readings = table_readings(rows.number.to_numpy(float, na_value=np.nan), clock_s, track)
    return Evidence(clock_s, stage.own_xy(team, rows), rows.sigma_m.to_numpy(float), track, readings)


def _slot_of(off: SendingOff) -> int:
    """If it names a starter as a first answer did."""
    found = re.fullmatch(rf"{off.team}_(\d+)", off.player or "")
    return int(found[1]) - FIRST_OUTFIELD if found and FIRST_OUTFIELD <= int(found[1]) < FIRST_SUBSTITUTE else NOBODY


def _with_team(course: Course, team: str, squads: dict[int, Links], stage: Stage, stated: list[SendingOff]) -> Course:
    """With one team's changes and numbers. `squads` are by their first ordinals."""
    sizes = {FIRST_OUTFIELD: OUTFIELD_PLAYERS, KEEPER_NUMBER: 1}
    names = {first: [f"{team}_{first + slot}" for slot in range(sizes[first])] for first in squads}  # by spell
    substitutions: list[Substitution] = []
    sendings_off = []
    waiting = sorted(stated, key=lambda off: (off.period, off.time_s))
    for change, first in sorted((change, first) for first, links in squads.items() for change in links.changes):
        earlier = Spells(sizes[first], [other for other in squads[first].changes if other < change])
        player = names[first][earlier.at(np.array([np.inf]))[0, change.slot]]
        if not change.closes:
            names[first].append(f"{team}_{FIRST_SUBSTITUTE + len(substitutions)}")
            substitutions.append(Substitution(team, *stage.moment(change.clock_s), player, names[first][-1]))
        elif waiting and stage.clock_at(waiting[0].period, waiting[0].time_s) == change.clock_s:
            sendings_off.append(replace(waiting.pop(0), player=player))
        else:
            sendings_off.append(SendingOff(team, *stage.moment(change.clock_s), player))
    numbers = {
        names[first][spell]: number for first, links in squads.items() for spell, number in links.numbers.items()
    }
    return replace(
        course,
        sendings_off=(*course.sendings_off, *sendings_off, *waiting),
        substitutions=(*course.substitutions, *substitutions),
        numbers=course.numbers | numbers,
    )
