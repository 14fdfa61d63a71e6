"""The Suez Canal and the Engineer who bridges it: section 11."""

from dataclasses import dataclass

from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI, ChineseFarmSpecialRules
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState


@dataclass
class EngineerState:
    """How long an Engineer has been beside the Canal, and whether it is disrupted."""

    beside_canal_since: int | None = None
    committed: bool = False
    """It came to the Canal by its own move, and so may not move again."""
    disrupted_until: int = 0


def is_engineer(unit: Piece) -> bool:
    return unit.type == "engineer" and unit.side == ISRAELI


def engineer_basis(unit: Piece) -> Basis:
    """Return what it rests on that this unit is the Engineer."""
    return Basis("which unit is the Engineer", unit.counter.type_provenance)


def _canal_beside(ground: MapState, label: Hex) -> frozenset[Hexside]:
    def find(ground: MapState) -> frozenset[Hexside]:
        return ground.having("canal") & {hexside(label, h) for h in ground.grid.neighbours[label]}

    return ground.compiled(("canal beside", label), find)


class Canal:
    """Tracks the Engineers, and so where the Canal is bridged and who may cross."""

    def __init__(self, special: ChineseFarmSpecialRules) -> None:
        self._special = special
        self.engineers: dict[PieceId, EngineerState] = {}
        self.first_emplaced: int | None = None
        self.bridged_at_last_result: frozenset[Hexside] = frozenset()

    def note_arrival(self, state: ModernBattlesState, unit: Piece, label: Hex, how: str) -> None:
        status, turn = self.engineers.setdefault(unit.id, EngineerState()), state.board.turn
        driven = how in ("retreat", "displace")
        if driven and status.beside_canal_since is not None:
            # The rest of this turn is not a complete one, so the next is lost too.
            status.disrupted_until = turn + 1
        beside = label in state.ground.beside("canal")
        status.beside_canal_since = turn if beside else None
        status.committed = beside and not driven
        if beside and self.first_emplaced is None:
            self.first_emplaced = turn

    def hindrance(self, state: ModernBattlesState, unit: Piece) -> tuple[str, str] | None:
        """Why an Engineer is not bridging now, and the rule that says so."""
        status, turn = self.engineers.get(unit.id) or EngineerState(), state.board.turn
        if turn <= status.disrupted_until:
            return "is disrupted", "11.25"
        if status.beside_canal_since is None or status.beside_canal_since >= turn:
            return "bridges only from the turn after it reaches the Canal", "11.22"
        if state.in_enemy_zone(unit.hex, ISRAELI):
            return "is in an enemy zone of control", "11.22"
        return None

    def bridges(self, state: ModernBattlesState) -> frozenset[Hexside]:
        found: frozenset[Hexside] = frozenset()
        for unit in map(state.unit, self.engineers):
            if unit.hex and not self.hindrance(state, unit):
                found |= _canal_beside(state.ground, unit.hex)
        return found

    def barrier(
        self, state: ModernBattlesState, unit: Piece, here: Hex, there: Hex, how: str
    ) -> Fault | None:
        on_map = state.by_the_map
        if is_engineer(unit) and how != "retreat":
            status = self.engineers.get(unit.id, EngineerState())
            if here != unit.hex or status.committed:
                what = f"moved on from {here}. Once beside the Canal it stays there."
                return unit_fault(unit, what, (*on_map, engineer_basis(unit)), "11.21")
        kinds = state.ground.between(here, there)
        if "canal" not in kinds:
            return None
        crossed = f"{unit.name} crossed the Canal from {here} to {there}"
        if unit.side == EGYPTIAN:
            first = self._special.egyptians_cross_from
            if "bridge" not in kinds:
                message = f"{crossed}. Egyptians cross only by the Ismailia Bridge."
                return Fault(message, unit.id, on_map, "11.12")
            if state.board.turn < first:
                message = f"{crossed}. Egyptians may not cross before turn {first}."
                named = hexside(here, there) in state.setup.map.landmark("Ismailia Bridge")
                return Fault(
                    message, unit.id, () if named else on_map, state.scenario.cites["special"]
                )
            return None
        heavy = unit.type == "armor" or state.factors(unit).artillery
        if "bridge" in kinds or not (heavy or how == "retreat"):
            return None
        # A retreat onto the Engineer displaces it, but the bridge stood when the result fell.
        if hexside(here, there) in (
            self.bridged_at_last_result if how == "retreat" else self.bridges(state)
        ):
            return None
        for engineer in filter(is_engineer, (*state.board.at(here), *state.board.at(there))):
            if why := self.hindrance(state, engineer):
                return Fault(f"{crossed}, but the Engineer {why[0]}.", unit.id, on_map, why[1])
        needs = "No unit may retreat over" if how == "retreat" else "Armor and guns may not cross"
        return Fault(f"{crossed}. {needs} it without a bridge.", unit.id, on_map, "11.13")
