"""Writing a run again with other settings, as if `track` had been given them, from its saved tracks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.finishing import finish, saved_last
from aspogamo.pipeline.sides import with_sides
from aspogamo.pipeline.teams import read_squads
from aspogamo.pipeline.typed_names import adopt_typed_names
from aspogamo.run.folder import Folder
from aspogamo.run.run import Run
from aspogamo.settings import load_settings

TEAM_SETTINGS = {"home_colour", "home_name", "away_name", "line_up"}


def set_teams(
    folder: Path | str, *, home_colour: str | None = None, home_name: str | None = None, away_name: str | None = None
) -> Run:
    """Say which kit is home, or name the teams, and write a run's files again. What is not given stays as it was."""
    given = {"home_colour": home_colour, "home_name": home_name, "away_name": away_name}
    return restate(Path(folder), {name: value for name, value in given.items() if value is not None})


def restate(folder: Path, changes: dict[str, Any]) -> Run:
    """`changes` are settings."""
    findings = Findings.load(folder)
    settings = load_settings(**findings.settings.model_dump() | changes)
    findings = replace(findings, settings=settings, facts=replace(findings.facts, speed_bands=settings.speed_bands))
    if "kick_offs" in changes:
        findings = replace(findings, period_starts=np.searchsorted(findings.times_s, settings.kick_offs))
    if changes.keys() & TEAM_SETTINGS:
        findings = _with_teams(findings, changes)
    with Folder.locked(folder) as locked:
        adopt_typed_names(locked)
        with saved_last(locked, findings) as keep_linking:
            return finish(locked, findings, keep_linking)


def _with_teams(findings: Findings, changes: dict[str, Any]) -> Findings:
    """A line-up whose file has gone stays as it was read."""
    match, path = findings.facts.match, findings.settings.line_up
    if "line_up" in changes or not match.line_up or (path and Path(path).is_file()):
        return with_sides(findings, *read_squads(findings.settings))
    names = {team: changes.get(f"{team}_name", name) for team, name in match.team_names.items()}
    return with_sides(findings, match.line_up, names)
