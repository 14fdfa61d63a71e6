"""Declaring a ground combat, and reading its result (9.0)."""

from collections.abc import Iterator

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import PhaseEnded, Reports, needs
from hexreplay_engine.titles.crisis import ambushes, ground_combat, odds, terms
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.terms import CrisisCombatResult

rules = CrisisRules()


@rules.check("3.3.4 17.2.2", on=ev.CombatDeclared)
def attacks_in_its_phase(state: CrisisState, event: ev.CombatDeclared) -> Reports:
    combat, ambush, move = state.declared(event), state.phase.ambush, state.phase.last_move
    if state.board.side == combat.side and state.board.phase in terms.FIGHTING:
        return
    if not (ambush and move):
        yield Fault(f"The {combat.side}s attack in {state.phase_name}.")
    elif (
        (ambush.sprung and ambush.fired != "doubled")
        or combat.defenders != (ambush.commando,)
        or not set(combat.attackers) <= set(move.pieces)
    ):
        yield Fault(
            "Only the stack that was ambushed may attack its ambusher, unless that slipped away.",
            rule="17.2.2",
        )
    elif move.how in terms.MARCHES:
        for unit in combat.attackers:
            made = state.phase.progress[unit]
            if made.allowance is not None and made.spent + ambushes.COUNTERATTACK > made.allowance:
                yield Fault(
                    f"{state.name(unit)} has not three movement points left.",
                    unit,
                    state.by_the_map,
                    "17.2.2",
                )


@rules.check("9.0 9.2.1 2.2.2 15.1.1", on=ev.CombatDeclared)
def attacks_neighbours_once(state: CrisisState, event: ev.CombatDeclared) -> Reports:
    combat = state.declared(event)
    attackers, defenders = ([u.id for u in side] for side in ground_combat.forces_in(state, combat))
    grid, ambush = state.ground.grid, ground_combat.is_against_an_ambush(state)
    if not attackers:
        yield Fault(
            "None of these units has a Combat Factor that it can attack with.", rule="2.2.2"
        )
    if any(state.unit(unit).side == combat.side for unit in combat.defenders) or not all(
        combat.start.values()
    ):
        yield Fault("A ground combat is between enemies that are on the map.", rule="9.2.1")
        return
    origins = {combat.start[unit] for unit in attackers}
    for hexes, others in ((origins, combat.targets), (combat.targets, origins)):
        for label in sorted(hexes) if origins else ():
            if grid.nearest(label, others) > 1:
                yield Fault(
                    f"{label} does not touch any of the enemy in this combat.", label, rule="9.2.1"
                )
    earlier = [state.fights[each.number] for each in state.phase_combats if not ambush]
    again = [u for u in attackers if any(u in each.attack.units for each in earlier)]
    targets = [u for u in defenders if any(u in each.defense.units for each in earlier)]
    # Units that have retreated into the hex are not attacked again; those that were there are.
    if again or (targets and len(targets) == len(defenders)):
        names = listed(map(state.name, again or targets))
        yield Fault(
            f"{names} cannot {'attack' if again else 'be attacked'} twice in a phase.", "twice"
        )


@rules.check("9.0 6.2.1 14.3 16.1", on=PhaseEnded, only=terms.FIGHTING)
def every_contact_is_fought(state: CrisisState, _moment: object) -> Reports:
    for unit, foes in unfought(state):
        names = listed(each.name for each in foes or [unit])
        duty = "be attacked" if foes else "attack"
        message = f"With {unit.hex} in an enemy zone, {names} had to {duty} in {state.phase_name}."
        yield Fault(message, (foes or [unit])[0].id, state.by_the_map)


def unfought(state: CrisisState) -> Iterator[tuple[Piece, list[Piece]]]:
    """Each unit that still has to attack; then each that has enemies who must be attacked."""
    starts, side = state.phase.starts, state.board.side
    fought = {unit for combat in state.phase_combats for unit in combat.start}
    told: set[PieceId] = set()
    for unit in ground_combat.obliged(state, side):
        if starts.get(unit.id) != unit.hex or unit.id not in state.phase.engaged:
            continue
        foes = [foe for foe in state.controllers(unit.hex, side) if starts.get(foe.id) == foe.hex]
        if foes and unit.id not in fought:
            yield unit, []
        elif spared := [foe for foe in foes if foe.id not in fought | told]:
            told.update(foe.id for foe in spared)
            yield unit, spared


@rules.decision("9.2.5 9.1.1 9.4 9.4.1 15.5 16.1 18.8", needs(Combat="9.1.1 9.4 9.4.1 18.8"))
def odds_are_as_stated(state: CrisisState, combat: Combat) -> Reports:
    sums, fight = state.odds(combat), state.fights[combat.number]
    yield from (gap._replace(rule=gap.rule or "9.2.6") for gap in sums.gaps)
    if not (fight.attack.snafu and fight.defense.snafu):
        advice = "They are taken to have had no effect."
        yield MissingData("the Snafu checks of some attacks", advice, "9.2.2")
    if not combat.odds or sums.attack is None or sums.defense is None:
        return
    ratio, columns = sums.heading.partition(",")[0], state.charts["Combat"].columns
    fitting = (ratio, fight.declared_odds or ratio, f"{sums.attack}:{sums.defense}")
    fits = ":" in combat.odds and odds.value_of(combat.odds) in map(odds.value_of, fitting)
    if not fits and (sums.unshifted is None or combat.odds != columns[sums.unshifted]):
        message = (
            f"The odds are given as {combat.odds}, but {sums.attack} to {sums.defense} is {ratio}."
        )
        yield Fault(message, "odds", tuple(fight.rests_on), at=combat.mark)


@rules.check("9.2.6", on=ev.CombatResolved, needs=needs(Combat="9.2.6"))
def result_is_the_tables(state: CrisisState, event: ev.CombatResolved) -> Reports:
    combat, read = None if event.derived else state.combat_of(event), CrisisCombatResult.read
    found = combat and ground_combat.read_cell(state, combat)
    if found and read(found.value) != read(event.result):
        message = f"{found.why} gives {found.value}, but the log has {event.result}."
        yield Fault(message, "result", found.rests_on)
