"""Slow motion from an ordinary camera, which is made by showing frames more than once.

Many videos repeat frames throughout, after a change of frame rate or a recording from a screen. So a shot is slowed
only if it repeats far more of them than the video's other shots do.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import cv2
import numpy as np

from aspogamo.broadcast.shots import SOURCE_WIDTH_PX
from aspogamo.video.picture import Picture

BURST_FRAMES = 13  # neighbouring frames, of which the pixel pass saw only every third or so
BURST_PLACES = (0.5, 0.25, 0.75)  # through a shot; all must agree, since a screen recording stutters in patches
LONGEST_SLOWED_FRAMES = 1200  # 20 to 48 s; longer shots are live, and are not worth decoding again
USUAL_SHOTS = 5  # the longest others say what is usual
REPEAT_RATIO = 0.35  # of a burst's larger steps: compression makes a copy differ a little from its original
FLICKER_LEVELS = 15  # compression alone can change a pixel by as much, so a smaller step never counts as new
CLEAR_MOTION_LEVELS = 22
SLOWED_FRESHNESS = 0.75  # new pictures a frame, over the usual number; replays run at two thirds of speed or less

Read = Callable[[Iterable[int]], Iterable[Picture]]


@dataclass(frozen=True, eq=False)
class SlowMotion:
    """Judges shots (ranges of frames) by decoding a few bursts of each. One burst clears a live shot."""

    read: Read
    shots: Sequence[range]
    _freshness: dict[int, float] = field(default_factory=dict)  # by a burst's first frame

    def is_slowed(self, shot: range) -> bool:
        others = [other for other in self.shots if other != shot and len(other) > 2 * BURST_FRAMES]
        if not others or not 2 * BURST_FRAMES < len(shot) <= LONGEST_SLOWED_FRAMES:
            return False
        shares = np.array([self._fresh_share(other, 0.5) for other in sorted(others, key=len)[-USUAL_SHOTS:]])
        if np.isnan(shares).all():
            return False
        usual = np.nanmedian(shares)
        return all(self._fresh_share(shot, place) < SLOWED_FRESHNESS * usual for place in BURST_PLACES)

    def _fresh_share(self, shot: range, place: float) -> float:
        """The share of a burst's frames that differ from the one before, where they differ most.

        NaN, which convicts no shot, where too little moves to tell.
        """
        first = shot.start + round(place * (len(shot) - BURST_FRAMES))
        if first not in self._freshness:
            greys = [picture.grey(SOURCE_WIDTH_PX) for picture in self.read(range(first, first + BURST_FRAMES))]
            steps = np.array([cv2.norm(before, after, cv2.NORM_INF) for before, after in pairwise(greys)])
            larger_step = np.quantile(steps, 0.85)
            share = (steps > max(REPEAT_RATIO * larger_step, FLICKER_LEVELS)).mean()
            self._freshness[first] = share if larger_step > CLEAR_MOTION_LEVELS else np.nan
        return self._freshness[first]
