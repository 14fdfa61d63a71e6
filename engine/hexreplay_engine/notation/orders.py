"""Orders: what a line says, before the board has been asked which units it means."""

from dataclasses import dataclass
from typing import TypeAlias

from hexreplay_engine.events import Event
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Place


@dataclass(frozen=True)
class Name:
    """A way of pointing at units: a hex, words that must all fit, or both."""

    hex: Hex = ""
    words: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((*self.words, self.hex)).strip()


@dataclass(frozen=True)
class Support:
    kind: str
    units: tuple[Name, ...] = ()
    points: int = 0


@dataclass(frozen=True)
class Roll:
    dice: tuple[int, ...]
    purpose: str = ""
    served: bool = False
    """Rolled by a dice server."""


@dataclass(frozen=True)
class Parts:
    """What follows the semicolons of an attack."""

    support: tuple[Support, ...] = ()
    rolls: tuple[Roll, ...] = ()
    table: str = ""
    result: str = ""
    odds: str = ""
    combat: int | None = None
    """The attack that loose parts belong to, where a later message has named it again."""


@dataclass(frozen=True)
class Attack:
    kind: str
    attackers: tuple[Name, ...]
    defenders: tuple[Name, ...]
    parts: Parts


@dataclass(frozen=True)
class Move:
    how: str
    units: tuple[Name, ...]
    path: tuple[Hex, ...]
    by_ends: tuple[int, ...] = ()
    rolls: tuple[Roll, ...] = ()


@dataclass(frozen=True)
class Placement:
    side: str
    factors: str
    type: str
    designation: str
    place: Place
    values: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Heading:
    turn: int | None
    side: str
    phase: str
    option: str = ""


@dataclass(frozen=True)
class Change:
    """eliminate, reduce, restore, or one of the title's markers."""

    verb: str
    units: tuple[Name, ...]
    on: bool = True


@dataclass(frozen=True)
class Deed:
    """One of a title's own actions; or, with a box, the sending of units to it."""

    verb: str
    detail: str = ""
    units: tuple[Name, ...] = ()
    where: tuple[str, ...] = ()
    rolls: tuple[Roll, ...] = ()
    outcome: str = ""
    box: str = ""


Order: TypeAlias = Attack | Parts | Move | Placement | Heading | Change | Deed | Roll | Event
"""A line that names no unit and needs nothing from the board is read straight into its event."""


def names_in(order: Order) -> tuple[Name, ...]:
    match order:
        case Move() | Change() | Deed():
            return order.units
        case Attack():
            return (*order.attackers, *order.defenders, *names_in(order.parts))
        case Parts():
            return tuple(name for given in order.support for name in given.units)
    return ()
