"""Sendings-off: from some moment a team is never seen whole, and is better explained with one slot empty."""

import numpy as np

from interpolation.linking.chain import Chain
from interpolation.linking.evidence import Change
from interpolation.linking.spells import Spells
from interpolation.match import NOBODY

FEWEST_PLAYERS = 6  # outfield: with fewer, the match is abandoned
STRAY_SHARE = 0.25  # of the time that a slot would be in view, for which it borrows others' tracklets once empty
FALSE_WHOLE_SHARE = 0.004  # of the seconds after a card, in which someone else makes the team look whole
SHORTEST_BEFORE_S, SHORTEST_AFTER_S = 20, 90  # of the player in view; of play on air
WINDOW_S, WINDOW_EVIDENCE = 20, 0.5  # log ratio for each such time in which all but one are seen at once
CLEAR_READING, MISREAD_SHARE = 2.0, 0.03  # a log ratio; how often a number is still read once its player has gone
SURE = 25.0  # log ratio
CANDIDATES = 3


def find_card(chain: Chain) -> Change | None:
    """The likeliest one after those that the chain has, if it is sure."""
    on_air = chain.clues.scene.on_air
    is_seen, is_open = chain.places.seen(chain.slots), chain.spells.at(np.arange(len(on_air))) != NOBODY
    missing = is_open.sum(axis=1) - is_seen.sum(axis=1)
    first_step = _last_whole_step(missing == 0, on_air)
    latest_s = max((change.clock_s for change in chain.spells.changes if change.closes), default=0)
    first_step = max(first_step, int(latest_s))
    stop = int((_from_each_step(on_air) >= SHORTEST_AFTER_S).sum())
    if is_open[-1].sum() <= FEWEST_PLAYERS or stop <= first_step:
        return None
    silences = _silences(chain)
    gains = _gains(chain) + silences
    trials = {}
    for slot in np.argsort(-gains[first_step:stop].max(axis=0))[:CANDIDATES].tolist():
        step = first_step + int(gains[first_step:stop, slot].argmax())
        windows = np.unique(np.flatnonzero(missing[step:] == 1) // WINDOW_S)
        if is_seen[:step, slot].sum() >= SHORTEST_BEFORE_S and gains[step, slot] > 0:
            card = Change(step + 0.5, slot, closes=True)
            trials[card] = chain.log_likelihood(Spells(chain.spells.size, [*chain.spells.changes, card]))
            trials[card] += WINDOW_EVIDENCE * len(windows) + silences[step, slot]
    if not trials or max(trials.values()) - chain.log_likelihood(chain.spells) < SURE:
        return None
    return max(trials, key=trials.__getitem__)


def emptied_slot(chain: Chain, clock_s: float) -> int:
    """Whose a sending-off at a known time was."""
    return int((_gains(chain) + _silences(chain))[min(int(clock_s), len(chain.clues.scene.on_air) - 1)].argmax())


def _gains(chain: Chain) -> np.ndarray:
    """(steps, slots): roughly, the log ratio that the slot is empty from each step on."""
    in_view = (1 - chain.places.unseen_chances).clip(0, 0.9)
    terms = np.log((1 - STRAY_SHARE * in_view) / (1 - in_view))
    terms[chain.places.seen(chain.slots)] = np.log(STRAY_SHARE)
    gains = _from_each_step(terms)
    for change in chain.spells.changes:
        gains[: None if change.closes else int(change.clock_s) + 1, change.slot] = -np.inf
    return gains


def _silences(chain: Chain) -> np.ndarray:
    """(steps, slots): the log ratio that a player is gone from each step on, by how seldom his number is read."""
    tracklets, shirts, holders = chain.clues.tracklets, chain.clues.shirts, chain.holders(chain.slots)
    numbers = shirts.chances(holders[shirts.read], len(chain.spells), chain.known_numbers).argmax(axis=1)
    is_own = shirts.log_ratios[np.arange(len(shirts.read)), numbers[holders[shirts.read]]] > CLEAR_READING
    own = shirts.read[is_own & (holders[shirts.read] != NOBODY)]
    in_view, counts = 1 - chain.places.unseen_chances, np.zeros(chain.places.unseen_chances.shape)
    np.add.at(counts, (tracklets.times_s[own, 1].astype(int), chain.slots[own]), 1)
    rates = np.cumsum(counts, axis=0) / (np.cumsum(in_view, axis=0) + SHORTEST_BEFORE_S)
    return rates * _from_each_step(in_view) + np.log(MISREAD_SHARE) * _from_each_step(counts)


def _from_each_step(values: np.ndarray) -> np.ndarray:
    return np.cumsum(values[::-1], axis=0)[::-1]


def _last_whole_step(is_whole: np.ndarray, on_air: np.ndarray) -> int:
    """The step after which the team is hardly ever seen whole."""
    share = is_whole.sum() / on_air.sum()
    surplus = _from_each_step(is_whole - on_air * np.sqrt(FALSE_WHOLE_SHARE * share))
    return int(surplus.argmin())
