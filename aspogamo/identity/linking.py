"""From tracks to identities: team, role and player over the whole video, honouring what the user has said.

The unaided answer is always found first and corrections start from it, so the ordinals that the user saw stay put.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import softmax

from aspogamo.football.match import Match
from aspogamo.football.players import player_id, team_and_ordinal
from aspogamo.identity import changes
from aspogamo.identity.answer import Answer, Case, answer
from aspogamo.identity.assignment import NO_SLOT, Assignment
from aspogamo.identity.changes import Claim, Incident
from aspogamo.identity.constraints import Constraints
from aspogamo.identity.ordinals import renumbering
from aspogamo.identity.squads import ROLES, SQUADS, TEAMS
from aspogamo.identity.tracklets import Tracklets
from aspogamo.scratch import ScratchTable, Table
from aspogamo.tracking.boxes import BOX_COLUMNS
from interpolation.parts import groups_in_parts

NO_CONSTRAINTS = Constraints()
NO_VIEWS = pd.DataFrame(columns=["time_s", "x", "y"], dtype=float)
SQUAD_TEAMS, SQUAD_ROLES, FIRST_NUMBERS = np.array(
    [(TEAMS.index(squad.team), ROLES.index(squad.role), squad.first_number) for squad in SQUADS], np.int8
).T
LINK_KEYS = ["track", "source_track", "team", "role", "player"]


@dataclass(frozen=True)
class Linked:
    coded: ScratchTable  # the `rows`, with codes for their labels
    links: pd.DataFrame  # a row for each track, with the chance that its team or its previous track is wrong
    match: Match  # with every substitution and card, whose each was, and the numbers that were read
    renamed: dict[str, str] = field(default_factory=dict)  # substitutes who were found, and have since been marked

    @cached_property
    def rows(self) -> pd.DataFrame:
        """One for each person and analysed frame, sorted by frame. Of a whole match, take less at a time."""
        return self.columns(self.coded.columns)

    def columns(self, names: list[str]) -> pd.DataFrame:
        return _labelled(self.coded[names])

    def rows_between(self, first_frame: int, last_frame: int) -> pd.DataFrame:
        start, stop = self.coded["frame"].searchsorted(np.array([first_frame, last_frame + 1], np.int32))
        return _labelled(self.coded[start:stop][self.coded.columns])

    @property
    def seen_players(self) -> set[str]:
        return set(map(player_id, self.links["team"], self.links["player"]))

    @property
    def confirmed_players(self) -> set[str]:
        """Those who hold a track on the user's word."""
        confirmed = self.links[self.links["confirmed"]]
        return set(map(player_id, confirmed["team"], confirmed["player"]))


def link_tracks(tracks: Table, match: Match, constraints: Constraints = NO_CONSTRAINTS) -> Linked:
    """Link the table of `track_people`, in a match whose periods are known."""
    return Unaided(tracks, match).corrected(match, constraints)


class Unaided:
    """Who is who by the video alone. This is most of the work, and serves for any corrections."""

    def __init__(self, tracks: Table, match: Match, views: pd.DataFrame = NO_VIEWS) -> None:
        """`views` has time_s, x and y. Without them, the view is taken to be round the players."""
        match = replace(match, sendings_off=(), substitutions=())
        self._tracks, self._assignment = tracks, Assignment(Tracklets(tracks), match)
        if cuts := self._assignment.crowding_cuts():
            self._assignment = Assignment(Tracklets(tracks, cuts), match)
        self._assignment.make_room()
        self._case = Case(self._assignment, tracks, views, match)
        self._answer = answer(self._case, self._assignment)
        self._cuts = [*cuts, *self._answer.cuts()]
        self._found = changes.found_incidents(self._answer.links, self._case.stage)

    def corrected(self, match: Match, constraints: Constraints) -> Linked:
        """`match` has the substitutions and cards that the user stated."""
        tracklets = Tracklets(self._tracks, self._cuts, constraints.splits)
        slots = renumbering(self._answer, tracklets, constraints.labels)
        unaided = [each._replace(slot=int(slots[each.squad, each.slot])) for each in self._found]
        stated = changes.stated_incidents(match, unaided)
        incidents, renamed = changes.merged(unaided, stated, _claims(tracklets, constraints))
        assignment = Assignment(tracklets, changes.with_incidents(match, incidents), self._assignment)
        found = self._answer
        if constraints != NO_CONSTRAINTS or stated:
            assignment.obey(constraints, changes.slots_by_player([*unaided, *stated]))
            assignment.make_room()
            shown = replace(found, slots=slots[found.squads, found.slots])
            found = answer(self._case, assignment, shown, changes.as_changes(incidents, match, self._case.stage))
            incidents = changes.with_slots(incidents, found.links)
        match = changes.with_incidents(match, incidents)
        match = replace(match, numbers=changes.numbers_worn(incidents, found.links))
        rows, ends = _rows(tracklets, found, self._case, incidents)
        return Linked(rows, _links(ends, assignment, found), match, renamed)


def _labelled(coded: pd.DataFrame) -> pd.DataFrame:
    labels = {name: pd.Index(values) for name, values in (("team", TEAMS), ("role", ROLES)) if name in coded}
    return coded.assign(**{name: pd.Categorical.from_codes(coded[name], each) for name, each in labels.items()})


def _claims(tracklets: Tracklets, constraints: Constraints) -> list[Claim]:
    times_s = tracklets.column("time_s", np.c_[tracklets.first, tracklets.last])
    labels = tracklets.labelled(constraints.labels).items()
    return [
        Claim(player_id(label.team, label.player), *times_s[at]) for at, label in labels if label.team and label.player
    ]


def _rows(
    tracklets: Tracklets, found: Answer, case: Case, incidents: list[Incident]
) -> tuple[ScratchTable, pd.DataFrame]:
    """And a few of them, with their places in the table of tracks: among them the first and the last of each link."""
    frames, numbers, rows, ends = tracklets.column("frame"), case.numbers[:], None, []
    for group in groups_in_parts(frames):
        at, players = _kept(tracklets, group, frames[group], found, incidents)
        places = tracklets.rows[at]
        columns = {
            **{name: tracklets.column(name, at) for name in ("frame", "time_s", "shot")},
            "period": case.periods[places],
            "track": tracklets.of_row[at],
            "source_track": tracklets.column("track", at),
            "team": SQUAD_TEAMS[found.squads[places]],
            "role": SQUAD_ROLES[found.squads[places]],
            "player": players,
            **{name: tracklets.column(name, at) for name in ("x", "y", "sigma_m", *BOX_COLUMNS)},
            "detected": tracklets.column("detection", at) >= 0,
            "number": numbers[places],
            "name_confidence": found.confidence[places],
        }
        part = pd.DataFrame(columns, copy=False)
        rows = ScratchTable.like(part) if rows is None else rows
        rows.append(part)
        placed = part[[*LINK_KEYS, "frame"]].assign(place=places)
        ends += [placed.drop_duplicates(LINK_KEYS), placed.drop_duplicates(LINK_KEYS, keep="last")]
    assert rows is not None
    return rows, _labelled(pd.concat(ends, ignore_index=True))


def _kept(
    tracklets: Tracklets, at: np.ndarray, frames: np.ndarray, found: Answer, incidents: list[Incident]
) -> tuple[np.ndarray, np.ndarray]:
    """Of the places in some whole frames, those that are somebody's, in order of frame and player; and his ordinal."""
    squads, slots = found.squads[tracklets.rows[at]], found.slots[tracklets.rows[at]]
    players, is_kept = FIRST_NUMBERS[squads].astype(np.int16) + slots, slots != NO_SLOT
    times_s = tracklets.column("time_s", at)
    for time_s, squad, slot, coming, _ in incidents:
        is_later = (squads == squad) & (slots == slot) & (times_s >= time_s)
        if coming:
            players[is_later] = team_and_ordinal(coming)[1]
        else:
            is_kept &= ~is_later

    # Where two tracks of one player overlap for a moment, the better detection stays.
    at, players = at[is_kept], players[is_kept]
    keys = np.ravel_multi_index(
        (frames[is_kept], SQUAD_TEAMS[squads[is_kept]], players),
        (frames.max(initial=0) + 1, len(TEAMS), players.max(initial=0) + 1),
    )
    order = np.lexsort((-tracklets.column("score", at), keys))
    order = order[np.diff(keys[order], prepend=-1) != 0]
    return at[order], players[order]


def _links(ends: pd.DataFrame, assignment: Assignment, found: Answer) -> pd.DataFrame:
    links = ends.groupby(LINK_KEYS, observed=True).agg(
        first_frame=("frame", "min"), last_frame=("frame", "max"), first=("place", "min"), last=("place", "max")
    )
    links = links.reset_index().sort_values(["first_frame", "track"], ignore_index=True)
    first, last = links.pop("first").to_numpy(), links.pop("last").to_numpy()
    order = pd.Series(links.index).groupby([links.team, links.player], observed=True)
    before, after = (order.shift(way).fillna(pd.Series(links.index)).to_numpy(int) for way in (1, -1))
    is_first, is_confirmed = before == links.index, assignment.pinned[links.track] == found.slots[first]

    squad_chances = softmax(assignment.squad_scores[links.track], axis=1)[links.index, found.squads[first]]
    chances = np.where(is_first, 1, found.same_chance(last[before], first)) * found.same_chance(first, last)
    # A confirmed track has no doubt, so that of its link falls on the track before.
    chances *= np.where(is_confirmed[after], found.same_chance(last, first[after]), 1)
    return links.assign(
        previous_track=np.where(is_first, -1, links.track.to_numpy()[before]),
        doubt=np.where(is_confirmed, 0.0, (1 - squad_chances * chances).clip(0, 1)),
        confirmed=is_confirmed,
    )
