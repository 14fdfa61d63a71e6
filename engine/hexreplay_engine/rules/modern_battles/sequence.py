"""The sequence of play, the length of the game, and its stated result."""

from hexreplay_engine import events as ev
from hexreplay_engine.problems import listed
from hexreplay_engine.provenance import Basis, Provenance, doubtful
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.play import phase_name
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()
_ESTIMATE = Basis("an estimate of the score", Provenance.INFERRED)


@rules.check("4.1 4.0", on=ev.PhaseBegan)
def phases_come_in_order(play: ModernBattles, event: ev.PhaseBegan) -> Reports:
    board = play.board
    if play.ordinal(event.turn, event.side, event.phase) < play.now:
        yield Fault(
            f"Play went back from {play.phase_name} of turn {board.turn} to "
            f"{phase_name(event.side, event.phase)} of turn {event.turn}. Each turn runs: Special "
            f"Weapons, {play.scenario.first} Movement and Combat, then the other side's."
        )
    last = play.scenario.turns
    if last and event.turn > last >= board.turn:
        message = f"Play went on into turn {event.turn}. The scenario ends after turn {last}."
        yield Fault(message, "length", rule=play.scenario.cites["length"])


@rules.check("4.0", on=(ev.PhaseBegan, ev.Moved, ev.CombatDeclared))
def nothing_follows_the_result(play: ModernBattles, event: ev.Event) -> Reports:
    if play.board.result and not event.derived:
        yield Fault(f"Play went on after the game had ended as “{play.board.result}”.")


@rules.check("4.1", on=ev.CombatDeclared)
def attacks_in_its_own_phase(play: ModernBattles, event: ev.CombatDeclared) -> Reports:
    board, side = play.board, play.declared(event).side
    out_of_phase = event.kind == "attack" and (board.side, board.phase) != (side, "Combat")
    if out_of_phase and not play.attacks_at_once(event):
        yield Fault(
            f"The {side} player attacked during {play.phase_name}. "
            f"That player's attacks belong in the {side} Combat Phase."
        )


@rules.check("4.1", on=ev.SupportGiven)
def support_comes_before_the_roll(play: ModernBattles, event: ev.SupportGiven) -> Reports:
    combat = play.combat_of(event)
    if combat and combat.decided and event.kind in ("barrage", "air", "FPF", "FPF air"):
        yield Fault(
            f"Support was added to the attack on {combat.start[combat.defenders[0]]} after it was "
            "decided. Both sides commit their artillery and aircraft before the die is rolled."
        )


@rules.check("", on=ev.GameEnded)
def result_is_the_scenarios(play: ModernBattles, event: ev.GameEnded) -> Reports:
    standing = play.standing()
    stated = event.result.lower().replace("arab", "egyptian")
    sides = [side.lower() for side in play.setting.title.sides]
    levels = ("draw", "marginal", "substantive", "decisive", "overwhelming")
    claims = [word for word in (*sides, *levels) if word in stated]
    # Anything but a plain "side and level" is the players' own account, and is left alone.
    plain = set(stated.split()) <= {*claims, "victory", "win", "wins"}
    if standing.verdict and plain and any(word not in standing.verdict.lower() for word in claims):
        rests_on: list[Basis] = []
        if any(standing.estimated(side) for side in play.setting.title.sides):
            # Even on a trusted map, the score may count on a missing cell or a derived loss.
            rests_on = doubtful([play.ground.basis]) or [_ESTIMATE]
        totals = listed(f"{side} {standing.if_ended(side)}" for side in play.setting.title.sides)
        score = f" The victory points are {totals}." if standing.points else ""
        yield Fault(
            f"The log gives the result as “{event.result}”, but the position works out as "
            f"{standing.verdict}.{score}",
            rests_on=tuple(rests_on),
            rule=play.verdict_rule(),
        )
