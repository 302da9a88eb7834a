"""Shirt numbers in one picture: one small network finds a number on each torso, and another reads it."""

import numpy as np

from aspogamo.detection.shirts.patches import FINDER_PX, TORSO_PX, finder_input, reader_input, torso_boxes
from aspogamo.football.people import People, Score
from aspogamo.football.shirts import READING_SIZE, SHOWN, Shown, packed
from aspogamo.networks import load_network
from aspogamo.video.picture import Picture

LEAST_HEIGHT_PX = 48  # of a person whose digits are six pixels tall
LEAST_CHANCE_SHOWN = 0.2  # by either network; with less, nothing is kept


def read_shirts(picture: Picture, people: People) -> np.ndarray:
    """(n, READING_SIZE) readings, all zeros for those who show no number."""
    readings = np.zeros((len(people), READING_SIZE), np.uint8)
    rows = np.flatnonzero((people.boxes[:, 3] >= LEAST_HEIGHT_PX) & (people.scores >= Score.NEUTRAL))
    if len(rows):
        readings[rows] = _read_torsos(picture, torso_boxes(people.boxes[rows]))
    return readings


def _read_torsos(picture: Picture, boxes: np.ndarray) -> np.ndarray:
    readings = np.zeros((len(boxes), READING_SIZE), np.uint8)
    places, logits = _run("finder.onnx", finder_input(picture.bgr_patches(boxes, (FINDER_PX, FINDER_PX))))
    rows = np.flatnonzero((logits > np.log(LEAST_CHANCE_SHOWN / (1 - LEAST_CHANCE_SHOWN))) & _is_own(places, boxes))
    if len(rows):
        torsos = picture.bgr_patches(boxes[rows], (TORSO_PX, TORSO_PX))
        (log_chances,) = _run("reader.onnx", reader_input(torsos, places[rows]))
        shows = log_chances[:, SHOWN][:, Shown.NOTHING] < np.log(1 - LEAST_CHANCE_SHOWN)
        readings[rows[shows]] = packed(log_chances[shows])
    return readings


def _run(file_name: str, patches: np.ndarray) -> list[np.ndarray]:
    return load_network(__package__, file_name).run(None, {"patches": patches})


def _is_own(places: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Whether each number lies nearer the middle of its own torso than of any other."""
    middles = boxes[:, :2] + boxes[:, 2:] / 2
    numbers = middles + places[:, :2] * boxes[:, 2:]
    return np.linalg.norm(numbers[:, None] - middles, axis=2).argmin(axis=1) == np.arange(len(boxes))
