"""What a scan says about each leaf: how well each detection fits it, and how easily it could have gone unseen.

Arrays over pairs are indexed [detection, leaf].
"""

import math
from typing import NamedTuple

import numpy as np

from aspogamo.compiling import compiled
from aspogamo.football.people import CLASSES
from aspogamo.tracking import kalman
from aspogamo.tracking.measurements import Measurements

TAIL_DEGREES = 6.0  # of Student's t: jumps, falls and sudden turns are far commoner than a Gaussian allows
GATE = 30.0  # squared Mahalanobis distance; that t leaves one true detection in 200 outside
KIT_SLIP = 0.04  # how often a clear view gets the wrong kit
OVERLAPPED_KIT_SLIP = 0.2
LOOK_SIGMA = 7.0  # CIELAB units by which a part of one person differs from its running mean
LOOK_WEIGHT = 2.0  # the twelve numbers of a look move together, and tell about as much as four independent ones
STRANGER_LOOK_DISTANCE = 2.0  # mean square, in those sigmas, at which a look speaks neither for nor against
WORST_LOOK = -2.0  # log ratio: a step into shade changes every colour at once

# Someone whose feet are this near a detection's, in metres as they seem across and up the picture, merges with it.
BLOB_LOW_M, BLOB_HIGH_M = np.array([-0.4, -0.5]), np.array([0.4, 0.8])
BLOB_EDGE_SIGMA_M = 0.12
MERGE_CHANCE = 0.75  # the detector still tells some such people apart


class Blobs(NamedTuple):
    """For each leaf, the detection in whose blob it most probably hides."""

    chances: np.ndarray  # (leaves,) that it is merged into that blob
    axes: np.ndarray  # (leaves, 2, 2) the blob's, divided by the leaf's sigmas along them
    low: np.ndarray  # (leaves, 2) the blob's bounds, in those sigmas from the leaf
    high: np.ndarray


def position_fit(leaves: np.ndarray, seen: Measurements) -> tuple[np.ndarray, np.ndarray]:
    """The squared Mahalanobis distance d of each pair, and its density (1 + d / v)^(-v / 2 - 1) / (2 pi sqrt|S|)."""
    dx, dy = (seen.points[:, axis, None] - leaves["mean"][:, axis] for axis in range(2))
    xx, xy, yy = (seen.noise[:, i, j, None] + leaves["covariance"][:, i, j] for i, j in ((0, 0), (0, 1), (1, 1)))
    determinants = xx * yy - xy * xy
    distances = (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / determinants
    return distances, (1 + distances / TAIL_DEGREES) ** (-TAIL_DEGREES / 2 - 1) / (2 * np.pi * np.sqrt(determinants))


def kit_evidence(seen: Measurements) -> np.ndarray:
    """(n, classes) likelihoods of each detection's colours, against a person of any kit."""
    slip = np.where(seen.is_overlapped, OVERLAPPED_KIT_SLIP, KIT_SLIP)[:, None]
    return slip + (1 - slip) * len(CLASSES) * seen.people.class_scores


def colour_fit(leaves: np.ndarray, seen: Measurements, kits: np.ndarray) -> np.ndarray:
    """The likelihood ratio of each pair's kit and look, against those of a stranger."""
    looks, means = seen.people.appearance, leaves["look"]
    squares = (looks**2).sum(axis=1)[:, None] + (means**2).sum(axis=1) - 2 * looks @ means.T
    distances = squares / (looks.shape[1] * LOOK_SIGMA**2)
    log_ratios = np.maximum(LOOK_WEIGHT * (1 - distances / STRANGER_LOOK_DISTANCE), WORST_LOOK)
    trust = np.where(seen.is_overlapped, 0.5, 1.0)[:, None]
    return kits @ leaves["kit"].T * np.exp(trust * log_ratios)


def find_blobs(leaves: np.ndarray, seen: Measurements, is_occupied: np.ndarray) -> Blobs:
    """Several tracks on one blob (Beetz et al., section 5). `is_occupied` marks blobs that another track explains.

    The likelihood of a merged person is flat across the blob and falls off at its edges, so the chance of being merged
    is the leaf's Gaussian mass in it: the product over its two axes of Phi(high) - Phi(low).
    """
    if not len(seen):
        nowhere = np.zeros((len(leaves), 2))
        return Blobs(nowhere[:, 0], np.zeros((len(leaves), 2, 2)), nowhere - 1, nowhere + 1)
    offsets = (leaves["mean"][:, :2] - seen.points[:, None]) @ seen.sight_axes.swapaxes(1, 2)
    beyond = (np.maximum(offsets - BLOB_HIGH_M, BLOB_LOW_M - offsets).clip(0) ** 2).sum(axis=2)
    nearest, each = np.where(is_occupied, beyond, np.inf).argmin(axis=0), np.arange(len(leaves))
    axes, offsets = seen.sight_axes[nearest], offsets[nearest, each]
    sigmas = np.sqrt((axes @ leaves["covariance"][:, :2, :2] * axes).sum(axis=2) + BLOB_EDGE_SIGMA_M**2)
    low, high = (BLOB_LOW_M - offsets) / sigmas, (BLOB_HIGH_M - offsets) / sigmas
    chances = MERGE_CHANCE * _masses(low, high).prod(axis=1) * is_occupied[nearest, each]
    return Blobs(chances, axes / sigmas[..., None], low, high)


def draw_into_blobs(leaves: np.ndarray, blobs: Blobs, shares: np.ndarray) -> kalman.Gaussians:
    """The moments of each unseen leaf, if it is in its blob with a probability `shares` and anywhere otherwise.

    A unit Gaussian cut to (a, b) has mass Z = Phi(b) - Phi(a), mean (phi(a) - phi(b)) / Z and second moment
    1 + (a phi(a) - b phi(b)) / Z. The state follows through its covariance with the blob's axes.
    """
    at_low, at_high = (np.exp(-(bound**2) / 2) / np.sqrt(2 * np.pi) for bound in (blobs.low, blobs.high))
    weights = shares[:, None] / np.maximum(_masses(blobs.low, blobs.high), np.finfo(float).eps)
    shifts = weights * (at_low - at_high)
    shrinks = np.maximum(shifts**2 - weights * (blobs.low * at_low - blobs.high * at_high), 0)
    gains = leaves["covariance"][:, :, :2] @ blobs.axes.swapaxes(1, 2)
    means = leaves["mean"] + (gains @ shifts[..., None])[..., 0]
    return means, leaves["covariance"] - (gains * shrinks[:, None]) @ gains.swapaxes(1, 2)


@compiled()
def _masses(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Of a unit Gaussian, between (n, 2) bounds."""
    masses = np.empty(low.shape)
    for row in range(len(low)):
        for axis in range(2):
            masses[row, axis] = (math.erfc(-high[row, axis] / 2**0.5) - math.erfc(-low[row, axis] / 2**0.5)) / 2
    return masses
