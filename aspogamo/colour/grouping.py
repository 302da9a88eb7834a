"""Sorting outfits into the two teams and the few others, with no labels."""

import numpy as np

from aspogamo.colour.outfits import Outfits, to_lab

PART_WEIGHTS = np.array([1.0, 0.6, 0.3])  # shirts must differ by the Laws; socks are thin and often missed
LIGHTNESS_WEIGHT = 0.8  # light changes lightness more than hue
LIGHT_POWER = 0.6  # of the grass's brightness that is divided out; a player in the sun is half in their own shade
TEAM_WIDTH = 22.0  # CIELAB distance over which two outfits stop looking like one kit
MEMBER_REACH = 2.3  # a team's members lie within this many of its median distances
MEMBER_REACH_RANGE = (18.0, 36.0)  # CIELAB; a sharp picture of still players, and a blurred one of stripes
OTHER_REACH = 20.0  # CIELAB, around the most typical outfit of a keeper or of the officials
SAME_SHIRT = 13.0  # CIELAB; the Laws let nobody else wear a team's colour
MAX_OTHER_KITS = 4  # the officials, two keepers, and one for staff at the touchline
MAX_OTHER_SHARE = 0.2  # a larger group is a team in another light
MIN_OTHER_SHARE = 0.012  # a smaller one is an accident of blur or overlap
OTHER_LIGHT_REACH = 0.75  # of a team's reach, for those who fit it only in another light or at another size
SHARPNESS_POWERS = (0.0, 0.4, 0.8)  # of a person's height: nearer people are less blurred into the grass


def looks(outfits: Outfits) -> np.ndarray:
    """A vector for each outfit, such that those of one kit lie close together in sun and in shade."""
    light = outfits.ground_colours()[:, 1] + 1
    gains = (np.median(light) / light) ** LIGHT_POWER
    return _vectors(outfits.mean_colours()[:, 1:] * gains[:, None, None])


def other_looks(outfits: Outfits, heights_px: np.ndarray) -> np.ndarray:
    """(ways, n, size): how each outfit might look in the usual light, and at the usual distance."""
    ways, sizes = [], (np.median(heights_px) / heights_px)[:, None, None]
    for lit in [outfits, *outfits.in_other_lights(np.median(outfits.ground_colours(), axis=0))]:
        colours, ground = lit.mean_colours()[:, 1:], lit.ground_colours()[:, None]
        ways += [_vectors((ground + (colours - ground) * sizes**power).clip(0, 255)) for power in SHARPNESS_POWERS]
    return np.array(ways)


def _vectors(colours: np.ndarray) -> np.ndarray:
    return (to_lab(colours) * (LIGHTNESS_WEIGHT, 1, 1) * PART_WEIGHTS[:, None]).reshape(len(colours), -1)


def group_by_kit(vectors: np.ndarray, other_vectors: np.ndarray) -> list[np.ndarray]:
    """The rows of each kit among two or more `looks`: both teams first, then keepers and officials.

    The teams are the two medoids i, j that maximise the sum over people k of max(K(k, i), K(k, j)) with a Gaussian
    kernel K, which outliers cannot drag. The others are the densest groups among the people who fit neither,
    even by their `other_looks`.
    """
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    closeness = np.exp(-0.5 * (distances / TEAM_WIDTH) ** 2).astype(np.float32)
    np.fill_diagonal(closeness, 0.5)  # nobody is a team by themselves
    coverage = np.array([np.maximum(row, closeness).sum(axis=1) for row in closeness])
    medoids = list(np.unravel_index(np.triu(coverage, 1).argmax(), coverage.shape))
    centres = closeness[medoids] @ vectors / closeness[medoids].sum(axis=1, keepdims=True)
    to_teams = np.linalg.norm(vectors[:, None] - centres, axis=2)
    side = to_teams.argmin(axis=1)
    side[medoids] = 0, 1
    reaches = np.clip([MEMBER_REACH * np.median(to_teams[side == team, team]) for team in (0, 1)], *MEMBER_REACH_RANGE)
    in_team = to_teams.min(axis=1) < reaches[side]
    in_team[medoids] = True
    otherwise = (np.linalg.norm(other_vectors[:, :, None] - centres, axis=3) / reaches).min(axis=0)
    side = np.where(in_team, side, otherwise.argmin(axis=1))
    in_team |= otherwise.min(axis=1) < OTHER_LIGHT_REACH

    others: list[np.ndarray] = []
    left = ~in_team
    while left.any() and len(others) < MAX_OTHER_KITS:
        neighbours = (distances < OTHER_REACH) & left & left[:, None]
        group = np.flatnonzero(neighbours[neighbours.sum(axis=1).argmax()])
        left[group] = False
        if len(group) > max(MAX_OTHER_SHARE * len(vectors), 3):
            in_team[group] = True
        elif len(group) >= MIN_OTHER_SHARE * len(vectors) and _is_own_kit(vectors[group].mean(axis=0), centres):
            others.append(group)
    return [np.flatnonzero(in_team & (side == team)) for team in (0, 1)] + others


def _is_own_kit(vector: np.ndarray, centres: np.ndarray) -> bool:
    """Whether a look has neither team's shirt, nor lies between the teams, as two overlapping opponents do."""
    span = centres[1] - centres[0]
    along = np.clip((vector - centres[0]) @ span / (span @ span + 1), 0, 1)
    is_blend = np.linalg.norm(vector - centres[0] - along * span) < OTHER_REACH
    return not is_blend and bool(np.linalg.norm((vector - centres)[:, :3], axis=1).min() > SAME_SHIRT)
