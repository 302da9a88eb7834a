"""Teams and roles in a single picture, with no motion to go by and perhaps no camera."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from aspogamo.camera.model import PERSON_HEIGHT_M, Camera
from aspogamo.football.people import People, Score
from aspogamo.football.pitch import Pitch
from aspogamo.identity.changes import slots_by_player
from aspogamo.identity.periods import LEFT, RIGHT, side_votes
from aspogamo.identity.roles import UNLIKELIEST_PLACE, USUAL_COUNTS, Kind, kit_scores, place_scores, squad_scores
from aspogamo.identity.squads import NOBODY, SQUADS
from aspogamo.tracking.boxes import BOX_COLUMNS

VIEW_WEIGHT = 2.0  # the kits' confusions are set for many views of a track, and understate a single one
ODD_LOOK_COST = 0.02  # per CIELAB unit: of eleven in one kit, the one who looks least like the rest is someone else
# Without a camera: whoever is in the field's outline is in play, and officials are taken for the referee first.
UNPLACED_SCORES = {Kind.ASSISTANT: -1.0, Kind.BYSTANDER: -4.0}


def label_still(people: People, camera: Camera | None, pitch: Pitch) -> pd.DataFrame:
    """The players and officials among the people: the likeliest way to fill a match's places, each at most once."""
    people = people[people.scores >= Score.LIKELY]
    if camera is None:
        points, sides = np.full((len(people), 2), np.nan), _sides_in_picture(people)
        places = np.array([UNPLACED_SCORES.get(kind, 0.0) for kind in Kind])
    else:
        people = people[np.isfinite(camera.to_ground(people.feet_px)).all(axis=1)]
        points = sides = camera.to_ground(people.feet_px)
        places = place_scores(points, np.zeros(len(points), int), people.scores, pitch)
    kinds = VIEW_WEIGHT * kit_scores(people.class_scores) + places + np.log(USUAL_COUNTS)
    likeliest = kinds.argmax(axis=1)
    usual_looks = pd.DataFrame(people.appearance).groupby(likeliest).transform("median").to_numpy()
    kinds[np.arange(len(kinds)), likeliest] -= ODD_LOOK_COST * np.linalg.norm(people.appearance - usual_looks, axis=1)
    scores = squad_scores(kinds, sides, _home_end(likeliest, sides, pitch))

    slots = slots_by_player(())
    squads = np.array([squad for squad, _ in slots.values()])
    gains = np.maximum(scores[:, squads] - scores[:, [NOBODY]], UNLIKELIEST_PLACE) + np.log(people.scores)[:, None]
    rows, columns = linear_sum_assignment(np.maximum(gains, 0), maximize=True)
    rows, columns = (indices[gains[rows, columns] > 0] for indices in (rows, columns))
    table = pd.DataFrame(list(slots), columns=["team", "player"]).assign(role=[SQUADS[squad].role for squad in squads])
    table = table.iloc[columns].reset_index(drop=True)
    table.insert(0, "track", np.arange(len(table)))
    table[[*BOX_COLUMNS, "x", "y"]] = np.hstack([people.boxes, points])[rows]
    return table


def _sides_in_picture(people: People) -> np.ndarray:
    """Rough metres to the right of and beyond the middle of the people, from their heights."""
    if not len(people):
        return np.empty((0, 2))
    return (people.feet_px - people.feet_px.mean(axis=0)) * (1, -1) * PERSON_HEIGHT_M / np.median(people.boxes[:, 3])


def _home_end(kinds: np.ndarray, points: np.ndarray, pitch: Pitch) -> np.ndarray:
    people = pd.DataFrame(points, columns=["x", "y"]).assign(
        frame=0, is_home=kinds == Kind.HOME, is_away=kinds == Kind.AWAY
    )
    return np.full(len(points), RIGHT if side_votes(people, pitch).sum() > 0 else LEFT)
