"""The facts of a game. These structs are the stored format: add fields with defaults, rename none.

An event says what happened and never why it was allowed. Events of one combat share its number.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import Concealment, Counter, PieceId, Place
from hexreplay_engine.model.provenance import Provenance

Deck: TypeAlias = Literal["", "face-up", "face-down"]
RollOrigin: TypeAlias = Literal["typed", "vassal", "dice-server", "machine"]


class Source(Struct, frozen=True, omit_defaults=True):
    file: str = ""
    line: int | None = None
    message: str = ""
    """Names a message within a mailbox."""
    log_step: int | None = None
    """The step of a VASSAL log, counted from 1."""


NOWHERE = Source()


# A game has a million of these and no cycles, so the garbage collector is spared them.
class Event(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    source: Source = NOWHERE
    derived: Provenance | None = None
    """Set when the log left this out and it was completed from data of this provenance."""
    combat: int | None = None


class Placed(Event, frozen=True):
    """A counter joins the game, on the map or off it."""

    counter: Counter
    place: Place
    states: tuple[str, ...] = ()


class Moved(Event, frozen=True):
    pieces: tuple[PieceId, ...]
    path: tuple[Place, ...]
    """The places entered, in order. The pieces end on top of the last."""
    how: str = "move"
    """move, enter, exit, retreat, displace, advance, or a title's own word."""
    by_ends: tuple[int, ...] = ()
    """Indices into the path of places that were reached by a route which the log does not give."""
    by: str = ""
    """The player who moved them, where the source says."""

    @property
    def hexes(self) -> list[Hex]:
        """The hexes of the path, without any place off the map."""
        return [place for place in self.path if isinstance(place, str)]


class Stacked(Event, frozen=True):
    """Pieces that share a place are put in this order, bottom first."""

    pieces: tuple[PieceId, ...]
    stack: str = ""
    """The source's own id for the stack."""
    deck: Deck = ""


class Eliminated(Event, frozen=True):
    piece: PieceId


class Flipped(Event, frozen=True):
    """A piece loses or regains steps of strength."""

    piece: PieceId
    face: int


class Marked(Event, frozen=True):
    piece: PieceId
    marker: str
    on: bool = True


class Concealed(Event, frozen=True):
    piece: PieceId
    concealment: Concealment
    owner: str = ""


class TraitsChanged(Event, frozen=True):
    piece: PieceId
    states: tuple[tuple[int, str], ...]
    """The position and new state of each trait that changed."""


class Restated(Event, frozen=True):
    """A later log writes a piece in another way, though nothing has happened to it in the game."""

    piece: PieceId
    states: tuple[str, ...]
    counter: Counter | None = None
    """Given if its traits are new, or its id in the source is."""


class TerrainStated(Event, frozen=True):
    where: tuple[Hex | Hexside, ...]
    terrain: str


class GroundMarked(Event, frozen=True):
    """A marker on a hex or hexside, such as a demolished bridge."""

    where: Hex | Hexside
    marker: str
    on: bool = True


class Panel(Struct, frozen=True, omit_defaults=True):
    """One board of a VASSAL map."""

    name: str
    column: int = 0
    row: int = 0
    reversed: bool = False


class MapLaid(Event, frozen=True):
    map: str
    panels: tuple[Panel, ...]


class TrackSet(Event, frozen=True):
    track: str
    value: int | str
    side: str = ""
    scope: str = ""
    """For a VASSAL property, the map or the ``map:zone`` that it belongs to."""


class PhaseBegan(Event, frozen=True):
    turn: int
    side: str
    """Empty for a phase that both sides share."""
    phase: str
    option: str = ""
    """What the player declared for the phase, such as a combat table."""


class CombatDeclared(Event, frozen=True):
    attackers: tuple[PieceId, ...]
    defenders: tuple[PieceId, ...]
    kind: str = "attack"
    table: str = ""
    odds: str = ""
    """The odds or column, if the log states them."""
    ground: tuple[Hex, ...] = ()
    """Hexes under attack that hold no unit, such as an empty fort."""


class SupportGiven(Event, frozen=True):
    kind: str
    pieces: tuple[PieceId, ...] = ()
    points: int = 0


class Rolled(Event, frozen=True):
    total: int
    origin: RollOrigin
    dice: tuple[int, ...] = ()
    """Each die, where the source gives more than one."""
    purpose: str = ""
    by: str = ""


class FacesShown(Event, frozen=True):
    """Dice that have pictures or words for faces. Only their module says what those are worth."""

    button: str
    faces: tuple[int, ...]
    """Each die's, counted from 0."""


class CombatResolved(Event, frozen=True):
    result: str


class Acted(Event, frozen=True):
    """An action that moves nothing, such as plotting a weapon or undoing a VASSAL step."""

    action: str
    pieces: tuple[PieceId, ...] = ()
    where: tuple[Hex | Hexside, ...] = ()
    detail: str = ""


class PointsAwarded(Event, frozen=True):
    side: str
    points: int
    reason: str = ""


class Said(Event, frozen=True):
    text: str
    author: str = ""
    report: bool = False
    """Written by a program rather than a person."""


class GameEnded(Event, frozen=True):
    result: str

    @property
    def conceded(self) -> bool:
        return any(word in self.result.lower() for word in ("conced", "resign", "abandon"))


Step: TypeAlias = tuple[Event, ...]
"""One action as a reader sees it. Step 0 is the position before play."""


def unsourced(event: Event) -> Event:
    return replace(event, source=NOWHERE)


def stated(step: Step) -> list[Event]:
    """The orders of a step as the players gave them: what repeated imports are compared by."""
    return [unsourced(event) for event in step if not event.derived and not isinstance(event, Said)]


_PIECES_IN: dict[type, Callable[[Any], tuple[PieceId, ...]]] = {
    **dict.fromkeys((Moved, Stacked, SupportGiven, Acted), attrgetter("pieces")),
    **dict.fromkeys(
        (Eliminated, Flipped, Marked, Concealed, TraitsChanged, Restated), lambda one: (one.piece,)
    ),
    Placed: lambda placed: (placed.counter.id,),
    CombatDeclared: lambda declared: declared.attackers + declared.defenders,
}


def pieces_in(event: Event) -> tuple[PieceId, ...]:
    return find(event) if (find := _PIECES_IN.get(type(event))) else ()
