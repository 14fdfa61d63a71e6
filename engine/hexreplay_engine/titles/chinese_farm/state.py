"""What Chinese Farm adds to the state of a Modern Battles game."""

from collections.abc import Iterator, Sequence

import msgspec

from hexreplay_engine.mechanics.hexsets import hex_sets
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import WAITING, Piece, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.score import Standing
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.scenarios import Area, Force
from hexreplay_engine.titledata.titles import GameSetup, unit_id
from hexreplay_engine.titles.chinese_farm import victory
from hexreplay_engine.titles.chinese_farm.canal import Canal, is_engineer
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI, SpecialRules
from hexreplay_engine.titles.modern_battles.costs import MovementCosts
from hexreplay_engine.titles.modern_battles.factors import read_factors
from hexreplay_engine.titles.modern_battles.movement import hexes as hexes_of
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

ISMAILIA_ALARM = 4


class ChineseFarmState(ModernBattlesState):
    """A game of Chinese Farm in progress."""

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.special = msgspec.convert(setup.scenario.special, SpecialRules)
        self.canal = Canal()
        self.ismailia_threatened: int | None = None
        self.suppressed_until: dict[PieceId, int] = {}
        self.suppression_air: dict[int, int] = {}
        """By turn, the ground support points spent on SAMs."""
        self.active_turns: dict[str, list[int]] = {ISRAELI: [], EGYPTIAN: []}
        self.last_mobile_turn = dict.fromkeys(self.active_turns, 0)
        self.maybe_overrun: set[PieceId] = set()
        """SAMs that a move of this phase, given only by its ends, could have passed through."""
        self.replacements: dict[PieceId, int] = {}
        """Each replacement Engineer, and the turn on which it may enter."""
        self.judged: tuple[object, Standing] = (None, Standing())
        """The last standing, with what it was worked out from."""

    def end_phase(self) -> None:
        board, self.maybe_overrun = self.board, set()
        if not board.turn:
            for unit in filter(is_engineer, board.on_map()):
                self.canal.note_arrival(self, unit, unit.hex, "place")
        elif (board.side, board.phase) == (ISRAELI, "Combat") and not self.ismailia_threatened:
            town, grid = self.region("Ismailia"), self.ground.grid
            if any(grid.nearest(u.hex, town) <= ISMAILIA_ALARM for u in self.on_map(ISRAELI)):
                self.ismailia_threatened = board.turn

    def remember(self, event: ev.Event) -> None:
        super().remember(event)
        if isinstance(event, ev.Moved):
            self._note_move(event)
            self.earned_points += victory.points_earned(self, event) if event.how == "exit" else ()
            return
        combat, turn = self.combat_of(event), self.board.turn
        match event:
            case ev.Placed() if event.derived and self.step:
                self.replacements[event.counter.id] = self.next_turn_with(ISRAELI, "Movement")
            case ev.SupportGiven(kind="air") if combat and combat.kind == "suppress":
                self.suppression_air[turn] = self.suppression_air.get(turn, 0) + event.points
            case ev.CombatResolved() if combat and event.result.startswith("S"):
                for unit in (each for each in combat.defenders if self.is_sam(self.unit(each))):
                    until = max(self.suppressed_until.get(unit, 0), turn - 1)
                    self.suppressed_until[unit] = until + int(event.result[1])
            case ev.CombatDeclared() if combat and self.fights_on_active(combat):
                if turn not in self.active_turns[combat.side]:
                    self.active_turns[combat.side].append(turn)
            case ev.CombatDeclared() if combat and not self.only_support(combat):
                if self.phase.table == "Mobile":
                    self.last_mobile_turn[combat.side] = turn
        if isinstance(event, ev.CombatResolved):
            self.canal.bridged_at_last_result = self.canal.bridges(self)
        self.earned_points += victory.points_earned(self, event)

    def _note_move(self, event: ev.Moved) -> None:
        for unit in map(self.unit, event.pieces):
            if is_engineer(unit):
                self.canal.note_arrival(self, unit, "".join(hexes_of(event)[-1:]), event.how)
            if (unit.side == ISRAELI or event.how in ("retreat", "displace")) and self._sams():
                self._note_overruns(unit, event, hexes_of(event))

    def _sams(self) -> list[Piece]:
        known = self.worked_out[EGYPTIAN]
        if "SAMs" not in known:
            known["SAMs"] = list(filter(self.is_sam, self.on_map(EGYPTIAN)))
        sams: list[Piece] = known["SAMs"]
        return sams

    def _note_overruns(self, unit: Piece, event: ev.Moved, hexes: list[Hex]) -> None:
        combat, grid = self.combat_of(event), self.ground.grid
        forced_back = combat.trails.get(unit.id, [])[1:] if combat else []
        entered = {*hexes, *forced_back}
        for sam in [each for each in self._sams() if event.by_ends or each.place in entered]:
            if sam.id == unit.id:
                continue
            if sam.hex in hexes:
                self.struck[sam.id] = Provenance.PRINTED
            elif sam.hex in forced_back and sam.side == unit.side:
                self.struck[sam.id] = self.ground.basis.provenance
            elif event.by_ends and unit.side == ISRAELI:
                detour = sum(grid.distance(sam.hex, h) for h in (unit.hex or hexes[0], hexes[-1]))
                costs = MovementCosts(self, unit)
                if detour * costs.least <= self.factors(unit).movement:
                    self.maybe_overrun.add(sam.id)
                    if any(costs.surely_crossed(event, [sam.hex])):
                        self.struck[sam.id] = self.ground.basis.provenance

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        yield from super().follows(step)
        for event in step:
            if isinstance(event, ev.Eliminated) and is_engineer(lost := self.unit(event.piece)):
                units = self.board.pieces.values()
                if any(is_engineer(unit) and unit.status == "waiting" for unit in units):
                    continue
                name = unit_id(lost.side, "engineer", sum(map(is_engineer, units)) + 1)
                counter = msgspec.structs.replace(lost.counter, id=name)
                yield ev.Placed(counter, WAITING, derived=counter.type_provenance)

    def is_sam(self, unit: Piece) -> bool:
        return read_factors(unit.counter.factors).sam

    def suppressed(self, unit: PieceId) -> bool:
        return self.suppressed_until.get(unit, -1) >= self.board.turn

    def fights_on_active(self, combat: Combat) -> bool:
        return (combat.table or self.phase.table) == "Active" and not self.only_support(combat)

    def conditions(self) -> dict[PieceId, str]:
        words = dict.fromkeys(filter(self.suppressed, self.suppressed_until), "suppressed")
        for unit, state in self.canal.engineers.items():
            if 0 < self.board.turn <= state.disrupted_until:
                words[unit] = "disrupted"
            elif not self.canal.hindrance(self, self.unit(unit)):
                words[unit] = "bridging"
        return {unit: word for unit, word in words.items() if self.unit(unit).hex}

    def exerts_zone(self, unit: Piece) -> bool:
        return not self.is_sam(unit)

    # A SAM is no part of the ground war: it holds no hex, fights no one, and cannot step aside.
    holds_ground = must_attack = displaceable = exerts_zone

    def supply_status(self, side: str) -> SupplyStatus | None:
        if side != ISRAELI:
            return None
        linked = frozenset(hex_sets(self.ground.grid).labels(victory.in_communication(self)))
        cut_off = tuple(unit.id for unit in self.on_map(side) if unit.hex not in linked)
        return SupplyStatus("line of communications", linked, cut_off)

    def bridged(self, side: str) -> frozenset[str]:
        return self.canal.bridges(self) if side == ISRAELI else frozenset()

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        fault = super().barrier(unit, here, there, how)
        if fault or here not in self.ground.beside("canal"):
            return fault
        return self.canal.barrier(self, unit, here, there, how)

    def due(self, force: Force) -> int | None:
        if force.trigger == "ismailia":
            return self.ismailia_threatened
        if force.trigger == "engineer" and self.canal.first_emplaced is not None:
            return min(force.turn, self.canal.first_emplaced + force.delay)
        return force.turn

    def entry_terms(self, unit: Piece) -> Force | None:
        if unit.id not in self.replacements:
            return super().entry_terms(unit)
        (label,) = self.setup.map.landmark("Engineer entry")
        turn = self.replacements[unit.id]
        return Force(ISRAELI, "11.27", {}, turn, (Area(hexes=label),), f"at {label}")

    def tables(self, side: str) -> tuple[str, ...]:
        return ("Mobile",) if self.special.active_turns.get(side) == 0 else super().tables(side)

    def compute_odds(self, combat: Combat) -> CombatOdds:
        if combat.kind != "suppress":
            return super().compute_odds(combat)
        points = combat.points("air")
        column = self.charts["Suppression"].column_for(points) if points else None
        return CombatOdds(points, None, ("Suppression",), column)

    def air_points(self, side: str) -> int | None:
        points = super().air_points(side)
        return max(0, points - self._flown_at_sams()) if points and side == ISRAELI else points

    def _flown_at_sams(self) -> int:
        """The points that suppression took in this turn's earlier phases."""
        now = sum(each.points("air") for each in self.phase_combats if each.kind == "suppress")
        return self.suppression_air.get(self.board.turn, 0) - now

    def air_rule(self, combat: Combat, spent: int) -> str:
        if combat.kind == "suppress":
            return "14.13"
        return "14.14" if spent <= (super().air_points(ISRAELI) or 0) else ""

    def verdict_rule(self) -> str:
        return "17.4"

    def standing(self) -> Standing:
        return victory.standing(self)
