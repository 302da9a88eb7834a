"""Tracks into a squad's slots: a beam search through time, in which a slot holds one track at once.

A slot has traits (usual place, look), each with a Gaussian prior about 0. A track measures them with some precision,
so a slot's evidence is two sums, of precision and of precision times value. Hypotheses whose slots end on the same
tracks, in any order, merge. That makes a lattice, and summing over its paths gives each link's probability.
"""

import heapq
from typing import NamedTuple

import numpy as np

from aspogamo.compiling import compiled
from aspogamo.identity.travel import TAIL_DEGREES, Travel

BEAM_WIDTH = 120
BEAM_MARGIN = 14.0  # log ratio behind the best at which a hypothesis is dropped
LONGEST_OVERLAP_S = 0.5  # a new track can start on someone just before the old one lets go
SPRINT_M_S, REACH_SLACK_M = 9.5, 4.0
OUT_OF_REACH = -22.0  # a log density, and the least of any: a jump in time that was missed must not cost long tracks
ACROSS_A_SPLIT = -1e3  # only labels on both sides can undo the user's split
REFOUND, REFOUND_S = 3.0, 4.0  # log ratio, fading with time, when one track ends and the other starts in mid-picture
LOOK_WEIGHT = 0.5  # the numbers of a look are far from independent
LOOK_LIMIT = 4.0  # log ratio either way: light changes looks more than a Gaussian allows
PLACE_TRAITS = 2  # the first traits are the usual place
LEFT_OUT = -2  # in place of the earlier track, which is -1 for the first in a slot
HASH_MULTIPLIER = 0x2545F4914F6CDD1D

POSITION, VELOCITY, PLAY, VARIANCE = range(4)


class Candidates(NamedTuple):
    """A squad's tracks in order of their starts. Axis 1 of the first three is start and end."""

    times_s: np.ndarray  # (n, 2) on a clock that leaps at jumps in time
    states: np.ndarray  # (n, 2, 4, 2) POSITION, VELOCITY, PLAY and VARIANCE, along x and y
    inner_shots: np.ndarray  # (n, 2) the shot, if that end is in mid-picture and mid-shot; otherwise -1
    evidence: np.ndarray  # (n, 2, traits) precision, and precision times value
    trait_variances: np.ndarray  # (traits,)
    not_after: np.ndarray  # (n,) a track that is known to be someone else, or -1
    priors: np.ndarray  # (n, slots + 1) log ratios; the last column leaves the track out


def fill_slots(candidates: Candidates, travel: Travel) -> tuple[np.ndarray, np.ndarray]:
    """Each track's slot, or -1, and the chance that it follows the right track."""
    slots, chances = _read_lattice(*_search(candidates, travel))
    slots = np.where(slots == candidates.priors.shape[1] - 1, -1, slots)
    # A link that was made only for want of a free slot has no rival in the lattice, and is wrong all the same.
    order = np.argsort(slots, kind="stable")
    earlier, later = order[:-1], order[1:]
    steps_m = np.hypot(*(candidates.states[later, 0, POSITION] - candidates.states[earlier, 1, POSITION]).T)
    reach_m = REACH_SLACK_M + SPRINT_M_S * np.abs(candidates.times_s[later, 0] - candidates.times_s[earlier, 1])
    chances[later[(slots[later] == slots[earlier]) & (steps_m > reach_m)]] = 0.0
    return slots, chances


@compiled()
def _travel_score(tracks: Candidates, travel: Travel, track: int, last: int, known: np.ndarray) -> float:
    """The log density of a track's start, for a slot that ends on `last` and has the evidence `known`."""
    gap_s = tracks.times_s[track, 0] - tracks.times_s[last, 1] if last >= 0 else np.inf
    if gap_s < -LONGEST_OVERLAP_S:
        return -np.inf
    start, end = tracks.states[track, 0], tracks.states[max(last, 0), 1]
    knot = 1
    while knot < len(travel.gaps_s) - 1 and travel.gaps_s[knot] < gap_s:
        knot += 1
    share = min((gap_s - travel.gaps_s[knot - 1]) / (travel.gaps_s[knot] - travel.gaps_s[knot - 1]), 1.0)
    distance, determinant, length_squared = 0.0, 1.0, 0.0
    for axis in range(2):
        low, high = travel.table[knot - 1, axis], travel.table[knot, axis]
        precision = known[0, axis] + 1 / tracks.trait_variances[axis]
        step, homeward = start[POSITION, axis] - end[POSITION, axis], start[PLAY, axis] - end[POSITION, axis]
        shift = start[PLAY, axis] - end[PLAY, axis]
        drivers = (end[VELOCITY, axis], start[VELOCITY, axis], shift, homeward + known[1, axis] / precision)
        error = step
        for term in range(4):
            error -= (low[term] + share * (high[term] - low[term])) * drivers[term]
        pull, scale = low[3] + share * (high[3] - low[3]), low[4] + share * (high[4] - low[4])
        variance = scale**2 + pull**2 / precision + start[VARIANCE, axis] + end[VARIANCE, axis]
        distance, determinant = distance + error**2 / variance, determinant * variance
        length_squared += step**2
    score = -(TAIL_DEGREES / 2 + 1) * np.log1p(distance / TAIL_DEGREES) - np.log(2 * np.pi * np.sqrt(determinant))
    if score < OUT_OF_REACH or np.sqrt(length_squared) > REACH_SLACK_M + SPRINT_M_S * abs(gap_s):
        score = OUT_OF_REACH
    if last >= 0 and last == tracks.not_after[track]:
        score += ACROSS_A_SPLIT
    if last >= 0 and tracks.inner_shots[track, 0] == tracks.inner_shots[last, 1] >= 0:
        score += REFOUND * np.exp(-abs(gap_s) / REFOUND_S)
    return score


@compiled()
def _trait_score(own: np.ndarray, known: np.ndarray, variances: np.ndarray) -> float:
    """The log likelihood ratio of a track's traits, in a slot with the evidence `known` against an unused one."""
    place = look = 0.0
    for trait in range(len(variances)):
        prior = 1 / variances[trait]
        alone, slot, both = prior + own[0, trait], prior + known[0, trait], prior + own[0, trait] + known[0, trait]
        fit = (own[1, trait] + known[1, trait]) ** 2 / both - own[1, trait] ** 2 / alone - known[1, trait] ** 2 / slot
        ratio = (fit + np.log(alone * slot / (both * prior))) / 2
        if trait < PLACE_TRAITS:
            place += ratio
        else:
            look += ratio
    return place + min(max(LOOK_WEIGHT * look, -LOOK_LIMIT), LOOK_LIMIT)


@compiled()
def _search(tracks: Candidates, travel: Travel) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The lattice: each edge's flow, target and link, by [track, hypothesis, choice], and each target's best edge.

    A hypothesis holds a node for each slot: the slot's last track and its evidence. Hypotheses share most nodes.
    Its score is the log of the summed probability of the paths into it, and an edge's flow is its part of that sum.
    """
    count, choices = tracks.priors.shape
    slots = choices - 1
    flows = np.zeros((count, BEAM_WIDTH, choices), np.float32)
    targets, sources = np.zeros(flows.shape, np.int8), np.zeros((count, BEAM_WIDTH), np.int64)
    links = np.full(flows.shape, LEFT_OUT, np.int32)
    capacity = (BEAM_WIDTH + 1) * choices
    lasts, past = np.full(capacity, -1), np.zeros((capacity, 2, len(tracks.trait_variances)))
    nodes, totals = np.arange(slots).reshape(1, slots), np.zeros(1)
    for track in range(count):
        fits, reached = np.full(capacity, np.nan), np.full(len(totals) * choices, -np.inf)
        for source in range(len(totals)):
            for slot in range(choices):
                gain = tracks.priors[track, slot]
                if slot < slots:
                    node = nodes[source, slot]
                    links[track, source, slot] = lasts[node]
                    if np.isnan(fits[node]):
                        fits[node] = _travel_score(tracks, travel, track, lasts[node], past[node])
                        fits[node] += _trait_score(tracks.evidence[track], past[node], tracks.trait_variances)
                    gain += fits[node]
                reached[source * choices + slot] = totals[source] + gain
        totals = _keep_best(reached, nodes, lasts, track, flows[track], targets[track], sources[track])
        nodes = _extend(nodes, sources[track, : len(totals)], lasts, past, track, tracks.evidence[track])
    return flows, targets, links, sources


@compiled()
def _keep_best(
    reached: np.ndarray,
    nodes: np.ndarray,
    lasts: np.ndarray,
    track: int,
    flows: np.ndarray,
    targets: np.ndarray,
    sources: np.ndarray,
) -> np.ndarray:
    """Fill one step of the lattice with the best distinct outcomes, and return their scores."""
    choices, top = targets.shape[1], reached.max()
    edges = [(top - reached[edge], edge) for edge in range(len(reached)) if reached[edge] >= top - BEAM_MARGIN]
    heapq.heapify(edges)
    keys, sums, kept = np.zeros(BEAM_WIDTH, np.int64), np.zeros(BEAM_WIDTH), 0
    while edges:
        behind, edge = heapq.heappop(edges)
        source, choice, key, target = edge // choices, edge % choices, 0, 0
        for slot in range(choices - 1):
            mixed = (track if slot == choice else lasts[nodes[source, slot]]) * HASH_MULTIPLIER
            key += (mixed ^ mixed >> 29) * HASH_MULTIPLIER
        while target < kept and keys[target] != key:
            target += 1
        if target == BEAM_WIDTH:
            break
        if target == kept:
            keys[kept], sources[kept], kept = key, edge, kept + 1
        flows[source, choice], targets[source, choice] = np.exp(-behind), target
        sums[target] += flows[source, choice]
    return np.log(sums[:kept])


@compiled()
def _extend(
    nodes: np.ndarray, edges: np.ndarray, lasts: np.ndarray, past: np.ndarray, track: int, evidence: np.ndarray
) -> np.ndarray:
    """The nodes of the hypotheses that the edges lead to. New nodes take the places of those no longer held."""
    slots = nodes.shape[1]
    is_held, successors = np.zeros(len(lasts), np.bool_), np.full(len(lasts), -1)
    for node in nodes.flat:
        is_held[node] = True
    extended, free = np.zeros((len(edges), slots), np.int64), 0
    for target in range(len(edges)):
        source, choice = divmod(edges[target], slots + 1)
        for slot in range(slots):
            node = nodes[source, slot]
            if slot == choice and successors[node] < 0:
                while is_held[free]:
                    free += 1
                successors[node], is_held[free], lasts[free] = free, True, track
                for trait in range(evidence.shape[1]):
                    past[free, 0, trait] = past[node, 0, trait] + evidence[0, trait]
                    past[free, 1, trait] = past[node, 1, trait] + evidence[1, trait]
            extended[target, slot] = successors[node] if slot == choice else node
    return extended


@compiled()
def _read_lattice(
    flows: np.ndarray, targets: np.ndarray, links: np.ndarray, sources: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Going back: the best path's choices, and the share of all paths' probability that makes the same link."""
    count, width, choices = flows.shape
    best, chances, hypothesis, backward = np.zeros(count, np.int64), np.zeros(count), 0, np.ones(width)
    for track in range(count - 1, -1, -1):
        edge, later, backward = sources[track, hypothesis], backward, np.zeros(width)
        hypothesis, best[track] = edge // choices, edge % choices
        arriving, total = np.zeros(width), 0.0
        for source in range(width):
            for choice in range(choices):
                arriving[targets[track, source, choice]] += flows[track, source, choice]
        for source in range(width):
            for choice in range(choices):
                if flows[track, source, choice] > 0:
                    target = targets[track, source, choice]
                    share = flows[track, source, choice] * (
                        later[target] / arriving[target] if track < count - 1 else 1
                    )
                    backward[source], total = backward[source] + share, total + share
                    chances[track] += share * (links[track, source, choice] == links[track, hypothesis, best[track]])
        chances[track] /= total
    return best, chances
