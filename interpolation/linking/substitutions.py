"""Substitutions, from the shirts: one number is read no more, and a new one is read from then on."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from interpolation.linking.evidence import NUMBERS, Change
from interpolation.linking.shirts import Shirts

SWITCH_COST = 10.0  # log ratio, for a slot's readings to be of another number from some time on
SURE = 8.0  # log ratio against an unknown number, for each of the two players
SHORTEST_SPELL_S = 20.0  # from the first to the last tracklet on which each is read
ESTABLISHED_S = 60.0  # likewise, for the one who goes: a briefer number at the start is a misreading
OTHER_SLOT_S = 300.0  # of two who came on together, each replaced the one whose slot he is found in
IMPOSSIBLE = 1e9


class Substitute(NamedTuple):
    change: Change
    old_number: int
    new_number: int


class Run(NamedTuple):
    """Tracklets that follow one another in a slot and are read as one number."""

    start_s: float
    end_s: float
    slot: int
    number: int
    evidence: float
    opens: bool  # no other comes before it in the slot
    closes: bool


def find_substitutes(shirts: Shirts, times_s: np.ndarray, slots: np.ndarray) -> list[Substitute]:
    """`times_s` and `slots` are the tracklets'. A number that moves between slots is a wrong link, and no change."""
    players: dict[int, list[Run]] = {}
    for run in sorted(run for slot in range(slots.max() + 1) for run in _runs(shirts, times_s, slots, slot)):
        players.setdefault(run.number, []).append(run)
    sure = [
        runs
        for runs in players.values()
        if sum(run.evidence for run in runs) >= SURE and runs[-1].end_s - runs[0].start_s >= SHORTEST_SPELL_S
    ]
    going = [
        last
        for runs in sure
        if not (last := max(runs, key=lambda run: run.end_s)).closes and last.end_s - runs[0].start_s >= ESTABLISHED_S
    ]
    coming = [runs[0] for runs in sure if not runs[0].opens]
    costs = np.full((len(going), len(coming)), IMPOSSIBLE)
    for row, column in np.ndindex(costs.shape):
        if (gap_s := coming[column].start_s - going[row].end_s) > 0:
            costs[row, column] = gap_s + OTHER_SLOT_S * (going[row].slot != coming[column].slot)
    found = []
    for row, column in zip(*linear_sum_assignment(costs), strict=True):
        if costs[row, column] < IMPOSSIBLE:
            old, new = going[row], coming[column]
            moment_s = _longest_absence_s(times_s[slots == old.slot], old.end_s, new.start_s)
            found.append(Substitute(Change(moment_s, old.slot), old.number, new.number))
    return sorted(found)


def _runs(shirts: Shirts, times_s: np.ndarray, slots: np.ndarray, slot: int) -> list[Run]:
    """By Viterbi's algorithm."""
    tracklets, log_ratios = shirts.bursts
    is_own = slots[tracklets] == slot
    log_ratios, times_s = log_ratios[is_own], times_s[tracklets[is_own]]
    totals, starts, leaders = shirts.log_prior, np.zeros(NUMBERS, int), []
    for index, ratios in enumerate(log_ratios):
        afresh = totals.max() - SWITCH_COST + shirts.log_prior
        starts = np.where(afresh > totals, index, starts)
        totals = np.maximum(totals, afresh) + ratios
        leaders.append((int(totals.argmax()), starts[totals.argmax()]))
    runs, stop = [], len(leaders)
    while stop:
        number, first = leaders[stop - 1]
        own = log_ratios[first:stop, number]
        clear_s = times_s[first:stop][own >= own.max() / 2] if own.max() > 0 else times_s[first:stop]
        runs.append(Run(clear_s[0, 0], clear_s[-1, 1], slot, number, own.sum(), first == 0, stop == len(leaders)))
        stop = first
    return runs


def _longest_absence_s(times_s: np.ndarray, from_s: float, to_s: float) -> float:
    """The middle of the longest gap between a slot's tracklets."""
    bounds_s = np.r_[from_s, times_s.ravel().clip(from_s, to_s), to_s].reshape(-1, 2)
    return float(bounds_s[np.diff(bounds_s).argmax()].mean())
