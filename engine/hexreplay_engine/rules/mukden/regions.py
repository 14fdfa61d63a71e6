"""Parts of the map that the scenarios describe by a rule instead of by name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from hexreplay_engine.hexes import Hex
from hexreplay_engine.rules.ground import Ground
from hexreplay_engine.rules.mukden.special import CHINESE, SOVIET

if TYPE_CHECKING:
    from hexreplay_engine.rules.mukden.play import Mukden

SOUTH_EDGE_COVERED = 25


def with_neighbours(ground: Ground, hexes: Iterable[Hex]) -> frozenset[Hex]:
    return frozenset(h for label in hexes for h in (label, *ground.grid.neighbours[label]))


def south_by(ground: Ground, depth: int) -> frozenset[Hex]:
    """Hexes at least so far south of the Hun-Ho, its bank being the first."""
    if ("south by", depth) not in ground.cache:
        south = ground.regions["south of the Hun-Ho"]
        bank = ground.beside("major river") & south
        far = (label for label in south if ground.grid.nearest(label, bank) + 1 >= depth)
        ground.cache["south by", depth] = frozenset(far)
    found: frozenset[Hex] = ground.cache["south by", depth]
    return found


def _soviet_reach(play: Mukden) -> frozenset[Hex]:
    return play.zone(SOVIET) | {unit.hex for unit in play.on_map(SOVIET)}


def _flanks(play: Mukden) -> frozenset[Hex]:
    grid = play.ground.grid
    covered = {label[:2] for label in _soviet_reach(play) if "south" in grid.edges(label)}
    south = play.region("south of the Hun-Ho") if len(covered) >= SOUTH_EDGE_COVERED else ()
    return frozenset(label for label in south if grid.edges(label))


def _hills(play: Mukden) -> frozenset[Hex]:
    rough = play.ground.having("rough")
    return rough | (with_neighbours(play.ground, rough) - play.ground.beside("road"))


def _posts(play: Mukden) -> frozenset[Hex]:
    ground = play.ground
    settled = with_neighbours(ground, ground.beside("road") | ground.having("city"))
    return settled - with_neighbours(ground, (unit.hex for unit in play.on_map(CHINESE)))


DESCRIBED: dict[str, Callable[[Mukden], frozenset[Hex]]] = {
    "major river bank": lambda play: play.ground.beside("major river"),
    "free Mukden": lambda play: play.region("Mukden") - _soviet_reach(play),
    "three south of the Hun-Ho": lambda play: south_by(play.ground, 3),
    "flanks if the south is covered": _flanks,
    "the hills": _hills,
    "garrison posts": _posts,
}
