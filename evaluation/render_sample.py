#!/usr/bin/env python3
"""Render the sample video and its truth. From the checkout: python -m evaluation.render_sample"""

import argparse
from pathlib import Path

from aspogamo.video.writer import Encoding, write_video
from evaluation.rendering.broadcast import Broadcast, Shot
from evaluation.rendering.cameras import Operator
from evaluation.rendering.invented import invent_play

QUALITY_CRF = 25  # about the sharpness of a streamed broadcast


def sample_broadcast() -> Broadcast:
    """An attack from the centre circle towards the penalty area, with a cut to a close-up and back."""
    operator = Operator(invent_play(16.0))
    return Broadcast([Shot(operator, 1.0, 6.4), Shot(operator, 7.4, 1.2, "close_up"), Shot(operator, 8.6, 4.4)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "sample_videos")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    broadcast = sample_broadcast()
    write_video(folder / "sample.mp4", broadcast.frames(), broadcast.rate_hz, Encoding(QUALITY_CRF, "medium"))
    broadcast.truth().round(2).to_csv(folder / "sample_truth.csv", index=False)
    broadcast.camera_truth().round(4).to_csv(folder / "sample_camera.csv", index=False)


if __name__ == "__main__":
    main()
