"""Between players' names and the slots that the methods work with."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from interpolation.course import FIRST_OUTFIELD, FIRST_SUBSTITUTE, KEEPER_NUMBER

GAP_COST_M_S = 1.0  # a substitute appears soon after the player whom he replaces; where each plays settles a tie
IMPOSSIBLE = 1e7


@dataclass(frozen=True)
class Spell:
    """A named player's time in a slot, from his first sighting to his last."""

    name: str
    first_s: float = -np.inf
    last_s: float = np.inf


@dataclass(frozen=True)
class Slots:
    """Of one team's outfield players, or of its keeper."""

    of_name: dict[str, int]
    spells: list[list[Spell]]  # in each slot


def assign_slots(seen: pd.DataFrame, slots: int) -> Slots:
    """Give a slot to each name in one team's sightings.

    With more names than slots, some are substitutes, who share a slot with the player whom they replace. If there are
    still too many at once, those seen least get no slot.
    """
    seen = seen.dropna(subset="player")
    (codes, names), times_s = pd.factorize(seen.player, sort=True), seen.time_s.to_numpy(float)
    first_s, last_s = np.full(len(names), np.inf), np.full(len(names), -np.inf)
    np.minimum.at(first_s, codes, times_s)
    np.maximum.at(last_s, codes, times_s)
    order, counts = np.argsort(first_s, kind="stable"), np.bincount(codes)
    places = np.transpose([np.bincount(codes, seen[axis]) / counts for axis in "xy"])[order]
    spells = list(map(Spell, map(str, names[order]), first_s[order], last_s[order]))
    replaces = _substitutions(spells, places, len(spells) - slots)
    starter = np.arange(len(spells))
    for coming in sorted(replaces):
        starter[coming] = starter[replaces[coming]]
    rows = np.bincount(starter, counts[order])
    kept = np.sort(np.argsort(-rows, kind="stable")[: min(slots, np.count_nonzero(rows))])
    slot_of = {name: slot for slot, first in enumerate(kept) for name in names[order][starter == first]}
    held = [[spells[index] for index in np.flatnonzero(starter == first)] for first in kept]
    return Slots(slot_of, held + [[] for _ in range(slots - len(held))])


def _substitutions(spells: Sequence[Spell], places: np.ndarray, wanted: int) -> dict[int, int]:
    """Whom each substitute replaces: the likeliest `wanted` pairs in which one's sightings end before the other's."""
    if wanted <= 0:
        return {}
    gaps_s = np.subtract.outer([spell.first_s for spell in spells], [spell.last_s for spell in spells])
    costs = np.where(gaps_s > 0, cdist(places, places) + GAP_COST_M_S * gaps_s, IMPOSSIBLE)
    unpaired = len(spells) - wanted  # spare rows and columns take up this many, at no cost
    padded = np.pad(costs, (0, unpaired))
    padded[len(spells) :, len(spells) :] = 2 * IMPOSSIBLE
    pairs = zip(*linear_sum_assignment(padded), strict=True)
    return {new: old for new, old in pairs if max(new, old) < len(spells) and costs[new, old] < IMPOSSIBLE}


class Roster:
    """One team's keeper or outfield names as the match goes on, to name the slots that the input does not."""

    def __init__(self, team: str, is_keeper: bool, own: Sequence[str], others: Sequence[str]) -> None:
        """`own` are the names that the input gives to this role, in order of first sighting; `others` the rest."""
        self._last_paths: dict[str, np.ndarray] = {}
        self._used = set(others)
        self._unused = (name for name in _spare_names(team, is_keeper, own, others) if name not in self._used)

    def name_slots(
        self, spells: Sequence[list[Spell]], paths: Sequence[np.ndarray], follows_on: bool, gone: Iterable[str | None]
    ) -> list[list[Spell]]:
        """Fill each empty slot with a player of the stretch before, or else with a new name.

        `paths` are in the team's own frame. Where play follows on, the player is the one whose path ended nearest;
        after a break, the one whose mean position was nearest.
        """
        taken = {*gone, *(spell.name for held in spells for spell in held)}
        self._used |= {name for name in taken if name is not None}
        free = {
            name: xy[-1] if follows_on else xy.mean(axis=0)
            for name, xy in self._last_paths.items()
            if name not in taken
        }
        empty = [slot for slot, held in enumerate(spells) if not held]
        places = np.array([xy[0] if follows_on else xy.mean(axis=0) for xy in paths])
        distances = np.full((len(empty), max(len(free), len(empty))), IMPOSSIBLE)
        for column, place in enumerate(free.values()):
            distances[:, column] = np.linalg.norm(places[empty] - place, axis=-1)
        named = list(spells)
        for slot, column in zip(empty, linear_sum_assignment(distances)[1], strict=True):
            name = list(free)[column] if column < len(free) else next(self._unused)
            named[slot] = [Spell(name)]
            self._used.add(name)
        self._last_paths = {held[-1].name: xy for held, xy in zip(named, paths, strict=True)}
        return named


def _spare_names(team: str, is_keeper: bool, own: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    """Names for players not seen yet: those that the input gives later, then new ones like `home_7`.

    In that style the starters are 1 to 11, so a later `home_12` is a substitute and is not offered. Where every given
    name is a plain number, so are the new ones.
    """
    given = [*own, *others]
    prefix = "" if given and all(name.isdecimal() for name in given) else f"{team}_"
    usual = [KEEPER_NUMBER] if is_keeper else range(FIRST_OUTFIELD, FIRST_SUBSTITUTE)
    # Keepers and outfield players take spare numbers in turn, so that they never share one.
    spare = (name for number in count(FIRST_SUBSTITUTE + is_keeper, 2) if (name := f"{prefix}{number}") not in own)
    starters = [f"{prefix}{number}" for number in usual]
    later = [name for name in own if name in starters or not re.fullmatch(rf"{team}_\d+", name)]
    return chain(later, starters, spare)
