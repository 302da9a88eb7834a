"""The report's pictures: a few tracked frames with the results drawn on, and people cut from them to show each kit."""

import base64
from collections import defaultdict
from dataclasses import dataclass, field

import cv2
import numpy as np

from aspogamo.drawing.footage import detections_at, overlay_frame
from aspogamo.errors import InputError
from aspogamo.run.run import Run
from aspogamo.run.tables import BOX
from aspogamo.video.picture import Picture

MOST_SAMPLES = 6
MOST_FRAMES_PAST_A_KEY = 50  # each is decoded only to reach the sample, and every run pays for that
SAMPLE_WIDTH_PX = 960
JPEG_QUALITY = 78
MOST_PORTRAITS = 6
PORTRAIT_SIZE_PX = (48, 80)
PORTRAIT_MARGIN = 1.15  # so that a head or a boot just outside the box still shows


@dataclass(frozen=True)
class Sample:
    frame: int
    time_s: float
    jpeg: str


@dataclass(frozen=True)
class Pictures:
    samples: list[Sample] = field(default_factory=list)
    portraits: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # by team and role


def sample_pictures(run: Run) -> Pictures:
    tracked = run.camera["frame"][run.camera["status"] == "tracked"].to_numpy(int)
    if not len(tracked):
        return Pictures()
    try:
        video = run.video
    except InputError:  # a video that is gone costs only the pictures
        return Pictures()
    samples, portraits = [], defaultdict(list)
    for picture in video.pictures(_sample_frames(tracked, np.asarray(video.key_frames))):
        samples.append(Sample(picture.frame, picture.time_s, _jpeg(overlay_frame(run, picture, SAMPLE_WIDTH_PX))))
        for kit, portrait in _portraits(run, picture):
            portraits[kit].append(portrait)
    spread = {kit: every[:: max(len(every) // MOST_PORTRAITS, 1)][:MOST_PORTRAITS] for kit, every in portraits.items()}
    return Pictures(samples, {kit: [_jpeg(portrait) for portrait in some] for kit, some in spread.items()})


def _sample_frames(tracked: np.ndarray, key_frames: np.ndarray) -> list[int]:
    """From each part of the tracked frames, the quickest to decode. How good the results are there plays no part."""
    keys = np.r_[0, key_frames]
    lags = tracked - keys[keys.searchsorted(tracked, side="right") - 1]
    parts = np.array_split(np.arange(len(tracked)), min(MOST_SAMPLES, len(tracked)))
    chosen = np.array([part[lags[part].argmin()] for part in parts])
    return tracked[chosen[lags[chosen] <= max(MOST_FRAMES_PAST_A_KEY, lags.min())]].tolist()


def _portraits(run: Run, picture: Picture) -> list[tuple[tuple[str, str], np.ndarray]]:
    people = detections_at(run, picture.frame).query("team != 'ball'")
    boxes = people[BOX].to_numpy(float)
    sizes = PORTRAIT_MARGIN * boxes[:, 3:] * np.divide(PORTRAIT_SIZE_PX, PORTRAIT_SIZE_PX[1])
    patches = picture.bgr_patches(np.c_[boxes[:, :2] + (boxes[:, 2:] - sizes) / 2, sizes], PORTRAIT_SIZE_PX)
    return list(zip(zip(people["team"], people["role"], strict=True), patches, strict=True))


def _jpeg(bgr: np.ndarray) -> str:
    encoded = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1]
    return "data:image/jpeg;base64," + base64.b64encode(encoded.tobytes()).decode()
