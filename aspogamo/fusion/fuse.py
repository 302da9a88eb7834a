"""Observations of the same play from several cameras, joined by their covariances (ASPOGAMO section 6).

A camera places a player well across its line of sight and poorly along it. Two rows of one player combine as

    P = (P1^-1 + P2^-1)^-1,    x = P (P1^-1 x1 + P2^-1 x2).

Who is who is settled moment by moment, by the Hungarian method on Mahalanobis distances. Players keep the first run's
names; one whom only another camera sees takes the name that his track was paired with before or after, or a free one.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import cv2
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from aspogamo.football.players import KEEPER, team_and_ordinal
from aspogamo.fusion.alignment import Alignment, resample

STEP_S = 0.1
LONGEST_ELLIPSE = 2.5  # along the line of sight over across it; the camera's own error keeps it from growing thinner
DISAGREEMENT_M = 0.5  # between two calibrations, and from where each camera sees a running body's feet
GATE = 13.8  # chi-squared with two degrees of freedom, at 99.9%
OTHER_TEAM_COST = 8.0  # two rows close together are one person even if one camera misread the shirt
CLASH_WEIGHT = 0.5  # a name in use elsewhere at the same moment, against a moment paired with it
LEAST_SEEN_SHARE = 0.95  # of the hull of two views, for it to stand for both
NAMES = [f"{team}_{number}" for team in ("home", "away") for number in range(1, 12)]
OTHER_TEAM = {"home": "away", "away": "home", "ball": "ball"}
COVARIANCE = ["xx", "xy", "yx", "yy"]


@dataclass(frozen=True, eq=False)
class Witness:
    """What one camera saw."""

    observations: pd.DataFrame  # the columns of observations.csv, and camera_x, camera_y and camera_z
    views: pd.DataFrame  # those of views.csv

    def aligned(self, alignment: Alignment) -> Self:
        """On the first run's clock, side and teams. Its players' names stay its own."""
        sign = -1 if alignment.is_turned else 1
        rows, views = (
            table.assign(time_s=table["time_s"] + alignment.offset_s, x=sign * table["x"], y=sign * table["y"])
            for table in (self.observations, self.views)
        )
        rows[["camera_x", "camera_y"]] *= sign
        if alignment.is_swapped:
            rows["team"] = rows["team"].map(OTHER_TEAM).astype(rows["team"].dtype)
        return replace(self, observations=rows, views=views)


def fuse(witnesses: list[Witness]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The observations and the views, without periods, of witnesses that share a clock, a side and team names."""
    seen_s = np.concatenate([witness.observations["time_s"] for witness in witnesses])
    times_s = STEP_S * np.arange(np.floor(seen_s.min() / STEP_S), seen_s.max() / STEP_S + 1)
    fused, *others = (_with_covariances(witness.observations, times_s) for witness in witnesses)
    for other in others:
        fused = _join(fused, other)
    fused["sigma_m"] = np.sqrt((fused["xx"] + fused["yy"]) / 2)
    return fused, _joined_views([witness.views for witness in witnesses], times_s)


def _with_covariances(observations: pd.DataFrame, times_s: np.ndarray) -> pd.DataFrame:
    """Rows at the common times. `sigma_m` gives each ellipse's size, and the line of sight its shape."""
    rows = resample(observations.sort_values(["track", "time_s"]), times_s)
    rows = rows.sort_values("step", kind="stable", ignore_index=True)
    sight = rows[["x", "y"]].to_numpy() - rows[["camera_x", "camera_y"]].to_numpy()
    range_m = np.hypot(*sight.T)
    stretch = (range_m / rows["camera_z"].to_numpy()).clip(1, LONGEST_ELLIPSE)[:, None, None] ** 2
    shapes = np.eye(2) + (stretch - 1) * sight[:, :, None] * sight[:, None] / range_m[:, None, None] ** 2
    covariances = shapes * 2 * rows["sigma_m"].to_numpy()[:, None, None] ** 2 / (1 + stretch)
    rows[COVARIANCE] = covariances.reshape(-1, 4)
    return rows.drop(columns=["camera_x", "camera_y", "camera_z"]).astype({"player": str})


def _join(first: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    ours, theirs = _pair(first, other)
    first = _combine(first, other, ours, theirs)
    is_new = ~np.isin(np.arange(len(other)), theirs)
    named = other.assign(player=_names(first, other, ours, theirs))[is_new]
    named["track"] += np.where(named["team"] == "ball", 0, first["track"].max() + 1)
    # One name twice in a moment: of two balls the surer counts, of two players the first run's.
    rows = pd.concat([first, named], ignore_index=True)
    doubt = (rows["xx"] + rows["yy"]).where(rows["team"] == "ball", 0.0)
    return rows.take(np.lexsort((doubt, rows["step"]))).drop_duplicates(["step", "player"], ignore_index=True)


def _gaussians(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return rows[["x", "y"]].to_numpy(float, copy=True), rows[COVARIANCE].to_numpy(float, copy=True).reshape(-1, 2, 2)


def _pair(first: pd.DataFrame, other: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The rows of each table that are the same person, or the ball, at the same moment."""
    (our_places, our_spreads), (their_places, their_spreads) = _gaussians(first), _gaussians(other)
    our_spreads += DISAGREEMENT_M**2 * np.eye(2)
    our_teams, their_teams = (pd.Categorical(rows["team"], list(OTHER_TEAM)).codes for rows in (first, other))
    team_costs = np.array([[0, OTHER_TEAM_COST, GATE], [OTHER_TEAM_COST, 0, GATE], [GATE, GATE, 0]])
    steps = np.intersect1d(first["step"], other["step"])
    bounds = [np.searchsorted(rows["step"], steps + shift) for rows in (first, other) for shift in (0, 1)]
    pairs = [np.empty((2, 0), int)]
    for our_start, our_stop, their_start, their_stop in zip(*bounds, strict=True):
        ours, theirs = slice(our_start, our_stop), slice(their_start, their_stop)
        dx, dy = (our_places[ours, None] - their_places[theirs]).transpose(2, 0, 1)
        (xx, xy), (_, yy) = (our_spreads[ours, None] + their_spreads[theirs]).transpose(2, 3, 0, 1)
        costs = (yy * dx**2 - 2 * xy * dx * dy + xx * dy**2) / (xx * yy - xy**2)
        costs += team_costs[our_teams[ours, None], their_teams[theirs]]
        chosen = np.array(linear_sum_assignment(np.minimum(costs, GATE)))
        pairs.append(chosen[:, costs[*chosen] < GATE] + [[our_start], [their_start]])
    return tuple(np.concatenate(pairs, axis=1))


def _combine(first: pd.DataFrame, other: pd.DataFrame, ours: np.ndarray, theirs: np.ndarray) -> pd.DataFrame:
    (places, spreads), (their_places, their_spreads) = _gaussians(first), _gaussians(other.take(theirs))
    gains = spreads[ours] @ np.linalg.inv(spreads[ours] + their_spreads)
    places[ours] += (gains @ (their_places - places[ours])[..., None])[..., 0]
    spreads[ours] -= gains @ spreads[ours]
    visible = first["visible"].to_numpy(copy=True)
    visible[ours] |= other["visible"].to_numpy()[theirs]
    columns = dict(zip(["x", "y", *COVARIANCE], [*places.T, *spreads.reshape(-1, 4).T], strict=True))
    return first.assign(visible=visible, **columns)


def _names(first: pd.DataFrame, other: pd.DataFrame, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """For each row of the other run, its track's name in the first.

    Each moment votes for the name that it was paired with and against the others in use. Whole players are matched one
    to one on these votes; a track's own votes overrule that, where either run has mixed two players up.
    """
    usual = pd.DataFrame({"player": [*NAMES, "ball"]})
    owners = [*map(team_and_ordinal, NAMES)]
    usual["team"] = [*(team for team, _ in owners), "ball"]
    usual["role"] = [*("goalkeeper" if ordinal == KEEPER else "player" for _, ordinal in owners), "ball"]
    roster = pd.concat([first[usual.columns], usual]).drop_duplicates("player", ignore_index=True)
    our_names = pd.Index(roster["player"]).get_indexer(first["player"])
    in_use = np.zeros((max(first["step"].max(), other["step"].max()) + 1, len(roster)), np.float32)
    in_use[first["step"], our_names] = 1
    votes = -CLASH_WEIGHT * in_use[other["step"]]
    votes[theirs, our_names[ours]] = 1

    def tally(groups: np.ndarray) -> np.ndarray:
        members = csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))
        kinds = other[["team", "role"]].take(np.unique(groups, return_index=True)[1]).to_numpy(str)
        fits = (kinds[:, None] == roster[["team", "role"]].to_numpy(str)).all(axis=2)
        return np.where(fits, members @ votes, -2.0 * len(votes))

    players, tracks = pd.factorize(other["player"])[0], pd.factorize(other["track"])[0]
    by_player, by_track = tally(players), tally(tracks)
    player_names = by_player.argmax(axis=1)
    matched, names = linear_sum_assignment(by_player, maximize=True)
    fitting = by_player[matched, names] > -len(votes)
    player_names[matched[fitting]] = names[fitting]
    by_track[tracks, player_names[players]] += 1 / STEP_S  # as much as a second's votes
    return roster["player"].to_numpy(str)[by_track.argmax(axis=1)[tracks]]


def _joined_views(views: list[pd.DataFrame], times_s: np.ndarray) -> pd.DataFrame:
    """For each time, one convex polygon, as the back end takes it."""
    corners = pd.concat([_views_at(table, times_s).assign(witness=number) for number, table in enumerate(views)])
    corners = corners.sort_values("time_s", kind="stable")
    points, witnesses = corners[["x", "y"]].to_numpy(np.float32).copy(), corners["witness"].to_numpy()
    seen_s, starts = np.unique(corners["time_s"], return_index=True)
    polygons = [
        _one_view(np.split(points[start:stop], np.flatnonzero(np.diff(witnesses[start:stop])) + 1))
        for start, stop in pairwise([*starts, len(points)])
    ]
    x, y = np.concatenate([np.empty((0, 2)), *polygons]).T
    return pd.DataFrame({"time_s": np.repeat(seen_s, [len(polygon) for polygon in polygons]), "x": x, "y": y})


def _one_view(polygons: list[np.ndarray]) -> np.ndarray:
    """The largest view, with each other that leaves next to no unseen ground between them, as two halves do."""
    joined, *others = sorted(polygons, key=cv2.contourArea, reverse=True)
    for other in others:
        hull = cv2.convexHull(np.concatenate([joined, other])).reshape(-1, 2)
        seen_m2 = cv2.contourArea(joined) + cv2.contourArea(other) - cv2.intersectConvexConvex(joined, other)[0]
        joined = hull if seen_m2 >= LEAST_SEEN_SHARE * cv2.contourArea(hull) else joined
    return joined


def _views_at(corners: pd.DataFrame, times_s: np.ndarray) -> pd.DataFrame:
    """The corners of one camera's nearest view, at each time that has one."""
    corners = corners.assign(seen_s=corners["time_s"])
    nearest = attach_nearest(pd.DataFrame({"time_s": times_s}), corners[["time_s", "seen_s"]], 2 * STEP_S)
    return nearest.merge(corners[["seen_s", "x", "y"]])


def attach_nearest(table: pd.DataFrame, timed: pd.DataFrame, reach_s: float = np.inf) -> pd.DataFrame:
    """The rows of a table in order of time that have a row of `timed` within reach, with the nearest one's columns."""
    timed = timed.drop_duplicates("time_s").sort_values("time_s")
    joined = pd.merge_asof(table, timed.assign(nearest_s=timed["time_s"]), on="time_s", direction="nearest")
    return joined[(joined.pop("nearest_s") - joined["time_s"]).abs() <= reach_s]
