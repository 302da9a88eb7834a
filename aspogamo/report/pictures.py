"""The report's pictures: tracked frames with the results drawn on, people in each kit, and those who are in doubt."""

import base64
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np
import pandas as pd

from aspogamo.drawing.footage import detections_at, overlay_frame
from aspogamo.drawing.legend import SELECTED_BGR
from aspogamo.errors import InputError
from aspogamo.report.moments import Moment
from aspogamo.run.run import Run
from aspogamo.run.tables import BOX
from aspogamo.video.picture import Picture

MOST_SAMPLES = 6
MOST_FRAMES_PAST_A_KEY = 50  # each is decoded only to reach the sample, and every run pays for that
SAMPLE_WIDTH_PX = 960
JPEG_QUALITY = 80
JPEG_ADDRESS = "data:image/jpeg;base64,"
MOST_PORTRAITS = 6
PORTRAIT_SIZE_PX = (96, 144)
PORTRAIT_MARGIN = 1.25  # so that a head or a boot just outside the box still shows
POINTER_PX = np.array([(-6, 0), (6, 0), (0, 8)])  # over the head of the one who is meant


@dataclass(frozen=True)
class Sample:
    frame: int
    time_s: float
    jpeg: str


@dataclass(frozen=True)
class Pictures:
    samples: list[Sample] = field(default_factory=list)
    portraits: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # by team and role
    of_moments: dict[Moment, list[str]] = field(default_factory=dict)  # the person in doubt, then the player elsewhere


def sample_pictures(run: Run, moments: Sequence[Moment]) -> Pictures:
    tracked = run.camera["frame"][run.camera["status"] == "tracked"].to_numpy(int)
    if not len(tracked):
        return Pictures()
    try:
        video = run.video
    except InputError:  # a video that is gone costs only the pictures
        return Pictures()
    sample_frames = _sample_frames(tracked, video.key_frames)
    doubted = {moment: _in_doubt(run, moment, sample_frames) for moment in moments if moment.track is not None}
    samples, kits, cut_out = [], defaultdict(list), dict[Hashable, str]()
    wanted = [row for rows in doubted.values() for row in rows]
    for picture in video.pictures(sorted({*sample_frames, *(int(row["frame"]) for row in wanted)})):
        people = detections_at(run, picture.frame).query("team != 'ball'")
        shown = people[people.index.isin([row.name for row in wanted])]
        cut_out |= {row: _address(portrait(picture, box.to_numpy(float))) for row, box in shown[BOX].iterrows()}
        if picture.frame in sample_frames:
            drawn = overlay_frame(run, picture, SAMPLE_WIDTH_PX)
            samples.append(Sample(picture.frame, picture.time_s, _address(drawn)))
            clear = people[_stand_clear(people[BOX].to_numpy(float)) | (people["role"] != "player")]
            for team, role, box in zip(clear["team"], clear["role"], clear[BOX].to_numpy(float), strict=True):
                kits[team, role].append(portrait(picture, box, is_pointed_at=False))
    spread = {kit: every[:: max(len(every) // MOST_PORTRAITS, 1)][:MOST_PORTRAITS] for kit, every in kits.items()}
    return Pictures(
        samples,
        {kit: list(map(_address, some)) for kit, some in spread.items()},
        {moment: [cut_out[row.name] for row in rows] for moment, rows in doubted.items()},
    )


def clearest_row(rows: pd.DataFrame, key_frames: np.ndarray, at_hand: Sequence[int] = ()) -> pd.Series:
    """Where to picture a track: clear of others and of its ends, quick to decode, and as large as may be."""
    rows = rows.iloc[len(rows) // 8 : len(rows) - len(rows) // 8]
    frames = rows["frame"].to_numpy()
    is_hidden = rows.reindex(columns=["overlapped", "at_edge"], fill_value=False).any(axis=1)
    effort = np.where(np.isin(frames, at_hand), -1, _lags(frames, key_frames) // MOST_FRAMES_PAST_A_KEY)
    return rows.iloc[np.lexsort((-rows["height"], effort, is_hidden))[0]]


def portrait(picture: Picture, box: np.ndarray, is_pointed_at: bool = True) -> np.ndarray:
    size = PORTRAIT_MARGIN * box[3] * np.divide(PORTRAIT_SIZE_PX, PORTRAIT_SIZE_PX[1])
    bgr = picture.bgr_patches(np.r_[box[:2] + (box[2:] - size) / 2, size][None], PORTRAIT_SIZE_PX)[0]
    if is_pointed_at:
        cv2.fillPoly(bgr, [np.add(POINTER_PX, (PORTRAIT_SIZE_PX[0] // 2, 0))], SELECTED_BGR, cv2.LINE_AA)
    return bgr


def jpeg(bgr: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes()


def _sample_frames(tracked: np.ndarray, key_frames: np.ndarray) -> list[int]:
    """From each part of the tracked frames, the quickest to decode. How good the results are there plays no part."""
    lags = _lags(tracked, key_frames)
    parts = np.array_split(np.arange(len(tracked)), min(MOST_SAMPLES, len(tracked)))
    chosen = np.array([part[lags[part].argmin()] for part in parts])
    return tracked[chosen[lags[chosen] <= max(MOST_FRAMES_PAST_A_KEY, lags.min())]].tolist()


def _stand_clear(boxes: np.ndarray) -> np.ndarray:
    """Whether each box touches no other."""
    starts, ends = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    return ((starts[:, None] < ends) & (ends[:, None] > starts)).all(axis=2).sum(axis=1) == 1


def _lags(frames: np.ndarray, key_frames: np.ndarray) -> np.ndarray:
    keys = np.r_[0, key_frames]
    return frames - keys[keys.searchsorted(frames, side="right") - 1]


def _in_doubt(run: Run, moment: Moment, at_hand: Sequence[int]) -> list[pd.Series]:
    """Rows of `detections` that show the doubted track, and its player's longest other one."""
    rows = run.detections[run.detections["player"] == moment.player]
    tracks = [moment.track, *rows["track"][rows["track"] != moment.track].mode()[:1]]
    return [clearest_row(rows[rows["track"] == track], run.video.key_frames, at_hand) for track in tracks]


def _address(bgr: np.ndarray) -> str:
    return JPEG_ADDRESS + base64.b64encode(jpeg(bgr)).decode()
