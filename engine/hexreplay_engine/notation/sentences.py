"""Reads the lines that only the position can explain: as orders, as talk, or as a question."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from hexreplay_engine import limits
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.classifier import LineClassifier
from hexreplay_engine.notation.lexicon import TURN
from hexreplay_engine.notation.lines import plain_punctuation, strip_decoration
from hexreplay_engine.notation.loose_orders import is_vague, may_be_two
from hexreplay_engine.notation.numbered_log import LogItem, NumberedLog, QuestionError, Sentence
from hexreplay_engine.notation.sentence_clauses import ClauseReader
from hexreplay_engine.notation.sentence_orders import TALK
from hexreplay_engine.notation.sentence_position import Position
from hexreplay_engine.notation.stated_losses import offering_losses
from hexreplay_engine.notation.step_builder import StepBuilder
from hexreplay_engine.notation.unit_lookup import fits
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.referee.combat import AFTERMATH

_TWO = "This seems to be two orders. Give each its own line."


def spell_out(
    classifier: LineClassifier,
    log: NumberedLog,
    builder: StepBuilder,
    items: list[LogItem],
    problems: list[tuple[int, UnreadableError]],
) -> Iterator[LogItem]:
    """Yield the items with each sentence read, and each paragraph of talk as one comment."""
    read = SentenceReader(builder, classifier, log, problems).read(items)
    return offering_losses(read, builder.state, log) if builder.state.setup.title.own else read


class SentenceReader:
    """Turns a log's sentences into orders, each once all that comes before it has been played."""

    def __init__(
        self,
        builder: StepBuilder,
        classifier: LineClassifier,
        log: NumberedLog,
        problems: list[tuple[int, UnreadableError]],
    ) -> None:
        self._state, self._classifier, self._log = builder.state, classifier, log
        self._problems = problems
        self._hint: LogItem | None = None
        """A heading that the last talk held, which counts if that side then moves."""
        self._position = Position(builder.state, classifier.lexicon, builder.read_result)
        self._clauses = ClauseReader(self._position, classifier)

    def read(self, items: Iterable[LogItem]) -> Iterator[LogItem]:
        talk: LogItem | None = None
        for given, item in self._spelt_out(items):
            joins = item.comment and item.continues and item.text == given.text
            if talk and joins and len(talk.text) < limits.ORDER.most:
                talk = talk._replace(text=f"{talk.text} {item.text}")
                continue
            if talk:
                yield talk
            talk = item if item.comment else None
            if item is given and not (talk or self._hint or self._log.mark(item.row).judged):
                yield item  # It is plainly in the notation.
            elif not talk and (placed := self._by_position(item)):
                yield from self._with_hinted_heading(placed)
        if talk:
            yield talk

    def _spelt_out(self, items: Iterable[LogItem]) -> Iterator[tuple[LogItem, LogItem]]:
        """Yield each item that was given, with each that the position makes of it."""
        for loose_row, group in groupby(items, key=lambda item: item.typed and item.row):
            for given in self._audited(list(group)) if loose_row else group:
                if given.sentence:
                    yield from ((given, item) for item in self._sentence(given))
                else:
                    yield given, given

    def _audited(self, orders: list[LogItem]) -> list[LogItem]:
        """Return a loosely typed line's orders; or the line, to be read as a sentence instead."""
        first = orders[0]
        if any(may_be_two(each.order, first.typed, self._position) for each in orders):
            return [LogItem(first.row, first.typed, sentence=Sentence(1, UnreadableError(_TWO)))]
        return orders if orders[1:] else [self._named(first)]

    def _named(self, item: LogItem) -> LogItem:
        """Return an order whose units are named vaguely, as a sentence would be read."""
        if is_vague(item.order, self._position):
            text = strip_decoration(item.typed)
            (_, reading), *more = self._clauses.readings(text)
            orders = reading.orders if reading and reading.sure and not more else ()
            if len(orders) == 1 and (parsed := self._classifier.attempt(orders[0])):
                mark = self._log.mark(item.row)
                mark.read_as, mark.judged = orders[0], True
                return LogItem(item.row, *parsed.orders[0])
        return item

    def _with_hinted_heading(self, item: LogItem) -> Iterator[LogItem]:
        """Yield an order, after any heading that talk gave and that the order bears out."""
        hint, self._hint = self._hint, None
        if isinstance(order := item.order, o.Move):
            sides = {unit.side for unit in self._state.board.at(order.units[0].hex)}
            heading = hint and hint.order
            side = heading.side if isinstance(heading, o.Heading) and order.how == "move" else ""
            if hint and sides == {side} and side != self._state.board.side:
                mark = self._log.mark(hint.row)
                mark.kind, mark.read_as = "order", hint.text
                yield hint
            self._clauses.moves.last_reached = order.path[-1] if order.path else ""
        yield item

    def _note_hint(self, row: int, talk: str) -> None:
        """Remember the heading that some talk may hold: a side, and perhaps a turn."""
        classifier, turn = self._classifier, re.search(TURN, talk, re.I)
        words = re.findall(r"\w+", talk.lower())
        sides = {classifier.lexicon.sides[w] for w in words if w in classifier.lexicon.sides}
        if len(sides) == 1 and classifier.may_hold_heading(talk):
            text = classifier.normalizer.heading(f"{turn[0] if turn else 'turn'} {sides.pop()}")
            if parsed := classifier.attempt(text):
                self._hint = LogItem(row, *parsed.orders[0])

    def _by_position(self, item: LogItem) -> LogItem | None:
        """Return a loosely typed order as the position explains it; None if it says nothing new."""
        order, board = item.order, self._state.board
        if not (mark := self._log.mark(item.row)).judged:
            return item
        if isinstance(order, o.Heading) and order == o.Heading(None, "", board.phase):
            return None if mark.read_as.startswith(f"{item.text} |") else item
        if isinstance(order, o.Move) and order.how in ("move", *AFTERMATH) and order.path:
            if (
                order.how in ("retreat", "advance")
                and len(order.units) == 1
                and not order.units[0].hex
            ):
                position, retreats = self._position, order.how == "retreat"
                free = position.owing() if retreats else position.victors(order.path[0])
                units = [unit for unit in free if fits(unit, order.units[0], self._state.setup)]
                if len(units) == 1:
                    return item._replace(
                        order=replace(order, units=(o.UnitName(words=(units[0].id,)),))
                    )
                return item
            kind = self._position.kind_of_move(board.at(order.units[0].hex), order.path[0])
            in_combat = bool(self._state.phase_combats)
            # A line's second order may only have borrowed the verb of its first.
            unstated = order.how == "move" or (
                order.how != "displace" and f"| {item.text}" in mark.read_as
            )
            if kind and (kind != "move" and unstated if in_combat else kind == "move"):
                text = re.sub(
                    r"^(?:retreat |advance |displace )?", f"{kind} " * in_combat, item.text, count=1
                )
                mark.read_as = mark.read_as.replace(item.text, text)
                return item._replace(order=replace(order, how=kind))
        return item

    def _sentence(self, item: LogItem) -> Iterator[LogItem]:
        """Yield a line's orders. From the first doubt on they are only offered."""
        text = strip_decoration(plain_punctuation(item.text))
        orders: list[str] = []
        talk, sure, whole, explained = "", True, True, False
        mused = item.sentence is not None and item.sentence.mused
        for said, reading in self._clauses.readings(text):
            explained |= reading == TALK
            if reading is None or reading == TALK:
                talk += said
                continue
            parsed = [self._classifier.attempt(order) for order in reading.orders]
            sure &= reading.sure and all(parsed) and not mused
            whole &= bool(parsed) and all(parsed)
            orders += reading.orders
            if not whole:
                break
            if sure:
                self._mark(item, " | ".join(orders))
                yield from (LogItem(item.row, *each) for p in parsed if p for each in p.orders)
        error = item.sentence and item.sentence.error
        if sure and not orders and (explained or not error):
            self._note_hint(item.row, text)
            yield item._replace(comment=True)
        elif not sure or not orders:
            terse = not (orders and whole) and len(self._classifier.detector.strangers(text)) < 2
            self._problems.append(
                (item.row, error if error and terse else self._question(item, orders * whole, talk))
            )
            yield LogItem(item.row, item.text)
        elif len(talk := talk.strip(" ,;:-()")) > 3:
            yield LogItem(item.row, talk, comment=True)

    def _mark(self, item: LogItem, read_as: str) -> None:
        for row in range(item.row, item.row + (item.sentence.rows if item.sentence else 1)):
            self._log.mark(row).kind = "order"
        self._log.mark(item.row).read_as = read_as

    def _question(self, item: LogItem, orders: list[str], talk: str) -> UnreadableError:
        if not orders:
            return UnreadableError(
                "This may be an order, but it does not say plainly which unit does what. "
                "Write it like “2311 to 2111”, or put it in { braces } if it is only talk."
            )
        whole = item.sentence is not None and item.sentence.rows == 1
        return QuestionError.about(orders, talk, self._log.written(item.row).text, offer=whole)
