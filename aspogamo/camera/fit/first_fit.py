"""Find the camera of a picture with nothing to start from: guess, refine the best guesses, accept only a sure fit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.aiming import pose_like
from aspogamo.camera.checks import Support, is_life_sized, model_support, ridges_explained, ridges_in_run_off
from aspogamo.camera.fit.guesses import guess_cameras
from aspogamo.camera.iekf import Belief, LineFit, fit_lines
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import SPACING_PX
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import SIDE_STAND_M, Mount, Rig
from aspogamo.camera.slack import slack_covariance
from aspogamo.camera.state import camera_of, state_of
from aspogamo.football.pitch import Pitch

FREE_GUESSES, MOUNTED_GUESSES = 24, 6
FIRST_REACH_PX = 24.0
POSE_SIGMAS = np.array([0.1, 0.05, 0.25])  # of a guess's pan, tilt and log focal
ROLL_SIGMA_RAD = np.radians(1.0)
POSITION_SIGMAS_M = np.array([8.0, 12.0, 4.0])
USUAL_BEND, BEND_SIGMA = 0.02, 0.02  # a broadcast zoom lens is a pincushion over most of its range
PITCH_SIGMAS_M = np.array([1.5, 1.0])
MOUNT_SLACK = 0.13  # of a known mount's distance: how far the guesses' coarse grid may misplace it
UNTRUSTED_SLACK = 5.0
UNSEEN_LINE_COST = 0.5  # of a model line that the picture lacks, against the gain from one that it shows

LEAST_MODEL_FOUND = 0.6
LEAST_RIDGES_EXPLAINED = 0.65
LEAST_FOUND_PX = 500.0
LEAST_MARKINGS_MOUNTED, LEAST_MARKINGS_FREE = 3, 4  # some camera fits any fewer
BEYOND_DOUBT_SHARE, BEYOND_DOUBT_MARKINGS = 0.85, 4  # of the model found and of the ridges explained
RIVAL_SCORE = 0.92  # a different fit that scores this share of the best makes the picture ambiguous
DIFFERENT_M = 3.0


@dataclass(frozen=True)
class Candidate:
    fit: LineFit
    support: Support
    explained_px: float
    ridges_px: float  # on the pitch

    @property
    def state(self) -> np.ndarray:
        return self.fit.posterior.state

    @property
    def is_beyond_doubt(self) -> bool:
        shares = self.support.share, self.explained_px / max(self.ridges_px, 1)
        enough = self.support.markings >= BEYOND_DOUBT_MARKINGS and self.support.found_px >= 2 * LEAST_FOUND_PX
        return enough and min(shares) >= BEYOND_DOUBT_SHARE

    @property
    def score(self) -> float:
        unseen_px = (self.support.searched - self.support.found) * SPACING_PX
        return (self.explained_px + self.support.found_px) / 2 - UNSEEN_LINE_COST * unseen_px


def find_free(view: LineImage, pitch: Pitch, size_known: bool) -> Candidate | None:
    """A side camera, with its place, roll and lens all unknown."""
    if not view.could_be_fitted:
        return None
    guesses = guess_cameras(view, pitch, SIDE_STAND_M, FREE_GUESSES)
    candidates = _refined(view, (free_prior(guess, pitch, size_known) for guess in guesses))
    in_stand = [one for one in candidates if Mount.of(camera_of(one.state, view.size_px)).in_side_stand]
    return _sure_one(view, [one for one in in_stand if one.support.markings >= LEAST_MARKINGS_FREE])


def find_mounted(view: LineImage, pitch: Pitch, mount: Mount, trusted: bool = True) -> Candidate | None:
    """The pan, tilt and zoom of a known mount. A picture that none fits is another camera's."""
    if not view.could_be_fitted:
        return None
    slack_m = MOUNT_SLACK * np.array([np.linalg.norm(mount.position_m)] * 2 + [mount.position_m[2]])
    guesses = guess_cameras(view, pitch, np.array([-slack_m, slack_m]) + mount.position_m, MOUNTED_GUESSES)
    priors = (mounted_prior(mount.camera(pose_like(mount, guess), view.size_px), pitch, trusted) for guess in guesses)
    return _sure_one(view, _refined(view, priors))


def find_on_rig(view: LineImage, rig: Rig) -> tuple[int, Camera] | None:
    """The number of the first mount that fits the picture, and its camera."""
    for number, mount in enumerate(rig.mounts):
        if found := find_mounted(view, rig.pitch, mount):
            return number, camera_of(found.state, view.size_px)
    return None


def mounted_prior(camera: Camera, pitch: Pitch, trusted: bool = True) -> Belief:
    """What is believed of a roughly aimed camera on its mount. A mount still being fitted is not yet trusted."""
    covariance = slack_covariance(camera) * (1 if trusted else UNTRUSTED_SLACK**2)
    covariance[projection.POSE, projection.POSE] += np.diag(POSE_SIGMAS**2)
    return Belief(state_of(camera, pitch), covariance)


def free_prior(camera: Camera, pitch: Pitch, size_known: bool) -> Belief:
    """What is believed of a roughly known camera before its lines are matched."""
    k1, k1_sigma = np.array([USUAL_BEND, BEND_SIGMA]) * (2 * camera.focal_px / camera.size_px[0]) ** 2
    sigmas = np.r_[POSE_SIGMAS, ROLL_SIGMA_RAD, POSITION_SIGMAS_M, k1_sigma]
    if not size_known:
        held_px = 1e-3  # one picture cannot tell the principal point from pan and tilt
        sigmas = np.r_[sigmas, held_px, held_px, PITCH_SIGMAS_M]
    return Belief(state_of(replace(camera, k1=k1), pitch), np.diag(sigmas**2))


def refine(view: LineImage, prior: Belief, reach_px: float = FIRST_REACH_PX) -> Candidate:
    fit = fit_lines(view, prior, reach_px)
    state, weights_px = fit.posterior.state, view.ridges.weights_px
    explained = ridges_explained(view, state)
    on_pitch = explained | ~ridges_in_run_off(view, state)
    return Candidate(fit, model_support(fit.matches, state), weights_px[explained].sum(), weights_px[on_pitch].sum())


def is_convincing(view: LineImage, candidate: Candidate) -> bool:
    """The lines explain the model in view, the model explains the lines found, and people come out life-sized."""
    support = candidate.support
    return (
        support.share >= LEAST_MODEL_FOUND
        and support.found_px >= LEAST_FOUND_PX
        and support.markings >= LEAST_MARKINGS_MOUNTED
        and candidate.explained_px >= LEAST_RIDGES_EXPLAINED * candidate.ridges_px
        and is_life_sized(view, candidate.state)
    )


def _refined(view: LineImage, priors: Iterable[Belief]) -> list[Candidate]:
    """Refine guesses in turn, until one leaves no room for doubt."""
    candidates: list[Candidate] = []
    for prior in priors:
        candidates.append(refine(view, prior))
        if candidates[-1].is_beyond_doubt:
            break
    return candidates


def _sure_one(view: LineImage, candidates: list[Candidate]) -> Candidate | None:
    ranked = sorted((one for one in candidates if is_convincing(view, one)), key=lambda one: -one.score)
    if not ranked:
        return None
    best = ranked[0]
    rivals = [one for one in ranked[1:] if one.score > RIVAL_SCORE * best.score]
    return None if any(_ground_gap_m(view, best, rival) > DIFFERENT_M for rival in rivals) else best


def _ground_gap_m(view: LineImage, one: Candidate, other: Candidate) -> float:
    places = [camera_of(each.state, view.size_px).to_ground(view.ridges.centres_px) for each in (one, other)]
    return float(np.median(np.nan_to_num(np.hypot(*(places[0] - places[1]).T), nan=np.inf)))
