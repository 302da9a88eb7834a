"""The Jinja templates of the report and the exports. Every value is escaped, so that a user's names stay text."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from aspogamo.drawing.legend import clock_text

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")  # XML cannot hold these, even escaped


def render(template: str, **values: Any) -> str:
    """Fill in a template, named by its path in this package."""
    environment = Environment(
        loader=PackageLoader("aspogamo", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["clock"] = clock_text
    return CONTROL_CHARACTERS.sub(" ", environment.get_template(template).render(values))
