"""Movement and zones of control: sections 5 and 6."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.rules.findings import Fault, Gap, with_side
from hexreplay_engine.rules.modern_battles.costs import Cost, Hindrance, Tariff
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()
MARCHES = ("move", "enter", "exit")


def legs(unit: Piece, event: ev.Moved) -> list[tuple[Hex, Hex, bool]]:
    """Each step from hex to hex, and whether the log gives only its ends."""
    places = pairwise((unit.place, *event.path))
    return [
        (here, there, at in event.by_ends)
        for at, (here, there) in enumerate(places)
        if isinstance(here, str) and isinstance(there, str)
    ]


def hexes(event: ev.Moved) -> list[Hex]:
    return [place for place in event.path if isinstance(place, str)]


def marchers(play: ModernBattles, event: ev.Moved) -> list[Piece]:
    return [play.unit(unit) for unit in event.pieces] if event.how in MARCHES else []


def unknown_cost(play: ModernBattles, kind: str) -> Gap:
    risk = "a move that is too long may pass unnoticed"
    if play.ground.chart[kind].maybe_prohibited:
        risk = "a unit is let into it, though the chart may forbid that"
    return Gap(
        f"the movement cost of {kind} terrain",
        "It is on the game's Terrain Effects Chart. Until it is supplied, such a hex is "
        f"counted as one point, so {risk}.",
        "5.21",
    )


def unsure_ground(play: ModernBattles, path: Iterable[Hex]) -> Iterator[Gap]:
    """For movement after combat, which pays no costs but may not enter prohibited ground."""
    for label in filter(play.ground.maybe_prohibited, path):
        yield from (unknown_cost(play, kind) for kind in sorted(play.ground.terrain(label)))


@rules.check("5.11", on=ev.Moved)
def moves_in_its_own_phase(play: ModernBattles, event: ev.Moved) -> Reports:
    board = play.board
    for unit in marchers(play, event):
        if (board.side, board.phase) != (unit.side, "Movement"):
            moved = "left the map" if event.how == "exit" else "moved"
            yield Fault(
                f"{unit.counter.name} {moved} during {play.phase_name}. "
                f"It may do so only in the {unit.side} Movement Phase.",
                unit.id,
                rule="exit.13" if event.how == "exit" else "",
            )


@rules.check("5.15", on=ev.Moved)
def moves_once(play: ModernBattles, event: ev.Moved) -> Reports:
    for unit in marchers(play, event):
        if unit.id in play.phase.moved:
            yield Fault(
                f"{unit.counter.name} had already moved in this phase. A unit moves once, "
                "unless the opponent agrees to a change.",
                unit.id,
            )


@rules.check("5.0", on=ev.Moved)
def path_is_unbroken(play: ModernBattles, event: ev.Moved) -> Reports:
    unit = play.unit(event.pieces[0])
    for here, there, by_ends in legs(unit, event):
        if not by_ends and there not in play.ground.grid.neighbours[here]:
            yield Fault(
                f"{unit.counter.name} went from {here} straight to {there}, which does not touch "
                "it. A path goes from hex to neighbouring hex; write -> to give only its ends.",
                unit.id,
            )
            return


@rules.check("5.12 entry.21", on=ev.Moved)
def keeps_out_of_enemy_hexes(play: ModernBattles, event: ev.Moved) -> Reports:
    if event.how not in (*MARCHES, "advance"):
        return
    unit = play.unit(event.pieces[0])
    for at, label in enumerate(hexes(event)):
        if enemies := play.blockers(label, unit.side):
            yield Fault(
                f"{unit.counter.name} entered {label}, which {with_side(enemies[0])} holds. "
                "No unit may enter an enemy's hex.",
                label,
                rule="entry.21" if event.how == "enter" and not at else "",
            )


def _controlled_by(play: ModernBattles, label: Hex, side: str) -> str:
    enemies = play.controllers(label, side)
    return listed(f"{with_side(enemy)} at {enemy.hex}" for enemy in enemies)


@rules.check("5.14 6.11 6.13 6.14", on=ev.Moved)
def stays_in_an_enemy_zone(play: ModernBattles, event: ev.Moved) -> Reports:
    for unit in marchers(play, event):
        if unit.hex in play.zone(play.enemy(unit.side)):
            yield Fault(
                f"{unit.counter.name} left {unit.hex}, in the zone of control of "
                f"{_controlled_by(play, unit.hex, unit.side)}. Only combat can take a unit out "
                "of an enemy zone.",
                unit.id,
                (play.ground.basis,),
            )


@rules.check("6.0", on=ev.Moved)
def stops_in_an_enemy_zone(play: ModernBattles, event: ev.Moved) -> Reports:
    for unit in marchers(play, event):
        zone = play.zone(play.enemy(unit.side))
        if passed := [
            place for place in event.path[:-1] if isinstance(place, str) and place in zone
        ]:
            yield Fault(
                f"{unit.counter.name} went on past {passed[0]}, in the zone of control of "
                f"{_controlled_by(play, passed[0], unit.side)}. A unit must stop on entering "
                "an enemy zone.",
                unit.id,
                (play.ground.basis,),
            )


@rules.check("5.4", on=ev.Moved)
def crosses_no_barrier(play: ModernBattles, event: ev.Moved) -> Reports:
    if event.how not in (*MARCHES, "advance"):
        return
    for unit in map(play.unit, event.pieces):
        for here, there, by_ends in legs(unit, event) if play.moves_overland(unit) else ():
            if not by_ends and (fault := play.barrier(unit, here, there, event.how)):
                yield fault
                break


def _trace(
    play: ModernBattles, unit: Piece, event: ev.Moved, limit: float, *disregard: Hindrance
) -> tuple[Cost, list[Hex]] | None:
    """The cost and hexes of a move, each gap in its path filled as cheaply as may be."""
    tariff = Tariff(play, unit)
    path = [unit.hex or hexes(event)[0]]
    cost = Cost() if unit.hex else tariff.entry(path[0])
    for here, there, by_ends in legs(unit, event):
        if by_ends:
            found = tariff.reach(here, limit, there, disregard)
            if there not in found.costs:
                return None
            path += found.path(there)[1:]
        else:
            path.append(there)
    for here, there in pairwise(path):
        step = tariff.step(here, there)
        # Prohibited ground is another rule's finding.
        cost = cost.plus(step if step.points < math.inf else Cost(1, 1))
    return (cost.plus(tariff.off_the_edge(path[-1])) if event.how == "exit" else cost), path


def _hindered(play: ModernBattles, unit: Piece, event: ev.Moved, points: int) -> Fault | None:
    """For a move given by its ends: what stands in the way of a path that it could afford."""
    name, goal = unit.counter.name, hexes(event)[-1]
    lifted: tuple[Hindrance, ...] = ("unknown",)
    for hindrance in ("zones", "barriers", "enemies"):
        lifted = (*lifted, hindrance)
        traced = _trace(play, unit, event, points, *lifted)
        if not traced or traced[0].points > points:
            continue
        barriers = (play.barrier(unit, *step, "move") for step in pairwise(traced[1]))
        if hindrance == "barriers" and (fault := next(filter(None, barriers), None)):
            why = (
                f"The log gives only the ends of the move, and no legal way to {goal} is in reach."
            )
            return fault._replace(message=f"{fault.message} {why}")
        what = "an enemy zone of control" if hindrance == "zones" else "an enemy's hex"
        return Fault(
            f"{name} has no way to {goal} within its {counted(points, 'movement point')} "
            f"that does not pass through {what}.",
            unit.id,
            (play.ground.basis,),
            "6.0" if hindrance == "zones" else "5.12",
        )
    return None


def _overspent(play: ModernBattles, unit: Piece, event: ev.Moved) -> Iterator[Fault | Gap]:
    points, reduced_by = play.allowance(unit)
    printed = play.factors(unit).movement
    plain = event.how == "move" and unit.hex and not event.by_ends
    if plain and Tariff(play, unit).affords([unit.hex, *hexes(event)], min(points, printed)):
        return
    name = unit.counter.name
    all_legs = legs(unit, event)
    distance = sum(play.ground.grid.distance(here, there) for here, there, _ in all_legs)
    if event.how == "enter" and play.ground.grid.edges(first := hexes(event)[0]):
        distance += 1 + play.phase.entered[first]
    distance += event.how == "exit"
    if distance and not printed:
        yield Fault(f"{name} moved, but has no movement points.", unit.id)
        return
    if distance * Tariff(play, unit).least > printed:
        yield Fault(
            f"{name} went {counted(distance, 'hex')}, which is too far for its "
            f"{counted(printed, 'movement point')} even by road.",
            unit.id,
        )
        return

    traced = _trace(play, unit, event, points)
    if not traced or traced[0].points > points:
        traced = _trace(play, unit, event, math.inf, "unknown")
    if traced and traced[0].points <= points:
        yield from (unknown_cost(play, kind) for kind in traced[0].missing)
    elif event.by_ends and (fault := _hindered(play, unit, event, points)):
        yield fault
    elif traced := traced or _trace(
        play, unit, event, math.inf, "unknown", "zones", "barriers", "enemies"
    ):
        cost = traced[0]
        surely = _trace(play, unit, event, points, "unknown", "unsure")
        unsure = cost.rests_on if surely and surely[0].sure <= points else ()
        if reduced_by and cost.points <= printed:
            unsure += play.allowance_basis(unit)
        least = "at least " if event.by_ends or cost.missing else ""
        limit = f"{points} while out of supply" if reduced_by else f"{points}"
        yield Fault(
            f"{name} spent {least}{counted(cost.points, 'movement point')} on this move, "
            f"but has only {limit}.",
            unit.id,
            (play.ground.basis, *unsure),
            reduced_by if cost.points <= printed else "",
        )


@rules.check("5.13 5.21 5.22 5.23 5.24 entry.11 entry.12 entry.13", on=ev.Moved)
def keeps_within_its_allowance(play: ModernBattles, event: ev.Moved) -> Reports:
    for unit in filter(play.moves_overland, marchers(play, event)):
        yield from _overspent(play, unit, event)


@rules.check("5.31", on=PhaseEnded)
def ends_unstacked(play: ModernBattles, _moment: PhaseEnded) -> Reports:
    for label, stack in play.board.stacks.items():
        before = play.phase.opening.stacks.get(label, ())
        if len(stack) < 2 or set(stack) <= set(before):
            continue
        top = play.unit(stack[-1])
        friends = [play.name(unit) for unit in stack if play.unit(unit).side == top.side]
        retreated = any(top.id in combat.trails for combat in play.phase_combats)
        if len(friends) > 1 and not retreated:
            yield Fault(
                f"{listed(friends)} ended the phase together in {label}. A hex holds one unit.",
                top.id,
                at=play.arrived[top.id],
            )


@rules.check("exit.0 exit.11 exit.13", on=ev.Moved)
def leaves_by_an_edge_for_good(play: ModernBattles, event: ev.Moved) -> Reports:
    for unit in marchers(play, event):
        if event.how == "exit" and not play.ground.grid.edges(
            last := [unit.hex, *hexes(event)][-1]
        ):
            message = f"{unit.counter.name} left the map from {last}."
            yield Fault(f"{message} A unit may leave only from a hex on the edge.", unit.id)
        if unit.status == "exited":
            message = f"{unit.counter.name} came back after leaving the map, which no unit may do."
            yield Fault(message, unit.id, rule="exit.11")
        if unit.status == "eliminated":
            message = f"{unit.counter.name} came back after being eliminated, which is final."
            yield Fault(message, unit.id, rule="entry.0")
