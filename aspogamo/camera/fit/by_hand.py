"""Cameras for the calibration window: the automatic fit of one picture, and the fit to a user's clicks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aspogamo.camera.aiming import aim, pose_facing, pose_like
from aspogamo.camera.fit.candidates import refine
from aspogamo.camera.fit.first_fit import find_on_rig
from aspogamo.camera.fit.pitch_size import decided_pitch
from aspogamo.camera.fit.priors import mounted_prior, wide_prior
from aspogamo.camera.fit.resection import resections
from aspogamo.camera.fit.rig_search import find_rig
from aspogamo.camera.iekf import Belief, update
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.line_search import NO_MARKING, Matches
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import USUAL_FOCAL_IN_WIDTHS, Mount, Rig
from aspogamo.camera.ridge_match import REACHES_PX, align
from aspogamo.camera.state import CROWN, LENGTH, ModelPoints, camera_of, pitch_of
from aspogamo.colour.grass import Grass
from aspogamo.colour.mixture import ColourClass
from aspogamo.football.pitch import Pitch
from aspogamo.video.picture import Picture

FEWEST_CLICKS_MOUNTED, FEWEST_CLICKS_FREE = 2, 4
CLICK_SIGMA_PX = 0.8  # as the filter takes six matches for one, this is a click's error of 2 px
CLICK_TOLERANCE_PX = 9.0  # a camera that misses a click by more is not what the user meant
WRONG_CLICK_PX = 15.0
CLICK_STEPS = 3
SNAP_REACH_PX = 4.0
STARTS_TRIED = 12  # clicks that lie close together barely tell distance from zoom; the lines do
LOWEST_CAMERA_M = 1.0
ODDEST_SIGMAS = 6.0  # from its prior; some wildly bent camera fits any clicks


@dataclass(frozen=True)
class ClickFit:
    camera: Camera
    pitch: Pitch
    is_on_lines: bool  # the picture's lines bear it out
    wrong: int | None = None  # the pair that it had to leave out


def find_camera(picture: Picture, grass: Grass, rig: Rig, lines: ColourClass | None = None) -> Camera | None:
    """The picture's camera, unaided: on one of the rig's mounts if it fits there, else on a mount of its own."""
    view = LineImage.of(picture, grass, lines=lines)
    if found := find_on_rig(view, rig):
        return _on(rig.mounts[found[0]], found[1]).scaled_to(picture.size_px)
    camera = find_rig([view], rig.pitch)[1].get(0)
    return camera and camera.scaled_to(picture.size_px)


def camera_from_clicks(
    view: LineImage, rig: Rig, pixels: np.ndarray, landmarks: Sequence[str], size_known: bool = True
) -> ClickFit | None:
    """The camera, in the view's pixels, that puts landmarks on the picture's pixels and is snapped to its lines.

    Two pairs do on a known mount, and four anywhere. One pair may be wrong if the rest are enough and the lines agree
    with them. None while the pairs are too few, or fit no camera.
    """
    clicks = _Clicks(view.uncluttered, np.reshape(pixels, (-1, 2)) * view.scale, ModelPoints.landmarks(landmarks))
    with_all = clicks.fit(rig, size_known)
    if with_all and with_all.is_on_lines:
        return with_all
    for wrong in reversed(range(len(landmarks))):
        others = np.arange(len(landmarks)) != wrong
        fit = _Clicks(clicks.view, clicks.pixels[others], clicks.points[others]).fit(rig, size_known)
        if fit and fit.is_on_lines:
            is_wrong = clicks.misses_px(fit.camera, fit.pitch)[wrong] > WRONG_CLICK_PX
            return replace(fit, wrong=wrong if is_wrong else None)
    return with_all


@dataclass(frozen=True)
class _Clicks:
    view: LineImage
    pixels: np.ndarray
    points: ModelPoints

    def fit(self, rig: Rig, size_known: bool) -> ClickFit | None:
        """The first camera that the lines bear out; else the first that fits the clicks."""
        fallback = None
        for fit in self._fits(rig, size_known):
            if fit.camera.position_m[2] > LOWEST_CAMERA_M and self._agrees(fit.camera, fit.pitch):
                if fit.is_on_lines:
                    return fit
                fallback = fallback or fit
        return fallback

    def misses_px(self, camera: Camera, pitch: Pitch) -> np.ndarray:
        return np.nan_to_num(np.hypot(*(camera.project(self.points.on(pitch)) - self.pixels).T), nan=np.inf)

    def _agrees(self, camera: Camera, pitch: Pitch) -> bool:
        return bool(self.misses_px(camera, pitch).max() < CLICK_TOLERANCE_PX)

    def _fits(self, rig: Rig, size_known: bool) -> Iterator[ClickFit]:
        """Cameras that may fit the clicks, the most trusted first."""
        if len(self.pixels) < FEWEST_CLICKS_MOUNTED:
            return
        aimed = [self._aimed(mount, rig.pitch) for mount in rig.mounts]
        for mount, camera in zip(rig.mounts, aimed, strict=True):
            for fit in self._snapped([mounted_prior(camera, rig.pitch)]):
                yield replace(fit, camera=_on(mount, fit.camera))
        if len(self.pixels) > FEWEST_CLICKS_MOUNTED:  # the mount was measured in other views, and may not hold here
            yield from self._snapped([mounted_prior(camera, rig.pitch, trusted=False) for camera in aimed])
        if len(self.pixels) >= FEWEST_CLICKS_FREE:
            starts = resections(self.pixels, self.points.on(rig.pitch), self.view.size_px)
            yield from self._snapped([wide_prior(start, rig.pitch, size_known) for start in starts])

    def _aimed(self, mount: Mount, pitch: Pitch) -> Camera:
        points_m, size_px = self.points.on(pitch), self.view.size_px
        pose = pose_facing(mount, points_m.mean(axis=0), USUAL_FOCAL_IN_WIDTHS * size_px[0])
        for _ in range(CLICK_STEPS):  # the zoom may start far off
            pose = aim(mount, pose, points_m, self.pixels, size_px)[0]
        return mount.camera(pose, size_px)

    def _snapped(self, priors: list[Belief]) -> Iterator[ClickFit]:
        """Of the priors that the clicks suit best: the fits that the lines confirm, then those to the clicks alone."""
        clicked = [(prior, self._through_clicks(prior)) for prior in priors]
        clicked = sorted(
            (pair for pair in clicked if _oddness(*pair) < ODDEST_SIGMAS), key=lambda pair: self._cost(*pair)
        )
        snaps = []
        for prior, state in clicked[:STARTS_TRIED]:
            aligned = align(self.view, prior, state, REACHES_PX[2:], self._matches())
            snaps.append((prior, refine(self.view, update(prior, self._matches(), aligned), SNAP_REACH_PX, aligned)))
        for prior, snap in sorted(snaps, key=lambda pair: -pair[1].score):
            if snap.support.confirms():
                yield self._finished(prior, snap.fit.posterior, snap.fit.matches.found(), True)
        for prior, state in clicked[:1]:
            yield self._finished(prior, update(prior, self._matches(), state), self._matches()[:0], False)

    def _finished(self, prior: Belief, posterior: Belief, lines: Matches, is_on_lines: bool) -> ClickFit:
        """With each side of the pitch as it was, unless the picture has decided otherwise."""
        state = posterior.state
        if len(prior.covariance) > LENGTH:
            sigmas_m = np.sqrt(np.diag(posterior.covariance)[LENGTH:CROWN])
            pitch = decided_pitch(pitch_of(prior.state), state[None, LENGTH:CROWN], sigmas_m[None])
            centre, state = prior.state.copy(), state.copy()
            centre[LENGTH:CROWN] = state[LENGTH:CROWN] = pitch.length_m, pitch.width_m
            held = Belief(centre, prior.covariance[:LENGTH, :LENGTH])
            state = update(held, Matches.joined([lines, self._matches()]), state).state
        return ClickFit(camera_of(state, self.view.size_px), pitch_of(state), is_on_lines)

    def _through_clicks(self, prior: Belief) -> np.ndarray:
        state = prior.state
        for _ in range(CLICK_STEPS):
            state = update(prior, self._matches(), state).state
        return state

    def _cost(self, prior: Belief, state: np.ndarray) -> float:
        misses = self.misses_px(camera_of(state, self.view.size_px), pitch_of(state)) / (3 * CLICK_SIGMA_PX)
        return float(misses @ misses + _oddness(prior, state) ** 2 + bool(prior.state[LENGTH - 1]))

    def _matches(self) -> Matches:
        """Each click as two crossed lines."""
        twice, ones = np.repeat(np.arange(len(self.pixels)), 2), np.ones(2 * len(self.pixels))
        normals, found_px = np.tile(np.eye(2), (len(self.pixels), 1)), self.pixels - np.array(self.view.size_px) / 2
        markings = np.full(len(twice), NO_MARKING)
        return Matches(self.points[twice], markings, normals, found_px[twice], CLICK_SIGMA_PX * ones, ones)


def _oddness(prior: Belief, state: np.ndarray) -> float:
    """In standard deviations; infinite if the fit has run away."""
    change = (state - prior.state)[: len(prior.covariance)]
    return float(np.nan_to_num(np.sqrt(change @ np.linalg.solve(prior.covariance, change)), nan=np.inf))


def _on(mount: Mount, camera: Camera) -> Camera:
    return mount.camera(pose_like(mount, camera), camera.size_px)
