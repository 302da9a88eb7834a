"""The multiple hypothesis tracker (Reid 1979; Cox and Hingorani 1996; Beetz et al. 2007, section 5).

Each scan, every hypothesis of a cluster branches into its best assignments. A hypothesis is dropped when it falls too
far behind the best, or disagrees with it about a detection DEFERRED_S old. As in Williams (2015), a leaf carries
the probability r that its person exists, so that false alarms and ended tracks need no branches of their own.
With a detection's score s, the chance p of being detected, and densities per square metre, the weights are

    leaf takes detection    r p s f(position) L(kit, look)
    leaf is unseen          1 - r p
    detection is newborn    s BIRTH_DENSITY + (1 - s) FALSE_DENSITY
"""

import numpy as np

from aspogamo.camera.model import PERSON_HEIGHT_M, Camera
from aspogamo.football.people import APPEARANCE_SIZE, CLASSES, People, Score
from aspogamo.football.pitch import Pitch
from aspogamo.timing import DEFAULT_STEP_S, steps_in
from aspogamo.tracking import kalman, likelihood
from aspogamo.tracking.hypotheses import MOST_HYPOTHESES, branch, find_clusters, without
from aspogamo.tracking.measurements import Measurements, measure

HYPOTHESES = 24  # per cluster; this bounds the cost of a crowd
DEFERRED_S = 1.45  # time for people who part to show who is who
PRUNING_MARGIN = 7.0  # log ratio: a thousand times less likely than the best

DETECTION_CHANCE = 0.93
REDETECTION_CHANCE = 0.45  # whatever hid someone in the last scan is probably still there
LIFETIME_S = 15.0  # how long someone stays in view
LONGEST_UNSEEN_S = 2.5  # after that a prediction could be anyone's, and linking takes over
FAINTEST_EXISTENCE = 0.003
CONFIRMED_EXISTENCE = 0.65  # someone who has been missed twice, as when he falls, is still above this
BIRTH_DENSITY = 3e-4  # a new person every few scans, in a view of 1,500 square metres
ENTRY_DENSITY = 3e-3  # at the picture's edge, and everywhere in the first scan
FALSE_DENSITY = 0.01
KIT_MEMORY_S = 6.0  # lets a track that has slipped to another person learn its new kit
LOOK_MEMORY_S = 0.6  # of the running mean
WATCHED_EXISTENCE = 0.02  # one plausible detection earns this
WATCHED_SIGMAS, VAGUEST_WATCHED_M, WATCHED_ANYWAY_M = 1.5, 0.8, 0.8  # the detector looks some way round each place
AROUND = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
WALKING_M_S, RUNNING_SHARE = 2.0, 0.2
BOX_ASPECT = 0.4


def _leaf_type(deferred_scans: int) -> np.dtype:
    return np.dtype(
        [
            ("mean", float, 4),
            ("covariance", float, (4, 4)),
            ("kit", float, len(CLASSES)),
            ("look", float, APPEARANCE_SIZE),
            ("existence", float),
            ("score", float),
            ("unseen_s", float),
            ("track", np.int64),  # the serial number of its first detection
            ("history", np.int64, deferred_scans),  # the serial numbers of its latest; -1 where unseen
            ("members", np.int64),
            ("cluster", np.int64),
        ]
    )


class Tracker:
    """Follows the people of one shot. Measurements are numbered from 0 across scans, and each is given a track."""

    def __init__(self, pitch: Pitch, hypotheses: int = HYPOTHESES, step_s: float = DEFAULT_STEP_S) -> None:
        """`step_s` is the usual time between scans."""
        if not 1 <= hypotheses <= MOST_HYPOTHESES:
            raise ValueError(f"hypotheses must be from 1 to {MOST_HYPOTHESES}")
        self._pitch, self._hypotheses, self.step_s = pitch, hypotheses, step_s
        self._leaves: np.ndarray = np.zeros(0, _leaf_type(max(steps_in(DEFERRED_S, step_s), 2)))
        self._time_s, self._since_s = 0.0, step_s  # of the latest scan, and from the one before
        self._tags: list[int] = []

    def predicted_boxes(self, time_s: float, camera: Camera, existence: float = CONFIRMED_EXISTENCE) -> np.ndarray:
        """Where the best hypothesis expects the people who are at least so likely to exist."""
        means = self._best(existence)["mean"]
        points = means[:, :2] + means[:, 2:] * (time_s - self._time_s)
        points = points[camera.sees(points)]
        feet = camera.project(points)
        heights = feet[:, 1:] - camera.project(points, PERSON_HEIGHT_M)[:, 1:]
        return np.hstack([feet - heights * (BOX_ASPECT / 2, 1), heights * (BOX_ASPECT, 1)])

    def possible_centres(self, time_s: float, camera: Camera) -> np.ndarray:
        """The pixels of everyone who may exist; and more around those whose places are vague, as a newborn's is."""
        leaves = self._best(WATCHED_EXISTENCE)
        means, covariances = kalman.predict(leaves["mean"], leaves["covariance"], time_s - self._time_s)
        reaches_m = WATCHED_SIGMAS * np.sqrt(covariances[:, (0, 1), (0, 1)]).clip(max=VAGUEST_WATCHED_M)
        around = (means[:, None, :2] + reaches_m[:, None] * AROUND)[reaches_m[:, 0] > WATCHED_ANYWAY_M]
        return camera.project(np.concatenate([means[:, :2], around.reshape(-1, 2)]), PERSON_HEIGHT_M / 2)

    def is_calm(self) -> bool:
        """Whether nearly everyone stands or walks, as they do in a stoppage."""
        speeds_m_s = np.hypot(*self._best(CONFIRMED_EXISTENCE)["mean"][:, 2:].T)
        return bool((speeds_m_s > WALKING_M_S).sum() < RUNNING_SHARE * len(speeds_m_s))

    def step(self, time_s: float, camera: Camera, people: People) -> Measurements:
        """Take one scan, and return the measurements made of it."""
        self._since_s = time_s - self._time_s if len(self._leaves) else self.step_s
        seen = measure(people, camera, self._pitch, self._since_s)
        self._predict(time_s)
        self._branch(seen)
        self._decide_oldest_scan()
        self._retire()
        return seen

    def tags(self) -> np.ndarray:
        """The track of every measurement so far; the best hypothesis speaks for the undecided ones."""
        tags, best = np.array(self._tags, np.int64), self._leaves[self._leaves["members"] & 1 == 1]
        leaves, scans = np.nonzero(best["history"] >= 0)
        tags[best["history"][leaves, scans]] = best["track"][leaves]
        return tags

    def _best(self, existence: float) -> np.ndarray:
        return self._leaves[(self._leaves["members"] & 1 == 1) & (self._leaves["existence"] > existence)]

    def _predict(self, time_s: float) -> None:
        leaves, step_s, self._time_s = self._leaves, time_s - self._time_s, time_s
        leaves["mean"], leaves["covariance"] = kalman.predict(leaves["mean"], leaves["covariance"], step_s)
        leaves["unseen_s"] += step_s
        is_alive = (leaves["unseen_s"] < LONGEST_UNSEEN_S) & (leaves["existence"] > FAINTEST_EXISTENCE)
        leaves["existence"] *= is_alive * np.exp(-step_s / LIFETIME_S)

    def _branch(self, seen: Measurements) -> None:
        leaves, kits = self._leaves, likelihood.kit_evidence(seen)
        distances, densities = likelihood.position_fit(leaves, seen)
        detection_chances = np.where(leaves["history"][:, -1] >= 0, DETECTION_CHANCE, REDETECTION_CHANCE)
        scores = seen.people.scores.clip(Score.LOWEST, Score.HIGHEST)
        births = scores * np.where(seen.is_at_edge | (not self._tags), ENTRY_DENSITY, BIRTH_DENSITY)
        newborn_weights = births + (1 - scores) * FALSE_DENSITY
        fits = leaves["existence"] * densities * (distances < likelihood.GATE) * (scores / newborn_weights)[:, None]

        unseen, unseen_weights = self._unseen(seen, fits > 1, detection_chances)
        ratios = fits * likelihood.colour_fit(leaves, seen, kits) * (detection_chances / unseen_weights)
        gains = np.log(ratios, out=np.full(ratios.shape, -np.inf), where=ratios > np.exp(-PRUNING_MARGIN / 2))
        clusters = find_clusters(leaves["track"].copy(), leaves["history"][:, 1:].copy(), gains)
        members, former, unseen_scores = leaves["members"].copy(), leaves["cluster"].copy(), unseen["score"].copy()
        children = branch(members, former, clusters, unseen_scores, gains, self._hypotheses, PRUNING_MARGIN)

        pool = np.zeros(len(leaves) + len(seen), leaves.dtype)
        pool[: len(leaves)] = unseen
        self._give_birth(pool[len(leaves) :], seen, kits, births / newborn_weights)
        pool["cluster"] = clusters
        detections, parents = np.nonzero(children)
        is_newborn = parents == len(leaves)
        grown = pool.take(parents + is_newborn * detections)
        grown["members"] = children[detections, parents]
        rows = np.flatnonzero(~is_newborn & (detections < len(seen)))
        pairs = detections[rows], parents[rows]
        grown["score"][rows] += gains[pairs]
        self._take_detections(grown, rows, seen, kits, pairs, distances[pairs])
        self._leaves = grown
        self._tags += [-1] * len(seen)

    def _unseen(
        self, seen: Measurements, explains: np.ndarray, detection_chances: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each leaf as it would be if it were missed or merged into another's blob, and the weight of that."""
        leaves, unseen = self._leaves, self._leaves.copy()
        is_other = (leaves["track"][:, None] != leaves["track"]) & (leaves["existence"][:, None] > CONFIRMED_EXISTENCE)
        blobs = likelihood.find_blobs(leaves, seen, explains.astype(float) @ is_other > 0)
        unseen_chances = 1 - detection_chances * (1 - blobs.chances)
        weights = 1 - leaves["existence"] * (1 - unseen_chances)
        unseen["mean"], unseen["covariance"] = likelihood.draw_into_blobs(leaves, blobs, blobs.chances / unseen_chances)
        unseen["existence"] *= unseen_chances / weights
        unseen["score"] += np.log(weights)
        unseen["history"][:, :-1], unseen["history"][:, -1] = leaves["history"][:, 1:], -1
        return unseen, weights

    def _give_birth(self, newborn: np.ndarray, seen: Measurements, kits: np.ndarray, existence: np.ndarray) -> None:
        newborn["mean"], newborn["covariance"] = kalman.start(seen.points, seen.noise)
        newborn["kit"], newborn["look"], newborn["existence"] = kits / len(CLASSES), seen.people.appearance, existence
        newborn["history"] = -1
        newborn["track"] = newborn["history"][:, -1] = len(self._tags) + np.arange(len(seen))

    def _take_detections(
        self,
        grown: np.ndarray,
        rows: np.ndarray,
        seen: Measurements,
        kits: np.ndarray,
        pairs: tuple[np.ndarray, np.ndarray],
        distances: np.ndarray,
    ) -> None:
        detections, parents = pairs[0], self._leaves.take(pairs[1])
        # As under Student's t, an outlier counts for less.
        inflation = np.maximum((likelihood.TAIL_DEGREES + distances) / (likelihood.TAIL_DEGREES + 2), 1)
        noise = seen.noise[detections] * inflation[:, None, None]
        updated = kalman.update(parents["mean"], parents["covariance"], seen.points[detections], noise)
        grown["mean"][rows], grown["covariance"][rows] = updated
        kit = parents["kit"] * kits[detections]
        kept = max(1 - self._since_s / KIT_MEMORY_S, 0)
        grown["kit"][rows] = kept * kit / kit.sum(axis=1, keepdims=True) + (1 - kept) / len(CLASSES)
        rates = min(self._since_s / LOOK_MEMORY_S, 1) * np.where(seen.is_overlapped[detections], 0.25, 1.0)[:, None]
        grown["look"][rows] += rates * (seen.people.appearance[detections] - parents["look"])
        grown["existence"][rows], grown["unseen_s"][rows] = 1.0, 0.0
        grown["history"][rows, -1] = len(self._tags) + detections

    def _decide_oldest_scan(self) -> None:
        """N-scan pruning: the best hypothesis has the last word on the oldest open scan."""
        leaves = self._leaves
        rows = np.flatnonzero(leaves["history"][:, 0] >= 0)
        serials, tracks, is_best = leaves["history"][rows, 0], leaves["track"][rows], leaves["members"][rows] & 1 == 1
        for serial, track in zip(serials[is_best].tolist(), tracks[is_best].tolist(), strict=True):
            self._tags[serial] = track
        refuted = rows[tracks != [self._tags[serial] for serial in serials.tolist()]]
        leaves["members"] = without(leaves["members"], leaves["cluster"], refuted)

    def _retire(self) -> None:
        """Drop leaves that are in no hypothesis, and dead ones with nothing left to decide."""
        leaves = self._leaves
        is_settled = (leaves["members"] == (1 << self._hypotheses) - 1) & (leaves["history"][:, 1:] < 0).all(axis=1)
        self._leaves = leaves.compress((leaves["members"] != 0) & ~(is_settled & (leaves["existence"] == 0)))
