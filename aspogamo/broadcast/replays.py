"""Which shots are not live.

Close-ups and other angles have no camera, so they are never tracked. The danger is a replay from a calibrated camera.
Any one of four cues gives it away: its pictures were shown before; the score graphic has gone for just that shot, and
the players do not carry on; its pictures repeat where the video's do not; or it lies between two logo wipes.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import cv2
import numpy as np
from scipy.ndimage import label

from aspogamo.broadcast.continuity import Link
from aspogamo.broadcast.footage import PICTURES_AT_ONCE, Footage, spread
from aspogamo.broadcast.graphics import middle_of
from aspogamo.broadcast.shots import COLOUR_SIZE, GREY_SIZE, colour_of, detail_of, grey_of
from aspogamo.broadcast.slow_motion import Read, SlowMotion
from aspogamo.broadcast.views import Views
from interpolation.parts import in_parts

LONGEST_REPLAY_S = 75.0  # all the angles of a goal
SHORTEST_JUDGED_S = 1.0  # less is too little evidence

PROBES, CANDIDATES = 10, 5  # pictures of a shot that are looked for, and earlier ones compared closely with each
SUBPIXELS, ALIGNING_PX = 3, 2  # the earlier picture is up to half a step away in time, so a pan has moved it
SAME_MOMENT = 0.965  # replayed footage correlates above 0.98; one view with the players elsewhere, up to 0.95
FOUND_SHARE = 0.4  # of the probes: a replay may start before the live shot did, or outlast it
IN_ORDER_SHARE = 0.8  # of the probes that are found; matches by chance come in any order
SPEEDS = (0.1, 1.3)  # the slowest and the quickest at which the probes may advance through the earlier shot

GRAPHIC_SAMPLE = 300
GRAPHIC_STEP = 12.0  # grey levels from one thumbnail pixel to the next that a graphic's lettering and panels reach
GRAPHIC_USUALLY = 0.65  # the share of main views that have it, if its absence is to mean anything
GRAPHIC_FEWEST_STEPS = 8
GRAPHIC_SHOWING = 0.5  # of its usual contrast
GRAPHIC_GONE_SHARE = 0.85  # of a shot; after a replay, the graphic may take a few live seconds to return

FROZEN_SHARE, USUAL_FROZEN_SHARE = 0.2, 0.05  # of the steps of slow motion; and of the rest, unless all of it stutters

LONGEST_BARE_REPLAY_S = 30.0  # of main views with nothing but their wipes against them
# The worth of taking two neighbouring wipes as a pair. Two weak pairs outweigh a fair one between them.
CUED_PAIR, OTHER_ANGLE_PAIR, BARE_PAIR = 3.0, 2.0, 1.2


def find_replays(views: Views, is_live: np.ndarray, read: Read | None) -> np.ndarray:
    """Whether each row is part of a replay, of those that may be live. `read` gives the pictures of any frames."""
    footage, edits = views.footage, views.edits
    is_view, fewest_rows = views.is_view & is_live, max(footage.rows_in(SHORTEST_JUDGED_S), 2)
    graphic_gone, colours = _graphic_gone(footage, np.flatnonzero(is_view)), footage.of_each(_middle_colours)
    cued = np.zeros(len(footage), bool)
    judged = {shot: rows for shot, rows in views.rows.items() if is_view[rows].sum() >= fewest_rows}
    frames = {shot: range(footage.frames[rows[0]], footage.frames[rows[-1]]) for shot, rows in judged.items()}
    slow_motion = SlowMotion(read, list(frames.values())) if read else None
    for shot, rows in judged.items():
        cued[shot] = _was_shown_before(footage, rows, is_view & ~cued, colours)
        if not cued[shot.start] and footage.length_s(shot) <= LONGEST_REPLAY_S:
            is_bare = graphic_gone[rows].mean() >= GRAPHIC_GONE_SHARE
            cued[shot] = (
                (is_bare and _breaks_the_play(views, rows, is_view & ~cued, is_view & ~graphic_gone))
                or _stands_still(rows, footage.measures["is_repeat"], is_view & ~edits.is_still)
                or (slow_motion is not None and slow_motion.is_slowed(frames[shot]))
            )
    replays = cued.copy()
    for opening, closing in _pair_wipes(footage, edits.wipes, cued):
        replays[opening.start : closing.stop] = True
    return replays


def _breaks_the_play(views: Views, rows: np.ndarray, is_live: np.ndarray, has_graphic: np.ndarray) -> bool:
    """Whether the players fail to carry on from the view before or into the view after.

    Where they do not tell, the main camera is believed, and another is not.
    """
    earlier, later = np.flatnonzero(is_live[: rows[0]]), rows[-1] + 1 + np.flatnonzero(has_graphic[rows[-1] + 1 :])
    links = {views.link(row, rows[0]) for row in earlier[-1:]} | {views.link(rows[-1], row) for row in later[:1]}
    is_main = views.footage.mounts[rows[0]] == np.bincount(views.footage.mounts[is_live]).argmax()
    return Link.RUNS_ON not in links and (Link.JUMPS in links or not is_main)


def _middle_colours(signatures: np.ndarray) -> np.ndarray:
    """Away from the graphics."""
    colours = colour_of(signatures).reshape(len(signatures), *COLOUR_SIZE[::-1], 3)
    return colours[:, *middle_of(COLOUR_SIZE[::-1])].reshape(len(signatures), -1)


def _nearness(colours: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """(colours, probes): minus half their squared distance, but for a constant for each probe."""
    centre = probes.mean(axis=0, dtype=np.float32)
    parts = (colours[part] - centre for part in in_parts(len(colours), PICTURES_AT_ONCE))
    probes = (probes - centre).T
    return np.concatenate([part @ probes - np.einsum("ij,ij->i", part, part)[:, None] / 2 for part in parts])


def _was_shown_before(footage: Footage, rows: np.ndarray, is_live: np.ndarray, colours: np.ndarray) -> bool:
    """Whether pictures spread over the rows each match an earlier one, in order and at a believable speed.

    The order matters: players waiting for a corner look alike before and after a close-up, but do not advance.
    """
    earlier, probes = np.flatnonzero(is_live[: rows[0]]), spread(rows, PROBES)
    if not len(earlier):
        return False
    nearness = _nearness(colours[: rows[0]], colours[probes])[earlier]
    candidates = earlier[np.argpartition(-nearness, min(CANDIDATES, len(earlier)) - 1, axis=0)[:CANDIDATES]]
    matches = []
    for row, nearest in zip(probes, candidates.T, strict=True):
        scores = [_same_moment(footage.signatures[row], footage.signatures[other]) for other in nearest]
        if max(scores) > SAME_MOMENT:
            matches.append(footage.times_s[[row, nearest[np.argmax(scores)]]])
    now_s, then_s = np.diff(np.reshape(matches, (-1, 2)), axis=0).T
    in_order = (then_s >= 0) & (then_s < SPEEDS[1] * now_s + np.median(np.diff(footage.times_s[rows])))
    is_found = in_order.sum() >= max(FOUND_SHARE * PROBES, IN_ORDER_SHARE * len(in_order))
    return bool(is_found and then_s[in_order].sum() > SPEEDS[0] * now_s[in_order].sum())


def _same_moment(first: np.ndarray, second: np.ndarray) -> float:
    """The correlation of two signatures' middles, where the players are and graphics are not, once aligned."""
    first, second = (cv2.resize(detail_of(each), None, fx=SUBPIXELS, fy=SUBPIXELS) for each in (first, second))
    rows, columns = middle_of(first.shape)
    reach = SUBPIXELS * ALIGNING_PX
    around = second[rows.start - reach : rows.stop + reach, columns.start - reach : columns.stop + reach]
    return float(cv2.matchTemplate(around, first[rows, columns], cv2.TM_CCORR_NORMED).max())


def _graphic_gone(footage: Footage, rows: np.ndarray) -> np.ndarray:
    """Rows that lack a graphic which those given usually have, had shortly before and have again shortly after.

    Each graphic is judged apart, as the channel's logo stays when the score goes. Only sideways steps in brightness
    count: a pan moves those of the scene.
    """
    gone = np.zeros(len(footage), bool)
    if not len(rows):
        return gone
    steps = np.diff(grey_of(footage.signatures[spread(rows, GRAPHIC_SAMPLE)]).astype(np.float32))
    usual = np.median(steps, axis=0)
    steady = (np.abs(usual) > GRAPHIC_STEP) & (
        (np.abs(steps - usual) < np.abs(usual) / 2).mean(axis=0) > GRAPHIC_USUALLY
    )
    if steady[middle_of(GREY_SIZE[::-1])].any():
        return gone  # the camera hardly moves, so the scene is as steady as any graphic
    graphics, count = label(cv2.dilate(steady.astype(np.uint8), np.ones((1, 5), np.uint8)), np.ones((3, 3)))
    for number in range(1, count + 1):
        if (its := steady & (graphics == number)).sum() >= GRAPHIC_FEWEST_STEPS:
            contrasts = footage.of_each(partial(_contrasts, usual, its))[rows]
            showing_s = footage.times_s[rows[contrasts > GRAPHIC_SHOWING]]
            bounds_s = np.r_[-np.inf, showing_s, np.inf]
            since_s = bounds_s[np.searchsorted(bounds_s, footage.times_s, side="right") - 1]
            away_s = bounds_s[np.searchsorted(bounds_s, footage.times_s)] - since_s
            gone |= (away_s > 0) & (away_s < 2 * LONGEST_REPLAY_S)
    return gone


def _contrasts(usual_steps: np.ndarray, graphic: np.ndarray, signatures: np.ndarray) -> np.ndarray:
    """Of a graphic in each picture, as a share of what is usual."""
    greys, (v, u) = grey_of(signatures), np.nonzero(graphic)
    return np.median((greys[:, v, u + 1].astype(np.float32) - greys[:, v, u]) / usual_steps[v, u], axis=1)


def _stands_still(rows: np.ndarray, frozen: np.ndarray, is_playing: np.ndarray) -> bool:
    """Whether pictures repeat here, as in a freeze-frame or very slow motion, and not in the greater rest."""
    others = is_playing.copy()
    others[rows] = False
    is_unusual = others.sum() > len(rows) and frozen[others].mean() < USUAL_FROZEN_SHARE
    return bool(is_unusual and frozen[rows].mean() > FROZEN_SHARE)


def _pair_wipes(footage: Footage, wipes: Sequence[range], cued: np.ndarray) -> list[tuple[range, range]]:
    """The pairs of neighbouring wipes of greatest total worth, no wipe used twice, by dynamic programming."""
    worths = [_pair_worth(footage, range(first.stop, second.start), cued) for first, second in pairwise(wipes)]
    # In a highlights reel one wipe follows another, with live play between: a chain in which nothing else is amiss.
    chains, _ = label(np.array(worths) > 0)
    best: list[tuple[float, list[int]]] = [(0.0, []), (0.0, [])]
    for place, worth in enumerate(worths):
        chain = np.array(worths)[chains == chains[place]]
        is_believed = worth >= BARE_PAIR and (len(chain) == 1 or chain.max() > BARE_PAIR)
        taken = (best[-2][0] + worth, [*best[-2][1], place])
        best.append(taken if is_believed and taken[0] > best[-1][0] else best[-1])
    return [(wipes[place], wipes[place + 1]) for place in best[-1][1]]


def _pair_worth(footage: Footage, between: range, cued: np.ndarray) -> float:
    """0 for wipes too far apart to be related; under BARE_PAIR for what is too long to be a replay on their word."""
    if not between or (length_s := footage.length_s(between)) > LONGEST_REPLAY_S:
        return 0.0
    live_looking = footage.has_camera[between] & ~cued[between]
    if cued[between].sum() > live_looking.sum():
        return CUED_PAIR
    if live_looking.mean() < 0.5 and live_looking.mean() * length_s <= LONGEST_BARE_REPLAY_S / 2:
        return OTHER_ANGLE_PAIR
    return BARE_PAIR if length_s <= LONGEST_BARE_REPLAY_S else BARE_PAIR / 2
