"""Linking a run's tracks for the app."""

from functools import lru_cache
from pathlib import Path

from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.kept_linking import (
    findings_stamp,
    forget_old_linkings,
    linking_code,
    linking_key,
    linking_path,
    save_linking,
)
from aspogamo.review.corrections import Corrections

CODE = linking_code()


def link_and_save(folder: Path, code: str) -> None:
    """`code` is the app's `CODE`, which is not this process's if aspogamo was upgraded meanwhile."""
    findings = held_findings(folder, source := findings_stamp(folder))
    corrections = Corrections.load(folder, findings.facts.match.kit_colours)
    linked, warnings = findings.link(corrections, again=True)
    path = linking_path(folder, linking_key(source, corrections.steps, code))
    save_linking(linked, warnings, path)
    forget_old_linkings(folder)


@lru_cache(maxsize=1)
def held_findings(folder: Path, source: str) -> Findings:
    """Held while their stamp is `source`: findings that have been linked once are linked again far sooner."""
    return Findings.load(folder)
