"""What Mukden adds to the state of a Modern Battles game."""

from collections import Counter as Tally
from collections.abc import Iterator, Sequence

import msgspec

from hexreplay_engine import events as ev
from hexreplay_engine.board import Board
from hexreplay_engine.data.scenarios import Force
from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.provenance import Basis, weakest
from hexreplay_engine.rules.combat import Combat, Reckoning
from hexreplay_engine.rules.findings import Fault, Mark
from hexreplay_engine.rules.ground import CLEAR
from hexreplay_engine.rules.modern_battles.aftermath import DESTROYED, UNHARMED, Effect
from hexreplay_engine.rules.modern_battles.factors import Factors
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.mukden import regions, victory
from hexreplay_engine.rules.mukden.memory import Landing, Weapon, radius
from hexreplay_engine.rules.mukden.special import (
    CHINESE,
    GUERRILLA,
    SOVIET,
    Special,
    can_turn_guerrilla,
    is_a,
    is_guerrilla,
    typed,
)
from hexreplay_engine.rules.mukden.supply import Supply
from hexreplay_engine.rules.score import Standing
from hexreplay_engine.rules.vocabulary import Vocabulary

GUERRILLA_FACTORS = Factors(attack=0, defense=2, movement=0)
DELAY = 2
ON_FOOT = 4
FOOT_COSTS = (
    ("woods", 1),
    ("rough", 1),
    ("grove", 1),
    ("road", 1),
    ("river", 2),
    ("major river", 2),
)
SOVIET_UNSUPPLIED_ALLOWANCE = 6
CHINESE_HEAVY = ("artillery", "anti-tank", "armor", "cavalry")


class Mukden(ModernBattles):
    one_table_a_phase = False

    def __init__(self, setting: Setting, vocabulary: Vocabulary) -> None:
        super().__init__(setting, vocabulary)
        self.special = msgspec.convert(setting.scenario.special, Special)
        self.landings: list[Landing] = []
        self.plots: list[Weapon] = []
        self.detonations: list[Weapon] = []
        self.stunned_on: dict[PieceId, int] = {}
        self.tally = victory.Tally()
        self._phase_supply: dict[str, Supply] = {}

    def begin_phase(self) -> None:
        super().begin_phase()
        self._phase_supply = {}

    def end_phase(self) -> None:
        self.tally.end_phase(self)

    def remember(self, event: ev.Event) -> None:
        super().remember(event)
        combat, turn, mark = self.combat_of(event), self.board.turn, Mark(self.step, event.source)
        match event:
            case ev.Moved(how="drop"):
                target = str(event.path[-1])
                clear = self.ground.terrain(target) == CLEAR
                self.landings.append(Landing(event.pieces[0], target, mark, turn, clear))
            case ev.Moved(how="scatter"):
                self._note_scatter(event.pieces[0], str(event.path[-1]))
            case ev.Moved(how="retreat") if combat and combat.kind == "blast":
                self.stunned_on |= dict.fromkeys(event.pieces, turn)
            case ev.Rolled(purpose="" | "scatter") if not combat and (
                landing := self.landing_for(event)
            ):
                if event.purpose:
                    landing.direction = event.total
                else:
                    landing.roll = event.total
            case ev.CombatDeclared(kind="blast") if self.detonations:
                self.detonations[-1].attacked.update(event.defenders)
            case ev.CombatDeclared():
                for landing in self.landings:
                    landing.fought |= landing.unit in event.attackers
            case ev.Acted(action="plot"):
                self.plots.append(Weapon(event.detail, event.where[0], turn, mark))
            case ev.Acted(action="detonate"):
                self._note_detonation(event, mark)
            case ev.GroundMarked():
                self.ground.remove(event.where, {"bridge", "road", "trail"})
        self.banked += self.tally.banked(self, event)

    # Paratroops and nuclear weapons

    def landing_for(self, roll: ev.Rolled) -> Landing | None:
        """Rolls go to the landings that await them, in order."""
        recent = [each for each in self.landings if each.turn == self.board.turn]
        if not roll.purpose:
            return next((each for each in recent if each.roll is None), None)
        undirected = [each for each in recent if each.direction is None]
        return next(
            (each for each in undirected if each.scatters), next(reversed(undirected), None)
        )

    def _note_scatter(self, unit: PieceId, label: Hex) -> None:
        if "grove" in self.ground.terrain(label):
            self.struck[unit] = self.ground.basis.provenance
        elif any(other.side == SOVIET for other in self.board.at(label)):
            self.struck[unit] = self.ground.stagger.provenance

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        yield from super().follows(step)
        if not any(isinstance(event, ev.Rolled) and event.purpose == "scatter" for event in step):
            return
        for landing in self.landings:
            if self.unit(landing.unit).hex == landing.target and landing.direction in range(1, 7):
                label = self.ground.grid.around(landing.target)[(landing.direction or 0) - 1]
                derived = self.ground.stagger.provenance
                if label:
                    yield ev.Moved((landing.unit,), (label,), "scatter", derived=derived)
                else:
                    yield ev.Eliminated(landing.unit, derived=derived)

    def plot_for(self, event: ev.Acted) -> Weapon | None:
        wanted = (event.detail, event.where[0], self.board.turn - 1, False)
        return next((p for p in self.plots if (p.size, p.target, p.turn, p.used) == wanted), None)

    def _note_detonation(self, event: ev.Acted, mark: Mark) -> None:
        if plot := self.plot_for(event):
            plot.used = True
        weapon = Weapon(event.detail, event.where[0], self.board.turn, mark)
        outer = radius(self.charts["Nuclear"], weapon.size, "-2")
        for unit in self.board.on_map():
            if (distance := self.ground.grid.distance(unit.hex, weapon.target)) <= outer:
                weapon.in_range[unit.id] = distance
        self.detonations.append(weapon)

    def stunned(self, unit: PieceId) -> bool:
        return self.stunned_on.get(unit) == self.board.turn

    def conditions(self) -> dict[PieceId, str]:
        return dict.fromkeys(filter(self.stunned, self.stunned_on), "stunned")

    # Supply

    def supply(self, side: str, board: Board) -> Supply:
        # A guerrilla's zone of delay cuts supply just as a zone of control does.
        no_zone = set(filter(self.stunned, self.stunned_on))
        return Supply(side, self.ground, self.setting.map, board, no_zone)

    def supplied(self, unit: Piece) -> bool:
        """As the phase began. Reinforcements arrive in supply."""
        before = self.phase.opening.pieces.get(unit.id)
        exempt = is_guerrilla(unit) or is_a(unit, "gunboat")
        if (
            exempt
            or not before
            or not before.hex
            or (unit.side == SOVIET and is_a(unit, "paratroop"))
        ):
            return True
        if unit.side not in self._phase_supply:
            self._phase_supply[unit.side] = self.supply(unit.side, self.phase.opening)
        return self._phase_supply[unit.side].reaches(before.hex)

    # Units and movement

    def factors(self, unit: Piece) -> Factors:
        return GUERRILLA_FACTORS if unit.markers and is_guerrilla(unit) else super().factors(unit)

    def exerts_zone(self, unit: Piece) -> bool:
        return not is_guerrilla(unit) and not self.stunned(unit.id)

    def surrounded(self, unit: Piece) -> bool:
        closed = self.zone(SOVIET) | {each.hex for each in self.on_map(SOVIET)}
        return closed.issuperset(self.ground.open_from(unit.hex))

    def allowance(self, unit: Piece) -> tuple[int, str]:
        points = self.factors(unit).movement
        if unit.side == SOVIET and not self.supplied(unit):
            return min(points, SOVIET_UNSUPPLIED_ALLOWANCE), "16.23"
        if unit.side == CHINESE and is_a(unit, *CHINESE_HEAVY) and not self.supplied(unit):
            return points // 2, "16.33"
        return points, ""

    def special_costs(self, unit: Piece) -> tuple[tuple[str, float], ...]:
        return FOOT_COSTS if self.factors(unit).movement <= ON_FOOT else ()

    def tolls(self, side: str) -> dict[Hex, int]:
        if side != SOVIET:
            return {}
        known = self.worked_out[CHINESE]
        if "delay" not in known:
            bands = filter(is_guerrilla, self.on_map(CHINESE))
            zones = Tally(
                label for unit in bands for label in self.ground.grid.neighbours[unit.hex]
            )
            known["delay"] = {label: DELAY * count for label, count in zones.items()}
        delay: dict[Hex, int] = known["delay"]
        return delay

    def barrier(self, unit: Piece, here: Hex, there: Hex, how: str) -> Fault | None:
        if how == "retreat" and there in self.tolls(unit.side):
            message = f"{unit.counter.name} fell back into {there}, a guerrilla's zone of delay."
            return Fault(f"{message} Soviet units may not.", unit.id, rule="14.22")
        if how == "retreat" and is_a(unit, "gunboat"):
            return Fault("The gunboat is never pushed from its hex.", unit.id, rule="18.2")
        return super().barrier(unit, here, there, how)

    def moves_overland(self, unit: Piece) -> bool:
        return not is_a(unit, "gunboat")

    # The gunboat is on the water, and has nothing of the hex that its counter sits in.
    has_cover = moves_overland

    def region(self, name: str) -> frozenset[Hex]:
        described = regions.DESCRIBED.get(name)
        return described(self) if described else super().region(name)

    def entry_terms(self, unit: Piece) -> Force | None:
        force = super().entry_terms(unit)
        if not force or not force.turn or unit.side != CHINESE or not self.special.entry_by_turn:
            return force
        turn = max(self.board.turn, force.turn)
        now = [each for each in self.scenario.forces if each.side == CHINESE and each.turn <= turn][
            -1
        ]
        return msgspec.structs.replace(force, areas=now.areas, where=now.where)

    # Combat

    def must_attack(self, unit: Piece) -> bool:
        return self.exerts_zone(unit) and not is_a(unit, "anti-tank")

    def strength(self, unit: Piece, combat: Combat) -> tuple[int, list[str], list[Basis]]:
        strength, name = self.factors(unit).attack, unit.counter.name
        notes, bases = [], []
        if not self.supplied(unit):
            halved = unit.side == SOVIET or is_a(unit, *CHINESE_HEAVY)
            strength = strength // 2 if halved else max(0, strength - 1)
            notes.append(f"{name} is out of supply: {strength}")
            bases += [typed(unit)] if unit.side == CHINESE else []
        targets = [combat.start[each] for each in combat.defenders]
        guns = (each.hex for each in self.on_map(CHINESE) if is_a(each, "anti-tank"))
        if unit.side == SOVIET and any(self.ground.grid.nearest(h, targets) <= 1 for h in guns):
            bases.append(typed(unit))
            if is_a(unit, "armor"):
                strength //= 2
                notes.append(f"{name} faces anti-tank guns: {strength}")
        return strength, notes, bases

    def reckon(self, combat: Combat) -> Reckoning:
        if combat.kind != "blast":
            return super().reckon(combat)
        weapon = self.detonations[-1] if self.detonations else None
        distance = weapon.in_range.get(combat.defenders[0]) if weapon else None
        if weapon is None or distance is None:
            return Reckoning(tables=("Active",))
        inner = distance <= radius(self.charts["Nuclear"], weapon.size, "+12")
        column = self.charts["Active"].columns.index("+12" if inner else "-2")
        note = f"{weapon.size} at {weapon.target}, distance {distance}"
        return Reckoning(None, None, ("Active",), column, (note,), (self.ground.stagger,))

    def attacks_at_once(self, event: ev.CombatDeclared) -> bool:
        return self.lands_on_the_enemy(self.declared(event))

    def lands_on_the_enemy(self, combat: Combat) -> bool:
        landed = {each.unit for each in self.landings if each.turn == self.board.turn}
        hexes = {combat.start[unit] for unit in (*combat.attackers, *combat.defenders)}
        return bool(combat.attackers) and landed.issuperset(combat.attackers) and len(hexes) == 1

    def effect_on(self, unit: Piece, combat: Combat, effect: Effect) -> Effect:
        if is_a(unit, "gunboat"):
            return effect if combat.result in ("Ae", "De", "Ex") else UNHARMED
        if effect.retreat and is_guerrilla(unit):
            # Surrounded, it has nowhere to go.
            return DESTROYED if effect.retreat > 2 and self.surrounded(unit) else UNHARMED
        if effect.retreat and unit.id in combat.attackers and self.lands_on_the_enemy(combat):
            return DESTROYED
        return effect

    def loss(self, unit: Piece, combat: Combat) -> ev.Event:
        if can_turn_guerrilla(unit) and not self.surrounded(unit):
            derived = weakest((typed(unit), self.ground.basis))
            return ev.Marked(unit.id, GUERRILLA, combat=combat.number, derived=derived)
        return super().loss(unit, combat)

    def standing(self) -> Standing:
        return self.tally.standing(self)
