"""Follow one camera from picture to picture: predict from the flow, correct on the lines, notice a loss."""

from dataclasses import replace

import numpy as np

from aspogamo.camera import projection, slack
from aspogamo.camera.checks import Support, is_life_sized, model_support
from aspogamo.camera.edges import search_edges
from aspogamo.camera.follow.background import Background
from aspogamo.camera.follow.flow import Step, flow_step
from aspogamo.camera.follow.record import Verdict, new_record
from aspogamo.camera.iekf import Belief, LineFit, fit_lines, normal_equations, update
from aspogamo.camera.line_image import WIDTH_PX, LineImage
from aspogamo.camera.line_search import Matches
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Rig
from aspogamo.camera.state import camera_of, state_of
from aspogamo.timing import steps_in

LONGEST_REACH_PX = 24.0
JUDDER_PX = 0.15  # of every step, beyond what the flow knows of itself
RESTING_PX = 0.1  # a camera that steps less may have come to rest
REST_NOISE_SHARE = 0.02  # of the usual variance of a step, so that the lines still have the last word
BLIND_STEP_PX = 10.0  # how wrong the last step may be as a guess at this one
START_PX = 2.0
CONTENT_SHARE = 0.9  # of the search lines: with fewer found, some marking may lie just out of their reach
COASTING_SHARE = 0.8  # with fewer found, the camera needs the lines of every picture
LOOK_WIDER_EVERY_S = 0.36  # while the camera is confirmed all the same
CLEARLY_MORE_FOUND = 1.1
ENOUGH_MARKINGS = 5  # to fix the camera better than any edge could
LONGEST_DOUBT_S = 1.0  # of pictures that nothing bears out: longer than the blur of a quick pan


def pose_covariance(sigma_px: float, focal_px: float) -> np.ndarray:
    """Errors of pan, tilt and zoom that each move the picture's side by `sigma_px`."""
    return np.diag((sigma_px / np.array([focal_px, focal_px, WIDTH_PX / 2])) ** 2)


class CameraFollower:
    """Call `predict`, then `correct`, for each picture, forwards or backwards in time, until `correct` gives up."""

    def __init__(self, rig: Rig, mount_number: int, start: Camera, view: LineImage, step_s: float) -> None:
        """`step_s` is the usual time between its pictures."""
        self._pitch, self._mount, self._mount_number = rig.pitch, rig.mounts[mount_number], mount_number
        self._margins_m, self._step_s = rig.margins_m, step_s
        self._view, self._setting = view, slack.setting_of(self._mount, start.parameters, view.size_px[0])
        self._covariance = slack.slack_covariance(start) + _widened(pose_covariance(START_PX, start.focal_px))
        self._step: Step | None = None
        self._background: Background | None = None  # while the camera stands still
        self._is_vouched_for = False  # by the lines or the user, since it last moved
        self.may_coast = False
        self._paint = 1.0
        self._blind, self._doubts, self._frames = False, 0, 0

    @property
    def camera(self) -> Camera:
        """In the view's pixels."""
        size_px = self._view.size_px
        return Camera.from_parameters(slack.parameters_of(self._mount, self._setting, size_px[0]), size_px)

    def predict(self, view: LineImage) -> None:
        if view is self._view:  # the picture that it started on
            return
        camera = self.camera
        noise = _widened(pose_covariance(JUDDER_PX, camera.focal_px)) + slack.step_covariance(camera, self._step_s)
        if self._background and self._background.is_shown_by(view):
            step, noise = Step(np.zeros(3), np.zeros((3, 3))), noise * REST_NOISE_SHARE
        else:
            step = self._move(camera, view)
        noise += _widened(step.covariance)
        self._view, self._step = view, Step(step.change, noise)
        self._setting[projection.POSE] += step.change
        pull = slack.pull_information(camera, self._step_s)
        self._covariance = np.linalg.inv(np.linalg.inv(self._covariance + noise) + pull)
        self._setting -= self._covariance @ pull @ self._setting

    def _move(self, camera: Camera, view: LineImage) -> Step:
        expected = np.zeros(3) if self._step is None else self._step.change
        step = flow_step(self._view, view, self._mount, camera.pose, expected)
        self._blind = step is None
        resting = np.sqrt(np.diag(pose_covariance(RESTING_PX, camera.focal_px)))
        is_resting = step is not None and (np.abs(step.change) < resting).all()
        has_changed = self._background is not None  # as in a dissolve, which the flow does not notice
        self._background = Background.of(self._view) if is_resting else None
        self._is_vouched_for &= self._background is not None and not has_changed
        return step or Step(expected, pose_covariance(BLIND_STEP_PX, camera.focal_px))

    def correct(self, pinned: bool = False) -> np.ndarray | None:
        """Match the lines of the last view, with its people hidden. Its record, or None if the camera is lost."""
        prior = Belief(state_of(self.camera, self._pitch), self._covariance)
        fit, support = self._match(prior)
        self._frames += 1
        if pinned and support.says_anything():  # the user vouches for the camera, so the misses are the paint's
            self._paint = min(support.share / CONTENT_SHARE, 1.0)
        if not pinned and not self._blind and self._should_look_wider(support):
            fit, support = self._match_wider(prior, support) or (fit, support)
        verdict = Verdict.PINNED if pinned else self._verdict(support)
        if self._is_vouched_for:
            verdict = max(verdict, Verdict.CONFIRMED)
        self._is_vouched_for = verdict >= Verdict.CONFIRMED
        unfounded = verdict == Verdict.CONTRADICTED or self._blind
        self._doubts = 0 if verdict >= Verdict.CONFIRMED else self._doubts + unfounded
        is_given_up = self._doubts > steps_in(LONGEST_DOUBT_S, self._step_s)
        # A few false boxes do not outvote the lines of half a pitch.
        is_sure = pinned or (verdict == Verdict.CONFIRMED and support.markings >= ENOUGH_MARKINGS)
        if not is_sure and (is_given_up or not is_life_sized(self._view, fit.posterior.state)):
            return None
        record = new_record(verdict)
        if not support.contradicts(self._paint):
            self._take(prior, fit, support, record)
        if pinned:
            record["information"] += np.linalg.inv(prior.covariance)
        self.may_coast = verdict >= Verdict.CONFIRMED and support.share >= COASTING_SHARE * self._paint
        return self._completed(record)

    def coast(self) -> np.ndarray | None:
        """In place of `correct`, if it `may_coast`: the record of the flow alone. None if that showed nothing."""
        if self._blind:
            return None
        self.may_coast = False
        return self._completed(new_record(Verdict.CONFIRMED))

    def look_again(self, view: LineImage) -> None:
        """Take a fuller view of the last picture."""
        self._view = view

    def _completed(self, record: np.ndarray) -> np.ndarray:
        record["mount"], record["setting"] = self._mount_number, self._setting
        if self._step is not None:
            record["joined"], record["step"], record["step_covariance"] = True, self._step.change, self._step.covariance
        return record

    def _take(self, prior: Belief, fit: LineFit, support: Support, record: np.ndarray) -> None:
        """Adopt a fit, with the edges of the grass where the lines are few, and record what the picture said."""
        matches, posterior = fit.matches.found(), fit.posterior
        if support.markings < ENOUGH_MARKINGS:
            camera = camera_of(posterior.state, self._view.size_px)
            edges = [search_edges(self._view, camera, self._pitch, *margin) for margin in self._margins_m.items()]
            matches = Matches.joined([matches, *edges])
            posterior = update(prior, matches, posterior.state)
        self._setting = slack.setting_of(self._mount, posterior.state, self._view.size_px[0])
        self._covariance = posterior.covariance
        record["information"], record["pull"] = normal_equations(matches, posterior.state, slack.SIZE)

    def _verdict(self, support: Support) -> Verdict:
        if support.confirms(self._paint):
            return Verdict.CONFIRMED
        return Verdict.CONTRADICTED if support.says_anything(self._paint) else Verdict.SILENT

    def _match(self, prior: Belief) -> tuple[LineFit, Support]:
        fit = fit_lines(self._view, prior, LONGEST_REACH_PX)
        return fit, model_support(fit.matches, fit.posterior.state)

    def _should_look_wider(self, support: Support) -> bool:
        is_due = support.share < CONTENT_SHARE and self._frames % steps_in(LOOK_WIDER_EVERY_S, self._step_s) == 0
        return is_due or not support.confirms(self._paint)

    def _match_wider(self, prior: Belief, to_beat: Support) -> tuple[LineFit, Support] | None:
        """Try as if the flow had failed. If clearly more of the model is found that way, the flow had misled."""
        doubt = _widened(pose_covariance(BLIND_STEP_PX, self.camera.focal_px))
        fit, support = self._match(replace(prior, covariance=prior.covariance + doubt))
        if not (
            support.confirms(self._paint)
            and support.markings >= 2
            and support.found > CLEARLY_MORE_FOUND * to_beat.found
        ):
            return None
        if self._step is not None:
            self._step = Step(self._step.change, self._step.covariance + doubt)
        return fit, support


def _widened(pose_covariance: np.ndarray) -> np.ndarray:
    covariance = np.zeros((slack.SIZE, slack.SIZE))
    covariance[projection.POSE, projection.POSE] = pose_covariance
    return covariance
