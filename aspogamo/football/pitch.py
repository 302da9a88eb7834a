"""The pitch and its markings, to the Laws of the Game. Metres, origin at the centre spot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

CIRCLE_RADIUS_M = 9.15
PENALTY_AREA_DEPTH_M = 16.5
PENALTY_AREA_HALF_WIDTH_M = 20.16
GOAL_AREA_DEPTH_M = 5.5
GOAL_AREA_HALF_WIDTH_M = 9.16
PENALTY_SPOT_DISTANCE_M = 11.0
GOAL_HALF_WIDTH_M = 3.66
GOAL_HEIGHT_M = 2.44
CORNER_RADIUS_M = 1.0
LINE_WIDTH_M = 0.12
# Half the angle of the part of the penalty arc that lies outside the area.
PENALTY_ARC_HALF_ANGLE_RAD = float(np.arccos((PENALTY_AREA_DEPTH_M - PENALTY_SPOT_DISTANCE_M) / CIRCLE_RADIUS_M))
VERTEX_SPACING_M = 0.5  # close enough for circles, and for straight lines that the lens bends

ENDS = {"left": -1, "right": 1}
SIDES = {"near": -1, "far": 1}


@dataclass(frozen=True)
class Pitch:
    length_m: float = 105.0
    width_m: float = 68.0

    @cached_property
    def markings(self) -> dict[str, np.ndarray]:
        """Each painted line by name, as (n, 2) vertices. A line has the same n on every size of pitch."""
        half_length, half_width = self.length_m / 2, self.width_m / 2
        standard = Pitch()
        lines = {
            "halfway line": _segment((0, -half_width), (0, half_width), standard.width_m),
            "centre circle": _arc((0, 0), CIRCLE_RADIUS_M, 0, np.pi),
        }
        for side, y in SIDES.items():
            ends = (-half_length, y * half_width), (half_length, y * half_width)
            lines[f"{side} touchline"] = _segment(*ends, standard.length_m)
        for end, x in ENDS.items():
            goal_x = x * half_length
            lines[f"{end} goal line"] = _segment((goal_x, -half_width), (goal_x, half_width), standard.width_m)
            for area, (depth, reach) in _AREAS.items():
                front_x = goal_x - x * depth
                lines[f"{end} {area} front"] = _segment((front_x, -reach), (front_x, reach), 2 * reach)
                for side, y in SIDES.items():
                    lines[f"{end} {area} {side} side"] = _segment((goal_x, y * reach), (front_x, y * reach), depth)
            spot = (goal_x - x * PENALTY_SPOT_DISTANCE_M, 0)
            lines[f"{end} penalty arc"] = _arc(spot, CIRCLE_RADIUS_M, np.arctan2(0, -x), PENALTY_ARC_HALF_ANGLE_RAD)
            for side, y in SIDES.items():
                corner = (goal_x, y * half_width)
                lines[f"{end} {side} corner arc"] = _arc(corner, CORNER_RADIUS_M, np.arctan2(-y, -x), np.pi / 4)
        return lines

    @cached_property
    def goals(self) -> dict[str, np.ndarray]:
        """Each goal's frame as (4, 3) vertices: up one post, along the bar, down the other."""
        frame = [(-1, 0), (-1, 1), (1, 1), (1, 0)]
        return {
            end: np.array([(x * self.length_m / 2, y * GOAL_HALF_WIDTH_M, z * GOAL_HEIGHT_M) for y, z in frame])
            for end, x in ENDS.items()
        }

    @cached_property
    def landmarks(self) -> dict[str, tuple[float, float]]:
        """Points on the ground that a person can find in a picture, by name."""
        half_length, half_width = self.length_m / 2, self.width_m / 2
        arc_reach = CIRCLE_RADIUS_M * float(np.sin(PENALTY_ARC_HALF_ANGLE_RAD))
        points = {"centre spot": (0.0, 0.0)}
        for side, y in SIDES.items():
            points[f"halfway line, {side} end"] = (0.0, y * half_width)
            points[f"centre circle, {side} side"] = (0.0, y * CIRCLE_RADIUS_M)
        for end, x in ENDS.items():
            goal_x = x * half_length
            points[f"centre circle, {end} side"] = (x * CIRCLE_RADIUS_M, 0.0)
            points[f"{end} penalty spot"] = (goal_x - x * PENALTY_SPOT_DISTANCE_M, 0.0)
            for side, y in SIDES.items():
                points[f"{end} {side} corner"] = (goal_x, y * half_width)
                points[f"{end} goal, {side} post"] = (goal_x, y * GOAL_HALF_WIDTH_M)
                points[f"{end} penalty arc, {side} end"] = (goal_x - x * PENALTY_AREA_DEPTH_M, y * arc_reach)
                for area, (depth, reach) in _AREAS.items():
                    points[f"{end} {area}, {side} corner"] = (goal_x - x * depth, y * reach)
                    points[f"{end} {area}, {side} side at the goal line"] = (goal_x, y * reach)
        return points

    def outline(self, margin_m: float = 0.0) -> np.ndarray:
        """The four corners, anticlockwise, pushed out by a margin."""
        half_size = np.array([self.length_m, self.width_m]) / 2 + margin_m
        return np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half_size

    def distance_outside_m(self, points: np.ndarray) -> np.ndarray:
        """How far each (x, y) lies beyond the boundary lines; negative inside them."""
        return (np.abs(points[..., :2]) - (self.length_m / 2, self.width_m / 2)).max(axis=-1)


_AREAS = {
    "penalty area": (PENALTY_AREA_DEPTH_M, PENALTY_AREA_HALF_WIDTH_M),
    "goal area": (GOAL_AREA_DEPTH_M, GOAL_AREA_HALF_WIDTH_M),
}


def _vertex_count(length_m: float) -> int:
    return int(np.ceil(length_m / VERTEX_SPACING_M)) + 1


def _segment(start: tuple[float, float], end: tuple[float, float], usual_length_m: float) -> np.ndarray:
    return np.linspace(start, end, _vertex_count(usual_length_m))


def _arc(centre: tuple[float, float], radius_m: float, middle_rad: float, half_angle_rad: float) -> np.ndarray:
    angles = middle_rad + np.linspace(-1, 1, _vertex_count(2 * half_angle_rad * radius_m)) * half_angle_rad
    return np.asarray(centre) + radius_m * np.c_[np.cos(angles), np.sin(angles)]
