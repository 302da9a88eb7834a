"""The survey: learn what holds all match from pictures spread over the video.

Each step works on a `kept()` copy of a picture, so that the conversions it makes go with it.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from aspogamo.broadcast.graphics import learn_graphics
from aspogamo.camera.aiming import gap_px, pose_like
from aspogamo.camera.fit.rig_search import find_rig
from aspogamo.camera.line_image import COARSE_WIDTH_PX, WIDTH_PX
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.colour.kits import Kits, learn_kits
from aspogamo.detection.detector import PeopleDetector
from aspogamo.errors import NoPitchError
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.vision import Vision
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

FEWEST_PICTURES, MOST_PICTURES = 12, 120
PICTURE_EVERY_S = 3.0
SECOND_LOOK_PICTURES = 40  # before a short video is given up: its one good view may be brief
KIT_PICTURES = 30  # hold more people than kits are learned from
DECODING_SHARE = 0.3  # of the survey's time
KEPT_WIDTH_PX = 1920  # no stage needs more
PIN_ON_MOUNT_PX = 3.0  # a refined mount that puts the user's camera this near its place takes it over


def survey(
    video: Video, frames: range, given: Calibration | None, pitch: Pitch | None, on_progress: Callable[[float], None]
) -> Calibration:
    """The video's calibration.

    One given for this video keeps its colours and pins. One from another video lends its mounts and its pitch alone.
    """
    count = int(np.clip(len(frames) / video.frame_rate_hz / PICTURE_EVERY_S, FEWEST_PICTURES, MOST_PICTURES))
    if count < SECOND_LOOK_PICTURES < len(frames):
        with suppress(NoPitchError):
            return _learn(video, _sample(video, frames, count, on_progress), given, pitch)
        count = SECOND_LOOK_PICTURES
    return _learn(video, _sample(video, frames, count, on_progress), given, pitch)


def _learn(video: Video, pictures: list[Picture], given: Calibration | None, pitch: Pitch | None) -> Calibration:
    own = given if given is not None and given.video_key == video.content_key else None
    grass = own.grass if own else learn_grass([picture.kept().bgr(COARSE_WIDTH_PX) for picture in pictures])
    if grass is None:
        raise NoPitchError(f"{video.path.name} shows no football pitch")
    calibration = replace(
        own or Calibration(video.size_px, Rig(), grass, video_key=video.content_key),
        graphics_mask=learn_graphics([picture.kept(COARSE_WIDTH_PX) for picture in pictures]),
    )
    known = given.rig if given else Rig()
    rig, cameras = find_cameras(pictures, calibration, pitch or (known.pitch if known.mounts else None), known)
    calibration = replace(calibration, rig=_with_pins(rig, own.rig.pins if own else {}))
    if not calibration.rig.mounts:
        raise NoPitchError(
            f"{video.path.name} has no wide view from the side whose lines could be matched to a pitch; "
            "`aspogamo calibrate` sets the camera by hand"
        )
    cameras = cameras[:: max(len(cameras) // KIT_PICTURES, 1)]
    cameras += [(video.picture(frame), pin) for frame, pin in calibration.rig.pins.items()]
    return replace(calibration, kits=calibration.kits or find_kits(cameras, calibration))


def find_cameras(
    pictures: Sequence[Picture], calibration: Calibration, pitch: Pitch | None, known: Rig
) -> tuple[Rig, list[tuple[Picture, Camera]]]:
    """The rig, and the pictures that it took with their cameras."""
    vision, wide = Vision(calibration), []
    for picture in pictures:
        working = picture.kept()
        if (view := vision.view(working)).shows_field:
            vision.find_people(working, view)
            wide.append((picture, view))
    rig, cameras = find_rig([view for _, view in wide], pitch, known.mounts)
    return rig, [(wide[n][0], cameras[n].scaled_to(wide[n][0].size_px)) for n in sorted(cameras)]


def find_kits(cameras: Sequence[tuple[Picture, Camera | None]], calibration: Calibration) -> Kits | None:
    """The kits of the people who stand on the pitch."""
    detector = PeopleDetector(calibration.grass, calibration.kits, calibration.graphics_mask)
    pitch, seen = calibration.rig.pitch, []
    for picture, camera in cameras:
        people = detector.detect(picture.kept(), camera, pitch if camera else None)
        if camera is not None:
            people = people[pitch.distance_outside_m(camera.to_ground(people.feet_px)) < 0]
        seen.append((picture, people))
    return learn_kits(seen, calibration.grass)


def _sample(video: Video, frames: range, count: int, on_progress: Callable[[float], None]) -> list[Picture]:
    """Evenly spread pictures; key frames where there are enough, since those need no others decoded."""
    key_frames = [frame for frame in np.asarray(video.key_frames).tolist() if frame in frames]
    choices = key_frames if len(key_frames) >= count else frames
    wanted = sorted({choices[int((number + 0.5) * len(choices) / count)] for number in range(count)})
    pictures = []
    for done, picture in enumerate(video.pictures(wanted), start=1):
        if picture.readable:
            pictures.append(picture.kept(KEPT_WIDTH_PX))
        on_progress(DECODING_SHARE * done / len(wanted))
    return pictures


def _with_pins(rig: Rig, pins: dict[int, Camera]) -> Rig:
    """The rig with the user's cameras, each on a refined mount if one fits it."""
    for frame, pin in pins.items():
        mounted = (mount.camera(pose_like(mount, pin), pin.size_px) for mount in rig.mounts)
        near_px = PIN_ON_MOUNT_PX * pin.size_px[0] / WIDTH_PX
        rig = rig.with_pin(frame, next((camera for camera in mounted if gap_px(pin, camera) < near_px), pin))
    return rig
