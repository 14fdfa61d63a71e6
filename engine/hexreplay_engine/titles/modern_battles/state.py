"""What the standard rules remember, and the questions that a title answers in its own way."""

from abc import abstractmethod
from collections import Counter as Tally
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.modern_battles.factors import Factors, read_factors

_OF_UNITS = (
    ev.Moved,
    ev.Placed,
    ev.Eliminated,
    ev.Marked,
    ev.Flipped,
    ev.Concealed,
    ev.Stacked,
    ev.TraitsChanged,
)
_OF_THE_GROUND = (ev.TerrainStated, ev.GroundMarked)


class ResultEffect(NamedTuple):
    """What a result does to one unit: hexes of retreat, or destruction."""

    retreat: int = 0
    destroyed: bool = False


UNHARMED = ResultEffect()
DESTROYED = ResultEffect(destroyed=True)


@dataclass
class ModernBattlesPhaseState:
    """What has happened in the phase under way."""

    opening: Board
    table: str = ""
    moved: set[PieceId] = field(default_factory=set)
    entered: Tally[Hex] = field(default_factory=Tally)
    displaced: set[PieceId] = field(default_factory=set)
    advanced: set[PieceId] = field(default_factory=set)


class ModernBattlesState(GameState):
    """A Modern Battles game in progress. A title overrides what its own rules change."""

    one_table_a_phase = True

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.phase = ModernBattlesPhaseState(self.board)
        self.shaken: dict[str, set[PieceId]] = {side: set() for side in setup.title.sides}
        """Units that were driven back in their own side's last combat phase."""
        self.worked_out: dict[str, dict[Any, Any]] = {side: {} for side in setup.title.sides}
        self._declaring: tuple[ev.CombatDeclared, Combat] | None = None

    def invalidate(self, *sides: str) -> None:
        """Drop what was worked out from where these sides' units stood."""
        for side in sides:
            self.worked_out[side] = {}

    # Units

    def on_map(self, side: str) -> list[Piece]:
        known = self.worked_out[side]
        if "units" not in known:
            known["units"] = super().on_map(side)
        units: list[Piece] = known["units"]
        return units

    def factors(self, unit: Piece) -> Factors:
        return read_factors(unit.counter.factors)

    def exerts_zone(self, unit: Piece) -> bool:
        return True

    def zone(self, side: str) -> frozenset[Hex]:
        known = self.worked_out[side]
        if "zone" not in known:
            units = filter(self.exerts_zone, self.on_map(side))
            openings = self.ground.openings
            known["zone"] = frozenset[Hex]().union(*[openings[unit.hex] for unit in units])
        zone: frozenset[Hex] = known["zone"]
        return zone

    def controllers(self, label: Hex, side: str, board: Board | None = None) -> list[Piece]:
        """The enemies of a side whose zones cover a hex."""
        stacks = (board or self.board).stacks
        return [
            unit
            for other in self.ground.grid.neighbours[label]
            if other in stacks
            for unit in (board or self.board).at(other)
            if unit.side != side and self.exerts_zone(unit)
            if label in self.ground.open_from(other)
        ]

    def adjacent_enemies(self, unit: Piece, board: Board | None = None) -> list[Piece]:
        """The enemies next to a unit, whether or not their zones reach it."""
        around = map((board or self.board).at, self.ground.grid.neighbours[unit.hex])
        return [each for stack in around for each in stack if each.side != unit.side]

    def holds_ground(self, unit: Piece) -> bool:
        """Whether enemies are kept out of the unit's hex."""
        return True

    def blockers(self, label: Hex, side: str) -> list[Piece]:
        if label not in self.board.stacks:
            return []
        return [u for u in self.board.at(label) if u.side != side and self.holds_ground(u)]

    # Movement

    def allowance(self, unit: Piece) -> tuple[int, str]:
        """Movement points this phase, and the rule that reduced them, if any did."""
        return self.factors(unit).movement, ""

    def allowance_basis(self, unit: Piece) -> tuple[Basis, ...]:
        """What a reduced allowance rests on, besides the map."""
        return ()

    def special_costs(self, unit: Piece) -> tuple[tuple[str, float], ...]:
        """Kinds of terrain that cost this unit something other than the chart says."""
        return ()

    def tolls(self, side: str) -> dict[Hex, int]:
        """Extra points that a side pays to enter certain hexes."""
        return {}

    def bridged(self, side: str) -> frozenset[str]:
        """Hexsides that a side can cross as if by a bridge, beyond the map's own bridges."""
        return frozenset()

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        """What forbids a unit one step, other than enemies and their zones."""
        if self.ground.prohibited(here, there):
            message = f"{unit.counter.name} went from {here} to {there}, which no unit may do."
            rule = "7.72" if how in ("retreat", "displace") else "5.4"
            return Fault(message, unit.id, (self.ground.basis,), rule)
        return None

    def moves_overland(self, unit: Piece) -> bool:
        return True

    def due(self, force: Force) -> int | None:
        """The turn from which a force may arrive; None if nothing has yet called for it."""
        return force.turn

    def expected(self, unit: Piece, label: Hex) -> tuple[bool, bool]:
        if not (force := self.entry_terms(unit)):
            return True, True
        turn = self.due(force)
        return turn is not None and turn <= max(self.board.turn, 1), self.within(label, force.areas)

    def entry_terms(self, unit: Piece) -> Force | None:
        listed = self.setup.roster.get(unit.id)
        return listed.force if listed else None

    # Combat

    def must_attack(self, unit: Piece) -> bool:
        """Whether standing in an enemy zone obliges the unit to fight."""
        return True

    def strength(self, unit: Piece, combat: Combat) -> tuple[int, list[str], list[Basis]]:
        """What a unit adds to an attack, with what changed it and what that rests on."""
        return self.factors(unit).attack, [], []

    def has_cover(self, unit: Piece) -> bool:
        return True

    def tables(self, side: str) -> tuple[str, ...]:
        """The combat tables that a side may ever use."""
        return ("Active", "Mobile")

    def about_to_declare(self, event: ev.CombatDeclared) -> Combat:
        """Return the combat that an event would declare, built once for all the rules."""
        if not self._declaring or self._declaring[0] is not event:
            self._declaring = event, self.declared(event)
        return self._declaring[1]

    def participants(self, combat: Combat) -> list[Piece]:
        return [self.unit(unit) for unit in (*combat.attackers, *combat.units("barrage"))]

    def only_support(self, combat: Combat) -> bool:
        """Whether artillery and aircraft make the attack with no other unit."""
        return all(self.factors(unit).artillery for unit in self.participants(combat))

    @property
    def table_rule(self) -> str:
        """Mukden's 15.0 takes the place of the standard rule on choosing a table."""
        return "7.62" if self.one_table_a_phase else "15.0"

    @abstractmethod
    def compute_odds(self, combat: Combat) -> CombatOdds: ...

    def read_result(self, combat: Combat) -> tuple[str, list[Basis]] | None:
        """The result that the chart gives for the roll, if every table it could be agrees."""
        sums = combat.computed_odds
        if combat.roll is None or sums.column is None:
            return None
        cells = [self.charts[table].cell(combat.roll, sums.column) for table in sums.tables]
        known = [cell for cell in cells if cell]
        if not known or len(known) < len(cells) or len({cell.value for cell in known}) > 1:
            return None
        return known[0].value, [*sums.rests_on, *(Basis("", cell.provenance) for cell in known)]

    def effect_on(self, unit: Piece, combat: Combat, effect: ResultEffect) -> ResultEffect:
        """What a result does to this unit, given what it would do to an ordinary one."""
        return effect

    def loss(self, unit: Piece, combat: Combat) -> ev.Event:
        """What becomes of a unit that combat destroys."""
        return ev.Eliminated(unit.id, combat=combat.number)

    def displaceable(self, unit: Piece) -> bool:
        """False for a unit that is destroyed where another would be pushed aside."""
        return True

    def attacks_at_once(self, event: ev.CombatDeclared) -> bool:
        """Whether this attack is one that is made outside the combat phase."""
        return False

    def air_rule(self, combat: Combat, spent: int) -> str:
        """The rule that spending too many points breaks, if it is not the standard one."""
        return ""

    def air_points(self, side: str) -> int | None:
        """Ground support for each combat phase of this turn; None if there is no schedule."""
        if self.setup.custom:
            return None
        schedule = self.scenario.air.get(side, ())
        return schedule[self.board.turn - 1] if 0 < self.board.turn <= len(schedule) else 0
