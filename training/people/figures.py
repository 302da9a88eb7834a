"""Drawn people, for the poses that the labelled pictures seldom hold: lunging, stooping and kicking."""

import cv2
import numpy as np

from training.people.cutouts import CUTOUT_HEIGHT_PX

DRAWN_HEIGHT_PX = 112  # of someone upright; every length below is a share of it


def drawn_person(kit: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A jointed figure as a cut-out. One who stoops is less tall than CUTOUT_HEIGHT_PX."""
    canvas = np.zeros((3 * DRAWN_HEIGHT_PX // 2, 3 * DRAWN_HEIGHT_PX // 2, 4), np.uint8)
    skin = random.uniform(0.35, 1.1) * np.array([125, 150, 200])
    effort, breadth = random.uniform(0.15, 1), random.uniform(0.3, 1)

    def limb(start: np.ndarray, angle: float, length: float, thickness: float, colour: np.ndarray) -> np.ndarray:
        """Draw from a joint, at an angle from straight down; returns the next joint."""
        end = start + length * np.array([np.sin(angle), np.cos(angle)])
        first, last = (np.rint((joint + 0.75) * DRAWN_HEIGHT_PX).astype(int).tolist() for joint in (start, end))
        cv2.line(canvas, first, last, [*colour * random.uniform(0.75, 1.1), 255], round(thickness * DRAWN_HEIGHT_PX))
        return end

    lean = np.pi - random.normal(0.2, 0.45) * effort
    for side in (-1, 1):
        thigh, hip = random.normal(0.15 + 0.4 * side, 0.4) * effort, np.array([0.04 * side * breadth, 0])
        knee = limb(hip, thigh, 0.24, 0.075, skin)
        shin = thigh - abs(random.normal(0, 0.9)) * effort
        limb(limb(knee, shin, 0.23, 0.055, kit[2]), shin + 1.4, 0.06, 0.04, random.uniform(20, 240, 3))
        limb(hip, thigh, 0.12, 0.11, kit[1])
    for across, colour in ((-1, kit[0]), (1, kit[0]), (0, kit[3])):
        waist = np.array([0.045 * across * breadth, -0.07])
        neck = limb(waist, lean - 0.1 * across * breadth, 0.21, 0.115 if across else 0.06, colour)
    for side in (-1, 1):
        upper_arm = random.normal(0.25 * side, 0.7 * effort)
        sleeve = limb(neck + np.array([0.09 * side * breadth, 0]), upper_arm, 0.1, 0.06, kit[0])
        limb(limb(sleeve, upper_arm, 0.07, 0.045, skin), upper_arm + random.uniform(0, 2) * effort, 0.16, 0.04, skin)
    crown = limb(limb(neck, lean, 0.1, 0.05, kit[0]), lean, 0.04, 0.09, skin)
    limb(crown, lean, 0.015, 0.08, skin * random.uniform(0.15, 0.7))

    left, top, width, height = cv2.boundingRect(canvas[..., 3].copy())
    shrink = CUTOUT_HEIGHT_PX / DRAWN_HEIGHT_PX
    person = cv2.resize(canvas[top : top + height, left : left + width].astype(np.float32), None, fx=shrink, fy=shrink)
    person[..., 3] = person[..., 3] / 255
    folds = cv2.blur(random.normal(1, 0.3, person.shape[:2]), (3, 3))
    person[..., :3] = person[..., :3] * (folds / np.maximum(person[..., 3], 0.01))[..., None]
    person[person[..., 3] == 0, :3] = kit[0] / 2 + 45  # what resampling blends into the outline
    return person
