"""The track pass, second half: link the tracks, estimate who is hidden, and write the files.

A correction reruns only this.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from aspogamo.errors import NoPitchError
from aspogamo.game.tables import game_tables
from aspogamo.identity.linking import Linked
from aspogamo.pipeline.findings import Findings, findings_draft
from aspogamo.pipeline.kept_linking import (
    findings_stamp,
    forget_old_linkings,
    linking_code,
    linking_key,
    linking_path,
    save_linking,
)
from aspogamo.pipeline.progress import logged_stage
from aspogamo.pipeline.results import estimate_paths, publish
from aspogamo.pipeline.seen import OnLinked, WhatWasSeen, what_was_seen
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.pipeline.unnamed import estimate_unnamed_paths
from aspogamo.review.corrections import Corrections
from aspogamo.review.mending import mended
from aspogamo.run.folder import Folder
from aspogamo.run.run import Run
from aspogamo.run.spool import whole
from aspogamo.video.reader import Video

SLOW_LINKING_ROWS = 10_000  # fewer are linked again as soon as the app needs them


def apply_corrections(folder: Path | str) -> Run:
    """Write a run's files again with its `corrections.json` as it now stands. The video is not analysed again."""
    findings = Findings.load(Path(folder))
    with Folder.locked(Path(folder)) as locked:
        adopt_typed_names(locked)
        seen = what_was_seen(locked, findings)
        del findings  # what follows has their memory
        return write_results(locked, seen)


def finish(folder: Folder, findings: Findings, on_linked: OnLinked | None = None) -> Run:
    return write_results(folder, what_was_seen(folder, findings, on_linked))


@contextmanager
def saved_last(folder: Folder, findings: Findings) -> Iterator[OnLinked]:
    """New findings replace the old only if the block succeeds, so that the app never starts from settings that failed.

    What this yields keeps their linking for the app.
    """
    linking_draft, steps = linking_path(folder.path, "draft"), []

    def keep(linked: Linked, warnings: list[str], corrections: Corrections) -> None:
        if len(linked.coded) >= SLOW_LINKING_ROWS:
            save_linking(linked, warnings, linking_draft)
            steps.append(corrections.steps)

    with findings_draft(folder) as draft:
        findings.write(draft)
        del findings
        yield keep
    if steps:
        key = linking_key(findings_stamp(folder.path), steps[0], linking_code())
        linking_draft.replace(linking_path(folder.path, key))
        forget_old_linkings(folder.path)


@logged_stage("Estimating and writing")
def write_results(folder: Folder, seen: WhatWasSeen, video: Video | None = None) -> Run:
    observations, views = (whole(seen.tables[name]) for name in ("observations", "views"))
    if seen.times.empty or observations.empty:
        raise NoPitchError(f"{seen.facts.name} shows no players in the time to be tracked")
    estimate = estimate_unnamed_paths if seen.settings.method == "paper" else estimate_paths
    tracking, match = estimate(folder, observations, views, seen.settings, seen.facts.match, seen.times)
    del observations, views
    facts, tables, game = replace(seen.facts, match=match), seen.tables | {"tracking": tracking}, None
    if seen.corrections.mends:
        game = game_tables(unmended := Run(folder.path, facts, tables))
        game["events"], warnings = mended(game["events"], seen.corrections, unmended, seen.frames_s)
        facts = replace(facts, warnings=facts.warnings + warnings)
    return publish(folder, facts, tables, game=game, video=video)
