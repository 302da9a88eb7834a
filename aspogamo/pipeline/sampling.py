"""The pictures that the survey looks at: spread over the video, and as cheap to decode as that allows."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from aspogamo.threads import Threads
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

LENGTHS_S, PICTURE_COUNTS = (12, 18, 36, 360), (8, 12, 12, 120)  # pictures closer in time show much the same
ENOUGH_KEY_FRAMES = 0.75  # of the pictures wanted
MOST_OFF_KEY_FRAMES = 24  # to reach more, most of a long video would be decoded
WHOLE_PIXELS = 1920 * 1080  # no stage needs more
MOST_WHOLE_PICTURES = 40
REDUCED_PIXELS = 960 * 540  # of each of more pictures than that: enough for lines and people, if not for their socks
BATCH_PICTURES = 10  # a thread decodes about so many at a time


def picture_count(video: Video, frames: range) -> int:
    count = np.interp(len(frames) / video.frame_rate_hz, LENGTHS_S, PICTURE_COUNTS)
    return min(int(count), max(len(_key_frames(video, frames)), MOST_OFF_KEY_FRAMES))


def spread_frames(video: Video, frames: range, count: int) -> list[int]:
    """One from each of so many equal parts: its most central key frame, which needs no others, or else its middle.

    If few parts lack a key frame, those are passed over, since they would take most of the time.
    """
    key_frames, keys, middles = _key_frames(video, frames), [], []
    for start, stop in pairwise(np.linspace(frames.start, frames.stop, count + 1)):
        middle = int((start + stop) / 2)
        if len(its := key_frames[(start <= key_frames) & (key_frames < stop)]):
            keys.append(int(its[np.abs(its - middle).argmin()]))
        else:
            middles.append(middle)
    return keys if len(keys) >= ENOUGH_KEY_FRAMES * count else sorted({*keys, *middles})


def are_reduced(frames: Sequence[int]) -> bool:
    return len(frames) > MOST_WHOLE_PICTURES


def read_pictures(
    video: Video, frames: Sequence[int], threads: Threads, on_share: Callable[[float], None] = lambda share: None
) -> list[Picture]:
    """Those that can be decoded, as copies to hold on to."""
    width_px, height_px = video.size_px
    kept_px = math.isqrt((REDUCED_PIXELS if are_reduced(frames) else WHOLE_PIXELS) * width_px // height_px)

    def read(batch: list[int]) -> list[Picture]:
        return [picture.kept(kept_px) for picture in video.pictures(batch) if picture.readable]

    batches, pictures = _batches(video, frames, max(threads.count, len(frames) // BATCH_PICTURES)), []
    for done, batch in enumerate(threads.map(read, batches), start=1):
        pictures += batch
        on_share(done / len(batches))
    return pictures


def _key_frames(video: Video, frames: range) -> np.ndarray:
    key_frames = np.asarray(video.key_frames)
    return key_frames[(frames.start <= key_frames) & (key_frames < frames.stop)]


def _batches(video: Video, frames: Sequence[int], count: int) -> list[list[int]]:
    """Up to so many runs of the frames. Those that are decoded from one key frame stay together."""
    keys = np.searchsorted(video.key_frames, frames, side="right")
    numbers = np.searchsorted(keys, keys) * count // max(len(frames), 1)
    return [np.array(frames)[numbers == number].tolist() for number in np.unique(numbers)]
