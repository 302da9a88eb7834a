"""Each action of the user's, as the correction that it makes.

Player numbers are the linking's own, and it may deal them anew. An edit that speaks of a player therefore also claims
one of that player's other tracks, which holds the number in place.
"""

from collections.abc import Collection
from math import dist
from typing import Any

from aspogamo.errors import Refusal
from aspogamo.football.players import FIRST_SUBSTITUTE, KEEPER, player_id
from aspogamo.review.corrections import Claim, Correction, Corrections, Deed, Leaving, Mend, Name, Role, Team
from aspogamo.review.roster import UNPLACED, Roster, Seen

MEETING_DISTANCE_M = 2.5  # players who come no nearer than this are not confused with each other


def split(roster: Roster, seen: Seen) -> Correction:
    """Someone else from this frame on."""
    _require_linked(seen)
    earlier = [other for other in roster.path(seen) if other.frame < seen.frame]
    if not earlier:
        raise Refusal("The track starts here, so there is nothing to split. Name it, swap it or merge it instead.")
    return Correction(f"split {seen.identity}", splits=(seen.anchor,), claims=(earlier[-1].claimed_as(seen),))


def delete(seen: Seen) -> Correction:
    if not seen.team:
        raise Refusal("That track is left out already.")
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


def assign(roster: Roster, seen: Seen, team: Team, player: int) -> Correction:
    """The track is this player, whoever else was taken for him at the time."""
    if seen.identity == player_id(team, player):
        return confirm(roster, seen)
    path = roster.path(seen)
    held = _standing_for(roster, team, player, apart_from=range(path[0].frame, path[-1].frame + 1))
    role: Role = held[0].role if held else "goalkeeper" if player == KEEPER else "player"
    claims = *(other.claimed_as(other) for other in held), Claim(seen.anchor, team, role, player)
    restorations = () if seen.team else (seen.anchor,)
    return Correction(f"give a track to {player_id(team, player)}", claims=claims, restorations=restorations)


def name_track(
    roster: Roster, named: Collection[str], seen: Seen, team: Team, text: str, number: int | None
) -> Correction:
    """The track is someone who is none of the `named` players. Its own player takes the name, if he is free to."""
    role: Role = "goalkeeper" if seen.role == "goalkeeper" else "player"
    is_free = seen.identity not in named or len(roster.tracks_of(seen.team, seen.player)) == 1
    stays = seen.team == team and seen.player != UNPLACED and is_free
    player = seen.player if stays else _freest_player(roster, seen, team, role, named)
    return Correction(
        f"name a track {text or number}",
        claims=(Claim(seen.anchor, team, role, player),),
        restorations=() if seen.team else (seen.anchor,),
        name=Name(team, player, text, number),
    )


def name_player(roster: Roster, team: Team, player: int, text: str, number: int | None) -> Correction:
    """The name rests on the track that best stands for him. One who is never seen is known by his place alone."""
    held = _standing_for(roster, team, player)
    identity, given = player_id(team, player), text or number
    summary = f"take the name from {identity}" if given is None else f"name {identity} {given}"
    claims = tuple(seen.claimed_as(seen) for seen in held)
    return Correction(summary, claims=claims, name=Name(team, player, text, number))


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


def live(one_end: int, other_end: int) -> Correction:
    first, last = sorted((one_end, other_end))
    return Correction(f"mark frames {first} to {last} as live play", live=(first, last))


def mend(roster: Roster, frame: int, was: str | None, becomes: Deed | None) -> Correction:
    """Change the event of type `was` at a frame; add one if there was none; remove it if it becomes none."""
    kind = was or (becomes and becomes.type)
    if not kind:
        raise Refusal("Choose an event, or say what happened.")
    if becomes and becomes.player and (becomes.team, becomes.player) == (becomes.to_team, becomes.to_player):
        raise Refusal("An event needs two different players.")
    players = [(becomes.team, becomes.player), (becomes.to_team, becomes.to_player)] if becomes else []
    held = [seen for team, player in players if team and player for seen in _standing_for(roster, team, player)]
    verb = "add" if not was else "mend" if becomes else "remove"
    summary = f"{verb} the {kind.replace('_', ' ')} at frame {frame}"
    return Correction(summary, claims=tuple(seen.claimed_as(seen) for seen in held), mend=Mend(frame, was, becomes))


def _require_linked(*people: Seen) -> None:
    if not all(seen.team for seen in people):
        raise Refusal("That track is left out of the results. To bring it in, say who it is.")
    if any(seen.player == UNPLACED for seen in people):
        raise Refusal("That track is being linked again. Try again in a moment.")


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


def _standing_for(roster: Roster, team: str, player: int, apart_from: range = range(0)) -> list[Seen]:
    """The middle of the track that best stands for a player, if he has any."""
    paths = map(roster.path_of, roster.likeness(team, player, apart_from)["track"][:1])
    return [path[len(path) // 2] for path in paths]


def _freest_player(roster: Roster, seen: Seen, team: Team, role: Role, named: Collection[str]) -> int:
    """The unnamed player of a team who is seen least during this track."""
    path, links = roster.path(seen), roster.links
    starters = [KEEPER] if role == "goalkeeper" else range(KEEPER + 1, FIRST_SUBSTITUTE)
    mates = links[(links["team"] == team) & (links["role"] == role) & (links["player"] != UNPLACED)]
    overlaps = mates["last_frame"].clip(upper=path[-1].frame) - mates["first_frame"].clip(lower=path[0].frame) + 1
    frames_seen: dict[Any, int] = dict.fromkeys(starters, 0)
    frames_seen |= overlaps.clip(lower=0).groupby(mates["player"]).sum().to_dict()
    free = [player for player in frames_seen if player_id(team, player) not in named]
    if not free:
        raise Refusal("Every player of that team has a name. If this one came on, mark the substitution first.")
    return int(min(free, key=frames_seen.__getitem__))
