"""H.264 MP4 files from BGR frames."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

KEY_INTERVAL_S = 2  # short enough to seek in
LARGEST_RATE_DENOMINATOR = 1001  # of the NTSC rates
WHOLE, FRAGMENTED = "faststart", "frag_keyframe+empty_moov+default_base_moof"  # a file; a piece of a browser's stream


@dataclass(frozen=True)
class Encoding:
    """x264's settings."""

    crf: int = 23  # constant quality: lower is better and larger
    preset: str = "veryfast"
    params: str = ""  # changes to the preset
    thread_type: str = "SLICE"  # with FRAME, pictures are encoded while the caller makes the next ones


USUAL = Encoding()
# The quickest preset, with the tools that save most for least time: USUAL's quality in under half its time.
QUICK = Encoding(26, "ultrafast", "deblock=1:bframes=3", "FRAME")


def write_video(
    path: Path, frames: Iterable[np.ndarray], rate_hz: float, encoding: Encoding = USUAL, layout: str = WHOLE
) -> None:
    """Encode one or more frames of one size, as they come. An odd last row or column is dropped, as 4:2:0 demands."""
    frames = iter(frames)
    first = next(frames)
    height, width = first.shape[0] // 2 * 2, first.shape[1] // 2 * 2
    rate = Fraction(rate_hz).limit_denominator(LARGEST_RATE_DENOMINATOR)
    with av.open(str(path.absolute()), "w", format="mp4", container_options={"movflags": layout}) as container:
        options = {"crf": str(encoding.crf), "preset": encoding.preset, "x264-params": encoding.params}
        stream = container.add_stream("libx264", rate, options=options)
        stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
        encoder = stream.codec_context
        encoder.gop_size = max(1, round(KEY_INTERVAL_S * rate_hz))
        encoder.thread_type = encoding.thread_type
        encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        to_planes = partial(
            VideoReformatter().reformat, dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        for number, bgr in enumerate(chain([first], frames)):
            whole = av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(bgr[:height, :width]), format="bgr24")
            picture = to_planes(whole, format="yuv420p", threads=1)
            picture.pts = number
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
