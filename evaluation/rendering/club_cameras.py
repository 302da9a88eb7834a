"""The cameras that clubs film with, drawn at random: each kind gives the views of one mount."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.football.pitch import Pitch
from evaluation.rendering.cameras import HD_PX, aimed_camera

Kind = Callable[[np.random.Generator, Pitch, int], list[Camera]]


def pole(random: np.random.Generator, pitch: Pitch, count: int) -> list[Camera]:
    """An automatic camera by the halfway line, which cuts level views out of its panorama to follow the play."""
    place_m = _beside(random, pitch, 3.0, 7.5)
    pans, focals = np.linspace(-0.9, 0.9, count) + random.normal(0, 0.05, count), random.uniform(0.55, 1.1, count)
    return [
        Camera(pan, float(np.arctan(0.14 / focal)), focal * HD_PX[0], place_m, HD_PX)
        for pan, focal in zip(pans.tolist(), focals.tolist(), strict=True)
    ]


def fixed_half(random: np.random.Generator, pitch: Pitch, count: int) -> list[Camera]:
    """An action camera on one half, not quite level."""
    pan, tilt = random.choice([-1, 1]) * random.uniform(0.55, 0.75), random.uniform(0.1, 0.3)
    focal_px, roll = random.uniform(0.48, 0.62) * HD_PX[0], random.uniform(-0.08, 0.08)
    camera = Camera(pan, tilt, focal_px, _beside(random, pitch, 4.0, 10.0), HD_PX, roll)
    return [replace(camera, fisheye=random.uniform(0.5, 1.2))] * count


def fixed_whole(random: np.random.Generator, pitch: Pitch, count: int) -> list[Camera]:
    """One fisheye for the whole pitch."""
    pan, tilt, roll = random.normal(0, 0.04), random.uniform(0.25, 0.5), random.normal(0, 0.02)
    camera = Camera(pan, tilt, random.uniform(0.3, 0.35) * HD_PX[0], _beside(random, pitch, 7.0, 14.0), HD_PX, roll)
    return [replace(camera, fisheye=random.uniform(0.8, 1.1))] * count


def behind_goal(random: np.random.Generator, pitch: Pitch, count: int) -> list[Camera]:
    back_m = random.uniform(8, 55)
    place_m = (-pitch.length_m / 2 - back_m, random.uniform(-8, 8), random.uniform(0.35, 0.9) * back_m + 5)
    aims_m = random.uniform((-30, -8), (5, 8), (count, 2))
    return [aimed_camera(aim_m, random.uniform(55, 80), place_m) for aim_m in aims_m]


def corner(random: np.random.Generator, pitch: Pitch, count: int) -> list[Camera]:
    """On a floodlight mast."""
    x, y = pitch.outline(random.uniform(3, 10))[random.integers(2)].tolist()
    return [aimed_camera((0.3 * x, 0.3 * y), random.uniform(65, 85), (x, y, random.uniform(10, 20)))] * count


def _beside(random: np.random.Generator, pitch: Pitch, low_m: float, high_m: float) -> tuple[float, float, float]:
    height_m = random.uniform(low_m, high_m)
    return random.uniform(-3, 3), -pitch.width_m / 2 - random.uniform(0.6, 1.3) * height_m, height_m


KINDS: dict[str, Kind] = {kind.__name__: kind for kind in (pole, fixed_half, fixed_whole, behind_goal, corner)}
