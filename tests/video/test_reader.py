"""Awkward files, made on the spot. Each frame shows its own number as a bar code."""

import pickle
import shutil
import subprocess
import tracemalloc
import wave
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from aspogamo.errors import InputError
from aspogamo.video.h264 import Headers
from aspogamo.video.reader import Video, read_still
from aspogamo.video.writer import Encoding, write_video

BITS = 8
CODEC_OPTIONS = {
    "libx264": {"preset": "veryfast", "x264-params": "keyint=12:scenecut=0:bframes=3:b-adapt=0"},
    "libx265": {"preset": "ultrafast", "x265-params": "keyint=12:scenecut=0:log-level=none:pools=none"},
    "libsvtav1": {"preset": "12", "g": "12", "svtav1-params": "lp=1"},
    "libvpx-vp9": {"deadline": "realtime", "g": "12"},
    "mpeg2video": {"g": "12", "bf": "2"},
    "mpeg4": {"g": "12", "bf": "2"},
}


def bar_code(number, size=(128, 72)):
    bits = np.array([[40 + 180 * (number >> bit & 1) for bit in range(BITS)]], np.uint8)
    return cv2.cvtColor(cv2.resize(bits, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR)


def number_in(picture):
    bits = cv2.resize(picture.grey(128), (BITS, 1), interpolation=cv2.INTER_AREA)[0] > 128
    return int(bits @ 2 ** np.arange(BITS))


def encode(path, frames=40, codec="libx264", rate=25, pixels="yuv420p", stamps=None, options=(), prepare=None):
    frames = [bar_code(number) for number in range(frames)] if isinstance(frames, int) else frames
    muxing = {"movflags": "faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", container_options=muxing) as container:
        stream = container.add_stream(codec, rate, options=CODEC_OPTIONS.get(codec, {}) | dict(options))
        stream.height, stream.width, stream.pix_fmt = *frames[0].shape[:2], pixels
        stream.codec_context.thread_count = 1
        if prepare:
            prepare(stream)
        for bgr, stamp in zip(frames, range(len(frames)) if stamps is None else stamps, strict=True):
            frame = av.VideoFrame.from_ndarray(bgr, format="bgr24")
            frame.pts, frame.time_base = int(stamp), 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def remux(source, destination, change):
    with av.open(str(source)) as old, av.open(str(destination), "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for place, packet in enumerate(packet for packet in old.demux() if packet.size):
            if change(place, packet) is not False:
                packet.stream = stream
                new.mux(packet)
    return destination


def assert_shows(video, numbers):
    """Straight through, in steps, and by seeking to scattered frames."""
    numbers = list(numbers)
    assert video.frame_count == len(numbers)
    assert [number_in(picture) for picture in video.pictures()] == numbers
    random = np.random.default_rng(0)
    scattered = [np.sort(random.choice(len(numbers), count, replace=False)) for count in (1, 1, 2, 3, 5, 9)]
    for frames in (range(1, len(numbers), 3), [len(numbers) - 1], video.key_frames, *scattered):
        found = [(picture.frame, number_in(picture)) for picture in video.pictures(frames)]
        assert found == [(frame, numbers[frame]) for frame in frames]


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.mp4", "libx264", "yuv420p"),
        ("a.mkv", "libx264", "yuv420p"),
        ("a.mov", "libx264", "yuv422p"),
        ("a.ts", "libx264", "yuv420p"),
        ("a.avi", "libx264", "yuv420p"),
        ("a.flv", "libx264", "yuv420p"),
        ("a.mp4", "libx264", "yuv420p10le"),
        ("a.mp4", "libx265", "yuv420p"),
        ("a.ts", "libx265", "yuv420p"),
        ("a.mkv", "libx265", "yuv420p10le"),
        ("a.mp4", "libsvtav1", "yuv420p"),
        ("a.mkv", "libsvtav1", "yuv420p10le"),
        ("a.webm", "libvpx-vp9", "yuv420p"),
        ("a.ts", "mpeg2video", "yuv420p"),
        ("a.mpg", "mpeg2video", "yuv420p"),
        ("a.avi", "mpeg4", "yuv420p"),
        ("a.mov", "prores", "yuv422p10le"),
        ("a.mov", "png", "rgb24"),
    ],
)
def test_frames_have_one_number_however_they_are_reached(tmp_path, name, codec, pixels):
    video = Video(encode(tmp_path / name, codec=codec, pixels=pixels))
    assert_shows(video, range(40))
    assert video.times_s == pytest.approx(np.arange(40) / 25, abs=1e-3)
    assert video.damage == []


def test_pictures_that_depend_on_the_previous_group_are_found(tmp_path):
    options = {"x264-params": "keyint=10:scenecut=0:bframes=3:b-adapt=0:open-gop=1"}
    assert_shows(Video(encode(tmp_path / "open.mp4", options=options)), range(40))


@pytest.mark.parametrize("rate", [25, Fraction(30000, 1001), 50, 60])
@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_the_frame_rate_comes_from_the_timestamps(tmp_path, name, rate):
    assert Video(encode(tmp_path / name, rate=rate)).frame_rate_hz == pytest.approx(float(rate), rel=1e-3)


@pytest.mark.parametrize("size", [(640, 360), (854, 480), (1920, 1080), (3840, 2160)])
def test_every_size_can_be_worked_on_at_one_width(tmp_path, size):
    path = encode(tmp_path / "a.mp4", [bar_code(77, size)], options={"preset": "ultrafast"})
    picture = Video(path).picture(0)
    assert (picture.size_px, picture.bgr(960).shape, number_in(picture)) == (size, (540, 960, 3), 77)


def test_a_variable_frame_rate_keeps_each_frames_own_time(tmp_path):
    stamps = np.cumsum(np.random.default_rng(0).choice([2, 3, 4, 30], 40, p=[0.3, 0.3, 0.3, 0.1]))
    video = Video(encode(tmp_path / "a.mp4", rate=100, stamps=stamps))
    assert video.times_s == pytest.approx((stamps - stamps[0]) / 100)
    assert_shows(video, range(40))


def test_frames_hidden_by_an_edit_list_are_not_counted(tmp_path):
    def start_earlier(_, packet):
        shift = round(Fraction(17, 25) / packet.time_base)
        packet.pts, packet.dts = packet.pts - shift, packet.dts - shift

    path = remux(encode(tmp_path / "whole.mp4"), tmp_path / "trimmed.mp4", start_earlier)
    with av.open(str(path)) as container:
        assert container.streams.video[0].frames == 40
    video = Video(path)
    assert_shows(video, range(17, 40))
    assert (video.times_s[0], video.damage) == (0, [])


def test_a_recording_that_starts_between_key_frames_counts_from_the_first(tmp_path):
    path = remux(encode(tmp_path / "whole.ts"), tmp_path / "late.ts", lambda place, _: place >= 5)
    assert_shows(Video(path), range(12, 40))


def test_a_change_of_size_and_clock_midway_changes_neither(tmp_path):
    first = encode(tmp_path / "first.ts", 20)
    second = encode(tmp_path / "second.ts", [bar_code(number, (256, 144)) for number in range(20, 40)])
    (tmp_path / "both.ts").write_bytes(first.read_bytes() + second.read_bytes())
    video = Video(tmp_path / "both.ts")
    assert_shows(video, range(40))
    assert video.times_s == pytest.approx(np.arange(40) / 25)
    assert video.picture(30).bgr().shape == (72, 128, 3)


def test_interlaced_video_has_no_combs_and_its_frame_rate(tmp_path):
    combed = np.full((72, 128, 3), 40, np.uint8)
    combed[0::2, 20:40] = combed[1::2, 80:100] = 220  # something that moved between the two fields
    options = {"flags": "+ildct+ilme", "crf": "10", "x264-params": "tff=1"}
    video = Video(encode(tmp_path / "a.ts", [combed] * 10, options=options))
    grey = video.picture(4).grey()
    assert (video.frame_count, video.frame_rate_hz) == (10, 25)
    assert grey[:, 22:38].min() > 200
    assert grey[:, 82:98].max() < 60


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_is_applied_as_opencv_applies_it(tmp_path, turns):
    stored = np.ascontiguousarray(np.rot90(bar_code(3), -turns))
    path = encode(tmp_path / "a.mp4", [stored] * 2, prepare=lambda stream: stream.set_display_rotation(90 * turns))
    picture = Video(path).picture(0)
    assert (picture.size_px, number_in(picture)) == ((128, 72), 3)
    assert np.abs(cv2.VideoCapture(str(path)).read()[1].astype(int) - picture.bgr()).mean() < 4


def test_anamorphic_pixels_are_made_square_and_boxes_map_back(tmp_path):
    def stretch(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    video = Video(encode(tmp_path / "a.mp4", [bar_code(5, (96, 72))], prepare=stretch))
    assert (video.size_px, video.picture(0).bgr().shape) == ((128, 72), (72, 128, 3))
    assert video.to_stored_boxes(np.array([[64, 10, 16, 20]])).tolist() == [[48, 10, 12, 20]]
    assert video.from_stored_boxes(np.array([[48, 10, 12, 20]])).tolist() == [[64, 10, 16, 20]]


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("colour_range", [1, 2])
@pytest.mark.parametrize(("code", "red_share", "blue_share"), [(1, 0.2126, 0.0722), (6, 0.299, 0.114)])
def test_colours_follow_the_files_matrix_and_range(tmp_path, pixels, colour_range, code, red_share, blue_share):
    blue, green, red = colour = np.array([50, 160, 210])
    luma = red_share * red + blue_share * blue + (1 - red_share - blue_share) * green
    chroma = np.array([(blue - luma) / (1 - blue_share), (red - luma) / (1 - red_share)]) / 2
    levels = [luma, *(128 + chroma)] if colour_range == 2 else [16 + luma * 219 / 255, *(128 + chroma * 224 / 255)]
    with av.open(str(tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("libx264", 25, options={"qp": "0"})
        stream.width, stream.height, stream.pix_fmt = 64, 64, pixels
        stream.codec_context.colorspace, stream.codec_context.color_range = code, colour_range
        frame = av.VideoFrame(64, 64, pixels)
        frame.colorspace, frame.color_range = code, colour_range
        for plane, level in zip(frame.planes, levels, strict=True):
            kind, gain = (np.uint16, 4) if "10" in pixels else (np.uint8, 1)
            np.frombuffer(plane, kind)[:] = round(gain * level)
        container.mux(stream.encode(frame) + stream.encode())
    picture = Video(tmp_path / "a.mp4").picture(0)
    assert picture.bgr().mean(axis=(0, 1)) == pytest.approx(colour, abs=2.5)
    assert picture.grey().mean() == pytest.approx(luma, abs=1.5)


def test_paths_may_hold_any_letters(tmp_path):
    folder = tmp_path / "Málaga – 東京 50% #1"  # noqa: RUF001
    folder.mkdir()
    write_video(folder / "ü.mp4", map(bar_code, range(12)), 25)
    (folder / "ü.png").write_bytes(cv2.imencode(".png", bar_code(9))[1].tobytes())
    assert_shows(Video(folder / "ü.mp4"), range(12))
    assert number_in(read_still(folder / "ü.png")) == 9


def test_written_video_keeps_its_colours_and_rate(tmp_path):
    write_video(tmp_path / "a.mp4", [np.full((71, 129, 3), (50, 160, 210), np.uint8)] * 5, 29.97)
    video = Video(tmp_path / "a.mp4")
    assert (video.size_px, video.frame_count, video.frame_rate_hz) == ((128, 70), 5, 29.97)
    assert video.picture(3).bgr().mean(axis=(0, 1)) == pytest.approx((50, 160, 210), abs=2.5)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_truncated_file_is_read_as_far_as_it_goes_and_says_so(tmp_path, name):
    path = encode(tmp_path / name, 250)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    video = Video(path)
    numbers = [number_in(picture) for picture in video.pictures()]
    assert 100 < len(numbers) < 200
    assert numbers == [round(25 * time_s) for time_s in video.times_s]
    assert video.damage == [
        f"{name}: the pictures end early, at 0:0{numbers[-1] // 25} of the 0:10 that the file states"
    ]


def test_lost_signal_leaves_a_gap_in_time_and_says_so(tmp_path):
    path = remux(encode(tmp_path / "whole.ts", 96), tmp_path / "gap.ts", lambda place, _: not 36 <= place < 84)
    video = Video(path)
    assert_shows(video, [*range(36), *range(84, 96)])
    assert (video.times_s[36], video.frame_rate_hz) == (pytest.approx(84 / 25), 25)
    assert video.damage == ["gap.ts: 2 s of pictures are missing, the first at 0:01"]


def test_a_clock_that_starts_late_is_neither_too_long_nor_cut_short(tmp_path):
    video = Video(encode(tmp_path / "a.mkv", stamps=10 * 3600 * 25 + np.arange(40)))
    assert (video.times_s[-1], video.damage) == (pytest.approx(39 / 25), [])


def test_bad_packets_cost_only_their_own_frames(tmp_path):
    def spoil(place, packet):
        if 12 <= place < 24:
            packet.update(b"\xff" * packet.size)

    video = Video(remux(encode(tmp_path / "whole.mkv"), tmp_path / "spoilt.mkv", spoil))
    found = [number_in(picture) if picture.readable else None for picture in video.pictures()]
    assert found == [*range(12), *[None] * 12, *range(24, 40)]
    assert video.picture(15).bgr().shape == (72, 128, 3)
    assert number_in(video.picture(30)) == 30


def test_memory_does_not_grow_with_the_frames_read(tmp_path):
    video = Video(encode(tmp_path / "a.mp4", 250))
    tracemalloc.start()
    frame_bytes = max(picture.bgr().nbytes for picture in video.pictures())
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 20 * frame_bytes


def test_the_content_key_follows_the_content_and_not_the_name(tmp_path):
    first = Video(encode(tmp_path / "a.mp4")).content_key
    assert Video((tmp_path / "a.mp4").rename(tmp_path / "b.mp4")).content_key == first
    assert Video(encode(tmp_path / "b.mp4", [*map(bar_code, range(39)), bar_code(0)])).content_key != first


def test_a_video_can_be_sent_to_a_worker(tmp_path):
    assert_shows(pickle.loads(pickle.dumps(Video(encode(tmp_path / "a.mp4")))), range(40))


def test_one_file_a_half_reads_as_one_video(tmp_path):
    second = encode(tmp_path / "second.mkv", [bar_code(number, (256, 144)) for number in range(20, 40)])
    video = Video(encode(tmp_path / "first.mp4", 20), second)
    assert_shows(video, range(40))
    assert (video.part_starts.tolist(), video.picture(25).size_px) == ([0, 20], (128, 72))
    assert video.times_s == pytest.approx(np.arange(40) / 25)
    with pytest.raises(InputError, match="differ in shape"):
        Video(second, encode(tmp_path / "square.mp4", [bar_code(0, (72, 72))]))


def test_what_is_not_a_video_is_refused_by_its_cause(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("Line-up\n" * 500)
    (tmp_path / "photo.png").write_bytes(cv2.imencode(".png", bar_code(1))[1].tobytes())
    (tmp_path / "stub.mp4").write_bytes(encode(tmp_path / "a.mp4").read_bytes()[:200])
    with wave.open(str(tmp_path / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    causes = {"missing.mp4": "does not exist", ".": "folder", "empty.mp4": "is empty", "stub.mp4": "damaged|no video"}
    for name, cause in (causes | dict.fromkeys(["notes.txt", "photo.png", "sound.wav"], "not a video")).items():
        with pytest.raises(InputError, match=cause):
            Video(tmp_path / name)
    with pytest.raises(InputError, match="not a picture"):
        read_still(tmp_path / "notes.txt")


def test_sizes_and_lengths_past_the_limits_are_refused(tmp_path):
    with pytest.raises(InputError, match="8200 x 16 pixels and the limit is 8192"):
        Video(encode(tmp_path / "wide.mp4", [bar_code(0, (8200, 16))]))
    with pytest.raises(InputError, match=r"lasts 7\.0 hours and the limit is 6"):
        Video(encode(tmp_path / "long.mkv", 8, rate=1, stamps=3600 * np.arange(8)))


def h264_unit(first_byte, *parts):
    """Text is bits, a number an exponential Golomb code, and bytes start at the next whole byte."""
    bits = ""
    for part in parts:
        if isinstance(part, bytes):
            bits += "0" * (-len(bits) % 8) + "".join(f"{byte:08b}" for byte in part)
        else:
            bits += part if isinstance(part, str) else f"{part + 1:b}".zfill(2 * (part + 1).bit_length() - 1)
    bits += "1".ljust(8 - len(bits) % 8, "0")
    return b"\0\0\1" + bytes([first_byte, *(int(bits[at : at + 8], 2) for at in range(0, len(bits), 8))])


def encode_fields(path, frames, is_whole):
    """H.264 with a packet a field, but for the whole frames. Each bar is one uncompressed macroblock wide."""
    one_scaling_list = "11", *[0] * 16, "0" * 7
    sequence = h264_unit(0x67, f"{100:08b}{30:016b}", 0, 1, 0, 0, "0", *one_scaling_list, 1, 2, 2, "0", 7, 0, "00100")
    parameters = sequence + h264_unit(0x68, 0, 0, "00", 0, 0, 0, "000", 0, 0, 0, "000")
    with av.open(str(path), "w") as container:
        stream = container.add_mux_stream("h264", 25, width=128, height=32, time_base=Fraction(1, 90_000))
        for number in range(frames):
            bars = [(25, bytes([level] * 256 + [128] * 128)) for level in bar_code(number, (BITS, 1))[0, :, 0]]
            for half, structure in enumerate(["0"] if is_whole(number) else ["10", "11"]):
                is_key = number % 10 == half == 0
                header = 0, 7, 0, f"{number % 10:05b}", structure, *((number // 10, "00") if is_key else "0"), 0
                blocks = [part for bar in bars * (3 - len(structure)) for part in bar]
                coded = h264_unit(0x65 if is_key else 0x41, *header, *blocks)
                packet = av.Packet(parameters * is_key + coded)
                packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, 50), is_key
                packet.pts = packet.dts = 2 * number + half
                container.mux(packet)
    return path


@pytest.mark.parametrize("name", ["a.ts", "a.mp4", "a.mkv"])
@pytest.mark.parametrize("whole_frames", [(), (0, 10, 20), (3, 4, 17, 29)])
def test_h264_fields_are_paired_into_frames(tmp_path, name, whole_frames):
    path = encode_fields(tmp_path / "fields.ts", 30, whole_frames.__contains__)
    video = Video(remux(path, tmp_path / name, lambda *_: True))
    assert_shows(video, range(30))
    assert (video.frame_rate_hz, video.size_px) == (25, (128, 32))


@pytest.mark.parametrize(("rows", "pixel_aspect"), [(36, 1), (36, Fraction(1, 2)), (72, 1)])
def test_hevc_fields_get_their_full_height(tmp_path, rows, pixel_aspect):
    def stretch(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(pixel_aspect)

    options = {"x265-params": "interlace=tff:keyint=12:log-level=none:pools=none"}
    fields = [bar_code(number, (128, rows)) for number in range(20)]
    video = Video(encode(tmp_path / "a.ts", fields, "libx265", 50, options=options, prepare=stretch))
    assert_shows(video, range(20))
    assert video.picture(3).bgr().shape == (72, 128, 3)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
@pytest.mark.parametrize("b_frames", [0, 3])
def test_a_gradual_refresh_loses_no_frame_to_a_seek(tmp_path, name, b_frames):
    options = {"x264-params": f"intra-refresh=1:keyint=12:scenecut=0:bframes={b_frames}:b-adapt=0"}
    video = Video(encode(tmp_path / name, 60, options=options))
    assert_shows(video, range(60))
    assert [number_in(video.picture(frame)) for frame in range(60)] == list(range(60))
    assert len(video.key_frames) > 2


def test_damaged_h264_headers_raise_nothing():
    random = np.random.default_rng(0)
    for extradata in (b"", b"\1\0\0\0\3"):
        headers = Headers(extradata)
        for kind in random.choice([1, 5, 6, 7], 2000).tolist():
            unit = bytes([kind]) + (random.integers(0, 256, 40, np.uint8) >> random.integers(9)).astype("B").tobytes()
            packet = (len(unit).to_bytes(4) if extradata else b"\0\0\1") + unit[: random.integers(60)]
            assert headers.read(memoryview(packet)).refresh_frames >= 0


def spliced(folder, delays_s):
    """A transport stream of 12 frames for each delay."""
    whole, parts = encode(folder / "whole.ts", 12 * len(delays_s)), []
    for number, delay_s in enumerate(delays_s):

        def change(place, packet, number=number, delay_s=delay_s):
            shift = round((10 + delay_s) / packet.time_base)
            packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
            return place // 12 == number

        parts.append(remux(whole, folder / f"{number}.ts", change))
    (folder / "all.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    return folder / "all.ts", parts


@pytest.mark.parametrize(
    ("delays_s", "gap_s", "restarts"),
    [((0, 90, 90), 90, [0, 12]), ((0, 5, 5), 5, [0]), ((0, 30_000, 30_000), 0, [0]), ((0, 900, 0), 0, [0])],
)
def test_a_leap_of_the_clock_is_a_gap_unless_it_is_huge_or_taken_back(tmp_path, delays_s, gap_s, restarts):
    video = Video(spliced(tmp_path, delays_s)[0])
    assert_shows(video, range(36))
    assert video.times_s == pytest.approx(np.arange(36) / 25 + gap_s * (np.arange(36) >= 12))
    assert video.restarts.tolist() == restarts


def test_chapters_run_on_and_keep_the_time_of_one_that_is_missing(tmp_path):
    chapters = spliced(tmp_path, (0, 0, 20))[1]
    video = Video(*chapters, joined=True)
    assert_shows(video, range(36))
    assert video.times_s == pytest.approx(np.arange(36) / 25 + 20 * (np.arange(36) >= 24))
    assert (video.part_starts.tolist(), video.restarts.tolist()) == ([0], [0, 24])
    assert video.damage == ["20 s of pictures are missing before 2.ts"]
    assert Video(*chapters).restarts.tolist() == [0, 12, 24]


def test_the_true_frame_rate_sets_the_times(tmp_path):
    video = Video(encode(tmp_path / "a.mp4"), true_fps=50)
    assert (video.frame_rate_hz, video.speed, video.picture(10).time_s) == (50, 0.5, pytest.approx(0.2))


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize(("transfer", "white_cd_m2"), [("smpte2084", 150), ("arib-std-b67", 150)])
def test_hdr_has_the_colours_of_the_ordinary_video_that_it_was_made_from(tmp_path, transfer, white_cd_m2):
    colours = np.array([[(50, 130, 70), (40, 40, 190), (170, 70, 40), (30, 30, 30), (128,) * 3, (255,) * 3]], np.uint8)
    write_video(tmp_path / "sdr.mp4", [colours.repeat(64, axis=0).repeat(32, axis=1)], 25, Encoding(crf=1))
    to_hdr = f"zscale=p=bt2020:m=bt2020nc:t={transfer}:npl={white_cd_m2},format=yuv420p10le"
    tags = ["-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc"]
    subprocess.run(["ffmpeg", "-i", "sdr.mp4", "-vf", to_hdr, *tags, "-qp", "0", "hdr.mp4"], cwd=tmp_path, check=True)
    picture = Video(tmp_path / "hdr.mp4").picture(0).kept()
    bgr, grey = picture.bgr()[32, 16::32], picture.grey()[32, 16::32]
    assert np.abs(bgr[:5] - colours[0, :5].astype(int)).max() <= 12
    assert grey[3:5].tolist() == pytest.approx([30, 128], abs=4)
    assert min(*bgr[5], grey[5]) > 225
