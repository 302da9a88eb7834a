"""How the camera turned between two pictures, from optical flow and a RANSAC homography (ASPOGAMO 3.2).

A camera that only turns and zooms moves every still point by one homography, whatever the point's distance. So the
stands serve as well as the pitch, and what does not follow the homography (people, animated boards) is left out.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from aspogamo.camera.aiming import aim
from aspogamo.camera.line_image import COARSE_WIDTH_PX, HIDDEN, WIDTH_PX, LineImage
from aspogamo.camera.mount import Mount

GRID = (12, 8)  # one point a cell: about the paper's hundred, spread over the picture
WINDOW_PX = (16, 16)  # OpenCV takes eight pixels at a time, so 15 would cost twice as much
PYRAMID_LEVELS = (1, 3)  # the first reaches far enough unless the camera has lurched
PLAIN_INLIER_SHARE = 0.6
STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.03)
LEAST_CORNERNESS = 1e-5  # OpenCV's smaller eigenvalue; flatter places hold only compression noise, which stands still
RANSAC_PX = 1.2
LEAST_INLIERS, LEAST_INLIER_SHARE = 12, 0.3
LEAST_SIGMA_PX = 0.25
POINTS_PER_INDEPENDENT_ERROR = 4.0
STEP_ERROR_SHARE = 0.03  # blur, a rolling shutter and the mount's own error grow with the move
TO_VIEW = WIDTH_PX / COARSE_WIDTH_PX


@dataclass(frozen=True)
class Step:
    """A change of pose."""

    change: np.ndarray
    covariance: np.ndarray


def flow_step(before: LineImage, after: LineImage, mount: Mount, pose: np.ndarray, expected: np.ndarray) -> Step | None:
    """The step from the pose that took `before`, given the change expected. None if the flow shows no one motion."""
    starts, camera = corners(before), mount.camera(pose, before.size_px)
    if len(starts) < LEAST_INLIERS:
        return None
    points_m = camera.position_m + camera.rays(starts)
    guesses = np.nan_to_num(mount.camera(pose + expected, camera.size_px).project(points_m))
    for levels in PYRAMID_LEVELS:
        ends, inliers = _follow(before, after, starts, guesses, levels)
        if inliers.mean() >= PLAIN_INLIER_SHARE:
            break
    if inliers.sum() < max(LEAST_INLIERS, LEAST_INLIER_SHARE * len(starts)):
        return None
    new_pose, information = aim(mount, pose + expected, points_m[inliers], ends[inliers], camera.size_px)
    misses_px = mount.camera(new_pose, camera.size_px).project(points_m[inliers]) - ends[inliers]
    variance = (np.mean(misses_px**2) + LEAST_SIGMA_PX**2) * POINTS_PER_INDEPENDENT_ERROR
    change = new_pose - pose
    return Step(change, variance * np.linalg.inv(information) + np.diag((STEP_ERROR_SHARE * change) ** 2))


def corners(view: LineImage) -> np.ndarray:
    """The best corner of each grid cell, clear of people and graphics."""
    small = cv2.pyrDown(view.coarse_grey)
    cornerness = cv2.cornerMinEigenVal(small, 5)
    hidden = cv2.resize((view.regions == HIDDEN).view(np.uint8), small.shape[::-1])
    cornerness[cv2.dilate(hidden, np.ones((7, 7), np.uint8)) > 0] = 0
    columns, rows = GRID
    height, width = (small.shape[0] - 4) // rows, (small.shape[1] - 4) // columns
    if min(height, width) < 1:
        return np.empty((0, 2))
    grid = cornerness[2 : 2 + rows * height, 2 : 2 + columns * width].reshape(rows, height, columns, width)
    cells = grid.transpose(0, 2, 1, 3).reshape(rows * columns, -1)
    (row, column), (v, u) = np.divmod(np.arange(rows * columns), columns), np.divmod(cells.argmax(axis=1), width)
    corners = np.c_[column * width + u, row * height + v] + 2.25
    return corners[cells.max(axis=1) > LEAST_CORNERNESS] * 2 * TO_VIEW


def _follow(
    before: LineImage, after: LineImage, starts: np.ndarray, guesses: np.ndarray, levels: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where the points went, and which of them agree on a homography."""
    coarse_starts, coarse_guesses = ((pixels / TO_VIEW - 0.5).astype(np.float32) for pixels in (starts, guesses))
    coarse_ends, followed, _ = cv2.calcOpticalFlowPyrLK(
        before.coarse_grey,
        after.coarse_grey,
        coarse_starts,
        coarse_guesses,
        winSize=WINDOW_PX,
        maxLevel=levels,
        criteria=STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        minEigThreshold=0,
    )
    ends, inliers = (coarse_ends.astype(float) + 0.5) * TO_VIEW, followed.ravel() > 0
    if inliers.sum() >= LEAST_INLIERS:
        agreeing = cv2.findHomography(starts[inliers], ends[inliers], cv2.RANSAC, RANSAC_PX, maxIters=300)[1]
        inliers[inliers] = agreeing.ravel() > 0
    return ends, inliers
