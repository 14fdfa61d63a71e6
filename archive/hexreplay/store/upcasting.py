"""Reads events of a topic that has been superseded, which stay stored as they were written.

To change an event in a way that a default cannot cover, give it the next version of its topic in
``TOPICS``, and add the old topic here with a function from its fields to the new ones.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

Fields: TypeAlias = dict[str, Any]

UPCASTS: dict[str, Callable[[Fields], Fields]] = {}
"""No topic has been superseded yet."""


def upcast(topic: str, fields: Fields) -> tuple[str, Fields]:
    """Convert an event's fields through every version between, to today's topic."""
    while topic in UPCASTS:
        name, _, version = topic.rpartition(".")
        topic, fields = f"{name}.{int(version) + 1}", UPCASTS[topic](fields)
    return topic, fields
