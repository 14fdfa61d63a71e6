"""A view of a position. Articles store these: add fields with defaults, and rename none."""

from typing import Literal, TypeAlias

from msgspec import Struct

from hexreplay.store.records import Shape
from hexreplay_engine.model.game import StepId

Overlay: TypeAlias = Literal["zones", "supply", "front", "moves", "heat", "difference"]
Crop: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height, in the map's own units."""


class Figure(Struct, frozen=True, omit_defaults=True):
    """What a diagram shows: a step, a part of a map, overlays and drawings."""

    at: StepId
    map: str = ""
    """Empty for the map where the step happens."""
    crop: Crop | None = None
    overlays: tuple[Overlay, ...] = ()
    since: StepId | None = None
    """The other step, for the overlay of differences."""
    seen_by: str = ""
    """The side or player whose view this is. Empty shows everything."""
    marks: bool = True
    """Whether the step's own move or attack is drawn."""
    shapes: tuple[Shape, ...] = ()
