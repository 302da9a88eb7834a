"""The folders and videos on the disk, by name only, for the user to choose from."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
import psutil

from aspogamo.files import file_errors
from aspogamo.run.facts import FACTS_FILE

VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".vob"),
    *(".avi", ".flv", ".mxf", ".wmv", ".asf", ".ogv", ".ivf", ".wtv", ".dv", ".y4m"),
}
MOUNTS_OF_DRIVES = ("/Volumes/", "/media/", "/mnt/", "/run/media/")


def listing(typed: str) -> dict[str, Any]:
    """Of a folder, or of the one that holds a file. A path copied in Windows' Explorer comes in quotes."""
    path = Path(typed.strip().strip('"') or Path.home()).expanduser().absolute()
    items = []
    with file_errors("open", path):
        folder = path.parent if path.is_file() else path
        for entry in os.scandir(folder):
            with suppress(OSError):
                items += _item(entry)
    return {
        "path": str(folder),
        "parent": str(folder.parent),
        "file": "" if path == folder else str(path),
        "is_run": (folder / FACTS_FILE).is_file(),
        "items": sorted(items, key=lambda item: (item["kind"] == "video", item["name"].casefold())),
        "places": _places(),
    }


def _item(entry: os.DirEntry[str]) -> list[dict[str, Any]]:
    state, path = entry.stat(), Path(entry.path)
    if entry.name.startswith(".") or getattr(state, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
        return []
    named = {"name": entry.name, "path": entry.path}
    if entry.is_dir():
        return [named | {"kind": "run" if os.access(path / FACTS_FILE, os.R_OK) else "folder"}]
    return [named | {"kind": "video", "bytes": state.st_size}] if path.suffix.lower() in VIDEO_SUFFIXES else []


def _places() -> list[dict[str, str]]:
    own = {
        "Home": Path.home(),
        "Desktop": platformdirs.user_desktop_path(),
        "Downloads": platformdirs.user_downloads_path(),
        "Videos": platformdirs.user_videos_path(),
        "Documents": platformdirs.user_documents_path(),
    }
    mounts = [Path(partition.mountpoint) for partition in psutil.disk_partitions(all=True)]
    drives = {
        path.name or str(path): path for path in mounts if not path.name or str(path).startswith(MOUNTS_OF_DRIVES)
    }
    return [{"name": name, "path": str(path)} for name, path in (own | drives).items() if os.access(path, os.R_OK)]
