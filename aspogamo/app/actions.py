"""What a page may ask to have corrected, and the correction that comes of each request."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

from aspogamo.app.review import Review, Standing
from aspogamo.errors import Refusal
from aspogamo.football.line_up import Entry
from aspogamo.football.players import player_id
from aspogamo.review import edits, naming
from aspogamo.review.corrections import Correction, Deed, EventType, Role, Team
from aspogamo.review.roster import Seen
from aspogamo.run.names import LARGEST_NUMBER

Side = Literal["home", "away"]
Ordinal = Annotated[int, Field(ge=1, le=99)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^[^\x00-\x1f]*$")]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Pick(Request):
    """A person, by the track as it was before any split, and a time."""

    track: int
    time_s: float

    def seen(self, review: Review) -> Seen:
        roster = review.current().roster
        frames = roster.frames_of(self.track)
        if not len(frames):
            raise Refusal("That track is no longer there. Choose the player again.")
        seen = roster.find(self.track, int(frames[abs(review.findings.times_s[frames] - self.time_s).argmin()]))
        assert seen
        return seen


class OnTrack(Request):
    action: Literal["confirm", "split", "delete"]
    pick: Pick


class OnPair(Request):
    action: Literal["swap", "merge"]
    pick: Pick
    other: Pick


class Assign(Request):
    action: Literal["assign"]
    pick: Pick
    team: Side
    player: Ordinal


class Recast(Request):
    action: Literal["recast"]
    pick: Pick
    team: Team
    role: Role


class Leave(Request):
    action: Literal["substitute", "send_off"]
    pick: Pick
    time_s: float


class Span(Request):
    action: Literal["replay", "live"]
    from_s: float
    to_s: float


class Christen(Request):
    """Of a track, or else of a player."""

    action: Literal["name"]
    team: Side
    name: Text
    number: Annotated[int, Field(ge=0, le=LARGEST_NUMBER)] | None = None
    subject: Pick | Ordinal
    insist: bool = False


class MendEvent(Request):
    action: Literal["mend"]
    time_s: float
    was: EventType | None = None
    becomes: Deed | None = None


Action = OnTrack | OnPair | Assign | Recast | Leave | Span | Christen | MendEvent
ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="action")])


def correction_for(asked: Action, review: Review, line_up: Sequence[Entry]) -> Correction:
    standing = review.current()
    roster = standing.roster
    match asked:
        case OnTrack(action="confirm"):
            return edits.confirm(roster, asked.pick.seen(review))
        case OnTrack(action="split"):
            return edits.split(roster, asked.pick.seen(review))
        case OnTrack():
            return edits.delete(asked.pick.seen(review))
        case OnPair():
            edit = edits.swap if asked.action == "swap" else edits.merge
            return edit(roster, asked.pick.seen(review), asked.other.seen(review))
        case Assign():
            return edits.assign(roster, asked.pick.seen(review), asked.team, asked.player)
        case Recast():
            return edits.set_team_and_role(asked.pick.seen(review), asked.team, asked.role)
        case Leave():
            frame, is_replaced = review.frame_at(asked.time_s), asked.action == "substitute"
            return edits.leave(roster, review.corrections, asked.pick.seen(review), frame, is_replaced)
        case Span():
            mark = edits.replay if asked.action == "replay" else edits.live
            return mark(review.frame_at(asked.from_s), review.frame_at(asked.to_s))
        case MendEvent():
            return edits.mend(roster, review.frame_at(asked.time_s), asked.was, asked.becomes)
        case Christen():
            return _named(asked, review, standing, line_up)


def _named(asked: Christen, review: Review, standing: Standing, line_up: Sequence[Entry]) -> Correction:
    roster, match = standing.roster, standing.match
    if isinstance(asked.subject, Pick):
        if not asked.name and asked.number is None:
            raise Refusal("Give a name or a shirt number.")
        named, seen = {*match.names, *match.numbers}, asked.subject.seen(review)
        correction = edits.name_track(roster, named, seen, asked.team, asked.name, asked.number)
    else:
        correction = edits.name_player(roster, asked.team, asked.subject, asked.name, asked.number)
    assert correction.name
    entry, player = Entry(asked.name, asked.number, asked.team), player_id(asked.team, correction.name.player)
    naming.check_number(match, entry, player)
    if not asked.insist:
        naming.check_name(match, entry, player, line_up)
    return correction
