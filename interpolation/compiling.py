"""Numba's compiler, with its cache wherever there is a place for one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _QuickCache(FunctionCache):
    """Before it loads a function, Numba's own cache imports all that is needed to compile one, SciPy included."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh = partial(rtsys.initialize, context)  # Numba holds its lock meanwhile
        try:
            return super().load_overload(signature, context)
        finally:
            del context.refresh


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit`. Where neither the install nor the home folder can be written to, each run compiles afresh."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher: Any = njit(**options)(function)
        with suppress(RuntimeError):
            dispatcher._cache = _QuickCache(function)
        return dispatcher

    return decorate
