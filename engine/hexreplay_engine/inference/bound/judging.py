"""Says which rules can be judged from drags and dice, and how far their verdicts can be trusted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from hexreplay_engine.inference.attacks import Attack
from hexreplay_engine.inference.bound.results import Reading
from hexreplay_engine.inference.bound.translation import Translation
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.conventions import Omission
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rule
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.score import Points, Standing
from hexreplay_engine.referee.state import GameState

DRAGS = Basis("phases and paths read from the order of the drags", Provenance.INFERRED)
UNCONFIRMED = Basis("an attack that has not been confirmed", Provenance.INFERRED)
NO_SUPPORT = Basis("there being no support beyond the units named", Provenance.INFERRED)
PROVISIONAL = " (provisional)"
_UNKNOWN_RESULT = MissingData(
    "the results of some attacks",
    "Enter them with Correct in the replay to have their losses and retreats checked.",
)
_ONE_ATTACK_SPANS = 2
"""In hexes: how far from a known part of an attack an unseen part of it may have stood."""


def arrives_on_time(state: GameState, event: ev.Moved) -> Reports:
    for unit in map(state.unit, event.pieces if event.how == "enter" else ()):
        force = state.setup.roster[unit.id].force
        # What brings a force early may be a roll, which the log does not explain.
        early = state.board.turn < force.turn and not force.trigger
        if early and not state.expected(unit, str(event.path[0]))[0]:
            when = f"on turn {state.board.turn}, but it is not due until turn {force.turn}"
            yield Fault(f"{unit.counter.name} arrived {when}.", unit.id, rule=force.rule)


def rules_for_drags(rulebook: Rulebook, translation: Translation) -> list[Rule]:
    """Return the rules that can be judged from drags, dice and the attacks found in them."""

    # Where any attack may have had any result, one that fits badly shows nothing of the players.
    misfits = (number for number, each in translation.readings.items() if not each.fits)
    unsure = set(misfits if rulebook.conventions.unseen_shifts else ())

    def of_attacks(rule: Rule) -> Rule:
        def check(state: GameState, moment: object) -> Reports:
            in_question = (
                [moment.combat]
                if isinstance(moment, ev.Event)
                else [c.number for c in state.phase_combats]
            )
            if not unsure.isdisjoint(in_question):
                return [_UNKNOWN_RESULT]
            if not isinstance(moment, ev.Event):
                return rule.check(state, moment) if state.phase_combats else ()
            # A loss or a move outside any attack may have a cause that the log does not show.
            if moment.combat is None or moment.derived:
                return ()
            attack, reports = translation.attacks[moment.combat - 1], rule.check(state, moment)
            if isinstance(moment, ev.CombatDeclared | ev.Rolled) and not (
                attack.by_user or attack.named
            ):
                # A fault in attackers that were guessed at is the guess's.
                return (each for each in reports if not isinstance(each, Fault))
            return reports

        return replace(rule, check=check)

    def compulsory(rule: Rule) -> Rule:
        def check(state: GameState, moment: object) -> Reports:
            """An attack may have had units, or a roll an attack, that nothing shows."""
            since = (
                state.ordinal(state.board.turn, state.board.side, "Movement")
                if state.board.side
                else 0
            )
            if not translation.attacks or not translation.unexplained.isdisjoint(
                range(since, state.now + 1)
            ):
                return
            fought = [label for combat in state.phase_combats for label in combat.start.values()]
            for fault in rule.check(state, moment):
                unit = state.board.pieces.get(getattr(fault, "subject", ""))
                if (
                    unit
                    and unit.hex
                    and state.ground.grid.nearest(unit.hex, fought) > _ONE_ATTACK_SPANS
                ):
                    yield fault

        return replace(rule, check=check)

    in_attacks, number = (
        {rule.check for rule in rulebook.shown_by_attacks},
        rulebook.conventions.compulsory_rule,
    )
    found = [Rule((rulebook.combat,), (ev.Moved,), arrives_on_time)]
    for rule in rulebook.rules:
        if rule.check in in_attacks:
            found.append(of_attacks(rule))
        elif rule.check in rulebook.shown_by_moves:
            found.append(rule)
        elif number in rule.numbers and PhaseEnded in rule.on:
            found.append(compulsory(rule))
    return found


def assumptions(attacks: Sequence[Attack], state: GameState, moment: object) -> Iterator[Basis]:
    """Yield what a verdict at some moment rests on, besides the title's own data."""
    if not isinstance(moment, ev.Event) or moment.combat is None:
        yield DRAGS
        return
    own = state.combat_of(moment)
    units = set(own.start if own else ev.pieces_in(moment))
    sharing = [each.number for each in state.phase_combats if not units.isdisjoint(each.start)]
    # The column, and so any result read from it, may have had support that the log does not show.
    of_the_column = isinstance(moment, ev.Rolled | ev.CombatResolved)
    result_stated = own and own.result and not own.result_basis
    if not all(attacks[number - 1].by_user for number in (moment.combat, *sharing)):
        yield UNCONFIRMED
    elif isinstance(moment, ev.Moved) and moment.how == "displace":
        yield DRAGS
    elif of_the_column or not (result_stated or isinstance(moment, ev.CombatDeclared)):
        yield NO_SUPPORT


def with_verdict(
    inferred: Combat,
    ruled: Combat,
    attack: Attack,
    reading: Reading,
    pieces: Mapping[PieceId, PieceId],
) -> Combat:
    """Return an inferred combat, in the line's own ids, with what the rules made of it."""
    odds = ruled.computed_odds
    assumed = NO_SUPPORT if attack.by_user else UNCONFIRMED
    notes = ["Another cell fits what followed: the log may not show all who took part"]
    return replace(
        inferred,
        side=ruled.side,
        table=ruled.table,
        result=ruled.result or inferred.result,
        result_basis=ruled.result_basis,
        computed_odds=odds._replace(
            rests_on=(*odds.rests_on, assumed), notes=(*odds.notes, *notes[: bool(reading.shift)])
        ),
        meaning=ruled.meaning,
        engaged=tuple(pieces[unit] for unit in ruled.engaged),
        must_retreat={pieces[unit]: hexes for unit, hexes in ruled.must_retreat.items()},
        doomed=[pieces[unit] for unit in ruled.doomed],
        exchange=ruled.exchange,
    )


def with_omissions(standing: Standing, omissions: Sequence[Omission]) -> Standing:
    """Return a standing that says what it leaves out, and whose verdict is not given as sure."""
    if not omissions:
        return standing
    lines = (
        Points(side, 0, each.rule, f"Not counted: {each.what}", estimated=True)
        for each in omissions
        for side in each.sides
    )
    return standing._replace(
        points=(*standing.points, *(() if standing.goals else lines)),
        goals=tuple(goal._replace(estimated=True) for goal in standing.goals),
        verdict=standing.verdict and standing.verdict + PROVISIONAL,
    )
