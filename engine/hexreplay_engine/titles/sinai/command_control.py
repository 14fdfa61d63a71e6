"""Which units lose command control, and where they must go: section 14."""

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.titles.sinai import borders, supply
from hexreplay_engine.titles.sinai.special import ARAB, EGYPT, SYRIA
from hexreplay_engine.titles.sinai.stacking import STACK, stack_size
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.unit_moves import STRIKE_COST, allowance

_LOSSES = (0, 0, 0, 5, 10, 15)
_AFTER_A_FIRST_STRIKE = (3, 6, 9, 12, 15, 18)
_SYRIAN_COLUMNS = 4
OFF_THE_MAP = "off the map"


def applies(state: SinaiState) -> bool:
    """Whether the command control rules are in force in this turn."""
    return 0 < state.special.command_from <= state.board.turn


def lose_command(state: SinaiState, roll: int) -> None:
    """Record the units that a roll puts out of command control."""
    if not applies(state):
        return
    thresholds = _AFTER_A_FIRST_STRIKE if state.special.first_strike else _LOSSES
    columns = {EGYPT: sum(state.egyptian_losses >= n for n in thresholds), SYRIA: _SYRIAN_COLUMNS}
    bases = state.turn.leaderless
    for unit in state.on_map(ARAB):
        home = state.home(unit)
        if home == SYRIA and unit.hex in state.region("fort"):
            continue
        for column in range(columns.get(home, 0)):
            cell = state.charts["Command"].cell(roll, column)
            if cell and unit.hex.endswith(cell.value):
                # On another map, a Syrian's hex might be a fort.
                forts = state.by_the_map if home == SYRIA else ()
                bases[unit.id] = (Basis("a cell of the command table", cell.provenance), *forts)


def distances(state: SinaiState, unit: Piece) -> dict[Hex, int]:
    """The movement points from each hex to a supply source, if no enemy were in the way."""
    home, mover = state.home(unit), state.mover(unit)
    through = state.geography.land & ~borders.closed_to(state, home)
    inputs = (supply.arab_sources(state, home), through, state.costs.ways(mover))
    return state.reusing((home, mover), inputs, lambda: state.sets.distances(*inputs))


def comes_nearer(state: SinaiState, unit: Piece, start: Hex, end: Hex) -> bool:
    """Whether a move brings a unit nearer to supply, by road or as the crow flies."""
    far, grid = distances(state, unit), state.ground.grid
    sources = [label for label, points in far.items() if not points]
    by_road = far.get(end, 999) < far.get(start, 999)
    return by_road or grid.nearest(end, sources) < grid.nearest(start, sources)


def next_step(state: SinaiState, unit: Piece, here: Hex, spent: int) -> tuple[Hex, int] | None:
    """A legal step toward supply that the unit can still pay for, and its cost."""
    far, mover, bit = distances(state, unit), state.mover(unit), state.sets.bit
    toll = STRIKE_COST * state.air.strikes[here]
    left = (allowance(state, unit) or 0) - spent - toll
    if far.get(here) == 0:
        return (OFF_THE_MAP, 0) if left > 0 else None
    shunned = state.barred(ARAB)
    steps = [
        (far[there] + step.points, there, step.points + toll)
        for there in state.ground.grid.neighbours[here]
        if far.get(there, 999) < far.get(here, 0) and not bit[there] & shunned
        for step in [borders.step_for(state, unit, mover, here, there)]
        if not (step.rule or step.missing) and step.points <= left
        if stack_size(state, there, ARAB, unit.id) < STACK
    ]
    return min(steps)[1:] if steps else None


def must_go_on(state: SinaiState, unit: Piece) -> bool:
    """Whether a unit that is out of command could still step toward supply."""
    progress = state.progress(unit.id)
    if not unit.hex or state.idle(unit) or unit.id == state.immobile or progress.halted:
        return False
    return next_step(state, unit, unit.hex, progress.spent) is not None
