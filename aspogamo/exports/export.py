"""A run in other tools' formats."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from shutil import rmtree
from typing import TYPE_CHECKING
from uuid import uuid4
from zlib import crc32

from aspogamo.drawing.footage import write_overlay_video
from aspogamo.errors import InputError
from aspogamo.exports import clips, sportscode
from aspogamo.exports.cdf import write_cdf
from aspogamo.exports.epts import write_epts
from aspogamo.exports.formats import ExportFormat
from aspogamo.exports.mot import write_mot
from aspogamo.exports.parquet import write_parquet
from aspogamo.exports.soccernet import write_soccernet
from aspogamo.exports.spadl import write_spadl
from aspogamo.exports.statsbomb import write_statsbomb
from aspogamo.files import file_errors
from aspogamo.game.event import LIKELY
from aspogamo.game.highlights import Choice
from aspogamo.run.run import Run
from aspogamo.run.spool import Spool, Windowed, windows_of

if TYPE_CHECKING:
    from kloppy.domain import TrackingDataset

# The ends of each format's file names, in the order in which its writer takes the paths.
ENDINGS = {
    ExportFormat.EPTS: ("_metadata.xml", "_tracking.txt"),
    ExportFormat.CDF: ("_metadata.json", "_tracking.jsonl"),
    ExportFormat.MOT: (".txt",),
    ExportFormat.STATSBOMB: (
        *("_360.json", "_events.json", "_lineups.json"),
        *(f"_open_data/{part}/{{number}}.json" for part in ("three-sixty", "events", "lineups")),
    ),
    ExportFormat.SOCCERNET: (".json",),
    ExportFormat.PARQUET: (".parquet",),
    ExportFormat.SPORTSCODE: ("_sportscode.xml",),
    ExportFormat.SPADL: ("_spadl.csv",),
    ExportFormat.VIDEO: ("_overlay.mp4",),
    ExportFormat.CLIPS: ("_clips.mp4",),
}
FROM_PICTURES = (ExportFormat.MOT, ExportFormat.SOCCERNET, ExportFormat.VIDEO)
WITHOUT_THE_GAME = (ExportFormat.MOT, ExportFormat.SOCCERNET, ExportFormat.PARQUET)
USUAL_EVENTS = {ExportFormat.SPORTSCODE: sportscode.KINDS, ExportFormat.CLIPS: clips.KINDS}


def export(
    run: Run | Path | str,
    format: ExportFormat | str,
    destination: Path | str | None = None,
    *,
    start_s: float | None = None,
    end_s: float | None = None,
    events: Sequence[str] | str | None = None,
    team: str | None = None,
    player: str | None = None,
    least_confidence: float = LIKELY,
    on_progress: Callable[[str, float], None] = lambda stage, share: None,
) -> list[Path]:
    """Write a run, or the part between two times, in another format, and return the new files.

    `destination` is a folder, by default `exports/FORMAT` in the run's, or a file for a format that has only one.
    No file is ever replaced: where a name is taken, the new files are numbered.
    `events`, `team` and `player` choose what goes into `sportscode` and `clips`.
    """
    if format not in list(ExportFormat):
        raise InputError(f"There is no format {format!r}: choose one of {', '.join(ExportFormat)}")
    format = ExportFormat(format)
    choice = _choice(format, events, team, player, least_confidence)
    run = run if isinstance(run, Run) else Run(run)
    target = Path(destination or run.folder / "exports" / format)
    if start_s is not None or end_s is not None:
        run = _excerpt(run, start_s or 0, float("inf") if end_s is None else end_s, format, target)
    if format in FROM_PICTURES and run.statuses.empty:
        raise InputError(f"The {format} format describes one video's pictures, and {run.folder} has no camera.csv")
    if format in FROM_PICTURES and "detections" in run.facts.digests and not (run.folder / "detections.csv").exists():
        raise InputError(f"The {format} format needs detections.csv, which {run.folder} has lost: put it back")
    writers: dict[ExportFormat, Callable[..., None]] = {
        ExportFormat.EPTS: write_epts,
        ExportFormat.CDF: write_cdf,
        ExportFormat.MOT: write_mot,
        ExportFormat.STATSBOMB: partial(write_statsbomb, least_confidence=least_confidence),
        ExportFormat.SOCCERNET: write_soccernet,
        ExportFormat.PARQUET: write_parquet,
        ExportFormat.VIDEO: partial(write_overlay_video, on_progress=partial(on_progress, "Drawing")),
        ExportFormat.SPORTSCODE: partial(sportscode.write_sportscode, choice=choice),
        ExportFormat.SPADL: partial(write_spadl, least_confidence=least_confidence),
        ExportFormat.CLIPS: partial(clips.write_clips, choice=choice, on_progress=partial(on_progress, "Cutting")),
    }
    number = crc32(ascii(run.name).encode()) % 10**7
    endings = tuple(ending.format(number=number) for ending in ENDINGS[format])
    if [target.suffix.lower()] == [Path(f"name{ending}").suffix for ending in endings] and not target.is_dir():
        return _write_new(partial(writers[format], run), target.parent, target.stem, (target.suffix,))
    return _write_new(partial(writers[format], run), target, run.name, endings)


def to_kloppy(run: Run, rate_hz: float = float("inf")) -> "TrackingDataset":
    """The run as kloppy's objects, in the run's own metres, with frames left out so as to come near `rate_hz`."""
    try:  # kloppy is optional, and slow to import
        from aspogamo.exports.kloppy_dataset import build_dataset
    except ModuleNotFoundError as error:
        raise InputError(f"to_kloppy needs {error.name}: install it with `pip install kloppy`") from error
    return build_dataset(run, rate_hz)


def _choice(
    format: ExportFormat, events: Sequence[str] | str | None, team: str | None, player: str | None, confidence: float
) -> Choice:
    if not 0 <= confidence <= 1:
        raise InputError(f"A confidence lies from 0 to 1, not at {confidence:g}")
    if format not in USUAL_EVENTS and (events, team, player) != (None, None, None):
        raise InputError(f"Events, a team or a player can be chosen only for {' and '.join(USUAL_EVENTS)}")
    words = ",".join([events] if isinstance(events, str) else events or ()).lower().split(",")
    kinds = ["_".join(word.replace("-", " ").split()) for word in words if word.strip()]
    usual = ("touch",) if player and format == ExportFormat.CLIPS else USUAL_EVENTS.get(format, ())
    return Choice(kinds or usual, team, player, confidence)


def _excerpt(run: Run, start_s: float, end_s: float, format: ExportFormat, target: Path) -> Run:
    """With only the tables that the format needs. Long ones wait on the disk of `target`."""
    # The clock of other input may start again, and a table with no digest is judged by its length.
    may_stop = run.facts.videos and run.facts.digests

    def part(name: str, column: str = "time_s", least: float = start_s, most: float = end_s) -> Spool:
        kept = Spool(target)
        for rows in run.windows(name):
            kept.append(rows[rows[column].between(least, most)])
            if may_stop and (rows[column] > most).any():
                break
        return kept

    tables: dict[str, Windowed] = {"tracking": part("tracking")}
    if all(rows.empty for rows in windows_of(tables["tracking"])):
        raise InputError(f"{run.folder} has no positions from {start_s:g} s to {end_s:g} s")
    if format not in WITHOUT_THE_GAME:
        tables |= {name: part(name) for name in ("play", "events")}
    if format in FROM_PICTURES:
        frames = run.statuses["frame"][run.statuses["time_s"].between(start_s, end_s)]
        tables |= {name: part(name, "frame", frames.min(), frames.max()) for name in ("camera", "detections")}
    if format == ExportFormat.STATSBOMB:
        tables["views"] = run.views
    return Run(run.folder, run.facts, tables)


def _write_new(write: Callable[..., None], folder: Path, stem: str, endings: tuple[str, ...]) -> list[Path]:
    """Write drafts, then give them the first set of names that is free, so that a failure leaves nothing behind."""
    with file_errors("write to", folder):
        folder.mkdir(parents=True, exist_ok=True)
        # Not a temporary folder: on Windows, a file keeps such a folder's private permissions when it is moved out.
        scratch = folder / f".aspogamo-export-{uuid4().hex[:8]}"
        try:
            drafts = [Path(scratch, f"draft{ending}") for ending in endings]
            for draft in drafts:
                draft.parent.mkdir(parents=True, exist_ok=True)
            write(*drafts)
            stems = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            choices = ([folder / f"{each}{ending}" for ending in endings] for each in stems)
            paths = next(paths for paths in choices if not any(path.exists() for path in paths))
            for path in paths:
                path.parent.mkdir(parents=True, exist_ok=True)
            return [draft.rename(path) for draft, path in zip(drafts, paths, strict=True)]
        finally:
            rmtree(scratch, ignore_errors=True)
