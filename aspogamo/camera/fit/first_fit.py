"""Find the camera of a picture with nothing to start from: guess, refine the best guesses, accept only a sure fit."""

from collections.abc import Iterable

from aspogamo.camera.aiming import pose_like
from aspogamo.camera.fit.candidates import Candidate, refine, sure_one
from aspogamo.camera.fit.grids import usual_grid
from aspogamo.camera.fit.guesses import guess_cameras
from aspogamo.camera.fit.priors import free_prior, mounted_prior, stand_around
from aspogamo.camera.fit.wide_fit import find_on_unusual_mount
from aspogamo.camera.iekf import Belief
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import SIDE_STAND_M, Mount, Rig
from aspogamo.camera.state import camera_of
from aspogamo.football.pitch import Pitch

FREE_GUESSES, MOUNTED_GUESSES = 24, 6
LEAST_SHARE = 0.55  # of the best guess's score; the one that leads to the camera seldom has under 0.8


def find_free(view: LineImage, pitch: Pitch, size_known: bool) -> Candidate | None:
    """A side camera, with its place, roll and lens all unknown."""
    if not view.could_be_fitted:
        return None
    guesses = guess_cameras(view, pitch, usual_grid(view), SIDE_STAND_M, FREE_GUESSES, LEAST_SHARE)
    candidates = _refined(view, (free_prior(guess, pitch, size_known) for guess in guesses))
    in_stand = [one for one in candidates if Mount.of(camera_of(one.state, view.size_px)).in_side_stand]
    return sure_one(view, [one for one in in_stand if one.fixes_a_free_camera])


def find_mounted(view: LineImage, pitch: Pitch, mount: Mount, trusted: bool = True) -> Candidate | None:
    """The pan, tilt and zoom of a known mount. A picture that none fits is another camera's."""
    if not mount.is_usual:
        return find_on_unusual_mount(view, pitch, mount, trusted)
    if not view.could_be_fitted:
        return None
    guesses = guess_cameras(view, pitch, usual_grid(view), stand_around(mount), MOUNTED_GUESSES, LEAST_SHARE)
    priors = (mounted_prior(mount.camera(pose_like(mount, guess), view.size_px), pitch, trusted) for guess in guesses)
    return sure_one(view, _refined(view, priors))


def find_on_rig(view: LineImage, rig: Rig) -> tuple[int, Camera] | None:
    """The number of the first mount that fits the picture, and its camera."""
    for number, mount in enumerate(rig.mounts):
        if found := find_mounted(view, rig.pitch, mount):
            return number, camera_of(found.state, view.size_px)
    return None


def _refined(view: LineImage, priors: Iterable[Belief]) -> list[Candidate]:
    """Refine guesses in turn, until one leaves no room for doubt."""
    candidates: list[Candidate] = []
    for prior in priors:
        candidates.append(refine(view, prior))
        if candidates[-1].is_beyond_doubt:
            break
    return candidates
