"""Finds turns and phases: from a tracker, a turn marker, the chat, or a change of mover."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.inference import chat
from hexreplay_engine.inference.attacks import Attack
from hexreplay_engine.inference.corrections import TurnCorrection
from hexreplay_engine.inference.evidence import Evidence, side_named, typed_line, words_in
from hexreplay_engine.inference.sides import Sides
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import PieceId, Place, Point

SAME_MOMENT = 12
"""A turn marker that is dragged again within so many steps is only being adjusted."""
MOVES_OF_A_PHASE = 3
"""So many ordinary moves in a row show that it is a side's phase."""
_TURN_WORDS = {"turn", "gt", "gameturn", "tour", "runde", "turno"}
_FIGHTING = re.compile(r"(?i)combat|attack|assault|fire|bombard|barrage|artiller|naval|\bair\b")
_TURN_PROPERTY = re.compile(r"(?:game|current)?[ _]?turn[ _]?(?:number|num|no)?", re.IGNORECASE)


class TurnStart(NamedTuple):
    step: int
    name: str
    why: str
    number: int = 0
    """As the source gives it; 0 if it does not."""
    guessed: bool = False
    """Nothing marks it but the order in which the sides move."""


class Turns(NamedTuple):
    starts: list[TurnStart]
    """Numbered, and beginning with the first step of play."""
    phases: dict[int, ev.PhaseBegan]
    marker: PieceId


def marker_candidates(evidence: Evidence, sides: Sides) -> list[PieceId]:
    """Return the pieces that are named like a turn marker, the most often moved first."""
    moves = Counter(
        piece
        for number in evidence.played
        for event in evidence.steps[number]
        if isinstance(event, ev.Moved)
        for piece in event.pieces
    )
    named = (
        name
        for name, piece in evidence.pieces.items()
        if _TURN_WORDS.intersection(words_in(piece.name)) and not piece.side
    )
    return sorted(named, key=lambda name: (sides.roles[name].kind != "marker", -moves[name]))


def _tracked(evidence: Evidence) -> tuple[list[TurnStart], dict[int, str]]:
    """Return the turns, and the phases by step, that a tracker or a property counts."""
    board, starts, phases, last = Board(), list[TurnStart](), {}, (0, "")
    for number in (0, *evidence.played):
        counted = 0
        for event in (each for each in evidence.steps[number] if isinstance(each, ev.TrackSet)):
            board.apply(event)
            if _TURN_PROPERTY.fullmatch(event.track) and re.fullmatch(
                "[0-9]{1,3}", str(event.value)
            ):
                counted = int(event.value)
        if board.tracks:
            turn, phase = evidence.tracker(board)
            now = (turn or counted or last[0], phase)
            if now[0] != last[0]:
                starts.append(TurnStart(number, "", "The module's turn tracker shows it", now[0]))
            if now != last:
                phases[number], last = phase, now
    return starts, phases


def _advanced(evidence: Evidence, marker: PieceId) -> list[TurnStart]:
    """Return the steps at which the turn marker comes to rest somewhere new."""
    stops: list[tuple[int, Place, str]] = []
    for number, _, _, start, end, maps in (each for each in evidence.drags if each.piece == marker):
        if not stops:
            stops.append((0, start, evidence.locate(start, maps)[0]))
        if len(stops) > 1 and number - stops[-1][0] <= SAME_MOMENT:
            between = evidence.steps[stops[-1][0] + 1 : number]
            played = any(isinstance(e, ev.Moved | ev.Rolled) for step in between for e in step)
            if not (played or _box_by_box([*(each[1] for each in stops[-3:]), end])):
                number = stops.pop()[0]
        stops.append((number, end, evidence.locate(end, maps)[0]))
    kept: list[tuple[int, Place, str]] = []
    for stop in stops:
        here = stop[1]
        if earlier := [at for at, each in enumerate(kept) if _same_box(each[1], here)]:
            del kept[earlier[0] + 1 :]
        elif kept and getattr(kept[-1][1], "map", None) != getattr(here, "map", None):
            kept = [(0, *stop[1:])] if isinstance(here, Point) else kept  # Fetched from a tray.
        else:
            kept.append(stop)
    named = len({name for *_, name in kept}) == len(kept)
    why = f"The marker “{evidence.pieces[marker].name}” is moved on" if marker else ""
    starts = []
    for step, _, place in kept if len(kept) > 1 else ():
        figure = re.fullmatch(r"(?i)\W*(?:(?:game ?)?turn\w*|gt|t)?\W*([0-9]{1,2})", place)
        name = place if named and not figure and re.search(r"[^\W\d_]{3}", place) else ""
        starts.append(TurnStart(step, name, why, int(figure[1]) if figure and named else 0))
    return starts


def _box_by_box(places: list[Place]) -> bool:
    """Return whether a marker's last three drags are alike: two turns had no play between them."""
    points = [each for each in places if isinstance(each, Point)]
    drags = [(b.x - a.x, b.y - a.y) for a, b in pairwise(points)]
    return len(drags) == 3 and all(math.dist(drags[0], each) < 15 for each in drags)


def _same_box(one: Place, other: Place) -> bool:
    if not isinstance(one, Point) or not isinstance(other, Point) or one.map != other.map:
        return False
    return abs(one.x - other.x) + abs(one.y - other.y) < 15


def _announced(evidence: Evidence) -> Iterator[TurnStart]:
    """Yield each turn that the chat announces, the first time that it does."""
    highest, names = 0, set()
    for number in evidence.played:
        for said in filter(None, map(typed_line, evidence.steps[number])):
            turn, name = chat.read_turn(said.text) or (0, "")
            follows = turn > highest and (turn <= highest + 2 or not highest)
            if follows or (not turn and name and name not in names):
                highest = max(highest, turn)
                names.add(name)
                yield TurnStart(number, name, f"{said.author or 'A player'} announces it", turn)


def _merged(
    counted: list[TurnStart], announced: list[TurnStart], moves: list[int]
) -> list[TurnStart]:
    """An announcement with little play between it and a counted turn is that turn's name."""
    starts = list(counted)
    for each in announced:
        play = [
            sum(min(start.step, each.step) < move < max(start.step, each.step) for move in moves)
            for start in starts
        ]
        numbered = [at for at, start in enumerate(starts) if start.number == each.number != 0]
        if numbered or (play and min(play) <= max(SAME_MOMENT, len(moves) / len(starts) / 10)):
            at = numbered[0] if numbered else play.index(min(play))
            known = starts[at]
            if known in counted or not known.name or not each.name:
                starts[at] = known._replace(
                    name=known.name or each.name, number=known.number or each.number
                )
                continue
        if not counted or not counted[0].number or each.step > counted[-1].step:
            starts.append(each)
    return sorted(starts)


def _movers(evidence: Evidence, sides: Sides, effects: Collection[int]) -> dict[int, str]:
    """Return, by step, the side of each move that is no retreat or advance."""
    found = {}
    for number, event, piece, _, end, maps in evidence.drags:
        side, by = sides.roles[piece].side, event.by if isinstance(event, ev.Moved) else ""
        own = side and sides.players.get(by, side) == side
        if own and number not in effects and evidence.spacing(end, maps):
            found[number] = side
    return found


def _changes_of_mover(movers: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    steps, last = list(movers), ""
    for at, number in enumerate(steps):
        run = {movers[each] for each in steps[at : at + MOVES_OF_A_PHASE]}
        if len(run) == 1 and (side := run.pop()) != last:
            yield number, (last := side)


def _phases_in_chat(evidence: Evidence, sides: Sides) -> Iterator[tuple[int, str, str]]:
    for number in evidence.played:
        for said in filter(None, map(typed_line, evidence.steps[number])):
            if phase := chat.read_phase(said.text):
                yield number, *_split(phase, sides.sides, sides.players.get(said.author, ""))


def _split(phase: str, sides: tuple[str, ...], otherwise: str) -> tuple[str, str]:
    """Return the side that a phase's name holds, and the rest of the name."""
    side = side_named(phase, sides)
    rest = (word for word in phase.split() if not side or side_named(word, sides) != side)
    return side or otherwise, " ".join(rest)


def infer_turns(
    evidence: Evidence,
    sides: Sides,
    attacks: Sequence[Attack],
    marker: PieceId | None,
    corrections: Mapping[int, TurnCorrection],
) -> Turns:
    """Return the turns and phases."""
    effects = {step for attack in attacks for step, _ in attack.effects}
    tracked, tracked_phases = _tracked(evidence)
    chosen = bool(marker)
    if marker is None or (marker and marker not in evidence.pieces):
        marker = next(iter(marker_candidates(evidence, sides)), "")
    advanced = _advanced(evidence, marker)
    # Many modules have a tracker that the players never touch.
    by_tracker = len(tracked_phases) > 1 and not chosen
    counted = tracked if by_tracker or not advanced else advanced
    movers = _movers(evidence, sides, effects)
    changes = dict(_changes_of_mover(movers))
    starts = _merged(counted, list(_announced(evidence)), list(movers))
    if not any(start.step for start in starts) and not by_tracker and changes:
        opener = next(iter(changes.values()))
        again = [number for number, side in changes.items() if side == opener][1:]
        starts += (TurnStart(number, "", f"{opener} move again", 0, True) for number in again)
    first_move = min(movers, default=0)
    if not starts or (starts[0].step > first_move and starts[0].number != 1 and starts[0].step > 1):
        number = max(starts[0].number - 1, 0) if starts else 0
        starts.insert(0, TurnStart(0, "", "Play begins", number, True))
    starts[0] = starts[0]._replace(step=0)
    # A tracker shows the turn in the set-up too.
    first = 0 if counted is tracked and tracked and not tracked[0].step else 1
    by_step = {max(start.step, first): start for start in starts}
    for step, given in corrections.items():
        if given.struck and step > 1:
            by_step.pop(step, None)
        elif not given.struck:
            known = by_step.get(step)
            by_step[step] = TurnStart(
                step, given.name, "You began it here", known.number if known else 0
            )
    numbered: list[TurnStart] = []
    for step, start in sorted(by_step.items()):
        least = numbered[-1].number + 1 if numbered else 1
        exact = by_tracker and start.number and not corrections
        numbered.append(
            start._replace(step=step, number=start.number if exact else max(start.number, least))
        )
    if len(numbered) > 2 and not numbered[0].name:
        numbered[0] = numbered[0]._replace(name=chat.day_before(numbered[1].name, numbered[2].name))

    named = {number: (side, phase) for number, side, phase in _phases_in_chat(evidence, sides)}
    if by_tracker and any(tracked_phases.values()):
        named = {
            max(n, first): _split(phase, sides.sides, "") for n, phase in tracked_phases.items()
        }
        changes = {} if any(side for side, _ in named.values()) else changes
    turns = {each.step: each.number for each in numbered}
    runs = {} if by_tracker else _runs(movers, attacks)
    phases = _phases(turns, named, changes, runs, by_tracker)
    phases = {number: each for number, each in phases.items() if number < len(evidence.steps)}
    return Turns(numbered, phases, "" if by_tracker or not advanced else marker)


def _runs(movers: Mapping[int, str], attacks: Sequence[Attack]) -> dict[int, tuple[str, bool]]:
    """Each step that begins several moves, or attacks, of one side: the side, and if it attacks."""
    play = {step: (side, False) for step, side in movers.items()}
    play |= {each.declared_at or each.step: (each.side, True) for each in attacks if each.side}
    steps = sorted(play)
    return {
        step: play[step]
        for at, step in enumerate(steps)
        if [play[each] for each in steps[at : at + MOVES_OF_A_PHASE]].count(play[step])
        == MOVES_OF_A_PHASE
    }


def _phases(
    turns: Mapping[int, int],
    named: Mapping[int, tuple[str, str]],
    changes: Mapping[int, str],
    runs: Mapping[int, tuple[str, bool]],
    by_tracker: bool,
) -> dict[int, ev.PhaseBegan]:
    """Players announce only some phases, so a name lapses when the play no longer fits it."""
    phases, now, guessed = {}, ev.PhaseBegan(0, "", ""), False
    for number in sorted({*turns, *named, *changes, *runs}):
        side, phase = ("", "") if number in turns else (now.side, now.phase)
        actor, attacks = runs.get(number, ("", False))
        if number in named:
            (side, phase), guessed = named[number], False
        elif (mover := changes.get(number, side)) != side:
            side, phase, guessed = mover, phase if by_tracker else "", False
        elif attacks and (actor != side or (phase and not _FIGHTING.search(phase))):
            side, phase, guessed = actor, "Combat", True
        elif actor and not attacks and guessed:
            side, phase, guessed = actor, "", False
        if (begun := ev.PhaseBegan(turns.get(number, now.turn), side, phase)) != now:
            phases[number] = now = begun
    return phases
