"""Rough cameras for a picture, from its ridges alone.

Tilt, roll and lens fix how the ground looks from above, up to a turn, a scale and a shift. For each cell of a grid:
the turn (pan) squares the ridges with the pitch's axes; the scale (the camera's height) is tried in steps; and the
shift (its place) lays the strongest line of each direction on each line of the model in turn. Each guess scores
by how near the ridges then lie to markings of their own direction.
"""

from functools import cache

import cv2
import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.checks import FEWEST_PEOPLE
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import PERSON_HEIGHT_M, Camera
from aspogamo.compiling import compiled
from aspogamo.football import pitch as laws
from aspogamo.football.pitch import Pitch

HEIGHT_STEP = 1.045
WIDEST_PAN_RAD = np.radians(72)  # from the centre spot
QUARTER_TURNS_RAD = np.arange(-3, 4) * np.pi / 2
LEAST_DESCENT = 0.02  # of a ray, to be clear of the horizon
MOST_CELLS_SQUARED, MOST_CELLS_PLACED = 4000, 800  # of a large grid: those where people are most alike, then squarest
UNEVENNESS_COST = 2.0
WORST_UNEVENNESS = 0.4  # a person further than this from the usual height, in logarithms, is a false find
MOST_RIDGES = 72  # spread over the picture; more only cost time
SQUARE_WITHIN_RAD = np.radians(8)
ANCHORS = 2  # lines tried in each direction, since the strongest may be a shadow's rim or a board
# How far a ridge may lie from its marking, for the coarseness of the grid: across itself, and in any direction.
SLACK_ACROSS_PX, SLACK_AROUND_PX = 6.0, 14.0
PEOPLE_HEIGHT_FACTOR = 1.3  # people may come out this much too tall or short
DIRECTION_BINS = 18
MAP_CELL_M = 1 / 3
MAP_MARGIN_M = 6.0
DISTANCE_UNIT_M = 0.05
FLATTEST_AIM_RAD = np.radians(5)
SAME_AIM_M, SAME_ZOOM = 4.0, 0.2  # guesses this close refine to one fit


def guess_cameras(
    view: LineImage, pitch: Pitch, grid: np.ndarray, stand_m: np.ndarray, count: int, least_share: float = 0.0
) -> list[Camera]:
    """Up to `count` different cameras, best first, from the rows of a grid, that stand between two corners.

    None scores less than `least_share` of the best one's score.
    """
    ridges = view.ridges[np.random.default_rng(0).permutation(len(view.ridges))[:MOST_RIDGES]]
    heights, unevenness = _height_ranges(view, grid, stand_m)
    cells = np.flatnonzero(heights[:, 0] <= heights[:, 1])
    cells = cells[np.argsort(unevenness[cells], kind="stable")[:MOST_CELLS_SQUARED]]
    places, angles, slacks = _seen_from_above(
        ridges.centres_px - np.array(view.size_px) / 2, ridges.directions, grid[cells]
    )
    weights = np.where(np.isfinite(slacks), ridges.weights_px, 0.0)
    square_pans, squareness = _squaring_pans(angles, weights)
    promise = squareness / ridges.weights_px.sum() - UNEVENNESS_COST * unevenness[cells]
    rows = np.argsort(-promise)[:MOST_CELLS_PLACED]
    rows, pans = _quarter_turns(rows, square_pans[rows], stand_m)
    seen = places, angles, slacks, weights
    found = _best_places(rows, pans, least_share, *seen, heights[cells], stand_m, *_model(pitch))
    is_kept = found[:, 0] > least_share * found[:, 0].max(initial=0)
    return _distinct(np.c_[found, pans, cells[rows]][is_kept], grid, view.size_px, count)


def _quarter_turns(rows: np.ndarray, pans: np.ndarray, stand_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row with each turn of its pan that faces the pitch. A stand that goes all round it needs only two."""
    x, y, _ = stand_m.mean(axis=0)
    turned = pans[:, None] + QUARTER_TURNS_RAD
    if x == y == 0:
        is_tried = np.broadcast_to(np.isin(QUARTER_TURNS_RAD, (0, np.pi / 2)), turned.shape)
    else:
        is_tried = np.abs(turned - np.arctan2(-x, -y)) < WIDEST_PAN_RAD
    return np.repeat(rows, is_tried.sum(axis=1)), turned[is_tried]


@compiled(nogil=True)
def _rays(grid: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """(cells, pixels, 3)."""
    rays = np.empty((len(grid), len(pixels), 3))
    for cell in range(len(grid)):
        seen = projection.rays(grid[cell], pixels)
        for i in range(len(pixels)):
            for axis in range(3):
                rays[cell, i, axis] = seen[i, axis]
    return rays


def _seen_from_above(
    pixels: np.ndarray, directions: np.ndarray, grid: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per grid cell and ridge: its place, its angle and its slack."""
    rays = _rays(grid, np.concatenate([pixels, pixels + directions, pixels + directions[:, ::-1] * (1, -1)]))
    descents = np.where(rays[..., 2] < -LEAST_DESCENT, -rays[..., 2], np.nan)
    places, ahead, beside = np.split(rays[..., :2] / descents[..., None], 3, axis=1)
    (along_x, along_y), (across_x, across_y) = np.moveaxis(ahead - places, 2, 0), np.moveaxis(beside - places, 2, 0)
    units_per_px_across = np.abs(along_x * across_y - along_y * across_x) / np.hypot(along_x, along_y)
    units_per_px = 1 / descents[:, : len(pixels)] / np.exp(grid[:, [projection.LOG_FOCAL]])
    slacks = SLACK_ACROSS_PX * units_per_px_across + SLACK_AROUND_PX * units_per_px
    return np.nan_to_num(places), np.nan_to_num(np.arctan2(along_y, along_x)), slacks


def _squaring_pans(angles: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per grid cell, the pan (up to quarter turns) that lays the most ridges along the axes, and their weight."""
    turns = np.stack([np.cos(4 * angles, dtype=np.float32), np.sin(4 * angles, dtype=np.float32)], axis=2)
    weights, limit = weights.astype(np.float32)[:, None], np.float32(np.cos(4 * SQUARE_WITHIN_RAD))

    def along(modes: np.ndarray) -> np.ndarray:
        """How nearly each ridge is square to each of (..., n) pans, times four: (cells, ridges, n)."""
        return np.maximum(turns @ np.stack([np.cos(modes), np.sin(modes)], axis=-2) - limit, 0)

    trials = 4 * np.radians(np.arange(0, 90, 7.5, dtype=np.float32))
    modes = trials[(weights @ along(trials)).argmax(axis=2)]
    for _ in range(2):
        shares = weights * along(modes).transpose(0, 2, 1)
        modes = np.arctan2(*(shares @ turns).T[::-1]).T
    return modes[:, 0].astype(float) / 4, shares.sum(axis=(1, 2)) / (1 - limit)


def _height_ranges(view: LineImage, grid: np.ndarray, stand_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per grid cell, the lowest and highest camera that the stand allows and that makes the people life-sized, and how
    much their heights then differ."""
    ranges = np.tile(stand_m[:, 2], (len(grid), 1))
    if len(view.boxes) < FEWEST_PEOPLE:
        return ranges, np.zeros(len(grid))
    heads_px = view.boxes[:, :2] + view.boxes[:, 2:] * (0.5, 0) - np.array(view.size_px) / 2
    rays = _rays(grid, np.concatenate([heads_px, heads_px + view.boxes[:, 2:] * (0, 1)]))
    head, feet = np.split(-rays[..., 2] / np.hypot(rays[..., 0], rays[..., 1]), 2, axis=1)
    log_heights = np.log(np.maximum(PERSON_HEIGHT_M * feet / np.maximum(feet - head, 1e-6), 0.1))
    usual = np.median(log_heights, axis=1)
    ranges[:, 0] = np.maximum(ranges[:, 0], np.exp(usual) / PEOPLE_HEIGHT_FACTOR)
    ranges[:, 1] = np.minimum(ranges[:, 1], np.exp(usual) * PEOPLE_HEIGHT_FACTOR)
    return ranges, np.minimum(np.abs(log_heights - usual[:, None]), WORST_UNEVENNESS).mean(axis=1)


@cache
def _model(pitch: Pitch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The x and the y at which markings run along an axis; per direction, a map of the distance to a marking."""
    from_goal_m = [0, laws.GOAL_AREA_DEPTH_M, laws.PENALTY_AREA_DEPTH_M]
    xs = np.r_[pitch.length_m / 2 - np.array(from_goal_m), laws.CIRCLE_RADIUS_M]
    ys = np.array([pitch.width_m / 2, laws.PENALTY_AREA_HALF_WIDTH_M, laws.CIRCLE_RADIUS_M])
    shape = ((np.array([pitch.width_m, pitch.length_m]) + 2 * MAP_MARGIN_M) / MAP_CELL_M).astype(int)
    steps = np.concatenate([np.stack([line[:-1], line[1:]], axis=1) for line in pitch.markings.values()])
    angles = np.arctan2(*(steps[:, 1] - steps[:, 0]).T[::-1])
    cells = (steps / MAP_CELL_M + shape[::-1] / 2).astype(np.int32)
    maps = []
    for direction in np.arange(DIRECTION_BINS) * np.pi / DIRECTION_BINS:
        alike = np.abs(np.sin(angles - direction)) < np.sin(1.2 * np.pi / DIRECTION_BINS)
        drawing = cv2.polylines(np.ones(shape, np.uint8), list(cells[alike]), False, 0)
        distances_m = cv2.distanceTransform(drawing, cv2.DIST_L2, 3) * MAP_CELL_M
        maps.append(cv2.convertScaleAbs(distances_m / DISTANCE_UNIT_M))
    return np.r_[-xs, 0, xs], np.r_[-ys, ys], np.array(maps)


@compiled()
def _anchors(offsets: np.ndarray, slacks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Where parallel ridges pile up most; NaN where there are no more piles."""
    anchors, weights = np.full(ANCHORS, np.nan), weights.copy()
    for anchor in range(ANCHORS):
        most = 0.0
        for i in range(len(offsets)):
            if weights[i] > 0:
                pile, moment = 0.0, 0.0
                for j in range(len(offsets)):
                    if abs(offsets[j] - offsets[i]) < slacks[i]:
                        pile, moment = pile + weights[j], moment + weights[j] * offsets[j]
                if pile > most:
                    most, anchors[anchor] = pile, moment / pile
        for i in range(len(offsets)):
            if abs(offsets[i] - anchors[anchor]) < 1.5 * slacks[i]:
                weights[i] = 0.0
    return anchors


@compiled(nogil=True)
def _best_places(
    rows: np.ndarray,
    pans: np.ndarray,
    least_share: float,
    places: np.ndarray,
    angles: np.ndarray,
    slacks: np.ndarray,
    weights: np.ndarray,
    heights_m: np.ndarray,
    stand_m: np.ndarray,
    model_xs: np.ndarray,
    model_ys: np.ndarray,
    maps: np.ndarray,
) -> np.ndarray:
    """`_best_place` for each of the rows, with its pan."""
    found, least = np.empty((len(rows), 4)), 0.0
    for i, row in enumerate(rows):
        seen = places[row], angles[row], slacks[row], weights[row]
        best = _best_place(*seen, pans[i], least, heights_m[row], stand_m, model_xs, model_ys, maps)
        found[i, 0], found[i, 1], found[i, 2], found[i, 3] = best
        least = max(least, least_share * best[0])
    return found


@compiled()
def _best_place(
    places: np.ndarray,
    angles: np.ndarray,
    slacks: np.ndarray,
    weights: np.ndarray,
    pan: float,
    least_score: float,
    heights_m: np.ndarray,
    stand_m: np.ndarray,
    model_xs: np.ndarray,
    model_ys: np.ndarray,
    maps: np.ndarray,
) -> tuple[float, float, float, float]:
    """The score and the x, y and z of the best camera with this pan, if one beats the least score."""
    count = len(angles)
    xs, ys, bins = np.empty(count), np.empty(count), np.empty(count, np.uint32)
    along_x, along_y, total = np.zeros(count), np.zeros(count), 0.0
    cos, sin = np.cos(pan), np.sin(pan)
    for i in range(count):
        xs[i], ys[i] = places[i, 0] * cos + places[i, 1] * sin, places[i, 1] * cos - places[i, 0] * sin
        angle = angles[i] - pan
        bins[i] = int(angle / np.pi * DIRECTION_BINS + 4 * DIRECTION_BINS + 0.5) % DIRECTION_BINS
        along_x[i] = weights[i] * (abs(np.sin(angle)) < 1.5 * SQUARE_WITHIN_RAD)
        along_y[i] = weights[i] * (abs(np.cos(angle)) < 1.5 * SQUARE_WITHIN_RAD)
        total += weights[i]
    anchor_xs, anchor_ys = _anchors(xs, slacks, along_y), _anchors(ys, slacks, along_x)
    best, z = (least_score, 0.0, 0.0, 0.0), heights_m[0]
    columns, rows, units = np.empty(count), np.empty(count), np.empty(count)
    while z <= heights_m[1]:
        for i in range(count):
            columns[i] = z * xs[i] / MAP_CELL_M + maps.shape[2] / 2
            rows[i] = z * ys[i] / MAP_CELL_M + maps.shape[1] / 2
            units[i] = DISTANCE_UNIT_M / (z * slacks[i]) if weights[i] > 0 else 0.0
        for pair_x in range(ANCHORS * len(model_xs)):
            x = model_xs[pair_x // ANCHORS] - z * anchor_xs[pair_x % ANCHORS]
            if not stand_m[0, 0] <= x <= stand_m[1, 0]:
                continue
            for pair_y in range(ANCHORS * len(model_ys)):
                y = model_ys[pair_y // ANCHORS] - z * anchor_ys[pair_y % ANCHORS]
                if not stand_m[0, 1] <= y <= stand_m[1, 1]:
                    continue
                score, across, down = total, x / MAP_CELL_M, y / MAP_CELL_M
                for i in range(count):
                    column, row, miss = np.uint32(int(across + columns[i])), np.uint32(int(down + rows[i])), 1.0
                    if row < maps.shape[1] and column < maps.shape[2]:  # a negative one has wrapped round
                        miss = min(maps[bins[i], row, column] * units[i], 1.0)
                    score -= weights[i] * miss
                    if score <= best[0]:
                        break
                if score > best[0]:
                    best = (score, x, y, z)
        z *= HEIGHT_STEP
    return best


def _distinct(rows: np.ndarray, grid: np.ndarray, size_px: tuple[int, int], count: int) -> list[Camera]:
    """The best of each group of guesses that put the same ground in about the same places."""
    rows = rows[np.argsort(-rows[:, 0], kind="stable")]
    guesses = grid[rows[:, 5].astype(int)]
    guesses[:, [projection.X, projection.Y, projection.Z, projection.PAN]] = rows[:, 1:5]
    pans, tilts, log_focals, _, x, y, z = guesses[:, : projection.K1].T
    tilts = np.maximum(tilts, FLATTEST_AIM_RAD)
    reach_m = z / np.tan(tilts)
    aims = np.c_[x + reach_m * np.sin(pans), y + reach_m * np.cos(pans)] / SAME_AIM_M
    scales = np.c_[log_focals + np.log(np.sin(tilts) / z), np.log(tilts), pans] / SAME_ZOOM
    looks = np.c_[aims, scales, guesses[:, projection.FISHEYE] > 0]
    cameras: list[Camera] = []
    remaining = np.ones(len(looks), bool)
    while remaining.any() and len(cameras) < count:
        i = remaining.argmax()
        cameras.append(Camera.from_parameters(guesses[i], size_px))
        remaining &= np.abs(looks - looks[i]).max(axis=1) >= 1
    return cameras
