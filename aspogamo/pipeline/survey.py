"""The survey: learn what holds all match from pictures spread over the video.

Each step works on a `kept()` copy of a picture, so that the conversions it makes go with it.
"""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from aspogamo.broadcast.footage import runs_of, spread
from aspogamo.broadcast.graphics import learn_graphics
from aspogamo.broadcast.other_matches import WideView, find_other_matches, looks_of
from aspogamo.camera.aiming import gap_px, pose_like
from aspogamo.camera.fit.refusal import why_no_camera, why_no_grass
from aspogamo.camera.fit.rig_search import find_rig
from aspogamo.camera.line_image import COARSE_WIDTH_PX, LineImage, line_image_size_px
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Mount, Rig
from aspogamo.colour.grass import MIN_FIELD_SHARE, Grass, learn_grass
from aspogamo.colour.kits import Kits, learn_kits
from aspogamo.colour.light import in_even_light, learn_light
from aspogamo.detection.interface import new_detector
from aspogamo.errors import NoPitchError
from aspogamo.football.people import People
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.process import release_freed_memory
from aspogamo.pipeline.progress import logged_stage
from aspogamo.pipeline.sampling import are_reduced, picture_count, read_pictures, spread_frames
from aspogamo.pipeline.vision import Vision
from aspogamo.threads import UNTHREADED, Threads
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

SECOND_LOOK_PICTURES = 40  # before a short video is given up: its one good view may be brief
MOST_FIELDS = 40  # pictures searched for lines and people; only the light needs more
COPY_LEVELS = 25  # compression, and the evening of the light, change a copy by less
KIT_PICTURES = 30  # hold more people than kits are learned from
CLEARLY_LIGHTER = 25.0  # CIELAB; by less, another part of the video may find the other team lighter
DECODING_SHARE, LOOKING_SHARE = 0.3, 0.65  # of the survey's time, that has passed when each is done
PIN_ON_MOUNT_PX = 3.0  # a refined mount that puts the user's camera this near its place takes it over
SAME_MOUNT_PX, SAME_PITCH_M = 1.0, 0.25  # a refit that differs by less is within the error of either fit

log = logging.getLogger(__name__)


class Field(NamedTuple):
    """A picture that shows grass."""

    picture: Picture
    view: LineImage
    people: People


class Look(NamedTuple):
    """What some pictures of a video show before any camera is known."""

    calibration: Calibration  # with the light, the grass and the graphics
    fields: list[Field]
    picture_count: int


@logged_stage("Survey")
def survey(
    video: Video,
    frames: range,
    given: Calibration | None,
    pitch: Pitch | None,
    on_progress: Callable[[float], None],
    threads: Threads = UNTHREADED,
    read: list[Picture] | None = None,
) -> Calibration:
    """The video's calibration, which does not depend on the threads.

    One given for this video keeps its colours and pins. One from another video lends its mounts and its pitch alone.
    The first pictures to look at may have been `read` already.
    """

    def learned(count: int, pictures: list[Picture] | None) -> Calibration:
        chosen = spread_frames(video, frames, count)
        pictures = pictures or read_pictures(video, chosen, threads, lambda share: on_progress(DECODING_SHARE * share))
        return _learn(video, chosen, pictures, given, pitch, on_progress, threads)

    count = picture_count(video, frames)
    if count < SECOND_LOOK_PICTURES < len(frames):
        with suppress(NoPitchError):
            return learned(count, read)
        return learned(SECOND_LOOK_PICTURES, None)
    return learned(count, read)


def _learn(
    video: Video,
    frames: list[int],
    pictures: list[Picture],
    given: Calibration | None,
    pitch: Pitch | None,
    on_progress: Callable[[float], None],
    threads: Threads,
) -> Calibration:
    own = given if given is not None and given.video_key == video.content_key else None
    look = _look(video, pictures, own, threads)
    on_progress(LOOKING_SHARE)
    known = given.rig if given else Rig()
    rig, cameras = find_cameras(look.fields, pitch or (known.pitch if known.mounts else None), known, threads)
    if own:
        rig = _with_pins(_unless_same(rig, own.rig, [camera for _, camera in cameras], pitch), own.rig.pins)
    calibration = replace(look.calibration, rig=rig)
    log.info("Found a camera in %d of %d pictures", len(cameras), look.picture_count)
    log.info("The pitch is %.1f by %.1f m", rig.pitch.length_m, rig.pitch.width_m)
    for mount in rig.mounts:
        log.info("A camera stands at (%.1f, %.1f), %.1f m up", *mount.position_m)
    if not rig.mounts:
        views = [field.view for field in look.fields]
        raise NoPitchError(f"{video.path.name} {why_no_camera(views, look.picture_count)}")
    if calibration.kits:
        return calibration
    cameras = spread(cameras, KIT_PICTURES)
    # A club's camera shows people too small to be found well without it.
    found = {field.picture.frame: field.people for field in look.fields if rig.mounts[0].is_usual}
    usual_look = look if frames == _usual_frames(video) and not own else None
    del look  # its line images make room for the pictures that are read next
    relit = in_even_light(video, calibration.light)
    if are_reduced(frames):
        release_freed_memory()
        cameras = _on_whole_pictures(relit, {picture.frame: camera for picture, camera in cameras}, threads)
    cameras += _on_whole_pictures(relit, rig.pins, threads)
    kits = find_kits(cameras, calibration, threads, found)
    return replace(calibration, kits=_in_lasting_order(kits, video, threads, usual_look))


def _on_whole_pictures(video: Video, cameras: dict[int, Camera], threads: Threads) -> list[tuple[Picture, Camera]]:
    frames = spread(sorted(cameras), KIT_PICTURES)
    return [(picture, cameras[picture.frame]) for picture in read_pictures(video, frames, threads)]


def _usual_frames(video: Video) -> list[int]:
    everything = range(video.frame_count)
    return spread_frames(video, everything, min(picture_count(video, everything), KIT_PICTURES))


def _in_lasting_order(
    kits: Kits | None, video: Video, threads: Threads = UNTHREADED, look: Look | None = None
) -> Kits | None:
    """Where it is close, home is decided on a look at the whole video: the same one, whichever part is tracked."""
    if kits is None or kits.home_lighter_by > CLEARLY_LIGHTER:
        return kits
    try:
        look = look or _look(video, read_pictures(video, _usual_frames(video), threads), None, threads)
    except NoPitchError:
        return kits
    usual = learn_kits([(field.picture, field.people) for field in look.fields], look.calibration.grass)
    return kits.ordered_as(usual) if usual else kits


def _look(video: Video, pictures: list[Picture], own: Calibration | None, threads: Threads) -> Look:
    """At those of the pictures that show this match."""
    look = _first_look(video, pictures, own, threads)
    if foreign := _frames_of_other_matches(look.fields):
        log.info("%d pictures show another match", len(foreign))
        del look
        return _first_look(video, [picture for picture in pictures if picture.frame not in foreign], own, threads)
    return look


def _first_look(video: Video, pictures: list[Picture], own: Calibration | None, threads: Threads) -> Look:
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
    green = worth_searching(pictures, grass) if len(pictures) > MOST_FIELDS else pictures
    searched = spread(green, MOST_FIELDS)
    return Look(calibration, field_views(searched, calibration, threads), len(pictures) - len(green) + len(searched))


def worth_searching(pictures: Sequence[Picture], grass: Grass) -> list[Picture]:
    """Those with grass that are no copy of the one before. A studio or a card must not take the places of play."""
    kept, before = [], None
    for picture, bgr in zip(pictures, _coarse(pictures), strict=True):
        is_new = before is None or cv2.norm(bgr, before, cv2.NORM_INF) > COPY_LEVELS
        if is_new and np.mean(grass.mask(bgr) > 0) > MIN_FIELD_SHARE:
            kept.append(picture)
        before = bgr
    return kept


def _coarse(pictures: Sequence[Picture]) -> Iterator[np.ndarray]:
    return (picture.kept().bgr(COARSE_WIDTH_PX) for picture in pictures)


def field_views(pictures: Sequence[Picture], calibration: Calibration, threads: Threads = UNTHREADED) -> list[Field]:
    def field_of(picture: Picture) -> Field | None:
        vision, working = Vision(replace(calibration, kits=None)), picture.kept()
        view = vision.view(working)
        return Field(picture, view, vision.find_people(working, view)) if view.shows_field else None

    return [field for field in threads.map(field_of, pictures) if field]


def _frames_of_other_matches(fields: list[Field]) -> list[int]:
    """Such pictures come in runs. Scattered ones are this match in another light, which must be learned too."""
    wide = [field for field in fields if field.view.is_wide]
    is_foreign = find_other_matches([WideView(looks_of([field.people]), 1.0, 0) for field in wide])
    return [wide[number].picture.frame for run in runs_of(is_foreign) if len(run) > 1 for number in run]


def find_cameras(
    fields: list[Field], pitch: Pitch | None, known: Rig, threads: Threads = UNTHREADED
) -> tuple[Rig, list[tuple[Picture, Camera]]]:
    """The rig, and the pictures that it took with their cameras."""
    rig, cameras = find_rig([field.view for field in fields], pitch, known.mounts, threads)
    return rig, [(fields[n].picture, cameras[n].scaled_to(fields[n].picture.size_px)) for n in sorted(cameras)]


def find_kits(
    cameras: Sequence[tuple[Picture, Camera | None]],
    calibration: Calibration,
    threads: Threads = UNTHREADED,
    found: dict[int, People] | None = None,
) -> Kits | None:
    """The kits of the people who stand on the pitch. Those of some frames may have been `found` already."""
    pitch = calibration.rig.pitch

    def on_pitch(taken: tuple[Picture, Camera | None]) -> tuple[Picture, People]:
        picture, camera = taken
        if found and picture.frame in found:
            people = found[picture.frame]
        else:
            detector = new_detector(calibration.grass, None, calibration.graphics_mask)
            people = detector.detect(picture.kept(), camera, pitch if camera else None)
        return picture, people[pitch.distance_outside_m(camera.to_ground(people.feet_px)) < 0] if camera else people

    return learn_kits(list(threads.map(on_pitch, cameras)), calibration.grass)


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
