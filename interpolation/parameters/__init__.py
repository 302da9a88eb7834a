"""The fitted parameters that ship with the package, as JSON. The scripts in `training/` write them."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def load(name: str) -> Any:
    return json.loads((FOLDER / f"{name}.json").read_text())


def save(name: str, values: Any) -> None:
    """Five significant figures are kept, so that a refit changes only what really moved."""
    rounded = json.loads(json.dumps(values, default=list), parse_float=lambda text: float(f"{float(text):.5g}"))
    (FOLDER / f"{name}.json").write_text(json.dumps(rounded, indent=1) + "\n")
