"""Handing each squad's tracklets to the linker, and keeping what it says by row of the table of tracks."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from aspogamo.football.match import Match
from aspogamo.identity.assignment import NO_SLOT, Assignment
from aspogamo.identity.looks import look_vectors
from aspogamo.identity.shirt_numbers import clear_numbers, number_readings
from aspogamo.identity.squads import SQUADS
from aspogamo.scratch import ScratchArray, Table
from interpolation.linking.evidence import Change, Evidence, Looks, Orders, Readings
from interpolation.linking.linker import Links, link_alone, link_outfield, relink_outfield
from interpolation.linking.scene import Stage
from interpolation.match import NOBODY
from interpolation.parts import Picked

EMPTY_STAGE = pd.DataFrame({"period": [1], "time_s": 0.0, "x": 0.0, "y": 0.0, "is_outfield": True})
UNSURE_LINK = 0.7  # where a track is less likely than this to be still the same person, it is shown as two


class Case:
    """All that the linker is told of a video, whatever the user says."""

    def __init__(self, assignment: Assignment, tracks: Table, views: pd.DataFrame, match: Match) -> None:
        """`views` has time_s, x and y."""
        self._tracks, self._match, self.periods = tracks, match, match.period_at(tracks["time_s"].to_numpy())
        self.readings, self.numbers = Readings(*number_readings(tracks)), ScratchArray(clear_numbers(tracks))
        self._look_vectors, weights = look_vectors(tracks)
        self._look_weights = ScratchArray(weights)
        people, views = self._people(assignment), views.assign(period=match.period_at(views.time_s.to_numpy()))
        size_m = match.pitch.length_m, match.pitch.width_m
        self.stage = Stage(people if len(people) else EMPTY_STAGE, views[views.period > 0], match, size_m)

    def evidence(self, team: str, rows: np.ndarray, tracklets: np.ndarray) -> Evidence:
        table, listed = self._places(rows), self._match.line_up
        return Evidence(
            self.stage.clock_s(table),
            self.stage.own_xy(team, table),
            self._tracks["sigma_m"].to_numpy()[rows].astype(float),
            tracklets,
            self.readings.among(rows),
            Looks(Picked(self._look_vectors, rows), self._look_weights[:][rows]),
            self._tracks["score"].to_numpy()[rows],
            tuple(entry.number for entry in listed if entry.team in (team, "") and entry.number is not None),
        )

    def _people(self, assignment: Assignment) -> pd.DataFrame:
        """Everyone in a period, in order of time."""
        is_outfield = np.array([squad.size > 1 for squad in SQUADS] + [False])[assignment.squads]
        is_shown = np.zeros(len(self.periods), bool)
        is_shown[assignment.tracklets.rows] = is_outfield[assignment.tracklets.of_row]
        rows = np.argsort(self._tracks["frame"].to_numpy(), kind="stable").astype(np.int32)
        rows = rows[self.periods[rows] > 0]
        return self._places(rows).assign(is_outfield=is_shown[rows])

    def _places(self, rows: np.ndarray) -> pd.DataFrame:
        columns = {name: self._tracks[name].to_numpy()[rows] for name in ("time_s", "x", "y")}
        return pd.DataFrame(columns | {"period": self.periods[rows]}, copy=False)


@dataclass(frozen=True)
class Answer:
    """Arrays have a value for each row of the table."""

    squads: np.ndarray
    slots: np.ndarray  # NO_SLOT for a row that is left out
    pieces: np.ndarray  # the linker's tracklet, in its squad's `links`
    confidence: np.ndarray
    links: dict[int, Links]  # by squad

    def cuts(self) -> list[int]:
        """The rows at which a track passes to another player, or may well do so."""
        is_cut = (np.diff(self.squads) == 0) & (np.diff(self.pieces) != 0)
        rows = 1 + np.flatnonzero(is_cut)
        is_doubtful = self.same_chance(rows - 1, rows) < UNSURE_LINK
        return rows[(self.slots[rows] != self.slots[rows - 1]) | (is_doubtful & (self.slots[rows] != NO_SLOT))].tolist()

    def same_chance(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """That pairs of rows in one squad are one person."""
        chances = np.ones(len(rows))
        for squad, links in self.links.items():
            own = (self.squads[rows] == squad) & (self.pieces[rows] != self.pieces[others])
            chances[own] = links.same_chance(self.pieces[rows[own]].astype(int), self.pieces[others[own]].astype(int))
        return chances


def answer(
    case: Case, assignment: Assignment, first: Answer | None = None, changes: dict[int, list[Change]] | None = None
) -> Answer:
    """Unaided; or from a `first` answer, with the `changes` of each squad given."""
    tracklets, count = assignment.tracklets, len(case.periods)
    squads, slots = np.full((2, count), NOBODY, np.int8)
    found = Answer(squads, slots, np.full(count, NOBODY, np.int32), np.ones(count, np.float32), {})
    is_in_play = case.periods[tracklets.rows] > 0
    for squad, (team, *_, size) in enumerate(SQUADS):
        is_member = (assignment.squads == squad)[tracklets.of_row] & is_in_play
        rows, owners = tracklets.rows[is_member], tracklets.of_row[is_member]
        if not len(rows):
            continue
        scene, evidence = case.stage.scene(team), partial(case.evidence, team, rows, owners)
        given = None if changes is None else changes.get(squad, [])
        if size == 1:
            links = link_alone(scene, evidence(), given, assignment.is_wanted[owners])
        elif first is None:
            links = link_outfield(scene, evidence(), size)
        else:
            sources = tracklets.column("track", tracklets.first)
            follows = np.where(np.diff(sources, prepend=-1) == 0, np.arange(len(sources)) - 1, NOBODY)
            orders = Orders(
                np.where(first.squads[rows] == squad, first.slots[rows], NOBODY),
                *(part[owners] for part in (assignment.pinned, assignment.is_wanted, follows, tracklets.follows_split)),
            )
            links = relink_outfield(scene, evidence(), size, given or [], orders)
        found.links[squad], found.squads[rows], found.pieces[rows] = links, squad, links.of_row
        found.slots[rows], found.confidence[rows] = links.slots[links.of_row], links.confidence[links.of_row]
    return found
