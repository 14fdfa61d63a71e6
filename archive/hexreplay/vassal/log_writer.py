"""Writes a line of play as the commands of a VASSAL log. A save is a log with no steps."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hexreplay.vassal.dice import is_dice_property
from hexreplay.vassal.maps import Map
from hexreplay.vassal.piece_writer import PieceWriter
from hexreplay.vassal.sequence_encoding import join
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header

_AT_START_PIECES_ARE_PLACED = "SETUP_STACK\t"


def _signed(name: str) -> str:
    return f"&lt;{html.escape(re.sub('[<>]', '', name)[:100], quote=False)}&gt;"


def _talk(event: ev.Event) -> Iterator[str]:
    """Write chat and dice. VASSAL shows chat as HTML, so what people typed is escaped."""
    match event:
        case ev.Said():
            lead = "*" if event.report else f"{_signed(event.author or 'Anonymous')} -"
            yield f"CHAT{lead} {html.escape(event.text, quote=False)}"
        case ev.Rolled():
            dice = ",".join(map(str, event.dice or (event.total,)))
            name = html.escape(event.purpose or "Roll", quote=False)
            yield f"CHAT*** {name} = {dice} *** {_signed(event.by) if event.by else ''}".rstrip()
        case ev.FacesShown():
            yield join(["SHOW_RESULTS", event.button, *map(str, event.faces)], "\t")


def _board_picker(name: str, panels: Sequence[ev.Panel]) -> str:
    fields = [f"{name}BoardPicker"]
    for panel in panels:
        board = join([panel.name, *["rev"] * panel.reversed], "/")
        fields += [board, str(panel.column), str(panel.row)]
    return join(fields, "\t")


class _Writer:
    """Follows a game's board, and writes what VASSAL has yet to be told of it."""

    def __init__(self, pieces: PieceWriter) -> None:
        self._pieces, self._board = pieces, Board()
        self._touched: dict[str, None] = {}
        self._told = Board()

    def start(self) -> list[str]:
        self._touched = {}
        pieces = self._pieces.start(self._board)
        tracks = [self._track(*key, value) for key, value in self._board.tracks.items()]
        return [*pieces, *self._boards(), *tracks, _AT_START_PIECES_ARE_PLACED]

    def follow(self, step: ev.Step) -> None:
        for event in step:
            self._board.apply(event)
            self._touched |= dict.fromkeys(ev.pieces_in(event))

    def changes(self) -> list[str]:
        """Return the commands for every change to the position since the last call."""
        touched, self._touched = self._touched, {}
        tracks = [
            self._track(*key, value)
            for key, value in self._board.tracks.items()
            # A dice button's result that is set again would read as another roll.
            if self._told.tracks.get(key) != value and not is_dice_property(key[1])
        ]
        return [*self._boards(), *self._pieces.update(self._board, touched), *tracks]

    def talk(self, step: ev.Step) -> Iterator[str]:
        for event in step:
            if isinstance(event, ev.TrackSet) and is_dice_property(event.track):
                yield self._track(event.scope, event.track, event.value)
            yield from _talk(event)

    def _boards(self) -> list[str]:
        told, self._told.maps = self._told.maps, self._board.maps.copy()
        laid = self._board.maps.items()
        return [_board_picker(name, panels) for name, panels in laid if told.get(name) != panels]

    def _track(self, scope: str, name: str, value: int | str) -> str:
        old = self._told.tracks.get((scope, name), "")
        self._told.tracks[scope, name] = value
        if not scope and re.fullmatch(r"TurnTracker[0-9]+", name):
            return f"TURN{name}\t{value}"
        return join(["MutableProperty", name, str(old), str(value), scope or "Module"], "\t")


def _notes(opening: ev.Step) -> list[str]:
    """The scenario's notes, which were read as the reports of the starting position."""
    texts = dict.fromkeys(e.text for e in opening if isinstance(e, ev.Said) and e.report)
    return ["NOTES\t" + join("\n\n".join(texts).split("\n"), "|")] if texts else []


def write_commands(
    steps: Sequence[ev.Step],
    first: int,
    history: UndoHistory,
    header: Header,
    maps: Mapping[str, Map],
    comments: Mapping[int, Iterable[ev.Said]],
) -> tuple[list[str], list[list[str]]]:
    """Return the commands of the position after step ``first``, and of each later step that stands.

    ``comments`` are more lines of chat, by step. One on an undone step joins the next that stands.
    """
    writer = _Writer(PieceWriter(maps, [event for step in steps for event in step], header))
    for step in steps[: first + 1]:
        writer.follow(step)
    letters = (e for e in steps[0] if not first and isinstance(e, ev.Said) and not e.report)
    opening = writer.talk((*letters, *comments.get(first, ())))
    start = [*writer.start(), *_notes(steps[0]), *opening]
    written: list[list[str]] = []
    said: list[str] = []
    awaits_undo = False
    for number, step in enumerate(steps[first + 1 :], first + 1):
        writer.follow(step)
        said += writer.talk(tuple(comments.get(number, ())))
        if not history.stands(number):
            awaits_undo = number in history.undone
            continue
        # Talk between a move and its undo must not bring the move with it.
        is_talk = all(isinstance(event, ev.Said | ev.Acted) for event in step)
        changes = [] if awaits_undo and is_talk else writer.changes()
        written.append([*changes, *writer.talk(step), *said])
        said = []
    # An undo may be incomplete, or lie beyond the last step that is wanted.
    rest = [*writer.changes(), *said]
    return start, [*written, rest] if rest else written
