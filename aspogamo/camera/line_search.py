"""Look for the pitch's lines along short search lines across the projected model (ASPOGAMO figure 4)."""

from dataclasses import dataclass

import numpy as np

from aspogamo.camera.line_image import FIELD, HIDDEN, LineImage
from aspogamo.camera.projection import X, Z
from aspogamo.camera.state import ModelPoints, marking_points
from aspogamo.compiling import compiled
from aspogamo.football.pitch import LINE_WIDTH_M, VERTEX_SPACING_M
from aspogamo.rows import Rows

SPACING_PX = 12.0  # between search lines
BORDER_PX = 6.0
WINDOW_SIGMAS = 3.0
SHORTEST_REACH_PX = 3.0
ALONG_SAMPLES = 2  # on each side of the search line, averaged: a line is long, noise is not
ALONG_STEP_PX = 2.0
LEAST_CONTRAST = 2.0  # grey levels above both flanks
SHARP_SIGMA_PX = 0.4  # of a bright, lone match
FAINT_SIGMA_PX = 3.0  # added in quadrature, over the contrast
PLAIN_WIDTH_PX = 0.35  # thinner paint, in the video's own pixels if those are larger, fades into the grass
LEAST_VISIBILITY = 0.25
NO_MARKING = -1
RIVAL_GAP_PX = 2.5  # a peak further than this from the match is another line


@dataclass(frozen=True, eq=False)
class Matches(Rows):
    """One row a search line. `found_px` counts from the picture's centre, and is NaN where no line was found."""

    points: ModelPoints
    markings: np.ndarray
    normals: np.ndarray
    found_px: np.ndarray
    sigmas_px: np.ndarray
    visibilities: np.ndarray  # up to 1: how surely a line that is there would be found

    @classmethod
    def off_the_lines(
        cls, ground_m: np.ndarray, normals: np.ndarray, found_px: np.ndarray, sigma_px: float
    ) -> "Matches":
        """Matches of points that belong to no marking."""
        ones = np.ones(len(ground_m))
        return cls(
            ModelPoints.fixed(ground_m), np.full(len(ones), NO_MARKING), normals, found_px, sigma_px * ones, ones
        )

    def found(self) -> "Matches":
        return self[np.isfinite(self.found_px[:, 0])]

    def residuals_px(self, state: np.ndarray) -> np.ndarray:
        """From the model to the line found, along the normal."""
        return np.einsum("ni,ni->n", self.normals, self.found_px - self.points.project(state))

    def jacobian(self, state: np.ndarray, count: int) -> np.ndarray:
        """How the model moves along each normal with the first `count` entries of the state."""
        return np.einsum("ni,nij->nj", self.normals, self.points.jacobian(state, count))


def search_lines(
    view: LineImage, state: np.ndarray, covariance: np.ndarray, longest_reach_px: float
) -> tuple[Matches, float]:
    """Search across every visible stretch of the model, as far as the covariance of the state's first entries asks.

    Stretches behind people or graphics get no search line. Also returns the longest reach that was used.
    """
    vertices, markings = marking_points()
    centre_px = np.array(view.size_px) / 2
    pixels = vertices.project(state) + centre_px
    rows, normals, steps_px = _place_search_lines(pixels, markings, view.regions, *view.size_px)
    points = vertices[rows]
    jacobian = points.jacobian(state, max(len(covariance), Z))
    across = np.einsum("ni,nij->nj", normals, jacobian[:, :, : len(covariance)])
    sigmas_px = np.sqrt(np.einsum("ni,ni->n", across @ covariance, across))
    reaches_px = np.clip(WINDOW_SIGMAS * sigmas_px, SHORTEST_REACH_PX, longest_reach_px)
    # A strip of paint covers its length times its width in pixels; the determinant gives pixels per square metre.
    widths_px = LINE_WIDTH_M * VERTEX_SPACING_M * np.abs(np.linalg.det(jacobian[:, :, X:Z])) / steps_px
    offsets_px, sigmas_px = _scan(view.grey, view.regions, pixels[rows], normals, reaches_px, widths_px)
    found_px = pixels[rows] - centre_px + normals * offsets_px[:, None]
    visibilities = np.clip(widths_px / max(view.scale, 1) / PLAIN_WIDTH_PX, LEAST_VISIBILITY, 1)
    return Matches(points, markings[rows], normals, found_px, sigmas_px, visibilities), reaches_px.max(initial=0)


@compiled()
def _region_at(regions: np.ndarray, width_px: int, u: float, v: float) -> int:
    scale = regions.shape[1] / width_px
    row, column = int(v * scale), int(u * scale)
    return regions[row, column] if 0 <= row < regions.shape[0] and 0 <= column < regions.shape[1] else HIDDEN


@compiled()
def _place_search_lines(
    pixels: np.ndarray, markings: np.ndarray, regions: np.ndarray, width_px: int, height_px: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Evenly spaced vertices in view: their rows, the normals there, and the pixels from vertex to vertex."""
    rows, normals, steps_px = np.empty(len(pixels), np.int64), np.empty((len(pixels), 2)), np.empty(len(pixels))
    count, travelled_px = 0, SPACING_PX
    for i in range(1, len(pixels) - 1):
        u, v = pixels[i, 0], pixels[i, 1]
        inside = BORDER_PX < u < width_px - BORDER_PX and BORDER_PX < v < height_px - BORDER_PX
        if not inside or markings[i - 1] != markings[i + 1]:
            continue
        du, dv = (pixels[i + 1, 0] - pixels[i - 1, 0]) / 2, (pixels[i + 1, 1] - pixels[i - 1, 1]) / 2
        step_px = np.hypot(du, dv)
        if not step_px > 0:
            continue
        travelled_px += step_px
        if travelled_px >= SPACING_PX and _region_at(regions, width_px, u, v) != HIDDEN:
            rows[count], steps_px[count] = i, step_px
            normals[count, 0], normals[count, 1] = -dv / step_px, du / step_px
            count, travelled_px = count + 1, 0.0
    return rows[:count], normals[:count], steps_px[:count]


@compiled()
def _profile(grey: np.ndarray, u: float, v: float, normal_u: float, normal_v: float, half_length: int) -> np.ndarray:
    """The brightness at each pixel's step along a search line."""
    profile = np.zeros(2 * half_length + 1)
    for step in range(len(profile)):
        for along in range(-ALONG_SAMPLES, ALONG_SAMPLES + 1):
            across, sideways = step - half_length, along * ALONG_STEP_PX
            x = min(max(u - 0.5 + across * normal_u - sideways * normal_v, 0.0), grey.shape[1] - 1.001)
            y = min(max(v - 0.5 + across * normal_v + sideways * normal_u, 0.0), grey.shape[0] - 1.001)
            column, row = int(x), int(y)
            right, down = x - column, y - row
            upper = grey[row, column] * (1 - right) + grey[row, column + 1] * right
            lower = grey[row + 1, column] * (1 - right) + grey[row + 1, column + 1] * right
            profile[step] += (upper * (1 - down) + lower * down) / (2 * ALONG_SAMPLES + 1)
    return profile


@compiled()
def _scan(
    grey: np.ndarray,
    regions: np.ndarray,
    pixels: np.ndarray,
    normals: np.ndarray,
    reaches_px: np.ndarray,
    widths_px: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """On each search line, the offset of the likeliest ridge with grass on both sides, and its standard deviation.

    The deviation grows as the ridge gets fainter, and as a rival on the same search line gets stronger.
    """
    offsets_px, sigmas_px = np.full(len(pixels), np.nan), np.full(len(pixels), np.nan)
    for i in range(len(pixels)):
        u, v, normal_u, normal_v = pixels[i, 0], pixels[i, 1], normals[i, 0], normals[i, 1]
        flank, reach = int(min(widths_px[i], 20.0) * 0.6 + 2.5), int(reaches_px[i] + 0.5)
        middle = reach + flank + 1
        profile = _profile(grey, u, v, normal_u, normal_v, middle)
        best, rival, best_contrast = 0.0, 0.0, 0.0
        for at in range(middle - reach, middle + reach + 1):
            contrast = profile[at] - max(profile[at - flank], profile[at + flank])
            if contrast < LEAST_CONTRAST or profile[at] < profile[at - 1] or profile[at] <= profile[at + 1]:
                continue
            on_grass = True
            for side in (at - middle - flank, at - middle + flank):
                on_grass &= _region_at(regions, grey.shape[1], u + side * normal_u, v + side * normal_v) == FIELD
            if not on_grass:
                continue
            offset = at - middle + _centroid(profile, at, flank, profile[at] - 0.8 * contrast)
            strength = np.sqrt(contrast) * np.exp(-((offset / reaches_px[i]) ** 2))
            if abs(offset - offsets_px[i]) > RIVAL_GAP_PX:
                rival = max(rival, min(strength, best))
            if strength > best:
                best, best_contrast, offsets_px[i] = strength, contrast, offset
        if best > 0:
            sigmas_px[i] = np.hypot(SHARP_SIGMA_PX, FAINT_SIGMA_PX / best_contrast) * (1 + 2 * (rival / best) ** 2)
    return offsets_px, sigmas_px


@compiled()
def _centroid(profile: np.ndarray, at: int, flank: int, floor: float) -> float:
    """The middle of the part of a ridge that stands above `floor`, in steps from `at`."""
    mass, moment = 0.0, 0.0
    for step in range(1 - flank, flank):
        height = max(profile[at + step] - floor, 0.0)
        mass, moment = mass + height, moment + height * step
    return moment / mass
