"""Reads the state of VASSAL's turn tracker as a turn number and a phase in words."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from hexreplay.vassal.expressions import fill_format, parse_int
from hexreplay.vassal.grids import element_class
from hexreplay.vassal.sequence_encoding import split

MOST_LEVELS = 20
_COUNTER, _LIST = "CounterTurnLevel", "ListTurnLevel"


class _Level(NamedTuple):
    value: int
    """A counter's value, or a list's index."""
    length: int | None
    """None for a counter."""
    element: Element | None


def read_turn(state: str, tracker: Element | None) -> tuple[int, str]:
    """Return the turn, or 0 if there is none, and the levels below it, such as ``Red Movement``."""
    levels = list(_active_levels(state, tracker))
    if not levels:
        return 0, ""
    top, *lower = levels
    words = [_name(level) or _unnamed(level) for level in lower]
    separator = " " if all(map(_name, lower)) else ", "
    if top.length is None:
        return top.value, separator.join(words)
    return top.value + 1, separator.join(filter(None, [_name(top), *words]))


def turn_properties(state: str, tracker: Element) -> dict[str, str]:
    """Return the global properties in which a tracker gives the value of each active level."""
    levels = _active_levels(state, tracker)
    return {e.element.get("property", ""): _value(e) for e in levels if e.element is not None}


def _active_levels(state: str, element: Element | None) -> Iterator[_Level]:
    """From the top down, as far as the state makes sense."""
    active, *states = split(state, "|")
    for _ in range(MOST_LEVELS):
        index = parse_int(active)
        if index is None or not 0 <= index < len(states):
            return
        fields = split(states[index], ";")
        if len(fields) < 4 or (value := parse_int(fields[0])) is None:
            return
        _, active, loops_or_first, limit_or_flags, *states = fields
        length = None if loops_or_first in ("true", "false") else limit_or_flags.count(",") + 1
        if length is not None and (parse_int(loops_or_first) is None or not 0 <= value < length):
            return
        element = _child(element, index, _COUNTER if length is None else _LIST)
        yield _Level(value, length, element)


def _child(parent: Element | None, index: int, expected: str) -> Element | None:
    """None if the module disagrees with the state, as another version of it may."""
    children = () if parent is None else parent
    levels = [each for each in children if element_class(each) in (_COUNTER, _LIST)]
    return next((each for each in levels[index:][:1] if element_class(each) == expected), None)


def _value(level: _Level) -> str:
    """A counter's number or a list's word. Empty if the module's list is not the log's."""
    if level.length is None or level.element is None:
        return str(level.value)
    names = split(level.element.get("list", ""), ",")
    return names[level.value] if len(names) == level.length else ""


def _name(level: _Level) -> str:
    """What the module calls the level's present value; empty if that is not known."""
    if level.element is None or not (value := _value(level)):
        return ""
    plain = f"{level.element.get('name', '')} {value}" if level.length is None else value
    template = level.element.get("turnFormat", "").strip()
    text = plain if template in ("", "$value$") else fill_format(template, plain, value=value)
    return " ".join(text.split())


def _unnamed(level: _Level) -> str:
    if level.length is None:
        return f"count {level.value}"
    return f"part {level.value + 1} of {level.length}"
