"""Which units lose command control, and where they must go: section 14."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.provenance import Basis
from hexreplay_engine.rules.sinai import borders, supply
from hexreplay_engine.rules.sinai.memory import Progress
from hexreplay_engine.rules.sinai.special import ARAB, EGYPT, ISRAELI, SYRIA
from hexreplay_engine.rules.sinai.stacking import STACK, height
from hexreplay_engine.rules.sinai.trips import STRIKE_COST, allowance

if TYPE_CHECKING:
    from hexreplay_engine.rules.sinai.play import Sinai

_LOSSES = (0, 0, 0, 5, 10, 15)
_AFTER_A_FIRST_STRIKE = (3, 6, 9, 12, 15, 18)
_SYRIAN_COLUMNS = 4
OFF_THE_MAP = "off the map"


def applies(play: Sinai) -> bool:
    return 0 < play.special.command_from <= play.board.turn


def lose_command(play: Sinai, roll: int) -> None:
    if not applies(play):
        return
    thresholds = _AFTER_A_FIRST_STRIKE if play.special.first_strike else _LOSSES
    columns = {EGYPT: sum(play.egyptian_losses >= n for n in thresholds), SYRIA: _SYRIAN_COLUMNS}
    bases = play.turn.leaderless
    for unit in play.on_map(ARAB):
        home = play.home(unit)
        if home == SYRIA and unit.hex in play.region("fort"):
            continue
        for column in range(columns.get(home, 0)):
            cell = play.charts["Command"].cell(roll, column)
            if cell and unit.hex.endswith(cell.value):
                # On another map, a Syrian's hex might be a fort.
                forts = (play.ground.basis,) if home == SYRIA else ()
                bases[unit.id] = (Basis("a cell of the command table", cell.provenance), *forts)


def distances(play: Sinai, unit: Piece) -> dict[Hex, int]:
    """The movement points from each hex to a supply source, if no enemy were in the way."""
    home, mover = play.home(unit), play.mover(unit)
    cache, key = play.ground.cache, ("way home", home, mover)
    if key not in cache:
        geography = play.geography
        through = geography.land & ~borders.closed_to(play, home)
        rings = geography.sets.rings(
            supply.arab_sources(play, home), through, play.going.ways(mover)
        )
        cache[key] = {h: far for far, ring in enumerate(rings) for h in geography.sets.labels(ring)}
    found: dict[Hex, int] = cache[key]
    return found


def comes_nearer(play: Sinai, unit: Piece, start: Hex, end: Hex) -> bool:
    """By road or as the crow flies."""
    far, grid = distances(play, unit), play.ground.grid
    sources = [label for label, points in far.items() if not points]
    by_road = far.get(end, 999) < far.get(start, 999)
    return by_road or grid.nearest(end, sources) < grid.nearest(start, sources)


def next_step(play: Sinai, unit: Piece, here: Hex, spent: int) -> tuple[Hex, int] | None:
    """A legal step toward supply that the unit can still pay for, and its cost."""
    far, mover, bit = distances(play, unit), play.mover(unit), play.geography.sets.bit
    toll = STRIKE_COST * play.air.strikes[here]
    left = (allowance(play, unit) or 0) - spent - toll
    if far.get(here) == 0:
        return (OFF_THE_MAP, 0) if left > 0 else None
    shunned = play.occupied(ISRAELI) | play.controlled(ISRAELI)
    steps = [
        (far[there] + step.points, there, step.points + toll)
        for there in play.ground.grid.neighbours[here]
        if far.get(there, 999) < far.get(here, 0) and not bit[there] & shunned
        for step in [borders.step_for(play, unit, mover, here, there)]
        if not (step.rule or step.missing) and step.points <= left
        if height(play, there, ARAB, unit.id) < STACK
    ]
    return min(steps)[1:] if steps else None


def must_go_on(play: Sinai, unit: Piece) -> bool:
    progress = play.phase.progress.get(unit.id, Progress())
    if not unit.hex or play.idle(unit) or unit.id == play.immobile or progress.halted:
        return False
    return next_step(play, unit, unit.hex, progress.spent) is not None
