"""From tracks to identities: team, role and player over the whole video, honouring what the user has said."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from aspogamo.football.match import Match
from aspogamo.football.players import player_id, team_and_ordinal
from aspogamo.identity.assignment import Assignment, Closure
from aspogamo.identity.constraints import Constraints
from aspogamo.identity.squads import ROLES, SQUADS, TEAMS, slots_by_player
from aspogamo.identity.tracklets import Tracklets
from aspogamo.tracking.boxes import BOX_COLUMNS

NO_CONSTRAINTS = Constraints()
ABSENCE_S = 60.0  # for about this long after a sending-off, the unaided linking leaves his slot empty


@dataclass(frozen=True)
class Linked:
    rows: pd.DataFrame  # a row for each person and analysed frame, sorted by frame
    links: pd.DataFrame  # a row for each track, with the chance that its team or its previous track is wrong
    match: Match  # which now says who each sending-off was

    @property
    def seen_players(self) -> set[str]:
        return set(map(player_id, self.links["team"], self.links["player"]))

    @property
    def confirmed_players(self) -> set[str]:
        """Those who hold a track on the user's word."""
        confirmed = self.links[self.links["confirmed"]]
        return set(map(player_id, confirmed["team"], confirmed["player"]))


def link_tracks(tracks: pd.DataFrame, match: Match, constraints: Constraints = NO_CONSTRAINTS) -> Linked:
    """Link the table of `track_people`, in a match whose periods are known.

    The unaided result is always found first and corrections start from it, so the numbers that the user saw stay put.
    """
    assignment = Assignment(Tracklets(tracks), match)
    if cuts := assignment.crowding_cuts():
        assignment = Assignment(Tracklets(tracks, cuts), match)
    assignment.solve()
    match, closures = _closures(assignment, match)
    if constraints != NO_CONSTRAINTS or closures:
        unaided = assignment
        if constraints.splits:
            assignment = Assignment(Tracklets(tracks, cuts, constraints.splits), match)
        assignment.start_from(unaided)
        assignment.obey(constraints, match, closures)
        assignment.solve()
    rows = _rows(assignment, match, closures)
    return Linked(rows, _links(rows, assignment), match)


def _closures(unaided: Assignment, match: Match) -> tuple[Match, list[Closure]]:
    """The outfield slot that each sending-off closes. Where nobody said, it is the one least seen afterwards."""
    slots, tracklets = slots_by_player(match), unaided.tracklets
    named = {
        off: slots[team_and_ordinal(off.player)] for off in match.sendings_off if off.player and not off.new_keeper
    }
    taken, closures, sendings_off = list(named.values()), [], []
    for off in match.sendings_off:
        if off in named:
            squad, slot = named[off]
        else:
            squad, after_s = TEAMS.index(off.team), tracklets.column("time_s") - off.time_s
            seen = unaided.slots[tracklets.of_row][(unaided.squads[tracklets.of_row] == squad) & (after_s >= 0)]
            weights = np.exp(-after_s[(unaided.squads[tracklets.of_row] == squad) & (after_s >= 0)] / ABSENCE_S)
            counts = np.bincount(seen + 1, weights, SQUADS[squad].size + 1)[1:]
            later = [change for change in match.handovers if change.time_s > off.time_s]
            busy = [*taken, *(slots[team_and_ordinal(change.player)] for change in later)]
            slot = min(range(len(counts)), key=lambda slot: ((squad, slot) in busy, counts[slot]))
            taken.append((squad, slot))
            holder = player_id(off.team, SQUADS[squad].first_number + slot)
            for change in match.handovers:
                holder = change.substitute if change.player == holder and change not in later else holder
            off = replace(off, player=off.player or holder)
        closures.append(Closure(off.time_s, squad, slot))
        sendings_off.append(off)
    return replace(match, sendings_off=tuple(sendings_off)), closures


def _rows(assignment: Assignment, match: Match, closures: list[Closure]) -> pd.DataFrame:
    tracklets = assignment.tracklets
    squads, slots, frames = (
        assignment.squads[tracklets.of_row],
        assignment.slots[tracklets.of_row],
        tracklets.column("frame"),
    )
    teams, roles, first_numbers = np.array(
        [(TEAMS.index(squad.team), ROLES.index(squad.role), squad.first_number) for squad in SQUADS] + [(0, 0, 0)]
    ).T
    times_s = tracklets.column("time_s")
    periods = match.period_at(times_s)
    players, is_kept = first_numbers[squads] + slots, (slots >= 0) & (periods > 0)
    for time_s, squad, slot in closures:
        is_kept &= ~((squads == squad) & (slots == slot) & (times_s >= time_s))
    for change in match.handovers:
        squad, slot = slots_by_player(match)[team_and_ordinal(change.player)]
        players[(squads == squad) & (slots == slot) & (times_s >= change.time_s)] = team_and_ordinal(change.substitute)[
            1
        ]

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
            "period": periods[at],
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
    links["confirmed"] = assignment.is_pinned[links.track]
    links.loc[links["confirmed"], "doubt"] = 0.0
    return links.reset_index(drop=True)
