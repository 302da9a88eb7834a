"""What only the headers inside H.264 packets tell: which hold half a frame, and when a gradual refresh is complete.

The syntax is that of ITU-T H.264, section 7.3 and annex D.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

SLICES, SEI, SEQUENCE = (1, 5), 6, 7  # kinds of NAL unit
RECOVERY_POINT = 6  # a kind of SEI message
PROFILES_WITH_CHROMA_FORMAT = {44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244}
START_CODE = re.compile(b"\0\0\1")
SLICE_HEADER_BYTES, OTHER_HEADER_BYTES = 16, 1024  # enough for the fields that are read


class Coding(NamedTuple):
    """How one packet is coded. The defaults stand for other codecs."""

    is_second_field: bool = False  # it completes the frame of the packet before
    is_reference: bool = True
    refresh_frames: int = 0  # decoded from here, pictures are whole only after this many more reference frames


class Headers:
    """Reads a stream's packets, in the order of the file."""

    def __init__(self, extradata: bytes) -> None:
        self._length_bytes = 0  # before each unit, as in MP4; none where start codes part them
        self._has_fields, self._plane_bits, self._frame_number_bits = False, 0, 0
        self._first_field: tuple[int, int] | None = None  # the frame number and parity of one that awaits its second
        with suppress(IndexError):
            if extradata[0] == 1:
                self._length_bytes = extradata[4] % 4 + 1
                self._read_sequence(_Bits(extradata[9:]))
            else:
                self.read(memoryview(extradata))

    def read(self, packet: memoryview) -> Coding:
        refresh_frames = 0
        with suppress(IndexError):  # a damaged header
            for unit in self._units(packet):
                kind = unit[0] % 32
                if kind == SEQUENCE:
                    self._read_sequence(_Bits(unit[1:OTHER_HEADER_BYTES]))
                elif kind == SEI:
                    refresh_frames = refresh_frames or _refresh_frames(unit[1:OTHER_HEADER_BYTES])
                elif kind in SLICES:
                    is_second = self._has_fields and self._completes_frame(_Bits(unit[1:SLICE_HEADER_BYTES]))
                    return Coding(is_second, unit[0] >= 32, refresh_frames)
        return Coding()

    def _units(self, packet: memoryview) -> Iterator[memoryview]:
        if not self._length_bytes:
            start = START_CODE.search(packet)
            while start:
                # A slice is the last that is read, so its end is not looked for.
                is_slice = packet[start.end()] % 32 in SLICES
                following = None if is_slice else START_CODE.search(packet, start.end())
                yield packet[start.end() : following.start() if following else None]
                start = following
            return
        while packet:
            end = self._length_bytes + int.from_bytes(packet[: self._length_bytes])
            yield packet[self._length_bytes : end]
            packet = packet[end:]

    def _completes_frame(self, bits: "_Bits") -> bool:
        bits.skip_codes(3)
        bits.fixed(self._plane_bits)
        frame_number = bits.fixed(self._frame_number_bits)
        field = (frame_number, bits.fixed(1)) if bits.fixed(1) else None
        is_second = field is not None and self._first_field == (frame_number, 1 - field[1])
        self._first_field = None if is_second else field
        return is_second

    def _read_sequence(self, bits: "_Bits") -> None:
        profile, plane_bits = bits.fixed(24) >> 16, 0
        bits.skip_codes(1)
        if profile in PROFILES_WITH_CHROMA_FORMAT:
            is_444 = bits.code() == 3
            plane_bits = 2 * bits.fixed(is_444)
            bits.skip_codes(2)
            bits.fixed(1)
            for number in range((12 if is_444 else 8) * bits.fixed(1)):
                _skip_scaling_list(bits, (16 if number < 6 else 64) * bits.fixed(1))
        frame_number_bits, order_kind = bits.code() + 4, bits.code()
        if order_kind == 0:
            bits.skip_codes(1)
        elif order_kind == 1:
            bits.fixed(1)
            bits.skip_codes(2)
            bits.skip_codes(bits.code())
        bits.skip_codes(1)
        bits.fixed(1)
        bits.skip_codes(2)
        self._has_fields, self._plane_bits, self._frame_number_bits = not bits.fixed(1), plane_bits, frame_number_bits


class _Bits:
    """Raises IndexError past the end."""

    def __init__(self, escaped: bytes | memoryview) -> None:
        content = bytes(escaped).replace(b"\0\0\3", b"\0\0")
        self._value, self.left = int.from_bytes(content), 8 * len(content)

    def fixed(self, count: int) -> int:
        if count > self.left:
            raise IndexError
        self.left -= count
        value, self._value = self._value >> self.left, self._value & ((1 << self.left) - 1)
        return value

    def code(self) -> int:
        """An exponential Golomb code."""
        return self.fixed(2 * (self.left - self._value.bit_length()) + 1) - 1

    def skip_codes(self, count: int) -> None:
        for _ in range(count):
            self.code()


def _skip_scaling_list(bits: _Bits, length: int) -> None:
    scale = 8
    for _ in range(length):
        code = bits.code()
        scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256
        if not scale:
            return


def _refresh_frames(messages: memoryview) -> int:
    bits = _Bits(messages)

    def number() -> int:
        total = 0
        while (byte := bits.fixed(8)) == 255:
            total += byte
        return total + byte

    with suppress(IndexError):  # the last message has been passed
        while True:
            kind, size = number(), number()
            if kind == RECOVERY_POINT:
                return bits.code()
            bits.fixed(8 * size)
    return 0
