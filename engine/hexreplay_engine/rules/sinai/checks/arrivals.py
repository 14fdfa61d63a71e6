"""When and where reinforcements arrive: 19.0, 24.14, 24.15 and the mobilization charts."""

from hexreplay_engine import events as ev
from hexreplay_engine.data.scenarios import Force
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import listed
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.rules.sinai import borders, supply
from hexreplay_engine.rules.sinai.play import Sinai
from hexreplay_engine.rules.sinai.special import ISRAEL

rules = Rules()


def _rule(play: Sinai) -> str:
    return play.scenario.cites.get("arrival", "19.0")


@rules.check(
    "19.0 21.3 22.1 24.15 24.19.2 24.19.3 24.19.4 24.19.5 24.20.2 24.20.3 24.20.4 24.20.5 "
    "24.20.6.1 24.20.6.2 24.21.2 24.21.3 24.21.4 24.21.5 24.22.2 24.22.3 24.22.4 24.22.5 "
    "24.22.6 25.2",
    on=ev.Moved,
)
def arrives_on_time(play: Sinai, event: ev.Moved) -> Reports:
    unit = play.unit(event.pieces[0])
    name, force = unit.counter.name, play.terms(unit)
    if event.how != "enter":
        return
    if unit.status != "waiting":
        yield Fault(f"{name} came back, but a unit that has left never does.", rule="21.3")
    elif force and force.trigger:
        others = (play.terms(play.unit(each)) for each in play.phase.entries)
        if not play.reserve_called:
            yield Fault(
                f"{name} is of the reserve, which comes only after Israeli units have been west "
                "of the Canal for two Movement Phases running.",
                rests_on=(play.ground.basis,),
                rule="24.15",
            )
        elif any(each and each.trigger for each in others):
            yield Fault("Only one unit of the reserve arrives in each phase.", rule="24.15")
    elif force and (due := play.due(unit)) and not play.is_due(unit):
        when = f"the {due[1]} Phase of turn {due[0]}"
        yield Fault(f"{name} arrived early. It is due in {when}.", unit.id, rule=force.rule)


def _is_blocked(play: Sinai, unit: Piece, label: Hex) -> bool:
    enemy = play.enemy(unit.side)
    taken = play.special.year > 1967 and play.last_in.get(label) == enemy
    return taken or bool(
        play.geography.sets.bit[label] & (play.controlled(enemy) | play.occupied(enemy))
    )


def gates(play: Sinai, unit: Piece, force: Force) -> list[Hex]:
    """Where a unit may arrive: its own hexes or, if all are blocked, the nearest supplied ones."""
    geography, sets, home = play.geography, play.geography.sets, play.home(unit)
    enemy = play.enemy(unit.side)
    if "amphibious" in force.groups:
        coast = geography.land & sets.spread(sets.every & ~geography.land)
        ours = coast & supply.supplied_hexes(play, ISRAEL) & ~play.controlled(enemy)
        return list(sets.labels(ours))
    named = [label for area in force.areas for label in area.hexes.split()]
    edge = (
        label for label in sets.labels(sets.rim & geography.land) if play.in_areas(label, force)
    )
    scheduled = named or list(edge)
    if found := [label for label in scheduled if not _is_blocked(play, unit, label)]:
        return found
    fed = supply.supplied_hexes(play, home) or geography.land & ~borders.closed_to(play, home)
    free = [label for label in sets.labels(fed) if not _is_blocked(play, unit, label)]
    far = {label: play.ground.grid.nearest(label, scheduled) for label in free}
    least = min(far.values(), default=0)
    return [label for label in free if far[label] == least]


@rules.check("19.0 24.14 25.5", on=ev.Moved)
def arrives_in_its_place(play: Sinai, event: ev.Moved) -> Reports:
    unit, label = play.unit(event.pieces[0]), event.path[0]
    if event.how != "enter" or not isinstance(label, str):
        return
    name, force, on_the_map = unit.counter.name, play.terms(unit), (play.ground.basis,)
    if play.geography.sets.bit[label] & play.controlled(play.enemy(unit.side)):
        yield Fault(f"{name} arrived at {label}, in an enemy zone.", unit.id, on_the_map, "19.0")
    elif not force or not (force.areas or "amphibious" in force.groups):
        return
    elif "amphibious" in force.groups:
        if label not in gates(play, unit, force):
            message = f"{name} landed at {label}, which is not a coast behind the Israeli lines."
            yield Fault(message, unit.id, on_the_map, "25.5")
    elif label not in (allowed := gates(play, unit, force)):
        moved = not play.in_areas(next(iter(allowed), label), force)
        where = (
            f"at {listed(allowed, 'or')}, since its own hex is blocked" if moved else force.where
        )
        unsure = moved or play.within(label, force.areas, regions=False)
        message = f"{name} arrived at {label}. It must arrive {where}."
        yield Fault(message, unit.id, on_the_map if unsure else (), _rule(play))
    elif "Iraqi" in force.groups:
        others = {h for u, h in play.phase.entries.items() if play.terms(play.unit(u)) == force}
        if others - {label}:
            yield Fault(f"{name} arrived at {label}, but the Iraqis arrive together.", unit.id)


@rules.check("24.14", on=PhaseEnded)
def arrives_when_it_is_due(play: Sinai, _moment: PhaseEnded) -> Reports:
    board = play.board
    late = [
        unit.counter.name
        for unit in board.pieces.values()
        if unit.status == "waiting" and unit.side == board.side
        if play.due(unit) == (board.turn, board.phase) and not play.idle(unit)
        if (force := play.terms(unit)) and (not force.areas or gates(play, unit, force))
    ]
    if late:
        message = f"{listed(late, most=6)} did not arrive in {play.phase_name}, as scheduled."
        yield Fault(message, rule=_rule(play))
