"""Drawn things to lay over training pictures, as premultiplied BGRA: balls, players and goal nets."""

from functools import cache

import cv2
import numpy as np

BALL_PX = 32  # a ball is drawn this large, then shrunk
# BGR, and how often a match ball has that colour.
BALL_COLOURS = {(245, 245, 245): 0.84, (70, 235, 240): 0.1, (70, 140, 250): 0.06}
FIGURE_DIAMETERS, FIGURE_PX_PER_DIAMETER = (8, 10), 12  # the feet are one diameter above the bottom


def ball_sprite(behind: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A sphere lit from above, with panels. Compression gives it some of the hue of the colour behind it."""
    colour = np.array(list(BALL_COLOURS))[random.choice(len(BALL_COLOURS), p=list(BALL_COLOURS.values()))]
    surface = np.full((BALL_PX, BALL_PX, 3), colour * random.uniform(0.93, 1.05, 3), np.float32)
    ink = random.uniform(0, 230, 3) if random.random() < 0.5 else np.full(3, random.uniform(10, 110))
    ink += (colour - ink) * max(random.uniform(-0.4, 0.6), 0)
    for _ in range(random.integers(0, 9)):
        place, axes = random.integers(0, BALL_PX, 2), random.integers((3, 1), (10, 6))
        cv2.ellipse(surface, place.tolist(), axes.tolist(), random.uniform(0, 180), 0, 360, ink.tolist(), -1)
    u, v = np.meshgrid(*[np.linspace(-1, 1, BALL_PX)] * 2)
    normals = np.dstack([u, v, np.sqrt((1 - u * u - v * v).clip(0))])
    light = np.array([random.normal(0, 0.4), -random.uniform(0.4, 1.2), random.uniform(0.1, 1)])
    ambient = random.uniform(0.3, 0.95)
    shading = ambient + (1 - ambient) * (normals @ light / np.linalg.norm(light)).clip(0)
    bounce = 1 - v.clip(0)[..., None] * random.uniform(0, 0.4) * np.array([1, 0.4, 0.7])  # green from the grass
    lit = (surface * shading[..., None] * bounce * random.uniform(0.75, 1.6)).clip(0, 360)  # beyond white: glare
    lit += (behind - behind.mean() - lit + lit.mean(axis=2, keepdims=True)) * 0.7 * random.random() ** 2
    return np.dstack([lit, np.ones_like(u)]) * disc()[..., None]


def figure_sprite(random: np.random.Generator) -> np.ndarray:
    """A running player in any kit. Socks that are as green as grass, or dark, leave a bright boot on its own."""
    sprite = np.zeros((*np.multiply(FIGURE_DIAMETERS[::-1], FIGURE_PX_PER_DIAMETER), 4), np.uint8)

    def limb(start: np.ndarray, end: np.ndarray, width: float, colour: np.ndarray) -> None:
        ends = (np.array([start, end]) * FIGURE_PX_PER_DIAMETER).astype(int).tolist()
        thickness = max(round(width * FIGURE_PX_PER_DIAMETER), 1)
        cv2.line(sprite, ends[0], ends[1], [*(colour * random.uniform(0.75, 1.1)).tolist(), 255], thickness)

    shirt, shorts, socks, band = (_kit_colour(random) for _ in range(4))
    boots = bright_colour(random) if random.random() < 0.5 else _kit_colour(random)
    skin, facing = random.uniform(0.3, 1.15) * np.array([125, 155, 205]), random.choice([-1, 1])
    hip = np.array([4.0, 4.8])
    for side in (-1, 1):
        thigh = np.pi / 2 + side * random.uniform(0, 0.6)
        shin = thigh + facing * random.exponential(0.45)
        joint = hip + side * np.array([0.35, 0])
        knee = joint + 2.0 * direction(thigh)
        ankle = knee + 1.9 * direction(shin)
        limb(joint, knee, 0.7, skin)
        limb(knee, ankle, random.uniform(0.35, 0.55), socks)
        limb(knee, (knee + ankle) / 2, 0.58, band if random.random() < 0.2 else socks)
        if random.random() < 0.3:
            limb(0.75 * ankle + 0.25 * knee, ankle, 0.42, np.full(3, 240))  # tape
        limb(ankle, ankle + random.uniform(0.2, 0.9) * direction(shin - facing * random.uniform(0.5, 1.5)), 0.4, boots)
        limb(joint, 0.45 * hip + 0.55 * knee, 0.95, shorts)
    neck = hip + 2.6 * direction(-np.pi / 2 + facing * random.uniform(0, 0.3))
    limb(hip - (0, 0.7), neck - (0, -0.5), 1.6, shirt)
    for side in (-1, 1):
        shoulder = neck + np.array([0.7 * side, 0.1])
        elbow = shoulder + 1.3 * direction(np.pi / 2 - side * random.uniform(0, 1.3))
        hand = elbow + 1.2 * direction(random.uniform(-0.5, np.pi + 0.5))
        limb(shoulder, elbow, 0.48, shirt)
        limb(elbow, hand, 0.34, skin)
        limb(hand, hand + 0.2, 0.42, bright_colour(random) if random.random() < 0.2 else skin)
    limb(neck - (0, 0.5), neck - (0, 0.8), 0.75, skin)
    limb(neck - (0.1 * facing, 0.95), neck - (0.15 * facing, 0.8), 0.68, skin * random.uniform(0.1, 1))
    folds = cv2.resize(random.uniform(0.7, 1.25, (16, 14)).astype(np.float32), sprite.shape[1::-1])
    return np.dstack([sprite[..., :3] * folds[..., None], sprite[..., 3] / np.float32(255)])


def net_sprite(random: np.random.Generator) -> np.ndarray:
    u, v = np.mgrid[:96, :96].astype(np.float32)
    cords = np.zeros((96, 96), bool)
    for angle in np.array([0, np.pi / 2]) + random.normal(0, 0.4, 2):
        cords |= (u * np.cos(angle) + v * np.sin(angle)) % random.uniform(3, 9) < random.uniform(0.6, 1.3)
    return cords[..., None] * np.array([*[random.uniform(190, 255)] * 3, 1.0]) * random.uniform(0.4, 1)


def bright_colour(random: np.random.Generator) -> np.ndarray:
    return np.array(list(BALL_COLOURS))[random.integers(len(BALL_COLOURS))] * random.uniform(0.8, 1.04, 3)


def _kit_colour(random: np.random.Generator) -> np.ndarray:
    white, dark, green = np.full(3, random.uniform(200, 250)), random.uniform(10, 60, 3), np.array([70, 150, 90])
    colours = [white, dark, green * random.uniform(0.6, 1.4, 3), random.uniform(0, 320, 3).clip(max=250)]
    return colours[random.choice(4, p=[0.33, 0.2, 0.12, 0.35])]


@cache
def disc() -> np.ndarray:
    across = np.linspace(-1, 1, BALL_PX)
    return np.hypot(across, across[:, None]) <= 1


def direction(angle_rad: float) -> np.ndarray:
    return np.array([np.cos(angle_rad), np.sin(angle_rad)])
