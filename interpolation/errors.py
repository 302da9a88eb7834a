"""The one failure that a user of the back end can act on."""


class InputError(ValueError):
    """A file, table or setting that cannot be used. The message is one line that names the cause."""
