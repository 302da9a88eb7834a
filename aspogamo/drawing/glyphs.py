"""OpenCV's built-in font has Europe's Latin letters and Cyrillic. It draws any other as a question mark."""

import unicodedata
from functools import cache

import cv2
import numpy as np

PROBE_PX = 16


def drawable(text: str) -> str:
    """The text, less only those accents that the font cannot put on their letters."""
    return text if text.isascii() else "".join(map(_nearest_letter, text))


@cache
def _nearest_letter(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    plainer = (unicodedata.normalize("NFC", parts[:count]) for count in range(len(parts), 0, -1))
    return next((candidate for candidate in plainer if _drawn(candidate) != _drawn("?")), letter)


def _drawn(letter: str) -> bytes:
    image = np.zeros((2 * PROBE_PX, 2 * PROBE_PX), np.uint8)
    cv2.putText(image, letter, (0, PROBE_PX), (255,), cv2.FontFace("sans"), PROBE_PX)
    return image.tobytes()
