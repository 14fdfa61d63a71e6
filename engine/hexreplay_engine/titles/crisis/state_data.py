"""What the rules remember, by how long they remember it."""

import math
import re
from collections import Counter as Tally
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData, StepSource
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import ISRAELI, CrisisCombatResult, Snafu


class Judgement(NamedTuple):
    """A yes or a no, with what it rests on. Where data is missing, the answer is the kind one."""

    holds: bool
    rests_on: tuple[Basis, ...] = ()
    gap: MissingData | None = None


class CrisisMoveProgress(Struct, frozen=True):
    """A unit's move so far in a phase."""

    allowance: int | None = None
    unaided: int | None = None
    """What it would be if no higher headquarters took the unit under its wing."""
    patron: PieceId = ""
    rests_on: tuple[Basis, ...] = ()
    gaps: tuple[MissingData, ...] = ()
    leader: PieceId = ""
    """The commander who has been with it all the way."""
    spent: float = 0
    exact: bool = True
    """False if a cost is missing, so that ``spent`` is only the least that it can be."""
    hexes: int = 0
    walked: bool = False
    bridged: bool = False
    halted: bool = False
    """It has entered an enemy zone."""
    done: str = ""
    """The rule by which it may move no more."""


class Action(Struct):
    """One of the title's actions, gathered from its events."""

    verb: str
    detail: str
    units: list[Piece]
    where: tuple[str, ...]
    mark: StepSource
    side: str
    roll: ev.Rolled | None = None
    reading: TableResult | MissingData | None = None
    outcome: str = ""

    @property
    def total(self) -> int:
        """The roll, with any modifier that the log states."""
        stated = re.search(r"[-+]\d$", self.detail)
        return (self.roll.total if self.roll else 0) + (int(stated[0]) if stated else 0)

    @property
    def place(self) -> str:
        return self.where[0] if self.where else ""

    @property
    def hits(self) -> int:
        return int(digits[0]) if (digits := re.match(r"\d", self.outcome)) else 0

    @property
    def rests_on(self) -> tuple[Basis, ...]:
        return self.reading.rests_on if isinstance(self.reading, TableResult) else ()


@dataclass
class PendingLoss:
    """Steps that some units must lose between them."""

    rule: str
    cause: str
    mark: StepSource
    units: list[PieceId]
    steps: int | None
    """None if they are all destroyed."""
    kind: Literal["plain", "attack", "defense", "antitank", "hits"] = "plain"
    combat: int | None = None
    rests_on: tuple[Basis, ...] = ()
    paid: int = 0
    infantry_first: bool = False
    dug_in_first: bool = False
    """For hits: the declared priority is infantry and antitank units that are not hasty."""
    attacker_picks: int | None = None
    """For hits: 1 if the attacker allocates the odd ones, 0 if the even ones."""

    @property
    def owed(self) -> float:
        return math.inf if self.steps is None else self.steps - self.paid


@dataclass
class Mission:
    """An air mission under way."""

    verb: str
    side: str
    planes: list[PieceId]
    cargo: list[PieceId]
    target: str
    """What is struck, in the log's words; empty for ground units."""
    where: tuple[str, ...]
    escorts: list[PieceId] = field(default_factory=list)
    interceptors: list[PieceId] = field(default_factory=list)
    detection: str | None = None
    ratings: dict[PieceId, int | None] = field(default_factory=dict)
    """Each unit's Air Combat Factor as it took off."""
    shots: list[tuple[PieceId, PieceId]] = field(default_factory=list)
    out: dict[PieceId, PieceId] = field(default_factory=dict)
    """Units that were aborted or destroyed, each with the aircraft that did it, if one did."""
    fired_on: set[PieceId] = field(default_factory=set)
    penalties: dict[PieceId, int] = field(default_factory=dict)
    bombed: set[PieceId] = field(default_factory=set)
    landed: list[PieceId] = field(default_factory=list)
    loss: PendingLoss | None = None

    @property
    def flying(self) -> list[PieceId]:
        return [plane for plane in self.planes if plane not in self.out]

    @property
    def hexes(self) -> list[Hex]:
        return [label for where in self.where for label in where.split("/")]

    @property
    def meets_mobile_sams(self) -> bool:
        return "*" in (self.detection or "") and self.side == ISRAELI


@dataclass
class CombatSide:
    """One side of a ground combat."""

    side: str
    units: list[PieceId]
    """Those that fight."""
    guns: list[PieceId] = field(default_factory=list)
    leader: PieceId = ""
    hq: PieceId = ""
    """The commanding headquarters, if the log names it."""
    able_hqs: list[PieceId] = field(default_factory=list)
    snafu: Snafu | None = None
    missions: list[Mission] = field(default_factory=list)
    unsupplied: set[PieceId] = field(default_factory=set)
    uncommanded: set[PieceId] = field(default_factory=set)
    reserves: list[PieceId] = field(default_factory=list)


@dataclass
class CrisisCombatState:
    """What the rules remember of one ground combat."""

    attack: CombatSide
    defense: CombatSide
    ambush: bool = False
    notes: list[str] = field(default_factory=list)
    rests_on: list[Basis] = field(default_factory=list)
    gaps: list[MissingData] = field(default_factory=list)
    favours: dict[PieceId, frozenset[PieceId]] = field(default_factory=dict)
    """The stacks that only a higher headquarters' one exception puts in command."""
    declared_odds: str = ""
    """As they stood before antitank fire and reserves, if the log states any."""
    modifier: int = 0
    """To the roll, as the odds were last worked out."""
    reserve_hq: PieceId = ""
    result: CrisisCombatResult = field(default_factory=CrisisCombatResult)
    advanced: set[PieceId] = field(default_factory=set)

    def party(self, side: str) -> CombatSide:
        return self.attack if side == self.attack.side else self.defense


@dataclass
class Ambush:
    """A commando's ambush, and how far it has got."""

    commando: PieceId
    hex: Hex
    sprung: bool = False
    fired: Literal["", "single", "doubled"] = ""


@dataclass
class Bridge:
    """A bridge over the Canal, and how far its marker has been turned."""

    equipment: PieceId
    kind: str
    builder: str
    side: str
    """Who holds it."""
    turned: int = 0
    """How often its marker has been rotated."""


class Wreck(NamedTuple):
    """A destroyed tank step that may be recovered."""

    hex: Hex
    side: str
    kind: str


@dataclass
class CrisisPhaseState:
    """What has happened in the phase under way."""

    starts: dict[PieceId, Hex] = field(default_factory=dict)
    engaged: frozenset[PieceId] = frozenset()
    """For a phase of combat, the units that began it in an enemy zone."""
    progress: dict[PieceId, CrisisMoveProgress] = field(default_factory=dict)
    favoured: dict[PieceId, frozenset[PieceId]] = field(default_factory=dict)
    """The one stack that each higher headquarters has put in command."""
    pending_losses: list[PendingLoss] = field(default_factory=list)
    title_actions: list[Action] = field(default_factory=list)
    antitank: set[PieceId] = field(default_factory=set)
    ambushers: set[PieceId] = field(default_factory=set)
    ambush: Ambush | None = None
    last_move: ev.Moved | None = None
    replaced: set[PieceId] = field(default_factory=set)
    rebuilt_tanks: Tally[Hex] = field(default_factory=Tally)
    awaited: list[str] = field(default_factory=list)
    """The types of the counters that a conversion is to put on the map."""
    awaited_at: Hex = ""
    entered: dict[PieceId, Hex] = field(default_factory=dict)
    released: list[str] = field(default_factory=list)
    israelis_across: bool = False
    golan_share: Fraction | None = None
    to_golan: set[PieceId] = field(default_factory=set)
    golan_pool: list[Piece] = field(default_factory=list)

    def done(self, verb: str) -> list[Action]:
        return [action for action in self.title_actions if action.verb == verb]


@dataclass
class CrisisTurnState:
    """What has happened in the player-turn under way."""

    moved: set[PieceId] = field(default_factory=set)
    fired: set[PieceId] = field(default_factory=set)
    committed: set[PieceId] = field(default_factory=set)
    breakthru: set[PieceId] = field(default_factory=set)
    """Units and headquarters that have the marker."""
    unclaimed: list[CrisisCombatState] = field(default_factory=list)
    """Breakthroughs whose stack the log has not named."""
    ferries: set[PieceId] = field(default_factory=set)
    towed_bridges: set[Hexside] = field(default_factory=set)
    airlanded: set[PieceId] = field(default_factory=set)
    withdrawn: float = 0
    """Egyptian brigades that have crossed back, four battalions counting as one."""
    attacked_with: set[PieceId] = field(default_factory=set)


@dataclass
class CrisisWarState:
    """What lasts from turn to turn."""

    last_in: dict[Hex, str] = field(default_factory=dict)
    hasty: set[PieceId] = field(default_factory=set)
    riders: dict[PieceId, PieceId] = field(default_factory=dict)
    """Each leg unit that is aboard a ground transport, with the transport."""
    boundaries: dict[str, tuple[Hex, ...]] = field(default_factory=dict)
    commands: dict[PieceId, str] = field(default_factory=dict)
    """The headquarters that Magen has taken over."""
    bridges: dict[Hexside, Bridge] = field(default_factory=dict)
    building: dict[PieceId, tuple[Hexside, int]] = field(default_factory=dict)
    """Bridge equipment that is under construction: where, and since which turn."""
    idle_until: dict[PieceId, int] = field(default_factory=dict)
    """The first turn on which a unit may move or come back."""
    bridgeheads: dict[Hex, tuple[str, Hex]] = field(default_factory=dict)
    """Each with its side, and the hex that its arrow points to."""
    bridges_lost: Tally[str] = field(default_factory=Tally)
    wrecks: list[Wreck] = field(default_factory=list)
    stocks: Tally[tuple[str, str]] = field(default_factory=Tally)
    """Replacements, by side and kind."""
    uncounted: set[tuple[str, str]] = field(default_factory=set)
    """Stocks that may have had more added than is known."""
    ruined_sites: set[Hex] = field(default_factory=set)
    naval_landings: int = 0
    released: set[str] = field(default_factory=set)
    in_play: set[PieceId] = field(default_factory=set)
    """Every unit that has been on the map."""
    dispatched: set[PieceId] = field(default_factory=set)
    """Units whose last move was as a Combat or Withheld Reserve."""
    golan_halved: int | None = None
    airlifts: dict[str, int] = field(default_factory=dict)
    """The half-day on which each side's began."""
    ceasefire: int = 0
    """The turn after which the game ends."""
    violations: int = 0
    holders: dict[str, str] = field(default_factory=dict)
    ground_losses: Tally[str] = field(default_factory=Tally)
    """In victory points, by the side that suffered them."""
    air_losses: Tally[str] = field(default_factory=Tally)
    warplane_losses: Tally[str] = field(default_factory=Tally)
    chits: dict[str, tuple[int, ...]] = field(default_factory=dict)
    achieved: set[tuple[str, int]] = field(default_factory=set)
    """Sudden-death conditions that stay met once they are."""
    solidarity: int = 0
    """The last turn for the attack that the Israelis have demanded."""
    sudden_winner: str = ""
    met: dict[str, frozenset[int]] = field(default_factory=dict)
    """The conditions that each side met as the last phase ended."""


@dataclass
class DefenceTrack:
    """A Radar or SAM Track, and where its marker stands."""

    boxes: tuple[str, ...] = ()
    """From the top down; empty if they are not known."""
    down: int = 0
    ceiling: int = 0
    """How many boxes are lost for good."""

    @property
    def box(self) -> str:
        return self.boxes[min(self.down, len(self.boxes) - 1)] if self.boxes else ""

    @property
    def shown(self) -> str:
        return self.box or (f"−{self.down}" if self.down else "full")

    @property
    def value(self) -> int | None:
        """The track's figure. A box that has only a shift keeps the last figure above it."""
        figures = [box for box in self.boxes[: self.down + 1] if box.isdecimal()]
        return int(figures[-1]) if figures else None

    @property
    def shift(self) -> int:
        return int(self.box[0]) if self.box.endswith("L") else 0

    def move(self, up: int) -> None:
        lowest = len(self.boxes) - 1 if self.boxes else self.down - min(up, 0)
        self.down = min(max(self.down - up, self.ceiling), lowest)

    def set_to(self, value: int) -> None:
        """Move the marker to a stated value. A track that the data lacks runs down by ones."""
        if str(value) not in self.boxes:
            self.boxes = tuple(map(str, range(min(value, 99) + self.down, -1, -1)))
        self.down = self.boxes.index(str(value)) if str(value) in self.boxes else 0
