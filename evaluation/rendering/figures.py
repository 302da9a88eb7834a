"""People as jointed bodies of tapered limbs, in metres."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass

import numpy as np
from scipy.special import ndtr

from evaluation.rendering.look import Look
from evaluation.rendering.shirt_numbers import number_on_back

SHIRT, SHORTS, SOCKS, SKIN, HAIR, BOOTS = range(6)
SKIN_BGR = np.array([(140, 165, 215), (110, 140, 195), (75, 100, 150), (50, 65, 100)])
HAIR_BGR = np.array([(25, 25, 30), (35, 50, 75), (25, 25, 30), (80, 130, 165), (30, 35, 45)])
BOOTS_BGR = np.array([(30, 30, 30), (225, 225, 225), (60, 120, 240)])
THIGH_M, SHIN_M, TRUNK_M, UPPER_ARM_M, FOREARM_M = 0.46, 0.44, 0.5, 0.29, 0.3
HIP_REACH_M, SHOULDER_REACH_M, ANKLE_HEIGHT_M = 0.095, 0.195, 0.07
FULL_STRIDE_M_S = 6.0  # from this speed on, the limbs swing as far as they go
BALL_RADIUS_M = 0.11
HEIGHT_SPREAD, TONE_SPREAD = 0.035, 12.0  # between people: as a share, and in grey levels
TRUNK = slice(3, 5)  # of the limbs
LEAST_FACING = 0.2  # cloth that is turned further from the camera than this cosine is round the back
FORWARD, LEFT, UP = np.eye(3)


@dataclass(frozen=True, eq=False)
class Scene:
    """One instant: a row for each person, and the ball."""

    teams: np.ndarray  # home, away or official
    roles: np.ndarray  # player, goalkeeper or referee
    positions_m: np.ndarray  # (n, 2)
    headings_rad: np.ndarray  # anticlockwise from +x
    speeds_m_s: np.ndarray
    gait_rad: np.ndarray  # a full turn is a step with each foot
    ball_m: np.ndarray | None = None  # x, y and the height of its underside
    numbers: np.ndarray | None = None  # on the shirts, 0 for none; each also gives its wearer a look of his own


@dataclass(frozen=True, eq=False)
class Bodies:
    ends_m: np.ndarray  # (people, limbs, 2, 3)
    radii_m: np.ndarray  # (people, limbs, 2)
    colours: np.ndarray  # (people, limbs, 3)
    hips_m: np.ndarray  # (people, 3)
    leans_rad: np.ndarray


Limb = tuple[np.ndarray, np.ndarray, float, float, int]  # two ends, their radii, and what covers it


def pose_bodies(scene: Scene, look: Look) -> Bodies:
    """Everyone about 1.8 m tall, with the lower foot on the ground and the hips over their position."""
    effort = np.sqrt(np.clip(scene.speeds_m_s / FULL_STRIDE_M_S, 0, 1))
    leans_rad = 0.04 + 0.22 * effort**2
    spine = -_hanging(-leans_rad)
    limbs = _trunk_and_head(spine)
    for side in (1, -1):
        gait = scene.gait_rad + (side < 0) * np.pi
        limbs += _leg(side, gait, effort) + _arm(side, gait, effort, spine)
    ends = np.stack([np.stack(np.broadcast_arrays(start, end, spine)[:2], axis=1) for start, end, *_ in limbs], axis=1)
    if scene.numbers is not None:
        ends *= 1 + HEIGHT_SPREAD * _traits(scene)[:, 0, None, None, None]
    hips_m = np.c_[scene.positions_m, ANKLE_HEIGHT_M / 2 - ends[..., 2].min(axis=(1, 2))]
    ends[..., 2] += hips_m[:, 2, None, None]
    turned = (ends[..., 0] + 1j * ends[..., 1]) * np.exp(1j * scene.headings_rad)[:, None, None]
    ends[..., :2] = np.stack([turned.real, turned.imag], axis=-1) + scene.positions_m[:, None, None]
    radii = np.broadcast_to(np.array([limb[2:4] for limb in limbs]), ends.shape[:3])
    return Bodies(ends, radii, _palettes(scene, look)[:, [limb[4] for limb in limbs]], hips_m, leans_rad)


def facing_numbers(scene: Scene, bodies: Bodies, camera_m: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each wearer's row, and the (strokes, 2, 3) parts of his number that face a camera."""
    for row, number in enumerate([] if scene.numbers is None else scene.numbers.tolist()):
        if number:
            ends, normals = number_on_back(number, bodies.leans_rad[row], scene.gait_rad[row])
            cos, sin = np.cos(scene.headings_rad[row]), np.sin(scene.headings_rad[row])
            turn, to_camera = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]), camera_m - bodies.hips_m[row]
            facing = normals @ turn @ to_camera / np.linalg.norm(normals, axis=1) / np.linalg.norm(to_camera)
            yield row, ends[facing > LEAST_FACING] @ turn + bodies.hips_m[row]


def _traits(scene: Scene) -> np.ndarray:
    """Seven standard normal numbers a person, which go by his team and shirt number."""
    wearers = zip(scene.teams == "home", np.asarray(scene.numbers), strict=True)
    return np.array([np.random.default_rng([int(is_home), number]).normal(size=7) for is_home, number in wearers])


def _hanging(swing_rad: np.ndarray) -> np.ndarray:
    """The direction of a limb swung forwards from straight down."""
    return np.sin(swing_rad)[:, None] * FORWARD - np.cos(swing_rad)[:, None] * UP


def _trunk_and_head(spine: np.ndarray) -> list[Limb]:
    neck = TRUNK_M * spine
    head = neck + 0.19 * UP + 0.025 * FORWARD
    limbs: list[Limb] = [
        (neck, head, 0.055, 0.05, SKIN),
        (head - 0.03 * UP + 0.012 * FORWARD, head + 0.03 * UP, 0.075, 0.088, SKIN),
        (head + 0.03 * UP - 0.03 * FORWARD, head + 0.075 * UP - 0.005 * FORWARD, 0.078, 0.072, HAIR),
    ]
    for side in (1, -1):
        limbs.append((0.17 * spine + side * 0.05 * LEFT, 0.42 * spine + side * 0.075 * LEFT, 0.118, 0.128, SHIRT))
    return limbs


def _leg(side: int, gait: np.ndarray, effort: np.ndarray) -> list[Limb]:
    """The thigh swings as a pendulum, and the knee folds while the leg comes forward."""
    swing = 0.08 + effort * (0.12 + 0.62 * np.sin(gait))
    fold = 0.14 + effort * (0.25 + 1.35 * effort * np.maximum(np.cos(gait + 0.5), 0))
    hip = side * HIP_REACH_M * LEFT
    knee = hip + THIGH_M * _hanging(swing) + side * 0.035 * (1 - effort)[:, None] * LEFT
    shin = SHIN_M * _hanging(swing - fold) + side * 0.035 * (1 - effort)[:, None] * LEFT
    heel = knee + shin - 0.03 * UP
    return [
        (hip + 0.6 * (knee - hip), knee, 0.078, 0.058, SKIN),
        (knee, knee + 0.2 * shin, 0.056, 0.056, SKIN),
        (hip + 0.02 * UP, hip + 0.52 * (knee - hip), 0.108, 0.098, SHORTS),
        (knee + 0.25 * shin, knee + 0.95 * shin, 0.064, 0.04, SOCKS),
        (heel, heel + 0.17 * _hanging(0.7 * (swing - fold) + np.pi / 2), 0.045, 0.035, BOOTS),
    ]


def _arm(side: int, gait: np.ndarray, effort: np.ndarray, spine: np.ndarray) -> list[Limb]:
    """Each arm swings against the leg of its side, and bends more with speed."""
    swing = -effort * (0.15 + 0.7 * np.sin(gait))
    shoulder = (TRUNK_M - 0.03) * spine + side * SHOULDER_REACH_M * LEFT
    upper = UPPER_ARM_M * _hanging(swing) + side * 0.07 * LEFT
    elbow = shoulder + upper
    return [
        (shoulder + 0.6 * upper, elbow, 0.047, 0.042, SKIN),
        (shoulder, shoulder + 0.5 * upper, 0.062, 0.056, SHIRT),
        (elbow, elbow + FOREARM_M * _hanging(swing + 0.25 + 1.3 * effort), 0.042, 0.033, SKIN),
    ]


def _palettes(scene: Scene, look: Look) -> np.ndarray:
    """(people, 6, 3) colours. Skin, hair and boots go by a person's number or else his row, so they last."""
    kits = np.array([astuple(look.kit(team, role)) for team, role in zip(scene.teams, scene.roles, strict=True)], float)
    own = [table[np.arange(len(kits)) % len(table), None] for table in (SKIN_BGR, HAIR_BGR, BOOTS_BGR)]
    if scene.numbers is not None:
        traits = _traits(scene)
        own = [
            (table[(ndtr(choice) * len(table)).astype(int)] + TONE_SPREAD * tone[:, None]).clip(0, 255)[:, None]
            for table, choice, tone in zip((SKIN_BGR, HAIR_BGR, BOOTS_BGR), traits.T[1:4], traits.T[4:], strict=True)
        ]
    return np.concatenate([kits.reshape(-1, 3, 3), *own], axis=1)
