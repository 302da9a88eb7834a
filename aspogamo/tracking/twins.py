"""Two tracks on one person. A second box on him starts one, and each then lives on by hiding in the other's blob."""

import numpy as np

from aspogamo.football.people import CLASSES, Score
from aspogamo.tracking.table import first_rows

REACH = np.array([0.3, 0.5])  # heights across and down between the centres of two boxes on one person
LEAST_TOGETHER = 0.85  # of the time that both tracks last
MOST_BOTH_SURE = 0.3  # of that time; two people are plainly two more often
LEAST_SAME_KIT = 0.3  # the chance of it


def without_twins(detections: np.ndarray, tracks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Detections sorted by track and scan, and their tracks from 0: the same, with each twin joined to its elder."""
    parts = np.split(detections, first_rows(tracks)[1:]) if len(tracks) else []
    kept: list[np.ndarray] = []
    for younger in sorted(parts, key=lambda part: part["scan"][0]):
        alive = (number for number, elder in enumerate(kept) if elder["scan"][-1] >= younger["scan"][0])
        if (twin := next((number for number in alive if _are_twins(kept[number], younger)), None)) is None:
            kept.append(younger)
        else:
            both = np.concatenate([kept[twin], younger])
            both = both[np.lexsort((-both["score"], both["scan"]))]
            kept[twin] = both[first_rows(both["scan"])]
    return np.concatenate([detections[:0], *kept]), np.repeat(np.arange(len(kept)), [len(part) for part in kept])


def _are_twins(elder: np.ndarray, younger: np.ndarray) -> bool:
    if not _are_together(elder, younger, younger["scan"][:1])[0]:
        return False
    scans = np.union1d(elder["scan"], younger["scan"])
    scans = scans[(scans >= younger["scan"][0]) & (scans <= min(elder["scan"][-1], younger["scan"][-1]))]
    both_sure = np.intersect1d(
        elder["scan"][elder["score"] >= Score.SURE], younger["scan"][younger["score"] >= Score.SURE]
    )
    kits = [part["colours"][:, : len(CLASSES)].mean(axis=0) for part in (elder, younger)]
    return bool(
        _are_together(elder, younger, scans).mean() >= LEAST_TOGETHER
        and len(both_sure) <= MOST_BOTH_SURE * len(scans)
        and kits[0] @ kits[1] >= LEAST_SAME_KIT
    )


def _are_together(first: np.ndarray, second: np.ndarray, scans: np.ndarray) -> np.ndarray:
    boxes = np.array([[np.interp(scans, part["scan"], side) for side in part["box"].T] for part in (first, second)])
    centres, heights = boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 3].max(axis=0)
    return (np.abs(centres[0] - centres[1]) < REACH[:, None] * heights).all(axis=0)
