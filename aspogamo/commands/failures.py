"""How a failure reaches the terminal."""

import traceback

import click

from aspogamo.errors import AspogamoError, InputError


def report_error(error: Exception) -> int:
    """Print one line for what the user can mend, and the whole story for a fault of ours. Returns the exit code."""
    if isinstance(error, ImportError) and error.name == "cv2":
        remedy = "install libgl1 and libglib2.0-0, or replace opencv-python with opencv-python-headless"
        error = InputError(f"OpenCV does not load ({error}): {remedy}")
    if not isinstance(error, AspogamoError):
        traceback.print_exception(error)
        return AspogamoError.exit_code
    click.echo(f"aspogamo: {' '.join(str(error).split())}", err=True)
    return error.exit_code
