"""Retells a log's actions as a title's events, step for step, so that its rules can score them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from msgspec.structs import replace

from hexreplay_engine.inference.attacks import Attack
from hexreplay_engine.inference.bound.actions import Drag, Flip, Roll, marker_kind
from hexreplay_engine.inference.bound.attacks import AttackTranslator
from hexreplay_engine.inference.bound.game import TranslatedGame
from hexreplay_engine.inference.bound.moves import MoveTranslator
from hexreplay_engine.inference.bound.results import Reading
from hexreplay_engine.inference.evidence import Evidence
from hexreplay_engine.inference.interpretation import Inference
from hexreplay_engine.inference.turns import TurnStart
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import WAITING, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.conventions import DESTROYED, Marker, Omission
from hexreplay_engine.titledata.titles import GameSetup


@dataclass(frozen=True)
class Translation:
    """A log in its title's terms."""

    steps: Sequence[ev.Step]
    units: Mapping[PieceId, PieceId]
    """The unit that each piece stands for, counting those that take another's place."""
    attacks: Sequence[Attack]
    """As the rules find them, in the log's own piece ids."""
    readings: Mapping[int, Reading]
    """By combat, where its result was found."""
    turns: Sequence[TurnStart]
    omissions: Sequence[Omission]
    unexplained: frozenset[int]
    """The ordinal of each phase that has a roll which no refereed attack accounts for."""


def _tell_marker(game: TranslatedGame, marker: Marker) -> None:
    if marker.kind == DESTROYED and marker.on and marker.step:
        game.ruin(marker.hex)
    else:
        for event in game.conventions.marker_events(game.state, marker):
            game.tell(event)


def _set_up(game: TranslatedGame, moves: MoveTranslator) -> int:
    """Tell step 0, and return how many actions it has."""
    actions = list(takewhile(lambda each: not each.step, game.actions))
    places = {u: each.end for each in actions if isinstance(each, Drag) for u in each.units}
    for unit, listed in game.setup.roster.items():
        game.tell(ev.Placed(listed.counter, places.get(unit, WAITING), derived=Provenance.SUPPLIED))
    for at, action in enumerate(actions):
        if isinstance(action, Flip):
            moves.flip(at, action)
        elif isinstance(action, Marker):
            _tell_marker(game, action)
    return len(actions)


def _turns(inferred: Sequence[TurnStart], told: Sequence[ev.Step]) -> list[TurnStart]:
    marked = {each.step: each for each in inferred if not each.guessed}
    found: dict[int, TurnStart] = {}
    for number, step in enumerate(told):
        for each in (event for event in step if isinstance(event, ev.PhaseBegan)):
            why = "The title's sequence of play comes round again"
            start = marked.get(number, TurnStart(number, "", why, guessed=True))
            found.setdefault(each.turn, start if found else inferred[0])
    return [start._replace(number=turn) for turn, start in found.items()] or list(inferred)


def _omissions(game: TranslatedGame) -> list[Omission]:
    used = {each.kind for each in game.actions if isinstance(each, Marker)}
    found, evidence = list(game.conventions.omissions(game.setup, used)), game.evidence
    strays = {
        each.piece
        for each in evidence.shifts
        if each.piece not in game.units and game.inference.roles[each.piece].kind == "unit"
        if evidence.locate(each.end, each.maps)[1]
        if not marker_kind(game.conventions, evidence.pieces[each.piece].name)
    }
    if strays:
        what = f"{counted(len(strays), 'piece')} on the map that no unit is matched to"
        found.append(Omission(game.setup.title.sides, "", what))
    return found


def translate(
    setup: GameSetup, evidence: Evidence, inference: Inference, units: Mapping[PieceId, PieceId]
) -> Translation:
    """Return a log in a title's terms. ``units`` has the unit that each piece stands for."""
    game = TranslatedGame(setup, evidence, inference, units)
    attacks, moves, actions = AttackTranslator(game), MoveTranslator(game), game.actions
    starts = {each.step: each for each in inference.turns[1:] if not each.guessed}
    rolled = {each.step for each in actions if isinstance(each, Roll)}
    at = _set_up(game, moves)
    for number in range(1, len(evidence.steps)):
        # Several drags that make one move are told at the last of them.
        game.state.step = max(game.state.step, number)
        if number in starts:
            game.begin_turn(game.phases.turn_begun_by(starts[number]))
        for entry in (each for each in inference.entered if each.step == number):
            game.tell(ev.PointsAwarded(entry.side, entry.points, entry.reason))
        if number not in rolled and game.state.step == number:
            attacks.tell(at, None)
        while at < len(actions) and (action := actions[at]).step <= number:
            match action:
                case Roll():
                    attacks.tell(at + 1, action)
                case Flip():
                    moves.flip(at, action)
                case Marker():
                    _tell_marker(game, action)
                case Drag():
                    at += moves.drag(at, action) - 1
            at += 1
    told = [
        tuple(replace(e, source=step[0].source if step else ev.NOWHERE) for e in game.told[n])
        for n, step in enumerate(evidence.steps)
    ]
    return Translation(
        steps=told,
        units=game.units,
        attacks=attacks.attacks,
        readings=attacks.readings,
        turns=_turns(inference.turns, told),
        omissions=_omissions(game),
        unexplained=frozenset(game.unexplained),
    )
