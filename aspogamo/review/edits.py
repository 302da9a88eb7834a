"""Each action of the track editor, as the correction that it makes.

Player numbers are the linking's own, and it may deal them anew. An edit that speaks of a player therefore also claims
one of that player's other tracks, which holds the number in place.
"""

from math import dist

from aspogamo.errors import Refusal
from aspogamo.review.corrections import Claim, Correction, Corrections, Leaving, Name, Role, Team
from aspogamo.review.roster import Roster, Seen

MEETING_DISTANCE_M = 2.5  # players who come no nearer than this are not confused with each other


def split(roster: Roster, seen: Seen) -> Correction:
    """Someone else from this frame on."""
    _require_linked(seen)
    earlier = [other for other in roster.path(seen) if other.frame < seen.frame]
    if not earlier:
        raise Refusal("The track starts here, so there is nothing to split. Name it, swap it or merge it instead.")
    return Correction(f"split {seen.identity}", splits=(seen.anchor,), claims=(earlier[-1].claimed_as(seen),))


def delete(seen: Seen) -> Correction:
    _require_linked(seen)
    return Correction(f"delete a track of {seen.identity}", deletions=(seen.anchor,))


def set_team_and_role(seen: Seen, team: Team, role: Role) -> Correction:
    claims, restorations = (Claim(seen.anchor, team, role),), () if seen.team else (seen.anchor,)
    return Correction(f"make a track {team} {role}", claims=claims, restorations=restorations)


def confirm(roster: Roster, seen: Seen) -> Correction:
    """The track is the player that it was linked to."""
    _require_linked(seen)
    return Correction(f"confirm {seen.identity}", claims=(*_hold(roster, seen), seen.claimed_as(seen)))


def merge(roster: Roster, seen: Seen, other: Seen) -> Correction:
    """The first one's track is the second one's player."""
    _require_linked(seen, other)
    path, other_path = roster.path(seen), roster.path(other)
    if path[0].frame <= other_path[-1].frame and other_path[0].frame <= path[-1].frame:
        raise Refusal("Those two tracks run at the same time, so they are not one person. Split or delete one first.")
    claims = other.claimed_as(other), seen.claimed_as(other)
    return Correction(f"merge a track into {other.identity}", claims=claims)


def swap(roster: Roster, one: Seen, other: Seen) -> Correction:
    """Each is the other: since the two last met or, if they have not, along their whole tracks."""
    _require_linked(one, other)
    if one.identity == other.identity:
        raise Refusal("Those are the same player.")
    summary = f"swap {one.identity} and {other.identity}"
    meeting = _last_meeting(roster.path(one), roster.path(other), max(one.frame, other.frame))
    if meeting is None:
        claims = (*_hold(roster, one), *_hold(roster, other), one.claimed_as(other), other.claimed_as(one))
        return Correction(summary, claims=claims)
    (one_before, other_before), (one_after, other_after) = meeting
    kept = one_before.claimed_as(one), other_before.claimed_as(other)
    exchanged = one_after.claimed_as(other), other_after.claimed_as(one)
    splits = one_after.anchor, other_after.anchor
    return Correction(f"{summary} from frame {one_after.frame}, where they met", splits, claims=(*kept, *exchanged))


def name(roster: Roster, corrections: Corrections, seen: Seen, text: str, number: int | None) -> Correction:
    """The track is this person. A name already in use takes the track to its player; a new one names a player."""
    _require_player(seen)
    summary = f"name a track {text}"
    named = {player: given for (team, player), given in corrections.names.items() if team == seen.team}
    for player, given in named.items():
        if (given.name, given.number) == (text, number):
            return Correction(summary, claims=(Claim(seen.anchor, seen.team, player=player),))
    player = seen.player
    if player in named and _is_claimed_elsewhere(roster, corrections, seen):
        player = _freest_player(roster, seen, taken=set(named))
    claim = Claim(seen.anchor, seen.team, seen.role, player)
    return Correction(summary, claims=(claim,), name=Name(seen.team, player, text, number))


def leave(roster: Roster, corrections: Corrections, seen: Seen, frame: int, substituted: bool) -> Correction:
    """The player goes at this frame, or when this track ends if that is later."""
    _require_player(seen)
    if any((gone.team, gone.player) == (seen.team, seen.player) for gone in corrections.departures):
        raise Refusal("That player is already marked as leaving.")
    frame = max(frame, roster.path(seen)[-1].frame + 1)
    summary = f"{'substitute' if substituted else 'send off'} {seen.identity} at frame {frame}"
    leaving = Leaving(seen.team, seen.player, frame, substituted)
    return Correction(summary, claims=(seen.claimed_as(seen),), leaving=leaving)


def replay(one_end: int, other_end: int) -> Correction:
    first, last = sorted((one_end, other_end))
    return Correction(f"mark frames {first} to {last} as a replay", replay=(first, last))


def _require_linked(*people: Seen) -> None:
    if not all(seen.team for seen in people):
        raise Refusal("That track is left out of the results. To bring it in, give it a team.")


def _require_player(seen: Seen) -> None:
    _require_linked(seen)
    if seen.team == "official":
        raise Refusal("That is an official. If it is a player, change the team first.")


def _hold(roster: Roster, seen: Seen) -> list[Claim]:
    """A claim on the player's previous track, or else on the next."""
    before, after = roster.neighbours(seen)
    return [neighbour.claimed_as(seen) for neighbour in before[-1:] or after[:1]]


def _last_meeting(path: list[Seen], other_path: list[Seen], frame: int) -> list[tuple[Seen, Seen]] | None:
    """The two people just before their closest approach in their last meeting up to a frame, and at it."""
    others = {seen.frame: seen for seen in other_path}
    pairs = [(seen, others[seen.frame]) for seen in path if seen.frame in others and seen.frame <= frame]
    meeting = []
    for index in reversed(range(1, len(pairs))):
        distance_m = dist(*((seen.x, seen.y) for seen in pairs[index]))
        if distance_m <= MEETING_DISTANCE_M:
            meeting.append((distance_m, index))
        elif meeting:
            break
    return pairs[min(meeting)[1] - 1 :][:2] if meeting else None


def _is_claimed_elsewhere(roster: Roster, corrections: Corrections, seen: Seen) -> bool:
    """Whether the player's name rests on another track too. If not, a new name is a change of mind."""
    path = roster.path(seen)
    claims = (claim for step in corrections.steps for claim in step.claims)
    frames = [claim.anchor.frame for claim in claims if (claim.team, claim.player) == (seen.team, seen.player)]
    return any(not path[0].frame <= frame <= path[-1].frame for frame in frames)


def _freest_player(roster: Roster, seen: Seen, taken: set[int]) -> int:
    """The unnamed team-mate who is seen least during this track."""
    path, links = roster.path(seen), roster.links
    mates = links[(links["team"] == seen.team) & (links["role"] == seen.role) & ~links["player"].isin(taken)]
    if mates.empty:
        raise Refusal("Every player of that team has a name. If this one came on, mark the substitution first.")
    overlaps = mates["last_frame"].clip(upper=path[-1].frame) - mates["first_frame"].clip(lower=path[0].frame) + 1
    return int(overlaps.clip(lower=0).groupby(mates["player"]).sum().idxmin())
