"""The last two steps of every command that ends in `tracking.csv`: the back end, and the files."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

import interpolation
from aspogamo.errors import back_end_errors
from aspogamo.files import file_errors
from aspogamo.football.match import Match
from aspogamo.pipeline.process import release_freed_memory
from aspogamo.report.page import report_html
from aspogamo.run.facts import FACTS_FILE, Facts
from aspogamo.run.folder import Folder
from aspogamo.run.names import PLAYERS_FILE
from aspogamo.run.run import MOTION_MODELS_FILE, Run
from aspogamo.run.spool import Spool, Windowed
from aspogamo.run.tables import COLUMNS, GAME_COLUMNS, players_text, write_table
from aspogamo.settings import Settings

if TYPE_CHECKING:
    from aspogamo.video.reader import Video

REPORT_FILE = "report.html"
RATE_WITHOUT_VIDEO_HZ = 10.0


def result_files(tables: Sequence[str] = tuple(COLUMNS)) -> list[str]:
    """What `publish` writes, given these tables."""
    names = [*tables, *GAME_COLUMNS]
    return [*(f"{name}.csv" for name in names), PLAYERS_FILE, MOTION_MODELS_FILE, REPORT_FILE, FACTS_FILE]


def check_results(folder: Folder, tables: Sequence[str]) -> None:
    """Refuse now if `publish` could not write its files. Typed names are no obstacle, if they can be read."""
    names = result_files(tables)
    if (folder.path / FACTS_FILE).exists() and not folder.may_write(PLAYERS_FILE):
        Run(folder.path)
        names.remove(PLAYERS_FILE)
    folder.check(names)


def estimate_paths(
    folder: Folder,
    observations: pd.DataFrame,
    views: pd.DataFrame | None,
    settings: Settings,
    match: Match,
    times: pd.DataFrame,
) -> tuple[Windowed, Match]:
    """The rows of `tracking.csv`, and the match with whatever the back end learned of it."""
    tracking, size_m = Spool(folder.private), (match.pitch.length_m, match.pitch.width_m)
    with back_end_errors():
        course = interpolation.solve_into(
            tracking, observations, views, match, method=settings.method, times=times, pitch_size_m=size_m
        )
    return tracking, match.following(course)


def publish(
    folder: Folder,
    facts: Facts,
    tables: Mapping[str, Windowed],
    texts: Mapping[str, str] | None = None,
    game: Mapping[str, pd.DataFrame] | None = None,
    video: "Video | None" = None,
) -> Run:
    """Write the tables and all that follows from them. No file replaces its old self until all are written.

    A `video` that is open already spares the report reading it through again.
    """
    facts = replace(facts, tables=[*tables, *GAME_COLUMNS])
    run = Run(folder.path, facts, {**tables, **(game or {})})
    if video:
        run.video = video
    digests: dict[str, str] = {}
    release_freed_memory()  # a thread takes new memory, not what this one has freed
    with ExitStack() as staged:
        partials = {
            name: staged.enter_context(folder.file(name, digests))
            for name in [*(texts or {}), *result_files(list(tables))[::-1]]
        }
        with file_errors("write to", folder.path), ThreadPoolExecutor(1) as writer:  # Arrow writes without the GIL
            written = {name: writer.submit(write_table, tables[name], partials[f"{name}.csv"]) for name in tables}
            partials[MOTION_MODELS_FILE].write_bytes(run.motion_models().to_bytes())
            for name in GAME_COLUMNS:
                written[name] = writer.submit(write_table, run.table(name), partials[f"{name}.csv"])
            release_freed_memory()
            own_texts = {PLAYERS_FILE: players_text(run.players), REPORT_FILE: report_html(run)}
            for name, text in {**own_texts, **(texts or {})}.items():
                partials[name].write_bytes(text.encode(errors="replace"))
            run.facts = replace(facts, digests={name: table.result() for name, table in written.items()})
            digests |= {f"{name}.csv": digest for name, digest in run.facts.digests.items()}
            partials[FACTS_FILE].write_text(run.facts.text(), encoding="utf-8")
    return run
