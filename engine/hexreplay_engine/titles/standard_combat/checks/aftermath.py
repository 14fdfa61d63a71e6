"""Step losses, retreats and advances."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.mechanics.movement import path_faults
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.standard_combat import losses
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import SideLosses
from hexreplay_engine.titles.standard_combat.terms import OVERRUN, SERIES
from hexreplay_engine.titles.standard_combat.unit_moves import moves_of

rules = Rules()
_LONG_ADVANCE = MissingData(
    "the series' limit on an advance after combat",
    "It is not in this game's rulebook, so an advance is taken on trust beyond its first hex.",
    "SCS.advances",
)


@rules.check("SCS.losses", on=(ev.Eliminated, ev.Flipped))
def loses_only_in_combat(state: StandardCombatState, event: ev.Eliminated | ev.Flipped) -> Reports:
    unit, combat = state.unit(event.piece), state.combat_of(event)
    flipped = isinstance(event, ev.Flipped)
    if event.derived or (isinstance(event, ev.Flipped) and event.face < unit.face):
        return
    if flipped and state.profile(unit).steps == 1 and not state.escapes(unit):
        what = "was reduced, but that was its last step. Eliminate it."
        yield unit_fault(unit, what, state.profile(unit).steps_basis)
    if not combat and (flipped or not losses.has_other_cause(state, None, unit)):
        lost = "reduced" if flipped else "eliminated"
        yield unit_fault(unit, f"was {lost}, but no combat of this phase calls for that.")


@rules.check("SCS.losses", on=(ev.Eliminated, ev.Flipped))
def strongest_loses_first(state: StandardCombatState, event: ev.Eliminated | ev.Flipped) -> Reports:
    """The order of the lines is no matter, so this is judged once the result is paid for."""
    unit, combat = state.unit(event.piece), state.combat_of(event)
    fight = state.fights[combat.number] if combat else None
    account = fight and fight.account_of(unit.id)
    if not (combat and fight and account) or event.derived or fight.weakened:
        return
    paying = 1 if isinstance(event, ev.Flipped) else state.profile(unit).steps or 1
    if not account.least < account.owed <= account.least + paying:
        return
    if isinstance(event, ev.Eliminated) and losses.has_other_cause(state, combat, unit):
        return

    units = [each for each in account.units if not state.escapes(each)]
    hit = {*account.touched, unit.id}
    if spared := [each for each in units if each.id not in hit]:
        names = listed((each.name for each in spared), "or")
        values = [state.profile(each).strength(account is fight.attacker) for each in units]
        strengths = {each.id: value or 0 for each, value in zip(units, values, strict=True)}
        if len(hit) < account.least + paying:
            message = f"One unit lost a second step before {names} had lost any."
            yield Fault(message, "order", (SERIES,))
        elif None not in values and max(strengths.get(each, 0) for each in hit) < max(
            strengths.values()
        ):
            message = f"{unit.name} took the loss, but the strongest unit takes the first."
            yield Fault(message, "order", (SERIES,))


def accounts(state: StandardCombatState, _moment: PhaseEnded) -> list[tuple[Combat, SideLosses]]:
    """Return each side's losses in each of a phase's combats."""
    fights = ((combat, state.fights[combat.number]) for combat in state.phase_combats)
    return [
        (c, each) for c, fight in fights for each in (fight.attacker, fight.defender) if each.units
    ]


@rules.over(accounts, "SCS.losses SCS.retreats", PhaseEnded)
def losses_are_the_results(
    state: StandardCombatState, combat: Combat, account: SideLosses
) -> Reports:
    # The series may take steps for hexes that are not retreated.
    gone = [
        state.hexes_retreated(combat, u.id) for u in account.units if u.id in combat.must_retreat
    ]
    shortfall, rule = account.retreat - min(gone, default=account.retreat), ""
    if not combat.result:
        return
    if losses.steps_owed(account) and losses.survivors(state, account):
        rule = "SCS.retreats" * (account.most >= account.owed)
        bases = (SERIES,) if rule else combat.result_basis
    elif account.least > account.owed + len(account.zones) + shortfall:
        bases = sum(
            (state.profile(unit).steps_basis for unit in account.units), combat.result_basis
        )
    else:
        return
    side, zones = account.units[0].side, counted(len(account.zones), "hex")
    told = f"The {side} side lost {counted(account.least, 'step')} at {combat.targets[0]}."
    entered = f", and its retreat entered {zones} of enemy zone" * bool(account.zones)
    message = f"{told} The combat costs it {account.owed}{entered}."
    yield Fault(message, f"{combat.number} {side}", bases, rule, combat.mark)


rules.check("SCS.retreats", on=ev.Moved, only="retreat")(combat_checks.retreats_only_when_told)


@rules.each_unit("SCS.retreats", "retreat")
def retreats_by_an_open_way(state: StandardCombatState, unit: Piece, event: ev.Moved) -> Reports:
    hexes = losses.full_retreat_path(state, event, unit)
    yield from path_faults(state, unit, event.how, hexes, rule="SCS.movement")
    if (combat := state.combat_of(event)) and unit.id in combat.must_retreat:
        gone = state.hexes_retreated(combat, unit.id) + len(hexes) - 1
        yield from combat_checks.overlong_retreat(unit, combat, gone)


def retreats_in_full_or_not_at_all(state: StandardCombatState, combat: Combat) -> Reports:
    for fault in combat_checks.short_retreats(state, combat):
        account = state.fights[combat.number].account_of(fault.subject)
        spare_steps = account.least - account.owed - len(account.zones) if account else 0
        if state.retreat_owed(combat, fault.subject) > spare_steps:
            stood = not combat.trails
            message = fault.message + " Nothing there lets it ignore a retreat." * stood
            yield Fault(
                message, fault.subject, fault.rests_on + state.by_the_map * stood, at=combat.mark
            )


@rules.each_unit("SCS.advances", "advance")
def advances_into_the_emptied_hex(
    state: StandardCombatState, unit: Piece, event: ev.Moved
) -> Reports:
    combat = state.combat_of(event)
    name, hexes = unit.name, losses.full_retreat_path(state, event, unit)
    if not combat or unit.id not in combat.engaged:
        yield unit_fault(unit, "advanced, but it has not attacked.", (SERIES,))
        return
    target = combat.targets[0]
    if unit.id in combat.trails:
        yield Fault(f"{name} advanced after it had retreated.", f"{unit.id} back", (SERIES,))
    elif unit.hex == combat.start[unit.id] and 0 not in event.by_ends and hexes[1] != target:
        message = f"{name} advanced to {hexes[1]}. An advance begins with {target}."
        yield Fault(message, f"{unit.id} first", (SERIES,))
    yield from path_faults(state, unit, event.how, hexes, rule="SCS.movement")
    if hexes[-1] != target:
        yield _LONG_ADVANCE


def _stayed_out(state: StandardCombatState, combat: Combat) -> list[Piece]:
    """The units that emptied a hex by an overrun, and still stand outside it."""
    fight = state.fights[combat.number]
    emptied = combat.result and not state.board.at(fight.target)
    if not emptied or fight.advanced or fight.attacker.retreat:
        return []
    units = losses.survivors(state, fight.attacker)
    return [u for u in units if u.hex == combat.start[u.id] and u.id in combat.attackers]


@rules.check("SCS.overrun", on=(ev.Moved, PhaseEnded))
def enters_the_overrun_hex(state: StandardCombatState, moment: ev.Moved | PhaseEnded) -> Reports:
    for combat in state.phase_combats:
        if not (units := combat.kind == OVERRUN and _stayed_out(state, combat)):
            continue
        target = combat.targets[0]
        if isinstance(moment, ev.Moved):
            leaving = {t.unit.id for t in moves_of(state, moment) if target not in t.hexes[1:2]}
            units = [unit for unit in units if unit.id in leaving]
        if units:
            names = listed(unit.name for unit in units)
            message = f"{names} emptied {target} by an overrun, and must enter it."
            yield Fault(message, target, (SERIES,), at=combat.mark)
