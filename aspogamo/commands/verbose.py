"""`--verbose`: the log of a command, on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

import aspogamo
from aspogamo.pipeline.progress import logged_stage

LOGGERS = ("aspogamo", "interpolation")


def with_verbose(command: click.Command) -> click.Command:
    help_text = "Log each stage, its time, and what was decided."
    option = click.option("-v", "--verbose", is_flag=True, expose_value=False, callback=_start_log, help=help_text)
    return option(command)


def _start_log(context: click.Context, _option: click.Parameter, is_verbose: bool) -> None:
    if is_verbose:
        root = context.find_root()  # closed even if a later option is refused
        root.with_resource(_logging())
        root.with_resource(logged_stage(f"aspogamo {aspogamo.__version__} {context.info_name}"))


@contextmanager
def _logging() -> Iterator[None]:
    handler, loggers = _AboveProgressBar(), [logging.getLogger(name) for name in LOGGERS]
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)


class _AboveProgressBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(self.format(record), sys.stderr)
