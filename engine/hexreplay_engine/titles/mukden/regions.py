"""Parts of the map that the scenarios describe by a rule instead of by name."""

from collections.abc import Callable, Iterable

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titles.mukden.special import CHINESE
from hexreplay_engine.titles.mukden.state import MukdenState

SOUTH_EDGE_COVERED = 25


def with_neighbours(ground: MapState, hexes: Iterable[Hex]) -> frozenset[Hex]:
    return frozenset(h for label in hexes for h in (label, *ground.grid.neighbours[label]))


def south_by(ground: MapState, depth: int) -> frozenset[Hex]:
    """Hexes at least so far south of the Hun-Ho, its bank being the first."""

    def build(ground: MapState) -> frozenset[Hex]:
        south = ground.regions["south of the Hun-Ho"]
        bank = ground.beside("major river") & south
        return frozenset(label for label in south if ground.grid.nearest(label, bank) + 1 >= depth)

    return ground.compiled(("south by", depth), build)


def _soviet_reach(state: MukdenState) -> frozenset[Hex]:
    return frozenset(state.sets.labels(state.barred(CHINESE)))


def _flanks(state: MukdenState) -> frozenset[Hex]:
    grid = state.ground.grid
    covered = {label[:2] for label in _soviet_reach(state) if "south" in grid.edges(label)}
    south = state.region("south of the Hun-Ho") if len(covered) >= SOUTH_EDGE_COVERED else ()
    return frozenset(label for label in south if grid.edges(label))


def _hills(state: MukdenState) -> frozenset[Hex]:
    rough = state.ground.having("rough")
    return rough | (with_neighbours(state.ground, rough) - state.ground.beside("road"))


def _posts(state: MukdenState) -> frozenset[Hex]:
    ground = state.ground
    settled = with_neighbours(ground, ground.beside("road") | ground.having("city"))
    return settled - with_neighbours(ground, (unit.hex for unit in state.on_map(CHINESE)))


DESCRIBED: dict[str, Callable[[MukdenState], frozenset[Hex]]] = {
    "major river bank": lambda state: state.ground.beside("major river"),
    "free Mukden": lambda state: state.region("Mukden") - _soviet_reach(state),
    "three south of the Hun-Ho": lambda state: south_by(state.ground, 3),
    "flanks if the south is covered": _flanks,
    "the hills": _hills,
    "garrison posts": _posts,
}
