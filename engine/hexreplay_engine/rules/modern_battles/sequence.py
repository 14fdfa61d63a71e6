"""The sequence of play, the length of the game, and its stated result."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.play import ModernBattles
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


@rules.check("4.1 4.0", on=ev.PhaseBegan)
def phases_come_in_order(play: ModernBattles, event: ev.PhaseBegan) -> Reports:
    board = play.board
    if play.ordinal(event.turn, event.side, event.phase) < play.now:
        yield Fault(
            f"Play went back from turn {board.turn} {f'{board.side} {board.phase}'.strip()} to "
            f"turn {event.turn} {f'{event.side} {event.phase}'.strip()}. Each turn runs: Special "
            f"Weapons, {play.scenario.first} Movement and Combat, then the other side's."
        )
    last = play.scenario.turns
    if last and event.turn > last >= board.turn:
        message = f"Play went on into turn {event.turn}. The scenario ends after turn {last}."
        yield Fault(message, "length", rule=play.scenario.cites["length"])


@rules.check("4.1", on=ev.CombatDeclared)
def attacks_in_its_own_phase(play: ModernBattles, event: ev.CombatDeclared) -> Reports:
    board, side = play.board, play.declared(event).side
    if event.kind == "attack" and (board.side, board.phase) != (side, "Combat"):
        if not play.attacks_at_once(event):
            yield Fault(
                f"The {side} player attacked during {f'{board.side} {board.phase}'.strip()}. "
                f"Attacks belong in the {side} Combat Phase."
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
        estimated = any(standing.estimated(side) for side in play.setting.title.sides)
        yield Fault(
            f"The log gives the result as “{event.result}”, but the position works out as "
            f"{standing.verdict}.",
            rests_on=(play.ground.basis,) if estimated else (),
            rule=play.verdict_rule(),
        )
