"""The report's pictures: tracked frames with the results drawn on, people in each kit, and those who are in doubt."""

import base64
from collections import defaultdict
from collections.abc import Sequence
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
    tracked = run.statuses["frame"][run.statuses["status"] == "tracked"].to_numpy(int)
    if not len(tracked):
        return Pictures()
    try:
        video = run.video
    except InputError:  # a video that is gone costs only the pictures
        return Pictures()
    sample_frames = _sample_frames(tracked, video.key_frames)
    doubted = _in_doubt(run, moments, sample_frames)
    samples, kits, cut_out = [], defaultdict(list), dict[tuple[int, int], str]()
    wanted = {sighting for own in doubted.values() for sighting in own}
    frames = sorted({*sample_frames, *(frame for frame, _ in wanted)})
    run = _at_frames(run, frames)
    for picture in video.pictures(frames):
        people = detections_at(run, picture.frame)
        people = people[people["team"] != "ball"]
        for track, box in zip(people["track"], people[BOX].to_numpy(float), strict=True):
            if (picture.frame, track) in wanted:
                cut_out[picture.frame, track] = _address(portrait(picture, box))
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
        {moment: [cut_out[sighting] for sighting in own] for moment, own in doubted.items()},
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


def _in_doubt(run: Run, moments: Sequence[Moment], at_hand: Sequence[int]) -> dict[Moment, list[tuple[int, int]]]:
    """The frames and tracks that show each moment's doubted track, and its player's longest other one."""
    tracks = {}
    for moment in moments:
        if moment.track is None:
            continue
        own = run.track_lengths[run.track_lengths["player"] == moment.player]
        tracks[moment] = [moment.track, *own[own["track"] != moment.track].nlargest(1, "frames")["track"]]
    wanted = [track for own in tracks.values() for track in own]
    rows = run.pick(
        "detections", lambda rows: rows.loc[rows["track"].isin(wanted), ["frame", "track", "player", "height"]]
    )

    def clearest(player: str, track: int) -> tuple[int, int]:
        own = rows[(rows["track"] == track) & (rows["player"] == player)]
        return int(clearest_row(own, run.video.key_frames, at_hand)["frame"]), track

    return {moment: [clearest(moment.player, track) for track in own] for moment, own in tracks.items()}


def _at_frames(run: Run, frames: Sequence[int]) -> Run:
    """With only the rows that drawing on these frames needs."""
    names = "camera", "detections", "tracking"
    few = Run(
        run.folder, run.facts, {name: run.pick(name, lambda rows: rows[rows["frame"].isin(frames)]) for name in names}
    )
    few.video = run.video
    return few


def _address(bgr: np.ndarray) -> str:
    return JPEG_ADDRESS + base64.b64encode(jpeg(bgr)).decode()
