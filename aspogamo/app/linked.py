"""The outcome of linking a run's tracks, kept so that the app need not wait for it."""

import hashlib
import json
import zipfile
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import pandas as pd
from pydantic import TypeAdapter

from aspogamo.app.library import stamp
from aspogamo.files import file_errors
from aspogamo.football.match import Match
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.fingerprint import code_digest
from aspogamo.review.corrections import Correction, Corrections
from aspogamo.review.roster import Seen
from aspogamo.run.folder import Folder

CODE = code_digest(Findings.__module__)
KEPT = 4  # so that undoing finds its linking ready


@dataclass(frozen=True, eq=False)
class Linking:
    rows: pd.DataFrame
    links: pd.DataFrame
    match: Match
    warnings: list[str]

    @classmethod
    def load(cls, path: Path) -> Self:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read("header.json"))
            rows, links = (pd.read_parquet(archive.open(f"{name}.parquet")) for name in ("rows", "links"))
        return cls(rows, links, TypeAdapter(Match).validate_python(header["match"]), header["warnings"])

    def save(self, path: Path) -> None:
        """Not through `whole_file`: whoever takes the run's lock meanwhile clears its drafts away."""
        path.parent.mkdir(exist_ok=True)
        with file_errors("write", path), zipfile.ZipFile(draft := path.with_suffix(".draft"), "w") as archive:
            archive.writestr("header.json", json.dumps({"match": asdict(self.match), "warnings": self.warnings}))
            archive.writestr("rows.parquet", self.rows[list(Seen._fields)].to_parquet(index=False))
            archive.writestr("links.parquet", self.links.to_parquet(index=False))
        draft.replace(path)


def link_and_save(folder: Path, code: str) -> None:
    """`code` is the app's `CODE`, which is not this process's if aspogamo was upgraded meanwhile."""
    findings = held_findings(folder, source := findings_stamp(folder))
    corrections = Corrections.load(folder, findings.facts.match.kit_colours)
    linked, warnings = findings.link(corrections, again=True)
    path = linking_path(folder, linking_key(source, corrections.steps, code))
    Linking(linked.rows, linked.links, linked.match, warnings).save(path)
    for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT]:
        old.unlink()


@lru_cache(maxsize=1)
def held_findings(folder: Path, source: str) -> Findings:
    """Held while their stamp is `source`: findings that have been linked once are linked again far sooner."""
    return Findings.load(folder)


def linking_path(folder: Path, key: str) -> Path:
    return Folder(folder).private / "linked" / f"{key}.zip"


def findings_stamp(folder: Path) -> str:
    return stamp(*sorted(Folder(folder).private.glob("findings.*")))


def linking_key(source: str, steps: tuple[Correction, ...], code: str = CODE) -> str:
    return hashlib.sha256(repr((source, steps, code)).encode()).hexdigest()[:16]
