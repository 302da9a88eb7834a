"""Substitutions and cards: those that the linker found and those that the user stated, as one list."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from aspogamo.football.match import Match
from aspogamo.football.players import FIRST_FOUND_SUBSTITUTE, player_id, team_and_ordinal
from aspogamo.identity.squads import SQUADS, TEAMS
from interpolation.course import SendingOff, Substitution
from interpolation.linking.evidence import Change
from interpolation.linking.linker import Links
from interpolation.linking.scene import Stage
from interpolation.match import NOBODY

SAME_CHANGE_S = 600.0  # one that was found, and one that is stated for that slot within this, are the same
MOMENT_S = 0.01


class Incident(NamedTuple):
    time_s: float
    squad: int
    slot: int  # NOBODY until the linker has said whose a card was
    coming: str | None  # None leaves the slot empty
    is_card: bool


class Claim(NamedTuple):
    """A track that the user gave to a player."""

    player: str
    start_s: float
    end_s: float


def found_incidents(links: Mapping[int, Links], stage: Stage) -> list[Incident]:
    """Their substitutes are numbered apart from those that the user marks, so that neither list renumbers the other."""
    incidents, ordinals = [], dict.fromkeys(TEAMS, FIRST_FOUND_SUBSTITUTE)
    for change, squad in sorted((change, squad) for squad, own in links.items() for change in own.changes):
        team = SQUADS[squad].team
        coming = None if change.closes else player_id(team, ordinals[team])
        ordinals[team] += not change.closes
        incidents.append(Incident(stage.moment(change.clock_s)[1], squad, change.slot, coming, change.closes))
    return incidents


def slots_by_player(incidents: Iterable[Incident]) -> dict[tuple[str, int], tuple[int, int]]:
    """The squad and the slot of each team and ordinal, substitutes included."""
    slots = {
        (squad.team, squad.first_number + slot): (index, slot)
        for index, squad in enumerate(SQUADS)
        for slot in range(squad.size)
    }
    return slots | {team_and_ordinal(each.coming): (each.squad, each.slot) for each in incidents if each.coming}


def stated_incidents(match: Match, found: Sequence[Incident]) -> list[Incident]:
    """A keeper's card is two: another takes his slot, and some outfield slot is left empty."""
    incidents: list[Incident] = []
    for change in match.handovers:
        if place := slots_by_player([*found, *incidents]).get(team_and_ordinal(change.player)):
            is_card = change not in match.substitutions
            incidents.append(Incident(change.time_s, *place, change.substitute, is_card))
    slots = slots_by_player([*found, *incidents])
    for off in match.sendings_off:
        unknown = TEAMS.index(off.team), NOBODY
        place = unknown if off.new_keeper else slots.get(team_and_ordinal(off.player or ""), unknown)
        incidents.append(Incident(off.time_s, *place, None, True))
    return incidents


def merged(
    found: Sequence[Incident], stated: Sequence[Incident], claims: Sequence[Claim]
) -> tuple[list[Incident], dict[str, str]]:
    """Each counts once, and the user's word holds. Also returns what a found substitute is now called, if marked."""
    stated, kept, renamed, unmatched = list(stated), [], {}, set(range(len(stated)))
    slots = slots_by_player([*found, *stated])
    for each in found:
        same = [index for index in unmatched if _are_the_same(each, stated[index])]
        if same:
            unmatched.remove(index := min(same, key=lambda index: abs(stated[index].time_s - each.time_s)))
            stated[index] = stated[index]._replace(slot=each.slot)
            if each.coming and (coming := stated[index].coming):
                renamed[each.coming] = coming
            continue
        own = [claim for claim in claims if slots.get(team_and_ordinal(claim.player)) == (each.squad, each.slot)]
        going = holder([*found, *stated], each.squad, each.slot, each.time_s)
        stayed_s = [claim.end_s + MOMENT_S for claim in own if claim.player == going and claim.start_s >= each.time_s]
        came_s = [claim.start_s for claim in own if claim.player == each.coming]
        if not (stayed_s and each.is_card):
            kept.append(each._replace(time_s=max([min([each.time_s, *came_s]), *stayed_s])))
    incidents, emptied = [], set()
    for each in sorted([*kept, *stated], key=lambda each: each.time_s):
        if each.slot == NOBODY or (each.squad, each.slot) not in emptied:
            incidents.append(each)
        if each.coming is None:
            emptied.add((each.squad, each.slot))
    return incidents, renamed


def _are_the_same(found: Incident, stated: Incident) -> bool:
    is_its_slot = stated.slot == found.slot or (stated.slot == NOBODY and found.is_card)
    return found.squad == stated.squad and is_its_slot and abs(found.time_s - stated.time_s) <= SAME_CHANGE_S


def holder(incidents: Iterable[Incident], squad: int, slot: int, time_s: float) -> str:
    """Who last had a slot before a time."""
    earlier = [each for each in incidents if (each.squad, each.slot) == (squad, slot) and each.time_s < time_s]
    entries = [(each.time_s, each.coming) for each in earlier if each.coming]
    return max(entries)[1] if entries else player_id(SQUADS[squad].team, SQUADS[squad].first_number + slot)


def as_changes(incidents: Iterable[Incident], match: Match, stage: Stage) -> dict[int, list[Change]]:
    """By squad, for the linker."""
    changes: dict[int, list[Change]] = {}
    for each in incidents:
        clock_s = stage.clock_at(match.last_period_begun(each.time_s), each.time_s)
        changes.setdefault(each.squad, []).append(Change(clock_s, each.slot, each.coming is None))
    return changes


def with_slots(incidents: Sequence[Incident], links: Mapping[int, Links]) -> list[Incident]:
    """With the slots that the linker chose for cards. In a team that was never seen, the last slots go first."""
    result: list[Incident] = []
    for each in incidents:
        if each.slot == NOBODY:
            taken = {other.slot for other in [*incidents, *result] if other.squad == each.squad and not other.coming}
            chosen = (
                [change.slot for change in links[each.squad].changes if change.closes] if each.squad in links else []
            )
            free = [slot for slot in [*chosen, *reversed(range(SQUADS[each.squad].size))] if slot not in taken]
            each = each._replace(slot=free[0] if free else 0)
        result.append(each)
    return result


def with_incidents(match: Match, incidents: Sequence[Incident]) -> Match:
    """These in place of the match's own."""
    substitutions, sendings_off = [], []
    keepers_off = {(SQUADS[each.squad].team, each.time_s) for each in incidents if each.is_card and each.coming}
    for each in incidents:
        team, going = SQUADS[each.squad].team, holder(incidents, each.squad, each.slot, each.time_s)
        when = team, match.last_period_begun(each.time_s), each.time_s
        if each.coming and not each.is_card:
            substitutions.append(Substitution(*when, going, each.coming))
        elif each.coming or (team, each.time_s) not in keepers_off:
            sendings_off.append(SendingOff(*when, going, each.coming))
    return replace(match, substitutions=tuple(substitutions), sendings_off=tuple(sendings_off))


def numbers_worn(incidents: Sequence[Incident], links: Mapping[int, Links]) -> dict[str, int]:
    """By player."""
    numbers: dict[str, int] = {}
    for squad, own in links.items():
        team, _, first, size = SQUADS[squad]
        players = [player_id(team, first + slot) for slot in range(size)]
        entries = sorted(
            (each.time_s, each.slot, each.coming) for each in incidents if each.squad == squad and each.coming
        )
        players += [coming for *_, coming in entries]
        numbers |= {players[spell]: number for spell, number in own.numbers.items() if team != "official"}
    return numbers
