"""A simulated detector, and a way to make tables of tracks, both with known truth."""

import numpy as np
import pandas as pd
import pytest

from aspogamo.camera.model import PERSON_HEIGHT_M, Camera
from aspogamo.football.people import APPEARANCE_SIZE, CLASSES, People
from aspogamo.tracking.table import KIT_COLUMNS, LOOK_COLUMNS, TRACK_COLUMNS

FRAME_RATE_HZ, FRAME_STEP = 25, 3


def kit_chances(kits):
    return 0.02 + 0.92 * np.eye(len(CLASSES))[kits]


class Scene:
    times_s = np.arange(200_000) / FRAME_RATE_HZ

    @staticmethod
    def camera(pan_rad=0.0, focal_px=3000.0):
        return Camera(pan_rad, np.arctan2(18, 70), focal_px, (0.0, -70.0, 18.0), (1920, 1080))

    @staticmethod
    def people(camera, points, kits, scores=0.95):
        points = np.array(points, float).reshape(-1, 2)
        feet, count = camera.project(points), len(points)
        heights = feet[:, 1:] - camera.project(points, PERSON_HEIGHT_M)[:, 1:]
        boxes = np.hstack([feet - heights * (0.2, 1), heights * (0.4, 1)])
        kits = np.array(kits, int)
        looks = np.tile(20.0 * kits[:, None], APPEARANCE_SIZE)
        return People(boxes, np.tile(np.eye(2) * 4, (count, 1, 1)), np.full(count, scores), kit_chances(kits), looks)

    @classmethod
    def scans(cls, paths, kits, seed=0, miss_chance=0.0, false_per_scan=0.0):
        """Detections of (scans, people, 2) paths, NaN where absent. Someone close behind another merges with them."""
        random, camera, kits = np.random.default_rng(seed), cls.camera(), np.array(kits)
        for scan, points in enumerate(paths):
            offsets = points[:, None] - points
            is_hidden = ((np.abs(offsets[..., 0]) < 0.35) & (offsets[..., 1] > 0) & (offsets[..., 1] < 2.5)).any(axis=1)
            is_seen = camera.sees(points) & ~is_hidden & (random.random(len(points)) >= miss_chance)
            found = points[is_seen] + random.normal(0, (0.07, 0.25), (is_seen.sum(), 2))
            false = random.uniform((-20, -15), (20, 25), (random.poisson(false_per_scan), 2))
            scores = np.r_[np.full(len(found), 0.95), random.uniform(0.1, 0.7, len(false))]
            all_kits = np.r_[kits[is_seen], random.integers(0, len(CLASSES), len(false))]
            frame = scan * FRAME_STEP
            yield frame, frame / FRAME_RATE_HZ, 0, camera, cls.people(camera, np.r_[found, false], all_kits, scores)

    @staticmethod
    def tracks(*walks):
        """A table of tracks from (kit, start_s, end_s, start point, end point, optionally shot and look)."""
        tables = []
        for track, (kit, start_s, end_s, start, end, *rest) in enumerate(walks):
            shot, look = (*rest, 0, 0)[:2]
            first, last = (round(time_s * FRAME_RATE_HZ / FRAME_STEP) for time_s in (start_s, end_s))
            frames = np.arange(first, last + 1) * FRAME_STEP
            table = np.zeros(len(frames), list(TRACK_COLUMNS.items()))
            (x, y), (vx, vy) = np.linspace(start, end, len(frames)).T, np.subtract(end, start) / (end_s - start_s)
            values = {"frame": frames, "time_s": frames / FRAME_RATE_HZ, "track": track, "shot": shot, "score": 0.95}
            values |= {"x": x, "y": y, "vx": vx, "vy": vy, "sigma_m": 0.2, "left": 40 * x, "width": 30, "height": 75}
            values |= zip(KIT_COLUMNS, kit_chances(kit), strict=True)
            values |= zip(LOOK_COLUMNS, np.broadcast_to(look, APPEARANCE_SIZE), strict=True)
            for name, value in values.items():
                table[name] = value
            tables.append(table)
        return pd.DataFrame(np.concatenate(tables))


@pytest.fixture
def scene():
    return Scene
