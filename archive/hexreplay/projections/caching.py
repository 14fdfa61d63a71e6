"""A property that is worked out once."""

from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")


class locked_cached_property(Generic[_T]):
    """A cached property with a lock for each instance.

    Python 3.11's ``cached_property`` has one lock for all instances, so that refereeing a long game
    would hold up the readers of every other.
    """

    def __init__(self, work: Callable[[Any], _T]) -> None:
        self._work = work

    def __get__(self, instance: Any, _owner: type) -> _T:
        known: dict[str, Any] = instance.__dict__
        with known.setdefault("_once", RLock()):
            if (name := self._work.__name__) not in known:
                known[name] = self._work(instance)
        value: _T = known[name]
        return value
