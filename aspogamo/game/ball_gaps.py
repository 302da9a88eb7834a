"""What happened while the ball was lost for a moment.

It is most often lost at somebody's feet, so a straight bridge would cut off the very touch. Instead its course before
the gap is run on, and its course after it is run back, to see whom each meets. Three stories compete: nobody touched
it; one player took it and let it go; or one took it and passed to another, who let it go.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from aspogamo.game.scene import RATE_HZ, Scene, lengths, rows_in
from aspogamo.game.signals import spans

LONGEST_GAP_S = 4.5
FLANK_S = 0.3  # of sightings, which give the course
DRAG_PER_S = 0.25
AT_FEET_M = 0.8
ALONG_DOUBT, ACROSS_DOUBT, DRIFT_M_S = 0.2, 0.06, 0.7  # of the distance run on; and however short that is
PASS_M_S = 14.0
UNTOUCHED_DOUBT_M_S = 1.6
# The stories' log priors. The last is for all that none of them explains.
UNTOUCHED, ONE_PLAYER, TEAM_MATES, OPPONENTS, UNEXPLAINED = 1.0, -0.5, -2.5, -4.0, -8.0


class Meetings(NamedTuple):
    """For each player, where one of the ball's courses fits him best."""

    rows: np.ndarray
    scores: np.ndarray


def bridged_gaps(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """The ball's path, with each short gap told by its likeliest story, and for each row that story's chance."""
    places_m, chances = scene.ball_m.copy(), np.zeros(len(scene))
    for first, end in spans(~scene.ball_seen & ~scene.is_blank).tolist():
        if end - first <= rows_in(LONGEST_GAP_S) and scene.ball_seen[[first - 2, first - 1, end, end + 1]].all():
            places_m[first:end], chances[first:end] = _likeliest_story(scene, first - 1, end)
    return places_m, chances


def _likeliest_story(scene: Scene, lost: int, found: int) -> tuple[np.ndarray, float]:
    before_m_s, after_m_s = _course_m_s(scene, lost, -1), _course_m_s(scene, found, 1)
    taken, let_go = _meetings(scene, lost, found, before_m_s), _meetings(scene, found, lost, after_m_s)
    columns, teams = np.arange(len(scene.players)), scene.teams[:-1]
    apart_m = lengths(scene.places_m[taken.rows, columns][:, None] - scene.places_m[let_go.rows, columns])
    between_s = (let_go.rows - taken.rows[:, None]) / RATE_HZ
    is_one = np.eye(len(columns), dtype=bool)
    late_s = np.maximum(np.where(is_one, 0, 0.2 + apart_m / (1.5 * PASS_M_S)) - between_s, 0)
    priors = np.where(is_one, ONE_PLAYER, np.where(teams[:, None] == teams, TEAM_MATES, OPPONENTS))
    scores = np.nan_to_num(taken.scores[:, None] + let_go.scores + priors - (late_s / 0.3) ** 2, nan=-np.inf)
    untouched = UNTOUCHED + _untouched_score(scene, lost, found, before_m_s, after_m_s)
    total = logsumexp([*scores[scores > UNEXPLAINED - 3], untouched, UNEXPLAINED])
    if scores.max() < max(untouched, UNEXPLAINED):
        return scene.ball_m[lost + 1 : found], float(np.exp(untouched - total))
    taker, giver = np.unravel_index(scores.argmax(), scores.shape)
    first, last = int(taken.rows[taker]), int(let_go.rows[giver])
    if first > last:
        first = last = (first + last) // 2
    flight = 0 if taker == giver else min(rows_in(apart_m[taker, giver] / PASS_M_S) + 1, last - first)
    kicked = first + (last - first - flight) // 2
    path_m = np.full((found - lost + 1, 2), np.nan)
    path_m[first - lost : kicked - lost + 1] = scene.places_m[first : kicked + 1, taker]
    path_m[kicked + flight - lost : last - lost + 1] = scene.places_m[kicked + flight : last + 1, giver]
    path_m[[0, -1]] = scene.ball_m[[lost, found]]
    known = np.flatnonzero(np.isfinite(path_m[:, 0]))
    path_m = np.transpose([np.interp(np.arange(1, found - lost), known, axis[known]) for axis in path_m.T])
    return path_m, float(np.exp(scores.max() - total))


def _course_m_s(scene: Scene, row: int, way: int) -> np.ndarray:
    """The velocity over the sightings that lie to one side of a row."""
    count = int(np.append(scene.ball_seen[row + way * np.arange(1, rows_in(FLANK_S) + 1)], False).argmin())
    return way * (scene.ball_m[row + way * count] - scene.ball_m[row]) * RATE_HZ / count


def _meetings(scene: Scene, start: int, limit: int, velocity_m_s: np.ndarray) -> Meetings:
    way = 1 if limit > start else -1
    rows, speed_m_s = np.arange(start, limit + way, way), lengths(velocity_m_s)
    times_s, heading = (rows - start) / RATE_HZ, velocity_m_s / max(speed_m_s, 1e-6)
    run_m = speed_m_s * -np.expm1(-DRAG_PER_S * times_s) / DRAG_PER_S
    offsets_m = scene.places_m[rows] - (scene.ball_m[start] + np.outer(run_m, heading))[:, None]
    along_m = offsets_m @ heading
    plain_m2 = AT_FEET_M**2 + scene.sigmas_m[rows] ** 2 + (DRIFT_M_S * times_s[:, None]) ** 2
    along_m2, across_m2 = (plain_m2 + (doubt * run_m[:, None]) ** 2 for doubt in (ALONG_DOUBT, ACROSS_DOUBT))
    surprise = along_m**2 / along_m2 + (lengths(offsets_m) ** 2 - along_m**2) / across_m2
    scores = np.nan_to_num(_heavy_tailed(surprise) - np.log(along_m2 * across_m2 / AT_FEET_M**4) / 4, nan=-np.inf)
    return Meetings(rows[scores.argmax(axis=0)], scores.max(axis=0))


def _untouched_score(scene: Scene, lost: int, found: int, before_m_s: np.ndarray, after_m_s: np.ndarray) -> float:
    gap_s = (found - lost) / RATE_HZ
    mean_m_s, slowing = (scene.ball_m[found] - scene.ball_m[lost]) / gap_s, np.exp(-DRAG_PER_S * gap_s / 2)
    doubt_m_s = np.hypot(UNTOUCHED_DOUBT_M_S, ALONG_DOUBT / 2 * lengths(mean_m_s))
    misses_m_s = lengths(np.array([before_m_s * slowing, after_m_s / slowing]) - mean_m_s)
    return float(_heavy_tailed((misses_m_s / doubt_m_s) ** 2).sum() - gap_s)


def _heavy_tailed(surprise: np.ndarray) -> np.ndarray:
    """The log density of Student's t in two dimensions, from the squared distance in standard deviations."""
    return -4 * np.log1p(surprise / 6)
