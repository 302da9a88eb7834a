"""All that the app holds while it is open."""

import os
import threading
from collections import deque
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from platformdirs import user_documents_path

from aspogamo.app.jobs import Lane
from aspogamo.app.library import Library, Listing, key_of
from aspogamo.app.match import OpenMatch
from aspogamo.errors import AspogamoError, InputError
from aspogamo.football.line_up import Entry
from aspogamo.run.folder import folder_for
from aspogamo.settings import load_settings
from aspogamo.video.file import check_file

MATCHES_IN_MEMORY = 2


class Workspace:
    def __init__(self, library: Library) -> None:
        self.library, self.quitting = library, threading.Event()
        self._tracking, self._turn = Lane(), threading.RLock()  # one match at a time has every core
        self._matches: dict[str, OpenMatch] = {}
        self._viewed: deque[OpenMatch] = deque()

    def match(self, key: str) -> OpenMatch:
        with self._turn:
            if key not in self._matches:
                self._matches[key] = OpenMatch(self.library, key, self._tracking)
            return self._matches[key]

    def viewed(self, key: str) -> OpenMatch:
        with self._turn:
            match = self.match(key)
            self._viewed = deque([*(each for each in self._viewed if each is not match), match])
            if len(self._viewed) > MATCHES_IN_MEMORY:
                self._viewed.popleft().rest()
            return match

    def matches(self) -> list[OpenMatch]:
        """The oldest first. A damaged entry hides only itself."""
        found = []
        for key in self.library.listed():
            with suppress(AspogamoError):
                found.append((self.library[key].added_s, key))
        return [self.match(key) for _, key in sorted(found)]

    def add(self, videos: list[str], place: str, options: dict[str, Any], line_up: list[Entry]) -> str:
        """Queue a match. Its results get a new folder in `place`, or else beside the first video."""
        paths = [Path(video).absolute() for video in videos]
        for path in paths:
            check_file(path)
        if len(set(paths)) < len(paths):
            raise InputError("The same video is chosen twice")
        load_settings(**options)
        with self._turn:
            folder = self._new_folder(paths[0], place)
            key = self.library.add(Listing(str(folder), list(map(str, paths)), options, line_up))
        self.match(key).track()
        return key

    def remove(self, key: str) -> None:
        """From the list. Its files stay."""
        self.match(key).close()
        with self._turn:
            self.library.remove(key)
            del self._matches[key]

    def resume(self) -> None:
        for match in self.matches():
            try:
                if match.listing.is_queued:
                    match.track()
                elif match.listing.is_behind and match.has_tracks:
                    match.update()
            except AspogamoError as error:
                self.library.change(match.key, is_queued=False, failure=str(error))

    def close(self) -> None:
        self._tracking.stop(self._tracking.jobs)
        for match in list(self._matches.values()):
            match.close()

    def _new_folder(self, video: Path, place: str) -> Path:
        if place and not Path(place).is_dir():
            raise InputError(f"{place} is not a folder")
        beside = video.parent if os.access(video.parent, os.W_OK) else user_documents_path() / "aspogamo"
        first = Path(place or beside).absolute() / folder_for(video)
        names = (first.with_name(f"{first.name}_{number}") if number > 1 else first for number in count(1))
        return next(name for name in names if not name.exists() and key_of(name) not in self.library)
