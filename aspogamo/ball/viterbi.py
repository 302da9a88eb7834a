"""The best path through a shot's candidates, where any frame may be left unseen: Viterbi's algorithm (1967).

A path scores the sum of its candidates' gains and of log p(step). A step either carries on, with a Gaussian error, or
follows a kick, with an exponential length; a path may also start afresh anywhere, at a price. Steps are measured across
the line of sight, where a flying ball moves as smoothly as a rolling one.

A state is a candidate with the one before it, which gives its velocity. With the best predecessor alone, the first
step of a pass, which is dear, would be dropped before the second could show that it was right.
"""

import numpy as np

from aspogamo.compiling import compiled

FRESH_START_COST = 12.0  # a path must gain this much to be believed at all
LONGEST_STEP_S = 2.0  # after this, where the ball was says no more than a fresh start
RECENT = 24  # the latest candidates, about two frames' worth, make a state each; all earlier ones share one more
POSITION_NOISE_M = 0.18  # of the detector and the camera, through a velocity from two sightings
ACCELERATION_M_S2 = 7.0  # gravity, drag and swerve
VELOCITY_NOISE_SHARE = 0.1
KICK_COST = 2.0  # a touch or a bounce comes about once in eight steps
USUAL_KICK_M_S, HARDEST_KICK_M_S = 6.0, 45.0
SWIFT_GAIN = 3.0  # only a ball moves smoothly and faster than people run
RUNNING_SPEED_M_S = 7.0


def best_path(times_s: np.ndarray, angles: np.ndarray, ranges_m: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Its rows. The candidates are in order of time, and `angles` holds each one's bearing and elevation."""
    reach = np.searchsorted(times_s, times_s + LONGEST_STEP_S, "right") - np.searchsorted(times_s, times_s)
    state, previous = _forward(times_s, angles, ranges_m.astype(float), gains, int(reach.max()) + 1)
    path = []
    while state >= 0:
        path.append(state // (RECENT + 1))
        state = previous.flat[state]
    return np.array(path[::-1], int)


def resting_cost(step_s: float) -> float:
    """Of a step that goes nowhere."""
    return np.log(2 * np.pi * (POSITION_NOISE_M + ACCELERATION_M_S2 * step_s**2 / 2) ** 2)


@compiled()
def _forward(
    times_s: np.ndarray, angles: np.ndarray, ranges_m: np.ndarray, gains: np.ndarray, kept: int
) -> tuple[int, np.ndarray]:
    """The best path's last state, and the state before each. Only the last `kept` candidates' scores are held."""
    states = RECENT + 1
    previous = np.empty((len(times_s), states), np.int32)
    totals, velocities = np.empty((kept, states)), np.zeros((kept, states, 2))
    best_total, best_state = 0.0, -1
    past, past_total, past_state = 0, 0.0, -1  # the rows before `past` are those of earlier frames
    for row in range(len(times_s)):
        if times_s[past] < times_s[row]:
            past, past_total, past_state = row, best_total, best_state
        own = row % kept
        for state in range(RECENT):
            totals[own, state] = -np.inf
        totals[own, RECENT], previous[row, RECENT] = past_total - FRESH_START_COST + gains[row], past_state
        velocities[own, RECENT, 0], velocities[own, RECENT, 1] = 0.0, 0.0
        for earlier in range(past - 1, -1, -1):
            step_s = times_s[row] - times_s[earlier]
            if step_s > LONGEST_STEP_S:
                break
            range_m = (ranges_m[row] + ranges_m[earlier]) / 2
            across = (angles[row, 0] - angles[earlier, 0]) * range_m / step_s
            up = (angles[row, 1] - angles[earlier, 1]) * range_m / step_s
            speed = np.sqrt(across**2 + up**2)
            if speed > HARDEST_KICK_M_S:
                continue
            spread_m = POSITION_NOISE_M + (ACCELERATION_M_S2 * step_s / 2 + VELOCITY_NOISE_SHARE * speed) * step_s
            carried_on = np.log(2 * np.pi * spread_m**2) - SWIFT_GAIN * min(speed / RUNNING_SPEED_M_S, 1.0) ** 2
            reach_m = POSITION_NOISE_M + USUAL_KICK_M_S * step_s
            kicked = KICK_COST + speed * step_s / reach_m + np.log(2 * np.pi * reach_m**2)
            theirs, state, weight = earlier % kept, min(past - 1 - earlier, RECENT), (step_s / spread_m) ** 2 / 2
            for before in range(states):
                change = (across - velocities[theirs, before, 0]) ** 2 + (up - velocities[theirs, before, 1]) ** 2
                total = totals[theirs, before] - min(carried_on + weight * change, kicked) + gains[row]
                if total > totals[own, state]:
                    totals[own, state], previous[row, state] = total, earlier * states + before
                    velocities[own, state, 0], velocities[own, state, 1] = across, up
        for state in range(states):
            if totals[own, state] > best_total:
                best_total, best_state = totals[own, state], row * states + state
    return best_state, previous
