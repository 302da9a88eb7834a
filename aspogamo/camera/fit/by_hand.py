"""Cameras for the calibration window: the automatic fit of one picture, and the fit to a user's clicks."""

from collections.abc import Iterator

import cv2
import numpy as np

from aspogamo.camera.aiming import aim, pose_facing, pose_like
from aspogamo.camera.fit.first_fit import find_on_rig, free_prior, mounted_prior, refine
from aspogamo.camera.fit.rig_search import find_rig
from aspogamo.camera.iekf import Belief, update
from aspogamo.camera.line_image import WIDTH_PX, LineImage
from aspogamo.camera.line_search import Matches
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import USUAL_FOCAL_IN_WIDTHS, Rig
from aspogamo.camera.state import camera_of
from aspogamo.colour.grass import Grass
from aspogamo.colour.mixture import ColourClass
from aspogamo.video.picture import Picture

FEWEST_CLICKS_MOUNTED, FEWEST_CLICKS_FREE = 2, 4
CLICK_SIGMA_PX = 1.5
CLICK_TOLERANCE_PX = 8.0  # a camera that misses a click by more is not what the user meant
SNAP_REACH_PX = 12.0
LEAST_SPREAD_M = 0.5  # off their best straight line: points in a row leave the camera free to swing round it
FOCALS_IN_WIDTHS = np.geomspace(0.4, 10, 24)
RESECTIONS_TRIED = 8  # clicks that lie close together barely tell distance from zoom; the lines do


def find_camera(picture: Picture, grass: Grass, rig: Rig, lines: ColourClass | None = None) -> Camera | None:
    """The picture's camera, unaided: on one of the rig's mounts if it fits there, else on a mount of its own."""
    view = LineImage.of(picture, grass, lines=lines)
    if found := find_on_rig(view, rig):
        mount = rig.mounts[found[0]]
        return mount.camera(pose_like(mount, found[1]), view.size_px).scaled_to(picture.size_px)
    camera = find_rig([view], rig.pitch)[1].get(0)
    return camera and camera.scaled_to(picture.size_px)


def camera_from_clicks(
    picture: Picture,
    grass: Grass,
    rig: Rig,
    pixels: np.ndarray,
    points_m: np.ndarray,
    lines: ColourClass | None = None,
) -> Camera | None:
    """The camera that puts (n, 2) pitch points on the clicked pixels, snapped to the lines where they agree.

    Two pairs do on a known mount, and four anywhere. None while the pairs are too few, or fit no camera.
    """
    view = LineImage.of(picture, grass, lines=lines)
    pixels = np.asarray(pixels, float).reshape(-1, 2) * view.scale
    points = np.c_[np.asarray(points_m, float).reshape(-1, 2), np.zeros(len(pixels))]
    for camera in _cameras(view, rig, pixels, points):
        if (np.hypot(*(camera.project(points) - pixels).T) < CLICK_TOLERANCE_PX).all():
            return camera.scaled_to(picture.size_px)
    return None


def _cameras(view: LineImage, rig: Rig, pixels: np.ndarray, points: np.ndarray) -> Iterator[Camera]:
    """Cameras that may fit the clicks, the most trusted first."""
    if len(points) < FEWEST_CLICKS_MOUNTED:
        return
    unsnapped = []
    for mount in rig.mounts:
        facing = pose_facing(mount, points.mean(axis=0), USUAL_FOCAL_IN_WIDTHS * WIDTH_PX)
        zoomed = aim(mount, facing, points, pixels, view.size_px)[0]  # the zoom may start far off
        pose = aim(mount, zoomed, points, pixels, view.size_px)[0]
        unsnapped.append(mount.camera(pose, view.size_px))
        snapped = refine(view, mounted_prior(unsnapped[-1], rig.pitch), SNAP_REACH_PX)
        if snapped.support.confirms():
            yield mount.camera(pose_like(mount, camera_of(snapped.state, view.size_px)), view.size_px)
    if len(points) >= FEWEST_CLICKS_FREE:
        centred_px = pixels - np.array(view.size_px) / 2
        roughs = _resections(pixels, points, view.size_px)[:RESECTIONS_TRIED]
        clicked = [_with_clicks(free_prior(rough, rig.pitch, size_known=True), centred_px, points) for rough in roughs]
        snaps = sorted((refine(view, belief, SNAP_REACH_PX) for belief in clicked), key=lambda snap: -snap.score)
        yield from (camera_of(snap.state, view.size_px) for snap in snaps if snap.support.confirms())
        unsnapped += [camera_of(belief.state, view.size_px) for belief in clicked]
    yield from unsnapped


def _resections(pixels: np.ndarray, points: np.ndarray, size_px: tuple[int, int]) -> list[Camera]:
    """Upright cameras above the ground for a range of focal lengths, those that best fit the pairs first."""
    if np.linalg.svd(points - points.mean(axis=0))[1][1] < LEAST_SPREAD_M or np.ptp(pixels, axis=0).min() < 1:
        return []
    cameras = []
    for focal_px in FOCALS_IN_WIDTHS * size_px[0]:
        rays = (pixels - np.array(size_px) / 2) / focal_px
        turns, shifts = cv2.solvePnPGeneric(points, rays, np.eye(3), np.zeros(4), flags=cv2.SOLVEPNP_SQPNP)[1:3]
        for turn, shift in zip(turns, shifts, strict=True):
            rows = cv2.Rodrigues(turn)[0]
            x, y, z = (-rows.T @ shift).ravel().tolist()
            if z > 0:  # the roll is dropped: tripods stand nearly level
                cameras.append(Camera(np.arctan2(*rows[2, :2]), np.arcsin(-rows[2, 2]), focal_px, (x, y, z), size_px))
    return sorted(cameras, key=lambda camera: np.nan_to_num(np.abs(camera.project(points) - pixels), nan=np.inf).sum())


def _with_clicks(prior: Belief, centred_px: np.ndarray, points: np.ndarray) -> Belief:
    """Update on each click as on two crossed lines."""
    normals, found_px = np.tile(np.eye(2), (len(points), 1)), np.repeat(centred_px, 2, axis=0)
    clicks = Matches.off_the_lines(np.repeat(points[:, :2], 2, axis=0), normals, found_px, CLICK_SIGMA_PX)
    return update(prior, clicks, update(prior, clicks, prior.state).state)
