"""`aspogamo stills`."""

from pathlib import Path

import click

import aspogamo
from aspogamo.commands.options import OUTPUT, PATH


@click.command()
@click.argument("images", metavar="IMAGE...", type=PATH, nargs=-1, required=True)
@OUTPUT
def stills(images: tuple[Path, ...], output: Path | None) -> None:
    """Find the camera and the people in unrelated pictures."""
    from aspogamo.commands.console import ProgressBar
    from aspogamo.run.folder import folder_for

    with ProgressBar() as bar:
        cameras, detections = aspogamo.track_stills(images, output, on_progress=bar)
    calibrated, people = (cameras["status"] == "tracked").sum(), (detections["team"] != "ball").sum()
    click.echo(f"Calibrated {calibrated} of {len(cameras)} pictures, and found {people} people.")
    click.echo(f"Results are in {folder_for(images[0], output)}: camera.csv and detections.csv.")
