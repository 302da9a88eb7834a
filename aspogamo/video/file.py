"""One video file: opening, seeking and decoding no more than is needed."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from aspogamo.errors import InputError
from aspogamo.video.index import NOT_SHOWN, build_index, has_loose_clock
from aspogamo.video.planes import is_lone_field, quarter_turns

LARGEST_SIDE_PX = 8192  # 8K
# Left to itself, FFmpeg also plays text files and follows playlists to other files.
CONTAINERS = "mov,matroska,mpegts,mpeg,avi,flv,mxf,asf,ogg,ivf,wtv,dv,yuv4mpegpipe"
# These know which frames no other depends on. HEVC's flag speaks only for one layer, and AV1's decoder is told once.
SKIPPING_DECODERS = {"h264", "mpeg2video", "mpeg4"}
KEYS_TO_TRY = 5  # for a first picture, before the file counts as unreadable
# H.264 smooths the edges of its blocks, which takes a fifth of the decoding. With this many bits there is little to
# smooth, and the error of leaving it out stays below that of the compression, if key frames clear it this often.
FINE_BITS_PER_PIXEL, FINE_KEY_INTERVAL_S = 0.09, 4.0
NARROWEST_PIXEL = 0.75  # of any frame; a narrower one already allows for a field's missing rows


class VideoFile:
    """A frame has the same number however it is reached. No file is held open between reads."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        check_file(self.path)
        self._location = self.path.resolve()
        with self._open() as container:
            stream = self._stream(container)
            check_size(self.path, stream.width, stream.height)
            pixel_aspect, codec = float(stream.sample_aspect_ratio or 1), stream.codec_context.name
            self._index = build_index(container, stream, str(self.path))
        self.start_s, self.times_s = self._index.start_s, self._index.times_s
        self.frame_count = len(self.times_s)
        self.key_frames = np.unique(self._index.key_frames[self._index.key_frames < self.frame_count])
        self.is_reference, self.damage = self._index.is_reference, self._index.damage

        first = self._first_decoded()
        key_interval_s = np.diff(self.times_s[self.key_frames], append=self.times_s[-1]).mean()
        is_rich = self._index.bits_per_frame >= FINE_BITS_PER_PIXEL * first.width * first.height
        self._is_fine = codec == "h264" and is_rich and key_interval_s <= FINE_KEY_INTERVAL_S
        self.has_lone_fields = is_lone_field(first, codec, pixel_aspect)
        if self.has_lone_fields and pixel_aspect < NARROWEST_PIXEL:
            pixel_aspect *= 2
        stored = first.width, first.height
        square = round(first.width * pixel_aspect), first.height * (2 if self.has_lone_fields else 1)
        check_size(self.path, *square)
        if quarter_turns(first) % 2:
            stored, square = stored[::-1], square[::-1]
        self.size_px: tuple[int, int] = square
        self.stored_size_px = stored
        self.content_key = f"{self._index.content_key[:32]}-{square[0]}x{square[1]}-{quarter_turns(first)}"

    def decoded(self, wanted: np.ndarray, roughly: bool = False) -> Iterator[av.VideoFrame | None]:
        """Each of the ascending frames; None where it is too damaged to decode. See `Video.rough`."""
        decoded_frames = self._decode(wanted, {"skip_loop_filter": "nokey"} if roughly and self._is_fine else None)
        number, decoded = NOT_SHOWN, None
        for frame in wanted.tolist():
            while number < frame:
                number, decoded = next(decoded_frames, (self.frame_count, None))
            yield decoded if number == frame else None

    def _open(self) -> InputContainer:
        try:
            options = {"format_whitelist": CONTAINERS}
            return av.open(str(self._location), container_options=options, metadata_errors="ignore")
        except (FileNotFoundError, PermissionError) as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from error
        except av.FFmpegError as error:
            raise InputError(f"{self.path} is not a video, or is too damaged to open") from error

    def _stream(self, container: InputContainer) -> av.VideoStream:
        """The largest moving picture in the file."""
        streams = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
        if not streams:
            raise InputError(f"{self.path} holds no video")
        streams = [stream for stream in streams if stream.codec_context is not None]
        if not streams:
            raise InputError(f"{self.path} uses a video codec that cannot be decoded; convert it to H.264")
        return max(streams, key=lambda stream: stream.width * stream.height)

    def _first_decoded(self) -> av.VideoFrame:
        for _, decoded in self._decode(self.key_frames[:KEYS_TO_TRY]):
            return decoded
        raise InputError(f"{self.path} holds no picture that can be decoded")

    def _decode(self, wanted: np.ndarray, options: dict[str, str] | None = None) -> Iterator[tuple[int, av.VideoFrame]]:
        """Decoded frames with their numbers: the wanted ones, and those that they depend on."""
        if not len(wanted):
            return
        index = self._index
        keys = index.key_before(wanted)
        last_packets = np.maximum.accumulate(index.packet_of_frame[wanted])
        if not index.order_is_known:
            last_packets = np.append(index.key_packets, len(index.frame_of_packet))[keys + 1] - 1
        # A new run starts wherever that leaves packets out.
        starts = np.flatnonzero(np.r_[True, index.key_packets[keys[1:]] > last_packets[:-1] + 1])
        ends = np.r_[starts[1:], len(wanted)] - 1
        is_wanted = np.zeros(self.frame_count + 1, bool)  # the spare place answers for NOT_SHOWN
        is_wanted[wanted] = True
        with self._open() as container:
            stream = self._stream(container)
            stream.codec_context.thread_count, stream.codec_context.options = 1, options or {}
            for key, last_packet in zip(keys[starts].tolist(), last_packets[ends].tolist(), strict=True):
                frames = index.frame_of_packet[index.key_packets[key] : last_packet + 1]
                packets = zip(frames.tolist(), self._packets_from(container, stream, key), strict=False)
                decode = _decode_stamped if index.order_is_known else _decode_counted
                yield from decode(stream.codec_context, packets, is_wanted)

    def _packets_from(self, container: InputContainer, stream: av.VideoStream, key: int) -> Iterator[av.Packet]:
        """The packets from a key packet on. Seeks land only roughly, so it is known by its place in the file."""
        index = self._index
        for aim in (key, max(key - 1, 0)):
            with suppress(av.FFmpegError):
                if has_loose_clock(container):
                    container.seek(int(index.key_bytes[aim]), unsupported_byte_offset=True)
                else:
                    container.seek(int(index.key_stamps[aim]), stream=stream)
                packets = _packets(container, stream)
                landed = next((packet for packet in packets if (packet.pos or 0) >= index.key_bytes[key]), None)
                if landed is not None and landed.pos == index.key_bytes[key] and landed.is_keyframe:
                    yield from chain([landed], packets)
                    return
        with self._open() as rewound:
            yield from islice(_packets(rewound, self._stream(rewound)), index.key_packets[key], None)


def check_file(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if not path.is_file():
        raise InputError(f"{path} is a folder or a device, not a file")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty")


def check_size(path: Path, width: int, height: int) -> None:
    if max(width, height) > LARGEST_SIDE_PX:
        raise InputError(f"{path} is {width} x {height} pixels and the limit is {LARGEST_SIDE_PX} a side; shrink it")


def _packets(container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    with suppress(av.FFmpegError):
        yield from (packet for packet in container.demux(stream) if packet.size)


def _decode_stamped(
    decoder: av.VideoCodecContext, packets: Iterable[tuple[int, av.Packet]], is_wanted: np.ndarray
) -> Iterator[tuple[int, av.VideoFrame]]:
    """Each frame's number rides through the decoder as its timestamp. Frames that nothing needs are skipped."""

    can_skip = decoder.name in SKIPPING_DECODERS

    def stamped() -> Iterator[av.Packet]:
        for frame, packet in packets:
            decoder.skip_frame = "NONREF" if can_skip and not is_wanted[frame] else "DEFAULT"
            packet.pts, packet.dts = frame, None
            yield packet

    return ((decoded.pts, decoded) for decoded in _run(decoder, stamped()) if decoded.pts is not None)


def _decode_counted(
    decoder: av.VideoCodecContext, packets: Iterable[tuple[int, av.Packet]], is_wanted: np.ndarray
) -> Iterator[tuple[int, av.VideoFrame]]:
    """Where only the decoder knows the order of showing, its pictures take the packets' numbers in turn."""
    waiting: deque[int] = deque()

    def counted() -> Iterator[av.Packet]:
        for frame, packet in packets:
            if frame != NOT_SHOWN and frame not in waiting:  # a frame's two fields give one picture
                waiting.append(frame)
            yield packet

    numbered = ((waiting.popleft(), decoded) for decoded in _run(decoder, counted()) if waiting)
    return ((frame, decoded) for frame, decoded in numbered if is_wanted[frame])


def _run(decoder: av.VideoCodecContext, packets: Iterable[av.Packet]) -> Iterator[av.VideoFrame]:
    """All that the packets decode to, passing over bad ones. Leaves the decoder ready for another run."""
    for packet in chain(packets, [None]):
        with suppress(av.FFmpegError):
            yield from decoder.decode(packet)
    decoder.flush_buffers()
