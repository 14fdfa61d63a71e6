"""The traits that give a VASSAL piece its name, its look and its properties, read from their text.

Only what matters to those is kept, so a trait reads the same whichever VASSAL wrote it.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from hexreplay.vassal.expressions import parse_int
from hexreplay.vassal.sequence_encoding import split, split_fields
from hexreplay_engine import limits

Colour: TypeAlias = tuple[int, int, int, int]
Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Basic(NamedTuple):
    """The innermost trait, with the piece's own picture and name."""

    image: str
    name: str


class BasicName(NamedTuple):
    name: str


class Layer(NamedTuple):
    """A trait that shows one of several pictures."""

    images: tuple[str, ...]
    names: tuple[str, ...]
    x: int
    y: int
    name: str = ""
    follows: str = ""
    """The property or expression that gives its level."""
    first_value: int = 1
    scale: float = 1
    only_if: str = ""
    only_if_true: bool = True


class Label(NamedTuple):
    size: int
    background: Colour | None
    colour: Colour
    anchor: str
    """Where on the piece: ``t``, ``c`` or ``b``, then ``l``, ``c`` or ``r``."""
    x: int
    y: int
    justified: str
    """Which point of the label lies there, in the same letters."""
    name_format: str
    font: str
    bold: bool
    italic: bool
    angle: int
    property: str
    always_formats: bool
    adds_to_outline: bool


class Marker(NamedTuple):
    """A trait that holds fixed properties."""

    names: tuple[str, ...]
    delimiter: str = ","
    """Between the values in its state."""


class Dynamic(NamedTuple):
    """A trait that holds a property which play can change."""

    name: str


class Calculated(NamedTuple):
    name: str
    expression: str


class Rotator(NamedTuple):
    facings: int
    name: str


class MovedFlag(NamedTuple):
    image: str
    x: int
    y: int


class Mask(NamedTuple):
    back: str


class Stacking(NamedTuple):
    stacks: bool


class Outline(NamedTuple):
    box: Box


class Border(NamedTuple):
    conditions: tuple[str, ...]
    mode: str
    """How two conditions combine: AND, OR, XOR or NOR."""
    thickness: int
    colour: Colour


Trait: TypeAlias = (
    Basic
    | BasicName
    | Layer
    | Label
    | Marker
    | Dynamic
    | Calculated
    | Rotator
    | MovedFlag
    | Mask
    | Stacking
    | Outline
    | Border
)
BLACK: Colour = (0, 0, 0, 255)


def int_or(text: str, default: int = 0) -> int:
    return default if (value := parse_int(text)) is None else value


def float_or(text: str, default: float) -> float:
    try:
        value = float(text)
    except ValueError:
        return default
    return value if math.isfinite(value) and abs(value) < 2**31 else default


def parse_colour(text: str) -> Colour | None:
    """Parse ``red,green,blue``, and perhaps an opacity."""
    if not re.fullmatch(r"[0-9]{1,3}(,[0-9]{1,3}){2,3}", text):
        return None
    red, green, blue, opacity, *_ = (min(int(each), 255) for each in f"{text},255".split(","))
    return red, green, blue, opacity


def _layer(text: str) -> Layer:
    if text.startswith("emb;"):
        x, y = split_fields(text, ";", 9)[7:]
        levels = [split_fields(each, ",", 2) for each in split(text, ";")[9:]]
        images, names = (tuple(level[at] for level in levels) for at in (0, 1))
        return Layer(images, names, int_or(x), int_or(y))
    parts = split_fields(text, ";", 34)
    images = tuple(split(parts[16], ","))
    names = tuple(split_fields(parts[17], ",", len(images)))
    follows = parts[22] == "true"
    return Layer(
        *(images, names, int_or(parts[14]), int_or(parts[15]), parts[19]),
        follows=parts[23].strip() if follows else "",
        first_value=int_or(parts[24], 1),
        scale=min(max(float_or(parts[31], 1), 0), 100),
        only_if=parts[32] if follows else "",
        only_if_true=parts[33] != "false",
    )


def _label(text: str) -> Label:
    given = split(text, ";")
    parts = split_fields(text, ";", 19)
    name_format = parts[12] if len(given) > 12 else "$pieceName$ ($label$)"
    return Label(
        size=min(max(int_or(parts[3], 10), 0), 500),
        background=parse_colour(parts[4]),
        colour=parse_colour(parts[5]) or BLACK,
        anchor=(parts[6][:1] or "t") + (parts[8][:1] or "c"),
        x=int_or(parts[9]),
        y=int_or(parts[7]),
        justified=(parts[10][:1] or "b") + (parts[11][:1] or "c"),
        name_format=name_format.replace("$PieceName$", "$pieceName$"),
        font=parts[13] or "Dialog",
        bold=bool(int_or(parts[14]) & 1),
        italic=bool(int_or(parts[14]) & 2),
        angle=int_or(parts[15]),
        property=parts[16] if len(given) > 16 else "TextLabel",
        always_formats=parts[18] == "true",
        adds_to_outline=not parts[1],
    )


def _rotator(text: str) -> Rotator:
    parts = split_fields(text, ";", 9)
    facings = max(int_or(parts[1], 1), 1)
    return Rotator(facings, parts[6] if facings == 1 else parts[8])


def _outline(text: str) -> Outline | None:
    scale = float_or(split_fields(text, ";", 2)[1], 1) if text.startswith("nonRect2;") else 1
    corners = re.findall(r"[ml],(-?[0-9]{1,6}),(-?[0-9]{1,6})", text)
    xs, ys = ([scale * int(corner[axis]) for corner in corners] for axis in (0, 1))
    return Outline((min(xs), min(ys), max(xs), max(ys))) if corners else None


@lru_cache(maxsize=4 * limits.PIECES.most)
def read_trait(text: str) -> Trait | None:
    """Parse a trait. None for one that changes nothing that is shown."""
    match text.partition(";")[0]:
        case "piece":
            return Basic(*split_fields(text, ";", 5)[3:])
        case "emb" | "emb2":
            return _layer(text)
        case "label":
            return _label(text)
        case "mark":
            return Marker(tuple(split(text[5:], ",")))
        case "propertysheet":
            return Marker(
                tuple(each[1:] for each in split(split_fields(text, ";", 2)[1], "~")), "~"
            )
        case "PROP":
            return Dynamic(split_fields(text, ";", 2)[1])
        case "locmsg":
            return Calculated(*split_fields(text, ";", 4)[1::2])
        case "calcProp":
            _, name, expression = split_fields(text, ";", 3)
            return Calculated(name, expression if expression[:1] == "{" else f"{{{expression}}}")
        case "basicName":
            return BasicName(split_fields(text, ";", 2)[1])
        case "rotate":
            return _rotator(text)
        case "markmoved":
            _, image, x, y = split_fields(text, ";", 4)
            return MovedFlag(image, int_or(x), int_or(y))
        case "obs":
            return Mask(split_fields(text, ";", 3)[2])
        case "immob":
            return Stacking(split_fields(text, ";", 4)[3].startswith("L"))
        case "nonRect" | "nonRect2":
            return _outline(text)
        case "border":
            _, first, _, thickness, ink, second, mode = split_fields(text, ";", 7)
            conditions = tuple(filter(None, (first, second)))
            return Border(
                conditions, mode.upper(), int_or(thickness, 2), parse_colour(ink) or BLACK
            )
    return None


@lru_cache(maxsize=limits.PIECES.most)
def read_traits(texts: tuple[str, ...]) -> tuple[tuple[int, Trait], ...]:
    """Parse the traits that matter, each with its position, outermost first."""
    *outer, last = texts or ("",)
    found = [(at, trait) for at, text in enumerate(outer) if (trait := read_trait(text))]
    # A module's own class of piece, such as VASL's, has the basic piece's fields.
    return (*found, (len(outer), Basic(*split_fields(last, ";", 5)[3:])))


def same_traits(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Whether two definitions differ only in how a version of VASSAL writes them."""
    return one == other or (len(one) == len(other) and read_traits(one) == read_traits(other))


def basic_state(state: str) -> tuple[str, dict[str, str]]:
    """Return the palette slot and the lasting properties, as they are stored for a basic piece."""
    slot, *pairs = split(state, ";")
    return slot, dict(zip(pairs[::2], pairs[1::2], strict=False))
