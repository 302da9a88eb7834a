"""Which candidates are the ball: the likeliest path through a whole shot.

Viterbi's algorithm (1967) over the candidates, where any frame may be left unseen. A path scores

    sum of (the candidate's log odds + what its place says) + sum of log p(step),

and each candidate keeps the velocity of the best path into it (per-survivor processing). A step either carries on, with
a Gaussian error, or follows a kick, with an exponential length; a path may also start afresh anywhere, at a price.
Steps are measured across the line of sight, where a flying ball moves as smoothly as a rolling one. The search runs
twice: the first path shows which marks are not the ball, and who probably has it where it was lost.
"""

import numpy as np
from scipy.spatial import KDTree

from aspogamo.ball.possession import AT_FEET_M, possession_chances
from aspogamo.ball.shot import Shot, ShotCandidates
from aspogamo.compiling import compiled
from aspogamo.football.pitch import Pitch

# A boot fools the detector in frame after frame, so frames are not independent evidence: their log odds are capped
# and count in part. Raising the steady gain, which every sighting earns, follows fainter balls and more boots.
STRONGEST_LOG_ODDS = 2.5
EVIDENCE_SHARE = 0.6
STEADY_GAIN = 2.0
SWIFT_GAIN = 3.0  # only a ball moves smoothly and faster than people run
RUNNING_SPEED_M_S = 7.0
FRESH_START_COST = 12.0  # a path must gain this much to be believed at all
CLEAR_SCORE, LEAST_CLEAR_SIGHTINGS = 0.3, 2  # a boot or a sock seldom scores this twice in one run
LONGEST_RUN_GAP_S = 1.0
LONGEST_STEP_S = 2.0  # after this, where the ball was says no more than a fresh start

POSITION_NOISE_M = 0.18  # of the detector and the camera, through a velocity from two sightings
ACCELERATION_M_S2 = 7.0  # gravity, drag and swerve
VELOCITY_NOISE_SHARE = 0.1
KICK_COST = 2.0  # a touch or a bounce comes about once in eight steps
USUAL_KICK_M_S, HARDEST_KICK_M_S = 6.0, 45.0

BODY_COST, BOOT_COST = 2.0, 1.5  # most of the detector's mistakes are knees, shorts, numbers and boots
BOOT_REACH_M = 0.5
POSSESSION_GAIN = 4.0  # outweighs either cost on a person who probably has the ball
LIKELY_POSSESSION = 0.25  # of one person among twenty; on anyone else's body, even a clear candidate is a knee
USUAL_VIEW_OFFSET = 0.3  # in picture widths: the operator keeps the ball in the middle
STILL_RADIUS_M, STILL_RADIUS_WIDTHS = 0.25, 0.0015
STILL_SPAN_S = 1.5  # seen in one place this long before or after, a thing is at rest
MEMORY_S = 15.0  # how long a mark, once known not to be the ball, is remembered
LEAST_EXPOSURES = 3  # sightings of a mark while the ball was elsewhere
OUT_OF_PLAY_M = 1.5  # a ball at rest this far outside the lines is a spare
SPOT_RADIUS_M = 0.8
ATTENDED_M = 6.0  # a ball at rest has its taker this near
UNATTENDED_COST, SPOT_COST, MARK_COST = 2.5, 2.5, 10.0


def choose_sightings(shot: Shot, pitch: Pitch) -> ShotCandidates:
    """The candidates that are the ball, at most one a frame."""
    seen = shot.sightings
    if not len(seen):
        return seen
    angles = _angles(shot)
    on_ground = angles * seen.range_m.mean() / STILL_RADIUS_M
    is_still = _stays(on_ground, seen.time_s)
    is_graphic = _stays(seen.place / STILL_RADIUS_WIDTHS, seen.time_s) & ~is_still
    gains = _gains(seen) - MARK_COST * is_graphic - is_still * _resting_costs(shot, pitch)
    is_clear, is_on_body = seen.score >= CLEAR_SCORE, np.isfinite(seen.held_height_m)
    path = _vouched_for(_best_path(seen, angles, gains), seen, angles, is_clear & ~is_on_body)

    is_mark = is_still & _seen_beside_the_ball(on_ground, seen, path)
    chances = _chances_of_having_it(shot, path[~is_mark[path]])
    path = _best_path(
        seen, angles, gains + POSSESSION_GAIN * (chances / LIKELY_POSSESSION).clip(max=1) - MARK_COST * is_mark
    )
    return seen[_vouched_for(path, seen, angles, is_clear & (~is_on_body | (chances >= LIKELY_POSSESSION)))]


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


def _resting_costs(shot: Shot, pitch: Pitch) -> np.ndarray:
    """What speaks against each candidate being the match ball at rest: spares, painted spots and litter."""
    seen = shot.sightings
    ground = seen.at_height()
    spots = np.array([point for name, point in pitch.landmarks.items() if name.endswith("spot")])
    on_spot = (np.linalg.norm(ground[:, None] - spots, axis=2) < SPOT_RADIUS_M).any(axis=1)
    is_out = ~(pitch.distance_outside_m(ground) < OUT_OF_PLAY_M) & np.isnan(seen.held_height_m)
    return MARK_COST * is_out + SPOT_COST * on_spot + UNATTENDED_COST * (seen.person_distance_m > ATTENDED_M)


def _stays(places: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """Whether something is within one unit of each place, both half a span and a whole span earlier, or later."""
    tree = KDTree(np.c_[places, times_s * 4 / STILL_SPAN_S])

    def found_after(spans: float) -> np.ndarray:
        return np.isfinite(tree.query(tree.data + np.array([0, 0, 4 * spans]), distance_upper_bound=1)[0])

    return (found_after(-0.5) & found_after(-1)) | (found_after(0.5) & found_after(1))


def _seen_beside_the_ball(places: np.ndarray, seen: ShotCandidates, path: np.ndarray) -> np.ndarray:
    """Whether each place has lately held something else than the ball."""
    is_other = np.isin(seen.scan, seen.scan[path])
    is_other[path] = False
    points = np.c_[places, seen.time_s / MEMORY_S]
    return np.isfinite(KDTree(points[is_other]).query(points, [LEAST_EXPOSURES], distance_upper_bound=1)[0][:, 0])


def _best_path(seen: ShotCandidates, angles: np.ndarray, gains: np.ndarray) -> np.ndarray:
    totals, previous = _forward(seen.time_s, angles, seen.range_m.astype(float), gains)
    path, row = [], totals.argmax() if totals.max() > 0 else -1
    while row >= 0:
        path.append(row)
        row = previous[row]
    return np.array(path[::-1], int)


def _vouched_for(path: np.ndarray, seen: ShotCandidates, angles: np.ndarray, is_clear: np.ndarray) -> np.ndarray:
    """The unbroken runs of a path that include clear sightings: faint ones extend a run, but prove nothing alone."""
    if not len(path):
        return path
    steps_s = np.diff(seen.time_s[path])
    speeds_m_s = np.hypot(*np.diff(angles[path], axis=0).T) * seen.range_m[path[1:]] / steps_s
    runs = np.cumsum(np.r_[0, (steps_s > LONGEST_RUN_GAP_S) | (speeds_m_s > HARDEST_KICK_M_S)])
    return path[np.bincount(runs, is_clear[path])[runs] >= LEAST_CLEAR_SIGHTINGS]


@compiled()
def _forward(
    times_s: np.ndarray, angles: np.ndarray, ranges_m: np.ndarray, gains: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The score of the best path that ends in each candidate, and that path's previous candidate."""
    count = len(times_s)
    totals, previous, velocities = np.empty(count), np.empty(count, np.int64), np.zeros((count, 2))
    best_total, best_row, past = 0.0, -1, 0  # of the rows before `past`, which are those of earlier frames
    for row in range(count):
        while times_s[past] < times_s[row]:
            if totals[past] > best_total:
                best_total, best_row = totals[past], past
            past += 1
        total, previous[row] = best_total - FRESH_START_COST, best_row
        for earlier in range(past - 1, -1, -1):
            step_s = times_s[row] - times_s[earlier]
            if step_s > LONGEST_STEP_S:
                break
            range_m = (ranges_m[row] + ranges_m[earlier]) / 2
            across = (angles[row, 0] - angles[earlier, 0]) * range_m / step_s
            up = (angles[row, 1] - angles[earlier, 1]) * range_m / step_s
            through = totals[earlier] - _step_cost(across, up, velocities[earlier, 0], velocities[earlier, 1], step_s)
            if through > total:
                total, previous[row], velocities[row, 0], velocities[row, 1] = through, earlier, across, up
        totals[row] = total + gains[row]
    return totals, previous


@compiled()
def _step_cost(across: float, up: float, across_before: float, up_before: float, step_s: float) -> float:
    """Minus the log density of a step at one velocity (m/s) after another."""
    speed = np.sqrt(across**2 + up**2)
    if speed > HARDEST_KICK_M_S:
        return np.inf
    spread_m = POSITION_NOISE_M + (ACCELERATION_M_S2 * step_s / 2 + VELOCITY_NOISE_SHARE * speed) * step_s
    misfit = ((across - across_before) ** 2 + (up - up_before) ** 2) * (step_s / spread_m) ** 2 / 2
    swiftness = min(speed / RUNNING_SPEED_M_S, 1.0) ** 2
    carried_on = misfit + np.log(2 * np.pi * spread_m**2) - SWIFT_GAIN * swiftness
    reach_m = POSITION_NOISE_M + USUAL_KICK_M_S * step_s
    return min(carried_on, KICK_COST + speed * step_s / reach_m + np.log(2 * np.pi * reach_m**2))
