"""A run in other tools' formats, one module a format."""
