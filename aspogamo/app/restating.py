"""Writing a run again: with its corrections, and with the user's answers as if `track` had been given them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aspogamo.app.linked import findings_stamp, held_findings
from aspogamo.colour.kits import parse_colour
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.finishing import finish
from aspogamo.pipeline.teams import UNSURE_WARNING, read_squads
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.review.corrections import OTHER_TEAM
from aspogamo.run.folder import Folder
from aspogamo.settings import load_settings


def update(folder: Path) -> None:
    """As `apply_corrections`."""
    with Folder.locked(folder) as locked:
        adopt_typed_names(locked)
        finish(locked, held_findings(folder, findings_stamp(folder)))


def restate(folder: Path, changes: dict[str, Any]) -> None:
    """`changes` are settings. A `home_colour` is one of the two kits' own."""
    with Folder.locked(folder) as locked:
        adopt_typed_names(locked)
        findings = Findings.load(folder)
        settings = load_settings(**findings.settings.model_dump() | changes)
        match, tracks = replace(findings.facts.match, team_names=settings.team_names), findings.tracks
        if "home_colour" in changes and _is_away(match.kit_colours, changes["home_colour"]):
            match = replace(match, kit_colours={_exchanged(kit): bgr for kit, bgr in match.kit_colours.items()})
            tracks = tracks.rename(columns={"p_home": "p_away", "p_away": "p_home"})
        findings = replace(findings, facts=replace(findings.facts, match=match), settings=settings, tracks=tracks)
        if "kick_offs" in changes:
            findings = replace(findings, period_starts=np.searchsorted(findings.times_s, settings.kick_offs))
        finish(locked, findings := _with_line_up(findings, "line_up" in changes))
        findings.save(locked)


def _with_line_up(findings: Findings, is_new: bool) -> Findings:
    """Once the kits are known, one that could not be used can be. If its file has gone, it stays as it was read."""
    facts, path = findings.facts, findings.settings.line_up
    if not (is_new or (path and Path(path).is_file())):
        return findings
    warnings = [warning for warning in facts.warnings if warning != UNSURE_WARNING]
    findings = replace(findings, facts=replace(facts, match=replace(facts.match, line_up=()), warnings=warnings))
    return findings.with_line_up(*read_squads(findings.settings))


def _is_away(kit_colours: dict[str, tuple[int, int, int]], colour: str) -> bool:
    home, away = (np.linalg.norm(parse_colour(colour) - kit_colours[team]) for team in OTHER_TEAM)
    return bool(away < home)


def _exchanged(kit: str) -> str:
    team, joint, role = kit.partition("_")
    return OTHER_TEAM.get(team, team) + joint + role
