"""A game's units, grouped by their formations, and each formation's story."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hexreplay.errors import NotFoundError
from hexreplay.projections.analysis.histories import UnitRecord, order_of_battle
from hexreplay.projections.line import InterpretedLine, projection
from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import counted, listed, quoted
from hexreplay_engine.titledata.titles import slug


class Formation(NamedTuple):
    """A formation of one side, with its units."""

    side: str
    lineage: tuple[str, ...]
    """From the highest down. Empty for the units that belong to none."""
    own: list[UnitRecord]
    every: list[UnitRecord]
    """With those of the formations under it."""

    @property
    def anchor(self) -> str:
        return anchor(self.side, self.lineage)

    @property
    def name(self) -> str:
        return self.lineage[-1] if self.lineage else f"Other {self.side} units"


class FormationEvent(NamedTuple):
    """One line of a formation's story."""

    step: int
    kind: str
    """``arrival``, ``combat`` or ``loss``."""
    side: str
    what: str
    derived: bool = False


def anchor(side: str, lineage: Iterable[str]) -> str:
    """Return the id of a formation's heading on the units page."""
    return slug(" ".join((side, *lineage)))


def lineage(view: InterpretedLine, record: UnitRecord) -> tuple[str, ...]:
    """Return the formations that a unit belongs to, from the highest down."""
    return view.labels.formation(record.piece)


def _number_in(name: str) -> int:
    """Return the number that a name begins with, so that the 2nd comes before the 101st."""
    found = re.match(r"[0-9]{1,9}", name)
    return int(found[0]) if found else 10**9


@projection
def formations_of(view: InterpretedLine) -> list[Formation]:
    """Return each formation before its parts, in the rulebook's order. Empty if there are none."""
    found: dict[tuple[str, tuple[str, ...]], Formation] = {}
    for record in (each for each in order_of_battle(view).values() if each.side):
        line = lineage(view, record)
        for above in [line[: depth + 1] for depth in range(len(line))] or [()]:
            formation = Formation(record.side, above, [], [])
            found.setdefault((record.side, above), formation).every.append(record)
        found[record.side, line].own.append(record)
    if not any(line for _, line in found):
        return []
    trees = view.setup.title.formations if view.setup else {}

    def order(formation: Formation) -> tuple[int, bool, list[tuple[int, int, str]]]:
        tree = trees.get(formation.side)
        places = {name: at for at, name in enumerate(tree.names if tree else ())}
        path = [(places.get(n, len(places)), _number_in(n), n) for n in formation.lineage]
        return view.sides.index(formation.side), not path, path

    return sorted(found.values(), key=order)


def index(every: Iterable[Formation]) -> list[tuple[str, str, list[Formation]]]:
    """Return each highest formation with its parts, and then each side's that have no parts."""
    groups: dict[tuple[str, str], list[Formation]] = {}
    for each in (each for each in every if each.lineage):
        groups.setdefault((each.side, each.lineage[0]), []).append(each)
    for side, name in [key for key, parts in groups.items() if len(parts) == 1]:
        single = groups.pop((side, name))
        groups.setdefault((side, side), []).extend(single)
    return [(side, name, parts) for (side, name), parts in groups.items()]


def find(view: InterpretedLine, name: str) -> Formation:
    """Return a formation by its anchor, or by its name if no other has that. A side is one too."""
    records = order_of_battle(view).values()
    for side in (each for each in view.sides if slug(each) == slug(name)):
        return Formation(side, (side,), [], [record for record in records if record.side == side])
    every = formations_of(view)
    found = [each for each in every if each.anchor == slug(name)]
    found = found or [each for each in every if slug(each.name) == slug(name)]
    if len(found) != 1:
        advice = f" Say which: {listed(each.anchor for each in found)}." if found else ""
        raise NotFoundError(f"This game has no one formation {quoted(name)}.{advice}")
    return found[0]


def _arrivals(view: InterpretedLine, formation: Formation) -> Iterator[FormationEvent]:
    """Yield a line for each phase in which some of its units come into play."""
    waiting = {each.piece.id: each.name for each in formation.every}
    by_phase: dict[tuple[int, str], list[tuple[int, str, str]]] = {}
    for each in view.occurrences.of_units(waiting):
        if isinstance(each.event, ev.Moved | ev.Placed) and view.undo_history.stands(each.step):
            for piece in each.after:
                if piece.id in waiting and view.interpreter.is_in_play(piece, each.setting):
                    where = view.labels.place(piece.place, each.setting)
                    arrival = (each.step, waiting.pop(piece.id), where)
                    by_phase.setdefault(view.calendar[each.step], []).append(arrival)
    for arrivals in by_phase.values():
        (step, *_), names, places = zip(*arrivals, strict=True)
        who = listed(names) if len(names) <= 3 else counted(len(names), "unit")
        plural, singular = ("come into play", "comes into play") if step else ("begin", "begins")
        verb = plural if len(names) > 1 else singular
        where = listed(dict.fromkeys(places), most=4)
        yield FormationEvent(step, "arrival", formation.side, f"{who} {verb} at {where}")


def story(view: InterpretedLine, formation: Formation) -> list[FormationEvent]:
    """Return a formation's arrivals, fights and losses, in the order of play."""
    own, units = {each.piece.id for each in formation.every}, order_of_battle(view)
    events = list(_arrivals(view, formation))
    for combat in view.review.combats.values():
        if own.isdisjoint((*combat.attackers, *combat.defenders)):
            continue
        attackers, defenders = (
            listed((units[unit].name for unit in each), most=4)
            for each in (combat.attackers, combat.defenders)
        )
        verb = "attacks" if len(combat.attackers) == 1 else "attack"
        what = f"{attackers} {verb} {defenders}".strip() if attackers else f"Attack on {defenders}"
        what += f" in {listed(combat.targets)}" * any(combat.targets)
        what += f" at {combat.odds}" * bool(combat.odds)
        what += f". Result: {combat.result}" * bool(combat.result)
        events.append(FormationEvent(combat.mark.step, "combat", combat.side, what))
    for record in formation.every:
        if loss := record.loss:
            what = f"{record.name} is lost" + f" at {loss.hex}" * bool(loss.hex)
            events.append(FormationEvent(loss.step, "loss", record.side, what))
    return sorted(events, key=lambda each: each.step)
