"""Events never change, but packs do. This stretches today's data to hold a stored game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as copy_with
from itertools import cycle

from msgspec.structs import replace

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, coordinates
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.titledata.charts import Terrain
from hexreplay_engine.titledata.own_titles import COLOURS
from hexreplay_engine.titledata.titles import GameSetup


def fit_to_game(setup: GameSetup, steps: Sequence[ev.Step]) -> GameSetup:
    """Return a typed game's setup, with any hexes and words that its stored steps need added."""
    events = [event for step in steps for event in step]
    if not steps:
        return setup
    return _with_units(_with_words(_with_hexes(setup, events), events), events)


def _hexes(event: ev.Event) -> Iterator[Hex]:
    places: Sequence[object] = ()
    match event:
        case ev.Placed():
            places = [event.place]
        case ev.Moved():
            places = event.path
        case ev.TerrainStated() | ev.Acted():
            places = event.where
        case ev.CombatDeclared():
            places = event.ground
        case ev.GroundMarked():
            places = [event.where]
    return (label for place in places if isinstance(place, str) for label in place.split("/"))


def _with_hexes(setup: GameSetup, events: list[ev.Event]) -> GameSetup:
    grid = setup.map.grid
    outside = sorted({label for event in events for label in _hexes(event)} - set(grid.hexes))
    if not outside:
        return setup
    columns, rows = zip(*map(coordinates, outside), strict=True)
    wider = copy_with(
        grid,
        columns=max(grid.columns, *columns),
        rows=max(grid.rows, *rows),
        labels="dotted" if "." in outside[0] else "plain",
    )
    notice = (
        f"This game uses {listed(outside, most=6)}, beyond the map's last hex, {grid.hexes[-1]}. "
        "The grid is drawn larger here, to hold it."
    )
    # An absent title has no map to be beyond.
    notices = (*setup.notices, notice) if len(grid.hexes) > 1 else setup.notices
    return copy_with(setup, map=replace(setup.map, grid=wider), notices=notices)


def _with_words(setup: GameSetup, events: list[ev.Event]) -> GameSetup:
    """Sides and kinds of terrain that have since been renamed or dropped."""
    title = setup.title
    named = [event.counter.side for event in events if isinstance(event, ev.Placed)]
    named += [each.side for each in events if isinstance(each, ev.PhaseBegan | ev.PointsAwarded)]
    sides = [side for side in dict.fromkeys(named) if side and side not in title.sides]
    kinds = {
        event.terrain: Terrain(hexside="/" in "".join(event.where))
        for event in events
        if isinstance(event, ev.TerrainStated)
        and event.terrain not in (*title.terrain, *setup.map.regions)
    }
    if not (sides or kinds):
        return setup
    kept = tuple(side for side in title.sides if side in named or not sides)
    taken = {title.colours[side] for side in kept}
    spare = [colour for colour in COLOURS if colour not in taken] or list(COLOURS)
    title = copy_with(
        title,
        sides=(*kept, *sides),
        colours=title.colours | dict(zip(sides, cycle(spare))),
        counters={side: {} for side in sides} | title.counters,
        terrain=title.terrain | kinds,
    )
    notice = f"This game names {listed([*sides, *kinds])}, which its title's data does not have."
    return copy_with(setup, title=title, notices=(*setup.notices, notice))


def _with_units(setup: GameSetup, events: list[ev.Event]) -> GameSetup:
    placed = {e.counter.id: setup.completed(e.counter) for e in events if isinstance(e, ev.Placed)}
    absent = frozenset(
        piece
        for piece, unit in setup.roster.items()
        if piece not in placed or unit.counter.factors not in ("", placed[piece].factors)
    )
    if not absent:
        return setup
    notice = (
        f"The scenario now lists {counted(len(absent), 'unit')} that this game was not set up "
        "with. The game keeps its own units."
    )
    return copy_with(setup, absent=absent, notices=(*setup.notices, notice))
