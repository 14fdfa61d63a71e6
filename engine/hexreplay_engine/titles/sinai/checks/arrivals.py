"""When and where reinforcements arrive: 19.0, 24.14, 24.15 and the mobilization charts."""

from hexreplay_engine.mechanics.arrivals import overdue
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titledata.scenarios import Force
from hexreplay_engine.titles.sinai import borders, supply
from hexreplay_engine.titles.sinai.special import ISRAEL, MOVEMENT, SECOND_MOVEMENT
from hexreplay_engine.titles.sinai.state import SinaiState

rules = Rules()


def _rule(state: SinaiState) -> str:
    return state.scenario.cites.get("arrival", "19.0")


@rules.check(
    "19.0 21.3 22.1 24.15 24.19.2 24.19.3 24.19.4 24.19.5 24.20.2 24.20.3 24.20.4 24.20.5 "
    "24.20.6.1 24.20.6.2 24.21.2 24.21.3 24.21.4 24.21.5 24.22.2 24.22.3 24.22.4 24.22.5 "
    "24.22.6 25.2",
    on=ev.Moved,
    only="enter",
)
def arrives_on_time(state: SinaiState, event: ev.Moved) -> Reports:
    unit = state.unit(event.pieces[0])
    name, force = unit.name, state.terms(unit)
    if unit.status != "waiting":
        yield Fault(f"{name} came back, but a unit that has left never does.", rule="21.3")
    elif force and force.trigger:
        others = (state.terms(state.unit(each)) for each in state.phase.entries)
        if not state.reserve_called:
            yield Fault(
                f"{name} is of the reserve, which comes only after Israeli units have been west "
                "of the Canal for two Movement Phases running.",
                rests_on=state.by_the_map,
                rule="24.15",
            )
        elif any(each and each.trigger for each in others):
            yield Fault("Only one unit of the reserve arrives in each phase.", rule="24.15")
    elif force and (due := state.due(unit)) and not state.is_due(unit):
        when = f"the {due[1]} Phase of turn {due[0]}"
        yield unit_fault(unit, f"arrived early. It is due in {when}.", rule=force.rule)


def _is_blocked(state: SinaiState, unit: Piece, label: Hex) -> bool:
    taken = state.special.year > 1967 and state.last_in.get(label) == state.enemy(unit.side)
    return taken or bool(state.sets.bit[label] & state.barred(unit.side))


def arrival_hexes(state: SinaiState, unit: Piece, force: Force) -> list[Hex]:
    """Where a unit may arrive: its own hexes or, if all are blocked, the nearest supplied ones."""
    geography, sets, home = state.geography, state.sets, state.home(unit)
    enemy = state.enemy(unit.side)
    if "amphibious" in force.groups:
        coast = geography.land & sets.spread(sets.every & ~geography.land)
        ours = coast & supply.supplied_hexes(state, ISRAEL) & ~state.controlled(enemy)
        return list(sets.labels(ours))
    named = [label for area in force.areas for label in area.hexes.split()]
    edge = (h for h in sets.labels(sets.rim & geography.land) if state.in_areas(h, force))
    scheduled = named or state.ground.compiled(force.areas, lambda _: list(edge))
    if found := [label for label in scheduled if not _is_blocked(state, unit, label)]:
        return found
    fed = supply.supplied_hexes(state, home) or geography.land & ~borders.closed_to(state, home)
    free = [label for label in sets.labels(fed) if not _is_blocked(state, unit, label)]
    far = {label: state.ground.grid.nearest(label, scheduled) for label in free}
    least = min(far.values(), default=0)
    return [label for label in free if far[label] == least]


@rules.check("19.0 24.14 25.5", on=ev.Moved, only="enter")
def arrives_in_its_place(state: SinaiState, event: ev.Moved) -> Reports:
    unit, label = state.unit(event.pieces[0]), event.path[0]
    if not isinstance(label, str):
        return
    force, on_the_map = state.terms(unit), state.by_the_map
    if state.in_enemy_zone(label, unit.side):
        yield unit_fault(unit, f"arrived at {label}, in an enemy zone.", on_the_map, "19.0")
    elif not force or not (force.areas or "amphibious" in force.groups):
        return
    elif "amphibious" in force.groups:
        if label not in arrival_hexes(state, unit, force):
            what = f"landed at {label}, which is not a coast behind the Israeli lines."
            yield unit_fault(unit, what, on_the_map, "25.5")
    elif label not in (allowed := arrival_hexes(state, unit, force)):
        moved = not state.in_areas(next(iter(allowed), label), force)
        where = (
            f"at {listed(allowed, 'or')}, since its own hex is blocked" if moved else force.where
        )
        unsure = moved or state.within(label, force.areas, regions=False)
        what = f"arrived at {label}. It must arrive {where}."
        yield unit_fault(unit, what, on_the_map if unsure else (), _rule(state))
    elif "Iraqi" in force.groups:
        others = {h for u, h in state.phase.entries.items() if state.terms(state.unit(u)) == force}
        if others - {label}:
            yield unit_fault(unit, f"arrived at {label}, but the Iraqis arrive together.")


@rules.check("24.14", on=PhaseEnded, only=(MOVEMENT, SECOND_MOVEMENT))
def arrives_when_it_is_due(state: SinaiState, _moment: PhaseEnded) -> Reports:
    def could_arrive(unit: Piece, force: Force) -> object:
        due = state.due(unit) == (state.board.turn, state.board.phase) and not state.idle(unit)
        return due and (not force.areas or arrival_hexes(state, unit, force))

    return (fault._replace(rule=_rule(state)) for fault in overdue(state, could_arrive))
