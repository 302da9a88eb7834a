"""Finding the video that a run was made from, and no other."""

import json
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path, PureWindowsPath

from aspogamo.errors import InputError
from aspogamo.run.facts import Facts
from aspogamo.run.folder import CALIBRATION_FILE, Folder
from aspogamo.video.reader import Video


def find_video(folder: Path, facts: Facts) -> Video:
    """Each file is looked for where it was, then under its name beside the run's folder, then in that folder."""
    paths, keys = facts.videos, (facts.video_key or _key_kept_elsewhere(folder)).split("+")
    parts = [_find_part(folder, path, key) for path, key in zip_longest(paths, keys[: len(paths)], fillvalue="")]
    true_fps = None if facts.video_speed == 1 else facts.frame_rate_hz
    if len(parts) == 1 and not true_fps:
        return parts[0]
    return Video(*(part.path for part in parts), joined=facts.joined, true_fps=true_fps)


def _find_part(folder: Path, path: str, content_key: str) -> Video:
    name = PureWindowsPath(path).name  # knows the separators of every system
    beside = folder.resolve().parent / name
    present = [place for place in dict.fromkeys([Path(path), beside, folder / name]) if place.is_file()]
    for place in present:
        with suppress(InputError):
            if content_key in ("", (video := Video(place)).content_key):
                return video
    problem = f"{present[0]} is not the video that {folder} was made from" if present else f"{path} is no longer there"
    raise InputError(f"{problem}: put the video that was tracked at {beside}, or in {folder}")


def _key_kept_elsewhere(folder: Path) -> str:
    """Version 0.1 left the key out of `run.json`. Empty if the folder has lost both of its other copies."""
    if source := Folder(folder).source:
        return source
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads((folder / CALIBRATION_FILE).read_bytes())["video_key"] or "")
    return ""
