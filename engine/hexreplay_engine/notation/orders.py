"""Orders: what a line says, before the board has been asked which units it means.

None is changed once it is made. They are not frozen only because that makes them slow to build.
"""

from dataclasses import dataclass
from typing import TypeAlias

from hexreplay_engine.model.events import Event
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Place


@dataclass(slots=True, unsafe_hash=True)
class UnitName:
    """A way of pointing at units: a hex, words that must all fit, or both."""

    hex: Hex = ""
    words: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((*self.words, self.hex)).strip()


@dataclass(slots=True, unsafe_hash=True)
class Support:
    """An order's supporting units or points, of one kind."""

    kind: str
    units: tuple[UnitName, ...] = ()
    points: int = 0


@dataclass(slots=True, unsafe_hash=True)
class RollOrder:
    """A roll of the dice, as a log states it."""

    dice: tuple[int, ...]
    purpose: str = ""
    served: bool = False
    """Rolled by a dice server."""


@dataclass(slots=True, unsafe_hash=True)
class AttackParts:
    """What follows the semicolons of an attack."""

    support: tuple[Support, ...] = ()
    rolls: tuple[RollOrder, ...] = ()
    table: str = ""
    result: str = ""
    odds: str = ""
    combat: int | None = None
    """The attack that loose parts belong to, where a later message has named it again."""


@dataclass(slots=True, unsafe_hash=True)
class Attack:
    """An order to attack, with any support, roll and result on its line."""

    kind: str
    attackers: tuple[UnitName, ...]
    defenders: tuple[UnitName, ...]
    parts: AttackParts


@dataclass(slots=True, unsafe_hash=True)
class Move:
    """An order to move, retreat, advance, enter or exit."""

    how: str
    units: tuple[UnitName, ...]
    path: tuple[Hex, ...]
    by_ends: tuple[int, ...] = ()
    rolls: tuple[RollOrder, ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Placement:
    """An order to place a counter."""

    side: str
    factors: str
    type: str
    designation: str
    place: Place
    values: tuple[tuple[str, str], ...] = ()


@dataclass(slots=True, unsafe_hash=True)
class Heading:
    """A line that begins a turn or a phase."""

    turn: int | None
    side: str
    phase: str
    option: str = ""


@dataclass(slots=True, unsafe_hash=True)
class UnitChange:
    """An order to eliminate, reduce or restore units, or to set one of the title's markers."""

    verb: str
    units: tuple[UnitName, ...]
    on: bool = True


@dataclass(slots=True, unsafe_hash=True)
class TitleAction:
    """One of a title's own actions; or, with a box, the sending of units to it."""

    verb: str
    detail: str = ""
    units: tuple[UnitName, ...] = ()
    where: tuple[str, ...] = ()
    rolls: tuple[RollOrder, ...] = ()
    outcome: str = ""
    box: str = ""


Order: TypeAlias = (
    Attack | AttackParts | Move | Placement | Heading | UnitChange | TitleAction | RollOrder | Event
)
"""A line that names no unit and needs nothing from the board is read straight into its event."""


def names_in(order: Order) -> tuple[UnitName, ...]:
    """Return every name of a unit in an order."""
    match order:
        case Move() | UnitChange() | TitleAction():
            return order.units
        case Attack():
            return (*order.attackers, *order.defenders, *names_in(order.parts))
        case AttackParts():
            return tuple(name for given in order.support for name in given.units)
    return ()
