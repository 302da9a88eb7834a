"""Tracks that follow nobody. Flags, posts, letters on the boards and second boxes on one person all last."""

import numpy as np
import pandas as pd

from aspogamo.football.people import AWAY, HOME
from aspogamo.identity.tracklets import Tracklets
from aspogamo.tracking.boxes import BOX_COLUMNS

# A real person is soon seen clearly, so a tracklet is judged by its better scores, against the video's usual ones.
PEAK_QUANTILE = 0.75
EVEN_PEAK = 0.8
ODDS_PER_PEAK = 30.0
# Log odds for each further sign.
IF_STILL, STILL_SPREAD_M, STILL_S = 2.0, 0.6, 2.0
IF_AT_LINES = 2.0
IF_OVERLAPPED = 1.5
IF_NEVER_CLEAR, CLEAR_VIEWS = 5.0, 1.5  # falling to nothing at this many views in the open
IF_ON_SCREEN, ON_SCREEN_HEIGHTS, ON_SCREEN_SPREAD_M = 8.0, 0.1, 2.0  # a logo stays put while the grass moves


def phantom_odds(tracklets: Tracklets, kinds: np.ndarray, is_at_lines: np.ndarray) -> np.ndarray:
    """The log odds that each tracklet follows nobody, given its likeliest kind if it follows someone."""
    boxes = tracklets.column(BOX_COLUMNS)
    spreads_m, spreads_px = (
        tracklets.spread(tracklets.column(["x", "y"])),
        tracklets.spread(boxes[:, :2] + boxes[:, 2:] / 2),
    )
    is_on_screen = (spreads_px < ON_SCREEN_HEIGHTS * tracklets.mean(boxes)[:, 3]) & (spreads_m > ON_SCREEN_SPREAD_M)
    return (
        ODDS_PER_PEAK * (EVEN_PEAK - _relative_peaks(tracklets, kinds))
        + IF_STILL * (spreads_m < STILL_SPREAD_M) * np.minimum(tracklets.durations_s / STILL_S, 1)
        + IF_AT_LINES * is_at_lines
        + IF_OVERLAPPED * tracklets.mean(tracklets.column(["overlapped"]))[:, 0]
        + IF_NEVER_CLEAR * np.maximum(1 - tracklets.sum(tracklets.colour_weights) / CLEAR_VIEWS, 0)
        + IF_ON_SCREEN * is_on_screen
    )


def _relative_peaks(tracklets: Tracklets, kinds: np.ndarray) -> np.ndarray:
    """Each team is its own measure, since a kit that is hard to see lowers all its wearers' scores."""
    scores = pd.Series(tracklets.column("score"))
    peaks = scores.where(scores > 0).groupby(tracklets.of_row).quantile(PEAK_QUANTILE).to_numpy()
    by_row = pd.Series(peaks[tracklets.of_row])
    teams = by_row.groupby(kinds[tracklets.of_row]).median().filter([HOME, AWAY])
    return peaks / teams.reindex(kinds, fill_value=by_row.median()).to_numpy()
