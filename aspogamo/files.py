"""Files that appear whole or not at all, and JSON documents that carry their format's version."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from aspogamo.errors import InputError

PARTIAL_PREFIX = ".aspogamo-partial-"
STAMP_LENGTH = 12

Content = TypeVar("Content")
Migration = Callable[[dict[str, Any]], dict[str, Any]]

log = logging.getLogger(__name__)


@contextmanager
def file_errors(action: str, path: Path) -> Iterator[None]:
    """Turn what the system refuses, a full disk included, into one line."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise InputError(f"Cannot {action} {path}: {cause}") from error


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix. What is written there becomes `path` if the block succeeds."""
    partial = path.with_name(f"{PARTIAL_PREFIX}{os.getpid()}-{path.name}")
    try:
        with file_errors("write", path):
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(path)
        log.info("Wrote %s", path)
    finally:
        with suppress(OSError):
            partial.unlink()


def stamp(*paths: Path) -> str:
    """Changes when any of the files does."""
    states = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.exists()]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:STAMP_LENGTH]


def document_text(kind: str, version: int, content: dict[str, Any]) -> str:
    """JSON that names its own format."""
    return json.dumps({"format": f"aspogamo {kind}", "version": version, **content}, indent=1)


def write_document(path: Path, kind: str, version: int, content: dict[str, Any]) -> None:
    with whole_file(path) as partial:
        partial.write_text(document_text(kind, version, content), encoding="utf-8")


def read_document(
    path: Path,
    kind: str,
    version: int,
    build: Callable[[dict[str, Any]], Content],
    migrations: Mapping[int, Migration] | None = None,
) -> Content:
    """Check a document's kind and version, and `build` an object from the rest of it.

    `migrations` bring the content of each earlier version up to date.
    """
    with file_errors("read", path):
        stored = path.read_bytes()
    try:
        content = json.loads(stored)
    except ValueError as error:
        raise InputError(f"{path} is not an aspogamo {kind} file: {error}") from error
    if not isinstance(content, dict) or content.pop("format", None) != f"aspogamo {kind}":
        raise InputError(f"{path} is not an aspogamo {kind} file")
    migrations = {version: lambda content: content, **(migrations or {})}
    if (found := content.pop("version", None)) not in list(migrations):
        raise InputError(f"{path} has {kind} format {found}, and this aspogamo reads format {version}")
    try:
        return build(migrations[found](content))
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged: {type(error).__name__} {' '.join(str(error).split())}") from error
