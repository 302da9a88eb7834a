"""Training pictures for the ball's networks: real frames in other light, with many drawn balls and look-alikes."""

import cv2
import numpy as np

from training.sprites import FIGURE_DIAMETERS, ball_sprite, bright_colour, direction, disc, figure_sprite, net_sprite

# Where drawn balls go, and how many of each in a picture.
AT_FEET, AT_DRAWN_FEET, IN_HANDS, ON_LINES, ON_GRASS, IN_THE_AIR = 9, 8, 2, 5, 12, 9
BALLS_PER_PICTURE = AT_FEET + AT_DRAWN_FEET + IN_HANDS + ON_LINES + ON_GRASS + IN_THE_AIR
SCRAPS_PER_PICTURE, STROKES_PER_PICTURE, FIGURES_PER_PICTURE, SHAPES_PER_PICTURE = 6, 14, 20, 8
NETTED_BALLS, EMPTY_NETS = 3, 3
SUNNY_SHARE, HAZY_SHARE = 0.15, 0.15
LEAST_CLUTTERED_DIAMETER_PX = 5.0  # a smaller ball cannot be told from a hand or a spectator
LEAST_CHANGE = 40.0  # levels; a drawn ball that changes the picture less cannot be seen, and teaches nothing


def relit(bgr: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Another ground and camera: saturation, white balance and exposure change, and colours leak into each other."""
    saturation = random.uniform(0.6, 2.3)
    mixing = saturation * np.eye(3) + (1 - saturation) * np.array([[0.11, 0.59, 0.30]] * 3)
    leak = random.normal(0, 0.1, (3, 3))
    mixing += leak - leak.mean(axis=1, keepdims=True)  # white stays white
    bgr = _sharpened(bgr, random.uniform(0, 1.5))  # or else every crisp edge would be a drawn ball's
    mixing *= random.uniform(0.93, 1.07, (3, 1)) * random.uniform(0.7, 1.35)
    if random.random() < SUNNY_SHARE:  # overexposed, the grass turns yellow
        mixing[2] += (mixing[1] - mixing[2]) * random.uniform(0.2, 0.9)
        mixing *= random.uniform(1.2, 1.7)
    return cv2.transform(bgr, mixing)


def repainted(bgr: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Other kits, boots and crowds: each pixel's difference from its surroundings takes other colours."""
    height, width = bgr.shape[:2]
    surroundings = cv2.medianBlur(cv2.resize(bgr, (width // 16, height // 16), interpolation=cv2.INTER_NEAREST), 9)
    mixing = np.eye(3)[random.permutation(3)] * random.choice([1, 1, 1, -1]) + random.normal(0, 0.35, (3, 3))
    kept = cv2.resize(cv2.transform(surroundings.astype(np.int16), np.eye(3) - mixing), (width, height))
    return cv2.add(cv2.transform(bgr.astype(np.int16), mixing), kept, dtype=cv2.CV_8U)


def broadcast(bgr: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The softness or sharpening of a camera, its panning, haze, and compression."""
    if random.random() < HAZY_SHARE:
        haze = random.uniform(0.1, 0.4)
        bgr = cv2.convertScaleAbs(bgr, alpha=1 - haze, beta=haze * random.uniform(120, 220))
    if random.random() < 0.25:
        bgr = cv2.blur(bgr, (1 + 2 * int(random.uniform(1, 1 + bgr.shape[1] / 600)), 1))
    bgr = _sharpened(bgr, random.uniform(-0.9, 0.7))
    encoded = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 101))])[1]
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
    for centre in random.uniform((0, 0), (width, 0.8 * far_row), (SHAPES_PER_PICTURE, 2)):
        _draw_shape(bgr, centre, row_diameters[int(centre[1])], random)
    figures = on_grass(FIGURES_PER_PICTURE)
    for feet in figures[::2]:  # the others stand in front of their balls
        _draw_figure(bgr, feet, row_diameters[int(feet[1])], random)
    is_large = bool(row_diameters[height // 2] >= LEAST_CLUTTERED_DIAMETER_PX)
    dribblers = figures[:AT_DRAWN_FEET]
    beside = random.uniform((-2.6, -1.8), (2.6, 0.6), dribblers.shape) * row_diameters[dribblers[:, 1:].astype(int)]
    on_the_ground = [
        by_people(AT_FEET, 0.35, -0.05, 0.2),
        dribblers + beside,
        by_people(IN_HANDS * is_large, 0.22, 0.4, 1.05),
        strokes[:ON_LINES] + random.normal(0, 0.3 * row_diameters[int(far_row) - 1], (ON_LINES, 2)),
        on_grass(ON_GRASS),
    ]
    flying = random.uniform((0, 0), (width, far_row), (IN_THE_AIR if is_large else 3, 2))
    centres = np.concatenate([*on_the_ground, flying]).clip(0, (width - 1, height - 1))
    is_nearer = random.random(len(centres)) < np.where(centres[:, 1] < far_row, 0.5, 0.15)
    diameters = row_diameters[centres[:, 1].astype(int)] * random.uniform(0.9, np.where(is_nearer, 1.9, 1.35))
    cross = centres.astype(int) + np.array([(0, -1), (-1, 0), (0, 1), (1, 0)])[:, None]
    around = cross[..., 1].clip(0, height - 1), cross[..., 0].clip(0, width - 1)
    before = bgr[around].astype(float)
    reaches = [_draw_ball(bgr, *ball, random) for ball in zip(centres, diameters, strict=True)]
    drawn = bgr[around].astype(float)
    for feet in figures[1::2]:
        _draw_figure(bgr, feet, row_diameters[int(feet[1])], random)
    is_covered = (bgr[around] != drawn).any(axis=2).sum(axis=0) > 2
    for centre in np.r_[random.choice(centres[-ON_GRASS - len(flying) :], NETTED_BALLS), on_grass(EMPTY_NETS)]:
        size_px = np.full(2, 8 * row_diameters[int(centre[1])])
        _paste(bgr, net_sprite(random), centre, size_px, np.zeros(2), random)
    return np.c_[centres, reaches, (np.abs(drawn - before).max(axis=2).mean(axis=0) >= LEAST_CHANGE) & ~is_covered]


def _sharpened(bgr: np.ndarray, amount: float) -> np.ndarray:
    return cv2.addWeighted(bgr, 1 + amount, cv2.GaussianBlur(bgr, (5, 5), 1.2), -amount, 0)


def _draw_ball(bgr: np.ndarray, centre: np.ndarray, diameter: float, random: np.random.Generator) -> float:
    is_fast = random.random() < 0.3
    smear_px = diameter * (0.3 + 2.7 * random.random() ** 2 if is_fast else random.uniform(0, 0.3))
    smear = smear_px * direction(random.normal(0, 0.3) if random.random() < 0.7 else random.uniform(0, np.pi))
    behind = bgr[int(centre[1]), int(centre[0])].astype(float)
    if random.random() < 0.7:
        is_sunlit = random.random() < 0.3
        shadow = disc()[..., None] * np.array([0, 0, 0, random.uniform(*((0.6, 0.95) if is_sunlit else (0.1, 0.6)))])
        below = centre + diameter * np.array([random.normal(0, 0.6 if is_sunlit else 0.2), random.uniform(0.35, 0.6)])
        size = random.uniform((0.9, 0.25), (2.0, 0.7) if is_sunlit else (1.4, 0.4))
        _paste(bgr, shadow, below, diameter * size, smear, random)
    _paste(bgr, ball_sprite(behind, random), centre, np.array([diameter, diameter]), smear, random)
    return (diameter + smear_px) / 2


def _draw_figure(bgr: np.ndarray, feet: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    size_px = diameter_px * random.uniform(0.9, 1.15) * np.array(FIGURE_DIAMETERS)
    smear = diameter_px * np.array([random.exponential(0.2), 0])
    _paste(bgr, figure_sprite(random), feet - (0, size_px[1] / 2 - diameter_px), size_px, smear, random)


def _draw_scrap(bgr: np.ndarray, centre: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    """Litter. A painted spot is not drawn: it looks just like a fast ball, and the path knows where spots are."""
    size = random.uniform(0.12, 0.38, 2)
    sprite = disc()[..., None] * np.array([*[random.uniform(190, 255)] * 3, 1.0]) * random.uniform(0.5, 1)
    _paste(bgr, sprite, centre, diameter_px * size, np.zeros(2), random)


def _draw_strokes(bgr: np.ndarray, centre: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    """Lines or a post that pass through a point, or meet there."""
    for _ in range(random.integers(1, 4)):
        angle = np.pi / 2 if random.random() < 0.25 else random.normal(0, 0.4) + np.pi * random.integers(2)
        arm = diameter_px * random.uniform(4, 9) * direction(angle)
        colour = np.array([0.9, 1, 0.95]) * random.uniform(170, 250)
        _draw_line(bgr, centre - arm, centre + arm * random.integers(2), diameter_px * random.uniform(0.1, 0.4), colour)


def _draw_shape(bgr: np.ndarray, centre: np.ndarray, diameter_px: float, random: np.random.Generator) -> None:
    """Part of a banner or an advertisement: a ball's size and colour, but with corners."""
    corners = centre + diameter_px * random.uniform(-1.8, 1.8, (random.integers(3, 6), 2))
    colour = bright_colour(random) * random.uniform(0.4, 1)
    cv2.fillPoly(bgr, [(corners * 16).astype(np.int32)], colour.tolist(), cv2.LINE_AA, 4)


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
    """Lay a sprite over the picture, averaged along its motion, at a finer resolution for its edges' sake."""
    reach = int(size_px.max() / 2 + np.abs(smear_px).max() / 2 + 3)
    left, top = np.maximum(centre.astype(int) - reach, 0)
    under = bgr[top : top + 2 * reach + 1, left : left + 2 * reach + 1]
    if not under.size:
        return
    height, width = under.shape[:2]
    fine = int(np.clip(np.ceil(len(sprite) / size_px[1]), 1, 4))
    placing = np.c_[np.diag(fine * size_px / sprite.shape[1::-1]), fine * (centre - (left, top) - size_px / 2)]
    layer = cv2.warpAffine(sprite.astype(np.float32), placing, (fine * width, fine * height))
    layer = cv2.resize(layer, (width, height), interpolation=cv2.INTER_AREA)
    shifts = np.linspace(-0.5, 0.5, int(np.hypot(*smear_px) / 1.5) + 2)[:, None] * smear_px
    if np.hypot(*smear_px) > 0.7:
        layer = np.mean([cv2.warpAffine(layer, np.c_[np.eye(2), at], (width, height)) for at in shifts], axis=0)
    layer = cv2.GaussianBlur(layer, (5, 5), 0.2 + 0.8 * random.random() ** 2)
    under[:] = (layer[..., :3] + under * (1 - layer[..., 3:])).clip(0, 255)
