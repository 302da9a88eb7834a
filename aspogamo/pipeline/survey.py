"""The survey: learn what holds all match from pictures spread over the video.

Each step works on a `kept()` copy of a picture, so that the conversions it makes go with it.
"""

import logging
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from aspogamo.broadcast.footage import runs_of
from aspogamo.broadcast.graphics import learn_graphics
from aspogamo.broadcast.other_matches import WideView, find_other_matches, looks_of
from aspogamo.camera.aiming import gap_px, pose_like
from aspogamo.camera.fit.refusal import why_no_camera, why_no_grass
from aspogamo.camera.fit.rig_search import find_rig
from aspogamo.camera.line_image import COARSE_WIDTH_PX, LineImage, line_image_size_px
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount, Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.colour.kits import Kits, learn_kits
from aspogamo.colour.light import in_even_light, learn_light
from aspogamo.detection.interface import new_detector
from aspogamo.errors import NoPitchError
from aspogamo.football.people import People
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.vision import Vision
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

FEWEST_PICTURES, MOST_PICTURES = 12, 120
PICTURE_EVERY_S = 3.0
SECOND_LOOK_PICTURES = 40  # before a short video is given up: its one good view may be brief
KIT_PICTURES = 30  # hold more people than kits are learned from
CLEARLY_LIGHTER = 25.0  # CIELAB; by less, another part of the video may find the other team lighter
DECODING_SHARE = 0.3  # of the survey's time
KEPT_WIDTH_PX = 1920  # no stage needs more
PIN_ON_MOUNT_PX = 3.0  # a refined mount that puts the user's camera this near its place takes it over
SAME_MOUNT_PX, SAME_PITCH_M = 1.0, 0.25  # a refit that differs by less is within the error of either fit

log = logging.getLogger(__name__)


class Field(NamedTuple):
    """A picture that shows grass."""

    picture: Picture
    view: LineImage
    people: People


def survey(
    video: Video, frames: range, given: Calibration | None, pitch: Pitch | None, on_progress: Callable[[float], None]
) -> Calibration:
    """The video's calibration.

    One given for this video keeps its colours and pins. One from another video lends its mounts and its pitch alone.
    """
    count = _picture_count(video, frames)
    if count < SECOND_LOOK_PICTURES < len(frames):
        with suppress(NoPitchError):
            return _learn(video, _sample(video, frames, count, on_progress), given, pitch)
        count = SECOND_LOOK_PICTURES
    return _learn(video, _sample(video, frames, count, on_progress), given, pitch)


def _learn(video: Video, pictures: list[Picture], given: Calibration | None, pitch: Pitch | None) -> Calibration:
    own = given if given is not None and given.video_key == video.content_key else None
    calibration, views = _first_look(video, pictures, own)
    if foreign := _frames_of_other_matches(views):
        log.info("%d pictures show another match", len(foreign))
        calibration, views = _first_look(video, [picture for picture in pictures if picture.frame not in foreign], own)
    known = given.rig if given else Rig()
    rig, cameras = find_cameras(views, pitch or (known.pitch if known.mounts else None), known)
    if own:
        rig = _with_pins(_unless_same(rig, own.rig, [camera for _, camera in cameras], pitch), own.rig.pins)
    calibration = replace(calibration, rig=rig)
    log.info("Found a camera in %d of %d pictures", len(cameras), len(pictures))
    log.info("The pitch is %.1f by %.1f m", rig.pitch.length_m, rig.pitch.width_m)
    for mount in rig.mounts:
        log.info("A camera stands at (%.1f, %.1f), %.1f m up", *mount.position_m)
    if not calibration.rig.mounts:
        raise NoPitchError(f"{video.path.name} {why_no_camera([field.view for field in views], len(pictures))}")
    cameras = cameras[:: max(len(cameras) // KIT_PICTURES, 1)]
    relit = in_even_light(video, calibration.light)
    cameras += [(relit.picture(frame), pin) for frame, pin in calibration.rig.pins.items()]
    return replace(calibration, kits=calibration.kits or _in_lasting_order(find_kits(cameras, calibration), video))


def _in_lasting_order(kits: Kits | None, video: Video) -> Kits | None:
    """Where it is close, home is decided on pictures of the whole video: the same ones, whichever part is tracked."""
    if kits is None or kits.home_lighter_by > CLEARLY_LIGHTER:
        return kits
    everything = range(video.frame_count)
    pictures = _sample(video, everything, min(_picture_count(video, everything), KIT_PICTURES), lambda _: None)
    grass = learn_grass(_coarse(pictures))
    usual = grass and find_kits([(picture, None) for picture in pictures], Calibration(video.size_px, Rig(), grass))
    return kits.ordered_as(usual) if usual else kits


def _picture_count(video: Video, frames: range) -> int:
    return int(np.clip(len(frames) / video.frame_rate_hz / PICTURE_EVERY_S, FEWEST_PICTURES, MOST_PICTURES))


def _coarse(pictures: Sequence[Picture]) -> list[np.ndarray]:
    return [picture.kept().bgr(COARSE_WIDTH_PX) for picture in pictures]


def _first_look(video: Video, pictures: list[Picture], own: Calibration | None) -> tuple[Calibration, list[Field]]:
    """A calibration with the light, the grass and the graphics; and the pictures that show the field."""
    frames = [picture.frame for picture in pictures]
    if light := own.light if own else learn_light(_coarse(pictures), frames, video.frame_rate_hz):
        pictures = [picture.relit(light.gains_at(picture.frame)) for picture in pictures]
    grass = own.grass if own else learn_grass(_coarse(pictures))
    if grass is None:
        raise NoPitchError(f"{video.path.name} {why_no_grass(len(pictures))}")
    calibration = replace(
        own or Calibration(video.size_px, Rig(), grass, video_key=video.content_key, light=light),
        graphics_mask=learn_graphics([picture.kept(COARSE_WIDTH_PX) for picture in pictures]),
    )
    return calibration, field_views(pictures, calibration)


def field_views(pictures: Sequence[Picture], calibration: Calibration) -> list[Field]:
    vision, fields = Vision(calibration), []
    for picture in pictures:
        working = picture.kept()
        if (view := vision.view(working)).shows_field:
            fields.append(Field(picture, view, vision.find_people(working, view)))
    return fields


def _frames_of_other_matches(fields: list[Field]) -> list[int]:
    """Such pictures come in runs. Scattered ones are this match in another light, which must be learned too."""
    wide = [field for field in fields if field.view.is_wide]
    is_foreign = find_other_matches([WideView(looks_of([field.people]), 1.0, 0) for field in wide])
    return [wide[number].picture.frame for run in runs_of(is_foreign) if len(run) > 1 for number in run]


def find_cameras(fields: list[Field], pitch: Pitch | None, known: Rig) -> tuple[Rig, list[tuple[Picture, Camera]]]:
    """The rig, and the pictures that it took with their cameras."""
    rig, cameras = find_rig([field.view for field in fields], pitch, known.mounts)
    return rig, [(fields[n].picture, cameras[n].scaled_to(fields[n].picture.size_px)) for n in sorted(cameras)]


def find_kits(cameras: Sequence[tuple[Picture, Camera | None]], calibration: Calibration) -> Kits | None:
    """The kits of the people who stand on the pitch."""
    detector = new_detector(calibration.grass, calibration.kits, calibration.graphics_mask)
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


def _unless_same(refit: Rig, known: Rig, cameras: Sequence[Camera], pitch: Pitch | None) -> Rig:
    """The refitted rig, or the known one's numbers if it shows the same: the pixel pass made with those then stands."""

    def is_same(mount: Mount, other: Mount) -> bool:
        its = [camera for camera in cameras if _nearest(refit.mounts, camera) is mount]
        gaps_px = [_gap_px(_mounted(mount, camera), _mounted(other, camera)) for camera in its]
        return mount == other or (bool(its) and max(gaps_px) < SAME_MOUNT_PX)

    same = [next((other for other in known.mounts if is_same(mount, other)), None) for mount in refit.mounts]
    change_m = max(abs(refit.pitch.length_m - known.pitch.length_m), abs(refit.pitch.width_m - known.pitch.width_m))
    if None in same or change_m > (0 if pitch else SAME_PITCH_M) or refit.margins_m.keys() - known.margins_m.keys():
        log.info("The survey has changed the calibration's cameras")
        return refit
    return replace(known, mounts=tuple(mount for mount in known.mounts if mount in same), pins={})


def _nearest(mounts: Sequence[Mount], camera: Camera) -> Mount:
    return min(mounts, key=lambda mount: math.dist(mount.position_m, camera.position_m))


def _mounted(mount: Mount, camera: Camera) -> Camera:
    return mount.camera(pose_like(mount, camera), camera.size_px)


def _gap_px(camera: Camera, other: Camera) -> float:
    """At the width of a line image."""
    return gap_px(camera, other) * line_image_size_px(camera.size_px)[0] / camera.size_px[0]


def _with_pins(rig: Rig, pins: dict[int, Camera]) -> Rig:
    """The rig with the user's cameras, each on a refined mount if one fits it."""
    for frame, pin in pins.items():
        mounted = (_mounted(mount, pin) for mount in rig.mounts)
        rig = rig.with_pin(frame, next((camera for camera in mounted if _gap_px(pin, camera) < PIN_ON_MOUNT_PX), pin))
    return rig
