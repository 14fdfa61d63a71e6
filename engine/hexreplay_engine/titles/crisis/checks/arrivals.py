"""The set-up, and units that join the game later (4.1, 4.4, 13.0, 20.0)."""

from collections.abc import Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import OffMap, Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import Reports, SetUpEnded
from hexreplay_engine.titles.crisis import air_display, arrivals, command, supply, terms, unit_moves
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI

rules = CrisisRules()
_UNLESS_THE_CARD_SAYS = Basis("the missing set-up card making no exception", Provenance.INFERRED)
_UNSCHEDULED = MissingData(
    "the turns on which some units arrive",
    "State each where it is placed, as in “arrives 5”.",
    "13.1.1",
)


def _with_a_supplied_friend(state: CrisisState, side: str, label: Hex) -> bool:
    return any(supply.supplied(state, unit).holds for unit in state.friends_at(label, side))


def _special_headquarters(state: CrisisState, unit: Piece, label: Hex) -> Reports:
    """Report a headquarters or a commander that arrives against a rule of its own."""
    own, divisions = (
        state.profile(unit).command,
        command.headquarters(state, ISRAELI, "division HQ"),
    )
    if own == "composite":
        joined = any(state.profile(hq).name == "162" and hq.hex == label for hq in divisions)
        if state.is_before(21) or not joined:
            what = "joins the 162nd Division's headquarters on October 21."
            yield unit_fault(unit, what, rule="13.1.3")
        return
    over = [state.profile(hq).name for hq in divisions if hq.hex in state.costs.west]
    due, who = (
        ("252" in over, "the 252nd Division's") if own == "granit" else (bool(over), "a division")
    )
    if not due or label in state.costs.west or not _with_a_supplied_friend(state, ISRAELI, label):
        what = f"joins a supplied unit east of the Canal, once {who} headquarters has crossed."
        yield unit_fault(unit, what, state.by_the_map, "4.4")


def _timing(state: CrisisState, unit: Piece) -> Reports:
    name, due = unit.name, arrivals.due(state, unit)
    if unit.id in state.war.in_play:
        if state.war.idle_until.get(unit.id, 0) > state.board.turn:
            yield Fault(
                f"The replacement for {name} comes on the turn after its loss.", unit.id, rule="4.1"
            )
    elif arrivals.reserve_box(state, unit):
        if not arrivals.is_released(state, unit):
            yield unit_fault(
                unit,
                "has not been released from the GHQ Reserve.",
                state.calendar.rests_on,
                "13.2.1",
            )
    elif due is None:
        yield _UNSCHEDULED
    elif due > state.board.turn:
        yield unit_fault(unit, f"is not due until turn {due}.", rule="13.1.1")


def _way_in(state: CrisisState, unit: Piece, label: Hex) -> Reports:
    ground = state.by_the_map
    force, entries = state.terms(unit), state.region(f"{unit.side} entry")
    if unit.status == "eliminated" and _with_a_supplied_friend(state, unit.side, label):
        return
    new = unit.id not in state.war.in_play
    punctual = new and force and force.areas and force.turn == state.board.turn
    if punctual and force and not state.within(label, force.areas):
        yield unit_fault(
            unit, f"enters at {force.where or 'the hexes that its schedule gives'}.", ground
        )
    elif not punctual and (label not in entries if entries else not state.ground.grid.edges(label)):
        yield Fault(f"{label} is not an entry hex of the {unit.side}s.", unit.id, ground)
    narrow = state.region("Entry P")
    if label in narrow and (
        unit.type in terms.TANKS or not narrow.isdisjoint(state.phase.entered.values())
    ):
        yield Fault("Entry Hex P takes one unit a turn, and no tanks.", unit.id, ground, "13.2.2")


def _arrival_faults(state: CrisisState, unit: Piece, label: Hex) -> Reports:
    new = unit.side == ISRAELI and unit.id not in state.war.in_play
    own = state.profile(unit).command if unit.type in (*terms.HQS, "commander") else ""
    if new and own in ("composite", "440", "granit"):
        return _special_headquarters(state, unit, label)
    return (*_timing(state, unit), *_way_in(state, unit, label))


@rules.each_unit("13.1.2 13.1.1 13.1.3 13.2.1 13.2.2 4.1 4.4", ("enter", terms.REBUILD))
def arrives_when_and_where_it_is_due(state: CrisisState, unit: Piece, event: ev.Moved) -> Reports:
    first = event.path[0]
    shelved = air_display.box_of(state, unit) in (terms.BREAKDOWN, terms.BRIDGES, terms.SET_ASIDE)
    if shelved or unit.type in terms.AIRCRAFT:
        yield unit_fault(unit, "is not a unit that can enter the map.")
    elif isinstance(first, str) and not unit_moves.is_rebuilt(unit):
        yield from _arrival_faults(state, unit, first)


@rules.check("13.1.2", on=ev.Placed)
def is_placed_as_a_reinforcement(state: CrisisState, event: ev.Placed) -> Reports:
    kind, label = event.counter.type, event.place
    converted = kind in state.phase.awaited and label == state.phase.awaited_at
    exempt = event.derived or converted or kind == "Prefab"
    if exempt or not (state.board.turn and isinstance(label, str)):
        return
    unit = Piece(state.setup.completed(event.counter), OffMap("waiting"))
    if not state.in_phase(unit.side, terms.MOVEMENT):
        yield unit_fault(unit, f"joins the game in {state.phase_name}.")
    else:
        yield from _arrival_faults(state, unit, label)


@rules.action("13.2.2", "release")
def one_box_is_released_a_turn(state: CrisisState, action: Action) -> Reports:
    if state.phase.done("release"):
        yield Fault("The Egyptians may try to release one box in a Movement Phase.")
    elif not action.detail:
        yield Fault("Name the box, as in “release A; roll 4+5”.")


@rules.check("18.9.1", on=ev.Moved, only="send")
def boards_from_a_quiet_hex(state: CrisisState, event: ev.Moved) -> Reports:
    boarding = event.path[-1] == terms.box(terms.AIR_TRANSPORT) and state.board.turn
    for unit in map(state.unit, event.pieces if boarding else ()):
        why, rests_on = supply.why_unable(state, unit)
        if unit.type not in (*terms.AIRBORNE, "commando"):
            yield unit_fault(unit, "is not a kind of unit that flies.")
        elif why or not state.in_phase(unit.side, terms.MOVEMENT):
            doing = why or f"embarking in {state.phase_name}"
            yield unit_fault(unit, f"is {doing}, and cannot go to the box.", rests_on)
        elif not unit.hex:
            yield from _timing(state, unit)


@rules.check("20.1.1 20.1.3 16.2", on=SetUpEnded)
def sets_up_behind_the_line(state: CrisisState, moment: SetUpEnded) -> Reports:
    if state.setup.custom or state.scenario.begins:
        return
    for force in [each for each in state.scenario.wanting if each.rule == "20.1.1"][:1]:
        yield MissingData(
            "the scenario's set-up cards", "The log's own forces are taken as they are.", force.rule
        )
    everyone = state.board.on_map()
    garrisons = [unit for unit in everyone if unit.type == "garrison"]
    if moment.play_follows and garrisons and len(garrisons) != state.special.garrisons:
        yield Fault(
            "The scenario has "
            f"{counted(state.special.garrisons or 0, 'garrison')}, not {len(garrisons)}.",
            rule="16.2",
        )
    for unit in everyone:
        if unit not in garrisons:
            for fault in _set_up_faults(state, unit):
                yield fault._replace(subject=unit.id, at=state.arrived[unit.id])


def _set_up_faults(state: CrisisState, unit: Piece) -> Iterator[Fault]:
    name, label, ground = unit.name, unit.hex, state.by_the_map
    listed_as = state.setup.roster.get(unit.id)
    if listed_as and listed_as.hex == label:
        return  # A hex that the card gives needs no other excuse.
    why, rests_on = supply.why_unable(state, unit)
    if label in state.setup.map.landmark("El Ballah"):
        yield Fault(f"{name} is set up on the island of El Ballah.")
    elif why:
        yield Fault(f"{name} is set up {why}.", rests_on=(*rests_on, _UNLESS_THE_CARD_SAYS))
    west = state.costs.west if state.special.opening else state.region(state.special.front)
    touching = not west.isdisjoint((label, *state.ground.grid.neighbours[label]))
    if west and (label not in west if unit.side == EGYPTIAN else touching):
        where = "east of" if unit.side == EGYPTIAN else "on or beyond"
        yield Fault(
            f"{name} is set up {where} the front line.",
            rests_on=(*ground, _UNLESS_THE_CARD_SAYS),
            rule="20.1.3",
        )
