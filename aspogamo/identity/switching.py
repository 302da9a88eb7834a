"""Where a noisy sequence of votes really changes its mind."""

import numpy as np

from aspogamo.compiling import compiled


@compiled()
def best_states(evidence: np.ndarray, switch_costs: np.ndarray) -> np.ndarray:
    """Viterbi: the path through `evidence[step, state]` with the greatest sum, less the cost of each step's switch."""
    steps, states = evidence.shape
    totals, leaders = np.zeros(states), np.zeros(steps + 1, np.int8)
    has_switched = np.zeros((steps, states), np.bool_)
    for step in range(steps):
        by_switching = totals[leaders[step]] - switch_costs[step]
        for state in range(states):
            has_switched[step, state] = by_switching > totals[state]
            totals[state] = max(totals[state], by_switching) + evidence[step, state]
        leaders[step + 1] = totals.argmax()
    path, current = np.zeros(steps, np.int8), leaders[steps]
    for step in range(steps - 1, -1, -1):
        path[step] = current
        if has_switched[step, current]:
            current = leaders[step]
    return path
