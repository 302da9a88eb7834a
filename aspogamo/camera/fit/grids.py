"""The ways of looking that the guesses try: rows of parameters of a camera one unit high, with no pan."""

import numpy as np

from aspogamo.camera import projection
from aspogamo.camera.line_image import WIDTH_PX, LineImage
from aspogamo.camera.model import OVERHEAD_RAD
from aspogamo.camera.mount import Mount

ORIGIN = (0.0, 0.0, 1.0)
USUAL_TILTS_RAD = np.radians(np.geomspace(5.5, 38, 36))
USUAL_FOCALS_IN_WIDTHS = np.geomspace(0.65, 7, 22)

FOCALS_IN_WIDTHS = np.geomspace(0.15, 7, 29)
LONGEST_FREE_FOCAL_IN_WIDTHS = 3.5  # a tighter view shows too little to set a camera of unknown kind
SHORTEST_FOCAL_IN_HEIGHTS = 0.48  # only a panorama is wider than a fisheye of 210 degrees
ROLLS_RAD = np.radians(np.arange(-7.5, 8, 2.5))
FISHEYES = (0.0, 0.6, 1.15)
LONGEST_FISHEYE_IN_WIDTHS = 1.1
HORIZON_STEP_PX, TILT_STEP_SHARE = 7.0, 0.06  # from one tilt to the next, whichever is more
BELOW_HORIZON_SHARE = 0.9  # of the ridges, at least


def usual_grid(view: LineImage) -> np.ndarray:
    """Level pinholes, as tilted and zoomed as a broadcast's main camera."""
    tilts, focals = (grid.ravel() for grid in np.meshgrid(USUAL_TILTS_RAD, USUAL_FOCALS_IN_WIDTHS * WIDTH_PX))
    return Mount(ORIGIN).parameters(np.c_[np.zeros(len(tilts)), tilts, np.log(focals)], view.size_px[0])


def wide_grid(view: LineImage, mount: Mount | None = None) -> np.ndarray:
    """Any tilt and zoom of a mount; with none, any roll and lens too."""
    focals = FOCALS_IN_WIDTHS[SHORTEST_FOCAL_IN_HEIGHTS * min(view.size_px) < FOCALS_IN_WIDTHS * WIDTH_PX]
    if mount is not None:
        looks = [(mount, focal) for focal in focals]
    else:
        looks = [
            (Mount(ORIGIN, roll, fisheye=fisheye), focal)
            for focal in focals[focals < LONGEST_FREE_FOCAL_IN_WIDTHS]
            for fisheye in (FISHEYES if focal < LONGEST_FISHEYE_IN_WIDTHS else FISHEYES[:1])
            for roll in ROLLS_RAD
        ]
    grid = np.concatenate([_tilted(view, mount, focal * WIDTH_PX) for mount, focal in looks])
    grid[:, projection.X : projection.K1] = ORIGIN
    return grid


def _tilted(view: LineImage, mount: Mount, focal_px: float) -> np.ndarray:
    """From the tilt that lays the horizon on the highest ridges, downwards. Near it, a few pixels are many metres."""
    level = mount.camera(np.array([0.0, 0.0, np.log(focal_px)]), view.size_px)
    _, ahead, up = level.rays(view.ridges.centres_px).T
    flattest = np.quantile(np.arctan2(up, ahead), BELOW_HORIZON_SHARE)
    least_step = HORIZON_STEP_PX / focal_px
    tilts = flattest + least_step / TILT_STEP_SHARE * np.sinh(TILT_STEP_SHARE * np.arange(1, 120))
    tilts = tilts[tilts < OVERHEAD_RAD]
    poses = np.c_[np.zeros(len(tilts)), tilts, np.full(len(tilts), np.log(focal_px))]
    return mount.parameters(poses, view.size_px[0])
