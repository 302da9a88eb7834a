"""Awkward files, made on the spot. Each frame shows its own number as a bar code."""

import pickle
import tracemalloc
import wave
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from aspogamo.errors import InputError
from aspogamo.video.reader import Video, read_still
from aspogamo.video.writer import write_video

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
