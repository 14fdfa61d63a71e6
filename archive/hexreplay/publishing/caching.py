"""Keeps what is drawn from a line with the line, so that the two are dropped together."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar, cast

from hexreplay.projections.line import InterpretedLine

_Function = TypeVar("_Function", bound=Callable[..., Any])


def cached_by_line(most: int) -> Callable[[_Function], _Function]:
    """Make a function whose first argument is a line keep its latest results for each line.

    A line is replaced when its game changes, so they are never stale.
    """

    def decorate(compute: _Function) -> _Function:
        @wraps(compute)
        def cached(view: InterpretedLine, *arguments: Any) -> Any:
            own = view.remembered(compute, lambda: lru_cache(most)(partial(compute, view)))
            return own(*arguments)

        return cast(_Function, cached)

    return decorate
