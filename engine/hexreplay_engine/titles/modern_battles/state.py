"""What the standard rules remember, and the questions that a title answers in its own way."""

from collections import Counter as Tally
from dataclasses import dataclass, field

from hexreplay_engine.mechanics.hexsets import HexSet, passable
from hexreplay_engine.mechanics.positions import EXERTS_ZONE
from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.modern_battles.factors import Factors, read_factors


@dataclass
class ModernBattlesPhaseState:
    """What has happened in the phase under way."""

    opening: Board
    table: str = ""
    moved: set[PieceId] = field(default_factory=set)
    entered: Tally[Hex] = field(default_factory=Tally)
    displaced: set[PieceId] = field(default_factory=set)
    advanced: set[PieceId] = field(default_factory=set)
    have_attacked: set[PieceId] = field(default_factory=set)
    were_attacked: set[PieceId] = field(default_factory=set)


class ModernBattlesState(MechanicsState):
    """A Modern Battles game in progress. A title overrides what its own rules change."""

    one_table_a_phase = True

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.phase = ModernBattlesPhaseState(self.board)
        self.shaken: dict[str, set[PieceId]] = {side: set() for side in setup.title.sides}
        """Units that were driven back in their own side's last combat phase."""

    # Units

    def factors(self, unit: Piece) -> Factors:
        return read_factors(unit.counter.factors)

    def trace_zone(self, side: str) -> HexSet:
        return self.sets.spread(self.occupied(side, EXERTS_ZONE), passable(self.ground))

    # Movement

    def entered(self, event: ev.Moved) -> HexSet:
        """The hexes that the log gives for a move that is about to be made."""
        return self.facts(event, lambda state, move: state.sets.of(move.path))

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

    def barriers(self) -> frozenset[Hex]:
        """No ``barrier`` stops a march or an advance that keeps clear of these hexes."""
        return self.ground.barriers()

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        if self.ground.prohibited(here, there):
            what = f"went from {here} to {there}, which no unit may do."
            rule = "7.72" if how in ("retreat", "displace") else "5.4"
            return unit_fault(unit, what, self.by_the_map, rule)
        return None

    def moves_overland(self, unit: Piece) -> bool:
        return True

    def due(self, force: Force) -> int | None:
        """The turn from which a force may arrive; None if nothing has yet called for it."""
        return force.turn

    def is_due(self, unit: Piece) -> bool:
        turn = self.due(force) if (force := self.terms(unit)) else 0
        return turn is not None and turn <= max(self.board.turn, 1)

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

    def participants(self, combat: Combat) -> list[Piece]:
        return list(map(self.unit, combat.attackers + combat.units("barrage")))

    def only_support(self, combat: Combat) -> bool:
        """Whether artillery and aircraft make the attack with no other unit."""
        if combat.attackers and not self.factors(self.unit(combat.attackers[0])).artillery:
            return False
        return all(self.factors(unit).artillery for unit in self.participants(combat))

    def hexes_retreated(self, combat: Combat, unit: PieceId) -> int:
        trail = combat.trails.get(unit)
        return self.ground.grid.distance(combat.start[unit], trail[-1]) if trail else 0

    @property
    def table_rule(self) -> str:
        """Mukden's 15.0 takes the place of the standard rule on choosing a table."""
        return "7.62" if self.one_table_a_phase else "15.0"

    def harm_to(self, unit: Piece, combat: Combat, harm: int) -> int:
        """The hexes that a result sends this unit back, or ``LOSS``, given an ordinary unit's."""
        return harm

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
