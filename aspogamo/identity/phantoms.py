"""Tracks that follow nobody. Flags, posts, letters on the boards and second boxes on one person all last."""

import numpy as np
import pandas as pd

from aspogamo.football.people import AWAY, HOME
from aspogamo.identity.tracklets import Tracklets
from aspogamo.tracking.boxes import BOX_COLUMNS

# A real person is soon seen clearly, so a tracklet is judged by its better scores, against the video's usual ones.
PEAK_QUANTILE = 0.75
EVEN_PEAK = 0.72
ODDS_PER_PEAK = 30.0
# Log odds for each further sign.
IF_STILL, STILL_SPREAD_M, STILL_S = 2.0, 0.6, 2.0
IF_AT_LINES = 2.0
IF_OVERLAPPED = 1.5
IF_NEVER_CLEAR, CLEAR_VIEWS = 5.0, 1.5  # falling to nothing at this many views in the open
IF_ON_SCREEN, ON_SCREEN_HEIGHTS, ON_SCREEN_SPREAD_M = 10.5, 0.1, 2.0  # a logo stays put while the grass moves
BOX_TO_CENTRE = np.vstack([np.eye(2), np.eye(2) / 2])


def phantom_odds(
    tracklets: Tracklets, kinds: np.ndarray, clear_views: np.ndarray, is_at_lines: np.ndarray
) -> np.ndarray:
    """The log odds that each tracklet follows nobody, given its likeliest kind if it follows someone."""
    spreads_m = tracklets.spread(lambda at: tracklets.column(["x", "y"], at))
    spreads_px = tracklets.spread(lambda at: tracklets.column(BOX_COLUMNS, at) @ BOX_TO_CENTRE)
    heights_px, overlapped_shares = (tracklets.mean([name])[:, 0] for name in ("height", "overlapped"))
    is_on_screen = (spreads_px < ON_SCREEN_HEIGHTS * heights_px) & (spreads_m > ON_SCREEN_SPREAD_M)
    return (
        ODDS_PER_PEAK * (EVEN_PEAK - _relative_peaks(tracklets, kinds))
        + IF_STILL * (spreads_m < STILL_SPREAD_M) * np.minimum(tracklets.durations_s / STILL_S, 1)
        + IF_AT_LINES * is_at_lines
        + IF_OVERLAPPED * overlapped_shares
        + IF_NEVER_CLEAR * np.maximum(1 - clear_views / CLEAR_VIEWS, 0)
        + IF_ON_SCREEN * is_on_screen
    )


def _relative_peaks(tracklets: Tracklets, kinds: np.ndarray) -> np.ndarray:
    """Each team is its own measure, since a kit that is hard to see lowers all its wearers' scores."""
    parts = ((pd.Series(tracklets.column("score", at)), tracklets.of_row[at]) for at in tracklets.parts)
    peaks = np.concatenate([each.where(each > 0).groupby(owners).quantile(PEAK_QUANTILE) for each, owners in parts])
    counts = tracklets.last - tracklets.first + 1

    def usual(is_counted: np.ndarray) -> float:
        return pd.Series(np.repeat(peaks, counts * is_counted)).median()

    usual_peaks = np.full(len(peaks), usual(np.ones(len(peaks), bool)))
    for team in (HOME, AWAY):
        usual_peaks[kinds == team] = usual(kinds == team)
    return peaks / usual_peaks
