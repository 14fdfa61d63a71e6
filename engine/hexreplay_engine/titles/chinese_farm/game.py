"""Follows a game of Chinese Farm: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

import msgspec

from hexreplay_engine.mechanics.hexsets import hex_sets
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import WAITING, Piece
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.score import Standing
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titledata.titles import unit_id
from hexreplay_engine.titles.chinese_farm import victory
from hexreplay_engine.titles.chinese_farm.canal import is_engineer
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.chinese_farm.state import ISMAILIA_ALARM, ChineseFarmState
from hexreplay_engine.titles.modern_battles.costs import ModernBattlesCosts
from hexreplay_engine.titles.modern_battles.movement import hexes as hexes_of


class ChineseFarmGame(ChineseFarmState):
    """The state of a game of Chinese Farm, kept up to date event by event."""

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
                costs = ModernBattlesCosts(self, unit)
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

    def supply_status(self, side: str) -> SupplyStatus | None:
        if side != ISRAELI:
            return None
        linked = frozenset(hex_sets(self.ground.grid).labels(victory.in_communication(self)))
        cut_off = tuple(unit.id for unit in self.on_map(side) if unit.hex not in linked)
        return SupplyStatus("line of communications", linked, cut_off)

    def standing(self) -> Standing:
        return victory.standing(self)
