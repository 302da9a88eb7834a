"""From unrelated pictures to `camera.csv` and `detections.csv`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from aspogamo.ball.candidates import BallCandidates
from aspogamo.camera import projection
from aspogamo.camera.model import Camera
from aspogamo.errors import InputError
from aspogamo.football.players import player_id
from aspogamo.identity.still import label_still
from aspogamo.pipeline.progress import OnProgress, quietly
from aspogamo.pipeline.stills import analyse_stills
from aspogamo.run.camera_table import camera_table
from aspogamo.run.folder import Folder, folder_for
from aspogamo.run.source import Source
from aspogamo.run.tables import BALL_TRACK, BOX, COLUMNS, write_table
from aspogamo.threads import one_thread
from aspogamo.video.file import check_file
from aspogamo.video.picture import Picture
from aspogamo.video.reader import read_still

SOURCE = "stills"
LIKELY_BALL = 0.5  # with no path to follow, a candidate must be more likely the ball than not


def track_stills(
    images: Sequence[Path | str], output: Path | str | None = None, *, on_progress: OnProgress = quietly
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The camera and the detections of each picture. `frame` is its place in `images`."""
    paths = [Path(image) for image in images]
    if not paths:
        raise InputError("No pictures were given")
    for path in paths:
        check_file(path)
    with Folder.locked(folder_for(paths[0], output)) as folder, one_thread():
        source = Source(folder, SOURCE, paths)
        folder.check(["camera.csv", "detections.csv"])
        tables = _tables(_pictures(paths, on_progress))
        source.record("camera", tables[0])
        for name, table in zip(["camera.csv", "detections.csv"], tables, strict=True):
            with folder.file(name) as partial:
                write_table(table, partial)
    return tables


def _pictures(paths: list[Path], on_progress: OnProgress) -> Iterator[Picture]:
    for frame, path in enumerate(paths):
        yield read_still(path, frame)
        on_progress("Analysing", (frame + 1) / len(paths))


def _tables(pictures: Iterator[Picture]) -> tuple[pd.DataFrame, pd.DataFrame]:
    frames, parameters, homographies, detections = [], [], [], []
    for frame, (camera, status, pitch, people, balls) in enumerate(analyse_stills(pictures)):
        frames.append((frame, np.nan, frame, status, pitch.length_m, pitch.width_m))
        parameters.append(camera.parameters if camera else np.full(projection.PARAMETER_COUNT, np.nan))
        homographies.append(camera.homography if camera else np.full((3, 3), np.nan))
        found = label_still(people, camera, pitch).astype({"team": str, "role": str})
        found["player"] = [player_id(*person) for person in zip(found["team"], found["player"], strict=True)]
        detections += [table.assign(frame=frame) for table in (found, _ball(balls, camera))]
    table = pd.DataFrame(frames, columns=["frame", "time_s", "shot", "status", "pitch_length_m", "pitch_width_m"])
    cameras = camera_table(table, np.array(parameters), np.array(homographies))
    return cameras, pd.concat(detections, ignore_index=True)[COLUMNS["detections"]]


def _ball(candidates: BallCandidates, camera: Camera | None) -> pd.DataFrame:
    ball = candidates[candidates.scores >= LIKELY_BALL][:1]
    places = camera.to_ground(ball.centres) if camera else np.full((len(ball), 2), np.nan)
    rows = pd.DataFrame(np.c_[ball.boxes, places], columns=[*BOX, "x", "y"])
    return rows.assign(track=BALL_TRACK, team="ball", player="ball", role="ball")
