"""The blocks of an article as text. Articles store this syntax: add words, and rename none.

```figure
game: 4mbq2xkz7d
at: ro5vy3nwge-127
arrow: red 1911 1811
caption: The road lies open.
```
"""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, Literal, TypeAlias, get_args, get_type_hints

import msgspec
from msgspec import Struct

from hexreplay.render.figures import Figure, Overlay
from hexreplay.store.records import Shape
from hexreplay_engine.model.game import StepId
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.problems import UnreadableError, quoted, unknown_word

BlockKind: TypeAlias = Literal[
    "figure", "excerpt", "combat", "score", "luck", "unit", "formation", "losses"
]

SHAPES: tuple[str, ...] = get_args(get_type_hints(Shape)["kind"])
COLOURS: tuple[str, ...] = get_args(get_type_hints(Shape)["colour"])
FEWEST_PLACES = {"arrow": 2, "front": 2}
_ALWAYS = ("game", "at", "caption")
_VIEW = ("map", "crop", "overlays", "since", "seen by", "marks", *SHAPES)
KEYWORDS: dict[str, tuple[str, ...]] = dict.fromkeys(get_args(BlockKind), _ALWAYS) | {
    "figure": (*_ALWAYS, *_VIEW),
    "excerpt": ("game", "from", "to", "caption", "notes", "map", "crop", "seen by"),
    "unit": (*_ALWAYS, "unit"),
    "formation": (*_ALWAYS, "formation"),
}
REQUIRED_KEYWORDS = {
    "figure": ("at",),
    "excerpt": ("from", "to"),
    "combat": ("at",),
    "unit": ("unit",),
    "formation": ("formation",),
}
_FIELDS = {"from": "first", "to": "at", "seen by": "seen_by"}
"""The keywords whose fields have other names."""

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(
    rf"\(\s*(-?\d{{1,9}})\s*,\s*(-?\d{{1,9}})\s*,\s*({_STRING})\s*\)|{_STRING}|“[^“”]*”|[^\s,]+"
)


class Block(Struct, frozen=True, omit_defaults=True):
    """A fenced block of an article: a figure, an excerpt, a chart or a table from a game."""

    kind: BlockKind
    game: str
    figure: Figure
    """Its step is an excerpt's last. A chart or a table runs up to it or, with none, to the end."""
    caption: str = ""
    first: StepId | None = None
    unit: str = ""
    notes: bool = True
    """Whether an excerpt shows the game's annotations."""
    formation: str = ""


class BlockError(UnreadableError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line
        """Counted from the opening fence, which is 0."""


def _string(token: str) -> str:
    if token.startswith("“") and token.endswith("”"):
        return token[1:-1]
    try:
        return msgspec.json.decode(token, type=str) if token.startswith('"') else token
    except msgspec.DecodeError:
        raise UnreadableError(f"{quoted(token)} needs a quotation mark at each end.") from None


def _shape(kind: Any, value: str) -> Shape:
    tokens = list(_TOKEN.finditer(value))
    colour: Any = tokens.pop(0)[0].lower() if tokens and tokens[0][0].lower() in COLOURS else "red"
    text = ""
    if kind == "label":
        if len(tokens) != 2:
            raise UnreadableError('Write a label as its place and its words: 1512 "The farm".')
        text = _string(tokens.pop()[0])
    if len(tokens) < (fewest := FEWEST_PLACES.get(kind, 1)):
        raise UnreadableError(f"Give {fewest} or more hexes after “{kind}:”.")
    places = tuple(
        Point(_string(each[3]), int(each[1]), int(each[2])) if each[3] else _string(each[0])
        for each in tokens
    )
    return Shape(kind, places, colour, text)


def _crop(value: str) -> tuple[float, ...]:
    try:
        crop = tuple(map(float, value.replace(",", " ").split()))
    except ValueError:
        crop = ()
    if len(crop) != 4 or not all(map(math.isfinite, crop)) or min(crop[2:]) <= 0:
        raise UnreadableError("A crop is four numbers: left, top, width and height.")
    return crop


def _choice(kind: str, word: str, choices: tuple[str, ...]) -> str:
    if word.lower() not in choices:
        raise unknown_word(kind, word, choices)
    return word.lower()


def _value(word: str, value: str) -> object:
    if word == "crop":
        return _crop(value)
    if word == "overlays":
        names = value.replace(",", " ").split()
        return tuple(_choice("an overlay", name, get_args(Overlay)) for name in names)
    if word in ("marks", "notes"):
        return _choice("an answer", value, ("yes", "no")) == "yes"
    return _string(value) if word in ("map", "unit", "formation", "seen by") else value


def read_block(kind: Any, body: str) -> Block:
    said: dict[str, Any] = {}
    shapes = []
    for number, line in enumerate(body.split("\n"), 1):
        if not line.strip():
            continue
        name, colon, value = (part.strip() for part in line.partition(":"))
        try:
            if not colon:
                raise UnreadableError("Each line of a block is a word, a colon and a value.")
            word = _choice(f"a line of this {kind} block", " ".join(name.split()), KEYWORDS[kind])
            if word in SHAPES:
                shapes.append(_shape(word, value))
            elif word in said:
                raise UnreadableError(f"This block already has a “{word}:” line. Keep one.")
            elif value:
                said[word] = _value(word, value)
        except UnreadableError as error:
            raise BlockError(number, str(error)) from error
    for word in ("game", *REQUIRED_KEYWORDS.get(kind, ())):
        if word not in said:
            raise BlockError(0, f"This {kind} block needs its “{word}:” line.")
    fields: dict[str, Any] = {"at": "", "shapes": tuple(shapes)}
    fields |= {_FIELDS.get(word, word): value for word, value in said.items()}
    figure = {name: fields.pop(name) for name in Figure.__struct_fields__ if name in fields}
    return Block(kind, figure=Figure(**figure), **fields)


def _in_quotes(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _word(text: str) -> str:
    plain = re.fullmatch(r"[\w./-]*", text) and text.lower() not in COLOURS
    return text if plain else _in_quotes(text)


def _place(place: Hex | Point) -> str:
    if isinstance(place, Point):
        return f"({place.x}, {place.y}, {_in_quotes(place.map)})"
    return _word(place) or '""'


def _lines(block: Block) -> Iterator[tuple[str, str]]:
    figure = block.figure
    yield from (("game", block.game), ("from", block.first or ""))
    yield from (("to", figure.at), ("at", figure.at))
    yield from (("unit", _word(block.unit)), ("map", _word(figure.map)))
    yield "formation", _word(block.formation)
    yield "crop", " ".join(f"{round(each, 1):.10g}" for each in figure.crop or ())
    yield from (("overlays", ", ".join(figure.overlays)), ("since", figure.since or ""))
    yield "seen by", _word(figure.seen_by)
    yield from (("marks", "" if figure.marks else "no"), ("notes", "" if block.notes else "no"))
    for shape in figure.shapes:
        text = [_in_quotes(shape.text)] if shape.kind == "label" else []
        yield shape.kind, " ".join((shape.colour, *map(_place, shape.places), *text))
    yield "caption", " ".join(block.caption.split())


def write_block(block: Block) -> str:
    lines = (
        re.sub(r"[\r\n]", " ", f"{word}: {value}")
        for word, value in _lines(block)
        if value and word in KEYWORDS[block.kind]
    )
    return "\n".join((f"```{block.kind}", *lines, "```"))
