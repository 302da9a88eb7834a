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
SURE = 30.0  # log ratio
CANDIDATES = 2


def find_card(chain: Chain) -> Change | None:
    """The likeliest one after those that the chain has, if it is sure."""
    on_air = chain.clues.scene.on_air
    is_seen, is_open = chain.places.seen(chain.slots), chain.spells.at(np.arange(len(on_air))) != NOBODY
    missing = is_open.sum(axis=1) - is_seen.sum(axis=1)
    first_step = _last_whole_step(missing == 0, on_air)
    latest_s = max((change.clock_s for change in chain.spells.changes if change.closes), default=0)
    first_step = max(first_step, int(latest_s))
    if is_open[-1].sum() <= FEWEST_PLAYERS:
        return None
    gains = _gains(chain)
    trials = {}
    for slot in np.argsort(-gains[first_step:].max(axis=0))[:CANDIDATES].tolist():
        step = first_step + int(gains[first_step:, slot].argmax())
        windows = np.unique(np.flatnonzero(missing[step:] == 1) // WINDOW_S)
        has_played = is_seen[:step, slot].sum() >= SHORTEST_BEFORE_S
        if has_played and on_air[step:].sum() >= SHORTEST_AFTER_S and len(windows) and gains[step, slot] > 0:
            card = Change(step + 0.5, slot, closes=True)
            trials[card] = chain.log_likelihood(Spells(chain.spells.size, [*chain.spells.changes, card]))
            trials[card] += WINDOW_EVIDENCE * len(windows)
    if not trials or max(trials.values()) - chain.log_likelihood(chain.spells) < SURE:
        return None
    return max(trials, key=trials.__getitem__)


def emptied_slot(chain: Chain, clock_s: float) -> int:
    """Whose a sending-off at a known time was."""
    return int(_gains(chain)[min(int(clock_s), len(chain.clues.scene.on_air) - 1)].argmax())


def _gains(chain: Chain) -> np.ndarray:
    """(steps, slots): roughly, the log ratio that the slot is empty from each step on."""
    in_view = (1 - chain.places.unseen_chances).clip(0, 0.9)
    terms = np.log((1 - STRAY_SHARE * in_view) / (1 - in_view))
    terms[chain.places.seen(chain.slots)] = np.log(STRAY_SHARE)
    gains = np.cumsum(terms[::-1], axis=0)[::-1]
    for change in chain.spells.changes:
        gains[: None if change.closes else int(change.clock_s) + 1, change.slot] = -np.inf
    return gains


def _last_whole_step(is_whole: np.ndarray, on_air: np.ndarray) -> int:
    """The step after which the team is hardly ever seen whole."""
    shares = np.cumsum(is_whole) / np.maximum(np.cumsum(on_air), 1)
    surplus = np.cumsum((is_whole - on_air * np.sqrt(FALSE_WHOLE_SHARE * shares[-1]))[::-1])[::-1]
    return int(surplus.argmin())
