"""Training pictures for the ball's networks: real frames in other light, with many drawn balls and look-alikes."""

import cv2
import numpy as np

SPRITE_PX = 48  # a ball is drawn this large, then shrunk
# BGR, and how often a match ball has that colour.
BALL_COLOURS = {(245, 245, 245): 0.88, (70, 235, 240): 0.09, (50, 130, 250): 0.03}
# Where drawn balls go, and how many of each in a picture.
AT_FEET, IN_HANDS, ON_LINES, ON_GRASS, IN_THE_AIR = 9, 2, 6, 13, 10
BALLS_PER_PICTURE = AT_FEET + IN_HANDS + ON_LINES + ON_GRASS + IN_THE_AIR
SCRAPS_PER_PICTURE, STROKES_PER_PICTURE, LEGS_PER_PICTURE, SHAPES_PER_PICTURE = 8, 18, 9, 8
LEAST_CLUTTERED_DIAMETER_PX = 5.0  # a smaller ball cannot be told from a hand or a spectator
LEAST_CHANGE = 35.0  # levels; a drawn ball that changes the picture less cannot be seen, and teaches nothing


def relit(bgr: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Another ground and camera: saturation, white balance and exposure change, and colours leak into each other."""
    saturation = random.uniform(0.6, 2.3)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([[0.11, 0.59, 0.30]] * 3)
    leak = random.normal(0, 0.1, (3, 3))
    mixing += leak - leak.mean(axis=1, keepdims=True)  # white stays white
    bgr = _sharpened(bgr, random.uniform(0, 1.5))  # or else every crisp edge would be a drawn ball's
    return cv2.transform(bgr, mixing * random.uniform(0.93, 1.07, (3, 1)) * random.uniform(0.7, 1.35))


def repainted(bgr: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Other kits, boots and crowds: each pixel's difference from its surroundings takes other colours."""
    height, width = bgr.shape[:2]
    surroundings = cv2.medianBlur(cv2.resize(bgr, (width // 16, height // 16), interpolation=cv2.INTER_NEAREST), 9)
    mixing = np.eye(3)[random.permutation(3)] * random.choice([1, 1, 1, -1]) + random.normal(0, 0.35, (3, 3))
    kept = cv2.resize(cv2.transform(surroundings.astype(np.int16), np.eye(3) - mixing), (width, height))
    return cv2.add(cv2.transform(bgr.astype(np.int16), mixing), kept, dtype=cv2.CV_8U)


def broadcast(bgr: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The softness or sharpening of a camera, its panning, and compression."""
    if random.random() < 0.25:
        bgr = cv2.blur(bgr, (1 + 2 * int(random.uniform(1, 1 + bgr.shape[1] / 600)), 1))
    bgr = _sharpened(bgr, random.uniform(-0.9, 0.7))
    encoded = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 96))])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))


def add_balls(bgr: np.ndarray, boxes: np.ndarray, row_diameters: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Draw balls and look-alikes into a picture of people. Returns each ball's u, v, reach and whether it shows."""
    height, width = bgr.shape[:2]
    far_row = (boxes[:, 1] + boxes[:, 3]).min()

    def on_grass(count: int) -> np.ndarray:
        return random.uniform((0, far_row), (width, height), (count, 2))

    def by_people(count: int, across: float, lowest: float, highest: float) -> np.ndarray:
        left, top, box_width, tall = boxes[random.permutation(len(boxes))[:count]].T
        offsets = random.uniform((-across, lowest), (across, highest), (len(left), 2))
        return np.c_[left + box_width / 2 + offsets[:, 0] * tall, top + tall * (1 - offsets[:, 1])]

    strokes = on_grass(STROKES_PER_PICTURE)
    for centre in strokes:
        _draw_strokes(bgr, centre, row_diameters[int(centre[1])], random)
    for centre in on_grass(SCRAPS_PER_PICTURE):
        _draw_scrap(bgr, centre, row_diameters[int(centre[1])], random)
    for centre in on_grass(LEGS_PER_PICTURE):
        _draw_leg(bgr, centre, row_diameters[int(centre[1])], random)
    for centre in random.uniform((0, 0), (width, 0.8 * far_row), (SHAPES_PER_PICTURE, 2)):
        _draw_shape(bgr, centre, row_diameters[int(centre[1])], random)
    is_large = bool(row_diameters[height // 2] >= LEAST_CLUTTERED_DIAMETER_PX)
    places = [
        by_people(AT_FEET, 0.35, -0.05, 0.2),
        by_people(IN_HANDS * is_large, 0.22, 0.4, 1.05),
        strokes[:ON_LINES] + random.normal(0, 0.3 * row_diameters[int(far_row) - 1], (ON_LINES, 2)),
        on_grass(ON_GRASS),
        random.uniform((0, 0), (width, far_row), (IN_THE_AIR * is_large, 2)),
    ]
    centres = np.concatenate(places).clip(0, (width - 1, height - 1))
    cross = centres.astype(int) + np.array([(0, -1), (-1, 0), (0, 1), (1, 0)])[:, None]
    around = cross[..., 1].clip(0, height - 1), cross[..., 0].clip(0, width - 1)
    before = bgr[around].astype(float)
    reaches = [_draw_ball(bgr, centre, row_diameters[int(centre[1])], random) for centre in centres]
    return np.c_[centres, reaches, np.abs(bgr[around] - before).max(axis=2).mean(axis=0) >= LEAST_CHANGE]


def _sharpened(bgr: np.ndarray, amount: float) -> np.ndarray:
    return cv2.addWeighted(bgr, 1 + amount, cv2.GaussianBlur(bgr, (5, 5), 1.2), -amount, 0)


def _draw_ball(bgr: np.ndarray, centre: np.ndarray, ground_diameter_px: float, random: np.random.Generator) -> float:
    diameter = ground_diameter_px * random.uniform(0.8, 1.8)  # glare widens it, and in the air it is nearer
    is_fast = random.random() < 0.27
    smear_px = diameter * (random.uniform(0.3, 1.6) if is_fast else random.uniform(0, 0.3))
    smear = smear_px * _direction(random.normal(0, 0.3) if random.random() < 0.6 else random.uniform(0, np.pi))
    if random.random() < 0.6:
        shadow = np.zeros((SPRITE_PX, SPRITE_PX, 4), np.float32)
        shadow[..., 3] = _disc() * random.uniform(0.1, 0.6)
        below = centre + diameter * np.array([random.normal(0, 0.3), 0.42])
        _paste(bgr, shadow, below, diameter * np.array([random.uniform(0.9, 1.5), 0.35]), smear, random)
    _paste(bgr, _ball_sprite(random), centre, np.array([diameter, diameter]), smear, random)
    return (diameter + smear_px) / 2


def _ball_sprite(random: np.random.Generator) -> np.ndarray:
    """A sphere lit from above, with panels, as premultiplied BGRA."""
    colour = np.array(list(BALL_COLOURS))[random.choice(len(BALL_COLOURS), p=list(BALL_COLOURS.values()))]
    surface = np.full((SPRITE_PX, SPRITE_PX, 3), colour * random.uniform(0.93, 1.05, 3), np.float32)
    ink = random.uniform(0, 200, 3) if random.random() < 0.5 else np.full(3, random.uniform(20, 150))
    ink += (colour - ink) * random.uniform(0, 0.6)
    for _ in range(random.integers(0, 8)):
        place, axes = random.integers(0, SPRITE_PX, 2), random.integers((4, 2), (13, 7))
        cv2.ellipse(surface, place.tolist(), axes.tolist(), random.uniform(0, 180), 0, 360, ink.tolist(), -1)
    u, v = np.meshgrid(*[np.linspace(-1, 1, SPRITE_PX)] * 2)
    normals = np.dstack([u, v, np.sqrt((1 - u * u - v * v).clip(0))])
    light = np.array([random.normal(0, 0.4), -random.uniform(0.4, 1.2), random.uniform(0.1, 1)])
    ambient = random.uniform(0.35, 0.9)
    shading = ambient + (1 - ambient) * (normals @ light / np.linalg.norm(light)).clip(0)
    bounce = 1 - v.clip(0)[..., None] * random.uniform(0, 0.4) * np.array([1, 0.4, 0.7])  # green from the grass
    lit = (surface * shading[..., None] * bounce * random.uniform(0.75, 1.6)).clip(0, 360)  # beyond white: glare
    return (np.dstack([lit, np.ones_like(u)]) * _disc()[..., None]).astype(np.float32)


def _draw_scrap(bgr: np.ndarray, centre: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    """Litter. A painted spot is not drawn: it looks just like a fast ball, and the path knows where spots are."""
    size = random.uniform(0.12, 0.38, 2)
    sprite = _disc()[..., None] * np.array([*[random.uniform(190, 255)] * 3, 1.0]) * random.uniform(0.5, 1)
    _paste(bgr, sprite.astype(np.float32), centre, diameter_px * size, np.zeros(2), random)


def _draw_strokes(bgr: np.ndarray, centre: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    """Lines or a post that pass through a point, or meet there."""
    for _ in range(random.integers(1, 4)):
        angle = np.pi / 2 if random.random() < 0.25 else random.normal(0, 0.4) + np.pi * random.integers(2)
        arm = diameter_px * random.uniform(4, 9) * _direction(angle)
        colour = np.array([0.9, 1, 0.95]) * random.uniform(170, 250)
        _draw_line(bgr, centre - arm, centre + arm * random.integers(2), diameter_px * random.uniform(0.1, 0.4), colour)


def _draw_leg(bgr: np.ndarray, centre: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    """A bright boot under a sock of any colour, green included."""
    angle = random.normal(-np.pi / 2, 0.6)
    toe = centre + diameter_px * random.uniform(0.4, 1.0) * _direction(
        angle + random.choice([-1, 1]) * random.uniform(1.4, 2.8)
    )
    knee = centre + diameter_px * random.uniform(2, 2.6) * _direction(angle)
    hip = knee + 2.5 * diameter_px * _direction(random.normal(-np.pi / 2, 0.5))
    _draw_line(bgr, knee, hip, 0.8 * diameter_px, random.uniform(0.3, 1.1) * np.array([120, 150, 200]))
    _draw_line(bgr, centre, knee, random.uniform(0.35, 0.65) * diameter_px, random.uniform(0, 320, 3).clip(max=250))
    _draw_line(bgr, centre, toe, random.uniform(0.35, 0.6) * diameter_px, _bright_colour(random))


def _draw_shape(bgr: np.ndarray, centre: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    """Part of a banner or an advertisement: a ball's size and colour, but with corners."""
    corners = centre + diameter_px * random.uniform(-1.8, 1.8, (random.integers(3, 6), 2))
    colour = _bright_colour(random) * random.uniform(0.4, 1)
    cv2.fillPoly(bgr, [(corners * 16).astype(np.int32)], colour.tolist(), cv2.LINE_AA, 4)


def _bright_colour(random: np.random.Generator) -> np.ndarray:
    return np.array(list(BALL_COLOURS))[random.integers(len(BALL_COLOURS))] * random.uniform(0.8, 1.04, 3)


def _draw_line(bgr: np.ndarray, start: np.ndarray, end: np.ndarray, width_px: float, colour: np.ndarray) -> None:
    ends = (np.array([start, end]) * 16).astype(int).tolist()
    cv2.line(bgr, ends[0], ends[1], colour.tolist(), max(1, int(width_px)), cv2.LINE_AA, 4)


def _paste(
    bgr: np.ndarray,
    sprite: np.ndarray,
    centre: np.ndarray,
    size_px: np.ndarray,
    smear_px: np.ndarray,
    random: np.random.Generator,
) -> None:
    """Lay a sprite over the picture, averaged along its motion, at four times the resolution for its edges' sake."""
    reach = int(size_px.max() / 2 + np.abs(smear_px).max() / 2 + 3)
    left, top = np.maximum(centre.astype(int) - reach, 0)
    under = bgr[top : top + 2 * reach + 1, left : left + 2 * reach + 1]
    if not under.size:
        return
    height, width = under.shape[:2]
    placing = np.c_[np.diag(4 * size_px / SPRITE_PX), 4 * (centre - (left, top) - size_px / 2)]
    layer = cv2.resize(
        cv2.warpAffine(sprite, placing, (4 * width, 4 * height)), (width, height), None, 0, 0, cv2.INTER_AREA
    )
    shifts = np.linspace(-0.5, 0.5, int(np.hypot(*smear_px) / 1.5) + 2)[:, None] * smear_px
    layer = np.mean([cv2.warpAffine(layer, np.c_[np.eye(2), shift], (width, height)) for shift in shifts], axis=0)
    layer = cv2.GaussianBlur(layer, (5, 5), random.uniform(0.3, 0.9))
    under[:] = (layer[..., :3] + under * (1 - layer[..., 3:])).clip(0, 255)


def _disc() -> np.ndarray:
    across = np.linspace(-1, 1, SPRITE_PX)
    return np.hypot(across, across[:, None]) <= 1


def _direction(angle_rad: float) -> np.ndarray:
    return np.array([np.cos(angle_rad), np.sin(angle_rad)])
