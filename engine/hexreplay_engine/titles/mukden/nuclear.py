"""Plotting and detonating nuclear weapons: section 20."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.modern_battles.attacks import JOINING, TO_ATTACK, Joining
from hexreplay_engine.titles.modern_battles.costs import MARCHES
from hexreplay_engine.titles.mukden.nuclear_state import INNER, radius
from hexreplay_engine.titles.mukden.special import SOVIET
from hexreplay_engine.titles.mukden.state import MukdenState

rules = Rules()
MOST_IN_A_TURN = 3


def endangered(state: MukdenState, size: str, target: Hex, board: Board) -> list[Piece]:
    """The Soviet units within a weapon's inner radius."""
    inner, grid = radius(state.charts["Nuclear"], size, INNER), state.ground.grid
    return [u for u in board.on_map() if u.side == SOVIET and grid.distance(u.hex, target) <= inner]


@rules.check("20.0 20.41", on=ev.Acted)
def weapons_keep_their_timetable(state: MukdenState, event: ev.Acted) -> Reports:
    plotting = event.action == "plot"
    done = "plotted" if plotting else "detonated"
    turn = state.board.turn
    plotted = sum(each.turn == turn for each in state.plots)
    detonated = sum(each.turn == turn for each in state.detonations)
    earlier = plotted if plotting else detonated
    if not state.special.nuclear and not state.setup.custom:
        yield Fault(f"A weapon was {done}, but only the Battle for Asia has nuclear weapons.")
    elif state.board.phase != "Special Weapons":
        yield Fault(
            f"A weapon was {done} out of turn. That is done in the Special Weapons Interphase."
        )
    elif earlier >= MOST_IN_A_TURN:
        message = f"This makes {earlier + 1} weapons {done} in one turn."
        yield Fault(f"{message} The most allowed is {MOST_IN_A_TURN}.", rule="20.41")
    elif plotting and detonated:
        yield Fault("A weapon was plotted after a detonation. Each turn's plots come first.")
    elif not plotting and not state.arsenal.plot_for(event, turn):
        yield Fault(
            f"A {event.detail} weapon was detonated at {event.where[0]}, but none was plotted for "
            "that hex on the turn before."
        )


@rules.check("20.42 20.21 20.45 20.48", on=ev.Acted, only="plot")
def weapons_are_in_stock(state: MukdenState, event: ev.Acted) -> Reports:
    chart = state.charts["Nuclear"]
    stock = chart.cell("Soviet weapons", chart.columns.index(event.detail))
    if not stock:
        return
    if stock.value == "0":
        yield Fault(f"A {event.detail} weapon may not be used in Mukden.", rule="20.48")
    elif sum(plot.size == event.detail for plot in state.plots) >= int(stock.value):
        yield Fault(
            f"Another {event.detail} weapon was plotted, but the Soviets have only {stock.value}. "
            "A plotted weapon is spent even if it is never detonated.",
            rests_on=(Basis(f"the number of {event.detail} weapons", stock.provenance),),
        )


@rules.check("20.43", on=ev.Acted, only="detonate")
def friends_are_clear_of_the_centre(state: MukdenState, event: ev.Acted) -> Reports:
    for unit in endangered(state, event.detail, event.where[0], state.board):
        yield Fault(
            f"The weapon was detonated with {unit.name} at {unit.hex} inside its "
            "radius of maximum effect. With a Soviet unit so close, it must be held back.",
            unit.id,
        )


@rules.check("20.0", on=PhaseEnded, only="Special Weapons")
def plotted_weapons_go_off(state: MukdenState, _moment: PhaseEnded) -> Reports:
    for plot in state.plots:
        boards = (state.phase.opening, state.board)
        held_back = any(endangered(state, plot.size, plot.target, board) for board in boards)
        if plot.turn == state.board.turn - 1 and not plot.used and not held_back:
            message = f"The {plot.size} weapon plotted for {plot.target} was not detonated."
            reason = "It must be, unless a Soviet unit is too close."
            yield Fault(f"{message} {reason}", plot.target)


@rules.support("20.22")
def blast_has_no_support(_state: MukdenState, combat: Combat, _event: ev.SupportGiven) -> Reports:
    if combat.kind == "blast":
        yield Fault("Support was added to a nuclear attack. Only distance decides its column.")


@rules.check("20.22", on=ev.CombatDeclared, only="blast")
def blast_follows_the_chart(state: MukdenState, event: ev.CombatDeclared) -> Reports:
    weapon, unit = state.arsenal.current(state), event.defenders[0]
    said = f"A nuclear attack was made on {state.name(unit)}"
    if not weapon:
        yield Fault(f"{said}, but no weapon has been detonated in this phase.", unit)
    elif unit in weapon.attacked:
        yield Fault(f"{said} a second time. Each weapon attacks a unit once.", unit)
    elif unit not in weapon.reached(state):
        yield Fault(f"{said}, but the weapon at {weapon.target} does not reach it.", unit)
    elif event.table == "Mobile":
        yield Fault(f"{said} on the Mobile table. It must use the Active table.", unit)


@rules.check("20.22 20.32 20.44", on=(ev.Acted, PhaseEnded))
def blast_strikes_every_unit_in_range(state: MukdenState, event: ev.Acted | PhaseEnded) -> Reports:
    weapon = state.arsenal.current(state)
    if not weapon or (isinstance(event, ev.Acted) and event.action == "plot"):
        return
    if missed := [
        u for u in weapon.reached(state) if u not in weapon.attacked and state.unit(u).hex
    ]:
        yield Fault(
            f"The weapon at {weapon.target} reached {listed(map(state.name, missed))}, but no "
            "attack was rolled. Every unit in range is attacked, Soviet ones included.",
            at=weapon.mark,
        )


@rules.check("20.31", on=(ev.Moved, *JOINING), only=(*MARCHES, "advance", *TO_ATTACK))
def the_stunned_neither_move_nor_attack(state: MukdenState, event: ev.Moved | Joining) -> Reports:
    units = event.attackers if isinstance(event, ev.CombatDeclared) else event.pieces
    for unit in filter(state.stunned, units):
        what = "moved" if isinstance(event, ev.Moved) else "attacked"
        message = f"{state.name(unit)} {what} in the turn that a nuclear attack drove it back."
        yield Fault(f"{message} It may neither move nor attack until the next turn.", unit)
