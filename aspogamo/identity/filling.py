"""Rows for the frames that the pixel pass skipped, and for a player's short absences inside the picture."""

import numpy as np
import pandas as pd

from aspogamo.tracking.boxes import BOX_COLUMNS, clearance_px, runs, silhouettes, to_boxes, to_postures

LONGEST_BRIDGE_S = 3.0  # between two tracks of one player; over longer gaps a straight line strays from the path
FASTEST_BRIDGE_M_S = 8.0
BRIDGE_SLACK_M = 1.5  # the error of a track's end
BRIDGE_SIGMA_M_S = 0.6  # how a straight line's error grows with the time to the nearer end
OVERHANG_S = 0.1  # a track is carried past its ends, over the skipped frames nearest them


def fill_frames(
    rows: pd.DataFrame,
    frames: np.ndarray,
    times_s: np.ndarray,
    parameters: np.ndarray,
    shots: np.ndarray,
    size_px: tuple[int, int],
) -> pd.DataFrame:
    """Linked rows for all `frames` with a camera, sorted by frame. `parameters` and `shots` have a row for each.

    People move in straight lines on the ground, and their boxes are projected with each frame's own camera.
    """
    has_camera = np.isfinite(parameters).all(axis=1)
    frames, parameters, shots = np.asarray(frames)[has_camera], parameters[has_camera], np.asarray(shots)[has_camera]
    clock_s, rows = times_s[frames], rows[rows.frame.isin(frames)]
    rows = rows.sort_values(["team", "player", "frame"])
    cameras = np.searchsorted(frames, rows.frame)
    points = rows[["x", "y"]].to_numpy(np.float32)
    postures = to_postures(rows[BOX_COLUMNS].to_numpy(np.float32), silhouettes(points, cameras, parameters, size_px))

    is_same, continues = _continues(rows, points)
    before, filled = _frames_to_fill(is_same, continues, cameras, clock_s, shots)
    after = before + (continues[before] & (filled > cameras[before]))
    since_s = (clock_s[filled] - clock_s[cameras[before]]).astype(np.float32)
    until_s = (clock_s[cameras[after]] - clock_s[filled]).astype(np.float32)
    shares = np.divide(since_s, since_s + until_s, out=np.zeros_like(since_s), where=after > before)[:, None]
    places = points[before] + shares * (points[after] - points[before])
    standing = silhouettes(places, filled, parameters, size_px)
    boxes = to_boxes(postures[before] + shares * (postures[after] - postures[before]), standing)

    kept = np.flatnonzero((filled == cameras[before]) | (clearance_px(boxes, size_px) > 0))
    kept = kept[np.argsort(filled[kept], kind="stable")]
    result = rows.take(np.where(shares[:, 0] > 0.5, after, before)[kept]).reset_index(drop=True)
    away_s = np.minimum(np.abs(since_s), np.abs(until_s))[kept]
    result["frame"], result["time_s"] = frames[filled[kept]].astype(np.int32), clock_s[filled[kept]]
    result[["x", "y"]], result[BOX_COLUMNS] = places[kept], boxes[kept]
    result["sigma_m"] = np.hypot(result.sigma_m, BRIDGE_SIGMA_M_S * away_s)
    result["detected"] &= away_s <= OVERHANG_S
    return result


def _continues(rows: pd.DataFrame, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether the next row is the same person in the same shot, and whether it is near enough to be joined."""
    keys = np.c_[rows.team.cat.codes, rows.player, rows.shot]
    gaps_s, steps_m = np.diff(rows.time_s, append=np.inf), np.hypot(*(np.roll(points, -1, axis=0) - points).T)
    is_same = (np.roll(keys, -1, axis=0) == keys).all(axis=1) & np.isfinite(gaps_s)
    return is_same, is_same & (gaps_s <= LONGEST_BRIDGE_S) & (steps_m <= BRIDGE_SLACK_M + FASTEST_BRIDGE_M_S * gaps_s)


def _frames_to_fill(
    is_same: np.ndarray, continues: np.ndarray, cameras: np.ndarray, clock_s: np.ndarray, shots: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row of the result, the row that it comes from and its camera."""
    shot_numbers = np.cumsum(np.diff(shots, prepend=shots[:1]) != 0)
    shot_starts, shot_stops = (np.searchsorted(shot_numbers, shot_numbers[cameras], side) for side in ("left", "right"))
    starts = np.maximum(np.searchsorted(clock_s, clock_s[cameras] - OVERHANG_S), shot_starts)
    stops = np.minimum(np.searchsorted(clock_s, clock_s[cameras] + OVERHANG_S), shot_stops)
    # A row stops at the next of the same player, which then starts no earlier than that.
    following = np.roll(cameras, -1)
    stops = np.where(continues, following, np.where(is_same, np.minimum(stops, following), stops))
    starts = np.where(np.roll(is_same, 1), np.maximum(np.roll(stops, 1), starts), starts)
    return np.repeat(np.arange(len(cameras)), stops - starts), runs(starts, stops - starts)
