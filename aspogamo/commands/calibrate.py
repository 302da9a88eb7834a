"""`aspogamo calibrate`."""

from pathlib import Path

import click

import aspogamo
from aspogamo.commands.options import PATH, PITCH


@click.command()
@click.argument("video", type=PATH)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="The file to save or edit [NAME_calibration.json].")
@click.option("--calibration", type=PATH, metavar="FILE", help="Start from this calibration, which is left as it is.")
@PITCH
def calibrate(video: Path, output: Path | None, calibration: Path | None, pitch: str | None) -> None:
    """Check or set the camera and the colours in a window."""
    from aspogamo.commands.console import ProgressBar

    with ProgressBar() as bar:
        saved = aspogamo.calibrate(video, output, calibration=calibration, pitch=pitch, on_progress=bar)
    click.echo(f"Saved {saved}. Give it to `aspogamo track` with --calibration." if saved else "Nothing was saved.")
