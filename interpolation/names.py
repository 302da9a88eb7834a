"""Between players' names and the slots that the methods work with."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from interpolation.match import NOBODY, OUTFIELD_PLAYERS

KEEPER_NUMBER = 1  # outfield players are numbered from the next
ANY_DISTANCE_M = 1e3  # further than any two places on a pitch


@dataclass(frozen=True)
class Spell:
    """A named player's time in a slot, from his first sighting to his last."""

    name: str
    first_s: float
    last_s: float
    place: np.ndarray  # mean position


def seat_players(seen: pd.DataFrame, slots: int) -> tuple[np.ndarray, list[list[Spell]]]:
    """Give each of one team's names a slot. Returns the slot of each row, and the spells in each slot.

    When every slot is taken, a new name is a substitute: he takes over from whoever is never seen again and
    played nearest to where he plays. With no such player he is one too many, and his rows get no slot.
    """
    summary = seen.groupby("player", observed=True).agg(
        first_s=("time_s", "min"), last_s=("time_s", "max"), x=("x", "mean"), y=("y", "mean"), rows=("x", "size")
    )
    spells: list[list[Spell]] = [[] for _ in range(slots)]
    slot_of = {}
    for name, row in summary.sort_values(["first_s", "rows"], ascending=[True, False]).iterrows():
        spell = Spell(str(name), row.first_s, row.last_s, np.array([row.x, row.y]))
        costs = [_takeover_cost(held, spell) for held in spells]
        if np.isfinite(min(costs)):
            slot_of[name] = int(np.argmin(costs))
            spells[slot_of[name]].append(spell)
    return seen.player.map(slot_of).astype(float).fillna(NOBODY).to_numpy(int), spells


def _takeover_cost(held: Sequence[Spell], spell: Spell) -> float:
    if not held:
        return -1.0
    return float(np.linalg.norm(held[-1].place - spell.place)) if held[-1].last_s < spell.first_s else np.inf


class Roster:
    """One team's keeper or outfield names as the match goes on, to name the slots that the input does not."""

    def __init__(self, team: str, is_keeper: bool, given: Iterable[str]) -> None:
        self._last_paths: dict[str, np.ndarray] = {}
        self._unused = _unused_names(team, is_keeper, set(given))

    def name_slots(
        self, spells: Sequence[list[Spell]], paths: Sequence[np.ndarray], follows_on: bool, gone: Iterable[str | None]
    ) -> list[list[Spell]]:
        """Fill each empty slot with a player of the stretch before, or else with a new name.

        `paths` are in the team's own frame. Where play follows on, the player is the one whose path ended nearest;
        after a break, the one whose mean position was nearest.
        """
        taken = {*gone, *(spell.name for held in spells for spell in held)}
        free = {
            name: xy[-1] if follows_on else xy.mean(axis=0)
            for name, xy in self._last_paths.items()
            if name not in taken
        }
        empty = [slot for slot, held in enumerate(spells) if not held]
        places = np.array([xy[0] if follows_on else xy.mean(axis=0) for xy in paths])
        distances = np.full((len(empty), max(len(free), len(empty))), ANY_DISTANCE_M)
        for column, place in enumerate(free.values()):
            distances[:, column] = np.linalg.norm(places[empty] - place, axis=-1)
        named = list(spells)
        for slot, column in zip(empty, linear_sum_assignment(distances)[1], strict=True):
            name = list(free)[column] if column < len(free) else next(self._unused)
            named[slot] = [Spell(name, -np.inf, np.inf, places[slot])]
        self._last_paths = {held[-1].name: xy for held, xy in zip(named, paths, strict=True)}
        return named


def _unused_names(team: str, is_keeper: bool, given: set[str]) -> Iterator[str]:
    """Names like `home_7`, or plain numbers if the given names are, that the input does not use."""
    prefix = "" if given and all(re.fullmatch(r"\d+", name) for name in given) else f"{team}_"
    first_spare = KEEPER_NUMBER + OUTFIELD_PLAYERS + 1
    usual = [KEEPER_NUMBER] if is_keeper else range(KEEPER_NUMBER + 1, first_spare)
    # Keepers and outfield players take spare numbers in turn, so that they never share one.
    numbers = chain(usual, count(first_spare + is_keeper, 2))
    return (name for number in numbers if (name := f"{prefix}{number}") not in given)
