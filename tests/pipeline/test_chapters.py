"""A recording in several files, with lost signal, at the wrong speed."""

import av
import numpy as np
import pytest

import aspogamo


def write_chapter(source, path, frames, delay_s):
    """As a transport stream at half speed."""
    with av.open(str(source)) as old, av.open(str(path), "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for place, packet in enumerate(old.demux()):
            if place in frames:
                shift = round(delay_s / packet.time_base)
                packet.pts, packet.dts, packet.stream = 2 * packet.pts + shift, 2 * packet.dts + shift, stream
                new.mux(packet)
    return path


@pytest.fixture(scope="module")
def run(sample_video, tmp_path_factory):
    folder = tmp_path_factory.mktemp("chapters")
    parts = [(range(50), 10), (range(50, 100), 10), (range(100, 150), 190)]
    chapters = [write_chapter(sample_video, folder / f"{n}.ts", *part) for n, part in enumerate(parts)]
    aspogamo.track(chapters, folder / "out", joined=True, true_fps=25, start=1, end="3:10", rate_hz=5, workers=1)
    return aspogamo.Run(folder / "out")


def test_only_lost_signal_is_a_break(run):
    assert len(run.match.periods) == 1
    assert [4 < time_s < 94 for time_s in run.match.breaks_s] == [True]
    players = run.tracking.query("team != 'ball' and time_s < 4")
    steps = players.groupby("player", observed=True)[["x", "y"]].diff()
    assert np.hypot(steps.x, steps.y).max() < 2


def test_times_are_given_as_a_player_shows_them_and_written_in_true_seconds(run):
    assert run.camera["time_s"].agg(["min", "max"]).tolist() == pytest.approx([0.52, 94.96], abs=0.05)
    assert not run.tracking["time_s"].between(4, 93.8, inclusive="neither").any()


def test_the_video_reopens_as_it_was_tracked(run):
    assert run.video.times_s[run.camera["frame"]] == pytest.approx(run.camera["time_s"], abs=1e-3)
