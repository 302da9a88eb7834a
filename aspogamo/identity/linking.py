"""From tracks to identities: team, role and player over the whole video, honouring what the user has said."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from aspogamo.football.pitch import Pitch
from aspogamo.identity.assignment import Assignment
from aspogamo.identity.constraints import Constraints
from aspogamo.identity.periods import Period
from aspogamo.identity.squads import ROLES, SQUADS, TEAMS, LineUp
from aspogamo.identity.tracklets import Tracklets
from aspogamo.tracking.boxes import BOX_COLUMNS

NO_CONSTRAINTS = Constraints()


@dataclass(frozen=True)
class Linked:
    rows: pd.DataFrame  # a row for each person and analysed frame, sorted by frame
    links: pd.DataFrame  # a row for each track, with the chance that its team or its previous track is wrong
    periods: list[Period]


def link_tracks(
    tracks: pd.DataFrame,
    pitch: Pitch,
    constraints: Constraints = NO_CONSTRAINTS,
    jumps: Sequence[int] = (),
    period_starts: Sequence[int] | None = None,
) -> Linked:
    """Link the table of `track_people`. `jumps` are the frames at which match time jumps.

    The unaided result is always found first and corrections start from it, so the numbers that the user saw stay put.
    """
    assignment = Assignment(Tracklets(tracks), pitch, jumps, period_starts)
    if cuts := assignment.crowding_cuts():
        assignment = Assignment(Tracklets(tracks, cuts), pitch, jumps, period_starts)
    assignment.solve()
    line_up = LineUp(constraints.departures)
    if constraints != NO_CONSTRAINTS:
        unaided = assignment
        if constraints.splits:
            assignment = Assignment(Tracklets(tracks, cuts, constraints.splits), pitch, jumps, period_starts)
        assignment.start_from(unaided)
        assignment.obey(constraints, line_up)
        assignment.solve()
    rows = _rows(assignment, line_up)
    return Linked(rows, _links(rows, assignment), assignment.periods)


def _rows(assignment: Assignment, line_up: LineUp) -> pd.DataFrame:
    tracklets = assignment.tracklets
    squads, slots, frames = (
        assignment.squads[tracklets.of_row],
        assignment.slots[tracklets.of_row],
        tracklets.column("frame"),
    )
    teams, roles, first_numbers = np.array(
        [(TEAMS.index(squad.team), ROLES.index(squad.role), squad.first_number) for squad in SQUADS] + [(0, 0, 0)]
    ).T
    begun = np.searchsorted([period.first_frame for period in assignment.periods], frames, "right")
    players, is_kept = first_numbers[squads] + slots, (slots >= 0) & (begun > 0)
    for change in line_up.changes:
        is_later = (squads == change.squad) & (slots == change.slot) & (frames >= change.frame)
        if change.successor is None:
            is_kept &= ~is_later
        else:
            players[is_later] = change.successor

    # Where two tracks of one player overlap for a moment, the better detection stays.
    at = np.flatnonzero(is_kept)
    keys = np.ravel_multi_index(
        (frames[at], teams[squads[at]], players[at]),
        (frames.max(initial=0) + 1, len(TEAMS), players.max(initial=0) + 1),
    )
    order = np.lexsort((-tracklets.column("score", at), keys))
    at = at[order[np.diff(keys[order], prepend=-1) != 0]]
    return pd.DataFrame(
        {
            **{name: tracklets.column(name, at) for name in ("frame", "time_s", "shot")},
            "period": np.array([period.number for period in assignment.periods], np.int8)[begun[at] - 1],
            "track": tracklets.of_row[at].astype(np.int32),
            "source_track": tracklets.column("track", at),
            "team": pd.Categorical.from_codes(teams[squads[at]], pd.Index(TEAMS)),
            "role": pd.Categorical.from_codes(roles[squads[at]], pd.Index(ROLES)),
            "player": players[at].astype(np.int16),
            **{name: tracklets.column(name, at) for name in ("x", "y", "sigma_m", *BOX_COLUMNS)},
            "detected": tracklets.column("detection", at) >= 0,
        }
    )


def _links(rows: pd.DataFrame, assignment: Assignment) -> pd.DataFrame:
    groups = rows.groupby(["track", "source_track", "team", "role", "player"], observed=True)
    links = groups.agg(first_frame=("frame", "min"), last_frame=("frame", "max")).reset_index()
    links = links.sort_values(["first_frame", "track"])
    links["previous_track"] = links.groupby(["team", "player"], observed=True).track.shift(fill_value=-1)
    squad_chances = softmax(assignment.squad_scores[links.track], axis=1)[
        np.arange(len(links)), assignment.squads[links.track]
    ]
    links["doubt"] = (1 - squad_chances * assignment.chances[links.track]).clip(0, 1)
    links.loc[assignment.is_pinned[links.track], "doubt"] = 0.0
    return links.reset_index(drop=True)
