import json

import cv2
import numpy as np
import pytest

from aspogamo.camera import projection
from aspogamo.camera.aiming import gap_px, pose_like
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount, Rig
from aspogamo.football.pitch import Pitch

SIZE_PX = (1280, 720)
SEEDS = pytest.mark.parametrize("seed", range(12))


def random_camera(seed, offset_px=0.0):
    uniform = np.random.default_rng(seed).uniform
    place = (uniform(-30, 30), uniform(-90, -50), uniform(10, 30))
    focal_px = uniform(1300, 4000)
    k1 = uniform(-0.04, 0.04) * (focal_px / 640) ** 2
    offsets = tuple(uniform(-offset_px, offset_px, 2))
    return Camera(uniform(-0.4, 0.4), uniform(0.3, 0.4), focal_px, place, SIZE_PX, uniform(-0.02, 0.02), k1, offsets)


def random_pixels(seed):
    return np.random.default_rng(seed).uniform((0, 100), SIZE_PX, (40, 2))


@SEEDS
def test_pixels_return_from_the_ground(seed):
    camera, pixels = random_camera(seed, 20), random_pixels(seed)
    assert camera.project(camera.to_ground(pixels, 0.9), 0.9) == pytest.approx(pixels, abs=1e-3)


@SEEDS
def test_the_lens_is_opencvs(seed):
    camera = random_camera(seed)
    points = np.c_[camera.to_ground(random_pixels(seed)), np.zeros(40)]
    rotation = projection.rotation(camera.parameters)
    intrinsics = np.array([[camera.focal_px, 0, 640], [0, camera.focal_px, 360], [0, 0, 1]])
    expected = cv2.projectPoints(
        points, cv2.Rodrigues(rotation)[0], -rotation @ camera.position_m, intrinsics, np.array([camera.k1, 0, 0, 0])
    )[0]
    assert camera.project(points) == pytest.approx(expected[:, 0], abs=1e-6)


@SEEDS
def test_the_homography_and_k1_give_the_pixels(seed):
    camera, pixels = random_camera(seed, 20), random_pixels(seed)
    ideal = cv2.perspectiveTransform(camera.to_ground(pixels)[None], camera.homography)[0] - camera.centre_px
    stretch = 1 + camera.k1 * (ideal**2).sum(axis=1, keepdims=True) / camera.focal_px**2
    assert ideal * stretch + camera.centre_px == pytest.approx(pixels, abs=1e-3)


def test_x_is_right_and_y_is_away():
    camera = Camera(0.0, np.arctan2(20, 70), 2000.0, (0, -70, 20), SIZE_PX)
    spot, right, away, behind = camera.project(np.array([(0, 0), (10, 0), (0, 10), (0, -200)]))
    assert spot == pytest.approx((640, 360))
    assert right[0] > 640
    assert away[1] < 360
    assert np.isnan(behind).all()
    assert np.isnan(camera.to_ground(np.array([(640, -2000.0)]))).all()


def test_the_ground_covariance_matches_sampled_cameras():
    rng, camera, pixel = np.random.default_rng(0), random_camera(0), np.array([(900.0, 300.0)])
    sigmas = np.array([1e-3, 5e-4, 4e-3])
    places = []
    for _ in range(3000):
        shaken = camera.parameters + np.r_[rng.normal(0, sigmas), np.zeros(8)]
        places.append(Camera.from_parameters(shaken, SIZE_PX).to_ground(pixel + rng.normal(0, 1.5, 2))[0])
    uncertain = Camera(**vars(random_camera(0)) | {"covariance": np.diag(sigmas**2)})
    expected = np.cov(np.transpose(places))
    assert uncertain.ground_covariance(pixel, np.eye(2) * 1.5**2)[0] == pytest.approx(
        expected, abs=0.1 * expected.max()
    )


@SEEDS
def test_the_view_polygon_holds_what_is_seen(seed):
    camera = Camera(**vars(random_camera(seed)) | {"k1": 0.0})
    polygon = camera.view_polygon(Pitch()).astype(np.float32)
    points = np.random.default_rng(seed).uniform((-52, -34), (52, 34), (200, 2))
    inside = [cv2.pointPolygonTest(polygon, point, False) > 0 for point in points.tolist()]
    assert inside == camera.sees(points).tolist()


@pytest.mark.parametrize("pitch", [Pitch(), Pitch(100, 64), Pitch(110, 75)])
def test_markings_follow_the_laws(pitch):
    lines, goal_x = pitch.markings, pitch.length_m / 2
    assert lines["right penalty area front"][[0, -1]] == pytest.approx(
        np.array([(goal_x - 16.5, y) for y in (-20.16, 20.16)])
    )
    assert np.hypot(*(lines["left penalty arc"] - (11 - goal_x, 0)).T) == pytest.approx(9.15)
    assert lines["left penalty arc"][[0, -1], 0] == pytest.approx(16.5 - goal_x)
    assert all(pitch.distance_outside_m(line).max() < 1e-9 for line in lines.values())


@SEEDS
def test_a_rig_survives_its_file(seed):
    pin = random_camera(seed, 20)
    rig = Rig(
        Pitch(101, 66), (Mount((1, -60, 15), 0.01, (0.002, 0.003), (0.03, -0.02)),), margins_m={"far touchline": 4}
    )
    read = Rig.from_dict(json.loads(json.dumps(rig.with_pin(7, pin).to_dict())))
    assert (read.pitch, read.mounts[0], read.margins_m) == (rig.pitch, rig.mounts[0], rig.margins_m)
    mount = read.mounts[read.mount_of(read.pins[7])]
    assert gap_px(pin, mount.camera(pose_like(mount, pin), SIZE_PX)) < 1e-3
