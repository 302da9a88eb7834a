"""A run under correction (ASPOGAMO, section 2.2). Each correction is on disk as soon as it is made."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path

from aspogamo.app.linked import CODE
from aspogamo.errors import Refusal
from aspogamo.files import stamp
from aspogamo.football.match import Match
from aspogamo.football.players import player_id
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.kept_linking import Linking, findings_stamp, linking_key, linking_path
from aspogamo.review.corrections import FILE_NAME, Correction, Corrections
from aspogamo.review.preview import previewed
from aspogamo.review.roster import TRACK_PLACES, Roster
from aspogamo.run.names import Naming, renamed

MOST_PREVIEWED = 50  # corrections on top of one linking


@dataclass(frozen=True, eq=False)
class Standing:
    """Who is who after some corrections: a linking of the first few, and a preview of the others."""

    linking_key: str
    steps: tuple[Correction, ...]
    roster: Roster
    match: Match
    warnings: list[str]

    def then(self, step: Correction, frame_count: int) -> "Standing":
        given = step.name
        namings = {player_id(given.team, given.player): Naming(given.name, given.number)} if given else {}
        roster = previewed(self.roster, step, frame_count)
        return replace(self, steps=(*self.steps, step), roster=roster, match=renamed(self.match, namings))


class Review:
    def __init__(self, folder: Path) -> None:
        self.folder, self.source = folder, findings_stamp(folder)
        self.findings = Findings.load(folder)
        self.tracks = self.findings.tracks[TRACK_PLACES]
        self.turn = threading.RLock()
        self._standing: Standing | None = None
        self._corrections, self._corrections_stamp = Corrections(), ""

    @property
    def corrections(self) -> Corrections:
        """As the file has them now, whoever wrote it."""
        with self.turn:
            if (now := stamp(self.folder / FILE_NAME)) != self._corrections_stamp:
                self._corrections = Corrections.load(self.folder, self.findings.facts.match.kit_colours)
                self._corrections_stamp = now
            return self._corrections

    @property
    def key(self) -> str:
        return linking_key(self.source, self.corrections.steps, CODE)

    @property
    def is_linked(self) -> bool:
        return linking_path(self.folder, self.key).exists()

    def standing(self) -> Standing | None:
        """None until the tracks have been linked once."""
        with self.turn:
            steps, now = self.corrections.steps, self._standing
            for count in range(len(steps), max(len(steps) - MOST_PREVIEWED, -1), -1):
                key = linking_key(self.source, steps[:count], CODE)
                if now and now.linking_key == key and now.steps == steps[: len(now.steps)]:
                    break
                if (path := linking_path(self.folder, key)).exists():
                    linking = Linking.load(path)
                    roster = Roster(self.tracks, linking.rows, linking.links)
                    now = Standing(key, steps[:count], roster, linking.match, linking.warnings)
                    break
            if now and now.steps == steps[: len(now.steps)]:
                for step in steps[len(now.steps) :]:
                    now = now.then(step, len(self.findings.times_s))
            self._standing = now
            return now

    def current(self) -> Standing:
        """One that an edit can build on."""
        standing = self.standing()
        if standing is None or standing.steps != self.corrections.steps:
            raise Refusal("The tracks are being linked. Try again in a moment.")
        return standing

    def add(self, correction: Correction) -> None:
        self._save(self.corrections.then(correction))

    def undo(self, count: int) -> Correction:
        """`count` is how many corrections the user sees, lest the last be one made in another window."""
        with self.turn:
            steps = self.corrections.steps
            if count != len(steps) or not steps:
                raise Refusal(
                    "The corrections were changed in another window." if steps else "There is nothing to undo."
                )
            self._save(replace(self.corrections, steps=steps[:-1]))
            return steps[-1]

    def frame_at(self, time_s: float) -> int:
        return int(abs(self.findings.times_s - time_s).argmin())

    def _save(self, corrections: Corrections) -> None:
        with self.turn:
            corrections.save(self.folder)
            self._corrections, self._corrections_stamp = corrections, stamp(self.folder / FILE_NAME)
