"""Colour classes: Gaussian mixtures in RGB behind R5G6B5 look-up tables (ASPOGAMO, section 4.1)."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import cv2
import numpy as np

COLOUR_COUNT = 2**16
MIN_VARIANCE = 9.0  # a table's cell is 8 levels wide, so no component may be much narrower
MAX_FIT_PIXELS = 1500  # more pixels slow the fit and hardly move it
PIXELS_PER_COMPONENT = 12  # fewer cannot fix a covariance
EM_STEPS = 12  # from a k-means start, later steps change no mask
EM_LEAST_GAIN = 0.02  # in the mean log likelihood, for another step to be taken
K_MEANS_END = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 50, 0.2)  # steps, or a move in colour levels
TINT_SHARE = 0.25  # light changes a colour's tint by about this share of what it changes its brightness
REFINE_REACH = 3.5  # Mahalanobis distance within which a pixel counts as a new sample of its component


def colour_codes(bgr: np.ndarray) -> np.ndarray:
    """Each pixel's R5G6B5 code, the index into every table."""
    packed = cv2.cvtColor(bgr if bgr.ndim == 3 else bgr[None], cv2.COLOR_BGR2BGR565)
    return packed.view(np.uint16).reshape(bgr.shape[:-1])


@cache
def code_colours() -> np.ndarray:
    """The BGR colour in the middle of each code's cell."""
    codes = np.arange(COLOUR_COUNT)
    return np.c_[(codes & 31) * 8 + 3.5, (codes >> 5 & 63) * 4 + 1.5, (codes >> 11) * 8 + 3.5]


def _monomials(colours: np.ndarray) -> np.ndarray:
    """Rows of products in which every quadratic form of a colour is linear."""
    extended = np.c_[colours, np.ones(len(colours))].T
    rows, columns = np.triu_indices(4)
    return (extended[rows] * extended[columns]).astype(np.float32)


@cache
def _code_monomials() -> np.ndarray:
    return _monomials(code_colours())


@dataclass(frozen=True, eq=False)
class ColourClass:
    """p(c) = sum over k of w_k N(c; m_k, S_k). Sun and shade are components of one class."""

    weights: np.ndarray  # (k,)
    means: np.ndarray  # (k, 3) BGR
    covariances: np.ndarray  # (k, 3, 3)

    @classmethod
    def learn(cls, pixels: np.ndarray, components: int, light_spread: float = 0.0) -> Self:
        """Fit (n, 3) pixels by k-means, then EM. `light_spread` allows for that share more or less light."""
        random = np.random.default_rng(0)
        count = int(np.clip(len(pixels), PIXELS_PER_COMPONENT, MAX_FIT_PIXELS))
        samples = random.choice(pixels, count, replace=count > len(pixels)) + random.uniform(-0.5, 0.5, (count, 3))
        mixture = cls._fitted(samples, min(components, count // PIXELS_PER_COMPONENT))
        light = light_spread**2 * (1 + TINT_SHARE**2 * np.eye(3))
        along_light = light * mixture.means[:, :, None] * mixture.means[:, None, :]
        return replace(mixture, covariances=mixture.covariances + along_light)

    @classmethod
    def _fitted(cls, samples: np.ndarray, components: int) -> Self:
        """Each step of EM shares every sample out among the components, in proportion to their densities there."""
        cv2.setRNGSeed(0)
        labels = cv2.kmeans(samples.astype(np.float32), components, np.empty(0), K_MEANS_END, 1, cv2.KMEANS_PP_CENTERS)[
            1
        ]
        mixture = cls._of_shares(samples, (np.arange(components)[:, None] == labels.T).astype(float))
        monomials, log_likelihood = _monomials(samples), -np.inf
        for _ in range(EM_STEPS):
            distances = mixture._squared_distances(monomials)
            nearest = distances.min(axis=0)  # taken out, so that a far sample's densities do not vanish
            densities = mixture._densities(distances - nearest)
            totals = densities.sum(axis=0)
            mixture = cls._of_shares(samples, densities / totals)
            before, log_likelihood = log_likelihood, np.mean(np.log(totals) - nearest / 2)
            if log_likelihood - before < EM_LEAST_GAIN:
                break
        return mixture

    @classmethod
    def _of_shares(cls, samples: np.ndarray, shares: np.ndarray) -> Self:
        """The likeliest mixture, given the (k, n) share of each component in each sample."""
        counts = shares.sum(axis=1, dtype=float) + np.finfo(float).eps
        means = shares @ samples / counts[:, None]
        offsets = samples - means[:, None]
        covariances = (shares[:, :, None] * offsets).transpose(0, 2, 1) @ offsets / counts[:, None, None]
        return cls(counts / counts.sum(), means, covariances + MIN_VARIANCE * np.eye(3))

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        return cls(
            np.array(stored["weights"], float),
            np.array(stored["means_bgr"], float).reshape(-1, 3),
            np.array(stored["covariances"], float).reshape(-1, 3, 3),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "weights": self.weights.tolist(),
            "means_bgr": self.means.tolist(),
            "covariances": self.covariances.tolist(),
        }

    @cached_property
    def distance_table(self) -> np.ndarray:
        """By colour code, the Mahalanobis distance to the nearest component."""
        return np.sqrt(np.maximum(self._squared_distances(_code_monomials()).min(axis=0), 0))

    @cached_property
    def density_table(self) -> np.ndarray:
        """By colour code, the mixture's density."""
        return self._densities(self._squared_distances(_code_monomials())).sum(axis=0)

    def refined(self, pixels: np.ndarray, rate: float) -> Self:
        """Follow the light: move each mean a share `rate` of the way to the mean of the pixels that it explains."""
        distances = self._squared_distances(_monomials(pixels))
        nearest = distances.argmin(axis=0) == np.arange(len(self.weights))[:, None]
        explained = nearest & (distances < REFINE_REACH**2)
        counts = explained.sum(axis=1, keepdims=True)
        pull = (explained.astype(float) @ pixels - counts * self.means) / (counts + PIXELS_PER_COMPONENT)
        return replace(self, means=self.means + rate * pull)

    def _densities(self, squared_distances: np.ndarray) -> np.ndarray:
        """(k, n) values of w_k N(c; m_k, S_k)."""
        peaks = self.weights / np.sqrt((2 * np.pi) ** 3 * np.linalg.det(self.covariances))
        # The bound keeps the exponentials out of the slow subnormal range.
        return peaks.astype(np.float32)[:, None] * np.exp(-0.5 * np.minimum(squared_distances, 80))

    def _squared_distances(self, monomials: np.ndarray) -> np.ndarray:
        """(k, n) values of (c - m)' S^-1 (c - m), as one matrix product."""
        centring = np.concatenate([np.broadcast_to(np.eye(3), self.covariances.shape), -self.means[:, :, None]], axis=2)
        forms = centring.transpose(0, 2, 1) @ np.linalg.inv(self.covariances) @ centring
        rows, columns = np.triu_indices(4)
        return (forms[:, rows, columns] * np.where(rows == columns, 1, 2)).astype(np.float32) @ monomials
