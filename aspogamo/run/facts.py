"""`run.json`: the match, and the recording that it was tracked from."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from aspogamo.files import document_text, read_document
from aspogamo.football.match import Match
from aspogamo.football.speed_bands import SpeedBands
from aspogamo.run.migration import match_of_run_1, nested_match
from aspogamo.run.tables import COLUMNS, read_table

FACTS_FILE = "run.json"
KIND, VERSION = "run", 2


@dataclass(frozen=True)
class Facts:
    """What the tables do not say."""

    name: str  # of the input, without its suffix
    frame_rate_hz: float  # at which `frame` counts: the video's, or the output's where there is no video
    match: Match = field(default_factory=Match)
    videos: list[str] = field(default_factory=list)  # one file, one a period, or the chapters of one recording
    size_px: tuple[int, int] = (0, 0)  # of the upright picture with square pixels
    warnings: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=lambda: list(COLUMNS))  # any other CSV in the folder is the user's
    digests: dict[str, str] = field(default_factory=dict)  # of those tables' files, as written
    video_key: str = ""  # the content key of the videos
    typed_players: list[str] = field(default_factory=list)  # named in `players.csv`, in a run without corrections
    joined: bool = False  # the videos are chapters
    video_speed: float = 1.0  # at which they play: `time_s` over this is the time that a player shows
    speed_bands: SpeedBands = field(default_factory=SpeedBands)  # of `running.csv`

    def text(self) -> str:
        return document_text(KIND, VERSION, asdict(self))

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> Self:
        from pydantic import TypeAdapter  # slow to import

        return TypeAdapter(cls).validate_python(content)

    @classmethod
    def load(cls, folder: Path) -> Self:
        def from_version_1(content: dict[str, Any]) -> dict[str, Any]:
            content = nested_match(content)
            content["match"] = asdict(match_of_run_1(read_table(folder / "tracking.csv"))) | content["match"]
            return content

        return read_document(folder / FACTS_FILE, KIND, VERSION, cls.from_dict, {1: from_version_1})
