"""The ground, the boards and the stands: one painted sheet, looked up along each pixel's ray.

The sheet's upper part is the wall around the ground, unrolled, with the boards at its foot and the crowd above.
Its lower part is the ground from above. A wall shows only from inside, so a camera may stand anywhere.
"""

from functools import lru_cache

import cv2
import numpy as np
from numba import njit

from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch
from evaluation.rendering.look import Colour, Look

SHEET_PX_PER_M = 14
RUN_OFF_M = 4.5  # from the lines to the boards
SURROUND_M = 10.0  # of ground on the sheet beyond the boards
WALL_HEIGHT_M = 26.0
BOARD_HEIGHT_M, BOARD_LENGTH_M = 1.0, 7.0
SEAT_M = (0.55, 0.6)
MOWN_BANDS = 20
GRASS_MOTTLE = ((9.0, 0.03), (1.5, 0.022), (0.3, 0.03))  # size in metres, and strength
SURROUND_BGR = (72, 70, 74)
BOARD_BGR = ((150, 60, 20), (35, 35, 170), (30, 28, 28), (225, 225, 225), (120, 30, 90), (20, 130, 225))
BOARD_WORDS = ("KALMAN", "OFFSIDE", "HOMOGRAPHY", "NUTMEG", "VOLLEY", "RABONA", "PIXEL", "LIBERO")
RAY_GRID_PX = 8  # rays vary so smoothly that they are interpolated from a grid


def draw_stadium(camera: Camera, pitch: Pitch, look: Look) -> np.ndarray:
    # Blurring the sheet to the size of a pixel at the far side keeps the crowd from shimmering.
    far_m = np.linalg.norm(camera.position_m) + pitch.width_m / 2
    sheet = _sheet(pitch, look.grass_bgr, look.mowing, look.seed, round(SHEET_PX_PER_M * far_m / camera.focal_px))
    width, height = camera.size_px
    grid = np.mgrid[0 : height + RAY_GRID_PX : RAY_GRID_PX, 0 : width + RAY_GRID_PX : RAY_GRID_PX] + 0.5
    rays = camera.rays(grid[::-1].reshape(2, -1).T).reshape(*grid.shape[1:], 3)
    places = _sheet_places(rays, np.array(camera.position_m, float), _half_size_m(pitch), width, height)
    return cv2.remap(sheet, places[0], places[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _half_size_m(pitch: Pitch) -> np.ndarray:
    return pitch.outline(RUN_OFF_M).max(axis=0)


@njit(cache=True, error_model="numpy")
def _sheet_places(rays: np.ndarray, eye: np.ndarray, half_size: np.ndarray, width: int, height: int) -> np.ndarray:
    """The (2, height, width) columns and rows of the sheet that the pixels show."""
    places = np.empty((2, height, width), np.float32)
    half_x, half_y = half_size
    for row in range(height):
        down = row % RAY_GRID_PX / RAY_GRID_PX
        line = rays[row // RAY_GRID_PX] * (1 - down) + rays[row // RAY_GRID_PX + 1] * down
        for column in range(width):
            cell, across = column // RAY_GRID_PX, column % RAY_GRID_PX / RAY_GRID_PX
            x = line[cell, 0] + across * (line[cell + 1, 0] - line[cell, 0])
            y = line[cell, 1] + across * (line[cell + 1, 1] - line[cell, 1])
            z = line[cell, 2] + across * (line[cell + 1, 2] - line[cell, 2])
            to_end, to_side = (np.copysign(half_x, x) - eye[0]) / x, (np.copysign(half_y, y) - eye[1]) / y
            wall_z = eye[2] + z * min(to_end, to_side)
            if wall_z < 0:
                u = eye[0] - x * eye[2] / z + half_x + SURROUND_M
                v = WALL_HEIGHT_M + half_y + SURROUND_M - (eye[1] - y * eye[2] / z)
            else:
                along = np.sign(y) * (eye[0] + x * to_side) if to_side < to_end else -np.sign(x) * (eye[1] + y * to_end)
                u, v = along + half_x + SURROUND_M, WALL_HEIGHT_M - wall_z
            places[0, row, column], places[1, row, column] = u * SHEET_PX_PER_M - 0.5, v * SHEET_PX_PER_M - 0.5
    return places


@lru_cache(maxsize=6)
def _sheet(pitch: Pitch, grass_bgr: Colour, mowing: float, seed: int, blur_px: int) -> np.ndarray:
    if blur_px > 1:
        return cv2.GaussianBlur(_sheet(pitch, grass_bgr, mowing, seed, 1), (0, 0), blur_px / 2)
    if blur_px < 1:
        return _sheet(pitch, grass_bgr, mowing, seed, 1)
    random = np.random.default_rng(seed)
    ground = _ground(pitch, grass_bgr, mowing, random)
    wall = np.vstack([_crowd(ground.shape[1], random), _boards(ground.shape[1], random)])
    # Beyond the sheet's foot, ground only; above it, the wall meets grass and not the surround.
    ground[: _px(SURROUND_M)] = ground[_px(SURROUND_M)]
    return cv2.GaussianBlur(np.vstack([wall, ground]), (0, 0), 0.7)


def _px(length_m: float) -> int:
    return round(length_m * SHEET_PX_PER_M)


def _ground(pitch: Pitch, grass_bgr: Colour, mowing: float, random: np.random.Generator) -> np.ndarray:
    half_x, half_y = _half_size_m(pitch)
    size = (_px(2 * half_x), _px(2 * half_y))
    x = (np.arange(size[0]) + 0.5) / SHEET_PX_PER_M - half_x
    light = 1 + mowing * np.tanh(12 * np.sin(np.pi * MOWN_BANDS * x / pitch.length_m)).astype(np.float32)
    for size_m, strength in GRASS_MOTTLE:
        mottle = random.standard_normal((round(2 * half_y / size_m), round(2 * half_x / size_m)), np.float32)
        light = light + strength * cv2.resize(mottle, size, interpolation=cv2.INTER_CUBIC)
    grass = cv2.merge([cv2.convertScaleAbs(light, alpha=level) for level in grass_bgr])
    margin = _px(SURROUND_M)
    return cv2.copyMakeBorder(grass, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=SURROUND_BGR)


def _crowd(width: int, random: np.random.Generator) -> np.ndarray:
    height = _px(WALL_HEIGHT_M - BOARD_HEIGHT_M)
    seats = (height // _px(SEAT_M[1]), width // _px(SEAT_M[0]))
    clothes = random.gamma(2.5, 28, (*seats, 1)) * (1 + random.normal(0, 0.3, (*seats, 1)) * (1, -0.1, -1))
    clothes[:, ::23] = clothes[-1] = clothes[-16] = SURROUND_BGR  # stairs and walkways
    crowd = cv2.resize(clothes.clip(0, 235).astype(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
    rows, columns = random.integers(0, (height - _px(SEAT_M[1]), width - 2), (seats[0] * seats[1] // 2, 2)).T
    for down, across in np.ndindex(3, 2):
        crowd[rows + down, columns + across] = (105, 125, 165)  # faces
    return crowd


def _boards(width: int, random: np.random.Generator) -> np.ndarray:
    boards = np.empty((_px(BOARD_HEIGHT_M), width, 3), np.uint8)
    for left in range(0, width, _px(BOARD_LENGTH_M)):
        boards[:, left:] = colour = BOARD_BGR[random.integers(len(BOARD_BGR))]
        ink = (30, 30, 30) if sum(colour) > 500 else (240, 240, 240)
        word = BOARD_WORDS[random.integers(len(BOARD_WORDS))]
        cv2.putText(boards, word, (left + 6, len(boards) - 3), cv2.FONT_HERSHEY_DUPLEX, 0.42, ink, 1, cv2.LINE_AA)
    return boards
