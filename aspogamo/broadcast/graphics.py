"""What is burned into the picture: score graphics, logos, captions and letterbox bars.

A graphic is fine detail that stays put while the view behind it changes. Only corners count as evidence, since a
straight edge also stays put when the camera pans along it. A camera that never moves gives no evidence at all.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from aspogamo.broadcast.footage import spread
from aspogamo.broadcast.shots import signature, unit_detail_of
from aspogamo.video.picture import Picture

WORKING_WIDTH_PX = 480
MASK_WIDTH_PX = 240
MOST_PICTURES = 60  # looked at; more add time, not evidence
MOST_VIEWS, FEWEST_VIEWS = 20, 3
SAME_VIEW_CORRELATION = 0.7  # of two thumbnails; the players' moving alone leaves it higher
BORDER_SHARE = (0.15, 0.25)  # of the width and the height: broadcasters keep lasting graphics off the middle
STEADY_SHARE = 0.7  # of the views, in which an edge must recur; the rest may be replays and close-ups without it
EDGE_STRENGTH = 40.0  # Sobel units: a step of ten grey levels
EDGE_TOLERANCE = 0.6  # of its strength, by which a recurring edge may differ: the scene shows through some logos
CORNER_WINDOW_PX = 7
CORNER_STRENGTH = 18.0  # root mean square of the steady gradient, across its main direction
JOIN_SIZE_PX = (15, 5)  # closes the gaps between letters, and between the panels of one graphic
SMALLEST_GRAPHIC_PX = 100  # in area; a corner of pitch lines that recurs by chance is smaller
BAR_GREY = 20  # bars are black, give or take compression
BAR_SHARE = 0.9  # of a row or column: a logo may stand in the bar


def learn_graphics(pictures: Sequence[Picture]) -> np.ndarray:
    """A small mask, True where graphics or bars cover the scene in most of the pictures."""
    sample = spread(pictures, MOST_PICTURES)
    mask = _bars(np.array([picture.grey(WORKING_WIDTH_PX) for picture in sample]))
    views = spread(_distinct_views(sample), MOST_VIEWS)
    if len(views) >= FEWEST_VIEWS:
        mask |= _steady_detail(np.array([cv2.spatialGradient(v.grey(WORKING_WIDTH_PX)) for v in views]))
    return cv2.resize(mask * np.uint8(255), pictures[0].size_at(MASK_WIDTH_PX), interpolation=cv2.INTER_AREA) > 0


def middle_of(shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The rows and columns that lasting graphics leave free."""
    rows, columns = round(shape[0] * BORDER_SHARE[1]), round(shape[1] * BORDER_SHARE[0])
    return slice(rows, shape[0] - rows), slice(columns, shape[1] - columns)


def _bars(greys: np.ndarray) -> np.ndarray:
    """Rows and columns, from the edges inwards, that are black throughout."""
    black = (greys < BAR_GREY).mean(axis=0) >= BAR_SHARE

    def from_edges(is_black: np.ndarray) -> np.ndarray:
        return np.logical_and.accumulate(is_black) | np.logical_and.accumulate(is_black[::-1])[::-1]

    return from_edges(black.mean(axis=1) >= BAR_SHARE)[:, None] | from_edges(black.mean(axis=0) >= BAR_SHARE)


def _distinct_views(pictures: list[Picture]) -> list[Picture]:
    """Pictures that each show the scene in another place."""
    views: list[Picture] = []
    details: list[np.ndarray] = []
    for picture in pictures:
        detail = unit_detail_of(signature(picture))
        if detail.any() and all(detail @ other < SAME_VIEW_CORRELATION for other in details):
            views.append(picture)
            details.append(detail)
    return views


def _steady_detail(views: np.ndarray) -> np.ndarray:
    """Patches of corners whose edges recur, from (views, 2, height, width) gradients."""
    # Most places have too weak an edge in too many views for any to recur, and the median is slow.
    has_edge = np.abs(views).sum(axis=1, dtype=views.dtype) > (1 - EDGE_TOLERANCE) * EDGE_STRENGTH
    may_recur = has_edge.mean(axis=0) >= STEADY_SHARE
    edges = views[:, :, may_recur].astype(np.float32)
    usual = np.median(edges, axis=0)
    energy = (usual**2).sum(axis=0)
    recurs = ((edges - usual) ** 2).sum(axis=1) < EDGE_TOLERANCE**2 * energy
    du, dv = steady = np.zeros(views.shape[1:], np.float32)
    steady[:, may_recur] = usual * ((recurs.mean(axis=0) >= STEADY_SHARE) & (energy > EDGE_STRENGTH**2))
    uu, uv, vv = (cv2.blur(product, (CORNER_WINDOW_PX,) * 2) for product in (du * du, du * dv, dv * dv))
    corners = (uu + vv) / 2 - np.hypot((uu - vv) / 2, uv) > CORNER_STRENGTH**2  # the smaller eigenvalue
    corners[middle_of(corners.shape)] = False
    joined = cv2.morphologyEx(corners.astype(np.uint8), cv2.MORPH_CLOSE, np.ones(JOIN_SIZE_PX[::-1], np.uint8))
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = [outline for outline in outlines if cv2.contourArea(outline) >= SMALLEST_GRAPHIC_PX]
    return cv2.drawContours(np.zeros_like(joined), large, -1, 1, cv2.FILLED) > 0
