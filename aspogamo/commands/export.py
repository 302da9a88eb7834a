"""`aspogamo export`."""

from pathlib import Path
from typing import Any

import click

import aspogamo
from aspogamo.commands.options import PART_OPTIONS, PATH, repeated
from aspogamo.exports.formats import ExportFormat


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--format", "kind", type=click.Choice([kind.value for kind in ExportFormat], False), required=True)
@click.option("-o", "--output", type=PATH, metavar="PATH", help="Folder or file for the export [DIR/exports/FORMAT].")
@PART_OPTIONS
@repeated(
    "--events", metavar="KIND,...", help="For clips and sportscode: shot, corner, turnover, high_press, touch, ..."
)
@click.option("--team", metavar="home|away", help="Only this team's.")
@click.option("--player", metavar="WHO", help="Only this player's, by his identity or name in players.csv.")
@click.option("--confidence", "least_confidence", type=float, metavar="0..1", help="Leave out less sure events [0.5].")
def export(folder: Path, kind: str, output: Path | None, start: str | None, end: str | None, **choice: Any) -> None:
    """Write a run in another tool's format, or as a video."""
    from aspogamo.commands.console import ProgressBar
    from aspogamo.settings import load_settings

    part = load_settings(start=start, end=end)
    choice = {name: value for name, value in choice.items() if value is not None}
    with ProgressBar() as bar:
        paths = aspogamo.export(
            aspogamo.Run(folder), kind, output, start_s=part.start, end_s=part.end, on_progress=bar, **choice
        )
    click.echo("\n".join(f"Wrote {path}" for path in paths))
