"""Who is who: sweeps over one team's sightings that revisit every assignment with the future in hand.

A player stands at centre(t) + scale(t) x his usual place + a swing, and the usual place drifts slowly. A sweep runs a
filter for each player (the heads), and meets the filters that the sweep before ran the other way (the tails). At each
step it

1. gives the sightings to the players, by their likelihood given each player's past and future;
2. tells each player who was not seen that he is probably outside the view;
3. pairs heads with tails afresh, by the evidence of joining them: -log evidence = (log det J - h' J^-1 h) / 2, up to
   terms that no pairing changes. One change of pairing swaps two players' whole futures.

Gumbel noise on the costs of pairing lets different runs settle close calls differently.
"""

import math
from typing import NamedTuple

import numpy as np

from interpolation.best import beliefs
from interpolation.best.beliefs import kernel
from interpolation.best.hiding import unseen
from interpolation.best.hungarian import assign
from interpolation.best.motion import Chain
from interpolation.match import NOBODY

LOG_CLUTTER_PER_M2 = -12.0  # about one false or mislabelled player in a hundred views
TAIL_DEGREES = 8.0  # Student's t in step 1, since players sprint and turn more than a Gaussian allows
START_PLACE_M2 = 16.0  # a sweep starts with the players this near their places, so the team keeps a real formation
SAME_TRACK_REWARD = 10.0  # log odds: the front end's tracks are right unless the motion is absurd


class Scene(NamedTuple):
    """One team at each step."""

    counts: np.ndarray  # of sightings
    xy: np.ndarray  # (steps, most sightings, 2)
    noise_m2: np.ndarray  # (steps, most sightings)
    tracks: np.ndarray  # (steps, most sightings)
    edges: np.ndarray
    bounds: np.ndarray  # (steps, axis, least and greatest): where a player can hide
    miss: float  # the chance that a player in view is not seen


class Shape(NamedTuple):
    """The team as a whole at each step."""

    centre: np.ndarray
    scale: np.ndarray
    offsets_m: np.ndarray  # (steps, players, 2): the usual places that a sweep starts from


class Tails(NamedTuple):
    """What lies beyond each step for each player, as the last sweep found it."""

    messages: np.ndarray  # (steps, players, 2, 3, 4)
    tracks: np.ndarray  # (steps, players): the track of the nearest sighting


def no_tails(steps: int, players: int) -> Tails:
    """With these, a sweep is a greedy filter."""
    return Tails(np.zeros((steps, players, 2, 3, 4)), np.full((steps, players), NOBODY))


@kernel
def sweep(
    scene: Scene, shape: Shape, chain: Chain, tails: Tails, order: np.ndarray, perturbation: np.ndarray
) -> np.ndarray:
    """Visit the steps in `order`; returns each player's sighting at each step, and leaves new tails in place.

    `perturbation` is (any number, players, players) of noise for the costs of pairing.
    """
    players, centre, scale = tails.tracks.shape[1], shape.centre, shape.scale
    chosen = np.full(tails.tracks.shape, NOBODY)
    heads, information = np.empty((players, 2, 3, 4)), np.empty((players, 2, 3, 4))
    guesses, site, joined = np.empty((players, 2, 2)), np.empty((2, 2)), np.empty((3, 4))
    costs = np.empty((players, max(players, scene.xy.shape[1])))
    head_tracks, tail_of = np.full(players, NOBODY), np.arange(players)
    for player in range(players):
        for axis in range(2):
            beliefs.start(heads[player, axis], chain.prior_variances[axis])
            beliefs.place(heads[player, axis], shape.offsets_m[order[0], player, axis], START_PLACE_M2)
    for step in order:
        ahead, tracks_ahead = tails.messages[step].copy(), tails.tracks[step].copy()
        for player in range(players):
            tails.tracks[step, player] = head_tracks[player]
            for axis in range(2):
                head, known = heads[player, axis], information[player, axis]
                beliefs.predict(head, chain.transition[axis], chain.noise[axis])
                beliefs.switch_form(head, known)
                beliefs.to_message(known, chain.prior_variances[axis], tails.messages[step, player, axis])
                beliefs.combine(known, ahead[tail_of[player], axis], joined)
                _locate(joined, centre[step, axis], scale[step, axis], guesses[player, axis])
            own_tracks = head_tracks[player], tracks_ahead[tail_of[player]]
            _price_sightings(scene, step, guesses[player], own_tracks, site, costs[player])
        for player, column in enumerate(assign(costs, players, max(players, scene.counts[step]))):
            if costs[player, column] < 0:
                chosen[step, player], head_tracks[player] = column, scene.tracks[step, column]
            _update(scene, step, centre[step], scale[step], chosen[step, player], heads[player], guesses[player], site)
            for axis in range(2):
                beliefs.switch_form(heads[player, axis], information[player, axis])
        _price_pairings(
            information, head_tracks, ahead, tracks_ahead, perturbation[step % len(perturbation)], joined, costs
        )
        tail_of = assign(costs, players, players)
    return chosen


@kernel
def _locate(belief: np.ndarray, centre: float, scale: float, guess: np.ndarray) -> None:
    offset, guess[1] = beliefs.position(belief, scale)
    guess[0] = centre + offset


@kernel
def _price_sightings(
    scene: Scene, step: int, guess: np.ndarray, own_tracks: tuple[int, int], site: np.ndarray, costs: np.ndarray
) -> None:
    """-log odds that each sighting is this player, against its being false and him unseen; 0 where that is likelier."""
    costs[:] = 0.0
    hidden = unseen(scene.edges[step], scene.bounds[step], scene.miss, guess, site)
    for column in range(scene.counts[step]):
        across, along = guess[0, 1] + scene.noise_m2[step, column], guess[1, 1] + scene.noise_m2[step, column]
        squared = (scene.xy[step, column, 0] - guess[0, 0]) ** 2 / across
        squared += (scene.xy[step, column, 1] - guess[1, 0]) ** 2 / along
        cost = (TAIL_DEGREES / 2 + 1) * math.log(1 + squared / TAIL_DEGREES)
        cost += math.log(2 * math.pi * math.sqrt(across * along) * hidden) + LOG_CLUTTER_PER_M2
        for track in own_tracks:
            cost -= SAME_TRACK_REWARD * (track != NOBODY and track == scene.tracks[step, column])
        costs[column] = min(cost, 0.0)


@kernel
def _update(
    scene: Scene,
    step: int,
    centre: np.ndarray,
    scale: np.ndarray,
    column: int,
    head: np.ndarray,
    guess: np.ndarray,
    site: np.ndarray,
) -> None:
    """Tell a player's filter of his sighting, or that he had none."""
    for axis in range(2):
        _locate(head[axis], centre[axis], scale[axis], guess[axis])
        site[axis, 0], site[axis, 1] = scene.xy[step, column, axis], scene.noise_m2[step, column]
    if column == NOBODY:
        unseen(scene.edges[step], scene.bounds[step], scene.miss, guess, site)
    for axis in range(2):
        beliefs.observe(head[axis], scale[axis], site[axis, 0] - centre[axis], site[axis, 1])


@kernel
def _price_pairings(
    heads: np.ndarray,
    head_tracks: np.ndarray,
    tails: np.ndarray,
    tail_tracks: np.ndarray,
    perturbation: np.ndarray,
    joined: np.ndarray,
    costs: np.ndarray,
) -> None:
    for head in range(len(heads)):
        for tail in range(len(tails)):
            determinant_x, fit_x = beliefs.combine(heads[head, 0], tails[tail, 0], joined)
            determinant_y, fit_y = beliefs.combine(heads[head, 1], tails[tail, 1], joined)
            same_track = head_tracks[head] != NOBODY and head_tracks[head] == tail_tracks[tail]
            evidence = (fit_x + fit_y - math.log(determinant_x * determinant_y)) / 2 + SAME_TRACK_REWARD * same_track
            costs[head, tail] = -evidence - perturbation[head, tail]
