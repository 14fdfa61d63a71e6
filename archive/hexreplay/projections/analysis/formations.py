"""A game's units, grouped by the tree of formations that their title has."""

from collections.abc import Iterable
from typing import NamedTuple

from hexreplay.projections.analysis.histories import UnitRecord
from hexreplay.projections.line import InterpretedLine
from hexreplay_engine.titledata.titles import slug


class Formation(NamedTuple):
    side: str
    lineage: tuple[str, ...]
    """From the highest down. Empty for the units that belong to none."""
    own: list[UnitRecord]
    every: list[UnitRecord]
    """With those of the formations under it."""

    @property
    def anchor(self) -> str:
        return anchor(self.side, self.lineage)


def anchor(side: str, lineage: Iterable[str]) -> str:
    return slug(" ".join((side, *lineage)))


def lineage(view: InterpretedLine, record: UnitRecord) -> tuple[str, ...]:
    return view.setup.lineage(record.piece.counter) if view.setup and view.typed else ()


def grouped(view: InterpretedLine, records: Iterable[UnitRecord]) -> list[Formation]:
    """Each formation comes before its parts, in the rulebook's order. Empty if no unit has one."""
    found: dict[tuple[str, tuple[str, ...]], Formation] = {}
    for record in records:
        line = lineage(view, record)
        for above in [line[: depth + 1] for depth in range(len(line))] or [()]:
            formation = Formation(record.side, above, [], [])
            found.setdefault((record.side, above), formation).every.append(record)
        found[record.side, line].own.append(record)
    if not (view.setup and any(line for _, line in found)):
        return []
    title = view.setup.title

    def order(formation: Formation) -> tuple[int, bool, list[tuple[int, int, str]]]:
        tree = title.formations.get(formation.side)
        places = {name: at for at, name in enumerate(tree.names if tree else ())}
        path = [(places.get(name, len(places)), len(name), name) for name in formation.lineage]
        return title.sides.index(formation.side), not path, path

    return sorted(found.values(), key=order)
