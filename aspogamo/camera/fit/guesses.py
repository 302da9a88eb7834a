"""Rough cameras for a picture, from its ridges alone.

Tilt and focal length fix how the ground looks from above, up to a turn, a scale and a shift. For each pair on a grid:
the turn (pan) squares the ridges with the pitch's axes; the scale (the camera's height) is tried in steps; and the
shift (its place) lays the strongest line of each direction on each line of the model in turn. Each guess scores
by how near the ridges then lie to markings of their own direction.
"""

from functools import cache

import cv2
import numpy as np

from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import PERSON_HEIGHT_M, Camera
from aspogamo.compiling import compiled
from aspogamo.football import pitch as laws
from aspogamo.football.pitch import Pitch

TILTS_RAD = np.radians(np.geomspace(5.5, 38, 36))
FOCALS_IN_WIDTHS = np.geomspace(0.65, 7, 22)
HEIGHT_STEP = 1.045
WIDEST_PAN_RAD = np.radians(72)  # from the centre spot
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
SAME_AIM_M, SAME_ZOOM = 4.0, 0.2  # guesses this close refine to one fit


def guess_cameras(view: LineImage, pitch: Pitch, stand_m: np.ndarray, count: int) -> list[Camera]:
    """Up to `count` different cameras, best first, that stand between the two corners `stand_m`."""
    ridges, centre_px = view.ridges, np.array(view.size_px) / 2
    chosen = np.random.default_rng(0).permutation(len(ridges))[:MOST_RIDGES]
    pixels, directions, weights = ridges.centres_px[chosen] - centre_px, ridges.directions[chosen], ridges.weights_px
    tilts, focals = (grid.ravel() for grid in np.meshgrid(TILTS_RAD, FOCALS_IN_WIDTHS * view.size_px[0]))
    heights = _height_ranges(view, tilts, focals, stand_m)
    possible = heights[:, 0] <= heights[:, 1]
    tilts, focals, heights = tilts[possible], focals[possible], heights[possible]
    places, angles, slacks = _seen_from_above(pixels, directions, tilts, focals)
    weights = np.where(np.isfinite(slacks), weights[chosen], 0.0)
    facing = np.arctan2(*-stand_m.mean(axis=0)[:2])
    rows = []
    for cell, square_pan in enumerate(_squaring_pans(angles, weights)):
        for pan in square_pan + np.arange(-3, 4) * np.pi / 2:
            if abs(pan - facing) < WIDEST_PAN_RAD:
                seen = places[cell], angles[cell], slacks[cell], weights[cell]
                best = _best_place(*seen, pan, heights[cell], stand_m, *_model(pitch))
                rows.append((*best, pan, tilts[cell], focals[cell]))
    return _distinct(np.array(rows).reshape(-1, 7), view.size_px, count)


def _seen_from_above(
    pixels: np.ndarray, directions: np.ndarray, tilts: np.ndarray, focals: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For a camera one unit high with no pan, per grid cell and ridge: its place, its angle and its slack."""
    sin, cos, focals = np.sin(tilts)[:, None], np.cos(tilts)[:, None], focals[:, None]
    u, v = pixels.T
    descent = focals * sin + v * cos
    descent = np.where(descent > 0.02 * focals, descent, np.nan)  # not at the horizon or above it
    places = np.stack([u / descent, (focals * cos - v * sin) / descent], axis=-1)
    along_x = (directions[:, 0] * descent - u * cos * directions[:, 1]) / descent**2
    along_y = -focals * directions[:, 1] / descent**2
    units_per_px_across = focals / descent**3 / np.hypot(along_x, along_y)
    slacks = SLACK_ACROSS_PX * units_per_px_across + SLACK_AROUND_PX / descent
    return np.nan_to_num(places), np.nan_to_num(np.arctan2(along_y, along_x)), slacks


def _squaring_pans(angles: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Per grid cell, the pan (up to quarter turns) that lays the most ridges along the axes."""
    turns = np.exp(4j * angles)
    trials = np.exp(4j * np.radians(np.arange(0, 90, 7.5)))
    limit = np.cos(4 * SQUARE_WITHIN_RAD)
    support = np.einsum("cr,crt->ct", weights, np.maximum((turns[:, :, None] * trials.conj()).real - limit, 0))
    mode = trials[support.argmax(axis=1)]
    for _ in range(2):
        shares = weights * np.maximum((turns * mode[:, None].conj()).real - limit, 0)
        mode = np.exp(1j * np.angle((shares * turns).sum(axis=1)))
    return np.angle(mode) / 4


def _height_ranges(view: LineImage, tilts: np.ndarray, focals: np.ndarray, stand_m: np.ndarray) -> np.ndarray:
    """Per grid cell, the lowest and highest camera that the stand allows and that makes the people life-sized."""
    ranges = np.tile(stand_m[:, 2], (len(tilts), 1))
    if len(view.boxes) >= 3:
        heads_px = view.boxes[:, 1] - view.size_px[1] / 2
        head, feet = (
            np.tan(tilts[:, None] + np.arctan(rows / focals[:, None]))
            for rows in (heads_px, heads_px + view.boxes[:, 3])
        )
        heights_m = PERSON_HEIGHT_M * np.median(feet / (feet - head), axis=1)
        ranges[:, 0] = np.maximum(ranges[:, 0], heights_m / PEOPLE_HEIGHT_FACTOR)
        ranges[:, 1] = np.minimum(ranges[:, 1], heights_m * PEOPLE_HEIGHT_FACTOR)
    return ranges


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


@compiled()
def _best_place(
    places: np.ndarray,
    angles: np.ndarray,
    slacks: np.ndarray,
    weights: np.ndarray,
    pan: float,
    heights_m: np.ndarray,
    stand_m: np.ndarray,
    model_xs: np.ndarray,
    model_ys: np.ndarray,
    maps: np.ndarray,
) -> tuple[float, float, float, float]:
    """The score and the x, y and z of the best camera with this pan."""
    count = len(angles)
    xs, ys, bins = np.empty(count), np.empty(count), np.empty(count, np.int64)
    along_x, along_y, total = np.zeros(count), np.zeros(count), 0.0
    for i in range(count):
        xs[i] = places[i, 0] * np.cos(pan) + places[i, 1] * np.sin(pan)
        ys[i] = places[i, 1] * np.cos(pan) - places[i, 0] * np.sin(pan)
        angle = angles[i] - pan
        bins[i] = int(angle / np.pi * DIRECTION_BINS + 4 * DIRECTION_BINS + 0.5) % DIRECTION_BINS
        along_x[i] = weights[i] * (abs(np.sin(angle)) < 1.5 * SQUARE_WITHIN_RAD)
        along_y[i] = weights[i] * (abs(np.cos(angle)) < 1.5 * SQUARE_WITHIN_RAD)
        total += weights[i]
    anchor_xs, anchor_ys = _anchors(xs, slacks, along_y), _anchors(ys, slacks, along_x)
    best, z = (0.0, 0.0, 0.0, 0.0), heights_m[0]
    while z <= heights_m[1]:
        for pair_x in range(ANCHORS * len(model_xs)):
            x = model_xs[pair_x // ANCHORS] - z * anchor_xs[pair_x % ANCHORS]
            if not stand_m[0, 0] <= x <= stand_m[1, 0]:
                continue
            for pair_y in range(ANCHORS * len(model_ys)):
                y = model_ys[pair_y // ANCHORS] - z * anchor_ys[pair_y % ANCHORS]
                if not stand_m[0, 1] <= y <= stand_m[1, 1]:
                    continue
                score = total
                for i in range(count):
                    column = int((x + z * xs[i]) / MAP_CELL_M + maps.shape[2] / 2)
                    row = int((y + z * ys[i]) / MAP_CELL_M + maps.shape[1] / 2)
                    miss = 1.0
                    if weights[i] > 0 and 0 <= row < maps.shape[1] and 0 <= column < maps.shape[2]:
                        miss = min(maps[bins[i], row, column] * DISTANCE_UNIT_M / (z * slacks[i]), 1.0)
                    score -= weights[i] * miss
                    if score <= best[0]:
                        break
                if score > best[0]:
                    best = (score, x, y, z)
        z *= HEIGHT_STEP
    return best


def _distinct(rows: np.ndarray, size_px: tuple[int, int], count: int) -> list[Camera]:
    """The best of each group of guesses that aim at the same place with the same zoom."""
    rows = rows[rows[:, 0] > 0]
    _, x, y, z, pans, tilts, focals = rows[np.argsort(-rows[:, 0], kind="stable")].T
    reach_m = z / np.tan(tilts)
    aims = np.c_[x + reach_m * np.sin(pans), y + reach_m * np.cos(pans)] / SAME_AIM_M
    looks = np.c_[aims, np.log(focals * np.sin(tilts) / z) / SAME_ZOOM, np.log(tilts) / SAME_ZOOM]
    cameras: list[Camera] = []
    remaining = np.ones(len(looks), bool)
    while remaining.any() and len(cameras) < count:
        i = remaining.argmax()
        cameras.append(Camera(pans[i], tilts[i], focals[i], (x[i], y[i], z[i]), size_px))
        remaining &= np.abs(looks - looks[i]).max(axis=1) > 1
    return cameras
