"""Find any raised camera: a low pole, a fisheye, the stand behind a goal. Many times slower than the usual search."""

import numpy as np

from aspogamo.camera.aiming import gap_px, pose_like
from aspogamo.camera.checks import is_life_sized
from aspogamo.camera.fit.candidates import LEAST_MARKINGS_FREE, Candidate, refine, sure_one
from aspogamo.camera.fit.grids import wide_grid
from aspogamo.camera.fit.guesses import guess_cameras
from aspogamo.camera.fit.priors import mounted_prior, stand_around, wide_prior
from aspogamo.camera.iekf import Belief
from aspogamo.camera.line_image import LineImage
from aspogamo.camera.mount import Mount
from aspogamo.camera.ridge_match import REACHES_PX, align, nearest_markings
from aspogamo.camera.state import camera_of, near_side_up
from aspogamo.football.pitch import Pitch

ANYWHERE_M = np.array([(-150.0, -125.0, 2.5), (150.0, 125.0, 80.0)])
FREE_GUESSES, MOUNTED_GUESSES = 60, 8
FIRST_STEPS = 3  # of the alignment, after which only the better guesses go on
FINALISTS, PROMISING_PX = 12, 7.0
SNAP_REACH_PX = 4.0


def find_anywhere(view: LineImage, pitch: Pitch, size_known: bool) -> Candidate | None:
    """A camera with its place, roll and lens all unknown."""
    view = view.uncluttered
    if not view.could_be_fitted:
        return None
    guesses = guess_cameras(view, pitch, wide_grid(view), ANYWHERE_M, FREE_GUESSES)
    candidates = _refined(view, [wide_prior(near_side_up(guess, pitch), pitch, size_known) for guess in guesses])
    return sure_one(view, [one for one in candidates if one.fixes_a_free_camera and one.shows_a_curve])


def find_on_unusual_mount(view: LineImage, pitch: Pitch, mount: Mount, trusted: bool) -> Candidate | None:
    """A fixed camera shows its known view, even where its lines are too poor to be searched."""
    view = view.uncluttered
    if mount.known_view and view.shows_field:
        pan, tilt, focal_widths = mount.known_view
        known = mount.camera(np.array([pan, tilt, np.log(focal_widths * view.size_px[0])]), view.size_px)
        fit = refine(view, mounted_prior(known, pitch), SNAP_REACH_PX)
        is_there = fit.support.confirms() and fit.support.markings >= LEAST_MARKINGS_FREE and fit.is_across_picture
        if (
            is_there
            and gap_px(known, camera_of(fit.state, view.size_px)) < SNAP_REACH_PX
            and is_life_sized(view, fit.state)
        ):
            return fit
    if not view.could_be_fitted:
        return None
    guesses = guess_cameras(view, pitch, wide_grid(view, mount), stand_around(mount), MOUNTED_GUESSES)
    cameras = (mount.camera(pose_like(mount, guess), view.size_px) for guess in guesses)
    return sure_one(view, _refined(view, [mounted_prior(camera, pitch, trusted) for camera in cameras]))


def _refined(view: LineImage, priors: list[Belief]) -> list[Candidate]:
    started = [align(view, prior, prior.state, REACHES_PX[:FIRST_STEPS]) for prior in priors]
    explained_px = [view.ridges.weights_px @ (nearest_markings(view, one, PROMISING_PX)[0] >= 0) for one in started]
    return [
        refine(view, priors[n], SNAP_REACH_PX, align(view, priors[n], started[n], REACHES_PX[FIRST_STEPS - 1 :]))
        for n in np.argsort(explained_px)[::-1][:FINALISTS]
    ]
