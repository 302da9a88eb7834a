"""A Gibbs sampler over who is who: it deals the tracklets given the players, then learns the players given that."""

from copy import copy

import numpy as np

from interpolation.linking.dealing import deal
from interpolation.linking.evidence import Evidence, Orders
from interpolation.linking.looks import Likeness
from interpolation.linking.places import Places
from interpolation.linking.scene import Scene
from interpolation.linking.shirts import Shirts
from interpolation.linking.spells import Spells
from interpolation.linking.tracklets import ACROSS_A_MEETING, Tracklets
from interpolation.linking.travel import LONGEST_OVERLAP_S, UNSEEN_WEIGHT, Travel
from interpolation.match import NOBODY

STRAY = -17.0  # log density of a tracklet that is nobody's, which could start anywhere on the pitch
STRAY_PER_S = -8.0
FAINT = 8.0  # added to that for one that is hardly a person at all
BLOCK_SLOTS, BLOCK_WIDTH, TEAM_WIDTH = 3, 16, 60  # hypotheses kept when dealing a few slots, and all at once
NEIGHBOURHOOD_M = 12.0  # slots are dealt together less often as their places lie further apart
LEARNING_ROUNDS = 4  # to fit the players from nothing
ACROSS_A_SPLIT = -1e3  # only the user's word on both sides can undo his split
FORBIDDEN = -1e6  # finite, so that contradictory orders still have a best answer


class Clues:
    """All that is known of one team's tracklets before any is given a slot."""

    def __init__(self, scene: Scene, evidence: Evidence, size: int, may_cut: bool = True) -> None:
        self.scene, self.size = scene, size
        self.tracklets = tracklets = Tracklets(evidence, may_cut)
        self.shirts = Shirts(evidence, tracklets)
        self.likeness = evidence.looks and Likeness(evidence.looks, tracklets)
        worth = np.ones(len(evidence.clock_s)) if evidence.worth is None else evidence.worth
        self.priors = np.zeros((len(tracklets), size + 1))  # the last column leaves a tracklet out
        worth, counts = tracklets.sum(worth), np.bincount(tracklets.of_row)
        self.priors[:, -1] = STRAY + FAINT * (1 - worth / counts) + STRAY_PER_S * tracklets.step_s * worth
        self.follows, self.bonds = tracklets.follows, tracklets.bonds
        self.pinned = np.full(len(tracklets), NOBODY)

    def want(self, is_wanted: np.ndarray) -> None:
        """These rows must have some slot."""
        self.priors[is_wanted[self.tracklets.first_rows], -1] = FORBIDDEN / 2

    def obey(self, orders: Orders, track: np.ndarray) -> None:
        rows = self.tracklets.first_rows
        by_track = dict(zip(track[rows].tolist(), range(len(rows)), strict=True))
        self.follows = np.array([by_track.get(track, NOBODY) for track in orders.follows[rows].tolist()])
        self.bonds = np.where(orders.is_parted[rows], ACROSS_A_SPLIT, ACROSS_A_MEETING) * (self.follows != NOBODY)
        self.pinned = orders.pinned[rows]
        self.want(orders.is_wanted)
        starts_s, ends_s = self.tracklets.times_s.T
        for tracklet in np.flatnonzero(self.pinned != NOBODY):
            overlaps_s = np.minimum(ends_s, ends_s[tracklet]) - np.maximum(starts_s, starts_s[tracklet])
            is_another = overlaps_s > LONGEST_OVERLAP_S
            is_another[self.follows[tracklet]] |= self.bonds[tracklet] < 0
            self.priors[is_another & (self.pinned == NOBODY), self.pinned[tracklet]] += ACROSS_A_SPLIT
            self.priors[tracklet] = FORBIDDEN
            self.priors[tracklet, self.pinned[tracklet]] = 0.0


class Chain:
    def __init__(self, clues: Clues, spells: Spells, seed: int) -> None:
        self.clues, self.spells, self._random = clues, spells, np.random.default_rng(seed)
        self.known_numbers: dict[int, int] = {}  # by spell
        self.places = Places(clues.scene, clues.tracklets, clues.size)
        self.slots = np.full(len(clues.tracklets), NOBODY)

    def holders(self, slots: np.ndarray) -> np.ndarray:
        """The spell of each tracklet, or NOBODY."""
        spells = self.spells.at(self.clues.tracklets.times_s[:, 0])
        return np.where(slots == NOBODY, NOBODY, spells[np.arange(len(slots)), slots])

    def restart(self, slots: np.ndarray, spells: Spells) -> None:
        self.slots, self.spells = slots.astype(int), spells
        self.places.forget()
        for _ in range(LEARNING_ROUNDS):
            self.learn(is_drawn=False)

    def log_likelihood(self, spells: Spells) -> float:
        """Summed over all dealings, with the players as they are now known but for who is gone."""
        trial = copy(self)
        trial.spells, trial.slots = spells, self.slots.copy()
        return trial.deal(1.0, at_once=True)

    def learn(self, is_drawn: bool = True) -> None:
        self.places.learn(self.slots, self.spells, self._random if is_drawn else None)

    def deal(self, temperature: float, leaning: np.ndarray | float = 0.0, at_once: bool = False) -> float:
        """Each slot with two neighbours in turn, or the whole team at once. `leaning` is added to the fits."""
        clues, fits, travel = self.clues, self.fits() + leaning, self.travel()
        for block in [np.arange(clues.size)] if at_once else self._blocks():
            width, luck = TEAM_WIDTH if at_once else BLOCK_WIDTH, self._random.uniform(1e-12, 1, 8 * len(fits) + 997)
            total = deal(travel, fits, clues.follows, clues.bonds, self.slots, block, width, temperature, luck)
        return total

    def fits(self) -> np.ndarray:
        clues, holders = self.clues, self.holders(self.slots)
        by_spell = np.zeros((len(holders), len(self.spells)))
        if len(read := clues.shirts.read):
            by_spell[read] = clues.shirts.fits(holders[read], len(self.spells), self.known_numbers)
        if clues.likeness:
            by_spell += clues.likeness.fits(holders, len(self.spells))
        spells = self.spells.at(clues.tracklets.times_s[:, 0])
        fits = np.where(spells == NOBODY, 2 * FORBIDDEN, np.take_along_axis(by_spell, spells, 1) + self.places.fits())
        return clues.priors + np.pad(fits, ((0, 0), (0, 1)))

    def travel(self) -> Travel:
        tracklets, scene, places = self.clues.tracklets, self.clues.scene, self.places
        is_open = self.spells.at(np.arange(len(scene.play))) != NOBODY
        unseen = np.pad(np.cumsum(UNSEEN_WEIGHT * np.log(places.unseen_chances) * is_open, axis=0), ((1, 0), (0, 0)))
        model = places.variances_m2, places.expected, unseen, is_open.sum(axis=0)
        return Travel(tracklets.times_s, tracklets.states, *model, scene.edges, scene.bounds)

    def _blocks(self) -> list[np.ndarray]:
        means_m = self.places.expected.mean(axis=0)
        nearness = -np.linalg.norm(means_m[:, None] - means_m, axis=-1) / NEIGHBOURHOOD_M
        nearness += self._random.gumbel(size=nearness.shape) + np.diag(np.full(len(means_m), np.inf))
        return [row[:BLOCK_SLOTS].copy() for row in self._random.permutation(np.argsort(-nearness, axis=1))]
