"""H.264 MP4 files from BGR frames."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc

DEFAULT_CRF = 23  # x264's constant quality: lower is better and larger
KEY_INTERVAL_S = 2  # short enough to seek in
LARGEST_RATE_DENOMINATOR = 1001  # of the NTSC rates
WHOLE, FRAGMENTED = "faststart", "frag_keyframe+empty_moov+default_base_moof"  # a file; a piece of a browser's stream


def write_video(
    path: Path,
    frames: Iterable[np.ndarray],
    rate_hz: float,
    crf: int = DEFAULT_CRF,
    preset: str = "veryfast",
    layout: str = WHOLE,
) -> None:
    """Encode one or more frames of one size, as they come. An odd last row or column is dropped, as 4:2:0 demands."""
    frames = iter(frames)
    first = next(frames)
    height, width = first.shape[0] // 2 * 2, first.shape[1] // 2 * 2
    rate = Fraction(rate_hz).limit_denominator(LARGEST_RATE_DENOMINATOR)
    with av.open(str(path.absolute()), "w", format="mp4", container_options={"movflags": layout}) as container:
        stream = container.add_stream("libx264", rate, options={"crf": str(crf), "preset": preset})
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        encoder = stream.codec_context
        encoder.gop_size = max(1, round(KEY_INTERVAL_S * rate_hz))
        encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        for number, bgr in enumerate(chain([first], frames)):
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(bgr[:height, :width]), format="bgr24").reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG, threads=1
            )
            picture.pts = number
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
