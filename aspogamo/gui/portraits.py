"""Small pictures of a track's person, by which the user judges a link."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from aspogamo.drawing.legend import SELECTED_BGR
from aspogamo.review.roster import Seen
from aspogamo.video.reader import Video

SIZE_PX = (112, 126)
PERSON_HEIGHT_PX = 96  # leaves room for the head and feet that a box cuts off


class Portrait(NamedTuple):
    frame: int
    bgr: np.ndarray


def take_portrait(video: Video, path: list[Seen]) -> Portrait:
    """From the middle half of the track, for at its ends a person is often half out of view, or behind another.

    Of those frames, the one that follows a key frame most closely is the quickest to decode.
    """
    middle = path[len(path) // 4 : len(path) - len(path) // 4]
    seen = min(middle, key=lambda seen: seen.frame - video.key_frames[video.key_frames <= seen.frame].max(initial=0))
    return _cut_out(video, seen.frame, (seen.left, seen.top, seen.width, seen.height))


@lru_cache(maxsize=64)
def _cut_out(video: Video, frame: int, box: tuple[float, float, float, float]) -> Portrait:
    corner, size = np.array(box).reshape(2, 2)
    scale = PERSON_HEIGHT_PX / size[1]
    margins = (np.array(SIZE_PX) / scale - size) / 2
    bgr = video.picture(frame).bgr_patches(np.r_[corner - margins, size + 2 * margins][None], SIZE_PX)[0]
    cv2.rectangle(bgr, (np.r_[margins, size] * scale).astype(int).tolist(), SELECTED_BGR, 1)
    return Portrait(frame, bgr)
