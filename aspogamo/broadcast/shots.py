"""A thumbnail of each analysed frame, and whether two of them belong to one shot."""

import cv2
import numpy as np

from aspogamo.video.picture import Picture

GREY_SIZE = (64, 36)  # a player of the main view still leaves a mark
COLOUR_SIZE = (16, 9)
GREY_LENGTH = GREY_SIZE[0] * GREY_SIZE[1]
SIGNATURE_LENGTH = GREY_LENGTH + 3 * COLOUR_SIZE[0] * COLOUR_SIZE[1]
SOURCE_WIDTH_PX = 240
GREEN_LEAD = 8  # grey levels by which the green of grass exceeds its blue; it is also no less than its red

FINE_SIGMA_PX, COARSE_SIGMA_PX = 0.7, 2.0  # the band that holds players, lines and stripes, but not the light
FAINT_DETAIL = 3.0  # grey levels at which detail saturates, so that stripes count as much as advertising boards
BLOCK_SIZE = (32, 12)  # six blocks, each free to move its own way, follow a zoom; a score graphic sways only one
REACH_PX = (12, 4)  # a fifth of the width between analysed frames: quicker than any main camera pans
FLAT_DETAIL = 0.02  # a block with less, root mean square, has nothing to match
# Within a main shot of the test clips the likeness stays above 0.65; across their cuts it stays below 0.3.
CUT_LIKENESS = 0.48


def signature(picture: Picture) -> np.ndarray:
    """A grey and a colour thumbnail in one row of bytes. It is all zero only for a picture that is not readable."""
    if not picture.readable:
        return np.zeros(SIGNATURE_LENGTH, np.uint8)
    grey = cv2.resize(picture.grey(SOURCE_WIDTH_PX), GREY_SIZE, interpolation=cv2.INTER_AREA)
    colour = cv2.resize(picture.bgr(SOURCE_WIDTH_PX), COLOUR_SIZE, interpolation=cv2.INTER_AREA)
    return np.maximum(np.concatenate([grey.ravel(), colour.ravel()]), 1)


def is_cut(previous_signature: np.ndarray, signature: np.ndarray) -> bool:
    """Whether the picture has changed in a way that no camera move or flash explains.

    Quick action in a close-up can pass for a cut. The timeline, which sees both ways, joins such shots again.
    """
    return likeness_of(previous_signature, signature) < CUT_LIKENESS


def likeness_of(previous_signature: np.ndarray, signature: np.ndarray) -> float:
    return likeness(detail_of(previous_signature), detail_of(signature))


def grey_of(signatures: np.ndarray) -> np.ndarray:
    return signatures[..., :GREY_LENGTH].reshape(*signatures.shape[:-1], *GREY_SIZE[::-1])


def colour_of(signatures: np.ndarray) -> np.ndarray:
    return signatures[..., GREY_LENGTH:].reshape(*signatures.shape[:-1], COLOUR_SIZE[0] * COLOUR_SIZE[1], 3)


def green_share(signatures: np.ndarray) -> np.ndarray:
    """How much of each picture could be grass."""
    blue, green, red = colour_of(signatures).astype(np.int16).T
    return ((green > blue + GREEN_LEAD) & (green >= red)).mean(axis=0)


def band_of(signature: np.ndarray) -> np.ndarray:
    """The grey thumbnail's fine structure, in grey levels."""
    grey = grey_of(signature).astype(np.float32)
    return cv2.GaussianBlur(grey, (0, 0), FINE_SIGMA_PX) - cv2.GaussianBlur(grey, (0, 0), COARSE_SIGMA_PX)


def detail_of(signature: np.ndarray) -> np.ndarray:
    """The fine structure from -1 to 1, whatever its contrast."""
    return np.tanh(band_of(signature) / FAINT_DETAIL)


def unit_detail_of(signature: np.ndarray) -> np.ndarray:
    """The detail as a row of length one, so that the product of two is their correlation."""
    return cv2.normalize(detail_of(signature), np.empty(0)).ravel()


def likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The median, over blocks of one detail picture, of each block's best normalised correlation in the other."""
    (width, height), (reach_u, reach_v) = BLOCK_SIZE, REACH_PX
    padded = cv2.copyMakeBorder(second, reach_v, reach_v, reach_u, reach_u, cv2.BORDER_CONSTANT)
    scores = []
    for top in range(0, first.shape[0], height):
        for left in range(0, first.shape[1], width):
            block = np.s_[top : top + height, left : left + width]
            if max(cv2.norm(first[block]), cv2.norm(second[block])) > FLAT_DETAIL * np.sqrt(width * height):
                around = padded[top : top + height + 2 * reach_v, left : left + width + 2 * reach_u]
                scores.append(cv2.matchTemplate(around, first[block], cv2.TM_CCORR_NORMED).max())
    return float(np.median(scores)) if scores else 1.0
