"""The `aspogamo` command. Each subcommand is a shell over one public function, imported only when it runs."""

import os
import sys
from collections.abc import Sequence

import click

import aspogamo
from aspogamo.commands import app, calibrate, export, fuse, interpolate, review, stills, teams, track
from aspogamo.commands.failures import report_error
from aspogamo.commands.interrupts import stopping_on_ctrl_c
from aspogamo.commands.verbose import with_verbose
from aspogamo.errors import InputError
from aspogamo.pipeline import ONE_THREAD, collect_garbage_seldom

INTERRUPTED = 130


@click.group(
    commands=[
        app.app,
        track.track,
        calibrate.calibrate,
        interpolate.interpolate,
        stills.stills,
        teams.teams,
        review.review,
        export.export,
        fuse.fuse,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(aspogamo.__version__, message="aspogamo %(version)s")
def commands() -> None:
    """Continuous football tracking data from a broadcast video.

    Exit codes: 0 done, 2 bad input, 3 no usable view of a pitch.
    """


for command in commands.commands.values():
    with_verbose(command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    os.environ.update(ONE_THREAD)  # before NumPy loads
    collect_garbage_seldom()
    try:
        with stopping_on_ctrl_c():
            return commands.main(arguments, "aspogamo", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        return report_error(InputError(error.format_message()))
    except click.Abort:
        click.echo("Stopped. Tracking resumes if the same command is run again.", err=True)
        return INTERRUPTED
    except Exception as error:
        return report_error(error)


if __name__ == "__main__":
    sys.exit(main())
