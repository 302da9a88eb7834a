import cv2
import numpy as np
import pytest

from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video
from aspogamo.video.writer import Encoding, write_video


@pytest.fixture(scope="module", params=["bgr", "yuv"])
def ramp(request, tmp_path_factory):
    """Red tells the column and green the row."""
    rows, columns = np.mgrid[:180, :320]
    bgr = np.dstack([np.full_like(rows, 90), 30 + rows, 30 + columns * 0.6]).round().astype(np.uint8)
    if request.param == "bgr":
        return Picture.from_bgr(bgr)
    path = tmp_path_factory.mktemp("ramp") / "a.mp4"
    write_video(path, [bgr], 25, Encoding(crf=1))
    return Video(path).picture(0)


@pytest.mark.parametrize("width", [960, 720, 480, 240])
def test_shrinking_keeps_the_light_of_a_thin_line_wherever_it_falls(width):
    for column in range(600, 608):
        bgr = np.zeros((8, 1920, 3), np.uint8)
        bgr[:, column] = 240
        row = Picture.from_bgr(bgr).grey(width)[0].astype(float)
        assert row.sum() * 1920 / width == pytest.approx(240, rel=0.35)
        assert (row @ (np.arange(width) + 0.5) / row.sum()) * 1920 / width == pytest.approx(column, abs=1920 / width)


def test_a_patch_at_full_size_is_that_part_of_the_whole_and_repeats_the_edge(ramp):
    inside, outside = ramp.bgr_patches(np.array([[101, 33, 40, 50], [-50, 0, 40, 50]]), (40, 50)).astype(int)
    assert np.abs(inside - ramp.bgr()[33:83, 101:141]).max() <= 2
    assert np.abs(outside - ramp.bgr()[:50, :1]).max() <= 2


@pytest.mark.parametrize("seed", range(10))
def test_patches_agree_with_opencv_anywhere(seed):
    random = np.random.default_rng(seed)
    bgr = cv2.blur(random.integers(0, 256, (90, 160, 3), np.uint8), (2, 2))[:, ::-1]
    left, top, width, height = box = np.r_[random.uniform(-20, 100, 2), random.uniform(2, 23, 2)]
    to_whole = np.array([[width / 12, 0, left + (width / 12 - 1) / 2], [0, height / 9, top + (height / 9 - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    expected = cv2.warpAffine(bgr, to_whole, (12, 9), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    assert np.abs(Picture.from_bgr(bgr).bgr_patches(box[None], (12, 9))[0].astype(int) - expected).max() <= 3


def test_patches_are_centred_on_their_boxes_at_any_scale(ramp):
    boxes = np.array([[50.5, 20.25, 8, 16], [100, 40, 48, 96], [200, 100, 16, 32]])
    centres = boxes[:, :2] + boxes[:, 2:] / 2 - 0.5
    colours = ramp.bgr_patches(boxes, (8, 16)).mean(axis=(1, 2))
    assert colours[:, [2, 1]] == pytest.approx(30 + centres * (0.6, 1), abs=1.5)
    assert ramp.bgr_patches(boxes[:0], (8, 16)).shape == (0, 16, 8, 3)


def test_a_kept_copy_is_small_and_has_the_same_coordinates(ramp):
    kept = ramp.kept(160)
    assert kept.size_px == ramp.size_px
    assert sum(plane.nbytes for plane in kept._planes) <= 160 * 90 * 3
    assert np.abs(kept.bgr(160).astype(int) - ramp.bgr(160)).mean() < 1.5
