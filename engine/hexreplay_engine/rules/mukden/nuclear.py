"""Plotting and detonating nuclear weapons: section 20."""

from hexreplay_engine import events as ev
from hexreplay_engine.board import Board
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.provenance import Basis
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.attacks import Joining, joiners
from hexreplay_engine.rules.modern_battles.movement import marchers
from hexreplay_engine.rules.mukden.memory import radius
from hexreplay_engine.rules.mukden.play import Mukden
from hexreplay_engine.rules.mukden.special import SOVIET
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()
MOST_IN_A_TURN = 3


def endangered(play: Mukden, size: str, target: Hex, board: Board) -> list[Piece]:
    """The Soviet units within a weapon's inner radius."""
    inner, grid = radius(play.charts["Nuclear"], size, "+12"), play.ground.grid
    return [u for u in board.on_map() if u.side == SOVIET and grid.distance(u.hex, target) <= inner]


@rules.check("20.0 20.41", on=ev.Acted)
def weapons_keep_their_timetable(play: Mukden, event: ev.Acted) -> Reports:
    plotting = event.action == "plot"
    done = "plotted" if plotting else "detonated"
    earlier = [
        w for w in (play.plots if plotting else play.detonations) if w.turn == play.board.turn
    ]
    if not play.special.nuclear and not play.setting.custom:
        yield Fault("Nuclear weapons are allowed only in the Battle for Asia scenario.")
    elif play.board.phase != "Special Weapons":
        yield Fault(f"A weapon was {done} outside the Special Weapons Interphase.")
    elif len(earlier) >= MOST_IN_A_TURN:
        message = (
            f"This is weapon {len(earlier) + 1} {done} this turn. The most is {MOST_IN_A_TURN}."
        )
        yield Fault(message, rule="20.41")
    elif not plotting and not play.plot_for(event):
        yield Fault(
            f"No {event.detail} weapon was plotted for {event.where[0]} on the turn before."
        )


@rules.check("20.42 20.21 20.45 20.48", on=ev.Acted)
def weapons_are_in_stock(play: Mukden, event: ev.Acted) -> Reports:
    chart = play.charts["Nuclear"]
    stock = chart.cell("Soviet weapons", chart.columns.index(event.detail))
    if event.action != "plot" or not stock:
        return
    if stock.value == "0":
        yield Fault(f"A {event.detail} weapon may not be used in Mukden.", rule="20.48")
    elif sum(plot.size == event.detail for plot in play.plots) >= int(stock.value):
        yield Fault(
            f"The Soviets have {counted(int(stock.value), f'{event.detail} weapon')}, all "
            "plotted already. A weapon is spent even if it is never detonated.",
            rests_on=(Basis(f"the number of {event.detail} weapons", stock.provenance),),
        )


@rules.check("20.43", on=ev.Acted)
def friends_are_clear_of_the_centre(play: Mukden, event: ev.Acted) -> Reports:
    if event.action == "detonate":
        for unit in endangered(play, event.detail, event.where[0], play.board):
            message = f"{unit.counter.name} at {unit.hex} is within the weapon's full effect."
            yield Fault(f"{message} It may not be detonated.", unit.id)


@rules.check("20.0", on=PhaseEnded)
def plotted_weapons_go_off(play: Mukden, _moment: PhaseEnded) -> Reports:
    for plot in play.plots if play.board.phase == "Special Weapons" else ():
        boards = (play.phase.opening, play.board)
        held_back = any(endangered(play, plot.size, plot.target, board) for board in boards)
        if plot.turn == play.board.turn - 1 and not plot.used and not held_back:
            message = f"The {plot.size} weapon plotted for {plot.target} was not detonated."
            yield Fault(message, plot.target)


@rules.check("20.22 20.32 20.44", on=(ev.Acted, ev.CombatDeclared, PhaseEnded))
def blast_strikes_every_unit_in_range(play: Mukden, event: object) -> Reports:
    weapon = play.detonations[-1] if play.detonations else None
    current = weapon if weapon and weapon.turn == play.board.turn and not play.board.side else None
    if isinstance(event, ev.CombatDeclared):
        if event.kind != "blast":
            return
        unit = event.defenders[0]
        if not current:
            yield Fault(f"{play.name(unit)} was blasted, but no weapon has been detonated.", unit)
        elif unit not in current.in_range or unit in current.attacked:
            reason = (
                "had been rolled for already" if unit in current.attacked else "is out of range"
            )
            unsure = () if unit in current.attacked else (play.ground.stagger,)
            yield Fault(f"{play.name(unit)} was blasted, but {reason}.", unit, unsure)
    elif current and not (isinstance(event, ev.Acted) and event.action == "plot"):
        if missed := [
            u for u in current.in_range if u not in current.attacked and play.unit(u).hex
        ]:
            outer = radius(play.charts["Nuclear"], current.size, "-2")
            on_the_rim = all(current.in_range[unit] >= outer for unit in missed)
            yield Fault(
                f"The weapon at {current.target} reached {listed(map(play.name, missed))}, but "
                "no attack was rolled. Every unit in range is attacked, Soviet ones included.",
                rests_on=(play.ground.stagger,) if on_the_rim else (),
                at=current.mark,
            )


@rules.check("20.31", on=(ev.Moved, ev.CombatDeclared, ev.SupportGiven))
def the_stunned_neither_move_nor_attack(play: Mukden, event: ev.Moved | Joining) -> Reports:
    if isinstance(event, ev.Moved):
        units, deed = marchers(play, event), "moved"
    else:
        joined = joiners(play, event)
        units, deed = joined[1] if joined else [], "attacked"
    for unit in units:
        if play.stunned(unit.id):
            message = f"{unit.counter.name} {deed} in the turn that a nuclear attack drove it back."
            yield Fault(message, unit.id)
