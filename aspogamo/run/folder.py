"""A folder of results: one writer at a time, and nothing of the user's overwritten."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from aspogamo.errors import InputError
from aspogamo.files import PARTIAL_PREFIX, file_errors, whole_file

PRIVATE = ".aspogamo"  # the lock, the ledger and the cache
CALIBRATION_FILE = "calibration.json"
DIGEST = "sha1"


@dataclass(frozen=True)
class Folder:
    """Replaces only files that it wrote itself, which it knows by their digests in a ledger."""

    path: Path

    @classmethod
    @contextmanager
    def locked(cls, path: Path) -> Iterator["Folder"]:
        """Create the folder and hold it. The system frees the lock when a process dies, so none is ever stale."""
        folder = cls(path)
        lock = FileLock(folder.private / "lock", blocking=False)
        with file_errors("write to", path):
            folder.private.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise InputError(f"Another aspogamo is working in {path}: wait, or choose another folder") from None
        try:
            for left_by_a_kill in [*path.glob(f"{PARTIAL_PREFIX}*"), *folder.private.rglob(f"{PARTIAL_PREFIX}*")]:
                left_by_a_kill.unlink()
            yield folder
        finally:
            lock.release()

    @property
    def private(self) -> Path:
        return self.path / PRIVATE

    @property
    def source(self) -> str:
        """The content key of the video that the results come from, or the kind of any other input. Empty if unknown."""
        return self._source.read_text() if self._source.exists() else ""

    @property
    def has_ledger(self) -> bool:
        return self._ledger.exists()

    def check_source(self, source: str) -> None:
        """Refuse a folder that holds the results of another video, or of another command."""
        if self.source not in ("", source):
            raise InputError(f"{self.path} holds the results of another input: choose another folder")

    def record_source(self, source: str) -> None:
        self.check_source(source)
        with whole_file(self._source) as partial:
            partial.write_text(source)

    def may_write(self, name: str) -> bool:
        """Whether the file is absent, or just as we wrote it."""
        path = self.path / name
        if not path.exists():
            return True
        return path.is_file() and self.has_ledger and digest(path) in self._ledger.read_text()

    def check(self, names: Iterable[str]) -> None:
        """Refuse now, before any long work, if one of these files is the user's."""
        for name in names:
            if not self.may_write(name):
                raise InputError(
                    f"{self.path / name} was edited, or was not written by aspogamo: move it, or choose another folder"
                )

    @contextmanager
    def file(self, name: str, digests: Mapping[str, str] | None = None) -> Iterator[Path]:
        """Yield a temporary path, whose content becomes the named file if the block succeeds.

        If by then `digests` has the name, the content is not read again.
        """
        self.check([name])
        with whole_file(self.path / name) as partial:
            yield partial
            self.claim(partial, (digests or {}).get(name))  # before the rename, so that a kill leaves no file unclaimed

    def claim(self, path: Path, known_digest: str | None = None) -> None:
        """From now on, a file with this content may be replaced."""
        with self._ledger.open("a") as ledger:
            ledger.write((known_digest or digest(path)) + "\n")

    def write_text(self, name: str, text: str) -> None:
        with self.file(name) as partial:
            partial.write_text(text, encoding="utf-8")

    @property
    def _source(self) -> Path:
        return self.private / "source.txt"

    @property
    def _ledger(self) -> Path:
        return self.private / "written.txt"


def folder_for(source: Path, output: Path | str | None = None) -> Path:
    """Where the results of an input go: as given, or NAME_tracking in the current folder."""
    return Path(f"{source.stem}_tracking" if output is None else output)


def digest(path: Path) -> str:
    with file_errors("read", path), path.open("rb") as file:
        return hashlib.file_digest(file, DIGEST).hexdigest()
