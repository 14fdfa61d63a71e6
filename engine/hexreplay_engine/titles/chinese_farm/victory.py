"""Victory points and the ratio that decides the game: section 17."""

from collections.abc import Iterator
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet, StepMasks, hex_sets, passable, without
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hexside, coordinates
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.score import Points, Standing, VictoryLevel, VictoryLevels
from hexreplay_engine.titledata.charts import Cell
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.chinese_farm.state import ChineseFarmState

# The stretches of the map's edge by which an exit scores (18.28).
WEST_EXIT_ROWS = range(19, 33)
SOUTH_EXIT_COLUMNS = range(2, 26)


def sam_fire(state: ChineseFarmState, combat: Combat) -> tuple[int, int]:
    """The SAM points that fire in a combat, and the Israeli air points that they fire at."""
    sams = (state.factors(state.unit(unit)) for unit in combat.units("SAM"))
    air = combat.points("air" if combat.side == ISRAELI else "FPF air")
    return sum(factors.attack for factors in sams if factors.sam), air


def sam_cell(state: ChineseFarmState, strength: int, air: int) -> Cell | None:
    """Return the SAM table's cell for so many points firing at so many air points."""
    chart = state.charts["SAM"]
    return chart.cell(strength, chart.column_for(air))


def _across(state: ChineseFarmState, unit: Piece) -> int:
    schedule = state.special.points
    return schedule.armor_across if unit.counter.type == "armor" else schedule.other_across


def _kill(
    state: ChineseFarmState, unit: Piece, rule: str, fate: str, unsure: bool
) -> Iterator[Points]:
    if (victor := state.enemy(unit.side)) in state.special.points.for_kills:
        reason = f"{unit.side} {unit.counter.name} {fate}"
        yield Points(victor, state.factors(unit).worth, rule, reason, state.step, unsure)


def points_earned(state: ChineseFarmState, event: ev.Event) -> Iterator[Points]:
    """Yield the victory points that an event earns at once."""
    schedule, combat = state.special.points, state.combat_of(event)
    match event:
        case ev.Eliminated():
            unsure = bool(event.derived and not event.derived.trusted)
            yield from _kill(state, state.unit(event.piece), "17.12", "eliminated", unsure)
        case ev.Moved(how="exit") if state.board.phase == "Combat":
            for unit in map(state.unit, event.pieces):
                yield from _kill(state, unit, "16.13", "driven off the map", False)
        case ev.Rolled(purpose="SAM roll") if combat and all(fire := sam_fire(state, combat)):
            cell = sam_cell(state, *fire)
            if cell is None:
                reason = "SAM fire, on a cell of the table that is missing"
                yield Points(EGYPTIAN, 0, "13.21", reason, state.step, estimated=True)
            elif event.total <= int(cell.value):
                yield Points(EGYPTIAN, event.total, "13.21", "SAM fire", state.step)
        case ev.Moved(how="exit"):
            for unit in map(state.unit, event.pieces):
                last = [place for place in (unit.place, *event.path) if isinstance(place, str)][-1]
                column, row = coordinates(last)
                edges = state.ground.grid.edges(last)
                west = schedule.exit_west * ("west" in edges and row in WEST_EXIT_ROWS)
                south = schedule.exit_south * ("south" in edges and column in SOUTH_EXIT_COLUMNS)
                if unit.side == ISRAELI and (bonus := west or south):
                    reason = f"{unit.counter.name} left the map from {last}"
                    rule = state.scenario.cites["victory"]
                    yield Points(ISRAELI, _across(state, unit) + bonus, rule, reason, state.step)


def _ways(ground: MapState, bridges: frozenset[Hexside]) -> StepMasks:
    def build(ground: MapState) -> StepMasks:
        unbridged = ground.having("canal") - ground.having("bridge") - bridges
        return without(passable(ground), hex_sets(ground.grid).across(unbridged))

    return ground.compiled(("lines of communication", bridges), build)


def in_communication(state: ChineseFarmState) -> HexSet:
    """The hexes from which a line can be traced to El Tasa. A unit's own hex may be contested."""
    ground, known = state.ground, state.worked_out[EGYPTIAN]
    if (key := ("communication", state.bridged(ISRAELI))) not in known:
        sets, held = hex_sets(ground.grid), state.on_map(EGYPTIAN)
        zone = sets.spread(sets.held_by(filter(state.exerts_zone, held)), passable(ground))
        lakes = ground.compiled("lakes", lambda ground: sets.of(ground.having("lake")))
        through = sets.every & ~(zone | sets.held_by(held) | lakes)
        starts, ways = sets.of(state.setup.map.landmark("El Tasa")), _ways(ground, key[1])
        line = sets.flood(starts & through, through, ways)
        known[key] = starts | line | sets.spread(line, ways)
    reached: HexSet = known[key]
    return reached


class _GroundHeld(NamedTuple):
    """All that the points for ground depend on."""

    egyptians_east: int
    israelis_across: int
    linked: list[Piece]


def _holdings(state: ChineseFarmState) -> _GroundHeld:
    egyptian, israeli = state.worked_out[EGYPTIAN], state.worked_out[ISRAELI]
    if "east" not in egyptian:
        east = state.region("east bank")
        egyptian["east"] = sum([unit.place in east for unit in state.on_map(EGYPTIAN)])
    if "across" not in israeli:
        west, town = state.region("west bank"), state.region("Ismailia")
        israeli["across"] = [u for u in state.on_map(ISRAELI) if u.place in west or u.place in town]
    linked = across = israeli["across"]
    if across:
        reached, bit = in_communication(state), hex_sets(state.ground.grid).bit
        linked = [unit for unit in across if reached & bit[unit.hex]]
    return _GroundHeld(egyptian["east"], len(across), linked)


def _territorial(state: ChineseFarmState, held: _GroundHeld) -> Iterator[Points]:
    schedule, rule = state.special.points, state.scenario.cites["victory"]
    east, west, town = (state.region(name) for name in ("east bank", "west bank", "Ismailia"))
    # A blank map has banks only if the log has drawn them.
    unsure = not state.ground.basis.provenance.trusted or not (east or west)
    holding, across, linked = held
    reason = f"{counted(holding, 'unit')} east of the Canal"
    yield Points(EGYPTIAN, holding * schedule.egyptian_east, rule, reason, None, unsure)

    reason = f"{counted(len(linked), 'unit')} west of the Canal and in communication"
    if cut_off := across - len(linked):
        reason += f" ({cut_off} more cut off)"
    yield Points(ISRAELI, sum(_across(state, unit) for unit in linked), rule, reason, None, unsure)
    if town and town <= {unit.hex for unit in linked}:
        yield Points(ISRAELI, schedule.ismailia, rule, "All of Ismailia held", None, unsure)


def level(israeli: int, egyptian: int) -> str:
    """Return the level of victory for the two sides' points."""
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


def levels(setup: GameSetup) -> VictoryLevels | None:
    """Return the levels of victory; None for a custom position."""
    margins = ("Marginal", "Substantive", "Decisive")
    bands = (
        *(VictoryLevel(f"{EGYPTIAN} {margin}", EGYPTIAN) for margin in reversed(margins)),
        *(VictoryLevel(f"{ISRAELI} {margin}", ISRAELI) for margin in margins),
    )
    ratios = VictoryLevels("17.4", "ratio", (ISRAELI, EGYPTIAN), bands, (1, 1.5, 2, 2.5, 3), even=2)
    return None if setup.custom else ratios


def standing(state: ChineseFarmState) -> Standing:
    """Return the points and the verdict, were the game to end now."""
    held = None if state.setup.custom else _holdings(state)
    if (basis := (held, len(state.earned_points))) != state.judged[0]:
        now = Standing((*state.earned_points, *(_territorial(state, held) if held else ())))
        verdict = level(now.if_ended(ISRAELI), now.if_ended(EGYPTIAN)) if held else ""
        state.judged = (basis, now._replace(verdict=verdict))
    return state.judged[1]
