"""Joint hypotheses, kept apart for each cluster of tracks that compete for detections.

A leaf is one possible history of one track. A hypothesis is a set of leaves that gives every detection to exactly one,
and its score is the sum of theirs. Bit k of a leaf's `members` says that the leaf is in its cluster's k-th best
hypothesis. A cluster with fewer hypotheses than bits repeats its best.
"""

import numpy as np

from aspogamo.compiling import compiled
from aspogamo.tracking.ranking import ranked_assignments

MOST_HYPOTHESES = 63  # the bits of an int64


@compiled()
def _root(parents: np.ndarray, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@compiled()
def find_clusters(tracks: np.ndarray, histories: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """A cluster for each leaf, then each detection. Leaves join by their track or a detection, undecided or new."""
    count, leaves = gains.shape
    parents = np.arange(leaves + count)
    for leaf in range(leaves):
        for other in range(leaf):
            is_rival = tracks[leaf] == tracks[other]
            for scan in range(histories.shape[1]):
                is_rival |= histories[leaf, scan] >= 0 and histories[leaf, scan] == histories[other, scan]
            if is_rival:
                parents[_root(parents, leaf)] = _root(parents, other)
        for detection in range(count):
            if gains[detection, leaf] > -np.inf:
                parents[_root(parents, leaves + detection)] = _root(parents, leaf)
    for node in range(len(parents)):
        parents[node] = _root(parents, node)
    return parents


@compiled()
def _where(labels: np.ndarray, label: int) -> list[int]:
    return [index for index in range(len(labels)) if labels[index] == label]


@compiled()
def _distinct_bits(leaves: list[int], members: np.ndarray, limit: int) -> list[int]:
    """The hypotheses that differ from all better ones on these leaves."""
    bits = []
    for bit in range(limit):
        same = (1 << bit) - 1
        for leaf in leaves:
            same &= members[leaf] if members[leaf] >> bit & 1 else ~members[leaf]
        if not same:
            bits.append(bit)
    return bits


@compiled()
def _combine(
    leaves: list[int], members: np.ndarray, former: np.ndarray, scores: np.ndarray, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """The best products of the former clusters' hypotheses, cut down to these leaves: which each holds, its score."""
    holds, totals = np.zeros((1, len(leaves)), np.bool_), np.zeros(1)
    for first in leaves:
        part = [leaf for leaf in leaves if former[leaf] == former[first]]
        if part[0] != first:
            continue
        bits = _distinct_bits(part, members, limit)
        sums = np.zeros((len(totals), len(bits)))
        for column, bit in enumerate(bits):
            score = 0.0
            for leaf in part:
                score += scores[leaf] * (members[leaf] >> bit & 1)
            for row in range(len(totals)):
                sums[row, column] = totals[row] + score
        earlier, size = holds, min(limit, sums.size)
        holds, totals = np.zeros((size, len(leaves)), np.bool_), np.zeros(size)
        for rank in range(size):
            row, column = 0, 0  # of the largest; Numba's `argmax` would load SciPy
            for other_row in range(len(sums)):
                for other_column in range(len(bits)):
                    if sums[other_row, other_column] > sums[row, column]:
                        row, column = other_row, other_column
            totals[rank], sums[row, column] = sums[row, column], -np.inf
            for index, leaf in enumerate(leaves):
                is_added = former[leaf] == former[first] and members[leaf] >> bits[column] & 1 == 1
                holds[rank, index] = earlier[row, index] or is_added
    return holds, totals


@compiled()
def branch(
    members: np.ndarray,
    former: np.ndarray,
    clusters: np.ndarray,
    scores: np.ndarray,
    gains: np.ndarray,
    limit: int,
    margin: float,
) -> np.ndarray:
    """The `members` of the next scan's leaves, as [detection, leaf]. The last row is unseen, the last column newborn.

    `scores` are the leaves' if they go unseen, and `gains` what each detection would add to that.
    """
    count, leaf_count = gains.shape
    children = np.zeros((count + 1, leaf_count + 1), np.int64)
    for cluster in range(len(clusters)):
        if clusters[cluster] != cluster:
            continue
        leaves, detections = _where(clusters[:leaf_count], cluster), _where(clusters[leaf_count:], cluster)
        local_gains = np.zeros((len(detections), len(leaves)))
        for row, detection in enumerate(detections):
            for column, leaf in enumerate(leaves):
                local_gains[row, column] = gains[detection, leaf]
        parents, totals = _combine(leaves, members, former, scores, limit)
        ranked = ranked_assignments(local_gains, parents, totals, limit, margin)
        for rank in range(len(ranked)):
            _, parent, choice = ranked[rank]
            bits = 1 << rank if rank else (1 << limit) - (1 << len(ranked)) + 1
            for column, leaf in enumerate(leaves):
                children[count, leaf] |= bits * parents[parent, column]
            for row, detection in enumerate(detections):
                leaf = leaves[choice[row]] if choice[row] < len(leaves) else leaf_count
                children[detection, leaf] |= bits
                children[count, leaf] &= ~bits
    return children


def without(members: np.ndarray, clusters: np.ndarray, refuted_leaves: np.ndarray) -> np.ndarray:
    """`members` once every hypothesis that holds a refuted leaf is replaced by its cluster's best."""
    refuted = np.zeros(clusters.max(initial=0) + 1, np.int64)
    np.bitwise_or.at(refuted, clusters[refuted_leaves], members[refuted_leaves])
    return (members & ~refuted[clusters]) | (refuted[clusters] * (members & 1))
