"""The `aspogamo` command. Each subcommand is a shell over one public function, imported only when it runs."""

import os
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import aspogamo
from aspogamo.errors import AspogamoError, InputError
from aspogamo.output.formats import ExportFormat
from aspogamo.pipeline import ONE_THREAD

INTERRUPTED = 130
PATH = click.Path(path_type=Path, readable=False)  # the functions check paths, and say more about them

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _repeated(*names: str, **details: Any) -> Decorator:
    """An option that may be given several times, and is None, as other options are, when it is not given at all."""
    return click.option(*names, multiple=True, callback=lambda _context, _option, values: values or None, **details)


OUTPUT = click.option("-o", "--output", type=PATH, metavar="DIR", help="Folder for the results [NAME_tracking].")
PITCH = click.option("--pitch", metavar="LxW", help="The pitch's size in metres, such as 105x68.")
PART_OPTIONS = _together(
    click.option("--start", metavar="TIME", help="From here: seconds, MM:SS or H:MM:SS into the video."),
    click.option("--end", metavar="TIME", help="Up to here."),
)
BACK_END_OPTIONS = _together(
    click.option("--method", metavar="best|paper", help="How players off camera are estimated [best]."),
    _repeated("--sent-off", "sendings_off", metavar="TEAM,[PERIOD,]TIME", help="A sending-off, such as away,2,63:10."),
)
MATCH_OPTIONS = _together(
    PITCH,
    click.option("--rate", "rate_hz", metavar="HZ", help="Rows of tracking.csv in each second."),
    click.option("--home-name", metavar="NAME", help="The home team's name."),
    click.option("--away-name", metavar="NAME", help="The away team's name."),
    BACK_END_OPTIONS,
    click.option("--config", metavar="FILE", help="Settings in TOML, or a preset: scouting, quick."),
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(aspogamo.__version__, message="aspogamo %(version)s")
def commands() -> None:
    """Continuous football tracking data from a broadcast video.

    Exit codes: 0 done, 2 bad input, 3 no usable view of a pitch.
    """


@commands.command()
@click.argument("videos", metavar="VIDEO...", type=PATH, nargs=-1, required=True)
@OUTPUT
@click.option("--replays/--no-replays", default=None, help="Whether the video may have replays [it may].")
@click.option("--calibration", type=PATH, metavar="FILE", help="A calibration from this stand, saved earlier.")
@click.option("--interactive", is_flag=True, help="Open the calibration window first, and where the camera is lost.")
@click.option("--halves", is_flag=True, help="The videos are the periods of one match, in order.")
@PART_OPTIONS
@_repeated("--kick-off", "kick_offs", metavar="TIME", help="When a period starts; once for each [found unaided].")
@click.option("--home-colour", metavar="COLOUR", help="The home team's shirts, such as red or '#c8102e'.")
@MATCH_OPTIONS
@click.option("--workers", metavar="N", help="Processes to use [one for each core].")
@click.option("--scheduler", metavar="ADDRESS", help="Analyse the frames on this Dask cluster.")
def track(videos: tuple[Path, ...], output: Path | None, interactive: bool, halves: bool, **options: Any) -> int:
    """Track the players and the ball in a video.

    The same command resumes a run that was stopped. Several videos are tracked in turn, each into its own folder.
    """
    from aspogamo.console import ProgressBar, summary

    if len(videos) > 1 and not halves:
        if interactive:
            raise InputError("--interactive takes one match at a time")
        return _track_season(videos, output, options)
    with ProgressBar() as bar:
        run = (aspogamo.track_interactively if interactive else aspogamo.track)(
            videos, output, on_progress=bar, **options
        )
    click.echo(summary(run))
    return 0


def _track_season(videos: Sequence[Path], output: Path | None, options: dict[str, Any]) -> int:
    from aspogamo.console import ProgressBar, summary

    exit_codes = []
    with ProgressBar() as bar:
        for video, outcome in aspogamo.track_many(videos, output, on_progress=bar, **options):
            bar.clear()
            if isinstance(outcome, Exception):
                exit_codes.append(_report(outcome))
            else:
                click.echo(f"{video}\n{summary(outcome)}\n")
    click.echo(f"{len(videos) - len(exit_codes)} of {len(videos)} videos were tracked.")
    return min(exit_codes, default=0)


@commands.command()
@click.argument("video", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="The file to save or edit [NAME_calibration.json].")
@click.option("--calibration", type=PATH, metavar="FILE", help="Start from this calibration, which is left as it is.")
@PITCH
def calibrate(video: Path, output: Path | None, calibration: Path | None, pitch: str | None) -> None:
    """Check or set the camera and the colours in a window."""
    from aspogamo.console import ProgressBar

    with ProgressBar() as bar:
        saved = aspogamo.calibrate(video, output, calibration=calibration, pitch=pitch, on_progress=bar)
    click.echo(f"Saved {saved}. Give it to `aspogamo track` with --calibration." if saved else "Nothing was saved.")


@commands.command()
@click.argument("source", metavar="INPUT", type=PATH)
@OUTPUT
@click.option("--views", type=PATH, metavar="FILE", help="The views.csv that goes with the observations.")
@click.option("--events", type=PATH, metavar="FILE", help="The events that go with a StatsBomb 360 file.")
@MATCH_OPTIONS
def interpolate(source: Path, output: Path | None, **options: Any) -> None:
    """Estimate all 22 players from a table or StatsBomb 360."""
    from aspogamo.console import summary

    click.echo(summary(aspogamo.interpolate(source, output, **options)))


@commands.command()
@click.argument("images", metavar="IMAGE...", type=PATH, nargs=-1, required=True)
@OUTPUT
def stills(images: tuple[Path, ...], output: Path | None) -> None:
    """Find the camera and the people in unrelated pictures."""
    from aspogamo.console import ProgressBar
    from aspogamo.output.folder import folder_for

    with ProgressBar() as bar:
        cameras, detections = aspogamo.track_stills(images, output, on_progress=bar)
    calibrated, people = (cameras["status"] == "tracked").sum(), (detections["team"] != "ball").sum()
    click.echo(f"Calibrated {calibrated} of {len(cameras)} pictures, and found {people} people.")
    click.echo(f"Results are in {folder_for(images[0], output)}: camera.csv and detections.csv.")


@commands.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--line-up", type=PATH, metavar="FILE", help="A CSV of the players' names and shirt numbers.")
def review(folder: Path, line_up: Path | None) -> None:
    """Check, correct and name the tracks of a run in a window."""
    aspogamo.review(folder, line_up)
    click.echo(f"Any corrections are in {folder / 'corrections.json'}, and every later run applies them.")


@commands.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--format", "kind", type=click.Choice([kind.value for kind in ExportFormat], False), required=True)
@click.option("-o", "--output", type=PATH, metavar="PATH", help="Folder or file for the export [DIR/exports/FORMAT].")
@PART_OPTIONS
def export(folder: Path, kind: str, output: Path | None, start: str | None, end: str | None) -> None:
    """Write a run in another tool's format, or as an overlay video."""
    from aspogamo.console import ProgressBar
    from aspogamo.settings import load_settings

    part = load_settings(start=start, end=end)
    with ProgressBar() as bar:
        paths = aspogamo.export(aspogamo.Run(folder), kind, output, start_s=part.start, end_s=part.end, on_progress=bar)
    click.echo("\n".join(f"Wrote {path}" for path in paths))


@commands.command()
@click.argument("folders", metavar="DIR DIR...", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, metavar="DIR", required=True, help="Folder for the fused result.")
@_repeated(
    "--offset", "offsets_s", type=float, metavar="SECONDS", help="Once for each run after the first [estimated]."
)
@BACK_END_OPTIONS
def fuse(folders: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Join the runs of several cameras on the same play into one."""
    from aspogamo.console import summary

    click.echo(summary(aspogamo.fuse_runs(folders, output, **options)))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    os.environ.update(ONE_THREAD)  # before NumPy loads
    try:
        return commands.main(arguments, "aspogamo", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        return _report(InputError(error.format_message()))
    except click.Abort:
        click.echo("Stopped. Tracking resumes if the same command is run again.", err=True)
        return INTERRUPTED
    except Exception as error:
        return _report(error)


def _report(error: Exception) -> int:
    """Print one line for what the user can mend, and the whole story for a fault of ours. Returns the exit code."""
    if isinstance(error, ImportError) and error.name == "cv2":
        remedy = "install libgl1 and libglib2.0-0, or replace opencv-python with opencv-python-headless"
        error = InputError(f"OpenCV does not load ({error}): {remedy}")
    if not isinstance(error, AspogamoError):
        traceback.print_exception(error)
        return AspogamoError.exit_code
    click.echo(f"aspogamo: {' '.join(str(error).split())}", err=True)
    return error.exit_code


if __name__ == "__main__":
    sys.exit(main())
