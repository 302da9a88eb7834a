"""Whether the players on both sides of an edit can be the same, that much later.

Each side's players are carried to the middle of the gap and paired within their teams. One who has no partner must
have been outside the other view. The limits were set on the Köln match of the Deutsche Fußball Liga's open data.
"""

from enum import Enum, auto
from typing import NamedTuple, Self

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

TEAM_SIZE = 11
FEWEST_PLAYERS = 5  # on each side of the edit
RUN_MEMORY_S = 2.8  # in the end a player goes as far as his velocity takes him in this time
LONGEST_JUDGED_S = 8.0  # after this, anyone can be anywhere
# How far, along each axis, the two sides miss each other after a gap; and one side alone misses the other's view.
GAPS_S, PAIR_SIGMAS_M, EDGE_SIGMAS_M = (0, 2, 3, 5, 8, 12), (0.8, 1.4, 2.1, 4, 7.5, 11), (1, 2.3, 3.5, 6, 9, 12)
MISSED = 0.12  # the chance that someone in view is not found, or is given to the other team
TEAM_MATES_M2 = 0.008  # how densely a team stands
RUNS_ON, JUMPS = 5.5, -10.0  # log odds
SHIFT_M, SHIFT_M_S = 15.0, 6.5  # the middle of the players in view moves no further than this, and this a second
SHORTEST_STANDSTILL_S = 1.0
STANDSTILL_M, STANDSTILL_SHARE = 1.3, 0.4  # of the way that they were running


class Link(Enum):
    UNKNOWN = auto()
    RUNS_ON = auto()
    JUMPS = auto()
    TURNED = auto()  # it runs on, seen from the other side of the pitch


class Moment(NamedTuple):
    """The players in view in one frame."""

    teams: np.ndarray  # 0 or 1
    points_m: np.ndarray
    velocities_m_s: np.ndarray
    view_m: np.ndarray  # a polygon

    def turned(self) -> Self:
        return type(self)(self.teams, -self.points_m, -self.velocities_m_s, -self.view_m)

    def carried_m(self, time_s: float) -> np.ndarray:
        """Where the players are likely to be that much later, or earlier."""
        return self.points_m + RUN_MEMORY_S * np.tanh(time_s / RUN_MEMORY_S) * self.velocities_m_s

    def depths_m(self, points_m: np.ndarray) -> np.ndarray:
        """How far inside the view each point is; 0 outside."""
        polygon = self.view_m.astype(np.float32)
        return np.array([max(cv2.pointPolygonTest(polygon, point, True), 0) for point in points_m.tolist()])


def link(before: Moment, after: Moment, gap_s: float) -> Link:
    if min(len(before.teams), len(after.teams)) < FEWEST_PLAYERS:
        return Link.UNKNOWN
    if gap_s > SHORTEST_STANDSTILL_S and _stood_still(before, after, gap_s):
        return Link.JUMPS
    if gap_s > LONGEST_JUDGED_S:
        return Link.UNKNOWN
    if (found := log_odds(before, after, gap_s)) > RUNS_ON:
        return Link.RUNS_ON
    if found < 1 and log_odds(before, after.turned(), gap_s) > RUNS_ON:
        return Link.TURNED
    shift_m = np.linalg.norm(after.points_m.mean(axis=0) - before.points_m.mean(axis=0))
    is_far = gap_s > SHORTEST_STANDSTILL_S and shift_m > SHIFT_M + SHIFT_M_S * gap_s
    return Link.JUMPS if found < JUMPS or is_far else Link.UNKNOWN


def log_odds(before: Moment, after: Moment, gap_s: float) -> float:
    """Of the best pairing, against two moments that have nothing to do with each other."""
    sigma_m, edge_sigma_m = (np.interp(gap_s, GAPS_S, sigmas_m) for sigmas_m in (PAIR_SIGMAS_M, EDGE_SIGMAS_M))
    early_m, late_m = before.carried_m(gap_s / 2), after.carried_m(-gap_s / 2)
    leaving, entering = (
        np.log(MISSED + (1 - MISSED) * np.exp(-0.5 * (depths_m / edge_sigma_m) ** 2))
        for depths_m in (after.depths_m(before.carried_m(gap_s)), before.depths_m(after.carried_m(-gap_s)))
    )
    total = 0.0
    for team in (0, 1):
        early, late = before.teams == team, after.teams == team
        rows, columns = early.sum(), late.sum()
        nearness = (1 + (cdist(early_m[early], late_m[late]) / sigma_m) ** 2 / 8) ** -5  # Student's t
        table = np.zeros((max(TEAM_SIZE, rows, columns),) * 2)
        table[:rows, :columns] = np.log(MISSED**2 + nearness * (2 + 1 / (2 * np.pi * sigma_m**2 * TEAM_MATES_M2)))
        table[:rows, columns:], table[rows:, :columns] = leaving[early, None], entering[late]
        total += table[linear_sum_assignment(table, maximize=True)].sum()
    return total


def _stood_still(before: Moment, after: Moment, gap_s: float) -> bool:
    """Whether running players are found again just where they were: the cutaway was put in, and took no time."""
    distances_m = np.where(before.teams[:, None] == after.teams, cdist(before.points_m, after.points_m), np.inf)
    way_m = min(np.median(np.linalg.norm(each.carried_m(gap_s) - each.points_m, axis=1)) for each in (before, after))
    moved_m = np.quantile(distances_m.min(axis=1), 0.7, method="lower")
    return bool(moved_m < min(STANDSTILL_M, STANDSTILL_SHARE * way_m))
