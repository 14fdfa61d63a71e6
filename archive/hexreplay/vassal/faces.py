"""What a VASSAL piece is called and what it shows, worked out from its traits and properties."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from hexreplay.vassal import traits as tr
from hexreplay.vassal.expressions import ExpressionError, Lookup, evaluate, is_script, parse_int
from hexreplay.vassal.markup import is_html, label_lines
from hexreplay.vassal.sequence_encoding import split
from hexreplay_engine import limits
from hexreplay_engine.model.pieces import Piece

MOST_LOOKUPS = 5000
"""For one piece. Properties that are defined by each other can multiply the work without end."""


class FaceImage(NamedTuple):
    name: str
    x: int = 0
    y: int = 0
    scale: float = 1


class FaceText(NamedTuple):
    lines: tuple[str, ...]
    style: tr.Label


class Rotation(NamedTuple):
    """Turns all that is drawn before it about the piece's centre, clockwise."""

    angle: float


FacePart: TypeAlias = FaceImage | FaceText | Rotation | tr.MovedFlag | tr.Outline | tr.Border


class Face(NamedTuple):
    """What a piece shows and is called."""

    name: str
    parts: tuple[FacePart, ...]
    """In the order in which they are drawn."""
    stacks: bool
    back: str
    """The picture that an opponent sees while the piece is face down."""
    layer: str
    """The value of the property that was asked for, which says what it lies over and under."""
    outside: tuple[str, ...]
    """The properties that it needed and does not have itself."""

    @property
    def images(self) -> list[str]:
        return [part.name for part in self.parts if isinstance(part, FaceImage)]


class _Properties:
    """A piece's properties. The outermost trait that has one wins, and ``outside`` comes last."""

    def __init__(self, traits: tuple[str, ...], states: tuple[str, ...], outside: Lookup) -> None:
        self.traits = [
            (trait, states[at] if at < len(states) else "") for at, trait in tr.read_traits(traits)
        ]
        self.asked: dict[str, None] = {}
        self._outside = outside
        self._open: set[str] = set()
        self._lookups = 0

    def get(self, name: str) -> str | None:
        self._lookups += 1
        if name in self._open or self._lookups > MOST_LOOKUPS or len(self._open) > 30:
            raise ExpressionError
        self._open.add(name)
        try:
            for at, (trait, state) in enumerate(self.traits):
                if (value := self._own(name, at, trait, state)) is not None:
                    return value
        finally:
            self._open.remove(name)
        self.asked[name] = None
        return self._outside(name)

    def _own(self, name: str, at: int, trait: tr.Trait, state: str) -> str | None:
        match trait:
            case tr.Marker() if name in trait.names:
                return "".join(split(state, trait.delimiter)[trait.names.index(name) :][:1])
            case tr.Dynamic() if name == trait.name:
                return state
            case tr.Calculated() if name == trait.name:
                return evaluate(trait.expression, self.get)
            case tr.Layer() if name.startswith(f"{trait.name}_"):
                return self._of_layer(name[len(trait.name) + 1 :], trait, state)
            case tr.Label() if name == trait.property:
                return self.label(at)
            case tr.Rotator() if name == f"{trait.name}_Facing":
                return str(tr.int_or(state) + 1 if trait.facings > 1 else 1)
            case tr.Rotator() if name == f"{trait.name}_Degrees":
                return str(round(abs(_clockwise(trait, state))) % 360)
            case tr.MovedFlag() if name == "Moved":
                return state or "false"
            case tr.Mask() if name == "ObscuredToOthers":
                return str(not state.startswith("null")).lower()
            case tr.BasicName() | tr.Basic() if name in ("BasicName", "LocalizedBasicName"):
                return trait.name
            case tr.Basic() if name in ("PieceName", "LocalizedPieceName"):
                return self.name()
            case tr.Basic():
                return tr.basic_state(state)[1].get(name)
        return None

    def _of_layer(self, what: str, layer: tr.Layer, state: str) -> str | None:
        if what == "Active":
            return str(_saved_level(layer, state) > 0).lower()
        if what not in ("Level", "Name", "Image"):
            return None
        level = self.level(layer, state)
        if what == "Level":
            return str(level)
        chosen = layer.names if what == "Name" else layer.images
        return chosen[level - 1].strip("+") if level > 0 else ""

    def level(self, layer: tr.Layer, state: str) -> int:
        """From 1, and negative while the layer is switched off."""
        saved = _saved_level(layer, state)
        if not (follows := layer.follows):
            return saved
        name = follows.strip("$")
        try:
            text = evaluate(follows, self.get) if is_script(follows) else self.get(name)
        except ExpressionError:
            return saved
        if (value := parse_int(text) if text else layer.first_value) is None:
            return saved
        level = min(max(value - layer.first_value + 1, 1), len(layer.images))
        return level if saved > 0 else -level

    def holds(self, name: str) -> bool:
        return self.get(name) not in (None, "", "false", "0")

    def _filled(self, template: str, fallback: str, **values: Callable[[], str]) -> str:
        try:
            return evaluate(template, lambda n: values[n]() if n in values else self.get(n))
        except ExpressionError:
            return fallback

    def label(self, at: int) -> str:
        """Empty if it cannot be worked out, since the expression itself would tell nothing."""
        style, state = self.traits[at]
        assert isinstance(style, tr.Label)
        template = state.strip().replace(f"${style.property}$", "")
        return self._filled(template, "", PieceName=lambda: self.name(at + 1))

    def name(self, first: int = 0) -> str:
        """As the traits from one inward make it."""
        name = self.get("BasicName") or ""
        for at in reversed(range(first, len(self.traits))):
            trait, state = self.traits[at]
            if isinstance(trait, tr.Layer) and (level := self.level(trait, state)) > 0:
                name = _renamed(name, trait.names[level - 1])
            elif isinstance(trait, tr.Label) and (state.strip() or trait.always_formats):
                name = self._labelled(name, trait, self.label(at))
        return name

    def _labelled(self, name: str, style: tr.Label, label: str) -> str:
        words = " ".join(label_lines(label)) if is_html(label) else label
        return self._filled(style.name_format, name, pieceName=lambda: name, label=lambda: words)

    def parts(self) -> Iterator[FacePart]:
        for at in reversed(range(len(self.traits))):
            trait, state = self.traits[at]
            match trait:
                case tr.Basic() if trait.image.strip():
                    yield FaceImage(trait.image)
                case tr.Layer() if (level := self.level(trait, state)) > 0 and self._shows(trait):
                    if (image := trait.images[level - 1]).strip():
                        yield FaceImage(image, trait.x, trait.y, trait.scale)
                case tr.Label() if lines := label_lines(self.label(at)):
                    yield FaceText(lines, trait)
                case tr.Rotator() if angle := _clockwise(trait, state) % 360:
                    yield Rotation(angle)
                case tr.MovedFlag() if state == "true":
                    yield trait
                case tr.Outline():
                    yield trait
                case tr.Border() if self._outlined(trait):
                    yield trait

    def _shows(self, layer: tr.Layer) -> bool:
        try:
            return not layer.only_if or self.holds(layer.only_if) == layer.only_if_true
        except ExpressionError:
            return True

    def _outlined(self, border: tr.Border) -> bool:
        try:
            met = sum(map(self.holds, border.conditions))
        except ExpressionError:
            return False
        if len(border.conditions) < 2:
            return met == len(border.conditions)
        return met in {"OR": (1, 2), "XOR": (1,), "NOR": (0,)}.get(border.mode, (2,))


def _saved_level(layer: tr.Layer, state: str) -> int:
    return min(tr.int_or(state.partition(";")[0], -1), len(layer.images))


def _renamed(name: str, level_name: str) -> str:
    first, *rest = split(level_name, "+")
    return (first + name if first else name + rest[0]) if rest else first or name


def _clockwise(rotator: tr.Rotator, state: str) -> float:
    if rotator.facings == 1:
        return -tr.float_or(state, 0)
    return 360 * tr.int_or(state) / rotator.facings


def read_face(
    traits: tuple[str, ...], states: tuple[str, ...], layer_property: str, outside: Lookup
) -> Face:
    """Work out a piece's face. ``outside`` gives its place's, zone's and module's properties."""
    own = _Properties(traits, states, outside)
    parts = tuple(own.parts())
    try:
        name, layer = own.name(), layer_property and own.get(layer_property)
    except ExpressionError:
        name = layer = ""
    images = (re.sub(r"\.\w{3,4}$", "", part.name) for part in parts if isinstance(part, FaceImage))
    return Face(
        name=name.strip() or next(images, "Unnamed piece"),
        parts=parts,
        stacks=next((each.stacks for each, _ in own.traits if isinstance(each, tr.Stacking)), True),
        back=next((each.back for each, _ in own.traits if isinstance(each, tr.Mask)), ""),
        layer=layer or "",
        outside=tuple(own.asked),
    )


@lru_cache(maxsize=2 * limits.PIECES.most)
def own_face(traits: tuple[str, ...], states: tuple[str, ...], layer_property: str = "") -> Face:
    """Return the face with no property from outside the piece. Most pieces need none."""
    return read_face(traits, states, layer_property, lambda _: None)


def face_of(piece: Piece) -> Face:
    return own_face(piece.counter.traits, piece.states)
