"""Failures that the user can act on. The command line prints each as one line."""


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
