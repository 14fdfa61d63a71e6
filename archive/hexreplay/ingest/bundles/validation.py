"""Checks that a bundle's events make a game. Its hashes show only that it is unaltered."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from hexreplay.errors import RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.store import records
from hexreplay.store.bundle_format import ID, LINES, Streams, damaged_error, game_stream_names
from hexreplay.store.encoding import decode, head_after
from hexreplay.store.games import RECORDS_WITH_HEAD, game_stream, line_stream
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import FindingAccepted, Note, NoteWritten
from hexreplay.text import without_addresses
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import GameId, LineId
from hexreplay_engine.model.hexes import LABEL
from hexreplay_engine.model.pieces import OffMap, Place, Point
from hexreplay_engine.problems import UnreadableError, quoted

LAST_TURN = 999
LARGEST_NUMBER = 2**31


def check_tree(game: GameId, streams: Streams) -> list[LineId]:
    """Check that a game's lines form a tree, before anything walks it, and return them."""
    history = [decode(event)[1] for event in streams.get(game_stream(game), ())]
    if not history or not isinstance(history[0], records.GameDescribed):
        raise damaged_error("it does not describe its game")
    opened: dict[LineId, records.LineOpened] = {}
    ends: dict[LineId, int] = {}
    hashes = {name: {"", *(head_after(e).hash for e in events)} for name, events in streams.items()}
    for record in history:
        if isinstance(record, records.LineOpened):
            room = ends.get(record.parent, -2) + 1 if record.parent else 0
            if record.line in opened or not ID.fullmatch(record.line):
                raise damaged_error(f"{quoted(record.line)} cannot name a line")
            if not 0 <= record.first_step <= room:
                raise damaged_error(f"line {record.line} forks from no step")
            LINES.check(len(opened) + 1)
            opened[record.line], ends[record.line] = record, _last_step(game, record, streams)
        elif not set(_lines_named(record)) <= opened.keys():
            raise damaged_error("it speaks of a line that it does not have")
        elif isinstance(record, RECORDS_WITH_HEAD):
            if record.head not in hashes.get(line_stream(record.line), {""}):
                raise damaged_error(f"the end of line {record.line} is missing")
            if isinstance(record, records.VariationPlayed):
                _check_variation(opened[record.line], record.repeats, ends)
        elif isinstance(record, records.StepCorrected) and not (
            0 <= record.step <= ends[record.replaces] and record.inserted >= (not record.step)
        ):
            raise damaged_error("it corrects a step that it does not have")
    if not any(isinstance(record, records.MainLineChosen) for record in history):
        raise damaged_error("it has no main line")
    if streams.keys() - {*game_stream_names(game), *map(line_stream, opened)}:
        raise damaged_error("it holds a line that is not its game's")
    return list(opened)


def _lines_named(record: Any) -> Iterator[LineId]:
    yield from (getattr(record, name) for name in ("line", "replaces") if hasattr(record, name))
    yield from getattr(record, "carried", ())


def _last_step(game: GameId, opened: records.LineOpened, streams: Streams) -> int:
    first = opened.first_step
    last = max(first - 1, 0)  # An empty board has no events.
    for at, (step, event) in enumerate(map(decode, streams.get(line_stream(opened.line), ()))):
        if isinstance(event, records.LineBegun):
            if at or event.game != game:
                raise damaged_error("it holds a line that is not its game's")
        elif first <= step <= last + 1:
            last = max(last, step)
        else:
            raise damaged_error(f"line {opened.line} skips a step")
    limits.STEPS.check(last)
    return last


def _check_variation(opened: records.LineOpened, repeats: int, ends: dict[LineId, int]) -> None:
    own = opened.first_step + repeats
    parent_end = ends[opened.parent] if opened.parent else -1
    if repeats < 0 or not 0 < own <= min(ends[opened.line], parent_end + 1):
        raise damaged_error(f"variation {opened.line} answers no step")


def check_scrubbed(streams: Streams) -> None:
    """Refuse an e-mail address: events are stored as they are, so it cannot be removed.

    A VASSAL piece's traits are passed over: what looks like an address there is the name of a
    picture.
    """
    for event in (each for events in streams.values() for each in events):
        if b"@" in event.state or b"\\u0040" in event.state:
            record = decode(event)[1]
            has_traits = isinstance(record, ev.Placed | ev.TraitsChanged | ev.Restated | ev.MapLaid)
            if not has_traits and _has_address(msgspec.to_builtins(record)):
                raise UnreadableError(
                    "This bundle holds an e-mail address, which hexreplay never stores. "
                    "Ask for the game's logs instead."
                )


def _has_address(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_has_address, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and without_addresses(value) != value


def check_steps(line: LineId, steps: Sequence[ev.Step], typed: bool) -> None:
    board = Board()
    for number, step in enumerate(steps):
        for event in step:
            if cause := _fault(event, board, typed):
                raise damaged_error(f"step {number} of line {line} {cause}")
            board.apply(event)
        limits.PIECES.check(len(board.pieces))


def _fault(event: ev.Event, board: Board, typed: bool) -> str:
    """Return what makes an event impossible on a board, or nothing."""
    places: Iterable[Place] = ()
    numbers: Iterable[int] = ()
    match event:
        case ev.Placed(counter=counter):
            if not counter.id or len(event.states) != len(counter.traits):
                return "places a piece that is not whole"
            return _misplaced([event.place], typed)
        case ev.Restated(piece=name) if name in board.pieces:
            counter = event.counter or board.pieces[name].counter
            if counter.id != name or len(event.states) != len(counter.traits):
                return "restates a piece that is not whole"
        case ev.Moved():
            if not (event.pieces and event.path):
                return "moves nothing"
            if not all(0 <= at < len(event.path) for at in event.by_ends):
                return "has a path that cannot be followed"
            places = event.path
        case ev.CombatDeclared():
            if not (event.defenders or event.ground):
                return "attacks nobody"
            places = event.ground
        case ev.TerrainStated() | ev.Acted():
            places = [label for where in event.where for label in where.split("/", 1)]
        case ev.GroundMarked():
            places = event.where.split("/", 1)
        case ev.PhaseBegan() if not 1 <= event.turn <= LAST_TURN:
            return "begins a turn that no game has"
        case ev.Rolled():
            numbers = (event.total, *event.dice) if typed else ()
        case ev.SupportGiven() | ev.PointsAwarded():
            numbers = (event.points,)
        case ev.Flipped() if not 0 <= event.face < LARGEST_NUMBER:
            return "turns a piece to a face that it cannot have"
    if strangers := [unit for unit in ev.pieces_in(event) if unit not in board.pieces]:
        return f"names an unknown piece, {quoted(strangers[0])}"
    if isinstance(event, ev.TraitsChanged):
        traits = len(board.pieces[event.piece].states)
        if not all(0 <= at < traits for at, _ in event.states):
            return "changes a trait that its piece lacks"
    if any(abs(number) >= LARGEST_NUMBER for number in numbers):
        return "has a number that is too large"
    return _misplaced(places, typed)


def _is_hex(label: str) -> bool:
    return bool(re.fullmatch(LABEL, label, re.ASCII)) and "00" not in (label[:2], label[-2:])


def _misplaced(places: Iterable[Place], typed: bool) -> str:
    def exists(place: Place) -> bool:
        if isinstance(place, Point):
            return not typed and max(abs(place.x), abs(place.y)) <= LARGEST_NUMBER
        return isinstance(place, OffMap) or (typed and _is_hex(place))

    return "" if all(map(exists, places)) else "names a place that is on no map"


def check_notes(notebook: Notebook, view: InterpretedLine) -> None:
    for record in notebook.records:
        step = record.step if isinstance(record, FindingAccepted) else None
        if isinstance(record, NoteWritten):
            step = record.note.step
            _check_note(record.note, view)
        if step is not None and not view.game.locate(step):
            raise damaged_error("it annotates a step that it does not have")


def _check_note(note: Note, view: InterpretedLine) -> None:
    """Check a note's form. Which hexes and units exist may have changed since it was written."""
    from hexreplay.editing import notes  # Slow to import, and every other import would wait for it.

    places = (note.hex, *(place for shape in note.shapes for place in shape.places))
    if view.grid and not all(_is_hex(each) for each in places if each and isinstance(each, str)):
        raise damaged_error("a note names a hex that is on no map")
    anywhere = Point("", 0, 0)
    shapes = tuple(
        replace(shape, places=tuple(p if isinstance(p, Point) else anywhere for p in shape.places))
        for shape in note.shapes
    )
    try:
        notes.validate_note(replace(note, unit="", hex="", shapes=shapes), view)
    except RefusedError as error:
        raise UnreadableError(f"A note in this bundle cannot be stored. {error}") from error
