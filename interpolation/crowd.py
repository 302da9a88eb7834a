"""The players in view about five times a second, each followed from frame to frame by nearness alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from interpolation.match import Stretch
from interpolation.timing import usual_step_s

STEP_S = 0.2
MOST_PLAYERS = 24  # in a frame; any more are left out
LONGEST_STEP_S = 1.2
STRIDE_NOISE_M, STRIDE_M_S = 0.8, 7.0
MOTION_STEPS = 2  # before and after a frame, over which a player's motion is measured


@dataclass(frozen=True, eq=False)
class Crowd:
    """Arrays by frame and, padded to one length, by player."""

    times_s: np.ndarray
    step_s: float
    places_m: np.ndarray
    attack: np.ndarray  # 1 if he attacks to the right, -1 if to the left, and 0 for padding
    is_keeper: np.ndarray
    links: dict[int, np.ndarray]  # his index in the frame before (-1) and after (1); -1 if he is not there
    velocities: np.ndarray
    accelerations: np.ndarray
    middles_m: np.ndarray  # by frame: of the players
    drifts: np.ndarray  # by frame: their mean velocity

    @classmethod
    def of(cls, stretch: Stretch) -> Self:
        """The stretch must hold a sighting of a player."""
        times_s, places_m, attack, is_keeper = _by_frame(stretch)
        links = {way: _links(times_s, places_m, attack, way) for way in (-1, 1)}
        (before, before_s), (after, after_s) = (_travel(times_s, places_m, links[way], way) for way in (-1, 1))
        velocities = (after - before) / np.maximum(before_s + after_s, STEP_S)
        changes = after / np.maximum(after_s, STEP_S) + before / np.maximum(before_s, STEP_S)
        accelerations = changes * (before_s * after_s > 0) / np.maximum(before_s + after_s, STEP_S)
        is_seen = attack[..., None] != 0
        middles_m, drifts = ((each * is_seen).sum(axis=1) / is_seen.sum(axis=1) for each in (places_m, velocities))
        step_s = usual_step_s(np.diff(times_s), STEP_S)
        return cls(times_s, step_s, places_m, attack, is_keeper, links, velocities, accelerations, middles_m, drifts)

    def carried(self, values: np.ndarray, is_fresh: np.ndarray, way: int) -> np.ndarray:
        """Each player keeps his value through the frames that are not fresh, forwards (1) or backwards (-1)."""
        values = values.copy()
        for frame in np.flatnonzero(~is_fresh)[::way]:
            sources = self.links[-way][frame]
            values[frame] = np.where(sources < 0, values[frame], values[(frame - way) % len(values), sources])
        return values


def _by_frame(stretch: Stretch) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    groups = stretch.outfield.sightings, stretch.keepers.sightings
    seen_s = np.concatenate([group.time_s for group in groups])
    times_s = np.unique(seen_s)
    times_s = times_s[np.unique(np.floor(times_s / STEP_S + 0.01), return_index=True)[1]]
    rows = np.flatnonzero(np.isin(seen_s, times_s))
    rows = rows[np.argsort(seen_s[rows], kind="stable")]
    frames = np.searchsorted(times_s, seen_s[rows])
    players = np.arange(len(rows)) - np.searchsorted(frames, frames)
    rows, frames, players = (each[players < MOST_PLAYERS] for each in (rows, frames, players))
    table = np.zeros((len(times_s), MOST_PLAYERS, 4), np.float32)
    table[frames, players, :2] = np.concatenate([group.xy for group in groups])[rows]
    table[frames, players, 2] = stretch.attack[np.concatenate([group.team for group in groups])[rows]]
    table[frames, players, 3] = rows >= len(groups[0])
    return times_s, table[..., :2], table[..., 2], table[..., 3]


def _links(times_s: np.ndarray, places_m: np.ndarray, attack: np.ndarray, way: int) -> np.ndarray:
    """The nearest team-mate in the neighbouring frame, if he is within a stride."""
    steps_s = way * (np.roll(times_s, -way) - times_s)[:, None]
    nearest_m = np.where((steps_s > 0) & (steps_s <= LONGEST_STEP_S), STRIDE_NOISE_M + STRIDE_M_S * steps_s, 0)
    links, their_places_m, their_attack = np.full(attack.shape, -1), *(np.roll(a, -way, 0) for a in (places_m, attack))
    for other in range(MOST_PLAYERS):
        distances_m = np.hypot(*np.moveaxis(places_m - their_places_m[:, other, None], -1, 0))
        is_nearer = (distances_m < nearest_m) & (attack * their_attack[:, other, None] > 0)
        links[is_nearer], nearest_m = other, np.where(is_nearer, distances_m, nearest_m)
    return links


def _travel(times_s: np.ndarray, places_m: np.ndarray, links: np.ndarray, way: int) -> tuple[np.ndarray, np.ndarray]:
    """The way from each player to where he is a few frames on, or as far as he can be followed; and the seconds."""
    frames, players = np.meshgrid(*map(np.arange, links.shape), indexing="ij")
    for _ in range(MOTION_STEPS):
        onward = links[frames, players]
        frames, players = frames + way * (onward >= 0), np.where(onward >= 0, onward, players)
    return places_m[frames, players] - places_m, np.abs(times_s[frames] - times_s[:, None]).astype("f4")[..., None]
