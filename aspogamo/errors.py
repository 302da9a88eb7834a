"""Failures that the user can act on. The command line prints each as one line."""

from collections.abc import Iterator
from contextlib import contextmanager

import interpolation


class AspogamoError(Exception):
    """Root of the product's errors."""

    exit_code = 1


class InputError(AspogamoError):
    """A file, folder or setting that cannot be used."""

    exit_code = 2


class NoPitchError(AspogamoError):
    """The video holds no usable view of a pitch."""

    exit_code = 3


class Refusal(AspogamoError):
    """An edit that cannot be made as asked. The app or the window says why and carries on."""


@contextmanager
def back_end_errors() -> Iterator[None]:
    """The back end knows nothing of aspogamo, so it has an InputError of its own."""
    try:
        yield
    except interpolation.InputError as error:
        raise InputError(str(error)) from error
