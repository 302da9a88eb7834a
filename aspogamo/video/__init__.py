"""Decoding, encoding and shots."""

# cv2 must load before av: both wheels bundle xcb libraries under the same names, and the other order hangs imshow.
import cv2  # noqa: F401
