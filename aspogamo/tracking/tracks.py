"""Finished tracks: the tracker's final decisions, without the false ones, smoothed, and with their gaps bridged."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
import pandas as pd

from aspogamo.camera.model import Camera
from aspogamo.football.people import People, Score
from aspogamo.football.pitch import Pitch
from aspogamo.timing import DEFAULT_STEP_S
from aspogamo.tracking import kalman
from aspogamo.tracking.boxes import BOX_COLUMNS, clearance_px, runs, silhouettes, to_boxes, to_postures
from aspogamo.tracking.measurements import Measurements
from aspogamo.tracking.mht import HYPOTHESES, Tracker
from aspogamo.tracking.table import (
    KIT_COLUMNS,
    LOOK_COLUMNS,
    PORTRAIT_COLUMNS,
    READING_COLUMNS,
    TRACK_COLUMNS,
    first_rows,
)

Scan = tuple[int, float, int, Camera, People]  # frame, time_s, shot, and what was found in it

LEAST_SUPPORT_S = 0.12  # scores above the neutral one, summed over time: a sure quarter second, or a long doubtful run
MISS_COST = 0.05  # off the score, while a track goes unseen
LASTING_ERROR_SHARE = 0.5  # of a measurement's variance: the camera's error and the posture's do not average out

DETECTION = np.dtype(
    [
        ("scan", np.int32),
        ("detection", np.int32),
        ("point", np.float32, 2),
        ("noise", np.float32, (2, 2)),
        ("box", np.float32, 4),
        ("score", np.float32),
        ("overlapped", np.bool_),
        ("at_edge", np.bool_),
        ("colours", np.float32, len(KIT_COLUMNS) + len(LOOK_COLUMNS)),
        ("marks", np.uint8, len(READING_COLUMNS) + len(PORTRAIT_COLUMNS)),
    ]
)


def track_people(
    scans: Iterable[Scan], pitch: Pitch, hypotheses: int = HYPOTHESES, step_s: float = DEFAULT_STEP_S
) -> pd.DataFrame:
    """The table of tracks (see `table`) for scans in order of time. No track crosses a cut."""
    tables, count = [pd.DataFrame(np.zeros(0, list(TRACK_COLUMNS.items())))], 0
    for shot, shot_scans in groupby(scans, key=lambda scan: scan[2]):
        table = _track_shot(shot_scans, Tracker(pitch, hypotheses, step_s))
        tables.append(table.assign(shot=shot, track=table.track + count)[list(TRACK_COLUMNS)].astype(TRACK_COLUMNS))
        count += table.track.to_numpy().max(initial=-1) + 1
    return pd.concat(tables, ignore_index=True)


def _track_shot(scans: Iterable[Scan], tracker: Tracker) -> pd.DataFrame:
    frames, times_s, parameters, found = [], [], [], []
    for scan, (frame, time_s, _, camera, people) in enumerate(scans):
        found.append(_records(scan, tracker.step(time_s, camera, people)).tobytes())
        frames.append(frame)
        times_s.append(time_s)
        parameters.append(camera.parameters)
    detections, tracks = _true_tracks(np.frombuffer(b"".join(found), DETECTION), tracker.tags(), tracker.step_s)
    table = _bridge(detections, tracks, np.array(times_s), np.array(parameters), camera.size_px)
    return table.assign(frame=np.array(frames)[table.scan])


def _records(scan: int, seen: Measurements) -> np.ndarray:
    records, people = np.empty(len(seen), DETECTION), seen.people
    records["scan"], records["detection"], records["point"], records["noise"] = scan, seen.rows, seen.points, seen.noise
    records["box"], records["score"] = people.boxes, people.scores
    records["overlapped"], records["at_edge"] = seen.is_overlapped, seen.is_at_edge
    records["colours"] = np.hstack([people.class_scores, people.appearance])
    records["marks"] = np.hstack([people.shirt_readings, people.portraits])
    return records


def _true_tracks(detections: np.ndarray, tags: np.ndarray, step_s: float) -> tuple[np.ndarray, np.ndarray]:
    """The detections of well supported tracks, sorted by track, and their tracks, numbered from 0."""
    order = np.argsort(tags, kind="stable")
    starts = first_rows(tags[order])
    scans, counts = detections["scan"][order], np.diff(starts, append=len(order))
    misses = scans[starts + counts - 1] - scans[starts] + 1 - counts
    support = np.add.reduceat(detections["score"][order] - Score.NEUTRAL, starts) - MISS_COST * misses
    is_true = support >= max(LEAST_SUPPORT_S / step_s, 1)  # one detection is never enough
    return detections[order[np.repeat(is_true, counts)]], np.repeat(np.arange(is_true.sum()), counts[is_true])


def _bridge(
    detections: np.ndarray, tracks: np.ndarray, times_s: np.ndarray, parameters: np.ndarray, size_px: tuple[int, int]
) -> pd.DataFrame:
    """A row for every scan from each track's first detection to its last, as long as it is in the picture."""
    continues = np.diff(tracks, append=-1) == 0
    spans = np.where(continues, np.diff(detections["scan"], append=0), 1)
    latest, scans = np.repeat(np.arange(len(detections)), spans), runs(detections["scan"], spans)
    rows = detections[latest]
    is_seen = rows["scan"] == scans
    points = np.where(is_seen[:, None], rows["point"], np.nan)
    means, covariances = kalman.smooth(first_rows(tracks[latest]), times_s[scans], points, rows["noise"])
    variances = np.trace(covariances[:, :2, :2] + LASTING_ERROR_SHARE * rows["noise"], axis1=1, axis2=2) / 2

    standing = silhouettes(means[:, :2], scans, parameters, size_px)
    postures = to_postures(detections["box"], standing[is_seen])
    shares = ((scans - rows["scan"]) / spans[latest])[:, None]
    boxes = to_boxes((1 - shares) * postures[latest] + shares * postures[latest + ~is_seen], standing)

    columns = ["x", "y", "vx", "vy", *BOX_COLUMNS, *KIT_COLUMNS, *LOOK_COLUMNS]
    table = pd.DataFrame(np.hstack([means, boxes, rows["colours"]], dtype=np.float32), columns=columns).assign(
        scan=scans,
        time_s=times_s[scans],
        track=tracks[latest],
        detection=np.where(is_seen, rows["detection"], -1),
        sigma_m=np.sqrt(variances),
        score=rows["score"] * is_seen,
        overlapped=rows["overlapped"],
        at_edge=rows["at_edge"],
    )
    marks = pd.DataFrame(rows["marks"] * is_seen[:, None], columns=[*READING_COLUMNS, *PORTRAIT_COLUMNS])
    return table.join(marks)[is_seen | (clearance_px(boxes, size_px) > 0)]
