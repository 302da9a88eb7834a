"""Times such as 67:05 in small grey pictures, read by a network that was fitted on drawn score graphics."""

import re
from typing import NamedTuple

import numpy as np

from aspogamo.networks import load_network

WEIGHTS = "digits.onnx"
STRIP_SIZE_PX = (80, 20)  # what the network reads. It takes any width.
DIGIT_HEIGHTS_PX = (8.5, 15.0)  # in a strip
# Its classes, as in connectionist temporal classification: nothing, the start of a number, and the characters.
ALPHABET = " ^:0123456789"
TIME = re.compile(r"\^(\d{1,2}|1[0-3]\d):([0-5]\d)(?![\d:])")
UNREAD = -1


class Times(NamedTuple):
    """A row for each strip."""

    seconds: np.ndarray  # or UNREAD
    sureness: np.ndarray  # the chance of its least sure character
    last_digits_px: np.ndarray  # the column


def read_times(strips: np.ndarray) -> Times:
    """The last time in each of (n, height, width) strips."""
    chances = load_network("aspogamo.broadcast", WEIGHTS).run(None, {"strips": standardised(strips)})[0]
    times, column_px = (
        Times(np.full(len(strips), UNREAD), *np.zeros((2, len(strips)))),
        strips.shape[2] / chances.shape[2],
    )
    for row, (classes, best) in enumerate(zip(chances.argmax(axis=1), chances.max(axis=1), strict=True)):
        starts = np.flatnonzero(np.diff(classes, prepend=-1))
        is_written = classes[starts] > 0
        for time in TIME.finditer("".join(ALPHABET[each] for each in classes[starts][is_written])):
            times.seconds[row] = 60 * int(time[1]) + int(time[2])
            times.sureness[row] = np.maximum.reduceat(best, starts)[is_written][time.start(1) : time.end()].min()
            times.last_digits_px[row] = column_px * starts[is_written][time.end() - 1]
    return times


def standardised(strips: np.ndarray) -> np.ndarray:
    """(n, 1, height, width), each with a mean of 0 and a spread of about 1."""
    strips = strips[:, None].astype(np.float32)
    return (strips - strips.mean(axis=(2, 3), keepdims=True)) / (strips.std(axis=(2, 3), keepdims=True) + 4)
