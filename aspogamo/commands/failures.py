"""How a failure reaches the terminal."""

import re
import sys
import traceback

import click

from aspogamo.errors import AspogamoError, InputError

MISSING_DLL = re.compile(r"DLL load failed|\.dll\b", re.IGNORECASE)  # as Python says it; as ctypes and Numba do


def report_error(error: Exception) -> int:
    """Print one line for what the user can mend, and the whole story for a fault of ours. Returns the exit code."""
    if isinstance(error, ImportError | OSError) and sys.platform == "win32" and MISSING_DLL.search(str(error)):
        remedy = "install the Microsoft Visual C++ Redistributable from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        error = InputError(f"A library does not load ({str(error).strip().splitlines()[0]}): {remedy}")
    elif isinstance(error, ImportError) and error.name == "cv2":
        remedy = "install libgl1 and libglib2.0-0, or replace opencv-python with opencv-python-headless"
        error = InputError(f"OpenCV does not load ({error}): {remedy}")
    if not isinstance(error, AspogamoError):
        traceback.print_exception(error)
        return AspogamoError.exit_code
    click.echo(f"aspogamo: {' '.join(str(error).split())}", err=True)
    return error.exit_code
