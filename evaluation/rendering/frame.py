"""One picture of a pitch, and of a scene on it, through a known camera."""

from functools import lru_cache

import cv2
import numpy as np

from aspogamo.camera.model import Camera
from aspogamo.football.pitch import GOAL_HALF_WIDTH_M, GOAL_HEIGHT_M, LINE_WIDTH_M, Pitch
from evaluation.rendering.figures import BALL_RADIUS_M, TRUNK, Bodies, Scene, facing_numbers, pose_bodies
from evaluation.rendering.look import Look
from evaluation.rendering.shirt_numbers import STROKE_RADIUS_M
from evaluation.rendering.stadium import draw_stadium
from evaluation.rendering.strokes import paint_solids, tint

WHITE, BLACK = np.full(3, 240.0), np.zeros(3)
THIN_LINE_POWER = 0.7  # light mixes before the camera's gamma, so paint in part of a pixel shows more than its share
SPOT_RADIUS_M = 0.11
POST_RADIUS_M = 0.06
NET_DEPTH_M, NET_MESH_M, NET_CORD_RADIUS_M = 2.0, 0.25, 0.008
SHADOW_SOFTNESS_M = 0.12
LIGHT_SHIRT = 150  # grey level
YELLOW = (60, 205, 225)
DEFAULT_LOOK = Look()


def render(camera: Camera, pitch: Pitch, scene: Scene | None = None, look: Look = DEFAULT_LOOK) -> np.ndarray:
    """The BGR picture that the camera takes."""
    bgr = draw_stadium(camera, pitch, look)
    if look.other_lines:
        tint(bgr, _paint_strokes(camera, _small_pitches(pitch)), np.array(YELLOW, float), look.line_opacity, 1.0)
    tint(bgr, _line_strokes(camera, pitch), WHITE, look.line_opacity, 1.0)
    tint(bgr, _in_front(_strokes(camera, _net_cords(pitch), NET_CORD_RADIUS_M)), WHITE, 0.9, 1.5)
    posts = np.concatenate([_steps(frame) for frame in pitch.goals.values()])
    solids = [(posts, np.full((len(posts), 2), POST_RADIUS_M), np.tile(WHITE, (len(posts), 1)))]
    prints = []
    if scene is not None:
        bodies = pose_bodies(scene, look)
        solids += _scene_solids(scene, bodies)
        prints = _shirt_prints(camera, scene, bodies)
    ends, radii, colours = map(np.concatenate, zip(*solids, strict=True))
    _cast_shadows(bgr, camera, ends, radii, look)
    layers = [(ends, radii, colours, _nearness_m(camera, ends, radii)), *prints]
    _paint_far_to_near(bgr, camera, *map(np.concatenate, zip(*layers, strict=True)))
    return _through_the_lens(bgr, camera, look)


def true_boxes(camera: Camera, scene: Scene) -> np.ndarray:
    """Each person's left, top, width and height, in or out of the picture; NaN behind the camera."""
    bodies = pose_bodies(scene, DEFAULT_LOOK)
    strokes = _strokes(camera, bodies.ends_m.reshape(-1, 2, 3), bodies.radii_m.reshape(-1, 2))
    people = len(bodies.ends_m)
    centres, radii = strokes[:, :4].reshape(people, -1, 2), strokes[:, 4:].reshape(people, -1, 1)
    corner = (centres - radii).min(axis=1)
    return np.c_[corner, (centres + radii).max(axis=1) - corner]


def _steps(vertices: np.ndarray) -> np.ndarray:
    return np.stack([vertices[:-1], vertices[1:]], axis=1)


def _in_front(strokes: np.ndarray) -> np.ndarray:
    return strokes[np.isfinite(strokes).all(axis=1)]


def _strokes(camera: Camera, ends_m: np.ndarray, radii_m: np.ndarray | float) -> np.ndarray:
    """The strokes that round bodies between (n, 2, 3) ends make in the picture."""
    axis = camera.rays(camera.centre_px[None])[0]
    depths_m = (ends_m - camera.position_m) @ axis / np.linalg.norm(axis)
    if camera.fisheye:
        depths_m = np.linalg.norm(ends_m - camera.position_m, axis=-1)
    return np.c_[camera.project(ends_m.reshape(-1, 3)).reshape(-1, 4), radii_m * camera.focal_px / depths_m]


def _line_strokes(camera: Camera, pitch: Pitch) -> np.ndarray:
    spots = np.array([place for name, place in pitch.landmarks.items() if name.endswith("spot")])
    dashes = spots[:, None] + np.array([(-1, 0), (1, 0)]) * SPOT_RADIUS_M / 2
    return _paint_strokes(camera, np.concatenate([*map(_steps, pitch.markings.values()), dashes]))


def _small_pitches(pitch: Pitch) -> np.ndarray:
    """The steps of the outline, the halfway line and the boxes of a seven-a-side pitch across each half."""
    reach, half_width = pitch.width_m / 2 - 4, pitch.length_m / 4 - 5
    steps: list[np.ndarray] = []
    for middle in (-pitch.length_m / 4, pitch.length_m / 4):
        for across, near, far in [
            (half_width, -reach, 0),
            (half_width, 0, reach),
            (9, -reach, 9 - reach),
            (9, reach - 9, reach),
        ]:
            corners = np.array([(-across, near), (across, near), (across, far), (-across, far)]) + np.array([middle, 0])
            steps += map(_steps, np.linspace(corners, np.roll(corners, 1, axis=0), 60, axis=1))
    return np.concatenate(steps)


def _paint_strokes(camera: Camera, ends: np.ndarray) -> np.ndarray:
    """Paint lies flat, so a line's width in the picture is that of its own ground, measured across the line."""
    along = ends[:, 1] - ends[:, 0]
    to_edge = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True) * LINE_WIDTH_M / 2
    start, end, edge = (camera.project(points) for points in (ends[:, 0], ends[:, 1], ends[:, 0] + to_edge))
    (along_u, along_v), (edge_u, edge_v) = (end - start).T, (edge - start).T
    radii = np.abs(along_u * edge_v - along_v * edge_u) / np.hypot(along_u, along_v)
    radii = np.maximum(radii, (2 * radii) ** THIN_LINE_POWER / 2)
    return _in_front(np.c_[start, end, radii, radii])


@lru_cache
def _net_cords(pitch: Pitch) -> np.ndarray:
    cords = []
    for end in (-1, 1):
        front, back, reach = end * pitch.length_m / 2, end * (pitch.length_m / 2 + NET_DEPTH_M), GOAL_HALF_WIDTH_M
        for y in np.arange(-reach, reach, NET_MESH_M):
            cords.append([(front, y, GOAL_HEIGHT_M), (back, y, GOAL_HEIGHT_M), (back, y, 0)])
        for z in np.arange(0, GOAL_HEIGHT_M, NET_MESH_M):
            cords.append([(front, -reach, z), (back, -reach, z), (back, reach, z), (front, reach, z)])
    return np.concatenate([_steps(np.array(cord)) for cord in cords])


def _scene_solids(scene: Scene, bodies: Bodies) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    solids = [(bodies.ends_m.reshape(-1, 2, 3), bodies.radii_m.reshape(-1, 2), bodies.colours.reshape(-1, 3))]
    if scene.ball_m is not None:
        centre = np.add(scene.ball_m, (0, 0, BALL_RADIUS_M))
        solids.append((np.tile(centre, (1, 2, 1)), np.full((1, 2), BALL_RADIUS_M), np.full((1, 3), 255.0)))
    return solids


def _shirt_prints(camera: Camera, scene: Scene, bodies: Bodies) -> list[tuple[np.ndarray, ...]]:
    """The numbers, each just in front of its wearer's trunk, in whichever of black and white shows on it."""
    prints: list[tuple[np.ndarray, ...]] = []
    for row, ends in facing_numbers(scene, bodies, np.array(camera.position_m)):
        ink = np.full((len(ends), 3), 35.0 if bodies.colours[row, TRUNK].mean() > LIGHT_SHIRT else 235.0)
        nearness_m = _nearness_m(camera, bodies.ends_m[row, TRUNK], bodies.radii_m[row, TRUNK]).max() + 1e-4
        prints.append((ends, np.full((len(ends), 2), STROKE_RADIUS_M), ink, np.full(len(ends), nearness_m)))
    return prints


def _nearness_m(camera: Camera, ends_m: np.ndarray, radii_m: np.ndarray) -> np.ndarray:
    return radii_m.max(axis=1) - np.linalg.norm(ends_m.mean(axis=1) - camera.position_m, axis=1)


def _cast_shadows(bgr: np.ndarray, camera: Camera, ends_m: np.ndarray, radii_m: np.ndarray, look: Look) -> None:
    on_ground = ends_m + ends_m[..., 2:] * (*look.shadow_m, -1)
    flattening = np.sqrt(np.sin(np.clip(camera.tilt_rad, 0.05, 1.5)))  # between a shadow's width and its depth
    softness_px = 1 + SHADOW_SOFTNESS_M * camera.focal_px / np.linalg.norm(camera.position_m)
    tint(bgr, _in_front(_strokes(camera, on_ground, radii_m * flattening)), BLACK, look.shadow_opacity, softness_px)


def _paint_far_to_near(
    bgr: np.ndarray,
    camera: Camera,
    ends_m: np.ndarray,
    radii_m: np.ndarray,
    colours: np.ndarray,
    nearness_m: np.ndarray,
) -> None:
    strokes = _strokes(camera, ends_m, radii_m)
    order = np.argsort(nearness_m)
    order = order[np.isfinite(strokes[order]).all(axis=1)]
    paint_solids(bgr, strokes[order], colours[order])


def _through_the_lens(bgr: np.ndarray, camera: Camera, look: Look) -> np.ndarray:
    if look.blur_px:
        bgr = cv2.GaussianBlur(bgr, (0, 0), look.blur_px)
    if look.noise:
        random = np.random.default_rng([look.seed, *camera.pose.view(np.uint64).tolist()])
        grain = look.noise * random.standard_normal((*bgr.shape[:2], 1), np.float32)
        bgr = (bgr + grain).round().clip(0, 255).astype(np.uint8)
    return bgr
