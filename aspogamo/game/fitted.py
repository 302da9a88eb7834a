"""The small regressions that `training/fit_game.py` fits."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

FILE_NAME = "fitted.json"

Features = Mapping[str, Any]  # arrays of one shape, or numbers, by name


@cache
def fitted() -> dict[str, Any]:
    return json.loads(files(__package__).joinpath(FILE_NAME).read_text(encoding="utf-8"))


def log_odds(weights: Mapping[str, float], features: Features) -> np.ndarray:
    terms = (weights[name] * np.asarray(value, float) for name, value in features.items())
    return sum(terms, np.asarray(weights["constant"]))
