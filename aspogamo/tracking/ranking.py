"""The best assignments of detections to tracks, in order (Murty 1968), over several parent hypotheses at once.

`gains[d, t]` is the gain of giving detection d to track t, or -inf. A detection left over gains 0.
"""

import numpy as np

from aspogamo.compiling import compiled


@compiled()
def _assign(gains: np.ndarray, is_free: np.ndarray, first: int, banned: np.ndarray, choice: np.ndarray) -> float:
    """Give the detections from `first` on their best free tracks, in `choice`, and return all detections' gain.

    Column t < tracks is a track, and column tracks + d leaves detection d over. Detection `first` may not take a banned
    column. This is the Hungarian method by shortest augmenting paths: SciPy's cannot be called from compiled code.
    """
    count, tracks = gains.shape
    columns = tracks + count
    holder, came_from = np.full(columns, -1), np.full(columns, -1)
    row_price, column_price, distance = np.zeros(count), np.zeros(columns), np.zeros(columns)
    is_reached = np.zeros(columns, np.bool_)
    for newcomer in range(first, count):
        distance[:], is_reached[:] = np.inf, False
        row, nearest, length = newcomer, -1, 0.0
        while row >= 0:
            nearest = -1
            for column in range(columns):
                if is_reached[column]:
                    continue
                is_open = is_free[column] if column < tracks else column == tracks + row
                if is_open and not (row == first and banned[column]):
                    cost = -gains[row, column] if column < tracks else 0.0
                    through = length + cost - row_price[row] - column_price[column]
                    if through < distance[column]:
                        distance[column], came_from[column] = through, row
                if nearest < 0 or distance[column] < distance[nearest]:
                    nearest = column
            length, row, is_reached[nearest] = distance[nearest], holder[nearest], True
            if length == np.inf:
                return -np.inf
        row_price[newcomer] += length
        for column in range(columns):
            if is_reached[column] and holder[column] >= 0:
                row_price[holder[column]] += length - distance[column]
                column_price[column] -= length - distance[column]
        while row != newcomer:
            row = came_from[nearest]
            holder[nearest], choice[row], nearest = row, nearest, choice[row]
    total = 0.0
    for row in range(count):
        total += gains[row, choice[row]] if choice[row] < tracks else 0.0
    return total


@compiled()
def ranked_assignments(
    gains: np.ndarray, parents: np.ndarray, parent_scores: np.ndarray, limit: int, margin: float
) -> list[tuple[float, int, np.ndarray]]:
    """Up to `limit` of (score, parent, each detection's column), best first, and within `margin` of the best.

    `parents[p, t]` says whether parent p holds track t. A column past the last track leaves the detection over. Taking
    a solution splits what remains of its set: part d keeps the choices before detection d and bans that of d.
    """
    count, tracks = gains.shape
    queue, first = [], 0
    for parent in range(len(parents)):
        choice, banned = np.full(count, -1), np.zeros(tracks + count, np.bool_)
        score = parent_scores[parent] + _assign(gains, parents[parent], first, banned, choice)
        queue.append((score, parent, choice, first, banned))
    ranked: list[tuple[float, int, np.ndarray]] = []
    floor = -np.inf
    while len(ranked) < len(queue):
        best = 0
        for index in range(len(queue)):
            best = index if queue[index][0] > queue[best][0] else best
        score, parent, choice, first, banned = queue[best]
        queue[best] = (-np.inf, parent, choice, first, banned)  # Numba's `pop` frees a tuple's arrays twice
        floor = max(floor, score - margin)
        if score < floor:
            break
        ranked.append((score, parent, choice))
        if len(ranked) == limit:
            break
        is_free = parents[parent].copy()
        for row in range(count):
            if row >= first:
                other, bans = choice.copy(), banned.copy() if row == first else np.zeros(len(banned), np.bool_)
                bans[choice[row]] = True
                score = parent_scores[parent] + _assign(gains, is_free, row, bans, other)
                if score >= floor:
                    queue.append((score, parent, other, row, bans))
            if choice[row] < tracks:
                is_free[choice[row]] = False
    return ranked
