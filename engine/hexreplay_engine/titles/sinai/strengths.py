"""What units and fortifications are worth in attack and defense."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.sinai.costs import missing_cost
from hexreplay_engine.titles.sinai.special import ARAB
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import halved, is_sam, profile

_STRONGHOLDS = {"settlement": 2, "city": 4, "Bar Lev hex": 15}
_SURPRISED_BAR_LEV = 10


@dataclass
class SinaiStrengthSum:
    """One side's combat strength, with the terms that it is the sum of."""

    terms: list[tuple[str, int]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rests_on: list[Basis] = field(default_factory=list)
    gaps: list[MissingData] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum([points for _, points in self.terms])

    def add(self, what: str, points: int) -> None:
        if points:
            self.terms.append((what, points))


def attack(
    state: SinaiState, units: Sequence[Piece], unsupplied: Container[PieceId]
) -> SinaiStrengthSum:
    """Add up the attackers. Those of one hex that are out of supply are halved together (10.3)."""
    found, short = SinaiStrengthSum(), dict[Hex, list[Piece]]()
    for unit in units:
        found.terms.append((unit.name, 0 if is_sam(unit) else profile(unit).strength))
        if unit.id in unsupplied and not is_sam(unit):
            short.setdefault(unit.hex, []).append(unit)
    for label, stack in short.items():
        full = sum(profile(unit).strength for unit in stack)
        helpless = stack[0].side == ARAB and not state.special.arab_supply_eased
        found.add(f"Out of supply at {label}", (0 if helpless else halved(full)) - full)
    return found


def _of_units(
    state: SinaiState, units: Sequence[Piece], hungry: Container[PieceId], cornered: list[Piece]
) -> SinaiStrengthSum:
    found, umbrella, short = SinaiStrengthSum(), state.umbrella(units[0].hex), 0
    if (times := umbrella or state.special.arab_defense if units[0].side == ARAB else 1) > 1:
        why = "Under a SAM umbrella" if umbrella else "Arab defense"
        found.notes.append(f"{why}: {times} times the printed strength")
    for unit in units:
        points = profile(unit).strength * times
        if unit in cornered:
            points *= 2
            found.notes.append(f"Fear: {unit.name} cannot retreat, and is doubled")
        elif unit.side == ARAB and unit.id in hungry:
            short += points
        found.terms.append((unit.name, points))
    found.add("Out of supply", halved(short) - short if short else 0)
    return found


def _cover(state: SinaiState, label: Hex, origins: Sequence[Hex]) -> list[str]:
    """The rows of the terrain chart that protect a hex. A hexside must face every attacker."""
    costs, ground = state.costs, state.ground
    kind, route = costs.terrain(label), costs.best_route(label)
    rows = [] if kind in ("clear", "sea") else [f"{kind}/{route}" if route else kind]
    if state.special.year == 1967 and label in ground.regions["fort"]:
        rows.append("fort")
    sides = [ground.between(origin, label) for origin in origins]
    if sides and all(not each.isdisjoint(("river", "bridge")) for each in sides):
        rows.append("river")
    elif sides and all(not each.isdisjoint(("canal", "crossing")) for each in sides):
        rows.append("crossing" if all(costs.by_ferry(o, label) for o in origins) else "canal")
    return rows


def defense(
    state: SinaiState,
    label: Hex,
    units: Sequence[Piece],
    origins: Sequence[Hex],
    unsupplied: Container[PieceId],
    cornered: Callable[[Piece], bool] = lambda _unit: False,
) -> SinaiStrengthSum:
    """Add up one hex's defense, with its terrain and fortifications."""
    found, fighting = SinaiStrengthSum(), [unit for unit in units if not is_sam(unit)]
    if units and not fighting:
        found.add(units[0].name, 1)
        return found
    if fighting:
        found = _of_units(state, fighting, unsupplied, list(filter(cornered, fighting)))
    stronghold = state.stronghold(label)
    kind = stronghold.kind if stronghold else ""
    if kind == "settlement" and state.board.at(label):
        kind = ""  # It is the unit that is attacked (18.1.3).
    surprised = state.board.turn <= 1 and state.special.opening == "surprise"
    if kind:
        weak = surprised and kind == "Bar Lev hex"
        found.add(kind[0].upper() + kind[1:], _SURPRISED_BAR_LEV if weak else _STRONGHOLDS[kind])
    for row in [] if surprised and kind == "settlement" else _cover(state, label, origins):
        if not (cell := state.charts["Terrain"].cell(row, 2)):
            found.gaps.append(missing_cost(f"the combat effect of {row}", "8.3"))
        elif cell.value != "NA":
            figure = int(cell.value[1:])
            extra = figure if cell.value[0] == "+" else (figure - 1) * found.total
            found.add(row.partition("/")[0].capitalize(), extra)
            found.rests_on.append(Basis(f"the combat effect of {row}", cell.provenance))
    found.add("The least defense", max(1 - found.total, 0))
    return found
