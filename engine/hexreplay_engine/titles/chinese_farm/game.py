"""Follows a game of Chinese Farm: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

import msgspec

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import WAITING, Piece
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.score import is_unsure
from hexreplay_engine.referee.state import SupplyStatus
from hexreplay_engine.titledata.titles import unit_id
from hexreplay_engine.titles.chinese_farm import victory
from hexreplay_engine.titles.chinese_farm.canal import is_engineer
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.chinese_farm.state import ISMAILIA_ALARM, SAM, ChineseFarmState
from hexreplay_engine.titles.modern_battles.costs import ModernBattlesCosts
from hexreplay_engine.titles.modern_battles.game import ModernBattlesGame


class ChineseFarmGame(ChineseFarmState):
    """The state of a game of Chinese Farm, kept up to date event by event."""

    standing = victory.standing

    def end_phase(self) -> None:
        board, self.maybe_overrun = self.board, set()
        if not board.turn:
            for unit in filter(is_engineer, board.on_map()):
                self.canal.note_arrival(self, unit, unit.hex, "place")
        elif self.in_phase(ISRAELI, "Combat") and not self.ismailia_threatened:
            town, grid = self.region("Ismailia"), self.ground.grid
            if any(grid.nearest(u.hex, town) <= ISMAILIA_ALARM for u in self.on_map(ISRAELI)):
                self.ismailia_threatened = board.turn

    def remember(self, event: ev.Event) -> None:
        ModernBattlesGame.remember(self, event)
        combat, turn = self.combats.get(event.combat or 0), self.board.turn
        match event:
            case ev.Moved():
                self._note_move(event, combat)
            case ev.CombatDeclared() if combat and self.fights_on_active(combat):
                if turn not in self.active_turns[combat.side]:
                    self.active_turns[combat.side].append(turn)
            case ev.CombatDeclared() if combat:
                if self.phase.table == "Mobile" and not self.only_support(combat):
                    self.last_mobile_turn[combat.side] = turn
            case ev.Rolled() if combat and event.purpose == "SAM roll":
                victory.score_sam_fire(self, combat, event.total)
            case ev.CombatResolved():
                if combat and event.result.startswith("S"):
                    self._suppress(combat, int(event.result[1]))
                self.canal.bridged_at_last_result = self.canal.bridges(self)
            case ev.SupportGiven() if combat and (combat.kind, event.kind) == ("suppress", "air"):
                self.suppression_air[turn] = self.suppression_air.get(turn, 0) + event.points
            case ev.Eliminated():
                victory.score_kill(
                    self, self.unit(event.piece), "17.12", "eliminated", is_unsure(event)
                )
            case ev.Placed() if event.derived and self.step:
                self.replacements[event.counter.id] = self.next_turn_with(ISRAELI, "Movement")

    def _suppress(self, combat: Combat, turns: int) -> None:
        for unit in (each for each in combat.defenders if self.is_sam(self.unit(each))):
            until = max(self.suppressed_until.get(unit, 0), self.board.turn - 1)
            self.suppressed_until[unit] = until + turns

    def _note_move(self, event: ev.Moved, combat: Combat | None) -> None:
        for unit in map(self.unit, event.pieces):
            if is_engineer(unit):
                self.canal.note_arrival(self, unit, "".join(event.hexes[-1:]), event.how)
            if unit.side == ISRAELI or event.how in ("retreat", "displace"):
                self._note_overruns(unit, event, combat)
            if event.how == "exit":
                victory.score_exit(self, unit, event)

    def _note_overruns(self, unit: Piece, event: ev.Moved, combat: Combat | None) -> None:
        if not (event.by_ends or self.entered(event) & self.occupied(EGYPTIAN, SAM)):
            return
        hexes, grid = event.hexes, self.ground.grid
        for sam in self.on_map(EGYPTIAN, SAM):
            if sam.id == unit.id:
                continue
            if sam.hex in hexes:
                self.struck[sam.id] = Provenance.PRINTED
            elif combat and sam.side == unit.side and sam.hex in combat.trails.get(unit.id, [])[1:]:
                self.struck[sam.id] = self.ground.basis.provenance
            elif event.by_ends and unit.side == ISRAELI:
                detour = sum(grid.distance(sam.hex, h) for h in (unit.hex or hexes[0], hexes[-1]))
                costs = ModernBattlesCosts(self, unit)
                if detour * costs.terrain.least <= self.factors(unit).movement:
                    self.maybe_overrun.add(sam.id)
                    if any(costs.surely_crossed(event, [sam.hex])):
                        self.struck[sam.id] = self.ground.basis.provenance

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        if step[-1].combat:
            yield from super().follows(step)
        for event in step:
            if type(event) is ev.Eliminated and is_engineer(lost := self.unit(event.piece)):
                units = self.board.pieces.values()
                if any(is_engineer(unit) and unit.status == "waiting" for unit in units):
                    continue
                name = unit_id(lost.side, "engineer", sum(map(is_engineer, units)) + 1)
                counter = msgspec.structs.replace(lost.counter, id=name)
                yield ev.Placed(counter, WAITING, derived=counter.type_provenance)

    def supply_status(self, side: str) -> SupplyStatus | None:
        if side != ISRAELI:
            return None
        linked = victory.in_communication(self)
        cut_off = (unit for unit in self.on_map(side) if not self.sets.bit[unit.hex] & linked)
        return self.supply_shown("line of communications", linked, cut_off)
