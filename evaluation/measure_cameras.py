"""Render clubs' cameras at random, find each unaided, and compare it with the truth.

From the checkout: python -m evaluation.measure_cameras [--seeds 0 4]
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.survey import field_views, find_cameras
from aspogamo.video.picture import Picture
from evaluation.rendering.club_cameras import KINDS
from evaluation.rendering.frame import render
from evaluation.rendering.invented import invent_play
from evaluation.rendering.look import Look

PICTURES, PLAY_S = 5, 20.0
RIGHT_M, WRONG_M = 1.5, 3.0


@dataclass(frozen=True)
class Ground:
    """A pitch of some size, and a camera's pictures of it."""

    pitch: Pitch
    cameras: list[Camera]
    pictures: list[Picture]

    @classmethod
    def drawn(cls, kind: str, seed: int, count: int = PICTURES) -> "Ground":
        """Odd seeds have the lines of smaller pitches too."""
        random = np.random.default_rng([seed, list(KINDS).index(kind)])
        pitch = Pitch(float(random.integers(99, 108)), float(random.integers(63, 70)))
        cameras, play = KINDS[kind](random, pitch, count), invent_play(PLAY_S, pitch, seed)
        look = Look(noise=2, line_opacity=random.uniform(0.55, 0.9), other_lines=seed % 2 == 1)
        scenes = map(play.scene, np.linspace(1, PLAY_S - 1, count))
        frames = [render(camera, pitch, scene, look) for camera, scene in zip(cameras, scenes, strict=True)]
        return cls(pitch, cameras, [Picture.from_bgr(bgr, frame) for frame, bgr in enumerate(frames)])

    def surveyed(self) -> tuple[Rig, list[float]]:
        """The rig found, and the error of each picture that it took."""
        grass = learn_grass([picture.bgr() for picture in self.pictures])
        assert grass is not None
        views = field_views(self.pictures, Calibration(self.pictures[0].size_px, Rig(), grass))
        rig, found = find_cameras(views, None, Rig())
        return rig, [self.error_m(picture.frame, camera) for picture, camera in found]

    def error_m(self, frame: int, camera: Camera) -> float:
        """The median over the pitch in view, which may be turned by half a turn."""
        truth, grid = self.cameras[frame], np.mgrid[-54:55:2.0, -36:37:2.0].reshape(2, -1).T
        points_m = grid[truth.sees(grid) & (self.pitch.distance_outside_m(grid) <= 0)]
        ground_m = np.nan_to_num(camera.scaled_to(truth.size_px).to_ground(truth.project(points_m)), nan=np.inf)
        return min(float(np.median(np.hypot(*(way * ground_m - points_m).T))) for way in (1, -1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 4), help="the first, and one past the last")
    rows = []
    for seed in range(*parser.parse_args().seeds):
        for kind in KINDS:
            errors_m = Ground.drawn(kind, seed).surveyed()[1]
            print(kind, seed, np.round(errors_m, 2), flush=True)
            rows += [(kind, error_m) for error_m in [*errors_m, *[np.nan] * (PICTURES - len(errors_m))]]
    table = pd.DataFrame(rows, columns=["kind", "error_m"])
    table = table.assign(right=100 * (table["error_m"] <= RIGHT_M), wrong=100 * (table["error_m"] > WRONG_M))
    print(table.groupby("kind").agg({"right": "mean", "wrong": "mean", "error_m": "median"}).round(2))


if __name__ == "__main__":
    main()
