"""The JSON of a game's lines, and of the requests that add variations and corrections."""

from msgspec import Struct

from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.line_names import describe_first_order
from hexreplay.schemas.fields import fill
from hexreplay_engine.model.game import Line, LineKind


class Branch(Struct):
    """A line of play, with its first order in words."""

    id: str
    parent: str | None
    first_step: int
    last_step: int
    kind: LineKind
    name: str
    author: str
    hidden: bool
    first_order: str


def branch(view: InterpretedLine, line: Line) -> Branch:
    first_order = describe_first_order(view, line)
    return fill(Branch, line, first_step=line.first_order, first_order=first_order)


class DropPoint(Struct):
    map: str
    x: float
    y: float


class Drag(Struct):
    unit: str
    to: str | DropPoint


class VariationRequest(Struct):
    """Orders, or a drag, to be played after a step."""

    at: str
    branch: str | None = None
    author: str = ""
    orders: str | None = None
    drag: Drag | None = None


class CorrectionRequest(Struct):
    """Orders to put in a step's place, or a request to derive it again."""

    at: str
    author: str = ""
    orders: str | None = None
    derive: bool = False
    drop: bool = False


class LabelRequest(Struct):
    name: str | None = None
    hidden: bool | None = None
