"""The survey and the pixel pass, for pictures that have nothing to do with one another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from aspogamo.ball.candidates import BallCandidates
from aspogamo.camera.line_image import COARSE_WIDTH_PX
from aspogamo.camera.model import Camera
from aspogamo.camera.mount import Rig
from aspogamo.colour.grass import learn_grass
from aspogamo.detection.detector import STILL_PIXELS
from aspogamo.football.people import People
from aspogamo.football.pitch import Pitch
from aspogamo.pipeline.calibration import Calibration
from aspogamo.pipeline.survey import field_views, find_cameras, find_kits
from aspogamo.pipeline.vision import Vision
from aspogamo.video.picture import Picture


class Still(NamedTuple):
    camera: Camera | None
    status: str
    pitch: Pitch
    people: People
    balls: BallCandidates


def analyse_stills(pictures: Iterable[Picture]) -> Iterator[Still]:
    return map(_analyse, pictures)


def _analyse(picture: Picture) -> Still:
    grass = learn_grass([picture.bgr(COARSE_WIDTH_PX)])
    if grass is None:
        return Still(None, "other", Pitch(), People.nobody(), BallCandidates.none())
    calibration = Calibration(picture.size_px, Rig(), grass)
    rig, cameras = find_cameras(field_views([picture], calibration), None, Rig())
    camera = cameras[0][1] if cameras else None
    calibration = replace(calibration, rig=rig)
    vision = Vision(replace(calibration, kits=find_kits([(picture, camera)], calibration)), STILL_PIXELS)
    view = vision.view(picture)
    people = vision.find_people(picture, view, camera)
    status = "tracked" if camera else "lost" if view.is_wide else "other"
    return Still(camera, status, rig.pitch, people, vision.ball_finder().find(picture, camera, people))
