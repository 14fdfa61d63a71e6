"""How a title is played on a table: its markers, its aftermaths, and what leaves no trace."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.titles import GameSetup

DESTROYED, AIR_STRIKE = "DES", "air strike"
"""Two kinds of marker that show an attack: on a hex with no unit, and from the air."""


class Marker(NamedTuple):
    """A marker that is put on the map, or taken off it."""

    step: int
    kind: str
    name: str
    where: Hex | Hexside
    unit: PieceId
    """The unit that it lies on, if any."""
    on: bool = True

    @property
    def hex(self) -> Hex:
        return self.where.partition("/")[0]

    def hexside(self, ground: MapState, terrain: str) -> Hexside:
        """Return its hexside. One that has snapped to a hex means that hex's side of a terrain."""
        if "/" in self.where:
            return self.where
        around = (
            h for h in ground.grid.neighbours[self.hex] if terrain in ground.between(self.hex, h)
        )
        return next((hexside(self.hex, each) for each in around), "")


class Omission(NamedTuple):
    """Something that scores, and that the log cannot show."""

    sides: tuple[str, ...]
    rule: str
    what: str


def passed_through(setup: GameSetup, rule: str, what: str) -> Omission:
    """Return the omission of hexes that score for being entered: a drag shows no path."""
    return Omission(
        setup.title.sides, rule, f"{what} that a unit crossed without being dropped there"
    )


@dataclass(frozen=True)
class Conventions:
    """What must be known of a title, beyond its rules, to read a game of it from drags."""

    longest_retreat: int = 4
    attacker_retreat: int = 0
    """The most hexes that a result can drive an attacker back."""
    pursuit: bool = False
    """Whether either victor may advance along the whole path of retreat."""
    overruns: bool = False
    """Whether a unit may attack in the course of its move, and then move on."""
    displaces: bool = True
    """Whether a retreat may push a friend aside."""
    several_hexes: bool = True
    """Whether one attack may be on several hexes."""
    support: tuple[str, ...] = ()
    defensive_support: tuple[str, ...] = ()
    """The kinds that move no counter, and so may have shifted a column unseen."""
    support_strength: Callable[[Piece, bool], int] | None = None
    """What a unit adds in attack, or else in defence, where the columns are differences."""
    unseen_shifts: bool = False
    """Whether any attack may have been shifted either way."""
    steps: Callable[[str], tuple[int, ...]] | None = None
    """The attacker's and the defender's steps that a result takes, in a title with steps."""
    no_effect: str = ""
    """The result that changes nothing on the table, if there is one."""
    escapes: str = ""
    """The type of unit that takes a loss by moving far away."""
    moves: tuple[str, ...] = ()
    """Other ways to move that look like an ordinary drag."""
    phase_rule: str = ""
    """The rule that keeps some units out of some movement phases."""
    compulsory_rule: str = ""
    rolled_phases: tuple[tuple[str, str], ...] = ()
    """Each side and phase that consists of one roll."""
    initiative: Callable[[Any], str] = lambda _state: ""
    """The side that can still become the first player, in a turn that has an Initiative phase."""
    aircraft: tuple[str, ...] = ()
    """The types of unit that hold no hex, wherever their counters are put."""
    inverted: str = ""
    """What a counter that is turned over means, if not a step lost."""
    markers: Mapping[str, str] = field(default_factory=dict)
    """Each kind of marker, with a regular expression for the words of its name."""
    carried: tuple[str, ...] = ()
    """The kinds that move with the unit that they lie on."""
    marker_events: Callable[[Any, Marker], Iterable[ev.Event]] = lambda _state, _marker: ()
    """What a marker means, in the title's notation."""
    replaced: tuple[str, ...] = ()
    """The types of unit whose counter gives way to a marker, and is then no loss."""
    besieger: Callable[[Any, Hex], str] = lambda _state, _label: ""
    """The side that must destroy what is in a hex before it can enter."""
    omissions: Callable[[GameSetup, Collection[str]], Iterable[Omission]] = lambda *_: ()
    """What the score must leave out, given the kinds of marker that the players used."""
