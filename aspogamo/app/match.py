"""One match of the library while the app is open: its jobs, its results and its corrections."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from aspogamo.app.footage import Footage
from aspogamo.app.jobs import Job, Lane
from aspogamo.app.library import Library, Listing
from aspogamo.app.linked import CODE
from aspogamo.app.review import Review
from aspogamo.errors import AspogamoError, InputError, Refusal
from aspogamo.files import stamp
from aspogamo.football.line_up import Entry
from aspogamo.gui.losses import lost_frames
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.kept_linking import findings_stamp
from aspogamo.pipeline.results import REPORT_FILE
from aspogamo.pipeline.sides import UNSETTLED
from aspogamo.report.page import contents_in, contents_text
from aspogamo.review.corrections import FILE_NAME
from aspogamo.run.facts import FACTS_FILE, Facts
from aspogamo.run.folder import CALIBRATION_FILE, Folder
from aspogamo.run.names import PLAYERS_FILE
from aspogamo.run.run import Run
from interpolation.course import TEAMS

BY_HAND_FILE = "calibration_by_hand.json"
WARM_S = 300.0
LINK_DELAY_S, UPDATE_DELAY_S = 0.5, 6.0  # after the last correction: the next one often follows


class OpenMatch:
    def __init__(self, library: Library, key: str, tracking: Lane) -> None:
        self.library, self.key, self.folder = library, key, Path(library[key].folder)
        self._tracking, self._linking, self._writing, self._window = tracking, Lane(WARM_S), Lane(WARM_S), Lane()
        self._turn = threading.RLock()
        self._kept: dict[str, tuple[str, Any]] = {}
        self._review: Review | None = None
        self.failures: dict[str, str] = {}  # by task, of its last job
        self.exported: list[str] = []

    @property
    def listing(self) -> Listing:
        return self.library[self.key]

    @property
    def line_up(self) -> Sequence[Entry]:
        """The one given here, or else the one that the run was tracked with."""
        return self.listing.line_up or (self.review().findings.facts.match.line_up if self.has_tracks else ())

    @property
    def has_results(self) -> bool:
        return (self.folder / FACTS_FILE).is_file()

    @property
    def has_tracks(self) -> bool:
        return any(Folder(self.folder).private.glob("findings.*"))

    @property
    def results_stamp(self) -> str:
        return stamp(self.folder / FACTS_FILE, self.folder / REPORT_FILE)

    def contents(self) -> str:
        """What the report shows, as JSON: read from it, unless an earlier release wrote it."""
        return self._keep(
            "contents",
            self.results_stamp,
            lambda: contents_in(self.folder / REPORT_FILE) or contents_text(Run(self.folder)),
        )

    def review(self) -> Review:
        with self._turn:
            if self._review is None or self._review.source != findings_stamp(self.folder):
                self._review = Review(self.folder)
            return self._review

    def footage(self) -> Footage:
        facts: Facts = self._keep("facts", self.results_stamp, lambda: Facts.load(self.folder))
        return self._keep("footage", repr(facts.videos), lambda: Footage(self.folder, facts))

    def plain_video(self) -> Path | None:
        """The video's file, if a browser can play it as it is. Finding out takes seconds, so the answer is kept."""
        footage = self.footage()
        for path in map(Path, footage.facts.videos[:1]):
            if self.listing.plain_video == footage.facts.video_key + stamp(path):
                return path
        if not footage.is_plain():
            return None
        self.library.change(self.key, plain_video=footage.facts.video_key + stamp(footage.video.path))
        return footage.video.path

    def rest(self) -> None:
        """Free the memory that an open page needs."""
        self._review, self._kept = None, {name: kept for name, kept in self._kept.items() if name == "cover"}

    def card(self) -> dict[str, Any]:
        """For the library's page."""
        listing, jobs = self.listing, self._tracking.of(self.key)
        return {
            "key": self.key,
            "name": Path(listing.videos[0]).stem if listing.videos else self.folder.name,
            "teams": [listing.options.get(f"{team}_name") for team in TEAMS],
            "folder": str(self.folder),
            "added_s": listing.added_s,
            "has_video": bool(listing.videos),
            "has_results": self.has_results,
            "is_calibrating": bool(self._window.jobs),
            "tracking": jobs[0].progress() if jobs else None,
            "failure": self.failures.get("calibrate") or listing.failure,
            "needs_camera": listing.needs_camera,
            "cover": self._keep("cover", self.results_stamp, self._cover),
        }

    def state(self) -> dict[str, Any]:
        """What an open page asks for every second. Asking starts whatever work is due."""
        answered, review_key, given_names = self.listing.answered, "", {}
        if self.has_tracks and not self._tracking.of(self.key):
            review = self.review()
            review_key = f"{review.key}-{review.is_linked}"
            answered, given_names = [*answered, *_settled(review.findings)], review.findings.settings.team_names
            if not (review.is_linked or self._linking.jobs or "link" in self.failures):
                self._link()
            if self._is_behind() and not (self._writing.jobs or "update" in self.failures):
                self.update()
        exports = self._writing.of(self.key, "export")
        return {
            "results": self.results_stamp,
            "review": review_key,
            "can_correct": bool(review_key),
            "is_tracking": bool(self._tracking.of(self.key)),
            "is_calibrating": bool(self._window.jobs),
            "is_linking": bool(self._linking.jobs),
            "is_updating": bool(self._writing.of(self.key, "update", "restate")),
            "is_restating": bool(self._writing.of(self.key, "restate")),
            "exporting": {job.arguments["format"]: job.progress() for job in exports},
            "exported": self.exported,
            "failures": dict(self.failures),
            "answered": answered,
            "given_names": given_names,
            "asked_instead": UNSETTLED,  # how a warning starts that is a question here
            "line_up": [entry._asdict() for entry in self.line_up],
            "folder": str(self.folder),
        }

    def track(self) -> None:
        """From where it stopped, if it was begun."""
        if self._tracking.of(self.key):
            return
        if self._writing.jobs:
            raise Refusal("The results are being written. Try again when that is done.")
        videos, options = self._to_track()
        if (self.folder / BY_HAND_FILE).exists():
            options = options | {"calibration": str(self.folder / BY_HAND_FILE)}
        if self.listing.line_up:
            options = options | {"line_up": self.library.line_up_file(self.key)}
        self.library.change(self.key, is_queued=True, failure="")
        self._submit(self._tracking, "track", then=self._tracked, videos=videos, **options)

    def pause(self) -> None:
        self._tracking.stop(self._tracking.of(self.key))
        self.library.change(self.key, is_queued=False)

    def calibrate(self) -> None:
        """Open the calibration window, and track again if the user saves."""
        if self._window.jobs or self._tracking.of(self.key):
            raise Refusal("The calibration window is open already, or the match is being tracked.")
        by_hand, found = self.folder / BY_HAND_FILE, self.folder / CALIBRATION_FILE
        videos, options = self._to_track()
        start = str(found) if found.exists() and not by_hand.exists() else None
        lost = lost_frames(Run(self.folder).camera) if self.has_results and len(videos) == 1 else []
        window = {"output": str(by_hand), "calibration": start, "pitch": options.get("pitch"), "frames_to_check": lost}
        self.failures.pop("calibrate", None)
        arguments = {"video": videos[0], **window}
        self._window.add(Job(self.key, "calibrate", arguments, self._calibrated))

    def corrected(self) -> None:
        self.library.change(self.key, is_behind=True)
        self.failures.pop("link", None)
        if not self.review().is_linked:
            self._link(LINK_DELAY_S)
        self.update(UPDATE_DELAY_S)

    def update(self, delay_s: float = 0.0) -> None:
        self._submit(self._writing, "update", delay_s, self._updated)

    def restate(self, settings: dict[str, Any]) -> None:
        """It writes the results too, so an update that is still waiting need not."""
        if self.listing.line_up:
            settings = settings | {"line_up": self.library.line_up_file(self.key)}
        self._writing.stop([job for job in self._writing.of(self.key, "update") if job.process is None])
        self._submit(self._writing, "restate", then=self._updated, **settings)

    def export(self, options: dict[str, Any]) -> None:
        """After any update that is due, so that it holds every correction."""
        self._hurry()
        self._submit(self._writing, "export", then=self._exported, **options)

    def stop_export(self, format: str) -> None:
        self._writing.stop([job for job in self._writing.of(self.key, "export") if job.arguments["format"] == format])

    def retry(self) -> None:
        """What failed is due again."""
        self.failures.clear()

    def close(self) -> None:
        """Tracking goes on at the next start. The results take in the last corrections now."""
        for lane in (self._tracking, self._linking, self._window):
            lane.stop(lane.of(self.key))
        self._writing.stop(self._writing.of(self.key, "export"))
        self._linking.finish()
        self._writing.finish()

    def _submit(
        self, lane: Lane, task: str, delay_s: float = 0.0, then: Callable[[Job], None] | None = None, **arguments: Any
    ) -> None:
        def on_end(job: Job) -> None:
            if job.failure and task != "track":
                self.failures[task] = job.failure
            if then:
                then(job)

        self.failures.pop(task, None)
        lane.add(Job(self.key, task, {"folder": str(self.folder), **arguments}, on_end), delay_s)

    def _link(self, delay_s: float = 0.0) -> None:
        self._submit(self._linking, "link", delay_s, code=CODE)

    def _hurry(self) -> None:
        if any(job.process is None for job in self._writing.of(self.key, "update")):
            self.update()

    def _tracked(self, job: Job) -> None:
        self.library.change(self.key, is_queued=False, failure=job.failure, needs_camera=job.needs_camera)
        if not job.failure:  # so that its page opens with all ready
            self._link()
            with suppress(AspogamoError):
                self.plain_video()

    def _updated(self, job: Job) -> None:
        if not job.failure and self._writing.of(self.key, "update", "restate") == [job]:
            self.library.change(self.key, is_behind=False)

    def _exported(self, job: Job) -> None:
        self.exported = [*self.exported, *(job.result or [])]

    def _calibrated(self, job: Job) -> None:
        if job.failure:
            self.failures["calibrate"] = job.failure
        elif job.result:
            self._writing.finish()
            self.track()

    def _to_track(self) -> tuple[list[str], dict[str, Any]]:
        """A finished run knows its videos and settings best: the user may have restated them."""
        listing = self.listing
        if self.has_tracks:
            settings = Findings.load(self.folder).settings.in_true_seconds(1 / self.footage().facts.video_speed)
            return [str(path) for path in self.footage().video.paths], listing.options | settings.model_dump()
        if not listing.videos:
            raise InputError(f"{self.folder} holds no tracks of a video")
        return listing.videos, listing.options

    def _is_behind(self) -> bool:
        """Whether the results lack corrections, or names that were typed into their table."""
        corrections, written_s = self.folder / FILE_NAME, (self.folder / FACTS_FILE).stat().st_mtime
        players_stamp = stamp(self.folder / PLAYERS_FILE)
        is_typed = self._keep("typed", players_stamp, lambda: not Folder(self.folder).may_write(PLAYERS_FILE))
        return self.listing.is_behind or is_typed or (corrections.exists() and corrections.stat().st_mtime > written_s)

    def _cover(self) -> dict[str, Any] | None:
        with suppress(AspogamoError):
            if text := contents_in(self.folder / REPORT_FILE):
                contents = json.loads(text)
                return {part: contents[part] for part in ("name", "teams", "paints", "duration_s", "verdict")}
        return None

    def _keep(self, name: str, version: str, make: Callable[[], Any]) -> Any:
        kept = self._kept.get(name)
        if kept is None or kept[0] != version:
            kept = self._kept[name] = version, make()
        return kept[1]


def _settled(findings: Findings) -> list[str]:
    """The questions that the settings, or the shirts that were read, have answered."""
    settings, facts = findings.settings, findings.facts
    is_told = settings.home_colour or any(entry.team for entry in facts.match.line_up)
    is_unsettled = any(warning.startswith(UNSETTLED) for warning in facts.warnings)
    return ["teams"] * bool(is_told and not is_unsettled) + ["periods"] * bool(settings.kick_offs)
