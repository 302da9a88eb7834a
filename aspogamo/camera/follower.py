"""Follow one camera from picture to picture: predict from the flow, correct on the lines, notice a loss."""

from dataclasses import replace

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.checks import Support, is_life_sized, model_support
from aspogamo.camera.flow import Step, flow_step
from aspogamo.camera.iekf import Belief, LineFit, fit_lines, normal_equations
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Rig
from aspogamo.camera.record import Verdict, new_record
from aspogamo.camera.state import state_of
from aspogamo.camera.view import WIDTH_PX, View

REACH_PX, WIDE_REACH_PX = 8.0, 32.0
JUDDER_PX = 0.1  # of every step, beyond what the flow knows of itself
BLIND_STEP_PX = 10.0  # how wrong the last step may be as a guess at this one
START_PX = 1.5
MOST_DOUBTS = 8  # contradicted or blind pictures in a row: about a second, longer than the blur of a quick pan


def pose_covariance(sigma_px: float, focal_px: float) -> np.ndarray:
    """Errors of pan, tilt and zoom that each move the picture's side by `sigma_px`."""
    return np.diag((sigma_px / np.array([focal_px, focal_px, WIDTH_PX / 2])) ** 2)


class CameraFollower:
    """Call `predict`, then `correct`, for each picture, forwards or backwards in time, until `correct` gives up."""

    def __init__(self, rig: Rig, mount_number: int, pose: np.ndarray, view: View) -> None:
        self._pitch, self._mount, self._mount_number = rig.pitch, rig.mounts[mount_number], mount_number
        self._view, self._pose = view, pose
        self._covariance = pose_covariance(START_PX, np.exp(pose[projection.LOG_FOCAL]))
        self._step: Step | None = None
        self._blind, self._doubts = False, 0

    @property
    def camera(self) -> Camera:
        """In the view's pixels."""
        return replace(self._mount.camera(self._pose, self._view.size_px), covariance=self._covariance)

    def predict(self, view: View) -> None:
        if view is self._view:  # the picture that it started on
            return
        camera = self.camera
        expected = np.zeros(3) if self._step is None else self._step.change
        step = flow_step(self._view, view, self._mount, camera, expected)
        self._blind = step is None
        step = step or Step(expected, pose_covariance(BLIND_STEP_PX, camera.focal_px))
        self._step = Step(step.change, step.covariance + pose_covariance(JUDDER_PX, camera.focal_px))
        self._view, self._pose = view, self._pose + step.change
        self._covariance = self._covariance + self._step.covariance

    def correct(self, pinned: bool = False) -> np.ndarray | None:
        """Match the lines of the last view, with its people hidden. Its record, or None if the camera is lost."""
        prior = Belief(state_of(self.camera, self._pitch), self._covariance)
        fit, verdict = self._match(prior, WIDE_REACH_PX if self._blind else REACH_PX)
        if verdict != Verdict.CONFIRMED and not self._blind and not pinned:
            fit, verdict = self._match_wider(prior) or (fit, verdict)
        doubted = verdict == Verdict.CONTRADICTED or (verdict == Verdict.SILENT and self._blind)
        self._doubts = 0 if verdict == Verdict.CONFIRMED or pinned else self._doubts + doubted
        if not pinned and (self._doubts > MOST_DOUBTS or not is_life_sized(self._view, fit.posterior.state)):
            return None
        record = new_record(Verdict.PINNED if pinned else verdict)
        if verdict == Verdict.CONFIRMED:
            self._pose, self._covariance = fit.posterior.state[projection.POSE], fit.posterior.covariance
            record["information"], record["pull"] = normal_equations(fit.matches.found(), fit.posterior.state, 3)
        if pinned:
            record["information"] += np.linalg.inv(prior.covariance)
        record["mount"], record["pose"] = self._mount_number, self._pose
        if self._step is not None:
            record["joined"], record["step"], record["step_covariance"] = True, self._step.change, self._step.covariance
        return record

    def _match(self, prior: Belief, reach_px: float) -> tuple[LineFit, Verdict]:
        fit = fit_lines(self._view, prior, reach_px)
        return fit, _verdict(model_support(fit.matches, fit.posterior.state))

    def _match_wider(self, prior: Belief) -> tuple[LineFit, Verdict] | None:
        """Try as if the flow had failed. If the lines then confirm a camera, the flow had indeed misled."""
        doubt = pose_covariance(BLIND_STEP_PX, self.camera.focal_px)
        fit, verdict = self._match(replace(prior, covariance=prior.covariance + doubt), WIDE_REACH_PX)
        if verdict != Verdict.CONFIRMED or model_support(fit.matches, fit.posterior.state).markings < 2:
            return None
        if self._step is not None:
            self._step = Step(self._step.change, self._step.covariance + doubt)
        return fit, verdict


def _verdict(support: Support) -> Verdict:
    if support.confirms:
        return Verdict.CONFIRMED
    return Verdict.CONTRADICTED if support.contradicts else Verdict.SILENT
