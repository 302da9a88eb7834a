"""The user's corrections, with no window."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


class _AlsoTheFunction(ModuleType):
    """Once imported, this folder hides the public function `aspogamo.review`, so it passes calls on."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return import_module("aspogamo.app.launch").review(*arguments, **options)


sys.modules[__name__].__class__ = _AlsoTheFunction
