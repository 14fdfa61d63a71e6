"""Writes a game back out as a log. Only what was stated is written as orders."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.analysis.narration import Labels, describe
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import OffMap, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.notation.header import write_header
from hexreplay_engine.notation.lexicon import ENDING
from hexreplay_engine.notation.lines import brace, quote
from hexreplay_engine.referee.vocabulary import OUTCOME, Vocabulary
from hexreplay_engine.titledata.titles import Title
from hexreplay_engine.titles.registry import rulebook_of


def write_log(header: Header, steps: Sequence[ev.Step], title: Title) -> str:
    """Write a game in the notation. Derived events become remarks: reading derives them again."""
    words = rulebook_of(title).vocabulary
    lines = [*write_header(header, title), ""]
    board = Board()
    for number, step in enumerate(steps):
        orders: list[tuple[ev.Event, str]] = []
        notes: list[str] = []
        for event in step:
            if isinstance(event, ev.Said):
                # Set-up takes a line for each order, so its comments can keep their places.
                (notes if number else lines).append(brace(comment_with_author(event)))
            elif not (number or event.derived):
                lines.append(_Order(board, words).write(event, first=True))
            elif not event.derived:
                orders.append((event, _Order(board, words).write(event, first=not orders)))
                if isinstance(event, ev.PhaseBegan) and lines[-1]:
                    lines.append("")
            elif number:
                remark = " ".join(describe(event, board, Labels(words.phrases)).split())
                notes.append(f"# derived: {remark}")
            board.apply(event)
        if orders:
            lines.append(_joined(orders, words))
        lines += notes
    return "\n".join(lines).rstrip() + "\n"


def comment_with_author(said: ev.Said) -> str:
    """Return a comment's text after its author's name, since braces have no place for one."""
    return f"{said.author}: {said.text}" if said.author else said.text


def _joined(clauses: list[tuple[ev.Event, str]], words: Vocabulary) -> str:
    """One step is one line."""
    first, texts = clauses[0][0], [text for _, text in clauses]
    if isinstance(first, ev.Eliminated | ev.Flipped | ev.Marked):
        return ", ".join(texts)
    if (
        isinstance(first, ev.CombatDeclared)
        and first.kind not in words.combats
        and not first.attackers
    ):
        lead = next(
            at
            for at, (event, _) in enumerate(clauses)
            if isinstance(event, ev.SupportGiven) and event.kind in words.leading_support
        )
        support = texts.pop(lead)
        texts[0] = texts[0].replace("vs ", f"{support} vs ", 1)
    return "; ".join(texts)


class _Order:
    def __init__(self, board: Board, words: Vocabulary) -> None:
        self._board = board
        self._words = words

    def _names(self, units: Sequence[PieceId]) -> str:
        return ", ".join(self._each_name(units))

    def _each_name(self, units: Sequence[PieceId]) -> Iterator[str]:
        for unit in units:
            label = self._board.pieces[unit].hex
            alone = self._board.stacks.get(label) == (unit,)
            yield label if alone else f"{unit} {label}".strip()

    def _change(self, verb: str, unit: PieceId, first: bool) -> str:
        return f"{verb} {self._names([unit])}" if first else unit

    def write(self, event: ev.Event, first: bool) -> str:
        match event:
            case ev.Moved(path=(OffMap(box=box),)) if box:
                return f"{event.how} {self._names(event.pieces)} to {box}"
            case ev.Moved():
                links = (" -> " if at in event.by_ends else "-" for at in range(len(event.path)))
                legs = zip(links, event.path, strict=True)
                path = "".join(link + label for link, label in legs if isinstance(label, str))
                if not self._board.pieces[event.pieces[0]].hex:
                    path = " " + path.removeprefix("-")
                verb = "" if event.how == "move" else f"{event.how} "
                return f"{verb}{self._names(event.pieces)}{path}"
            case ev.PhaseBegan():
                heading = " ".join(filter(None, (f"Turn {event.turn}", event.side, event.phase)))
                return f"{heading} ({event.option})" if event.option else heading
            case ev.CombatDeclared():
                verb = event.kind if event.kind in self._words.combats else "vs"
                kind = event.kind if event.kind in self._words.attacks else ""
                odds = event.odds and f"odds {event.odds}"
                targets = ", ".join((*self._each_name(event.defenders), *event.ground))
                head = f"{kind} {self._names(event.attackers)} {verb} {targets}"
                return "; ".join(filter(None, (" ".join(head.split()), event.table, odds)))
            case ev.SupportGiven() if event.kind in self._words.flags:
                return event.kind
            case ev.SupportGiven():
                return f"{event.kind} {self._names(event.pieces) or event.points}"
            case ev.Rolled():
                dice = "+".join(map(str, event.dice or [event.total]))
                if event.purpose in self._words.rolls:
                    return f"{event.purpose} {dice}"
                return f"roll {dice} {quote(event.purpose)}" if event.purpose else f"roll {dice}"
            case ev.CombatResolved():
                return event.result
            case ev.Eliminated():
                return self._change("eliminate", event.piece, first)
            case ev.Flipped():
                lost = event.face > self._board.pieces[event.piece].face
                return self._change("reduce" if lost else "restore", event.piece, first)
            case ev.Marked():
                return self._change("end " * (not event.on) + event.marker, event.piece, first)
            case ev.Placed():
                counter = event.counter
                kind = counter.type if counter.type_provenance is Provenance.SUPPLIED else ""
                designation = counter.designation and quote(counter.designation)
                box = event.place.box if isinstance(event.place, OffMap) else ""
                where = event.place if isinstance(event.place, str) else box or "waiting"
                parts = ("place", counter.side, counter.factors, kind, designation, where)
                return "; ".join((" ".join(filter(None, parts)), *map(" ".join, counter.values)))
            case ev.TerrainStated():
                return f"terrain {', '.join(event.where)} {event.terrain}"
            case ev.GroundMarked():
                return f"{'end ' * (not event.on)}{event.marker} {event.where}"
            case ev.TrackSet():
                return " ".join(filter(None, ("track", event.side, event.track, str(event.value))))
            case ev.Acted() if event.action == OUTCOME:
                return event.detail
            case ev.Acted() if event.action in self._words.title_actions:
                where = f"at {', '.join(event.where)}" if event.where else ""
                return " ".join(
                    filter(None, (event.action, event.detail, self._names(event.pieces), where))
                )
            case ev.Acted():
                return f"{event.action} {event.detail} {', '.join(event.where)}"
            case ev.PointsAwarded():
                reason = f" {quote(event.reason)}" if event.reason else ""
                return f"vp {event.side} {event.points:+}{reason}"
            case ev.GameEnded():
                plain = event.result.replace(" ", "").isalnum() and ENDING.search(event.result)
                return f"Result: {event.result if plain else quote(event.result)}"
        raise ValueError(f"The notation has no way to write {type(event).__name__}.")
