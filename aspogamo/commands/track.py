"""`aspogamo track`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import aspogamo
from aspogamo.commands.failures import report_error
from aspogamo.commands.options import HOME_COLOUR, MATCH_OPTIONS, OUTPUT, PART_OPTIONS, PATH, repeated
from aspogamo.errors import InputError


@click.command()
@click.argument("videos", metavar="VIDEO...", type=PATH, nargs=-1, required=True)
@OUTPUT
@click.option("--replays/--no-replays", default=None, help="Whether the video may have replays [it may].")
@click.option("--calibration", type=PATH, metavar="FILE", help="A calibration from this stand, saved earlier.")
@click.option("--interactive", is_flag=True, help="Open the calibration window first, and where the camera is lost.")
@click.option("--halves", is_flag=True, help="The videos are the periods of one match, in order.")
@click.option("--joined", is_flag=True, default=None, help="The videos are the chapters of one recording, in order.")
@click.option("--true-fps", metavar="HZ", help="The rate at which it was filmed, if it plays too slowly or too fast.")
@PART_OPTIONS
@repeated("--kick-off", "kick_offs", metavar="TIME", help="When a period starts; once for each [found unaided].")
@repeated("--period-end", "period_ends", metavar="TIME", help="When a period ends [found unaided].")
@click.option("--line-up", type=PATH, metavar="FILE", help="A CSV of both squads: team, number and name.")
@HOME_COLOUR
@MATCH_OPTIONS
@click.option("--workers", metavar="N", help="Processes to use [one for each core].")
@click.option("--scheduler", metavar="ADDRESS", help="Analyse the frames on this Dask cluster.")
def track(videos: tuple[Path, ...], output: Path | None, interactive: bool, halves: bool, **options: Any) -> int:
    """Track the players and the ball in a video.

    The same command resumes a run that was stopped. Several videos are tracked in turn, each into its own folder.
    """
    from aspogamo.commands.console import ProgressBar, summary
    from aspogamo.settings import load_settings

    joined = load_settings(options["config"], joined=options["joined"]).joined
    if halves and joined:
        raise InputError("The videos are either periods (--halves) or chapters (--joined), not both")
    if len(videos) > 1 and not (halves or joined):
        return _track_season(videos, output, interactive, options)
    with ProgressBar() as bar:
        run = (aspogamo.track_interactively if interactive else aspogamo.track)(
            videos, output, on_progress=bar, **options
        )
    click.echo(summary(run))
    return 0


def _track_season(videos: Sequence[Path], output: Path | None, interactive: bool, options: dict[str, Any]) -> int:
    from aspogamo.commands.console import ProgressBar, summary

    exit_codes, track_many = [], aspogamo.track_many_interactively if interactive else aspogamo.track_many
    with ProgressBar() as bar:
        for video, outcome in track_many(videos, output, on_progress=bar, **options):
            bar.clear()
            if isinstance(outcome, Exception):
                exit_codes.append(report_error(outcome))
            else:
                click.echo(f"{video}\n{summary(outcome)}\n")
    click.echo(f"{len(videos) - len(exit_codes)} of {len(videos)} videos were tracked.")
    return min(exit_codes, default=0)
