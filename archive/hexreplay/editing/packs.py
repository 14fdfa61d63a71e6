"""What passes between games and packs: the choice of a pack, a module's map, and a position."""

import dataclasses
from collections import defaultdict
from itertools import pairwise

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.editing.variations import typed_setup
from hexreplay.errors import RefusedError
from hexreplay.packs import module_boards, pictures
from hexreplay.packs.editors.maps import DRAFT
from hexreplay.packs.editors.saving import inherit_rules, new_scenario
from hexreplay.packs.toml_files import scenario_files, to_toml
from hexreplay.projections.line import InterpretedLine
from hexreplay.store import records
from hexreplay.store.packs import StoredPack
from hexreplay.store.streams import encode_records, now
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.pieces import Counter
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.library import STAND_IN_PACK
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.packs import MAP_FILE, TITLE_FILE
from hexreplay_engine.titledata.scans import Scan
from hexreplay_engine.titledata.scenarios import Area, Force, Scenario
from hexreplay_engine.titledata.titles import CounterKind, GameSetup, Title


def choose_pack(archive: Archive, game: str, name: str) -> None:
    """Set the pack that a game is played with. No step changes. An empty name is no pack."""
    stored = archive.stored(game)
    header = stored.header
    if name == header.pack:
        return
    if name == STAND_IN_PACK and not header.machine:
        raise RefusedError(
            "The stand-in pack holds invented values, and is only for machine games."
        )
    if name and not (header.title and name in archive.library.packs(header.title)):
        raise RefusedError(f"This game's title has no pack {quoted(name)}. Choose another.")
    edited = records.DetailsEdited(replace(stored.details, pack=name), now())
    archive.log.append(encode_records(stored.head, [edited]))


def _on_grid(sketch: Map, grid: Grid) -> Map:
    """Return a map on another grid, without the hexsides and routes that its stagger lacks."""

    def joined(hexes: list[str]) -> bool:
        return all(there in grid.neighbours[here] for here, there in pairwise(hexes))

    terrain = {
        kind: " ".join(place for place in places.split() if joined(place.split("/")))
        for kind, places in sketch.terrain.items()
    }
    routes = sketch.routes if grid.stagger == sketch.grid.stagger else ()
    return replace(sketch, grid=grid, terrain=terrain, routes=routes)


def begin_from_module(archive: Archive, game: str, name: str) -> StoredPack:
    """Begin a pack with a module's board under the title's sketch.

    The game does not take it up yet, since a grid whose edges are unchecked would move its exits.
    """
    view, library = archive.view(game), archive.library
    if not (view.module and view.setup):
        raise RefusedError("A pack is begun from a game that has both its module and a title.")
    sketch = library.title(view.setup.title.id).map
    picture, grid, pins = module_boards.extract_board(view.module, sketch.grid)
    if not grid:
        raise RefusedError(
            "The module does not number its hexes as this title does. Begin a pack on the "
            "title's page, take the module's board there, and mark three of its hexes."
        )
    # The scenarios name hexes as far out as the sketch goes.
    columns, rows = max(grid.columns, sketch.grid.columns), max(grid.rows, sketch.grid.rows)
    grid = dataclasses.replace(grid, columns=columns, rows=rows)
    file = library.files.add(picture.data, pictures.SUFFIX)
    scan = Scan(file, picture.width, picture.height, pins)
    files = {MAP_FILE: to_toml(replace(_on_grid(sketch, grid), scan=scan, note=DRAFT))}
    return library.begin(view.setup.title.id, name, files, "Began the pack from a VASSAL module")


class _CounterPool:
    """The counters of a pack, to which a position adds those that the title does not know."""

    def __init__(self, title: Title, pack: StoredPack) -> None:
        self._title = title
        self.added = {side: dict(kinds) for side, kinds in pack.data.title.counters.items()}

    def key(self, counter: Counter) -> str:
        kinds = self._title.counters.get(counter.side, {}) | self.added.get(counter.side, {})
        if not counter.designation and f"{counter.type} {counter.factors}" in kinds:
            return f"{counter.type} {counter.factors}"
        plain = counter.designation or counter.factors or counter.type.capitalize() or "Unit"
        # Two counters may have the same factors, and be of different types.
        for key in (plain, f"{plain} {counter.type}".strip(), f"{plain} {counter.factors}".strip()):
            if key not in kinds:
                factors = None if key == counter.factors else counter.factors
                self.added.setdefault(counter.side, {})[key] = CounterKind(
                    counter.type, Provenance.SUPPLIED, factors=factors, reduced=counter.reduced
                )
                return key
            known = self._title.counter(counter.side, key, counter.id)
            kind = known.type if known else kinds[key].type
            if kind == counter.type or not counter.type_provenance.trusted:
                return key
        return plain


def _forces(board: Board, setup: GameSetup, pool: _CounterPool) -> tuple[Force, ...]:
    placed: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    waiting: list[Force] = []
    for piece in board.pieces.values():
        if piece.status not in ("on_map", "waiting"):
            continue
        if piece.counter.provenance is Provenance.STAND_IN:
            raise RefusedError("This game's units are invented, so they cannot go into a pack.")
        key = pool.key(setup.completed(piece.counter))
        if piece.hex:
            placed[piece.side][key].append(piece.hex)
            continue
        terms = Force(piece.side, turn=1, areas=(Area(),), where="anywhere")
        if (unit := setup.roster.get(piece.id)) and unit.force.areas:
            terms = replace(unit.force, units={}, name="", open=False, provenance=None)
        if not waiting or replace(waiting[-1], units={}) != terms:
            waiting.append(replace(terms, units={}))
        waiting[-1].units[key] = int(waiting[-1].units.get(key, 0)) + 1
    on_map = (
        Force(side, units={key: " ".join(hexes) for key, hexes in units.items()})
        for side, units in placed.items()
    )
    return (*on_map, *waiting)


def position_setup(view: InterpretedLine) -> GameSetup:
    """Return a line's setup, or refuse a line whose positions cannot become scenarios."""
    return typed_setup(view, "Only a position of a typed log can be kept as a scenario.")


def save_position(
    archive: Archive, view: InterpretedLine, step: int, pack: StoredPack, name: str
) -> Scenario:
    """Add the position after a step to a pack, as a scenario."""
    setup = position_setup(view)
    if setup.scenario.options.keys() & {*view.header.options}:
        raise RefusedError("A scenario cannot hold this game's options, so it cannot be kept.")
    title, board = archive.library.title_with(pack), view.board(step)
    pool = _CounterPool(title, pack)
    phase = " ".join(filter(None, (f"Turn {board.turn}", board.side, board.phase)))
    scenario = replace(
        inherit_rules(setup.title, new_scenario(title, name), setup.scenario),
        summary=f"The position after step {step} of {view.summary.name}."[:400],
        begins=phase if board.turn else setup.scenario.begins,
        forces=_forces(board, setup, pool),
    )
    files = scenario_files(scenario)
    files[TITLE_FILE] = to_toml(replace(pack.data.title, counters=pool.added))
    summary = f"Saved a position as the scenario {scenario.name}"
    archive.library.edit(pack, "counters", pack.version, summary, lambda _: files)
    return scenario
