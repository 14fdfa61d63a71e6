"""What the stream of a game's annotations holds."""

from typing import Literal, TypeAlias

from msgspec import Struct

from hexreplay.store.records import Record
from hexreplay_engine.model.game import LineId, StepId
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import PieceId, Point

Glyph: TypeAlias = Literal["", "!", "?", "!!", "??", "!?", "?!"]
Acceptance: TypeAlias = Literal["", "agreed", "house rule"]


class Shape(Struct, frozen=True, omit_defaults=True):
    """A drawing. An arrow or a front runs through its places. A circle has its centre and then,
    unless it just rings one hex, a place on its rim. A label has one place."""

    kind: Literal["arrow", "circle", "hexes", "front", "label"]
    places: tuple[Hex | Point, ...]
    colour: Literal["red", "blue", "green", "gold", "black"] = "red"
    text: str = ""


class Note(Struct, frozen=True, omit_defaults=True):
    """What one author has to say at a step: any of a comment, a glyph, a bookmark and drawings."""

    id: str
    step: StepId
    author: str = ""
    text: str = ""
    """Markdown."""
    unit: PieceId = ""
    hex: Hex = ""
    """With ``unit``, what the comment is about, if not the step as a whole."""
    glyph: Glyph = ""
    bookmark: bool = False
    shapes: tuple[Shape, ...] = ()

    @property
    def slot(self) -> tuple[str, ...]:
        """An author has one note on each thing at a step."""
        return self.step, self.author, self.unit, self.hex

    @property
    def is_blank(self) -> bool:
        return not (self.text or self.glyph or self.bookmark or self.shapes)


class NoteWritten(Record, frozen=True):
    """The whole of a new note, or of a new revision."""

    note: Note
    at: str
    line: LineId | None = None
    """The line along which its ``#127`` links count. None if that was not recorded."""
    carried: bool = False
    """Its step had been replaced already, so this edit was made on the new step too."""


class NoteRemoved(Record, frozen=True):
    id: str
    at: str


class FindingAccepted(Record, frozen=True):
    """Marks the referee's findings under a rule as agreed, or as a house rule."""

    rule: str
    step: StepId | None
    """None for every finding under the rule, in the whole game."""
    acceptance: Acceptance
    """Empty takes an earlier acceptance back."""
    at: str
    author: str = ""
