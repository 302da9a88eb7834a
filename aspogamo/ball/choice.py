"""Which candidates are the ball: the likeliest path through a whole shot.

A candidate gains by its log odds, and by what its place and its motion say. The search runs twice: the first path shows
which marks are not the ball, and who probably has it where it was lost.
"""

import numpy as np
from scipy.spatial import KDTree

from aspogamo.ball.possession import AT_FEET_M, possession_chances
from aspogamo.ball.shot import Shot, ShotCandidates
from aspogamo.ball.viterbi import HARDEST_KICK_M_S, best_path, resting_cost
from aspogamo.camera.line_image import is_crop
from aspogamo.football.pitch import Pitch
from aspogamo.timing import usual_step_s
from interpolation.timing import nearest, since_and_until

# A boot fools the detector in frame after frame, so frames are not independent evidence: their log odds are capped
# and count in part. Raising the steady gain, which every sighting earns, follows fainter balls and more boots.
STRONGEST_LOG_ODDS = 5.0
EVIDENCE_SHARE = 0.6
STEADY_GAIN = 3.4
CLEAR_SCORE, LEAST_CLEAR_SIGHTINGS = 0.25, 2  # a boot or a sock seldom scores this twice in one run
LONGEST_RUN_GAP_S = 1.0
# Faint sightings on somebody are believed for this long beside a clear one, or between two.
FAINT_BESIDE_S, FAINT_BETWEEN_S = 0.4, 2.0
IN_THE_OPEN_DOUBT = 0.2  # those on nobody, one straight after another, use up that time at this rate
CLOSE_STEP_S = 0.3

BODY_COST, BOOT_COST = 2.0, 1.5  # most of the detector's mistakes are knees, shorts, numbers and boots
BOOT_REACH_M = 0.5
LEAST_BODY_SCORE = 0.005  # a body always has a fainter spot, so such a sighting says nothing
POSSESSION_GAIN = 1.0  # on a person who probably has the ball
LIKELY_POSSESSION = 0.25  # of one person among twenty; on anyone else's body, even a clear candidate is a knee
USUAL_VIEW_OFFSET = 0.3  # in picture widths: the operator keeps the ball in the middle

# A thing at rest looks the same in every frame, so seeing it again proves nothing. It earns just enough to stay on a
# path that has come to it or that leaves from it; and more only if it lies ready for a kick.
RESTING_SURPLUS, READY_SURPLUS, RESTING_SHARE = 0.45, 0.5, 0.06  # the share of its gain ranks things at rest
RESTING_MOTION, PLAIN_MOTION, GAIN_PER_MOTION = 0.2, 0.7, 12.0
STILL_RADIUS_M, STILL_RADIUS_WIDTHS = 0.25, 0.0015
STILL_SPAN_S = 1.5  # seen in one place this long before or after, a thing is at rest
MEMORY_S = 15.0  # how long a mark, once known not to be the ball, is remembered
LEAST_EXPOSURES = 3  # sightings of a mark while the ball was elsewhere
OUT_OF_PLAY_M = 0.5  # a ball at rest this far outside the lines is a spare
SPOT_RADIUS_M = 0.8
ATTENDED_M = 6.0  # a ball at rest has its taker this near
MARK_COST = 10.0


def choose_sightings(shot: Shot, pitch: Pitch) -> ShotCandidates:
    """The candidates that are the ball, at most one a frame."""
    seen = shot.sightings
    if not len(seen):
        return seen
    angles = _angles(shot)
    on_ground = angles * seen.range_m.mean() / STILL_RADIUS_M
    is_still = _stays(on_ground, seen.time_s)
    is_graphic = _stays(seen.place / STILL_RADIUS_WIDTHS, seen.time_s) & ~is_still
    is_ready = is_still & _lies_ready(shot, pitch)
    motions = np.where(is_still & ~(seen.motion > PLAIN_MOTION), 0, np.nan_to_num(seen.motion, nan=1))
    gains = _gains(seen) - MARK_COST * is_graphic
    ceilings = resting_cost(usual_step_s(shot.times_s)) + RESTING_SURPLUS + READY_SURPLUS * is_ready
    ceilings += RESTING_SHARE * gains + GAIN_PER_MOTION * (motions - RESTING_MOTION).clip(0)
    is_clear = (seen.score >= CLEAR_SCORE) & (is_ready | (motions > 2 * RESTING_MOTION))
    is_on_body = np.isfinite(seen.held_height_m)
    first = best_path(seen.time_s, angles, seen.range_m, np.minimum(gains, ceilings))
    first = _vouched_for(first, seen, angles, is_clear & ~is_on_body)

    is_mark = is_still & _seen_beside_the_ball(on_ground, seen, first[is_clear[first]])
    chances = _chances_of_having_it(shot, first[~is_mark[first]])
    chances *= not is_crop(shot.size_px)  # a ball that is lost in a crop is as likely to be outside it
    gains += POSSESSION_GAIN * (chances / LIKELY_POSSESSION).clip(max=1)
    path = best_path(seen.time_s, angles, seen.range_m, np.minimum(gains, ceilings) - MARK_COST * is_mark)
    path = path[(seen.score[path] >= LEAST_BODY_SCORE) | ~is_on_body[path]]
    has_it = (chances >= LIKELY_POSSESSION) | np.isin(np.arange(len(seen)), first)
    return seen[_vouched_for(path, seen, angles, is_clear & (~is_on_body | has_it))]


def _chances_of_having_it(shot: Shot, path: np.ndarray) -> np.ndarray:
    """Where a path lost the ball, the chance that each candidate is on the person who has it."""
    seen, known_m = shot.sightings, np.full((len(shot.frames), 2), np.nan)
    known_m[seen.scan[path]] = seen[path].at_height()
    for row in path[seen.person_distance_m[path] < AT_FEET_M]:  # it may be off the ground, and they are not
        known_m[seen.scan[row]] = shot.people_m[seen.scan[row]][seen.person[row]]
    return possession_chances(shot, known_m) * (seen.person_distance_m < BOOT_REACH_M)


def _angles(shot: Shot) -> np.ndarray:
    """Each candidate's bearing from the centre spot's, so that it never wraps round, and its elevation."""
    seen = shot.sightings
    x, y, z = (seen.origin_m + seen.ray * seen.range_m[:, None] - shot.camera_m).T
    return np.c_[np.angle((x + 1j * y) / -complex(*shot.camera_m[:2])), np.arctan2(z, np.hypot(x, y))]


def _gains(seen: ShotCandidates) -> np.ndarray:
    score = seen.score.astype(float)
    log_odds = np.log(score / np.maximum(1 - score, np.finfo(float).eps)).clip(max=STRONGEST_LOG_ODDS)
    on_somebody = np.where(
        np.isfinite(seen.held_height_m), BODY_COST, BOOT_COST * (seen.person_distance_m < BOOT_REACH_M)
    )
    return (
        EVIDENCE_SHARE * log_odds + STEADY_GAIN - on_somebody - ((seen.place / USUAL_VIEW_OFFSET) ** 2).sum(axis=1) / 2
    )


def _lies_ready(shot: Shot, pitch: Pitch) -> np.ndarray:
    """Whether each candidate, if it is at rest, may be waiting for its taker: no spare, painted spot or litter."""
    seen = shot.sightings
    ground = seen.at_height()
    spots = np.array([point for name, point in pitch.landmarks.items() if name.endswith("spot")])
    on_spot = (np.linalg.norm(ground[:, None] - spots, axis=2) < SPOT_RADIUS_M).any(axis=1)
    is_attended = (seen.person_distance_m < ATTENDED_M) & (seen.person_distance_m >= BOOT_REACH_M)
    return (pitch.distance_outside_m(ground) < OUT_OF_PLAY_M) & ~on_spot & is_attended


def _stays(places: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """Whether something is within one unit of each place, both half a span and a whole span earlier, or later."""
    tree = KDTree(np.c_[places, times_s * 4 / STILL_SPAN_S])

    def found_after(spans: float) -> np.ndarray:
        return np.isfinite(tree.query(tree.data + np.array([0, 0, 4 * spans]), distance_upper_bound=1)[0])

    return (found_after(-0.5) & found_after(-1)) | (found_after(0.5) & found_after(1))


def _seen_beside_the_ball(places: np.ndarray, seen: ShotCandidates, path: np.ndarray) -> np.ndarray:
    """Whether each place has lately held something while the ball was well away from it."""
    is_other = np.isin(seen.scan, seen.scan[path])
    balls = path[np.searchsorted(seen.scan[path], seen.scan[is_other])]
    is_other[is_other] = np.hypot(*(places[is_other] - places[balls]).T) * STILL_RADIUS_M > AT_FEET_M
    points = np.c_[places, seen.time_s / MEMORY_S]
    return np.isfinite(KDTree(points[is_other]).query(points, [LEAST_EXPOSURES], distance_upper_bound=1)[0][:, 0])


def _vouched_for(path: np.ndarray, seen: ShotCandidates, angles: np.ndarray, is_clear: np.ndarray) -> np.ndarray:
    """The parts of a path that clear sightings bear out: faint ones extend a run, but prove nothing alone."""
    if not len(path):
        return path
    steps_s = np.diff(seen.time_s[path])
    speeds_m_s = np.hypot(*np.diff(angles[path], axis=0).T) * seen.range_m[path[1:]] / steps_s
    is_break = (steps_s > LONGEST_RUN_GAP_S) | (speeds_m_s > HARDEST_KICK_M_S)
    runs = np.cumsum(np.r_[0, is_break])
    in_the_open = (seen.person_distance_m[path] >= BOOT_REACH_M) | (seen.score[path] >= CLEAR_SCORE)
    is_sure = in_the_open[1:] & in_the_open[:-1] & (steps_s < CLOSE_STEP_S)
    rates = np.where(is_sure, IN_THE_OPEN_DOUBT * (speeds_m_s > 1), 1)
    doubts_s = np.cumsum(np.r_[0, steps_s * rates + FAINT_BETWEEN_S * is_break])
    since_s, until_s = since_and_until(doubts_s[is_clear[path]], doubts_s)
    is_near = (np.minimum(since_s, until_s) <= FAINT_BESIDE_S) | (since_s + until_s <= FAINT_BETWEEN_S)
    is_proof = is_clear[path] & np.isnan(seen.held_height_m[path])  # a head or a hand is never off its body
    is_kept = is_near & (np.bincount(runs, is_proof)[runs] >= LEAST_CLEAR_SIGHTINGS)
    return path[is_kept | _has_not_moved(path, path[is_kept & (seen.score[path] >= CLEAR_SCORE)], seen, angles)]


def _has_not_moved(path: np.ndarray, clear: np.ndarray, seen: ShotCandidates, angles: np.ndarray) -> np.ndarray:
    """Whether each sighting lies just where the nearest clear one does, as a ball does while people walk past it."""
    if not len(clear):
        return np.zeros(len(path), bool)
    beside = clear[nearest(seen.time_s[clear], seen.time_s[path])]
    return np.hypot(*(angles[path] - angles[beside]).T) * seen.range_m[path] < STILL_RADIUS_M
