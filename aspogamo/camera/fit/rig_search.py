"""Find a video's cameras, and the pitch's size, from pictures spread over it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from aspogamo.camera.aiming import pose_like
from aspogamo.camera.edges import measure_margins
from aspogamo.camera.fit.candidates import Candidate, is_convincing, refine
from aspogamo.camera.fit.first_fit import find_free, find_mounted
from aspogamo.camera.fit.mount_fit import FittedPicture, fit_mount
from aspogamo.camera.fit.priors import mounted_prior
from aspogamo.camera.fit.wide_fit import find_anywhere
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount, Rig
from aspogamo.camera.projection import X, Z
from aspogamo.camera.slack import parameters_of
from aspogamo.camera.state import camera_of
from aspogamo.football.pitch import Pitch
from aspogamo.threads import UNTHREADED, Threads

SEEDS = 2  # free fits from which one mount starts
MOST_FAILED_SEARCHES = 24  # free searches are slow, and most pictures that fail them are no side camera's
MOST_FAILED_WIDE_SEARCHES = 5
FEW_TAKEN = 1 / 3  # of the views of play: if the usual cameras took fewer, the main camera may be of another kind
MOST_TAKEN = 0.5  # of them, for a camera behind a goal to be the main one and no replay angle
LEAST_PICTURES_OF_UNUSUAL = 2
LOWEST_USUAL_M = 8.0  # the quick search can bend a pole's view into a poor fit of its own
KNOWN_REACH_PX = 6.0
SAME_PLACE_SIGMAS = 4.0
SAME_PLACE_SLACK_M = np.array([2.0, 6.0, 1.5])  # one picture's place errs by more than its covariance says
# A replay angle can be a side camera too, even one across the pitch. It is on air far less than a live one.
LEAST_SHARE_OF_MAIN, LEAST_PICTURES_OF_SECOND = 0.25, 3


@dataclass(frozen=True)
class Found:
    """A mount, and its setting (see `slack`) in each of the pictures that it took, by their number."""

    mount: Mount
    pitch: Pitch
    settings: dict[int, np.ndarray]

    def camera(self, number: int, view: LineImage) -> Camera:
        return Camera.from_parameters(parameters_of(self.mount, self.settings[number], view.size_px[0]), view.size_px)


def find_rig(
    views: Sequence[LineImage], pitch: Pitch | None, known: Sequence[Mount] = (), threads: Threads = UNTHREADED
) -> tuple[Rig, dict[int, Camera]]:
    """The mounts, and the camera of each view that one of them took. Known mounts are tried first, and refined."""
    order = sorted(np.random.default_rng(0).permutation(len(views)).tolist(), key=lambda n: not views[n].is_wide)
    fittable = {number: views[number] for number in order if views[number].could_be_fitted}
    kept = _find_mounts(fittable, pitch, known, threads, is_usual=True)
    playing, taken = sum(view.shows_play for view in fittable.values()), sum(len(one.settings) for one in kept)
    is_low = bool(kept) and kept[0].mount.is_usual and kept[0].mount.position_m[2] < LOWEST_USUAL_M
    if len(views) >= LEAST_PICTURES_OF_UNUSUAL and (taken < FEW_TAKEN * playing or is_low):
        unusual = _main_cameras(_find_mounts(fittable, pitch, (), threads, is_usual=False), playing)
        if unusual and len(unusual[0].settings) >= (1 if is_low else 2) * taken:
            kept = unusual
        elif is_low and taken < MOST_TAKEN * len(fittable):
            kept = []
    cameras = {number: one.camera(number, views[number]) for one in kept for number in one.settings}
    if not kept:
        return Rig(pitch or Pitch()), cameras
    margins_m = measure_margins([(views[number], camera) for number, camera in cameras.items()], kept[0].pitch)
    return Rig(kept[0].pitch, tuple(one.mount for one in kept), margins_m=margins_m), cameras


def _find_mounts(
    views: dict[int, LineImage], pitch: Pitch | None, known: Sequence[Mount], threads: Threads, is_usual: bool
) -> list[Found]:
    """The most used first."""
    left, known = dict(views), list(known)
    unsearched, found = _FreeSearch(left, pitch, is_usual), list[Found]()
    while left:
        size = found[0].pitch if found else pitch
        if known:
            newest = _grow(Found(known.pop(0), size or Pitch(), {}), left, size, threads)
        elif _could_hold_another(found, len(left)) and (seeds := unsearched.next_seeds(threads)):
            newest = _grow(_from_seeds(seeds, left, size, is_usual), left, size, threads)
        else:
            break
        if newest.settings:
            found = sorted([*found, newest], key=lambda one: -len(one.settings))
            for number in newest.settings:
                del left[number]
    return [one for one in found if one is found[0] or _could_hold_another(found, len(one.settings))]


def _main_cameras(unusual: list[Found], playing: int) -> list[Found]:
    """Those of the unusual cameras that film the match, of which `playing` pictures show play."""
    if not unusual or len(unusual[0].settings) < LEAST_PICTURES_OF_UNUSUAL:
        return []
    if unusual[0].mount.is_beside_pitch:
        return [one for one in unusual if one.mount.is_beside_pitch]
    return unusual[:1] if len(unusual[0].settings) >= MOST_TAKEN * playing else []


def _could_hold_another(found: list[Found], pictures: int) -> bool:
    return not found or pictures >= max(LEAST_PICTURES_OF_SECOND, LEAST_SHARE_OF_MAIN * len(found[0].settings))


class _FreeSearch:
    """Searches each picture at most once, and hands out groups of fits that stand in one place."""

    def __init__(self, left: dict[int, LineImage], pitch: Pitch | None, is_usual: bool) -> None:
        find = find_free if is_usual else find_anywhere
        self._left, self._find = left, partial(find, pitch=pitch or Pitch(), size_known=pitch is not None)
        self._queue = [number for number, view in left.items() if is_usual or view.shows_play]
        self._tries = MOST_FAILED_SEARCHES if is_usual else MOST_FAILED_WIDE_SEARCHES
        self._fits: dict[int, Candidate] = {}

    def next_seeds(self, threads: Threads) -> dict[int, Candidate]:
        self._fits = {number: fit for number, fit in self._fits.items() if number in self._left}
        self._queue = [number for number in self._queue if number in self._left]
        while numbers := self._queue[: min(SEEDS - len(self._fits), self._tries)]:
            del self._queue[: len(numbers)]
            fits = _fits(numbers, threads.map(self._find, [self._left[number] for number in numbers]))
            self._fits |= fits
            self._tries -= len(numbers) - len(fits)
        groups = [
            [number for number, other in self._fits.items() if _same_place(fit, other)] for fit in self._fits.values()
        ]
        largest = max(groups, key=lambda group: sum(self._fits[number].score for number in group), default=[])
        return {number: self._fits.pop(number) for number in largest}


def _fits(numbers: Iterable[int], results: Iterable[Candidate | None]) -> dict[int, Candidate]:
    return {number: fit for number, fit in zip(numbers, results, strict=True) if fit}


def _same_place(one: Candidate, other: Candidate) -> bool:
    place = slice(X, Z + 1)
    gap_m = one.state[place] - other.state[place]
    covariance = (one.fit.posterior.covariance + other.fit.posterior.covariance)[place, place]
    return gap_m @ np.linalg.solve(covariance + np.diag(SAME_PLACE_SLACK_M**2), gap_m) < SAME_PLACE_SIGMAS**2


def _from_seeds(seeds: dict[int, Candidate], views: dict[int, LineImage], pitch: Pitch | None, is_usual: bool) -> Found:
    best = max(seeds, key=lambda number: seeds[number].score)
    return _refitted(Mount.of(camera_of(seeds[best].state, views[best].size_px), is_usual), seeds, views, pitch)


def _grow(found: Found, views: dict[int, LineImage], pitch: Pitch | None, threads: Threads) -> Found:
    """Find the mount in more of the pictures and refit it: loosely first, then shedding those it does not explain."""
    for trusted in (False, True):
        fits = _fits(views, threads.map(partial(_fit_on, found, trusted=trusted), views, views.values()))
        if not fits:
            return Found(found.mount, found.pitch, {})
        if not trusted or fits.keys() != found.settings.keys():
            found = _refitted(found.mount, fits, views, pitch)
    return found


def _fit_on(found: Found, number: int, view: LineImage, trusted: bool) -> Candidate | None:
    if number not in found.settings:
        return find_mounted(view, found.pitch, found.mount, trusted)
    camera, view = found.camera(number, view), view if found.mount.is_usual else view.uncluttered
    fit = refine(view, mounted_prior(camera, found.pitch, trusted), KNOWN_REACH_PX)
    return fit if is_convincing(view, fit) else None


def _refitted(mount: Mount, fits: dict[int, Candidate], views: dict[int, LineImage], pitch: Pitch | None) -> Found:
    fitted_pictures = [
        FittedPicture(views[number], pose_like(mount, camera_of(fit.state, views[number].size_px)), fit.fit.matches)
        for number, fit in fits.items()
    ]
    fit = fit_mount(fitted_pictures, mount, pitch)
    return Found(fit.mount, fit.pitch, dict(zip(fits, fit.settings, strict=True)))
