"""The outcome of linking a run's tracks, kept so that the app need not wait for it."""

import hashlib
import json
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import pandas as pd
from pydantic import TypeAdapter

from aspogamo.files import file_errors, stamp
from aspogamo.football.match import Match
from aspogamo.pipeline.findings import Findings
from aspogamo.pipeline.fingerprint import code_digest
from aspogamo.review.corrections import Correction
from aspogamo.review.roster import Seen
from aspogamo.run.folder import Folder
from interpolation.parts import PART_ROWS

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
            with archive.open("rows.parquet", "w") as file:
                self.rows[list(Seen._fields)].to_parquet(file, index=False, row_group_size=PART_ROWS)
            archive.writestr("links.parquet", self.links.to_parquet(index=False))
        draft.replace(path)


def forget_old_linkings(folder: Path) -> None:
    for old in sorted(linking_path(folder, "").parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-KEPT]:
        old.unlink(missing_ok=True)


def linking_code() -> str:
    return code_digest(Findings.__module__)


def linking_path(folder: Path, key: str) -> Path:
    return Folder(folder).private / "linked" / f"{key}.zip"


def findings_stamp(folder: Path) -> str:
    return stamp(*sorted(Folder(folder).private.glob("findings.*")))


def linking_key(source: str, steps: tuple[Correction, ...], code: str) -> str:
    return hashlib.sha256(repr((source, steps, code)).encode()).hexdigest()[:16]
