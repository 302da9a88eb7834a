"""Which views show another match, judged by what the people in them wear.

Views that look alike are joined, each with its neighbours in time, so the light may change by degrees. The largest
group is the match. Another group is foreign if most of its people look like nobody in that one.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from aspogamo.broadcast.footage import NO_MOUNT, spread
from aspogamo.football.people import People, Score

# CIELAB of head, shirt, shorts and socks. Light changes the lightness most, and grass shows between the legs.
LOOK_WEIGHTS = np.array([0, 0, 0, 0.5, 1, 1, 0.35, 0.7, 0.7, 0, 0, 0])
FEWEST_LOOKS, MOST_LOOKS, POOLED_LOOKS = 8, 100, 400
SMALLEST_TEAM_SHARE = 1 / 30  # of the looks: so many must be near one for it to be known
STRANGE_SHARE = 1 / 3  # of a foreign view's people: one of its teams may wear what one of ours does
STRANGE = 18.0  # the distance from a look to the nearest that are known
NEIGHBOURS, ANCHORS = 3, 6  # each view is compared with the next few, and with the longest
LONGEST_INSERT_S = 600.0  # more from the match's own mount is the match, in a change of shirts


class WideView(NamedTuple):
    looks: np.ndarray
    length_s: float
    mount: int


def looks_of(people: Iterable[People]) -> np.ndarray:
    looks = np.concatenate([each.appearance[each.scores >= Score.SURE] for each in people]) * LOOK_WEIGHTS
    return np.reshape(spread(looks, MOST_LOOKS), (-1, len(LOOK_WEIGHTS)))


def find_other_matches(views: Sequence[WideView], joined: Iterable[tuple[int, int]] = ()) -> np.ndarray:
    """Whether each view is foreign. `joined` are pairs of them that are known to show one match."""
    is_foreign, groups = np.zeros(len(views), bool), np.arange(len(views))
    for one, other in joined:
        groups[groups == groups[other]] = groups[one]
    judged = [number for number, view in enumerate(views) if len(view.looks) >= FEWEST_LOOKS]
    anchors = sorted(judged, key=lambda number: -views[number].length_s)[:ANCHORS]
    for place, one in enumerate(judged):
        for other in (*judged[place + 1 : place + 1 + NEIGHBOURS], *anchors):
            if groups[one] != groups[other] and _are_alike(views[one], views[other]):
                groups[groups == groups[other]] = groups[one]
    members = [np.flatnonzero(groups == group).tolist() for group in dict.fromkeys(groups[judged])]
    pooled = [_pooled([views[number] for number in group]) for group in members]
    if pooled:
        match = max(pooled, key=lambda group: (group.mount != NO_MOUNT, group.length_s))
        for numbers, group in zip(members, pooled, strict=True):
            is_insert = group.mount != match.mount or group.length_s < LONGEST_INSERT_S
            is_foreign[numbers] = group is not match and is_insert and strangeness(group, match) > 1
    return is_foreign


def strangeness(view: WideView, known: WideView) -> float:
    """How far a view's stranger people look from any group of the known ones. Over 1 is another match."""
    rank = int(SMALLEST_TEAM_SHARE * len(known.looks))
    distances = np.partition(np.linalg.norm(view.looks[:, None] - known.looks, axis=2), rank, axis=1)[:, rank]
    return float(np.quantile(distances, 1 - STRANGE_SHARE) / STRANGE)


def _are_alike(one: WideView, other: WideView) -> bool:
    return strangeness(one, other) < 1 and strangeness(other, one) < 1


def _pooled(views: list[WideView]) -> WideView:
    """As one view, from the mount that took most of them."""
    mounts = sorted({view.mount for view in views} - {NO_MOUNT}) or [NO_MOUNT]
    lengths_s = [sum(view.length_s for view in views if view.mount == mount) for mount in mounts]
    looks = np.array(spread(np.concatenate([view.looks for view in views]), POOLED_LOOKS))
    return WideView(looks, sum(lengths_s), mounts[np.argmax(lengths_s)])
