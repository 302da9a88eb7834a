"""Handing each squad's tracklets to the linker, and keeping what it says by row of the table of tracks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from aspogamo.football.match import Match
from aspogamo.identity.assignment import NO_SLOT, Assignment
from aspogamo.identity.looks import look_vectors
from aspogamo.identity.shirt_numbers import clear_numbers, number_readings
from aspogamo.identity.squads import SQUADS
from interpolation.linking.evidence import Change, Evidence, Looks, Orders, Readings
from interpolation.linking.linker import Links, link_alone, link_outfield, relink_outfield
from interpolation.linking.scene import Stage
from interpolation.match import NOBODY

EMPTY_STAGE = pd.DataFrame({"period": [1], "time_s": 0.0, "x": 0.0, "y": 0.0, "is_outfield": True})
UNSURE_LINK = 0.7  # where a track is less likely than this to be still the same person, it is shown as two


class Case:
    """All that the linker is told of a video, whatever the user says."""

    def __init__(self, assignment: Assignment, tracks: pd.DataFrame, views: pd.DataFrame, match: Match) -> None:
        """`views` has time_s, x and y."""
        self.table = tracks[["time_s", "x", "y"]].assign(period=match.period_at(tracks.time_s.to_numpy()))
        self._tracks, self._match = tracks, match
        self.readings, self._looks = Readings(*number_readings(tracks)), Looks(*look_vectors(tracks))
        self.numbers = clear_numbers(tracks)
        is_outfield = np.array([squad.size > 1 for squad in SQUADS] + [False])[assignment.squads]
        is_shown = np.zeros(len(tracks), bool)
        is_shown[assignment.tracklets.rows] = is_outfield[assignment.tracklets.of_row]
        people = self.table.assign(is_outfield=is_shown)[self.table.period > 0].sort_values("time_s", kind="stable")
        views = views.assign(period=match.period_at(views.time_s.to_numpy()))
        size_m = match.pitch.length_m, match.pitch.width_m
        self.stage = Stage(people if len(people) else EMPTY_STAGE, views[views.period > 0], match, size_m)

    def evidence(self, team: str, rows: np.ndarray, tracklets: np.ndarray) -> Evidence:
        table, listed = self.table.iloc[rows], self._match.line_up
        return Evidence(
            self.stage.clock_s(table),
            self.stage.own_xy(team, table),
            self._tracks.sigma_m.to_numpy()[rows].astype(float),
            tracklets,
            self.readings.among(rows),
            Looks(self._looks.vectors[rows], self._looks.weights[rows]),
            self._tracks.score.to_numpy()[rows],
            tuple(entry.number for entry in listed if entry.team in (team, "") and entry.number is not None),
        )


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
    tracklets, count = assignment.tracklets, len(case.table)
    squads, slots, pieces = np.full((3, count), NOBODY, np.int32)
    found = Answer(squads, slots, pieces, np.ones(count, np.float32), {})
    is_in_play = case.table.period.to_numpy()[tracklets.rows] > 0
    for squad, (team, *_, size) in enumerate(SQUADS):
        is_member = (assignment.squads == squad)[tracklets.of_row] & is_in_play
        rows, owners = tracklets.rows[is_member], tracklets.of_row[is_member]
        if not len(rows):
            continue
        scene, evidence = case.stage.scene(team), case.evidence(team, rows, owners)
        given = None if changes is None else changes.get(squad, [])
        if size == 1:
            links = link_alone(scene, evidence, given, assignment.is_wanted[owners])
        elif first is None:
            links = link_outfield(scene, evidence, size)
        else:
            sources = tracklets.column("track", tracklets.first)
            follows = np.where(np.diff(sources, prepend=-1) == 0, np.arange(len(sources)) - 1, NOBODY)
            orders = Orders(
                np.where(first.squads[rows] == squad, first.slots[rows], NOBODY),
                *(part[owners] for part in (assignment.pinned, assignment.is_wanted, follows, tracklets.follows_split)),
            )
            links = relink_outfield(scene, evidence, size, given or [], orders)
        found.links[squad], found.squads[rows], found.pieces[rows] = links, squad, links.of_row
        found.slots[rows], found.confidence[rows] = links.slots[links.of_row], links.confidence[links.of_row]
    return found
