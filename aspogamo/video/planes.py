"""From the decoder's frame to upright, progressive, 8-bit planes and the matrix that makes them BGR."""

from functools import cache

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorRange

from aspogamo.video.hdr import ToneMap, tone_map

PLANAR_8_BIT = {"yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}
# The shares of red and blue in the brightness.
BT601, BT709, BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
LUMA_SHARES = {1: BT709, 5: BT601, 6: BT601, 9: BT2020, 10: BT2020}  # by the matrix codes of ITU-T H.273
TALLEST_SD_PX = 576  # a file that names no matrix is BT.601 up to here and BT.709 above, as players assume
WIDEST_FRAME = 2.2  # width over height; a field of 4:3 video has 2.7


def planes_of(decoded: VideoFrame, is_field: bool) -> tuple[tuple[np.ndarray, ...], np.ndarray | None, ToneMap | None]:
    """The arguments that `Picture` needs. Ordinary 8-bit video is not copied."""
    if decoded.format.is_rgb or decoded.format.has_palette:
        planes: list[np.ndarray] = [decoded.to_ndarray(format="bgr24", threads=1)]
        to_bgr = None
    else:
        planar = decoded if decoded.format.name in PLANAR_8_BIT else decoded.reformat(format="yuv420p", threads=1)
        planes = [np.asarray(each).reshape(-1, each.line_size)[: each.height, : each.width] for each in planar.planes]
        shares = LUMA_SHARES.get(decoded.colorspace, BT709 if decoded.height > TALLEST_SD_PX else BT601)
        to_bgr = _yuv_to_bgr(*shares, full_range=planar.color_range == ColorRange.JPEG)
    if decoded.interlaced_frame and not is_field:
        planes = [_deinterlaced(plane) for plane in planes]
    if turns := quarter_turns(decoded):
        planes = [np.ascontiguousarray(np.rot90(plane, turns)) for plane in planes]
    return tuple(planes), to_bgr, tone_map(decoded.color_trc, decoded.color_primaries)


def is_lone_field(decoded: VideoFrame, codec: str, pixel_aspect: float) -> bool:
    """HEVC codes each field as a picture of half the height. Some encoders give whole frames the same flag."""
    is_squat = max(pixel_aspect, 1) * decoded.width / decoded.height > WIDEST_FRAME
    return codec == "hevc" and decoded.interlaced_frame and is_squat


def quarter_turns(decoded: VideoFrame) -> int:
    """How often to turn the stored picture anticlockwise to stand it upright."""
    return round(decoded.rotation / 90) % 4


@cache
def _yuv_to_bgr(red_share: float, blue_share: float, full_range: bool) -> np.ndarray:
    """B = Y + 2 (1 - Kb) U, R = Y + 2 (1 - Kr) V and Y = Kr R + Kg G + Kb B, after undoing the range (ITU-T H.273)."""
    blue, red = np.array([1, 2 * (1 - blue_share), 0]), np.array([1, 0, 2 * (1 - red_share)])
    green = ((1, 0, 0) - red_share * red - blue_share * blue) / (1 - red_share - blue_share)
    black, gains = (0, (1.0, 1.0, 1.0)) if full_range else (16, (255 / 219, 255 / 224, 255 / 224))
    linear = np.array([blue, green, red]) * gains
    return np.c_[linear, -linear @ (black, 128, 128)]


def _deinterlaced(plane: np.ndarray) -> np.ndarray:
    """Keep the top field, and fill each row of the other from the rows above and below it."""
    field = plane[0::2]
    whole = np.repeat(field, 2, axis=0)[: len(plane)]
    whole[1 : 2 * len(field) - 1 : 2] = cv2.addWeighted(field[:-1], 0.5, field[1:], 0.5, 0)
    return whole
