"""The parts of a picture that the two networks see: a person's torso, and the number within it."""

import cv2
import numpy as np

TORSO_TOP, TORSO_SIDE = 0.065, 0.48  # a square, in heights of the person's box
TORSO_PX, FINDER_PX, NUMBER_PX = 64, 32, 24
USUAL_DIGIT_HEIGHT = 0.122 / TORSO_SIDE  # in sides of the torso
NUMBER_SIDES = np.array([1.7, 1.6])  # across and down, in digit heights
CONTRAST_FLOOR = 4.0  # grey levels: the noise on a plain shirt is not raised to look like print


def torso_boxes(boxes: np.ndarray) -> np.ndarray:
    lefts, tops, widths, heights = boxes.T
    sides = TORSO_SIDE * heights
    return np.c_[lefts + (widths - sides) / 2, tops + TORSO_TOP * heights, sides, sides]


def finder_input(torsos: np.ndarray) -> np.ndarray:
    strip = cv2.resize(torsos.reshape(-1, *torsos.shape[2:]), (FINDER_PX, FINDER_PX * len(torsos)))
    return _standardised(strip.reshape(-1, FINDER_PX, FINDER_PX, 3))


def reader_input(torsos: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Each torso's number, upright and at one size.

    A place is the number's centre (across and down from the torso's, in its sides), the logarithm of the digits'
    height over the usual one, and their tilt in radians.
    """
    cosines, sines = np.cos(places[:, 3]), np.sin(places[:, 3])
    steps = NUMBER_SIDES * USUAL_DIGIT_HEIGHT * TORSO_PX / NUMBER_PX * np.exp(places[:, 2, None, None])
    linear = np.stack([cosines, -sines, sines, cosines], axis=1).reshape(-1, 2, 2) * steps
    origins = (places[:, :2] + 0.5) * TORSO_PX - 0.5 - linear.sum(axis=2) * (NUMBER_PX - 1) / 2
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (NUMBER_PX, NUMBER_PX)
    numbers = [
        cv2.warpAffine(torso, to_torso, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for torso, to_torso in zip(torsos, np.dstack([linear, origins]), strict=True)
    ]
    return _standardised(np.stack(numbers))


def _standardised(patches: np.ndarray) -> np.ndarray:
    """With the colour and the contrast of each patch's middle taken out, so that every kit looks much the same."""
    count, side = patches.shape[:2]
    planes = patches.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    middles = planes[:, :, side // 4 : -side // 4, side // 4 : -side // 4].reshape(count, 3, -1)
    planes -= middles.mean(axis=2)[:, :, None, None]
    planes /= (np.sqrt(middles.var(axis=2).mean(axis=1)) + CONTRAST_FLOOR)[:, None, None, None]
    return planes.clip(-4, 4, out=planes)
