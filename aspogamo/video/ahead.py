"""Decoding on a thread of its own, while the caller works on earlier pictures."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

PICTURES_AHEAD = 6  # evens out the cost of a key frame


def read_ahead(video: Video, frames: Iterable[int], width_px: int) -> Iterator[tuple[Picture, np.ndarray]]:
    """Each of the ascending frames' pictures, and its BGR at a width, which is the caller's to draw on."""
    pictures = ((picture, picture.bgr(width_px)) for picture in video.pictures(frames))
    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(next, pictures, None) for _ in range(PICTURES_AHEAD))
        while ready := coming.popleft().result():
            coming.append(thread.submit(next, pictures, None))
            yield ready
