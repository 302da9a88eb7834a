"""The steps of linking one team, in order.

Several chains settle, the first of them finding the substitutions and cards. Their draws give the chance of every
slot for every tracklet, and the answer is the possible dealing that agrees best with those chances.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from interpolation.linking.cards import emptied_slot, find_card
from interpolation.linking.chain import Chain, Clues
from interpolation.linking.evidence import Change, Evidence, Orders
from interpolation.linking.scene import Scene
from interpolation.linking.shirts import sure_numbers
from interpolation.linking.spells import Spells
from interpolation.linking.substitutions import Substitute, find_substitutes
from interpolation.linking.travel import can_reach
from interpolation.match import NOBODY
from interpolation.views import NO_VIEW

SETTLING_ROUNDS, FIRST_TEMPERATURE = 12, 2.0
ROUNDS_BETWEEN_SEARCHES = 3  # for substitutions
DRAWS = 12  # of each chain
TEMPERATURE = 0.8
CHAINS, CHAIN_TRACKLETS = (2, 5), 2500  # least and most; shorter input gets more, up to this many tracklets in all
CLIP_S, CLIP_CHAINS = 60, 3  # with less time on air there are few likely answers, and so many chains find them
RELINKING_ROUNDS, RELINKING_DRAWS = 2, 4  # after a correction; the draws are for each chain that would be run
AGREEMENT = 8.0  # log ratio in the last dealing for the slot that every draw gave
LOYALTY = 40.0  # and for the slot that the user saw, so that a correction changes only what it must
NEAR_LOYALTY, NEAR_S = 2.0, 60.0  # in the slots that a correction upsets, for so long before and after it
COLD = 0.01
# The draws are surer than they should be. These turn their shares into chances that hold on real paths.
DOUBT_POWER, SUREST_LINK = 1.8, 0.985
UNSEEN_DOUBT, DOUBTFUL_GAP_S = 1.2, 3.0


@dataclass(frozen=True)
class Links:
    """Who is who in one team. A tracklet is a run of rows that is one person."""

    of_row: np.ndarray  # the tracklet
    times_s: np.ndarray  # of each tracklet's start and end
    states: np.ndarray  # there, as `Tracklets` has them
    slots: np.ndarray  # of each tracklet; NOBODY for one that is no player of this team
    draws: np.ndarray  # (draws, tracklets): other likely answers, with the slots numbered alike
    changes: list[Change]  # those that were stated, now with their slots, and those that were found
    numbers: dict[int, int]  # where sure, by spell as `Spells` counts them

    @property
    def confidence(self) -> np.ndarray:
        """The chance that each tracklet is the player that its slot mostly stands for."""
        return (self.draws == self.slots).mean(axis=0) ** DOUBT_POWER * np.exp(-self._unseen_doubts)

    def same_chance(self, earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
        """That pairs of tracklets are one person."""
        is_same = (self.draws[:, earlier] == self.draws[:, later]) & (self.draws[:, later] != NOBODY)
        gaps_s = np.abs(self.times_s[later, 0] - self.times_s[earlier, 1])
        unseen = self._unseen_doubts[later] * gaps_s / (gaps_s + DOUBTFUL_GAP_S)
        is_same &= np.array([can_reach(self.states, *link) for link in zip(earlier, later, gaps_s, strict=True)], bool)
        return is_same.mean(axis=0) ** DOUBT_POWER * SUREST_LINK * np.exp(-unseen)

    @cached_property
    def _unseen_doubts(self) -> np.ndarray:
        """Errors that all the draws share. They are common in the slots and teams where the draws often differ."""
        doubts, sizes = 1 - (self.draws == self.slots).mean(axis=0), np.bincount(self.of_row)
        in_slots = np.bincount(self.slots + 1, doubts * sizes) / np.maximum(np.bincount(self.slots + 1, sizes), 1)
        return UNSEEN_DOUBT * (in_slots[self.slots + 1] + np.average(doubts, weights=sizes)) / 2


def link_outfield(scene: Scene, evidence: Evidence, size: int, cards: Sequence[Change] = ()) -> Links:
    """Unaided, but for any sendings-off that are known."""
    clues = Clues(scene, evidence, size)
    del evidence  # a whole match's is large, and the chains need only the clues
    chains = [Chain(clues, Spells(size), seed) for seed in range(_chain_count(clues))]
    _settle(chains[0], finds_substitutes=True)
    _close_slots(chains[0], cards)
    while card := find_card(chains[0]):
        _close_slots(chains[0], [card])
    for chain in chains[1:]:
        _settle(chain, finds_substitutes=False, like=chains[0])
    return _answer(chains[0], np.concatenate([_draw(chain, DRAWS) for chain in chains]))


def relink_outfield(scene: Scene, evidence: Evidence, size: int, changes: Sequence[Change], orders: Orders) -> Links:
    """From an answer that the user has seen, with all the changes given."""
    clues = Clues(scene, evidence, size, may_cut=False)
    clues.obey(orders, evidence.track)
    shown = orders.shown[clues.tracklets.first_rows]
    chain = Chain(clues, Spells(size, [change for change in changes if change.slot != NOBODY]), 0)
    chain.restart(shown, chain.spells)
    loyalty = np.eye(size + 1)[shown] * np.where(_is_upset(clues, shown, changes), NEAR_LOYALTY, LOYALTY)[:, None]
    chain.deal(COLD, loyalty, at_once=True)
    _close_slots(chain, [change for change in changes if change.slot == NOBODY])
    _draw(chain, RELINKING_ROUNDS)
    draws = _draw(chain, _chain_count(clues) * RELINKING_DRAWS)
    return _answer(chain, draws, shown, loyalty)


def link_alone(
    scene: Scene, evidence: Evidence, changes: Sequence[Change] | None = None, is_wanted: np.ndarray | None = None
) -> Links:
    """A keeper or an official, who needs only brief tracks that he cannot have reached left out.

    A keeper's substitute is found unless the `changes` are given. Rows that are wanted are kept.
    """
    offset_m = np.median(evidence.xy - scene.play[np.rint(evidence.clock_s).astype(int)], axis=0)
    scene = scene._replace(play=scene.play + offset_m, edges=np.tile(NO_VIEW, (len(scene.play), 1, 1)))
    clues = Clues(scene, evidence, 1, may_cut=False)
    if is_wanted is not None:
        clues.want(is_wanted)
    chain = Chain(clues, Spells(1, changes or ()), 0)
    chain.restart(np.zeros(len(clues.tracklets), int), chain.spells)
    if changes is None:
        _bring_on(chain, find_substitutes(clues.shirts, clues.tracklets.times_s, chain.slots))
    chain.deal(COLD, at_once=True)
    return _links(chain, chain.slots[None])


def _chain_count(clues: Clues) -> int:
    most = CLIP_CHAINS if clues.scene.on_air.sum() < CLIP_S else CHAINS[1]
    return int(np.clip(CHAIN_TRACKLETS // len(clues.tracklets), CHAINS[0], most))


def _is_upset(clues: Clues, shown: np.ndarray, changes: Sequence[Change]) -> np.ndarray:
    """The tracklets that may follow where the user has led: those left out, near a move or a split, or after a card."""
    starts_s, ends_s = clues.tracklets.times_s.T
    is_upset = shown == NOBODY
    for tracklet in np.flatnonzero(((clues.pinned != NOBODY) & (clues.pinned != shown)) | (clues.bonds < 0)):
        is_near = (ends_s > starts_s[tracklet] - NEAR_S) & (starts_s < ends_s[tracklet] + NEAR_S)
        is_upset |= is_near & np.isin(shown, (shown[tracklet], clues.pinned[tracklet]))
    for change in changes:
        is_later = starts_s >= change.clock_s
        if change.closes and (change.slot == NOBODY or change.slot in shown[is_later]):
            is_upset |= is_later
    return is_upset


def _settle(chain: Chain, finds_substitutes: bool, like: Chain | None = None) -> None:
    """Cool from a first pass in which the players are only the stock formation."""
    chain.deal(TEMPERATURE, at_once=True)
    for turn, temperature in enumerate(np.linspace(FIRST_TEMPERATURE, TEMPERATURE, SETTLING_ROUNDS), start=1):
        chain.learn()
        chain.deal(temperature)
        if finds_substitutes and turn % ROUNDS_BETWEEN_SEARCHES == 0:
            _bring_on(chain, find_substitutes(chain.clues.shirts, chain.clues.tracklets.times_s, chain.slots))
        if like and like.spells.changes and turn == SETTLING_ROUNDS // 2:
            chain.restart(_aligned(chain.slots, like.slots, like), like.spells)
            chain.known_numbers = like.known_numbers


def _bring_on(chain: Chain, substitutes: list[Substitute]) -> None:
    chain.spells, chain.known_numbers = Spells(chain.spells.size, [found.change for found in substitutes]), {}
    for spell, (change, old_number, new_number) in enumerate(substitutes, start=chain.spells.size):
        before = int(chain.spells.at(np.array([change.clock_s - 1e-3]))[0, change.slot])
        chain.known_numbers |= {before: old_number, spell: new_number}


def _close_slots(chain: Chain, cards: Sequence[Change]) -> None:
    for card in sorted(cards):
        if card.slot == NOBODY:
            card = card._replace(slot=emptied_slot(chain, card.clock_s))
        chain.spells = Spells(chain.spells.size, [*chain.spells.changes, card])
        chain.deal(TEMPERATURE, at_once=True)
        _draw(chain, RELINKING_ROUNDS)


def _draw(chain: Chain, count: int) -> np.ndarray:
    draws = np.empty((count, len(chain.slots)), np.int8)
    for draw in draws:
        chain.learn()
        chain.deal(TEMPERATURE)
        draw[:] = chain.slots
    return draws


def _aligned(slots: np.ndarray, reference: np.ndarray, chain: Chain, fixed: Sequence[int] = ()) -> np.ndarray:
    """With the slots renumbered to agree with `reference`: either another answer, or (tracklets, slots + 1) shares."""
    size = chain.spells.size
    shares = np.eye(size + 1)[reference] if reference.ndim == 1 else reference
    overlaps_s = (np.eye(size + 1)[slots].T * chain.clues.tracklets.durations_s @ shares)[:size, :size]
    overlaps_s[fixed, fixed] += overlaps_s.sum() + 1
    return np.r_[linear_sum_assignment(overlaps_s, maximize=True)[1], NOBODY][slots]


def _answer(chain: Chain, draws: np.ndarray, shown: np.ndarray | None = None, loyalty: np.ndarray | float = 0) -> Links:
    size = chain.spells.size
    fixed = sorted({*(change.slot for change in chain.spells.changes), *chain.clues.pinned.tolist()} - {NOBODY})
    shares = np.eye(size + 1)[chain.slots if shown is None else shown]
    for _ in range(2 if shown is None else 1):
        draws = np.array([_aligned(draw, shares, chain, fixed) for draw in draws], np.int8)
        shares = np.stack([(draws == slot).mean(axis=0) for slot in (*range(size), NOBODY)], axis=1)
    leaning = AGREEMENT * shares + loyalty
    chain.restart(draws[np.argmax([leaning[np.arange(len(shares)), draw].sum() for draw in draws])], chain.spells)
    for at_once in (True, False):
        chain.deal(COLD, leaning, at_once)
    return _links(chain, draws)


def _links(chain: Chain, draws: np.ndarray) -> Links:
    shirts, count = chain.clues.shirts, len(chain.spells)
    some = draws[:: max(len(draws) // DRAWS, 1)]
    chances = np.mean([shirts.chances(chain.holders(draw)[shirts.read], count, {}) for draw in some], axis=0)
    tracklets = chain.clues.tracklets
    return Links(
        tracklets.of_row,
        tracklets.times_s,
        tracklets.states,
        chain.slots,
        draws,
        chain.spells.changes,
        sure_numbers(chances),
    )
