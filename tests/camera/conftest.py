"""Rendered pictures with known cameras."""

from types import SimpleNamespace

import numpy as np
import pytest

from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture
from evaluation.rendering.frame import render
from evaluation.rendering.invented import invent_play
from evaluation.rendering.look import Look


@pytest.fixture(scope="session")
def ground_error_m():
    def error(truth, camera, pitch=None):
        """The mean distance, over the pitch in view, from each point to where `camera` puts its pixel."""
        grid = np.mgrid[-52:53:2.0, -34:35:2.0].reshape(2, -1).T
        points = grid[truth.sees(grid) & ((pitch or Pitch()).distance_outside_m(grid) <= 0)]
        return np.hypot(*(camera.scaled_to(truth.size_px).to_ground(truth.project(points)) - points).T).mean()

    return error


@pytest.fixture(scope="session")
def film():
    scene = invent_play(1.0).scene(0.5)

    def video_of(cameras, pitch=None, look=None, rate_hz=8.0, retouch=lambda frame, bgr: bgr):
        """What the pipeline needs of a video, held in memory."""
        frames = [retouch(n, render(one, pitch or Pitch(), scene, look or Look())) for n, one in enumerate(cameras)]

        def picture(frame):
            return Picture.from_bgr(frames[frame], frame, frame / rate_hz)

        return SimpleNamespace(
            path=SimpleNamespace(name="film"),
            size_px=cameras[0].size_px,
            frames=range(len(frames)),
            frame_count=len(frames),
            frame_rate_hz=rate_hz,
            times_s=np.arange(len(frames)) / rate_hz,
            key_frames=[0],
            content_key=str(hash(frames[0].tobytes())),
            picture=picture,
            pictures=lambda wanted: map(picture, wanted),
        )

    return video_of
