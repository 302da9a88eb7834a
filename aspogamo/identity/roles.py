"""What kind of person a track follows, from its kit and from where football puts each kind.

A kind's score is log P(kit | kind) + log P(place | kind) + log P(kind), with places measured against the players'
spread. Places do the work that colours cannot: a keeper is whoever stays behind everyone else, in
neither team's kit.
"""

from enum import IntEnum

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, softmax

from aspogamo.football import people
from aspogamo.football.pitch import GOAL_AREA_HALF_WIDTH_M, Pitch
from aspogamo.identity.keepers import best_of_others, keeper_odds
from aspogamo.identity.phantoms import phantom_odds
from aspogamo.identity.referee import unrecognised_referee
from aspogamo.identity.squads import (
    AWAY_KEEPER,
    AWAY_OUTFIELD,
    FAR_ASSISTANT,
    HOME_KEEPER,
    HOME_OUTFIELD,
    NEAR_ASSISTANT,
    NOBODY,
    REFEREE,
)
from aspogamo.identity.tracklets import KIT_FLOOR, Tracklets
from aspogamo.tracking.table import KIT_COLUMNS, LOOK_COLUMNS, first_rows
from interpolation.parts import groups_in_parts


class Kind(IntEnum):
    HOME = people.HOME
    AWAY = people.AWAY
    KEEPER = 2
    REFEREE = 3
    ASSISTANT = 4
    BYSTANDER = 5  # coaches, substitutes, stewards, ball children, and things that are not people


# How each kind's colours are classed: home, away, official, goalkeeper. The last two are learned from few people.
KIT_CHANCES = np.array(
    [
        [0.94, 0.02, 0.02, 0.02],
        [0.02, 0.94, 0.02, 0.02],
        [0.07, 0.07, 0.26, 0.60],
        [0.04, 0.04, 0.77, 0.15],
        [0.06, 0.06, 0.73, 0.15],
        [0.25, 0.25, 0.25, 0.25],
    ],
    np.float32,
)
USUAL_COUNTS = np.array([10, 10, 2, 1, 2, 3])
INDEPENDENT_VIEWS = 6.0  # a kit misread once is misread again, so a long track's views count as this many at most
INDEPENDENT_PLACES = 3.0  # likewise
PLACE_MEMORY_S = 5.0  # someone's place says something new this often

AT_LINES_M = 2.0  # further in, someone is in play
LINE_SLACK_M = 0.5  # the error of a position
TAKER_REACH_M = 0.5  # further out, each such step makes a player e times less likely
CORNER_ZONE_M, CORNER_REACH_M = 5.0, 1.5  # a corner is taken with a run-up
NEVER_INSIDE = -1.5  # log ratio for a player who stays on or beyond the lines
REFEREE_DEPTH_M, REFEREE_REACH_M = 12.0, 4.0  # he seldom comes nearer a goal line, and each such step is e times rarer
ASSISTANT_OUTSIDE_M, ASSISTANT_SIGMA_M = 0.6, 1.0
TRESPASS_REACH_M, TRESPASS = 0.4, -5.0  # how a bystander's chance falls inside the lines, and its floor
UNLIKELIEST_PLACE = -9.0
DEEPEST_SHARE = 0.5  # of a keeper's place score, that his best moment gives
LOOKALIKE = -4.0  # log chance that a bystander's clothes pass for one kit throughout
STRANGER, STRANGEST = -5.0, 2.0  # log ratio for each further usual distance to a team-mate's look, up to this many
LEAST_USUAL_DISTANCE = 10.0  # CIELAB over the four parts; the boards behind someone change a look this much
CORNER_ALLOWANCE = 3.0  # usual distances, in place of one: a corner is taken with boards and stands right behind
FEWEST_KNOWN_LOOKS = 4
SURE_KEEPER = 0.9  # only one as likely as this has a claim on a goal
HEAD_COLOURS = 3  # the first of a look, and no part of a kit
UNRECOGNISED_REFEREE = 3.0  # log ratio over the team that he passed for: enough to win, and still doubtful


def kind_scores(tracklets: Tracklets, pitch: Pitch) -> np.ndarray:
    """(tracklets, kinds) log probabilities, less a constant for each tracklet."""
    weights = tracklets.colour_weights()
    views, middles = tracklets.sum(weights)[:, None], tracklets.mean(["x", "y"]).astype(np.float32)
    kits = tracklets.mean(lambda at: kit_scores(tracklets.column(KIT_COLUMNS, at)), weights)
    places, best_places, inside_m, goals = _places(tracklets, middles, pitch)
    # Players step out for throw-ins and corners, but bystanders never step in: judge them by their innermost moment.
    roaming = [Kind.HOME, Kind.AWAY, Kind.REFEREE]
    places[:, roaming] = best_places[:, roaming]
    # A keeper with the ball may go anywhere in his area, and an attacker may get behind everyone for a moment.
    places[:, Kind.KEEPER] += DEEPEST_SHARE * (best_places[:, Kind.KEEPER] - places[:, Kind.KEEPER])
    place_count = np.minimum(1 + tracklets.durations_s / PLACE_MEMORY_S, INDEPENDENT_PLACES)[:, None]
    kits *= views / (1 + views / INDEPENDENT_VIEWS)
    kits[:, Kind.BYSTANDER] = np.maximum(kits[:, Kind.BYSTANDER], kits.max(axis=1) + LOOKALIKE)
    scores = kits + places * place_count + np.log(USUAL_COUNTS)
    is_apart = (inside_m < LINE_SLACK_M) | (places[:, Kind.KEEPER] > 0)
    looks = tracklets.mean(LOOK_COLUMNS, weights)
    doubts = _strangers(scores, looks, is_apart, np.where(_is_at_corner(middles, pitch), CORNER_ALLOWANCE, 1.0))
    # A stranger in front of a goal is its keeper if anyone; one by the lines may be anybody.
    is_inside = inside_m > AT_LINES_M
    own_team = scores[is_inside, : Kind.KEEPER].argmax(axis=1)
    scores[is_inside, Kind.KEEPER] -= doubts[is_inside, own_team]
    scores[~is_inside, : Kind.KEEPER] += doubts[~is_inside]
    _find_referee(scores, looks, views[:, 0], is_inside & ~is_apart)
    likeliest = scores.argmax(axis=1)
    keeps_goal = (likeliest == Kind.KEEPER) & (np.abs(middles[:, 1]) < GOAL_AREA_HALF_WIDTH_M)
    phantoms = phantom_odds(tracklets, likeliest, views[:, 0], (inside_m < AT_LINES_M) & ~keeps_goal)
    _doubt_second_keepers(scores, expit(-phantoms), tracklets, goals)
    scores[:, Kind.BYSTANDER] = np.logaddexp(scores[:, Kind.BYSTANDER], scores.max(axis=1) + phantoms)
    return scores


def _places(
    tracklets: Tracklets, middles: np.ndarray, pitch: Pitch
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each tracklet's mean and best `place_scores`, and how far inside the lines it comes; and each row's goal."""
    frames, mean_scores = tracklets.column("frame"), tracklets.mean(["score"])[:, 0]
    sums, best = np.zeros((len(tracklets), len(Kind))), np.full((len(tracklets), len(Kind) + 1), -np.inf)
    goals = 2 * frames
    for at in groups_in_parts(frames):
        owners = tracklets.of_row[at]
        # The picture's edge may cut off someone's feet, so a single moment there shows nothing.
        points = np.where(tracklets.column(["at_edge"], at), middles[owners], tracklets.column(["x", "y"], at))
        by_row, starts = place_scores(points, frames[at], mean_scores[owners], pitch), first_rows(owners)
        sums[owners[starts]] += np.add.reduceat(by_row, starts, dtype=float)
        own_best = np.maximum.reduceat(np.c_[by_row, -pitch.distance_outside_m(points)], starts)
        best[owners[starts]] = np.maximum(best[owners[starts]], own_best)
        goals[at] += points[:, 0] > 0
    return sums / (tracklets.last - tracklets.first + 1)[:, None], best[:, :-1], best[:, -1], goals


def _doubt_second_keepers(scores: np.ndarray, is_real: np.ndarray, tracklets: Tracklets, goals: np.ndarray) -> None:
    """A goal has one keeper at a time: the one who could least be an outfield player. `goals` are by frame and end."""
    claims = scores[:, Kind.KEEPER] - scores[:, [Kind.HOME, Kind.AWAY]].max(axis=1)
    claims = np.where(is_real * softmax(scores, axis=1)[:, Kind.KEEPER] > SURE_KEEPER, claims, 0)
    for at in groups_in_parts(goals):
        owners = tracklets.of_row[at]
        rivals = best_of_others(claims[owners], np.unique(goals[at], return_inverse=True)[1])
        doubts = np.bincount(owners, np.maximum(rivals - claims[owners], 0), len(scores))
        scores[:, Kind.KEEPER] -= doubts / (tracklets.last - tracklets.first + 1)


def _find_referee(scores: np.ndarray, looks: np.ndarray, views: np.ndarray, in_play: np.ndarray) -> None:
    """Raise the referee's score for the tracklets that are his, if colours alone found nobody."""
    likeliest = np.where(in_play, scores.argmax(axis=1), Kind.BYSTANDER)
    teams = np.where(likeliest <= Kind.AWAY, likeliest, -1)
    is_his = unrecognised_referee(looks[:, HEAD_COLOURS:], views, teams, likeliest == Kind.REFEREE)
    scores[is_his, Kind.REFEREE] = scores[is_his].max(axis=1) + UNRECOGNISED_REFEREE


def _strangers(scores: np.ndarray, looks: np.ndarray, is_apart: np.ndarray, allowances: np.ndarray) -> np.ndarray:
    """(tracklets, teams) log ratios against those by the lines or a goal who look like nobody of a team elsewhere."""
    likeliest, doubts = scores.argmax(axis=1), np.zeros((len(scores), 2))
    for team in (Kind.HOME, Kind.AWAY):
        known = looks[~is_apart & (likeliest == team)]
        if len(known) >= FEWEST_KNOWN_LOOKS:
            tree = KDTree(known)
            usual = max(np.median(tree.query(known, k=[2])[0]), LEAST_USUAL_DISTANCE)
            strangeness = tree.query(looks[is_apart])[0] / usual - allowances[is_apart]
            doubts[is_apart, team] = STRANGER * strangeness.clip(0, STRANGEST)
    return doubts


def squad_scores(kinds: np.ndarray, points: np.ndarray, home_ends: np.ndarray) -> np.ndarray:
    """From kinds to SQUADS and NOBODY: a keeper belongs to whoever defends that end, an assistant to a touchline."""
    scores = np.full((len(kinds), NOBODY + 1), -np.inf)
    scores[:, [HOME_OUTFIELD, AWAY_OUTFIELD]] = kinds[:, [Kind.HOME, Kind.AWAY]]
    scores[:, [REFEREE, NOBODY]] = kinds[:, [Kind.REFEREE, Kind.BYSTANDER]]
    each = np.arange(len(kinds))
    scores[each, np.where(points[:, 0] * home_ends > 0, HOME_KEEPER, AWAY_KEEPER)] = kinds[:, Kind.KEEPER]
    scores[each, np.where(points[:, 1] < 0, NEAR_ASSISTANT, FAR_ASSISTANT)] = kinds[:, Kind.ASSISTANT]
    return scores


def kit_scores(class_scores: np.ndarray) -> np.ndarray:
    """(n, kinds) log likelihoods of single views."""
    return np.log(KIT_FLOOR + class_scores @ KIT_CHANCES.T)


def place_scores(points: np.ndarray, frames: np.ndarray, detection_scores: np.ndarray, pitch: Pitch) -> np.ndarray:
    """(n, kinds) log densities of single places, against those of the players."""
    past_goal_line, past_touchline = (np.abs(points) - np.array([pitch.length_m, pitch.width_m], np.float32) / 2).T
    outside, area = np.maximum(past_goal_line, past_touchline), pitch.length_m * pitch.width_m
    beyond = np.maximum(outside - LINE_SLACK_M, 0)
    reach = np.where(_is_at_corner(points, pitch), CORNER_REACH_M, TAKER_REACH_M)

    scores = np.empty((len(points), len(Kind)), np.float32)
    roaming = NEVER_INSIDE * np.clip(1 + outside / (2 * LINE_SLACK_M), 0, 1) - beyond / reach
    scores[:, [Kind.HOME, Kind.AWAY, Kind.REFEREE]] = roaming[:, None]
    scores[:, Kind.REFEREE] -= np.clip(REFEREE_DEPTH_M + past_goal_line, 0, None) / REFEREE_REACH_M
    in_play = (outside < -LINE_SLACK_M) & (detection_scores >= people.Score.LIKELY)
    scores[:, Kind.KEEPER] = keeper_odds(points, frames, in_play, pitch) - beyond / TAKER_REACH_M
    along_line = np.log(area / 2 / pitch.length_m) - np.maximum(past_goal_line - LINE_SLACK_M, 0) / TAKER_REACH_M
    scores[:, Kind.ASSISTANT] = _log_normal(past_touchline - ASSISTANT_OUTSIDE_M, ASSISTANT_SIGMA_M) + along_line
    scores[:, Kind.BYSTANDER] = np.clip((outside - LINE_SLACK_M) / TRESPASS_REACH_M, TRESPASS, 0)
    return np.maximum(scores, UNLIKELIEST_PLACE)


def _is_at_corner(points: np.ndarray, pitch: Pitch) -> np.ndarray:
    return np.hypot(*(np.abs(points) - (pitch.length_m / 2, pitch.width_m / 2)).T) < CORNER_ZONE_M


def _log_normal(offsets: np.ndarray, sigma: float) -> np.ndarray:
    return -((offsets / sigma) ** 2) / 2 - float(np.log(sigma * np.sqrt(2 * np.pi)))
