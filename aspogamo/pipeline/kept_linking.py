"""The outcome of linking a run's tracks, kept so that the app need not wait for it."""

import hashlib
import json
import zipfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import pandas as pd
from pydantic import TypeAdapter

from aspogamo.files import file_errors, stamp
from aspogamo.football.match import Match
from aspogamo.identity.linking import Linked
from aspogamo.pipeline.findings import Findings, write_parquet
from aspogamo.pipeline.fingerprint import code_digest
from aspogamo.review.corrections import Correction
from aspogamo.review.roster import Seen
from aspogamo.run.folder import Folder
from interpolation.parts import in_parts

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


def save_linking(linked: Linked, warnings: list[str], path: Path) -> None:
    """Not through `whole_file`: whoever takes the run's lock meanwhile clears its drafts away."""
    parts = (replace(linked, coded=linked.coded[rows]) for rows in in_parts(len(linked.coded)))
    path.parent.mkdir(exist_ok=True)
    with file_errors("write", path), zipfile.ZipFile(draft := path.with_suffix(".draft"), "w") as archive:
        archive.writestr("header.json", json.dumps({"match": asdict(linked.match), "warnings": warnings}))
        with archive.open("rows.parquet", "w") as file:
            write_parquet((part.columns(list(Seen._fields)) for part in parts), file)
        archive.writestr("links.parquet", linked.links.to_parquet(index=False))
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
