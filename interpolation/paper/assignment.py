"""Trajectory assignment (equations 3 to 5) and the start along the defensive line."""

from itertools import pairwise

import numpy as np
from scipy.optimize import linear_sum_assignment

from interpolation.match import NOBODY, Sightings
from interpolation.paper.forecast import STEP_S, Forecaster

LINE_WIDTH_SHARE = 0.6  # of the pitch's width, that a defensive line spans
LINE_DEPTH_SHARE = 0.6  # of the way from the centre to the goal, unless a player in view stands deeper
START_DOUBT_S = 10.0  # a guessed start is trusted as much as a forecast this far ahead
LOOK_AHEAD_FRAMES = 32  # forecasts are made this many frames at a time, to save calls


def defensive_line(first_frame: np.ndarray, players: int, attack: float, half_pitch_m: np.ndarray) -> np.ndarray:
    """Evenly spaced starting positions for the players who are not in the first frame."""
    depth_m = max(LINE_DEPTH_SHARE * half_pitch_m[0], (-attack * first_frame[:, 0]).max(initial=-np.inf))
    across = (2 * np.arange(players) + 1 - players) / max(players, 1)
    return np.c_[np.full(players, -attack * depth_m), across * LINE_WIDTH_SHARE * half_pitch_m[1]]


def assign_trajectories(
    seen: Sightings, start_s: float, start_xy: np.ndarray, guessed: np.ndarray, forecaster: Forecaster
) -> np.ndarray:
    """Go through one team's frames in order, and give each sighting the trajectory that makes the frame likeliest."""
    frames_s, starts = np.unique(seen.time_s, return_index=True)
    players = len(start_xy)
    past_s, past_xy = np.full((players, len(frames_s) + 1), start_s), np.empty((players, len(frames_s) + 1, 2))
    past_xy[:, 0], lengths, everyone = start_xy, np.ones(players, int), np.arange(players)
    forecasts, forecast_until = np.empty((players, len(frames_s), 2)), np.zeros(players, int)
    slots = np.full(len(seen), NOBODY)
    for frame, (first, end) in enumerate(pairwise([*starts, len(seen)])):
        ahead_s = frames_s[frame] - past_s[everyone, lengths - 1]
        needs_armax = ahead_s > STEP_S + 1e-6
        for player in np.flatnonzero(needs_armax & (forecast_until <= frame)):
            coming, known = slice(frame, frame + LOOK_AHEAD_FRAMES), slice(lengths[player])
            forecasts[player, coming] = forecaster.mean(past_s[player, known], past_xy[player, known], frames_s[coming])
            forecast_until[player] = coming.stop
        means = np.where(needs_armax[:, None], forecasts[:, frame], past_xy[everyone, lengths - 1])
        doubt_s = START_DOUBT_S * (guessed & (lengths == 1))
        variances = forecaster.model.variance(np.maximum(ahead_s + doubt_s, 1e-3))[:, None]
        squared = ((seen.xy[first:end] - means[:, None]) ** 2).sum(axis=-1)
        log_likelihoods = -squared / (2 * variances) - np.log(2 * np.pi * variances)
        who, columns = linear_sum_assignment(-log_likelihoods)
        slots[first + columns] = who
        past_s[who, lengths[who]], past_xy[who, lengths[who]] = frames_s[frame], seen.xy[first + columns]
        lengths[who] += 1
        forecast_until[who] = 0
    return slots
