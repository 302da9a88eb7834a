"""Which packet of a file holds which frame, and when it is shown. Found without decoding."""

import hashlib
import re
from contextlib import suppress
from dataclasses import dataclass

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags

from aspogamo.errors import InputError
from aspogamo.video.h264 import Coding, Headers

LONGEST_H = 6  # a final with extra time, penalties and its studio hours takes about four
MOST_FRAMES = LONGEST_H * 3600 * 60
CLOCK_RESET_S = 3600.0  # in a transport stream, a longer leap is a new clock; a shorter one is lost signal
GLITCH_PACKETS = 25  # a leap that is taken back within this many is a damaged timestamp
SHORTEST_STEP_S = 1e-3  # frames stamped alike are set this far apart, so that time always moves on
USUAL_STEP_RATIO = 2.5  # longer steps than this many median steps are gaps, and do not count towards the frame rate
FALLBACK_RATE_HZ = 25.0  # of a single frame
MISSING_S = 1.0  # headers overstate, and recorders drop, a few frames; more is worth telling
NOT_SHOWN = -1

_FLAGS = [(name, bool) for name in ("key", "hidden", "bad", "second_field", "reference")]
_PACKET = np.dtype(
    [("pts", float), ("dts", float), ("byte", np.int64), ("size", np.int32), *_FLAGS, ("refresh_frames", float)]
)


@dataclass(frozen=True, eq=False)
class Index:
    """Packets count in the order of the file, frames in the order of showing."""

    start_s: float  # on the file's own clock
    times_s: np.ndarray  # by frame, from 0
    packet_of_frame: np.ndarray  # the later, where each of its fields has one
    is_reference: np.ndarray  # by frame: whether others are decoded from it, or that is unknown
    frame_of_packet: np.ndarray  # NOT_SHOWN where an edit list hides it, or it precedes the first key frame
    key_packets: np.ndarray
    key_frames: np.ndarray  # for each key packet, the first frame that can be decoded from it
    key_stamps: np.ndarray  # in the stream's time base
    key_bytes: np.ndarray
    bits_per_frame: float
    order_is_known: bool  # AVI stamps packets in the order of the file, whatever the order of showing
    content_key: str
    damage: list[str]

    def key_before(self, frames: np.ndarray) -> np.ndarray:
        """For each frame, the place in `key_packets` from which to decode it."""
        return np.maximum(np.searchsorted(self.key_frames, frames, side="right") - 1, 0)


def build_index(container: InputContainer, stream: av.VideoStream, name: str) -> Index:
    stated_s = _stated_length_s(container, stream)
    _check_length(name, stated_s)
    all_packets, content_key = _scan(container, stream, name)
    # From here on, a frame's first field stands for both.
    firsts = np.flatnonzero(~all_packets["second_field"])
    packets, packet_counts = all_packets[firsts], np.diff(firsts, append=len(all_packets))
    packets["bad"] |= all_packets["bad"][firsts + packet_counts - 1]
    if not packets["key"].any():
        raise InputError(f"{name} holds no picture that can be decoded")
    stamps = np.where(np.isnan(packets["pts"]), packets["dts"], packets["pts"])
    stamps_s = _filled(stamps, name) * float(stream.time_base or 0)
    if has_loose_clock(container):
        stamps_s = _one_clock(stamps_s, _filled(packets["dts"], name) * float(stream.time_base or 0))

    first_key = int(np.argmax(packets["key"]))
    shown = ~packets["hidden"] & (stamps_s >= stamps_s[first_key]) & (np.arange(len(packets)) >= first_key)
    shown[-1] &= ~packets["bad"][-1]  # the file ends within it
    if not shown.any():
        raise InputError(f"{name} holds no picture that can be decoded")
    packet_of_frame = np.flatnonzero(shown)[np.argsort(stamps_s[shown], kind="stable")]
    frame_of_packet = np.full(len(packets), NOT_SHOWN)
    frame_of_packet[packet_of_frame] = np.arange(len(packet_of_frame))
    shown_s = stamps_s[packet_of_frame]
    times_s = _strictly_rising(shown_s - shown_s[0])
    _check_length(name, times_s[-1])

    key_packets = np.flatnonzero(packets["key"])
    return Index(
        start_s=float(shown_s[0]),
        times_s=times_s,
        packet_of_frame=(firsts + packet_counts - 1)[packet_of_frame],
        is_reference=packets["reference"][packet_of_frame],
        frame_of_packet=np.repeat(frame_of_packet, packet_counts),
        key_packets=firsts[key_packets],
        key_frames=np.maximum.accumulate(np.searchsorted(shown_s, _whole_from_s(packets, stamps_s))),
        key_stamps=_filled(stamps, name)[key_packets].astype(np.int64),
        key_bytes=packets["byte"][key_packets],
        bits_per_frame=8 * float(all_packets["size"].sum()) / len(packets),
        order_is_known=not stream.codec_context.has_b_frames or bool((np.diff(stamps_s) < 0).any()),
        content_key=content_key,
        damage=_damage(times_s, packets["bad"][packet_of_frame], stated_s),
    )


def has_loose_clock(container: InputContainer) -> bool:
    """Whether the format lets timestamps start again midway, as MPEG-TS does."""
    return Flags.ts_discont in Flags(container.format.flags)


def frame_rate_hz(times_s: np.ndarray) -> float:
    """The mean rate between gaps. Headers cannot be trusted for it: interlaced files state their field rate."""
    steps_s = np.diff(times_s)
    if not len(steps_s):
        return FALLBACK_RATE_HZ
    return round(float(1 / steps_s[steps_s < USUAL_STEP_RATIO * np.median(steps_s)].mean()), 3)


def clock(time_s: float) -> str:
    """A time as a player's position bar shows it."""
    return f"{int(time_s // 60)}:{int(time_s % 60):02}"


def _scan(container: InputContainer, stream: av.VideoStream, name: str) -> tuple[np.ndarray, str]:
    rows, digest = [], hashlib.sha256()
    headers = Headers(stream.codec_context.extradata or b"") if stream.codec_context.name == "h264" else None
    with suppress(av.FFmpegError):  # what precedes an unreadable part is kept; `_damage` tells of the rest
        for packet in container.demux(stream):
            if packet.size:
                digest.update(packet)
                flags = packet.is_keyframe, packet.is_discard, packet.is_corrupt
                coding = headers.read(memoryview(packet)) if headers else Coding()
                rows.append((packet.pts, packet.dts, packet.pos or 0, packet.size, *flags, *coding))
            if len(rows) > MOST_FRAMES:
                raise InputError(f"{name} has over {MOST_FRAMES:,} frames, the most that is read; split it")
    packets = np.array(rows, _PACKET)
    digest.update(packets["pts"].tobytes() + packets["hidden"].tobytes())
    digest.update(np.flatnonzero(packets["second_field"]).tobytes())
    return packets, digest.hexdigest()


def _whole_from_s(packets: np.ndarray, stamps_s: np.ndarray) -> np.ndarray:
    """For each key packet, when decoding from it first gives a whole picture: later, if it only starts a refresh."""
    refresh_frames, references = packets["refresh_frames"][packets["key"]], np.cumsum(packets["reference"])
    refreshed = np.searchsorted(references, references[packets["key"]] + refresh_frames)
    # A picture shown after all that are decoded by then is also decoded after them.
    after_s = np.append(np.maximum.accumulate(stamps_s), np.inf) + SHORTEST_STEP_S
    return np.where(refresh_frames > 0, after_s[refreshed], stamps_s[packets["key"]])


def _stated_length_s(container: InputContainer, stream: av.VideoStream) -> float:
    """The header's length; 0 where there is none worth believing."""
    if has_loose_clock(container):
        return 0.0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    # Matroska states when the file ends, sound included, and in a tag when each stream does.
    end_s = (container.duration or 0) / av.time_base
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        end_s = 3600 * int(tag[1]) + 60 * int(tag[2]) + float(tag[3])
    return end_s - (container.start_time or 0) / av.time_base


def _check_length(name: str, length_s: float) -> None:
    if length_s > LONGEST_H * 3600:
        raise InputError(f"{name} lasts {length_s / 3600:.1f} hours and the limit is {LONGEST_H}; split it")


def _filled(stamps: np.ndarray, name: str) -> np.ndarray:
    """Timestamps, with those missing placed between their neighbours."""
    known = np.flatnonzero(~np.isnan(stamps))
    if not len(known):
        raise InputError(f"{name} has no timestamps; copy it into an MP4 or MKV file")
    return np.interp(np.arange(len(stamps)), known, stamps[known])


def _one_clock(shown_s: np.ndarray, decoded_s: np.ndarray) -> np.ndarray:
    """Join the pieces of a stream whose clock starts again, each a frame after the one before."""
    steps_s = np.diff(decoded_s)
    soon_s = decoded_s[np.minimum(np.arange(len(steps_s)) + GLITCH_PACKETS, len(steps_s))] - decoded_s[:-1]
    is_glitch = (steps_s > MISSING_S) & (soon_s < steps_s)
    pieces = np.split(shown_s, np.flatnonzero((steps_s < 0) | (steps_s > CLOCK_RESET_S) | is_glitch) + 1)
    for number in range(1, len(pieces)):
        pieces[number] = pieces[number] - pieces[number].min() + pieces[number - 1].max() + np.median(steps_s)
    return np.concatenate(pieces)


def _strictly_rising(times_s: np.ndarray) -> np.ndarray:
    least_s = SHORTEST_STEP_S * np.arange(len(times_s))
    return np.round(np.maximum.accumulate(times_s - least_s) + least_s, 6)


def _damage(times_s: np.ndarray, bad: np.ndarray, stated_s: float) -> list[str]:
    messages = []
    if bad.any():
        messages.append(f"{bad.sum()} frames are damaged, the first at {clock(times_s[bad][0])}")
    steps_s = np.diff(times_s)
    if (gaps := steps_s > MISSING_S).any():
        messages.append(
            f"{steps_s[gaps].sum():.0f} s of pictures are missing, the first at {clock(times_s[:-1][gaps][0])}"
        )
    if stated_s - times_s[-1] > MISSING_S:
        messages.append(
            f"the pictures end early, at {clock(times_s[-1])} of the {clock(stated_s)} that the file states"
        )
    return messages
