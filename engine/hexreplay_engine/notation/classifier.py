"""Sorts a log's lines into orders, commentary and problems, and joins what a mailer wrapped."""

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.lexicon import ENDING, HEX, UNIT_ID, Lexicon
from hexreplay_engine.notation.lines import Comment, OrderLine, squashed, strip_decoration
from hexreplay_engine.notation.merger import MOST_PROBLEMS
from hexreplay_engine.notation.normalizer import Normalizer
from hexreplay_engine.notation.numbered_log import LogItem, NumberedLog, RowKind
from hexreplay_engine.notation.order_detection import OrderDetector, OrderLikelihood
from hexreplay_engine.notation.parser import Parser
from hexreplay_engine.problems import UnreadableError, closest, quoted
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

_NAME_WORD = re.compile(rf"{UNIT_ID}|\d\d?(?:[-/]\d\d?){{0,4}}")
_ENDS_OPEN = re.compile(r"(?:[-,;>+&/]|\b(?:to|vs\.?|v\.|against|attacks?|and|via|with))$", re.I)
_BEGINS_OPEN = re.compile(
    r"[,;>+&/(]|->|(?:to|vs|v|against|attacks?|and|via|with|at|odds|diff\w*)\b|[-+]\s?\d\d?\b"
    r"|\d\d?:\d\b",
    re.I,
)
_TRAILING = re.compile(r"\s\(|\s-+\s|\s//|[.!,]\s")
_SIGN_OFF = re.compile(r"br,", re.I)
"""Best regards, which is spelt like a combat result."""
_MOST_ROWS = 30
"""That one order may be wrapped over."""
_MOST_MISSES = 4
"""Line breaks that nothing marks, to try across before giving an order up."""
_UNSAID = (
    "This is quoted, but it is not found above. Remove the > if the order was played, "
    "or else the line."
)


class ParsedLine(NamedTuple):
    """What one line says: each order with its strict spelling, and any words after them."""

    orders: list[tuple[str, o.Order]]
    remark: str = ""


def _spellings(text: str) -> Iterator[str]:
    yield text
    if (bare := strip_decoration(text)) not in ("", text):
        yield bare


class LineClassifier:
    """Sorts lines into orders, comments and problems."""

    def __init__(self, setup: GameSetup, log: NumberedLog, *, prose: bool, continues: bool) -> None:
        self.items: list[LogItem] = []
        self.problems: list[tuple[int, UnreadableError]] = []
        self._words = rulebook_of(setup.title).vocabulary
        self.lexicon = Lexicon(setup, self._words)
        self._parser = Parser(setup, self._words)
        self._log = log
        self._prose = prose
        self._continues = continues
        self._last_prose = 0
        self._last_order: o.Order | None = None
        self._seen: set[str] = set()

    @cached_property
    def _normalizer(self) -> Normalizer:
        return Normalizer(self.lexicon, self._words)

    @cached_property
    def _detector(self) -> OrderDetector:
        return OrderDetector(self.lexicon)

    def sort(self, lines: Sequence[OrderLine | Comment], known: Set[int]) -> None:
        """Classify lines into ``items`` and ``problems``, skipping what begins on a known row."""
        at = 0
        while at < len(lines) and len(self.problems) <= MOST_PROBLEMS:
            line, taken = lines[at], 1
            if isinstance(line, Comment):
                self._comment(line)
            elif (written := self._log.written(line.number)).problem:
                self._refuse(line, UnreadableError(written.problem))
            elif written.role == "dice":
                self._dice(line)
            else:
                taken = self._line(line, self._run(lines, at))
            at += taken
            while self.problems and self.problems[-1][0] in known:
                self.problems.pop()
        self.items = [item for item in self.items if item.row not in known]

    # Reading one line

    def read(self, text: str) -> ParsedLine:
        """Read a line strictly, or else once normalized. Raises the more helpful error."""
        limits.ORDER.check(len(text))
        strict = []
        for spelling in _spellings(text):
            try:
                order = self._parser.parse(spelling)
            except UnreadableError:
                continue
            if self._is_sound(order, spelling):
                return ParsedLine([(spelling, order)])
            strict += [] if isinstance(order, ev.GameEnded) else [(spelling, order)]
        try:
            return ParsedLine(self._tidied(text))
        except UnreadableError:
            if read := self._with_remark(text) or (strict and ParsedLine(strict[:1])):
                return read
            raise

    def _with_remark(self, text: str) -> ParsedLine | None:
        for gap in islice(_TRAILING.finditer(text), 8):
            remark = text[gap.end() :].strip()
            remark = remark.removesuffix(")") if "(" in gap[0] else remark
            if self._is_remark(remark):
                with suppress(UnreadableError):
                    read = self._tidied(text[: gap.start()])
                    if all(self._is_sound(order, each) for each, order in read):
                        return ParsedLine(read, remark)
        return None

    def _tidied(self, text: str) -> list[tuple[str, o.Order]]:
        read = [(each, self._parser.parse(each)) for each in self._normalizer.normalize(text)]
        for each, order in read:
            if isinstance(order, ev.GameEnded) and not self._is_ending(order, text):
                raise UnreadableError(
                    f"{quoted(order.result)} is not a result on the table. If the game is over, "
                    "say who won, or put the words in quotes."
                )
            if any(re.fullmatch(r"\d{3}-[\d-]+", word) for word in self._strange(order)):
                raise UnreadableError(f"Give each hex in {quoted(each)} its four digits.")
        return read

    def _strange(self, order: o.Order) -> list[str]:
        known = self.lexicon.names
        words = [word for name in o.names_in(order) for word in name.words]
        return [word for word in words if not (word.lower() in known or _NAME_WORD.fullmatch(word))]

    def _is_sound(self, order: o.Order, text: str) -> bool:
        """The parser takes any word for a unit's name, and any words for a game's result."""
        if isinstance(order, ev.GameEnded):
            first = order.result.partition(" ")[0].lower()
            other_word = self.lexicon.sides.get(first, first).lower() != first
            return self._is_ending(order, text) and ('"' in text or not other_word)
        if isinstance(order, o.Attack) and any(
            not name.hex and name.words[-1][0].isdigit() for name in order.defenders
        ):
            return False
        if isinstance(order, o.Move) and order.how == "enter" and order.units[0].hex:
            return False
        if isinstance(order, o.Move) and len(order.units) > 1:
            verbose = self.lexicon.actions.intersection(map(str.lower, self._strange(order)))
            return not (verbose or any(name.hex for name in order.units[:-1] if not name.words))
        return not self._strange(order)

    def _is_ending(self, order: ev.GameEnded, text: str) -> bool:
        first = re.split(r"\W", order.result.lower())[0]
        if '"' in text or first in self.lexicon.sides:
            return True
        if any(map(self._words.result, (first, order.result))) or re.fullmatch(r"[a-z]\d", first):
            return False
        after_attack = isinstance(self._last_order, o.Attack | o.AttackParts | o.RollOrder)
        return ":" in text and (bool(ENDING.search(order.result)) or not after_attack)

    def _is_remark(self, text: str) -> bool:
        """Words after an order, which hold nothing that could be more of it or take it back."""
        lexicon, words = self.lexicon, re.findall(r"[^\W\d]+", text)
        if re.fullmatch(r"[\d.½]+\s*MPs?", text, re.I):
            return True
        terms = (*lexicon.tables, *lexicon.parts, *lexicon.phases, *lexicon.verbs.values())
        if not self._detector.strangers(text) or (len(words) < 3 and closest(words[0], terms)):
            return False
        orders = not lexicon.verbs.keys().isdisjoint(map(str.lower, words))
        return not (orders or re.search(r"\d|\b(?:not?|cancel\w*|ignore|instead)\b", text, re.I))

    # Reading a line with those that may carry it on

    def _run(self, lines: Sequence[OrderLine | Comment], at: int) -> Iterator[OrderLine]:
        """The lines straight below one, in the same section."""
        log, row = self._log, lines[at].number
        section = log.section(row)
        if log.written(row).shown and not section.message:
            return  # A table's rows are never wrapped.
        for below in range(1, min(_MOST_ROWS, len(lines) - at)):
            line, written = lines[at + below], log.written(row + below)
            own = written.role == "own" and not written.problem
            if not (isinstance(line, OrderLine) and line.number == row + below and own):
                return
            if log.section(line.number) is not section or (written.shown and not section.message):
                return
            yield line

    def _is_open(self, above: str, below: str, first: str) -> bool:
        if _ENDS_OPEN.search(above[-9:]) or _BEGINS_OPEN.match(below):
            return True
        if below[0] != "-" or first[0] == "-":
            return False
        # A dash is a bullet, unless it carries a path on into the next hex.
        ends = re.findall(rf"({HEX})$", above[-9:]) + re.findall(rf"^-\s*({HEX})", below)
        hexes = list(filter(None, map(self.lexicon.hex, ends)))
        return len(hexes) == 2 and self.lexicon.grid.distance(*hexes) == 1

    def _attempt(self, text: str) -> ParsedLine | None:
        if move := self._parser.plain_move(text):
            return ParsedLine([(text, move)])
        with suppress(UnreadableError):
            read = self.read(text)
            return None if any(self._strange(order) for _, order in read.orders) else read
        return None

    def _line(self, first: OrderLine, below: Iterator[OrderLine]) -> int:
        """Takes the longest run of lines that reads as one order, and returns its length."""
        run, taken, misses = [first], 1, 0
        best = None if _SIGN_OFF.fullmatch(first.text) else self._attempt(first.text)
        for line in below if best or self._may_go_on(first.text) else ():
            is_open = self._is_open(run[-1].text, line.text, first.text)
            whole = best and taken == len(run) and not self._lacks_phase(best, first, line)
            misses += not (is_open and any(map(str.isdigit, line.text)))
            if (whole and not is_open) or misses > _MOST_MISSES:
                break
            run.append(line)
            if read := self._joined(run, is_open):
                best, taken, misses = read, len(run), 0
        if best:
            self._take(run[:taken], best)
        else:
            self._doubtful(first)
        return taken

    def _may_go_on(self, text: str) -> bool:
        return len(self._detector.strangers(text)) < (2 if re.search(r"\d", text) else 1)

    def _lacks_phase(self, read: ParsedLine, line: OrderLine, below: OrderLine) -> bool:
        """As with “Turn 3 Israeli” above “Movement”."""
        order = read.orders[-1][1]
        if not (isinstance(order, o.Heading) and order.side):
            return False
        named = squashed(order.phase)[:3] in squashed(line.text)
        return not named and squashed(below.text).startswith(
            tuple(map(squashed, self._words.phases))
        )

    def _joined(self, run: list[OrderLine], open_ended: bool) -> ParsedLine | None:
        texts = [line.text for line in run]
        # A mailer may cut even a hex's number in two.
        cut = len(texts) == 2 and re.search(r"\d[-,]\d{1,3}$", texts[0]) and texts[1][0].isdigit()
        if not (read := self._attempt("".join(texts)) if cut else None):
            # A broken order must not borrow from a whole one below it.
            ended = not open_ended and texts[-2][-1].isdigit() and re.search(HEX, texts[-2])
            read = None if ended and self._attempt(texts[-1]) else self._attempt(" ".join(texts))
        return read if read and len(read.orders) == 1 and not read.remark else None

    # Recording what a line is

    def _mark(self, row: int, kind: RowKind, rows: int = 1) -> None:
        for each in range(row, row + rows):
            if (mark := self._log.mark(each)).kind == "aside":
                mark.kind = kind

    def _take(self, run: list[OrderLine], read: ParsedLine) -> None:
        row = run[0].number
        self._mark(row, "order", len(run))
        self._seen.update(line.text for line in run)
        for text, order in read.orders:
            self.items.append(LogItem(row, text, order))
            self._last_order = order
            if isinstance(order, o.Placement):
                self.lexicon.learn(order.designation)
        if (strict := " | ".join(text for text, _ in read.orders)) != run[0].text:
            self._log.mark(row).read_as, self._log.mark(row).judged = strict, True
        if read.remark:
            self.items.append(LogItem(row, read.remark, comment=True))

    def _doubtful(self, line: OrderLine) -> None:
        """A line that cannot be read, or that names a unit in words which nothing has."""
        row, text = line
        raw = self._log.written(row).text.strip()
        if not any(map(str.isalnum, text)):
            return
        carries_on = self._last_prose == row - 1 > 0
        likeness = self._detector.likeness(text.lstrip("> "))
        if self._prose and text.startswith(">"):
            if likeness and not self._continues and text.lstrip("> ") not in self._seen:
                self._refuse(line, UnreadableError(_UNSAID))
            self._mark(row, "quotation")
            self._log.mark(row).judged = True
            return
        above = self.items[-1].text if carries_on else ""
        mid_sentence = (
            len(above) > 40 and above[-1] not in ".!?:" and text == strip_decoration(text)
        )
        ended = re.match(r"result\s*:", strip_decoration(text), re.I)
        if self._prose and not ended and likeness <= (OrderLikelihood.SOME if mid_sentence else 0):
            self._say(row, text if "{" in raw or "}" in raw else raw)
            return
        try:
            self._take([line], self.read(text))
        except UnreadableError as error:
            self._refuse(line, error)

    def _say(self, row: int, text: str) -> None:
        """A paragraph is one comment, within reason."""
        if self._last_prose == row - 1 > 0:
            earlier = self.items.pop()
            self.items.append(earlier._replace(text=f"{earlier.text} {text}"))
        else:
            self.items.append(LogItem(row, text, comment=True))
        goes_on = self._log.section(row + 1) is self._log.section(row)
        self._last_prose = row if goes_on and len(self.items[-1].text) < limits.ORDER.most else 0
        self._mark(row, "comment")
        self._log.mark(row).judged = True

    def _refuse(self, line: OrderLine | Comment, error: UnreadableError) -> None:
        self.problems.append((line.number, error))
        self.items.append(LogItem(line.number, line.text))

    def _comment(self, comment: Comment) -> None:
        self._last_prose = 0
        if not comment.closed:
            self._refuse(comment, UnreadableError("This comment never ends. Close it with }."))
        elif comment.text:
            self.items.append(LogItem(comment.number, comment.text, comment=True))
            self._mark(comment.number, "comment", comment.rows)

    def _dice(self, line: OrderLine) -> None:
        try:
            read = [self._parser.parse(each.strip()) for each in line.text.split(";")]
            rolls = [replace(each, served=True) for each in read if isinstance(each, o.RollOrder)]
            if len(rolls) < len(read):
                raise UnreadableError("A dice server's line holds only rolls, such as “roll 3”.")
            self._take([line], ParsedLine([(line.text, roll) for roll in rolls]))
        except UnreadableError as error:
            self._refuse(line, error)
