"""The camera in every frame: smoothed in both directions, and tracked only where it is sure.

Within a run of frames joined by the flow, setting[k] = setting[k-1] + step[k] + noise, and each frame's lines add
information L = H'WH with vector e = L setting + H'Wr. An information filter runs each way, predicting by
(L, e) <- (I + L Q)^-1 (L, e + L step), and the two are summed (the two-filter smoother of Fraser and Potter).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline

from aspogamo.camera import projection, slack
from aspogamo.camera.follow.follower import pose_covariance
from aspogamo.camera.follow.record import Verdict
from aspogamo.camera.line_image import WIDTH_PX, line_image_size_px
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount, Rig
from aspogamo.scratch import Array, ScratchArray
from interpolation.parts import in_parts

STATUSES = np.array(["other", "lost", "tracked"], object)
OTHER, LOST, TRACKED = range(3)
MODEL_ERROR_PX = 0.8  # what no pose removes: the mount's own error, and a pitch that is not flat
GREATEST_ERROR_M = 0.7  # standard deviation on the ground at the picture's centre, of a tracked frame
# Of pan, tilt and log focal. Each side of a seam between chunks follows the camera by itself, and they must agree.
GREATEST_SURPRISE = (0.06, 0.04, 0.12)
VAGUE_PX = 200.0  # keeps a direction that nothing measures near the pixel pass's pose
SMOOTHING_REACH_S = 30.0  # a frame further off than this has no say
SPLINE_REACH = 30  # knots; the say of each is about a quarter of that of the one before

SMOOTHED_RECORD = np.dtype(
    [
        ("verdict", np.int8),
        ("mount", np.int8),
        ("continues", bool),  # the run of the analysed frame before
        ("setting", float, slack.SIZE),
        ("covariance", float, (3, 3)),  # of the pose that would err as much
    ]
)


@dataclass(frozen=True, eq=False)
class CameraPath:
    """One row a frame; the parameters are NaN and the mount is -1 where the status is not "tracked"."""

    frames: np.ndarray
    status: np.ndarray
    mount: np.ndarray
    parameters: np.ndarray
    covariances: Array
    size_px: tuple[int, int]

    def camera(self, frame: int) -> Camera | None:
        row = int(np.searchsorted(self.frames, frame))
        if row == len(self.frames) or self.frames[row] != frame or self.mount[row] < 0:
            return None
        return replace(Camera.from_parameters(self.parameters[row], self.size_px), covariance=self.covariances[row])

    def between(self, first_frame: int, last_frame: int) -> "CameraPath":
        rows = slice(*np.searchsorted(self.frames, [first_frame, last_frame + 1]))
        names = "frames", "status", "mount", "parameters", "covariances"
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def homographies(self) -> ScratchArray:
        parts = (self.parameters[rows] for rows in in_parts(len(self.frames)))
        return ScratchArray.joined(projection.homographies(part, np.array(self.size_px) / 2) for part in parts)


def smooth_records(records: np.ndarray, own: slice, rig: Rig, size_px: tuple[int, int], step_s: float) -> np.ndarray:
    """A SMOOTHED_RECORD for each of the `own` rows. Those around them are heard too."""
    smoothed = np.zeros(len(records), SMOOTHED_RECORD)
    smoothed["verdict"], smoothed["mount"] = records["verdict"], records["mount"]
    smoothed["continues"][1:] = _continues(records)
    for run in _runs(smoothed):
        if len(wanted := np.flatnonzero((run >= own.start) & (run < own.stop))):
            mount = rig.mounts[records["mount"][run[0]]]
            found = _smooth(records[run], wanted, mount, line_image_size_px(size_px), step_s)
            smoothed["setting"][run[wanted]], smoothed["covariance"][run[wanted]] = found
    return smoothed[own]


def camera_path(
    records: np.ndarray, analysed_frames: np.ndarray, all_frames: np.ndarray, rig: Rig, size_px: tuple[int, int]
) -> CameraPath:
    """The cameras of `all_frames`, from the smoothed records of the analysed ones."""
    frames = np.asarray(all_frames)
    is_other = np.interp(frames, analysed_frames, records["verdict"] == Verdict.OTHER) > 0
    status, mounts = np.where(is_other, OTHER, LOST), np.full(len(frames), -1)
    parameters = np.full((len(frames), projection.PARAMETER_COUNT), np.nan)
    covariances = np.zeros((len(frames), 3, 3))
    view_size_px = line_image_size_px(size_px)
    for run in _runs(records):
        mount_number = int(records["mount"][run[0]])
        mount = rig.mounts[mount_number]
        run_frames = np.asarray(analysed_frames)[run]
        settings, run_covariances = records["setting"][run], records["covariance"][run]
        verdicts = records["verdict"][run]
        is_right_way_round = rig.serves_every_shot(mount_number) or Verdict.PINNED in verdicts
        sure = _is_sure(verdicts, mount, settings, run_covariances) & is_right_way_round
        rows = np.arange(np.searchsorted(frames, run_frames[0]), np.searchsorted(frames, run_frames[-1], "right"))
        rows = rows[np.interp(frames[rows], run_frames, ~sure) == 0]
        status[rows], mounts[rows] = TRACKED, mount_number
        for part in (rows[each] for each in in_parts(len(rows)) if len(rows)):
            between = _between(run_frames, settings, frames[part])
            parameters[part] = slack.parameters_of(mount, between, view_size_px[0])
            covariances[part] = run_covariances[np.searchsorted(run_frames, frames[part])]
    parameters[:, projection.LOG_FOCAL] += np.log(size_px[0] / view_size_px[0])
    parameters[:, projection.OFFSET] *= size_px[0] / view_size_px[0]
    return CameraPath(frames, STATUSES[status], mounts, parameters, ScratchArray(covariances), size_px)


def _between(known_frames: np.ndarray, settings: np.ndarray, frames: np.ndarray) -> np.ndarray:
    if len(known_frames) == 1:
        return settings
    first, last = np.searchsorted(known_frames, frames[[0, -1]])
    near = slice(max(first - SPLINE_REACH, 0), last + SPLINE_REACH)
    return CubicSpline(known_frames[near], settings[near], bc_type="natural")(frames)


def _continues(records: np.ndarray) -> np.ndarray:
    """Whether one mount followed each record but the first from the one before."""
    followed = records["verdict"] >= Verdict.CONTRADICTED
    continues = records["joined"][1:] & followed[1:] & followed[:-1] & (np.diff(records["mount"]) == 0)
    surprises = np.diff(records["setting"][:, projection.POSE], axis=0) - records["step"][1:]
    return continues & (np.abs(surprises) < GREATEST_SURPRISE).all(axis=1)


def _runs(smoothed: np.ndarray) -> list[np.ndarray]:
    """The indices of each stretch of records that one mount followed without a break."""
    followed = np.flatnonzero(smoothed["verdict"] >= Verdict.CONTRADICTED)
    return [run for run in np.split(followed, np.flatnonzero(~smoothed["continues"][followed])) if len(run)]


def _smooth(
    records: np.ndarray, wanted: np.ndarray, mount: Mount, size_px: tuple[int, int], step_s: float
) -> tuple[np.ndarray, np.ndarray]:
    """The settings of some rows of one run, and the covariances of the poses that would err as much."""
    cameras = [
        Camera.from_parameters(row, size_px) for row in slack.parameters_of(mount, records["setting"], size_px[0])
    ]
    information = records["information"].copy()
    information[:, projection.POSE, projection.POSE] += np.linalg.inv(pose_covariance(VAGUE_PX, WIDTH_PX))
    vectors = information @ records["setting"][:, :, None] + records["pull"][:, :, None]
    pulls = [slack.pull_information(camera, step_s) for camera in cameras]
    own = np.concatenate([information + pulls, vectors], axis=2)
    steps, noises = records["step"][1:], records["step_covariance"][1:]
    total = own + _predictions(own, steps, noises) + _predictions(own[::-1], -steps[::-1], noises[::-1])[::-1]
    total, cameras = total[wanted], [cameras[row] for row in wanted]
    covariances = np.linalg.inv(total[:, :, :-1])
    to_pose = np.array([slack.equivalent_pose(camera) for camera in cameras])
    model_errors = [pose_covariance(MODEL_ERROR_PX, camera.focal_px) for camera in cameras]
    return (covariances @ total[:, :, -1:])[:, :, 0], to_pose @ covariances @ to_pose.transpose(0, 2, 1) + model_errors


def _predictions(own: np.ndarray, steps: np.ndarray, noises: np.ndarray) -> np.ndarray:
    """What the frames before each one say of it, as [L | e]."""
    predicted, identity = np.zeros_like(own), np.eye(slack.SIZE)
    for k, (step, noise) in enumerate(zip(steps, noises, strict=True)):
        known = predicted[k] + own[k]
        known[:, -1] += known[:, projection.POSE] @ step
        predicted[k + 1] = np.linalg.solve(identity + known[:, :-1] @ noise, known)
    return predicted


def _is_sure(verdicts: np.ndarray, mount: Mount, settings: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Which frames of a run are tracked.

    A stretch that the lines contradict counts only if they confirm the camera both before and after it.
    """
    confirmed = np.flatnonzero(verdicts >= Verdict.CONFIRMED)
    if not len(confirmed):
        return np.zeros(len(verdicts), bool)
    contradicted = np.flatnonzero(verdicts == Verdict.CONTRADICTED)
    first = contradicted[contradicted < confirmed[0]].max(initial=-1) + 1
    stop = contradicted[contradicted > confirmed[-1]].min(initial=len(verdicts))
    sines = np.sin(np.maximum(settings[:, projection.TILT], 0.01))
    variances = covariances[:, 0, 0] / sines**2 + covariances[:, 1, 1] / sines**4
    rows = np.arange(len(verdicts))
    precise = (mount.position_m[2] * np.sqrt(variances) < GREATEST_ERROR_M) | (verdicts >= Verdict.CONFIRMED)
    return precise & (rows >= first) & (rows < stop)
