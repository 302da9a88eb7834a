"""Measure the people detector picture by picture, whole and with each cue left out: measure_people.py CLIPS RUNS.

CLIPS holds NAME.mp4 and NAME.json, whose `people` gives each labelled frame's rows of left, top, width, height, role
and team. RUNS/NAME is that clip's output from `aspogamo track`, which supplies the cameras.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from aspogamo.broadcast.graphics import learn_graphics
from aspogamo.colour.grass import learn_grass
from aspogamo.colour.kits import learn_kits
from aspogamo.detection.detector import PeopleDetector
from aspogamo.detection.likelihood import Weights
from aspogamo.football.people import AWAY, HOME, People
from aspogamo.run.run import Run
from aspogamo.tracking.mht import Tracker
from aspogamo.video.picture import Picture
from aspogamo.video.reader import Video

MOST_FRAMES = 25  # of a clip
LEAD_IN_FRAMES = (9, 6, 3)  # before each labelled frame, from which the tracker predicts
THRESHOLDS = np.linspace(0.15, 0.9, 16)
EDGE_PX = 3  # people who come nearer the picture's edge are not counted
VARIANTS = {
    "all cues": Weights(),
    "no templates": Weights(templates=0),
    "no compactness": Weights(compactness=0),
    "no height map": Weights(height=0),
    "no box size": Weights(size=0),
    "no echoes": Weights(echo=0),
    "no predictions": Weights(prediction=0),
    "network alone": Weights(templates=0, compactness=0, height=0, size=0, echo=0, prediction=0, bias=1.5),
    "no network": Weights(network=0, size=0, templates=3, compactness=3, height=2, echo=4),
}


@dataclass(frozen=True)
class Example:
    picture: Picture
    labels: list[list]
    predicted_boxes: np.ndarray | None


def prepare(clip: Path, run: Run) -> tuple[PeopleDetector, list[Example]]:
    """A detector with the clip's colours, and its labelled pictures with the tracker's predictions."""
    labels = json.loads(clip.read_text(encoding="utf-8"))["people"]
    frames = sorted(map(int, labels))[:: -(-len(labels) // MOST_FRAMES)]
    wanted = sorted({max(frame - back, 0) for frame in frames for back in (0, *LEAD_IN_FRAMES)})
    pictures = {picture.frame: picture.kept() for picture in Video(clip.with_suffix(".mp4")).pictures(wanted)}
    survey = [pictures[frame] for frame in frames]
    grass = learn_grass([picture.bgr(480) for picture in survey])
    assert grass is not None, clip
    detector = PeopleDetector(grass, None, learn_graphics(survey))
    sightings = [
        (picture, detector.detect(picture, run.camera_at(picture.frame), run.pitch)) for picture in survey[::2]
    ]
    detector = replace(detector, kits=learn_kits(sightings, grass))
    examples = []
    for picture in survey:
        tracker, camera = Tracker(run.pitch, hypotheses=1), run.camera_at(picture.frame)
        for earlier in (pictures[picture.frame - back] for back in LEAD_IN_FRAMES if picture.frame >= back):
            if before := run.camera_at(earlier.frame):
                tracker.step(earlier.time_s, before, detector.detect(earlier, before, run.pitch))
        predicted = tracker.predicted_boxes(picture.time_s, camera) if camera else None
        examples.append(Example(picture, labels[str(picture.frame)], predicted))
    return detector, examples


def outcomes(example: Example, people: People) -> Iterator[str]:
    """What became of each labelled person and each detection. Boxes match within half a height of their centres."""
    truth = np.array([row[:4] for row in example.labels], float)
    gaps = cdist(*(boxes[:, :2] + boxes[:, 2:] / 2 for boxes in (truth, people.boxes))) / truth[:, 3:]
    pairs = zip(*linear_sum_assignment(np.where(gaps <= 0.5, gaps, 1e3)), strict=True)
    matches = {label: found for label, found in pairs if gaps[label, found] <= 0.5}
    teams = people.class_scores[:, [HOME, AWAY]]
    kinds = np.c_[teams, 1 - teams.sum(axis=1)].argmax(axis=1)
    for index in _inside(truth, example.picture):
        role, team = example.labels[index][4:6]
        if role != "referee":
            yield "found" if index in matches else "missed"
        if index in matches:
            in_team = kinds[matches[index]] <= AWAY
            if in_team != (role == "player"):
                yield "wrong role"
            elif in_team:
                yield "straight" if (team == "a") == (kinds[matches[index]] == HOME) else "crossed"
    for index in set(_inside(people.boxes, example.picture)) - set(matches.values()):
        if kinds[index] <= AWAY:
            yield "false"


def _inside(boxes: np.ndarray, picture: Picture) -> np.ndarray:
    margins = np.c_[boxes[:, :2], picture.size_px - boxes[:, :2] - boxes[:, 2:]]
    return np.flatnonzero(margins.min(axis=1) > EDGE_PX)


def measure(detector: PeopleDetector, examples: list[Example], run: Run | None) -> Iterator[dict[str, float]]:
    """Percentages of the labelled players at each threshold. Without a run there is no camera and no prediction."""
    start_s = time.process_time()
    found = [
        detector.detect(each.picture, run.camera_at(each.picture.frame), run.pitch, each.predicted_boxes)
        if run
        else detector.detect(each.picture)
        for each in examples
    ]
    cpu_ms = 1000 * (time.process_time() - start_s) / len(examples)
    for threshold in THRESHOLDS:
        counts: Counter[str] = Counter()
        for example, people in zip(examples, found, strict=True):
            counts.update(outcomes(example, people[people.scores >= threshold]))
        counts["misclassified"] = counts["wrong role"] + min(counts["straight"], counts["crossed"])
        players = counts["found"] + counts["missed"]
        figures = {name: 100 * counts[name] / players for name in ("missed", "false", "misclassified")}
        yield {"threshold": round(threshold, 2), **figures, "cpu_ms": cpu_ms}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("runs", type=Path)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    rows = []
    for clip in sorted(arguments.clips.glob("*.json")):
        if json.loads(clip.read_text(encoding="utf-8")).get("people"):
            run = Run(arguments.runs / clip.stem)
            detector, examples = prepare(clip, run)
            trials = {name: measure(replace(detector, weights=each), examples, run) for name, each in VARIANTS.items()}
            trials["no camera"] = measure(detector, examples, None)
            rows += [{"clip": clip.stem, "variant": name, **row} for name, trial in trials.items() for row in trial]
    table = pd.DataFrame(rows)
    print(table.query("variant == 'all cues' and threshold == 0.5").round(1).to_string(index=False))
    means = table.groupby(["variant", "threshold"], sort=False).mean(numeric_only=True)
    print("\nMeans over the clips, each variant at its threshold with the fewest missed plus false:")
    print(means.loc[(means["missed"] + means["false"]).groupby("variant", sort=False).idxmin()].round(2).to_string())


if __name__ == "__main__":
    main()
