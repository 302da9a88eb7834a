"""The camera in every frame: smoothed in both directions, and tracked only where it is sure.

Within a run of frames joined by the flow, pose[k] = pose[k-1] + step[k] + noise, and each frame's lines add
information L = H'WH with vector e = L pose + H'Wr. An information filter runs each way, predicting by
(L, e) <- (I + L Q)^-1 (L, e + L step), and the two are summed (the two-filter smoother of Fraser and Potter).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import PchipInterpolator

from aspogamo.camera import projection
from aspogamo.camera.follower import pose_covariance
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount, Rig
from aspogamo.camera.record import CAMERA_RECORD, Verdict
from aspogamo.camera.view import WIDTH_PX

__all__ = ["CAMERA_RECORD", "CameraPath", "smooth_cameras"]

STATUSES = np.array(["other", "lost", "tracked"], object)
OTHER, LOST, TRACKED = range(3)
MODEL_ERROR_PX = 0.8  # what no pose removes: the mount's own error, and a pitch that is not flat
GREATEST_ERROR_M = 0.7  # standard deviation on the ground at the picture's centre, of a tracked frame
VAGUE_PX = 200.0  # keeps a direction that nothing measures near the pixel pass's pose


@dataclass(frozen=True, eq=False)
class CameraPath:
    """One row a frame; the parameters are NaN and the mount is -1 where the status is not "tracked"."""

    frames: np.ndarray
    status: np.ndarray
    mount: np.ndarray
    parameters: np.ndarray
    covariances: np.ndarray
    size_px: tuple[int, int]

    def camera(self, frame: int) -> Camera | None:
        row = int(np.searchsorted(self.frames, frame))
        if row == len(self.frames) or self.frames[row] != frame or self.mount[row] < 0:
            return None
        return replace(Camera.from_parameters(self.parameters[row], self.size_px), covariance=self.covariances[row])

    def homographies(self) -> np.ndarray:
        return projection.homographies(self.parameters, np.array(self.size_px) / 2)


def smooth_cameras(
    records: np.ndarray,
    analysed_frames: np.ndarray,
    all_frames: np.ndarray,
    times_s: np.ndarray,
    rig: Rig,
    size_px: tuple[int, int],
) -> CameraPath:
    """The cameras of `all_frames`, from the records of the analysed ones."""
    frames = np.asarray(all_frames)
    is_other = np.interp(frames, analysed_frames, records["verdict"] == Verdict.OTHER) > 0
    status, mounts = np.where(is_other, OTHER, LOST), np.full(len(frames), -1)
    parameters = np.full((len(frames), projection.PARAMETER_COUNT), np.nan)
    covariances = np.zeros((len(frames), 3, 3))
    for run in _runs(records):
        mount_number = int(records["mount"][run[0]])
        mount = rig.mounts[mount_number]
        poses, run_covariances = _smooth(records[run])
        sure = _is_sure(records["verdict"][run], mount, poses, run_covariances)
        run_frames = np.asarray(analysed_frames)[run]
        rows = np.arange(np.searchsorted(frames, run_frames[0]), np.searchsorted(frames, run_frames[-1], "right"))
        rows = rows[np.interp(frames[rows], run_frames, ~sure) == 0]
        poses[:, projection.LOG_FOCAL] += np.log(size_px[0] / WIDTH_PX)
        if len(run) > 1:
            poses = PchipInterpolator(run_frames, poses)(frames[rows])
        status[rows], mounts[rows], parameters[rows] = TRACKED, mount_number, mount.parameters(poses, size_px[0])
        covariances[rows] = run_covariances[np.searchsorted(run_frames, frames[rows])]
    return CameraPath(frames, STATUSES[status], mounts, parameters, covariances, size_px)


def _runs(records: np.ndarray) -> list[np.ndarray]:
    """The indices of each stretch of records that one mount followed without a break."""
    followed = records["verdict"] >= Verdict.CONTRADICTED
    continues = records["joined"][1:] & followed[1:] & followed[:-1] & (np.diff(records["mount"]) == 0)
    # Across a seam between chunks, each side followed the camera by itself: they must agree.
    surprises = np.abs(np.diff(records["pose"], axis=0) - records["step"][1:])
    continues &= (surprises < np.sqrt(np.diag(pose_covariance(VAGUE_PX / 4, WIDTH_PX)))).all(axis=1)
    return [run for run in np.split(np.arange(len(records)), np.flatnonzero(~continues) + 1) if followed[run[0]]]


def _smooth(records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The poses of one run, and their covariances."""
    information = records["information"] + np.linalg.inv(pose_covariance(VAGUE_PX, WIDTH_PX))
    vectors = information @ records["pose"][:, :, None] + records["pull"][:, :, None]
    own = np.concatenate([information, vectors], axis=2)
    steps, noises = records["step"][1:], records["step_covariance"][1:]
    total = own + _predictions(own, steps, noises) + _predictions(own[::-1], -steps[::-1], noises[::-1])[::-1]
    covariances = np.linalg.inv(total[:, :, :3])
    poses = (covariances @ total[:, :, 3:])[:, :, 0]
    return poses, covariances + pose_covariance(MODEL_ERROR_PX, np.exp(np.median(poses[:, projection.LOG_FOCAL])))


def _predictions(own: np.ndarray, steps: np.ndarray, noises: np.ndarray) -> np.ndarray:
    """What the frames before each one say of it, as [L | e]."""
    predicted, identity = np.zeros_like(own), np.eye(3)
    for k, (step, noise) in enumerate(zip(steps, noises, strict=True)):
        known = predicted[k] + own[k]
        known[:, 3] += known[:, :3] @ step
        predicted[k + 1] = np.linalg.solve(identity + known[:, :3] @ noise, known)
    return predicted


def _is_sure(verdicts: np.ndarray, mount: Mount, poses: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Which frames of a run are tracked.

    A stretch that the lines contradict counts only if they confirm the camera both before and after it. A camera
    outside the side stand sees a pitch that could be either way round, so it needs the user's word in this shot.
    """
    confirmed = np.flatnonzero(verdicts >= Verdict.CONFIRMED)
    if not len(confirmed) or not (mount.in_side_stand or Verdict.PINNED in verdicts):
        return np.zeros(len(verdicts), bool)
    contradicted = np.flatnonzero(verdicts == Verdict.CONTRADICTED)
    first = contradicted[contradicted < confirmed[0]].max(initial=-1) + 1
    stop = contradicted[contradicted > confirmed[-1]].min(initial=len(verdicts))
    sines = np.sin(np.maximum(poses[:, projection.TILT], 0.01))
    variances = covariances[:, 0, 0] / sines**2 + covariances[:, 1, 1] / sines**4
    rows = np.arange(len(verdicts))
    precise = (mount.position_m[2] * np.sqrt(variances) < GREATEST_ERROR_M) | (verdicts >= Verdict.CONFIRMED)
    return precise & (rows >= first) & (rows < stop)
