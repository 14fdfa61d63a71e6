"""Victory points and the ratio that decides the game: section 17."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from hexreplay_engine import events as ev
from hexreplay_engine.data.charts import Cell
from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex, Hexside, hexside, numbers
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.rules.chinese_farm.special import EGYPTIAN, ISRAELI
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.ground import Ground
from hexreplay_engine.rules.hexsets import HexSet, Ways, hex_sets
from hexreplay_engine.rules.score import Band, Levels, Points, Standing

if TYPE_CHECKING:
    from hexreplay_engine.rules.chinese_farm.play import ChineseFarm

# The stretches of the map's edge by which an exit scores (18.28).
WEST_EXIT_ROWS = range(19, 33)
SOUTH_EXIT_COLUMNS = range(2, 26)


def sam_fire(play: ChineseFarm, combat: Combat) -> tuple[int, int]:
    """The SAM points that fire in a combat, and the Israeli air points that they fire at."""
    sams = (play.factors(play.unit(unit)) for unit in combat.units("SAM"))
    air = combat.points("air" if combat.side == ISRAELI else "FPF air")
    return sum(factors.attack for factors in sams if factors.sam), air


def sam_cell(play: ChineseFarm, strength: int, air: int) -> Cell | None:
    chart = play.charts["SAM"]
    return chart.cell(strength, chart.column_for(air))


def _across(play: ChineseFarm, unit: Piece) -> int:
    schedule = play.special.points
    return schedule.armor_across if unit.counter.type == "armor" else schedule.other_across


def _kill(play: ChineseFarm, unit: Piece, rule: str, fate: str, unsure: bool) -> Iterator[Points]:
    if (victor := play.enemy(unit.side)) in play.special.points.for_kills:
        reason = f"{unit.side} {unit.counter.name} {fate}"
        yield Points(victor, play.factors(unit).worth, rule, reason, play.step, unsure)


def banked(play: ChineseFarm, event: ev.Event) -> Iterator[Points]:
    schedule, combat = play.special.points, play.combat_of(event)
    match event:
        case ev.Eliminated():
            unsure = bool(event.derived and not event.derived.trusted)
            yield from _kill(play, play.unit(event.piece), "17.12", "eliminated", unsure)
        case ev.Moved(how="exit") if play.board.phase == "Combat":
            for unit in map(play.unit, event.pieces):
                yield from _kill(play, unit, "16.13", "driven off the map", False)
        case ev.Rolled(purpose="SAM roll") if combat and all(fire := sam_fire(play, combat)):
            cell = sam_cell(play, *fire)
            if cell is None:
                reason = "SAM fire, on a cell of the table that is missing"
                yield Points(EGYPTIAN, 0, "13.21", reason, play.step, estimated=True)
            elif event.total <= int(cell.value):
                yield Points(EGYPTIAN, event.total, "13.21", "SAM fire", play.step)
        case ev.Moved(how="exit"):
            for unit in map(play.unit, event.pieces):
                last = [place for place in (unit.place, *event.path) if isinstance(place, str)][-1]
                column, row = numbers(last)
                edges = play.ground.grid.edges(last)
                west = schedule.exit_west * ("west" in edges and row in WEST_EXIT_ROWS)
                south = schedule.exit_south * ("south" in edges and column in SOUTH_EXIT_COLUMNS)
                if unit.side == ISRAELI and (bonus := west or south):
                    reason = f"{unit.counter.name} left the map from {last}"
                    rule = play.scenario.cites["victory"]
                    yield Points(ISRAELI, _across(play, unit) + bonus, rule, reason, play.step)


def _ways(ground: Ground, bridges: frozenset[Hexside]) -> Ways:
    if (key := ("lines of communication", bridges)) not in ground.survey:
        unbridged = ground.having("canal") - ground.having("bridge") - bridges
        special = {label for where in ground.features for label in where.split("/")}

        def is_open(here: Hex, there: Hex) -> bool:
            return not ground.prohibited(here, there) and hexside(here, there) not in unbridged

        ground.survey[key] = hex_sets(ground.grid).priced(special, is_open)[1]
    ways: Ways = ground.survey[key]
    return ways


def in_communication(play: ChineseFarm) -> HexSet:
    """The hexes from which a line can be traced to El Tasa. A unit's own hex may be contested."""
    ground, known = play.ground, play.worked_out[EGYPTIAN]
    if (key := ("communication", play.bridged(ISRAELI))) not in known:
        sets, held = hex_sets(ground.grid), [unit.hex for unit in play.on_map(EGYPTIAN)]
        through = sets.every & ~sets.of([*play.zone(EGYPTIAN), *held, *ground.having("lake")])
        starts, ways = sets.of(play.setting.map.landmark("El Tasa")), _ways(ground, key[1])
        line = sets.flood(starts & through, through, ways)
        known[key] = starts | line | sets.spread(line, ways)
    reached: HexSet = known[key]
    return reached


class _Holdings(NamedTuple):
    """All that the points for ground depend on."""

    egyptians_east: int
    israelis_across: int
    linked: list[Piece]


def _holdings(play: ChineseFarm) -> _Holdings:
    egyptian, israeli = play.worked_out[EGYPTIAN], play.worked_out[ISRAELI]
    if "east" not in egyptian:
        east = play.region("east bank")
        egyptian["east"] = sum([unit.place in east for unit in play.on_map(EGYPTIAN)])
    if "across" not in israeli:
        west, town = play.region("west bank"), play.region("Ismailia")
        israeli["across"] = [u for u in play.on_map(ISRAELI) if u.place in west or u.place in town]
    linked = across = israeli["across"]
    if across:
        reached, bit = in_communication(play), hex_sets(play.ground.grid).bit
        linked = [unit for unit in across if reached & bit[unit.hex]]
    return _Holdings(egyptian["east"], len(across), linked)


def _territorial(play: ChineseFarm, held: _Holdings) -> Iterator[Points]:
    schedule, rule = play.special.points, play.scenario.cites["victory"]
    east, west, town = (play.region(name) for name in ("east bank", "west bank", "Ismailia"))
    # A blank map has banks only if the log has drawn them.
    unsure = not play.ground.basis.provenance.trusted or not (east or west)
    holding, across, linked = held
    reason = f"{counted(holding, 'unit')} east of the Canal"
    yield Points(EGYPTIAN, holding * schedule.egyptian_east, rule, reason, None, unsure)

    reason = f"{counted(len(linked), 'unit')} west of the Canal and in communication"
    if cut_off := across - len(linked):
        reason += f" ({cut_off} more cut off)"
    yield Points(ISRAELI, sum(_across(play, unit) for unit in linked), rule, reason, None, unsure)
    if town and town <= {unit.hex for unit in linked}:
        yield Points(ISRAELI, schedule.ismailia, rule, "All of Ismailia held", None, unsure)


def level(israeli: int, egyptian: int) -> str:
    if israeli <= max(egyptian, 0):
        return "Egyptian Decisive"
    if israeli == 2 * egyptian:
        return "Draw"
    steps = (
        (3.0, "Israeli Decisive"),
        (2.5, "Israeli Substantive"),
        (2.0, "Israeli Marginal"),
        (1.5, "Egyptian Marginal"),
    )
    return next(
        (name for ratio, name in steps if israeli >= ratio * egyptian), "Egyptian Substantive"
    )


def levels(setting: Setting) -> Levels | None:
    margins = ("Marginal", "Substantive", "Decisive")
    bands = (
        *(Band(f"{EGYPTIAN} {margin}", EGYPTIAN) for margin in reversed(margins)),
        *(Band(f"{ISRAELI} {margin}", ISRAELI) for margin in margins),
    )
    ratios = Levels("17.4", "ratio", (ISRAELI, EGYPTIAN), bands, (1, 1.5, 2, 2.5, 3), even=2)
    return None if setting.custom else ratios


def standing(play: ChineseFarm) -> Standing:
    held = None if play.setting.custom else _holdings(play)
    if (basis := (held, len(play.banked))) != play.judged[0]:
        now = Standing((*play.banked, *(_territorial(play, held) if held else ())))
        verdict = level(now.if_ended(ISRAELI), now.if_ended(EGYPTIAN)) if held else ""
        play.judged = (basis, now._replace(verdict=verdict))
    return play.judged[1]
