"""Fills a struct from an object that has most of its fields."""

from functools import cache
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import fields

_S = TypeVar("_S", bound=Struct)


@cache
def _nullable(shape: type[Struct]) -> list[str]:
    return [field.name for field in fields(shape) if type(None) in get_args(field.type)]


def fill(shape: type[_S], source: object, /, **given: object) -> _S:
    """Make a struct of the given values, and of the source's attributes for its other fields.

    Where a field may be null, an empty text becomes null, and so does turn 0.
    """
    values = {name: getattr(source, name) for name in shape.__struct_fields__ if name not in given}
    values |= given
    for name in _nullable(shape):
        if values[name] == (0 if name == "turn" else ""):
            values[name] = None
    return shape(**values)
