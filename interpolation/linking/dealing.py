"""Deal the tracklets of a few slots among them afresh, over the whole match at once.

This is a block of a Gibbs sampler. A hypothesis is the latest tracklet of each of those slots, which is all that the
future depends on, so the forward pass sums over every dealing: exchanges of tails, of middle parts, and in rings.
When two hypotheses merge, one of their pasts is drawn in proportion to its weight, so reading back from the end gives
a draw from the posterior. Poor hypotheses are dropped, but never the dealing that stands.
"""

import math

import numpy as np

from interpolation.best.beliefs import kernel
from interpolation.linking.travel import Travel, motion_score, unseen_score
from interpolation.match import NOBODY

MARGIN = 20.0  # log ratio behind the best at which a hypothesis is dropped
HASH_MULTIPLIER = 0x2545F4914F6CDD1D


@kernel
def deal(
    travel: Travel,
    fits: np.ndarray,
    follows: np.ndarray,
    bonds: np.ndarray,
    slots: np.ndarray,
    block: np.ndarray,
    width: int,
    temperature: float,
    luck: np.ndarray,
) -> float:
    """Redraw `slots` for the tracklets that are in the `block`'s slots or left out, keeping `width` hypotheses.

    `fits` is (tracklets, slots + 1) of log ratios, the last column for leaving out. A tracklet gains its `bonds` by
    coming straight after the one it `follows`. `luck` is uniform noise. Returns the log likelihood.
    """
    size, (times_s, states, variances_m2, expected, unseen) = len(block), travel[:5]
    choices = np.full(fits.shape[1], -1)  # of each slot, in the block; the last is for NOBODY
    for choice in range(size):
        choices[block[choice]] = choice
    choices[-1], room, draws = size, (width + 1) * (size + 1), 0
    members, count = np.zeros(len(slots), np.int64), 0
    pasts = np.zeros((len(slots), width + 1), np.int16)  # the hypothesis before, times (size + 1), plus the choice
    lasts, next_lasts = np.full((width + 1, size), -1), np.full((width + 1, size), -1)
    totals, reached, edges, keys = (
        np.zeros(width + 1),
        np.zeros(room),
        np.zeros(room, np.int64),
        np.zeros(room, np.int64),
    )
    links, linked_at = np.zeros((len(slots) + 1, size)), np.full((len(slots) + 1, size), -1)
    live, standing, now, log_likelihood = 1, 0, 0, 0.0
    ends = np.zeros(len(slots) + 1, np.int64)  # the step after each tracklet; the last is for none
    for new in range(len(slots)):
        if choices[slots[new]] < 0:
            continue
        found, best, next_standing, before, now = 0, -np.inf, -1, now, int(times_s[new, 0])
        ends[new] = int(times_s[new, 1]) + 1
        for source in range(live):
            for choice in range(size):
                totals[source] += _advance(unseen, block[choice], max(ends[lasts[source, choice]], before), now)
        for turn in range(size + 1):
            choice, group = (turn + choices[slots[new]]) % (size + 1), found  # the likeliest first, to prune by
            for source in range(live):
                stands = source == standing and turn == 0
                total, key = totals[source] + fits[new, block[choice] if choice < size else -1], source
                if choice < size:
                    last, key = lasts[source, choice], 0
                    if linked_at[last, choice] != new:
                        link = motion_score(times_s, states, variances_m2, expected, last, new, block[choice])
                        link += bonds[new] * (last == follows[new]) - _advance(unseen, block[choice], ends[last], now)
                        if total + link < best - MARGIN and not stands:
                            continue
                        links[last, choice] = link + unseen_score(travel, last, new, block[choice])
                        linked_at[last, choice] = new
                    total += links[last, choice]
                    for other in range(size):
                        key = (key + (other != choice) * (lasts[source, other] + 2)) * HASH_MULTIPLIER
                if total == -np.inf or (total < best - MARGIN and not stands):
                    continue
                target = group
                while target < found and keys[target] != key:
                    target += 1
                if target == found:
                    keys[found], reached[found], edges[found] = key, total, source * (size + 1) + choice
                    found += 1
                else:
                    odds = math.exp(-abs(total - reached[target]) / temperature)
                    draws += 1
                    if (luck[draws % len(luck)] * (1 + odds) < 1) == (total > reached[target]):
                        edges[target] = source * (size + 1) + choice
                    reached[target] = max(total, reached[target]) + temperature * math.log1p(odds)
                best = max(best, reached[target])
                if stands:
                    next_standing = target
        floor, live, standing = _floor(reached, found, best, width), 0, -1
        for target in range(found):
            if target == next_standing or (reached[target] >= floor and live < width):
                source, choice = divmod(edges[target], size + 1)
                for other in range(size):
                    next_lasts[live, other] = new if other == choice else lasts[source, other]
                totals[live], pasts[count, live] = reached[target] - best, edges[target]
                standing = live if target == next_standing else standing
                live += 1
        lasts, next_lasts, members[count] = next_lasts, lasts, new
        count, log_likelihood = count + 1, log_likelihood + best

    winner, best, summed = 0, -np.inf, -np.inf
    for source in range(live):
        total = totals[source]
        for choice in range(size):
            total += unseen_score(travel, lasts[source, choice], np.int64(NOBODY), block[choice])
            total -= _advance(unseen, block[choice], ends[lasts[source, choice]], now)
        summed = max(summed, total) + temperature * math.log1p(math.exp(-abs(total - summed) / temperature))
        total -= temperature * math.log(-math.log(luck[(draws + 1 + source) % len(luck)]))
        if total > best:
            winner, best = source, total
    for index in range(count - 1, -1, -1):
        winner, choice = divmod(int(pasts[index, winner]), size + 1)
        slots[members[index]] = block[choice] if choice < size else NOBODY
    return log_likelihood + summed


@kernel
def _advance(unseen: np.ndarray, slot: int, from_step: int, to_step: int) -> float:
    """What a slot pays on account while it is unseen. Were it to pay only on return, no return would survive."""
    return unseen[max(to_step, from_step), slot] - unseen[from_step, slot]


@kernel
def _floor(scores: np.ndarray, count: int, best: float, most: int) -> float:
    """The least score to keep, so that no more than `most` are kept."""
    low, high = best - MARGIN, best
    for turn in range(12):
        middle, above = low if turn == 0 else (low + high) / 2, 0
        for index in range(count):
            above += scores[index] >= middle
        if above <= most and turn == 0:
            return low
        low, high = (middle, high) if above > most else (low, middle)
    return high
