"""A drawn match with known people: figures on striped grass, under boards and a crowd."""

from dataclasses import dataclass

import cv2
import numpy as np
import pytest

from aspogamo.camera.model import Camera
from aspogamo.video.picture import Picture

SIZE_PX = (960, 540)
CAMERA = Camera(0.0, np.radians(14.5), 1500.0, (0.0, -62.0, 17.0), SIZE_PX)
SKIN = (110, 140, 190)
KITS = {  # shirt, its stripes, shorts
    "white": ((235, 235, 235), (235, 235, 235), (230, 230, 230)),
    "red": ((40, 35, 200), (40, 35, 200), (30, 30, 35)),
    "navy": ((75, 35, 25), (75, 35, 25), (70, 35, 25)),
    "green": ((70, 160, 20), (70, 160, 20), (70, 160, 20)),
    "striped": ((40, 35, 200), (235, 235, 235), (150, 60, 30)),
    "yellow": ((30, 230, 240), (30, 230, 240), (25, 25, 25)),
    "violet": ((220, 60, 190), (220, 60, 190), (220, 60, 190)),
}


@dataclass
class Scene:
    picture: Picture
    feet_px: np.ndarray
    kits: np.ndarray
    camera: Camera = CAMERA

    def nearest(self, people):
        """For each drawn person, the nearest detection and how far off its feet are, in heights."""
        gaps = np.linalg.norm(self.feet_px[:, None] - people.feet_px, axis=2)
        return gaps.argmin(axis=1), gaps.min(axis=1) / CAMERA.person_height_px(self.feet_px)


def draw_figure(bgr, feet, height, kit):
    def stroke(start, end, thickness, colour):
        ends = [np.rint(feet + height * np.array([u, -v])).astype(int).tolist() for u, v in (start, end)]
        cv2.line(bgr, *ends, colour, max(1, round(thickness * height)))

    shirt, stripes, shorts = kit
    for side in (-1, 1):
        stroke((0.05 * side, 0.45), (0.08 * side, 0.25), 0.07, SKIN)
        stroke((0.08 * side, 0.24), (0.11 * side, 0.03), 0.06, shirt)
        stroke((0.045 * side, 0.5), (0.06 * side, 0.38), 0.11, shorts)
        stroke((0.13 * side, 0.76), (0.18 * side, 0.52), 0.045, SKIN)
        stroke((0.055 * side, 0.57), (0.07 * side, 0.78), 0.12, shirt)
    stroke((0, 0.55), (0, 0.8), 0.07, stripes)
    stroke((0, 0.89), (0, 0.93), 0.11, SKIN)
    stroke((0, 0.95), (0, 0.96), 0.09, (30, 35, 45))


def draw_scene(kits, places_m=None, shade=1.0, light=(1, 1, 1), seed=0, time_s=0.0):
    """People in the named kits; `shade` dims the picture's left half."""
    random = np.random.default_rng(seed)
    width, height = SIZE_PX
    if places_m is None:
        grid = np.array([(x, y) for x in (-12, -7, -2.5, 2.5, 7, 12) for y in (-14, 0, 16)], float)
        places_m = random.permutation(grid)[: len(kits)] + random.uniform(-0.8, 0.8, (len(kits), 2))
    bgr = np.empty((2 * height, 2 * width, 3), np.uint8)
    bgr[:] = np.where(np.arange(2 * width)[:, None] // 200 % 2, (55, 125, 85), (50, 112, 75))
    boards = 2 * round(CAMERA.project(np.array([[0.0, 38.0]]))[0, 1])
    bgr[:boards] = cv2.resize(random.integers(20, 160, (boards // 8, width // 4, 3), np.uint8), (2 * width, boards))
    bgr[boards - 30 : boards] = (150, 70, 30)
    cv2.line(bgr, (width, boards + 14), (width, 2 * height), (225, 230, 225), 4)
    feet_px = CAMERA.project(np.array(places_m, float).reshape(-1, 2))
    for index in np.argsort(feet_px[:, 1]):
        draw_figure(bgr, 2 * feet_px[index], 2 * CAMERA.person_height_px(feet_px[[index]])[0], KITS[kits[index]])
    lit = cv2.resize(bgr, SIZE_PX, interpolation=cv2.INTER_AREA) * np.float32(light)
    lit[:, : width // 2 - 20] *= shade
    noisy = cv2.GaussianBlur(lit, (3, 3), 0.6) + 2 * random.standard_normal(lit.shape, np.float32)
    return Scene(Picture.from_bgr(noisy.clip(0, 255).astype(np.uint8), 0, time_s), feet_px, np.array(kits))


@pytest.fixture(scope="session")
def scene():
    return draw_scene
