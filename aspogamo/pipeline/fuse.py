"""Several cameras' runs of the same play, joined into one run."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from aspogamo.errors import InputError
from aspogamo.football.match import Match
from aspogamo.football.pitch import Pitch
from aspogamo.fusion.alignment import Alignment, align, turn_that_parts
from aspogamo.fusion.fuse import Witness, attach_nearest, fuse
from aspogamo.pipeline.results import check_results, estimate_paths, publish
from aspogamo.pipeline.telling import with_stated_sendings_off
from aspogamo.pipeline.typed_names import with_typed_names
from aspogamo.run.folder import Folder
from aspogamo.run.run import Run
from aspogamo.run.source import Source
from aspogamo.run.tables import COLUMNS
from aspogamo.settings import load_settings
from interpolation.course import TEAMS

SOURCE = "fused"
TABLES = ["tracking", "observations", "views"]
LONGEST_STEP_S = 1.5  # between the rows of a run; a longer one is a break in its play


def fuse_runs(
    folders: Sequence[Path | str], output: Path | str, offsets_s: Sequence[float] | None = None, **options: Any
) -> Run:
    """Join runs on the first one's clock, frames, side, teams and names.

    An offset, one for each further run, is the time in the first video at which that video starts. Without them, each
    period of each run is placed by where its players stand. `options` are the back end's settings.
    """
    settings, runs = load_settings(None, **options), _open(folders, offsets_s)
    first = runs[0]
    with Folder.locked(Path(output)) as folder:
        source = Source(folder, SOURCE, [run.folder / "observations.csv" for run in runs])
        check_results(folder, TABLES)
        witnesses, others_s, notes = _align_all(runs, offsets_s)
        times = _output_times(first, pd.concat([first.tracking["time_s"].drop_duplicates(), others_s]))
        observations, views = (_in_periods(table, times) for table in fuse(witnesses))
        observations, views = observations.reindex(columns=COLUMNS["observations"]), views[COLUMNS["views"]]
        match = with_stated_sendings_off(_fused_match(first.match, times, others_s), settings)
        tracking, match = estimate_paths(folder, observations, views, settings, match, times)
        source.record("tracking", tracking)
        facts = replace(first.facts, match=match, videos=[], warnings=notes, speed_bands=settings.speed_bands)
        facts = with_typed_names(folder, facts, tracking)
        return publish(folder, facts, dict(zip(TABLES, (tracking, observations, views), strict=True)))


def _open(folders: Sequence[Path | str], offsets_s: Sequence[float] | None) -> list[Run]:
    if len({Path(folder).resolve() for folder in folders}) < max(2, len(folders)):
        raise InputError("Fusing takes two or more runs, each of them once")
    if offsets_s is not None and (len(offsets_s) != len(folders) - 1 or not all(map(math.isfinite, offsets_s))):
        raise InputError(f"Give one offset in seconds for each run after the first, {len(folders) - 1} in all, or none")
    runs = [Run(folder) for folder in folders]
    for run in runs:
        if run.camera.empty or run.observations.empty:
            raise InputError(f"{run.folder} has no camera or no observations: give folders that `aspogamo track` wrote")
    return runs


def _align_all(runs: list[Run], offsets_s: Sequence[float] | None) -> tuple[list[Witness], pd.Series, list[str]]:
    """The witnesses on the first run's clock, the times at which the others have rows, and a line on each."""
    first, *others = runs
    witnesses, covered_s, notes = [_witness(first, first.pitch)], [], []
    for run, offset_s in zip_longest(others, offsets_s or ()):
        whole, parts = _witness(run, first.pitch), []
        for period, rows in whole.observations.groupby("period"):
            alignment = align(first.observations, rows, offset_s)
            if not alignment.is_convincing and offset_s is not None:
                alignment = _side_by_side(first, run, rows, offset_s) or alignment
            if not alignment.is_convincing:
                notes.append(f"Period {period} of {run.name} matches nothing in {first.name}, and was left out")
                continue
            notes.append(f"Period {period} of {run.name} {_describe(alignment)}")
            parts.append(Witness(rows, whole.views[whole.views["period"] == period]).aligned(alignment))
            covered_s.append(
                run.tracking["time_s"][run.tracking["period"] == period].drop_duplicates() + alignment.offset_s
            )
        if not parts:
            at = "any offset" if offset_s is None else f"an offset of {offset_s:g} s"
            hint = ": if each films its own half, give --offset" if offset_s is None else ""
            raise InputError(f"{run.folder} and {first.folder} do not show the same players at {at}{hint}")
        witnesses += parts
    return witnesses, pd.concat(covered_s), notes


def _side_by_side(first: Run, run: Run, rows: pd.DataFrame, offset_s: float) -> Alignment | None:
    """Cameras that share no ground have no players to compare: the user's offset holds, and the kits tell the teams."""
    is_turned, first_s = turn_that_parts(first.observations, rows), first.observations["time_s"]
    is_meanwhile = (rows["time_s"] + offset_s).between(first_s.min(), first_s.max()).any()
    if is_turned is None or not is_meanwhile or not (first.kit_colours and run.kit_colours):
        return None
    straight, crossed = (
        sum(
            math.dist(first.kit_colours[ours], run.kit_colours[theirs])
            for ours, theirs in zip(TEAMS, order, strict=True)
        )
        for order in (TEAMS, TEAMS[::-1])
    )
    return Alignment(offset_s, is_turned, crossed < straight, agreement=1.0)


def _witness(run: Run, pitch: Pitch) -> Witness:
    """What a run saw and from where, stretched to a pitch whose size was measured differently."""
    cameras = run.camera.loc[run.camera["status"] == "tracked", ["time_s", "x", "y", "z"]]
    cameras = cameras.rename(columns={axis: f"camera_{axis}" for axis in "xyz"})
    rows = attach_nearest(run.observations.sort_values("time_s"), cameras)
    along, across = pitch.length_m / run.pitch.length_m, pitch.width_m / run.pitch.width_m
    return Witness(*(table.assign(x=table["x"] * along, y=table["y"] * across) for table in (rows, run.views)))


def _describe(alignment: Alignment) -> str:
    side = "the other side" if alignment.is_turned else "the same side"
    teams = ", home and away exchanged" if alignment.is_swapped else ""
    return f"was joined at an offset of {alignment.offset_s:.2f} s, from {side}{teams}"


def _fused_match(match: Match, times: pd.DataFrame, others_s: pd.Series) -> Match:
    """The first run's match, less the breaks that another camera played through, and with the gaps that remain."""
    kept_s = [at_s for at_s in match.breaks_s if not (others_s - at_s).abs().min() < LONGEST_STEP_S / 3]
    gaps_s = (times["time_s"] - LONGEST_STEP_S / 2)[times["time_s"].diff() > LONGEST_STEP_S].tolist()
    spans_s = times.groupby("period")["time_s"].agg(["min", "max"]).to_dict("index")
    periods = tuple(
        replace(period, start_s=span["min"], end_s=span["max"])
        for period in match.periods
        if (span := spans_s.get(period.number))
    )
    left_out = tuple(part for part in match.left_out if not others_s.between(part.start_s, part.end_s).any())
    return replace(match, periods=periods, breaks_s=tuple(sorted([*kept_s, *gaps_s])), left_out=left_out)


def _output_times(first: Run, covered_s: pd.Series) -> pd.DataFrame:
    """The first video's frames in which any run has rows."""
    frames = attach_nearest(first.camera[["frame", "time_s"]], covered_s.to_frame(), LONGEST_STEP_S / 3)
    return attach_nearest(frames, first.tracking[["time_s", "period"]])[["period", "frame", "time_s"]]


def _in_periods(table: pd.DataFrame, times: pd.DataFrame) -> pd.DataFrame:
    """The rows that fall among the output times, with their period."""
    return attach_nearest(
        table.drop(columns="period", errors="ignore"), times[["time_s", "period"]], LONGEST_STEP_S / 3
    )
