"""When the ball is dead.

Most of the evidence is the players', who slow to a walk (Lang et al. 2022), and the director's, who cuts away. A
logistic regression weighs it for each row, and one best path joins the rows into stoppages.
"""

import numpy as np
from scipy.special import expit

from aspogamo.game.ball_motion import BallMotion
from aspogamo.game.fitted import Features, fitted, log_odds
from aspogamo.game.scene import RATE_HZ, Scene, lengths, rows_in
from aspogamo.game.signals import best_path, last_true, next_true, shifted, spans, window_mean

SWITCH_COST = 8.0  # in log odds summed over rows, which are far from independent
MOST_LOG_ODDS = 4.0
SHORTEST_STOPPAGE_S = 3.0
USUAL_PACE_M_S, USUAL_CHASE_M_S, USUAL_BALL_M_S = 1.8, 3.2, 4.0  # stand in for what was not seen
QUICK_BALL_M_S, RESTING_BALL_M_S = 10.0, 0.8
LINE_DOUBT_M = 0.5
CUTAWAY_S = (3.0, 9.0)  # a shorter one is as likely in play; a longer one hardly ever is
OVER_THE_LINE_M, AT_THE_SPOT_M = 1.0, 3.0
FEWEST_LINED_UP = 4  # of each team; one player, the taker, may stand in the other half
MEMORY_S = 4.0  # of a ball last seen leaving the pitch, or next seen on the line


def dead_features(scene: Scene, ball: BallMotion) -> Features:
    speeds_m_s = np.where(scene.seen, scene.speeds_m_s, 0)
    seen_count = np.where(scene.on_air, scene.seen.sum(axis=1), np.nan)
    pace_m_s = speeds_m_s.sum(axis=1) / seen_count
    speeds_m_s.sort(axis=1)
    chase_m_s = np.where(scene.on_air, speeds_m_s[:, -3:].mean(axis=1), np.nan).astype(float)
    is_known = scene.ball_seen & ~ball.is_leap
    ball_m_s = np.where(is_known, np.minimum(ball.speeds_m_s, QUICK_BALL_M_S), np.nan)
    moved_m_s = lengths(shifted(ball.places_m, rows_in(1)) - shifted(ball.places_m, -rows_in(1))) / 2
    outside_m = scene.pitch.distance_outside_m(ball.places_m)
    is_out = np.where(is_known, expit((outside_m + LINE_DOUBT_M) / LINE_DOUBT_M), np.nan)
    rows, last, following = np.arange(len(scene)), last_true(is_known), next_true(is_known)
    cutaway_s = np.zeros(len(scene))
    for first, end in spans(~scene.on_air & ~scene.is_cut):
        cutaway_s[first:end] = (end - first) / RATE_HZ

    def around(values: np.ndarray, from_s: float, to_s: float, usual: float) -> np.ndarray:
        return np.nan_to_num(window_mean(values, from_s, to_s) - usual)

    return {
        "off_air": ~scene.on_air,
        "long_cutaway": np.interp(cutaway_s, CUTAWAY_S, (0, 1)),
        "pace": around(pace_m_s, -0.5, 0.5, USUAL_PACE_M_S),
        "pace_before": around(pace_m_s, -3, 0, USUAL_PACE_M_S),
        "pace_after": around(pace_m_s, 0, 3, USUAL_PACE_M_S),
        "chase": around(chase_m_s, -0.5, 0.5, USUAL_CHASE_M_S),
        "chase_after": around(chase_m_s, 0, 3, USUAL_CHASE_M_S),
        "ball_speed": around(ball_m_s, -0.5, 0.5, USUAL_BALL_M_S),
        "ball_speed_before": around(ball_m_s, -3, 0, USUAL_BALL_M_S),
        "ball_speed_after": around(ball_m_s, 0, 3, USUAL_BALL_M_S),
        "ball_at_rest": around(np.where(is_known, moved_m_s < RESTING_BALL_M_S, np.nan), -0.5, 0.5, 0),
        "ball_out": around(is_out, -0.5, 0.5, 0),
        "ball_was_out": around(is_out, -3, 0, 0),
        "last_seen_out": np.nan_to_num(is_out[last]) * np.exp((last - rows) / rows_in(MEMORY_S)) * ~is_known,
        "next_seen_out": np.nan_to_num(is_out[following]) * np.exp((rows - following) / rows_in(MEMORY_S)) * ~is_known,
    }


def awaits_kick_off(scene: Scene) -> np.ndarray:
    """The rows in which the teams stand in their own halves, round a player at the centre spot."""
    is_home = scene.teams[:-1] == 0
    strays, is_manned = np.zeros(len(scene), int), np.zeros(len(scene), bool)
    for places_m, seen, way in zip(scene.places_m.swapaxes(0, 1), scene.seen.T, np.where(is_home, 1, -1), strict=True):
        strays += seen & (way * scene.home_attacks * places_m[:, 0] > OVER_THE_LINE_M)
        is_manned |= seen & (lengths(places_m) < AT_THE_SPOT_M)
    fewest = np.minimum(scene.seen[:, is_home].sum(axis=1), scene.seen[:, ~is_home].sum(axis=1))
    is_elsewhere = scene.ball_seen & (lengths(scene.ball_m) > AT_THE_SPOT_M)
    is_slow = np.where(scene.seen, scene.speeds_m_s, 0).sum(axis=1) < USUAL_PACE_M_S * scene.seen.sum(axis=1)
    return (strays <= 1) & is_manned & (fewest >= FEWEST_LINED_UP) & is_slow & ~is_elsewhere


def find_stoppages(scene: Scene, ball: BallMotion) -> tuple[np.ndarray, np.ndarray]:
    """The first row and the end of each stoppage, and for each row the chance that the ball is dead."""
    odds = log_odds(fitted()["dead"], dead_features(scene, ball)).clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)
    odds[scene.is_cut], odds[awaits_kick_off(scene)] = 0, MOST_LOG_ODDS
    scores = np.c_[np.zeros(len(odds)), odds].astype(np.float32)
    stoppages = spans(best_path(scores, -SWITCH_COST * (1 - np.eye(2))) == 1)
    return stoppages[np.diff(stoppages)[:, 0] >= rows_in(SHORTEST_STOPPAGE_S)], expit(odds)
