"""A game of Heights of Courage in progress: the series' rules, with this title's answers."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from hexreplay_engine import events as ev
from hexreplay_engine.data.scenarios import Area, Force
from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, PieceId
from hexreplay_engine.provenance import Basis
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.heights_of_courage import (
    chronicle,
    stacking,
    supply,
    support,
    terms,
    victory,
)
from hexreplay_engine.rules.heights_of_courage.going import FORTIFICATION, GolanGoing
from hexreplay_engine.rules.heights_of_courage.memory import Turn, War
from hexreplay_engine.rules.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.rules.hexsets import HexSet
from hexreplay_engine.rules.play import Lifeline
from hexreplay_engine.rules.score import Standing
from hexreplay_engine.rules.standard_combat.going import Going, Scale
from hexreplay_engine.rules.standard_combat.memory import Fight, Shift
from hexreplay_engine.rules.standard_combat.play import StandardCombat
from hexreplay_engine.rules.standard_combat.terms import SUPPLY, UNSUPPLIED
from hexreplay_engine.rules.standard_combat.units import Profile
from hexreplay_engine.rules.vocabulary import Vocabulary

_HALF = Fraction(1, 2)


class TrackNumber(NamedTuple):
    value: int
    rests_on: tuple[Basis, ...] = ()


class Heights(StandardCombat):
    marches = ("move", "enter", terms.REBUILD, terms.HALFTRACK)
    closed_regions = ("Lebanon", "Jordan")

    def __init__(self, setting: Setting, vocabulary: Vocabulary) -> None:
        super().__init__(setting, vocabulary)
        self.war = War()
        self._turns: dict[int, Turn] = {}
        self._rebuilt: list[Piece] = []

    @property
    def turn(self) -> Turn:
        number = self.board.turn or 1
        return self._turns.get(number) or self._turns.setdefault(number, Turn())

    # Following the game

    def begin_phase(self) -> None:
        super().begin_phase()
        side, phase = self.board.side, self.board.phase
        if phase == terms.RECOVERY:
            self.war.fired -= {u.id for u in self.on_map(side) if not self.is_unsupplied(u)}
        elif phase == terms.CEASE_FIRE:
            victory.end_turn(self)
        elif self.in_supply_phase(side):
            units = self.on_map(side)
            cut_off = {unit.id for unit in units if supply.is_cut_off(self, unit)}
            self.out_of_supply = self.out_of_supply - {unit.id for unit in units} | cut_off
            self.war.fired |= cut_off

    def remember(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved):
            self._rebuilt = chronicle.replaced(self, event)
        chronicle.remember(self, event)
        super().remember(event)

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        yield from super().follows(step)
        for unit in self._rebuilt if isinstance(step[0], ev.Moved) else ():
            yield from chronicle.comes_back_with_one_step(self, unit)

    # The turn

    def in_supply_phase(self, side: str) -> bool:
        board = self.board
        skipped = board.phase in terms.FAST_ONLY and self.turn.tempo.get(side) == terms.SLOW
        return board.side == side and board.phase.endswith(SUPPLY) and not skipped

    def on_the_track(self, side: str, track: str) -> TrackNumber | None:
        """This turn's number: as the log states it, or else from the Turn Record Track."""
        if (side, track) in self.turn.stated:
            return TrackNumber(self.turn.stated[side, track])
        chart = self.charts["Turns"]
        cell = chart.cell(self.board.turn, chart.columns.index(f"{side} {track}".strip()))
        if not (cell and cell.value.isdecimal()):
            return None
        return TrackNumber(int(cell.value), (Basis(f"the {chart.name}", cell.provenance),))

    # The ground

    def read_ground(self, closed: frozenset[Hex]) -> Going:
        return GolanGoing(self.ground, self.charts, closed, self.setting.map.landmark("Kuneitra"))

    def region(self, name: str) -> frozenset[Hex]:
        if name != "Golan":
            return super().region(name)
        if name not in self.ground.cache:
            west = self.going.sets.labels(self.home(ISRAELI) & ~self.going.shut)
            self.ground.cache[name] = frozenset(west if self.region("Syria") else ())
        found: frozenset[Hex] = self.ground.cache[name]
        return found

    def home(self, side: str) -> HexSet:
        """A side's own side of the ditch. A hex that the Purple Line runs through is on both."""
        cache, sets = self.ground.cache, self.going.sets
        if ("home", side) not in cache:
            syria = sets.of(self.region("Syria"))
            own = syria if side == SYRIAN and syria else sets.every & ~syria
            cache["home", side] = own | sets.of(self.region("Purple Line"))
        found: HexSet = cache["home", side]
        return found

    def is_home(self, label: Hex, side: str) -> bool:
        return bool(self.home(side) & self.going.sets.bit[label])

    def entry_hexes(self, side: str) -> list[Hex]:
        return sorted(label for name in terms.ENTRY_AREAS[side] for label in self.region(name))

    def rigid(self, side: str) -> HexSet:
        known, going = self.known[side], self.going
        if "rigid" not in known:
            sets, units = going.sets, self.exerting(side)
            forts = units & sets.of(self.region(f"{side} flag"))
            ditch = sets.spread(units, going.across("ditch")) if side == ISRAELI else 0
            known["rigid"] = ditch | sets.spread(forts, going.across(FORTIFICATION))
        found: HexSet = known["rigid"]
        return found

    # Units

    def stack_fault(self, units: Sequence[Piece]) -> tuple[str, str] | None:
        return stacking.stack_fault(self, units)

    def rides(self, unit: Piece) -> bool:
        return self.moving(unit.side) and (unit.id, self.board.phase) in self.turn.halftracks

    def mover(self, unit: Piece, how: str = "") -> Profile:
        known = self.profile(unit)
        if how != terms.HALFTRACK and not self.rides(unit):
            return known
        return known._replace(
            allowance=terms.HALFTRACK_ALLOWANCE, mech=True, exploits=True, moves_basis=()
        )

    def pace(self, unit: Piece) -> float:
        return float(_HALF) if self.is_unsupplied(unit) else 1

    def scales(self, unit: Piece) -> list[Scale]:
        halved = {
            "out of supply": self.is_unsupplied(unit),
            "Kuneitra": unit.hex in self.setting.map.landmark("Kuneitra"),
        }
        return [Scale(why, _HALF) for why, applies in halved.items() if applies]

    def joins(self, combat: Combat, fight: Fight) -> None:
        support.join_headquarters(self, combat, fight)
        support.take_zvikas_toll(self, combat, fight)

    def support(self, combat: Combat) -> list[Shift]:
        return support.shifts(self, combat)

    def holds_fast(self, unit: Piece) -> bool:
        return terms.is_strongpoint(unit)

    def escapes(self, unit: Piece) -> bool:
        return terms.is_headquarters(unit)

    # Reinforcements

    def due(self, unit: Piece) -> int:
        force, war = self.terms(unit), self.war
        if not force or force.trigger != terms.COMMITMENT:
            return super().due(unit)
        in_part = war.commitment.endswith("restricted") and "vanguard" in force.groups
        if in_part or war.commitment == "all":
            return terms.COMMITMENT_TURN
        return min(force.turn, war.crossed + force.delay) if war.crossed else force.turn

    def areas(self, force: Force) -> tuple[Area, ...]:
        taken = any(self.friends_at(h, SYRIAN) for h in self.setting.map.landmark("Nafakh"))
        diverted = taken and "diverted from Nafakh" in force.groups
        return (*force.areas, Area(region="Area B")) if diverted else force.areas

    # What the replay shows

    def standing(self) -> Standing:
        return victory.standing(self)

    def conditions(self) -> dict[PieceId, str]:
        guns = (unit for unit in sorted(self.war.fired) if terms.is_artillery(self.unit(unit)))
        cut_off = (u for u in sorted(self.out_of_supply) if UNSUPPLIED not in self.unit(u).markers)
        return dict.fromkeys(guns, "fired") | dict.fromkeys(cut_off, "no supply")

    def tracks(self) -> dict[tuple[str, str], int | str]:
        found = dict[tuple[str, str], int | str]()
        if cell := self.charts["Dates"].cell(self.board.turn, 0):
            day, _, half = (
                cell.value.replace("-AM", " morning").replace("-PM", " afternoon").partition(" ")
            )
            found["", "date"] = f"{day.replace('-', '–')} October{half and ', '}{half}"
        for side in (SYRIAN, ISRAELI):
            if air := self.on_the_track(side, terms.AIR):
                found[side, "air points"] = max(air.value - self.turn.spent[side, terms.AIR], 0)
            if tempo := self.turn.tempo.get(side):
                found[side, terms.TEMPO] = tempo
        return found

    def lifeline(self, side: str) -> Lifeline | None:
        if not supply.is_drawn(self, side):
            return None
        hexes = frozenset(self.going.sets.labels(supply.supplied_hexes(self, side)))
        cut_off = (unit.id for unit in self.on_map(side) if supply.is_cut_off(self, unit))
        return Lifeline("supply", hexes, tuple(cut_off))
