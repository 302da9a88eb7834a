"""Many small boxes of one plane, resampled to one size. A call to OpenCV for each would cost more than its pixels."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from aspogamo.compiling import compiled

BITS = 7  # of a weight
ONE = 1 << BITS


def resample(plane: np.ndarray, boxes: np.ndarray, rows: np.ndarray, patches: np.ndarray, channel: int) -> None:
    """Fill a channel of some rows of (n, height, width, channels) `patches`, bilinearly. The plane's edge repeats.

    `boxes` has the left, top, width and height of every patch, in shares of the plane.
    """
    (height, width), (down, across) = plane.shape, plane.strides
    # One flat view, so that one compiled form serves planes of every layout.
    levels = as_strided(plane, ((height - 1) * down + (width - 1) * across + 1,), (1,), writeable=False)
    _resample(levels, width, height, across, down, boxes, rows, patches, channel)


@compiled()
def _taps(start: float, length: float, size: int, stride: int, taps: np.ndarray) -> None:
    """For each sample along one side: the offsets of the pixels before and after it, and the weight of the latter."""
    for sample in range(len(taps)):
        at = size * (start + length * (sample + 0.5) / len(taps)) - 0.5
        at = min(at, size - 1.0) if at > 0 else 0.0
        taps[sample, 0], taps[sample, 1] = int(at) * stride, min(int(at) + 1, size - 1) * stride
        taps[sample, 2] = int((at - int(at)) * ONE + 0.5)


@compiled()
def _resample(
    levels: np.ndarray,
    width: int,
    height: int,
    across: int,
    down: int,
    boxes: np.ndarray,
    rows: np.ndarray,
    patches: np.ndarray,
    channel: int,
) -> None:
    vs, us = np.empty((patches.shape[1], 3), np.uint32), np.empty((patches.shape[2], 3), np.uint32)
    samples, depth = patches.reshape(-1), patches.shape[3]
    lines = np.empty((2, len(us)), np.int32)  # two rows of the plane, resampled across; most serve several samples
    for row in rows:
        _taps(boxes[row, 0], boxes[row, 2], width, across, us)
        _taps(boxes[row, 1], boxes[row, 3], height, down, vs)
        upper, held_above, held_below = 0, np.int64(-1), np.int64(-1)
        for v in range(len(vs)):
            above, below, weight = np.int64(vs[v, 0]), np.int64(vs[v, 1]), np.int32(vs[v, 2])
            if above != held_above:
                if above == held_below:
                    upper, held_below = 1 - upper, np.int64(-1)
                else:
                    _across(levels, vs[v, 0], us, lines, upper)
            if below != held_below:
                _across(levels, vs[v, 1], us, lines, 1 - upper)
            held_above, held_below, first = above, below, (row * len(vs) + v) * len(us) * depth + channel
            for u in range(len(us)):
                mixed = lines[np.uint64(upper), u] * (ONE - weight) + lines[np.uint64(1 - upper), u] * weight
                samples[np.uint64(first + u * depth)] = (mixed + ONE * ONE // 2) >> 2 * BITS


@compiled(inline="always")
def _across(levels: np.ndarray, start: int, us: np.ndarray, lines: np.ndarray, line: int) -> None:
    """Unsigned offsets spare Numba its tests for negative ones."""
    for u in range(len(us)):
        weight = np.int32(us[u, 2])
        lines[np.uint64(line), u] = levels[start + us[u, 0]] * (ONE - weight) + levels[start + us[u, 1]] * weight
