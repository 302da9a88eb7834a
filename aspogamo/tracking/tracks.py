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
from aspogamo.tracking.twins import without_twins

Scan = tuple[int, float, int, Camera, People | None]  # frame, time_s, shot, and who was found, if anyone was sought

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
        table = _track_shot(list(shot_scans), pitch, hypotheses, step_s)
        tables.append(table.assign(shot=shot, track=table.track + count)[list(TRACK_COLUMNS)].astype(TRACK_COLUMNS))
        count += table.track.to_numpy().max(initial=-1) + 1
    return pd.concat(tables, ignore_index=True)


def _track_shot(scans: list[Scan], pitch: Pitch, hypotheses: int, step_s: float) -> pd.DataFrame:
    frames, times_s, _, cameras, people = zip(*scans, strict=True)
    is_skipped = np.array([*(each is None for each in people), False])  # the spare place answers beyond both ends
    tracker, found = Tracker(pitch, hypotheses, step_s * len(scans) / max(len(scans) - is_skipped.sum(), 1)), []
    for scan in np.flatnonzero(~is_skipped[:-1]).tolist():
        found.append(_records(scan, tracker.step(times_s[scan], cameras[scan], people[scan])).tobytes())
    detections, tracks = _true_tracks(np.frombuffer(b"".join(found), DETECTION), tracker.tags(), is_skipped, step_s)
    detections, tracks = without_twins(detections, tracks)
    parameters = np.array([camera.parameters for camera in cameras])
    table = _bridge(detections, tracks, is_skipped, np.array(times_s), parameters, cameras[0].size_px)
    return table.assign(frame=np.array(frames)[table.scan])


def _records(scan: int, seen: Measurements) -> np.ndarray:
    records, people = np.empty(len(seen), DETECTION), seen.people
    records["scan"], records["detection"], records["point"], records["noise"] = scan, seen.rows, seen.points, seen.noise
    records["box"], records["score"] = people.boxes, people.scores
    records["overlapped"], records["at_edge"] = seen.is_overlapped, seen.is_at_edge
    records["colours"] = np.hstack([people.class_scores, people.appearance])
    records["marks"] = np.hstack([people.shirt_readings, people.portraits])
    return records


def _true_tracks(
    detections: np.ndarray, tags: np.ndarray, is_skipped: np.ndarray, step_s: float
) -> tuple[np.ndarray, np.ndarray]:
    """The detections of well supported tracks, sorted by track, and their tracks, numbered from 0."""
    order = np.argsort(tags, kind="stable")
    starts = first_rows(tags[order])
    scans, counts = detections["scan"][order], np.diff(starts, append=len(order))
    shares = 1 + is_skipped[scans + 1]  # a detection also stands for a skipped scan that follows it
    lasts = starts + counts - 1
    misses = scans[lasts] + shares[lasts] - scans[starts] - np.add.reduceat(shares, starts)
    support = np.add.reduceat(shares * (detections["score"][order] - Score.NEUTRAL), starts) - MISS_COST * misses
    is_true = (support >= max(LEAST_SUPPORT_S / step_s, 1)) & (counts > 1)
    return detections[order[np.repeat(is_true, counts)]], np.repeat(np.arange(is_true.sum()), counts[is_true])


def _bridge(
    detections: np.ndarray,
    tracks: np.ndarray,
    is_skipped: np.ndarray,
    times_s: np.ndarray,
    parameters: np.ndarray,
    size_px: tuple[int, int],
) -> pd.DataFrame:
    """A row for every scan from each track's first detection to its last, as long as it is in the picture.

    A skipped scan counts as seen beside the detection before it, or beside a track's first.
    """
    continues, detected = np.diff(tracks, append=-1) == 0, detections["scan"]
    spans = np.where(continues, np.diff(detected, append=0), 1 + is_skipped[detected + 1])
    latest, scans = np.repeat(np.arange(len(detections)), spans), runs(detected, spans)
    points = np.where((detected[latest] == scans)[:, None], detections["point"][latest], np.nan)
    firsts = first_rows(tracks[latest])
    means, covariances = kalman.smooth(firsts, times_s[scans], points, detections["noise"][latest])

    firsts = firsts[is_skipped[scans[firsts] - 1]]
    earlier, _ = kalman.predict(means[firsts], covariances[firsts], times_s[scans[firsts] - 1] - times_s[scans[firsts]])
    means = np.insert(means, firsts, earlier, axis=0)
    covariances = np.insert(covariances, firsts, covariances[firsts], axis=0)
    latest, scans = np.insert(latest, firsts, latest[firsts]), np.insert(scans, firsts, scans[firsts] - 1)
    rows = detections[latest]
    is_detected = rows["scan"] == scans
    is_seen = is_detected | (is_skipped[scans] & (np.abs(scans - rows["scan"]) == 1))
    variances = np.trace(covariances[:, :2, :2] + LASTING_ERROR_SHARE * rows["noise"], axis1=1, axis2=2) / 2

    standing = silhouettes(means[:, :2], scans, parameters, size_px)
    postures = to_postures(detections["box"], standing[is_detected])
    shares = ((scans - rows["scan"]) / spans[latest]).clip(0)[:, None]
    boxes = to_boxes((1 - shares) * postures[latest] + shares * postures[latest + continues[latest]], standing)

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
    rows["marks"][~is_seen], rows["marks"][~is_detected, : len(READING_COLUMNS)] = 0, 0  # no shirt is read twice
    marks = pd.DataFrame(rows["marks"], columns=[*READING_COLUMNS, *PORTRAIT_COLUMNS])
    return table.join(marks)[is_detected | (clearance_px(boxes, size_px) > 0)]
