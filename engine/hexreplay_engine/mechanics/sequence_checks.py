"""Checks of the sequence of play and the stated result. A title gives them their numbers."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import Basis, Provenance, doubtful
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import Reports
from hexreplay_engine.referee.state import GameState

_ESTIMATE = Basis("an estimate of the score", Provenance.INFERRED)
_LEVELS = ("draw", "marginal", "substantive", "decisive", "overwhelming", "minor", "major")


def phases_come_in_order(state: GameState, event: ev.PhaseBegan) -> Reports:
    board = state.board
    if state.ordinal(event.turn, event.side, event.phase) < state.now:
        yield Fault(
            f"Play went back from {state.phase_name} of turn {board.turn} to "
            f"{state.name_of_phase(event.side, event.phase)} of turn {event.turn}. In each turn, "
            f"the {state.first_player} player goes first."
        )
    last = state.scenario.turns
    if last and event.turn > last >= board.turn:
        message = f"Play went on into turn {event.turn}. The scenario ends after turn {last}."
        yield Fault(message, "length", rule=state.scenario.cites.get("length", ""))


def nothing_follows_the_result(state: GameState, event: ev.Event) -> Reports:
    if state.board.result and not event.derived:
        yield Fault(f"Play went on after the game had ended as “{state.board.result}”.")


def result_is_the_scenarios(state: GameState, event: ev.GameEnded) -> Reports:
    standing, title = state.standing(), state.setup.title
    others = {w.lower(): side.lower() for side, words in title.side_words.items() for w in words}
    stated = [others.get(word, word) for word in event.result.lower().split()]
    claims = [word for word in (*map(str.lower, title.sides), *_LEVELS) if word in stated]
    # Anything but a plain "side and level" is the players' own account, and is left alone.
    plain = set(stated) <= {*claims, "victory", "win", "wins"}
    if plain and claims and not standing.verdict:
        advice = "A custom position has none. Name a scenario to have its result judged."
        yield MissingData("victory conditions", advice, state.verdict_rule())
    elif plain and any(word not in standing.verdict.lower() for word in claims):
        rests_on: list[Basis] = []
        if any(standing.estimated(side) for side in title.sides):
            # Even on a trusted map, the score may count on a missing cell or a derived loss.
            rests_on = doubtful([state.ground.basis]) or [_ESTIMATE]
        totals = listed(f"{side} {standing.if_ended(side)}" for side in title.sides)
        score = f" The victory points are {totals}." if standing.points else ""
        yield Fault(
            f"The log gives the result as “{event.result}”, but the position works out as "
            f"{standing.verdict}.{score}",
            rests_on=tuple(rests_on),
            rule=state.verdict_rule(),
        )
