"""Small training scenes: real crops with clutter drawn on them, crowds pasted in, and the light changed.

The numbers here are the ranges of the random variation, each wide enough to cover broadcast footage.
"""

import json
import string
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from training.people.cutouts import CUTOUT_HEIGHT_PX, cut_out_people, dressed, kit_colour, random_kit
from training.people.figures import drawn_person

WIDTH_PX, HEIGHT_PX = 112, 80
PERSON_HEIGHTS_PX = (15, 30, 54)  # least, commonest, greatest
STORED_SCALES = (0.4, 0.75)  # crops are resized from the nearer, which keeps them free of aliasing
MIN_SEPARATION = 0.13  # heights between two centres; any nearer, the person behind cannot be seen
LETTERS = list(string.ascii_uppercase * 2 + string.ascii_lowercase + string.digits + "    ")


@dataclass(frozen=True)
class Still:
    levels: list[np.ndarray]  # the picture at STORED_SCALES
    boxes: np.ndarray  # left, top, width, height at full size


def labelled_pictures(folder: Path, matches: set[str], wanted: bool) -> list[tuple[Path, np.ndarray]]:
    """The train split's pictures and boxes, from the given matches or from all the others."""
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    return [
        (folder / name, np.array([person[:4] for person in label["people"]]))
        for name, label in labels.items()
        if label["split"] == "train" and (label["match"] in matches) == wanted
    ]


class Scenes:
    def __init__(self, pictures: list[tuple[Path, np.ndarray]], random: Generator) -> None:
        self.random = random
        self.stills: list[Still] = []
        self.cutouts: list[np.ndarray] = []
        for path, boxes in pictures:
            bgr = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
            assert bgr is not None, path
            levels = [cv2.resize(bgr, None, fx=s, fy=s, interpolation=cv2.INTER_AREA) for s in STORED_SCALES]
            self.stills.append(Still(levels, boxes))
            self.cutouts += cut_out_people(bgr, boxes)

    def draw(self) -> tuple[np.ndarray, np.ndarray]:
        """A BGR scene, and its people as rows of centre u, centre v, width and height."""
        random = self.random
        height_px = random.triangular(*PERSON_HEIGHTS_PX)
        image, people = self._crop(height_px)
        highest_feet_v = 0.0 if len(people) else _draw_boards(image, height_px, random)
        _draw_clutter(image, height_px, random)
        scene = image.astype(np.float32)
        if not len(people):
            scene *= np.exp(random.normal(0, 0.1, 3)).astype(np.float32)
        elif random.random() < 0.5:
            scene = _other_kits(scene, random)
        grass_rows = np.flatnonzero(((image[..., 1] > image[..., 0]) & (image[..., 1] > image[..., 2])).mean(1) > 0.6)
        if random.random() < (0.8 if len(grass_rows) and not len(people) else 0.4):
            highest_feet_v = max(highest_feet_v, grass_rows[0] if len(grass_rows) else HEIGHT_PX * 0.8)
            people = self._paste_crowd(scene, people, height_px, highest_feet_v)
        return _filmed(_relit(scene, random), random), people

    def _crop(self, height_px: float) -> tuple[np.ndarray, np.ndarray]:
        """A crop near a person, at the far edge of the field, or anywhere."""
        random = self.random
        still = self.stills[random.integers(len(self.stills))]
        left, top, _, height = still.boxes[random.integers(len(still.boxes))]
        scale = float(np.clip(height_px / height, 0.25, 1.3))
        full_size = np.array(still.levels[0].shape[1::-1]) / STORED_SCALES[0]
        span = np.array([WIDTH_PX, HEIGHT_PX]) / scale
        places = [
            (left, top + height / 2) - random.uniform(0.1, 0.9, 2) * span,
            (random.uniform(0, full_size[0]), still.boxes[:, 1].min() - random.uniform(0.3, 1.2) * span[1]),
            random.uniform(0, full_size - span),
        ]
        corner = np.clip(places[random.choice(3, p=(0.45, 0.27, 0.28))], 0, full_size - span)
        level = int(scale > 1.15 * STORED_SCALES[0])
        zoom = scale / STORED_SCALES[level]
        transform = np.c_[zoom * np.eye(2), (zoom - 1) / 2 - corner * scale]
        image = cv2.warpAffine(still.levels[level], transform, (WIDTH_PX, HEIGHT_PX), borderMode=cv2.BORDER_REPLICATE)
        people = np.c_[still.boxes[:, :2] + still.boxes[:, 2:] / 2 - corner, still.boxes[:, 2:]] * scale
        middle = np.array([WIDTH_PX, HEIGHT_PX]) / 2
        return image, people[(np.abs(people[:, :2] - middle) < middle + people[:, 2:] / 2).all(axis=1)]

    def _paste_crowd(
        self, scene: np.ndarray, people: np.ndarray, height_px: float, highest_feet_v: float
    ) -> np.ndarray:
        """Two teams, far to near, most of them close to someone else."""
        random = self.random
        centres = list(people[:, :2])
        for _ in range(random.integers(1, 4 + int(240 / height_px))):
            centre = random.uniform((0, max(0, highest_feet_v - height_px / 2)), (WIDTH_PX, HEIGHT_PX + 1))
            if centres and random.random() < 0.62:
                centre = centres[random.integers(len(centres))] + random.normal(0, (0.36, 0.24)) * height_px
            offsets = np.reshape(centres, (-1, 2)) - centre
            behind_real = (np.abs(offsets[: len(people), 0]) < 0.4 * height_px) & (offsets[: len(people), 1] > 0)
            if not behind_real.any() and (np.hypot(*offsets.T) > MIN_SEPARATION * height_px).all():
                centres.append(centre)
        kits = [random_kit(random) for _ in range(2)]
        sun = random.uniform((-1.5, -0.3, 0.15), (1.5, 0.3, 0.6)) if random.random() < 0.25 else None
        pasted = []
        for centre in sorted(centres[len(people) :], key=lambda centre: centre[1]):
            person = self.cutouts[random.integers(len(self.cutouts))]
            kind, kit = random.random(), kits[random.integers(2)]
            if kind < 0.25:
                person = drawn_person(kit, random)
            elif kind < 0.75:
                person = dressed(person, kit, random)
            pasted.append(_paste(scene, person, centre, height_px * random.uniform(0.9, 1.1), sun, random))
        return np.vstack([people, *pasted])


def _paste(
    scene: np.ndarray,
    person: np.ndarray,
    centre: np.ndarray,
    height_px: float,
    sun: np.ndarray | None,
    random: Generator,
) -> np.ndarray:
    """Paste a person, leaning or now and then lying, with the shadow that `sun` (run, rise, depth) casts."""
    angle = random.normal(0, 0.09) if random.random() < 0.97 else random.uniform(-1.7, 1.7)
    stretch = np.array([random.uniform(0.8, 1.15) * random.choice((-1, 1)), 1]) * height_px / CUTOUT_HEIGHT_PX
    linear = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * stretch
    size = np.array(person.shape[1::-1])
    if sun is not None:
        flat = np.array([[stretch[0], sun[0] * stretch[1]], [0.2, sun[1] * stretch[1]]])
        to_ground = np.c_[flat, centre + np.array([0, 0.47 * height_px]) - flat @ (size * (0.5, 1))]
        scene *= 1 - np.float32(sun[2]) * cv2.warpAffine(person[..., 3], to_ground, (WIDTH_PX, HEIGHT_PX))[..., None]
    extent = np.hypot(*(linear * size).T)
    left, top = np.maximum(centre - 0.7 * extent, 0).astype(int)
    right, bottom = np.maximum(centre + 0.7 * extent, 0).astype(int)
    behind = scene[top:bottom, left:right]
    if behind.size:
        transform = np.c_[linear, centre - 0.5 - (left, top) - linear @ (size - 1) / 2]
        layer = cv2.warpAffine(person, transform, behind.shape[1::-1], borderValue=(90, 110, 90, 0))
        behind += layer[..., 3:] * (layer[..., :3] * np.float32(random.uniform(0.8, 1.15)) - behind)
    return np.r_[centre, extent]


def _other_kits(scene: np.ndarray, random: Generator) -> np.ndarray:
    """Turn the hue of whatever is unlike the grass, and perhaps fade it, so that real people wear other colours."""
    grass = np.median(scene[::8, ::8].reshape(-1, 3), axis=0)
    unlike = np.minimum(cv2.transform(np.abs(scene - grass), np.ones((1, 3))) / 90, 1)[..., None] ** 2
    turn = cv2.Rodrigues(np.full(3, random.uniform(-np.pi, np.pi) / np.sqrt(3)))[0]
    fading = random.uniform(0, 0.5)
    return scene + unlike * (cv2.transform(scene, (1 - fading) * turn + fading / 3) - scene)


def _write(image: np.ndarray, corner: np.ndarray, height_px: float, random: Generator) -> None:
    text, colour = "".join(random.choice(LETTERS, 14)), kit_colour(random).tolist()
    origin, thickness = (int(corner[0]), int(corner[1])), int(random.integers(1, 4))
    cv2.putText(image, text, origin, int(random.integers(5)), height_px / 22, colour, thickness, cv2.LINE_AA)


def _draw_boards(image: np.ndarray, height_px: float, random: Generator) -> float:
    """Nearly half of the time, a row or two of advertising boards. Returns the row where they meet the ground."""
    if random.random() < 0.55:
        return 0.0
    ground_v = bottom = int(random.uniform(0.3, 0.9) * HEIGHT_PX)
    boards = np.zeros((HEIGHT_PX, WIDTH_PX, 3), np.uint8)
    for _ in range(random.integers(1, 3)):
        top = bottom - int(random.uniform(0.4, 1.0) * height_px)
        cv2.rectangle(boards, (0, top), (WIDTH_PX, bottom), kit_colour(random).tolist(), cv2.FILLED)
        _write(
            boards, np.array([random.uniform(-30, 30), bottom - 2]), random.uniform(0.5, 0.9) * (bottom - top), random
        )
        bottom = top
    slope = random.normal(0, 0.1)
    sloping = cv2.warpAffine(boards, np.array([[1, 0, 0], [slope, 1, -slope * WIDTH_PX / 2]]), (WIDTH_PX, HEIGHT_PX))
    np.copyto(image, sloping, where=sloping.any(axis=2, keepdims=True))
    return ground_v


def _draw_clutter(image: np.ndarray, height_px: float, random: Generator) -> None:
    """What is no person: lines and posts, balls, corner flags, captions and logos."""

    def place() -> np.ndarray:
        return random.integers((WIDTH_PX, HEIGHT_PX))

    white = [random.uniform(170, 255)] * 3
    for _ in range(random.poisson(0.5)):
        start = place()
        end = start + random.normal(0, (90, 40) if random.random() < 0.6 else (4, 70)).astype(int)
        cv2.line(image, start.tolist(), end.tolist(), white, int(random.choice((1, 1, 1, 2, 3))), cv2.LINE_AA)
    if random.random() < 0.2:
        cv2.circle(image, place().tolist(), round(height_px / 15), white, cv2.FILLED, cv2.LINE_AA)
    if random.random() < 0.06:
        top, colour = place(), kit_colour(random).tolist()
        cv2.line(image, top.tolist(), (top + np.array([0, int(0.85 * height_px)])).tolist(), colour, 1, cv2.LINE_AA)
        cv2.rectangle(image, top.tolist(), (top + int(0.18 * height_px)).tolist(), colour, cv2.FILLED)
    if random.random() < 0.08:
        _write(image, place(), random.uniform(6, 30), random)
    if random.random() < 0.15:
        middle, colour = place(), white if random.random() < 0.5 else kit_colour(random).tolist()
        for corners in middle + random.normal(0, (0.17, 0.25), (random.integers(1, 4), 4, 2)) * height_px:
            cv2.fillPoly(image, [corners.astype(np.int32)], colour, cv2.LINE_AA)


def _relit(scene: np.ndarray, random: Generator) -> np.ndarray:
    """Another stadium's light: a hard shadow, a colour cast, more or less colour, and haze."""
    if random.random() < 0.2:
        across, down = random.normal(0, (0.3, 0.8))
        side = across * (np.arange(WIDTH_PX) - random.uniform(0, WIDTH_PX))
        side = side + down * (np.arange(HEIGHT_PX) - random.uniform(0, HEIGHT_PX))[:, None]
        light = np.interp(side, (-1, 1), (random.uniform(0.35, 0.8), random.uniform(1, 1.9)))
        scene *= light.astype(np.float32)[..., None]
    saturation = random.uniform(0.55, 1.35)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3 + random.normal(0, 0.04, (3, 3))
    haze = random.uniform(0, 0.55) if random.random() < 0.2 else random.uniform(-0.1, 0.05)
    gain = np.exp(random.normal(0, 0.17)) * (1 - haze)
    lit = cv2.transform(scene, np.c_[mixing * gain, haze * (random.uniform(100, 190) + random.normal(0, 8, 3))])
    return np.clip(lit, 0, 255).astype(np.uint8)


def _filmed(image: np.ndarray, random: Generator) -> np.ndarray:
    """Another camera: soft, smeared by a pan or sharpened, and compressed."""
    kind = random.random()
    if kind < 0.2:
        image = cv2.GaussianBlur(image, (5, 5), random.uniform(0.5, 1.2))
    elif kind < 0.32:
        image = cv2.blur(image, (int(random.choice((3, 3, 5))), 1))
    elif kind < 0.6:
        sharpening = random.uniform(0.3, 1.2)
        image = cv2.addWeighted(image, 1 + sharpening, cv2.blur(image, (3, 3)), -sharpening, 0)
    if random.random() < 0.3:
        _, packed = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, int(random.integers(30, 90))))
        image = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return image
