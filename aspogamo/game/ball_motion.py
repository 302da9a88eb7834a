"""How the ball moves into and out of each moment, and how far that can be trusted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from aspogamo.game.ball_gaps import bridged_gaps
from aspogamo.game.scene import RATE_HZ, Scene, lengths, rows_in
from aspogamo.game.signals import last_true, next_true, shifted

SPAN_S = 0.4  # over which a velocity is measured: longer is less noisy, and blurs one touch into the next
FASTEST_M_S = 45.0  # no kick is harder: the track has leapt to something else
TRUSTED_S = 0.6  # an estimate this far from the nearest sighting counts for half


@dataclass(frozen=True, eq=False)
class BallMotion:
    places_m: np.ndarray
    before_m_s: np.ndarray  # the velocity up to each row
    after_m_s: np.ndarray  # and from it
    unseen_s: np.ndarray  # to the nearest sighting
    trust: np.ndarray  # from 1 where it is seen to 0 where it is a mere guess
    is_leap: np.ndarray  # near a step that no ball can make

    @classmethod
    def of(cls, scene: Scene) -> Self:
        (places_m, story_chances), rows = bridged_gaps(scene), np.arange(len(scene))
        first, last = last_true(scene.is_blank) + 1, next_true(scene.is_blank) - 1
        earlier, later = (np.clip(rows + way * rows_in(SPAN_S), first, last) for way in (-1, 1))
        before = (places_m - places_m[earlier]) * RATE_HZ / np.maximum(rows - earlier, 1)[:, None]
        after = (places_m[later] - places_m) * RATE_HZ / np.maximum(later - rows, 1)[:, None]
        before, after = (
            np.where((rows == first)[:, None], after, before),
            np.where((rows == last)[:, None], before, after),
        )
        sightings = np.stack([last_true(scene.ball_seen), next_true(scene.ball_seen)])
        is_joined = scene.ball_seen[sightings] & (scene.stretches[sightings] == scene.stretches)
        unseen_s = np.where(is_joined, np.abs(sightings - rows) / RATE_HZ, np.inf).min(axis=0)
        leaps = lengths(shifted(places_m, 1) - places_m) * RATE_HZ > FASTEST_M_S
        is_leap = np.convolve(leaps, np.ones(2 * rows_in(SPAN_S) + 1), "same") > 0
        trust = np.maximum(1 / (1 + (unseen_s / TRUSTED_S) ** 3), story_chances)
        return cls(places_m, before, after, unseen_s, trust, is_leap)

    @cached_property
    def turns_m_s(self) -> np.ndarray:
        """The change of velocity, which is large at a touch."""
        return np.where(self.is_leap, 0, lengths(self.after_m_s - self.before_m_s))

    @cached_property
    def speeds_m_s(self) -> np.ndarray:
        return lengths(self.after_m_s + self.before_m_s) / 2
