"""When a measured length or width is believed. Most pitches are 105 x 68 m, and a lens can mimic a metre or more."""

import numpy as np

from aspogamo.football.pitch import Pitch

LEAST_CHANGE_M = np.array([1.2, 0.8])  # of the length and the width
STADIUM_SIGMAS, CLUB_SIGMAS = 3.5, 2.0  # that a change must exceed; a club's pitch is often of another size
LEAST_UNSEEN_CHANGE_M = 3.5  # of a side that the lines in view do not span
LEAST_MATCHES = 20  # along a line, for it to count as seen
# The length spans from a goal line to the halfway line. The far touchline is no measure of the width: a pixel there is
# half a metre, and the camber lifts it by more.
SPANS = ((("halfway line",), ("left goal line", "right goal line")), (("near touchline",),))
MARKINGS = list(Pitch().markings)


def decided_pitch(usual: Pitch, sizes_m: np.ndarray, sigmas_m: np.ndarray, markings: np.ndarray | None = None) -> Pitch:
    """The usual pitch, but for each side that all of (n, 2) measurements find clearly longer, or shorter.

    For a broadcast, `markings` are those of the matches on which the measurements rest.
    """
    usual_m = np.array([usual.length_m, usual.width_m])
    least_m = np.maximum(LEAST_CHANGE_M, (CLUB_SIGMAS if markings is None else STADIUM_SIGMAS) * sigmas_m)
    if markings is not None:
        counts = np.bincount(markings, minlength=len(MARKINGS))
        seen = {name for name, count in zip(MARKINGS, counts, strict=True) if count >= LEAST_MATCHES}
        is_spanned = [all(seen.intersection(either) for either in needed) for needed in SPANS]
        least_m = np.where(is_spanned, least_m, np.maximum(least_m, LEAST_UNSEEN_CHANGE_M))
    changes_m = sizes_m - usual_m
    is_decided = (changes_m > least_m).all(axis=0) | (changes_m < -least_m).all(axis=0)
    return Pitch(*(usual_m + is_decided * np.average(changes_m, axis=0, weights=sigmas_m**-2).round(1)).tolist())
