"""The Hungarian algorithm for compiled loops, which cannot call SciPy's."""

import numpy as np

from interpolation.best.beliefs import kernel

FAR = 1e18


@kernel
def assign(costs: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """The column for each row at least total cost in costs[:rows, :columns], by shortest augmenting paths.

    Needs rows <= columns. The extra column at the end is where each new row's path starts.
    """
    numbers, indices = np.zeros((3, columns + 1)), np.full((4, columns + 1), -1)
    row_price, column_price, slack = numbers[0], numbers[1], numbers[2]
    owner, came_from, reached_by, result = indices[0], indices[1], indices[2], indices[3]
    for new_row in range(rows):
        column = columns
        owner[column] = new_row
        slack[:] = FAR
        while owner[column] >= 0:
            reached_by[column] = new_row
            row, step, closest = owner[column], FAR, 0
            for other in range(columns):
                if reached_by[other] != new_row:
                    reduced = costs[row, other] - row_price[row] - column_price[other]
                    if reduced < slack[other]:
                        slack[other], came_from[other] = reduced, column
                    if slack[other] < step:
                        step, closest = slack[other], other
            for other in range(columns + 1):
                if reached_by[other] == new_row:
                    row_price[owner[other]] += step
                    column_price[other] -= step
                else:
                    slack[other] -= step
            column = closest
        while column != columns:
            owner[column] = owner[came_from[column]]
            column = came_from[column]
    for column in range(columns):
        if owner[column] >= 0:
            result[owner[column]] = column
    return result[:rows]
