"""Sorts a log's lines into orders, commentary and problems, and joins what a mailer wrapped."""

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice, tee
from typing import NamedTuple

from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.hedges import takes_back
from hexreplay_engine.notation.lexicon import ENDING, HEX, UNIT_ID, Lexicon
from hexreplay_engine.notation.lines import (
    Comment,
    OrderLine,
    squashed,
    strip_decoration,
)
from hexreplay_engine.notation.merger import MOST_PROBLEMS
from hexreplay_engine.notation.normalizer import Normalizer
from hexreplay_engine.notation.numbered_log import (
    LogItem,
    NumberedLog,
    QuestionError,
    RowKind,
    Sentence,
    Suggestion,
)
from hexreplay_engine.notation.order_detection import OrderDetector, OrderLikelihood
from hexreplay_engine.notation.parser import Parser
from hexreplay_engine.notation.sentence_parser import phrases_of
from hexreplay_engine.notation.sentence_tagger import WordTagger, kinds_in
from hexreplay_engine.notation.sentence_words import ACTIONS, HEDGES, UNREAL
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
_HEADING_WORD = re.compile(r"\b(?:turn|gt|mov|combat|attack|phase|fight|battle|shoot)", re.I)
_MISTYPED = re.compile(r"(?<![\w.])(?=(?:[OolI.]*\d){2})[\dOolI]{2}\.?[\dOolI]{2}(?!\w)")
_RESULT_CODE = re.compile(r";\s*[A-Z]{1,2}\d\w*$")
"""An attack's last part, if it is spelt like a result. A misspelt one must not become talk."""
_AS_DIGITS = str.maketrans("OolI", "0011")
_SENTENCE_VERBS = ("enter", "exit", "retreat", "advance", "displace", "eliminate", "reduce")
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
        self.words = rulebook_of(setup.title).vocabulary
        self.lexicon = Lexicon(setup, self.words)
        self._parser = Parser(setup, self.words)
        self._log = log
        self._prose = prose
        self._continues = continues
        self._last_prose = 0
        self._last_order: o.Order | None = None
        self._seen: set[str] = set()

    @cached_property
    def normalizer(self) -> Normalizer:
        return Normalizer(self.lexicon, self.words)

    @cached_property
    def detector(self) -> OrderDetector:
        return OrderDetector(self.lexicon)

    @cached_property
    def tagger(self) -> WordTagger:
        return WordTagger(self.lexicon, self.words)

    def may_hold_heading(self, text: str) -> bool:
        """Return whether a text has a word that headings have."""
        lower = text.lower()
        named = any(phase.lower() in lower for phase in self.lexicon.phases)
        return named or bool(_HEADING_WORD.search(text))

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
        if self._prose and re.match(r"A \d\b(?!.*;)", text):
            raise UnreadableError("Write a roll like “roll 1”, and a result like “A1”.")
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
            if not self._is_wordy(text[: gap.start()]) and self._is_remark(remark):
                with suppress(UnreadableError):
                    read = self._tidied(text[: gap.start()])
                    if all(self._is_sound(order, each) for each, order in read):
                        return ParsedLine(read, remark)
        return None

    def _tidied(self, text: str) -> list[tuple[str, o.Order]]:
        read = [(each, self._parser.parse(each)) for each in self.normalizer.normalize(text)]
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
        if any(map(self.words.result, (first, order.result))) or re.fullmatch(r"[a-z]\d", first):
            return False
        after_attack = isinstance(self._last_order, o.Attack | o.AttackParts | o.RollOrder)
        return ":" in text and (bool(ENDING.search(order.result)) or not after_attack)

    def _is_remark(self, text: str) -> bool:
        """Words after an order, which hold nothing that could be more of it or take it back."""
        lexicon, words = self.lexicon, re.findall(r"[^\W\d]+", text)
        if re.fullmatch(r"[\d.½]+\s*MPs?", text, re.I):
            return True
        if re.search(r"(?i)[\d?]|\b(?:turn|combat|attacks|wait)\b", text):
            return False
        coded = (word for word in re.findall(r"\w+", text) if not word.islower())
        if any(map(self.words.result, coded)):
            return False
        kinds = kinds_in(self.tagger.words(text))
        acts = kinds & ACTIONS and kinds & {"name", "noun", "pronoun", "finite"}
        if acts or kinds & {*HEDGES, "part", "number", "name", "support", "eliminate", "advance"}:
            return False
        terms = (*lexicon.tables, *lexicon.parts, *lexicon.phases, *lexicon.verbs.values())
        if not self.detector.strangers(text) or (len(words) < 3 and closest(words[0], terms)):
            return False
        return lexicon.verbs.keys().isdisjoint(map(str.lower, words))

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

    def attempt(self, text: str) -> ParsedLine | None:
        """Read a line if it is plainly an order, with no word that the title does not know."""
        if move := self._parser.plain_move(text):
            return ParsedLine([(text, move)])
        if self._is_wordy(text):
            return None
        with suppress(UnreadableError):
            read = self.read(text)
            return None if any(self._strange(order) for _, order in read.orders) else read
        return None

    def _is_wordy(self, text: str) -> bool:
        """Return whether a line begins with too many strange words to be worth parsing."""
        head = _TRAILING.split(strip_decoration(text[:200]), maxsplit=1)[0]
        first = re.split(r"\W", head.lower(), maxsplit=1)[0]
        if first == "result" or first in self.lexicon.verbs or '"' in head:
            return False
        if head.count(" ") < 3 and re.match(r"\d", head):
            return False
        # Orders have room for a few words that the normalizer drops, as in “finally I rolled one”.
        most = 3 if re.search(r"(?i)\d|roll|threw|\b(?:die|dice|dr|turn|gt)\b", head) else 1
        strangers = [word for word in self.detector.strangers(head) if not self.words.result(word)]
        if most == 1 and strangers and not self.tagger.may_hold_order(head):
            return len(strangers) > 1 or not self.may_hold_heading(head)
        return len(strangers) > most

    def _line(self, first: OrderLine, below: Iterator[OrderLine]) -> int:
        """Takes the longest run of lines that reads as one order, and returns its length."""
        run, taken, misses = [first], 1, 0
        best = None if _SIGN_OFF.fullmatch(first.text) else self.attempt(first.text)
        below, again = tee(below)
        for line in below if best or self._may_go_on(first.text) else ():
            is_open = self._is_open(run[-1].text, line.text, first.text)
            whole = best and taken == len(run) and not self._lacks_phase(best, first, line)
            misses += not (is_open and any(map(str.isdigit, line.text)))
            if (whole and not is_open) or misses > _MOST_MISSES:
                break
            run.append(line)
            if read := self._joined(run, is_open):
                best, taken, misses = read, len(run), 0
        if not best:
            return self._doubtful(first, again)
        if self._is_mused(first):
            question = QuestionError.about([text for text, _ in best.orders], "", "", offer=False)
            played = Suggestion("It was played", f"\n{self._log.written(first.number).text}")
            self._refuse(first, QuestionError(str(question), (played,)))
        else:
            self._take(run[:taken], best)
        return taken

    def _is_mused(self, line: OrderLine) -> bool:
        """Return whether a line only ends a sentence above, such as “I thought about going”."""
        if not self._last_prose == line.number - 1 > 0 or not re.search(HEX, line.text):
            return False
        above = re.split(r"[.!?](?:\s|$)|\s-\s", self.items[-1].text)[-1]
        dangles = re.search(r"(?i)(?:ing|\b(?:to|move|go|from|about|of|at|in|with))$", above)
        kinds = kinds_in(self.tagger.words(above))
        if dangles or above.endswith(":"):
            return bool(kinds & HEDGES - {"not"} or (dangles and "not" in kinds))
        runs_on = above.endswith(",") or (len(above) > 50 and "hex" not in kinds)
        return runs_on and bool(kinds & UNREAL)

    def _may_go_on(self, text: str) -> bool:
        return len(self.detector.strangers(text)) < (2 if re.search(r"\d", text) else 1)

    def _lacks_phase(self, read: ParsedLine, line: OrderLine, below: OrderLine) -> bool:
        """As with “Turn 3 Israeli” above “Movement”."""
        order = read.orders[-1][1]
        if not (isinstance(order, o.Heading) and order.side):
            return False
        named = squashed(order.phase)[:3] in squashed(line.text)
        return not named and squashed(below.text).startswith(
            tuple(map(squashed, self.words.phases))
        )

    def _joined(self, run: list[OrderLine], open_ended: bool) -> ParsedLine | None:
        texts = [line.text for line in run]
        # A mailer may cut even a hex's number in two.
        cut = len(texts) == 2 and re.search(r"\d[-,]\d{1,3}$", texts[0]) and texts[1][0].isdigit()
        if not (read := self.attempt("".join(texts)) if cut else None):
            # A broken order must not borrow from a whole one below it.
            ended = not open_ended and texts[-2][-1].isdigit() and re.search(HEX, texts[-2])
            read = None if ended and self.attempt(texts[-1]) else self.attempt(" ".join(texts))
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
        strict = " | ".join(text for text, _ in read.orders)
        loose = self._prose and (strict != run[0].text or " - " in strict or " to " in strict)
        typed = " ".join(line.text for line in run) if loose else ""
        for text, order in read.orders:
            self.items.append(LogItem(row, text, order, typed=typed))
            self._last_order = order
            if isinstance(order, o.Placement):
                self.lexicon.learn(order.designation)
        if strict != run[0].text:
            self._log.mark(row).read_as, self._log.mark(row).judged = strict, True
        if read.remark:
            self.items.append(LogItem(row, read.remark, comment=True))

    def _doubtful(self, line: OrderLine, below: Iterator[OrderLine]) -> int:
        """Record a line that is not plainly an order, and return how many lines it takes."""
        row, text = line
        raw = self._log.written(row).text.strip()
        if not any(map(str.isalnum, text)):
            return 1
        if self._prose and text.startswith(">"):
            bare = text.lstrip("> ")
            if self.detector.likeness(bare) and not self._continues and bare not in self._seen:
                self._refuse(line, UnreadableError(_UNSAID))
            self._mark(row, "quotation")
            self._log.mark(row).judged = True
            return 1
        if error := self._mistyped(raw) or self._retraction(line):
            self._refuse(line, error)
            return 1
        continues = self._last_prose == row - 1 > 0
        above = self.items[-1].text if continues else ""
        mid_sentence = (
            len(above) > 40 and above[-1] not in ".!?:" and text == strip_decoration(text)
        )
        ended = re.match(r"result\s*:", strip_decoration(text), re.I)
        allowed = OrderLikelihood.SOME if mid_sentence else OrderLikelihood.PROSE
        if not self._prose or ended or self.detector.likeness(text) > allowed:
            try:
                read = self.read(text)
                if not self._prose or ended or not self._names_a_hex(text):
                    self._take([line], read)
                    return 1
                words = " ".join(w for _, order in read.orders for w in self._strange(order))
                error = UnreadableError(f"No unit fits {quoted(words)}. Name it by its hex.")
            except UnreadableError as unread:
                error = unread
            if not self._prose or ended or self._is_botched(text, error):
                self._refuse(line, error)
                return 1
        text, rows = text if "{" in raw or "}" in raw else raw, 1
        sentence = None
        if error or self.tagger.may_hold_order(text) or self.may_hold_heading(text):
            text, rows = self._unwrapped(text, below)
            sentence = Sentence(rows, error, self._is_mused(line))
        self.items.append(LogItem(row, text, None, not sentence, sentence, continues))
        last = row + rows - 1
        self._last_prose = last if self._log.section(last + 1) is self._log.section(row) else 0
        self._mark(row, "comment", rows)
        self._log.mark(row).judged = True
        return rows

    def _is_botched(self, text: str, error: UnreadableError) -> bool:
        """Return whether a line is the notation with a slip in it, rather than a sentence."""
        text, lexicon = strip_decoration(text), self.lexicon
        words = re.findall(r"[^\W\d]+", text.lower())
        strangers = self.detector.strangers(text)
        if len(text) > limits.ORDER.most or _RESULT_CODE.search(text):
            return True
        if (
            len(strangers) == 1
            and "Did you mean" in str(error)
            and (len(words) < 4 or ";" in text or not self._names_a_hex(text))
        ):
            meant = str(error).partition("Did you mean")[2]
            return bool(re.search(rf"[“ ]{strangers[0][0]}", meant.partition("”")[0], re.I))
        if words and lexicon.verbs.get(words[0]) == words[0] and words[0] not in _SENTENCE_VERBS:
            return len(strangers) < 3
        terse = {"vs", "roll", "odds", *lexicon.verbs.values(), *map(str.lower, lexicon.parts)}
        return terse.issuperset(words) and not re.search(r"[.?](?:\s|$)|\d, .*\d-|&", text)

    def _names_a_hex(self, text: str) -> bool:
        return any(map(self.lexicon.hex, re.findall(HEX, text)))

    def _unwrapped(self, text: str, below: Iterator[OrderLine]) -> tuple[str, int]:
        """Return a sentence with the lines that it runs on into, and the number of its lines."""
        rows, last = 1, text
        for line in islice(below, 3):
            cut = _ENDS_OPEN.search(last[-9:]) or re.search(r"\b(?:at|in|from|into|the)$", last)
            runs_on = len(last) > 50 and line.text[0].islower()
            runs_on &= not (last[-1].isdigit() and re.search(HEX, line.text))
            if last[-1] in ".!?:" or not (cut or runs_on or line.text.startswith("to ")):
                break
            if self.attempt(line.text) or "{" in self._log.written(line.number).text:
                break
            text, rows, last = f"{text} {line.text}", rows + 1, line.text
        return text, rows

    def _mistyped(self, line: str) -> UnreadableError | None:
        """Return the error for a hex that has a letter in place of a digit, if the line has one."""

        def as_hex(found: re.Match[str]) -> str:
            digits = found[0].translate(_AS_DIGITS)
            return digits if self.lexicon.hex(digits) else found[0]

        if (mended := _MISTYPED.sub(as_hex, line)) == line:
            return None
        message = f"A hex here has a letter in place of a digit. Did you mean {quoted(mended)}?"
        return QuestionError(message, (Suggestion(mended, mended),))

    def _retraction(self, line: OrderLine) -> UnreadableError | None:
        """Return the error for words that take back the order on the line above, if they do."""
        above = self.items[-1] if self.items else None
        if not (self._prose and above and above.row == line.number - 1):
            return None
        if not ((above.order or above.sentence) and self._names_a_hex(above.text)):
            return None
        phrases = phrases_of(line.text[:80], self.tagger)[:2]
        phrases = phrases[:1] if phrases and phrases[0].mentions else phrases
        if not any(map(takes_back, phrases)) or kinds_in(self.tagger.words(above.text)) & UNREAL:
            return None
        return UnreadableError(
            "This seems to take back the order above. Remove that order if it was not "
            "played, and put this line in { braces }."
        )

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
