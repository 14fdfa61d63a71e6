"""Counters, and the places where they can be."""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.provenance import Provenance

PieceId: TypeAlias = str
Status: TypeAlias = Literal["on_map", "waiting", "eliminated", "exited"]
Kind: TypeAlias = Literal["unit", "marker"]
Concealment: TypeAlias = Literal["", "masked", "invisible"]


class Point(Struct, frozen=True, tag="point", gc=False, cache_hash=True):
    """A pixel of a named map, as VASSAL records it."""

    map: str
    x: int
    y: int


class OffMap(Struct, frozen=True, tag="off", omit_defaults=True):
    """A place off the map: waiting, eliminated or exited, perhaps in a named box."""

    status: Literal["waiting", "eliminated", "exited"]
    box: str = ""
    """A named holding box, such as a reserve or an air display."""


Place: TypeAlias = Hex | Point | OffMap

WAITING = OffMap("waiting")
ELIMINATED = OffMap("eliminated")
EXITED = OffMap("exited")


class Counter(Struct, frozen=True, omit_defaults=True, gc=False):
    """What is printed on a piece."""

    id: PieceId
    side: str = ""
    type: str = ""
    factors: str = ""
    """As printed, such as ``4-3-12``; empty when unknown."""
    reduced: tuple[str, ...] = ()
    """The factors after each lost step, where they are known."""
    designation: str = ""
    provenance: Provenance = Provenance.SUPPLIED
    type_provenance: Provenance = Provenance.SUPPLIED
    traits: tuple[str, ...] = ()
    """A VASSAL piece's trait definitions, outermost first."""
    values: tuple[tuple[str, str], ...] = ()
    """Whatever else is on it, such as its range, under the title's names."""

    def value(self, name: str) -> str:
        return next((text for each, text in self.values if each == name), "")

    @property
    def number(self) -> str:
        """Tells like units apart. It is hexreplay's own, and is on no printed counter."""
        return self.id.rpartition("-")[2]

    @property
    def name(self) -> str:
        kind = self.type[:1].upper() + self.type[1:]
        name = self.designation or f"{kind or 'Unit'} {self.number}"
        if "(" in self.factors:
            return f"{name} [{self.factors}]"
        return f"{name} ({self.factors})" if self.factors else name


class Piece(Struct, frozen=True, gc=False):
    """A counter at one moment of a game."""

    counter: Counter
    place: Place
    face: int = 0
    """Steps of strength lost."""
    markers: tuple[str, ...] = ()
    concealment: Concealment = ""
    owner: str = ""
    """The side or player who can see the piece while it is concealed."""
    states: tuple[str, ...] = ()
    """The state of each of the counter's traits."""

    # These follow from the above. They are fields because the rules read them all the time.
    id: PieceId = ""
    side: str = ""
    type: str = ""
    hex: Hex = ""
    """The label of the piece's hex; empty if it is not in one."""

    def __post_init__(self) -> None:
        force_setattr(self, "id", self.counter.id)
        force_setattr(self, "side", self.counter.side)
        force_setattr(self, "type", self.counter.type)
        force_setattr(self, "hex", self.place if isinstance(self.place, str) else "")

    @property
    def name(self) -> str:
        return self.counter.name

    @property
    def status(self) -> Status:
        return self.place.status if isinstance(self.place, OffMap) else "on_map"

    @property
    def factors(self) -> str:
        faces = (self.counter.factors, *self.counter.reduced)
        return faces[self.face] if self.face < len(faces) else ""

    def restated(self, changes: tuple[tuple[int, str], ...]) -> "Piece":
        return replace(self, states=with_states(self.states, changes))


def with_states(states: tuple[str, ...], changes: tuple[tuple[int, str], ...]) -> tuple[str, ...]:
    """Return a piece's states, with those at some positions changed."""
    changed = list(states)
    for position, state in changes:
        changed[position] = state
    return tuple(changed)
