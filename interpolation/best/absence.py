"""Turn "he was not seen here" into measurements that a Kalman smoother can use.

Expectation propagation (Minka, 2001), one player at a time. At each step where he is unseen, the belief from all
other steps is cut by the view, and the Gaussian measurement with the same effect is kept. Because the belief holds
both past and future, he leaves by the side that suits both, and is never left halfway between two sides.
"""

import numpy as np

from interpolation.best import beliefs
from interpolation.best.beliefs import kernel
from interpolation.best.hiding import unseen
from interpolation.best.motion import STEP_S, Chain
from interpolation.timing import since_and_until

PASSES = 4  # alternately forwards and backwards
MOMENT_S = 4.0  # a gap in a player's sightings up to this long may well be an occlusion
MISS_MEMORY_S = 1.5  # each further such time unseen makes that e times less likely
MIN_MISS = 1e-9  # keeps the arithmetic finite


def miss_chances(seen: np.ndarray, miss: float) -> np.ndarray:
    """(steps, players): the chance of going unseen in view, which is high only in a short gap between sightings."""
    times_s = np.arange(len(seen)) * STEP_S
    ends_s = -STEP_S, times_s[-1] + STEP_S
    gaps_s = np.array([np.add(*since_and_until(np.r_[ends_s[0], times_s[own], ends_s[1]], times_s)) for own in seen.T])
    chances = miss * np.exp(-np.maximum(gaps_s.T - MOMENT_S, 0) / MISS_MEMORY_S)
    return np.maximum(chances * seen.any(axis=0), MIN_MISS)


@kernel
def add_absences(
    sites: np.ndarray,
    seen: np.ndarray,
    expected: np.ndarray,
    misses: np.ndarray,
    edges: np.ndarray,
    bounds: np.ndarray,
    chain: Chain,
) -> np.ndarray:
    """Fill `sites`, (steps, players, axis, value and noise), wherever the player is not `seen`.

    Returns a rough position for everyone: the sighting, or the belief from all other steps.
    """
    steps, players = seen.shape
    head, known, joined, guess = np.empty((2, 3, 4)), np.empty((3, 4)), np.empty((3, 4)), np.empty((2, 2))
    rough = sites[..., 0].copy()
    for player in range(players):
        messages = np.zeros((steps, 2, 3, 4))
        for turn in range(PASSES + 1):
            for axis in range(2):
                beliefs.start(head[axis], chain.prior_variances[axis])
            for count in range(steps):
                step = steps - 1 - count if turn % 2 else count
                site, is_hidden = sites[step, player], not seen[step, player]
                for axis in range(2):
                    beliefs.predict(head[axis], chain.transition[axis], chain.noise[axis])
                    if is_hidden:
                        beliefs.switch_form(head[axis], known)
                        beliefs.combine(known, messages[step, axis], joined)
                        beliefs.to_message(known, chain.prior_variances[axis], messages[step, axis])
                        offset, guess[axis, 1] = beliefs.position(joined, 1.0)
                        guess[axis, 0] = rough[step, player, axis] = expected[step, player, axis] + offset
                if is_hidden and turn == 0:
                    continue  # the first pass gathers the sightings alone
                if is_hidden:
                    unseen(edges[step], bounds[player, step], misses[step, player], guess, site)
                for axis in range(2):
                    beliefs.observe(head[axis], 1.0, site[axis, 0] - expected[step, player, axis], site[axis, 1])
    return rough
