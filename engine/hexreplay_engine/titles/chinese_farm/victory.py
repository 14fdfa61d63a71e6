"""Victory points and the ratio that decides the game: section 17."""

from collections.abc import Iterator
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet, StepMasks, passable, without
from hexreplay_engine.mechanics.positions import ANY_UNIT
from hexreplay_engine.mechanics.state import BOTH
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hexside, coordinates
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import with_side
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.score import Points, Standing, VictoryLevels, graded
from hexreplay_engine.titledata.charts import Cell
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.chinese_farm.special import EGYPTIAN, ISRAELI
from hexreplay_engine.titles.chinese_farm.state import ChineseFarmState

# The stretches of the map's edge by which an exit scores (18.28).
WEST_EXIT_ROWS = range(19, 33)
SOUTH_EXIT_COLUMNS = range(2, 26)

_BANDS = graded(EGYPTIAN, ISRAELI, ("Marginal", "Substantive", "Decisive"))
_RATIOS = VictoryLevels("17.4", "ratio", (ISRAELI, EGYPTIAN), _BANDS, (1, 1.5, 2, 2.5, 3), even=2)


def sam_fire(state: ChineseFarmState, combat: Combat) -> tuple[int, int]:
    """The SAM points that fire in a combat, and the Israeli air points that they fire at."""
    sams = (state.factors(state.unit(unit)) for unit in combat.units("SAM"))
    air = combat.points("air" if combat.side == ISRAELI else "FPF air")
    return sum(factors.attack for factors in sams if factors.sam), air


def sam_cell(state: ChineseFarmState, strength: int, air: int) -> Cell | None:
    """Return the SAM table's cell for so many points firing at so many air points."""
    chart = state.charts["SAM"]
    return chart.cell(strength, chart.column_for(air))


def score_kill(
    state: ChineseFarmState, unit: Piece, rule: str, fate: str, unsure: bool = False
) -> None:
    """Score a unit that is lost, if the scenario gives its enemy points for that."""
    if (victor := state.enemy(unit.side)) in state.special.points.for_kills:
        state.award(victor, state.factors(unit).worth, rule, f"{with_side(unit)} {fate}", unsure)


def score_sam_fire(state: ChineseFarmState, combat: Combat, roll: int) -> None:
    """Score a SAM roll."""
    if all(fire := sam_fire(state, combat)):
        if (cell := sam_cell(state, *fire)) is None:
            reason = "SAM fire, on a cell of the table that is missing"
            state.award(EGYPTIAN, 0, "13.21", reason, unsure=True)
        elif roll <= int(cell.value):
            state.award(EGYPTIAN, roll, "13.21", "SAM fire")


def score_exit(state: ChineseFarmState, unit: Piece, event: ev.Moved) -> None:
    """Score a unit that leaves the map, or is driven off it."""
    if state.board.phase == "Combat":
        score_kill(state, unit, "16.13", "driven off the map")
        return
    schedule, last = state.special.points, [unit.hex, *event.hexes][-1]
    (column, row), edges = coordinates(last), state.ground.grid.edges(last)
    west = schedule.exit_west * ("west" in edges and row in WEST_EXIT_ROWS)
    south = schedule.exit_south * ("south" in edges and column in SOUTH_EXIT_COLUMNS)
    if unit.side == ISRAELI and (bonus := west or south):
        across = schedule.armor_across if unit.type == "armor" else schedule.other_across
        reason, rule = f"{unit.name} left the map from {last}", state.scenario.cites["victory"]
        state.award(ISRAELI, across + bonus, rule, reason)


def _lines(
    state: ChineseFarmState, bridges: frozenset[Hexside]
) -> tuple[HexSet, HexSet, StepMasks]:
    """Where a line of communications begins, the land that it may cross, and its steps."""

    def build(ground: MapState) -> tuple[HexSet, HexSet, StepMasks]:
        sets, unbridged = state.sets, ground.having("canal") - ground.having("bridge") - bridges
        land = sets.every & ~sets.of(ground.having("lake"))
        ways = without(passable(ground), sets.across(unbridged))
        return sets.of(state.setup.map.landmark("El Tasa")), land, ways

    return state.ground.compiled(("lines of communication", bridges), build)


def in_communication(state: ChineseFarmState) -> HexSet:
    """The hexes from which a line can be traced to El Tasa. A unit's own hex may be contested."""
    bridges = state.bridged(ISRAELI)

    def trace() -> HexSet:
        starts, land, ways = _lines(state, bridges)
        through = land ^ (land & state.barred(ISRAELI))
        line = state.line(bridges, starts & through, through, ways)
        return starts | line | state.sets.spread(line, ways)

    return state.cached(EGYPTIAN, bridges, trace)


class _GroundHeld(NamedTuple):
    """All that the points for ground depend on."""

    egyptians_east: int
    israelis_across: int = 0
    linked: int = 0
    linked_armor: int = 0
    ismailia: bool = False


def _holdings(state: ChineseFarmState) -> _GroundHeld:
    east = state.cached(
        EGYPTIAN, "east", lambda: state.positions(EGYPTIAN).count(state.region_set("east bank"))
    )
    israelis, town = state.positions(ISRAELI), state.region_set("Ismailia")
    if not (across := israelis.hexes[ANY_UNIT] & state.region_set("west bank", "Ismailia")):
        return _GroundHeld(east)
    linked = across & in_communication(state)
    counts = israelis.count(across), israelis.count(linked), israelis.count(linked, "armor")
    return _GroundHeld(east, *counts, ismailia=bool(town) and town & linked == town)


def _territorial(state: ChineseFarmState, held: _GroundHeld) -> Iterator[Points]:
    schedule, rule = state.special.points, state.scenario.cites["victory"]
    # A blank map has banks only if the log has drawn them.
    unsure = state.map_is_unsure or not state.region_set("east bank", "west bank")
    holding, across, linked, armor, ismailia = held
    reason = f"{counted(holding, 'unit')} east of the Canal"
    yield Points(EGYPTIAN, holding * schedule.egyptian_east, rule, reason, None, unsure)

    reason = f"{counted(linked, 'unit')} west of the Canal and in communication"
    if cut_off := across - linked:
        reason += f" ({cut_off} more cut off)"
    points = armor * schedule.armor_across + (linked - armor) * schedule.other_across
    yield Points(ISRAELI, points, rule, reason, None, unsure)
    if ismailia:
        yield Points(ISRAELI, schedule.ismailia, rule, "All of Ismailia held", None, unsure)


def level(israeli: int, egyptian: int) -> str:
    """Return the level of victory for the two sides' points."""
    if israeli <= max(egyptian, 0):
        return _BANDS[0].name
    reached = sum(israeli >= ratio * egyptian for ratio in _RATIOS.edges)
    return "Draw" if israeli == 2 * egyptian else _BANDS[reached].name


def levels(setup: GameSetup) -> VictoryLevels | None:
    """Return the levels of victory; None for a custom position."""
    return None if setup.custom else _RATIOS


def standing(state: ChineseFarmState) -> Standing:
    """Return the points and the verdict, were the game to end now."""
    if state.setup.custom:
        return Standing(tuple(state.earned_points))
    held = state.cached(BOTH, state.board.turn, lambda: _holdings(state))
    return state.standing_with(
        held, lambda: _territorial(state, held), lambda sums: level(sums[ISRAELI], sums[EGYPTIAN])
    )
