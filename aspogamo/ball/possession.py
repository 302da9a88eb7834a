"""Who has the ball while it is not seen: most likely somebody near the middle of the picture.

A hidden Markov model, solved forwards and backwards (Rabiner 1989). In a frame where the ball is known, its one state
is that place. In any other, the states are the people in view and "loose", weighed by their distance from the camera's
aim. From frame to frame the ball stays with whoever is within a stride, or is passed, more often short than long.
"""

from collections.abc import Iterator

import numpy as np

from aspogamo.ball.shot import Shot

POSSESSION_S = 4.0  # how long a player keeps it, on average, given that no pass was seen
LOOSE_WEIGHT = 0.5  # against one player at the camera's aim: a loose ball is usually seen
STRIDE_NOISE_M, STRIDE_M_S = 0.34, 3.0  # how far a player seems to move in no time, and in each second
UNFOLLOWED_WEIGHT = 0.005  # of the player having been missed, against one who has not moved
USUAL_PASS_M = 8.0
RECEIVERS = 5  # the places that a pass might have gone to instead
AT_FEET_M = 1.5  # from a player to the ball that they have
AIM_SPREAD = np.array([0.18, 0.11])  # of the ball about the picture's centre, across and down, in picture widths


def possession_chances(shot: Shot, known_m: np.ndarray) -> np.ndarray:
    """For each candidate in a frame where the ball is not known, the chance that the person nearest to it has it."""
    seen = shot.sightings
    chances, starts = np.zeros(len(seen)), np.searchsorted(seen.scan, np.arange(len(known_m) + 1))
    for scan, belief in _beliefs(shot, known_m):
        rows = slice(starts[scan], starts[scan + 1])
        chances[rows] = np.r_[belief[1:], 0.0][seen.person[rows]]
    return chances


def _beliefs(shot: Shot, known_m: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each frame where the ball is not known, with its states' probabilities."""
    edges = np.diff(np.isnan(known_m[:, 0]).astype(int), prepend=0, append=0)
    for start, stop in np.flatnonzero(edges).reshape(-1, 2):
        scans = range(max(start - 1, 0), min(stop + 1, len(known_m)))
        states = [_states(shot, scan, known_m[scan]) for scan in scans]
        beliefs = _forwards_and_backwards(states, shot.times_s[scans])
        for scan, belief in zip(scans, beliefs, strict=True):
            if start <= scan < stop:
                yield scan, belief


def _states(shot: Shot, scan: int, known_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each state's place, and how well it agrees with the camera's aim."""
    if np.isfinite(known_m[0]):
        return known_m[None], np.ones(1)
    places = np.concatenate([shot.aims_m[scan, None], shot.people_m[scan]])
    agreement = np.exp(-((shot.people_places[scan] / AIM_SPREAD) ** 2).sum(axis=1) / 2)
    return places, np.concatenate([[LOOSE_WEIGHT], agreement])


def _forwards_and_backwards(states: list[tuple[np.ndarray, np.ndarray]], times_s: np.ndarray) -> list[np.ndarray]:
    changes = -np.expm1(-np.diff(times_s) / POSSESSION_S)
    strides_m = STRIDE_NOISE_M + STRIDE_M_S * np.diff(times_s)

    def moves(step: int) -> np.ndarray:
        """The aim drifts slowly, so it is fresh evidence only about as often as the ball changes feet."""
        (before, _), (after, agreement) = states[step], states[step + 1]
        distances_m = np.hypot(before[:, :1] - after[:, 0], before[:, 1:] - after[:, 1])
        if len(after) == 1:  # how well each state explains where the ball turns up
            return (
                np.exp(-((distances_m / AT_FEET_M) ** 2) / 2)
                + changes[step] * np.exp(-distances_m / USUAL_PASS_M) / RECEIVERS
            )
        kept = np.exp(-((distances_m / strides_m[step]) ** 2) / 2)
        kept /= kept.sum(axis=1, keepdims=True) + UNFOLLOWED_WEIGHT
        passed = np.exp(-distances_m / USUAL_PASS_M) * agreement + np.finfo(float).tiny
        kept *= 1 - changes[step]
        passed *= (1 - kept.sum(axis=1, keepdims=True)) / passed.sum(axis=1, keepdims=True)
        return (kept + passed) * agreement ** changes[step]

    beliefs = [states[0][1]]
    for step in range(len(changes)):
        beliefs.append(_normalised(beliefs[-1] @ moves(step)))
    future = np.ones(len(beliefs[-1]))
    for step in reversed(range(len(changes))):
        future = _normalised(moves(step) @ future)
        beliefs[step] = beliefs[step] * future
    return [_normalised(belief) for belief in beliefs]


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()
