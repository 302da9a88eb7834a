from types import SimpleNamespace

import numpy as np
import pytest

from aspogamo.pipeline.sampling import picture_count, read_pictures, spread_frames
from aspogamo.threads import Threads
from aspogamo.video.picture import Picture


def video_of(key_frames):
    def pictures(frames):
        return (Picture.from_bgr(np.zeros((1080, 1920, 3), np.uint8), frame) for frame in frames)

    return SimpleNamespace(key_frames=np.array(key_frames), frame_rate_hz=25, size_px=(1920, 1080), pictures=pictures)


def test_each_part_gives_a_key_frame_or_else_its_middle_unless_nearly_all_have_one():
    assert spread_frames(video_of([0, 104, 140, 190, 400]), range(400), 4) == [0, 140, 250, 350]
    assert spread_frames(video_of([0, 140, 390]), range(400), 4) == [0, 140, 390]
    assert spread_frames(video_of([0]), range(5, 8), 8) == [5, 6, 7]


@pytest.mark.parametrize(
    ("length_s", "key_every_s", "count"), [(10, 2, 8), (30, 2, 12), (180, 10, 24), (5400, 10, 120)]
)
def test_longer_videos_give_more_pictures_as_far_as_their_key_frames_go(length_s, key_every_s, count):
    assert picture_count(video_of(range(0, 25 * length_s, 25 * key_every_s)), range(25 * length_s)) == count


@pytest.mark.parametrize("threads", [1, 3])
def test_many_pictures_come_in_order_and_take_little_room(threads):
    frames = list(range(7, 420, 10))
    pictures = read_pictures(video_of(range(0, 420, 25)), frames, Threads(threads))
    assert [picture.frame for picture in pictures] == frames
    assert {picture._planes[0].shape for picture in pictures} == {(540, 960, 3)}
