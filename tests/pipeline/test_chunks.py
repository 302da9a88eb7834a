from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aspogamo.pipeline.chunks import LONGEST_CHUNK_S, analysed_frames, plan_chunks


def video_of(times_s, rate_hz, key_step=50, reference_step=1):
    frames = np.arange(len(times_s))
    return SimpleNamespace(
        times_s=times_s, frame_rate_hz=rate_hz, key_frames=frames[::key_step], is_reference=frames % reference_step == 0
    )


@pytest.mark.parametrize(("rate_hz", "reference_step"), [(25, 2), (25, 3), (29.97, 2), (50, 2)])
def test_frames_that_are_decoded_anyway_are_chosen(rate_hz, reference_step):
    times_s = np.arange(1000) / rate_hz
    plain = analysed_frames(video_of(times_s, rate_hz), range(11, 900), 8.3)
    chosen = analysed_frames(video_of(times_s, rate_hz, reference_step=reference_step), range(11, 900), 8.3)
    assert not (chosen[1:-1] % reference_step).any()
    assert np.abs(plain[:, None] - chosen).min(axis=1).max() <= 1
    assert abs(len(chosen) - len(plain)) <= 2


@pytest.mark.parametrize(("rate_hz", "step"), [(23.976, 3), (25, 3), (29.97, 4), (50, 6), (60, 7), (5, 1)])
def test_about_eight_frames_a_second_are_analysed(rate_hz, step):
    analysed = analysed_frames(video_of(np.arange(1000) / rate_hz, rate_hz), range(10, 900), 8.3)
    assert analysed.tolist() == sorted({*range(10, 900, step), 899})


def test_a_variable_frame_rate_is_analysed_evenly_in_time():
    times_s = np.cumsum(np.r_[np.full(500, 0.02), np.full(100, 0.06)])
    analysed = analysed_frames(video_of(times_s, 50), range(600), 8.3)
    assert np.diff(times_s[analysed])[1:-1] == pytest.approx(0.12, abs=0.041)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 500), st.integers(1, 9000), st.sampled_from([25, 29.97, 50]), st.integers(1, 400))
def test_chunks_cover_each_analysed_frame_once(first, count, rate_hz, key_step):
    video, frames = video_of(np.arange(first + count) / rate_hz, rate_hz, key_step), range(first, first + count)
    chunks = plan_chunks(video, frames, 8.3)
    own = [chunk.frames[chunk.lead_in :] for chunk in chunks]
    assert np.concatenate(own).tolist() == analysed_frames(video, frames, 8.3).tolist()
    assert all(chunk.lead_in >= 3 for chunk in chunks[1:])
    assert max(each[-1] - each[0] for each in own) / rate_hz < 1.3 * LONGEST_CHUNK_S
