"""`aspogamo export`."""

from pathlib import Path

import click

import aspogamo
from aspogamo.commands.options import PART_OPTIONS, PATH
from aspogamo.exports.formats import ExportFormat


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--format", "kind", type=click.Choice([kind.value for kind in ExportFormat], False), required=True)
@click.option("-o", "--output", type=PATH, metavar="PATH", help="Folder or file for the export [DIR/exports/FORMAT].")
@PART_OPTIONS
def export(folder: Path, kind: str, output: Path | None, start: str | None, end: str | None) -> None:
    """Write a run in another tool's format, or as an overlay video."""
    from aspogamo.commands.console import ProgressBar
    from aspogamo.settings import load_settings

    part = load_settings(start=start, end=end)
    with ProgressBar() as bar:
        paths = aspogamo.export(aspogamo.Run(folder), kind, output, start_s=part.start, end_s=part.end, on_progress=bar)
    click.echo("\n".join(f"Wrote {path}" for path in paths))
